"""Deciding whose each parcel of a download is. Where there is doubt, it is nobody's."""

from collections import defaultdict
from dataclasses import dataclass, field

from holdout.collect.groups import Names
from holdout.errors import HoldoutError
from holdout.lms import plain
from holdout.lms.archive import Parcel
from holdout.lms.model import Group, Person, System
from holdout.lms.roster import Roster, Row
from holdout.people import identity
from holdout.people.conflicts import described, keys_of
from holdout.people.naming import student_named


@dataclass
class Sorted:
    """Whose each parcel is, and why any is nobody's."""

    parcels: dict[str, list[Parcel]] = field(default_factory=lambda: defaultdict(list))
    """By student, or by group for those that are named after one."""
    rows: dict[str, Row] = field(default_factory=dict)
    unplaced: dict[str, str] = field(default_factory=dict)
    possible_owners: dict[str, list[str]] = field(default_factory=dict)

    def doubt(self, parcel: Parcel, owners: list[str], why: str = "") -> None:
        self.unplaced[parcel.label] = why or f"It could be from {' or '.join(owners[:5])}."
        self.possible_owners[parcel.label] = owners


def sort_parcels(
    system: System,
    parcels: list[Parcel],
    listed: Listed,
    groups: dict[str, Group],
    matches: dict[str, str],
) -> Sorted:
    """It adds what it learns of people to those that `listed` knows."""
    result, roster, known = Sorted(rows=listed.by_student), listed.roster, listed.known
    # Whoever sent one attempt sent them all.
    told = {repr(p.sender): matches[p.label] for p in parcels if p.label in matches and p.attempt}
    told.pop(repr(Person()), None)
    matches = {p.label: told[repr(p.sender)] for p in parcels if repr(p.sender) in told} | matches
    matched = [parcel for parcel in parcels if parcel.label in matches]
    teams, rest = Names(groups), []
    for parcel in (parcel for parcel in parcels if parcel.label not in matches):
        if named := teams.find(parcel.group):
            _place_in_group(parcel, named, system, teams, listed, result)
        elif parcel.sender.keys:
            rest.append(parcel)
        else:
            result.unplaced[parcel.label] = "Its name does not say whose it is."
    if roster:
        strangers = _place_on_roster(rest, system, listed, result, known)
    else:
        strangers = _with_work(rest, result) if system is System.PLAIN else rest
    if roster and rest and not (result.parcels or result.possible_owners or listed.disputed):
        _refuse_strange_roster(roster, system, matched)
    _place_strangers(strangers, result, known, listed.assignment)
    for parcel, found in zip(matched, listed.find(matched, system), strict=True):
        wanted = matches[parcel.label]
        if wanted not in known and len(named := teams.find(wanted)) == 1:
            result.parcels[named[0]].append(parcel)
        else:
            _place_as_told(parcel, wanted, found, listed, result, known)
    return result


class Listed:
    """The rows of a roster, by position, and the student that each is. `known` gains them all."""

    def __init__(self, roster: Roster | None, known: dict[str, Person], assignment: str) -> None:
        self.roster, self.known, self.assignment = roster, known, assignment
        self.rows = roster.rows if roster else []
        people = [row.person for row in self.rows]
        self.students, self.disputed = identity.enrol(people, known, assignment)
        self.by_student = {student: self.rows[n] for n, student in self.students.items()}
        self._directory = plain.Directory(people)
        self._records = {
            str(number): known[self.students[number]] if number in self.students else person
            for number, person in enumerate(people)
        }

    def find(self, parcels: list[Parcel], system: System) -> list[set[int]]:
        """The rows that each parcel's name points to."""
        if system is System.PLAIN:
            return [self._directory.find(parcel.sender.name) for parcel in parcels]
        senders = {repr(parcel.sender): parcel.sender for parcel in parcels}
        paired = identity.recognise(list(senders.values()), self._records, self.assignment)
        rows = {key: {int(paired[n])} for n, key in enumerate(senders) if n in paired}
        return [rows.get(repr(parcel.sender), set()) for parcel in parcels]

    def called(self, name: str) -> list[str]:
        """The students whom a name or an id could mean."""
        return sorted(self.students[n] for n in self._directory.find(name) if n in self.students)

    def with_number_of(self, sender: Person) -> Person | None:
        return next((p for p in self._records.values() if keys_of(p) & keys_of(sender)), None)


