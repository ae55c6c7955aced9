"""Fair classification with any learner, as a sequence of weighted problems."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._goal import Goal, training_goal
from evenhand.mitigation._learning.base import (
    GroupColumn,
    WrappingClassifier,
    decide,
    fit_weighted,
    rows_differ,
    warn_if_nearly_constant,
)
from evenhand.solver import Program, solve
from evenhand.stats import Floats

_FIRST_REACH = 0.1
#: The search ends when no prices within reach could raise the lower bound on the error by more than this.
_SETTLED = 1e-4


class FairReduction(WrappingClassifier):
    """A mixture of classifiers that meets a criterion at the least training error. Prediction needs no group.

    This is the reduction of Agarwal et al. (2018): put a price on each group's rate, and the best classifier at
    those prices is an ordinary weighted fit. They find the prices by exponentiated gradient. We use the cutting
    planes of all the fits so far, within a trust region, and mix the classifiers by a linear program. The two
    constant classifiers are always on offer, so the expected gap on the training rows is always within tolerance.
    That is no promise for new data, least of all with a learner that overfits.

    Parameters
    ----------
    estimator
        Any scikit-learn classifier or pipeline; logistic regression by default. One that takes no ``sample_weight``
        is fitted on resampled rows.
    criterion
        ``demographic_parity``, ``equal_opportunity``, ``equalized_odds``, ``tpr_parity`` or ``fpr_parity``.
    tolerance
        The widest gap allowed between two groups.
    direction
        ``approve`` if ``classes_[1]`` is good for the person, ``flag`` if it is bad. Equal opportunity requires it.
    max_fits
        The most times that the learner is fitted.
    group_column
        Where in X the groups are, if they are not passed to ``fit``. The column stays a feature.
    seed
        Fixes the resampling and the draws.

    Attributes
    ----------
    estimators_, weights_
        The classifiers that are mixed, which predict 1 for ``classes_[1]``, and the chance of using each.
    gap_
        The widest expected gap on the training rows.
    """

    __metadata_request__predict: ClassVar[dict[str, bool]] = {"ids": True}

    def __init__(
        self,
        estimator: Any = None,
        criterion: str = "demographic_parity",
        *,
        tolerance: float = 0.05,
        direction: str | None = None,
        max_fits: int = 40,
        group_column: GroupColumn = None,
        seed: int = 0,
    ) -> None:
        self.estimator = estimator
        self.criterion = criterion
        self.tolerance = tolerance
        self.direction = direction
        self.max_fits = max_fits
        self.group_column = group_column
        self.seed = seed

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        own = self._settings()
        goal = training_goal(own.criterion, own.tolerance, own.direction)
        X = self._features(X, reset=True)
        sample = self._sample(X, y, groups, sample_weight)
        averager = sample.averager(goal.rates)
        share = sample.weight / sample.weight.sum()
        pool = _Pool(goal, len(sample.groups.labels))

        def offer(model: Any) -> None:
            decisions = np.asarray(model.predict(X), dtype=float)
            pool.add(model, share @ np.abs(decisions - sample.outcome), averager @ decisions)

        def best_response(prices: Floats) -> None:
            gain = share * (2 * sample.outcome - 1) - averager.T @ prices
            wanted = (gain > 0).astype(int)
            # Where every row wants the same decision, the best classifier is a constant, and is on offer already.
            if gain.min() < 0 < gain.max():
                weight = np.abs(gain) * (sample.weight.sum() / np.abs(gain).sum())
                offer(fit_weighted(self._learner(), X, wanted, weight if prices.any() else sample.weight, own.seed))

        for constant in (0, 1):
            offer(DummyClassifier(strategy="constant", constant=constant).fit(X, sample.outcome))
        centre, reach = np.zeros(averager.shape[0]), _FIRST_REACH
        best_response(centre)
        for _ in range(own.max_fits - 1):
            prices, hoped = pool.best_prices(centre, reach)
            before = pool.bound(centre)
            if hoped - before < _SETTLED:
                break
            best_response(prices)
            if pool.bound(prices) > pool.bound(centre):
                reach *= 2 if pool.bound(prices) - before > (hoped - before) / 2 else 1
                centre = prices
        self.estimators_, self.weights_ = pool.mixture()
        chance = self._chance(X)
        self.gap_ = sample.gap(goal, chance)
        self.rows_differ_ = rows_differ(chance, X, sample.groups)
        constants = self.weights_ @ [isinstance(model, DummyClassifier) for model in self.estimators_]
        warn_if_nearly_constant(chance, sample.weight)
        if constants > 0.5:
            warnings.warn(
                f"{constants:.0%} of the mixture ignores the features. Widen the tolerance, raise max_fits, "
                "or try another learner.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def decision_probability(self, X: Any) -> Floats:
        """Each person's chance of being given ``classes_[1]``. It is not the chance of the outcome."""
        return self._chance(self._features(X, reset=False))

    def predict(self, X: Any, ids: Any = None) -> Any:
        """Decide. A random decision is a hash of the person's id, or without ids of their features."""
        X = self._features(X, reset=False)
        return self.classes_[decide(self._chance(X), X, ids, self.seed, rows_differ=self.rows_differ_)]

    def _chance(self, X: Any) -> Floats:
        votes = np.array([model.predict(X) for model in self.estimators_], dtype=float)
        return np.asarray(np.round(self.weights_ @ votes, 10))


