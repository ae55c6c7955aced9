"""From a question about groups to a verdict: this table's own answer, and one on the population behind it.

Nothing here knows what is measured, so any kind of audit can put its own `Question`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import compress
from typing import Literal

import numpy as np

from evenhand.auditing._comparison import Comparison, Kind, Measure, Pair, without_float_dust
from evenhand.auditing._rates import Reason
from evenhand.auditing._settings import STEADY_GROUP, AuditSettings
from evenhand.auditing._tally import Group
from evenhand.auditing._unknown_groups import hidden_figure, lacks_a_second
from evenhand.stats import Floats, Mask

Verdict = Literal["met", "violated", "inconclusive", "undefined"]
Gate = Literal["passed", "failed", "unsettled"]
#: Worst first.
SEVERITY: tuple[Verdict, ...] = ("violated", "inconclusive", "undefined", "met")

_MOST_DOUBLINGS = 16
_TINY_SHARE = 0.05
_MOST_TINY_NAMED = 5


@dataclass(frozen=True)
class Criterion:
    """One criterion in one breakdown. Groups are named by their index in it."""

    verdict: Verdict
    #: The widest gap, or the lowest ratio, with an interval for the population's. An exact audit's has no width.
    value: float | None = None
    low: float | None = None
    high: float | None = None
    #: Whether this table's own figure is within tolerance. None if an undefined rate leaves that open.
    observed: bool | None = None
    #: The pair that sets the value, and the pair with the firmest evidence of a difference.
    widest: Pair | None = None
    clearest: Pair | None = None
    #: Why the verdict is undefined, or is inconclusive for another cause than too few people.
    reason: Reason | None = None
    #: Groups that lack the rate, and why. While there is one, the criterion is never met.
    lacking: Mapping[int, Reason] = field(default_factory=dict)
    #: About how many people in all, in the same mix and at the same rates, would settle an inconclusive verdict.
    people_needed: int | None = None
    #: Tiny groups without which an inconclusive criterion would be met.
    held_open_by: tuple[int, ...] = ()
    #: Demographic parity took the verdict of four-fifths, because its small gap is a large ratio.
    follows_four_fifths: bool = False
    #: Calibration fails, but in the same way in every group.
    equally_off: bool = False
    is_ratio: bool = False
    #: The widest gap or the lowest ratio that is allowed. None where nothing was judged.
    limit: float | None = None

    @property
    def excess(self) -> float:
        """How far past its limit the criterion surely is if violated, or else seems to be."""
        figure = (self.high if self.is_ratio else self.low) if self.verdict == "violated" else self.value
        if figure is None or self.limit is None:
            return 0
        return self.limit - figure if self.is_ratio else figure - self.limit

    def reaching(self, *figures: float | None) -> "Criterion":
        """Inconclusive, since the figure may as well be one of these."""
        ends = [end for end in (self.low, self.high, *figures) if end is not None]
        return replace(self, verdict="inconclusive", low=min(ends), high=max(ends), people_needed=None, held_open_by=())

    def left_open(self) -> "Criterion":
        """As it stands beside a group that could have any figure at all: the others can still violate it."""
        return replace(
            self,
            verdict="violated" if self.verdict == "violated" else "inconclusive",
            low=0.0 if self.is_ratio else self.low,
            high=self.high if self.is_ratio else 1.0,
            observed=None if self.observed else self.observed,
            people_needed=None,
            held_open_by=(),
        )


@dataclass(frozen=True, eq=False)
class Question:
    """How far apart the groups are on these measures."""

    kind: Kind
    measures: Sequence[Measure]
    #: For each group, why it cannot be judged, if so.
    reasons: Sequence[Reason | None]
    #: Each group's labels. With them, people of unknown group keep open a verdict that they could reverse.
    groups: Sequence[Group] = ()


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=SEVERITY.index)


def gate_of(required: Iterable[Verdict]) -> Gate | None:
    """How the required criteria came out, if there were any. A violation outranks an open question."""
    verdicts = set(required)
    if not verdicts:
        return None
    return "failed" if "violated" in verdicts else "passed" if verdicts == {"met"} else "unsettled"


def answer(
    question: Question,
    chosen: Mask,
    limit: Fraction,
    settings: AuditSettings,
    people: Floats | None = None,
) -> Criterion:
    """Judge the chosen groups against a limit. With each group's ``people``, say what would settle an open verdict."""
    judging = _Judging(question, limit, settings)
    found = judging.verdict(chosen)
    if question.kind != "distance":
        found = unless_alone(found, question.groups, chosen)
    if people is None or found.verdict != "inconclusive" or found.reason:
        return found
    # More people at the same rates would never give a group the rate that it lacks.
    growth = None if found.observed is None else judging.growth_needed(chosen, within=found.observed)
    needed = None if growth is None else about(growth * float(people[chosen].sum()))
    return replace(found, people_needed=needed, held_open_by=judging.tiny_culprits(chosen))


