"""The search for conjunctions of conditions under which a harm is more common than expected."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from evenhand.stats import Floats, Indices, Mask
from evenhand.tables import renumber

_BEAM = 32
#: How many ways of extending a rule by one column enter the beam. Ranges overlap, so more would be near-copies.
_WAYS = {True: 2, False: 4}
_POLISHED = 4
#: While the beam runs, both ends of a band are among about this many cuts. Polishing then tries every cut.
_COARSE_CUTS = 12
#: The evidence (a log-likelihood ratio) that a condition must add, beyond the log of its number of alternatives.
_CONDITION_COST = 3.0


@dataclass(frozen=True, eq=False)
class Binned:
    """A column as bins 0 to ``size`` − 1, with missing values in bin ``size``."""

    bins: Indices
    size: int
    ordered: bool


class Span(NamedTuple):
    """The condition that a column's bin is at least ``start`` and below ``stop``."""

    column: int
    start: int
    stop: int


Rule = tuple[Span, ...]


def members(rule: Rule, columns: Sequence[Binned]) -> Mask:
    inside = np.ones(len(columns[0].bins), dtype=bool)
    for column, start, stop in rule:
        bins = columns[column].bins
        inside &= (bins >= start) & (bins < stop)
    return inside


def propose(columns: Sequence[Binned], harmed: Mask, *, depth: int, smallest: int, most: int) -> list[Rule]:
    """Up to ``most`` rules of at most ``depth`` conditions, each with ``smallest`` rows or more inside and outside.

    Each round takes the rule whose rows most exceed the harm that the earlier rules lead us to expect, so a
    restatement of one of them scores nothing, while a still worse pocket inside one does. The score is Kulldorff's
    (1997) Bernoulli likelihood ratio, less a cost for each condition. A beam search proves nothing and may miss the
    best rule: these are proposals, for other rows to confirm.
    """
    rules: list[Rule] = []
    cells = np.zeros(len(harmed), dtype=np.intp)
    for _ in range(2 * most):
        expected = (np.bincount(cells, harmed) / np.bincount(cells))[cells]
        rule = _Search(columns, harmed, expected, smallest).best(depth)
        if rule and not any(_recuts(rule, earlier) for earlier in rules):
            rules.append(rule)
        if not rule or len(rules) == most:
            break
        cells, _ = renumber(2 * cells + members(rule, columns))
    return rules


def _recuts(rule: Rule, earlier: Rule) -> bool:
    """Whether a rule only moves the ends of an earlier one's ranges. A steady trend would yield many such."""
    return len(rule) == len(earlier) and all(
        new.column == old.column and new.start < old.stop and old.start < new.stop
        for new, old in zip(rule, earlier, strict=True)
    )


@dataclass(frozen=True, eq=False)
class _Choices:
    """The conditions that one column offers, and what each costs."""

    starts: Indices
    stops: Indices
    costs: Floats


def _choices(column: Binned, fine: bool) -> _Choices:
    size = column.size
    if not column.ordered:
        starts = np.arange(size + 1)
        return _Choices(starts, starts + 1, np.full(size + 1, _CONDITION_COST + np.log(max(size, 1))))
    starts, stops = np.triu_indices(size + 1, 1)
    is_band = (starts > 0) & (stops < size)
    offered = (starts > 0) | (stops < size)
    if not fine:
        coarse = np.linspace(0, size, _COARSE_CUTS + 1).round()
        offered &= ~is_band | (stops == starts + 1) | (np.isin(starts, coarse) & np.isin(stops, coarse))
    # Neighbouring cuts select nearly the same rows, so they count as fewer alternatives than there are.
    costs = _CONDITION_COST + np.log(np.clip(size, 1, _COARSE_CUTS)) * np.where(is_band, 2, 1)
    missing = size, size + 1, _CONDITION_COST
    return _Choices(*(np.append(x[offered], last) for x, last in zip((starts, stops, costs), missing, strict=True)))


