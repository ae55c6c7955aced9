"""Training a caller's estimator on some of their rows, and cutting its probabilities at a threshold."""

from typing import Any

from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.utils import _safe_indexing

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._learning.base import fit_weighted, scores_of
from evenhand.stats import Floats, Integers


def boosted_trees(is_category: list[bool]) -> Any:
    """A sound default for a table: it needs no scaling, and takes categories and empty cells as they are."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(categorical_features=is_category, early_stopping=True)


class Learner:
    """Fits copies of an estimator to outcomes of 0 and 1. Whatever seed it leaves open is fixed."""

    def __init__(self, estimator: Any, X: Any, seed: int) -> None:
        if not hasattr(estimator, "__sklearn_tags__") or isinstance(estimator, type) or not is_classifier(estimator):
            raise InputError(
                msg("The estimator must be a scikit-learn classifier, or a pipeline that ends in one."), "estimator"
            )
        params = estimator.get_params()
        open_seeds = {name: seed % 2**31 for name in params if name.endswith("random_state") and params[name] is None}
        self._estimator, self._seed = clone(estimator).set_params(**open_seeds), seed
        self._X = X.tocsr() if hasattr(X, "tocsr") else X

    def fit(self, rows: Integers, outcome: Integers, weight: Floats) -> Any:
        X = _safe_indexing(self._X, rows)
        model = fit_weighted(self._estimator, X, outcome, weight, self._seed)
        if hasattr(model, "predict_proba"):
            return model
        # A sigmoid of the margin keeps everybody's rank.
        return CalibratedClassifierCV(FrozenEstimator(model)).fit(X, outcome)

    def scores(self, model: Any, rows: Integers) -> Floats:
        return scores_of(model, _safe_indexing(self._X, rows))

    def deciding(self, model: Any, threshold: float, rows: Integers, outcome: Integers) -> Any:
        """The fitted model, with a ``predict`` that cuts at the threshold. Nothing is trained again."""
        cut = FixedThresholdClassifier(FrozenEstimator(model), threshold=threshold, response_method="predict_proba")
        return cut.fit(_safe_indexing(self._X, rows), outcome)


def some_rows(X: Any, rows: Integers) -> Any:
    return _safe_indexing(X, rows)
