"""The criteria of a yes/no decision and its score, each put as a question and judged."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing._comparison import Measure
from evenhand.auditing._criteria import CRITERIA, FOUR_FIFTHS, CriterionName, Definition, criteria_judged
from evenhand.auditing._judging import Criterion, Question, answer
from evenhand.auditing._rates import Reason, shares
from evenhand.auditing._scores import Means, ScoreTally
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Tally


def judge(
    tally: Tally,
    settings: AuditSettings,
    scores: ScoreTally | None = None,
    *,
    names: Iterable[CriterionName] | None = None,
    advise: bool = True,
) -> dict[CriterionName, Criterion]:
    """Judge the audit's criteria, or those named. ``advise`` works out what would settle an inconclusive one."""
    compared = tally.compared(settings.min_group)
    found: dict[CriterionName, Criterion] = {}
    for name in criteria_judged(settings.require) if names is None else names:
        definition = CRITERIA[name]
        question = _question(definition, tally, scores, compared)
        if isinstance(question, Question):
            limit = FOUR_FIFTHS if definition.is_ratio else settings.exact_tolerance
            found[name] = answer(question, compared, limit, settings, tally.sizes if advise else None)
        else:
            found[name] = Criterion("undefined", is_ratio=definition.is_ratio, reason=question)
    for name, own in found.items():
        part, ratio = (found.get(other or "") for other in (CRITERIA[name].includes, CRITERIA[name].at_low_rates))
        if part and part.verdict == "violated" != own.verdict:
            found[name] = replace(
                own, verdict="violated", low=part.low, clearest=part.clearest, people_needed=None, held_open_by=()
            )
        if ratio and own.observed and ratio.observed is False:
            figures = {key: getattr(own, key) for key in ("value", "low", "high", "observed", "is_ratio", "limit")}
            found[name] = replace(ratio, **figures, follows_four_fifths=True)
    return found


def _question(
    definition: Definition, tally: Tally, scores: ScoreTally | None, compared: NDArray[np.bool_]
) -> Question | Reason:
    if definition.needs != "decision" and not tally.has_outcome:
        return "no_outcome"
    if compared.sum() < 2:
        return "one_group"
    if definition.figure:
        return _OF_SCORES[definition.figure](scores, compared) if scores else "no_score"
    rates = {rate: shares(tally, rate) for rate in definition.rates}
    if definition.is_ratio and not all(found.hits[compared].any() for found in rates.values()):
        return "nobody_favoured"
    return Question(
        "ratio" if definition.is_ratio else "gap",
        [Measure(rate, found.hits, found.base, found.size) for rate, found in rates.items()],
        [next(filter(None, why), None) for why in zip(*(found.reasons for found in rates.values()), strict=True)],
    )


def _calibration(scores: ScoreTally, compared: NDArray[np.bool_]) -> Question:
    probabilities = scores.scale.probabilities
    measures = [
        Measure(band, rate.hits, rate.base, rate.size, target=mean if probabilities else None)
        for band, (rate, mean) in enumerate(zip(scores.outcome_rates, scores.band_means, strict=True))
    ]
    present = np.array([measure.base > 0 for measure in measures], dtype=bool).reshape(-1, len(compared))
    judged = present if probabilities else present[(present & compared).sum(axis=1) > 1]
    reasons: list[Reason | None] = [
        None if in_judged_band else "no_shared_band" if in_any_band else "no_known_outcomes"
        for in_judged_band, in_any_band in zip(judged.sum(axis=0), present.sum(axis=0), strict=True)
    ]
    return Question("distance" if probabilities else "gap", measures, reasons)


def _balance(scores: ScoreTally, means: Means) -> Question | Reason:
    if scores.scale.width == 0:
        return "one_score"
    defined = np.isfinite(means.value).astype(float)
    return Question("gap", [Measure("mean_score", means.value, defined, means.size, means.variance)], means.reasons)


_OF_SCORES: dict[str, Callable[[ScoreTally, NDArray[np.bool_]], Question | Reason]] = {
    "outcome_by_band": _calibration,
    "positive_mean": lambda scores, _: _balance(scores, scores.positives),
    "negative_mean": lambda scores, _: _balance(scores, scores.negatives),
}
