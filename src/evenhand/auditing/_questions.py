"""The criteria of a yes/no decision and its score, each put as a question and judged."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from evenhand.auditing._comparison import Comparison, Measure, Pair
from evenhand.auditing._criteria import CRITERIA, CriterionName, Definition, criteria_judged
from evenhand.auditing._follow_up import evened, stand_ins
from evenhand.auditing._judging import Criterion, Question, answer, unless_one_decision
from evenhand.auditing._rates import RateName, Reason, Shares, shares
from evenhand.auditing._scores import Means, ScoreTally
from evenhand.auditing._settings import STEADY_GROUP, AuditSettings
from evenhand.auditing._tally import Kind, Tally
from evenhand.stats import Floats, Mask, Trend, divide, outcome_trend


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
    case = _Case(tally, cache(partial(shares, tally)), scores, compared, None)
    factors, doubted = stand_ins(tally), decision_trend(tally).leans_against()
    filled_in = tally.outcomes_doubted and not _errs_alike(tally, compared, settings)
    found: dict[CriterionName, Criterion] = {}
    for name in criteria_judged(settings.require) if names is None else names:
        definition = CRITERIA[name]
        question, limit = case.question(definition), settings.limit(definition.is_ratio)
        if not isinstance(question, Question):
            found[name] = Criterion("undefined", is_ratio=definition.is_ratio, reason=question)
            continue
        own = answer(question, compared, limit, settings, tally.sizes if advise else None)
        if factors is not None and definition.needs != "decision" and own.verdict in ("met", "violated"):
            evened_question = replace(case, factors=factors).question(definition)
            assert isinstance(evened_question, Question)
            other = answer(evened_question, compared, limit, settings)
            if other.verdict != own.verdict:
                own = replace(own.reaching(other.low, other.high), reason="uneven_follow_up")
        unseen = definition.figure == "outcome_by_band" and scores and scores.partly_seen[compared].any()
        if unseen and own.verdict in ("met", "inconclusive"):
            # The scores that were followed up can show a fault, but cannot clear the others.
            own = Criterion("undefined", reason="outcomes_follow_decision")
        if doubted and own.verdict in ("met", "violated"):
            own = _either_way_round(own, definition, case, settings)
        if filled_in and definition.needs != "decision" and own.verdict == "met":
            own = _unless_filled_in(own, definition, tally, settings)
        if question.kind == "distance" and own.verdict == "violated" and own.clearest:
            own = replace(own, equally_off=_equally_off(question, compared, own.clearest, settings))
        found[name] = own
    found = {name: beside_others(own, CRITERIA[name], found) for name, own in found.items()}
    found = _beside_the_left_out(found, tally, settings) if tally.left_out else found
    return {
        name: unless_one_decision(own, tally.one_decision, settings) if CRITERIA[name].needs_both_decisions else own
        for name, own in found.items()
    }


def decision_trend(tally: Tally) -> Trend:
    """How the outcome goes with the decision. Not at all, where that is not in question."""
    if tally.vouched_for or not tally.has_outcome:
        return Trend()
    each = tally.sizes / tally.among(Kind.ANY).people.clip(1)
    without, having = (
        np.column_stack([tally.among(kind).people * each for kind in kinds]).ravel()
        for kinds in ((Kind.TN, Kind.FP), (Kind.FN, Kind.TP))
    )
    return outcome_trend(np.arange(len(each)).repeat(2), without, having)


def _errs_alike(tally: Tally, compared: Mask, settings: AuditSettings) -> bool:
    """Whether each group's undeserving are favoured as often, which filled-in outcomes would not allow.

    They swell the undeserving of whichever group is refused most. It is the favoured who then fail equally often.
    """
    flags = tally.direction == "flag"
    mistaken = shares(tally, "fnr" if flags else "fpr")
    favoured = tally.among(Kind.FN | Kind.TN if flags else Kind.FP | Kind.TP).weight
    among = compared & (mistaken.base > 0) & (favoured > 0)
    if among.sum() < 2:
        return False
    rates = Comparison("gap", [Measure("fpr", mistaken.hits, mistaken.base, mistaken.size)], among)
    spreads = [np.ptp(np.log((mistaken.hits[among] + 0.5) / base[among])) for base in (mistaken.base, favoured)]
    return bool(spreads[0] < spreads[1]) and not rates.at_best(settings.alpha)[0]


def _unless_filled_in(own: Criterion, definition: Definition, tally: Tally, settings: AuditSettings) -> Criterion:
    """Withheld if it would show a gap had the refused fared as they ordinarily do.

    No figure of the score can be worked out for them, so equal opportunity speaks for those.
    """
    ordinary = tally.with_ordinary_refused()
    case = _Case(ordinary, partial(shares, ordinary), None, tally.compared(settings.min_group), None)
    question = case.question(CRITERIA["equal_opportunity"] if definition.figure else definition)
    if not isinstance(question, Question):
        return own
    other = answer(question, case.compared, settings.limit(definition.is_ratio), settings)
    if other.observed is not False:
        return own
    return replace(own.reaching(None if definition.figure else other.value), reason="outcomes_doubted")


def _either_way_round(own: Criterion, definition: Definition, case: "_Case", settings: AuditSettings) -> Criterion:
    """Withheld if it is met with the outcome one way round, and not the other."""
    turned = definition.with_outcome_reversed(case.tally.direction)
    question = turned and case.question(turned)
    if not isinstance(question, Question):
        return own
    other = answer(question, case.compared, settings.limit(definition.is_ratio), settings)
    if (own.verdict == "met") == (other.verdict == "met"):
        return own
    return replace(own.reaching(other.low, other.high), reason="outcome_reversed")


def hidden_by_left_out(
    tally: Tally, settings: AuditSettings, names: Sequence[CriterionName]
) -> list[dict[CriterionName, Criterion]]:
    """The criteria as they would be if those left out all got a no, and if they all got a yes."""
    return [judge(tally.with_left_out(decision), settings, names=names, advise=False) for decision in (0, 1)]


def _beside_the_left_out(
    found: dict[CriterionName, Criterion], tally: Tally, settings: AuditSettings
) -> dict[CriterionName, Criterion]:
    """A criterion is not met if it shows a gap once those who were left out are put back.

    A blank is often a refusal, or no flag, so all blank decisions are read one way, and then the other.
    """
    met = [name for name in found if found[name].verdict == "met"]
    if not met:
        return found
    decided = tally.with_left_out(None)
    mendable = [name for name in found if CRITERIA[name].mendable]
    others = [name for name in met if name not in mendable and not CRITERIA[name].figure]
    ways = [*hidden_by_left_out(tally, settings, mendable), judge(decided, settings, names=others, advise=False)]
    for name in met:
        hidden = [figure for way in ways if name in way for figure in _past_the_limit(way[name])]
        if hidden or (CRITERIA[name].figure and _outcomes_shift(tally, decided, settings)):
            found[name] = replace(found[name].reaching(*hidden), reason="left_out")
    return found


def _past_the_limit(found: Criterion) -> list[float | None]:
    if found.reason == "unknown_group":
        return [found.low if found.is_ratio else found.high]
    return [found.value] if found.verdict == "violated" or found.observed is False else []


def _outcomes_shift(tally: Tally, whole: Tally, settings: AuditSettings) -> bool:
    """The scores of those left out are not kept. So ask whether they move a group's outcome rate past the tolerance."""
    without, within = (
        divide(one.among(Kind.TP | Kind.FN).weight, one.among(Kind.KNOWN).weight) for one in (tally, whole)
    )
    shift = np.abs(within[: len(without)] - without)
    return bool((shift[tally.compared(settings.min_group)] > settings.tolerance).any())


