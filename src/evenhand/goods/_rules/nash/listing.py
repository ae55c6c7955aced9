"""The exact search: list every bundle that a better allocation could use, and try their combinations.

The proof rests on the bound in `bundles` and on whole numbers. The solver only suggests prices.
"""

import numpy as np

from evenhand.goods._clock import TooManyError
from evenhand.goods._instance import Held
from evenhand.goods._pairs import Counts
from evenhand.goods._rules.nash.bundles import Pool
from evenhand.goods._rules.nash.prices import Pricing, best_mix
from evenhand.goods._rules.nash.problem import Problem
from evenhand.goods._rules.ties import twins_in_order
from evenhand.stats import Floats

_MOST_CELLS = 30_000_000
_FEW_BUNDLES = 100
_MOST_TIES = 1_000
_WORTH_REPRICING = 200
_BUNDLES_A_ROUND = 1_500
_SMALL_UTILITY = 300
# Work is counted in cells of the pool rather than in seconds, so that every run takes the same route.
_MOST_WORK = 300_000_000
_WORK_FOR_A_STEP = 20_000


def search_few(problem: Problem, pricing: Pricing, most: int = _FEW_BUNDLES) -> bool:
    """Find the best allocation and every tie with it, if that takes at most so many bundles for each person."""
    pool = _list(problem, pricing, problem.score, most)
    if pool is not None:
        _Tree(problem).search(pool, pricing, problem.score)
    return pool is not None


