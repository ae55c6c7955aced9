"""How far a rule's rates in the population may lie from those in the sample, and the risk that it breaks the goal."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc

from evenhand.auditing import RateName
from evenhand.mitigation._curves import Curve
from evenhand.mitigation._goal import Goal
from evenhand.stats import Floats

# A rate that is certain, as under a constant rule, is given a sliver of spread so that it has a beta distribution.
_EDGE = 1e-9
_MOST_CONCENTRATED = 1e10
_NODES = np.linspace(-6, 6, 73)
_MOST_NODES = 1200


@dataclass(frozen=True)
class Estimates:
    """Each array is rate × group. The population's rate is taken to lie about ``centre``, give or take ``error``."""

    sample: Floats
    centre: Floats
    error: Floats
    #: The number of equally weighted people that the rate rests on.
    people: Floats


def estimate(curves: Sequence[Curve], rules: Sequence[Floats], goal: Goal) -> Estimates:
    table = [[_estimate(curve, rule, rate) for curve, rule in zip(curves, rules, strict=True)] for rate in goal.rates]
    return Estimates(*np.moveaxis(np.array(table), -1, 0))


def _estimate(curve: Curve, rule: Floats, rate: RateName) -> tuple[float, float, float, float]:
    """One person is added at each end of the scores (Agresti and Caffo 2000), so that 20 out of 20 is not certain.

    A rule that leaves some decisions to chance varies less between samples than a plain threshold, and is credited
    with that. With sampling weights, the variance is the larger of Kish's and the linearised one.
    """
    weight, squared, chance = curve.among(rate), curve.among(rate, squared=True), curve.counted(rate, rule)
    people = weight.sum() ** 2 / squared.sum()
    sample = weight @ chance / weight.sum()
    ends = chance[[0, -1]]
    centre = (people * sample + ends.sum()) / (people + 2)
    deviation = (chance - centre) ** 2
    spread = max(weight @ deviation / weight.sum(), squared @ deviation / squared.sum())
    variance = (people * spread + ((ends - centre) ** 2).sum()) / (people + 2) / (people + 3)
    return sample, centre, np.sqrt(variance), people


def risk_of_breach(centre: Floats, error: Floats, goal: Goal) -> float:
    """The chance that some pair of groups breaks the goal, when each rate has a beta distribution.

    Groups are independent, and so are the two error rates, which rest on different people. Two limits on
    one rate tend to break together, so taking them as independent errs on the safe side.
    """
    limits = zip(centre, error, goal.bounds, strict=True)
    return 1 - float(np.prod([_chance_within(mean, spread, ratio, gap) for mean, spread, (_, ratio, gap) in limits]))


def _chance_within(centre: Floats, error: Floats, ratio: float, gap: float) -> float:
    """Sum, over narrow cells, the chance that the lowest rate is in the cell and no rate is too far above it."""
    centre = centre.clip(_EDGE, 1 - _EDGE)
    variance = centre * (1 - centre)
    if not error.any():
        return float(ratio * centre.max() - centre.min() <= gap + _EDGE)
    concentration = (variance / np.maximum(error**2, variance / _MOST_CONCENTRATED) - 1).clip(1)
    a, b = (centre * concentration)[:, None], ((1 - centre) * concentration)[:, None]
    nodes = np.unique((centre[:, None] + np.maximum(error, 1e-5)[:, None] * _NODES).clip(0, 1))
    nodes = np.concatenate([[0], nodes[:: 1 + len(nodes) // _MOST_NODES], [1]])
    below = betainc(a, b, nodes)
    ceiling = betainc(a, b, (((nodes[:-1] + nodes[1:]) / 2 + gap) / ratio).clip(0, 1))
    from_start, from_end = ((ceiling - floor).clip(0).prod(axis=0) for floor in (below[:, :-1], below[:, 1:]))
    return float((from_start - from_end).sum())
