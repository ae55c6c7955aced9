"""The result of a division."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Literal

from evenhand.files import PathLike
from evenhand.goods._analysis.best_response import BestResponse
from evenhand.goods._analysis.frontier import FrontierPoint
from evenhand.goods._analysis.missed import Missed, missed, missed_reasons
from evenhand.goods._analysis.price_of_fairness import Price
from evenhand.goods._analysis.top_ups import TopUps
from evenhand.goods._analysis.viewpoints import OtherShare, Viewpoint, other_share, viewpoints
from evenhand.goods._analysis.welfare import Welfare, welfare
from evenhand.goods._catalogue import Rule
from evenhand.goods._checks import Check
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._positions import Positions
from evenhand.i18n import Message
from evenhand.result import PersonalResult, as_json
from evenhand.tables import TableKind

#: Why a search ended without a proof. Under "precision", only rounding separates the allocation from its bound.
#: Under "size", more time would bring no proof.
Stop = Literal["time_limit", "interrupted", "precision", "size"]


@dataclass(frozen=True)
class Tie:
    """``settled`` means that every tie was considered, so that the allocation is the one that the tie rule names."""

    found: bool
    settled: bool
    #: Another allocation that the rule rates exactly as highly.
    alternative: Mapping[str, tuple[str, ...]] | None = None


class Allocated(PersonalResult):
    """Who gets what: goods, places, rooms or chores."""

    table: ClassVar[TableKind]

    def save_allocation(self, path: PathLike) -> None:
        """Write `to_records` as a table, in the format that the name says."""
        replace(self.table, seats=self._most_seats()).write(path, self.to_records())

    def _most_seats(self) -> float:
        return math.inf


@dataclass(frozen=True, eq=False, kw_only=True)
class Division(Allocated):
    """Who gets what, how sure that is to be the best, and which fairness checks it passes."""

    view: ClassVar[str] = "goods"
    table = TableKind(("person", "good", "value"), optional=("part", "cash"), pairs=True)

    instance: Instance = field(repr=False)
    held: Held = field(repr=False)
    #: None for an allocation of the user's own.
    rule: Rule | None
    optimal: bool
    #: The welfare reached over a proved upper bound. None where the rule maximises nothing.
    bound_ratio: float | None
    stopped: Stop | None
    tie: Tie | None
    checks: Mapping[str, Check]
    #: One round of turns for round robin, and for the other rules who comes first in a tie.
    order: tuple[str, ...]
    #: Each pick of a round robin, as (person, good).
    picks: tuple[tuple[str, str], ...] = ()
    snake: bool = False
    #: The seed of a random order.
    seed: int | None = None
    #: For each good that is split, each holder's part of it.
    splits: Mapping[str, Mapping[str, Fraction]] = field(default_factory=dict)
    top_ups: TopUps | None = None
    #: Goods, parts and cash together, where there are payments or the rule splits a good.
    positions: Positions | None = field(default=None, repr=False)
    frontier: tuple[FrontierPoint, ...] | None = None
    price_of_fairness: Mapping[str, Price] | None = None
    best_response: BestResponse | None = None
    notes: tuple[Message, ...] = ()

    @cached_property
    def allocation(self) -> dict[str, tuple[str, ...]]:
        return self.instance.allocation(self.held)

    @cached_property
    def utilities(self) -> dict[str, Fraction]:
        """What each person's goods are worth to them."""
        instance = self.instance
        worths = dict(zip(instance.people, map(instance.exact, instance.utilities(self.held)), strict=True))
        for good, parts in self.splits.items():
            for name, part in parts.items():
                worths[name] -= (1 - part) * instance.value(instance.people.index(name), [instance.goods.index(good)])
        return worths

    @cached_property
    def welfare(self) -> Welfare:
        return welfare(self.instance, list(self.utilities.values()))

    @cached_property
    def missed(self) -> dict[str, tuple[Missed, ...]]:
        """For each person, the goods that they value and did not get, with what stood in the way."""
        return missed(self.instance, self.held)

    @cached_property
    def viewpoints(self) -> dict[str, Viewpoint]:
        """For each person, what the other shares are worth to them."""
        return viewpoints(self.instance, self.held)

    def share_seen_by(self, person: str, holder: str) -> OtherShare:
        """What one person's share is worth to another."""
        return other_share(self.instance, self.held, *map(self.instance.people.index, (person, holder)))

    @cached_property
    def entitlements(self) -> dict[str, Fraction]:
        shares = (Fraction(weight, self.instance.total_weight) for weight in self.instance.weights)
        return dict(zip(self.instance.people, shares, strict=True))

    @property
    def unallocated(self) -> dict[str, int]:
        """The goods that have seats left, and how many."""
        left = self.instance.capacities - self.held.sum(0)
        return {self.instance.goods[good]: int(left[good]) for good in members(left > 0)}

    def _most_seats(self) -> float:
        return int(self.instance.capacities.max())

    def to_dict(self) -> dict[str, Any]:
        document = {"format": "evenhand.divide/1"} | {key: as_json(getattr(self, key)) for key in _KEYS}
        return document | {"missed": missed_reasons(self.instance, self.held) if self.instance.constrained else {}}

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each person and good, with its value to them. Whoever gets nothing has a row with no good.

        With payments, each person also has a row whose ``cash`` is what they receive or, if negative, pay.
        """
        instance, transfers = self.instance, self.top_ups.transfers if self.top_ups else None
        records: list[dict[str, Any]] = []
        for person, name in enumerate(instance.people):
            bundle = members(self.held[person])
            for good in bundle:
                part = self.splits.get(instance.goods[good], {name: Fraction(1)})[name]
                record = {"person": name, "good": instance.goods[good], "value": instance.value(person, [good]) * part}
                records.append(record | ({"part": part} if self.splits else {}))
            if transfers or not bundle:
                record = {"person": name, "good": None, "value": Fraction(0)}
                records.append(record | ({"cash": transfers[name]} if transfers else {}))
        bequests = self.top_ups.bequests if self.top_ups else {}
        legacies = ((good, name) for good, name in bequests.items() if name not in instance.people)
        return records + [{"person": name, "good": good, "value": None} for good, name in legacies]


_KEYS = (
    *("rule", "allocation", "utilities", "optimal", "bound_ratio", "stopped", "checks", "welfare", "tie"),
    *("entitlements", "splits", "unallocated", "order", "snake", "seed", "picks"),
    *("top_ups", "frontier", "price_of_fairness", "best_response", "notes"),
)
