"""The audit's rates and criteria at every threshold of a score, from the count table alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np

from evenhand.auditing import (
    RATES,
    AuditSettings,
    Criterion,
    CriterionName,
    Estimate,
    Group,
    Grouping,
    Kind,
    Rate,
    RateName,
    ScoreScale,
    Tally,
    auc,
    breakdown_keys,
    criteria_judged,
    group_by,
    judge,
    rows_json,
    score_scale,
    score_tally,
    shares,
    tallies_at,
    tally,
)
from evenhand.errors import InputError
from evenhand.explaining._arrays import Indices, Mask
from evenhand.i18n import msg
from evenhand.result import Result
from evenhand.stats import divide
from evenhand.tables import CountTable, ScoreBins

#: By default, a score with set values is swept at up to this many, and a continuous one at that many.
_EXACT_STEPS, _BINNED_STEPS = 1000, 200
#: Groups × thresholds: the default thins the thresholds to stay near the first, and the second is refused.
_USUAL_CELLS, _MOST_CELLS = 20_000, 500_000
_FEWEST_STEPS = 10
#: A run of unknown outcomes at one end of the scores that is less likely than this is not put down to chance.
_BLIND_CHANCE = 1e-5
_SIDES = Kind.NEGATIVE, Kind.POSITIVE


@dataclass(frozen=True)
class Step:
    """One threshold: a score at or above it gets the positive decision."""

    threshold: float
    #: The share of all people who get the positive decision.
    selection: float
    #: Each rate, for each group of the breakdown.
    rates: Mapping[RateName, Sequence[Rate]]
    #: The criteria that depend on the threshold.
    criteria: Mapping[CriterionName, Criterion]


@dataclass(frozen=True)
class ThresholdRange:
    """A run of neighbouring thresholds, ends included."""

    first: Step
    last: Step


@dataclass(frozen=True)
class SweptBreakdown:
    by: tuple[str, ...]
    groups: tuple[Group, ...]
    sizes: tuple[int, ...]
    #: Which groups the criteria compare.
    compared: tuple[bool, ...]
    #: In ascending order. The first gives everyone the positive decision.
    steps: tuple[Step, ...]
    #: The step that today's threshold makes, if one was given and anybody reaches it.
    today: Step | None
    #: The criteria of the score itself, which no threshold changes.
    score_criteria: Mapping[CriterionName, Criterion]
    auc: tuple[Estimate, ...]

    @cached_property
    def choices(self) -> tuple[Step, ...]:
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
        """A group's (FPR, TPR) from the lowest threshold to above the highest. Empty if either is undefined."""
        points = [(step.rates["fpr"][group].value, step.rates["tpr"][group].value) for step in self.steps]
        defined = [(fpr, tpr) for fpr, tpr in points if fpr is not None and tpr is not None]
        return [*defined, (0.0, 0.0)] if defined else []

    def _runs(self, holds: Callable[[Step], bool]) -> list[ThresholdRange]:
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

    def __repr__(self) -> str:
        return self.summary()

    def to_dict(self) -> dict[str, Any]:
        table = self.table
        return {
            "format": "evenhand.thresholds/1",
            "settings": {
                "sources": list(table.sources),
                "score": self.score,
                "direction": table.direction,
                "threshold": table.threshold,
                "outcome": table.outcome_column and table.outcome_column.column,
                "tolerance": self.settings.tolerance,
                "confidence": self.settings.confidence,
                "min_group": self.settings.min_group,
            },
            "rows": rows_json(table.rows),
            "notes": [str(note) for note in table.notes],
            "every_score": self.every_score,
            "breakdowns": [_breakdown_json(breakdown) for breakdown in self.breakdowns],
        }


def sweep(table: CountTable, settings: AuditSettings, steps: int | None = None) -> Sweep:
    """Audit a count table as if each threshold had made the decisions.

    Each step is exactly the audit at that threshold, since a threshold is always a bin's edge. With more bins than
    ``steps``, those at evenly spaced shares of the people are tried, and the table's own threshold too. Intervals
    hold for each threshold alone: one that is picked for its verdict should be confirmed on new data.
    """
    bins = table.bins
    if bins is None:
        raise InputError(msg("A threshold needs a score. Name its column with --score."), "score")
    groupings = [group_by(table, positions) for positions in breakdown_keys(table)]
    cuts = _cuts(table, bins, _step_count(steps, bins, max(len(grouping.groups) for grouping in groupings)))
    scale = score_scale(table, bins) if table.outcome_column else None
    thresholds = np.maximum(bins.edges[cuts], bins.lowest).tolist()
    breakdowns = tuple(_swept(table, grouping, cuts, thresholds, scale, settings) for grouping in groupings)
    return Sweep(table, settings, bins.column, bins.exact and bool(np.isin(table.bin, cuts).all()), breakdowns)


