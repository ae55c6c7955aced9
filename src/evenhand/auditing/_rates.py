"""Every rate, defined once, as a share of cells of the confusion matrix."""

import math
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from evenhand.auditing._tally import Tally
from evenhand.stats import Bounds, Floats, divide, wilson

RateName = Literal["selection", "favourable", "base_rate", "tpr", "fpr", "fnr", "ppv", "npv", "accuracy"]
RATES: tuple[RateName, ...] = get_args(RateName)

#: Why a figure is undefined.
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
    "reference_never_favoured",
    "one_group",
    "one_score",
    "no_shared_band",
    "withheld",
]

# Positions in a group's flattened decision × outcome cells.
_TN, _FN, _NEGATIVE_UNKNOWN, _FP, _TP, _POSITIVE_UNKNOWN = range(6)
_POSITIVE, _NEGATIVE = [_TP, _FP, _POSITIVE_UNKNOWN], [_TN, _FN, _NEGATIVE_UNKNOWN]
_KNOWN = [_TP, _FP, _FN, _TN]
# The cells counted, the cells that they are a share of, and why those may be empty.
_DEFINITIONS: dict[RateName, tuple[list[int], list[int], Reason]] = {
    "selection": (_POSITIVE, _POSITIVE + _NEGATIVE, "no_people"),
    "favourable": (_POSITIVE, _POSITIVE + _NEGATIVE, "no_people"),
    "base_rate": ([_TP, _FN], _KNOWN, "no_known_outcomes"),
    "tpr": ([_TP], [_TP, _FN], "no_actual_positives"),
    "fpr": ([_FP], [_FP, _TN], "no_actual_negatives"),
    "fnr": ([_FN], [_TP, _FN], "no_actual_positives"),
    "ppv": ([_TP], [_TP, _FP], "no_positive_decisions"),
    "npv": ([_TN], [_TN, _FN], "no_negative_decisions"),
    "accuracy": ([_TP, _TN], _KNOWN, "no_known_outcomes"),
}


def finite(number: float) -> float | None:
    return float(number) if math.isfinite(number) else None


@dataclass(frozen=True)
class Estimate:
    """A figure with its interval, or the reason that there is none."""

    value: float | None = None
    low: float | None = None
    high: float | None = None
    reason: Reason | None = None

    def to_dict(self) -> dict[str, Any]:
        return dict(vars(self))


@dataclass(frozen=True)
class Rate(Estimate):
    """``count`` of ``total`` people. With sampling weights the value is weighted, and they are not."""

    count: int = 0
    total: int = 0


def estimates(bounds: Bounds, reasons: list[Reason | None]) -> list[Estimate]:
    rows = zip(*(column.tolist() for column in bounds), reasons, strict=True)
    return [
        Estimate(reason=reason) if reason else Estimate(finite(value), finite(low), finite(high))
        for value, low, high, reason in rows
    ]


@dataclass(frozen=True, eq=False)
class Shares:
    """One rate for every group: weighted ``hits`` of ``base``, which is 0 where the rate is undefined."""

    hits: Floats
    base: Floats
    #: Kish's effective sample size; without weights, the number of people.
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
    counted, among, if_empty = _DEFINITIONS[name]
    if name == "favourable" and tally.direction == "flag":
        counted = _NEGATIVE
    people, weight, squared = (cells.reshape(-1, 6) for cells in (tally.people, tally.weight, tally.weight_squared))
    base = weight[:, among].sum(axis=1)
    reasons = np.where(base > 0, "", if_empty).astype(object)

    if name not in ("selection", "favourable"):
        # Where only the approved were followed up, the known outcomes say nothing about error rates.
        unseen = (tally.weight[:, :, :2].sum(axis=2) == 0) & (tally.weight[:, :, 2] > 0)
        needed = {"ppv": [1], "npv": [0]}.get(name, [0, 1])
        reasons[unseen[:, needed].any(axis=1)] = "outcomes_follow_decision"
        reasons[weight[:, _KNOWN].sum(axis=1) == 0] = "no_known_outcomes" if tally.has_outcome else "no_outcome"

    base = np.where(reasons == "", base, 0.0)
    return Shares(
        hits=weight[:, counted].sum(axis=1),
        base=base,
        size=effective_size(base, squared[:, among].sum(axis=1)),
        count=people[:, counted].sum(axis=1),
        total=people[:, among].sum(axis=1),
        reasons=[reason or None for reason in reasons.tolist()],
    )


def effective_size(weight: Floats, weight_squared: Floats) -> Floats:
    """Kish's (1965) effective sample size."""
    size = weight * (weight / np.where(weight_squared > 0, weight_squared, 1))
    # Never below one person, though the squares of tiny weights round to 0.
    return np.maximum(size, weight > 0)
