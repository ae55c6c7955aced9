"""Nash welfare for a whole university: prices for the seats, found for all the students at once.

The bound is that of `bundles`: the price of all the seats, plus each person's best surplus. Here everybody's best
bundles are listed together, in arrays. People choose among theirs at random, the more sharply the lower the
*temperature*, and each price follows its demand. Then they draw their bundles a few at a time, and the prices adjust
to the seats that are left. The result is close to its bound, and is not proved.
"""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._model import Model
from evenhand.goods._pairs import Counts, Flags
from evenhand.goods._rules.nash.problem import Problem
from evenhand.goods._rules.picking import poorest_first
from evenhand.stats import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

_FEWEST_PEOPLE = 1_500
# A bundle is a bit for each good that its person wants.
_LONGEST_LIST = 62
# Up to this many pairs, the exact search gets the rest of the time.
_MOST_FOR_A_PROOF = 50_000
_BUNDLES_EACH = 24
_TEMPERATURES = (0.08, 0.08, 0.06, 0.06, 0.04, 0.04, 0.03, 0.02, 0.015, 0.01, 0.007, 0.005)
_REPEATS = 16
_BREADTH = 6
_ADJUSTMENTS = 25
_DRAWN_AT_ONCE = 0.25
_CLOSED = 1e3


def suits_auction(instance: Instance) -> bool:
    longest = np.diff(instance.wants.starts).max()
    return instance.constrained and len(instance.people) >= _FEWEST_PEOPLE and bool(longest <= _LONGEST_LIST)


def hold_auction(problem: Problem) -> bool:
    """Improve the allocation and its bound. Returns whether the problem is too large for the exact search to go on."""
    instance, clock = problem.instance, problem.clock
    if instance.utilities(problem.held) == instance.ceilings:
        return False
    large = len(instance.wants) > _MOST_FOR_A_PROOF
    with clock.allow(clock.left if large else clock.left / 2):
        scarce_bound = _assign_scarce(problem)
        auction = _Auction(problem)
        repeats = itertools.repeat(_TEMPERATURES[-1], _REPEATS if large else 0)
        for done, temperature in enumerate(itertools.chain(_TEMPERATURES, repeats) if len(auction.people) else (), 1):
            problem.tighten(auction.reprice(temperature) + scarce_bound + problem.margin(auction.prices))
            if done % 4 == 0 and done >= 8:
                problem.offer(poorest_first(instance, _serve_everybody(problem, auction.draw(temperature))))
            if problem.bound - problem.score < 1e-6 * problem.served:
                break
        if not len(auction.people):
            problem.tighten(scarce_bound)
        problem.search.too_large = large
    return large


def _assign_scarce(problem: Problem) -> float:
    """Those who may go without compete only with each other, for one seat each. Returns a bound on their scores."""
    if not problem.optional.any():
        return 0.0
    model = Model(problem.instance, problem.clock, problem.instance.wanted & problem.optional[:, None])
    for good in members(problem.scarce):
        model.row_lower[good] = model.row_upper[good]
    owners = model.pairs.people
    scores = problem.scores(model.pairs.values.astype(float) / problem.totals[owners], owners)
    answer = model.run(scores + problem.offsets[owners], integer=False)
    if answer.point is None or not answer.settled:
        raise UnsettledError
    if problem.instance.is_legal(
        held := problem.held & ~problem.optional[:, None] | model.pairs.flags(answer.point > 0.5)
    ):
        problem.offer(held)
    seats = int(problem.instance.seats @ problem.scarce)
    return answer.bound + seats * (problem.penalty + 1e-7) + float(problem.unserved[problem.optional].sum())


