"""Logistic regression whose decisions keep the groups' rates together."""

import warnings
from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from evenhand.mitigation._goal import training_goal
from evenhand.mitigation._learning.base import FairClassifier, GroupColumn, warn_if_nearly_constant
from evenhand.mitigation._learning.lagrangian import Problem
from evenhand.stats import Floats


class FairLogisticRegression(FairClassifier):
    """Logistic regression under a fairness constraint or penalty. Prediction needs no group and is never random.

    Where the plain fit is outside the tolerance, it minimises the log loss plus the error rate by an augmented
    Lagrangian. A smooth step stands for each decision when a gradient is needed, as in Cotter et al. (2019), and is
    corrected to the real decisions' rates after every round. So the constraint is on the gap itself, with room
    for the drift that leaving out each row predicts. The problem is not convex: the fit is a local optimum. The
    tolerance is met on the training rows, or a warning says that it was not; it is no promise for new data.

    Parameters
    ----------
    criterion
        ``demographic_parity``, ``equal_opportunity``, ``equalized_odds``, ``tpr_parity`` or ``fpr_parity``.
    tolerance
        The widest gap allowed between two groups.
    direction
        ``approve`` if ``classes_[1]`` is good for the person, ``flag`` if it is bad. Equal opportunity requires it.
    strength
        None makes the tolerance a constraint. A number makes it a penalty: the mean log loss is charged half this
        times each pair's squared excess gap.
    C
        The inverse strength of the L2 penalty, as in scikit-learn's ``LogisticRegression``.
    max_rounds
        The most rounds of the augmented Lagrangian.
    group_column
        Where in X the groups are, if they are not passed to ``fit``. The column stays a feature.

    Attributes
    ----------
    coef_, intercept_
        As in ``LogisticRegression``.
    gap_
        The widest gap on the training rows.
    """

    def __init__(
        self,
        criterion: str = "demographic_parity",
        *,
        tolerance: float = 0.05,
        direction: str | None = None,
        strength: float | None = None,
        C: float = 1.0,
        max_rounds: int = 40,
        group_column: GroupColumn = None,
    ) -> None:
        self.criterion = criterion
        self.tolerance = tolerance
        self.direction = direction
        self.strength = strength
        self.C = C
        self.max_rounds = max_rounds
        self.group_column = group_column

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        own = self._settings()
        goal = training_goal(own.criterion, own.tolerance, own.direction)
        features = validate_data(self, X, accept_sparse="csr", dtype=np.float64)
        sample = self._sample(X if hasattr(X, "columns") else features, y, groups, sample_weight)
        problem = Problem(features, sample, goal, own.C)
        weights = problem.mended(own.strength, own.max_rounds)
        self.coef_, self.intercept_ = weights[None, :-1], weights[-1:]
        decisions = (problem.scores(weights) > 0).astype(float)
        self.gap_ = sample.gap(goal, decisions)
        warn_if_nearly_constant(decisions, sample.weight)
        if self.strength is None and self.gap_ > goal.gap + 1e-12:
            warnings.warn(
                f"The gap on the training rows is {self.gap_:.4f}, above the tolerance of {goal.gap}. "
                "Widen the tolerance, raise max_rounds, or merge very small groups.",
                ConvergenceWarning,
                stacklevel=2,
            )
        return self

    def decision_function(self, X: Any) -> Floats:
        check_is_fitted(self)
        features = validate_data(self, X, accept_sparse="csr", dtype=np.float64, reset=False)
        return np.asarray(features @ self.coef_[0] + self.intercept_[0])

    def predict_proba(self, X: Any) -> Floats:
        """The model's probabilities. The constraint bends them, so they may not be calibrated within a group."""
        positive = expit(self.decision_function(X))
        return np.column_stack([1 - positive, positive])

    def predict(self, X: Any) -> Any:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]