def search_many(problem: Problem, pricing: Pricing) -> None:
    """Find the best allocation and every tie with it, trying those nearest to the bound first."""
    kinds, goods = len(set(problem.instance.kinds)), len(problem.instance.goods)
    tree, depth = _Tree(problem), (pricing.bound - problem.score) / 16
    while True:
        goal = max(pricing.bound - depth, problem.score)
        if (pool := _list(problem, pricing, goal, _MOST_CELLS // (kinds * goods))) is None:
            raise TooManyError
        tree.search(pool, pricing, goal)
        if problem.score >= goal:
            return
        problem.tighten(goal)
        depth *= 2


def _list(problem: Problem, pricing: Pricing, goal: float, most: int) -> Pool | None:
    """Every bundle that an allocation could use and still reach the goal, unless somebody has more than ``most``."""
    slack = pricing.bound - goal + problem.margin(pricing.prices)
    pools = []
    for person in sorted(set(problem.instance.kinds)):
        pool, dropped = pricing.shoppers[person].bundles(pricing.ceilings[person] - slack, most)
        if dropped > -np.inf:
            return None
        pools.append(pool)
    return Pool.join(pools)


class _Tree:
    """Gives out one bundle at a time, and skips whatever cannot reach the goal or the best score so far.

    The first of several people who are alike owns the bundles of them all, and ``waiting`` counts those who lack one.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem, self.goal = problem, problem.score
        self.kinds = np.array(problem.instance.kinds)
        self.ties = 0
        # Where utilities are small, ties abound and the integer program is exact, so it takes over from a long search.
        small = max(problem.instance.utilities(problem.held)) < _SMALL_UTILITY
        self.work_left = _MOST_WORK if small else np.inf

    def search(self, pool: Pool, pricing: Pricing, goal: float) -> None:
        instance = self.problem.instance
        self.goal = goal
        waiting = np.bincount(instance.kinds, minlength=len(instance.people))
        self._explore(pool, pricing.prices, instance.nothing(), instance.seats, waiting, 0.0)

    def _explore(self, pool: Pool, prices: Floats, held: Held, seats: Counts, waiting: Counts, score: float) -> None:
        problem = self.problem
        problem.clock.tick()
        if not waiting.any():
            self._finish(held, score)
            return
        narrowed = self._narrow(pool, prices, seats, waiting, score)
        if narrowed and len(narrowed[0]) > _WORTH_REPRICING and waiting.sum() > 3:
            prices = self._reprice(narrowed[0], narrowed[1], prices, seats, waiting)
            narrowed = self._narrow(narrowed[0], prices, seats, waiting, score)
        if not narrowed:
            return
        pool, loss, bound = narrowed
        untried = np.ones(len(pool), dtype=np.bool_)
        for choice in self._choices(pool, loss, prices, seats, bound):
            if bound - loss[choice] < self._floor(prices):
                break
            self.work_left -= pool.holds.size + _WORK_FOR_A_STEP
            if self.work_left < 0:
                raise TooManyError
            kind, bundle = pool.owners[choice], pool.holds[choice]
            left, still, after = seats - bundle, waiting.copy(), held.copy()
            still[kind] -= 1
            after[np.flatnonzero(self.kinds == kind)[still[kind]]] = bundle
            fitting = untried & (still[pool.owners] > 0) & ~pool.holds[:, bundle & (left == 0)].any(1)
            self._explore(pool[fitting], prices, after, left, still, score + pool.scores[choice])
            untried[choice] = False

    def _reprice(self, pool: Pool, loss: Floats, prices: Floats, seats: Counts, waiting: Counts) -> Floats:
        """The best prices for a pool. A large one enters the program by parts, those that lose least first."""
        used = np.zeros(len(pool), dtype=np.bool_)
        while True:
            self.problem.clock.tick()
            used[np.argsort(loss, kind="stable")[:_BUNDLES_A_ROUND]] = True
            if (mix := best_mix(self.problem, pool[used], seats, waiting)) is None:
                return prices
            prices, surplus = mix.prices, pool.surplus(mix.prices)
            known = np.full(len(waiting), -np.inf)
            np.maximum.at(known, pool.owners[used], surplus[used])
            loss = known[pool.owners] - surplus
            if loss.min() >= 0:
                return prices

    def _floor(self, prices: Floats) -> float:
        return max(self.goal, self.problem.score) - self.problem.margin(prices)

    def _narrow(
        self, pool: Pool, prices: Floats, seats: Counts, waiting: Counts, score: float
    ) -> tuple[Pool, Floats, float] | None:
        """The bundles that could still be used, what each would lose of the bound, and the bound."""
        floor = self._floor(prices)
        surplus = pool.surplus(prices)
        while True:
            sizes = np.bincount(pool.owners)
            sizes = sizes[sizes > 0]
            offered = pool.holds.any(0)
            if len(sizes) < np.count_nonzero(waiting):
                return None
            best = np.maximum.reduceat(surplus, sizes.cumsum() - sizes)
            bound = float(score + best @ waiting[waiting > 0] + prices @ (seats * offered))
            if bound < floor:
                return None
            loss = best.repeat(sizes) - surplus
            usable = loss <= bound - floor
            if usable.all():
                return pool, loss, bound
            pool, surplus = pool[usable], surplus[usable]

    def _choices(self, pool: Pool, loss: Floats, prices: Floats, seats: Counts, bound: float) -> list[int]:
        """The fewest bundles of which one must be used: one person's, or those with a seat too dear to lose."""
        sizes = np.bincount(pool.owners)
        chosen = pool.owners == np.where(sizes, sizes, len(pool) + 1).argmin()
        takers = pool.holds.sum(0)
        needed = (seats == 1) & (takers > 0) & (prices > bound - self._floor(prices))
        if needed.any() and takers[needed].min() < chosen.sum():
            chosen = pool.holds[:, np.where(needed, takers, len(pool) + 1).argmin()]
        choices = np.flatnonzero(chosen)
        ranked: list[int] = choices[np.argsort(loss[choices], kind="stable")].tolist()
        return ranked

    def _finish(self, held: Held, score: float) -> None:
        problem = self.problem
        self.ties = 0 if score > problem.score + problem.margin() else self.ties + 1
        problem.offer(twins_in_order(problem.instance, held))
        if self.ties > _MOST_TIES:
            raise TooManyError
