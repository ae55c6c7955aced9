"""Exact medians and quartiles without the rows: amounts are counted in bins, and those that matter are split."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from evenhand.auditing._tally import Grouping
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats, Indices, add_up, common_step
from evenhand.tables import Summable, Term, settled

#: There are two to this power of bins on each side of 0: at first, at first for many groups, and at the finest.
_FIRST, _FIRST_OF_MANY, _FINEST = 11, 7, 37
_MANY_GROUPS = 256
#: With no more people than this in the bins to split, they go to the finest at once. Otherwise by so many bits.
_FEW_PEOPLE, _STEP = 50_000, 8
#: Totals stand this many times above any person's amount. Fewer people, or fewer for each total, add up by chance.
_APART, _FEWEST_ADDED, _FEWEST_EACH = 1.5, 8, 3
#: A sum of fewer round steps than this is often met by chance. Totals then have to differ: all, or so many.
_FEWEST_STEPS, _DIFFERING = 2000, 4
#: The share by which rounding may move a sum.
_ROUNDING = 2e-5
QUARTERS = (0.25, 0.5, 0.75)


class Bins(NamedTuple):
    """An entry for each group in each bin. ``start`` names the bin, and orders the bins as their amounts are."""

    group: Indices
    start: Floats
    weight: Floats
    low: Floats
    high: Floats
    total: Floats

    def regrouped(self, into: Indices) -> "Bins":
        """With the groups renumbered and joined, in the order of group and bin."""
        group = into[self.group]
        order = np.lexsort((self.start, group))
        group, start = group[order], self.start[order]
        first = np.flatnonzero((np.diff(group, prepend=-1) != 0) | (np.diff(start, prepend=-2) != 0))
        merges = ((np.add, self.weight), (np.minimum, self.low), (np.maximum, self.high), (np.add, self.total))
        return Bins(group[first], start[first], *(merge.reduceat(values[order], first) for merge, values in merges))

    def at(self, shares: Floats | float, groups: int) -> tuple[Indices, Indices]:
        """Each group's entries just below and just above a share of its weight. Those of an empty one mean nothing."""
        reached, totals = np.cumsum(self.weight), np.bincount(self.group, self.weight, groups)
        first, last = (np.searchsorted(self.group, np.arange(groups), side) for side in ("left", "right"))
        wanted = np.append(0, reached)[first] + totals * shares
        dust = np.minimum(1e-12 * reached[-1], 1e-6 * totals)
        below, above = (
            np.searchsorted(reached, wanted + by).clip(first, last - 1).clip(0, len(reached) - 1)
            for by in (-dust, dust)
        )
        return below, above

    def quantile(self, share: float, groups: int) -> Floats:
        middles = (self.low + self.high) / 2
        return np.asarray(np.mean([middles[each] for each in self.at(share, groups)], axis=0))


