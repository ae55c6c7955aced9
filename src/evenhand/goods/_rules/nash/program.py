"""Nash welfare as a mixed-integer program, for problems with too many bundles or ties to list.

The logarithm is replaced by straight pieces (Caragiannis et al. 2019), but only within each person's window of
possible utilities, and only for the goods that the prices leave open. The solver cannot tell close products apart,
so its optimum is not taken as proof. It is asked again, for an allocation that scores about as well and that no
known one dominates, until there is none.
"""

import math
from collections import defaultdict
from itertools import pairwise

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._instance import Held, members
from evenhand.goods._model import Model
from evenhand.goods._rules.nash.equilibrium import is_equilibrium
from evenhand.goods._rules.nash.prices import Pricing
from evenhand.goods._rules.nash.problem import Problem
from evenhand.goods._rules.picking import poorest_first
from evenhand.stats import Floats

# Scores are magnified so that the solver's tolerances are far below `_DOUBT`, the least difference that we believe.
_MAGNIFY = 1e3
_DOUBT = 1e-6
_MOST_STEPS = 60_000
_WIDEST_STEPPED = 1_000
_MOST_CAPS = 150
_PIECES = 60
_WIDEST_RATIO = 1e4


def relaxed_prices(problem: Problem, pricing: Pricing) -> Floats:
    """Prices that allow for loads and clashes, from the program with goods that can be split."""
    program = _Program(problem, pricing)
    held, prices = program.model.relax(program.objective)
    problem.offer(poorest_first(problem.instance, held))
    return prices / _MAGNIFY


def search_program(problem: Problem, pricing: Pricing | None, patience: float) -> bool:
    """Improve the allocation and its bound, and return whether it is proved the best.

    Once only rounding separates the two, the proof gets no more than ``patience`` seconds.
    """
    known = [problem.instance.utilities(problem.held)]
    if problem.bound - problem.score > 2 * _DOUBT:
        _Program(problem, pricing).improve([])
        known.append(problem.instance.utilities(problem.held))
    close = problem.bound - problem.score <= 2 * _DOUBT
    with problem.clock.allow(patience if close else math.inf):
        if pricing and problem.instance.constrained and is_equilibrium(problem, pricing.prices):
            return True
        while (held := _Program(problem, pricing).improve(known)) is not None:
            if (utilities := problem.instance.utilities(held)) in known:
                raise UnsettledError
            known.append(utilities)
        return True
    problem.search.too_close = close
    return False


def _narrowed(problem: Problem, pricing: Pricing) -> tuple[Held, list[tuple[int, int]]]:
    """The pairs that the prices leave open, and each person's least and most utility."""
    floors = pricing.ceilings - (pricing.bound - problem.score) - problem.margin(pricing.prices)
    allowed, windows = problem.held.copy(), []
    for shopper, floor, (smallest, ceiling) in zip(pricing.shoppers, floors, _widest(problem), strict=True):
        person = shopper.person
        allowed[person, shopper.goods[shopper.regret <= shopper.ideal - floor]] = True
        low, high = (end * problem.totals[person] for end in shopper.window(floor))
        least = 1 if problem.optional[person] else max(math.floor(low * (1 - 1e-12)), smallest)
        windows.append((least, max(least, min(math.ceil(high * (1 + 1e-12)), ceiling))))
    return allowed, windows


def _widest(problem: Problem) -> list[tuple[int, int]]:
    instance = problem.instance
    each = zip(problem.optional, instance.ranked_values, instance.ceilings, strict=True)
    return [(1 if optional else values[-1], max(ceiling, 1)) for optional, values, ceiling in each]


