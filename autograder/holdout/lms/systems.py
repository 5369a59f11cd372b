"""Telling which system a download or a sheet comes from."""

from pathlib import Path

from holdout.errors import HoldoutError
from holdout.lms import blackboard, brightspace, canvas, columns, moodle, plain
from holdout.lms.archive import Entry, Parcel
from holdout.lms.model import Delivery, Person, System
from holdout.lms.roster import Roster
from holdout.lms.sheet import Sheet
from holdout.lms.sheet_files import sheets_in
from holdout.model import Files


def read_roster(path: Path, assignment: str, column: str | None = None) -> Roster:
    """From any system's sheet. Raises HoldoutError if it has no students, or one twice."""
    roster = None
    for found in filter(None, (_roster_in(sheet, assignment) for sheet in sheets_in(path))):
        if found.rows and columns.candidates(found, assignment, column):
            roster = found
            break
        roster = roster if roster and roster.rows else found
    if roster is None:
        raise HoldoutError(
            f"{path.name} is not from Canvas, Moodle, Blackboard or Brightspace, and has no "
            "column headed ID, Login, Email or Name. Give the column of students one of these."
        )
    if not roster.rows:
        raise HoldoutError(f"{path.name} lists no students. Download it again, with no filter.")
    first_rows: dict[str, int] = {}
    for row in (row for row in roster.rows if row.person.keys):
        if (first := first_rows.setdefault(repr(row.person.keys), row.number)) != row.number:
            raise HoldoutError(
                f"Rows {first + 1} and {row.number + 1} of {path.name} have the same id, "
                f"{next(iter(row.person.keys.values()))}. Leave one row for each student."
            )
    return roster


def _roster_in(sheet: Sheet, assignment: str) -> Roster | None:
    return (
        canvas.roster(sheet)
        or blackboard.roster(sheet)
        or brightspace.roster(sheet)
        or moodle.roster(sheet, assignment)
        or plain.roster(sheet)
    )


def sort_download(
    entries: list[Entry], assignment: str, notebooks: list[str], senders: set[str]
) -> tuple[System, list[Parcel]]:
    """Every entry is in one parcel. One that follows no pattern has a sender with no keys.

    `senders` are the logins and groups that may be in it.
    """
    system, parcels = System.MOODLE, moodle.parcels(entries, assignment)
    if not parcels:
        system, parcels = System.BRIGHTSPACE, brightspace.parcels(entries, senders)
    if not parcels:
        system, parcels = System.BLACKBOARD, blackboard.parcels(entries, senders)
    if not parcels:
        system, parcels = System.CANVAS, canvas.parcels(entries)
    if not parcels:
        system, parcels = System.PLAIN, plain.parcels(entries, assignment, notebooks)
    claimed = {entry.path for parcel in parcels for _, entry in parcel.files}
    claimed |= {parcel.receipt.path for parcel in parcels if parcel.receipt}
    if system is System.BRIGHTSPACE:
        claimed |= {entry.path for entry in entries if brightspace.is_index(entry)}
    return system, parcels + [
        Parcel(entry.path, Person(), [(entry.path.rpartition("/")[2], entry)])
        for entry in entries
        if entry.path not in claimed
    ]


def feedback_files(student: str, delivery: Delivery, pages: Files) -> Files:
    """One student's pages, named as the system that they came from takes them back."""
    if delivery.system not in (System.CANVAS, System.MOODLE) or not delivery.reply_to:
        return plain.feedback(student, pages)
    module = canvas if delivery.system is System.CANVAS else moodle
    contents: Files = module.feedback(delivery.reply_to, pages)
    return contents