class Distribution:
    """``finest`` splits people most finely, and each of ``breakdowns`` says which of its groups those belong to."""

    def __init__(
        self, rows: Summable, amount: Term, typical: float, finest: Grouping, breakdowns: Sequence[Indices]
    ) -> None:
        self._rows, self._amount, self._groups = rows, amount, len(finest.groups)
        self._group, self._everybody = rows.of_cell(finest.of_cell), np.zeros(self._groups, np.intp)
        # From −1 to 1, finest near the typical amount. It needs only arithmetic, in which every engine agrees.
        self._squashed = (1 - typical / (abs(amount) + typical)) * amount.sign()
        bits = _FIRST if self._groups <= _MANY_GROUPS else _FIRST_OF_MANY
        self._coarse = self._bins = self._counted(bits, Term.of(1))
        self._check_totals()
        people_each = rows.table.people.sum() / rows.table.weight.sum()
        while bits < _FINEST and len(starts := self._unsettled(breakdowns)):
            stale = np.isin(self._bins.start, starts)
            inside = (self._squashed * 2.0**bits).floor().among(starts * 2.0**bits)
            few = self._bins.weight[stale].sum() * people_each <= _FEW_PEOPLE
            bits = _FINEST if few else min(bits + _STEP, _FINEST)
            finer = self._counted(bits, inside)
            self._bins = Bins(*(np.append(old[~stale], new) for old, new in zip(self._bins, finer, strict=True)))

    def _counted(self, bits: int, where: Term) -> Bins:
        key = ((self._squashed * 2.0**bits).floor() + 2.0**bits) * self._groups + self._group
        found = self._rows.add_up([self._amount, 1], by=key, where=where, extremes=True)
        place, group = np.divmod(found.keys.astype(np.int64), self._groups)
        return Bins(group, place / 2.0**bits - 1, found.sums[:, 1], found.low[:, 0], found.high[:, 0], found.sums[:, 0])

    def _unsettled(self, breakdowns: Sequence[Indices]) -> Floats:
        """The bins that hold a median or a quartile's edge, and more than one amount."""
        starts = []
        for into, shares in [*((into, [0.5]) for into in breakdowns), (self._everybody, QUARTERS)]:
            bins = self._bins.regrouped(into)
            present = np.unique(bins.group)
            entries = np.concatenate(
                [each[present] for share in shares for each in bins.at(share, int(into.max()) + 1)]
            )
            starts.append(bins.start[entries][bins.low[entries] < bins.high[entries]])
        return np.unique(np.concatenate(starts))

    def medians(self, into: Indices, margins: Floats) -> tuple[Floats, Floats, Floats]:
        """Each group's median, and Woodruff's (1952) limits: the amounts at a margin's share either side of it."""
        groups, coarse = len(margins), self._coarse.regrouped(into)
        low, high = coarse.low[coarse.at(0.5 - margins, groups)[0]], coarse.high[coarse.at(0.5 + margins, groups)[1]]
        unbounded = np.where(margins < 0.5, 0, np.nan)
        return self._bins.regrouped(into).quantile(0.5, groups), low + unbounded, high + unbounded

    def highest(self, into: Indices) -> Floats:
        """Each group's largest amount."""
        found = np.full(int(into.max()) + 1, np.nan)
        np.fmax.at(found, into[self._coarse.group], self._coarse.high)
        return found

    def _check_totals(self) -> None:
        """Refuse top amounts that add up all the others: once, or again for each level of subtotals."""
        bins = self._coarse.regrouped(self._everybody)
        people, below = np.cumsum(bins.weight)[:-1], np.cumsum(bins.total)[:-1]
        above, totals = bins.total.sum() - below, bins.weight.sum() - people
        apart = (bins.low[1:] >= _APART * bins.high[:-1]) & (below > 0) & (np.arange(len(people)) > 1)
        needed = np.maximum(_FEWEST_ADDED, _FEWEST_EACH * totals)
        fine = below >= _FEWEST_STEPS * common_step(np.append(bins.low, bins.high))
        # Among round amounts, zeros are no evidence, and many people have the same top amount.
        few = np.where(fine, people, np.cumsum(bins.weight * (bins.total != 0))[:-1]) >= needed
        differing = np.cumsum((1 + (bins.low < bins.high))[::-1])[::-1][1:]
        adding = np.any(
            [
                (abs(above - levels * below) <= _ROUNDING * below)
                & (fine | (differing >= np.minimum(totals / levels, _DIFFERING)))
                for levels in (1, 2, 3)
            ],
            axis=0,
        )
        if len(least := bins.low[1:][apart & few & adding]):
            doubt = msg(
                "The amounts from {least} up add up to all the others, so their rows may be totals and not people. "
                "Delete any totals.",
                least=int(least[0]),
            )
            settled([InputError(doubt, "amount")], insist=self._rows.table.insisted)

    def edges(self) -> list[float]:
        """The amounts that cut everybody into quartiles."""
        everybody = self._bins.regrouped(self._everybody)
        return [float(everybody.quantile(share, 1)[0]) for share in QUARTERS]

    def quartiles(self, into: Indices) -> Floats:
        """Groups × quartiles, lowest first: the weight in each. People who tie at an edge are shared out evenly."""
        bins, everybody = self._bins, self._bins.regrouped(self._everybody)
        reached = np.cumsum(everybody.weight)
        edges = reached[-1] * np.linspace(0, 1, 5)
        passed = ((edges[:, None] - (reached - everybody.weight)) / everybody.weight).clip(0, 1)
        shares = np.diff(passed, axis=0)[:, np.searchsorted(everybody.start, bins.start)]
        return np.array([add_up(into[bins.group], bins.weight * each, int(into.max()) + 1) for each in shares]).T

    def span(self, tail: float) -> tuple[float, float]:
        """About where the amounts lie, but for this share at each end."""
        everybody = self._coarse.regrouped(self._everybody)
        return float(everybody.low[everybody.at(tail, 1)[0][0]]), float(everybody.high[everybody.at(1 - tail, 1)[1][0]])

    def histogram(self, into: Indices, edges: Floats) -> Floats:
        """Groups × bars, near enough to draw. The first and last bars take all beyond them."""
        bins, bars = self._coarse, len(edges) - 1
        bar = np.searchsorted(edges[1:-1], (bins.low + bins.high) / 2, "right")
        return add_up(into[bins.group] * bars + bar, bins.weight, (int(into.max()) + 1) * bars).reshape(-1, bars)
