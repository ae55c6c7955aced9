"""One group's people by score, and what any rule does to them.

A *rule* is an array with the chance of the positive decision for each of the group's score bins. It never falls as
the score rises, so it is a mixture of *cuts*: cut j gives the positive decision to bin j and above. Cut 0 takes
everybody, and the cut after the last bin takes nobody. Where a low score gets the positive decision, the bins run from
the highest score down, and all this holds in their order.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, product

import numpy as np

from evenhand.auditing import RateName
from evenhand.mitigation._goal import Goal
from evenhand.stats import Floats, Integers, Mask

#: The rows of a curve's arrays, by outcome. The last is also the row that the count table's UNKNOWN (-1) indexes.
NEGATIVE, POSITIVE, UNLABELLED = 0, 1, 2
#: A rule is nearly constant when, on average, it moves a person's chance less than this from the typical one.
_NEARLY_CONSTANT = 0.05
_AMONG: dict[RateName, list[int]] = {
    "selection": [NEGATIVE, POSITIVE, UNLABELLED],
    "favourable": [NEGATIVE, POSITIVE, UNLABELLED],
    "tpr": [POSITIVE],
    "fpr": [NEGATIVE],
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Curve:
    """``people``, ``persons`` and the weights are outcome × bin, for the group's non-empty bins."""

    label: tuple[str, ...]
    edges: Floats
    people: Floats
    #: ``people`` counts each row. Here somebody with several is shared out over them.
    persons: Floats
    weight: Floats
    weight_squared: Floats
    #: By bin, for how many people a known outcome stands, where one decision was followed up more than the other.
    stands_for: Floats | float = 1.0
    #: Whether nobody was followed up at one end of the scores.
    blind_end: bool = False
    #: The cut that today's threshold makes.
    today: int
    #: Whether the positive decision is the favourable one.
    approves: bool

    @property
    def size(self) -> int:
        """How many different people there are, and never more."""
        return max(int(self.persons.sum() + 1e-6), 1)

    def among(self, rate: RateName, *, squared: bool = False) -> Floats:
        """By bin, the weight of the people whom a rate is about."""
        factor = 1.0 if UNLABELLED in _AMONG[rate] else self.stands_for
        return np.asarray(
            (self.weight_squared * factor**2 if squared else self.weight * factor)[_AMONG[rate]].sum(axis=0)
        )

    @property
    def evened(self) -> Floats:
        """``weight``, with the people for whom known outcomes stand moved to them. Each bin keeps its total."""
        known = np.array([self.among("fpr"), self.among("tpr")])
        return np.vstack([known, self.weight[UNLABELLED] - (known - self.weight[:UNLABELLED]).sum(axis=0)])

    def counted(self, rate: RateName, rule: Floats) -> Floats:
        """By bin, the chance that a person counts towards a rate."""
        return 1 - rule if rate == "favourable" and not self.approves else rule

    def rate(self, rate: RateName, rule: Floats) -> float:
        weight = self.among(rate)
        return float(weight @ self.counted(rate, rule) / weight.sum())

    def rate_by_cut(self, rate: RateName) -> Floats:
        taken = _from_the_top(self.among(rate))
        return self.counted(rate, taken / float(taken[0]))

    def cost_by_cut(self, goal: Goal) -> Floats:
        positives = _from_the_top(self.among("tpr"))
        wrong, missed = _from_the_top(self.among("fpr")), positives[0] - positives
        return np.asarray(goal.false_positive_cost * wrong + goal.false_negative_cost * missed)

    def rule(self, cuts: Integers | list[int], shares: Floats | float = 1.0) -> Floats:
        """The rule that uses each cut with a given chance."""
        steps = np.zeros(len(self.edges) + 1)
        np.add.at(steps, cuts, shares)
        # Rounding drops the solver's dust, so that 0.6 reads as 0.6 and a sure decision stays sure.
        return np.asarray(np.round(np.cumsum(steps)[:-1] / steps.sum(), 10).clip(0, 1))

    @cached_property
    def corners(self) -> Integers:
        """The cuts worth mixing: the corners of the ROC curve's convex hull, and today's cut.

        Costs and rates are linear in true and false positives, so any other cut is a mixture of these. People with
        no outcome add a third dimension, and then every cut is kept.
        """
        from scipy.optimize import isotonic_regression

        if self.weight[UNLABELLED].any():
            return np.arange(len(self.edges) + 1)
        weight = self.among("selection")
        sides = (
            isotonic_regression(self.weight[POSITIVE] / weight, weights=weight, increasing=upper).blocks
            for upper in (True, False)
        )
        return np.unique(np.concatenate([*sides, [self.today]])).astype(np.int64)

    def averaged(self, rule: Floats, least: int) -> "Curve":
        """With the outcomes of a few people between two thresholds, today's or the rule's, pooled with the nearest.

        The rates before and after differ by the outcomes of those in between. Now they differ by an average of enough.
        Only the weights change, which every rate is taken from.
        """
        # In millionths, since shares of a person do not add up exactly.
        known = np.append(0, self.persons[:UNLABELLED].sum(axis=0).cumsum() * 1e6).round()
        least *= 10**6
        thresholds = {0, self.today, len(self.edges), *(np.flatnonzero(np.diff(rule)) + 1).tolist()}
        cuts, last = sorted(thresholds), len(self.edges)
        while known[-1] >= least and (thin := [(a, b) for a, b in pairwise(cuts) if 0 < known[b] - known[a] < least]):
            start, stop = thin[0]
            # Staying on one side of today's threshold keeps today's figures exact.
            up = start == 0 or (stop != last and (stop != self.today or start == self.today))
            at = cuts.index(stop if up else start)
            far = cuts[at + 1 if up else at - 1]
            if up:
                cuts[at] = int(np.searchsorted(known, known[start] + least))
            else:
                cuts[at] = int(np.searchsorted(known, known[stop] - least, "right")) - 1
            if (known[far] - known[np.clip(cuts[at], 0, last)]) * (1 if up else -1) < least:
                del cuts[at]
        runs = [
            slice(a, b) for a, b in pairwise(cuts) if any(a < cut < b for cut in thresholds) and known[b] > known[a]
        ]
        sums = {name: getattr(self, name).copy() for name in ("weight", "weight_squared")}
        for run, values in product(runs, sums.values()):
            own = values[:UNLABELLED, run]
            own[:] = np.outer(own.sum(axis=1), own.sum(axis=0)) / own.sum()
        return replace(self, **sums) if runs else self

    def resampled(self, random: np.random.Generator) -> "Curve":
        """Another sample that might have been drawn, by the Bayesian bootstrap, which empties no cell."""
        filled = self.weight > 0
        typical = self.weight_squared[filled] / self.weight[filled]
        weight = np.zeros_like(self.weight)
        weight[filled] = random.gamma(self.weight[filled] / typical, typical)
        return replace(self, weight=weight)


def _from_the_top(by_bin: Floats) -> Floats:
    return np.append(np.cumsum(by_bin[::-1])[::-1], 0.0)


def is_nearly_constant(chance: Floats, weight: Floats) -> bool:
    typical = np.quantile(chance, 0.5, weights=weight, method="inverted_cdf")
    return bool(np.average(np.abs(chance - typical), weights=weight) < _NEARLY_CONSTANT)


def is_random(rule: Floats) -> Mask:
    return (rule > 0) & (rule < 1)
