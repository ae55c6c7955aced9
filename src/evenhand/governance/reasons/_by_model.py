"""Applicants as any fitted model sees them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.governance.reasons._applicants import as_text, typed_values
from evenhand.governance.reasons._benchmarks import Against, Benchmark, choose, crowds
from evenhand.governance.reasons._loading import wording
from evenhand.governance.reasons._result import Assessment, Contribution
from evenhand.governance.reasons._scorecard import Factor, Scorecard, Value, Wording
from evenhand.governance.reasons._shapley import is_exact, shapley
from evenhand.i18n import Message, msg
from evenhand.models import Cut, Model
from evenhand.options import one_number
from evenhand.stats import Floats, Indices, Mask
from evenhand.tables import Grid, find_column

#: A larger benchmark is stood for by this many of its people, evenly spaced by score.
_MOST_OTHERS = 200
#: A value was "too low" if this much of its effect points that way.
_ONE_SIDED = 0.95
#: Smaller contributions, as a part of all of them, are the arithmetic's noise.
_NOISE = 1e-9


class ByModel:
    """The rows of ``applicants``, or one person's ``values`` as row 0, with those rows left as the benchmark."""

    def __init__(
        self,
        model: Any,
        applicants: Any,
        values: Mapping[str, Any] | Sequence[str] | None,
        *,
        id: str | None,
        cut: Cut,
        against: Against | None,
        evaluations: int,
        seed: int,
    ) -> None:
        self._against, self._evaluations, self._seed = against, evaluations, seed
        assert cut.threshold is not None
        self._threshold, self._flags = cut.threshold, cut.high_harms
        self.notes: list[Message] = []
        index = applicants.index if hasattr(applicants, "iloc") else None
        besides = [] if id is None or (index is not None and id == index.name) else [id]
        self._model = Model(model, applicants, besides=besides, cut=cut)
        rows = self._model.rows
        ids = [find_column(name, rows.names, field="id") for name in besides]
        labels = rows.values(ids[0]) if ids else range(len(rows)) if index is None else index
        #: The ids alone, to find people by. Without a column of them, people go by pandas' index or their position.
        self.grid = Grid(
            header=(id or "row",),
            rows=tuple((as_text(label),) for label in labels),
            lines=tuple(range(1, len(rows) + 1)),
        )
        self._columns = [at for at in self._model.columns if self._model.is_estimator or at not in ids]
        if values:
            self._model = Model(model, self._with_person(values), besides=besides, cut=cut)
        everyone = np.arange(len(self._model.rows))
        self._crowd, self._scores = everyone[bool(values) :], self._model.scores(everyone)
        self._check_threshold(everyone, cut.keyword)
        self._edge = float(np.minimum(self._scores, 1 - self._scores).min()) / 2
        names = [self._model.rows.names[at] for at in self._columns]
        self.card = Scorecard(
            factors=tuple(Factor(column=name, name=wording(name) or Wording((("en", "?"),))) for name in names),
            threshold=Fraction(str(cut.threshold)),
            flags=cut.high_harms,
            below=cut.below,
            # Log-odds make a logistic model's contributions its scorecard's, but a probability of 0 or 1 has none.
            logistic=self._model.gives_probabilities and self._edge > 0,
        )

    def _with_person(self, values: Mapping[str, Any] | Sequence[str]) -> Any:
        rows = self._model.rows
        given = {
            find_column(name, rows.names, field="values"): v for name, v in typed_values(values, rows.names).items()
        }
        if absent := [rows.names[at] for at in self._columns if at not in given]:
            raise InputError(msg("The model also takes {columns:q}. Give each with --value.", columns=absent), "values")
        for at, value in given.items():
            if rows.values(at).dtype.kind in "iuf":
                given[at] = one_number(value, "values") if as_text(value) else math.nan
        columns = {at: [given[at], *rows.values(at)] for at in self._columns}
        return rows.built(np.array([0, *range(len(rows))]), values=columns)

    def _check_threshold(self, everyone: Indices, keyword: str) -> None:
        model, scores = self._model, self._scores
        is_share = model.gives_probabilities or (scores.min() >= 0 and scores.max() <= 1)
        if is_share and not 0 < self._threshold <= 1 - model.gives_probabilities * 1e-12:
            message = msg("The model's scores lie between 0 and 1, and the threshold must too. For 50%, write 0.5.")
            raise InputError(message, keyword)
        if model.classes and self._threshold == 0.5:
            differ = ((model.answers(everyone) == model.classes[model.scored]) != (scores >= 0.5)) & (scores != 0.5)
            if differ.any():
                message = msg(
                    "For {n} of these people, the model's own predict() differs from its score cut at 0.5. Give the "
                    "threshold that really decides, or pass the method that does, such as model.decision_function.",
                    n=int(differ.sum()),
                )
                raise InputError(message, keyword)

    def _refused(self, scores: Floats) -> Mask:
        return np.asarray((scores >= self._threshold) == self._flags)

    def _points(self, scores: Floats) -> Floats:
        if not self.card.logistic:
            return scores
        inside = np.where(scores <= 0, self._edge, np.where(scores >= 1, 1 - max(self._edge, 1e-15), scores))
        return np.asarray(np.log(inside) - np.log1p(-inside))

    @cached_property
    def _benchmark(self) -> tuple[Benchmark, Indices]:
        scores = self._scores[self._crowd]

        def others(found: Benchmark) -> Indices:
            rows: Indices = self._crowd[np.asarray(found.rows)]
            if len(rows) <= _MOST_OTHERS:
                return rows
            spaced = (2 * np.arange(_MOST_OTHERS) + 1) * len(rows) // (2 * _MOST_OTHERS)
            return np.asarray(rows[np.argsort(self._scores[rows], kind="stable")[spaced]])

        def passes(found: Benchmark) -> bool:
            mean = self._points(self._scores[others(found)]).mean()
            return found.against != "average" or not self.card.refuses(Fraction(mean))

        offered = crowds((-scores if self._flags else scores).tolist(), self._refused(scores).tolist())
        chosen = choose(list(offered), self._against, passes)
        return chosen, others(chosen)

    def assess(self, row: int) -> Assessment:
        total = Fraction(self._points(self._scores[[row]])[0])
        if not self._refused(self._scores[[row]])[0]:
            return Assessment(total, False, total, (), method="shapley")
        benchmark, others = self._benchmark

        def score(own: Mask, other: Indices) -> Floats:
            sources = {at: np.where(mask, row, others[other]) for at, mask in zip(self._columns, own.T, strict=True)}
            return self._points(self._model.scores(np.full(len(other), row), sources=sources))

        size = len(self._columns), len(others), self._evaluations
        steps = shapley(score, *size, self._seed)
        means, against = steps.mean(axis=0), 1 if self._flags else -1
        means[np.abs(means) <= _NOISE * np.abs(means).sum()] = 0
        parts = []
        for factor, at, mean, own in zip(self.card.factors, self._columns, map(Fraction, means), steps.T, strict=True):
            column = self._model.rows.values(at)
            side = _side(column[row], column[others], against * own)
            parts.append(Contribution(factor, _value(column[row]), mean, Fraction(0), against * mean, side))
        base = Fraction(self._points(self._scores[others]).mean())
        method: Literal["shapley", "sampled_shapley"] = "shapley" if is_exact(*size) else "sampled_shapley"
        return Assessment(total, True, base, tuple(parts), benchmark.against, len(others), method)

    def seen(self, at: int) -> list[Value]:
        return [_value(value) for value in self._model.rows.values(self._columns[at])[self._crowd]]

    def approves(self, row: int, changes: Mapping[int, Sequence[Value]]) -> Mask:
        values = {
            self._columns[at]: [float(value) if isinstance(value, Fraction) else self._raw[at][value] for value in new]
            for at, new in changes.items()
        }
        rows = np.full(len(next(iter(changes.values()))), row)
        return ~self._refused(self._model.scores(rows, values=values))

    @cached_property
    def _raw(self) -> list[dict[Value, Any]]:
        """For each column that holds no numbers, the values behind its texts."""
        columns = (self._model.rows.values(at) for at in self._columns)
        return [{} if c.dtype.kind in "iuf" else {_value(raw): raw for raw in set(c.tolist())} for c in columns]


