"""Names for what is followed, and for whom."""

from dataclasses import dataclass
from typing import Literal, get_args

from evenhand.auditing import Group

OutcomeRate = Literal["tpr", "fpr", "ppv", "npv", "accuracy", "base_rate"]
EventKind = Literal["appeal", "harm"]
MeasureKind = Literal["selection", "impact_ratio", "mix", "score", "feature"] | OutcomeRate | EventKind


@dataclass(frozen=True)
class Measure:
    """``column`` is the score's, the feature's or the event's."""

    kind: MeasureKind
    column: str | None = None

    @property
    def needs_outcomes(self) -> bool:
        return self.kind in get_args(OutcomeRate)


@dataclass(frozen=True)
class Level:
    """A part of a column's values: those above or below a number, those equal to a text, or the empty cells."""

    test: Literal["above", "below", "is", "empty"]
    value: float | str | None = None


@dataclass(frozen=True)
class Who:
    """A group of one breakdown. With no columns, everyone."""

    by: tuple[str, ...] = ()
    group: Group = ()


EVERYONE = Who()