class _Pool:
    """The classifiers found so far, each with its training error and its groups' rates."""

    def __init__(self, goal: Goal, groups: int) -> None:
        self.goal = goal
        #: Picks out each rate's groups.
        self.of_rate = np.kron(np.eye(len(goal.rates)), np.ones(groups))
        self.models: list[Any] = []
        self.errors: list[float] = []
        self.rates: list[Floats] = []

    def add(self, model: Any, error: float, rates: Floats) -> None:
        self.models.append(model)
        self.errors.append(error)
        self.rates.append(rates)

    def bound(self, prices: Floats) -> float:
        """The Lagrangian at its best over the pool. Each rate's prices sum to zero."""
        return float((self.errors + np.array(self.rates) @ prices).min() - self.goal.gap * prices.clip(0).sum())

    def best_prices(self, centre: Floats, reach: float) -> tuple[Floats, float]:
        """The prices near ``centre`` with the highest bound. The columns are prices, their positive parts, the min."""
        size, models, rates = len(centre), len(self.models), len(self.of_rate)
        solution = _solved(
            Program(
                objective=np.concatenate([np.zeros(size), np.full(size, -self.goal.gap), [1]]),
                matrix=np.block(
                    [
                        [-np.array(self.rates), np.zeros((models, size)), np.ones((models, 1))],
                        [np.eye(size), -np.eye(size), np.zeros((size, 1))],
                        [self.of_rate, np.zeros((rates, size + 1))],
                    ]
                ),
                row_lower=np.append(np.full(models + size, -np.inf), np.zeros(rates)),
                row_upper=np.append(self.errors, np.zeros(size + rates)),
                lower=np.concatenate([centre - reach, np.zeros(size), [-np.inf]]),
                upper=np.append(centre + reach, np.full(size + 1, np.inf)),
                maximise=True,
            )
        )
        return solution[:size], self.bound(solution[:size])

    def mixture(self) -> tuple[list[Any], Floats]:
        """The mixture of least error within tolerance. The columns are the shares, then a floor for each rate."""
        models, (rates, size) = len(self.models), self.of_rate.shape
        shares = _solved(
            Program(
                objective=np.append(self.errors, np.zeros(rates)),
                matrix=np.block([[np.array(self.rates).T, -self.of_rate.T], [np.ones(models), np.zeros(rates)]]),
                row_lower=np.append(np.zeros(size), 1),
                row_upper=np.append(np.full(size, self.goal.gap), 1),
            )
        )[:models]
        used = np.flatnonzero(shares > 1e-9)
        return [self.models[index] for index in used], shares[used] / shares[used].sum()


def _solved(program: Program) -> Floats:
    solution = solve(program)
    if solution.x is None:
        raise InputError(msg("The solver could not settle on a rule. Try costs or weights that differ less."))
    return solution.x
