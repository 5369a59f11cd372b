"""Gathering alike submissions into sets, and laying their work side by side."""

import itertools
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

lazy import numpy as np

from holdout.grade.copying.evidence import Evidence, Prints
from holdout.grade.copying.fingerprints import Hashes, fingerprints
from holdout.grade.copying.own_work import hashes_of
from holdout.model import AlikePair, AlikeSet, Comparison, Highlighted, OwnWork, SideBySide, Writing

MOST_PAIRS, MOST_IN_A_SET = 200, 10
"""That are laid side by side. Every student in a set is named all the same."""
MOST_PARTS, MOST_SHOWN = 8, 3000
_LEAD = 300
_WORTH_SHOWING = 1.5

type _Link = tuple[int, int]


def compare(
    students: Iterable[str], read: Callable[[str], OwnWork | None], solution: Hashes
) -> Comparison:
    """Texts are read again for the few pairs that are shown, so a large class takes little room."""
    names, everyone, by_files = list[str](), list[Prints](), defaultdict[str, list[int]](list)
    for student in students:
        if work := read(student):
            by_files[work.files].append(len(names))
            names.append(student)
            everyone.append({(w.label, w.is_code): hashes_of(w) for w in work.writings})
    if sum(map(bool, everyone)) < 2:
        return Comparison(len(names))
    evidence = Evidence(everyone, solution)
    links = [(same[0], other) for files, same in by_files.items() if files for other in same[1:]]
    sets, room = [], MOST_PAIRS
    for linking in _sets([*links, *evidence.unusual_pairs()]):
        shown = [(names[a], names[b]) for a, b in linking[: min(room, MOST_IN_A_SET)]]
        members = sorted({names[member] for link in linking for member in link})
        sets.append(AlikeSet(tuple(members), tuple(_pair(two, read, evidence) for two in shown)))
        room -= len(shown)
    return Comparison(len(names), tuple(sets))


def _sets(links: list[_Link]) -> list[list[_Link]]:
    """In order. A link that joins nobody new is dropped, or a ring would crowd out the rest."""
    leaders, needed = np.arange(max(map(max, links), default=0) + 1), []
    for first, second in links:
        if leaders[first] != leaders[second]:
            leaders[leaders == leaders[second]] = leaders[first]
            needed.append((first, second))
    found = defaultdict[int, list[_Link]](list)
    for link in needed:
        found[int(leaders[link[0]])].append(link)
    return [*found.values()]


def _pair(
    students: tuple[str, str], read: Callable[[str], OwnWork | None], evidence: Evidence
) -> AlikePair:
    first, second = (read(student) or OwnWork("", ()) for student in students)
    is_identical = bool(first.files) and first.files == second.files
    parts = [
        (evidence.between(hashes_of(own), hashes_of(other), own.is_code), own, other)
        for own, other in itertools.product(first.writings, second.writings)
        if (own.label, own.is_code) == (other.label, other.is_code)
    ]
    parts.sort(key=lambda part: -part[0])
    shown = (
        SideBySide(own.label, own.is_code, _sides(own, other, evidence))
        for strength, own, other in parts[:MOST_PARTS]
        if is_identical or strength >= min(_WORTH_SHOWING, parts[0][0])
    )
    return AlikePair(students, is_identical, tuple(shown))


def _sides(own: Writing, other: Writing, evidence: Evidence) -> tuple[Highlighted, Highlighted]:
    shared = np.intersect1d(hashes_of(own), hashes_of(other))
    counted = shared[evidence.weights(shared) > 0]
    return tuple(_marked(own, counted)), tuple(_marked(other, counted))


def _marked(writing: Writing, shared: Hashes) -> Iterator[tuple[str, bool]]:
    """A long text is shown from just before its first match."""
    text, found = writing.text, fingerprints(writing.text, writing.is_code)
    is_shared = np.zeros(len(text), bool)
    for first in np.flatnonzero(np.isin(found.hashes, shared)):
        spans = found.spans[first : first + found.run]
        is_shared[spans[0][0] : spans[0][1]] = True
        for (_, after), (begin, end) in itertools.pairwise(spans):
            is_shared[begin if text[after:begin].strip(" ,.()") else after : end] = True
    for closing in re.finditer(r"(?<=.)\(?\)+", text):  # no token, but it would look left out
        is_shared[slice(*closing.span())] = is_shared[closing.start() - 1]
    start = max(min(int(is_shared.argmax()) - _LEAD, len(text) - MOST_SHOWN), 0)
    yield from [("[…] ", False)] * bool(start)
    shown = zip(text[start : start + MOST_SHOWN], is_shared[start:].tolist(), strict=False)
    for is_marked, letters in itertools.groupby(shown, lambda letter: letter[1]):
        yield "".join(letter for letter, _ in letters), is_marked
    yield from [(" […]", False)] * (start + MOST_SHOWN < len(text))