def _place_in_group(
    parcel: Parcel, named: list[str], system: System, teams: Names, listed: Listed, result: Sorted
) -> None:
    # 7.ipynb may be from group 7, or from the student with that number.
    students = listed.called(parcel.group) if system is System.PLAIN else []
    owners = sorted({*named, *(teams.of_member.get(student, student) for student in students)})
    if len(owners) == 1:
        result.parcels[owners[0]].append(parcel)
    else:
        result.doubt(parcel, owners)


def _refuse_strange_roster(roster: Roster, system: System, matched: list[Parcel]) -> None:
    """For when nobody in the download is on it."""
    if system is System.BRIGHTSPACE and not any(row.person.name for row in roster.rows):
        raise HoldoutError(
            f"{roster.sheet.name} has no names, and Brightspace's download has nothing else. "
            "Export it again with Last Name and First Name."
        )
    if system is roster.system is not System.PLAIN and not matched:
        raise HoldoutError(
            f"Nobody in the download is in {roster.sheet.name}. Download the sheet from the same "
            f"{'assignment' if system is System.MOODLE else 'course'}. If this is group work, "
            "name the sheet's column of groups with --groups."
        )


def _place_on_roster(
    parcels: list[Parcel], system: System, listed: Listed, result: Sorted, known: dict[str, Person]
) -> list[Parcel]:
    """Returns those whose senders have a number that is not on the roster."""
    strangers = []
    for parcel, found in zip(parcels, listed.find(parcels, system), strict=True):
        if disputed := sorted(found & listed.disputed.keys()):
            row, rivals = listed.rows[disputed[0]], listed.disputed[disputed[0]]
            result.doubt(parcel, rivals, _dispute(row.person, rivals, known))
        elif len(students := sorted(listed.students[number] for number in found)) == 1:
            known[students[0]] = identity.merged(known[students[0]], _numbers_of(parcel.sender))
            result.parcels[students[0]].append(parcel)
        elif students:
            result.doubt(parcel, students)
        elif system is System.BRIGHTSPACE and (namesakes := listed.called(parcel.sender.name)):
            result.doubt(parcel, namesakes)
        elif system in (System.PLAIN, System.BRIGHTSPACE):
            result.unplaced[parcel.label] = "Nobody on the roster has this name."
        elif holder := listed.with_number_of(parcel.sender):
            # Moodle writes a group's number where a participant's would be.
            result.unplaced[parcel.label] = f"The roster gives this number to {holder.name}."
        else:
            strangers.append(parcel)
    return strangers


def _place_as_told(
    parcel: Parcel,
    wanted: str,
    found: set[int],
    listed: Listed,
    result: Sorted,
    known: dict[str, Person],
) -> None:
    """The instructor's word also settles whose a disputed row is, if the parcel points to one."""
    number = next(iter(found)) if len(found) == 1 and found <= listed.disputed.keys() else None
    student = student_named(wanted, known, may_be_new=not listed.rows or number is not None)
    if number is not None and (student in listed.disputed[number] or student not in known):
        result.rows[student] = listed.rows[number]
        known[student] = identity.merged(known.get(student, Person()), listed.rows[number].person)
    known[student] = identity.merged(known.get(student, Person()), _numbers_of(parcel.sender))
    result.parcels[student].append(parcel)


def _dispute(person: Person, rivals: list[str], known: dict[str, Person]) -> str:
    earlier = " and ".join(f"{student} has {described(known[student])}" for student in rivals)
    return f"Its keys disagree with earlier ones: here {described(person)}, but {earlier}."


def _with_work(parcels: list[Parcel], result: Sorted) -> list[Parcel]:
    """With no roster to go by, a stray README is not a student."""
    senders = {parcel.sender.name for parcel in parcels if parcel.has_work}
    for parcel in parcels:
        if parcel.sender.name not in senders:
            result.unplaced[parcel.label] = "It has no notebook."
    return [parcel for parcel in parcels if parcel.sender.name in senders]


def _place_strangers(
    parcels: list[Parcel], result: Sorted, known: dict[str, Person], assignment: str
) -> None:
    """Give ids to senders who are on no roster."""
    senders = {repr(parcel.sender): parcel.sender for parcel in parcels}
    # One who was not recognised on the roster must not be taken for anyone on it.
    students, disputed = identity.enrol(list(senders.values()), known, assignment, set(result.rows))
    positions = {sender: number for number, sender in enumerate(senders)}
    for parcel in parcels:
        if (number := positions[repr(parcel.sender)]) in disputed:
            result.doubt(parcel, disputed[number], _dispute(parcel.sender, disputed[number], known))
        else:
            result.parcels[students[number]].append(parcel)


def _numbers_of(sender: Person) -> Person:
    return Person("", {kind: value for kind, value in sender.keys.items() if kind != "label"})
