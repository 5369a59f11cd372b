"""Opening nbgrader's gradebook, and reading and writing the marks in it."""

import contextlib
import datetime
import functools
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import sqlalchemy
from nbgrader import api
from sqlalchemy import bindparam, select, update

from holdout.course.course import Course
from holdout.errors import HoldoutError
from holdout.model import HandMark, Mark, Marks, NotebookMarks, Role

_PENALTY = "late_submission_penalty"
_MOST_NAMED = 500  # a query takes only so many values
# A cell may be in several of these tables, and the last decides.
_ROLES: list[tuple[Any, Role]] = [
    (api.SourceCell, Role.LOCKED),
    (api.TaskCell, Role.TASK),
    (api.GradeCell, Role.TEST),
    (api.SolutionCell, Role.ANSWER),
]


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    folders = course.folders
    with explaining_errors(), api.Gradebook(folders.db_url, folders.course_id) as gradebook:
        yield gradebook


@contextlib.contextmanager
def explaining_errors() -> Iterator[None]:
    try:
        yield
    except sqlalchemy.exc.DatabaseError as error:
        remedies = {
            "locked": "Close whatever is holding it, and run this again",
            "full": "Free some space, and run this again",
            "no such column": "Back it up, and run `nbgrader db upgrade`",
        }
        cause = str(error.orig).splitlines()[0]
        remedy = next((r for sign, r in remedies.items() if sign in cause), "Check the file")
        raise HoldoutError(f"The gradebook cannot be used: {cause}. {remedy}.") from error


def gradebook_file(course: Course) -> Path | None:
    """None if the gradebook is on a server."""
    kind, _, path = course.folders.db_url.partition(":///")
    return Path(path) if kind == "sqlite" else None


def has_gradebook(course: Course) -> bool:
    """Opening a gradebook makes one, which merely looking should not."""
    return not (path := gradebook_file(course)) or path.exists()


def released_assignments(course: Course) -> set[str]:
    if not has_gradebook(course):
        return set()
    with open_gradebook(course) as gradebook:
        return set(gradebook.db.scalars(select(api.Assignment.name).join(api.Notebook)))


def find_assignment(gradebook: api.Gradebook, name: str) -> api.Assignment:
    with contextlib.suppress(api.MissingEntry):
        assignment = gradebook.find_assignment(name)
        if assignment.notebooks:
            return assignment
    raise not_released(name)


def not_released(name: str) -> HoldoutError:
    return HoldoutError(f"{name} is not in the gradebook yet. Run `holdout release {name}` first.")


