"""The gap in an amount at the same controls, by least squares with HC2 errors."""

from dataclasses import dataclass, replace

import numpy as np

from evenhand.auditing._adjusting.design import Basis, Design
from evenhand.auditing._settings import STEADY_GROUP
from evenhand.stats import Bounds, Floats, special
from evenhand.tables import Term

#: Past so many rows, the numbers' share of each row's leverage is too small to work out.
_EXACT_LEVERAGE = 50_000
#: In a smaller group, skewed amounts give a low mean and a low spread together too often for HC2.
_SKEW_FADES = 200


@dataclass(frozen=True, eq=False)
class Contrasts:
    """Each group less the reference, and for every two groups the variance of their gap and its degrees of freedom."""

    value: Floats
    variance: Floats
    freedom: Floats
    #: The classical variance, where either group is small enough to have missed its own long tail.
    least_variance: Floats

    def cautious(self) -> "Contrasts":
        """As a verdict takes them."""
        return replace(self, variance=np.maximum(self.variance, self.least_variance))

    def gaps(self, alpha: float, growth: float = 1) -> Bounds:
        """Each group less each other, imagining ``growth`` times the people."""
        gap = np.subtract.outer(self.value, self.value)
        margin = special().stdtrit(self.freedom * growth, 1 - alpha / 2) * np.sqrt(self.variance / growth)
        return Bounds(gap, gap - margin, gap + margin)


def contrasts(design: Design) -> list[Contrasts]:
    """For each of the outcomes that the design was made with."""
    groups, others, inverse = design.groups, design.others, design.basis.inverse
    inflation = _inflation(design)
    pulls = [design.linear(inverse @ design.contrast(group)) * inflation for group in others]
    residuals = [
        outcome - design.linear(fit) for outcome, fit in zip(design.outcomes, design.coefficients.T, strict=True)
    ]
    influence = [pull * residual for residual in residuals for pull in pulls]
    spread = design.rows.spread(influence, where=design.where).products.sum(axis=0)

    people = design.people.sum()
    units = [
        np.where(design.sizes < few, design.weight / design.sizes.clip(1), 0) for few in (STEADY_GROUP, _SKEW_FADES)
    ]
    found = []
    for at, fit in enumerate(design.coefficients.T):
        robust, own = np.zeros((groups, groups)), slice(at * len(others), (at + 1) * len(others))
        robust[np.ix_(others, others)] = spread[own, own]
        products, spare = design.products[design.size + at], people - design.basis.kept.sum()
        explained = fit @ products[: design.size]
        # A fit with no people to spare is perfect, and says nothing of the noise.
        squares = max(products[design.size + at] - explained * (spare > 0), 0)
        noise = squares / design.weight.sum() * people / max(spare, 1)
        # A few people may happen to be alike, so their variance is at least everybody's.
        floor, least = (noise * np.maximum.outer(unit, unit) * _of_gaps(inverse[:groups, :groups]) for unit in units)
        value = fit[:groups] - fit[design.reference]
        found.append(Contrasts(value, np.maximum(_of_gaps(robust), floor).clip(0), design.freedom(), least))
    return found


def _of_gaps(covariance: Floats) -> Floats:
    return np.asarray(np.add.outer(np.diag(covariance), np.diag(covariance)) - 2 * covariance)


def _inflation(design: Design) -> Term:
    """One over the root of one less each row's leverage. That of a person's several rows is at least their share."""
    rows, root, start = design.rows, design.basis.root, design.first_number
    inverse = root[:start, :start].T @ root[:start, :start]
    of_cell = np.asarray(sum(inverse[one, other] for one in design.index for other in design.index))
    if rows.table.repeats:
        return rows.of_cell((1 - 1 / design.sizes.clip(2))[design.index[0]] ** -0.5) * _alone(design, of_cell, 0.5)
    return _alone(design, of_cell, 1e-9)


def _alone(design: Design, of_cell: Floats, least: float) -> Term:
    exact = design.people.sum() <= _EXACT_LEVERAGE
    of_numbers = [design.linear(row) for row in design.basis.root[design.first_number :]] if exact else []
    if not (of_numbers or design.rows.table.weight_column):
        return design.rows.of_cell((1 - of_cell).clip(least) ** -0.5)
    leverage = Term.sum([design.rows.of_cell(of_cell), *(each * each for each in of_numbers)]) * design.rows.weight
    return 1 / (1 - leverage).clip(least).sqrt()


def explained_at_reference(design: Design) -> dict[int, float | None]:
    """The part of each gap that the controls explain at the reference's own slopes (Oaxaca 1973; Blinder 1973).

    None where the reference alone lacks a slope that is needed, as for a category that it has nobody in.
    """
    size, reference = design.size, design.reference
    own = design.rows.of_cell(design.index[0] == reference)
    gram = design.gram(design.outcomes[:1], where=own)[1]
    inverse = Basis(gram[:size, :size]).inverse
    found: dict[int, float | None] = {}
    for group in design.others:
        apart = (design.means[group] - design.means[reference])[:size] * (np.arange(size) >= design.groups)
        known = np.allclose(gram[:size, :size] @ inverse @ apart, apart, atol=1e-6 * (np.abs(apart).max() + 1e-300))
        found[group] = float(apart @ inverse @ gram[:size, size]) if known else None
    return found
