"""Reading and writing nbgrader's gradebook. Nothing else in Holdout writes to it."""

import contextlib
import datetime
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties
from sqlalchemy import select

from holdout.course.course import Course
from holdout.errors import HoldoutError
from holdout.model import Mark, Marks, NotebookMarks, NotebookResult, Status

NO_RESPONSE = "No response."
_MOST_NAMED = 500  # a query takes only so many values


@contextlib.contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    try:
        with api.Gradebook(course.folders.db_url, course.folders.course_id) as gradebook:
            yield gradebook
    except sqlalchemy.exc.DatabaseError as error:
        remedies = {
            "locked": "Close whatever is holding it, and run this again",
            "full": "Free some space, and run this again",
            "no such column": "Back it up, and run `nbgrader db upgrade`",
        }
        cause = str(error.orig).splitlines()[0]
        remedy = next((r for sign, r in remedies.items() if sign in cause), "Check the file")
        raise HoldoutError(f"The gradebook cannot be used: {cause}. {remedy}.") from error


def find_assignment(gradebook: api.Gradebook, name: str) -> api.Assignment:
    with contextlib.suppress(api.MissingEntry):
        assignment = gradebook.find_assignment(name)
        if assignment.notebooks:
            return assignment
    raise HoldoutError(f"{name} is not in the gradebook yet. Run `holdout release {name}` first.")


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
            query = query.join(of, of.notebook_id == notebook.id)
            query = query.join(api.BaseCell, api.BaseCell.id == of.cell_id)
        if students is not None and len(students) <= _MOST_NAMED:
            query = query.where(submission.student_id.in_(students))
        return gradebook.db.execute(query)

    marks: dict[str, Marks] = {}
    for student, name, penalty in rows(notebook.late_submission_penalty):
        marks.setdefault(student, {})[name] = NotebookMarks({}, penalty or 0.0)
    found = rows(api.BaseCell.name, api.Comment.manual_comment, of=api.Comment)
    comments = {(student, name, cell): text for student, name, cell, text in found if text}
    for (student, name, cell), text in comments.items():
        marks[student][name].cells[cell] = Mark(comment=text)
    grade = api.Grade
    scores = (grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade)
    for student, name, cell, auto, manual, extra, needs in rows(
        api.BaseCell.name, *scores, of=grade
    ):
        comment = comments.get((student, name, cell), "")
        marks[student][name].cells[cell] = Mark(auto, manual, extra, needs, comment)
    return marks


@dataclass(frozen=True)
class Entry:
    """One submission's results, ready for the gradebook."""

    student: str
    timestamp: datetime.datetime | None
    notebooks: tuple[NotebookResult, ...]
    changed_answers: set[tuple[str, str]] = field(default_factory=set)
    """Notebook and cell of each mark that was given to a different answer."""


class Recorder:
    """Writes many submissions in one transaction, where nbgrader commits thirty times for each."""

    def __init__(self, course: Course, gradebook: api.Gradebook, assignment: str) -> None:
        self._course, self._gradebook, self._db = course, gradebook, gradebook.db
        self._db().expire_on_commit = False
        self._assignment = find_assignment(gradebook, assignment)
        self._late = AssignLatePenalties(parent=course.autograde)
        self._late.init_plugin()
        query = select(api.SubmittedAssignment.student_id, api.SubmittedAssignment.extension)
        self._extensions = dict(
            self._db.execute(query.filter_by(assignment=self._assignment)).all()
        )

    def require_known(self, students: list[str]) -> None:
        if not self._course.autograde.create_student:
            unknown = set(students) - set(self._db.scalars(select(api.Student.id)))
            if unknown:
                raise HoldoutError(
                    f"{min(unknown)} is not in the gradebook, and Autograde.create_student is off. "
                    "Add them with `nbgrader db student add`."
                )

    def marks(self, students: list[str]) -> dict[str, Marks]:
        marks = read_marks(self._gradebook, self._assignment.name, students)
        self._db.commit()  # never hold the file between batches: markers may be at work
        return marks

    def deadline_terms(self, student: str) -> str:
        """What nbgrader's late penalty depends on, besides the submission itself."""
        plugin = self._late.plugin_inst
        policy = type(plugin).__name__, plugin.trait_values(config=True)
        return repr([self._assignment.duedate, self._extensions.get(student), policy])

    def record(self, entries: list[Entry]) -> None:
        with self._db.no_autoflush:
            for entry in entries:
                self._record(entry)
        self._db.commit()

    def _record(self, entry: Entry) -> None:
        query = select(api.SubmittedAssignment).filter_by(
            assignment_id=self._assignment.id, student_id=entry.student
        )
        submission = self._db.scalars(query).one_or_none() or self._new_submission(entry.student)
        if entry.timestamp:
            submission.timestamp = entry.timestamp
        rows = {row.notebook_id: row for row in submission.notebooks}
        results = {result.name: result for result in entry.notebooks}
        for notebook in self._assignment.notebooks:
            row = rows.get(notebook.id) or api.SubmittedNotebook(notebook_id=notebook.id)
            if notebook.id not in rows:
                submission.notebooks.append(row)
            grades, comments = complete_rows(notebook, row)
            result = results[notebook.name]
            if result.status not in (Status.GRADED, Status.MISSING):
                continue  # its grades stay as they were, or unmarked
            for name, grade in grades.items():
                verdict = result.verdicts.get(name)
                grade.auto_score = verdict.score if verdict else 0.0
                if grade.manual_score is None:
                    grade.needs_manual_grade = grade.auto_score is None
                elif (notebook.name, name) in entry.changed_answers:
                    grade.needs_manual_grade = True
            for name, comment in comments.items():
                comment.auto_comment = NO_RESPONSE if name in result.unanswered else None
            row.late_submission_penalty = self._late_penalty(submission, list(grades.values()))

    def _new_submission(self, student: str) -> api.SubmittedAssignment:
        if self._db.get(api.Student, student) is None:
            self._db.add(api.Student(id=student))
        submission = api.SubmittedAssignment(assignment_id=self._assignment.id, student_id=student)
        self._db.add(submission)
        return submission

    def _late_penalty(self, submission: api.SubmittedAssignment, grades: list[Any]) -> float | None:
        """What nbgrader's own late-submission plugin takes off, if the course has set one."""
        if not (submission.timestamp and self._assignment.duedate):
            return None
        due = self._assignment.duedate + (submission.extension or datetime.timedelta())
        if (seconds := (submission.timestamp - due).total_seconds()) <= 0:
            return None
        score = sum(Mark(g.auto_score, g.manual_score, g.extra_credit).score for g in grades)
        penalty = self._late.plugin_inst.late_submission_penalty(
            submission.student_id, score, seconds
        )
        return None if penalty is None else float(min(max(penalty, 0), score))


def complete_rows(
    notebook: api.Notebook, row: api.SubmittedNotebook
) -> tuple[dict[str, api.Grade], dict[str, api.Comment]]:
    """A submitted notebook's grades and comments by cell name, adding any that it lacks."""

    def complete(cells: list[Any], rows: list[Any], kind: type) -> dict[str, Any]:
        by_cell = {existing.cell_id: existing for existing in rows}
        for cell in cells:
            if cell.id not in by_cell:
                by_cell[cell.id] = kind(cell_id=cell.id)
                rows.append(by_cell[cell.id])
        return {cell.name: by_cell[cell.id] for cell in cells}

    return (
        complete(notebook.grade_cells + notebook.task_cells, row.grades, api.Grade),
        complete(notebook.solution_cells + notebook.task_cells, row.comments, api.Comment),
    )
