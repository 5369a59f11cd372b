"""Working out an assignment's groups, each of which has one submission."""

import itertools
import re
from collections import defaultdict
from collections.abc import Container

from holdout.errors import HoldoutError
from holdout.lms import moodle, names
from holdout.lms.archive import Parcel
from holdout.lms.model import Group, System
from holdout.lms.roster import Roster, Row, bare, find_column
from holdout.lms.sheet import is_empty

_PREFIX = "group-"
_LABEL = re.compile(r"^(group|team)(?=\d)0*")


def column_of_groups(roster: Roster, heading: str) -> int:
    if (column := find_column(roster.headings, [bare(heading)])) is None:
        options = ", ".join(f'"{text}"' for text in roster.headings if text)
        raise HoldoutError(f"{roster.sheet.name} has no column {heading}. Choose from {options}.")
    return column


def names_by_row(roster: Roster, column: int) -> dict[int, str]:
    """Of the group that each row is in, if it is in one."""
    cells = {row.number: roster.sheet.value(row.number, column) for row in roster.rows}
    return {
        row: name
        for row, name in cells.items()
        if not (is_empty(name) or bare(name) in ("na", "none") or moodle.NO_GROUP.fullmatch(name))
    }


def in_moodle(
    roster: Roster | None, system: System, parcels: list[Parcel]
) -> dict[int, str] | None:
    """As `names_by_row`, if the download's folders are named after the worksheet's groups."""
    if not (roster and system is roster.system is System.MOODLE):
        return None
    if (column := find_column(roster.headings, ["group"])) is None:
        return None
    found = names_by_row(roster, column)
    # Before 4.1, each member has a folder, named "<group>-<member>".
    folders = {_gist(parcel.group) for parcel in parcels}
    folders |= {_gist(p.group[: m.start()]) for p in parcels for m in re.finditer("-", p.group)}
    return found if folders.intersection(map(_gist, found.values())) else None


def regrouped(
    old: dict[str, Group],
    rows: dict[str, Row],
    listed: dict[int, str],
    graded: Container[str],
    taken: Container[str],
) -> dict[str, Group]:
    """The groups that `listed` gives, by row. Each keeps its id, and with it its marks.

    `taken` are students' ids, in lower case.
    """
    groups: dict[str, Group] = {}
    for student, row in sorted(rows.items()):
        if name := listed.get(row.number):
            groups.setdefault(name.casefold(), Group(name, [])).members.append(student)
    ids = _earlier_ids(old, groups, taken)
    found: dict[str, Group] = {}
    for key, group in groups.items():
        if before := old.get(ids.get(key, "")):
            # Someone who has since left the course keeps the score.
            group.members = sorted({*group.members, *set(before.members) - rows.keys()})
            group.replies = before.replies
            found[ids[key]] = group
        elif len(own := [m for m in group.members if m in graded]) == 1 and own[0] not in old:
            found[own[0]] = group  # it may have been marked already
        else:
            stem = _PREFIX + names.slug(group.name.casefold()).removeprefix(_PREFIX)
            options = itertools.chain([stem], (f"{stem}-{n}" for n in itertools.count(2)))
            free = (o for o in options if not (o in found or o in old or o in taken))
            found[next(free)] = group
    gone = {w: g for w, g in old.items() if listed and g.members and not rows.keys() & g.members}
    return gone | found


class Names:
    """Finds the group that a file is named after, or a student is in."""

    def __init__(self, groups: dict[str, Group]) -> None:
        self.of_member = {m: work for work, group in groups.items() for m in group.members}
        self._index: dict[str, set[str]] = defaultdict(set)
        for work, group in groups.items():
            self._index[_gist(group.name)].add(work)
            if work not in group.members:
                self._index[_gist(work)].add(work)

    def find(self, text: str) -> list[str]:
        return sorted(self._index.get(_gist(text), ())) if text else []


def heirs(groups: dict[str, Group], old: dict[str, Group], folders: set[str]) -> dict[str, str]:
    """By each new group that has no folder yet, the student whose folder has its work."""
    found = {}
    for work in groups.keys() - old.keys() - folders:
        members = set(groups[work].members)
        left = [
            w
            for w in old.keys() - groups.keys()
            if 2 * len(members & {*old[w].members}) > len(members)
        ]
        if len(own := folders.intersection(left) or folders & members - old.keys()) == 1:
            found[work] = own.pop()
    return found


def _earlier_ids(
    old: dict[str, Group], groups: dict[str, Group], taken: Container[str]
) -> dict[str, str]:
    """A group is known by most of its members, since names get changed and even swapped."""
    was_in = {member: work for work, group in old.items() for member in group.members}
    by_name = {group.name.casefold(): work for work, group in old.items()}
    by_members = {}
    for key, group in groups.items():
        earlier = [was_in[member] for member in group.members if member in was_in]
        for work in set(earlier):
            if 2 * earlier.count(work) > max(len(earlier), len(old[work].members)):
                by_members[key] = work
    unclaimed = set(old) - set(by_members.values())
    ids = {key: by_name[key] for key in groups if by_name.get(key) in unclaimed} | by_members
    # A member's own folder goes with them if they leave.
    return {k: w for k, w in ids.items() if w.casefold() not in taken or w in groups[k].members}


def _gist(name: str) -> str:
    """Alike for "Group 1", "group01" and "1", and whatever a file name does to punctuation."""
    return _LABEL.sub("", "".join(names.words(name))) or name
