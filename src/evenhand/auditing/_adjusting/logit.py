"""The gap in the favourable decision at the same controls, by a logit. Each step of Newton's method is one pass."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from evenhand.auditing._adjusting.controls import Control, Regressors
from evenhand.auditing._adjusting.design import AdjustedGap, Basis, Design, unadjusted
from evenhand.auditing._rates import Estimate, estimates
from evenhand.auditing._settings import STEADY_GROUP
from evenhand.auditing._tally import Grouping
from evenhand.stats import Floats, Mask, critical_z, difference, special, wilson
from evenhand.tables import Summable, Term

#: A fit that has a maximum reaches it in fewer steps than the first. With a penalty, every fit has one.
_STEPS, _PENALISED_STEPS = 16, 80
#: Beyond these log odds, a chance is within 1e-13 of certain.
_CERTAIN = 30.0
#: With fewer people than this on either side of the decision, a group's gap is far from normal.
_FEW_EVENTS = 10
_NO_FIGURES: dict[str, Any] = {"odds_ratio": Estimate(), "separated": False}


@dataclass(frozen=True)
class Adjusted:
    """An audit's controls, and each breakdown's gaps by its columns."""

    controls: tuple[Control, ...]
    gaps: Mapping[tuple[str, ...], list[AdjustedGap]]


def adjusted_rates(
    rows: Summable, regressors: Regressors, grouping: Grouping, reference: int | None, alpha: float
) -> list[AdjustedGap]:
    if (settled := unadjusted(grouping, reference, _NO_FIGURES)) is not None:
        return settled
    assert reference is not None
    favoured = rows.table.decision == (rows.table.direction == "approve")
    design = Design(rows, regressors, grouping, reference, [rows.of_cell(favoured * 1.0)])
    rates = wilson(design.means[:, -1].clip(0, 1), design.sizes.clip(1e-9), alpha)
    before = estimates(
        difference(rates, rates.take(reference)),
        [None if n and design.weight[reference] else "no_people" for n in design.weight],
    )
    fit = _Logit(design, favoured) if any(each.is_enough for each in design.overlaps.values()) else None
    # A number that only the approved have leaves nobody refused in the regression.
    one_sided = np.unique(favoured[design.by_cell[:, 0] > 0]).size < np.unique(favoured[design.known]).size

    def result(group: int) -> AdjustedGap:
        if fit is None or not design.overlaps[group].is_enough:
            return design.result(group, "no_overlap", before[group], figures=_NO_FIGURES)
        if one_sided or not fit.basis.tells_apart(group, design.reference):
            return design.result(group, "decided_by_controls", before[group], figures=_NO_FIGURES)
        gap, odds_ratio = fit.effect(group, alpha)
        parts = _scaled(design.parts(group), (before[group].value or 0) - (gap.value or 0))
        figures = {"odds_ratio": odds_ratio, "separated": fit.is_penalised(group)}
        return design.result(group, gap, before[group], parts=parts, figures=figures)

    return list(map(result, design.others))


def _scaled(parts: dict[str, float], total: float) -> dict[str, float]:
    """A linear fit's parts, with what they miss of the logit's total shared out by their size."""
    rest, size = total - sum(parts.values()), sum(map(abs, parts.values()))
    return {
        column: part + rest * (abs(part) / size if size > 1e-12 else 1 / len(parts)) for column, part in parts.items()
    }


def _chance(log_odds: Term) -> Term:
    return 1 / ((0 - log_odds.clip(-_CERTAIN, _CERTAIN)).exp() + 1)


class _Logit:
    """The fit by maximum likelihood, where there is one. Separation is met in three ways, the mildest first.

    A category in which everybody has the same decision says nothing of the groups, and is set aside. A group in which
    everybody has gets half a person with each decision, as in Haldane's correction. If the fit still runs off, every
    coefficient gets the like: the log-F(1, 1) prior of Greenland and Mansournia (2015).
    """

    def __init__(self, design: Design, favoured: Mask) -> None:
        self._design, self._favoured = design, design.rows.of_cell(favoured * 1.0)
        #: Makes the mean weight 1.
        self._unit = design.people.sum() / design.weight.sum()
        weight, live = design.by_cell[:, 0], design.by_cell[:, 0] > 0
        while True:
            hits, misses = (design.by_column(weight * live * side) for side in (favoured, ~favoured))
            pure = (hits == 0) | (misses == 0)
            if not (aside := live & pure[design.index[1:]].any(axis=0)).any():
                break
            live &= ~aside
        self._live = Term.of(1) if live.all() else design.rows.of_cell(live)
        self._events = np.minimum(hits, misses)[: design.groups] / design.weight.clip(1e-300) * design.sizes

        gram = design.products if live.sum() == np.count_nonzero(weight) else design.gram([], where=self._live)[1]
        gram = gram[: design.size, : design.size]
        self.basis = Basis(gram)
        kept, totals = self.basis.kept, np.diag(gram).clip(1e-300)
        self._pure = (pure & kept[: len(pure)])[: design.groups]
        pure_groups = np.flatnonzero(self._pure)
        prior = gram[pure_groups] / totals[pure_groups, None] * kept
        self._runs_off = kept.any() and not self._maximise(prior, _STEPS)
        if self._runs_off:
            whole = gram[: design.groups].sum(axis=0)
            people = whole[: design.groups].sum()
            spread = np.sqrt((totals / people - (whole / people) ** 2).clip(0))
            steps = np.diag(np.where(np.arange(design.size) < design.first_number, 1, spread))
            steps[: design.groups, design.reference] -= 1
            self._maximise(np.vstack([prior, steps[kept] * kept]), _PENALISED_STEPS)

    def is_penalised(self, group: int) -> bool:
        return bool(self._runs_off or self._pure[[group, self._design.reference]].any())

    def _maximise(self, prior: Floats, steps: int) -> bool:
        """Each row of ``prior`` is an imagined person, half favoured."""
        design, kept = self._design, self.basis.kept
        self._fitted, step, best = np.zeros(design.size), np.zeros(design.size), -math.inf
        reach = np.sqrt(np.diag(design.products)[: design.size] / design.weight.sum())
        reach[: design.first_number] = 1
        for _ in range(steps):
            likelihood, slope, curvature = self._at(self._fitted + step, prior)
            if likelihood < best - 1e-9 * abs(best):
                step /= 2
                continue
            self._fitted, best = self._fitted + step, likelihood
            scale = np.sqrt(np.outer(*[np.diag(curvature)[kept]] * 2))
            self._covariance = np.zeros_like(curvature)
            steady = curvature[kept][:, kept] / scale + 1e-13 * np.eye(kept.sum())
            self._covariance[np.ix_(kept, kept)] = np.linalg.inv(steady) / scale
            step = self._covariance @ slope
            if np.abs(step * reach).max() < 1e-6:
                self._fitted += step
                return True
        return False

    def _at(self, coefficients: Floats, prior: Floats) -> tuple[float, Floats, Floats]:
        """The log likelihood, its gradient, and its curvature."""
        design, size = self._design, self._design.size
        log_odds = design.linear(coefficients)
        chance, extent = _chance(log_odds), abs(log_odds)
        variance = chance * (1 - chance)
        likelihood = self._favoured * log_odds - log_odds.clip(0) - ((0 - extent.clip(high=700)).exp() + 1).log()
        further = [(self._favoured - chance) / variance, likelihood / variance]
        sums, gram = design.gram(further, times=variance, where=self._live)
        imagined = prior @ coefficients
        theirs = special().expit(imagined)
        return (
            self._unit * sums[:, -1].sum() + (imagined / 2 - np.logaddexp(0, imagined)).sum(),
            self._unit * gram[:size, size] + prior.T @ (0.5 - theirs),
            self._unit * gram[:size, :size] + prior.T * (theirs * (1 - theirs)) @ prior,
        )

    def effect(self, group: int, alpha: float) -> tuple[Estimate, Estimate]:
        """The average marginal effect of the group over everybody, by the delta method, and its odds ratio."""
        design, reference, fitted = self._design, self._design.reference, self._fitted
        total, contrast = design.weight.sum(), design.contrast(group)
        rest = design.linear(fitted * (np.arange(design.size) >= design.groups))
        own, other = _chance(rest + fitted[group]), _chance(rest + fitted[reference])
        own_slope, other_slope = own * (1 - own), other * (1 - other)
        gap, slope = own - other, own_slope - other_slope
        terms = [gap, gap * gap, own_slope, other_slope, slope, *(slope * number for number in design.numbers)]
        sums = design.cell_sums(terms, where=self._live)[0] / total
        value, square, as_own, as_other = sums[:, :4].sum(axis=0).tolist()
        gradient = np.append(design.by_column(sums[:, 4]), sums[:, 5:].sum(axis=0))
        gradient[: design.groups] = 0
        gradient[[group, reference]] = as_own, -as_other

        few = self.is_penalised(group) or self._events[[group, reference]].min() < _FEW_EVENTS
        variances, critical = self._variances(group, [gradient, contrast], alpha, few=few)
        # Where the controls all but decide, who happens to be in the table matters more than the coefficients do.
        variances[0] += self._runs_off * max(square - value**2, 0) / design.sizes.sum()
        margin, log_margin = (critical * np.sqrt(variances.clip(0))).tolist()
        ends = [value - margin, value + margin]
        if few:
            # The effect at each end of the odds ratio's interval, by moving the group that is less well known.
            moves_own = self._events[group] <= self._events[reference]
            moved = [
                _chance(rest + (fitted[group if moves_own else reference] + by)) for by in (-log_margin, log_margin)
            ]
            gaps = [each - other if moves_own else own - each for each in moved]
            ends += (design.cell_sums(gaps, where=self._live)[0].sum(axis=0) / total).tolist()
        odds = np.exp((contrast @ fitted + np.array([0, -log_margin, log_margin])).clip(-700, 700))
        return Estimate(value, max(min(ends), -1), min(max(ends), 1)), Estimate(*odds.tolist())

    def _variances(self, group: int, directions: list[Floats], alpha: float, *, few: bool) -> tuple[Floats, float]:
        """The model's own, or with weights or repeated rows the sandwich's. Then the multiple for an interval."""
        design, table, pair = self._design, self._design.rows.table, [group, self._design.reference]
        own = np.array([each @ self._covariance @ each for each in directions])
        if not (table.weight_column or table.repeats):
            return own, critical_z(alpha)
        residual = (self._favoured - _chance(design.linear(self._fitted))) * self._unit
        influence = [design.linear(self._covariance @ each) * residual for each in directions]
        found = np.diag(design.rows.spread(influence, where=design.where & self._live).products.sum(axis=0))
        sizes = design.sizes[pair]
        if few or sizes.min() < STEADY_GROUP:
            found = np.maximum(found, own * (self._unit * design.weight[pair] / sizes).max())
        return found.copy(), float(special().stdtrit(design.freedom()[group, design.reference], 1 - alpha / 2))
