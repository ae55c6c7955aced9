"""Calling a model that somebody else made: a fitted estimator, or a function of rows."""

import os
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError, suggestion
from evenhand.i18n import msg
from evenhand.models._cut import Cut
from evenhand.stats import Floats, Indices
from evenhand.tables import TRUTH, NativeRows, find_column, fold_value

_SCORING = ("predict_proba", "decision_function")


class Model:
    """A model with the rows that it is asked about. Its methods take the arguments of `NativeRows.built`."""

    def __init__(self, model: Any, rows: Any, *, besides: Collection[str] = (), cut: Cut | None = None) -> None:
        """``besides`` names columns, such as an id, that an estimator is given only if it asks for them by name."""
        self.is_estimator = hasattr(model, "predict")
        if not self.is_estimator and not callable(model):
            raise InputError(
                msg(
                    "The model must be a fitted estimator or a function of the rows, not a {kind}. "
                    "Evenhand loads no saved model: load it yourself, and pass that.",
                    kind="path" if isinstance(model, str | os.PathLike) else type(model).__name__,
                ),
                "model",
            )
        #: A classifier's two answers.
        self.classes = np.asarray(getattr(model, "classes_", ())).tolist()
        if self.classes and (len(self.classes) != 2 or isinstance(self.classes[0], list)):
            message = msg("The model must choose between two classes. Wrap it in a function that gives one score.")
            raise InputError(message, "model")
        # A classifier's method, passed as a function, has its classes in the same order.
        is_method = getattr(model, "__name__", "") in _SCORING and hasattr(model, "__self__")
        classes = np.asarray(getattr(model.__self__, "classes_", ())).tolist() if is_method else self.classes
        #: The position of the class that a score is about.
        self.scored = _scored_class(classes, cut) if cut else 1
        asked = [str(name) for name in getattr(model, "feature_names_in_", ())]
        self._model, self.rows = model, NativeRows(rows, asked)
        names = self.rows.names
        skipped = {find_column(name, names) for name in besides} if self.is_estimator else set()
        #: The positions of the columns that the model is given.
        self.columns = [at for at in range(len(names)) if at not in skipped]
        # LightGBM makes up such names for a matrix.
        if asked and asked[0] != "Column_0" and self.rows.is_named:
            self.columns = [names.index(name) if name in names else find_column(name, names) for name in asked]
        self.gives_probabilities = hasattr(model, "predict_proba")
        self.gives_scores = self.gives_probabilities or hasattr(model, "decision_function") or not self.classes

    def answers(self, rows: Indices, **changes: Any) -> NDArray[Any]:
        """What ``predict``, or the function, returns."""
        if self.is_estimator:
            return self._call(self._model.predict, rows, changes, 1)
        return self._call(self._model, rows, changes, self.scored)

    def scores(self, rows: Indices, **changes: Any) -> Floats:
        """The probability of the scored class, or else its margin, or else the model's answer as a number."""
        for method in _SCORING:
            if hasattr(self._model, method):
                return as_scores(self._call(getattr(self._model, method), rows, changes, self.scored))
        answers = self.answers(rows, **changes)
        return as_scores(answers == self.classes[self.scored] if self.classes else answers)

    def _call(self, function: Any, rows: Indices, changes: dict[str, Any], scored: int) -> NDArray[Any]:
        answer = function(self.rows.built(rows, columns=self.columns, **changes))
        if hasattr(answer, "iloc") and _is_reordered(np.asarray(answer.index)):
            message = msg("The model's answers are not in the order of its rows. Put them back, as with sort_index().")
            raise InputError(message, "model")
        found = np.asarray(answer)
        if found.shape not in ((len(rows),), (len(rows), 1), (len(rows), 2)):
            raise InputError(
                msg(
                    "The model was given {n} rows, and its answer has the shape {shape}. It must give one answer a "
                    "row. For a model of texts, pass that column alone.",
                    n=len(rows),
                    shape=str(found.shape),
                ),
                "model",
            )
        if found.shape[1:] == (2,) and not np.allclose(as_scores(found).sum(axis=1), 1, atol=1e-4):
            raise InputError(
                msg("The model gives two figures a row, and they are no probabilities. Return one."), "model"
            )
        if found.shape[1:] == (2,):
            return found[:, scored]
        return found.ravel() if scored else -found.ravel()


def _is_reordered(index: NDArray[Any]) -> bool:
    """The rows that we pass are numbered from 0, and pandas keeps those numbers through a sort."""
    rows = np.arange(len(index))
    return index.dtype.kind in "iu" and np.array_equal(np.sort(index), rows) and not np.array_equal(index, rows)


def _scored_class(classes: list[Any], cut: Cut) -> int:
    """The class that was named, or else a plain yes. Their order is only the alphabet's: "approve", "reject"."""
    if len(classes) != 2:
        if cut.answer is not None and cut.threshold is not None:
            message = msg("Only a classifier has classes to name. For a score, give the threshold alone.")
            raise InputError(message, "flagged" if cut.high_harms else "approved")
        return 1
    first, second, wanted = (TRUTH.get(text, text) for text in (fold_value(str(one)) for one in (*classes, cut.answer)))
    if cut.answer is None and {first, second} in ({0, 1}, {fold_value("-1"), 1}):
        wanted = 1
    elif cut.answer is None or wanted not in (first, second):
        raise unnamed_answer(cut, classes)
    return int(wanted == second)


def unnamed_answer(cut: Cut, answers: list[Any]) -> InputError:
    message = msg(
        "Say which of the model's answers is good for the person with --approved, or bad with --flagged. {hint}",
        hint=suggestion(str(cut.answer or ""), [str(answer)[:60] for answer in answers[:20]]),
    )
    return InputError(message, "flagged" if cut.high_harms else "approved")


def as_scores(answers: NDArray[Any]) -> Floats:
    try:
        scores = answers.astype(float)
    except (TypeError, ValueError):
        scores = np.array([np.nan])
    if not np.isfinite(scores).all():
        raise InputError(
            msg("Some of the model's scores are missing or are no numbers. Give one for every row."), "model"
        )
    return scores
