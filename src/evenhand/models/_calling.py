"""Calling a model that somebody else made: a fitted estimator, or a function of rows."""

import os
from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables import NativeRows, find_column


class Model:
    """A model with the rows that it is asked about. Its methods take the arguments of `NativeRows.built`."""

    def __init__(self, model: Any, rows: Any, *, besides: Collection[str] = ()) -> None:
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
        #: A classifier's two answers. A score is about the second.
        self.classes = np.asarray(getattr(model, "classes_", ())).tolist()
        if self.classes and (len(self.classes) != 2 or isinstance(self.classes[0], list)):
            message = msg("The model must choose between two classes. Wrap it in a function that gives one score.")
            raise InputError(message, "model")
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

    def answers(self, rows: NDArray[np.intp], **changes: Any) -> NDArray[Any]:
        """What ``predict``, or the function, returns."""
        return self._call(self._model.predict if self.is_estimator else self._model, rows, changes)

    def scores(self, rows: NDArray[np.intp], **changes: Any) -> Floats:
        """The probability of the second class, or else the margin, or else the model's answer as a number."""
        for method in ("predict_proba", "decision_function"):
            if hasattr(self._model, method):
                return as_scores(self._call(getattr(self._model, method), rows, changes))
        answers = self.answers(rows, **changes)
        return as_scores(answers == self.classes[1] if self.classes else answers)

    def _call(self, function: Any, rows: NDArray[np.intp], changes: dict[str, Any]) -> NDArray[Any]:
        found = np.asarray(function(self.rows.built(rows, columns=self.columns, **changes)))
        if found.shape not in ((len(rows),), (len(rows), 1), (len(rows), 2)):
            raise InputError(
                msg(
                    "The model was given {n} rows, and its answer has the shape {shape}. It must give one answer a "
                    "row.",
                    n=len(rows),
                    shape=str(found.shape),
                ),
                "model",
            )
        if found.shape[1:] == (2,) and not np.allclose(as_scores(found).sum(axis=1), 1, atol=1e-4):
            raise InputError(
                msg("The model gives two figures a row, and they are no probabilities. Return one."), "model"
            )
        return found.reshape(len(rows), -1)[:, -1]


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
