"""Keeping one student id for each person, across assignments, rosters and systems."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterator, Mapping

from holdout.lms import names
from holdout.lms.model import Person, participant_kind
from holdout.people.conflicts import LASTING, Conflicts, keys_of

type _Rule = Callable[[Person], set[str]]
"""Gives the signs of one kind that two records of one person would share."""


def recognise(people: list[Person], known: Mapping[str, Person], assignment: str) -> dict[int, str]:
    """Pairs each person, by position, with the one of `known` who can only be them."""
    paired: dict[int, str] = {}
    conflicts = Conflicts(people, known.values())
    for rule in _rules(assignment):
        if len(paired) == len(people):
            break
        index = defaultdict(set)
        for key, other in known.items():
            for sign in rule(other):
                index[sign].add(key)
        # Those already paired still count as rivals: a name that two people have decides nothing.
        candidates = [
            {
                key
                for key in set().union(*(index.get(sign, ()) for sign in rule(person)))
                if not conflicts.exist(person, known[key])
            }
            for person in people
        ]
        claims = Counter(itertools.chain(*candidates))
        taken = set(paired.values())
        for number, found in enumerate(candidates):
            if number not in paired and len(found) == 1:
                key = found.pop()
                if claims[key] == 1 and key not in taken:
                    paired[number] = key
    return paired


def disputes(
    people: list[Person], known: Mapping[str, Person], paired: dict[int, str]
) -> dict[int, list[str]]:
    """For each who is not paired, those of `known` with whom they share a key and yet conflict."""
    conflicts, holders = Conflicts(people, known.values()), defaultdict(set)
    for student in known.keys() - paired.values():
        for key in keys_of(known[student]):
            holders[key].add(student)
    found = {}
    for number, person in enumerate(people):
        sharers = {student for key in keys_of(person) for student in holders[key]}
        rivals = sorted(student for student in sharers if conflicts.exist(person, known[student]))
        if rivals and number not in paired:
            found[number] = rivals
    return found


def enrol(
    people: list[Person], known: dict[str, Person], assignment: str, others: Container[str] = ()
) -> tuple[dict[int, str], dict[int, list[str]]]:
    """The student id of each by position, adding newcomers and what is newly learnt to `known`.

    Those whose keys are in dispute get no id, and come second, as from `disputes`.
    """
    possible = {student: person for student, person in known.items() if student not in others}
    paired = recognise(people, with_own_ids(possible), assignment)
    disputed = disputes(people, with_own_ids(possible), paired)
    taken = {student.casefold() for student in known}
    namesakes = Counter(names.words(person.name) for person in people)
    # Records that are alike in every way cannot be told apart, and need no new ids either.
    alike = defaultdict(list)
    for spare in sorted(possible.keys() - paired.values(), reverse=True):
        alike[repr(known[spare])].append(spare)
    students = {}
    for number, person in enumerate(people):
        if number in disputed:
            continue
        if number in paired:
            student = paired[number]
        elif spares := alike.get(repr(person)):
            student = spares.pop()
        else:
            options = _new_ids(person, assignment, namesakes[names.words(person.name)] > 1)
            student = next(option for option in options if option.casefold() not in taken)
            taken.add(student.casefold())
        known[student] = merged(known.get(student, Person()), person)
        students[number] = student
    return students, disputed


def with_own_ids(known: Mapping[str, Person]) -> dict[str, Person]:
    """A folder that was made by hand or by nbgrader's exchange is known by its name alone."""
    return {
        student: Person(person.name, {"folder": student} | person.keys)
        for student, person in known.items()
    }


def merged(old: Person, new: Person) -> Person:
    """A name from a file, which has a single key beside it, never replaces one from a roster."""
    is_from_file = len(new.keys) == 1 and not new.keys.keys() & {"id", "login", "email"}
    name = old.name if old.name and (is_from_file or not new.name) else new.name
    return Person(name, old.keys | new.keys)


def _rules(assignment: str) -> Iterator[_Rule]:
    """Surest first."""

    def key(kind: str) -> _Rule:
        return lambda person: {names.same_key(person.keys[kind])} if kind in person.keys else set()

    yield from map(key, (participant_kind(assignment), *LASTING))
    yield lambda person: {person.keys.get("label", "")} - {""}
    yield names.aliases
    yield lambda person: names.spellings(person.name or person.keys.get("folder", ""))


def _new_ids(person: Person, assignment: str, has_namesake: bool) -> Iterator[str]:
    """Student ids for a newcomer, best first, without end."""
    keys = person.keys
    number = keys.get("canvas") or keys.get("brightspace") or keys.get(participant_kind(assignment))
    numbered = f"{person.name} {number}" if number else ""
    name = "" if numbered and (has_namesake or "canvas" in keys) else person.name
    options = [keys.get(kind, "") for kind in ("login", "email", "id")] + [name, numbered]
    slugs = [names.slug(option) for option in options if option] or ["student"]
    yield from slugs
    yield from (f"{slugs[0]}-{n}" for n in itertools.count(2))