def unless_one_decision(found: Criterion, reason: Reason | None, settings: AuditSettings) -> Criterion:
    """The figure stays, but those who got the other decision could make it anything.

    An exact audit's table is everybody of interest, unless a filter dropped the others.
    """
    if reason is None or (settings.exact and reason == "one_decision"):
        return found
    unsettled = found.verdict == "inconclusive" and not found.reason
    return replace(found.left_open(), reason=reason) if found.verdict == "met" or unsettled else found


def unless_alone(found: Criterion, groups: Sequence[Group], chosen: Mask) -> Criterion:
    """A group is not shown to be treated fairly by being treated like people of unstated group."""
    alone = found.verdict == "met" and lacks_a_second(groups, chosen)
    return Criterion("undefined", reason="one_group", is_ratio=found.is_ratio) if alone else found


@dataclass(frozen=True)
class _Judging:
    question: Question
    limit: Fraction
    settings: AuditSettings

    def verdict(self, chosen: Mask) -> Criterion:
        question = self.question
        lacking = {index: reason for index, reason in enumerate(question.reasons) if reason and chosen[index]}
        comparison = Comparison(question.kind, question.measures, chosen)
        found = Criterion("undefined", lacking=lacking, is_ratio=question.kind == "ratio")
        if not comparison.parts:
            return replace(found, reason=next(iter(lacking.values()), "one_group"))

        figure, widest = comparison.figure()
        found = replace(
            found, value=float(figure), observed=self._allows(figure), widest=widest, limit=float(self.limit)
        )
        if self.settings.exact:
            verdict: Verdict = "met" if found.observed else "violated"
            found = replace(found, verdict=verdict, low=found.value, high=found.value, clearest=widest)
        else:
            low, high, clearest = comparison.interval(self.settings.alpha)
            found = replace(found, verdict=self._read(low, high), low=low, high=high, clearest=clearest)
        if lacking and self.settings.exact and found.observed:
            return replace(found.left_open(), verdict="undefined", reason=next(iter(lacking.values())))
        if lacking:
            return found.left_open()
        if found.observed:
            hidden = hidden_figure(comparison, question.groups, float(self.limit), self.settings)
            if hidden is not None and not self._allows(without_float_dust(hidden)):
                return replace(found.reaching(hidden), reason="unknown_group")
        return found

    def growth_needed(self, chosen: Mask, *, within: bool) -> float | None:
        """By what factor, to within 10%, the data must grow for the interval to clear the limit."""
        comparison = Comparison(self.question.kind, self.question.measures, chosen)

        def settled(doublings: float) -> bool:
            if within:
                return self._allows(comparison.at_worst(self.settings.alpha, 2**doublings))
            return not self._allows(comparison.at_best(self.settings.alpha, 2**doublings)[0])

        too_few, enough = 0.0, float(_MOST_DOUBLINGS)
        if not settled(enough):
            return None
        while enough - too_few > 0.13:
            middle = (too_few + enough) / 2
            too_few, enough = (too_few, middle) if settled(middle) else (middle, enough)
        return float(2**enough)

    def tiny_culprits(self, chosen: Mask) -> tuple[int, ...]:
        """The fewest tiny groups, smallest first, without which the criterion is met."""
        measures = self.question.measures
        sizes = np.array([measure.size for measure in measures])
        evidence = sizes.sum(axis=0) if isinstance(measures[0].part, int) else sizes.min(axis=0)
        tiny = np.flatnonzero(chosen & (evidence < max(STEADY_GROUP, _TINY_SHARE * evidence[chosen].max())))
        tiny = tiny[np.argsort(evidence[tiny], kind="stable")][: max(int(chosen.sum()) - 2, 0)]

        def met_without(count: int) -> bool:
            rest = chosen.copy()
            rest[tiny[:count]] = False
            if self.question.kind == "ratio" and not measures[0].hits[rest].any():
                return False
            comparison = Comparison(self.question.kind, measures, rest)
            if not comparison.parts or any(compress(self.question.reasons, rest)):
                return False
            return self._allows(comparison.at_worst(self.settings.alpha))

        if not len(tiny) or not met_without(len(tiny)):
            return ()
        counts = range(1, min(len(tiny), _MOST_TINY_NAMED))
        return tuple(tiny[: next(filter(met_without, counts), len(tiny))].tolist())

    def _allows(self, figure: Fraction | float) -> bool:
        return figure >= self.limit if self.question.kind == "ratio" else figure <= self.limit

    def _read(self, low: float, high: float) -> Verdict:
        ends_within = self._allows(low) + self._allows(high)
        return "met" if ends_within == 2 else "inconclusive" if ends_within else "violated"


def about(people: float) -> int:
    """A number of people to advise, rounded up to two digits."""
    step: int = 10 ** max(len(str(int(people))) - 2, 0)
    return int(-(-people // step) * step)
