"""Assignments' copies of the files that they share, such as checks.py, and their masters.

A copy that differs from its master is replaced only if it is known to be merely old.
"""

import glob
from dataclasses import dataclass, field
from pathlib import Path

from holdout import files
from holdout.course import git
from holdout.course.stored import read_stored, write_stored
from holdout.errors import HoldoutError
from holdout.model import Files
lazy from holdout.course.course import Course

_RECORD = Path(".holdout", ".copies.json")
"""Each copy's checksum, from when it was last the same as its master."""


@dataclass(frozen=True)
class Copies:
    """One assignment's, by file name."""

    fresh: Files = field(default_factory=dict)
    """What each copy that has not been edited should hold."""
    old: dict[str, str] = field(default_factory=dict)
    edited: dict[str, str] = field(default_factory=dict)
    """Like `old`, it gives the path of each one's master."""


def copies_of(course: Course, assignment: str) -> Copies:
    copies = Copies()
    for name, master in _masters(course).items():
        path = course.source(assignment) / name
        if not path.is_file():
            continue
        data, wanted = path.read_bytes(), (course.root / master).read_bytes()
        if data != wanted:
            is_old = _is_on_record(course.root, path, data) or _once_was(course.root, master, path)
            (copies.old if is_old else copies.edited)[name] = master
        if name not in copies.edited:
            copies.fresh[name] = wanted
    return copies


def refresh(course: Course, assignment: str, copies: Copies) -> None:
    folder = course.source(assignment)
    for name in copies.old:
        files.write_atomically(folder / name, copies.fresh[name], (folder / name).stat().st_mode)
    remember(course.root, {folder / name: data for name, data in copies.fresh.items()})


def remember(root: Path, copies: dict[Path, bytes]) -> None:
    """That these are as their masters have them."""
    known = _record(root)
    latest = known | files.checksums({_key(root, path): data for path, data in copies.items()})
    if latest != known:
        write_stored(root / _RECORD, latest)


def _masters(course: Course) -> dict[str, str]:
    masters: dict[str, str] = {}
    for pattern in course.settings.masters:
        found = sorted(glob.glob(pattern, root_dir=course.root))
        paths = [Path(path) for path in found if (course.root / path).is_file()]
        if not paths:
            raise HoldoutError(f"c.Holdout.masters has {pattern}, which is no file. Mend it.")
        for path in paths:
            if masters.setdefault(path.name, path.as_posix()) != path.as_posix():
                raise HoldoutError(f"c.Holdout.masters has two files named {path.name}. Keep one.")
    return masters


def _is_on_record(root: Path, path: Path, data: bytes) -> bool:
    return files.checksums({_key(root, path): data}).items() <= _record(root).items()


def _once_was(root: Path, master: str, copy: Path) -> bool:
    """Whether the master has been committed with this content. A new clone has no record."""
    blob = git.ask(root, "hash-object", "--", str(copy))
    search = "log", "-1", "--format=%h", "--full-history", "-m", f"--find-object={blob}"
    return bool(blob and git.ask(root, *search, "--", master))


def _record(root: Path) -> dict[str, str]:
    return read_stored(root / _RECORD, dict[str, str], "Delete it") or {}


def _key(root: Path, path: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()
