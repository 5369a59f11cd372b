"""An Excel workbook, which is written back with its formulas, formats and other tabs."""

import contextlib
import io
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

lazy import openpyxl

from holdout.errors import HoldoutError
from holdout.lms.sheet import MAX_ROWS, Sheet, Table
from holdout.text import valid_utf8

MAX_UNPACKED_MB = 100
MAX_CELLS = 2_000_000
"""On one tab, counting the gaps between them."""


class Tab(Sheet):
    def __init__(self, file: str, data: bytes, formulas: Any, values: Any) -> None:
        self._file, self._data, self._title = file, data, values.title
        self._formulas: set[tuple[int, int]] = set()
        self._uncomputed: set[tuple[int, int]] = set()
        self._percentages: set[tuple[int, int]] = set()
        name, size = f'{file} (tab "{values.title}")', 0
        rows: list[list[str]] = []
        for row, (typed, shown) in enumerate(zip(_rows(formulas), _rows(values), strict=True)):
            if (size := size + len(shown)) > MAX_CELLS:
                raise HoldoutError(f"{name} has over {MAX_CELLS:,} cells. Is it the right file?")
            rows.append([_text(cell) for cell in shown])
            for column, (source, cell) in enumerate(zip(typed, shown, strict=True)):
                self._take_note((row, column), source, cell)
            if row >= MAX_ROWS and any(rows[-1]):
                break
        while rows and not any(rows[-1]):  # a format alone can reach the millionth row
            rows.pop()
        super().__init__(name, rows)

    def is_uncomputed(self, row: int, column: int | None) -> bool:
        return (row, column) in self._uncomputed

    def obstacle(self, row: int, column: int) -> str:
        if (row, column) in self._formulas:
            return "the cell holds a formula. Clear it to have it filled"
        if (row, column) in self._percentages:
            return "the cell is formatted as a percentage. Format it as a number"
        return ""

    def with_scores(self, column: int, scores: dict[int, float]) -> bytes:
        with _reading(self._file):
            book = openpyxl.load_workbook(io.BytesIO(self._data), rich_text=True)
        for row, score in scores.items():
            cell = book[self._title].cell(row + 1, column + 1)
            if isinstance(cell, openpyxl.cell.MergedCell):
                raise HoldoutError(f"{cell.coordinate} of {self.name} is merged. Unmerge it.")
            cell.value = score
        book.calculation = book.calculation or openpyxl.workbook.properties.CalcProperties()
        book.calculation.fullCalcOnLoad = True
        return _saved(book)

    def _take_note(self, place: tuple[int, int], source: Any, cell: Any) -> None:
        if source.data_type == "f":
            self._formulas.add(place)
            if cell.value is None and cell.data_type != "str":  # that type is for a result of ""
                self._uncomputed.add(place)
        if _is_percentage(cell):
            self._percentages.add(place)


def tabs(file: str, data: bytes) -> Iterator[Tab]:
    """Those that are not hidden, beginning with the one that was open when it was saved."""
    with _reading(file):
        if sum(i.file_size for i in zipfile.ZipFile(io.BytesIO(data)).infolist()) > (
            MAX_UNPACKED_MB << 20
        ):
            raise HoldoutError(f"{file} unpacks to over {MAX_UNPACKED_MB} MB. Is it a sheet?")
        formulas, values = (
            openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=is_computed)
            for is_computed in (False, True)
        )
    for tab in sorted(values.worksheets, key=lambda tab: tab is not values.active):
        if tab.sheet_state == "visible":
            with _reading(file):
                read = Tab(file, data, formulas[tab.title], tab)
            yield read


def new_workbook(rows: Table) -> bytes:
    """One in which text stays text, even if it begins with an equals sign."""
    book = openpyxl.Workbook()
    tab, illegal = book.worksheets[0], openpyxl.cell.cell.ILLEGAL_CHARACTERS_RE
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            if not isinstance(value, str):
                tab.cell(row, column, round(value, 2))
            elif value:
                tab.cell(row, column, illegal.sub(" ", valid_utf8(value))).data_type = "s"
    for column, heading in enumerate(rows[0], 1):
        letter = openpyxl.utils.get_column_letter(column)
        tab.column_dimensions[letter].width = max(len(str(heading)) + 2, 18)
    tab.freeze_panes = "A2"
    return _saved(book)


@contextlib.contextmanager
def _reading(file: str) -> Iterator[None]:
    """openpyxl has no error of its own for a damaged file, and warns of features that it skips."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except HoldoutError:
        raise
    except Exception as error:
        raise HoldoutError(
            f"{file} is not an .xlsx workbook, or is damaged. Save the sheet as .xlsx or CSV."
        ) from error


def _rows(tab: Any) -> Any:
    tab.reset_dimensions()  # some programs state the size wrongly
    return tab.iter_rows()


def _is_percentage(cell: Any) -> bool:
    return (cell.number_format or "").endswith("0%")


def _text(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case datetime() as time if "h" in cell.number_format.lower() or time.hour or time.minute:
            # A time is stored as a fraction of a day, which may fall just short of the second.
            return f"{time + timedelta(seconds=0.5):%Y-%m-%d %H:%M:%S}"
        case datetime() as day:
            return f"{day:%Y-%m-%d}"
        case int() | float() as value:
            return f"{100 * value:.15g}%" if _is_percentage(cell) else f"{value:.15g}"
    return str(cell.value)


def _saved(book: Any) -> bytes:
    packed = io.BytesIO()
    book.save(packed)
    return packed.getvalue()
