"""The term's table: each student's final score on each assignment."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from holdout.course.course import Course
from holdout.course.gradebook import released_assignments
from holdout.course.ledger import Ledger
from holdout.course.records import exclusively
from holdout.course.results import Results, open_results
from holdout.course.students import everyone
from holdout.errors import HoldoutError
from holdout.lms.model import Person
from holdout.lms.sheet import Table
from holdout.lms.sheet_files import new_sheet
from holdout.result import number, possible_points

_KEYS = ("id", "login", "email")


class NoScore(StrEnum):
    """What a cell says in place of a score. None of these is a zero."""

    MISSING = "missing"
    EXCUSED = "excused"
    WAITING = "waiting"
    NOT_ENROLLED = "not enrolled"


@dataclass
class Term:
    students: int = 0
    assignments: int = 0
    aside: Path | None = None
    left_out: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    unplaced: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Column:
    heading: str
    cells: dict[str, float | NoScore]
    has_roster: bool

    def of(self, student: str) -> float | NoScore:
        return self.cells.get(student, NoScore.NOT_ENROLLED if self.has_roster else NoScore.MISSING)


def export_term(course: Course, output: Path) -> Term:
    term, columns, people = Term(), [], dict[str, Person]()
    with exclusively(course):
        released = released_assignments(course)
        for name in sorted(course.assignments(), key=_in_order):
            is_collected = course.students(name) or Ledger(course, name).collection().deliveries
            if not is_collected:
                term.left_out += [name] * (name in released)
                continue
            with open_results(course, name) as source:
                columns.append(_column(source, term))
            people |= everyone(course, name)
        if not columns:
            raise HoldoutError("Nothing has been collected yet. Run `holdout collect` first.")
        students = {student for column in columns for student in column.cells}
        if not all(column.has_roster for column in columns):
            students |= people.keys()
        # A whole group may be excused, but only its members have rows.
        students -= Ledger(course, "").group_ids()
        table = _table({s: people.get(s, Person()) for s in sorted(students)}, columns)
        term.aside = Ledger(course, "").write_sheet(output, new_sheet(table, output))
    term.students, term.assignments = len(students), len(columns)
    return term


def _column(source: Results, term: Term) -> _Column:
    name, collection, excused = source.assignment.name, source.collection, source.excused()
    source.deadlines.require_known(set(source.people))
    cells: dict[str, float | NoScore] = dict.fromkeys(collection.enrolled, NoScore.MISSING)
    reasons: dict[str, str] = {}
    for label, doubt in collection.doubtful.items():
        owners = doubt.owners
        shared = collection.groups.keys() & owners
        members = (member for work in shared for member in collection.groups[work].members)
        reasons |= dict.fromkeys({*owners, *members} - excused, f"{label} may be theirs")
    for result in source.by_student(source.of()):
        cells[result.student] = result.score
        reasons.pop(result.student, None)
        if result.hold and result.student not in excused:
            reasons[result.student] = result.hold
    cells |= dict.fromkeys(reasons, NoScore.WAITING) | dict.fromkeys(excused, NoScore.EXCUSED)
    term.waiting += [f"{name}, {student}: {why}" for student, why in sorted(reasons.items())]
    term.unplaced += [f"{name}: {label}" for label in collection.unplaced]
    possible = possible_points(source.assignment)
    return _Column(f"{name} (out of {number(possible)})", cells, bool(collection.enrolled))


def _table(people: dict[str, Person], columns: list[_Column]) -> Table:
    kinds = [kind for kind in _KEYS if any(kind in person.keys for person in people.values())]
    rows: list[list[str | float]] = [["student", "name", *kinds, *(c.heading for c in columns)]]
    for student, person in people.items():
        keys = (person.keys.get(kind, "") for kind in kinds)
        rows.append([student, person.name, *keys, *(column.of(student) for column in columns)])
    return rows


def _in_order(name: str) -> str:
    """So that hw10 follows hw9."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), name)
