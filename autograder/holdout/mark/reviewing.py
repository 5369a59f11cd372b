"""Settling marks and comments that wait for review."""

from dataclasses import dataclass, replace

from holdout.course.course import Course
from holdout.course.history import login
from holdout.course.records import exclusively
from holdout.course.results import Results, open_results
from holdout.errors import HoldoutError
from holdout.model import HandMark
from holdout.publish.refreshing import refresh
from holdout.result import Result, Review, label_of, number, questions_of


@dataclass(frozen=True)
class Choice:
    """Which marks. An empty list means any."""

    students: list[str]
    questions: list[str]


@dataclass(frozen=True)
class Decision:
    """With neither a `score` nor `clear`, the mark is to stand as it is."""

    reason: str
    score: float | None = None
    clear: bool = False


def waiting(course: Course, name: str, choice: Choice) -> list[tuple[Result, Review]]:
    with open_results(course, name, save=False) as source:
        return _waiting(source, choice)


def settle(course: Course, name: str, choice: Choice, decision: Decision) -> int:
    """Returns how many were settled. A score for named students is given even if none waits."""
    with exclusively(course):
        with open_results(course, name) as source:
            if decision.score is None:
                todo = [(r.student, review) for r, review in _waiting(source, choice)]
            else:
                todo = _to_score(source, choice, decision.score)
            done = [
                student for student, review in todo if _apply(source, student, review, decision)
            ]
        refresh(course, name, set(done))
    return len(done)


def _waiting(source: Results, choice: Choice) -> list[tuple[Result, Review]]:
    assignment = source.assignment
    labels = {label_of(m.name, c.name, assignment) for m in assignment.masters for c in m.cells}
    for question in sorted(set(choice.questions) - labels):
        known = ", ".join(q.label for q in questions_of(assignment))
        raise HoldoutError(f"{assignment.name} has no {question}. Choose from {known}.")
    return [
        (result, review)
        for result in source.of(_students(source, choice) or None)
        for review in result.reviews
        if review.label in choice.questions or not choice.questions
    ]


def _students(source: Results, choice: Choice) -> list[str]:
    return sorted({source.work_of(text)[1] for text in choice.students})


def _to_score(source: Results, choice: Choice, score: float) -> list[tuple[str, Review]]:
    found = [(result.student, review) for result, review in _waiting(source, choice)]
    questions = [q for q in questions_of(source.assignment) if q.label in choice.questions]
    if len(questions) != 1 or len(set(choice.questions)) != 1:
        raise HoldoutError("--score needs one --question, which has points.")
    (question,) = questions
    if not 0 <= score <= question.points:
        raise HoldoutError(
            f"{question.label} is out of {number(question.points)}, so it cannot get {score:g}. "
            "Give extra credit in the formgrader."
        )
    for result in source.of(students := _students(source, choice)):
        if not result.is_graded:
            raise HoldoutError(
                f"The work of {result.student} has no score to change: {result.hold}."
            )
    named = Review(question.notebook, question.name, question.label, HandMark(), "", "")
    return [(student, named) for student in students] or found


def _apply(source: Results, student: str, review: Review, decision: Decision) -> bool:
    """Whether that ended the wait. A mark above its points cannot be kept."""

    def change(given: HandMark) -> HandMark:
        if decision.clear:
            given = HandMark(comment=given.comment) if review.mark_waits else given
            return replace(given, comment="") if review.comment_waits else given
        return given if decision.score is None else replace(given, score=decision.score)

    cell, why = (review.notebook, review.cell), decision.reason
    return not source.marking.give(student, *cell, change, by=login(), why=why, confirm=True).waits
