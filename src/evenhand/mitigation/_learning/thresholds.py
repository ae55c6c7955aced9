"""Post-processing as an estimator."""

from types import SimpleNamespace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils import _safe_indexing

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._fitting import fit_policy
from evenhand.mitigation._goal import checked_direction, goal_for
from evenhand.mitigation._labels import Labelled, check_aligned, checked_weights
from evenhand.mitigation._learning.base import (
    GroupColumn,
    Sample,
    WrappingClassifier,
    decide,
    find_groups,
    fit_weighted,
    rows_differ,
    scores_of,
    warn_if_nearly_constant,
)
from evenhand.mitigation._options import AIM
from evenhand.mitigation._weights import dealt
from evenhand.stats import Floats, Integers


class FairThresholds(WrappingClassifier):
    """A classifier's scores, cut by the cheapest rule for each group that meets a criterion on new data.

    The thresholds are fitted on rows that the classifier has not seen, as the promise requires. Prediction needs
    each person's group, which the law may restrict. The settings not listed here are those of `fit_policy`.

    Parameters
    ----------
    estimator
        Any classifier or pipeline with ``predict_proba`` or ``decision_function``; logistic regression by default.
    direction
        ``approve`` if ``classes_[1]`` is good for the person, ``flag`` if it is bad. Four-fifths, equal
        opportunity, unequal costs and ``no_levelling_down`` depend on it, and require it.
    holdout
        The share of rows kept back from the classifier for the thresholds.
    prefit
        The classifier is already fitted, on other rows, so all rows go to the thresholds. To keep it fitted through
        ``clone``, wrap it in ``FrozenEstimator``.
    group_column
        Where in X the groups are, if they are not passed to ``fit`` and ``predict``. The column stays a feature.

    Attributes
    ----------
    estimator_
        The fitted classifier.
    mitigation_
        The `Mitigation`, with its ``policy``, summary and report. "Today" is the classifier's own threshold.
    """

    __metadata_request__predict: ClassVar[dict[str, bool]] = {"groups": True, "ids": True}
    __metadata_request__score: ClassVar[dict[str, bool]] = {"groups": True}

    def __init__(
        self,
        estimator: Any = None,
        criterion: str = "demographic_parity",
        *,
        tolerance: float = 0.05,
        ratio_limit: float = 0.8,
        confidence: float = 0.95,
        in_sample: bool = False,
        direction: str | None = None,
        false_approval_cost: float = 1.0,
        false_refusal_cost: float = 1.0,
        no_levelling_down: bool = False,
        no_randomness: bool = False,
        min_group: int = 1,
        holdout: float = 0.3,
        prefit: bool = False,
        group_column: GroupColumn = None,
        seed: int = 0,
    ) -> None:
        self.estimator = estimator
        self.criterion = criterion
        self.tolerance = tolerance
        self.ratio_limit = ratio_limit
        self.confidence = confidence
        self.in_sample = in_sample
        self.direction = direction
        self.false_approval_cost = false_approval_cost
        self.false_refusal_cost = false_refusal_cost
        self.no_levelling_down = no_levelling_down
        self.no_randomness = no_randomness
        self.min_group = min_group
        self.holdout = holdout
        self.prefit = prefit
        self.group_column = group_column
        self.seed = seed

    def fit(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> Self:
        own = self._checked_settings()
        self.group_names_in_ = tuple(getattr(groups, "columns", ()))
        X = self._features(X, reset=True)
        sample = self._sample(X, y, groups, sample_weight)
        held = np.arange(len(sample.outcome))
        if self.prefit:
            self.estimator_ = self.estimator
            if not np.array_equal(getattr(self.estimator, "classes_", None), self.classes_):  # type: ignore[arg-type]
                raise InputError(msg("With prefit, the estimator must be fitted already, on the same two classes."))
        else:
            rest, held = _split(sample, own.holdout, own.seed)
            labels = self.classes_[sample.outcome[rest]]
            self.estimator_ = fit_weighted(
                self._learner(), _safe_indexing(X, rest), labels, sample.weight[rest], own.seed
            )
        X = _safe_indexing(X, held)
        people = Labelled(sample.groups.labels, sample.groups.codes[held])
        table = {
            "group": np.array(people.labels)[people.codes],
            "score": scores_of(self.estimator_, X),
            "y": sample.outcome[held],
        }
        options: Any = AIM.passed(vars(own)) | {
            "flag_at" if self.direction == "flag" else "approve_at": 0.5 * hasattr(self.estimator_, "predict_proba"),
            "confidence": None if self.in_sample else self.confidence,
            # The scores are the estimator's own, fitted to these very labels, so they cannot be misread.
            "insist": True,
            "real_outcomes": True,
        }
        if sample_weight is not None:
            table["weight"], options["weight"] = sample.weight[held], "weight"
        self.mitigation_ = fit_policy(table, groups="group", score="score", outcome="y", **options)
        chance = self._chance(X, people)
        warn_if_nearly_constant(chance, sample.weight[held])
        self.rows_differ_ = rows_differ(chance, X, people)
        return self

    def decision_probability(self, X: Any, groups: Any = None) -> Floats:
        """Each person's chance of being given ``classes_[1]``. It is not the chance of the outcome."""
        X = self._features(X, reset=False)
        return self._chance(X, find_groups(X, groups, self.group_column, self.group_names_in_))

    def predict(self, X: Any, groups: Any = None, ids: Any = None) -> Any:
        """Decide. A random decision is a hash of the person's id, or without ids of their features."""
        X = self._features(X, reset=False)
        chance = self._chance(X, find_groups(X, groups, self.group_column, self.group_names_in_))
        return self.classes_[decide(chance, X, ids, self.seed, rows_differ=self.rows_differ_)]

    def score(self, X: Any, y: Any, groups: Any = None, sample_weight: Any = None) -> float:
        """The expected accuracy."""
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        chance = self.decision_probability(X, groups)
        right = np.where(np.ravel(y) == self.classes_[1], chance, 1 - chance)
        return float(np.average(right, weights=checked_weights(sample_weight, len(right))))

    def _checked_settings(self) -> SimpleNamespace:
        own = self._settings()
        goal_for(own.criterion, own.tolerance, own.direction, own.ratio_limit)
        sided = own.no_levelling_down or own.false_approval_cost != own.false_refusal_cost
        checked_direction(self.direction, needed=sided)
        if not any(hasattr(self._learner(), name) for name in ("predict_proba", "decision_function")):
            raise InputError(msg("The estimator gives no scores: it needs predict_proba or decision_function."))
        return own

    def _chance(self, X: Any, groups: Labelled) -> Floats:
        policy, scores = self.mitigation_.policy, scores_of(self.estimator_, X)
        chance = np.empty(len(scores))
        for code in np.unique(groups.codes):
            written, rows = (groups.labels[code],), groups.codes == code
            if (group := policy.group_named(written)) is None:
                raise InputError(policy.unseen(written), "groups")
            chance[rows] = policy.rules[group].probability(scores[rows])
        return chance


def _split(sample: Sample, holdout: float, seed: int) -> tuple[Integers, Integers]:
    """The rows for the classifier and those for the thresholds. Every group and outcome reaches the thresholds."""
    cells = 2 * sample.groups.codes + sample.outcome
    people = np.bincount(cells)
    held = dealt(cells, np.minimum(np.rint(holdout * people), people - 1).clip(1).astype(int), seed)
    return np.flatnonzero(held == 0), np.flatnonzero(held)