@dataclass(frozen=True)
class _Bundles:
    """Candidate bundles, in order of their owners. Each has a bit for each good on its owner's list."""

    owners: Counts
    masks: Counts
    scores: Floats
    #: A row for each bundle, and a column for each good.
    holds: csr_array[Any, Any]

    def __getitem__(self, chosen: Flags | Counts) -> _Bundles:
        return _Bundles(self.owners[chosen], self.masks[chosen], self.scores[chosen], self.holds[chosen])

    @cached_property
    def starts(self) -> Counts:
        return np.flatnonzero(np.diff(self.owners, prepend=-1))

    @cached_property
    def sizes(self) -> Counts:
        return np.diff(self.starts, append=len(self.owners))

    def surplus(self, prices: Floats) -> Floats:
        return np.asarray(self.scores - self.holds @ prices)

    def best(self, merits: Floats) -> Counts:
        """For each owner, their first bundle with the largest merit."""
        tops = np.flatnonzero(merits == np.maximum.reduceat(merits, self.starts).repeat(self.sizes))
        return tops[tops.searchsorted(self.starts)]

    def demand(self, prices: Floats, temperature: float) -> Floats:
        surplus = self.surplus(prices)
        odds = np.exp((surplus - np.maximum.reduceat(surplus, self.starts).repeat(self.sizes)).clip(-1) / temperature)
        return np.asarray((odds / np.add.reduceat(odds, self.starts).repeat(self.sizes)) @ self.holds)


