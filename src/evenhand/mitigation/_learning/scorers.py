"""Fairness criteria as scikit-learn scorers."""

from dataclasses import dataclass
from inspect import signature
from typing import Any, Literal

import numpy as np
from sklearn import get_config
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

from evenhand.auditing import CRITERIA, CriterionName, decision_criterion
from evenhand.mitigation._effects import criterion_value
from evenhand.mitigation._goal import checked_direction
from evenhand.mitigation._labels import check_aligned, checked_weights
from evenhand.mitigation._learning.base import GroupColumn, find_groups, tally_of


@dataclass(frozen=True)
class FairnessScorer:
    """Greater is better: minus the widest gap, or for four-fifths the lowest ratio. NaN where a rate is undefined."""

    criterion: CriterionName
    direction: Literal["approve", "flag"]
    group_column: GroupColumn

    def __call__(
        self, estimator: Any, X: Any, y: Any, groups: Any = None, ids: Any = None, sample_weight: Any = None
    ) -> float:
        check_aligned(X=X, y=y, groups=groups)
        people = find_groups(X, groups, self.group_column)
        decided = predictions(estimator, X, groups=groups, ids=ids) == estimator.classes_[1]
        outcome = np.ravel(y) == estimator.classes_[1]
        tally = tally_of(people, decided, outcome, checked_weights(sample_weight, len(outcome)), self.direction)
        value = criterion_value(self.criterion, tally)
        return np.nan if value is None else value if CRITERIA[self.criterion].is_ratio else -value

    def get_metadata_routing(self) -> Any:
        request = MetadataRequest(owner=self)
        for name in ("groups", "ids", "sample_weight"):
            request.score.add_request(param=name, alias=True)
        return request

    def _accept_sample_weight(self) -> bool:
        """scikit-learn asks this of every scorer in a dictionary of them."""
        return True


def fairness_scorer(
    criterion: str, *, direction: Literal["approve", "flag"] | None = None, group_column: GroupColumn = None
) -> FairnessScorer:
    """A scorer for ``GridSearchCV`` or ``cross_validate``, which takes ``groups`` by metadata routing.

    Parameters
    ----------
    criterion
        Any of the audit's criteria of decisions.
    direction
        ``approve`` if ``classes_[1]`` is good for the person, ``flag`` if it is bad. Four-fifths and equal
        opportunity require it.
    group_column
        Where in X the groups are, if they are not routed to the scorer.

    Returns
    -------
    FairnessScorer
        It gives minus the widest gap, or the lowest ratio, so that greater is better.

    Examples
    --------
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> X, y = [[0], [0], [0], [1]], [0, 0, 0, 1]
    >>> fairness_scorer("demographic_parity")(DecisionTreeClassifier().fit(X, y), X, y, groups=list("FFMM"))
    -0.5
    """
    name = decision_criterion(criterion, "criterion")
    return FairnessScorer(name, checked_direction(direction, needed=CRITERIA[name].needs_direction), group_column)


def predictions(estimator: Any, X: Any, **metadata: Any) -> Any:
    """Predict, handing over only the metadata that this estimator takes."""
    given = {name: value for name, value in metadata.items() if value is not None}
    if get_config()["enable_metadata_routing"]:
        taken = get_routing_for_object(estimator).consumes("predict", given)
    else:
        taken = signature((estimator[-1] if isinstance(estimator, Pipeline) else estimator).predict).parameters
    return np.asarray(estimator.predict(X, **{name: value for name, value in given.items() if name in taken}))
