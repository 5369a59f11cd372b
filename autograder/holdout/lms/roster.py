"""What a grade sheet says about the class."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from holdout.lms.model import Person, System
from holdout.lms.sheet import Sheet, is_empty

MAX_TITLE_ROWS = 20
_SUMMARY = re.compile(r"(class )?(totals?|sum|mean|average|median)|", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    """One student's line in a sheet."""

    number: int
    """Counted from 0, over the whole sheet."""
    person: Person
    handed_in: str = ""
    is_late: bool | None = None
    is_draft: bool = False
    is_locked: bool = False
    is_enrolled: bool = True


@dataclass(frozen=True)
class Roster:
    system: System
    sheet: Sheet
    heading_row: int
    rows: list[Row]
    titles: dict[int, str]
    """The title of each column that may hold an assignment's scores."""
    maxima: dict[int, float] = field(default_factory=dict)
    grade_column: int | None = None
    """In a sheet that is about one assignment."""
    identifying: list[int] = field(default_factory=list)
    """If there are any, an upload has only these columns beside the scores."""

    @property
    def headings(self) -> list[str]:
        return self.sheet.rows[self.heading_row]


def bare(heading: str) -> str:
    """In lower case, with only its letters and digits."""
    return re.sub(r"[\W_]", "", heading.casefold())


def find_column(headings: list[str], wanted: Iterable[str]) -> int | None:
    """The column with the earliest of the wanted headings, which are given bare."""
    found = [bare(heading) for heading in headings]
    return next((found.index(heading) for heading in wanted if heading in found), None)


def person_in(
    sheet: Sheet, row: int, names: list[int | None], keys: dict[str, int | None]
) -> Person:
    """The student in a row, given the columns of their name and of each kind of key."""
    name = " ".join(filter(None, (sheet.value(row, column) for column in names)))
    values = {kind: as_key(sheet.value(row, column)) for kind, column in keys.items()}
    return Person(name, {kind: value for kind, value in values.items() if value})


def is_summary(person: Person) -> bool:
    """Whether the row is blank, or is labelled as a total or an average."""
    return all(map(_SUMMARY.fullmatch, (person.name, *person.keys.values())))


def as_key(cell: str) -> str:
    """Empty if it holds none, though Nan is somebody's login. Pandas writes 101 as 101.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", cell) if cell.isalpha() or not is_empty(cell) else ""