class _Auction:
    """Among the people who are sure to be served. ``goods``, ``values`` and ``rivals`` have a row for each."""

    def __init__(self, problem: Problem) -> None:
        instance = problem.instance
        self.problem, self.people = problem, np.flatnonzero(~problem.optional)
        self.random = np.random.default_rng(0)
        wants = instance.wants
        slots = np.arange(len(wants)) - wants.starts[wants.people]
        goods = np.zeros((len(instance.people), slots.max() + 1), dtype=np.int64)
        values = np.zeros(goods.shape)
        goods[wants.people, slots], values[wants.people, slots] = wants.goods, problem.shares
        self.goods, self.values = goods[self.people], values[self.people]
        self.weights, self.loads = problem.weights[self.people], instance.loads[self.people]
        clashing = np.zeros((len(instance.goods),) * 2, dtype=np.bool_)
        for good, others in enumerate(instance.clashes):
            clashing[good, list(others)] = True
        self.bits = 1 << np.arange(goods.shape[1])
        self.rivals = np.column_stack([clashing[column[:, None], self.goods] @ self.bits for column in self.goods.T])
        self.seats = instance.seats * ~problem.scarce
        self.prices = np.zeros(len(instance.goods))
        held = problem.held[self.people[:, None], self.goods] & (self.values > 0)
        self.bundles = self._bundles(np.arange(len(self.people)), held @ self.bits)

    def reprice(self, temperature: float) -> float:
        """List the bundles that are nearly the best, and then move the prices. Returns the bound at the old prices."""
        self.bundles, ceilings = self._list(self.bundles, self.prices, _BREADTH * temperature)
        bound = float(ceilings.sum() + self.prices @ self.seats)
        self.prices = self._adjusted(self.bundles, self.prices, self.seats, temperature, _ADJUSTMENTS)
        return bound

    def draw(self, temperature: float) -> Held:
        """Hand out bundles in rounds, each to a part of those who are waiting."""
        held = self.problem.held & self.problem.optional[:, None]
        waiting, prices, seats = self.bundles, self.prices, self.seats.copy()
        while len(waiting.owners):
            merits = waiting.surplus(prices) + temperature * self.random.gumbel(size=len(waiting.owners))
            picks = waiting.best(merits)
            drawn = self.random.permutation(picks)[: int(len(picks) * _DRAWN_AT_ONCE) + 10]
            taken = waiting.holds[drawn].tocsc()
            queued = np.arange(taken.nnz) - taken.indptr[:-1].repeat(np.diff(taken.indptr))
            winners = waiting[np.delete(drawn, taken.indices[queued >= seats.repeat(np.diff(taken.indptr))])]
            entries = winners.holds.tocoo()
            held[self.people[winners.owners[entries.row]], entries.col] = True
            seats -= np.bincount(entries.col, minlength=len(seats))
            waiting = waiting[~np.isin(waiting.owners, winners.owners)]
            prices = np.where(seats, prices, _CLOSED)
            if len(picks) < len(self.people) / 4 or (waiting.holds @ (seats == 0)).all():
                waiting = self._reopened(waiting, prices, seats, temperature)
            else:
                fitting = waiting.holds @ (seats == 0) == 0
                stuck = ~np.isin(waiting.owners, waiting.owners[fitting])
                anew = self._reopened(waiting[stuck], prices, seats, temperature)
                owners = np.append(waiting.owners[fitting], anew.owners)
                order = np.argsort(owners, kind="stable")
                waiting = self._bundles(owners[order], np.append(waiting.masks[fitting], anew.masks)[order])
            if len(waiting.owners):
                prices = self._adjusted(waiting, prices, seats, temperature, _ADJUSTMENTS // 2)
        return held

    def _reopened(self, known: _Bundles, prices: Floats, seats: Counts, temperature: float) -> _Bundles:
        """The same people's best bundles among the goods that have seats. Whoever has none drops out."""
        if not len(known.owners):
            return known
        known = known[known.best(known.surplus(prices))]
        still = (seats > 0)[self.goods[known.owners]] & (self.values[known.owners] > 0)
        masks = np.where(known.masks & (still @ self.bits), known.masks & (still @ self.bits), 1 << still.argmax(1))
        known = self._bundles(known.owners[still.any(1)], masks[still.any(1)])
        return self._list(known, prices, _BREADTH * temperature)[0] if len(known.owners) else known

    def _adjusted(self, bundles: _Bundles, prices: Floats, seats: Counts, temperature: float, steps: int) -> Floats:
        """Prices nearer to where demand meets the seats, and no further off than the list of bundles reaches."""
        reach = _BREADTH * temperature / 2
        lowest, highest, step = np.maximum(prices - reach, 0), prices + reach, np.zeros(len(prices))
        for _ in range(steps):
            self.problem.clock.tick()
            excess = np.log((bundles.demand(prices, temperature) + 0.1) / (seats + 0.1))
            step = (np.clip(prices + temperature * excess + 0.8 * step * (step * excess > 0), lowest, highest)) - prices
            prices = prices + step
        return prices

    def _list(self, known: _Bundles, prices: Floats, breadth: float) -> tuple[_Bundles, Floats]:
        """For the owners of some bundles: their best few at these prices, and a bound on each one's surplus.

        A bundle's score is at most what the logarithm's tangent gives, and that is a sum over its goods.
        """
        surplus = known.surplus(prices)
        best = known.best(surplus)
        people, floors = known.owners[best], surplus[best] - breadth
        weights, loads, width = self.weights[people], self.loads[people], len(self.bits)
        values, costs = self.values[people], prices[self.goods[people]]
        gains = np.where(
            values > 0, values * (weights / np.exp(known.scores[best] / weights))[:, None] - costs, -np.inf
        )
        order = np.argsort(-gains, axis=1, kind="stable")
        gains = np.take_along_axis(gains, order, 1)
        ahead = np.pad(gains.clip(0).cumsum(1), ((0, 0), (1, 0)))
        rows, dropped = np.arange(len(people)), np.full(len(people), -np.inf)
        masks, linear = np.zeros(len(people), dtype=np.int64), known.scores[best] - weights
        for step in range(width):
            self.problem.clock.tick()
            slots = order[rows, step]
            counts = np.bitwise_count(masks)
            fits = (counts < loads[rows]) & (masks & self.rivals[people[rows], slots] == 0)
            parents = np.arange(len(rows)).repeat(1 + fits)
            added = np.diff(parents, prepend=-1) == 0
            rows, masks = rows[parents], masks[parents] | added << slots[parents]
            linear = linear[parents] + np.where(added, gains[rows, step], 0)
            until = np.minimum(step + 1 + loads[rows] - counts[parents] - added, width)
            outlook = linear + ahead[rows, until] - ahead[rows, step + 1]
            kept = np.flatnonzero(outlook >= floors[rows])
            if np.bincount(rows[kept], minlength=1).max() > 8 * _BUNDLES_EACH:
                kept, cut = _first_few(kept, rows, outlook, 4 * _BUNDLES_EACH)
                np.maximum.at(dropped, rows[cut], outlook[cut])
            rows, masks, linear = rows[kept], masks[kept], linear[kept]
        rows, masks = rows[masks > 0], masks[masks > 0]
        # The best known bundle stays, even if it was cut.
        other = masks != known.masks[best][rows]
        rows, masks = np.append(rows[other], np.arange(len(people))), np.append(masks[other], known.masks[best])
        utilities, paid = np.zeros((2, len(rows)))
        for slot in range(width):
            chosen = np.flatnonzero(masks & (1 << slot))
            utilities[chosen] += values[rows[chosen], slot]
            paid[chosen] += costs[rows[chosen], slot]
        surplus = weights[rows] * np.log(utilities) - paid
        tops = np.full(len(people), -np.inf)
        np.maximum.at(tops, rows, surplus)
        kept, _ = _first_few(np.flatnonzero(surplus >= tops[rows] - breadth), rows, surplus, _BUNDLES_EACH)
        return self._bundles(people[rows[kept]], masks[kept]), np.maximum(tops, dropped)

    def _bundles(self, owners: Counts, masks: Counts) -> _Bundles:
        from scipy.sparse import csr_array

        octets = masks.astype("<i8").view(np.uint8).reshape(-1, 8)
        rows, slots = np.unpackbits(octets, axis=1, count=len(self.bits), bitorder="little").view(np.bool_).nonzero()
        utilities = np.bincount(rows, self.values[owners[rows], slots], len(owners))
        starts = np.append(0, np.bitwise_count(masks).cumsum(dtype=np.int64))
        entries = np.ones(len(rows)), self.goods[owners[rows], slots], starts
        holds = csr_array(entries, (len(owners), len(self.prices)))
        return _Bundles(owners, masks, self.weights[owners] * np.log(utilities), holds)


def _first_few(among: Counts, rows: Counts, merits: Floats, most: int) -> tuple[Counts, Counts]:
    """Some entries in order of their rows: those that are among each row's best, and the rest."""
    among = among[np.argsort(rows[among] * 1e3 - merits[among].clip(-400, 400), kind="stable")]
    places = np.arange(len(among)) - rows[among].searchsorted(rows[among])
    return among[places < most], among[places >= most]


def _serve_everybody(problem: Problem, held: Held) -> Held:
    """Whoever was left with nothing takes the seat that is missed least.

    Where its holder would have nothing, it is their seat in the matching. That can happen only once to each.
    """
    instance, utilities = problem.instance, problem.utilities(held)
    waiting = members((utilities == 0) & ~problem.optional)
    while waiting:
        problem.clock.tick()
        person, offers = waiting.pop(), list[tuple[float, int, int]]()
        for good, value in zip(instance.rankings[person], instance.ranked_values[person], strict=True):
            holders, worth = np.flatnonzero(held[:, good]), np.log(value / problem.totals[person])
            if len(holders) < instance.seats[good]:
                offers.append((worth, good, -1))
                continue
            holders = holders[~problem.matching[holders, good]]
            shares = problem.shares[instance.wants.find(holders * len(instance.goods) + good)]
            spare = held[holders].sum(1) > 1
            losses = np.where(spare, np.log(np.maximum(1 - shares / utilities[holders], 1e-99)), -_CLOSED)
            if spare.any() or (len(holders) and problem.matching[person, good]):
                offers.append((worth + losses.max(), good, holders[losses.argmax()]))
        _, good, holder = max(offers)
        held[person, good] = True
        if holder >= 0:
            held[holder, good] = False
            waiting += [] if held[holder].any() else [holder]
        utilities = problem.utilities(held)
    return held
