"""The eight criteria, each with this table's own answer and a verdict on the population behind it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing._comparison import Comparison, Kind, Measure, Pair
from evenhand.auditing._rates import RateName, Reason, shares
from evenhand.auditing._scores import Means, ScoreTally
from evenhand.auditing._settings import CRITERIA, FOUR_FIFTHS, STEADY_GROUP, AuditSettings, CriterionName, Verdict
from evenhand.auditing._tally import Tally

#: The rates that each criterion of decisions compares. The other three criteria are about the score.
COMPARED_RATES: dict[CriterionName, tuple[RateName, ...]] = {
    "demographic_parity": ("favourable",),
    "four_fifths": ("favourable",),
    "equal_opportunity": ("tpr",),
    "equalized_odds": ("tpr", "fpr"),
    "predictive_parity": ("ppv",),
}

_MOST_DOUBLINGS = 16
_TINY_SHARE = 0.05
_MOST_TINY_NAMED = 5


@dataclass(frozen=True)
class Criterion:
    """One criterion in one breakdown. Groups are named by their index in it."""

    verdict: Verdict
    #: The widest gap, or for four-fifths the lowest ratio, with an interval that holds for all pairs at once.
    value: float | None = None
    low: float | None = None
    high: float | None = None
    #: Whether this table's own figure is within tolerance. None if an undefined rate leaves that open.
    observed: bool | None = None
    #: The pair that sets the value, and the pair with the firmest evidence of a difference.
    widest: Pair | None = None
    clearest: Pair | None = None
    reason: Reason | None = None
    #: Groups that lack the rate, and why. While there is one, the criterion is never met.
    lacking: Mapping[int, Reason] = field(default_factory=dict)
    #: About how many people in all, in the same mix and at the same rates, would settle an inconclusive verdict.
    people_needed: int | None = None
    #: Tiny groups without which an inconclusive criterion would be met.
    held_open_by: tuple[int, ...] = ()
    #: Demographic parity took the verdict of four-fifths, because its small gap is a large ratio.
    follows_four_fifths: bool = False


@dataclass(frozen=True, eq=False)
class _Question:
    kind: Kind
    measures: Sequence[Measure]
    #: For each group, why it cannot be judged, if so.
    reasons: Sequence[Reason | None]


def judge(
    tally: Tally, settings: AuditSettings, scores: ScoreTally | None = None, *, advise: bool = True
) -> dict[CriterionName, Criterion]:
    """Judge all eight criteria. Without ``advise``, skip working out what would settle an inconclusive one."""
    compared = tally.compared(settings.min_group)
    found: dict[CriterionName, Criterion] = {}
    for name in CRITERIA:
        question = _question(name, tally, scores, compared)
        if not isinstance(question, _Question):
            found[name] = Criterion("undefined", reason=question)
            continue
        found[name] = _verdict(question, compared, settings)
        if advise and found[name].verdict == "inconclusive":
            found[name] = _with_advice(found[name], question, compared, tally, settings)

    opportunity, odds = found["equal_opportunity"], found["equalized_odds"]
    if opportunity.verdict == "violated" and odds.verdict != "violated":
        # Equalized odds includes equal opportunity, so it cannot stay open once that part is violated.
        found["equalized_odds"] = replace(
            odds,
            verdict="violated",
            low=opportunity.low,
            clearest=opportunity.clearest,
            people_needed=None,
            held_open_by=(),
        )

    parity, ratio = found["demographic_parity"], found["four_fifths"]
    if parity.observed and ratio.observed is False:
        found["demographic_parity"] = replace(
            ratio, value=parity.value, low=parity.low, high=parity.high, observed=True, follows_four_fifths=True
        )
    return found


def _question(
    name: CriterionName, tally: Tally, scores: ScoreTally | None, compared: NDArray[np.bool_]
) -> _Question | Reason:
    if name not in ("demographic_parity", "four_fifths") and not tally.has_outcome:
        return "no_outcome"
    if compared.sum() < 2:
        return "one_group"
    if name in COMPARED_RATES:
        rates = {rate: shares(tally, rate) for rate in COMPARED_RATES[name]}
        if name == "four_fifths" and not rates["favourable"].hits[compared].any():
            return "nobody_favoured"
        return _Question(
            "ratio" if name == "four_fifths" else "gap",
            [Measure(rate, found.hits, found.base, found.size) for rate, found in rates.items()],
            [next(filter(None, why), None) for why in zip(*(found.reasons for found in rates.values()), strict=True)],
        )
    if scores is None:
        return "no_score"
    if name == "calibration":
        return _calibration(scores, compared)
    if scores.scale.width == 0:
        return "one_score"
    return _balance(scores.positives if name == "positive_balance" else scores.negatives)


def _calibration(scores: ScoreTally, compared: NDArray[np.bool_]) -> _Question:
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
    return _Question("distance" if probabilities else "gap", measures, reasons)


def _balance(means: Means) -> _Question:
    defined = np.isfinite(means.value).astype(float)
    return _Question("gap", [Measure("mean_score", means.value, defined, means.size, means.variance)], means.reasons)


def _verdict(question: _Question, chosen: NDArray[np.bool_], settings: AuditSettings) -> Criterion:
    lacking = {index: reason for index, reason in enumerate(question.reasons) if reason and chosen[index]}
    comparison = Comparison(question.kind, question.measures, chosen)
    if not comparison.parts:
        return Criterion("undefined", reason=next(iter(lacking.values()), "one_group"), lacking=lacking)

    figure, widest = comparison.figure()
    low, high, clearest = comparison.interval(settings.alpha)
    observed: bool | None = _within(question.kind, figure, settings)
    if lacking:
        # A group without the rate could have any rate at all.
        low, high = (0.0, high) if question.kind == "ratio" else (low, 1.0)
        observed = None if observed else False
    verdict = _read_interval(question.kind, low, high, settings)
    return Criterion(verdict, float(figure), low, high, observed, widest, clearest, lacking=lacking)


def _within(kind: Kind, figure: Fraction | float, settings: AuditSettings) -> bool:
    return figure >= FOUR_FIFTHS if kind == "ratio" else figure <= settings.exact_tolerance


def _read_interval(kind: Kind, low: float, high: float, settings: AuditSettings) -> Verdict:
    ends_within = _within(kind, low, settings) + _within(kind, high, settings)
    return "met" if ends_within == 2 else "inconclusive" if ends_within else "violated"


def _with_advice(
    criterion: Criterion, question: _Question, chosen: NDArray[np.bool_], tally: Tally, settings: AuditSettings
) -> Criterion:
    # More people at the same rates would never give a group the rate that it lacks.
    growth = None if criterion.observed is None else _growth_needed(question, chosen, settings)
    people = None if growth is None else _round_up(growth * float(tally.sizes[chosen].sum()))
    return replace(criterion, people_needed=people, held_open_by=_tiny_culprits(question, chosen, settings))


def _growth_needed(question: _Question, chosen: NDArray[np.bool_], settings: AuditSettings) -> float | None:
    """By what factor, to within 10%, the data must grow for the interval to clear the tolerance."""
    comparison = Comparison(question.kind, question.measures, chosen)

    def settled(doublings: float) -> bool:
        low, high, _ = comparison.interval(settings.alpha, 2**doublings)
        return _read_interval(question.kind, low, high, settings) != "inconclusive"

    too_few, enough = 0.0, float(_MOST_DOUBLINGS)
    if not settled(enough):
        return None
    while enough - too_few > 0.13:
        middle = (too_few + enough) / 2
        too_few, enough = (too_few, middle) if settled(middle) else (middle, enough)
    return float(2**enough)


def _round_up(people: float) -> int:
    step: int = 10 ** max(len(str(int(people))) - 2, 0)
    return int(-(-people // step) * step)


def _tiny_culprits(question: _Question, chosen: NDArray[np.bool_], settings: AuditSettings) -> tuple[int, ...]:
    """The fewest tiny groups, smallest first, without which the criterion is met."""
    sizes = np.array([measure.size for measure in question.measures])
    by_band = isinstance(question.measures[0].part, int)
    evidence = sizes.sum(axis=0) if by_band else sizes.min(axis=0)
    tiny = np.flatnonzero(chosen & (evidence < max(STEADY_GROUP, _TINY_SHARE * evidence[chosen].max())))
    tiny = tiny[np.argsort(evidence[tiny], kind="stable")][: int(chosen.sum()) - 2]

    def met_without(count: int) -> bool:
        rest = chosen.copy()
        rest[tiny[:count]] = False
        if question.kind == "ratio" and not question.measures[0].hits[rest].any():
            return False
        return _verdict(question, rest, settings).verdict == "met"

    if not len(tiny) or not met_without(len(tiny)):
        return ()
    fewest = next((count for count in range(1, min(len(tiny), _MOST_TINY_NAMED)) if met_without(count)), len(tiny))
    return tuple(tiny[:fewest].tolist())
