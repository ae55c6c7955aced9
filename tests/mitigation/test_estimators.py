import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.compose import make_column_transformer
from sklearn.exceptions import ConvergenceWarning
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.estimator_checks import parametrize_with_checks

from evenhand import InputError
from evenhand.mitigation import (
    FairLogisticRegression,
    FairReduction,
    FairThresholds,
    Reweighed,
    TooFewPeopleError,
    compare_stages,
    fairness_scorer,
)
from evenhand.mitigation._learning.lagrangian import Problem

CRITERIA = ["demographic_parity", "equal_opportunity", "equalized_odds"]


def gap(criterion, decisions, y, groups):
    rows = {"demographic_parity": [y >= 0], "equal_opportunity": [y == 1], "equalized_odds": [y == 1, y == 0]}
    return max(np.ptp([decisions[among & (groups == g)].mean() for g in set(groups)]) for among in rows[criterion])


class GroupsFromDigits:
    """scikit-learn's checks pass no groups, so a far decimal of each row stands in for one."""

    def __call__(self, X):
        table = X.toarray() if sparse.issparse(X) else np.asarray(X, dtype=float)
        return np.floor(np.nan_to_num(table.sum(axis=1), posinf=0) * 997) % 2

    def __repr__(self):
        # This is part of a test's name, which must be the same in every worker process.
        return "digits"


groups_from_digits = GroupsFromDigits()


def exemptions(estimator):
    reason = {
        FairReduction: "Repeated rows are people who need ids of their own, and the draws are random.",
        FairThresholds: "A repeated row can fall on both sides of the holdout; a weighted one cannot.",
    }.get(type(estimator))
    return {f"check_sample_weight_equivalence_on_{kind}_data": reason for kind in ("dense", "sparse") if reason}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [
        FairLogisticRegression(tolerance=0.3, group_column=groups_from_digits),
        FairReduction(tolerance=0.3, group_column=groups_from_digits),
        FairThresholds(tolerance=0.3, in_sample=True, group_column=groups_from_digits),
        Reweighed(group_column=groups_from_digits),
    ],
    expected_failed_checks=exemptions,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("criterion", CRITERIA)
def test_the_logistic_constraint_is_met_and_beats_a_coin(applicants, criterion):
    X, y, groups = applicants
    plain = LogisticRegression().fit(X, y).predict(X)
    model = FairLogisticRegression(criterion, direction="approve").fit(X, y, groups)
    assert gap(criterion, plain, y, groups) > 0.15
    assert gap(criterion, model.predict(X), y, groups) == pytest.approx(model.gap_)
    assert 0.03 < model.gap_ <= 0.05
    assert model.score(X, y) > 0.72


def test_a_slack_constraint_gives_plain_logistic_regression(applicants):
    X, y, groups = applicants
    weight = 1 + np.arange(len(y)) % 3
    plain = LogisticRegression(C=0.01, tol=1e-10).fit(X, y, sample_weight=weight)
    for features in (X, sparse.csr_array(X)):
        model = FairLogisticRegression(tolerance=0.9, C=0.01).fit(features, y, groups, weight)
        assert model.predict_proba(X) == pytest.approx(plain.predict_proba(X), abs=1e-4)


def test_the_logistic_fit_needs_no_scaling(applicants):
    X, y, groups = applicants
    wild = X * [1e5, 1, 300, 1e3] + [1e6, 0, 0, 50]
    scores = [FairLogisticRegression().fit(features, y, groups).score(features, y) for features in (X, wild)]
    assert scores[1] == pytest.approx(scores[0], abs=0.005)


def test_a_stronger_penalty_leaves_a_smaller_gap(applicants):
    gaps = [FairLogisticRegression(tolerance=0, strength=strength).fit(*applicants).gap_ for strength in (0.3, 3, 30)]
    assert gaps[0] > gaps[1] > gaps[2]
    assert gaps[2] < 0.03


@pytest.mark.parametrize("model", [FairLogisticRegression(), FairReduction(), FairThresholds(in_sample=True)])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_a_nearly_constant_classifier_says_so(model):
    # The one feature is the group itself, so parity leaves nothing to decide on.
    groups = np.arange(400) % 2
    y = groups * (np.arange(400) % 10 != 1)
    with pytest.warns(UserWarning, match="nearly constant"):
        model.fit(groups[:, None], y, groups)


def test_a_missed_constraint_is_never_silent(applicants):
    with pytest.warns(ConvergenceWarning, match="above the tolerance"):
        FairLogisticRegression("equalized_odds", tolerance=0, max_rounds=2).fit(*applicants)


