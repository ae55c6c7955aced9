"""What the strategic simulation found, and its JSON."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from evenhand.i18n import Message
from evenhand.result import Result
from evenhand.simulation._goodhart import Histogram, Link
from evenhand.simulation._response import Lead, Means, Outcome, Response, Separation, joint
from evenhand.simulation._weights import FeatureCosts, Shift


@dataclass(frozen=True)
class Scenario:
    """With these ``means``: the response to today's threshold, the best one, and each group's flawless ones."""

    means: tuple[Means, ...]
    today: Outcome
    lead: Lead
    separations: tuple[Separation, ...]

    @property
    def separation(self) -> Separation:
        return joint(self.separations)


@dataclass(frozen=True)
class StrategicResult(Result):
    """The same people in three scenarios: ``honest``, ``gaming`` and ``subsidised``.

    ``levelling`` says that the subsidy was not given, but chosen to let every group reach equally far. ``curve`` is the
    gaming response across thresholds. ``shifts`` is empty unless the score is linear.
    """

    view = "strategic"

    groups: tuple[str, ...]
    example: str | None
    seed: int | None
    sources: tuple[str, ...]
    left_out: int
    notes: tuple[Message, ...]
    false_approval_cost: Fraction
    honest: Scenario
    gaming: Scenario
    subsidised: Scenario | None
    levelling: bool
    curve: tuple[Outcome, ...]
    goodhart: tuple[Link, ...]
    histogram: Histogram
    feature_cost: FeatureCosts
    shifts: tuple[Shift, ...]

    @property
    def threshold(self) -> Fraction:
        return self.gaming.today.threshold

    @property
    def best_shift(self) -> Shift | None:
        """The smallest move of weight that gives the least loss."""
        return min(self.shifts, key=lambda shift: shift.lead.loss, default=None)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group, at today's threshold."""
        return [
            {
                "group": name,
                "people": own.people.total,
                "accepted_before": own.before.total,
                "accepted_after": own.after.total,
                "gaming": own.gaming.total,
                "false_acceptances": own.false_acceptances,
                "false_refusals": own.false_refusals,
                "spent": float(own.spent),
            }
            for name, own in zip(self.groups, self.gaming.today.groups, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        subsidy = self.subsidised and {"levelling": self.levelling, **self._scenario(self.subsidised)}
        return {
            "format": "evenhand.strategic/1",
            "example": self.example,
            "seed": self.seed,
            "sources": list(self.sources),
            "people": {"used": self.gaming.today.overall.people.total, "left_out": self.left_out},
            "false_approval_cost": _text(self.false_approval_cost),
            **self._scenario(self.gaming),
            "without_gaming": self._scenario(self.honest),
            "subsidy": subsidy,
            "goodhart": [{**asdict(link), "pressure": float(link.pressure)} for link in self.goodhart],
            "curve": [
                {"threshold": _text(point.threshold), "accepted": [asdict(group.after) for group in point.groups]}
                for point in self.curve
            ],
            "feature_cost": {name: _text(cost) for name, cost in self.feature_cost.items()},
            "weight_shifts": [self._shift(shift) for shift in self.shifts],
            "notes": [str(note) for note in self.notes],
        }

    def _scenario(self, scenario: Scenario) -> dict[str, Any]:
        by_group = zip(self.groups, scenario.separations, strict=True)
        return {
            **self._outcome(scenario.today, scenario.means),
            "best": self._lead(scenario.lead),
            "separation": {
                **_separation(scenario.separation),
                "groups": [{"group": name, **_separation(own)} for name, own in by_group],
            },
        }

    def _outcome(self, outcome: Outcome, means: Sequence[Means] = ()) -> dict[str, Any]:
        groups = [{"group": name, **_response(own)} for name, own in zip(self.groups, outcome.groups, strict=True)]
        for group, own in zip(groups, means, strict=False):
            group.update({name: _text(value) for name, value in asdict(own).items()}, reach=_text(own.reach))
        return {"threshold": _text(outcome.threshold), "groups": groups, "overall": _response(outcome.overall)}

    def _lead(self, lead: Lead) -> dict[str, Any]:
        return {**self._outcome(lead.outcome), "loss": _text(lead.loss), "ties": lead.ties}

    def _shift(self, shift: Shift) -> dict[str, Any]:
        return {
            "share": float(shift.share),
            "weights": {name: _text(weight) for name, weight in shift.weights.items()},
            "gamed_feature": shift.gamed_feature,
            "best": self._lead(shift.lead),
            "loss_without_gaming": _text(shift.honest_lead.loss),
        }


def _response(response: Response) -> dict[str, Any]:
    return {
        "people": asdict(response.people),
        "accepted_before": asdict(response.before),
        "accepted_after": asdict(response.after),
        "gaming": asdict(response.gaming),
        "false_acceptances": response.false_acceptances,
        "false_refusals": response.false_refusals,
        "spent": _text(response.spent),
        "subsidy_paid": _text(response.subsidy_paid),
    }


def _separation(separation: Separation) -> dict[str, Any]:
    return {"possible": separation.possible, **{name: _text(bound) for name, bound in asdict(separation).items()}}


def _text(value: Fraction | None) -> str | None:
    """An exact number as a string that `Fraction` reads: a decimal where one is exact, such as 0.66, else 1/3."""
    if value is None:
        return None
    # A denominator of only twos and fives divides a power of ten below its own bit length.
    places = next((k for k in range(value.denominator.bit_length()) if 10**k % value.denominator == 0), 0)
    if not places:
        return str(value)
    units, rest = divmod(int(abs(value) * 10**places), 10**places)
    return f"{'-' if value < 0 else ''}{units}.{rest:0{places}d}"
