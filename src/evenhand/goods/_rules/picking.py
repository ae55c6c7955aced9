"""Taking turns."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from evenhand.goods._instance import Held, Instance, members


@dataclass(frozen=True)
class Order:
    """One round of turns, repeated until nobody can pick. A snake draft runs every second round backwards."""

    round: tuple[int, ...]
    snake: bool = False

    def turns(self, weights: tuple[int, ...], active: Callable[[int], bool]) -> Iterator[int]:
        """Who picks next, for as long as anybody is ``active``.

        With entitlements it is whoever has had the fewest turns for their entitlement (Chakraborty, Igarashi,
        Suksompong and Zick 2021), and the round only breaks ties.
        """
        period = math.lcm(*weights)

        def schedule(place: int, person: int) -> Iterator[tuple[int, int, int]]:
            step = period // weights[person]
            for turn in itertools.count():
                if not active(person):
                    return
                backwards = self.snake and turn * step // period % 2
                yield turn * step, -place if backwards else place, person

        return (person for _, _, person in heapq.merge(*itertools.starmap(schedule, enumerate(self.round))))


class Draft:
    """People take their favourite among the goods that they may still add. Of equals, they take the earliest."""

    def __init__(self, instance: Instance, held: Held | None = None) -> None:
        self.instance = instance
        self.held = instance.nothing() if held is None else held.copy()
        #: Each pick, as (person, good).
        self.picks: list[tuple[int, int]] = []
        #: Whether anybody chose between goods of equal value.
        self.tied = False
        self._seats = (instance.seats - self.held.sum(0)).tolist()
        self._room = (instance.loads - self.held.sum(1)).tolist()
        #: The value to each person of each good that they may still add.
        self._addable = instance.usable * (instance.seats > self.held.sum(0))
        for person, bundle in enumerate(self.held):
            for good in members(bundle):
                self._rule_out(person, good)

    def active(self, person: int) -> bool:
        return bool(self._room[person] > 0)

    def pick(self, person: int) -> int:
        """Take a turn, and return the value gained. Someone with nothing worth taking passes from then on."""
        values = self._addable[person]
        good = int(values.argmax())
        if not self.active(person) or not (gain := int(values[good])):
            self._room[person] = 0
            return 0
        self.tied = self.tied or bool((values == values[good]).sum() > 1)
        self.held[person, good] = True
        self.picks.append((person, good))
        self._rule_out(person, good)
        self._room[person] -= 1
        self._seats[good] -= 1
        if not self._seats[good]:
            self._addable[:, good] = 0
        return gain

    def _rule_out(self, person: int, good: int) -> None:
        for other in (good, *self.instance.clashes[good]):
            self._addable[person, other] = 0


def round_robin(instance: Instance, order: Order) -> Draft:
    """Pick in turn.

    Without constraints, and with one turn each in a round, the result is EF1 (Caragiannis et al. 2019), and with
    entitlements weighted EF1. Unlike the textbook rule, nobody takes a good that is worth nothing to them.
    """
    draft = Draft(instance)
    for person in order.turns(instance.weights, draft.active):
        draft.pick(person)
    return draft


def poorest_first(instance: Instance, held: Held | None = None) -> Held:
    """Fill an allocation by letting whoever has least pick next. It is a quick start, with no guarantee."""
    draft = Draft(instance, held)
    queue = [(utility, person) for person, utility in enumerate(instance.utilities(draft.held))]
    heapq.heapify(queue)
    while queue:
        utility, person = heapq.heappop(queue)
        if gain := draft.pick(person):
            heapq.heappush(queue, (utility + gain, person))
    return draft.held
