"""Opening and making sheets in the format that their file calls for."""

from collections.abc import Iterable
from pathlib import Path

from holdout.errors import HoldoutError
from holdout.lms import workbook
from holdout.lms.sheet import MAX_SHEET_MB, Sheet, Table
from holdout.lms.text_sheet import TextSheet, new_csv

WORKBOOK = ".xlsx"


def sheets_in(path: Path) -> Iterable[Sheet]:
    """A workbook has one for each tab. Contents decide, since Blackboard names its text .xls."""
    if not path.is_file():
        raise HoldoutError(f"There is no file {path}. Check the path.")
    if path.stat().st_size > MAX_SHEET_MB << 20:
        raise HoldoutError(f"{path.name} is larger than {MAX_SHEET_MB} MB. Is it the right file?")
    data = path.read_bytes()
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise HoldoutError(
            f"{path.name} is an old Excel workbook, or has a password. Save it as .xlsx, with none."
        )
    if data.startswith(b"PK\x03\x04"):
        return workbook.tabs(path.name, data)
    return [TextSheet(path.name, data)]


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() == WORKBOOK


def new_sheet(rows: Table, path: Path) -> bytes:
    return workbook.new_workbook(rows) if is_workbook(path) else new_csv(rows)


def as_text(sheet: Sheet) -> TextSheet:
    """A workbook's values, for a system that takes only CSV."""
    return sheet if isinstance(sheet, TextSheet) else TextSheet(sheet.name, new_csv(sheet.rows))
