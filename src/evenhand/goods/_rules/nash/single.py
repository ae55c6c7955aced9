"""Nash welfare where nobody holds more than one good. It is then a flow, and optimal when no circle of moves gains."""

from fractions import Fraction

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._instance import Instance
from evenhand.goods._model import Model
from evenhand.goods._network import Network, best_chains, is_flow
from evenhand.goods._rules.nash.problem import Problem

# Values are raised to the entitlements.
_MOST_WEIGHT = 100

#: The change in how many are served, and the factor by which the product changes.
_Gain = tuple[int, Fraction]


def is_matching(instance: Instance) -> bool:
    single = instance.constrained and instance.loads.max() <= 1
    return bool(single) and is_flow(instance) and max(instance.weights) <= _MOST_WEIGHT


def match(problem: Problem) -> bool:
    """A linear program comes within rounding of the optimum, and fractions do the rest. Returns if it is proved."""
    instance, clock = problem.instance, problem.clock
    model = Model(instance, clock)
    pairs, valued = model.pairs, np.flatnonzero(model.pairs.values)
    if problem.optional.any():
        model.count(valued, lower=problem.served)
    else:
        model.block(pairs.people[valued], valued, 1, np.ones(len(instance.people)), np.ones(len(instance.people)))
    scores, owners = np.zeros(len(pairs)), pairs.people[valued]
    scores[valued] = problem.scores(problem.shares, owners) + problem.offsets[owners]
    found = model.run(scores, integer=False)
    if found.point is None or not found.settled:
        raise UnsettledError
    if instance.is_legal(held := pairs.flags(found.point > 0.5)):
        problem.offer(held)
    if not model.exhaustive:
        return False
    left_out = len(instance.people) - problem.served
    problem.tighten(found.bound - problem.offsets.sum() - left_out * problem.penalty + 1e-7 * len(instance.people))
    network, worths = Network(instance, pairs, problem.held), list(map(instance.rated, range(len(instance.people))))

    def gain(node: int, after: int) -> _Gain:
        person, good = min(node, after), max(node, after) - network.first_good
        if person >= network.first_good or good not in worths[person]:
            return 0, Fraction(1)
        sign = 1 if person == node else -1
        return sign, instance.exact(worths[person][good]) ** (sign * instance.weights[person])

    def joined(first: _Gain, second: _Gain) -> _Gain:
        return first[0] + second[0], first[1] * second[1]

    everywhere = dict.fromkeys(range(network.root + 1), (0, Fraction(1)))
    while circle := best_chains(network.weighed(gain), everywhere, joined, clock).circle:
        network.follow(circle)
        problem.offer(network.held())
    return True
