"""Whether any rota keeps within given caps, by listing the few bundles that one could contain.

Put a price on each chore. Within their cap each person could earn at most some amount, and a rota earns all the prices.
So what the people fall short of their most adds up to a known slack. If that is below 0 there is no rota, and if it is
small, few bundles qualify. This settles costs that people largely agree on, where the plain program stalls.
"""

import numpy as np

from evenhand.goods._chores.workload import Times, Workload
from evenhand.goods._clock import Clock, TooManyError, UnsettledError
from evenhand.goods._pairs import Counts, Flags
from evenhand.goods._rows import Rows
from evenhand.stats import Floats

# Prices are whole numbers that add up to about this, so that the proof is exact.
_PRICE_TOTAL = 10**9
_MOST_CELLS = 1_000_000
_MOST_BUNDLES = 60_000
_ROUNDS = 300


class BundleLister:
    """Loads and clashes are left out, so a rota that it finds must still be checked."""

    def __init__(self, workload: Workload, clock: Clock) -> None:
        self._workload, self._clock = workload, clock
        parts = workload.costs.astype(float) / np.array([float(total or 1) for total in workload.totals])[:, None]
        self._prices: Floats = np.where(workload.most > 0, parts, parts.max()).min(0) + parts.mean() / 100

    def rota_within(self, caps: list[int]) -> Times | None:
        """None is a proof that there is none. Raises `TooManyError` where the method does not serve."""
        workload = self._workload
        if workload.most.max() > 1 or workload.most.size * (max(caps) + 1) > _MOST_CELLS:
            raise TooManyError
        beyond = max(caps) + 1
        costs = np.where(workload.most > 0, np.minimum(workload.costs, beyond), beyond).astype(np.int64)
        prices = self._tight_prices(costs, np.array(caps))
        most = _earnings(costs, prices, beyond)
        slack = int(most[0, np.arange(len(caps)), caps].sum() - prices @ workload.needed)
        if slack < 0:
            return None
        listed = [_bundles(costs[at], prices, most[:, at], cap, slack) for at, cap in enumerate(caps)]
        return self._cover(listed)

    def _tight_prices(self, costs: Counts, caps: Counts) -> Counts:
        """Lower the price of a chore that too many would take, and raise that of one that too few would."""
        needed, people = self._workload.needed, np.arange(len(caps))
        prices, heading, least = self._prices, np.zeros(len(needed)), np.inf
        for step in np.geomspace(0.02, 0.0002, _ROUNDS):
            self._clock.tick()
            whole = np.rint(prices * _PRICE_TOTAL / (prices @ needed)).astype(np.int64)
            most, room, excess = _earnings(costs, whole, int(caps.max()) + 1), caps.copy(), -needed.astype(float)
            if (slack := most[0, people, caps].sum() - whole @ needed) < least:
                least, best, self._prices = slack, whole, prices
            if least < 0:
                break
            for chore in range(len(needed)):
                takers = most[chore, people, room] > most[chore + 1, people, room]
                room -= costs[:, chore] * takers
                excess[chore] += takers.sum()
            heading = 0.7 * heading + 0.3 * excess
            prices = prices * np.exp(-step * (heading - np.average(heading, weights=prices)))
        return best

    def _cover(self, listed: list[Flags]) -> Times | None:
        """One bundle for each person, so that every chore is done as often as it is needed."""
        bundles = np.concatenate(listed)
        if len(bundles) > _MOST_BUNDLES:
            raise TooManyError
        owners = np.arange(len(listed)).repeat(list(map(len, listed)))
        rows, ones, needed = Rows(self._clock), np.ones(len(listed)), self._workload.needed.astype(float)
        rows.columns(len(bundles))
        rows.block(owners, np.arange(len(bundles)), 1, ones, ones)
        chores, holding = np.nonzero(bundles.T)
        rows.block(chores, holding, 1, needed, needed)
        found = rows.run({})
        if found.point is None and not found.settled:
            raise UnsettledError
        return None if found.point is None else bundles[found.point > 0.5].astype(np.int64)


def _earnings(costs: Counts, prices: Counts, width: int) -> Counts:
    """The most that each person can earn from each chore onward, for each amount of room left: a knapsack table."""
    people, chores = costs.shape
    most, rooms = np.zeros((chores + 1, people, width), dtype=np.int64), np.arange(width)
    for chore in reversed(range(chores)):
        left = rooms - costs[:, [chore]]
        taking = np.take_along_axis(most[chore + 1], np.maximum(left, 0), 1) + prices[chore]
        most[chore] = np.maximum(most[chore + 1], np.where(left >= 0, taking, 0))
    return most


def _bundles(costs: Counts, prices: Counts, most: Counts, cap: int, slack: int) -> Flags:
    """One person's bundles that earn within the slack of their most. The table cuts off every dead end."""
    floor = most[0, cap] - slack
    held, rooms, earned = np.zeros((1, len(costs)), dtype=np.bool_), np.array([cap]), np.zeros(1, dtype=np.int64)
    for chore, (cost, price) in enumerate(zip(costs.tolist(), prices.tolist(), strict=True)):
        without = earned + most[chore + 1, rooms] >= floor
        taking = (rooms >= cost) & (earned + price + most[chore + 1, np.maximum(rooms - cost, 0)] >= floor)
        held = np.concatenate([held[without], held[taking] | (np.arange(len(costs)) == chore)])
        rooms = np.concatenate([rooms[without], rooms[taking] - cost])
        earned = np.concatenate([earned[without], earned[taking] + price])
        if len(held) > _MOST_BUNDLES:
            raise TooManyError
    return held
