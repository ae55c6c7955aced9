"""Train on one part of the people, choose on a second, and confirm on a third."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand import progress
from evenhand.auditing import Estimate
from evenhand.errors import InputError
from evenhand.explaining import Source
from evenhand.i18n import Message, msg
from evenhand.mitigation._alternatives.columns import Columns
from evenhand.mitigation._alternatives.judging import Part, cut_for
from evenhand.mitigation._alternatives.result import Alternatives, Candidate, Confirmation, Outcome
from evenhand.mitigation._labels import Labelled
from evenhand.mitigation._learning.scoring import Learner
from evenhand.stats import Floats, Integers, critical_z, special

_MOST_GROUPS = 40
#: Each outcome needs this many people, so that each part can measure an AUC.
_FEWEST = 20
_STRONGEST = 6.0
#: The search stops once a candidate has spent this much of the budget, or has this ratio.
_SPENT, _EVEN = 0.9, 0.98
#: How much further from the share than the given model a candidate may be. Only tied scores make it miss.
_SHARE_SLACK = 0.01
_FINALISTS = 2


@dataclass(frozen=True, kw_only=True)
class Aim:
    approve_share: float
    budget: float
    tries: int
    min_group: int
    confidence: float
    seed: int


@dataclass(frozen=True, eq=False)
class _Trained:
    model: Any
    scores: Floats
    candidate: Candidate


def search(
    estimator: Any,
    X: Any,
    outcome: Integers,
    groups: Labelled,
    aim: Aim,
    subject: Sequence[Message],
    source: Source,
    names: Sequence[str] = (),
) -> Alternatives:
    """``outcome`` is 1 where it earns approval, and −1 where it is unknown: those people count only in the shares."""
    training, choosing, confirming = _parts(outcome, groups, aim)
    known = training.rows[training.outcome >= 0]
    learner, columns = Learner(estimator, X, aim.seed), Columns(X, groups, confirming.rows, names)

    def train(strength: float, tilt: Floats, baseline: _Trained | None) -> _Trained:
        weights = _weights(groups.codes[known], outcome[known], strength * tilt)
        with progress.stage(msg("Training")):
            model = learner.fit(known, outcome[known], weights[groups.codes[known], outcome[known]])
        columns.refuse_the_group(model)
        scores = learner.scores(model, choosing.rows)
        auc, loss, error = choosing.loss(baseline.scores if baseline else scores, scores)
        approved = float(choosing.approved(scores).mean())
        allowed = abs((baseline.candidate.approved if baseline else approved) - aim.approve_share) + _SHARE_SLACK
        eligible = loss + error <= aim.budget and abs(approved - aim.approve_share) <= allowed
        by_group = {name: (float(no), float(yes)) for name, (no, yes) in zip(groups.labels, weights, strict=True)}
        return _Trained(
            model, scores, Candidate(strength, auc, loss, choosing.ratio(scores), approved, eligible, by_group)
        )

    baseline = train(0, np.zeros(len(groups.labels)), None)
    trained = [baseline, *_candidates(lambda strength, tilt: train(strength, tilt, baseline), baseline, choosing, aim)]
    before, alpha = learner.scores(baseline.model, confirming.rows), 1 - aim.confidence
    finalists, chosen, after = [], baseline, before
    ended: Outcome = "none_within_budget" if len(trained) > 1 else "already_even"
    for one in _finalists(trained):
        scores = learner.scores(one.model, confirming.rows)
        finalists.append(_confirm(one.candidate, before, scores, confirming, aim.budget, alpha))
        if (ended := finalists[-1].outcome) == "confirmed":
            chosen, after = one, scores
            break
    notes = list(source.notes)
    if small := [name for name, counts in zip(groups.labels, choosing.compared, strict=True) if not counts]:
        notes.append(msg("Too few to count in the ratio (see --min-group): {names:q}.", names=small))
    if not columns.are_readable:
        notes.append(msg("The columns of a sparse matrix were not checked for proxies."))
    threshold = cut_for(np.concatenate([chosen.scores, after]), aim.approve_share)
    return Alternatives(
        model=learner.deciding(chosen.model, threshold, known, outcome[known]),
        threshold=threshold,
        outcome=ended,
        groups=groups.labels,
        sizes=tuple(np.bincount(confirming.group, minlength=len(groups.labels)).tolist()),
        baseline=confirming.standing(before, alpha),
        finalists=tuple(finalists),
        tried=tuple(sorted((one.candidate for one in trained), key=lambda candidate: candidate.strength)),
        leans_on=() if chosen is baseline else columns.leanings((baseline.model, chosen.model), confirming, aim.seed),
        approve_share=aim.approve_share,
        budget=aim.budget,
        confidence=aim.confidence,
        parts=(len(training.rows), len(choosing.rows), len(confirming.rows)),
        subject=tuple(subject),
        source=replace(source, notes=tuple(notes)),
    )


def _parts(outcome: Integers, groups: Labelled, aim: Aim) -> list[Part]:
    """A half and two quarters, each with its share of every group and outcome."""
    compared = np.bincount(groups.codes) >= max(aim.min_group, 4)
    if not 2 <= compared.sum() <= _MOST_GROUPS:
        message = msg(
            "The search needs 2 to {most} groups of at least {n} people each, and there are {found}. Change "
            "--min-group, or use other groups.",
            most=_MOST_GROUPS,
            n=aim.min_group,
            found=int(compared.sum()),
        )
        raise InputError(message, "groups")
    if min((outcome == 0).sum(), (outcome == 1).sum()) < _FEWEST:
        raise InputError(msg("The search needs at least {n} people with the outcome, and as many without.", n=_FEWEST))
    order = np.random.default_rng(aim.seed).permutation(len(outcome))
    order = order[np.lexsort((groups.codes[order], outcome[order]))]
    # In their own order, so that a learner which sets its last rows aside gets no single outcome there.
    parts = [np.sort(rows) for rows in (order[::2], order[1::4], order[3::4])]
    for rows in parts:
        compared &= np.bincount(groups.codes[rows], minlength=len(compared)) > 0
    return [Part(rows, groups.codes[rows], outcome[rows], compared, aim.approve_share) for rows in parts]


def _weights(group: Integers, outcome: Integers, shifts: Floats) -> Floats:
    """Groups × outcomes: weights that shift each group's log-odds of the outcome, and keep its total weight."""
    people = np.bincount(2 * group + outcome, minlength=2 * len(shifts)).reshape(-1, 2)
    weights = np.exp(np.outer(shifts, [-0.5, 0.5]))
    totals = (people * weights).sum(axis=1)
    return np.asarray(
        weights * np.divide(people.sum(axis=1), totals, out=np.ones(len(totals)), where=totals > 0)[:, None]
    )


