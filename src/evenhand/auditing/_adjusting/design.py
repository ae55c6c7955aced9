"""A regression on groups and controls, known only by its sums of products.

Its columns are a 0/1 column for each group, one for each category of each control, and then the numbers. The groups
and categories are the same throughout a cell, so their products come from sums by cell.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing._adjusting.controls import Regressors
from evenhand.auditing._rates import Estimate, Reason
from evenhand.auditing._repeats import effective_size
from evenhand.auditing._tally import Group, Grouping
from evenhand.stats import Floats, divide
from evenhand.tables import Summable, Term

#: Every two groups have a covariance, which is a sum of its own.
MOST_GROUPS = 100
#: A column adds nothing if the earlier ones leave less than this share of its sum of squares.
_ALIASED = 1e-10
#: Two groups overlap if each has at least this share of the smaller one's people within reach of the other.
_OVERLAP = 0.25


@dataclass(frozen=True)
class Overlap:
    """The people of a group and of the reference, and how many of each have anybody in the other to compare with."""

    people: int
    comparable: int
    reference_people: int
    reference_comparable: int

    @property
    def is_enough(self) -> bool:
        least = max(_OVERLAP * min(self.people, self.reference_people), 1)
        return min(self.comparable, self.reference_comparable) >= least


@dataclass(frozen=True, kw_only=True)
class AdjustedGap:
    """A group less the reference: as they are, and at the same controls. Without a ``gap``, its reason says why."""

    group: Group
    reference: Group
    gap: Estimate
    #: Everybody in the regression, which leaves out those who lack a group or a number.
    people: int = 0
    overlap: Overlap | None = None
    before: Estimate = field(default_factory=Estimate)
    #: How much of ``before`` each control accounts for. With ``gap`` they add up to it.
    parts: dict[str, float] = field(default_factory=dict)
    #: Controls that the others, or the groups, already determine.
    redundant: tuple[str, ...] = ()
    #: Further figures of this kind of regression, by their names in JSON.
    figures: dict[str, Any] = field(default_factory=dict)

    def to_dict(self) -> dict[str, Any]:
        return {
            "group": list(self.group),
            "reference": list(self.reference),
            "gap": self.gap.to_dict(),
            **{name: each.to_dict() if isinstance(each, Estimate) else each for name, each in self.figures.items()},
            "people": self.people,
            "before": self.before.to_dict(),
            "parts": [{"control": column, "value": value} for column, value in self.parts.items()],
            "redundant": list(self.redundant),
            "overlap": self.overlap and dict(vars(self.overlap)),
        }


class Basis:
    """The columns of a Gram matrix that the earlier ones do not determine, and the matrix's inverse over them."""

    def __init__(self, gram: Floats) -> None:
        size = len(gram)
        factor, self.kept = np.zeros((size, size)), np.zeros(size, bool)
        for at in range(size):
            left = gram[at:, at] - factor[at:, :at] @ factor[at, :at]
            if left[0] > _ALIASED * gram[at, at]:
                factor[at:, at], self.kept[at] = left / np.sqrt(left[0]), True
        #: The inverse of the Cholesky factor. Like the inverse, it is 0 in the columns that are not kept.
        self.root = np.zeros((size, size))
        scale = np.sqrt(np.diag(gram)[self.kept])
        self.root[np.ix_(self.kept, self.kept)] = (
            np.linalg.inv(factor[self.kept][:, self.kept] / scale[:, None]) / scale
        )
        self.inverse = self.root.T @ self.root
        self._gram = gram

    def tells_apart(self, one: int, other: int) -> bool:
        """Whether no column that was left out could stand in for the difference between these two."""
        made_of = (self.inverse[one] - self.inverse[other]) @ self._gram[:, ~self.kept]
        diagonal = np.diag(self._gram)
        typical = np.sqrt(diagonal[~self.kept] / max(diagonal[one] + diagonal[other], 1e-300))
        return bool(self.kept[one] and self.kept[other] and (np.abs(made_of) <= 1e-6 * typical).all())


