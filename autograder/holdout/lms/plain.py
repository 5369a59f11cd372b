"""A download with a notebook or a folder for each student, and a sheet of the instructor's own."""

import itertools
import re
from collections import defaultdict

from holdout.lms import names
from holdout.lms.archive import Entry, Parcel, holds_work
from holdout.lms.headings import titles_and_maxima
from holdout.lms.model import Person, System
from holdout.lms.roster import MAX_TITLE_ROWS, Roster, Row, bare, find_column, is_summary, person_in
from holdout.lms.sheet import Sheet
from holdout.model import Files

_KEY_HEADINGS = {
    "id": ["studentid", "id", "idnumber", "studentnumber", "studentno", "sid", "userid"],
    "login": ["login", "username", "loginid", "netid", "user"],
    "email": ["email", "emailaddress", "mail"],
}
_NAME_HEADINGS = ["fullname", "studentname", "name", "student"]
_FIRST_HEADINGS = ["firstname", "givenname", "forename", "first"]
_LAST_HEADINGS = ["lastname", "surname", "familyname", "last", "name"]
_FILLER = re.compile(
    r"v?\d{1,2}|copy|of|final|new|late|draft|revised|submission|resubmission|homework|assignment"
    r"|hw|solutions?|answers?|notebook|untitled\d*"
)
_POINTS_ROW = re.compile(
    r"outof|maximum|(points|marks)(possible|available)|(max|maximum|possible)(points|marks?|score)"
)


def parcels(entries: list[Entry], assignment: str, notebooks: list[str]) -> list[Parcel]:
    """One for each file or folder, below any folders that only wrap the whole class."""
    own_names = sorted({assignment, *notebooks}, key=len, reverse=True)
    spelt = ("[ _-]?0*".join(re.findall(r"[^\W\d_]+|\d+", name)) for name in own_names)
    own = re.compile(rf"(?<![^\W_])(?:{'|'.join(spelt)})(?![^\W_])", re.IGNORECASE)
    wrapper = _wrapper([entry.path for entry in entries if holds_work(entry.path)], own)
    found: dict[str, Parcel] = {}
    for entry in entries:
        if entry.path.startswith(wrapper):
            top, _, inner = entry.path.removeprefix(wrapper).partition("/")
            if top not in found:
                label = _label(top, bool(inner), own)
                found[top] = Parcel(
                    top, Person(label, {"label": label} if label else {}), group=label
                )
            found[top].files.append((inner.removeprefix(f"{assignment}/") or top, entry))
    return list(found.values())


class Directory:
    """Finds who on a roster a file is named after."""

    def __init__(self, people: list[Person]) -> None:
        self._people = people
        self._index: dict[str, set[int]] = defaultdict(set)
        for number, person in enumerate(people):
            for key in names.aliases(person) | names.spellings(person.name):
                self._index[key].add(number)

    def find(self, label: str) -> set[int]:
        """Those whose id or full name is in the label, beside nothing that is not theirs."""
        words = names.words(label)[:20]
        meaningful = {word for word in words if not _FILLER.fullmatch(word)}
        found = set()
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                run = words[start:end]
                if len(run) < len(words) and not meaningful.intersection(run):
                    continue  # the 2 of "copy 2" is not student 2
                joined = " ".join(run) if any(map(str.isdecimal, run)) else "".join(run)
                for number in self._index.get(" ".join(run), set()) | self._index.get(
                    joined, set()
                ):
                    if meaningful - set(run) <= self._vocabulary(number):
                        found.add(number)
        return found

    def _vocabulary(self, number: int) -> set[str]:
        """Every word of one person's name and keys."""
        person = self._people[number]
        text = " ".join([person.name, *person.keys.values()])
        return {*names.words(text), *names.spellings(person.name)}


def roster(sheet: Sheet) -> Roster | None:
    """None if no row near the top has a heading for a name or an id."""
    readings = [_read_roster(sheet, top) for top in range(len(sheet.rows[:MAX_TITLE_ROWS]))]
    # A title above the table may have a cell such as "Name", but fewer known headings.
    best = max(readings, key=lambda reading: reading[0], default=(0, 0, [], {}))
    known, top, name_columns, keys = best
    if not known:
        return None
    people = {n: person_in(sheet, n, name_columns, keys) for n in range(top + 1, len(sheet.rows))}
    labels = {n: bare(next(filter(None, cells), "")) for n, cells in enumerate(sheet.rows)}
    points_row = next((n for n in labels if n != top and _POINTS_ROW.fullmatch(labels[n])), None)
    if points_row is None and top + 1 in people:
        # Further down, Max is a student, and a row with no label may be an average.
        is_maxima = people[top + 1] == Person() or labels[top + 1] in ("max", "points", "marks")
        points_row = top + 1 if is_maxima else None
    rows = [
        Row(number, person)
        for number, person in people.items()
        if not is_summary(person)
        and sheet.rows[number] != sheet.rows[top]
        and (number != points_row or labels[number] == "max")
    ]
    taken = {*name_columns, *keys.values()}
    headings = {n: heading for n, heading in enumerate(sheet.rows[top]) if n not in taken}
    titles, maxima = titles_and_maxima(sheet, headings, points_row)
    return Roster(System.PLAIN, sheet, top, rows, titles, maxima)


def feedback(student: str, pages: Files) -> Files:
    """The pages, in a folder named after their student."""
    return {f"{student}/{name}": page for name, page in pages.items()}


def _read_roster(
    sheet: Sheet, top: int
) -> tuple[int, int, list[int | None], dict[str, int | None]]:
    """With this row as the headings: how many are known, the row, and the name and key columns."""
    headings = sheet.rows[top]
    keys = {kind: find_column(headings, wanted) for kind, wanted in _KEY_HEADINGS.items()}
    parts = [find_column(headings, _FIRST_HEADINGS), find_column(headings, _LAST_HEADINGS)]
    name_columns = [find_column(headings, _NAME_HEADINGS)] if None in parts else parts
    return len({*name_columns, *keys.values()} - {None}), top, name_columns, keys


def _label(name: str, is_folder: bool, own: re.Pattern[str]) -> str:
    """What is left of a file name to tell whose it is."""
    stem = name if is_folder else re.sub(r"(\.ipynb.*|\.\w{1,5})$", "", name, flags=re.IGNORECASE)
    label = own.sub(" ", stem).strip(" _-.")
    # A bare number is an id, but the one in "hw1 (2)" counts copies.
    is_empty = not label.isdecimal() and all(map(_FILLER.fullmatch, names.words(label)))
    return "" if is_empty else label


def _wrapper(paths: list[str], own: re.Pattern[str]) -> str:
    """The deepest folder that holds all the work, and under which something has an owner."""
    levels = zip(*(path.split("/")[:-1] for path in paths), strict=False)
    shared = [level[0] for level in itertools.takewhile(lambda x: len(set(x)) == 1, levels)]
    for depth in range(len(shared), 0, -1):
        below = (path.split("/")[depth:] for path in paths)
        if any(_label(parts[0], len(parts) > 1, own) for parts in below):
            return "/".join(shared[:depth]) + "/"
    return ""
