"""Fitting a logistic regression under limits on the gaps between groups, by an augmented Lagrangian."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import linalg, sparse
from scipy.optimize import minimize
from scipy.special import expit

from evenhand.mitigation._goal import Goal
from evenhand.mitigation._learning.base import Sample
from evenhand.stats import Floats

#: The width of the smooth step that stands for a decision, as a share of the scores' interquartile range.
#: A wide step overfits less; it is narrowed whenever a round makes too little progress.
_FIRST_WIDTH, _LEAST_WIDTH = 0.2, 0.02
_FIRST_STIFFNESS = 10.0
_MOST_STIFFNESS = 1e4
#: A fit that is inside the tolerance is final once it wastes less of it than this.
_CLOSE_ENOUGH = 1e-3
_MOST_WHITENED_FEATURES = 1000
_BLOCK = 10_000


@dataclass(frozen=True)
class _Pressure:
    """One round's fairness term. ``offset`` takes smooth rates to real ones; ``prices`` is one for each pair."""

    width: float
    offset: Floats
    gap: float
    prices: Floats
    stiffness: float

    def pushed(self, rates: Floats) -> Floats:
        return (self.prices + self.stiffness * (rates[..., :, None] - rates[..., None, :] - self.gap)).clip(0)


class Problem:
    """The weights are the coefficients, then the intercept."""

    def __init__(self, features: Any, sample: Sample, goal: Goal, C: float) -> None:
        # One-hot tables usually come dense, and multiply several times faster when they are not.
        if sparse.issparse(features) or np.count_nonzero(features) < features.size / 4:
            features = sparse.csr_array(features)
        self.features, self.outcome, self.goal = features, sample.outcome.astype(float), goal
        self.share = sample.weight / sample.weight.sum()
        self.ridge = np.append(np.full(features.shape[1], 1 / (C * sample.weight.sum())), 0)
        self.averager = sample.averager(goal.rates)

    def scores(self, weights: Floats) -> Floats:
        return np.asarray(self.features @ weights[:-1] + weights[-1])

    def rates(self, decisions: Floats) -> Floats:
        return np.asarray(self.averager @ decisions).reshape(len(self.goal.rates), -1)

    def mended(self, strength: float | None, rounds: int) -> Floats:
        """The plain fit if it is within tolerance. Otherwise a fit under the penalty, or under the constraint.

        A constraint is met partly by luck with these rows, so it is then imposed on their left-out rates as well.
        """
        weights = np.zeros(len(self.ridge))
        for _ in range(2):
            basis = self._whitening(weights)
            weights = self._descend(weights, basis, None)
        rates = self._real_rates(self.scores(weights))
        if self._excess(rates) <= 0:
            return weights
        as_fitted = np.zeros((1, *rates.shape))
        first, pressure = self._pressed(weights, basis, as_fitted, strength, rounds)
        if strength is not None or pressure is None:
            return first
        shifts = np.concatenate([as_fitted, [self._drift(first, basis, pressure)]])
        if self._excess(self._real_rates(self.scores(first)) + shifts) <= 0:
            return first
        second, _ = self._pressed(weights, basis, shifts, None, rounds)
        return second if self._excess(self._real_rates(self.scores(second))) <= 0 else first

    def _pressed(
        self, weights: Floats, basis: Any, shifts: Floats, strength: float | None, rounds: int
    ) -> tuple[Floats, _Pressure | None]:
        """Weights whose rates are within tolerance after each of the ``shifts``, and the pressure that led to them."""
        scores = self.scores(weights)
        real = self._real_rates(scores) + shifts
        excess = self._excess(real)
        prices = np.zeros((*real.shape, real.shape[-1]))
        stiffness, narrowing, aim = strength or _FIRST_STIFFNESS, _FIRST_WIDTH, self.goal.gap
        best: tuple[float, float, Floats, _Pressure | None] = (excess, np.inf, weights, None)
        for done in range(1, rounds + 1):
            quartiles = np.quantile(scores, [0.25, 0.75], weights=self.share, method="inverted_cdf")
            width = narrowing * max(float(np.ptp(quartiles)), 0.1)
            pressure = _Pressure(width, real - self.rates(expit(scores / width)), aim, prices, stiffness)
            weights = self._descend(weights, basis, pressure)
            scores = self.scores(weights)
            real, last = self._real_rates(scores) + shifts, excess
            excess = self._excess(real)
            if strength is not None:
                best = (0, 0, weights, pressure)
                if abs(excess - last) < _CLOSE_ENOUGH / 10:
                    break
                continue
            error = self.share @ np.abs((scores > 0) - self.outcome)
            loss = self._loss(scores, None)[0] + self.ridge @ weights**2 / 2
            fit = (max(excess, 0), error + loss, weights, pressure)
            best = min(best, fit, key=lambda fit: fit[:2])
            if -_CLOSE_ENOUGH * (1 + done / 4) < excess <= 0:
                break
            prices = pressure.pushed(real)
            if 0 < excess < 2 * _CLOSE_ENOUGH:
                # Real rates move in jumps, and can hover just outside: aim a little further in.
                aim = max(aim - _CLOSE_ENOUGH / 2, 0)
            elif excess > 0.6 * last > 0:
                stiffness = min(2 * stiffness, _MOST_STIFFNESS)
                narrowing = max(0.8 * narrowing, _LEAST_WIDTH)
        return best[2:]

    def _drift(self, weights: Floats, basis: Any, pressure: _Pressure) -> Floats:
        """How the rates would move on new rows: each row is scored as if left out, by one Newton step.

        It is scaled to at most the tolerance, so that the training rows can meet the tolerance too.
        """
        scores = self.scores(weights)
        leverage = np.zeros(len(scores))
        for start in range(0, len(scores), _BLOCK):
            rows = self.features[start : start + _BLOCK]
            if isinstance(basis, sparse.dia_array):
                leverage[start : start + _BLOCK] = (rows * rows) @ basis.diagonal()[:-1] ** 2
            else:
                leverage[start : start + _BLOCK] = ((rows @ basis[:-1] + basis[-1]) ** 2).sum(axis=1)
        left_out = scores + leverage * self._loss(scores, pressure)[1]
        drift = self.rates(expit(left_out / pressure.width) - expit(scores / pressure.width))
        return np.asarray(drift * np.minimum(1, self.goal.gap / np.ptp(drift, axis=1, keepdims=True).clip(1e-12)))

    def _real_rates(self, scores: Floats) -> Floats:
        return self.rates((scores > 0).astype(float))

    def _excess(self, rates: Floats) -> float:
        return round(float(np.ptp(rates, axis=-1).max()) - self.goal.gap, 12)

    def _loss(self, scores: Floats, pressure: _Pressure | None) -> tuple[float, Floats]:
        """The loss without the ridge, and its slope in each row's score."""
        softplus = np.maximum(scores, 0) + np.log1p(np.exp(-np.abs(scores)))
        loss = self.share @ (softplus - self.outcome * scores)
        slope = self.share * (np.exp(scores - softplus) - self.outcome)
        if pressure:
            step = 0.5 + 0.5 * np.tanh(scores / (2 * pressure.width))
            pushed = pressure.pushed(self.rates(step) + pressure.offset)
            error = self.share * (1 - 2 * self.outcome)
            loss += error @ step + (pushed**2).sum() / (2 * pressure.stiffness)
            by_rate = (pushed.sum(axis=-1) - pushed.sum(axis=-2)).sum(axis=0).ravel()
            slope += (error + self.averager.T @ by_rate) * step * (1 - step) / pressure.width
        return float(loss), slope

    def _whitening(self, weights: Floats) -> Any:
        """A basis in which the log loss is round at these weights, so that descent takes few steps at any scaling."""
        chance = expit(self.scores(weights))
        root = np.sqrt(self.share * np.maximum(chance * (1 - chance), 1e-4))[:, None]
        stack: Any = np.hstack if isinstance(self.features, np.ndarray) else sparse.hstack
        rows = stack([self.features * root, root])
        scale = 1 / np.sqrt((rows * rows).sum(axis=0) + self.ridge + 1e-300)
        if len(scale) > _MOST_WHITENED_FEATURES:
            return sparse.diags_array(scale)
        curvature = rows.T @ rows + np.diag(self.ridge)
        lower = linalg.cholesky(scale * curvature * scale[:, None] + 1e-10 * np.eye(len(scale)), lower=True)
        return scale[:, None] * linalg.solve_triangular(lower, np.eye(len(scale)), lower=True).T

    def _descend(self, start: Floats, basis: Any, pressure: _Pressure | None) -> Floats:
        def loss(move: Floats) -> tuple[float, Floats]:
            weights = start + basis @ move
            value, slope = self._loss(self.scores(weights), pressure)
            gradient = np.append(self.features.T @ slope, slope.sum()) + self.ridge * weights
            return value + self.ridge @ weights**2 / 2, basis.T @ gradient

        precision = 1e-3 if pressure else 1e-5
        found = minimize(
            loss, np.zeros(len(start)), jac=True, method="L-BFGS-B", options={"gtol": precision, "maxiter": 500}
        )
        return np.asarray(start + basis @ found.x)