class _Program:
    def __init__(self, problem: Problem, pricing: Pricing | None) -> None:
        self.problem = problem
        instance = problem.instance
        allowed, self.windows = _narrowed(problem, pricing) if pricing else (None, _widest(problem))
        widths = [most - least for least, most in self.windows]
        #: Whether each piece is one unit of value, which makes the pieces exact.
        self.stepped = max(widths) <= _WIDEST_STEPPED and sum(widths) <= _MOST_STEPS
        self.model = Model(instance, problem.clock, allowed)
        #: Where somebody who may go without may also hold several goods: a column that says whether they are served.
        self.served = self.model.served() if not instance.plain and problem.optional.any() else None
        if self.served:
            self.model.count(self.served, lower=problem.served)
        self.objective: dict[int, float] = {}
        self.constant = 0.0
        #: For each person, the column that says how much of each piece they fill, by the utility at its end.
        self.pieces = [self._add_person(person) for person in range(len(self.windows))]
        for good in members(problem.scarce):
            self.model.count(self.model.pair[:, good], lower=int(instance.seats[good]))
        self.constant -= problem.penalty * (len(self.windows) - problem.served)

    def improve(self, known: list[list[int]]) -> Held | None:
        """The best allocation that may tie or beat the best so far, and that none of the known utilities dominates."""
        problem = self.problem
        if known:
            by_rank = self.stepped and len(set().union(*self.pieces)) <= _MOST_CAPS
            (self._beat_in_rank if by_rank else self._beat_for_someone)(known)

        def seen(held: Held | None, bound: float) -> None:
            if held is not None:
                problem.offer(held)
            problem.tighten(max(bound / _MAGNIFY + self.constant, problem.score) + _DOUBT)

        cutoff = (problem.score - _DOUBT - self.constant) * _MAGNIFY
        if known:
            self.model.row(self.objective, lower=cutoff)
        answer = self.model.solve(self.objective, seen, None if known else problem.held)
        if not answer.settled:
            raise UnsettledError
        return answer.held

    def _add_person(self, person: int) -> dict[int, int]:
        problem, model = self.problem, self.model
        least, most = self.windows[person]
        weight, total = problem.weights[person], problem.totals[person]
        if self.stepped:
            ends, lift = list(range(least, most + 1)), 0.0
        else:
            first = max(least, int(most / _WIDEST_RATIO))
            ends = sorted(
                {
                    first,
                    most,
                    *(min(max(int(end), first), most) for end in np.geomspace(float(first), float(most), _PIECES)),
                }
            )
            # A chord lies below the logarithm by at most this, and not at all at whole numbers next to each other.
            lift = max((math.log(high / low) ** 2 / 8 for low, high in pairwise(ends) if high - low > 1), default=0)
        height = math.log(ends[0] / total) + lift
        gains = [math.log1p((high - low) / low) for low, high in pairwise(ends)]
        if problem.optional[person] or ends[0] > least:
            # Below the first end, its tangent stands in for the logarithm.
            ends, gains, height = [0, *ends], [1, *gains], height - 1
        columns = model.columns(len(gains), integer=False)
        self.objective |= {column: _MAGNIFY * weight * gain for column, gain in zip(columns, gains, strict=True)}
        worth = model.worth(person)
        if problem.optional[person]:
            serving = [self.served[person]] if self.served else list(worth)
            self.objective |= dict.fromkeys(serving, _MAGNIFY * (weight * height + problem.offsets[person]))
            self.constant -= problem.offsets[person]
        else:
            model.count(worth, lower=1)
            self.constant += weight * height
        if self.stepped:
            model.at_least(worth | dict.fromkeys(columns, -1), ends[0])
        else:
            unit = most / _WIDEST_RATIO
            terms = {column: max(min(value, most) / unit, 1e-6) for column, value in worth.items()}
            terms |= {column: (low - high) / unit for column, (low, high) in zip(columns, pairwise(ends), strict=True)}
            model.row(terms, lower=ends[0] / unit - 1e-5)
        return dict(zip(ends[1:], columns, strict=True))

    def _beat_for_someone(self, known: list[list[int]]) -> None:
        """To have a larger product than a known allocation, somebody must have more than they have there."""
        model = self.model
        for utilities in known:
            gainers = model.columns(len(utilities))
            model.count(gainers, lower=1)
            for person, (gains, utility) in enumerate(zip(gainers, utilities, strict=True)):
                model.at_least(model.worth(person) | {gains: -utility - 1}, 0)

    def _beat_in_rank(self, known: list[list[int]]) -> None:
        """The same, but blind to who has what, so that one row rules out every reshuffle of a tie.

        The logarithm is concave. So among people of some one entitlement, and for some cap, the utilities cut off
        at that cap must add up to more than they do in the known allocation (Hardy, Littlewood and Pólya 1929).
        """
        model = self.model
        peers: dict[int, list[int]] = defaultdict(list)
        for person, weight in enumerate(self.problem.instance.weights):
            peers[weight].append(person)
        ways: list[list[int]] = [[] for _ in known]
        for people in peers.values():
            steps: dict[int, list[int]] = defaultdict(list)
            for person in people:
                for end, column in self.pieces[person].items():
                    steps[end].append(column)
            bases = [min(self.pieces[person], default=self.windows[person][0] + 1) - 1 for person in people]
            below: dict[int, int] = {}
            filled = 0
            for cap in sorted({*steps, *bases}):
                self.problem.clock.tick()
                filled += len(steps[cap])
                (above_bases,) = model.columns(1, 0, filled, integer=False)
                model.row(below | dict.fromkeys(steps[cap], 1) | {above_bases: -1}, 0, 0)
                below = {above_bases: 1}
                base = sum(min(value, cap) for value in bases)
                for utilities, options in zip(known, ways, strict=True):
                    needed = sum(min(utilities[person], cap) for person in people) + 1 - base
                    if needed <= filled:
                        options += model.columns(1)
                        model.row({above_bases: 1, options[-1]: -max(needed, 0)}, lower=0)
        for options in ways:
            model.count(options, lower=1)
