"""What shuffling each list would give: from moments for the verdict, and by drawing lots for the single lists."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from evenhand.auditing._comparison import Measure
from evenhand.auditing._meetings import Meetings
from evenhand.stats import Bounds, Floats, Indices, Mask, critical_z, divide

#: The rows that are shuffled, and that many times the draws.
_ROWS, _PLACES = 20_000, 1_000_000
_MOST_DRAWS = 1000


@dataclass(frozen=True, eq=False, kw_only=True)
class Exposure(Measure):
    """Two groups' mean exposure in the lists that they share, with the standard error and skew that shuffling gives it.

    Joined by MOVER, these symmetric limits give Fieller's (1954) interval for the ratio.
    """

    error: Floats
    skew: Floats

    def bounds(self, groups: Indices, alpha: float, growth: float) -> Bounds:
        value, z = self.value(groups), critical_z(alpha)
        # Cornish and Fisher's first term. One first place lifts a small group far beyond any normal law.
        margin = self.error[groups] / growth**0.5 * (z + max(z * z - 1, 0) / 6 * self.skew[groups] / growth**0.5)
        return Bounds(value, (value - margin).clip(0), value + margin)


class Lopsided(NamedTuple):
    #: The lists in which two compared groups meet, and those of them whose own ratio is under the limit.
    lists: int
    under: int
    #: How many shuffling puts there on average. None with weights, ties or gaps in the ranks.
    shuffled: float | None


@dataclass(frozen=True, eq=False)
class Lists:
    """Each list alone. The arrays have an entry for each of the meetings', but ``first`` one for each list."""

    meetings: Meetings
    compared: Mask
    weight: Floats
    exposure: Floats
    #: None unless the lists can be rebuilt from their lengths.
    first: Floats | None
    limit: float

    @cached_property
    def ratios(self) -> Floats:
        """By query: the lowest mean exposure of a group over the highest, or NaN where no two meet."""
        stratum = self.meetings.stratum
        found = np.full(int(stratum[-1]) + 1, np.nan)
        found[np.unique(stratum)] = _ratios(divide(self.exposure, self.weight), self.compared, stratum)
        return found

    @cached_property
    def lopsided(self) -> Lopsided:
        mixed = np.flatnonzero(np.isfinite(self.ratios))
        return Lopsided(len(mixed), int((self.ratios[mixed] < self.limit).sum()), self._shuffled(mixed))

    def _shuffled(self, mixed: Indices) -> float | None:
        if self.first is None:
            return None
        lots, stratum = np.random.default_rng(0), self.meetings.stratum
        order = lots.permutation(mixed)
        drawn = order[np.bincount(stratum, self.weight)[order].cumsum() <= _ROWS]
        if not len(drawn):
            return None
        entries = np.isin(stratum, drawn)
        sizes = self.weight[entries].astype(np.intp)
        query = stratum[entries].repeat(sizes)
        places = 1 / np.log2(1 + self.first[query] + np.arange(len(query)) - np.searchsorted(query, query))
        shuffles = np.argsort(query + lots.random((min(_PLACES // len(query), _MOST_DRAWS), len(query))))
        means = np.add.reduceat(places[shuffles], sizes.cumsum() - sizes, axis=1) / sizes
        return float((_ratios(means, self.compared[entries], stratum[entries]) < self.limit).mean() * len(mixed))

    def cancel_out(self, variance: Floats, alpha: float) -> bool:
        """Whether some group is clearly far ahead in some lists and far behind in others.

        ``variance`` is what shuffling gives the gap between an entry's mean and that of the rest of its list.
        """
        meetings = self.meetings
        weight, exposure = meetings.in_stratum(self.weight), meetings.in_stratum(self.exposure)
        used = self.compared & (self.weight < weight * (1 - 1e-9))
        own, rest, mean = (
            self.weight[used],
            (weight - self.weight)[used],
            (exposure / np.where(weight > 0, weight, 1))[used],
        )
        gaps = (self.exposure[used] / own - (exposure - self.exposure)[used] / rest) / mean
        group, share = meetings.group[used], own * rest / (own + rest)
        share /= np.bincount(group, share)[group]
        beyond = (gaps - np.bincount(group, share * gaps)[group]) ** 2 - variance[used] / mean**2
        spread = np.bincount(group, share * beyond)
        error = np.sqrt(np.bincount(group, (share * (beyond - spread[group])) ** 2))
        widest = 2 * (1 - self.limit) / (1 + self.limit)
        return bool((spread - critical_z(alpha) * error > widest**2).any())


def _ratios(means: Floats, compared: Mask, stratum: Indices) -> Floats:
    starts = np.flatnonzero(np.diff(stratum, prepend=-1))
    known = np.where(compared, means, np.nan)
    lowest, highest = (end.reduceat(known, starts, axis=-1) for end in (np.fmin, np.fmax))
    return np.where(np.add.reduceat(compared.astype(int), starts) > 1, lowest / highest, np.nan)
