"""An audit of amounts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from evenhand.auditing._adjusting.controls import Control
from evenhand.auditing._adjusting.design import AdjustedGap
from evenhand.auditing._as_json import criterion_json
from evenhand.auditing._criteria import CriterionName
from evenhand.auditing._judging import Criterion
from evenhand.auditing._kinds import GroupAudit
from evenhand.auditing._rates import Estimate
from evenhand.auditing._tally import Group, group_label

_FIGURES = ("mean", "median", "gap", "ratio", "mean_error", "mean_absolute_error")


@dataclass(frozen=True, kw_only=True)
class GroupAmounts:
    group: Group
    n: int
    #: Below ``n`` only where people have several rows.
    persons: int
    weight: float
    #: False for an unknown group, and for one below ``min_group``.
    compared: bool
    mean: Estimate
    median: Estimate
    #: Its mean less the reference's, and over it. Then its median less the reference's.
    gap: Estimate
    ratio: Estimate
    median_gap: float | None
    #: Its share of the people in each quartile, lowest first.
    quartiles: Sequence[Estimate]
    #: The share of its own people in each bar of the audit's histogram.
    histogram: Sequence[float]
    #: None without controls, and for the reference.
    adjusted: AdjustedGap | None = None
    #: The amount less the actual one, over those who have both. None without actual amounts.
    mean_error: Estimate | None = None
    mean_absolute_error: Estimate | None = None
    with_actual: int | None = None

    def to_dict(self) -> dict[str, Any]:
        return {
            "group": list(self.group),
            **{name: getattr(self, name) for name in ("n", "persons", "compared", "median_gap", "with_actual")},
            **{name: (figure := getattr(self, name)) and figure.to_dict() for name in (*_FIGURES, "adjusted")},
            "quartiles": [share.to_dict() for share in self.quartiles],
        }


@dataclass(frozen=True)
class AmountBreakdown:
    """Criteria name a group by its index in ``groups``."""

    by: tuple[str, ...]
    groups: Sequence[GroupAmounts]
    reference: int | None
    criteria: Mapping[CriterionName, Criterion]
    #: Whether a few very large amounts make the means unsteady.
    swayed: bool

    def group(self, *labels: str | None) -> GroupAmounts:
        """The group with these labels, one for each column of ``by``."""
        return {found.group: found for found in self.groups}[labels]

    def to_dict(self) -> dict[str, Any]:
        labels = [list(each.group) for each in self.groups]
        return {
            "by": list(self.by),
            "reference": None if self.reference is None else labels[self.reference],
            "groups": [each.to_dict() for each in self.groups],
            "criteria": {name: criterion_json(found, labels) for name, found in self.criteria.items()},
        }


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class AmountsAudit(GroupAudit):
    """Means, medians and gaps of an amount, for each group column and for their intersection."""

    view = "amounts"

    breakdowns: Sequence[AmountBreakdown]
    amount: str
    better: Literal["higher", "lower"]
    actual: str | None
    controls: Sequence[Control]
    #: The amounts that cut everybody into quartiles, and those between the bars of the histogram.
    quartile_edges: Sequence[float]
    histogram_edges: Sequence[float]

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group of each breakdown, with its mean, its median and its gaps."""

        def figures(each: GroupAmounts) -> dict[str, Estimate | None]:
            own = {name: getattr(each, name) for name in (_FIGURES if self.actual else _FIGURES[:4])}
            adjusted = each.adjusted and {"gap": each.adjusted.gap, **each.adjusted.figures}
            return own | {f"adjusted_{name}": (adjusted or {}).get(name) for name in ("gap", "ratio") if self.controls}

        return [
            {"by": " × ".join(found.by), "group": group_label(each.group), "n": each.n}
            | {
                name + suffix: figure and getattr(figure, end)
                for name, figure in figures(each).items()
                for suffix, end in (("", "value"), ("_low", "low"), ("_high", "high"))
            }
            for found in self.breakdowns
            for each in found.groups
        ]

    def to_dict(self) -> dict[str, Any]:
        columns = [control.column for control in self.controls]
        head = self.json_head(
            "evenhand.amounts/1", amount=self.amount, better=self.better, actual=self.actual, control=columns
        )
        return head | {
            "controls": [control.to_dict() for control in self.controls],
            "quartile_edges": list(self.quartile_edges),
            "breakdowns": [found.to_dict() for found in self.breakdowns],
        }
