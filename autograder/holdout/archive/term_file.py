"""The archive: a zip of the course's files, with the answer to every possible appeal as text.

An answer is worked out while the course is whole, so it holds whatever later becomes of the
settings, the folders or Holdout itself. Reading one unpacks nothing and runs nothing.
"""

import contextlib
import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from holdout.errors import HoldoutError
from holdout.files import digest
from holdout.lms.model import Person
from holdout.people.naming import student_named

INDEX = "holdout-archive.json"
_FORMAT = 4
_MAX_READ_MB = 500


@dataclass(frozen=True)
class Answer:
    assignment: str
    student: str
    person: Person
    text: str
    tests: str


@dataclass
class Index:
    people: dict[str, dict[str, Person]] = field(default_factory=dict)
    """By assignment and id."""
    tests: dict[str, str] = field(default_factory=dict)
    """By the entry of each answer, that of the tests which it met."""
    checksums: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each entry."""
    copies: dict[str, str] = field(default_factory=dict)
    """Each given file under autograded/ that is stored only once, and where."""
    links: dict[str, str] = field(default_factory=dict)
    format: int = _FORMAT


class Writer:
    def __init__(self, archive: zipfile.ZipFile, root: Path, autograded: Path) -> None:
        self._archive, self._root, self._autograded = archive, root, autograded
        self._stored: dict[tuple[int, int], str] = {}
        self.index = Index()

    def add_answers(self, answers: Iterable[Answer]) -> None:
        for answer in answers:
            self.index.people.setdefault(answer.assignment, {})[answer.student] = answer.person
            entry = _answer_entry(answer.assignment, answer.student)
            tests = self.index.tests[entry] = f"appeals/tests-{digest(answer.tests)[:16]}.txt"
            for name, text in {entry: answer.text, tests: answer.tests}.items():
                if name not in self.index.checksums:
                    self._add(name, [text.encode(errors="replace")])

    def add_file(self, path: Path, follow_link: bool) -> None:
        name = self.entry_for(path)
        if not follow_link:
            self.index.links[name] = ascii(os.readlink(path))
            return
        facts = path.stat()
        first = self._stored.setdefault((facts.st_dev, facts.st_ino), name)
        if first != name and facts.st_nlink > 1 and path.is_relative_to(self._autograded):
            self.index.copies[name] = first
            return
        info = zipfile.ZipInfo.from_file(path, name, strict_timestamps=False)
        info.compress_type, info.compress_level = zipfile.ZIP_DEFLATED, 1
        with path.open("rb") as stream:
            self._add(name, iter(lambda: stream.read(1 << 20), b""), info)

    def finish(self) -> None:
        self._archive.writestr(INDEX, msgspec.json.encode(self.index))

    def entry_for(self, path: Path) -> str:
        inside = path.is_relative_to(self._root) and ".." not in path.parts
        parts = path.relative_to(self._root).parts if inside else ("elsewhere", *path.parts[1:])
        return "/".join(parts).replace("../", "").encode(errors="backslashreplace").decode()

    def _add(self, name: str, chunks: Iterable[bytes], info: zipfile.ZipInfo | None = None) -> None:
        checksum = hashlib.sha256()
        with self._archive.open(info or name, "w") as stream:
            for chunk in chunks:
                checksum.update(chunk)
                stream.write(chunk)
        self.index.checksums[name] = checksum.hexdigest()


def check(path: Path) -> None:
    """Read all of it back."""
    with _opened(path) as (archive, index):
        for name, checksum in index.checksums.items():
            with archive.open(name) as stream:
                if hashlib.file_digest(stream, "sha256").hexdigest() != checksum:  # type: ignore[call-overload]
                    raise HoldoutError(f"{name} is damaged in {path.name}. Check the disk.")


def answer_in(path: Path, assignment: str, who: str) -> Answer:
    with _opened(path) as (archive, index):
        if not (people := index.people.get(assignment)):
            known = ", ".join(index.people) or "no assignment"
            raise HoldoutError(f"{path.name} has no {assignment}. It has {known}.")
        student = student_named(who, people)
        entry = _answer_entry(assignment, student)
        text, tests = (_read(archive, name).decode() for name in (entry, index.tests[entry]))
    return Answer(assignment, student, people[student], text, tests)


def is_archive(path: Path) -> bool:
    with contextlib.suppress(zipfile.BadZipFile, OSError), zipfile.ZipFile(path) as archive:
        return INDEX in archive.namelist()
    return False


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Index]]:
    try:
        with zipfile.ZipFile(path) as archive:
            index = msgspec.json.decode(_read(archive, INDEX), type=Index)
            if index.format > _FORMAT:
                raise HoldoutError(f"A later Holdout made {path.name}. Upgrade, or unzip it.")
            yield archive, index
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError) as error:
        raise HoldoutError(f"{path} is not from `holdout archive`, or is damaged.") from error


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as stream:
        return stream.read(_MAX_READ_MB << 20)


def _answer_entry(assignment: str, student: str) -> str:
    return f"appeals/{assignment}/{student}.txt"
