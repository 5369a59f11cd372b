"""A student's result on one assignment. Every page, table and sheet renders this value."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from holdout.model import Assignment, Example, HandMark, Record, Role, Verdict
from holdout.rubric import Ticks

NEARLY_ALL_FAILED = 0.2
"""A test with this pass rate or less is pointed out."""
MIN_CLASS = 5


class Hold(StrEnum):
    """Why a submission has no final score."""

    NOT_COLLECTED = "could not be collected"
    NOT_GRADED = "not graded yet"
    STALE = "changed since grading"
    FAILED = "could not be graded"
    REVIEW = "to be reviewed"
    UNMARKED = "to be marked"
    NO_TIME = "time unknown"


_REMEDIES = {
    Hold.NOT_GRADED: "Run holdout grade.",
    Hold.STALE: "The work or its tests are new. Run holdout grade.",
    Hold.NO_TIME: "Lateness cannot be worked out. Give the time in lateness.csv.",
}


@dataclass(frozen=True)
class Question:
    notebook: str
    name: str
    label: str
    """Its name, after its notebook's if the assignment has several."""
    points: float
    is_test: bool


@dataclass(frozen=True)
class MarkedTwice:
    """What two markers gave, before either saw the other's mark."""

    first_by: str
    first: float
    second_by: str
    second: float


@dataclass(frozen=True)
class Score:
    question: Question
    value: float | None
    """With any extra credit. None while it waits for a person."""
    auto_score: float | None = None
    is_by_hand: bool = False
    verdict: Verdict | None = None
    review: str = ""
    """Why its mark waits for review."""
    example: Example | None = None
    ticks: Ticks | None = None
    marker: str = ""
    twice: MarkedTwice | None = None


@dataclass(frozen=True)
class Review:
    """A mark or comment that is kept, but does not count until a person has looked again."""

    notebook: str
    cell: str
    label: str
    given: HandMark
    mark_waits: str
    comment_waits: str

    @property
    def why(self) -> str:
        return self.mark_waits or self.comment_waits


@dataclass(frozen=True)
class NotebookScore:
    scores: dict[str, Score]
    comments: dict[str, str] = field(default_factory=dict)
    """By cell, without those that wait for review."""
    deduction: float = 0.0
    """Its share of what lateness costs."""

    @property
    def points(self) -> float:
        """Those that count so far, before lateness."""
        return sum(score.value or 0.0 for score in self.scores.values())

    @property
    def score(self) -> float:
        return max(round(self.points - self.deduction, 2), 0.0)

    @property
    def possible(self) -> float:
        return sum(score.question.points for score in self.scores.values())

    @property
    def waiting(self) -> float:
        """The points that are still to be decided."""
        return sum(s.question.points for s in self.scores.values() if s.value is None)


@dataclass(frozen=True)
class Late:
    deadline: datetime
    handed_in: datetime
    days: int
    percent: float


@dataclass(frozen=True)
class Result:
    student: str
    name: str
    record: Record | None
    notebooks: dict[str, NotebookScore]
    reviews: tuple[Review, ...] = ()
    looks: tuple[str, ...] = ()
    """The grader's notes that a person has yet to read."""
    late: Late | None = None
    """What the course's late policy charges for. nbgrader's plugin gives only a deduction."""
    is_time_unknown: bool = False
    hold: Hold | None = None
    detail: str = ""
    group: str = ""
    """Its name, if this is a group's work."""

    @property
    def is_graded(self) -> bool:
        """Whether its numbers are those of the present work and tests, if only so far."""
        return self.hold in (None, Hold.REVIEW, Hold.UNMARKED, Hold.NO_TIME)

    @property
    def scores(self) -> list[Score]:
        return [score for part in self.notebooks.values() for score in part.scores.values()]

    @property
    def points(self) -> float:
        """Those that count so far, before lateness."""
        return sum(part.points for part in self.notebooks.values())

    @property
    def deduction(self) -> float:
        return sum(part.deduction for part in self.notebooks.values())

    @property
    def score(self) -> float:
        """It is final only if there is no hold."""
        return max(round(self.points - self.deduction, 2), 0.0)

    @property
    def possible(self) -> float:
        return sum(part.possible for part in self.notebooks.values())

    @property
    def concerns(self) -> str:
        """Why staff should look at it, if they should."""
        reasons = [self.detail] if not self.is_graded else []
        reasons += [_REMEDIES[self.hold]] if self.hold in _REMEDIES else []
        if self.is_graded and self.record:
            reasons += self.looks
            reasons += [f"{review.label} {review.why}." for review in self.reviews]
            if not (reasons or self.points or self.hold):
                reasons.append("It earned nothing. Is it the untouched handout?")
        return " ".join(filter(None, reasons))

    def on(self, question: Question) -> Score:
        return self.notebooks[question.notebook].scores[question.name]


