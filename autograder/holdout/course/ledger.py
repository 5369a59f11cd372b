"""What Holdout remembers of collecting and exporting, and who the students are."""

import itertools
from pathlib import Path

import msgspec
from nbgrader import api
from sqlalchemy import select

from holdout.course.course import Course
from holdout.course.gradebook import open_gradebook
from holdout.errors import HoldoutError
from holdout.files import write_atomically
from holdout.lms.model import Collection, Person


class Ledger:
    def __init__(self, course: Course, assignment: str) -> None:
        self._course, self._assignment = course, assignment
        self._folder = course.state(assignment)
        self._people = course.state(".people.json")

    def people(self) -> dict[str, Person]:
        """Everyone who has been collected or on a roster, in any assignment."""
        return _read(self._people, dict[str, Person]) or {}

    def save_people(self, people: dict[str, Person]) -> None:
        _write(self._people, people)

    def collection(self) -> Collection:
        return _read(self._folder / "collected.json", Collection) or Collection()

    def save_collection(self, collection: Collection) -> None:
        _write(self._folder / "collected.json", collection)

    def exported(self) -> dict[str, float]:
        """The scores that were final at the last export."""
        return _read(self._folder / "exported.json", dict[str, float]) or {}

    def save_exported(self, scores: dict[str, float]) -> None:
        _write(self._folder / "exported.json", scores)

    def attempts(self, student: str) -> Path:
        return self._folder / "attempts" / student

    def new_attempt(self, student: str) -> Path:
        folders = (self.attempts(student) / str(number) for number in itertools.count(1))
        return next(folder for folder in folders if not folder.exists())

    @property
    def staging(self) -> Path:
        return self._folder / "incoming"

    @property
    def grades(self) -> Path:
        """For staff: the class report, and what is exported."""
        return self._course.root / "grades" / self._assignment

    @property
    def report(self) -> Path:
        return self.grades / "report.html"


def has_gradebook(course: Course) -> bool:
    """Opening a gradebook makes one, which merely looking should not."""
    kind, _, path = course.folders.db_url.partition(":///")
    return kind != "sqlite" or Path(path).exists()


def released_assignments(course: Course) -> set[str]:
    if not has_gradebook(course):
        return set()
    with open_gradebook(course) as gradebook:
        return set(gradebook.db.scalars(select(api.Assignment.name).join(api.Notebook)))


def gradebook_people(gradebook: api.Gradebook) -> dict[str, Person]:
    """What `nbgrader db student` has been told."""
    student, people = api.Student, {}
    query = select(student.id, student.first_name, student.last_name, student.email)
    for student_id, first, last, email in gradebook.db.execute(query):
        name = " ".join(filter(None, (first, last)))
        people[student_id] = Person(name, {"email": email} if email else {})
    return people


def _read[Stored](path: Path, kind: type[Stored]) -> Stored | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError as error:
        raise HoldoutError(
            f"{path} is damaged: {error}. Restore it, or delete it and collect again."
        ) from None


def _write(path: Path, value: object) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value), indent=1))
