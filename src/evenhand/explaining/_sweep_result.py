"""What a sweep finds, and its JSON."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from evenhand.auditing import (
    AuditSettings,
    Criterion,
    CriterionName,
    Estimate,
    Group,
    Rate,
    RateName,
    group_label,
    rows_json,
)
from evenhand.result import Result
from evenhand.tables import CountTable


@dataclass(frozen=True)
class AtThreshold:
    """One threshold: a score at or above it, or under ``below`` one below it, gets the positive decision."""

    threshold: float
    #: The share of all people who get the positive decision.
    selection: float
    #: Each rate, for each group of the breakdown.
    rates: Mapping[RateName, Sequence[Rate]]
    #: The criteria that depend on the threshold.
    criteria: Mapping[CriterionName, Criterion]
    #: Those that are met by enough to allow for this threshold's being picked from all that were tried.
    met_if_picked: tuple[CriterionName, ...]


@dataclass(frozen=True)
class ThresholdRange:
    """A run of neighbouring thresholds, ends included."""

    first: AtThreshold
    last: AtThreshold


@dataclass(frozen=True)
class SweptBreakdown:
    by: tuple[str, ...]
    groups: tuple[Group, ...]
    sizes: tuple[int, ...]
    #: Which groups the criteria compare.
    compared: tuple[bool, ...]
    #: In ascending order. The first gives everyone the same decision.
    steps: tuple[AtThreshold, ...]
    #: The step that today's threshold makes, if one was given and anybody reaches it.
    today: AtThreshold | None
    #: The criteria of the score itself, which no threshold changes.
    score_criteria: Mapping[CriterionName, Criterion]
    auc: tuple[Estimate, ...]

    @cached_property
    def choices(self) -> tuple[AtThreshold, ...]:
        """The thresholds that divide people. Treating everyone alike meets parity, and tells nobody anything."""
        return tuple(step for step in self.steps if 0 < step.selection < 1)

    @cached_property
    def judged(self) -> list[CriterionName]:
        """The criteria that have a verdict at some threshold."""
        names = self.steps[0].criteria
        return [name for name in names if any(step.criteria[name].verdict != "undefined" for step in self.choices)]

    def ranges(self, criterion: CriterionName, verdict: str = "met") -> list[ThresholdRange]:
        """Where a criterion has a verdict, or with ``"observed"`` where this table's own figure is in tolerance."""
        if verdict == "observed":
            return self._runs(lambda step: step.criteria[criterion].observed is True)
        return self._runs(lambda step: step.criteria[criterion].verdict == verdict)

    def roc(self, group: int) -> list[tuple[float, float]]:
        """A group's (FPR, TPR) from taking everybody to taking nobody. Empty if either is undefined."""
        points = [(step.rates["fpr"][group].value, step.rates["tpr"][group].value) for step in self.steps]
        defined = [(fpr, tpr) for fpr, tpr in points if fpr is not None and tpr is not None]
        if defined and self.steps[0].selection == 0:
            return [(1.0, 1.0), *reversed(defined)]
        return [*defined, (0.0, 0.0)] if defined else []

    def _runs(self, holds: Callable[[AtThreshold], bool]) -> list[ThresholdRange]:
        runs = (list(run) for held, run in groupby(self.choices, holds) if held)
        return [ThresholdRange(run[0], run[-1]) for run in runs]


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(Result):
    """One breakdown for each group column, then one for their intersection."""

    view = "thresholds"

    table: CountTable
    settings: AuditSettings
    score: str
    #: Whether every score that occurs was tried as a threshold.
    every_score: bool
    breakdowns: tuple[SweptBreakdown, ...]

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group at each threshold, with its rates and the breakdown's verdicts."""
        return [
            {"by": " × ".join(breakdown.by), "group": group_label(group), "threshold": step.threshold}
            | {name: rates[index].value for name, rates in step.rates.items()}
            | {name: found.verdict for name, found in step.criteria.items()}
            for breakdown in self.breakdowns
            for step in breakdown.steps
            for index, group in enumerate(breakdown.groups)
        ]

    def to_dict(self) -> dict[str, Any]:
        table = self.table
        return {
            "format": "evenhand.thresholds/1",
            "settings": {
                "sources": list(table.sources),
                "score": self.score,
                "direction": table.direction,
                "threshold": table.threshold,
                "below": table.below,
                "outcome": table.outcome_column and table.outcome_column.column,
                "tolerance": self.settings.tolerance,
                "ratio_limit": self.settings.ratio_limit,
                "confidence": self.settings.confidence,
                "exact": self.settings.exact,
                "min_group": self.settings.min_group,
            },
            "rows": rows_json(table.rows),
            "notes": [str(note) for note in table.notes],
            "every_score": self.every_score,
            "breakdowns": [_breakdown_json(breakdown) for breakdown in self.breakdowns],
        }


def _breakdown_json(breakdown: SweptBreakdown) -> dict[str, Any]:
    labels = [list(group) for group in breakdown.groups]

    def criteria(found: Mapping[CriterionName, Criterion]) -> dict[str, Any]:
        keys = "value", "low", "high", "observed", "verdict", "reason"
        return {name: {key: getattr(criterion, key) for key in keys} for name, criterion in found.items()}

    def step_json(step: AtThreshold) -> dict[str, Any]:
        groups = [
            {"group": group, "rates": {name: rates[index].to_dict() for name, rates in step.rates.items()}}
            for index, group in enumerate(labels)
        ]
        return {
            "threshold": step.threshold,
            "selection": step.selection,
            "groups": groups,
            "criteria": criteria(step.criteria),
            "met_if_picked": list(step.met_if_picked),
        }

    return {
        "by": list(breakdown.by),
        "groups": [
            {"group": group, "n": size, "auc": area.to_dict(), "roc": [list(point) for point in breakdown.roc(index)]}
            for index, (group, size, area) in enumerate(zip(labels, breakdown.sizes, breakdown.auc, strict=True))
        ],
        "ranges": {
            name: {
                verdict: [[run.first.threshold, run.last.threshold] for run in breakdown.ranges(name, verdict)]
                for verdict in ("met", "inconclusive", "violated", "observed")
            }
            for name in breakdown.steps[0].criteria
        },
        "score_criteria": criteria(breakdown.score_criteria),
        "thresholds": [step_json(step) for step in breakdown.steps],
    }
