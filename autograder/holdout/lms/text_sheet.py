"""A CSV file that can be written back with a few cells changed, and every other byte as it was."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterable

from holdout.errors import HoldoutError
from holdout.lms.sheet import MAX_ROWS, NUMBER, Sheet, Table, to_number
from holdout.result import number
from holdout.text import decoded


class TextSheet(Sheet):
    def __init__(self, name: str, data: bytes) -> None:
        text, self._encoding, self._start = decoded(data)
        if "\0" in text:
            raise HoldoutError(f"{name} is not text. Save the sheet as .xlsx or as CSV UTF-8.")
        lines = io.StringIO(text, newline="").readlines()
        self._separator = max(",;\t", key=lambda separator: _regularity(lines, separator))
        self._raw: list[str] = []
        reader, rows, done = csv.reader(lines, delimiter=self._separator, strict=True), [], 0
        try:
            for row in itertools.islice(reader, MAX_ROWS + 1):
                rows.append(row)
                self._raw.append("".join(lines[done : reader.line_num]))
                done = reader.line_num
        except csv.Error as error:
            raise HoldoutError(
                f"{name} is not valid CSV from line {done + 1}: {error}. Download it again."
            ) from None
        super().__init__(name, rows)

    def with_scores(self, column: int, scores: dict[int, float]) -> bytes:
        return self.excerpt(range(len(self.rows)), None, column, scores)

    def excerpt(
        self, rows: Iterable[int], columns: list[int] | None, column: int, scores: dict[int, float]
    ) -> bytes:
        """As `with_scores`, but with only these rows, and only these columns if any are given."""
        lines, mark = [], self._decimal_mark(column)
        for row in rows:
            line = self._raw[row].rstrip("\r\n")
            fields = dict(enumerate(self._fields(line)))
            if row in scores:
                value = number(scores[row]).replace(".", mark)
                is_quoted = self._separator in value or fields.get(column, "").startswith('"')
                fields[column] = f'"{value}"' if is_quoted else value
            kept = (fields.get(place, "") for place in columns or range(max(fields) + 1))
            lines.append(self._separator.join(kept) + self._raw[row][len(line) :])
        return self._start + "".join(lines).encode(self._encoding)

    def _decimal_mark(self, column: int) -> str:
        """That of this column's numbers, or else of the other columns', or else the usual one."""
        own = (self.cell(row, column) for row in range(len(self.rows)))
        for cell in itertools.chain(own, *self.rows):
            if (found := NUMBER.fullmatch(cell)) and found[1]:
                return found[1]
        return "," if self._separator == ";" else "."

    def _fields(self, line: str) -> list[str]:
        """As they are written, with their quotes."""
        field = rf'{self._separator}("(?:[^"]|"")*+"|[^{self._separator}]*)'
        return re.findall(field, self._separator + line)


def new_csv(rows: Table) -> bytes:
    """A CSV file in which a spreadsheet finds no formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")  # Excel needs the mark for accents


def _inert(cell: str | float) -> str:
    """The cell, quoted if a spreadsheet would take it for a formula."""
    if not isinstance(cell, str):
        return number(cell)
    is_formula = cell.lstrip().startswith(("=", "+", "-", "@")) and to_number(cell) is None
    return f"'{cell}" if is_formula and cell != "-" else cell


def _regularity(lines: list[str], separator: str) -> tuple[int, int]:
    """How many of the first lines are in rows that it cuts to one width, and that width.

    Rows would not do: the wrong separator makes several of a quoted cell with line breaks.
    """
    widths: Counter[int] = Counter()
    reader = csv.reader(lines[:100], delimiter=separator)
    try:
        for row in reader:
            widths[len(row)] += reader.line_num - widths.total()
    except csv.Error:
        return 0, 0
    return max(((n, width) for width, n in widths.items() if width > 1), default=(0, 0))
