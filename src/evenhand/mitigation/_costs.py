"""The costs of the two errors, for a user who gave neither."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from evenhand.mitigation._curves import Curve
from evenhand.mitigation._goal import Goal
from evenhand.stats import Floats

#: A rate this far beyond every group's present one is a change for everybody.
MARKED_CHANGE = 0.05
#: A false positive's cost, in false negatives: from a thousandth to a thousand.
_RATIOS = np.array([float(f"{1.1**step:.2g}") for step in range(-72, 73)])


def with_todays_costs(goal: Goal, curves: Sequence[Curve]) -> Goal:
    """Equal costs, unless they would move every group's rate. Then those that select as many people as today.

    A lender who approves a fifth of its applicants has not said that it would as soon approve three fifths.
    """
    sizes = [float(curve.weight.sum()) for curve in curves]
    today = [float(curve.rate_by_cut("selection")[curve.today]) for curve in curves]
    rates = sum(size * _cheapest_rates(curve, goal) for size, curve in zip(sizes, curves, strict=True)) / sum(sizes)
    usual = (np.asarray(rates) >= min(today) - MARKED_CHANGE) & (rates <= max(today) + MARKED_CHANGE)
    if usual[_RATIOS == 1].all() or not usual.any():
        return goal
    distance = np.where(usual, np.abs(rates - fmean(today, sizes)), np.inf)
    nearest = _RATIOS[distance == distance.min()]
    return replace(goal, false_positive_cost=float(nearest[len(nearest) // 2]), costs_implied=True)


def _cheapest_rates(curve: Curve, goal: Goal) -> Floats:
    """The group's selection rate at its least costly threshold, for each ratio of costs."""
    wrong = curve.cost_by_cut(replace(goal, false_positive_cost=1, false_negative_cost=0))
    missed = curve.cost_by_cut(replace(goal, false_positive_cost=0, false_negative_cost=1))
    return np.asarray(curve.rate_by_cut("selection")[(_RATIOS[:, None] * wrong + missed).argmin(axis=1)])
