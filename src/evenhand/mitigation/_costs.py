"""Whether equal costs will do, for a user who gave none."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._curves import Curve
from evenhand.mitigation._goal import Goal
from evenhand.spelling import flag
from evenhand.stats import Floats

#: A rate this far beyond every group's present one is another business, and no mend of a gap.
_UPHEAVAL = 0.2
#: So is one that leaves the rarer decision this share of the people who have it today, as in flagging nobody.
_VANISHING = 0.1
#: A false positive's cost, in false negatives: from a thousandth to a thousand.
_RATIOS = np.array([float(f"{1.1**step:.2g}") for step in range(-72, 73)])


def check_equal_costs(goal: Goal, curves: Sequence[Curve], rules: Sequence[Floats], *, flags: bool) -> None:
    """A lender who approves a fifth of its applicants has not said that it would as soon approve three fifths."""
    sizes = [float(curve.weight.sum()) for curve in curves]
    today = [float(curve.rate_by_cut("selection")[curve.today]) for curve in curves]
    before = fmean(today, sizes)

    def is_near(rate: float) -> bool:
        vanishes = rate < _VANISHING * before or 1 - rate < _VANISHING * (1 - before)
        return min(today) - _UPHEAVAL <= rate <= max(today) + _UPHEAVAL and not vanishes

    after = fmean([curve.rate("selection", rule) for curve, rule in zip(curves, rules, strict=True)], sizes)
    if is_near(after):
        return
    cheapest = np.average([_cheapest_rates(curve, goal) for curve in curves], axis=0, weights=sizes)
    # Where the criterion alone moves the rate, other costs would not help.
    if is_near(cheapest[_RATIOS == 1][0]):
        return
    distance = np.abs(cheapest - before)
    nearest = _RATIOS[distance == distance.min()]
    keyword = "false_refusal_cost" if flags else "false_approval_cost"
    message = msg(
        "If both mistakes cost the same, the best policy takes the favourable rate from {before:.0%} to {after:.0%} "
        "of all people. Say what they cost: {flag} {cost} keeps nearest to today's rate, and 1 makes them equal.",
        before=1 - before if flags else before,
        after=1 - after if flags else after,
        flag=flag(keyword),
        cost=f"{nearest[len(nearest) // 2]:g}",
    )
    raise InputError(message, keyword)


def _cheapest_rates(curve: Curve, goal: Goal) -> Floats:
    """The group's selection rate at its least costly threshold, for each ratio of costs."""
    wrong = curve.cost_by_cut(replace(goal, false_positive_cost=1, false_negative_cost=0))
    missed = curve.cost_by_cut(replace(goal, false_positive_cost=0, false_negative_cost=1))
    return np.asarray(curve.rate_by_cut("selection")[(_RATIOS[:, None] * wrong + missed).argmin(axis=1)])
