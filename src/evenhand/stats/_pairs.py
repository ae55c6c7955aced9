"""Intervals for the most extreme of all pairs of groups.

The end that shows a difference holds if each group's own interval was made at ``alpha / pairs`` (Bonferroni). The
other end holds at ``alpha`` itself.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from evenhand.stats._arrays import Floats, Indices
from evenhand.stats._intervals import Bounds, difference, ratio_floor

_FEW_GROUPS = 64


class PairedInterval(NamedTuple):
    """``higher`` and ``lower`` index the pair that gives the firmest evidence of a difference."""

    low: float
    high: float
    higher: int
    lower: int


def widest_gap(groups: Bounds) -> PairedInterval:
    """Limits for the widest gap between two of at least two groups."""
    least, most, higher, lower = _extreme_floors(groups, lambda first, second: difference(first, second).low)
    return PairedInterval(max(most, 0.0), min(-least, 1.0), higher, lower)


def lowest_ratio(groups: Bounds) -> PairedInterval:
    """Limits for the lowest ratio between two of at least two groups."""

    def floor(top: Bounds, bottom: Bounds) -> Floats:
        # A mean, unlike a rate, can surely be 0.
        return np.where((bottom.high == 0) & (top.low > 0), np.inf, ratio_floor(top, bottom))

    least, most, higher, lower = _extreme_floors(groups, floor)
    return PairedInterval(least, 1 / max(most, 1.0), higher, lower)


def _extreme_floors(groups: Bounds, floor: Callable[[Bounds, Bounds], Floats]) -> tuple[float, float, int, int]:
    """The least and the greatest lower limit over ordered pairs, and the pair that gives the greatest."""
    index = np.arange(len(groups.value)) if len(groups.value) <= _FEW_GROUPS else _contenders(groups)
    floors = floor(groups.take(index[:, None]), groups.take(index[None, :]))
    diagonal = slice(None, None, len(index) + 1)
    floors.flat[diagonal] = np.inf
    least = floors.min()
    floors.flat[diagonal] = -np.inf
    first, second = divmod(int(floors.argmax()), len(index))
    return float(least), float(floors[first, second]), int(index[first]), int(index[second])


def _contenders(groups: Bounds) -> Indices:
    """The few groups that can be in an extreme pair, so that thousands of groups do not make millions of pairs.

    A limit moves one way with a group's value and one way with its margin, so an extreme pair lies on the Pareto
    fronts of the two. A group cannot pair with itself, so the runners-up are kept too.
    """
    below, above = groups.value - groups.low, groups.high - groups.value
    kept = []
    for value, margin in (
        (groups.value, -below),
        (-groups.value, below),
        (-groups.value, -above),
        (groups.value, above),
    ):
        rest = np.lexsort((-margin, -value))
        for _ in range(2):
            best_before = np.maximum.accumulate(np.concatenate(([-np.inf], margin[rest])))[:-1]
            on_front = margin[rest] > best_before
            kept.append(rest[on_front])
            rest = rest[~on_front]
    return np.unique(np.concatenate(kept))
