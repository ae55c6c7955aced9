"""The three stages of mitigation, side by side on held-out data."""

import time
import warnings
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.utils import _safe_indexing

from evenhand.auditing import CRITERIA, AuditSettings, Criterion, CriterionName, criteria_judged, criterion_named, judge
from evenhand.i18n import Message
from evenhand.mitigation._alternatives.judging import cut_for
from evenhand.mitigation._alternatives.options import APPROVE_SHARE
from evenhand.mitigation._goal import training_goal
from evenhand.mitigation._guarantee import TooFewPeopleError
from evenhand.mitigation._labels import Labelled, check_aligned, labelled
from evenhand.mitigation._learning.base import scores_of, tally_of
from evenhand.mitigation._learning.logistic import FairLogisticRegression
from evenhand.mitigation._learning.reduction import FairReduction
from evenhand.mitigation._learning.reweighed import Reweighed
from evenhand.mitigation._learning.scorers import predictions
from evenhand.mitigation._learning.thresholds import FairThresholds
from evenhand.mitigation._options import LEARNING
from evenhand.result import Result

Method = Literal["plain", "reweighing", "logistic", "reduction", "thresholds", "thresholds_in_sample"]

#: The thresholds reach a share through the cost of a false approval, found in this many halvings.
_HALVINGS = 9
#: Its multiples spread most evenly between 0 and 1.
_GOLDEN = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Trial:
    """One method on the held-out rows. ``criteria`` are the audit's, with its intervals."""

    method: Method
    estimator: Any
    accuracy: float
    #: The share who get the favourable decision or, where no direction was given, the second class.
    approved: float
    criteria: dict[CriterionName, Criterion]
    seconds: float


