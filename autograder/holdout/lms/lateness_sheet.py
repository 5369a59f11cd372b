"""The instructor's sheet of times of handing in, extensions, accommodations and excusals."""

import re
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from pathlib import Path

from holdout.errors import HoldoutError
from holdout.lms import times
from holdout.lms.roster import MAX_TITLE_ROWS, as_key, bare, find_column
from holdout.lms.sheet import Sheet, is_excused, to_number
from holdout.lms.sheet_files import sheets_in

MAX_EXTRA_DAYS = 1000
_STUDENT = re.compile(
    r"(student|sis)?(id|number|login(id)?|user(name|id)|email(address)?|(full)?name)|student"
    r"|orgdefinedid|netid"
)
_ASSIGNMENT = re.compile(r"(assignment|homework)(name|title)?")
_HANDED_IN = re.compile(r"handedin(at|on)?|submitted(at|on|date)?|submission(time|date)")
_EXTENSION = re.compile(
    r"extension|extended(to|until)|(new|extended)?(deadline|due(date)?)|accommodation"
    r"|(?:extra|extension|accommodation)(?P<unit>day|hour)s"
)
_NOTES = re.compile(r".*(note|reason|comment|section|course|group|approv|first|last|sur).*")
_LENGTH = re.compile(
    r"\+? ?(?P<amount>[\d.,]+(e[-+]\d+)?) ?(?P<unit>d(ays?)?|h(ours?)?|w(eeks?)?)?", re.I
)
_HOURS = {"h": 1, "d": 24, "w": 168}


@dataclass(frozen=True)
class Line:
    place: str
    """Its row and file, for a message."""
    student: list[str]
    """Each name or key that it gives."""
    assignment: str
    """Empty for all of them."""
    handed_in: datetime | None = None
    deadline: datetime | None = None
    extra: timedelta | None = None
    is_excused: bool = False


def read_lines(path: Path) -> list[Line]:
    """From every tab that has such a table."""
    tables = [_Table(sheet, top) for sheet in sheets_in(path) if (top := _top(sheet)) is not None]
    if not tables:
        raise HoldoutError(
            f"{path.name} needs a column headed Student, and one headed Handed in or Extension."
        )
    return [line for table in tables for line in table.lines()]


def _top(sheet: Sheet) -> int | None:
    for top, headings in enumerate(sheet.rows[:MAX_TITLE_ROWS]):
        has_times = _columns(headings, _HANDED_IN) or _columns(headings, _EXTENSION)
        if has_times and (_columns(headings, _STUDENT) or _name_parts(headings)):
            return top
    return None


def _columns(headings: list[str], pattern: re.Pattern[str]) -> dict[int, re.Match[str]]:
    return {n: found for n, text in enumerate(headings) if (found := pattern.fullmatch(bare(text)))}


def _name_parts(headings: list[str]) -> list[int | None]:
    parts = [find_column(headings, ["firstname"]), find_column(headings, ["lastname", "surname"])]
    return [] if None in parts else parts


class _Table:
    def __init__(self, sheet: Sheet, top: int) -> None:
        headings, self._sheet = sheet.rows[top], sheet
        below = range(top + 1, len(sheet.rows))
        self._rows = [n for n in below if any(sheet.rows[n]) and sheet.rows[n] != headings]
        self._students, self._name = _columns(headings, _STUDENT), _name_parts(headings)
        self._assignment = min(_columns(headings, _ASSIGNMENT), default=None)
        self._handed_in = min(_columns(headings, _HANDED_IN), default=None)
        self._extensions = _columns(headings, _EXTENSION)
        read = {*self._students, *self._name, *self._extensions, self._assignment, self._handed_in}
        others = read | _columns(headings, _NOTES).keys()
        self._unread = {n: text for n, text in enumerate(headings) if text and n not in others}
        # A spreadsheet writes every date in one order, so a 15th anywhere settles 01/02/2027.
        cells = (sheet.cell(n, c) for n in self._rows for c in (self._handed_in, *self._extensions))
        orders = {next(iter(found)) for found in map(times.readings, cells) if len(found) == 1}
        self._order = min(orders - {""}) if len(orders - {""}) == 1 else None

    def lines(self) -> list[Line]:
        return [line for row in self._rows for line in self._lines_in(row)]

    def _lines_in(self, row: int) -> list[Line]:
        """One for each thing that the row says."""
        place = f"Row {row + 1} of {self._sheet.name}"
        name = " ".join(self._cell(row, column) for column in self._name).strip()
        student = [*filter(None, (name, *(self._cell(row, column) for column in self._students)))]
        assignment = self._cell(row, self._assignment)
        line = Line(place, student, "" if bare(assignment) in ("all", "any") else assignment)
        lines = [
            self._extension(line, text, heading["unit"])
            for column, heading in self._extensions.items()
            if (text := self._cell(row, column))
        ]
        if text := self._cell(row, self._handed_in):
            lines.append(replace(line, handed_in=self._time(place, text)))
        for column, heading in self._unread.items():
            # A mistyped heading would lose an extension, or make it one for every assignment.
            text = self._sheet.cell(row, column)
            length = _LENGTH.fullmatch(text)
            is_lost = (
                times.readings(text)
                or is_excused(text)
                or (length and (length["unit"] or not lines))
            )
            if is_lost or (text and self._assignment is None):
                raise HoldoutError(
                    f'{place} has "{text}" under {heading}, which is not read. Head that column '
                    "Assignment, Handed in, Extension or Notes."
                )
        if lines and not student:
            raise HoldoutError(f"{place} names no student.")
        if not line.assignment and any(each.extra is None for each in lines):
            raise HoldoutError(f"{place} needs an Assignment. Only extra days can be for all.")
        return lines

    def _extension(self, line: Line, text: str, unit: str | None) -> Line:
        if is_excused(text):
            return replace(line, is_excused=True)
        length = _LENGTH.fullmatch(text)
        if not length or (amount := to_number(length["amount"])) is None:
            return replace(line, deadline=self._time(line.place, text))
        hours = amount * _HOURS.get((length["unit"] or unit or " ")[0].lower(), 0)
        if (amount and not hours) or hours > 24 * MAX_EXTRA_DAYS:
            raise HoldoutError(
                f'{line.place} has "{text}". Write a length as "2 days" or "6 hours".'
            )
        return replace(line, extra=timedelta(hours=hours))

    def _time(self, place: str, text: str) -> datetime:
        if time := times.read_time(text, self._order):
            return time
        doubt = ", which could be either of two days" if times.readings(text) else ""
        raise HoldoutError(
            f'{place} has "{text}"{doubt}. Write a day and time as "2027-01-15 23:59".'
        )

    def _cell(self, row: int, column: int | None) -> str:
        text = self._sheet.value(row, column)
        if re.fullmatch(r"#\S+[!?]", text):  # #N/A is only a lookup that found nothing
            raise HoldoutError(
                f"Row {row + 1} of {self._sheet.name} has the error {text}. Mend it."
            )
        return "" if text.casefold() == "n/a" or text == "NaN" else as_key(text)
