"""Putting a download into submitted/, and accounting for every file and student."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from holdout.collect import fit, groups, remembering
from holdout.collect.account import Account
from holdout.collect.attempts import attempts_in
from holdout.collect.owners import Listed, Sorted, sort_parcels
from holdout.collect.storing import Store
from holdout.course.course import Course
from holdout.course.excusals import note_excusals
from holdout.course.lateness import Deadlines, TimeUnknown
from holdout.course.ledger import Ledger
from holdout.course.records import exclusively
from holdout.course.students import everyone, with_groups
from holdout.errors import HoldoutError
from holdout.lms import archive, moodle, systems
from holdout.lms.archive import Parcel
from holdout.lms.model import Collection, Group, Person, System
from holdout.lms.roster import Roster, Row


@dataclass(frozen=True)
class Request:
    download: Path
    roster: Roster | None = None
    matches: dict[str, str] = field(default_factory=dict)
    groups: str | None = None
    """The heading of the roster's column of groups. Empty to have no groups after all."""
    force: bool = False


def collect(
    course: Course, name: str, request: Request, advance: Callable[[int], object]
) -> Account:
    download, roster = request.download, request.roster
    submitted = (course.root / course.folders.submitted_directory).resolve()
    if submitted.is_relative_to(download.resolve()) or download.resolve().is_relative_to(submitted):
        raise HoldoutError(f"{download} overlaps the course's own {submitted.name}/. Name another.")
    notebooks = [path.stem for path in course.source(name).glob("*.ipynb")]
    with archive.opened(download) as listing, exclusively(course):
        if not listing.entries:
            raise HoldoutError(f"{download} has no files to collect. Download it again.")
        ledger = Ledger(course, name)
        collection, people = ledger.collection(), everyone(course, name)
        listed, by_row = Listed(roster, people, name), _groups_by_row(request)
        senders = _senders(people, collection, by_row)
        system, parcels = systems.sort_download(listing.entries, name, notebooks, senders)
        fit.require_fit(system, parcels, roster, request.matches)
        if not request.force:
            fit.require_its_notebooks(course, name, parcels)
        by_row = groups.in_moodle(roster, system, parcels) if by_row is None else by_row
        before, folders = collection.groups, set(course.students(name))
        if by_row is not None:
            graded = {s for s in folders if course.autograded(name, s).is_dir()}
            taken = set(map(str.casefold, people))
            collection.groups = groups.regrouped(before, listed.by_student, by_row, graded, taken)
        matches = remembering.earlier_matches(parcels, collection) | request.matches
        placed = sort_parcels(system, parcels, listed, collection.groups, matches)
        remembering.note_matches(collection, placed, matches)
        remembering.note_roster(collection, placed)
        remembering.note_unplaced(collection, placed, parcels, folders)
        ledger.save_people(people, collection.groups)
        account = Account(
            system, with_groups(people, collection), placed.unplaced | listing.refused
        )
        store = Store(course, name, collection, account, download, notebooks, listing.size)
        try:
            _move_folders(store, collection, before, folders, people)
            shares, named = _by_submission(placed, collection.groups, system, name), set(matches)
            for work, sent in sorted(shares.items()):
                rows = _rows_for(work, sent, placed, collection)
                store.take(work, attempts_in(sent, rows), named, request.force)
                advance(len(shares))
        finally:
            ledger.save_collection(collection)
        if roster:
            note_excusals(course, name, roster, placed.rows)
        _add_groups(account, before, collection.groups, set(course.students(name)))
        _add_roll_call(account, course, name, placed, collection, sorted(shares))
    return account


def _move_folders(
    store: Store,
    collection: Collection,
    before: dict[str, Group],
    folders: set[str],
    people: dict[str, Person],
) -> None:
    """Work follows its group. The folder of a group that is no more becomes an earlier attempt."""
    spare = before.keys() - collection.groups.keys() - people.keys()
    for work, student in groups.heirs(collection.groups, before, folders).items():
        store.copy(student, work)
        spare |= {student}.intersection(collection.groups[work].members)
    for work in sorted(spare):
        store.put_aside(work)
        collection.deliveries.pop(work, None)


def _groups_by_row(request: Request) -> dict[int, str] | None:
    """None if the groups are to stay as they are."""
    if not request.groups:
        return None if request.groups is None else {}
    if request.roster is None:
        raise HoldoutError("--groups names a column of the roster. Add --roster.")
    return groups.names_by_row(
        request.roster, groups.column_of_groups(request.roster, request.groups)
    )


def _senders(
    people: dict[str, Person], collection: Collection, by_row: dict[int, str] | None
) -> set[str]:
    logins = {person.keys.get("login", student) for student, person in people.items()}
    return (
        logins | {group.name for group in collection.groups.values()} | {*(by_row or {}).values()}
    )


def _by_submission(
    placed: Sorted, teams: dict[str, Group], system: System, assignment: str
) -> dict[str, dict[str, list[Parcel]]]:
    """The parcels of each student or group, by sender. Notes where each member's feedback goes."""
    group_of = groups.Names(teams).of_member
    shares: dict[str, dict[str, list[Parcel]]] = defaultdict(dict)
    for sender, parcels in placed.parcels.items():
        shares[group_of.get(sender, sender)][sender] = parcels
        if sender in group_of:
            teams[group_of[sender]].replies[sender] = parcels[0].reply_to
    for member in group_of.keys() & placed.rows.keys() if system is System.MOODLE else ():
        if reply_to := moodle.reply_to(placed.rows[member].person, assignment):
            teams[group_of[member]].replies[member] = reply_to
    return shares


def _rows_for(
    work: str, senders: Iterable[str], placed: Sorted, collection: Collection
) -> dict[str, Row | None]:
    """A group's own folder has its time in any member's row."""
    authors = collection.with_members(work)
    any_row = next((placed.rows[author] for author in authors if author in placed.rows), None)
    return {sender: placed.rows.get(sender) for sender in senders} | {work: any_row}


def _add_groups(
    account: Account, before: dict[str, Group], after: dict[str, Group], folders: set[str]
) -> None:
    for work, group in after.items():
        account.people[work] = Person(group.name)
        if work not in before or before[work].members != group.members:
            account.groups[work] = group.members
        account.apart += [
            member for member in group.members if member != work and member in folders
        ]


def _add_roll_call(
    account: Account,
    course: Course,
    name: str,
    placed: Sorted,
    collection: Collection,
    collected: list[str],
) -> None:
    """Say who is missing, unknown or late."""
    present = collection.authors({*course.students(name), *collected})
    account.missing = sorted(set(collection.enrolled) - present.keys())
    strangers = placed.parcels.keys() - placed.rows.keys() - collection.groups.keys()
    account.unknown = sorted(strangers) if placed.rows else []
    deadlines = Deadlines(course, name)
    for student in collected:
        is_flagged = bool(collection.deliveries[student].is_late)
        try:
            is_late = bool(deadlines.late(student)) or (is_flagged and not deadlines.is_on)
        except TimeUnknown:
            is_late = is_flagged
        account.late += [student] * is_late
