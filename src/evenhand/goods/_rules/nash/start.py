"""A good allocation at once, for goods without constraints: round the market equilibrium, then trade."""

import itertools
from fractions import Fraction

import numpy as np

from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._rules.nash.problem import Problem
from evenhand.goods._rules.trading import Side, trade
from evenhand.stats import Floats

_ROUNDS_OF_BIDDING = 300
_MOST_RESPLIT_PEOPLE = 12
_MOST_POOLED = 17
_MOST_ASSIGNED = 4_000_000


def assign_scarce(problem: Problem) -> None:
    """Where seats are too few to serve everybody who wants them, choose whom to serve as an assignment problem."""
    from scipy.optimize import linear_sum_assignment

    people = np.flatnonzero(problem.optional)
    seats = np.repeat(np.arange(len(problem.scarce)), problem.instance.seats * problem.scarce)
    if len(people) * len(seats) <= _MOST_ASSIGNED:
        values = problem.values[np.ix_(people, seats)]
        gains = problem.scores(values.T, people).T + problem.offsets[people, None]
        served, taken = linear_sum_assignment(np.where(values > 0, gains, -np.inf), maximize=True)
        held = problem.held & ~problem.optional[:, None]
        held[people[served], seats[taken]] = True
        problem.offer(held)


def market(problem: Problem) -> Floats:
    """Prices near the equilibrium of the market in which goods can be split and each budget is an entitlement.

    Everybody rebids in proportion to the value that each good gave them (Wu and Zhang 2007). Rounding the shares
    gives an allocation, and the prices give the bound of Eisenberg and Gale (1959), however far they have got.
    """
    buyers = np.flatnonzero(~problem.optional)
    prices = np.zeros(len(problem.scarce))
    held = problem.held & problem.optional[:, None]
    if len(buyers):
        values, budgets = problem.values[buyers], problem.weights[buyers]
        bids = values * budgets[:, None]
        with problem.clock.allow(problem.clock.left / 3):
            for _ in range(_ROUNDS_OF_BIDDING):
                # The small extra bid keeps the others from sinking to where floats are slow.
                gains = values * (bids / np.maximum(bids.sum(0), 1e-200) + 1e-30)
                bids = gains * (budgets / gains.sum(1))[:, None]
                problem.clock.tick()
        utilities = (values * bids / np.maximum(bids.sum(0), 1e-200)).sum(1)
        prices = (values * (budgets / utilities)[:, None]).max(0)
        sold = np.flatnonzero(prices)
        held[buyers[bids[:, sold].argmax(0)], sold] = True
    if held.any(1).sum() < problem.matching.sum():
        with problem.clock.allow(problem.clock.left / 2):
            trade_up(problem, held)
    if held.any(1).sum() < problem.matching.sum():
        needed = problem.matching & ~problem.optional[:, None]
        held = held & ~needed.any(0) | needed
    problem.offer(held)
    return prices


def trade_up(problem: Problem, held: Held) -> None:
    """Move and swap goods, in place, for as long as that raises the product."""
    floors = np.maximum(problem.unserved, -1e9)

    def score(side: Side, utilities: Floats) -> Floats:
        return np.asarray(np.maximum(problem.scores(utilities, side.people), floors[side.people]))

    def merit(ours: Side, theirs: Side) -> Floats:
        gains = sum(score(side, side.after) - score(side, side.before) for side in (ours, theirs))
        return np.where(gains > 1e-10, gains, -np.inf)

    trade(problem.values, held, merit, problem.clock)


def resplit(problem: Problem) -> None:
    """Let each pair of people pool their smaller goods and try every split. It finds even splits that swaps miss."""
    if problem.instance.constrained or len(problem.weights) > _MOST_RESPLIT_PEOPLE:
        return
    before = -np.inf
    while problem.score > before:
        before = problem.score
        for pair in map(np.array, itertools.combinations(members(~problem.optional), 2)):
            problem.clock.tick()
            held, values = problem.held.copy(), problem.values[pair]
            pooled = np.flatnonzero(held[pair].any(0) & values.all(0))
            pooled = pooled[np.argsort(values[:, pooled].sum(0), kind="stable")[:_MOST_POOLED]]
            held[np.ix_(pair, pooled)] = False
            utilities = (values * held[pair]).sum(1, keepdims=True)
            for first, second in values[:, pooled].T:
                utilities = np.hstack([utilities + np.array([[0], [second]]), utilities + np.array([[first], [0]])])
            split = (problem.scores(utilities[0], pair[0]) + problem.scores(utilities[1], pair[1])).argmax()
            to_first = (split >> np.arange(len(pooled))) % 2 == 1
            held[np.ix_(pair, pooled)] = to_first, ~to_first
            problem.offer(held)


def make_ef1(instance: Instance, held: Held) -> Held:
    """Remove envy beyond one good, by moves that each raise the product. For equal entitlements and no constraints.

    The envier takes the good that its holder values least, relative to them (Caragiannis et al. 2019).
    """
    held, values = held.copy(), instance.values
    own = np.array(instance.utilities(held), dtype=values.dtype)
    changed = set(range(len(held)))
    while changed:
        holder = changed.pop()
        bundle = members(held[holder])
        if len(bundle) < 2:
            continue
        excess = values[:, bundle].sum(1) - values[:, bundle].max(1) - own
        if excess[envier := int(excess.argmax())] <= 0:
            continue
        theirs, ours = values[holder].tolist(), values[envier].tolist()
        good = min((good for good in bundle if ours[good]), key=lambda good: Fraction(theirs[good], ours[good]))
        held[holder, good], held[envier, good] = False, True
        own[holder] -= theirs[good]
        own[envier] += ours[good]
        changed |= {holder, envier}
        changed.update(members(held @ values[holder] > own[holder]))
    return held
