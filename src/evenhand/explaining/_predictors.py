"""Models that guess a person's group: from one column, and from all of them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from evenhand.explaining._words import Words
from evenhand.stats import Floats, Indices

#: A number is cut into this many quantile bins, each set inside the last, and then into its distinct values.
_RESOLUTIONS = (4, 16, 64, 256)
#: How many rows' worth of trust a cell puts in the coarser estimate.
_SHRINKAGES = (1.0, 4.0, 16.0, 64.0, 256.0)
#: Trees take a category with at most this many values as it is.
_FEW_VALUES = 64
_FOLDS = 4
#: Numbers can be codes, such as postcodes, if each value has this many rows on average.
_SHARED = 5
#: The most words of a text that a model weighs.
_MOST_WORDS = 300


@dataclass(frozen=True, eq=False)
class Predictor:
    """A column as numbers, with NaN for a missing value. A category's numbers are only codes."""

    values: Floats
    is_category: bool
    #: For free text, its words as well.
    words: Words | None = None


def guess_from_one(column: Predictor, groups: Indices, fit: Indices, rows: Indices) -> Floats:
    """Rows × groups: each group's chance given this column alone, learnt from the rows ``fit``.

    The chance is the group's share in the row's cell, shrunk toward the share in a coarser cell by as much as
    leave-one-out likelihood asks. So any shape is caught (a U, a cycle, postcodes written as numbers), and a
    finer cut that predicts nothing is ignored however many values it has.
    """
    known, classes = groups[fit], int(groups.max()) + 1
    totals = np.bincount(known, minlength=classes)
    chances = np.tile(totals / len(fit), (len(rows), 1))
    left_out = np.maximum(totals[known] - 1, 0.5) / max(len(fit) - 1, 1)
    for cells in _cuts(column, fit):
        size = int(cells.max()) + 1
        counts = np.bincount(cells[fit] * classes + known, minlength=size * classes).reshape(size, classes)
        sizes = counts.sum(axis=1)
        alike, others = counts[cells[fit], known] - 1, sizes[cells[fit]] - 1
        trials = [(alike + shrinkage * left_out) / (others + shrinkage) for shrinkage in _SHRINKAGES]
        gains = [np.log(trial / left_out).sum() for trial in trials]
        best = int(np.argmax(gains))
        if gains[best] > 1e-9:
            shrinkage, left_out = _SHRINKAGES[best], trials[best]
            chances = (counts[cells[rows]] + shrinkage * chances) / (sizes[cells[rows], None] + shrinkage)
    return chances if column.words is None else (chances + _guess_from_words(column.words, groups, fit, rows)) / 2


def _guess_from_words(text: Words, groups: Indices, fit: Indices, rows: Indices) -> Floats:
    """A logistic regression on the words whose evidence is more than so many words would reach by chance."""
    from sklearn.linear_model import LogisticRegression

    evidence = np.abs(text.evidence(groups, fit)).max(axis=1)
    chosen = np.argsort(-evidence, kind="stable")[:_MOST_WORDS]
    chosen = chosen[evidence[chosen] > np.sqrt(2 * np.log(len(evidence) + 1))]
    chances = np.tile(np.bincount(groups[fit], minlength=groups.max() + 1) / len(fit), (len(rows), 1))
    if len(chosen):
        used = text.used[:, chosen].astype(np.float64)
        model = LogisticRegression(max_iter=1000).fit(used[fit], groups[fit])
        chances[:, model.classes_] = model.predict_proba(used[rows])
    return chances


def _cuts(column: Predictor, fit: Indices) -> Iterator[Indices]:
    """Ever finer cells for every row. Missing values have a cell of their own."""
    distinct, cells = np.unique(column.values, return_inverse=True)
    seen = column.values[fit]
    seen = seen[~np.isnan(seen)]
    if not column.is_category and len(seen):
        for bins in _RESOLUTIONS:
            if len(distinct) > bins:
                edges = np.quantile(seen, np.arange(1, bins) / bins, method="lower")
                yield np.where(np.isnan(distinct), bins, np.searchsorted(edges, distinct))[cells]
    if not column.is_category and len(distinct) > len(cells) / _SHARED:
        # A number that only a few rows share would tell the group of those very rows, as an id does.
        cells = np.where(np.bincount(cells)[cells] >= 4 * _SHARED, cells, len(distinct))
    yield cells


def tree_inputs(column: Predictor, groups: Indices, fit: Indices, *, learnt: bool) -> list[Predictor]:
    """What the trees see of a column: itself, and for one with many values, what it says of the groups.

    That summary is made only where the column alone has ``learnt`` something. Each fitting row gets it from other
    rows, or the trees would find the row's own group in it.
    """
    if len(np.unique(column.values[fit])) < 2:
        return []
    distinct, codes = np.unique(column.values, return_inverse=True)
    if len(distinct) <= _FEW_VALUES:
        return [Predictor(codes.astype(np.float64), True) if column.is_category else column]
    inputs = [] if column.is_category else [column]
    if learnt:
        chances = guess_from_one(column, groups, fit, np.arange(len(groups)))
        for fold in range(_FOLDS):
            rows = fit[fold::_FOLDS]
            chances[rows] = guess_from_one(column, groups, np.delete(fit, slice(fold, None, _FOLDS)), rows)
        # The last group's chance follows from the others'.
        inputs += [Predictor(chance, False) for chance in chances.T[:-1]]
    return inputs


def fit_trees(inputs: Sequence[Predictor], groups: Indices, fit: Indices, seed: int) -> Callable[[Floats], Floats]:
    """Gradient-boosted trees, as a function from rows × inputs to rows × groups. Every group must be in ``fit``."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    # Each round grows a tree for every group, so many groups get fewer rounds.
    rounds = int(np.clip(300 // (groups.max() + 1), 20, 60))
    model = HistGradientBoostingClassifier(
        learning_rate=0.15,
        max_iter=rounds,
        max_leaf_nodes=int(np.clip(len(fit) // 100, 4, 31)),
        min_samples_leaf=int(np.clip(len(fit) // 20, 2, 20)),
        l2_regularization=5.0,
        categorical_features=[column.is_category for column in inputs],
        early_stopping=False,
        random_state=seed % 2**32,
    )
    # Trees this small gain little from threads, which on a busy machine spend most of their time waiting.
    threads = ThreadpoolController()
    with threads.limit(limits=1, user_api="openmp"):
        model.fit(np.column_stack([column.values[fit] for column in inputs]), groups[fit])

    def predict(rows: Floats) -> Floats:
        with threads.limit(limits=1, user_api="openmp"):
            return np.asarray(model.predict_proba(rows))

    return predict
