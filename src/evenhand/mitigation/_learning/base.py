"""What the estimators share: finding the groups, measuring rates, and drawing lots."""

import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, _safe_indexing, get_tags
from sklearn.utils.multiclass import check_classification_targets, type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d, has_fit_parameter, validate_data

from evenhand.auditing import RateName, Tally, slot_of
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._curves import is_nearly_constant
from evenhand.mitigation._draws import draws
from evenhand.mitigation._goal import Goal, lacks_rate
from evenhand.mitigation._labels import Labelled, check_aligned, checked_weights, labelled, text_of
from evenhand.mitigation._options import LEARNING
from evenhand.mitigation._weights import copies_by_weight
from evenhand.stats import Floats, Integers
from evenhand.tables import Direction

#: A column of X, by name or position; several of them; or a function from X to each row's group.
GroupColumn = str | int | list[str] | list[int] | Callable[[Any], Any] | None

#: Identical rows share a draw. Without ids, that may add at most this standard error to a group's rate.
_SHARED_DRAW_ERROR = 0.005


@dataclass(frozen=True, eq=False)
class Sample:
    """People's outcomes (1 or 0), groups and weights."""

    outcome: Integers
    groups: Labelled
    weight: Floats

    def averager(self, rates: tuple[RateName, ...]) -> sparse.csr_array:
        """The matrix that takes each person's decision to every group's rates, one rate after another."""
        blocks = []
        for rate in rates:
            among = {"tpr": self.outcome, "fpr": 1 - self.outcome}.get(rate, 1) * self.weight
            totals = np.bincount(self.groups.codes, among, len(self.groups.labels))
            if not totals.all():
                raise lacks_rate(rate, [self.groups.labels[group] for group in np.flatnonzero(totals == 0)])
            entries = (among / totals[self.groups.codes], (self.groups.codes, np.arange(len(among))))
            blocks.append(sparse.csr_array(entries))
        return sparse.csr_array(sparse.vstack(blocks))

    def gap(self, goal: Goal, decisions: Floats) -> float:
        """The widest gap between two groups in the goal's rates."""
        return float(np.ptp((self.averager(goal.rates) @ decisions).reshape(len(goal.rates), -1), axis=1).max())


class FairClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A binary classifier that is fitted with each person's group. The positive class is ``classes_[1]``."""

    group_column: GroupColumn
    __metadata_request__fit: ClassVar[dict[str, bool]] = {"groups": True}

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _settings(self) -> SimpleNamespace:
        """The parameters, read and checked as every other function's. scikit-learn wants them stored as given."""
        given = self.get_params(deep=False)
        return SimpleNamespace(**given | LEARNING.checked(LEARNING.passed(given)))

    def _sample(self, X: Any, y: Any, groups: Any, sample_weight: Any) -> Sample:
        """Check the training data, and set ``classes_``."""
        outcome = column_or_1d(y, warn=True)
        check_classification_targets(outcome)
        # scikit-learn's checks look for these very words.
        if (kind := type_of_target(outcome, input_name="y")) != "binary":
            raise ValueError(f"Only binary classification is supported. The type of the target is {kind}.")
        self.classes_, codes = np.unique(outcome, return_inverse=True)
        weight = checked_weights(sample_weight, len(codes))
        check_aligned(X=X, y=y, groups=groups, sample_weight=sample_weight)
        if np.count_nonzero(np.bincount(codes, weight)) < 2:
            raise ValueError("y has only one class. Training needs people with each of the two outcomes.")
        sample = Sample(codes, find_groups(X, groups, self.group_column), weight)
        if len(sample.groups.labels) < 2:
            raise InputError(msg("There are fewer than two groups, so there is no gap to mend."), "groups")
        return sample


class WrappingClassifier(FairClassifier):
    """Leaves X as it comes, so that the wrapped estimator can be a pipeline on a data frame."""

    estimator: Any

    def _learner(self) -> Any:
        return LogisticRegression(max_iter=1000) if self.estimator is None else self.estimator

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags = get_tags(self._learner()).input_tags
        return tags

    def _features(self, X: Any, *, reset: bool) -> Any:
        if not reset:
            check_is_fitted(self)
        if hasattr(X, "columns"):
            return validate_data(self, X, reset=reset, skip_check_array=True)
        is_flat = not get_tags(self).input_tags.two_d_array
        options = {"accept_sparse": "csr", "dtype": None, "ensure_all_finite": False, "ensure_2d": not is_flat}
        return validate_data(self, X, reset=reset, **options)


def find_groups(X: Any, groups: Any, column: GroupColumn, names: Sequence[Any] = ()) -> Labelled:
    """``names`` are the columns that ``groups`` had in fitting, if it was a frame."""
    if len(names) > 1 and hasattr(groups, "columns"):
        if set(groups.columns) != set(names):
            message = msg("groups needs the columns that it was fitted with: {names:q}.", names=list(map(str, names)))
            raise InputError(message, "groups")
        groups = groups[list(names)]
    if groups is None and column is not None:
        groups = column(X) if callable(column) else _safe_indexing(X, column, axis=1)
        groups = groups.toarray() if hasattr(groups, "toarray") else groups
    if groups is None:
        raise InputError(
            msg(
                "Each person's group is needed. Pass groups=…, or set group_column. Inside a Pipeline or a search, "
                "first call sklearn.set_config(enable_metadata_routing=True). scikit-learn's named scorers pass on no "
                "groups, so leave out scoring= to search by accuracy."
            ),
            "groups",
        )
    check_aligned(X=X, groups=groups)
    return labelled(groups)


