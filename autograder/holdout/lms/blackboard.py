"""Blackboard: its zip of attempts, and the sheet from its Grade Center."""

import contextlib
import re
from collections import Counter
from datetime import datetime

from holdout.errors import HoldoutError
from holdout.lms import names, times
from holdout.lms.archive import Entry, Parcel, Unreadable
from holdout.lms.model import Person, System
from holdout.lms.roster import MAX_TITLE_ROWS, Roster, Row, bare, find_column, person_in
from holdout.lms.sheet import Sheet, to_number
from holdout.text import decoded

_ENTRY = re.compile(
    r"(?P<label>(?P<stem>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5}))"
    r"(?:_(?P<file>.*[^.].*)|\.txt)"
)
"""The word before the time is "attempt", in the user's language."""
_ITEM = re.compile(r"(?P<title>.*?) *(?:\[(?P<about>[^\[\]]*)\] *)?\|\d+")
_NOT_POINTS = re.compile(r"(Percentage|Letter|Text|Complete/Incomplete)$")
_UNGRADED = re.compile(r"(Needs Grading|In Progress|Needs Reconciliation) ?(\(.*\))?", re.I)
_STANDARD = ("lastname", "firstname", "username", "studentid", "lastaccess", "availability")
_MAX_RECEIPT = 1 << 20


def parcels(entries: list[Entry], senders: set[str]) -> list[Parcel]:
    """One for each attempt, or none if this is not from Blackboard. `senders` are likely names."""
    named = ((_ENTRY.fullmatch(entry.path.rpartition("/")[2]), entry) for entry in entries)
    matches = [(found, entry) for found, entry in named if found]
    receipts = {found["label"]: (found, entry) for found, entry in matches if not found["file"]}
    is_english = any(f"_attempt_{found['time']}" in found[0] for found, _ in matches)
    if 2 * len(matches) <= len(entries) or not (receipts or is_english):
        return []
    stated = {found["stem"]: _login_on(entry) for found, entry in receipts.values()}
    logins = _logins({found["stem"] for found, _ in matches}, stated, senders)
    attempts: dict[str, Parcel] = {}
    for found, entry in matches:
        if found["label"] not in attempts:
            attempts[found["label"]] = _attempt(found, logins[found["stem"]])
        if found["file"]:
            attempts[found["label"]].files.append((found["file"], entry))
    for label, (_, entry) in receipts.items():
        # A receipt has the grade in it, so it would make the same work look new.
        attempts[label].receipt = entry
    return list(attempts.values())


def roster(sheet: Sheet) -> Roster | None:
    """None if this is not from Blackboard. Its first columns are the same in every language."""
    for top, headings in enumerate(sheet.rows[:MAX_TITLE_ROWS]):
        items = {n: found for n, text in enumerate(headings) if (found := _ITEM.fullmatch(text))}
        is_english = find_column(headings, ["username"]) is not None
        if (items and (is_english or min(items) > 2)) or {*_STANDARD[2:]} <= {*map(bare, headings)}:
            own = min(items, default=len(headings))
            columns = [
                find_column(headings, [name]) if is_english else place if place < own else None
                for place, name in enumerate(_STANDARD)
            ]
            return _read_roster(sheet, top, items, columns)
    return None


def is_ungraded(cell: str) -> bool:
    return bool(_UNGRADED.fullmatch(cell))


def require_points(heading: str) -> None:
    item = _ITEM.fullmatch(heading)
    if shown := item and _NOT_POINTS.search(item["about"] or ""):
        raise HoldoutError(
            f"Blackboard shows {heading} as {shown[1]}. Set the column's primary display to Score, "
            "and download the sheet again."
        )


def _read_roster(
    sheet: Sheet, top: int, items: dict[int, re.Match[str]], columns: list[int | None]
) -> Roster:
    last, first, login, number, _, available = columns
    rows = []
    for row in range(top + 1, len(sheet.rows)):
        person = person_in(sheet, row, [first, last], {"login": login, "id": number})
        if "login" in person.keys:
            rows.append(Row(row, person, is_enrolled=bare(sheet.cell(row, available)) != "no"))
    titles = {column: item["title"] for column, item in items.items()}
    figures = {n: re.search(r"\d+([.,]\d+)*", item["about"] or "") for n, item in items.items()}
    maxima = {n: most for n, found in figures.items() if found and (most := to_number(found[0]))}
    identifying = [column for column in columns if column is not None]
    return Roster(System.BLACKBOARD, sheet, top, rows, titles, maxima, identifying=identifying)


def _attempt(found: re.Match[str], login: str) -> Parcel:
    parcel = Parcel(found["label"], Person("", {"login": login} if login else {}), group=login)
    parcel.attempt = found["time"]
    with contextlib.suppress(ValueError):
        parcel.time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        parcel.serial = times.serial(parcel.time)
    return parcel


def _login_on(receipt: Entry) -> str:
    """Its first line is "Name: Jane Doe (jdoe)", in the user's language."""
    with contextlib.suppress(Unreadable):
        text = decoded(receipt.read())[0] if receipt.size < _MAX_RECEIPT else ""
        if found := re.match(r".*\(([^()\n]+)\)[ \t\r]*(\n|$)", text[:1000]):
            return found[1]
    return ""


def _logins(stems: set[str], stated: dict[str, str], senders: set[str]) -> dict[str, str]:
    """Each stem is <title>_<login>, and both may hold underscores. A login in doubt is empty."""
    known = set(map(names.same_key, senders))
    cuts = {
        stem: [(stem[: m.start()], stem[m.end() :]) for m in re.finditer("_", stem)]
        for stem in stems
    }
    for stem, options in cuts.items():
        cuts[stem] = [cut for cut in options if cut[1] == stated.get(stem)] or options
    votes = Counter(
        title
        for stem, options in cuts.items()
        for title, login in options
        if login == stated.get(stem) or names.same_key(login) in known
    )
    everyones = Counter(title for options in cuts.values() for title, _ in options)
    shared = max((title for title, n in everyones.items() if n == len(stems)), key=len, default="")
    logins = {}
    for stem, options in cuts.items():
        most = max(votes[title] for title, _ in options)
        best = [login for title, login in options if votes[title] == most]
        if not most:
            best = [login for title, login in options if title == shared] or best
        logins[stem] = best[0] if len(best) == 1 else ""
    return logins
