"""Taking turns."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance, bundles, members
from evenhand.goods._minimums import legal_start
from evenhand.goods._rules.completion import Completion
from evenhand.i18n import msg

HURRIED = msg(
    "Some picks were refused to keep the minimums within reach, without proof that they had to be. "
    "A longer --time-limit may allow them."
)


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
        if period == 1:
            return self._rounds(active)

        def schedule(place: int, person: int) -> Iterator[tuple[int, int, int]]:
            step = period // weights[person]
            for turn in itertools.count():
                if not active(person):
                    return
                backwards = self.snake and turn * step // period % 2
                yield turn * step, -place if backwards else place, person

        return (person for _, _, person in heapq.merge(*itertools.starmap(schedule, enumerate(self.round))))

    def _rounds(self, active: Callable[[int], bool]) -> Iterator[int]:
        people = list(self.round)
        while people:
            yield from filter(active, people)
            people = list(filter(active, people))[:: -1 if self.snake else 1]


class Draft:
    """People take their favourite among the goods that they may still add. Of equals, they take the earliest.

    With ``admit``, a pick must also pass that test. Without it, nobody is the first to take a good that has a quorum.
    """

    def __init__(
        self, instance: Instance, held: Held | None = None, admit: Callable[[int, Sequence[int]], bool] | None = None
    ) -> None:
        self.instance, self._admit = instance, admit
        self.held = instance.nothing() if held is None else held.copy()
        #: Each pick, as (person, good).
        self.picks: list[tuple[int, int]] = []
        #: Whether anybody chose between goods of equal value.
        self.tied = False
        #: False where a pick was refused, for lack of time, that might have left the minimums within reach.
        self.exact = True
        self._bundles = bundles(self.held)
        self._seats: list[int] = instance.seats.tolist()
        self._pools = [pool.limit for pool in instance.pools]
        self._room: list[int] = instance.loads.tolist()
        #: How far down their list each person has got. What they passed over never opens again.
        self._next = [0] * len(instance.people)
        for person, bundle in enumerate(self._bundles):
            for good in bundle:
                self._use(person, good)
        if instance.quorums is not None and not admit:
            for good in members((instance.quorums > 1) & (instance.seats == self._seats)):
                self._seats[good] = 0

    def active(self, person: int) -> bool:
        return self._room[person] > 0

    def pick(self, person: int) -> int:
        """Take a turn, and return the value gained. Someone with nothing worth taking passes from then on."""
        goods, values, seats = self.instance.rankings[person], self.instance.ranked_values[person], self._seats
        for at in range(self._next[person], len(goods) if self.active(person) else 0):
            good = goods[at]
            if seats[good] > 0 and self._fits(person, good) and (not self._admit or self._admit(person, [good])):
                if not self.tied:
                    equals = itertools.takewhile(lambda later: values[later] == values[at], range(at + 1, len(goods)))  # noqa: B023
                    self.tied = any(seats[goods[later]] > 0 and self._fits(person, goods[later]) for later in equals)
                self.held[person, good], self._next[person] = True, at + 1
                self.picks.append((person, good))
                self._bundles[person].append(good)
                self._use(person, good)
                return values[at]
        self._room[person] = 0
        return 0

    def _fits(self, person: int, good: int) -> bool:
        instance, bundle = self.instance, self._bundles[person]
        if good in bundle or not instance.clashes[good].isdisjoint(bundle):
            return False
        if self._pools and not all(self._pools[pool] > 0 for pool in instance.pools_of[good]):
            return False
        return not (instance.credits or instance.categories) or instance.fits(person, [*bundle, good])

    def _use(self, person: int, good: int) -> None:
        self._room[person] -= 1
        self._seats[good] -= 1
        for pool in self.instance.pools_of[good] if self._pools else ():
            self._pools[pool] -= 1


def round_robin(instance: Instance, order: Order, clock: Clock | None = None) -> Draft:
    """Pick in turn, each taking the best good that leaves the minimums within reach.

    Without constraints, and with one turn each in a round, the result is EF1 (Caragiannis et al. 2019), and with
    entitlements weighted EF1. Unlike the textbook rule, nobody picks a good that is worth nothing to them.
    """

    def played(draft: Draft) -> Draft:
        for person in order.turns(instance.weights, draft.active):
            draft.pick(person)
        return draft

    draft = played(Draft(instance.without_minimums(), instance.settled()))
    if instance.has_minimums and not instance.is_legal(draft.held):
        clock = clock or Clock(math.inf)
        completion = Completion(instance, legal_start(instance, clock), clock)
        draft = played(Draft(instance, instance.settled(), completion.admit))
        draft.held, draft.exact = completion.held(), completion.exact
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