@pytest.mark.parametrize("criterion", CRITERIA)
@pytest.mark.parametrize("learner", [None, DecisionTreeClassifier(max_depth=4, random_state=0)])
def test_the_reduction_meets_the_tolerance(applicants, criterion, learner):
    X, y, groups = applicants
    model = FairReduction(learner, criterion, direction="approve", tolerance=0.02, max_fits=25).fit(X, y, groups)
    chance = model.decision_probability(X)
    assert gap(criterion, chance, y, groups) <= 0.02 + 1e-7
    assert 1 - np.abs(chance - y).mean() > 0.72
    assert gap(criterion, model.predict(X), y, groups) < 0.07


def test_the_reduction_reaches_the_known_optimum(loans):
    # A tree on the group and the score can be any rule, so the best mixture is the best policy.
    X, y = np.column_stack([np.equal(loans["group"], "A"), loans["score"]]), np.array(loans["outcome"])
    model = FairReduction(DecisionTreeClassifier(), "tpr_parity", tolerance=0).fit(X, y, loans["group"])
    assert 1 - np.abs(model.decision_probability(X) - y).mean() == pytest.approx(0.74375)
    with pytest.raises(InputError, match="ids"):
        model.predict(X)
    assert 0 < model.predict(X, ids=loans["id"])[:50].mean() < 1


@pytest.mark.parametrize("wrapper", [Reweighed, lambda learner: FairReduction(learner, max_fits=8)])
def test_a_learner_without_sample_weight_is_resampled(applicants, wrapper):
    X, y, groups = (column[:1200] for column in applicants)
    learner = make_pipeline(StandardScaler(), KNeighborsClassifier(40))
    mended = wrapper(learner).fit(X, y, groups).predict(X)
    assert (
        gap("demographic_parity", mended, y, groups)
        < gap("demographic_parity", learner.fit(X, y).predict(X), y, groups) - 0.1
    )


@pytest.mark.parametrize(
    "model", [FairReduction(tolerance=0.01), FairThresholds(None, "equalized_odds", in_sample=True)]
)
def test_a_person_gets_the_same_decision_shuffled_or_alone(applicants, model):
    X, y, groups = applicants
    model.fit(X, y, groups)

    def call(method, rows):
        return method(X[rows], **({"groups": groups[rows]} if isinstance(model, FairThresholds) else {}))

    everybody, order = np.arange(len(y)), np.random.default_rng(0).permutation(len(y))
    decisions, chance = call(model.predict, everybody), call(model.decision_probability, everybody)
    by_lot = np.flatnonzero((chance > 0) & (chance < 1))
    assert len(by_lot) > 10
    assert (call(model.predict, order) == decisions[order]).all()
    assert [call(model.predict, [row])[0] for row in by_lot[:10]] == decisions[by_lot[:10]].tolist()


def test_thresholds_promise_by_default_and_name_an_unseen_group(applicants):
    X, y, groups = applicants
    with pytest.raises(TooFewPeopleError):
        FairThresholds().fit(X, y, groups)
    frozen = FrozenEstimator(GaussianNB().fit(X[:500], y[:500]))
    model = FairThresholds(frozen, tolerance=0.1, prefit=True).fit(X[500:], y[500:], groups[500:])
    assert model.mitigation_.policy.confidence == 0.95
    assert gap("demographic_parity", model.decision_probability(X[500:], groups[500:]), y[500:], groups[500:]) < 0.08
    with pytest.raises(InputError, match="no rule for the group “d”"):
        model.predict(X[:1], ["d"])


@pytest.mark.parametrize(
    "inner", [FairLogisticRegression(), FairReduction(max_fits=12), FairThresholds(in_sample=True)]
)
def test_a_grid_search_over_a_pipeline_routes_the_groups(applicants, inner):
    X, y, groups = applicants
    pipeline = make_pipeline(StandardScaler(), inner)
    grid = {f"{pipeline.steps[-1][0]}__tolerance": [0.6, 0.03]}
    with config_context(enable_metadata_routing=True):
        fairest = GridSearchCV(pipeline, grid, scoring=fairness_scorer("demographic_parity"), cv=2, error_score="raise")
        most_accurate = GridSearchCV(pipeline, grid, cv=2, error_score="raise")
        assert list(fairest.fit(X, y, groups=groups).best_params_.values()) == [0.03]
        assert list(most_accurate.fit(X, y, groups=groups).best_params_.values()) == [0.6]


@pytest.mark.parametrize("model", [FairLogisticRegression(), FairReduction(), FairThresholds(), Reweighed()])
def test_forgetting_the_groups_is_an_error(applicants, model):
    X, y, groups = applicants
    with pytest.raises(InputError, match="enable_metadata_routing"):
        model.fit(X, y)
    with pytest.raises(InputError, match="different indexes"):
        model.fit(pd.DataFrame(X), pd.Series(y), pd.Series(groups)[::-1])


