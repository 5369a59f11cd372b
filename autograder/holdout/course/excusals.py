"""Remembering whom a grade sheet excuses, for the term's table."""

from holdout.course.course import Course
from holdout.course.ledger import Ledger
from holdout.lms import columns
from holdout.lms.model import System
from holdout.lms.roster import Roster, Row
from holdout.lms.sheet import is_excused, to_number


def note_excusals(
    course: Course, assignment: str, roster: Roster, rows: dict[str, Row], column: int | None = None
) -> None:
    """From every column that is clearly an assignment's. `rows` are by student.

    Only a score ends an excusal, since the sheet may be old, unless this `column` is being filled.
    """
    for name in [assignment] if roster.system is System.MOODLE else course.assignments():
        is_filled = name == assignment and column is not None
        found = [column] if is_filled else columns.candidates(roster, name)
        if len(found) == 1:
            cells = {
                student: roster.sheet.cell(row.number, found[0]) for student, row in rows.items()
            }
            ended = {s for s, cell in cells.items() if is_filled or to_number(cell) is not None}
            ledger = Ledger(course, name)
            before = ledger.excused()
            after = before - ended | {student for student in cells if is_excused(cells[student])}
            if after != before:
                ledger.save_excused(after)