def _candidates(train: Callable[[float, Floats], _Trained], baseline: _Trained, part: Part, aim: Aim) -> list[_Trained]:
    """Home in on the greatest strength that stays inside the budget and does not reverse the gap."""
    sizes, rates = np.bincount(part.group, minlength=len(part.compared)), np.nan_to_num(part.rates(baseline.scores))
    # Each group is pulled toward the common share, by as much as it is away from it in log-odds.
    smoothed = (rates * sizes + 2 * aim.approve_share) / (sizes + 2)
    tilt = np.where(part.compared, special().logit(baseline.candidate.approved * 0.9999) - special().logit(smoothed), 0)
    lowest, highest = (np.flatnonzero(part.compared)[pick(rates[part.compared])] for pick in (np.argmin, np.argmax))
    found: list[_Trained] = []
    inside, beyond, strength, best = 0.0, np.inf, 1.0, baseline.candidate.ratio
    while len(found) < aim.tries and best < _EVEN:
        found.append(train(strength, tilt))
        new, rates = found[-1].candidate, part.rates(found[-1].scores)
        _, loss, error = part.loss(baseline.scores, found[-1].scores)
        spent = (loss + error) / aim.budget if aim.budget else np.inf
        best = max(best, new.ratio * new.eligible)
        if loss + error > aim.budget or rates[lowest] > rates[highest]:
            beyond = strength
        elif spent >= _SPENT or strength >= _STRONGEST:
            break
        else:
            inside = strength
        # The loss grows about as the square of the strength.
        guess = min(strength * np.sqrt((1 + _SPENT) / 2 / max(spent, 0.25)), _STRONGEST)
        strength = round(float(guess if inside < guess < beyond else (inside + min(beyond, _STRONGEST)) / 2), 3)
    return found


def _finalists(trained: Sequence[_Trained]) -> list[_Trained]:
    """The eligible candidate with the best ratio, then the best of those that lose less, in case it overspends."""
    better = [one for one in trained if one.candidate.eligible and one.candidate.ratio > trained[0].candidate.ratio]
    found: list[_Trained] = []
    for one in sorted(better, key=lambda one: -one.candidate.ratio):
        if not found or one.candidate.loss < found[-1].candidate.loss:
            found.append(one)
    return found[:_FINALISTS]


def _confirm(
    candidate: Candidate, before: Floats, after: Floats, part: Part, budget: float, alpha: float
) -> Confirmation:
    alpha /= _FINALISTS
    gain, (_, loss, error) = part.gain(before, after, alpha), part.loss(before, after)
    outcome: Outcome = "gain_unclear" if (gain.low or 0) <= 0 else "over_budget" if loss > budget else "confirmed"
    margin = critical_z(alpha) * error
    return Confirmation(
        candidate, part.standing(after, alpha), gain, Estimate(loss, loss - margin, loss + margin), outcome
    )
