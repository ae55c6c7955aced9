"""A proof for courses, where a few are full and ratings tie in more ways than any search could list.

Suppose that only full goods have a price, and that everybody's bundle is, up to rounding, the best for them at those
prices. Then an allocation that is as good also fills those goods, and also uses only best bundles. It differs from
ours by changes of bundle whose seats cancel out. If seats that cancel always have ratios of utility that cancel,
which is a question of exact linear algebra, it has exactly our product, and so ours is optimal.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction

import numpy as np

from evenhand.goods._instance import members
from evenhand.goods._rules.nash.problem import Problem
from evenhand.goods._rules.nash.product import sign_of_logarithm
from evenhand.stats import Floats

_ROUNDING = 1e-7
_MOST_STEPS_EACH = 20_000

#: A change in the seats taken of each priced good, and the powers whose product is the change in Nash welfare.
_Change = tuple[dict[int, Fraction], dict[int, Fraction]]


def is_equilibrium(problem: Problem, prices: Floats) -> bool:
    """Whether these prices prove that the best allocation so far is optimal."""
    instance, held = problem.instance, problem.held
    prices = np.where(prices > 2 * _ROUNDING, prices, 0)
    if (held.sum(0) < instance.seats)[prices > 0].any():
        return False
    surpluses = problem.scores((problem.values * held).sum(1)) - held @ prices
    doubt, changes = problem.margin(prices), []
    for person, own in enumerate(instance.utilities(held)):
        excess = 0.0
        for step, (priced, utility, surplus) in enumerate(
            _choices(problem, person, prices, surpluses[person] - _ROUNDING)
        ):
            excess = max(excess, surplus - surpluses[person])
            if doubt + excess > _ROUNDING or step > _MOST_STEPS_EACH:
                return False
            if surplus >= surpluses[person] - _ROUNDING:
                seats = Counter(priced)
                seats.subtract(members(held[person] & (prices > 0)))
                powers: Counter[int] = Counter()
                for value, power in ((utility, instance.weights[person]), (own, -instance.weights[person])):
                    powers[value or instance.denominator] += power
                changes.append((_nonzero(seats.items()), _nonzero(powers.items())))
        doubt += excess
    return _ratios_cancel_with_seats(changes, problem)


def _choices(problem: Problem, person: int, prices: Floats, floor: float) -> Iterator[tuple[list[int], int, float]]:
    """Each set of priced goods whose surplus might reach the floor, with the utility and surplus of its best bundle."""
    instance = problem.instance
    values, costs = instance.values[person].tolist(), prices.tolist()
    weight, total = float(problem.weights[person]), float(problem.totals[person])

    def score(utility: int) -> float:
        return weight * math.log(utility / total) if utility else float(problem.unserved[person])

    open_choices: list[tuple[list[int], int, float, list[int]]] = [([], 0, 0.0, instance.favourites(person))]
    while open_choices:
        problem.clock.tick()
        taken, utility, cost, rest = open_choices.pop()
        room = int(instance.loads[person]) - len(taken)
        free = instance.best_bundle(person, [good for good in rest if not costs[good]], room, problem.clock)
        whole = utility + sum(values[good] for good in free)
        yield taken, whole, score(whole) - cost
        for good in [good for good in rest if costs[good] and room]:
            rest = [other for other in rest if other != good]
            fitting = [other for other in rest if other not in instance.clashes[good]]
            reach = utility + values[good] + sum(values[other] for other in fitting[: room - 1])
            if score(reach) - cost - costs[good] >= floor:
                open_choices.append(([*taken, good], utility + values[good], cost + costs[good], fitting))


def _ratios_cancel_with_seats(changes: Iterable[_Change], problem: Problem) -> bool:
    """Gaussian elimination on the seats, with the powers carried along."""
    pivots: dict[int, _Change] = {}
    for seats, powers in changes:
        problem.clock.tick()
        while seats and (good := min(seats)) in pivots:
            pivot_seats, pivot_powers = pivots[good]
            times = seats[good] / pivot_seats[good]
            seats, powers = _less(seats, pivot_seats, times), _less(powers, pivot_powers, times)
        if seats:
            pivots[min(seats)] = seats, powers
        else:
            scale = math.lcm(*(power.denominator for power in powers.values()))
            if sign_of_logarithm({base: int(power * scale) for base, power in powers.items()}):
                return False
    return True


def _less(first: dict[int, Fraction], second: dict[int, Fraction], times: Fraction) -> dict[int, Fraction]:
    return _nonzero((key, first.get(key, 0) - times * second.get(key, 0)) for key in first.keys() | second.keys())


def _nonzero(entries: Iterable[tuple[int, int | Fraction]]) -> dict[int, Fraction]:
    return {key: Fraction(value) for key, value in entries if value}
