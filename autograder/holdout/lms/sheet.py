"""A table of text, whatever file it came from, and what its cells may hold."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from holdout.errors import HoldoutError
from holdout.text import valid_utf8

MAX_SHEET_MB = 50
MAX_ROWS = 50_000
NUMBER = re.compile(r"[-+]?(?=[.,]?\d)\d*(?:([.,])\d*)?(?:[eE][-+]?\d+)?", re.ASCII)
_THOUSANDS = re.compile(r"(?<=\d)([., ])(?=\d{3}(?:\1\d{3})*(?!\1)[.,]\d+$)", re.ASCII)
"""Only before a decimal mark, without which 1,000 might be one."""
_NO_VALUE = re.compile(r"[-–—]*|#N/?[ABDV]|#\S+[!?]|Err:\d+|NaN|NULL|<NA>")
_EXCUSED = re.compile(r"exc?|excused|exempt(ed)?|waived", re.IGNORECASE)

type Table = Sequence[Sequence[str | float]]


class Sheet(ABC):
    def __init__(self, name: str, rows: list[list[str]]) -> None:
        if len(rows) > MAX_ROWS:
            raise HoldoutError(f"{name} has more than {MAX_ROWS:,} rows. Is it the right file?")
        self.name = name
        self.rows = [[" ".join(valid_utf8(cell).split()) for cell in row] for row in rows]

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column] if column is not None and column < len(cells) else ""

    def is_uncomputed(self, row: int, column: int | None) -> bool:
        """Whether it is a formula whose value was not saved with it."""
        return False

    def value(self, row: int, column: int | None) -> str:
        """For a cell that must not be mistaken for an empty one."""
        if self.is_uncomputed(row, column):
            raise HoldoutError(
                f"Row {row + 1} of {self.name} has a formula that has not been worked out. "
                "Open the file in a spreadsheet program, and save it."
            )
        return self.cell(row, column)

    def obstacle(self, row: int, column: int) -> str:
        """Why no score can go in this cell, apart from the text that it shows."""
        return ""

    @abstractmethod
    def with_scores(self, column: int, scores: dict[int, float]) -> bytes:
        """The file with new scores, by row, in one column."""


def to_number(cell: str) -> float | None:
    """With either decimal mark. None if the cell is not a number."""
    cell = _THOUSANDS.sub("", cell)
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def is_empty(cell: str) -> bool:
    """Blank, a dash, or what a program leaves where it found no value, such as #N/A."""
    return cell == "nan" or bool(_NO_VALUE.fullmatch(cell))


def is_excused(cell: str) -> bool:
    return bool(_EXCUSED.fullmatch(cell))
