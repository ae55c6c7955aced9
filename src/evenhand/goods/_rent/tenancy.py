"""The result of splitting a rent."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar

from evenhand.goods._checks import Check
from evenhand.goods._division import Allocated, Stop
from evenhand.goods._instance import Instance
from evenhand.goods._positions import Positions
from evenhand.i18n import Message
from evenhand.result import as_json
from evenhand.tables import TableKind


@dataclass(frozen=True, eq=False, kw_only=True)
class Tenancy(Allocated):
    """Who gets which room, what each pays, and whether anybody would rather swap."""

    view: ClassVar[str] = "rent"
    table = TableKind(("person", "room", "value", "rent"))

    instance: Instance = field(repr=False)
    positions: Positions = field(repr=False)
    rent: Fraction
    #: Each person's room, alone in a tuple, as in a `Division`.
    allocation: Mapping[str, tuple[str, ...]]
    budgets: Mapping[str, Fraction]
    #: Whether it is proved that nothing within the budgets leaves less envy.
    optimal: bool
    stopped: Stop | None
    checks: Mapping[str, Check]
    #: The seed of a random order.
    seed: int | None = None
    notes: tuple[Message, ...] = ()

    @cached_property
    def payments(self) -> dict[str, Fraction]:
        """What each person pays, in whole cents that add up to the rent."""
        return {name: -cash for name, cash in zip(self.positions.people, self.positions.cash, strict=True)}

    @cached_property
    def prices(self) -> dict[str, Fraction]:
        """What is paid for each room, by all who share it. An empty room costs nothing."""
        prices = dict.fromkeys(self.instance.goods, Fraction(0))
        for name, (room,) in self.allocation.items():
            prices[room] += self.payments[name]
        return prices

    @cached_property
    def utilities(self) -> dict[str, Fraction]:
        """What each person's room is worth to them, less what they pay."""
        return {name: self.positions.own(person) for person, name in enumerate(self.positions.people)}

    def to_dict(self) -> dict[str, Any]:
        keys = ("allocation", "utilities", "optimal", "stopped", "checks", "seed", "notes")
        amounts = {
            key: {name: _decimal(amount) for name, amount in getattr(self, key).items()}
            for key in ("prices", "payments", "budgets")
        }
        head = {"format": "evenhand.rent/1", "rent": _decimal(self.rent)}
        return head | amounts | {key: as_json(getattr(self, key)) for key in keys}

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each person: their room, its value to them, and their rent."""
        return [
            {"person": name, "room": room, "value": self.utilities[name] + paid, "rent": paid}
            for (name, (room,)), paid in zip(self.allocation.items(), self.payments.values(), strict=True)
        ]


def _decimal(amount: Fraction) -> str:
    whole, cents = divmod(int(abs(amount) * 100), 100)
    return f"{'-' * (amount < 0)}{whole}.{cents:02d}"