def scores_of(model: Any, X: Any) -> Floats:
    """The chance of the second class, or else the margin."""
    scores = model.predict_proba(X)[:, 1] if hasattr(model, "predict_proba") else model.decision_function(X)
    if not np.isfinite(scores).all():
        raise InputError(msg("The estimator gave a score that is missing or infinite."))
    return np.asarray(scores, dtype=np.float64)


def tally_of(groups: Labelled, decided: Any, outcome: Any, weight: Floats, direction: Direction) -> Tally:
    """Decisions counted as the audit counts them, so that its rates and criteria apply."""
    labels = tuple((label,) for label in groups.labels)
    return Tally.of_rows(labels, groups.codes, slot_of(decided, outcome), weight, direction)


def fit_weighted(learner: Any, X: Any, y: Any, weight: Floats, seed: int) -> Any:
    """Fit a fresh copy of a learner. One that takes no weights is given rows repeated in proportion to them."""
    model = last = clone(learner)
    keyword = "sample_weight"
    path = []
    while isinstance(last, Pipeline):
        name, last = last.steps[-1]
        path.append(name)
    # The weights are ours and not the caller's, so the caller should not have to request them.
    with config_context(enable_metadata_routing=False):
        if (weight == 1).all():
            return model.fit(X, y)
        if has_fit_parameter(last, keyword):
            return model.fit(X, y, **{"__".join([*path, keyword]): weight})
        copies = copies_by_weight(weight * len(weight) / weight.sum(), np.asarray(y), seed)
        rows = np.repeat(np.arange(len(weight)), copies)
        return model.fit(_safe_indexing(X, rows), _safe_indexing(y, rows))


def warn_if_nearly_constant(chance: Floats, weight: Floats) -> None:
    """A constant rule meets every criterion, and is seldom what was wanted."""
    if is_nearly_constant(chance, weight):
        warnings.warn(
            "The classifier is nearly constant: almost everybody gets the same decision, or the same chance of it. "
            "Widen the tolerance, merge very small groups, or try another method.",
            stacklevel=3,
        )


def decide(chance: Floats, X: Any, ids: Any, seed: int, *, rows_differ: bool) -> Integers:
    """Turn chances into decisions. Where there are no ids, a row's own values stand for the person."""
    check_aligned(X=X, ids=ids)
    decisions = (chance >= 1).astype(np.int64)
    rows = np.flatnonzero((chance > 0) & (chance < 1))
    if not len(rows):
        return decisions
    if ids is not None:
        keys = [text_of(person) for person in np.asarray(ids, dtype=object)[rows]]
        if "" in keys:
            raise InputError(msg("An id is empty. Every person needs one, so that their decision is stable."), "ids")
    elif rows_differ:
        keys = _row_keys(X, rows)
    else:
        raise InputError(
            msg(
                "Some decisions are random, and many people have identical features, so they would all share one "
                "draw. Pass ids=… to predict."
            ),
            "ids",
        )
    decisions[rows] = draws(keys, seed) < chance[rows]
    return decisions


def rows_differ(chance: Floats, X: Any, groups: Labelled) -> bool:
    """Whether the people who are left to chance can be told apart by their features well enough to need no ids."""
    rows = np.flatnonzero((chance > 0) & (chance < 1))
    if not len(rows):
        return True
    keys = list(zip(groups.codes[rows].tolist(), _row_keys(X, rows), strict=True))
    alike = Counter(keys)
    others = np.array([alike[key] - 1 for key in keys])
    variance = np.bincount(groups.codes[rows], others * chance[rows] * (1 - chance[rows]), len(groups.labels))
    # A few twins add less noise than the lottery has already.
    lottery = np.bincount(groups.codes[rows], chance[rows] * (1 - chance[rows]), len(groups.labels))
    return bool((variance <= np.maximum(lottery, (_SHARED_DRAW_ERROR * np.bincount(groups.codes)) ** 2)).all())


def _row_keys(X: Any, rows: Integers) -> list[str]:
    chosen = _safe_indexing(X, rows)
    if hasattr(chosen, "tolil"):
        cells = chosen.tolil()
        pairs = [zip(columns, values, strict=True) for columns, values in zip(cells.rows, cells.data, strict=True)]
    else:
        table = np.asarray(chosen).reshape(len(rows), -1).tolist()
        pairs = [zip(range(len(row)), row, strict=True) for row in table]
    # Zeros are skipped, so that a sparse row and its dense copy are the same person.
    return ["|".join(f"{at}={text}" for at, value in row if (text := text_of(value)) != "0") for row in pairs]
