"""The result of sharing chores."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

from evenhand.goods._checks import Check, Envy
from evenhand.goods._chores import checks
from evenhand.goods._chores.workload import Times, Workload
from evenhand.goods._division import Allocated, Stop
from evenhand.goods._instance import members
from evenhand.i18n import Message
from evenhand.result import as_json
from evenhand.tables import TableKind


@dataclass(frozen=True, eq=False, kw_only=True)
class Rota(Allocated):
    """Who does what, how sure that is to be the lightest, and which fairness checks it passes."""

    view: ClassVar[str] = "chores"
    table = TableKind(("person", "chore", "times", "cost"))

    workload: Workload = field(repr=False)
    times: Times = field(repr=False)
    #: Whether it is proved that no rota has a lighter heaviest burden, among those that are EF1 if any is.
    optimal: bool
    #: A proved floor under the heaviest burden, over the one that was reached.
    bound_ratio: float
    stopped: Stop | None
    #: Whether any rota is EF1 under the constraints. None where that was not settled in time.
    ef1_possible: bool | None
    checks: Mapping[str, Check]
    #: The seed of a random order.
    seed: int | None = None
    notes: tuple[Message, ...] = ()

    @cached_property
    def allocation(self) -> dict[str, tuple[str, ...]]:
        """Each person's chores, each as often as they do it."""
        return self.workload.allocation(self.times)

    @cached_property
    def costs(self) -> dict[str, Fraction]:
        """What each person's chores cost them."""
        return self._by_person(map(self.workload.exact, self.workload.own_costs(self.times)))

    @cached_property
    def fair_shares(self) -> dict[str, Fraction]:
        """Each person's share of what all the work would cost them."""
        return self._by_person(map(self.workload.exact, self.workload.fair_costs))

    @cached_property
    def burdens(self) -> dict[str, Fraction]:
        """Each person's cost over their fair share."""
        return self._by_person(self.workload.burdens(self.times))

    @cached_property
    def shares(self) -> dict[str, Fraction]:
        whole = sum(self.workload.weights)
        return self._by_person(Fraction(weight, whole) for weight in self.workload.weights)

    def seen_by(self, person: int) -> dict[str, Fraction]:
        """What everybody's chores would cost the person at this position, scaled to that person's share."""
        return self._by_person(checks.others_as_seen(self.workload, self.times, person))

    def envy(self, person: int | None = None, *, sparing: bool = False) -> Envy | None:
        """The worst comparison, for one person or for anybody. ``sparing`` leaves out their worst chore."""
        if person is None:
            return checks.closest_envy(self.workload, self.times, sparing=sparing)
        return checks.own_envy(self.workload, self.times, person, sparing=sparing)

    def to_dict(self) -> dict[str, Any]:
        keys = (
            *("allocation", "costs", "fair_shares", "burdens", "shares", "optimal", "bound_ratio", "stopped"),
            *("ef1_possible", "checks", "seed", "notes"),
        )
        return {"format": "evenhand.chores/1"} | {key: as_json(getattr(self, key)) for key in keys}

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each person and chore, with its times and their cost. Whoever has none has a row with no chore."""
        workload, records = self.workload, []
        for person, name in enumerate(workload.people):
            own: list[tuple[str | None, int, int]] = [
                (workload.chores[chore], int(self.times[person, chore]), workload.costs[person, chore])
                for chore in members(self.times[person] > 0)
            ]
            for chore, times, cost in own or [(None, 0, 0)]:
                records.append({"person": name, "chore": chore, "times": times, "cost": workload.exact(times * cost)})
        return records

    def _by_person(self, amounts: Iterable[Fraction]) -> dict[str, Fraction]:
        return dict(zip(self.workload.people, amounts, strict=True))
