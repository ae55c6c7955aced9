"""The most that one person can get from a picking order, if everybody else picks their favourite."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._instance import Instance
from evenhand.goods._rules.picking import Order, round_robin

_MOST_POSITIONS = 500_000


@dataclass(frozen=True)
class BestResponse:
    """``value`` and ``picks`` are None where the search was not settled in time."""

    person: str
    #: What they get by always picking their favourite.
    sincere: Fraction
    value: Fraction | None = None
    #: The goods to pick, in order.
    picks: tuple[str, ...] | None = None


class _Position(NamedTuple):
    """All that the rest of the draft depends on. Without constraints, that is which goods are gone."""

    seats: tuple[int, ...]
    #: The planner's turns that are not yet spent.
    spare: int
    bundles: tuple[frozenset[int], ...]


def best_response(instance: Instance, order: Order, planner: int, clock: Clock) -> BestResponse:
    """An exact search that puts off each choice until it matters (after Xiao and Ling 2020).

    The planner saves up turns. When somebody is about to take a good's last seat, the planner either lets them, or
    spends a saved turn on having taken it before. Like everybody, the planner takes only goods that they value.
    """
    draft = round_robin(instance, order)
    sincere = instance.utilities(draft.held)[planner]
    name = instance.people[planner]
    with clock.allow(clock.left):
        value, picks = _Planner(instance, planner, clock).search(order)
        if value <= sincere:
            value, picks = sincere, tuple(good for person, good in draft.picks if person == planner)
        return BestResponse(name, instance.exact(sincere), instance.exact(value), instance.names(picks))
    return BestResponse(name, instance.exact(sincere))


_Plan = tuple[int, tuple[int, ...]]


class _Planner:
    def __init__(self, instance: Instance, planner: int, clock: Clock) -> None:
        self.instance, self.planner, self.clock = instance, planner, clock
        self.favourites = [instance.favourites(person) for person in range(len(instance.people))]

    def search(self, order: Order) -> _Plan:
        instance = self.instance
        start = _Position(tuple(instance.seats.tolist()), 0, (frozenset(),) * len(instance.people))
        plans: Mapping[_Position, _Plan] = {start: (0, ())}
        turns: Counter[int] = Counter()
        finished: set[int] = set()

        def active(person: int) -> bool:
            return person not in finished and turns[person] < len(self.favourites[person])

        for person in order.turns(instance.weights, active):
            turns[person] += 1
            after: dict[_Position, _Plan] = {}
            for position, plan in plans.items():
                self.clock.tick()
                for reached, extended in self._turn(person, position, plan):
                    after[reached] = max(after.get(reached, extended), extended, key=lambda plan: plan[0])
            if len(after) > _MOST_POSITIONS:
                raise UnsettledError
            if after.keys() == plans.keys() and person != self.planner:
                finished.add(person)
            plans = after
        return max((self._finish(position, plan) for position, plan in plans.items()), key=lambda plan: plan[0])

    def _turn(self, person: int, position: _Position, plan: _Plan) -> Iterator[tuple[_Position, _Plan]]:
        if person == self.planner:
            yield position._replace(spare=position.spare + 1), plan
            return
        for good in self.favourites[person]:
            if not self._can_take(position, person, good):
                continue
            yield self._take(position, person, good), plan
            if not (position.spare and position.seats[good] == 1 and self._can_take(position, self.planner, good)):
                return
            position = self._take(position, self.planner, good)._replace(spare=position.spare - 1)
            plan = plan[0] + int(self.instance.values[self.planner, good]), (*plan[1], good)
        yield position, plan

    def _finish(self, position: _Position, plan: _Plan) -> _Plan:
        """Once the others are done, the planner takes the best of what is left."""
        instance, planner = self.instance, self.planner
        left = [good for good in self.favourites[planner] if self._can_take(position, planner, good)]
        rest = instance.best_bundle(planner, left, int(instance.loads[planner]) - len(plan[1]), self.clock)
        return plan[0] + int(instance.values[planner, rest].sum()), (*plan[1], *rest)

    def _can_take(self, position: _Position, person: int, good: int) -> bool:
        bundle = position.bundles[person]
        free = position.seats[good] and self.instance.wanted[person, good] and good not in bundle
        return bool(free) and self.instance.allows(person, [*bundle, good])

    def _take(self, position: _Position, person: int, good: int) -> _Position:
        seats, bundles = list(position.seats), list(position.bundles)
        seats[good] -= 1
        if self.instance.constrained:
            bundles[person] |= {good}
        return _Position(tuple(seats), position.spare, tuple(bundles))
