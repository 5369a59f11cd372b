"""A plugin for `nbgrader export`, with its columns, that writes no score until it is final.

c.ExportApp.plugin_class = "holdout.hosts.nbgrader_export.FinalScores"
"""

import csv
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbgrader.plugins import CsvExportPlugin

from holdout.course.course import Course
from holdout.course.ledger import Ledger
from holdout.course.results import open_results
from holdout.errors import TOOL_ERROR, HoldoutError

_COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)

type _Scores = tuple[float | None, float | None, float | None]
"""Before lateness, what that costs, and after it."""

_NOT_FINAL, _NOT_HANDED_IN = (None, None, None), (0.0, 0.0, 0.0)


class FinalScores(CsvExportPlugin):  # type: ignore[misc]
    def export(self, gradebook: Any) -> None:
        text, wanted = io.StringIO(), set(map(str, self.assignment))
        sheet = csv.writer(text, lineterminator="\n")
        sheet.writerow(_COLUMNS)
        try:
            course = Course(app=self.parent)
            for assignment in gradebook.assignments:
                if not wanted or assignment.name in wanted:
                    sheet.writerows(self._rows(course, gradebook, assignment))
        except HoldoutError as error:
            self.log.error("%s", error)
            raise SystemExit(TOOL_ERROR) from None
        path = Path(self.to or "grades.csv")
        self.log.info("Exporting grades to %s", path)
        path.write_text(text.getvalue(), encoding="utf-8")

    def _rows(self, course: Course, gradebook: Any, assignment: Any) -> Iterator[list[object]]:
        submissions = {row.student_id: row for row in assignment.submissions}
        scores = _scores(course, assignment.name, submissions)
        people = {s.id: (s.last_name, s.first_name, s.email) for s in gradebook.students}
        wanted, possible, held = set(map(str, self.student)), assignment.max_score, 0
        groups = Ledger(course, assignment.name).group_ids()
        # Someone whose work could not be graded may not be in the gradebook.
        for student in [*people, *sorted(scores.keys() - people.keys())]:
            if student not in groups and (not wanted or student in wanted):
                time = submissions[student].timestamp if student in submissions else None
                person = people.get(student, (None, None, None))
                own = scores.get(student, _NOT_HANDED_IN)
                held += own == _NOT_FINAL
                yield [assignment.name, assignment.duedate, time, student, *person, *own, possible]
        if held:
            message = "%s: %d left empty, as not final. `holdout status` says why."
            self.log.warning(message, assignment.name, held)


def _scores(course: Course, name: str, submissions: dict[str, Any]) -> dict[str, _Scores]:
    """Of all who have handed something in."""
    scores: dict[str, _Scores] = dict.fromkeys([*course.students(name), *submissions], _NOT_FINAL)
    authors = Ledger(course, name).collection().authors(scores)
    scores |= dict.fromkeys(authors, _NOT_FINAL)
    if course.has_graded(name):
        with open_results(course, name) as source:
            for r in source.by_student(source.of()):
                final = (round(r.points, 6), round(r.deduction, 6), r.score)
                scores[r.student] = _NOT_FINAL if r.hold else final
    else:
        for student, row in submissions.items():
            points, penalty = row.score, row.late_submission_penalty
            scores[student] = (points, penalty, max(0.0, points - penalty))
        scores |= {student: scores[work] for student, work in authors.items()}
    return scores
