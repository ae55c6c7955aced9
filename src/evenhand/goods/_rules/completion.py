"""Looking ahead in a draft: a pick is allowed only if the minimums can still be met afterwards."""

import math
from collections import deque
from collections.abc import Sequence

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance
from evenhand.goods._minimums import trimmed
from evenhand.goods._model import Model, offered
from evenhand.goods._network import Network, is_flow

# Once time is up, a search visits no more nodes than this.
_HURRIED_STEPS = 100


class Completion:
    """A legal allocation that holds every pick so far. The rest of it is rearranged to make room for the next."""

    def __init__(self, instance: Instance, start: Held, clock: Clock) -> None:
        self.instance, self.clock = instance, clock
        #: False once a pick was refused without proof that it had to be.
        self.pairs, self.exact = offered(instance)
        self.network = Network(instance, self.pairs, trimmed(instance, start, instance.nothing()))
        self._is_flow = is_flow(instance)
        #: For a node, everything that it could lead to when a search last failed. That only ever shrinks.
        self._within: dict[int, dict[int, int]] = {}
        self._promises: list[tuple[int, Sequence[int]]] = []
        self._model: Model | None = None
        self._kept = 0
        self._can_run: dict[int, bool] = {}
        for _, good in instance.fixed:
            self._must_run(good)

    def admit(self, person: int, goods: Sequence[int]) -> bool:
        """Promise a person one of these goods, if that can be kept. Several are for somebody who takes only one."""
        network = self.network
        self.clock.report()
        if network.bundles[person].isdisjoint(goods) and not any(self._give(person, good) for good in goods):
            return False
        self._promises.append((person, goods))
        if len(goods) == 1:
            network.locked.add((person, goods[0]))
            self._must_run(goods[0])
        else:
            network.options[person], network.least[person] = list(goods), 1
        return True

    def held(self) -> Held:
        """The picks, and as little else as the minimums need."""
        held, picked = self.network.held(), self.instance.nothing()
        for person, goods in self._promises:
            picked[person, list(goods)] = True
        return trimmed(self.instance, held, picked)

    def _must_run(self, good: int) -> None:
        node = self.network.first_good + good
        self.network.least[node] = max(self.network.least[node], int(self.instance.least_to_run[good]))

    def _give(self, person: int, good: int) -> bool:
        network = self.network
        if not self._can_run.get(good, True) or self._is_cut_off(network.first_good + good, person):
            return False
        for careful in (False,) if self._is_flow else (True, False):
            if circle := self._circle(person, good, careful=careful):
                network.follow(circle)
                if self._is_legal(circle):
                    return True
                network.follow(circle)
            elif not careful:
                return False
        held = self._solve(person, [good])
        if held is not None:
            network.hold(held)
        elif self.instance.least_to_run[good] > 1 and good not in self._can_run:
            self._can_run[good] = self._solve(None, [good]) is not None
        return held is not None

    def _is_cut_off(self, node: int, person: int) -> bool:
        return node in self._within and person not in self._within[node]

    def _circle(self, person: int, good: int, *, careful: bool) -> list[int] | None:
        """The shortest circle in which the person takes the good. A ``careful`` one gives nobody an illegal bundle."""
        network, start = self.network, self.network.first_good + good
        ends = self._ends(person, good, careful=careful)
        came, queue, passed = {start: person}, deque([start]), []
        reached = start if start in ends else None
        while queue and reached is None:
            if not self.clock.left and len(came) > _HURRIED_STEPS:
                self.exact = False
                return None
            node = queue.popleft()
            for after in network.moves(node):
                if after in came or after == person or (careful and not self._may_swap(node, after, came[node])):
                    continue
                if self._is_cut_off(after, person):
                    passed.append(self._within[after])
                    continue
                came[after] = node
                queue.append(after)
                if after in ends:
                    reached = after
                    break
        if reached is None:
            if not careful:
                visited = list(came)
                for beyond in {id(nodes): nodes for nodes in passed}.values():
                    came |= beyond
                self._within |= dict.fromkeys(visited, came)
            return None
        path = [reached]
        while path[-1] != person:
            path.append(came[path[-1]])
        return [*reversed(path), *ends[reached], person]

    def _ends(self, person: int, good: int, *, careful: bool) -> dict[int, list[int]]:
        """The nodes from which a circle closes at once, each with the rest of the way to the person."""
        network, bundle = self.network, self.network.bundles[person]
        ends: dict[int, list[int]] = {}
        for spare in bundle:
            if (person, spare) in network.locked:
                continue
            if not careful or self._may_hold(person, [good, *(bundle - {spare})]):
                node, way = network.first_good + spare, list[int]()
                ends[node] = []
                while node != network.root and network.flow[node] > network.least[node]:
                    node, way = network.parent[node], [node, *way]
                    ends.setdefault(node, way)
        if len(bundle) < network.most[person] and (not careful or self._may_hold(person, [good, *bundle])):
            ends.setdefault(network.root, [])
        return ends

    def _may_swap(self, node: int, after: int, before: int) -> bool:
        network = self.network
        if node >= network.first_good:
            return True
        bundle = network.bundles[node] - {before - network.first_good}
        return self._may_hold(node, [*bundle] if after == network.root else [*bundle, after - network.first_good])

    def _may_hold(self, person: int, bundle: Sequence[int]) -> bool:
        instance = self.instance
        enough = sum(instance.sizes[good] for good in bundle) >= instance.least_loads[person]
        return bool(enough) and instance.allows(person, bundle)

    def _is_legal(self, circle: Sequence[int]) -> bool:
        """Whether what the network leaves out still holds, after these moves."""
        instance, network = self.instance, self.network
        return self._is_flow or all(
            self._may_hold(person, list(network.bundles[person]))
            and not 0 < len(network.holders[good]) < instance.least_to_run[good]
            and all(
                sum(len(network.holders[other]) for other in instance.pools[pool].goods) <= instance.pools[pool].limit
                for pool in instance.pools_of[good]
            )
            for person, good in network.changes(circle)
        )

    def _solve(self, person: int | None, goods: Sequence[int]) -> Held | None:
        """A legal allocation that keeps every promise, and gives this person, or anybody, one of these goods."""

        def require(model: Model, taker: int | None, options: Sequence[int]) -> None:
            span = slice(0, len(model.pairs)) if taker is None else model.pairs.span(taker)
            columns = [at for at, good in enumerate(model.pairs.goods[span].tolist(), span.start) if good in options]
            if len(columns) == 1:
                model.fix(columns[0], 1)
            else:
                model.count(columns, lower=1)

        with self.clock.allow(math.inf):
            self._model = self._model or Model(self.instance, self.clock)
            for promise in self._promises[self._kept :]:
                require(self._model, *promise)
            self._kept = len(self._promises)
            trial = self._model.copy()
            require(trial, person, goods)
            return trial.find()
        self.exact = False
        return None
