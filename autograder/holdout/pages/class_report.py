"""The class report: one offline page for staff, about everyone's work on an assignment."""

import statistics
import urllib.parse
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import PurePath

from holdout.course.explanations import PLACEHOLDER, RIGHT
from holdout.model import AlikeSet, AnswerGroup, Assignment, Comparison
from holdout.pages import templating
from holdout.result import (
    Hold,
    Result,
    marker_statistics,
    possible_points,
    question_statistics,
    questions_of,
)

BINS = 10
MISTAKES_SHOWN = 8


@dataclass
class _Mistake:
    name: str
    students: dict[str, Result] = field(default_factory=dict)
    questions: Counter[str] = field(default_factory=Counter)
    rereads: Counter[str] = field(default_factory=Counter)


def class_report(
    assignment: Assignment,
    results: list[Result],
    absent: dict[str, str],
    unplaced: dict[str, str],
    groups: list[AnswerGroup],
    feedback_folder: Callable[[str], str],
    time: datetime,
    comparison: Comparison | None = None,
) -> str:
    """`absent` has names by student id. `feedback_folder` gives a path from the report's own."""
    graded = [result for result in results if result.is_graded]
    possible = possible_points(assignment)
    scores = [result.score for result in graded]
    folders = {
        result.student: urllib.parse.quote(
            PurePath(feedback_folder(result.student)).as_posix(), errors="surrogateescape"
        )
        for result in results
        if result.record
    }
    looks = [(result, why) for result in results if (why := result.concerns)]
    by_hand = (question for question in questions_of(assignment) if not question.is_test)
    markers = [(question, marker_statistics(question, graded)) for question in by_hand]
    return templating.render(
        "class_report.html",
        title=assignment.name,
        notebooks=[master.name for master in assignment.masters],
        results=results,
        graded=graded,
        to_mark=sum(result.hold is Hold.UNMARKED for result in results),
        to_review=sum(result.hold is Hold.REVIEW for result in results),
        time=time,
        possible=possible,
        median=statistics.median(scores) if scores else None,
        bins=_histogram(scores, possible),
        questions=question_statistics(assignment, graded),
        markers=[(q, rows) for q, rows in markers if len(rows) > 1],
        mistakes=_mistakes(graded),
        mistakes_shown=MISTAKES_SHOWN,
        looks=sorted(looks, key=lambda look: look[0].is_graded),
        libraries=missing_libraries(graded),
        confinements=Counter(filter(None, (r.record and r.record.confinement for r in results))),
        groups=[group for group in groups if not group.has_full_marks],
        gaps=[group for group in groups if group.has_full_marks],
        compared=comparison.compared if comparison else 0,
        alike=_current(comparison.sets, graded) if comparison else [],
        right=RIGHT,
        placeholder=PLACEHOLDER,
        by_id={result.student: result for result in results},
        absent=absent,
        unplaced=unplaced,
        folders=folders,
    )


def missing_libraries(results: Iterable[Result]) -> str:
    """A sentence on what students import that the grader lacks, or nothing."""
    records = (result.record for result in results if result.record)
    counts = Counter(name for record in records for name in sorted(record.missing_libraries))
    counts.pop("google.colab", None)  # it exists only in Colab
    listed = ", ".join(f"{name} ({count})" for name, count in counts.most_common())
    remedy = "Install any that you allow, and grade again."
    return listed and f"Libraries that students import and the grader lacks: {listed}. {remedy}"


def _current(sets: Iterable[AlikeSet], graded: list[Result]) -> list[AlikeSet]:
    """Without those whose work has been replaced or removed since it was compared."""
    students = {result.student for result in graded}
    left = (
        AlikeSet(
            tuple(student for student in each.students if student in students),
            tuple(pair for pair in each.pairs if students.issuperset(pair.students)),
        )
        for each in sets
    )
    return [each for each in left if len(each.students) > 1]


def _histogram(scores: list[float], possible: float) -> list[tuple[float, int]]:
    """The lowest score of each bar, and its count. Full marks are in the last."""
    width = (possible or 1) / BINS
    counts = Counter(min(max(int(score / width + 1e-9), 0), BINS - 1) for score in scores)
    return [(index * width, counts[index]) for index in range(BINS)]


def _mistakes(graded: list[Result]) -> list[_Mistake]:
    """Commonest first. A student who made one twice counts once."""
    found: dict[str, _Mistake] = {}
    for result in graded:
        for score in result.scores:
            is_lost = score.value is not None and score.value < score.question.points
            if is_lost and (verdict := score.verdict) and verdict.mistake:
                mistake = found.setdefault(verdict.mistake, _Mistake(verdict.mistake))
                mistake.rereads[verdict.reread] += result.student not in mistake.students
                mistake.students[result.student] = result
                mistake.questions[score.question.label] += 1
    return sorted(found.values(), key=lambda mistake: (-len(mistake.students), mistake.name))
