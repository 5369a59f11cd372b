"""Telling when the keys of two records point different ways, so that they must decide nothing."""

from collections.abc import Iterable

from holdout.lms import moodle, names
from holdout.lms.model import Person

LASTING = ("canvas", "brightspace", "id", "login", "email")
"""The kinds of key that outlast an assignment, surest first."""
_PERSONAL = ("canvas", "brightspace", "login", "email")
"""An id may be only a row's number in one sheet, and a participant number is one assignment's."""
_INTERCHANGEABLE = ("id", "login", "email", "folder", "label")
"""A file or folder may be named after any of the first three."""

type Key = tuple[str, str]


class Conflicts:
    """Between one of `people`, who are on a sheet or in a download, and one of `known`."""

    def __init__(self, people: Iterable[Person], known: Iterable[Person]) -> None:
        self._listed, self._known = _Group(people), _Group(known)

    def exist(self, person: Person, other: Person) -> bool:
        """Whether anything says that these two records are of different people."""
        shared = person.keys.keys() & other.keys.keys()
        differing = {k for k in shared if _key(k, person.keys[k]) != _key(k, other.keys[k])}
        # A Moodle assignment that is made again renumbers people who are otherwise the same.
        strict = LASTING if shared.intersection(LASTING) else shared - {"folder", "label"}
        return (
            bool(differing.intersection(strict))
            or self._known.has_rival(other, person)
            or self._listed.has_rival(person, other)
            or _names_differ(person, other)
        )


class _Group:
    def __init__(self, people: Iterable[Person]) -> None:
        self._keys: set[Key] = set()
        self._spellings: set[str] = set()
        for person in people:
            self._keys |= keys_of(person)
            self._spellings |= names.spellings(real_name(person))

    def has_rival(self, member: Person, outsider: Person) -> bool:
        """Whether a key or the name of the outsider belongs to a member other than this one."""
        own, theirs = (names.spellings(real_name(person)) for person in (member, outsider))
        is_anothers_name = bool(own and not own & theirs and theirs & self._spellings)
        return is_anothers_name or bool((keys_of(outsider) - keys_of(member)) & self._keys)


def keys_of(person: Person) -> set[Key]:
    """With the part of their address before the @, which is often a login."""
    mailbox = person.keys.get("email", "").partition("@")[0]
    return _exact_keys(person) | ({_key("login", mailbox)} if mailbox else set())


def described(person: Person) -> str:
    """Their name and keys, for a message."""
    keys = (f"{kind} {value}" for kind, value in person.keys.items() if kind != "folder")
    return ", ".join(filter(None, (real_name(person), *keys))) or "no other key"


def _exact_keys(person: Person) -> set[Key]:
    return {_key(kind, value) for kind, value in person.keys.items()}


def _key(kind: str, value: str) -> Key:
    """A key in the form in which it is compared."""
    return "" if kind in _INTERCHANGEABLE else kind, names.same_key(value)


def real_name(person: Person) -> str:
    return "" if person.name in (person.keys.get("label"), moodle.HIDDEN_NAME) else person.name


def _names_differ(one: Person, other: Person) -> bool:
    """People change their names, so a name yields to a key that is truly personal."""
    shared = _exact_keys(one) & _exact_keys(other)
    kinds = {k for p in (one, other) for k, value in p.keys.items() if _key(k, value) in shared}
    if kinds.intersection(_PERSONAL):
        return False
    may_be_one = names.is_same_or_shorter if "id" in kinds else names.may_be_one
    return not may_be_one(real_name(one), real_name(other))
