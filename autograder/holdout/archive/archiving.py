"""Writing a term's archive, and clearing what is safely in it."""

import contextlib
import itertools
import os
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from nbgrader import api
from sqlalchemy import select

from holdout import files
from holdout.archive import term_file
from holdout.archive.contents import Contents, contents_of
from holdout.archive.term_file import Answer, Writer
from holdout.course.course import Course
from holdout.course.gradebook import has_gradebook, open_gradebook
from holdout.course.history import MARKS_LOCK
from holdout.course.permissions import lock_on
from holdout.course.records import exclusively
from holdout.errors import HoldoutError

_SHEETS_AND_DOWNLOADS = (".zip", ".csv", ".tsv", ".xls", ".xlsx")


@dataclass(frozen=True)
class Archived:
    path: Path
    files: int
    others: list[Path]
    """Sheets and downloads in the course's folder. They are not ours to remove."""


def archive(
    course: Course,
    output: Path | None,
    answers: Iterable[Answer],
    clear: bool,
    advance: Callable[[int], object],
) -> Archived:
    """`answers` are drawn on only once no other command or marker can change the course."""
    with exclusively(course), lock_on(course, MARKS_LOCK):
        contents = contents_of(course)
        output = _place_for(course, output, contents)
        if clear:
            _require_own_gradebook(course)
        before = _stamps(contents) if clear else {}
        _write(course, output, contents, answers, advance)
        if clear:
            if _stamps(contents_of(course)) != before:
                raise HoldoutError(
                    f"The course changed while {output.name} was written, so nothing was cleared. "
                    "Close the formgrader, and run this again."
                )
            _clear(contents)
    others = (p for p in sorted(course.root.iterdir()) if p.suffix.lower() in _SHEETS_AND_DOWNLOADS)
    count = len(contents.course) + len(contents.students)
    return Archived(output, count, [path for path in others if not term_file.is_archive(path)])


def _place_for(course: Course, output: Path | None, contents: Contents) -> Path:
    if not contents.students:
        raise HoldoutError("This course has no students' data to archive.")
    stem = f"{course.root.name}-{date.today()}"
    names = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
    output = output or next(p for name in names if not (p := course.root / f"{name}.zip").exists())
    if output.suffix.lower() != ".zip":
        raise HoldoutError(f"{output} does not end in .zip. Name a zip after --output.")
    if output.exists():
        raise HoldoutError(f"{output} exists, and may be an earlier term. Name a new file.")
    shared = (course.folders.source_directory, course.folders.release_directory)
    for folder in [*contents.folders, *(course.root / name for name in shared if name != ".")]:
        if output.resolve().is_relative_to(folder.resolve()):
            raise HoldoutError(
                f"{output} is in the course's own {folder.name}/. Name another place."
            )
    return output


def _require_own_gradebook(course: Course) -> None:
    if has_gradebook(course):
        with open_gradebook(course) as gradebook:
            if len(owners := set(gradebook.db.scalars(select(api.Assignment.course_id)))) > 1:
                raise HoldoutError(
                    f"The gradebook is shared by {' and '.join(sorted(owners))}, so it cannot be "
                    "cleared for one. Leave out --clear."
                )


def _write(
    course: Course,
    output: Path,
    contents: Contents,
    answers: Iterable[Answer],
    advance: Callable[[int], object],
) -> None:
    """The file gets its name only when it is on the disk and has been read back."""
    output.parent.mkdir(parents=True, exist_ok=True)
    partial = output.with_name(f".partial-{output.name}")
    paths = [*contents.course, *contents.students]
    try:
        with partial.open("wb") as stream:
            with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as packed:
                writer = Writer(
                    packed, course.root, course.root / course.folders.autograded_directory
                )
                writer.add_answers(answers)
                for path in paths:
                    writer.add_file(path, follow_link=path not in contents.links)
                    advance(len(paths))
                writer.finish()
            stream.flush()
            os.fsync(stream.fileno())
        term_file.check(partial)
        partial.replace(output)
    finally:
        partial.unlink(missing_ok=True)


def _stamps(contents: Contents) -> dict[Path, tuple[int, int]]:
    facts = {p: p.stat(follow_symlinks=p not in contents.links) for p in contents.students}
    return {path: (own.st_size, own.st_mtime_ns) for path, own in facts.items()}


def _clear(contents: Contents) -> None:
    """The gradebook goes whole, since SQLite keeps the text of deleted rows."""
    for path in contents.students:
        files.remove(path)
    for folder in contents.folders:
        for parent, _, _ in os.walk(folder, topdown=False):
            with contextlib.suppress(OSError):  # one that holds a lock, or is a link
                os.rmdir(parent)
