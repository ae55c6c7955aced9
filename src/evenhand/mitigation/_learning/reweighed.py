"""Pre-processing as an estimator, so that the weights are worked out inside each training fold."""

from typing import Any, Self

import numpy as np
from sklearn.utils.metaestimators import available_if

from evenhand.mitigation._learning.base import GroupColumn, WrappingClassifier, fit_weighted
from evenhand.mitigation._weights import Shares, reweigh


class Reweighed(WrappingClassifier):
    """A classifier trained with the weights of `reweigh`. Prediction needs no group, and no gap is promised.

    Parameters
    ----------
    estimator
        Any scikit-learn classifier or pipeline; logistic regression by default. One that takes no ``sample_weight``
        is fitted on resampled rows.
    population
        Each group's size or share in the population, or ``equal``, to mend under-representation as well.
    group_column
        Where in X the groups are, if they are not passed to ``fit``. The column stays a feature.
    seed
        Fixes the resampling.
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        population: Shares | None = None,
        group_column: GroupColumn = None,
        seed: int = 0,
    ) -> None:
        self.estimator = estimator
        self.population = population
        self.group_column = group_column
        self.seed = seed

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        seed = self._settings().seed
        X = self._features(X, reset=True)
        sample = self._sample(X, y, groups, sample_weight)
        labels = np.array(sample.groups.labels)[sample.groups.codes]
        weight = reweigh(sample.outcome, labels, population=self.population, sample_weight=sample.weight)
        self.estimator_ = fit_weighted(self._learner(), X, self.classes_[sample.outcome], weight, seed)
        return self

    def predict(self, X: Any) -> Any:
        X = self._features(X, reset=False)
        return self.estimator_.predict(X)

    @available_if(lambda self: hasattr(self._learner(), "predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Any:
        X = self._features(X, reset=False)
        return self.estimator_.predict_proba(X)

    @available_if(lambda self: hasattr(self._learner(), "decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Any:
        X = self._features(X, reset=False)
        return self.estimator_.decision_function(X)
