"""What holds of a division. Nothing here knows how it was made."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from evenhand.cake._deadline import Deadline
from evenhand.cake._pieces import Division, Piece, joined
from evenhand.cake._valuations import Valuation
from evenhand.result import as_json

_GRID = 2**40


@dataclass(frozen=True, repr=False)
class Stretch:
    """Cake that went to two ``people``, or to none."""

    start: Fraction
    end: Fraction
    people: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return dict(as_json(self))


@dataclass(frozen=True, repr=False)
class Shortfall:
    """A ``person`` who ``has`` less than they ``want``: their share, or the value of a ``rival``'s piece."""

    person: str
    has: Fraction
    wants: Fraction
    rival: str | None = None

    @property
    def amount(self) -> Fraction:
        return self.wants - self.has

    def to_dict(self) -> dict[str, Any]:
        return {key: as_json(getattr(self, key)) for key in ("person", "rival", "has", "wants", "amount")}


@dataclass(frozen=True, repr=False)
class Checks:
    """``utilities`` are what each piece is worth to its owner. A witness is None where its property holds."""

    utilities: Mapping[str, Fraction]
    overlap: Stretch | None
    gap: Stretch | None
    shortfall: Shortfall | None
    envy: Shortfall | None

    @property
    def disjoint(self) -> bool:
        return self.overlap is None

    @property
    def complete(self) -> bool:
        return self.gap is None

    @property
    def proportional(self) -> bool:
        return self.shortfall is None

    @property
    def envy_free(self) -> bool:
        return self.envy is None

    @property
    def witnesses(self) -> dict[str, Stretch | Shortfall | None]:
        return {"disjoint": self.overlap, "complete": self.gap, "proportional": self.shortfall, "envy_free": self.envy}

    def to_dict(self) -> dict[str, Any]:
        return {
            name: {"holds": witness is None, "witness": witness and witness.to_dict()}
            for name, witness in self.witnesses.items()
        }


def check(valuations: Mapping[str, Valuation], division: Division, deadline: Deadline) -> Checks:
    """Check a division exactly. The witnesses are the first overlap and gap, and the worst shortfall and envy."""
    # An interval that is listed twice is an overlap, and is worth no more for it.
    owned = {owner: joined([division[owner]]) for owner in valuations}
    padded = {owner: _padded(piece) for owner, piece in owned.items() if _has_long_ends(piece)}

    @cache
    def favourite(valuation: Valuation) -> tuple[Fraction, str]:
        """The value and the owner of the best piece, found once for all who have the same values."""
        deadline.check()
        best = Fraction(-1), ""
        for owner, piece in owned.items():
            if owner in padded and valuation.worth(padded[owner]) <= best[0]:
                continue
            if (value := valuation.worth(piece)) > best[0]:
                best = value, owner
        return best

    utilities = {person: valuation.worth(owned[person]) for person, valuation in valuations.items()}
    envies = [Shortfall(person, has, *favourite(valuations[person])) for person, has in utilities.items()]
    shortfalls = [Shortfall(person, has, Fraction(1, len(owned))) for person, has in utilities.items()]
    return Checks(utilities, *_overlap_and_gap(division), _worst(shortfalls), _worst(envies))


def _has_long_ends(piece: Piece) -> bool:
    return any(point.denominator > _GRID**4 for interval in piece for point in interval)


def _padded(piece: Piece) -> Piece:
    """The piece with its ends moved outwards to short fractions.

    It is worth at least as much, so it can rule out envy without arithmetic on ends of thousands of digits.
    """
    return tuple(
        (Fraction(math.floor(start * _GRID), _GRID), Fraction(math.ceil(end * _GRID), _GRID)) for start, end in piece
    )


def _worst(candidates: list[Shortfall]) -> Shortfall | None:
    worst = max(candidates, key=lambda shortfall: shortfall.amount)
    return worst if worst.amount > 0 else None


def _overlap_and_gap(division: Division) -> tuple[Stretch | None, Stretch | None]:
    overlap = gap = None
    reached, holder = Fraction(0), ""
    for start, end, owner in sorted((*interval, owner) for owner, piece in division.items() for interval in piece):
        if start < reached:
            overlap = overlap or Stretch(start, min(end, reached), (holder, owner))
        elif start > reached:
            gap = gap or Stretch(reached, start)
        if end > reached:
            reached, holder = end, owner
    return overlap, gap or (Stretch(reached, Fraction(1)) if reached < 1 else None)
