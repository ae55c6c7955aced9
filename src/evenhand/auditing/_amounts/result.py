"""An audit of amounts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from evenhand.auditing._adjusting.controls import Control
from evenhand.auditing._adjusting.design import AdjustedGap
from evenhand.auditing._examining import Examined, Members
from evenhand.auditing._kinds import GroupAudit
from evenhand.auditing._rates import Estimate
from evenhand.auditing._tally import group_label

_FIGURES = ("mean", "median", "gap", "ratio", "mean_error", "mean_absolute_error")


@dataclass(frozen=True, kw_only=True)
class GroupAmounts(Members):
    weight: float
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
        return super().to_dict() | {
            **{name: getattr(self, name) for name in ("median_gap", "with_actual")},
            **{name: (figure := getattr(self, name)) and figure.to_dict() for name in (*_FIGURES, "adjusted")},
            "quartiles": [share.to_dict() for share in self.quartiles],
        }


@dataclass(frozen=True, eq=False)
class AmountBreakdown(Examined[GroupAmounts]):
    reference: int | None
    #: Whether a few very large amounts make the means unsteady.
    swayed: bool

    def to_dict(self) -> dict[str, Any]:
        reference = None if self.reference is None else list(self.groups[self.reference].group)
        return {"by": list(self.by), "reference": reference} | super().to_dict()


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
    #: Whether the amounts were written as percentages. They are shares here.
    is_percent: bool
    #: The audit that reports take their figures from, where some groups are too small to be in any.
    shown: "AmountsAudit | None" = None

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
