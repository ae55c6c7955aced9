"""Paired tests: do twins who differ in one thing get the same answer?"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np

from evenhand.auditing import SEVERITY, Estimate, Gate, Verdict, gate_of
from evenhand.errors import InputError
from evenhand.explaining import Source
from evenhand.i18n import Message, msg
from evenhand.result import Result, as_json
from evenhand.stats import Floats, Indices, clopper_pearson, paired_gap, paired_mean, sign_test
from evenhand.tables import Direction

#: Why a verdict is what it is, where the test alone does not say.
Why = Literal["one_way", "both_ways", "scores_move", "unanswered", "too_few", "alike", "same_answer"]

MOST_GROUPS = 20
_EXAMPLES = 10
#: Scores that differ by less than this part of their size differ only by rounding in the arithmetic.
_NOISE = 1e-9


@dataclass(frozen=True)
class Differences:
    """Decisions or scores within pairs. For decisions, higher means the favourable one."""

    #: The pairs in which the first group's is higher, and those in which the second's is.
    higher: tuple[int, int]
    means: tuple[float, float]
    #: The first group's mean less the second's.
    gap: Estimate
    #: The share of pairs that differ, either way. For scores, by more than the tolerance of their range.
    differing: Estimate
    #: The exact test, corrected for the number of comparisons.
    p: float
    #: The names of some pairs that differ, the widest first.
    examples: tuple[str, ...]


@dataclass(frozen=True)
class PairedGroups:
    groups: tuple[str, str]
    pairs: int
    #: Pairs left out because a twin has no answer.
    unanswered: int
    decisions: Differences | None
    scores: Differences | None
    verdict: Verdict
    why: Why

    @property
    def judged(self) -> Differences:
        """The decisions, or the scores where there are none."""
        found = self.decisions or self.scores
        assert found
        return found


@dataclass(frozen=True, kw_only=True)
class PairedTest(Result):
    """Each two groups compared within pairs, the firmest evidence of a difference first."""

    view = "pairs"

    by: str
    comparisons: tuple[PairedGroups, ...]
    #: None where there are only scores.
    direction: Direction | None
    #: How the pairs came about, and how the answers were read.
    subject: tuple[Message, ...]
    tolerance: float
    confidence: float
    required: bool
    source: Source

    @property
    def p(self) -> float:
        return min(found.judged.p for found in self.comparisons)

    @property
    def verdict(self) -> Verdict:
        return self.comparisons[0].verdict

    @property
    def gate(self) -> Gate | None:
        return gate_of([self.verdict] * self.required)

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {
                "first": found.groups[0],
                "second": found.groups[1],
                "of": name,
                "pairs": found.pairs,
                "first_higher": part.higher[0],
                "second_higher": part.higher[1],
                "gap": part.gap.value,
                "low": part.gap.low,
                "high": part.gap.high,
                "p": part.p,
            }
            for found in self.comparisons
            for name, part in (("decisions", found.decisions), ("scores", found.scores))
            if part
        ]

    def to_dict(self) -> dict[str, Any]:
        worst = self.comparisons[0]
        return {
            "format": "evenhand.pairs/1",
            "by": self.by,
            "direction": self.direction,
            "tolerance": self.tolerance,
            "confidence": self.confidence,
            **self.source.to_dict(),
            "p": self.p,
            "criteria": {"consistency": {"verdict": worst.verdict, "why": worst.why, **worst.judged.gap.to_dict()}},
            "gate": self.gate,
            "comparisons": as_json(self.comparisons),
        }


@dataclass(frozen=True, eq=False, kw_only=True)
class Answers:
    """For each row: its pair, its group, and its answers."""

    pair: Indices
    pair_names: Sequence[str]
    group: Indices
    group_names: Sequence[str]
    #: 1 for the favourable decision.
    favoured: Floats | None
    scores: Floats | None
    #: The same row is known to get the same answer every time, so no difference between twins is chance.
    repeatable: bool = False
    #: Rows without an answer were left out.
    some_unanswered: bool = False


def compare_twins(answers: Answers, tolerance: float, alpha: float) -> tuple[PairedGroups, ...]:
    """Compare each two groups in the pairs that hold both. A pair may hold more groups, and several rows of each."""
    groups, sets = len(answers.group_names), len(answers.pair_names)
    if not 2 <= groups <= MOST_GROUPS:
        raise InputError(
            msg("This check compares 2 to {most} groups, and the rows hold {n}.", most=MOST_GROUPS, n=groups), "groups"
        )
    cell = answers.group * sets + answers.pair
    rows = np.bincount(cell, minlength=groups * sets).reshape(groups, sets)
    favoured, scores = (
        None if own is None else np.bincount(cell, own, rows.size).reshape(rows.shape) / np.where(rows, rows, np.nan)
        for own in (answers.favoured, answers.scores)
    )
    unanswered = rows == 0
    met = [two for two in combinations(range(groups), 2) if (~unanswered[list(two)]).all(axis=0).any()]
    if not met:
        message = msg(
            "No pair has answers for two groups. --pair must name the column that twins share, such as the vacancy "
            "or the original row."
        )
        raise InputError(message, "pair")
    found = []
    for two in map(list, met):
        whole = _whole_pairs(rows[two], [answers.group_names[at] for at in two], answers.pair_names)
        # With more than two groups, a pair may have been meant to hold only some of them.
        asked = int((rows[two].any(axis=0) if groups == 2 or answers.some_unanswered else rows[two].all(axis=0)).sum())
        judge = _Judge(whole, answers, tolerance, alpha, len(met))
        decided, scored = (None if means is None else means[two][:, whole] for means in (favoured, scores))
        names = answers.group_names[two[0]], answers.group_names[two[1]]
        found.append(judge.compared(names, asked - len(whole), decided, scored))
    return tuple(sorted(found, key=lambda one: (SEVERITY.index(one.verdict), one.judged.p)))


def _whole_pairs(rows: Indices, groups: Sequence[str], names: Sequence[str]) -> Indices:
    """The better of three draws beats one draw more often than not, so uneven pairs would accuse a fair system.

    A few have lost an answer, and are left out. Many are a design that the test does not fit.
    """
    whole, uneven = (np.flatnonzero(rows.all(axis=0) & ((rows[0] == rows[1]) == even)) for even in (True, False))
    if len(uneven) >= len(whole):
        message = msg(
            "The pair {name:q} has {counts} rows for {groups:q}. Each pair needs as many rows of one group as of "
            "the other. Check --pair, and remove repeated rows.",
            name=names[uneven[0]],
            counts=rows[:, uneven[0]].tolist(),
            groups=groups,
        )
        raise InputError(message, "pair")
    return whole


@dataclass(frozen=True, eq=False)
class _Judge:
    """One comparison among ``comparisons``, on the pairs that are ``whole``."""

    whole: Indices
    answers: Answers
    tolerance: float
    alpha: float
    comparisons: int

    def compared(
        self, groups: tuple[str, str], unanswered: int, decided: Floats | None, scored: Floats | None
    ) -> PairedGroups:
        width = 0.0 if scored is None else float(np.ptp(scored))
        decisions = None if decided is None else self._differences(decided, 0, is_share=True)
        scores = None if scored is None else self._differences(scored, self.tolerance * width, is_share=False)
        judged, pairs = decisions or scores, len(self.whole)
        assert judged
        assert judged.differing.low is not None
        assert judged.differing.high is not None
        verdict: tuple[Verdict, Why]
        if judged.p <= self.alpha:
            verdict = "violated", "one_way"
        elif judged.differing.low > self.tolerance:
            verdict = "violated" if self.answers.repeatable else "inconclusive", "both_ways"
        elif scores and scores.p <= self.alpha and abs(scores.gap.value or 0) > self.tolerance * width:
            verdict = "inconclusive", "scores_move"
        elif not np.ptp(decided if decided is not None else width * np.arange(2)):
            # A system that refuses everybody, as a broken one does, has not been put to the test.
            verdict = "inconclusive", "same_answer"
        elif judged.differing.high > self.tolerance:
            verdict = "inconclusive", "too_few"
        elif (judged.differing.high * pairs + unanswered) / (pairs + unanswered) > self.tolerance:
            verdict = "inconclusive", "unanswered"
        else:
            verdict = "met", "alike"
        return PairedGroups(groups, pairs, unanswered, decisions, scores, *verdict)

    def _differences(self, values: Floats, slight: float, *, is_share: bool) -> Differences:
        moved, alpha = values[0] - values[1], self.alpha / self.comparisons
        moved[np.abs(moved) <= _NOISE * np.abs(values).max(axis=0)] = 0
        higher = int((moved > 0).sum()), int((moved < 0).sum())
        gap = (
            paired_gap(float(moved.sum()), float(moved @ moved), len(moved), alpha)
            if is_share
            else paired_mean(moved, alpha)
        )
        widest = np.argsort(-np.abs(moved), kind="stable")[: min(_EXAMPLES, sum(higher))]
        share, low, high = map(float, clopper_pearson((np.abs(moved) > slight).mean(), len(moved), alpha))
        return Differences(
            higher=higher,
            means=(float(values[0].mean()), float(values[1].mean())),
            gap=Estimate(*gap),
            differing=Estimate(share, low, high),
            p=min(1.0, self.comparisons * sign_test(*higher)),
            examples=tuple(self.answers.pair_names[at] for at in self.whole[widest]),
        )
