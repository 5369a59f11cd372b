"""Canvas: its zip of submissions, its gradebook CSV, and the zip that it takes back."""

import io
import re
import zipfile

import msgspec

from holdout.errors import HoldoutError
from holdout.lms.archive import Entry, Parcel, is_notebook, is_zip
from holdout.lms.headings import titles_and_maxima
from holdout.lms.model import Person, System
from holdout.lms.roster import MAX_TITLE_ROWS, Roster, Row, bare, find_column, person_in
from holdout.lms.sheet import Sheet
from holdout.model import Files

_ENTRY = re.compile(
    r"(?P<name>[^ ]*?)(?P<late>_LATE|_late)?_(?P<user>[1-9][0-9]{0,19})_"
    r"(?:(?P<attachment>[1-9][0-9]{0,19})_(?P<file>.*[^.].*)|(?P<typed>(?:text|link)\.html))"
)
_ANONYMOUS = re.compile(r"(LATE_)?anon_[A-Za-z0-9]{5}_[0-9]+_")
_ASSIGNMENT = re.compile(r"(.*) \([0-9]+\)")
_IDENTIFYING = (
    "student lastname firstname id sisuserid sisloginid integrationid rootaccount section"
)
_TEST_STUDENT = ("studenttest", "teststudent")
_METADATA = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def parcels(entries: list[Entry]) -> list[Parcel]:
    """Empty if this is not a download from Canvas."""
    named = [(entry.path.rpartition("/")[2], entry) for entry in entries]
    if named and all(_ANONYMOUS.match(name) for name, _ in named):
        raise HoldoutError(
            "Canvas hid the students in this download, so it cannot be joined to the gradebook. "
            "Turn off anonymous grading, and download it again."
        )
    matches = [(found, entry) for name, entry in named if (found := _ENTRY.fullmatch(name))]
    senders = {(found["user"], found["name"]) for found, _ in matches}
    # In smith_2027_11_hw1.ipynb and jones_2027_11_hw1.ipynb, the numbers are a date.
    if 2 * len(matches) <= len(entries) or len(dict(senders)) < len(senders):
        return []
    by_user: dict[str, Parcel] = {}
    for found, entry in sorted(matches, key=lambda pair: -int(pair[0]["attachment"] or 0)):
        user, name = found["user"], found["name"]
        parcel = by_user.setdefault(user, Parcel(f"{name}_{user}", Person(name, {"canvas": user})))
        parcel.files.append((found["file"] or found["typed"], entry))
        parcel.is_late = bool(found["late"])
        if found["attachment"]:
            parcel.serial = parcel.serial or int(found["attachment"])
            if _suits_feedback(found[0]) > _suits_feedback(parcel.reply_to):
                parcel.reply_to = found[0]
    return list(by_user.values())


def roster(sheet: Sheet) -> Roster | None:
    """None if this is not a gradebook from Canvas."""
    has_points = any(bare(sheet.cell(n, 0)) == "pointspossible" for n in range(len(sheet.rows)))
    for top, headings in enumerate(sheet.rows[:MAX_TITLE_ROWS]):
        found = set(map(bare, headings))
        # Brackets alone prove nothing: in a sheet of one's own, "lab7 (20)" is out of 20.
        has_numbers = any(map(_ASSIGNMENT.fullmatch, headings))
        is_canvas = "sisloginid" in found or (
            has_numbers and (has_points or "currentscore" in found)
        )
        if is_canvas and "id" in found and found & {"student", "lastname"}:
            return _read_roster(sheet, top)
    return None


def feedback(reply_to: str, pages: Files) -> Files:
    """Canvas shows the file under the name of the student's own, so it must be of that type."""
    if is_zip(reply_to):
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, page in pages.items():
                archive.writestr(name, page)
        return {reply_to: packed.getvalue()}
    cells = [_cell_that_displays(page.decode()) for page in pages.values()]
    notebook = {"cells": cells, "metadata": _METADATA, "nbformat": 4, "nbformat_minor": 4}
    return {reply_to: msgspec.json.encode(notebook)}


def _suits_feedback(name: str) -> tuple[bool, ...]:
    """A rank for the student's files: feedback goes back under the name of the best."""
    return is_notebook(name), is_zip(name), bool(name)


def _cell_that_displays(page: str) -> dict[str, object]:
    # The page's style sheet stays out: it would restyle all of JupyterLab.
    body = page.partition("<body>")[2].rpartition("</body>")[0]
    body = re.sub("<(t[dh])>", r'<\1 style="text-align: left">', body)
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    source = "# Your feedback is below. Running this cell would clear it."
    return {
        "cell_type": "code",
        "execution_count": None,
        "metadata": {},
        "outputs": [output],
        "source": source,
    }


def _read_roster(sheet: Sheet, top: int) -> Roster:
    headings = sheet.rows[top]
    names = [find_column(headings, [heading]) for heading in ("student", "firstname", "lastname")]
    kinds = {"canvas": "id", "id": "sisuserid", "login": "sisloginid"}
    keys = {kind: find_column(headings, [heading]) for kind, heading in kinds.items()}
    named = {n: m[1] for n, text in enumerate(headings) if (m := _ASSIGNMENT.fullmatch(text))}
    rows, points_row = [], None
    for number in range(top + 1, len(sheet.rows)):
        person = person_in(sheet, number, names, keys)
        if "canvas" in person.keys:
            rows.append(Row(number, person, is_enrolled=bare(person.name) not in _TEST_STUDENT))
        elif bare(person.name) == "pointspossible":
            points_row = number
    titles, maxima = titles_and_maxima(sheet, named, points_row)
    identifying = [n for n, text in enumerate(headings) if bare(text) in _IDENTIFYING.split()]
    return Roster(System.CANVAS, sheet, top, rows, titles, maxima, identifying=identifying)
