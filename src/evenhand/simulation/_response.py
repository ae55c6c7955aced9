"""How people respond to a threshold, and the threshold that anticipates them.

The model is that of Hu, Immorlica and Vaughan (2019) with linear costs: people know the threshold, and move up to it
exactly when they can afford to. Every comparison is exact.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate, count
from math import ceil, floor, lcm

from evenhand.simulation._population import Exact, Population


@dataclass(frozen=True)
class Means:
    """What a group's members can spend, what a point of score costs them, and the share of that which is paid for."""

    budget: Fraction
    cost: Fraction
    subsidy: Fraction = Fraction(0)

    @property
    def reach(self) -> Fraction:
        """How far they can raise their score."""
        return self.budget / (self.cost * (1 - self.subsidy))


@dataclass(frozen=True)
class Split:
    """A number of people, by whether they are truly qualified."""

    unqualified: int
    qualified: int

    @property
    def total(self) -> int:
        return self.unqualified + self.qualified

    def __add__(self, other: "Split") -> "Split":
        return Split(self.unqualified + other.unqualified, self.qualified + other.qualified)

    def __sub__(self, other: "Split") -> "Split":
        return Split(self.unqualified - other.unqualified, self.qualified - other.qualified)


@dataclass(frozen=True)
class Response:
    """Who is accepted ``before`` and ``after`` gaming, what they ``spent``, and what was paid for them."""

    people: Split
    before: Split
    after: Split
    spent: Fraction
    subsidy_paid: Fraction

    @property
    def gaming(self) -> Split:
        return self.after - self.before

    @property
    def false_acceptances(self) -> int:
        return self.after.unqualified

    @property
    def false_refusals(self) -> int:
        return self.people.qualified - self.after.qualified

    @property
    def errors(self) -> int:
        return self.false_acceptances + self.false_refusals


@dataclass(frozen=True)
class Outcome:
    """Each group's response to one threshold."""

    threshold: Fraction
    groups: tuple[Response, ...]

    @property
    def overall(self) -> Response:
        nobody = Split(0, 0)
        return Response(
            sum((group.people for group in self.groups), nobody),
            sum((group.before for group in self.groups), nobody),
            sum((group.after for group in self.groups), nobody),
            sum((group.spent for group in self.groups), Fraction(0)),
            sum((group.subsidy_paid for group in self.groups), Fraction(0)),
        )


@dataclass(frozen=True)
class Lead:
    """The threshold with the least loss. ``ties`` counts the other sets of acceptances with the same loss."""

    outcome: Outcome
    loss: Fraction
    ties: int


@dataclass(frozen=True)
class Separation:
    """A flawless threshold is above ``keep_out_above`` and at most ``admit_up_to``. None means no such people."""

    keep_out_above: Fraction | None
    admit_up_to: Fraction | None

    @property
    def possible(self) -> bool:
        return self.keep_out_above is None or self.admit_up_to is None or self.keep_out_above < self.admit_up_to


class _Ladder:
    """The distinct scores of some people in order, with running totals, so that any stretch is summed at once."""

    def __init__(self, people_at: Counter[int], scale: int) -> None:
        self.scale = scale
        self.scores = sorted(people_at)
        self.people = [people_at[score] for score in self.scores]
        self._people_below = [0, *accumulate(self.people)]
        self._points_below = [0, *accumulate(score * people_at[score] for score in self.scores)]
        self.size = self._people_below[-1]

    def at_least(self, bar: Fraction) -> int:
        return self.size - self._people_below[self._rung(bar)]

    def climb(self, low: Fraction, high: Fraction) -> Fraction:
        """The points that everyone from ``low`` upwards needs, in all, to be at ``high`` or above."""
        first, last = self._rung(low), self._rung(high)
        people = self._people_below[last] - self._people_below[first]
        return people * high - Fraction(self._points_below[last] - self._points_below[first], self.scale)

    def _rung(self, bar: Fraction) -> int:
        return bisect_left(self.scores, ceil(bar * self.scale))


