"""Each group's mean of a term, with an interval that holds for a few people and skewed amounts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evenhand.auditing._repeats import effective_size
from evenhand.auditing._tally import Grouping
from evenhand.stats import Bounds, Floats, add_up, clopper_pearson, divide, special
from evenhand.tables import Summable, Term

#: Keeps the limits of a single person's mean, and their squares, finite.
_WIDEST_LOG = 40.0


@dataclass(frozen=True, eq=False)
class Means:
    """A group that has nobody has NaN for its mean."""

    value: Floats
    #: The variance of one person's amount, and how many independent people of equal weight the group is worth.
    variance: Floats
    size: Floats
    weight: Floats
    #: Whether all the amounts are on one side of 0, and so likely to be skewed away from it.
    one_sided: bool

    @cached_property
    def pooled(self) -> float:
        """The variance within groups: as a share of each one's squared mean, where amounts are on one side of 0."""
        there = self.weight > 0
        value, variance, size = self.value[there], self.variance[there], self.size[there]
        if not there.any():
            return 0.0
        overall = np.average(value, weights=size)
        between = np.average((value - overall) ** 2, weights=size)
        if self.one_sided:
            between, variance = between / (overall**2 or 1), variance / (value**2 + (value == 0))
        freedom = (size - 1) * ((value != 0) | (not self.one_sided))
        # With one imagined person from another group, since a handful may all have the same amount by chance.
        return float((variance @ freedom + between) / (freedom.sum() + 1))

    def bounds(self, alpha: float, growth: float = 1) -> Bounds:
        """Student's interval, on the log of the mean if it is one-sided. No group's spread is below the pooled one."""
        size = self.size.clip(1) * growth
        multiple = special().stdtrit(np.maximum(size - 1, 1), 1 - alpha / 2) / np.sqrt(size)
        if not self.one_sided:
            margin = multiple * np.sqrt(np.maximum(self.variance, self.pooled))
            return Bounds(self.value, self.value - margin, self.value + margin)
        relative = np.fmax(divide(self.variance, self.value**2), self.pooled)
        factor = np.exp(np.minimum(multiple * np.sqrt(relative), _WIDEST_LOG))
        # A group of zeros may have as many others as chance allows, each as large as the amounts elsewhere.
        elsewhere = np.nan_to_num(self.value) @ self.weight / max(self.weight[self.value != 0].sum(), 1e-300)
        unseen = clopper_pearson(np.zeros(len(size)), size, alpha).high * elsewhere * (1 + self.pooled)
        ends = self.value / factor, np.where(self.value == 0, unseen, self.value * factor)
        return Bounds(self.value, np.minimum(*ends), np.maximum(*ends))

    def scaled(self, factor: float) -> "Means":
        return replace(self, value=self.value * factor, variance=self.variance * factor**2)


def means(rows: Summable, grouping: Grouping, terms: Sequence[Term], where: Term) -> list[Means]:
    """Two passes: one for the means, and one for the spread about them."""
    count, table, group = len(grouping.groups), rows.table.with_rows_agreeing(), rows.of_cell(grouping.of_cell)
    weight, *sums = rows.add_up([1, *terms, *map(abs, terms)], by=group, where=where).dense(count).sums.T
    everybody, squared = (add_up(grouping.of_cell, each, count) for each in (table.weight, table.weight_squared))
    size = effective_size(everybody, squared) * np.nan_to_num(divide(weight, everybody))
    values = [divide(total, weight) for total in sums[: len(terms)]]
    apart = [
        term - rows.of_cell(np.nan_to_num(value)[grouping.of_cell]) for term, value in zip(terms, values, strict=True)
    ]
    spread = rows.spread(apart, by=group, where=where).dense(count).products
    return [
        Means(
            value,
            np.nan_to_num(divide(spread[:, at, at], weight**2)) * size**2 / np.maximum(size - 1, 1),
            size,
            weight,
            one_sided=bool(sums[len(terms) + at].sum() <= abs(sums[at].sum()) * (1 + 1e-12)),
        )
        for at, value in enumerate(values)
    ]
