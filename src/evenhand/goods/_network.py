"""An allocation as a flow, in which every change is a circle of moves.

A unit runs from the root to a person, to a good, to its pool if it has one, and back to the root. That captures loads,
seats, their minimums, and pools that do not overlap. Other constraints are left out, so where no circle leads, no
legal allocation does, and where one leads, the result has yet to be checked.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from typing import Any, Generic, TypeVar

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, bundles
from evenhand.goods._pairs import Pairs

#: What a move gains. Gains can be joined and compared.
Gain = TypeVar("Gain", bound=Any)


def is_flow(instance: Instance) -> bool:
    """Whether the network captures every constraint."""
    several = instance.loads.max() > 1
    return not (
        instance.credits
        or instance.quorums is not None
        or (several and (instance.categories or any(instance.clashes)))
        or any(len(pools) > 1 for pools in instance.pools_of)
    )


class Network:
    """The nodes are numbered: people, then goods from ``first_good``, then pools from ``first_pool``, then ``root``."""

    def __init__(self, instance: Instance, pairs: Pairs, held: Held) -> None:
        self.instance = instance
        self.first_good, goods = instance.shape
        self.first_pool = self.first_good + goods
        self.root = self.first_pool + len(instance.pools)
        #: The goods that each person may be given.
        self.options: list[list[int]] = pairs.lists(pairs.goods)
        #: Pairs of person and good that may not be undone.
        self.locked = set(instance.fixed)
        pools = [self.first_pool + pools[0] if pools else self.root for pools in instance.pools_of]
        #: For each node but the root: the next node toward the root, and the least, the most and the present flow.
        self.parent = [self.root] * self.first_good + pools + [self.root] * len(instance.pools)
        fewest = -(-instance.least_loads // max(*instance.sizes, 1))
        self.least: list[int] = [*fewest.tolist(), *instance.least_seats.tolist(), *[0] * len(instance.pools)]
        self.most: list[int] = [*instance.loads.tolist(), *instance.seats.tolist(), *(p.limit for p in instance.pools)]
        self._below: dict[int, list[int]] = {node: [] for node in range(self.first_pool, self.root + 1)}
        for node in range(self.first_good, self.root):
            self._below[self.parent[node]].append(node)
        self.hold(held)

    def hold(self, held: Held) -> None:
        self.flow = [0] * (self.root + 1)
        self.bundles: list[set[int]] = [set() for _ in self.instance.people]
        self.holders: list[set[int]] = [set() for _ in self.instance.goods]
        for person, bundle in enumerate(bundles(held)):
            for good in bundle:
                self._toggle(person, good)

    def held(self) -> Held:
        held = self.instance.nothing()
        for person, bundle in enumerate(self.bundles):
            held[person, list(bundle)] = True
        return held

    def moves(self, node: int) -> Iterator[int]:
        """Where one more unit could go from here: a person takes a good, a good loses a holder, and so on."""
        flow, least, most = self.flow, self.least, self.most
        if node < self.first_good:
            if flow[node] > least[node]:
                yield self.root
            yield from (self.first_good + good for good in self.options[node] if good not in self.bundles[node])
            return
        if node != self.root and flow[node] < most[node]:
            yield self.parent[node]
        if node < self.first_pool:
            good = node - self.first_good
            yield from (person for person in self.holders[good] if (person, good) not in self.locked)
            return
        yield from (lower for lower in self._below[node] if flow[lower] > least[lower])
        if node == self.root:
            yield from (person for person in range(self.first_good) if flow[person] < most[person])

    def weighed(self, gain: Callable[[int, int], Gain]) -> list[list[tuple[int, Gain]]]:
        """Every node's moves, each with its gain."""
        return [[(after, gain(node, after)) for after in self.moves(node)] for node in range(self.root + 1)]

    def changes(self, path: Sequence[int]) -> list[tuple[int, int]]:
        """The pairs of person and good that a path of moves gives or takes away."""
        steps = map(sorted, pairwise(path))
        return [(low, high - self.first_good) for low, high in steps if low < self.first_good <= high < self.first_pool]

    def follow(self, circle: Sequence[int]) -> None:
        """Make the moves of a circle that ends where it starts. Doing so twice undoes them."""
        for person, good in self.changes(circle):
            self._toggle(person, good)

    def _toggle(self, person: int, good: int) -> None:
        change = -1 if good in self.bundles[person] else 1
        self.bundles[person] ^= {good}
        self.holders[good] ^= {person}
        for node in (person, self.first_good + good, self.parent[self.first_good + good]):
            self.flow[node] += change


@dataclass(frozen=True)
class BestChains(Generic[Gain]):
    """For each node that is reached, the most that a chain to it gains, and its last step. Or a circle that gains."""

    best: dict[int, Gain]
    came: dict[int, int]
    circle: list[int] | None = None


def best_chains(
    moves: Sequence[Sequence[tuple[int, Gain]]],
    starts: Mapping[int, Gain],
    join: Callable[[Gain, Gain], Gain],
    clock: Clock,
) -> BestChains[Gain]:
    """Bellman and Ford's method, with a queue."""
    best, came = dict(starts), dict[int, int]()
    queue, queued = deque(best), set(best)
    for step in count(1):
        if not queue:
            break
        clock.tick()
        if step % len(moves) == 0 and (circle := _circle_in(came)):
            return BestChains(best, came, circle)
        node = queue.popleft()
        queued.remove(node)
        here = best[node]
        for after, gain in moves[node]:
            reached = join(here, gain)
            if after not in best or reached > best[after]:
                best[after], came[after] = reached, node
                if after not in queued:
                    queued.add(after)
                    queue.append(after)
    return BestChains(best, came)


def _circle_in(came: Mapping[int, int]) -> list[int] | None:
    """A step is recorded only where it gains, so any circle among them does."""
    walks: dict[int, int] = {}
    for start in came:
        node = start
        while node in came and node not in walks:
            walks[node], node = start, came[node]
        if walks.get(node) == start:
            circle = [node, came[node]]
            while circle[-1] != node:
                circle.append(came[circle[-1]])
            return circle[::-1]
    return None
