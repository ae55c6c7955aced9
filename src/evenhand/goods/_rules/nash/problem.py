"""Nash welfare as a sum of logarithms, with the best allocation and the best bound so far."""

import math
import sys
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._pairs import Flags
from evenhand.goods._rules.nash.product import compare
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import precedence
from evenhand.stats import Floats


class Problem:
    """Floats steer the search and bound it, always with a `margin`. Whole numbers decide between allocations.

    The instance is narrowed to the people who want something, and to the allocations that serve as many as can be.
    Under minimums, pools and the like, no matching shows who can be served. The search must then come with an
    allocation that serves as many as can be, and everybody counts as ``optional`` unless all are served.
    """

    def __init__(self, search: Search) -> None:
        self.search = search
        self.clock = search.clock
        instance = search.instance
        self._people = members(instance.wanted.any(1)) if instance.plain else list(range(len(instance.people)))
        instance = instance.with_people(self._people)
        if instance.plain:
            #: One good each for as many people as possible, and the people whom some such matching leaves out.
            self.matching, self.optional = _matching(instance)
        else:
            self.matching, served = search.held, np.array(instance.utilities(search.held), dtype=np.bool_)
            self.optional = ~served | (served != instance.wanted.any(1)).any()
        #: How many people are served.
        self.served = sum(map(bool, instance.utilities(self.matching)))
        # The goods that those people want are too few for them, so each seat must serve one of them.
        self.scarce: Flags = np.asarray(instance.wanted[self.optional].any(0) & instance.plain)
        if self.scarce.any():
            instance = replace(
                instance,
                loads=np.where(self.optional, 1, instance.loads),
                barred=instance.barred | np.outer(~self.optional, self.scarce),
            )
        self.instance, wants = instance, instance.wants
        self.totals: Floats = np.maximum(wants.sums(wants.values).astype(float), 1)
        #: Each wanted value as a share of its person's total, and weights that average 1.
        self.shares: Floats = wants.values.astype(float) / self.totals[wants.people]
        self.weights: Floats = np.array(
            [weight * len(self._people) / instance.total_weight for weight in instance.weights]
        )
        #: What turns a person's score into the logarithm of their value in the user's units.
        self.offsets: Floats = self.weights * np.log(self.totals / float(instance.denominator))
        widest = np.abs(self.offsets)
        real = self.weights[wants.people] * np.log(self.shares) + self.offsets[wants.people]
        np.maximum.at(widest, wants.people, np.abs(real))
        #: More than any choice of whom to serve could gain, so that serving one more person always wins.
        self.penalty = 1 + 2 * float(widest[self.optional].sum())
        #: Each person's score with nothing.
        self.unserved: Floats = np.where(self.optional, -self.offsets - self.penalty, -np.inf)
        self.held = poorest_first(instance, self.matching)
        self.rival: Held | None = None
        self.score = self.score_of(self.held)
        best = self.scores(np.array(instance.ceilings, dtype=float) / self.totals)
        left_out = np.sort((best - self.unserved)[self.optional])[: len(best) - self.served]
        self.bound = float(best.sum() - left_out.sum())
        self._publish()

    @cached_property
    def values(self) -> Floats:
        """The shares as a full table."""
        return replace(self.instance.wants, values=self.shares).dense()

    def utilities(self, held: Held) -> Floats:
        wants = self.instance.wants
        return np.bincount(wants.people, self.shares * wants.among(held), len(self.weights)).astype(float)

    def score_of(self, held: Held) -> float:
        return float(self.scores(self.utilities(held)).sum())

    def scores(self, utilities: Floats, people: NDArray[np.intp] | slice | int = slice(None)) -> Floats:
        logarithms = np.log(np.where(utilities > 0, utilities, 1))
        return np.where(utilities > 0, self.weights[people] * logarithms, self.unserved[people])

    def margin(self, prices: Floats | None = None) -> float:
        """More than rounding could move any score or bound."""
        people, goods = self.instance.shape
        size = people + abs(self.score) + (0 if prices is None else 2 * float(prices @ self.instance.seats))
        return 4 * (people + goods + 10) * sys.float_info.epsilon * size

    def offer(self, held: Held) -> None:
        """Keep an allocation if it is better, or as good and preferred by the tie rule."""
        score = self.score_of(held)
        if score < self.score - self.margin() or np.array_equal(held, self.held):
            return
        instance = self.instance
        sign = compare(instance.utilities(held), instance.utilities(self.held), instance.weights, instance.denominator)
        if sign > 0:
            self.held, self.rival, self.score = held, None, score
        elif sign == 0:
            self.rival, self.held = sorted((held, self.held), key=precedence)
        self._publish()

    def tighten(self, bound: float) -> None:
        """Record that no allocation scores more than this, unless the best so far does."""
        self.bound = min(self.bound, bound)
        self._publish()

    def _publish(self) -> None:
        search = self.search
        search.held, search.rival = self._widen(self.held), None if self.rival is None else self._widen(self.rival)
        gap = max(self.bound - self.score, 0) + self.margin()
        if search.optimal:
            return
        # Any gain is at least one unit of value.
        shares = self.utilities(self.held)
        search.efficient = bool(gap < (self.weights * np.log1p(1 / np.maximum(shares * self.totals, 1))).min())
        # Where people may be left out, which ones is open, so take those with the least weight.
        weight = np.sort(self.weights)[: self.served].sum()
        search.set_ratio(math.exp(-gap / weight))

    def _widen(self, held: Held) -> Held:
        if len(self._people) == len(self.search.instance.people):
            return held
        whole = self.search.instance.nothing()
        whole[self._people] = held
        return whole


def _matching(instance: Instance) -> tuple[Held, Flags]:
    """A largest matching, and the people whom a largest matching may leave out (Dulmage and Mendelsohn 1958)."""
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_flow

    people, goods = instance.shape
    wanters, wants = instance.wants.people, instance.wants.goods
    source, sink = people + goods, people + goods + 1
    tails = np.concatenate([np.full(people, source), wanters, people + np.arange(goods)])
    heads = np.concatenate([np.arange(people), people + wants, np.full(goods, sink)])
    capacities = np.concatenate([np.ones(people + len(wants)), instance.seats]).astype(np.int32)
    network = csr_array((capacities, (tails.astype(np.int32), heads.astype(np.int32))), shape=(sink + 1, sink + 1))
    matching: Held = (maximum_flow(network, source, sink).flow[:people, people:source] > 0).toarray()
    optional = newly = np.asarray(~matching.any(1))
    while newly.any():
        newly = matching[:, instance.wanted[newly].any(0)].any(1) & ~optional
        optional = optional | newly
    return matching, optional
