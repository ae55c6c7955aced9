"""Optima that counting alone proves. They tend to have far too many ties for a search to get through."""

import math

from evenhand.goods._instance import Held, Instance
from evenhand.goods._rules.nash.product import compare


def is_evidently_best(instance: Instance, held: Held) -> bool:
    """Whether everybody has the most that they could, or one shared valuation is spread as evenly as can be."""
    utilities = instance.utilities(held)
    if utilities == instance.ceilings:
        return True
    values = instance.values[0]
    if instance.constrained or not all(utilities) or (instance.values != values).any() or sum(utilities) < values.sum():
        return False
    step = math.gcd(*values.tolist())
    if not instance.weighted:
        # Somebody has to hold a large good, and whoever holds only that has nothing to spare.
        return all(
            utility - min(utilities) <= step or count == 1
            for utility, count in zip(utilities, held.sum(1), strict=True)
        )
    # The logarithm is concave, so if moving one step of value never helps, no redistribution does.
    return all(
        compare([giver - step, taker + step], [giver, taker], [giver_weight, taker_weight], instance.denominator) <= 0
        for giver, giver_weight in zip(utilities, instance.weights, strict=True)
        for taker, taker_weight in zip(utilities, instance.weights, strict=True)
    )
