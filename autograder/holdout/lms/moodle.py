"""Moodle: its zip of submissions, its grading worksheet, and the zip that it takes back."""

import re

from holdout.lms.archive import Entry, Parcel
from holdout.lms.model import Person, System, participant_kind
from holdout.lms.roster import MAX_TITLE_ROWS, Roster, Row, find_column, person_in
from holdout.lms.sheet import Sheet, to_number
from holdout.model import Files

HIDDEN_NAME = "Participant"
_ENTRY = re.compile(
    r"(?:^|/)(?P<prefix>(?P<name>[^/]*?)_(?P<id>[0-9]+)_assignsubmission_(?P<plugin>[a-z]+)"
    r"(?:_?/|_))(?P<file>.*[^.].*)"
)
_IDENTIFIER = re.compile(r"\D+([0-9]+)")
_TIME = re.compile(r"\d:\d\d")
NO_GROUP = re.compile(r"Default group|(Not a member of any|Member of more than one) group.*")
"""What the worksheet's column of groups says of a student who has none."""


def parcels(entries: list[Entry], assignment: str) -> list[Parcel]:
    """Empty if this is not a download from Moodle."""
    by_id: dict[str, Parcel] = {}
    for entry in entries:
        if "_assignsubmission_" in entry.path and (found := _ENTRY.search(entry.path)):
            keys = {participant_kind(assignment): found["id"]}
            sender = Person(found["name"], {} if NO_GROUP.fullmatch(found["name"]) else keys)
            parcel = by_id.setdefault(found["id"], Parcel(f"{found['name']}_{found['id']}", sender))
            parcel.group = found["name"]
            parcel.files.append((found["file"], entry))
            if found["plugin"] == "file" or not parcel.reply_to:
                parcel.reply_to = found["prefix"]
    return list(by_id.values())


def roster(sheet: Sheet, assignment: str) -> Roster | None:
    """Headings are in the user's language, so a column is also known by what it holds."""
    for top, headings in enumerate(sheet.rows[:MAX_TITLE_ROWS]):
        if len(list(filter(None, headings))) >= 3:
            return _read_roster(sheet, top, participant_kind(assignment))
    return None


def feedback(folder: str, pages: Files) -> Files:
    """The pages, under the names by which Moodle finds their student."""
    return {folder + name: page for name, page in pages.items()}


def reply_to(person: Person, assignment: str) -> str:
    """For a member of a group, who has no folder of their own in the download."""
    number, name = (
        person.keys.get(participant_kind(assignment)),
        re.sub(r"[_/\\]", " ", person.name),
    )
    return f"{name}_{number}_assignsubmission_file/" if number else ""


def _read_roster(sheet: Sheet, top: int, kind: str) -> Roster | None:
    headings = sheet.rows[top]

    def named(*wanted: str) -> int | None:
        return find_column(headings, wanted)

    identifier = named("identifier") or 0
    below = range(top + 1, len(sheet.rows))
    ids = {n: m[1] for n in below if (m := _IDENTIFIER.fullmatch(sheet.cell(n, identifier)))}
    columns = [[sheet.cell(row, column) for row in ids] for column in range(len(headings))]
    times = [n for n, cells in enumerate(columns) if all(map(_is_time_or_dash, cells))]
    is_english = None not in (named("identifier"), named("lastmodifiedgrade", "maximumgrade"))
    maximum = named("maximumgrade") if is_english else _maximum_column(columns, times)
    if not ids or (not is_english and maximum is None):
        return None
    if is_english:
        grade, name = named("grade"), named("fullname")
        handed_in = named("lastmodifiedsubmission")
    elif maximum is not None:
        grade, name = maximum - 1, identifier + 1
        handed_in = min(column for column in times if column > maximum)
    emails = (n for n, cells in enumerate(columns) if 2 * sum("@" in c for c in cells) > len(ids))
    keys = {"id": named("idnumber"), "login": named("username"), "email": next(emails, None)}
    status, can_change = named("status"), named("gradecanbechanged")
    rows = []
    for number, participant in ids.items():
        person = person_in(sheet, number, [name], keys)
        state = sheet.cell(number, status).casefold()
        rows.append(
            Row(
                number,
                Person(person.name, {kind: participant} | person.keys),
                handed_in=sheet.cell(number, handed_in).strip("-"),
                is_late=bool(re.search(r"\blate\b", state)) or None,
                is_draft=state.startswith("draft"),
                is_locked=sheet.cell(number, can_change).casefold() == "no",
            )
        )
    most = next(filter(None, (to_number(sheet.cell(row, maximum)) for row in ids)), None)
    maxima = {} if grade is None or most is None else {grade: most}
    # An assignment that is graded on a scale of words has no maximum, and takes no number.
    return Roster(System.MOODLE, sheet, top, rows, {}, maxima, grade if maxima else None)


def _is_time_or_dash(cell: str) -> bool:
    return cell == "-" or bool(_TIME.search(cell))


def _maximum_column(columns: list[list[str]], times: list[int]) -> int | None:
    """It holds one number throughout, and is followed by words and then by two times."""
    for column in reversed(range(3, len(columns) - 3)):
        is_constant = len(set(columns[column])) == 1 and to_number(columns[column][0]) is not None
        if is_constant and len([time for time in times if time > column + 1]) >= 2:
            return column
    return None