def _divergence(rows: Floats, harmed: Floats, expected: Floats) -> Floats:
    spared, tiny = rows - harmed, 1e-9
    of_harmed = xlogy(harmed, harmed / np.maximum(expected, tiny))
    return np.asarray(of_harmed + xlogy(spared, spared / np.maximum(rows - expected, tiny)))


class _Search:
    def __init__(self, columns: Sequence[Binned], harmed: Mask, expected: Floats, smallest: int):
        self._columns, self._smallest = columns, smallest
        self._harmed, self._expected = harmed, expected
        self._totals = np.array([len(harmed), harmed.sum(), expected.sum()])
        self._choices = {fine: [_choices(column, fine) for column in columns] for fine in (False, True)}
        self._costs: dict[Span, float] = {}
        # The leaders are often near-copies, whose polishing soon meets the same rules.
        self._polished: dict[Rule, dict[Rule, float]] = {}

    def best(self, depth: int) -> Rule:
        """The best rule found, or an empty one if none pays for its conditions."""
        scored: dict[Rule, float] = {}
        beam: list[Rule] = [()]
        for _ in range(depth):
            level = {rule: score for parent in beam for rule, score in self._extensions(parent, fine=False).items()}
            beam = sorted(level, key=level.__getitem__, reverse=True)[:_BEAM]
            scored |= level
        leaders = sorted(scored, key=scored.__getitem__, reverse=True)[:_POLISHED]
        score, rule = max((self._polish(rule, scored[rule], depth) for rule in leaders), default=(0, ()))
        return rule if score > 0 else ()

    def _polish(self, rule: Rule, score: float, depth: int) -> tuple[float, Rule]:
        """Add, move, swap or drop one condition at a time while that helps."""
        while True:
            shorter = [tuple(span for span in rule if span != dropped) for dropped in rule]
            near: dict[Rule, float] = {}
            for parent in shorter + [rule] * (len(rule) < depth):
                if parent not in self._polished:
                    self._polished[parent] = self._extensions(parent, fine=True)
                near |= self._polished[parent]
            near |= {parent: self._score(parent) for parent in shorter if parent}
            best = max(near, key=near.__getitem__, default=rule)
            if near.get(best, score) <= score + 1e-9:
                return score, rule
            rule, score = best, near[best]

    def _score(self, rule: Rule) -> float:
        rows = np.flatnonzero(members(rule, self._columns))
        sums = np.array([[len(rows)], [np.count_nonzero(self._harmed[rows])], [self._expected[rows].sum()]])
        return float(self._evidence(sums)[0]) - sum(self._costs[span] for span in rule)

    def _extensions(self, parent: Rule, fine: bool) -> dict[Rule, float]:
        rows = np.flatnonzero(members(parent, self._columns))
        harmed, expected = self._harmed[rows].astype(np.float64), self._expected[rows]
        spent = sum(self._costs[span] for span in parent)
        found = {}
        for index, (column, choices) in enumerate(zip(self._columns, self._choices[fine], strict=True)):
            if any(span.column == index for span in parent):
                continue
            bins = column.bins[rows].astype(np.intp)
            running = np.zeros((3, column.size + 2))
            running[:, 1:] = np.cumsum(
                [np.bincount(bins, x, column.size + 1) for x in (None, harmed, expected)], axis=1
            )
            sums = running[:, choices.stops] - running[:, choices.starts]
            scores = np.where(sums[0] < len(rows), self._evidence(sums) - choices.costs, -np.inf)
            for _ in range(_WAYS[column.ordered]):
                if scores[choice := scores.argmax()] > -np.inf:
                    span = Span(index, int(choices.starts[choice]), int(choices.stops[choice]))
                    self._costs[span] = float(choices.costs[choice])
                    found[tuple(sorted((*parent, span)))] = float(scores[choice]) - spent
                    scores[choice] = -np.inf
        return found

    def _evidence(self, inside: Floats) -> Floats:
        """From the rows, harms and expected harms inside each rule. Negative where the rule is better off."""
        outside = self._totals[:, None] - inside
        evidence = (_divergence(*inside) + _divergence(*outside)) * np.sign(inside[1] - inside[2])
        return np.where(np.minimum(inside[0], outside[0]) >= self._smallest, evidence, -np.inf)
