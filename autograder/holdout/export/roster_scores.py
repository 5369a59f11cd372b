"""Writing final scores into the instructor's own sheet."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from holdout.errors import HoldoutError
from holdout.lms import blackboard, columns
from holdout.lms.model import Person, System, participant_kind
from holdout.lms.roster import Roster, Row
from holdout.lms.sheet import is_empty, is_excused, to_number
from holdout.lms.sheet_files import as_text, is_workbook
from holdout.people import identity
from holdout.people.conflicts import described
from holdout.result import Result, number


@dataclass
class Filled:
    """The sheet with its scores, and what was done about each student."""

    data: bytes = b""
    heading: str = ""
    students: dict[str, float] = field(default_factory=dict)
    """Each score that is now in the sheet."""
    changed: dict[str, str] = field(default_factory=dict)
    excused: dict[str, str] = field(default_factory=dict)
    refused: dict[str, str] = field(default_factory=dict)
    """Why each of these final scores has no place in the sheet."""
    kept: dict[str, str] = field(default_factory=dict)
    """What the sheet already had for those with no final score."""
    absent: list[str] = field(default_factory=list)
    column: int | None = None
    rows: dict[str, Row] = field(default_factory=dict)


@dataclass(frozen=True)
class Target:
    """Where scores are to go."""

    output: Path
    roster: Roster | None = None
    column: str | None = None
    scale: bool | None = None


def fill(
    roster: Roster,
    target: Target,
    assignment: str,
    results: list[Result],
    people: dict[str, Person],
    excused: set[str],
) -> Filled:
    """`people` are all who are on the assignment's roster or have handed it in."""
    column = columns.score_column(roster, assignment, target.column)
    heading, maximum = roster.headings[column], roster.maxima.get(column)
    blackboard.require_points(heading)
    factor = _factor(heading, maximum, results[0].possible, target.scale)
    rows, disputed = _rows_by_student(roster, people, assignment)
    handed_in = {result.student for result in results}
    if not handed_in & {*rows, *disputed}:
        raise HoldoutError(
            f"Nobody who handed in {assignment} is in {roster.sheet.name}. Is it the right sheet?"
        )
    filled, values = Filled(heading=heading, column=column, rows=rows), {}
    for result in results:
        student, row = result.student, rows.get(result.student)
        old = roster.sheet.cell(row.number, column) if row else ""
        old = "" if blackboard.is_ungraded(old) else old
        score = round(result.score * factor, 2)
        if is_excused(old) or student in excused:
            filled.excused[student] = old if is_excused(old) else "by the lateness sheet"
        elif result.hold:
            filled.kept |= {} if is_empty(old) else {student: old}
        elif row is None:
            filled.refused[student] = _why_no_row(people[student], disputed.get(student, []))
        elif obstacle := _obstacle(roster, row, column, old, score):
            filled.refused[student] = obstacle
        else:
            filled.students[student] = score
            if to_number(old) != score:
                values[row.number] = score
                filled.changed |= {student: f"{old} -> {number(score)}"} if old.strip("-") else {}
    taken = {rows[student].number for student in handed_in & rows.keys()}
    taken |= {row.number for student in handed_in for row in disputed.get(student, [])}
    absent = (row.person for row in roster.rows if row.number not in taken)
    filled.absent = [person.name or next(iter(person.keys.values())) for person in absent]
    filled.data = _written(roster, column, values, filled, target.output)
    return filled


def _written(
    roster: Roster, column: int, values: dict[int, float], filled: Filled, output: Path
) -> bytes:
    if is_workbook(output):
        return roster.sheet.with_scores(column, values)
    sheet = as_text(roster.sheet)
    if not roster.identifying:
        return sheet.with_scores(column, values)
    # An upload overwrites every score in it, which would undo changes made since the download.
    rows = sorted(filled.rows[student].number for student in filled.students)
    kept = sorted({*roster.identifying, column})
    return sheet.excerpt([roster.heading_row, *rows], kept, column, values)


def _obstacle(roster: Roster, row: Row, column: int, old: str, score: float) -> str:
    """Why this score cannot go in its cell, or nothing."""
    maximum = roster.maxima.get(column)
    if obstacle := roster.sheet.obstacle(row.number, column):
        return obstacle
    if row.is_locked:
        return "Moodle has locked the grade"
    if roster.system is System.MOODLE and not 0 <= score <= (maximum or score):
        return f"Moodle would skip {score:g}, which is outside its range"
    if roster.system is System.BRIGHTSPACE and score > (maximum or score):
        return f"Brightspace may cut {score:g} down to its maximum. Enter it there yourself"
    if not is_empty(old) and to_number(old) is None:
        return f'the cell holds "{old}". Clear it to have it filled, or put EX to excuse them'
    return ""


def _why_no_row(person: Person, disputed: list[Row]) -> str:
    if not disputed:
        return "no row of the sheet is clearly theirs"
    rows = " and ".join(f"row {row.number + 1} has {described(row.person)}" for row in disputed)
    return f"the keys disagree: collected with {described(person)}, but {rows}"


def _rows_by_student(
    roster: Roster, known: dict[str, Person], assignment: str
) -> tuple[dict[str, Row], dict[str, list[Row]]]:
    """Each student's row; and for those with none, the rows whose keys conflict with theirs."""
    people, kind = [row.person for row in roster.rows], participant_kind(assignment)
    collected = {person.keys.get(kind) for person in known.values()} - {None}
    on_sheet = {person.keys.get(kind) for person in people} - {None}
    if collected and on_sheet and not collected & on_sheet:
        raise HoldoutError(
            f"{roster.sheet.name} is the worksheet of another Moodle assignment. "
            f"Download the one for {assignment}."
        )
    known = identity.with_own_ids(known)
    paired = identity.recognise(people, known, assignment)
    disputed: dict[str, list[Row]] = {}
    for place, rivals in identity.disputes(people, known, paired).items():
        for student in rivals:
            disputed.setdefault(student, []).append(roster.rows[place])
    return {student: roster.rows[place] for place, student in paired.items()}, disputed


def _factor(heading: str, maximum: float | None, points: float, scale: bool | None) -> float:
    """What takes points to the sheet's scale."""
    if maximum and math.isnan(maximum) and scale is not False:
        raise HoldoutError(
            f"The maximum of {heading} is a formula that has not been worked out. "
            "Open the sheet in a spreadsheet program, and save it."
        )
    if scale and not (maximum and points):
        raise HoldoutError(f"The sheet gives no maximum for {heading}. Leave out --scale.")
    if maximum is None or abs(maximum - points) < 0.005 or scale is False:
        return 1
    if scale is None:
        raise HoldoutError(
            f"The sheet's {heading} is out of {maximum:g}, but the assignment has {points:g} "
            f"points. Add --scale to convert the scores, or --no-scale to write them as they are."
        )
    return maximum / points
