"""Even shares for people who agree on what the goods are worth, as heirs with one appraisal do."""

import itertools
from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance
from evenhand.goods._pairs import Flags, Wholes

_MOST_PEOPLE = 40
_MOST_POOLED = 32
_MOST_ROUNDS = 20


def even_out(instance: Instance, held: Held, clock: Clock) -> Iterator[Held]:
    """Let each pair with the same values split their goods anew, as nearly by entitlement as can be.

    Each allocation that is more even is yielded. Swaps of single goods stall far short of the last cent, and so does
    an integer program.
    """
    if instance.constrained or len(held) > _MOST_PEOPLE or instance.values.dtype == object:
        return
    pairs = itertools.combinations(range(len(held)), 2)
    alike = [list(pair) for pair in pairs if np.array_equal(*instance.usable[list(pair)])]
    held, tried = held.copy(), set()
    for _, pair in itertools.product(range(_MOST_ROUNDS), alike):
        if (key := (*pair, held[pair].tobytes())) in tried:
            continue
        clock.tick()
        tried.add(key)
        values, (weight, other_weight) = instance.usable[pair[0]], (instance.weights[person] for person in pair)
        pooled = np.flatnonzero(held[pair].any(0) & (values > 0))
        target = Fraction(int(values[pooled].sum()) * weight, weight + other_weight)
        miss = abs(int(values @ held[pair[0]]) - target)
        if miss <= Fraction(int(np.gcd.reduce(values)), 2):
            continue
        # The smallest goods of each, so that value can move either way.
        pooled = pooled[np.argsort(values[pooled], kind="stable")]
        ours = held[pair[0], pooled]
        pooled = pooled[np.argsort(np.where(ours, ours.cumsum(), (~ours).cumsum()), kind="stable")[:_MOST_POOLED]]
        first = held[pair[0]].copy()
        first[pooled] = False
        first[pooled] = _nearest_subset(values[pooled], round(target) - int(values @ first))
        if abs(int(values @ first) - target) < miss:
            held[np.ix_(np.array(pair), pooled)] = first[pooled], ~first[pooled]
            yield held.copy()


def _nearest_subset(values: Wholes, target: int) -> Flags:
    """The values whose sum is nearest to a target, from the sums of each half of them."""
    middle = len(values) // 2
    low, high = _subset_sums(values[:middle]), _subset_sums(values[middle:])
    order = high.argsort(kind="stable")
    above = high[order].searchsorted(target - low)
    partners = order[np.clip([above - 1, above], 0, len(high) - 1)]
    side, best = np.unravel_index(np.abs(low + high[partners] - target).argmin(), partners.shape)
    chosen: Flags = (int(best) | int(partners[side, best]) << middle) >> np.arange(len(values)) & 1 == 1
    return chosen


def _subset_sums(values: Wholes) -> Wholes:
    sums = np.zeros(1, dtype=np.int64)
    for value in values:
        sums = np.concatenate([sums, sums + value])
    return sums