def with_words(card: Scorecard, names: Mapping[str, Any], issuer: Any) -> Scorecard:
    """A card with the caller's names for its columns, and their own name."""
    columns = [factor.column for factor in card.factors]
    named = {find_column(str(column), columns, field="names"): wording(name) for column, name in names.items()}
    factors = tuple(replace(factor, name=named.get(at) or factor.name) for at, factor in enumerate(card.factors))
    return replace(card, factors=factors, issuer=wording(issuer) or card.issuer)


def _value(raw: Any) -> Value:
    if isinstance(raw, int | float | np.number) and not isinstance(raw, bool) and math.isfinite(raw):
        return Fraction(str(raw))
    return as_text(raw) or None


def _side(own: Any, others: NDArray[Any], shortfalls: Floats) -> Literal["low", "high"] | None:
    if others.dtype.kind not in "iuf" or len(np.unique([own, *others])) <= 2:
        return None
    # Somebody with an empty cell is neither above the person nor below.
    others, shortfalls = others[~np.isnan(others)], shortfalls[~np.isnan(others)]
    pull = np.nan_to_num(np.sign(others - float(own))) @ shortfalls
    if abs(pull) <= _ONE_SIDED * np.abs(shortfalls).sum():
        return None
    return "low" if pull > 0 else "high"
