"""A division of the cake, with its checks and its story."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ClassVar

from evenhand.cake._axis import Axis
from evenhand.cake._catalogue import ProtocolName
from evenhand.cake._checks import Checks
from evenhand.cake._cutter import CutterAnalysis
from evenhand.cake._oracle import Query
from evenhand.cake._pieces import ZERO, Division, joined
from evenhand.cake._steps import Step
from evenhand.cake._valuations import Valuation
from evenhand.cake._welfare import Prices
from evenhand.i18n import Message
from evenhand.result import Result, as_json

FORMAT = "evenhand.cake/1"
# For more people, who values what could run to hundreds of megabytes of digits.
_LARGEST_TABLE = 32
_STEP_KEYS = ("kind", "person", "people", "count", "piece", "marks", "gives")


@dataclass(frozen=True, repr=False)
class Approximation:
    """Cuts were found by bisection. Each is within ``cut_error`` of its place, and promises hold within ``slack``."""

    cut_error: Fraction
    slack: Fraction


@dataclass(frozen=True, repr=False, kw_only=True)
class CakeResult(Result):
    """Points lie on [0, 1], and ``axis`` maps them to the user's own. ``protocol`` is None for a checked division."""

    view: ClassVar[str] = "cake"

    protocol: ProtocolName | None
    valuations: Mapping[str, Valuation]
    axis: Axis
    pieces: Division
    checks: Checks
    notes: tuple[Message, ...] = ()
    trace: tuple[Step, ...] = ()
    log: tuple[Query, ...] = ()
    approximation: Approximation | None = None
    price_of_fairness: Prices | None = None
    cutter: CutterAnalysis | None = None

    @property
    def people(self) -> tuple[str, ...]:
        return tuple(self.valuations)

    @property
    def utilities(self) -> dict[str, Fraction]:
        """What each person's piece is worth to them, as a share of the whole cake."""
        return dict(self.checks.utilities)

    def values_to(self, person: str) -> dict[str, Fraction]:
        """What everyone's piece is worth to one person."""
        return {owner: self.valuations[person].worth(joined([piece])) for owner, piece in self.pieces.items()}

    @property
    def total(self) -> Fraction:
        return sum(self.utilities.values(), ZERO)

    @property
    def cuts(self) -> int:
        """The points inside the cake at which a piece begins or ends."""
        return len({point for piece in self.pieces.values() for interval in piece for point in interval} - {0, 1})

    @property
    def queries(self) -> dict[str, int]:
        counts = Counter(query.kind for query in self.log)
        return {"eval": counts["eval"], "cut": counts["cut"]}

    @property
    def queries_by_person(self) -> dict[str, dict[str, int]]:
        counts = Counter((query.person, query.kind) for query in self.log)
        return {person: {"eval": counts[person, "eval"], "cut": counts[person, "cut"]} for person in self.people}

    @property
    def approximate(self) -> bool:
        return self.approximation is not None

    @property
    def fell_back(self) -> bool:
        """Whether ``envy-free`` had to leave its protocol for the linear program."""
        return any(step.kind == "fallback" for step in self.trace)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each stretch that somebody gets, with its ends on the axis and its worth to them."""

        def place(point: Fraction) -> str | float:
            return self.axis.time(point) if self.axis.clock else float(self.axis.position(point))

        return [
            {
                "person": person,
                "start": place(start),
                "end": place(end),
                "value": float(valuation.worth(((start, end),))),
            }
            for person, valuation in self.valuations.items()
            for start, end in self.pieces.get(person, ())
        ]

    def to_dict(self) -> dict[str, Any]:
        rough, few = self.approximation, len(self.people) <= _LARGEST_TABLE
        return {
            "format": FORMAT,
            "protocol": self.protocol,
            "pieces": as_json(self.pieces),
            "axis": self.axis.to_dict(self.pieces),
            "utilities": as_json(self.utilities),
            "total": as_json(self.total),
            "values": {person: as_json(self.values_to(person)) for person in self.people} if few else None,
            "checks": self.checks.to_dict(),
            "cuts": self.cuts,
            "queries": self.queries,
            "queries_by_person": self.queries_by_person,
            "approximate": self.approximate,
            "error": rough and {"cut": as_json(rough.cut_error), "value": as_json(rough.slack)},
            "fell_back": self.fell_back,
            "price_of_fairness": self.price_of_fairness and self.price_of_fairness.to_dict(),
            "cutter": self.cutter and self.cutter.to_dict(),
            "notes": [str(note) for note in self.notes],
            "trace": [{key: as_json(getattr(step, key)) for key in _STEP_KEYS} for step in self.trace],
        }
