"""Finding prices that give a tight bound. Any prices give a valid one, so nothing here needs to be trusted."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenhand import solver
from evenhand.goods._pairs import Counts
from evenhand.goods._rules.nash.bundles import Pool, Shopper
from evenhand.goods._rules.nash.problem import Problem
from evenhand.stats import Floats

_MOST_ROUNDS = 30
_BUNDLES_TRIED = (500, 8_000)
_BUNDLES_KEPT = 30
_OPTIONS: dict[str, str | float] = {"presolve": "off", "dual_feasibility_tolerance": 1e-10}


@dataclass(frozen=True)
class Pricing:
    """Prices, a bound on each person's surplus at them, and the bound on the score that follows."""

    prices: Floats
    shoppers: list[Shopper]
    ceilings: Floats
    bound: float


def price(problem: Problem, prices: Floats) -> Pricing:
    """The bound at these prices if goods could be split."""
    shoppers = [Shopper(problem, person, prices) for person in range(len(problem.weights))]
    return _pricing(problem, prices, shoppers, np.array([shopper.ceiling for shopper in shoppers]))


def sharpen(problem: Problem, pricing: Pricing) -> Iterator[Pricing]:
    """Lower the bound toward that of the configuration LP, in which people mix whole bundles.

    This is column generation. Prices may move only so far in a round, or they would swing between extremes. The best
    prices after each round are yielded, so that the caller can stop when they are good enough.
    """
    people = np.arange(len(problem.weights))
    pool = Pool(people, problem.held, problem.scores((problem.values * problem.held).sum(1)))
    best = pricing

    def attempt(trial: Pricing) -> bool:
        nonlocal best, pool
        known = np.maximum.reduceat(pool.surplus(trial.prices), pool.owners.searchsorted(people))
        breadth = 2 * max(best.bound - problem.score, 0) / len(people) + problem.margin(trial.prices)
        found = [_best_bundles(shopper, trial.prices, known[shopper.person], breadth) for shopper in trial.shoppers]
        pool = _distinct(Pool.join([pool, *(bundles for bundles, _ in found)]))
        trial = _pricing(problem, trial.prices, trial.shoppers, np.array([ceiling for _, ceiling in found]))
        best = min(best, trial, key=lambda pricing: pricing.bound)
        return best is trial

    attempt(pricing)
    if not problem.instance.constrained and pricing.prices.max() > 1.2 * problem.weights.min():
        attempt(price(problem, _indivisible_prices(problem)))
    reach = max(best.bound - problem.score, 1e-6) / len(people) ** 0.5 / 2
    for _ in range(_MOST_ROUNDS):
        yield best
        limits = best.prices - reach, best.prices + reach
        mix = best_mix(problem, pool, problem.instance.seats, np.ones_like(people), limits)
        if mix is None:
            return
        chosen = pool[mix.shares > 0.5]
        if len(chosen) == len(people) and problem.instance.is_legal(chosen.holds):
            problem.offer(chosen.holds)
        if best.bound - mix.score <= (best.bound - problem.score) / 20 + 1e-10:
            return
        moved = np.abs(mix.prices - best.prices).max()
        reach = max(reach, 1.5 * moved) if attempt(price(problem, mix.prices)) else reach * 0.6
    yield best


def _indivisible_prices(problem: Problem) -> Floats:
    """Prices for when one good, such as a house, is worth more than a whole share, which a market would split.

    Such a good costs what it would take to keep each person from trading their whole bundle for it.
    """
    utilities = (problem.values * problem.held).sum(1)
    served = utilities > 0
    ratios = problem.values[served] / utilities[served, None]
    bids = problem.weights[served, None] * (np.minimum(ratios, 1) + np.log(np.maximum(ratios, 1)))
    return np.asarray(bids.max(0))


def _best_bundles(shopper: Shopper, prices: Floats, known: float, breadth: float) -> tuple[Pool, float]:
    """A person's best few bundles, and a bound on their surplus. The search widens while it leaves that bound loose."""
    for most in _BUNDLES_TRIED:
        bundles, dropped = shopper.bundles(known - breadth, most, every=False)
        surplus = bundles.surplus(prices)
        known = max(known, surplus.max(initial=-np.inf))
        if dropped <= known + breadth / 8:
            break
    return bundles[np.argsort(-surplus, kind="stable")[:_BUNDLES_KEPT]], max(known, dropped)


@dataclass(frozen=True)
class Mix:
    shares: Floats
    prices: Floats
    score: float


def best_mix(
    problem: Problem, pool: Pool, seats: Counts, needs: Counts, limits: tuple[Floats, Floats] | None = None
) -> Mix | None:
    """The best shares of the pool's bundles, as many as each owner needs, and the prices that support them."""
    from scipy.sparse import csc_array

    people, rows = np.unique(pool.owners, return_inverse=True)
    goods, each = len(seats), np.arange(len(pool))
    bundle, good = np.nonzero(pool.holds)
    # Seats can be bought in at the highest price and sold off at the lowest, so there is always a solution.
    lowest, highest = limits or (np.zeros(goods), np.full(goods, 1e3 * problem.penalty))
    traded = np.arange(2 * goods)
    entries = np.concatenate([np.ones(len(good) + len(pool) + goods), -np.ones(goods)])
    where = np.concatenate([good, goods + rows, traded % goods]), np.concatenate([bundle, each, len(pool) + traded])
    exactly = np.concatenate([seats, needs[people]])
    program = solver.Program(
        objective=np.concatenate([pool.scores, np.maximum(lowest, 0), -highest]),
        matrix=csc_array((entries, where), shape=(len(exactly), len(pool) + 2 * goods)),
        row_lower=exactly,
        row_upper=exactly,
        maximise=True,
    )
    found = solver.solve(program, time_limit=problem.clock.left, options=_OPTIONS)
    if found.x is None or found.row_duals is None:
        return None
    return Mix(found.x[: len(pool)], np.maximum(found.row_duals[:goods], 0), found.bound)


def _pricing(problem: Problem, prices: Floats, shoppers: list[Shopper], ceilings: Floats) -> Pricing:
    bound = float(ceilings.sum() + prices @ problem.instance.seats) + problem.margin(prices)
    problem.tighten(bound)
    return Pricing(prices, shoppers, ceilings, bound)


def _distinct(pool: Pool) -> Pool:
    keys = zip(pool.owners.tolist(), map(bytes, np.packbits(pool.holds, axis=1)), strict=True)
    return pool[np.array(list({key: index for index, key in enumerate(keys)}.values()))]
