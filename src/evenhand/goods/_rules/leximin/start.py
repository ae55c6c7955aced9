"""A good allocation at once, and a ceiling on the smallest value."""

import numpy as np
from numpy.typing import NDArray

from evenhand.goods._clock import Clock
from evenhand.goods._even_split import even_out
from evenhand.goods._instance import Held, Instance
from evenhand.goods._rules.leximin.levels import keep_better, next_ceiling, ranked_values
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.trading import Side, trade

_ROUNDS_OF_WEIGHING = 300


def start(search: Search) -> int:
    """Put a first allocation in the search, and return a bound on the smallest value."""
    instance, clock = search.instance, search.clock
    search.held = poorest_first(instance, search.held)
    ceiling = next_ceiling(search, [])
    with clock.allow(clock.left / 2):
        if not instance.constrained and instance.values.dtype != object and ranked_values(search, search.held)[0]:
            weighed, ceiling = _weigh(instance, ceiling, clock)
            for held in (weighed, search.held.copy()):
                with clock.allow(clock.left / 2):
                    trade(instance.values, held, _merit, clock)
                keep_better(search, held & instance.wanted)
        for evener in even_out(instance, search.held, clock):
            keep_better(search, evener)
    search.set_ratio(ranked_values(search, search.held)[0] / ceiling if ceiling else 1.0)
    return ceiling


def _weigh(instance: Instance, ceiling: int, clock: Clock) -> tuple[Held, int]:
    """Give each good to whoever values it most, by weights that rise for those who end with little.

    At any weights, that gives the largest weighted mean of the values, and so a lower ceiling on the smallest. No
    good needs to count for more than that ceiling.
    """
    values, goods = instance.values.astype(float), np.flatnonzero(instance.wanted.any(0))
    weights = 1 / values.sum(1)
    for done in range(_ROUNDS_OF_WEIGHING):
        clock.tick()
        values = np.minimum(values, ceiling)
        owners = (values * weights[:, None]).argmax(0)[goods]
        utilities = np.bincount(owners, values[owners, goods], len(weights))
        mean = utilities @ weights / weights.sum()
        ceiling = min(ceiling, int(mean * (1 + 1e-9)))
        weights *= np.exp(np.clip(1 - utilities / mean, -1, 1) * 2 / (done + 5))
    held = instance.nothing()
    held[owners, goods] = True
    return held, ceiling


def _merit(ours: Side, theirs: Side) -> NDArray[np.float64]:
    """A trade must lift the worse off of its two people. The best one wastes least."""
    lifts = np.minimum(ours.after, theirs.after) > np.minimum(ours.before, theirs.before)
    return np.where(lifts, ours.after + theirs.after - theirs.before, -np.inf)
