"""Chains of moves in an optimal assignment that is a flow. They show what the lot decided, and what a seat is worth."""

from collections.abc import Iterator
from operator import add

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held
from evenhand.goods._model import offered
from evenhand.goods._network import Network, best_chains
from evenhand.goods._places.merit import Merit


class Chains:
    """The assignment must be optimal, so that no circle of moves gains anything. That is confirmed here."""

    def __init__(self, merit: Merit, held: Held, clock: Clock) -> None:
        instance = merit.ranking.instance
        pairs, self.clock = offered(instance)[0], clock
        self.network = network = Network(instance, pairs, held)
        each = zip(network.options, pairs.lists(merit.gains(pairs)), strict=True)
        gains = [dict(zip(goods, amounts, strict=True)) for goods, amounts in each]

        def gain(node: int, after: int) -> int:
            low, high = sorted((node, after))
            if low >= network.first_good:
                return 0
            if high == network.root:
                placing = network.flow[low] == (low == node)
                return merit.for_a_person * placing * (1 if low == after else -1)
            return int(gains[low][high - network.first_good]) * (1 if low == node else -1)

        self._moves = network.weighed(gain)
        self._chains = best_chains(self._moves, dict.fromkeys(range(network.root + 1), 0), add, clock)
        if self._chains.circle:
            raise AssertionError("A circle of moves improves an assignment that was proved optimal.")

    def tied_pairs(self) -> set[tuple[int, int]]:
        """The pairs of person and good that some equally good assignment has, and this one has not."""
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import connected_components

        best = self._chains.best
        free = [
            (node, after)
            for node, moves in enumerate(self._moves)
            for after, gain in moves
            if best[node] + gain == best[after]
        ]
        tails, heads = np.array(free, dtype=np.int64).reshape(-1, 2).T
        graph = csr_array((np.ones(len(free)), (tails, heads)), (len(best),) * 2)
        parts, network = connected_components(graph, connection="strong")[1].tolist(), self.network
        return {
            (node, after - network.first_good)
            for node, after in free
            if node < network.first_good <= after < network.first_pool and parts[node] == parts[after]
        }

    def with_one_more_seat(self) -> Iterator[tuple[int, int, list[tuple[int, int]]]]:
        """Each good or pool, by its node, where one more seat helps: what it gains, and the pairs that change."""
        network, full = self.network, dict[int, list[int]]()
        for node in range(network.first_good, network.root):
            if network.flow[node] >= network.most[node]:
                full.setdefault(network.parent[node], []).append(node)
        for start, nodes in sorted(full.items(), reverse=True):
            chains = best_chains(self._moves, {start: 0}, add, self.clock)
            best, came = chains.best, chains.came
            for node in nodes:
                if best.get(node, 0) > 0:
                    path = [node]
                    while path[-1] != start:
                        path.append(came[path[-1]])
                    yield node, best[node], network.changes(path)
