"""How much two submissions have in common that the rest of the class has not.

docs/copying.md has the measurements behind these numbers.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

lazy import numpy as np
lazy from numpy.typing import NDArray
lazy from scipy import sparse

from holdout.grade.copying.fingerprints import Hashes, joined

type Place = tuple[str, bool]
"""A question's label, and whether this is its code."""
type Prints = dict[Place, Hashes]
"""One student's."""
type Floats = NDArray[np.float32]

_UNSEEN = 10
"""Imagined further students, without whom nothing would be rare in a class of two."""
_AS_SOLUTION = 5
"""How many of those wrote the solution's code."""
_LARGEST_RING, _COMMON_SHARE = 15, 1 / 3
"""A run counts for nothing once it is in more submissions than both."""
_PROSE = 2
"""A word is a freer choice than a token of code."""
_ENOUGH, _ENOUGH_ALONE = 9, 10
"""Evidence: from all questions, and from one whatever the others are like."""
_NEARLY_ALL, _ENOUGH_IF_ALL = 0.8, 6
"""Less will do if it is this share of what a whole copy would give."""
_BY_CHANCE = 1.25
_LEAST_FOR_A_NORM, _TIMES_USUAL, _USUALLY_LESS = 20, 2.5, 0.75
"""In a class of that size, a pair must also stand out from the usual student's closest match."""
_TINY = 1e-6
_BLOCK = 1 << 20
"""Pairs that are in memory at once."""


class Evidence:
    def __init__(self, everyone: Sequence[Prints], solution: Hashes) -> None:
        self._everyone, self._size = everyone, len(everyone)
        runs = joined(np.unique(joined(prints.values())) for prints in everyone)
        self._known, counts = np.unique(runs, return_counts=True)
        writers = np.maximum(counts, 2) + _AS_SOLUTION * np.isin(self._known, solution)
        rarity = np.log((self._size + _UNSEEN) / writers) / math.log((self._size + _UNSEEN) / 2)
        is_common = counts > max(_LARGEST_RING, _COMMON_SHARE * self._size)
        self._weights = np.where(is_common, 0, rarity).astype(np.float32)
        places = sorted({place for prints in everyone for place in prints})
        self._tables = {place: self._table(place) for place in places}
        self._utmost = np.zeros(self._size, np.float32)
        """The evidence that a whole copy of each student's work would give."""
        for (_, is_code), (_, _, own) in self._tables.items():
            self._utmost += _evidence(own, own, own, is_code)

    def weights(self, hashes: Hashes) -> Floats:
        """From 1 for a run that only two students have, down to 0. Someone must have each."""
        return self._weights[np.searchsorted(self._known, hashes)]

    def between(self, first: Hashes, second: Hashes, is_code: bool) -> float:
        shared = np.intersect1d(first, second)
        own, other, both = (self.weights(hashes).sum() for hashes in (first, second, shared))
        return float(_evidence(both, own, other, is_code))

    def unusual_pairs(self) -> list[tuple[int, int]]:
        """By students' positions, the most telling first."""
        found, closest = [], []
        for rows, total, is_striking in self._totals():
            utmost = (self._utmost[rows, None] + self._utmost) / 2
            share = total / (utmost + _TINY)
            closest.append([(total * share).max(axis=1), share.max(axis=1)])
            is_unusual = np.triu(is_striking | (total >= self._bar(utmost)), rows.start)
            first, second = is_unusual.nonzero()
            found.append([first + rows.start, second, total[is_unusual], share[is_unusual]])
        first, second, total, share = map(np.concatenate, zip(*found, strict=True))
        order = np.argsort(-total * share**2, kind="stable")
        if self._size >= _LEAST_FOR_A_NORM:
            usual, usual_share = np.quantile(np.hstack(closest), 0.25, axis=1)
            is_whole = (share >= _NEARLY_ALL) & (usual_share < _USUALLY_LESS)
            order = order[(is_whole | (total * share >= _TIMES_USUAL * usual))[order]]
        return [*zip(first[order].tolist(), second[order].tolist(), strict=True)]

    def _totals(self) -> Iterator[tuple[slice, Floats, NDArray[np.bool]]]:
        """Some students against all: the evidence, and whether one question's is enough."""
        step = max(_BLOCK // self._size, 1)
        for rows in (slice(start, start + step) for start in range(0, self._size, step)):
            total = np.zeros((len(self._utmost[rows]), self._size), np.float32)
            is_striking = np.zeros(total.shape, bool)
            for (_, is_code), (weighted, has, own) in self._tables.items():
                part = _evidence((weighted[rows] @ has).toarray(), own[rows, None], own, is_code)
                np.fill_diagonal(part[:, rows], 0)
                total += part
                is_striking |= part >= _ENOUGH_ALONE
            yield rows, total, is_striking

    def _bar(self, utmost: Floats) -> Any:
        """Chance gives a share of the utmost: more, where a small class hides what is usual."""
        by_chance = _BY_CHANCE / math.log(self._size + _UNSEEN) * utmost
        return np.maximum(by_chance, np.clip(_NEARLY_ALL * utmost, _ENOUGH_IF_ALL, _ENOUGH))

    def _table(self, place: Place) -> tuple[Any, Any, Floats]:
        """Weights by student and run, who has each run, and each student's total weight."""
        rows = [prints.get(place, joined(())) for prints in self._everyone]
        runs, columns = np.unique(joined(rows), return_inverse=True)
        starts = np.cumsum([0, *map(len, rows)])
        shape = self._size, len(runs)
        weighted = sparse.csr_array((self.weights(runs)[columns], columns, starts), shape)
        weighted.eliminate_zeros()
        return weighted, weighted.sign().T.tocsr(), weighted.sum(axis=1)


def _evidence(both: Any, own: Any, other: Any, is_code: bool) -> Any:
    """From one question: the root of the shared weight, times its share of the two answers.

    Taking the root makes a match on several questions count for more than one long match.
    """
    return both * np.sqrt(2 * (1 if is_code else _PROSE) / (own + other + _TINY))
