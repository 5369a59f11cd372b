"""Each version of an assignment's tests that has been used, in .holdout/<assignment>/tests/."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import UTC, datetime

from holdout.course.course import Course
from holdout.course.freshness import tests_digest
from holdout.course.stored import read_stored, write_stored
from holdout.files import checksums
from holdout.model import Assignment, Role


@dataclass(frozen=True)
class Version:
    cells: dict[str, dict[str, str]]
    """The code of each test and locked cell, by notebook and name."""
    modules: dict[str, str]
    files: dict[str, str]
    """The SHA-256 of each of the instructor's files."""
    first_used: datetime = field(default_factory=lambda: datetime.now(UTC))


class Versions:
    def __init__(self, course: Course, assignment: str) -> None:
        self._folder = course.state(assignment) / "tests"

    def keep(self, assignment: Assignment) -> None:
        path = self._folder / f"{tests_digest(assignment)}.json"
        if not path.exists():
            write_stored(path, version_of(assignment))

    def all(self) -> dict[str, Version]:
        """By digest, oldest first."""
        found = {
            path.stem: version
            for path in self._folder.glob("*.json")
            if (version := read_stored(path, Version, "Restore it, or delete it"))
        }
        return dict(sorted(found.items(), key=lambda item: item[1].first_used))


def version_of(assignment: Assignment) -> Version:
    kept, given = (Role.TEST, Role.LOCKED), assignment.files.items()
    return Version(
        {
            master.name: {
                c.name: c.whole_source for c in master.cells if c.is_code and c.role in kept
            }
            for master in assignment.masters
        },
        {name: data.decode(errors="replace") for name, data in given if name.endswith(".py")},
        checksums(assignment.files | assignment.staff_files),
    )


def revisions(versions: Iterable[Version], notebook: str, cell: str) -> list[str]:
    """The different texts that one cell has had, in order."""
    texts = (version.cells.get(notebook, {}).get(cell) for version in versions)
    return list(dict.fromkeys(filter(None, texts)))
