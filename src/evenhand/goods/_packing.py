"""An exact search for allocations in which everybody reaches a floor, where there is little value to spare.

An integer program is at its worst there, and listing at its best. Put any prices on the goods. Each person needs a
bundle that costs at least so much, and all the bundles together cost no more than all the goods. So only bundles that
are nearly a person's cheapest can be used, and those are few. The solver suggests the prices; they are rounded, and
the proof is in whole numbers.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from evenhand import solver
from evenhand.goods._clock import Clock, TooManyError
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._pairs import Counts, Flags

_BITS = 64
_LARGEST_TOTAL = 2**52
_MOST_BUNDLES = 2_000_000
_TOTAL_PRICE = 2**40
_WORTH_REPRICING = 300
_PRICING_ROUNDS = 8
_BUNDLES_A_ROUND = 300
# Work is counted in bundles handled rather than in seconds, so that every run takes the same route.
_WORK_FOR_A_STEP = 1_000
_WORK_FOR_A_PRICING = 40_000

_Masks = NDArray[np.uint64]
_Floats = NDArray[np.float64]
#: The bundles given out so far, each as a kind of person and a mask.
_Given = tuple[tuple[int, int], ...]


def can_list(instance: Instance) -> bool:
    """Whether a bundle and its excuse fit in the bits of one word, and its value in a float.

    Goods with several seats can be combined in too many ways.
    """
    small = instance.plain and sum(instance.shape) <= _BITS and max(instance.ceilings) < _LARGEST_TOTAL
    return small and instance.values.dtype != object and instance.seats.max() == 1


@dataclass(frozen=True)
class _Pool:
    """Candidate bundles, in order of the kind of person that they are for."""

    kinds: Counts
    masks: _Masks
    costs: Counts

    def __len__(self) -> int:
        return len(self.kinds)

    def __getitem__(self, chosen: Flags | NDArray[np.intp]) -> "_Pool":
        return _Pool(self.kinds[chosen], self.masks[chosen], self.costs[chosen])

    def priced(self, prices: Counts) -> "_Pool":
        return replace(self, costs=_sums(self.masks, prices))


class Packing:
    """The bundles that could be used, for an instance that `can_list` and floors above 0, and searches among them.

    People who are alike are one *kind*, and only one order of their bundles is tried. Without constraints, only
    allocations that hand out every wanted good are. Past ``work`` for any one search, `TooManyError` is raised.
    """

    def __init__(self, instance: Instance, floors: Sequence[int], clock: Clock, work: int) -> None:
        self.instance, self.clock = instance, clock
        self._work = self._work_left = work
        alike = defaultdict(list)
        for person, key in enumerate(zip(instance.kinds, floors, strict=True)):
            alike[key].append(person)
        self._people = list(alike.values())
        self._counts = np.array([len(people) for people in self._people])
        self._values = instance.usable[[people[0] for people in self._people]]
        self._floors = np.array([floor for _, floor in alike])

        # The first prices are those of goods that can be split. None counts for more than a person needs.
        shares = np.minimum(self._values / self._floors[:, None], 1)
        kinds, goods = np.nonzero(shares)
        takes = np.arange(len(instance.goods))[:, None] == goods
        _, rates = self._duals(takes, kinds, shares[kinds, goods], instance.seats, self._counts)
        prices = np.ceil((shares * rates[:, None]).max(0)).astype(np.int64)
        slack = prices @ instance.seats - rates @ self._counts + 1
        listed = [self._list(kind, rate, prices, slack) for kind, rate in enumerate(rates)]
        masks = np.concatenate(listed)
        pool = _Pool(np.arange(len(listed)).repeat(list(map(len, listed))), masks, _sums(masks, prices))
        self._pool, self._prices = self._tighten(pool, prices, instance.seats, self._counts)

    def allocations(self, floor: int = 0, lowest: Sequence[int] = ()) -> Iterator[Held]:
        """Each allocation in which everybody also reaches this floor, or has exactly one of the ``lowest`` values.

        Each of those excuses one person. It is handed out like a good, by a further bit of the mask.
        """
        pool, excuses, goods = self._pool, Counter(lowest), len(self.instance.goods)
        values = np.concatenate([_sums(pool.masks[pool.kinds == kind], row) for kind, row in enumerate(self._values)])
        masks = pool.masks.copy()
        for bit, value in enumerate(excuses, goods):
            masks[values == value] |= np.uint64(1 << bit)
        pool = replace(pool, masks=masks)[(values >= floor) | (masks != pool.masks)]
        prices = np.pad(self._prices, (0, len(excuses)))
        seats = np.append(self.instance.seats * self.instance.wanted.any(0), list(excuses.values())).astype(np.int64)
        self._work_left = self._work
        return self._explore(pool, prices, seats, self._counts, ())

    def _list(self, kind: int, rate: float, prices: Counts, slack: float) -> _Masks:
        """The legal bundles that reach the floor and cost at most ``slack`` more than ``rate``.

        Each half of the goods is listed alone, and the two lists are joined by value.
        """
        instance, person, floor = self.instance, self._people[kind][0], int(self._floors[kind])
        capped = np.minimum(self._values[kind], floor)
        regrets, goods = prices - capped * (rate / floor), instance.favourites(person)
        halves = []
        for half in (goods[::2], goods[1::2]):
            masks, values, regret = np.zeros(1, dtype=np.uint64), np.zeros(1, dtype=np.int64), np.zeros(1)
            for good in half:
                excess = np.maximum(values + capped[good] - floor, 0) * (rate / floor)
                fits = (regret + regrets[good] + excess <= slack) & (np.bitwise_count(masks) < instance.loads[person])
                masks = np.concatenate([masks, masks[fits] | np.uint64(1 << good)])
                values = np.concatenate([values, values[fits] + capped[good]])
                regret = np.concatenate([regret, regret[fits] + regrets[good]])
                self._spend(len(masks) // 10, len(masks))
            order = values.argsort(kind="stable")
            halves.append((masks[order], values[order], regret[order]))
        (masks, values, regret), (other_masks, other_values, other_regret) = halves
        first = other_values.searchsorted(floor - values)
        most = floor + np.clip((slack - regret) * floor / max(rate, 1e-9), 0, _LARGEST_TOTAL).astype(np.int64) + 1
        sizes = np.maximum(other_values.searchsorted(most - values, side="right") - first, 0)
        self._spend(sizes.sum() // 10, sizes.sum())
        left = np.arange(len(masks)).repeat(sizes)
        right = np.arange(len(left)) + (first - sizes.cumsum() + sizes)[left]
        excess = (values[left] + other_values[right] - floor) * (rate / floor)
        masks = (masks[left] | other_masks[right])[regret[left] + other_regret[right] + excess <= slack]
        for good in goods:
            if rivals := sum(1 << other for other in instance.clashes[good]):
                masks = masks[(masks & np.uint64(1 << good) == 0) | (masks & np.uint64(rivals) == 0)]
        legal: _Masks = masks[np.bitwise_count(masks) <= instance.loads[person]]
        return legal

    def _explore(self, pool: _Pool, prices: Counts, seats: Counts, waiting: Counts, given: _Given) -> Iterator[Held]:
        """Give out one more bundle, in each way that could lead to an allocation."""
        owed = np.zeros(len(seats), dtype=np.bool_)
        if not self.instance.constrained:
            owed[: len(self.instance.goods)] = seats[: len(self.instance.goods)]
        if not waiting.any():
            if not owed.any():
                yield self._allocation(given)
            return
        pool, prices = self._tighten(pool, prices, seats, waiting)
        while len(pool):
            self._spend(_WORK_FOR_A_STEP + len(pool))
            pool, loss, slack = _narrow(pool, prices, seats, waiting)
            holds = _holds(pool.masks, len(seats))
            takers, sizes = holds.sum(0), np.bincount(pool.kinds)
            if not len(pool) or not takers[owed].all():
                return
            # One must be used of a kind's bundles, and of those with a good too dear to lose. Take the fewest.
            kind = np.where(sizes, sizes, len(pool) + 1).argmin()
            takers = np.where((prices > slack) & (takers > 0), takers, len(pool) + 1)
            choices = np.flatnonzero(holds[:, takers.argmin()] if takers.min() < sizes[kind] else pool.kinds == kind)
            choice = choices[loss[choices].argmin()]
            left, after = seats - holds[choice], waiting - (np.arange(len(waiting)) == pool.kinds[choice])
            gone = np.uint64(sum(1 << bit for bit in members(left == 0)))
            fitting = pool[(pool.masks & gone == 0) & (after[pool.kinds] > 0)]
            chosen = int(pool.kinds[choice]), int(pool.masks[choice])
            yield from self._explore(fitting, prices, left, after, (*given, chosen))
            pool = pool[np.arange(len(pool)) != choice]

    def _tighten(self, pool: _Pool, prices: Counts, seats: Counts, waiting: Counts) -> tuple[_Pool, Counts]:
        """Narrow the pool and, if it stays large, do so again at the best prices for whole bundles."""
        pool, loss, _ = _narrow(pool, prices, seats, waiting)
        if len(pool) <= _WORTH_REPRICING or waiting.sum() <= 3:
            return pool, prices
        used = np.zeros(len(pool), dtype=np.bool_)
        rank = np.arange(len(pool)) - pool.kinds.searchsorted(pool.kinds)
        for _ in range(_PRICING_ROUNDS):
            # The program takes in the bundles that undercut its last prices most.
            used[np.lexsort((loss, pool.kinds))[rank < _BUNDLES_A_ROUND // np.count_nonzero(waiting)]] = True
            takes = _holds(pool.masks[used], len(prices)).T
            duals, rates = self._duals(takes, pool.kinds[used], np.ones(used.sum()), seats, waiting)
            prices = np.ceil(duals).astype(np.int64)
            pool = pool.priced(prices)
            loss = pool.costs - rates[pool.kinds].astype(np.int64)
            if loss.min() >= -_TOTAL_PRICE / 1e5:
                break
        return _narrow(pool, prices, seats, waiting)[0], prices

    def _duals(self, takes: Flags, kinds: Counts, gains: _Floats, seats: Counts, waiting: Counts) -> list[_Floats]:
        """Mix columns to meet the largest part of everybody's need. Returns what each good and each need then costs."""
        self._spend(_WORK_FOR_A_PRICING)
        needs = np.where(np.arange(len(waiting))[:, None] == kinds, -gains, 0)
        program = solver.Program(
            objective=np.append(np.zeros(len(kinds)), 1),
            matrix=np.block([[takes, np.zeros((len(takes), 1))], [needs, waiting[:, None]]]),
            row_upper=np.pad(seats, (0, len(waiting))),
            maximise=True,
        )
        duals = solver.solve(program, options={"presolve": "off", "dual_feasibility_tolerance": 1e-10}).row_duals
        if duals is None:
            raise TooManyError
        return np.split(np.clip(duals, 0, 1e3) * _TOTAL_PRICE, [len(takes)])

    def _allocation(self, given: _Given) -> Held:
        """Of people who are alike, the earlier gets the bundle with the earlier first good."""
        held, queues = self.instance.nothing(), [iter(people) for people in self._people]
        bundles = _holds(np.array([mask for _, mask in given], dtype=np.uint64), held.shape[1])
        for place in sorted(range(len(given)), key=lambda place: bundles[place].tobytes(), reverse=True):
            held[next(queues[given[place][0]])] = bundles[place]
        return held

    def _spend(self, work: int, bundles: int = 0) -> None:
        self.clock.tick()
        self._work_left -= work
        if self._work_left < 0 or bundles > _MOST_BUNDLES:
            raise TooManyError


