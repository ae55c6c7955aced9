"""One person's notice, and those of a whole table."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from evenhand.governance.reasons._benchmarks import Against
from evenhand.governance.reasons._scorecard import Factor, Scorecard, Value, Wording
from evenhand.i18n import Message
from evenhand.result import PersonalResult, Result


@dataclass(frozen=True)
class Contribution:
    """One factor's points, and those that they are compared with. A shortfall counts against the person."""

    factor: Factor
    value: Value
    points: Fraction
    benchmark: Fraction | None
    shortfall: Fraction | None
    #: Whether the value was too low or too high, where the model is that simple.
    side: Literal["low", "high"] | None = None


@dataclass(frozen=True)
class Reason:
    """A factor that fell short, or several that share one wording."""

    wording: Wording
    shortfall: Fraction
    parts: tuple[Contribution, ...]


class Change(NamedTuple):
    factor: Factor
    value: Value
    to: Value


@dataclass(frozen=True)
class Assessment:
    """What a model makes of one person. The base and the points add up to the total."""

    total: Fraction
    refused: bool
    base: Fraction
    contributions: tuple[Contribution, ...]
    against: Against | None = None
    #: How many rows the benchmark averages; None where the scorecard gives it.
    averaged: int | None = None
    method: Literal["points", "shapley", "sampled_shapley"] = "points"


@dataclass(frozen=True, eq=False, kw_only=True)
class Reasons(Assessment, Result):
    """One decision. If it is no refusal, there are no reasons and no benchmark."""

    view = "reasons"

    #: For a fitted model, only its words and its threshold.
    scorecard: Scorecard
    person: str | None
    #: The largest shortfall first.
    reasons: tuple[Reason, ...]
    #: The least change that the model approves: empty if none was found, and None if none was sought.
    change: tuple[Change, ...] | None
    appeal: Wording | None
    #: Whether the notice also shows the points, which are otherwise only in `to_dict`.
    workings: bool
    notes: tuple[Message, ...]

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {"column": part.factor.column}
            | {name: _plain(getattr(part, name)) for name in ("value", "points", "benchmark", "shortfall")}
            for part in self.contributions
        ]

    def to_dict(self) -> dict[str, Any]:
        card = self.scorecard
        return {
            "format": "evenhand.reasons/1",
            "scorecard": card.name and card.name.text(),
            "person": self.person,
            "refused": self.refused,
            "direction": "flag" if card.refusal_is_a_flag else "approve",
            "below": card.below,
            "score": card.score(self.total),
            "threshold": float(card.threshold),
            "against": self.against,
            "averaged": self.averaged,
            "reasons": [
                {
                    "reason": reason.wording.text(),
                    "columns": [part.factor.column for part in reason.parts],
                    "shortfall": float(reason.shortfall),
                }
                for reason in self.reasons
            ],
            "change": None
            if self.change is None
            else [
                {"column": one.factor.column, "from": _plain(one.value), "to": _plain(one.to)} for one in self.change
            ],
            "appeal": self.appeal and self.appeal.text(),
            "method": self.method,
            "scale": "log_odds" if card.logistic else "score",
            "base": float(self.base),
            "factors": self.to_records(),
            "notes": [str(note) for note in self.notes],
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class Notices(PersonalResult):
    """A notice for each person of a table who is refused, in the table's order."""

    view = "notices"

    notices: tuple[Reasons, ...]
    applicants: int
    #: The most reasons that a notice may give.
    most: int
    notes: tuple[Message, ...]

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {"person": notice.person, "score": notice.scorecard.score(notice.total)}
            | {
                f"reason_{at + 1}": notice.reasons[at].wording.text() if at < len(notice.reasons) else None
                for at in range(self.most)
            }
            | ({} if notice.change is None else {"change": _in_brief(notice.change)})
            for notice in self.notices
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.notices/1",
            "applicants": self.applicants,
            "refused": len(self.notices),
            "notices": [notice.to_dict() for notice in self.notices],
            "notes": [str(note) for note in self.notes],
        }


def _in_brief(change: tuple[Change, ...]) -> str | None:
    return "; ".join(f"{one.factor.column} = {_plain(one.to)}".removesuffix(".0") for one in change) or None


def _plain(value: Value) -> float | str | None:
    return float(value) if isinstance(value, Fraction) else value
