"""Prices turn one hard problem into an easy one for each person.

At any prices, an allocation's score is at most the price of all the seats plus each person's best *surplus*: the
score of a bundle less its price. So a better allocation than the best so far can only use bundles whose surplus is
nearly the best, and those are few enough to list.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evenhand.goods._pairs import Flags
from evenhand.goods._rules.nash.problem import Problem
from evenhand.stats import Floats


@dataclass(frozen=True)
class Pool:
    """Candidate bundles, in order of their owners."""

    owners: NDArray[np.intp]
    holds: Flags
    scores: Floats

    def __len__(self) -> int:
        return len(self.owners)

    def __getitem__(self, chosen: Flags | NDArray[np.intp]) -> Pool:
        return Pool(self.owners[chosen], self.holds[chosen], self.scores[chosen])

    def surplus(self, prices: Floats) -> Floats:
        return self.scores - self.holds @ prices

    @staticmethod
    def join(pools: Sequence[Pool]) -> Pool:
        owners = np.concatenate([pool.owners for pool in pools])
        joined = Pool(
            owners, np.vstack([pool.holds for pool in pools]), np.concatenate([pool.scores for pool in pools])
        )
        return joined[np.argsort(owners, kind="stable")]


class Shopper:
    """One person facing given prices."""

    def __init__(self, problem: Problem, person: int, prices: Floats) -> None:
        self.problem, self.person, self.weight = problem, person, float(problem.weights[person])
        wanted = np.flatnonzero(problem.instance.wanted[person])
        #: The goods that they want, best bargain first.
        self.goods = wanted[np.argsort(prices[wanted] / problem.values[person, wanted], kind="stable")]
        self.values, self.prices = problem.values[person, self.goods], prices[self.goods]
        nothing = np.zeros(1)
        surplus, utility = _fractional(self.weight, nothing, self.values, self.prices)
        #: The best surplus if goods could be split, and the utility that gives it.
        self.ideal, self.target = float(surplus[0]), float(utility[0])
        #: What holding each good costs of that ideal, at least.
        self.regret: Floats = np.maximum(self.prices - self.values * self.weight / self.target, 0)
        if problem.optional[person]:
            # They hold one good at most, so nothing needs to be split.
            singles = self.weight * np.log(self.values) - self.prices
            self.ideal = float(singles.max())
            self.regret = self.ideal - singles

    @property
    def ceiling(self) -> float:
        return max(self.ideal, float(self.problem.unserved[self.person]))

    def window(self, floor: float) -> tuple[float, float]:
        """The least and the most utility of a bundle, other than the empty one, whose surplus reaches the floor."""
        if self.problem.optional[self.person]:
            return 0, float(self.values.max())
        # Missing the target by a factor r costs weight × (r − 1 − ln r).
        loss = max(self.ideal - floor, 0) / self.weight
        least = max(1 - math.sqrt(2 * loss), math.exp(-1 - loss))
        return self.target * least, self.target * (1 + loss + math.sqrt(loss * loss + 2 * loss))

    def bundles(self, floor: float, most: int, *, every: bool = True) -> tuple[Pool, float]:
        """The legal bundles whose surplus reaches the floor, and a bound on any that were dropped to keep ``most``.

        Unless ``every`` one is needed, a bundle that is worth no more than a cheaper one may be passed over.
        """
        problem, instance = self.problem, self.problem.instance
        affordable = self.regret <= self.ideal - floor
        goods, values, prices = self.goods[affordable], self.values[affordable], self.prices[affordable]
        load = int(instance.loads[self.person])
        holds, utility, cost = np.zeros((1, len(goods)), dtype=np.bool_), np.zeros(1), np.zeros(1)
        dropped = -math.inf
        later = np.ones(len(goods), dtype=np.bool_)
        # The dearest goods are decided first, since splitting them is what makes the outlook too hopeful.
        for step in np.argsort(-values, kind="stable").tolist():
            problem.clock.tick()
            good, later[step] = goods[step], False
            fits = np.arange(len(holds)) if load >= len(goods) else np.flatnonzero(holds.sum(1) < load)
            if instance.clashes[good]:
                fits = fits[~holds[fits][:, np.isin(goods, list(instance.clashes[good]))].any(1)]
            before = len(holds)
            parents = np.concatenate([np.arange(before), fits])
            utility = np.concatenate([utility, utility[fits] + values[step]])
            cost = np.concatenate([cost, cost[fits] + prices[step]])
            outlook = _fractional(self.weight, utility, values[later], prices[later])[0]
            if load < len(goods):
                room = load - holds.sum(1)[parents] - (np.arange(len(parents)) >= before)
                best = np.concatenate([[0], np.sort(values[later])[::-1].cumsum()])
                reach = utility + best[np.minimum(room, len(best) - 1)]
                outlook = np.minimum(outlook, problem.scores(reach, self.person))
            outlook -= cost
            kept = np.flatnonzero(outlook >= floor)
            if len(kept) > most and not every and not instance.constrained and load >= len(goods):
                kept = kept[np.lexsort((cost[kept], -utility[kept]))]
                kept = kept[np.append(True, cost[kept[1:]] < np.minimum.accumulate(cost[kept])[:-1])]
            if len(kept) > most:
                kept = kept[np.argsort(-outlook[kept], kind="stable")]
                kept, dropped = kept[:most], max(dropped, float(outlook[kept[most]]))
            holds, utility, cost = holds[parents[kept]], utility[kept], cost[kept]
            holds[:, step] = kept >= before
        holds, utility = holds[utility > 0], utility[utility > 0]
        spare = int(problem.unserved[self.person] >= floor)
        whole = np.zeros((len(holds) + spare, len(instance.goods)), dtype=np.bool_)
        whole[: len(holds), goods] = holds
        scores = problem.scores(np.concatenate([utility, np.zeros(spare)]), self.person)
        return Pool(np.full(len(whole), self.person), whole, scores), dropped


def _fractional(weight: float, utility: Floats, values: Floats, prices: Floats) -> tuple[Floats, Floats]:
    """The best surplus from adding parts of goods, given best bargain first, to each utility; and the utility then."""
    # A good is worth its price until the buyer's utility reaches its level.
    levels, rates, gained, paid = np.zeros((4, len(values) + 1))
    rates[:-1] = prices / values
    levels[:-1] = weight / np.maximum(rates[:-1], 1e-200)
    values.cumsum(out=gained[1:])
    prices.cumsum(out=paid[1:])
    whole = (gained[1:] - levels[:-1]).searchsorted(-utility, side="right")
    before = utility + gained[whole]
    after = np.maximum(before, levels[whole])
    return weight * np.log(np.maximum(after, 1e-300)) - paid[whole] - (after - before) * rates[whole], after