def test_a_frame_with_text_reaches_the_wrapped_pipeline(applicants):
    X, y, groups = applicants
    frame = pd.DataFrame(X, columns=list("pqrs")).assign(region=groups)
    encoder = make_column_transformer((OneHotEncoder(), ["region"]), remainder="passthrough")
    labels = np.array(["no", "yes"])[y]
    with config_context(enable_metadata_routing=True):
        model = FairReduction(make_pipeline(encoder, LogisticRegression()), group_column="region").fit(frame, labels)
    assert gap("demographic_parity", model.predict(frame) == "yes", y, groups) < 0.07


def test_scorers_give_the_audits_figures(loans):
    X, y = np.array(loans["score"])[:, None], loans["outcome"]
    model = DecisionTreeClassifier().fit(X, y)
    expected = {"demographic_parity": -0.3, "tpr_parity": -0.3, "equalized_odds": -0.3, "predictive_parity": 0}
    for name, value in expected.items():
        assert fairness_scorer(name)(model, X, y, groups=loans["group"]) == pytest.approx(value)
    for direction, ratio in (("approve", 0.4), ("flag", 0.5 / 0.8)):
        assert fairness_scorer("four-fifths", direction=direction)(model, X, y, loans["group"]) == pytest.approx(ratio)
    with pytest.raises(InputError, match="direction"):
        fairness_scorer("four_fifths")


def test_an_undefined_gap_does_not_score_as_fair(loans):
    X = np.array(loans["score"])[:, None]
    model = DecisionTreeClassifier().fit(X, loans["outcome"])
    assert np.isnan(fairness_scorer("tpr_parity")(model, X, [1] * 100 + [0] * 100, loans["group"]))
    assert np.isnan(fairness_scorer("demographic_parity")(model, X, loans["outcome"], ["A"] * 200))


def test_scorers_stand_beside_scikit_learns(applicants):
    X, y, groups = applicants
    scoring = {"accuracy": "accuracy", "odds": fairness_scorer("equalized_odds")}
    with config_context(enable_metadata_routing=True):
        plain, fair = (
            cross_validate(model, X, y, scoring=scoring, params={"groups": groups}, cv=2, error_score="raise")
            for model in (LogisticRegression(), FairLogisticRegression("equalized_odds"))
        )
    assert fair["test_odds"].mean() > plain["test_odds"].mean() + 0.1


def test_one_call_compares_the_stages(applicants):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        result = compare_stages(*applicants)
    methods = {entry["method"]: entry for entry in result.to_dict()["methods"]}
    assert list(methods) == ["plain", "reweighing", "logistic", "reduction", "thresholds_in_sample"]
    plain, *mended = (entry["criteria"]["demographic_parity"]["value"] for entry in methods.values())
    assert max(mended) < plain - 0.1
    assert "too few to promise" in result.summary()
    assert "<svg" in result.to_html("tr")


def test_the_constraint_leaves_room_for_its_drift_on_new_rows(monkeypatch):
    def people(random, size):
        X, groups = random.normal(size=(size, 60)), random.integers(2, size=size)
        X[:, 0] += groups
        return X, (X[:, 0] + X[:, 1] + random.logistic(size=size) > 0.5).astype(int), groups

    def mean_true_gap():
        X, _, groups = people(np.random.default_rng(99), 50_000)
        samples = (people(np.random.default_rng(seed), 2000) for seed in range(12))
        models = [FairLogisticRegression(tolerance=0.05).fit(*sample) for sample in samples]
        assert max(model.gap_ for model in models) <= 0.05
        return np.mean([np.diff(np.bincount(groups, model.predict(X)) / np.bincount(groups)) for model in models])

    with_room = mean_true_gap()
    monkeypatch.setattr(Problem, "_drift", lambda *_: np.zeros((1, 2)))
    assert with_room < mean_true_gap() - 0.02


def test_the_constraint_is_met_with_too_many_features_to_whiten():
    random = np.random.default_rng(0)
    groups, signal = random.integers(2, size=3000), random.normal(size=3000)
    words = sparse.random_array((3000, 1200), density=0.005, random_state=random)
    X, y = sparse.hstack([words, (signal + groups)[:, None]]).tocsr(), signal + groups > 0.5
    decisions = FairLogisticRegression(tolerance=0.1).fit(X, y, groups=groups).predict(X)
    assert abs(decisions[groups == 1].mean() - decisions[groups == 0].mean()) <= 0.1
    assert (decisions == y).mean() > 0.7