class RankedPopulation:
    """A population, sorted by one score. ``ceiling`` is the highest score that anyone can show, if there is one."""

    def __init__(self, population: Population, score: Exact, ceiling: Fraction | None = None) -> None:
        tallies: list[tuple[Counter[int], Counter[int]]] = [(Counter(), Counter()) for _ in population.groups]
        rows = zip(population.group, population.qualified, score.units, population.people, strict=True)
        for group, qualified, units, people in rows:
            tallies[group][qualified][units] += people
        self._ladders = [(_Ladder(no, score.scale), _Ladder(yes, score.scale)) for no, yes in tallies]
        self._scale = score.scale
        self._ceiling = ceiling

    def respond(self, threshold: Fraction, means: Sequence[Means]) -> Outcome:
        attainable = self._ceiling is None or threshold <= self._ceiling
        responses = []
        for (no, yes), own in zip(self._ladders, means, strict=True):
            lowest = threshold - own.reach if attainable else threshold
            bill = own.cost * (no.climb(lowest, threshold) + yes.climb(lowest, threshold))
            responses.append(
                Response(
                    people=Split(no.size, yes.size),
                    before=Split(no.at_least(threshold), yes.at_least(threshold)),
                    after=Split(no.at_least(lowest), yes.at_least(lowest)),
                    spent=bill * (1 - own.subsidy),
                    subsidy_paid=bill * own.subsidy,
                )
            )
        return Outcome(threshold, tuple(responses))

    def lead(self, means: Sequence[Means], false_approval_cost: Fraction, today: Fraction | None = None) -> Lead:
        """The threshold that minimises ``false_approval_cost`` × false acceptances + false refusals, after gaming.

        Acceptances change only at the furthest score that someone can reach, so trying each of those, and one above
        them all, finds the optimum over all real thresholds. ``today``'s threshold is kept if it is as good as any.
        Otherwise the most people are accepted, by the roundest number that does so.
        """
        limits = [] if self._ceiling is None else [self._ceiling]
        scale = lcm(self._scale, *(value.denominator for value in (*limits, *(own.reach for own in means))))
        stretch, top = scale // self._scale, [int(limit * scale) for limit in limits]
        # What the loss gains, in whole units, once the threshold passes each point.
        change: Counter[int] = Counter()
        per_person = (-false_approval_cost.numerator, false_approval_cost.denominator)
        for ladders, own in zip(self._ladders, means, strict=True):
            reach = int(own.reach * scale)
            for ladder, step in zip(ladders, per_person, strict=True):
                for score, people in zip(ladder.scores, ladder.people, strict=True):
                    furthest = score * stretch + reach
                    change[min(furthest, top[0]) if top else furthest] += step * people
        points = sorted(change)
        losses = [0, *accumulate(change[point] for point in points)]
        least = min(losses)
        if today is None or losses[bisect_left(points, ceil(today * scale))] > least:
            best = losses.index(least)
            low, high = [points[0] - stretch, *points, points[-1] + stretch][best : best + 2]
            threshold = _roundest(Fraction(low, scale), Fraction(high, scale))
        else:
            threshold = today
        outcome = self.respond(threshold, means)
        loss = false_approval_cost * outcome.overall.false_acceptances + outcome.overall.false_refusals
        return Lead(outcome, loss, losses.count(least) - 1)

    def separations(self, means: Sequence[Means]) -> tuple[Separation, ...]:
        """For each group alone, the thresholds that make no error."""
        return tuple(
            Separation(self._furthest(no.scores[-1:], own), self._furthest(yes.scores[:1], own))
            for (no, yes), own in zip(self._ladders, means, strict=True)
        )

    def _furthest(self, scores: Sequence[int], means: Means) -> Fraction | None:
        if not scores:
            return None
        furthest = Fraction(scores[0], self._scale) + means.reach
        return furthest if self._ceiling is None else min(furthest, self._ceiling)


def _roundest(low: Fraction, high: Fraction) -> Fraction:
    """The highest of the shortest decimals above ``low`` and up to ``high``, so that it can be printed and typed."""
    candidates = (Fraction(floor(high * 10**places), 10**places) for places in count())
    return next(candidate for candidate in candidates if candidate > low)


def joint(separations: Sequence[Separation]) -> Separation:
    """The thresholds that make no error in any group."""
    return Separation(
        max((own.keep_out_above for own in separations if own.keep_out_above is not None), default=None),
        min((own.admit_up_to for own in separations if own.admit_up_to is not None), default=None),
    )


def honest(means: Sequence[Means]) -> list[Means]:
    """The same groups, with nothing to spend."""
    return [Means(Fraction(0), own.cost) for own in means]
