"""A scorecard from a fitted linear model, checked against that model's own predictions."""

import warnings
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.governance.reasons._loading import read_scorecard
from evenhand.governance.reasons._scorecard import Scorecard
from evenhand.i18n import msg
from evenhand.stats import Floats

#: The totals at which the card is tried: near the cut, and far enough out to show a clipped or curved link.
_TOTALS = (-8.0, -3.0, -1.2, -0.4, -0.01, 0.01, 0.4, 1.2, 3.0, 8.0)


def linear_scorecard(
    model: Any,
    columns: Sequence[str] | None = None,
    *,
    approve_at: float | None = None,
    flag_at: float | None = None,
    appeal: str | Mapping[str, str] | None = None,
    name: str | Mapping[str, str] | None = None,
    issuer: str | Mapping[str, str] | None = None,
    logistic: bool | None = None,
    base: float | None = None,
) -> Scorecard:
    """A scorecard from a fitted linear or logistic model, such as scikit-learn's.

    The card is tried against the model's own predictions, and a model that it does not reproduce is refused.
    `evenhand.reasons` takes any model directly, pipelines too.

    Parameters
    ----------
    model
        A fitted model with ``coef_`` and ``intercept_``.
    columns
        The names of its columns, in order, if it was not fitted on a frame.
    approve_at, flag_at
        The threshold. For a model that has ``predict_proba``, it is the probability of its second class.
    appeal, name, issuer
        The notice's texts, as in a scorecard's file.
    logistic, base
        Whether the points are log-odds, and the starting points. By default, as the model has them.

    Returns
    -------
    Scorecard

    Examples
    --------
    >>> from sklearn.linear_model import LinearRegression
    >>> model = LinearRegression().fit([[0], [1], [2]], [1, 3, 5])
    >>> round(linear_scorecard(model, ["income"], approve_at=4).factors[0].weight)
    2
    """
    entries = {key: value for key, value in locals().items() if key not in ("model", "columns") and value is not None}
    own = [str(name) for name in getattr(model, "feature_names_in_", ())]
    names = own if columns is None else [str(name) for name in columns]
    weights, intercept = (np.ravel(getattr(model, part, [])).tolist() for part in ("coef_", "intercept_"))
    if len(intercept) != 1 or not weights or len(weights) != len(names):
        message = msg(
            "Give a fitted linear model with one output, and the name of each of its columns. "
            "Any other model, or a pipeline, goes straight to evenhand.reasons."
        )
        raise InputError(message, "scorecard")
    if any(name in own and name != fitted for name, fitted in zip(names, own, strict=False)):
        raise InputError(
            msg("The model's columns are {names:q}, in that order. Leave out columns.", names=own), "columns"
        )
    factors = [{"column": name, "weight": weight} for name, weight in zip(names, weights, strict=True)]
    card = read_scorecard(
        {"logistic": hasattr(model, "predict_proba"), "base": intercept[0], "factor": factors} | entries
    )
    _check_scores(card, model, np.array(weights), intercept[0])
    if hasattr(model, "classes_") and not card.logistic and card.threshold and "logistic" not in entries:
        message = msg(
            "This model gives no probabilities, and its own cut is a margin of 0. Make the threshold 0 or, if you "
            "really cut the margin at {threshold}, add logistic=False.",
            threshold=card.threshold,
        )
        raise InputError(message, "scorecard")
    return card


def _check_scores(card: Scorecard, model: Any, weights: Floats, base: float) -> None:
    # Each column alone, and then all of them, bring the total to each of those tried.
    sizes = np.where(weights == 0, 1, weights)
    rows = np.vstack([np.diag(1 / sizes), np.outer(np.array(_TOTALS) - base, 1 / sizes / len(sizes))])
    expected = [card.score(card.base + Fraction(total)) for total in (rows @ weights).tolist()]
    methods = ["predict_proba"] if card.logistic else ["decision_function", "predict"]
    method = next((getattr(model, name) for name in methods if hasattr(model, name)), None)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X does not have valid feature names")
        found = None if method is None else np.reshape(method(rows), (len(rows), -1))[:, -1]
    if found is None or not np.allclose(found, expected, rtol=1e-5, atol=1e-5):
        message = msg(
            "A scorecard of this model's weights does not give its own predictions, so its notices would be wrong. "
            "Pass the model itself to evenhand.reasons."
        )
        raise InputError(message, "scorecard")
