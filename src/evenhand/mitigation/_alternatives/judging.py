"""Scores cut at a share, and judged on one part of the people."""

from dataclasses import dataclass

import numpy as np

from evenhand.auditing import Estimate, finite
from evenhand.mitigation._alternatives.result import Standing
from evenhand.stats import Floats, Integers, Mask, auc_difference, divide, growth_of_gap, lowest_ratio, wilson

# The four kinds of people, by the old decision and the new, and which of them each version approves.
_APPROVED = np.array([[[0, 0, 1, 1]], [[0, 1, 0, 1]]], float)


def cut_for(scores: Floats, share: float) -> float:
    """The score that comes nearest to approving a share, with all who have it or more. Ties stay together."""
    distinct, counts = np.unique(scores, return_counts=True)
    return float(distinct[np.abs(np.cumsum(counts[::-1])[::-1] / len(scores) - share).argmin()])


@dataclass(frozen=True, eq=False)
class Part:
    """Some people: their positions, their groups, and their outcomes, which are −1 where unknown."""

    rows: Integers
    group: Integers
    outcome: Integers
    #: The groups that are large enough to count in the ratio.
    compared: Mask
    share: float

    def approved(self, scores: Floats) -> Mask:
        return scores >= cut_for(scores, self.share)

    def _count(self, people: Mask | None = None) -> Floats:
        return np.bincount(self.group, people, len(self.compared)).astype(float)

    def rates(self, scores: Floats) -> Floats:
        return divide(self._count(self.approved(scores)), self._count())

    def ratio(self, scores: Floats) -> float:
        rates = self.rates(scores)[self.compared]
        return float(rates.min() / rates.max()) if rates.max() else 0.0

    def loss(self, before: Floats, after: Floats) -> tuple[float, float, float]:
        """The AUC after, the AUC lost, and that loss's standard error."""
        known = self.outcome >= 0
        old, new, error = auc_difference(before[known], after[known], self.outcome[known] == 1)
        return new, old - new, error

    def gain(self, before: Floats, after: Floats, alpha: float) -> Estimate:
        """How much the ratio rose."""
        kinds = self.group * 4 + 2 * self.approved(before) + self.approved(after)
        people = np.bincount(kinds, minlength=4 * len(self.compared)).reshape(-1, 4)[self.compared].astype(float)
        value, low, high = growth_of_gap(people, _APPROVED, np.ones_like(_APPROVED), alpha, is_ratio=True)
        return Estimate(-float(value), -float(high), -float(low))

    def standing(self, scores: Floats, alpha: float) -> Standing:
        approved, rates, sizes = self.approved(scores), self.rates(scores), self._count()
        groups = int(self.compared.sum())
        low, high, _, _ = lowest_ratio(wilson(rates, sizes, 2 * alpha / (groups * (groups - 1))).take(self.compared))
        deserving = divide(self._count(approved & (self.outcome == 1)), self._count(self.outcome == 1))
        return Standing(
            auc=self.loss(scores, scores)[0],
            ratio=Estimate(self.ratio(scores), low, high),
            approved=float(approved.mean()),
            rates=tuple(map(Estimate.of, zip(*wilson(rates, sizes, alpha), strict=True))),
            # Where only the approved were followed up, those with the outcome are not all known.
            deserving_rates=tuple(finite(rate) if self.outcome.min() >= 0 else None for rate in deserving),
        )
