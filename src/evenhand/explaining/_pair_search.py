"""The steepest pairs of points, by branch and bound over the leaves of a k-d tree."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from evenhand.stats import Floats, Indices, Integers, Mask

#: A pair that is exactly on the limit must not break it by a rounding error: 0.55 − 0.25 > 3 × 0.1 in floats.
ROUNDING = 1e-9
#: Points compared with a leaf at one time, so that the matrices stay in the processor's cache.
_CHUNK = 1024


class Space(Protocol):
    """Points with a distance, grouped into leaves of points that lie close together."""

    @property
    def leaves(self) -> Sequence[Indices]: ...

    def between(self, these: Indices, those: Indices) -> Floats:
        """A new matrix of distances."""

    def leaf_distances(self, leaf: int) -> tuple[Floats, Floats]:
        """From a leaf to itself and each later one: the least possible distance, and a typical one."""


@dataclass(frozen=True)
class PairSearch:
    """What a search found. The pairs are of points, steepest first."""

    first: Indices
    second: Indices
    distance: Floats
    #: The steepest slope between points at a distance above 0, and a bound on it that covers unexamined pairs too.
    steepest: float
    steepest_at_most: float
    #: Pairs of people with different scores at distance 0.
    coincident: int
    #: Pairs of people over the limit, and which points are in one. None are without a limit.
    breaking: int
    in_breaking: Mask
    exhaustive: bool


def slopes(gaps: Floats, distances: Floats) -> Floats:
    """Score gap over distance: infinite for different scores at distance 0, and 0 for equal ones."""
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio: Floats = gaps / distances
    return np.fmax(ratio, 0, out=ratio)


def search_pairs(
    space: Space, scores: Floats, people: Integers, *, limit: float | None, keep: int, partners: int | None
) -> PairSearch:
    """Find the largest |f(x) − f(y)| / d(x, y), count the pairs over ``limit``, and keep the steepest.

    Two leaves are skipped only if their widest score gap over their least distance cannot matter, so the answer
    is that of comparing every pair. ``people`` says how many each point stands for. With ``partners``, each leaf is
    compared with about that many points, nearest first; if that leaves out a pair that might matter, the result is
    not ``exhaustive`` and its figures are lower bounds.
    """
    steepest = _SteepestPairs(space, scores, people, limit, keep)
    leaves = space.leaves
    sizes = np.array([len(leaf) for leaf in leaves])
    lowest = np.array([scores[leaf].min() for leaf in leaves])
    highest = np.array([scores[leaf].max() for leaf in leaves])
    # Near pairs come first: they tend to be steep, and so raise the bar for the rest.
    for leaf in leaves:
        steepest.compare(leaf, leaf)
    unexamined = 0.0
    for index, leaf in enumerate(leaves):
        least, typical = space.leaf_distances(index)
        widest = np.maximum(highest[index:] - lowest[index], highest[index] - lowest[index:])
        bounds = slopes(widest, least)
        open_leaves = np.flatnonzero(bounds[1:] > steepest.bar) + 1
        if partners is not None and sizes[index + open_leaves].sum() > partners:
            open_leaves = open_leaves[np.lexsort((typical[open_leaves], least[open_leaves]))]
            affordable = np.searchsorted(np.cumsum(sizes[index + open_leaves]), partners) + 1
            unexamined = max(unexamined, bounds[open_leaves[affordable:]].max(initial=0))
            open_leaves = open_leaves[:affordable]
        if len(open_leaves):
            others = np.concatenate([leaves[index + other] for other in open_leaves.tolist()])
            for start in range(0, len(others), _CHUNK):
                steepest.compare(leaf, others[start : start + _CHUNK])
    return steepest.result(unexamined)


class _SteepestPairs:
    def __init__(self, space: Space, scores: Floats, people: Integers, limit: float | None, keep: int):
        self._space, self._scores, self._people, self._keep = space, scores, people, keep
        self._limit = None if limit is None else limit * (1 + ROUNDING)
        self._steepest = 0.0
        self._coincident = self._breaking = 0
        self._in_breaking = np.zeros(len(scores), dtype=bool)
        # Rows of (slope, gap, first, second, distance), and the slope that a pair must reach to join them.
        self._kept = [np.empty((0, 5))]
        self._waiting = 0
        self._entry = (self._limit or 0.0) if keep else np.inf

    @property
    def bar(self) -> float:
        """No pair at or below this slope can change the result."""
        return min(self._steepest, self._entry, np.inf if self._limit is None else self._limit)

    def compare(self, these: Indices, those: Indices) -> None:
        distances = self._space.between(these, those)
        gaps = np.abs(self._scores[these, None] - self._scores[those])
        if these is those:
            gaps = np.triu(gaps)
        ratio = slopes(gaps, distances)
        top = float(ratio.max())
        if top <= self.bar:
            return
        if top > self._entry:
            i, j = np.nonzero(ratio > self._entry)
            ends = np.minimum(these[i], those[j]), np.maximum(these[i], those[j])
            self._offer(np.column_stack((ratio[i, j], gaps[i, j], *ends, distances[i, j])))
        if self._limit is not None and top > self._limit:
            broken = ratio > self._limit
            self._breaking += self._pairs_of_people(broken, these, those)
            self._in_breaking[these] |= broken.any(axis=1)
            self._in_breaking[those] |= broken.any(axis=0)
        if top == np.inf:
            coincident = ratio == np.inf
            self._coincident += self._pairs_of_people(coincident, these, those)
            top = float(ratio.max(where=~coincident, initial=0))
        self._steepest = max(self._steepest, top)

    def result(self, unexamined: float) -> PairSearch:
        kept = self._trim()
        return PairSearch(
            first=kept[:, 2].astype(np.intp),
            second=kept[:, 3].astype(np.intp),
            distance=kept[:, 4],
            steepest=self._steepest,
            steepest_at_most=max(self._steepest, float(unexamined)),
            coincident=self._coincident,
            breaking=self._breaking,
            in_breaking=self._in_breaking,
            exhaustive=bool(unexamined <= self.bar),
        )

    def _pairs_of_people(self, marked: Mask, these: Indices, those: Indices) -> int:
        left, right = self._people[these], self._people[those]
        if left.max() == right.max() == 1:
            return int(np.count_nonzero(marked))
        return int(left @ marked @ right)

    def _offer(self, pairs: Floats) -> None:
        self._kept.append(pairs)
        self._waiting += len(pairs)
        if self._waiting >= self._keep:
            self._trim()

    def _trim(self) -> Floats:
        kept = np.concatenate(self._kept)
        kept = kept[np.lexsort((kept[:, 3], kept[:, 2], -kept[:, 1], -kept[:, 0]))[: self._keep]]
        self._kept, self._waiting = [kept], 0
        if len(kept) == self._keep > 0:
            # Just below the last slope kept, so that a tie is still settled by the wider gap.
            self._entry = max(self._entry, float(np.nextafter(kept[-1, 0], 0)))
        return kept
