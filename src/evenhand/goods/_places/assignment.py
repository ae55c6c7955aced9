"""The result of assigning places."""

from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np

from evenhand.goods._analysis.missed import Obstacles, Reason
from evenhand.goods._division import Allocated, Stop
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._pairs import Pairs
from evenhand.goods._places.catalogue import PlaceRule
from evenhand.goods._places.extra_seats import ExtraSeat
from evenhand.goods._places.ranking import Ranking
from evenhand.i18n import Message
from evenhand.result import as_json
from evenhand.tables import TableKind

#: "lot": an equally good result gives it to them. "rule": every result that does is worse, or none is possible.
#: "rule_or_lot": none that does is better. "turn": it could no longer be had when their turn came.
Decider = Literal["lot", "rule", "rule_or_lot", "turn"]


@dataclass(frozen=True)
class MissedPlace:
    place: str
    rank: int
    #: What stands in the way now, as in `Missed`.
    reasons: tuple[Reason, ...]
    clashes_with: tuple[str, ...]
    pools: tuple[str, ...]
    categories: tuple[str, ...]
    #: Why it went to others. None where it was never open to them, or the search did not finish.
    decided_by: Decider | None


@dataclass(frozen=True, eq=False, kw_only=True)
class Assignment(Allocated):
    """Who gets which place, how many got which choice, and why the others did not."""

    view: ClassVar[str] = "places"
    table = TableKind(("person", "place", "rank"), pairs=True)

    ranking: Ranking = field(repr=False)
    held: Held = field(repr=False)
    rule: PlaceRule
    #: Proved the best by the rule. A lottery seeks no best.
    optimal: bool
    stopped: Stop | None
    seed: int
    #: The order that was drawn: of turns in a lottery.
    order: tuple[str, ...]
    #: The most people that any assignment places, where that is proved.
    most_placed: int | None
    #: The pairs of person and good that an equally good assignment has, where they are all known.
    tied: Set[tuple[int, int]] | None = field(repr=False)
    #: The seats that would help most, best first, and whether every full place and pool was tried.
    extra_seats: tuple[ExtraSeat, ...]
    extra_seats_settled: bool
    notes: tuple[Message, ...] = ()

    @property
    def instance(self) -> Instance:
        return self.ranking.instance

    @cached_property
    def ranks(self) -> dict[str, dict[str, int | None]]:
        """Each person's places, best first, with their ranks. A fixed place that they did not choose has none."""
        pairs = Pairs.of(self.held)
        each = zip(self.instance.people, pairs.lists(self.ranking.ranks(pairs)), pairs.lists(pairs.goods), strict=True)
        return {
            name: {self.instance.goods[good]: rank or None for rank, good in sorted(zip(ranks, goods, strict=True))}
            for name, ranks, goods in each
        }

    @cached_property
    def allocation(self) -> dict[str, tuple[str, ...]]:
        return self.instance.allocation(self.held)

    @cached_property
    def profile(self) -> tuple[int, ...]:
        """How many got their first choice, how many their second, and so on to the worst that anybody got."""
        return self.ranking.profile(self.held)

    @property
    def rank_sum(self) -> int:
        return sum(rank * count for rank, count in enumerate(self.profile, 1))

    @cached_property
    def unplaced(self) -> tuple[str, ...]:
        return tuple(name for name, places in self.allocation.items() if not places)

    @cached_property
    def turns(self) -> dict[str, int]:
        """Each person's number in the order that was drawn."""
        return {name: number for number, name in enumerate(self.order, 1)}

    @cached_property
    def taken(self) -> dict[str, int]:
        """How many people each place has."""
        return dict(zip(self.instance.goods, self.held.sum(0).tolist(), strict=True))

    @property
    def cancelled(self) -> tuple[str, ...]:
        """The places that need several people to run, and have none."""
        return self.instance.names(members((self.instance.least_to_run > 1) & ~self.held.any(0)))

    @cached_property
    def waiting(self) -> dict[str, int]:
        """How many people would rather have each place than what they got."""
        return dict(zip(self.instance.goods, preferred(self.ranking, self.held).takers.tolist(), strict=True))

    @cached_property
    def missed(self) -> dict[str, tuple[MissedPlace, ...]]:
        """For each person, the places that they would rather have, best first, and why they did not get them."""
        obstacles, pairs = Obstacles(self.instance, self.held), preferred(self.ranking, self.held)
        return {
            name: tuple(self._missed(obstacles, person, *pair) for pair in lacking)
            for person, (name, lacking) in enumerate(zip(self.instance.people, pairs.ranked_lists(), strict=True))
        }

    def _missed(self, obstacles: Obstacles, person: int, good: int, value: int) -> MissedPlace:
        miss, instance = obstacles.between(person, good, value), self.instance
        # They would gladly give up a worse place for it.
        swappable = instance.loads[person] and not (instance.credits and miss.reasons == ("load",))
        reasons = tuple(reason for reason in miss.reasons if reason != "load" or not swappable)
        decider: Decider | None = None
        if "barred" not in reasons and instance.capacities[good] and instance.loads[person]:
            if self.rule == "lottery":
                decider = "turn"
            elif self.optimal:
                decider = "rule_or_lot" if self.tied is None else "lot" if (person, good) in self.tied else "rule"
        rank = self.ranking.worst + 1 - value
        return MissedPlace(miss.good, rank, reasons, miss.clashes_with, miss.pools, miss.categories, decider)

    def _most_seats(self) -> float:
        return int(self.instance.capacities.max())

    def to_dict(self) -> dict[str, Any]:
        left = self.instance.capacities - self.held.sum(0)
        return {
            "format": "evenhand.assign/1",
            **{key: as_json(getattr(self, key)) for key in _KEYS},
            "grades": list(self.ranking.grades),
            "unallocated": {self.instance.goods[good]: int(left[good]) for good in members(left > 0)},
            "missed": {
                name: {miss.place: [*miss.reasons, *filter(None, [miss.decided_by])] for miss in misses}
                for name, misses in self.missed.items()
            },
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each person and place, with its rank. Whoever has no place has a row with none."""
        return [
            {"person": name, "place": place, "rank": None if place is None else ranks[place]}
            for name, ranks in self.ranks.items()
            for place in ranks or [None]
        ]


_KEYS = (
    *("rule", "profile", "unplaced", "optimal", "stopped", "most_placed", "rank_sum", "allocation", "ranks"),
    *("cancelled", "extra_seats", "extra_seats_settled", "waiting", "seed", "order", "notes"),
)


def preferred(ranking: Ranking, held: Held) -> Pairs:
    """The places that people chose and lack: those above their worst, or all of them if they have room for more."""
    instance, holdings, chosen = ranking.instance, Pairs.of(held), ranking.chosen
    worst = np.full(len(instance.people), ranking.worst + 1)
    np.minimum.at(worst, holdings.people, instance.valued.at(holdings.keys))
    room = np.diff(holdings.starts) < np.maximum(instance.loads, 1)
    if instance.credits:
        room &= holdings.sums(np.array(instance.sizes)[holdings.goods]) < np.maximum(instance.credits.limits, 1)
    return chosen[~chosen.among(held) & (room[chosen.people] | (chosen.values > worst[chosen.people]))]
