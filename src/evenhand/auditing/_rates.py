"""Every rate, defined once, as a share of cells of the confusion matrix."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from evenhand.auditing._tally import Kind, Tally
from evenhand.stats import Bounds, Floats, divide, wilson
from evenhand.tables import Direction

RateName = Literal["selection", "favourable", "base_rate", "tpr", "fpr", "fnr", "ppv", "npv", "accuracy"]
RATES: tuple[RateName, ...] = get_args(RateName)

#: Why a figure is undefined, or a verdict is withheld.
Reason = Literal[
    "no_outcome",
    "no_score",
    "no_people",
    "no_known_outcomes",
    "outcomes_follow_decision",
    "no_actual_positives",
    "no_actual_negatives",
    "no_positive_decisions",
    "no_negative_decisions",
    "nobody_favoured",
    "one_decision",
    "one_decision_kept",
    "reference_never_favoured",
    "one_group",
    "one_score",
    "no_shared_band",
    "unknown_group",
    "uneven_follow_up",
    "left_out",
    "outcome_reversed",
    "outcomes_doubted",
    "rare_class",
    "no_overlap",
    "decided_by_controls",
    "too_many_groups",
    "no_control",
    "no_actual",
    "all_zero",
    "no_actual_class",
    "actual_follows_class",
    "absent_class",
    "class_is_group",
    "uneven_blanks",
    "uneven_amounts",
    "uneven_controls",
    "uneven_ranks",
    "no_shared_query",
    "opposite_gaps",
    "withheld",
]

# The people counted, those whom they are a share of, and why there may be none.
_DEFINITIONS: dict[RateName, tuple[Kind, Kind, Reason]] = {
    "selection": (Kind.POSITIVE, Kind.ANY, "no_people"),
    "favourable": (Kind.POSITIVE, Kind.ANY, "no_people"),
    "base_rate": (Kind.TP | Kind.FN, Kind.KNOWN, "no_known_outcomes"),
    "tpr": (Kind.TP, Kind.TP | Kind.FN, "no_actual_positives"),
    "fpr": (Kind.FP, Kind.FP | Kind.TN, "no_actual_negatives"),
    "fnr": (Kind.FN, Kind.TP | Kind.FN, "no_actual_positives"),
    "ppv": (Kind.TP, Kind.TP | Kind.FP, "no_positive_decisions"),
    "npv": (Kind.TN, Kind.TN | Kind.FN, "no_negative_decisions"),
    "accuracy": (Kind.TP | Kind.TN, Kind.KNOWN, "no_known_outcomes"),
}


def rate_kinds(name: RateName, direction: Direction) -> tuple[Kind, Kind]:
    """The people whom a rate counts, and those whom they are a share of."""
    counted, among, _ = _DEFINITIONS[name]
    return Kind.NEGATIVE if name == "favourable" and direction == "flag" else counted, among


def finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None


@dataclass(frozen=True)
class Estimate:
    """A figure with its interval, or the reason that there is none."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: Reason | None = None

    @staticmethod
    def of(bounds: Iterable[Any]) -> "Estimate":
        """From a value and its two limits. One that is not finite is undefined."""
        value, low, high = map(finite, bounds)
        return Estimate(value, low, high)

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Rate(Estimate):
    """``count`` of ``total`` people. With sampling weights the value is weighted, and they are not."""

    count: int = 0
    total: int = 0


def estimates(bounds: Bounds, reasons: list[Reason | None]) -> list[Estimate]:
    rows = zip(*(column.tolist() for column in bounds), reasons, strict=True)
    return [Estimate(reason=reason) if reason else Estimate.of(row) for *row, reason in rows]


@dataclass(frozen=True, eq=False)
class Shares:
    """One rate for every group: weighted ``hits`` of ``base``, which is 0 where the rate is undefined."""

    hits: Floats
    base: Floats
    #: The effective sample size; without weights or repeated rows, the number of people.
    size: Floats
    count: Floats
    total: Floats
    reasons: list[Reason | None]

    @property
    def value(self) -> Floats:
        return np.minimum(divide(self.hits, self.base), 1)

    def bounds(self, alpha: float) -> Bounds:
        return wilson(self.value, self.size, alpha)

    def rates(self, alpha: float) -> list[Rate]:
        rows = zip(*(column.tolist() for column in (*self.bounds(alpha), self.count, self.total)), strict=True)
        return [
            Rate(reason=reason) if reason else Rate(value, low, high, None, int(count), int(total))
            for (value, low, high, count, total), reason in zip(rows, self.reasons, strict=True)
        ]


def shares(tally: Tally, name: RateName) -> Shares:
    counted, among = rate_kinds(name, tally.direction)
    hits, everyone = tally.among(counted), tally.among(among)
    reasons = np.where(everyone.weight > 0, "", _DEFINITIONS[name][2]).astype(object)

    if among != Kind.ANY:
        # Where only the approved were followed up, the known outcomes say nothing about error rates.
        for side in (Kind.NEGATIVE, Kind.POSITIVE):
            if side & among:
                unseen = (tally.among(side & Kind.KNOWN).weight == 0) & (tally.among(side).weight > 0)
                reasons[unseen] = "outcomes_follow_decision"
        if not tally.blinded:
            reasons[tally.among(Kind.KNOWN).weight == 0] = "no_known_outcomes" if tally.has_outcome else "no_outcome"

    base = np.where(reasons == "", everyone.weight, 0.0)
    return Shares(
        hits=hits.weight,
        base=base,
        size=tally.size(counted, among) * (base > 0),
        count=hits.people,
        total=everyone.people,
        reasons=[reason or None for reason in reasons.tolist()],
    )