def beside_others(own: Criterion, definition: Definition, found: Mapping[CriterionName, Criterion]) -> Criterion:
    part, ratio = found.get(definition.includes or ""), found.get(definition.at_low_rates or "")
    if part and part.verdict == "violated" != own.verdict:
        settled = replace(own, verdict="violated", reason=None, people_needed=None, held_open_by=())
        return replace(settled, low=part.low, clearest=part.clearest)
    if ratio and own.observed and ratio.observed is False:
        figures = {key: getattr(own, key) for key in ("value", "low", "high", "observed", "is_ratio", "limit")}
        return replace(ratio, **figures, follows_four_fifths=True)
    if ratio and own.verdict == "met" and ratio.reason == "unknown_group":
        return replace(own.reaching(), reason=ratio.reason)
    return own


@dataclass(frozen=True, eq=False)
class _Case:
    """One breakdown's figures. With ``factors``, as they would be if follow-up were even."""

    tally: Tally
    shares: Callable[[RateName], Shares]
    scores: ScoreTally | None
    compared: Mask
    factors: Floats | None

    def question(self, definition: Definition) -> Question | Reason:
        tally, scores = self.tally, self.scores
        if definition.needs != "decision" and not tally.has_outcome:
            return "no_outcome"
        # A probability makes a promise of its own, to which one group alone can be held.
        alone = definition.figure == "outcome_by_band" and scores and scores.scale.probabilities
        if self.compared.sum() < (1 if alone else 2):
            return "one_group"
        if not definition.figure:
            return self._of_rates(definition)
        if scores is None:
            return "no_score"
        if self.factors is not None:
            scores = scores.evened or scores
        return _OF_SCORES[definition.figure](self, scores)

    def _of_rates(self, definition: Definition) -> Question | Reason:
        rates = {rate: self.shares(rate) for rate in definition.compared(self.tally.direction)}
        if self.factors is not None:
            rates = {rate: evened(self.tally, rate, found, self.factors) for rate, found in rates.items()}
        if definition.is_ratio and not all(found.hits[self.compared].any() for found in rates.values()):
            return "nobody_favoured"
        return Question(
            "ratio" if definition.is_ratio else "gap",
            [Measure(rate, found.hits, found.base, found.size) for rate, found in rates.items()],
            [next(filter(None, why), None) for why in zip(*(found.reasons for found in rates.values()), strict=True)],
            self.tally.groups,
        )

    def calibration(self, scores: ScoreTally) -> Question:
        probabilities = scores.scale.probabilities
        measures = [
            Measure(band, rate.hits, rate.base, rate.size, target=target)
            for band, (rate, target) in enumerate(zip(scores.outcome_rates, scores.band_targets, strict=True))
        ]
        present = np.array([measure.base > 0 for measure in measures], dtype=bool).reshape(-1, len(self.compared))
        judged = present if probabilities else present[(present & self.compared).sum(axis=1) > 1]
        reasons: list[Reason | None] = [
            None if in_judged_band else "no_shared_band" if in_any_band else "no_known_outcomes"
            for in_judged_band, in_any_band in zip(judged.sum(axis=0), present.sum(axis=0), strict=True)
        ]
        return Question("distance" if probabilities else "gap", measures, reasons, self.tally.groups)

    def balance(self, scores: ScoreTally, means: Means) -> Question | Reason:
        if scores.scale.width == 0:
            return "one_score"
        measure = Measure("mean_score", means.value, np.isfinite(means.value).astype(float), means.size, means.variance)
        return Question("gap", [measure], means.reasons, self.tally.groups)


_OF_SCORES: dict[str, Callable[[_Case, ScoreTally], Question | Reason]] = {
    "outcome_by_band": _Case.calibration,
    "positive_mean": lambda case, scores: case.balance(scores, scores.positives),
    "negative_mean": lambda case, scores: case.balance(scores, scores.negatives),
}


def _equally_off(question: Question, compared: Mask, clearest: Pair, settings: AuditSettings) -> bool:
    """Whether all groups miss their scores the same way where the evidence is firmest, and nowhere clearly differ."""
    measure = next(measure for measure in question.measures if measure.part == clearest.part)
    groups = np.flatnonzero(compared & (measure.size >= (1 if settings.exact else STEADY_GROUP)))
    misses = measure.value(groups) - measure.expected(groups)
    if len(groups) < 2 or not (misses.min() > 0 or misses.max() < 0):
        return False
    between = answer(replace(question, kind="gap"), compared, settings.exact_tolerance, settings)
    return between.verdict == "met" or (between.verdict == "inconclusive" and between.low == 0)