def _step_count(steps: int | None, bins: ScoreBins, groups: int) -> int:
    if steps is None:
        return int(np.clip(_USUAL_CELLS // groups, _FEWEST_STEPS, _EXACT_STEPS if bins.exact else _BINNED_STEPS))
    if steps < 2 or min(steps, len(bins.edges)) * groups > _MOST_CELLS:
        raise InputError(
            msg("With these groups, --steps must be from 2 to {most}.", most=_MOST_CELLS // groups), "steps"
        )
    return steps


def _cuts(table: CountTable, bins: ScoreBins, most: int) -> Indices:
    """The bins whose lower edges are tried."""
    people = np.bincount(table.bin, table.people)
    used = np.flatnonzero(people)
    if len(used) > most:
        below = np.cumsum(people[used]) - people[used]
        used = used[np.unique(below * most // people.sum(), return_index=True)[1]]
    if table.threshold is None or not bins.lowest < table.threshold <= bins.highest:
        return used
    return np.union1d(used, np.searchsorted(bins.edges, [table.threshold]))


def _swept(
    table: CountTable,
    grouping: Grouping,
    cuts: Indices,
    thresholds: list[float],
    scale: ScoreScale | None,
    settings: AuditSettings,
) -> SweptBreakdown:
    today = tally(table, grouping)
    tallies = _tallies(table, grouping, cuts, today)
    rates = _rates(tallies, settings.alpha)
    steps = []
    for threshold, counted, own_rates in zip(thresholds, tallies, rates, strict=True):
        negative, positive = (counted.among(side).weight.sum() for side in _SIDES)
        criteria = judge(counted, settings, names=criteria_judged(settings.require, of_score=False), advise=False)
        steps.append(Step(threshold, float(positive / (negative + positive)), own_rates, criteria))
    # Any tally serves for the score's own criteria, but the one with most known outcomes best says why some are not.
    fullest = today if table.decision_column else max(tallies, key=lambda one: one.among(Kind.KNOWN).people.sum())
    scores = score_tally(table, scale, grouping, fullest) if scale else None
    unknown = [Estimate(reason="no_outcome")] * len(grouping.groups)
    return SweptBreakdown(
        by=grouping.by,
        groups=grouping.groups,
        sizes=tuple(int(size) for size in today.sizes),
        compared=tuple(today.compared(settings.min_group).tolist()),
        steps=tuple(steps),
        today=None if table.threshold is None else next((s for s in steps if s.threshold >= table.threshold), None),
        score_criteria=judge(fullest, settings, scores, names=criteria_judged(of_score=True), advise=False),
        auc=tuple(auc(table, grouping, scores, settings.alpha) if scores else unknown),
    )


def _tallies(table: CountTable, grouping: Grouping, cuts: Indices, today: Tally) -> list[Tally]:
    """The tally that each threshold would give."""
    tallies = tallies_at(table, grouping, cuts)
    if not today.has_outcome:
        return tallies
    blind = _blind_sides(tallies)
    if table.decision_column:
        blind[:, [reason == "outcomes_follow_decision" for reason in shares(today, "tpr").reasons]] = True
    return [counted.without_outcomes(sides) for counted, sides in zip(tallies, blind, strict=True)]


def _rates(tallies: Sequence[Tally], alpha: float) -> list[dict[RateName, list[Rate]]]:
    """Every tally's rates, in one pass over all their groups."""
    stacked, size = Tally.stacked(tallies), len(tallies[0].groups)
    rates = {name: shares(stacked, name).rates(alpha) for name in RATES}
    return [{name: rates[name][at : at + size] for name in RATES} for at in range(0, len(stacked.groups), size)]


def _blind_sides(tallies: Sequence[Tally]) -> Mask:
    """Thresholds × groups × decision: the sides that take in an end of the scores where nobody was followed up.

    If only those above 600 got a loan, then below a threshold of 700 some outcomes are known. They say nothing of
    the people under 600, so that side's outcomes must count as unknown.
    """
    unknown, everyone = (
        np.array([[counted.among(side & kind).people for side in _SIDES] for counted in tallies]).swapaxes(1, 2)
        for kind in (~Kind.KNOWN, Kind.ANY)
    )
    unknown_share = divide(unknown[0].sum(axis=1), everyone[0].sum(axis=1))
    stretch = np.where(unknown == everyone, everyone, 0).max(axis=0)
    blind_end = unknown_share[:, None] ** stretch < _BLIND_CHANCE
    # A side holds its own end of the scores, and part of the other end once the other side is too small for it.
    sides: Mask = blind_end | (blind_end & (everyone < stretch))[..., ::-1]
    return sides


def _breakdown_json(breakdown: SweptBreakdown) -> dict[str, Any]:
    labels = [list(group) for group in breakdown.groups]

    def criteria(found: Mapping[CriterionName, Criterion]) -> dict[str, Any]:
        keys = "value", "low", "high", "observed", "verdict", "reason"
        return {name: {key: getattr(criterion, key) for key in keys} for name, criterion in found.items()}

    def step_json(step: Step) -> dict[str, Any]:
        groups = [
            {"group": group, "rates": {name: rates[index].to_dict() for name, rates in step.rates.items()}}
            for index, group in enumerate(labels)
        ]
        return {
            "threshold": step.threshold,
            "selection": step.selection,
            "groups": groups,
            "criteria": criteria(step.criteria),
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