def read_marks(
    gradebook: api.Gradebook, assignment: str, students: list[str] | None = None
) -> dict[str, Marks]:
    """Every mark and comment, by student, in three queries. It may hold more than `students`."""
    notebook, submission = api.SubmittedNotebook, api.SubmittedAssignment

    def rows(*columns: Any, of: Any = None) -> Any:
        query = (
            select(submission.student_id, api.Notebook.name, *columns)
            .select_from(notebook)
            .join(submission, submission.id == notebook.assignment_id)
            .join(api.Notebook, api.Notebook.id == notebook.notebook_id)
            .join(api.Assignment, api.Assignment.id == submission.assignment_id)
            .where(api.Assignment.name == assignment)
        )
        if of is not None:
            # The only index of these tables begins with the cell.
            query = query.join(api.BaseCell, api.BaseCell.notebook_id == api.Notebook.id)
            query = query.join(
                of, (of.cell_id == api.BaseCell.id) & (of.notebook_id == notebook.id)
            )
        if students is not None and len(students) <= _MOST_NAMED:
            query = query.where(submission.student_id.in_(students))
        return gradebook.db.execute(query)

    marks: dict[str, Marks] = {}
    for student, name, penalty in rows(notebook.late_submission_penalty):
        marks.setdefault(student, {})[name] = NotebookMarks({}, penalty)
    for student, name, cell, text in rows(
        api.BaseCell.name, api.Comment.manual_comment, of=api.Comment
    ):
        if text:
            marks[student][name].cells[cell] = Mark(comment=text)
    grade = api.Grade
    scores = (grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
    for student, name, cell, auto, manual, extra, needs, points in rows(
        api.BaseCell.name, *scores, grade.max_score, of=grade
    ):
        cells = marks[student][name].cells
        comment = cells[cell].comment if cell in cells else ""
        cells[cell] = Mark(auto, manual, extra, needs, comment, points)
    return marks


def read_progress(
    gradebook: api.Gradebook, assignment: str, notebook: str, cell: str
) -> dict[str, tuple[bool, bool]]:
    """By student: whether one question has a hand mark, and whether it needs a person."""
    grade, row, submission = api.Grade, api.SubmittedNotebook, api.SubmittedAssignment
    cells = select(api.BaseCell.id).join(api.Notebook).join(api.Assignment)
    cells = cells.where(api.Assignment.name == assignment, api.Notebook.name == notebook)
    query = (
        select(submission.student_id, grade.manual_score, grade.needs_manual_grade)
        .select_from(grade)
        .join(row, row.id == grade.notebook_id)
        .join(submission, submission.id == row.assignment_id)
        .where(grade.cell_id.in_(cells.where(api.BaseCell.name == cell)))
    )
    rows = gradebook.db.connection().execute(query).all()
    return {student: (score is not None, needs) for student, score, needs in rows}


def read_roles(gradebook: api.Gradebook, assignment: str) -> dict[str, dict[str, Role]]:
    """Of each cell that nbgrader knows, by notebook and name."""
    roles: dict[str, dict[str, Role]] = defaultdict(dict)
    for kind, role in _ROLES:
        query = select(api.Notebook.name, kind.name).select_from(kind).join(api.Notebook)
        query = query.join(api.Assignment).where(api.Assignment.name == assignment)
        for notebook, cell in gradebook.db.execute(query):
            roles[notebook][cell] = role
    return roles


def read_seconds_late(gradebook: api.Gradebook, assignment: str, student: str) -> float:
    """By nbgrader's own due date, extension and time."""
    submission = api.SubmittedAssignment
    query = select(submission.timestamp, api.Assignment.duedate, submission.extension)
    query = query.join(api.Assignment, api.Assignment.id == submission.assignment_id)
    query = query.where(api.Assignment.name == assignment, submission.student_id == student)
    time, due, extension = gradebook.db.execute(query).one()
    return (time - due - (extension or datetime.timedelta())).total_seconds() if time and due else 0


class Writes:
    """Changes to one assignment's rows, kept until `commit` makes them in a few statements."""

    def __init__(self, gradebook: api.Gradebook, assignment: str) -> None:
        self._gradebook, self._assignment = gradebook, assignment
        self._rows: dict[tuple[Any, str], list[dict[str, object]]] = defaultdict(list)

    def set_hand_mark(self, student: str, notebook: str, cell: str, given: HandMark) -> None:
        self._set(api.Grade, "manual_score", given.score, student, notebook, cell)
        self._set(api.Grade, "extra_credit", given.extra_credit, student, notebook, cell)
        self._set(api.Comment, "manual_comment", given.comment or None, student, notebook, cell)

    def set_flag(self, student: str, notebook: str, cell: str, needs_marking: bool) -> None:
        self._set(api.Grade, "needs_manual_grade", needs_marking, student, notebook, cell)

    def set_deduction(self, student: str, notebook: str, points: float) -> None:
        self._set(api.SubmittedNotebook, _PENALTY, points or None, student, notebook)

    def commit(self) -> None:
        """With whatever else the gradebook's session holds."""
        waiting, self._rows = self._rows, defaultdict(list)
        for (table, column), rows in waiting.items():
            self._gradebook.db.connection().execute(_update(table, column), rows)
        self._gradebook.db.commit()

    def _set(
        self, table: Any, column: str, value: object, student: str, notebook: str, cell: str = ""
    ) -> None:
        place = {"of": self._assignment, "by": student, "in": notebook, "at": cell}
        self._rows[table, column].append(place | {"to": value})


@functools.cache
def _update(table: Any, column: str) -> Any:
    row, submission = api.SubmittedNotebook.__table__.alias(), api.SubmittedAssignment
    notebook = (
        select(row.c.id)
        .join(submission, submission.id == row.c.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
        .join(api.Notebook, api.Notebook.id == row.c.notebook_id)
        .where(api.Assignment.name == bindparam("of"), submission.student_id == bindparam("by"))
        .where(api.Notebook.name == bindparam("in"))
        .scalar_subquery()
    )
    statement = update(table).values({column: bindparam("to")})
    if column == _PENALTY:
        return statement.where(table.id == notebook)
    cells = select(api.BaseCell.id).filter_by(name=bindparam("at"))
    return statement.where(table.cell_id.in_(cells), table.notebook_id == notebook)