class Design:
    """One breakdown's regression, with the least-squares fit of some outcomes, each measured from a typical value."""

    def __init__(
        self, rows: Summable, regressors: Regressors, grouping: Grouping, reference: int, outcomes: Sequence[Term]
    ) -> None:
        self.rows, self.grouping, self.reference, self.outcomes = rows, grouping, reference, outcomes
        self.groups = sum(None not in group for group in grouping.groups)
        self.known = grouping.of_cell < self.groups
        self.where = regressors.complete & (Term.of(1) if self.known.all() else rows.of_cell(self.known))
        self.numbers = [term - centre for term, centre in regressors.numbers.values()]
        #: Each cell's columns that are 1: its group's, then a category's for each control.
        index, self.spans, start = [np.where(self.known, grouping.of_cell, 0)], dict[str, slice](), self.groups
        for column, codes in regressors.codes.items():
            index.append(start + codes)
            self.spans[column] = slice(start, start := start + int(codes.max()) + 1)
        self.index, self.first_number = np.array(index), start
        self.spans |= {column: slice(at, at + 1) for at, column in enumerate(regressors.numbers, start)}
        self.spans = {control.column: self.spans[control.column] for control in regressors.controls}
        self.size = start + len(self.numbers)
        self.group = rows.of_cell(self.index[0])
        self._cell = rows.of_cell(np.arange(len(rows.table)))

        #: The outcomes follow the columns in ``by_cell`` and ``products``.
        self.by_cell, self.products = self.gram(outcomes)
        self.basis = Basis(self.products[: self.size, : self.size])
        self.coefficients = self.basis.inverse @ self.products[: self.size, self.size :]
        self.weight = np.diag(self.products)[: self.groups]
        #: Groups × (columns, then outcomes).
        self.means = np.nan_to_num(divide(self.products[: self.groups], self.weight[:, None]))

    def cell_sums(
        self, terms: Sequence[Term | float], *, products: Literal["total"] | None = None, **how: Term
    ) -> tuple[Floats, Floats]:
        """Cells × terms, and the products of the terms over all cells."""
        where = self.where & how.pop("where", Term.of(1))
        found = self.rows.add_up(
            terms, by=self._cell, where=where, times=how.get("times", Term.of(1)), products=products
        )
        return found.dense(len(self.rows.table)).sums, found.products.sum(axis=0)

    def by_column(self, values: NDArray[Any]) -> Floats:
        """A figure of each cell, added up for each group and category."""
        return np.bincount(self.index.ravel(), np.tile(values, len(self.index)), self.first_number).astype(float)

    def gram(self, further: Sequence[Term], **how: Term) -> tuple[Floats, Floats]:
        """Each cell's sums of 1, the numbers and some further terms; and the products of all the columns and those."""
        sums, products = self.cell_sums([1, *self.numbers, *further], products="total", **how)
        start = self.first_number
        gram = np.zeros((self.size + len(further),) * 2)
        for one, other in product(self.index, repeat=2):
            np.add.at(gram, (one, other), sums[:, 0])
        for at, values in enumerate(sums.T[1:], start):
            gram[:start, at] = gram[at, :start] = self.by_column(values)
        gram[start:, start:] = products[1:, 1:]
        return sums, gram

    def linear(self, coefficients: Floats) -> Term:
        """Each row's columns, multiplied by these and added up."""
        slopes = coefficients[self.first_number :].tolist()
        of_numbers = (number * slope for number, slope in zip(self.numbers, slopes, strict=True) if slope)
        return Term.sum([self.rows.of_cell(coefficients[self.index].sum(axis=0)), *of_numbers])

    def contrast(self, group: int) -> Floats:
        return np.asarray((np.arange(self.size) == group) - 1.0 * (np.arange(self.size) == self.reference))

    @cached_property
    def others(self) -> list[int]:
        return [group for group in range(self.groups) if group != self.reference]

    @cached_property
    def overlaps(self) -> dict[int, Overlap]:
        """Somebody is comparable if the other group has each of their categories, and reaches their score.

        That is Fisher's linear discriminant, the mix of the controls that best tells the two groups apart. It stands
        in for the propensity score in the usual test of common support.
        """
        rows, reference, group_of = self.rows, self.reference, self.index[0]
        directions = [self.basis.inverse @ self.contrast(group) for group in self.others]
        scores = [self.linear(each * (np.arange(self.size) >= self.groups)) for each in directions]
        ends = rows.add_up(scores, by=self.group, where=self.where, extremes=True).dense(self.groups)
        tests = []
        for at, (group, score) in enumerate(zip(self.others, scores, strict=True)):
            in_both = (self.products[group, : self.size] > 0) & (self.products[reference, : self.size] > 0)
            low, high = np.nan_to_num([ends.low[[group, reference], at], ends.high[[group, reference], at]])
            # The scores are in units of one over a weight, and equal ones may differ in their last digits.
            dust = 1e-9 * max(self.basis.inverse[group, group], np.abs([low, high]).max())
            within = (score >= low.max() - dust) & (score <= high.min() + dust)
            shared = in_both[self.index[1:]].all(axis=0) & self.basis.tells_apart(group, reference)
            tests.append(within & rows.of_cell(shared & np.isin(group_of, [group, reference])))
        counted = rows.add_up([1, *tests], by=self.group, where=self.where, weighted=False).dense(self.groups)
        people = np.round(counted.sums).astype(int).tolist()
        return {
            group: Overlap(people[group][0], people[group][at], people[reference][0], people[reference][at])
            for at, group in enumerate(self.others, 1)
        }

    @cached_property
    def people(self) -> Floats:
        """Each group's rows in the regression."""
        people = np.zeros(self.groups)
        for group, overlap in self.overlaps.items():
            people[[group, self.reference]] = overlap.people, overlap.reference_people
        return people

    @cached_property
    def sizes(self) -> Floats:
        """How many independent people of equal weight each group is worth, at the least."""
        table = self.rows.table.with_rows_agreeing()
        people, weight, squared = (
            self.by_column(values * self.known)[: self.groups]
            for values in (table.people, table.weight, table.weight_squared)
        )
        return np.asarray(effective_size(weight, squared) * np.nan_to_num(divide(self.people, people)))

    def freedom(self) -> Floats:
        """The degrees of freedom of each two groups' gap: Bell and McCaffrey's (2002), were the controls balanced."""
        people, sizes = self.people.sum(), self.sizes.clip(1)
        left = max(people - self.basis.kept.sum(), 0) / max(people - np.count_nonzero(self.people), 1)
        noise = 1 / (sizes**2 * np.maximum((sizes - 1) * left, 1e-3))
        return np.asarray(np.maximum(np.add.outer(1 / sizes, 1 / sizes) ** 2 / np.add.outer(noise, noise), 1))

    def parts(self, group: int) -> dict[str, float]:
        """Each control's slopes times the groups' difference in it (Gelbach 2016), for the first outcome."""
        by_column = (self.means[group] - self.means[self.reference])[: self.size] * self.coefficients[:, 0]
        return {column: float(by_column[span].sum()) + 0.0 for column, span in self.spans.items()}

    def result(self, group: int, gap: Estimate | Reason, before: Estimate, **found: Any) -> AdjustedGap:
        return AdjustedGap(
            group=self.grouping.groups[group],
            reference=self.grouping.groups[self.reference],
            gap=gap if isinstance(gap, Estimate) else Estimate(reason=gap),
            people=int(self.people.sum()),
            overlap=self.overlaps[group],
            before=before,
            redundant=tuple(column for column, span in self.spans.items() if not self.basis.kept[span].any()),
            **found,
        )


def unadjusted(grouping: Grouping, reference: int | None, figures: dict[str, Any]) -> list[AdjustedGap] | None:
    """The answer for a breakdown that has too few groups for a regression, or too many. Otherwise None."""
    known = [group for group in grouping.groups if None not in group]
    if reference is None or len(known) < 2:
        return []
    gap, against = Estimate(reason="too_many_groups"), grouping.groups[reference]
    refused = (
        AdjustedGap(group=group, reference=against, gap=gap, figures=figures) for group in known if group != against
    )
    return list(refused) if len(known) > MOST_GROUPS else None
