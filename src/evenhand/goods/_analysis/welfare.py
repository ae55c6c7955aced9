"""The three measures of welfare."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from evenhand.goods._instance import Instance


@dataclass(frozen=True)
class Welfare:
    #: The sum of everybody's values.
    utilitarian: Fraction
    #: The smallest value.
    egalitarian: Fraction
    #: The geometric mean of the values, weighted by entitlement. It is 0 if anybody has nothing.
    nash: float
    #: How many people have something that they value, and the geometric mean among them.
    served: int
    nash_among_served: float


def welfare(instance: Instance, utilities: Sequence[Fraction]) -> Welfare:
    served = [(utility, weight) for utility, weight in zip(utilities, instance.weights, strict=True) if utility]
    total_weight = sum(weight for _, weight in served)
    logarithm = math.fsum(weight / total_weight * math.log(utility) for utility, weight in served)
    # Twelve digits hide the rounding of the logarithms, so that the mean of 9 and 9 is 9.
    mean = float(f"{math.exp(logarithm):.12g}") if served else 0.0
    return Welfare(
        utilitarian=sum(utilities, Fraction(0)),
        egalitarian=min(utilities),
        nash=mean if len(served) == len(utilities) else 0.0,
        served=len(served),
        nash_among_served=mean,
    )