@dataclass(frozen=True)
class QuestionStatistics:
    """How a class did on one question. There are no figures until they mean something."""

    question: Question
    to_mark: int
    mean: float | None = None
    full_marks: float | None = None
    """The share of students who got them."""
    is_alarming: bool = False


@dataclass(frozen=True)
class MarkerStatistics:
    """How one person marked one question."""

    marker: str
    count: int
    mean: float
    pairs: int
    """How many of the answers that were marked twice they marked, first or second."""
    agreed: int
    lead: float | None
    """By how much, on average, their mark of those was above the other marker's."""


def number(value: float) -> str:
    """A score as people write it: 7, 7.5, 0.33."""
    return f"{value:z.2f}".rstrip("0").removesuffix(".")


def label_of(notebook: str, cell: str, assignment: Assignment) -> str:
    return f"{notebook}/{cell}" if len(assignment.masters) > 1 else cell


def possible_points(assignment: Assignment) -> float:
    return sum(question.points for question in questions_of(assignment))


def questions_of(assignment: Assignment) -> list[Question]:
    return [
        Question(
            master.name,
            cell.name,
            label_of(master.name, cell.name, assignment),
            cell.points,
            cell.role is Role.TEST,
        )
        for master in assignment.masters
        for cell in master.cells
        if cell.points is not None
    ]


def question_statistics(assignment: Assignment, results: list[Result]) -> list[QuestionStatistics]:
    graded = [result for result in results if result.is_graded]
    return [_statistics(q, graded) for q in questions_of(assignment) if q.points]


def marker_statistics(question: Question, results: list[Result]) -> list[MarkerStatistics]:
    given, leads = defaultdict[str, list[float]](list), defaultdict[str, list[float]](list)
    for score in (result.on(question) for result in results if result.is_graded):
        if twice := score.twice:  # its mark may since have been settled by someone else
            given[twice.first_by].append(twice.first)
            given[twice.second_by].append(twice.second)
            leads[twice.first_by].append(twice.first - twice.second)
            leads[twice.second_by].append(twice.second - twice.first)
        elif score.is_by_hand and score.value is not None:
            given[score.marker].append(score.value)
    return [
        MarkerStatistics(
            marker,
            len(marks),
            statistics.fmean(marks),
            len(leads[marker]),
            leads[marker].count(0),
            statistics.fmean(leads[marker]) if leads[marker] else None,
        )
        for marker, marks in sorted(given.items())
    ]


def _statistics(question: Question, graded: list[Result]) -> QuestionStatistics:
    scores = [value for result in graded if (value := result.on(question).value) is not None]
    to_mark = len(graded) - len(scores)
    # Blank answers get their zero at once, so early figures for a written question would mislead.
    if not scores or (to_mark and not question.is_test):
        return QuestionStatistics(question, to_mark)
    full_marks = statistics.fmean(score >= question.points for score in scores)
    mean = statistics.fmean(scores)
    # Few get full marks for prose, so there it is the mean that tells.
    share = full_marks if question.is_test else mean / question.points
    is_alarming = len(scores) >= MIN_CLASS and share <= NEARLY_ALL_FAILED
    return QuestionStatistics(question, to_mark, mean, full_marks, is_alarming)
