"""Brightspace: its zip of submissions, and the sheet that its grade book exports."""

import re

from holdout.lms import names, times
from holdout.lms.archive import Entry, Parcel
from holdout.lms.model import Person, System
from holdout.lms.roster import MAX_TITLE_ROWS, Roster, Row, bare, find_column, is_summary, person_in
from holdout.lms.sheet import Sheet, to_number

_ENTRY = re.compile(
    r"(?:^|/)(?P<label>(?P<user>\d{1,20})-\d{1,20} - (?P<name>[^/]+?) ?- "
    r"(?P<day>(?:(?! - )[^/]){0,30}?\d{4}(?:(?! - )[^/]){0,9}?) "
    r"(?P<hour>\d\d?)[:_h]?(?P<minute>\d\d)(?P<half>\s?[AaPp]\.?[Mm]\.?)?)"
    r"(?:/| - )(?P<file>.*[^.].*)"
)
_ITEM = re.compile(r"(?P<title>.*) Points Grade(?: *<(?P<about>.*)>)?", re.IGNORECASE)
_MAXIMUM = re.compile(r"Max ?Points: ?([\d.,]+)", re.IGNORECASE)
_KEYS = {"id": "orgdefinedid", "login": "username", "email": "email"}
_LAST = "endoflineindicator"


def parcels(entries: list[Entry], senders: set[str]) -> list[Parcel]:
    """One for each attempt, or none if this is not from Brightspace."""
    attempts: dict[str, Parcel] = {}
    groups = set(map(names.words, senders))
    for entry in entries:
        if " - " in entry.path and (found := _ENTRY.search(entry.path)):
            if found["label"] not in attempts:
                attempts[found["label"]] = _attempt(found, groups)
            attempts[found["label"]].files.append((found["file"], entry))
    return list(attempts.values())


def is_index(entry: Entry) -> bool:
    """Brightspace adds a page of students' comments."""
    return entry.path.rpartition("/")[2] == "index.html"


def roster(sheet: Sheet) -> Roster | None:
    """None if this is not from Brightspace."""
    for top, headings in enumerate(sheet.rows[:MAX_TITLE_ROWS]):
        found = set(map(bare, headings))
        is_brightspace = _LAST in found or any(map(_ITEM.fullmatch, headings))
        if is_brightspace and found & {_KEYS["id"], _KEYS["login"]}:
            return _read_roster(sheet, top)
    return None


def _attempt(found: re.Match[str], groups: set[tuple[str, ...]]) -> Parcel:
    text = f"{found['day']} {found['hour']}:{found['minute']}{found['half'] or ''}"
    # A group's work may be named "Team Red - Jane Doe", and its number is then the group's.
    name, (group, _, member) = found["name"], found["name"].rpartition(" - ")
    if group and names.words(group) in groups:
        parcel = Parcel(found["label"], Person(member, {"label": member}), group=group)
    else:
        parcel = Parcel(found["label"], Person(name, {"brightspace": found["user"]}), group=name)
    parcel.attempt = text
    parcel.time = times.read_time(text)
    parcel.serial = times.serial(parcel.time) if parcel.time else None
    return parcel


def _read_roster(sheet: Sheet, top: int) -> Roster:
    headings = sheet.rows[top]
    name = [find_column(headings, [heading]) for heading in ("firstname", "lastname")]
    keys = {kind: find_column(headings, [heading]) for kind, heading in _KEYS.items()}
    rows = []
    for number in range(top + 1, len(sheet.rows)):
        person = person_in(sheet, number, name, keys)
        own = {k: v for k, text in person.keys.items() if (v := text.removeprefix("#"))}
        if own and not is_summary(person):
            rows.append(Row(number, Person(person.name, own)))
    items = {n: found for n, text in enumerate(headings) if (found := _ITEM.fullmatch(text))}
    titles = {column: item["title"] for column, item in items.items()}
    figures = {column: _MAXIMUM.search(item["about"] or "") for column, item in items.items()}
    maxima = {n: most for n, found in figures.items() if found and (most := to_number(found[1]))}
    columns = (*name, *keys.values(), find_column(headings, [_LAST]))
    identifying = [column for column in columns if column is not None]
    return Roster(System.BRIGHTSPACE, sheet, top, rows, titles, maxima, identifying=identifying)
