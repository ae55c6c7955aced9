"""The audit's rates and criteria at every threshold of a score, from the count table alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from evenhand.auditing import (
    RATES,
    AuditSettings,
    BlindEnds,
    Criterion,
    CriterionName,
    Estimate,
    Grouping,
    Kind,
    Rate,
    RateName,
    ScoreScale,
    Tally,
    as_followed_up,
    auc,
    breakdown_keys,
    criteria_judged,
    group_by,
    judge,
    score_scale,
    score_tally,
    shares,
    tallies_at,
    tally,
)
from evenhand.errors import InputError
from evenhand.explaining._sweep_result import AtThreshold, Sweep, SweptBreakdown
from evenhand.i18n import msg
from evenhand.stats import Indices
from evenhand.tables import CountTable, ScoreBins

#: By default, a score with set values is swept at up to this many, and a continuous one at that many.
_EXACT_STEPS, _BINNED_STEPS = 1000, 200
#: Groups × thresholds: the default thins the thresholds to stay near the first, and the second is refused.
_USUAL_CELLS, _MOST_CELLS = 20_000, 500_000
_FEWEST_STEPS = 10
_HIGHEST_CONFIDENCE = 0.999999


def sweep(table: CountTable, settings: AuditSettings, steps: int | None = None) -> Sweep:
    """Audit a count table as if each threshold had made the decisions.

    Each step is exactly the audit at that threshold, since a threshold is always a bin's edge.

    Parameters
    ----------
    table, settings
        Those of an audit with a score.
    steps
        The most thresholds to try. They lie at evenly spaced shares of the people, with the table's own too.

    Returns
    -------
    Sweep
        As from `thresholds`.

    Examples
    --------
    >>> from evenhand import audit
    >>> done = audit({"sex": list("FFMM"), "points": [1, 2, 2, 3]}, groups="sex", score="points", approve_at=2)
    >>> [step.selection for step in sweep(done.table, done.settings).breakdowns[0].steps]
    [1.0, 0.75, 0.25]
    """
    bins = table.bins
    if bins is None:
        raise InputError(msg("A threshold needs a score. Name its column with --score."), "score")
    groups = len(group_by(table, range(len(table.groups))).groups)
    return sweep_at(table, settings, _cuts(table, bins, _step_count(steps, bins, groups)))


def sweep_at(table: CountTable, settings: AuditSettings, cuts: Indices) -> Sweep:
    """A sweep at the lower edges of these bins."""
    bins = table.bins
    assert bins is not None
    groupings = [group_by(table, positions) for positions in breakdown_keys(table)]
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
    today = as_followed_up(table, grouping, tally(table, grouping))
    tallies = _tallies(table, grouping, cuts, today)
    rates = _rates(tallies, settings.alpha)
    steps = []
    for threshold, counted, own_rates in zip(thresholds, tallies, rates, strict=True):
        negative, positive = (counted.among(side).weight.sum() for side in (Kind.NEGATIVE, Kind.POSITIVE))
        criteria = judge(counted, settings, names=criteria_judged(settings.require, of_score=False), advise=False)
        firm = _met_if_picked(counted, criteria, settings, len(tallies) - 1)
        steps.append(AtThreshold(threshold, float(positive / (negative + positive)), own_rates, criteria, firm))
    # Any tally serves for the score's own criteria, but the one with most known outcomes best says why some are not.
    fullest = today if table.has_decision else max(tallies, key=lambda one: one.among(Kind.KNOWN).people.sum())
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


def _met_if_picked(
    counted: Tally, criteria: Mapping[CriterionName, Criterion], settings: AuditSettings, tried: int
) -> tuple[CriterionName, ...]:
    """Of many thresholds one may pass by luck, so those tried share the error rate (Bonferroni)."""
    met = [name for name, found in criteria.items() if found.verdict == "met"]
    if not met:
        return ()
    strict = replace(settings, confidence=min(1 - settings.alpha / max(tried, 1), _HIGHEST_CONFIDENCE))
    again = judge(counted, strict, names=met, advise=False)
    return tuple(name for name in met if again[name].verdict == "met")


def _tallies(table: CountTable, grouping: Grouping, cuts: Indices, today: Tally) -> list[Tally]:
    """The tally that each threshold would give."""
    tallies = tallies_at(table, grouping, cuts)
    if not today.has_outcome:
        return tallies
    ends = BlindEnds.of(table, grouping)
    blind = np.array([ends.sides(counted) for counted in tallies])
    if table.decision_column:
        blind[:, [reason == "outcomes_follow_decision" for reason in shares(today, "tpr").reasons]] = True
    return [counted.without_outcomes(sides) for counted, sides in zip(tallies, blind, strict=True)]


def _rates(tallies: Sequence[Tally], alpha: float) -> list[dict[RateName, list[Rate]]]:
    """Every tally's rates, in one pass over all their groups."""
    stacked, size = Tally.stacked(tallies), len(tallies[0].groups)
    rates = {name: shares(stacked, name).rates(alpha) for name in RATES}
    return [{name: rates[name][at : at + size] for name in RATES} for at in range(0, len(stacked.groups), size)]
