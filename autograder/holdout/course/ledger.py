"""What Holdout remembers of collecting and exporting."""

import itertools
from pathlib import Path

from holdout.course.course import Course
from holdout.course.stored import read_stored, write_stored
from holdout.files import digest, write_atomically
from holdout.lms.model import Collection, Group, Person


class Ledger:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._folder = course.state(assignment)
        self._people = course.state(".people.json")
        self._groups = course.state(".groups.json")

    def people(self) -> dict[str, Person]:
        """Everyone who has been collected or on a roster, in any assignment."""
        return _read(self._people, dict[str, Person]) or {}

    def group_ids(self) -> set[str]:
        """Those under which a group's work is kept, in any assignment. They are not people."""
        return _read(self._groups, set[str]) or set()

    def save_people(self, people: dict[str, Person], groups: dict[str, Group]) -> None:
        if new := groups.keys() - people.keys():
            write_stored(self._groups, sorted(self.group_ids() | new))
        write_stored(self._people, people)

    def excused(self) -> set[str]:
        """Those whom a grade sheet has excused."""
        return _read(self._folder / "excused.json", set[str]) or set()

    def save_excused(self, students: set[str]) -> None:
        write_stored(self._folder / "excused.json", sorted(students))

    def collection(self) -> Collection:
        return _read(self._folder / "collected.json", Collection) or Collection()

    def save_collection(self, collection: Collection) -> None:
        write_stored(self._folder / "collected.json", collection)

    def exported(self) -> dict[str, float]:
        """The scores that were final at the last export."""
        return _read(self._folder / "exported.json", dict[str, float]) or {}

    def save_exported(self, scores: dict[str, float]) -> None:
        write_stored(self._folder / "exported.json", scores)

    def write_sheet(self, path: Path, data: bytes) -> Path | None:
        """A file of that name that is not just as we wrote it is kept. Returns where."""
        record, key = self._course.state(".written.json"), str(path.resolve())
        written, aside = _read(record, dict[str, str]) or {}, None
        if (
            path.is_file()
            and path.read_bytes() != data
            and digest(path.read_bytes()) != written.get(key)
        ):
            names = (path.with_stem(f"{path.stem}-before-{n}") for n in itertools.count(1))
            path.rename(aside := next(name for name in names if not name.exists()))
        write_atomically(path, data)
        write_stored(record, written | {key: digest(data)})
        return aside

    def attempts(self, student: str) -> Path:
        """The folder of the student's earlier attempts."""
        return self._folder / "attempts" / student

    def new_attempt(self, student: str) -> Path:
        folders = (self.attempts(student) / str(number) for number in itertools.count(1))
        return next(folder for folder in folders if not folder.exists())

    @property
    def staging(self) -> Path:
        """Where a submission is put together before it is moved into place."""
        return self._folder / "incoming"

    @property
    def grades(self) -> Path:
        """For staff: the class report, and what is exported."""
        return self._course.root / "grades" / self._assignment

    @property
    def report(self) -> Path:
        return self.grades / "report.html"


def _read[Stored](path: Path, kind: type[Stored]) -> Stored | None:
    return read_stored(path, kind, "Restore it, or delete it and collect again")