def _narrow(pool: _Pool, prices: Counts, seats: Counts, waiting: Counts) -> tuple[_Pool, Counts, int]:
    """The bundles that could still be used, how much more each costs than its kind's cheapest, and the most it may."""
    while True:
        sizes = np.bincount(pool.kinds, minlength=len(waiting))
        if not sizes[waiting > 0].all():
            return pool[np.arange(0)], pool.costs[:0], 0
        sizes = sizes[waiting > 0]
        cheapest = np.minimum.reduceat(pool.costs, sizes.cumsum() - sizes)
        offered = _holds(np.bitwise_or.reduce(pool.masks, keepdims=True), len(prices))[0]
        slack = int(prices @ (seats * offered) - cheapest @ waiting[waiting > 0])
        loss = pool.costs - cheapest.repeat(sizes)
        if loss.max() <= slack:
            return pool, loss, slack
        pool = pool[loss <= slack]


def _holds(masks: _Masks, goods: int) -> Flags:
    octets = masks.astype("<u8", copy=False).view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=goods, bitorder="little").view(np.bool_)


def _sums(masks: _Masks, amounts: Counts) -> Counts:
    """What each bundle adds up to, by a table for each eight goods."""
    sums = np.zeros(len(masks), dtype=np.int64)
    for start in range(0, len(amounts), 8):
        part = amounts[start : start + 8]
        table = _holds(np.arange(256, dtype=np.uint64), len(part)) @ part
        sums += table[masks >> np.uint64(start) & np.uint64(255)]
    return sums
