"""The three stages of mitigation, side by side on held-out data."""

import time
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.utils import _safe_indexing

from evenhand.auditing import CRITERIA, AuditSettings, Criterion, CriterionName, criteria_judged, judge
from evenhand.i18n import Message
from evenhand.mitigation._goal import training_goal
from evenhand.mitigation._guarantee import TooFewPeopleError
from evenhand.mitigation._labels import Labelled, check_aligned, labelled
from evenhand.mitigation._learning.base import tally_of
from evenhand.mitigation._learning.logistic import FairLogisticRegression
from evenhand.mitigation._learning.reduction import FairReduction
from evenhand.mitigation._learning.reweighed import Reweighed
from evenhand.mitigation._learning.scorers import predictions
from evenhand.mitigation._learning.thresholds import FairThresholds
from evenhand.result import Result

Method = Literal["plain", "reweighing", "logistic", "reduction", "thresholds", "thresholds_in_sample"]


@dataclass(frozen=True)
class Trial:
    """One method on the held-out rows. ``criteria`` are the audit's, with its intervals."""

    method: Method
    estimator: Any
    accuracy: float
    criteria: dict[CriterionName, Criterion]
    seconds: float


@dataclass(frozen=True, kw_only=True)
class StageComparison(Result):
    view: ClassVar[str] = "mitigation.stages"

    criterion: CriterionName
    tolerance: float
    confidence: float
    training_rows: int
    test_rows: int
    trials: tuple[Trial, ...]
    #: Why the thresholds had to be fitted in sample, if they had.
    too_few: Message | None

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.stages/1",
            "criterion": self.criterion,
            "tolerance": self.tolerance,
            "confidence": self.confidence,
            "rows": {"training": self.training_rows, "test": self.test_rows},
            "methods": [
                {
                    "method": trial.method,
                    "accuracy": trial.accuracy,
                    "criteria": {
                        name: {"value": found.value, "low": found.low, "high": found.high}
                        for name, found in trial.criteria.items()
                    },
                    "seconds": trial.seconds,
                }
                for trial in self.trials
            ],
            "notes": [str(self.too_few)] if self.too_few else [],
        }


def compare_stages(
    X: Any,
    y: Any,
    groups: Any,
    *,
    estimator: Any = None,
    criterion: str = "demographic_parity",
    tolerance: float = 0.05,
    direction: str | None = None,
    confidence: float = 0.95,
    test_size: float = 0.3,
    seed: int = 0,
) -> StageComparison:
    """Train a plain model and each kind of mitigation on one part of the data, and judge them all on the rest.

    Without an ``estimator``, logistic regression is used, and `FairLogisticRegression` is tried too. Where the data
    is too thin for the thresholds' promise, they are fitted in sample, and the result says so. ``direction`` is
    ``approve`` if the second class is good for the person and ``flag`` if it is bad; equal opportunity requires it.
    """
    goal = training_goal(criterion, tolerance, direction)
    settings = AuditSettings(tolerance=tolerance, confidence=confidence)
    gaps = [name for name in criteria_judged([goal.criterion], of_score=False) if not CRITERIA[name].is_ratio]
    check_aligned(X=X, y=y, groups=groups)
    people, outcomes = labelled(groups), np.ravel(y)
    names = np.array(people.labels)[people.codes]
    train, test = train_test_split(np.arange(len(names)), test_size=test_size, random_state=seed)
    X_train, X_test = _safe_indexing(X, train), _safe_indexing(X, test)

    def trial(method: Method, model: Any) -> Trial:
        start = time.perf_counter()
        with config_context(enable_metadata_routing=False):
            model.fit(X_train, outcomes[train], **({} if method == "plain" else {"groups": names[train]}))
            seconds = time.perf_counter() - start
            decided = predictions(model, X_test, groups=names[test], ids=test) == model.classes_[1]
        actual = outcomes[test] == model.classes_[1]
        tally = tally_of(
            Labelled(people.labels, people.codes[test]), decided, actual, np.ones(len(test)), goal.direction
        )
        judged = judge(tally, settings, names=gaps, advise=False)
        return Trial(method, model, float((decided == actual).mean()), judged, seconds)

    learner = LogisticRegression(max_iter=1000) if estimator is None else estimator
    trials = [trial("plain", clone(learner)), trial("reweighing", Reweighed(learner, seed=seed))]
    if estimator is None:
        trials.append(trial("logistic", FairLogisticRegression(criterion, tolerance=tolerance, direction=direction)))
    trials.append(
        trial("reduction", FairReduction(learner, criterion, tolerance=tolerance, direction=direction, seed=seed))
    )
    thresholds, too_few = (
        FairThresholds(learner, criterion, tolerance=tolerance, direction=direction, confidence=confidence, seed=seed),
        None,
    )
    try:
        trials.append(trial("thresholds", thresholds))
    except TooFewPeopleError as error:
        trials.append(trial("thresholds_in_sample", thresholds.set_params(in_sample=True)))
        too_few = error.message
    return StageComparison(
        criterion=goal.criterion,
        tolerance=tolerance,
        confidence=confidence,
        training_rows=len(train),
        test_rows=len(test),
        trials=tuple(trials),
        too_few=too_few,
    )
