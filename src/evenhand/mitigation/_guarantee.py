"""Rules whose tolerance holds in the population, and not only on the rows that they were fitted to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evenhand import progress
from evenhand.auditing import about
from evenhand.errors import InputError
from evenhand.i18n import Message, msg, msgn
from evenhand.mitigation._cheapest import cheapest_rules
from evenhand.mitigation._curves import Curve
from evenhand.mitigation._goal import Goal, PairLimits
from evenhand.mitigation._labels import group_name
from evenhand.mitigation._risk import Estimates, estimate, risk_of_breach
from evenhand.stats import Floats

#: Every pair of groups gets a margin of its own.
MOST_GROUPS = 100

#: The share of the allowed risk that is spent. The rest covers the error of the approximations.
_SPENT = 0.5
_WIDEST_MARGIN = 10.0
_DRAFT_HALVINGS, _FINAL_HALVINGS = 5, 9
_REFITS = 32
# A threshold's luck grows as the noise to the power 4/3, as a Brownian path's does against a parabola.
# A resample holds the sample's noise and as much again, and reveals only its own half: 2^(2/3) / 2 of the luck.
_UNSEEN_LUCK = 2 ** (1 / 3)
#: Advice on sample sizes aims this far below the allowed risk, so that following it is likely to be enough.
_ADVICE_ROOM = 0.25


@dataclass(frozen=True)
class Guarded:
    rules: list[Floats]
    #: The margin kept for each pair of groups, in standard errors of their difference.
    margin: float
    limits: PairLimits


class TooFewPeopleError(InputError):
    """The sample cannot support the promise. ``more_people`` says about how many more each short group needs."""

    def __init__(self, message: Message, more_people: dict[tuple[str, ...], int]) -> None:
        super().__init__(message, "in_sample")
        self.more_people = more_people
        self.args = (message, more_people)


def guarded_rules(curves: Sequence[Curve], goal: Goal, confidence: float, seed: int) -> Guarded:
    """Cheap rules that meet the goal in the population with the given confidence.

    Each pair of groups is held inside the tolerance by a margin, which is the least that brings the risk of any
    breach down to half of ``1 - confidence``. The program favours thresholds where the sample happens to flatter
    it, so that luck is measured by refitting on resamples, and added to the rates before the risk is taken.

    People must be drawn independently from the population that the rules will serve. The confidence is a
    large-sample one, checked by simulation; docs/methods/mitigation.md has the details.
    """
    if len(curves) > MOST_GROUPS:
        raise InputError(
            msg(
                "The promise for new data is limited to {most} groups, and there are {n}. "
                "Merge some groups, or use --in-sample.",
                most=MOST_GROUPS,
                n=len(curves),
            ),
            field="groups",
        )
    if not goal.randomness:
        # Plain thresholds cannot make rates equal, so on thin data they would slide to a constant rule instead.
        guarded_rules(curves, replace(goal, randomness=True), confidence, seed)
    search = _Search(curves, goal, confidence)
    no_bias = np.zeros((len(goal.rates), len(curves)))
    draft = search.least_margin(cheapest_rules(curves, goal), no_bias, _DRAFT_HALVINGS)
    luck = _selection_bias(curves, goal, draft, np.random.default_rng(seed))
    return search.least_margin(draft.rules, luck, _FINAL_HALVINGS)


@dataclass(frozen=True)
class _Search:
    curves: Sequence[Curve]
    goal: Goal
    confidence: float

    @property
    def budget(self) -> float:
        return _SPENT * (1 - self.confidence)

    def least_margin(self, draft: list[Floats], luck: Floats, halvings: int) -> Guarded:
        """Bisect on the margin. The draft only shapes the margins: each candidate is judged by its own errors."""
        shape = estimate(self.curves, draft, self.goal)
        best, low, high = None, 0.0, _WIDEST_MARGIN
        for halving in progress.steps(msg("Finding a safe margin"), range(halvings + 1)):
            margin = (low + high) / 2 if halving else 0.0
            limits = self._limits(shape, luck, margin)
            rules = cheapest_rules(self.curves, self.goal, limits)
            found = estimate(self.curves, rules, self.goal)
            if risk_of_breach(found.centre + luck * found.error, found.error, self.goal) > self.budget:
                low = margin
                continue
            best, high = Guarded(rules, margin, limits), margin
            if not halving:
                break
        if best is None:
            raise self._too_few(found)
        return best

    def _limits(self, shape: Estimates, luck: Floats, margin: float) -> PairLimits:
        """A margin never asks for more than equal rates."""
        ratio, gap = np.array([bound[1:] for bound in self.goal.bounds]).T[:, :, None, None]
        shift = shape.centre - shape.sample + luck * shape.error
        error = np.hypot(ratio * shape.error[:, :, None], shape.error[:, None, :])
        kept = (margin * error + ratio * shift[:, :, None] - shift[:, None, :]).clip(0)
        # A limit on a gap has a ratio of 1, and one on a ratio a gap of 0, which the clipping leaves as they are.
        return PairLimits((ratio + kept / shape.sample[:, :, None].clip(1e-9)).clip(max=1), (gap - kept).clip(0))

    def _too_few(self, level: Estimates) -> TooFewPeopleError:
        """Raise the thinnest groups to a common precision, until equal rates would be safe with room to spare."""
        centre = np.broadcast_to(np.median(level.sample, axis=1, keepdims=True).clip(0.01, 0.99), level.sample.shape)
        # A handful of people says little about their own spread, so it is drawn towards the widest.
        spread = level.error**2 * (level.people + 3)
        variance = (level.people * spread + 3 * spread.max(axis=1, keepdims=True)) / (level.people + 3) / level.people
        low, high = 1e-12, float(variance.max())
        for _ in range(30):
            allowed = math.sqrt(low * high)
            growth = np.maximum(variance.max(axis=0) / allowed, 1)
            safe = risk_of_breach(centre, np.sqrt(variance / growth), self.goal) <= _ADVICE_ROOM * self.budget
            low, high = (allowed, high) if safe else (low, allowed)
        # Even where chance alone would pass, the luck of the fit did not: the thinnest group needs more.
        growth = variance.max(axis=0) / min(low, variance.max() / 1.25)
        more = {
            curve.label: about((factor - 1) * curve.people.sum())
            for factor, curve in sorted(zip(growth, self.curves, strict=True), key=lambda pair: -pair[0])
            if factor > 1
        }
        needs = [
            msgn("{group:q} needs about {n} more person", "{group:q} needs about {n} more people", n, group=name)
            for name, n in ((group_name(label), n) for label, n in more.items())
        ]
        problem = msg(
            "There are too few people to promise this on new data with the confidence asked for: {needs}. "
            "Collect more, widen --tolerance, or leave small groups on today's rule with --min-group. "
            "To meet the criterion on these rows only, with no promise for new data, use --in-sample.",
            needs=needs,
        )
        return TooFewPeopleError(problem, more)


def _selection_bias(curves: Sequence[Curve], goal: Goal, draft: Guarded, random: np.random.Generator) -> Floats:
    """By how many standard errors each rate is higher in the population because the rule was chosen on the sample.

    The sample stands in for the population, and a resample for the sample. The draft rule's own change
    between the two averages zero, and subtracting it removes most of the noise.
    """
    drafted = estimate(curves, draft.rules, goal)
    total = np.zeros_like(drafted.sample)
    for _ in progress.steps(msg("Refitting on resamples"), range(_REFITS)):
        resampled = [curve.resampled(random) for curve in curves]
        refitted = cheapest_rules(resampled, goal, draft.limits)
        for group, (curve, other, new, old) in enumerate(zip(curves, resampled, refitted, draft.rules, strict=True)):
            total[:, group] += [
                curve.rate(rate, new) - other.rate(rate, new) - curve.rate(rate, old) + other.rate(rate, old)
                for rate in goal.rates
            ]
    # A draft that is nearly constant has hardly any error of its own, and would magnify the refits' luck.
    error = np.maximum(drafted.error, 1 / (drafted.people + 3))
    return np.asarray(_UNSEEN_LUCK * total / _REFITS / error).clip(-1.5, 1.5)