@dataclass(frozen=True, kw_only=True)
class StageComparison(Result):
    """A plain model and each way of mending it, judged on the same held-out rows."""

    view: ClassVar[str] = "mitigation.stages"

    criterion: CriterionName
    tolerance: float
    confidence: float
    approve_share: float | None
    training_rows: int
    test_rows: int
    trials: tuple[Trial, ...]
    #: Why the thresholds had to be fitted in sample, if they had.
    too_few: Message | None

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {"method": trial.method, "approved": trial.approved, "accuracy": trial.accuracy}
            | {name: found.value for name, found in trial.criteria.items()}
            for trial in self.trials
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.stages/1",
            "criterion": self.criterion,
            "tolerance": self.tolerance,
            "confidence": self.confidence,
            "approve_share": self.approve_share,
            "rows": {"training": self.training_rows, "test": self.test_rows},
            "methods": [
                {
                    "method": trial.method,
                    "accuracy": trial.accuracy,
                    "approved": trial.approved,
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
    approve_share: float | None = None,
    confidence: float = 0.95,
    test_size: float = 0.3,
    seed: int = 0,
) -> StageComparison:
    """Train a plain model and each kind of mitigation on one part of the data, and judge them all on the rest.

    Where the data is too thin for the thresholds' promise, they are fitted in sample, and the result says so.

    Parameters
    ----------
    X, y, groups
        Each person's features, outcome and group.
    estimator
        A classifier. Without one, logistic regression is used, and `FairLogisticRegression` is tried too.
    criterion, tolerance
        What to mend, and the widest gap allowed.
    direction
        ``approve`` if the second class is good for the person, ``flag`` if it is bad. Equal opportunity requires it.
    approve_share
        The share that you really approve, on which a gap depends. Every method is held to it; the reduction cannot
        be, and is left out. Without it, each model cuts its probability at 0.5.
    confidence
        The confidence of the intervals, and of the thresholds' promise.
    test_size, seed
        The share of rows that is held out, and what fixes them.

    Returns
    -------
    StageComparison

    Examples
    --------
    >>> rng = np.random.default_rng(0)
    >>> X, sex = rng.normal(size=(1000, 2)), rng.choice(["F", "M"], 1000)
    >>> found = compare_stages(X, X[:, 0] + rng.normal(size=1000) > 0, sex, tolerance=0.2, approve_share=0.3)
    >>> found.trials[0].method, found.trials[0].approved
    ('plain', 0.3)
    """
    given = {"tolerance": tolerance, "confidence": confidence, "test_size": test_size, "seed": seed}
    tolerance, confidence, test_size, seed = (LEARNING[name].checked(value) for name, value in given.items())
    if approve_share is not None:
        approve_share, direction = APPROVE_SHARE.checked(approve_share), direction or "approve"
    second = None if approve_share is None else approve_share if direction == "approve" else 1 - approve_share
    goal = training_goal(criterion, tolerance, direction)
    settings = AuditSettings(tolerance=tolerance, confidence=confidence)
    gaps = [
        name for name in criteria_judged([goal.criterion], of_score=False) if direction or not CRITERIA[name].is_ratio
    ]
    check_aligned(X=X, y=y, groups=groups)
    people, outcomes = labelled(groups), np.ravel(y)
    names = np.array(people.labels)[people.codes]
    train, test = train_test_split(np.arange(len(names)), test_size=test_size, random_state=seed)
    X_train, X_test = _safe_indexing(X, train), _safe_indexing(X, test)

    def trial(method: Method, model: Any) -> Trial:
        start = time.perf_counter()
        with config_context(enable_metadata_routing=False):
            if second is not None and isinstance(model, FairThresholds):
                model = _at_share(model, X_train, outcomes[train], names[train], second)
            else:
                model.fit(X_train, outcomes[train], **({} if method == "plain" else {"groups": names[train]}))
            seconds = time.perf_counter() - start
            decided = predictions(model, X_test, groups=names[test], ids=test) == model.classes_[1]
            if second is not None and not isinstance(model, FairThresholds):
                scores = scores_of(model, X_test)
                decided = scores >= cut_for(scores, second)
        actual = outcomes[test] == model.classes_[1]
        tally = tally_of(
            Labelled(people.labels, people.codes[test]), decided, actual, np.ones(len(test)), goal.direction
        )
        judged = judge(tally, settings, names=gaps, advise=False)
        approved = float((decided != (direction == "flag")).mean())
        return Trial(method, model, float((decided == actual).mean()), approved, judged, seconds)

    learner = LogisticRegression(max_iter=1000) if estimator is None else estimator
    trials = [trial("plain", clone(learner)), trial("reweighing", Reweighed(learner, seed=seed))]
    if estimator is None:
        trials.append(trial("logistic", FairLogisticRegression(criterion, tolerance=tolerance, direction=direction)))
    if second is None:
        reduction = FairReduction(learner, criterion, tolerance=tolerance, direction=direction, seed=seed)
        trials.append(trial("reduction", reduction))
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
        approve_share=approve_share,
        training_rows=len(train),
        test_rows=len(test),
        trials=tuple(trials),
        too_few=too_few,
    )


def _at_share(model: FairThresholds, X: Any, y: Any, groups: Any, share: float) -> FairThresholds:
    """The thresholds whose costs give the second class to about this share. The classifier is trained once."""
    rest, held = train_test_split(np.arange(len(y)), test_size=model.holdout, random_state=model.seed, stratify=y)
    classifier, X = clone(model.estimator).fit(_safe_indexing(X, rest), y[rest]), _safe_indexing(X, held)
    y = y[held]
    if CRITERIA[criterion_named(model.criterion)].needs == "decision":
        # Outcomes then only price the decisions, and rare ones leave few cuts worth making. These rise with the score.
        places = np.argsort(np.argsort(scores_of(classifier, X), kind="stable"))
        y = classifier.classes_[(places * _GOLDEN % 1 < places / len(places)).astype(int)]
    low, high, tried = -6.0, 6.0, []
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        found = clone(model).set_params(estimator=classifier, prefit=True, false_approval_cost=float(np.exp(middle)))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The classifier is nearly constant")
            excess = found.fit(X, y, groups[held]).decision_probability(X, groups[held]).mean() - share
        tried.append((abs(excess), found))
        low, high = (middle, high) if (excess > 0) == (model.direction == "approve") else (low, middle)
    nearest: FairThresholds = min(tried, key=lambda pair: pair[0])[1]
    return nearest
