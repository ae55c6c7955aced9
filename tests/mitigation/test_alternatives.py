import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

import evenhand
from evenhand import InputError
from evenhand.mitigation import compare_stages

AIM = {"approve_share": 0.3, "budget": 0.02}


def population(size, seed=0, apart=1.0):
    """Hours differ by sex, and say a little about the outcome. Skill says much, and does not differ."""
    rng = np.random.default_rng(seed)
    sex = rng.choice(["F", "M"], size)
    X = pd.DataFrame({"skill": rng.normal(size=size), "hours": rng.normal(size=size) + apart * (sex == "M")})
    return X, (2 * X.skill + 0.7 * X.hours + rng.logistic(size=size) > 0.5).astype(int), sex


def ratio(approved, sex):
    rates = pd.Series(approved).groupby(sex).mean()
    return rates.min() / rates.max()


def learner(kind):
    if kind == "lightgbm":
        return pytest.importorskip(kind).LGBMClassifier(n_estimators=40, num_leaves=6, n_jobs=1, verbose=-1)
    if kind == "xgboost":
        return pytest.importorskip(kind).XGBClassifier(n_estimators=25, max_depth=2, n_jobs=1)
    return {
        "pipeline": make_pipeline(StandardScaler(), LogisticRegression()),
        "margin": LinearSVC(),
        "bayes": GaussianNB(),
    }[kind]


@pytest.mark.parametrize("kind", ["pipeline", "margin", "bayes", "lightgbm", "xgboost"])
def test_what_is_confirmed_holds_for_new_people(kind):
    X, y, sex = population(12_000)
    found = evenhand.alternatives(learner(kind), X, y, groups=sex, **AIM)
    plain = learner(kind).fit(X, y)
    X, y, sex = population(30_000, seed=1)
    before = plain.predict_proba(X)[:, 1] if hasattr(plain, "predict_proba") else plain.decision_function(X)
    approved, confirmed = found.model.predict(X), found.confirmed
    assert approved.mean() == pytest.approx(0.3, abs=0.02)
    assert confirmed.standing.ratio.low < ratio(approved, sex) < confirmed.standing.ratio.high
    assert ratio(approved, sex) > ratio(before >= np.quantile(before, 0.7), sex) + 0.1
    assert roc_auc_score(y, before) - roc_auc_score(y, found.predict_proba(X)[:, 1]) < 0.025
    assert found.to_frame().chosen.sum() == 1


def test_the_recorded_weights_rebuild_the_alternative():
    X, y, sex = population(12_000)
    found = evenhand.alternatives(LogisticRegression(), X, y, groups=sex, **AIM)
    weights = [found.confirmed.candidate.weights[group][outcome] for group, outcome in zip(sex, y, strict=True)]
    rebuilt = LogisticRegression().fit(X, y, sample_weight=weights)
    assert rebuilt.predict_proba(X) == pytest.approx(found.predict_proba(X), abs=0.06)


def test_nothing_is_confirmed_where_nothing_is_better():
    # With one column, every model ranks people alike. With no difference, there is no gap to close.
    X, y, sex = population(2000)
    found = [evenhand.alternatives(LogisticRegression(), X[["hours"]], y, groups=sex, **AIM)]
    for seed in range(12):
        X, y, sex = population(1200, seed, apart=0)
        found.append(evenhand.alternatives(LogisticRegression(), X, y, groups=sex, tries=2, **AIM))
    assert [one.confirmed for one in found] == [None] * 13
    assert "Nothing better was confirmed" in found[0].summary()
    assert found[-1].model.predict(X).mean() == pytest.approx(0.3, abs=0.03)


def test_a_gain_that_leans_on_a_strong_proxy_is_flagged():
    X, y, sex = population(12_000)
    X["title"] = np.random.default_rng(2).normal(size=len(y)) + 3 * (sex == "M")
    found = evenhand.alternatives(LogisticRegression(), X, y, groups=sex, **AIM)
    assert [one.column for one in found.leans_on] == ["title"]
    assert "The gain leans on “title”" in found.to_html()


def test_the_group_may_be_a_column_only_if_the_model_drops_it():
    X, y, sex = population(2000)
    X["male"] = (sex == "M").astype(float)
    for given in (X, X.to_numpy(), sparse.csr_array(X.to_numpy())):
        with pytest.raises(InputError, match="is the group itself"):
            evenhand.alternatives(LogisticRegression(), given, y, groups=sex, **AIM)
    blind = make_pipeline(make_column_transformer(("passthrough", ["skill", "hours"])), LogisticRegression())
    model = evenhand.alternatives(blind, X, y, groups=sex, **AIM).model
    assert (model.predict_proba(X) == model.predict_proba(X.assign(male=1 - X.male))).all()


def test_the_command_trains_its_own_model_however_the_outcome_is_coded(run, tmp_path):
    X, y, sex = population(8000)
    table = X.round(2).assign(
        id=range(len(y)), age=y, unused=np.nan, sex=sex, repaid=y, defaulted=1 - y, declined=(X.skill < 0.5).astype(int)
    )
    table.to_csv(tmp_path / "loans.csv", index=False)
    words = "alternatives", tmp_path / "loans.csv", "--group", "sex", "--budget", "0.03", "--tries", "2"
    found = run(*words, "--outcome", "repaid", "--approved", "declined=0", "--ignore", "defaulted", "--json").json
    assert found["alternative"]["ratio"]["value"] > found["baseline"]["ratio"]["value"] + 0.05
    assert found["approve_share"] == pytest.approx(1 - table.declined.mean())
    assert (
        run(*words, "--outcome", "defaulted", "--flagged", "declined", "--ignore", "repaid", "--json").json["tried"]
        == found["tried"]
    )
    assert "defaulted=0" in run(*words, "--outcome", "defaulted", "--approve-share", "0.3").err
    assert "protected too: “age”" in str(found["notes"])
    leaking = run(*words, "--outcome", "repaid", "--approve-share", "0.3")
    assert (leaking.status, "records it" in leaking.err) == (2, True)


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"approve_share": 24}, "write 0.24"),
        ({"y": np.tile(["good", "bad"], 200)}, "y must be 1"),
        ({"groups": np.arange(400)}, "groups of at least"),
        ({"estimator": StandardScaler()}, "classifier"),
    ],
)
def test_bad_input_names_the_cause(changes, says):
    X, y, sex = population(400)
    with pytest.raises(InputError, match=says):
        evenhand.alternatives(**{"estimator": LogisticRegression(), "X": X, "y": y, "groups": sex} | AIM | changes)


def test_stages_are_compared_at_the_share_that_is_really_approved():
    # Nearly everybody repays, so a cut of 0.5 approves nearly everybody, and hides the gap.
    X, _, sex = population(6000)
    y = (2 * X.skill + 1.2 * X.hours + np.random.default_rng(3).logistic(size=6000) > -5).astype(int)
    found = compare_stages(X, y, sex, estimator=LogisticRegression(), approve_share=0.4)
    assert [trial.approved for trial in found.trials] == pytest.approx([0.4] * 3, abs=0.04)
    assert found.to_frame().four_fifths[0] < 0.7
    assert "is “No mitigation”" not in found.summary()


@pytest.mark.parametrize("ages", [1, 3])
def test_a_proxy_that_is_spread_over_one_hot_columns_is_flagged(ages):
    X, y, sex = population(16_000)
    rng = np.random.default_rng(2)
    job = rng.integers(0, 5, len(y)) + 5 * ((sex == "M") != (rng.random(len(y)) < 0.08))
    X = pd.get_dummies(X.assign(job=job, town=rng.integers(0, 3, len(y))), columns=["job", "town"])
    groups = pd.DataFrame({"sex": sex, "age": rng.integers(0, ages, len(y))})
    found = evenhand.alternatives(LogisticRegression(), X, y, groups=groups, **AIM)
    assert [one.column for one in found.leans_on] == ["job_0 … job_9"]


def test_the_command_writes_each_rows_training_weight(run, tmp_path):
    X, y, sex = population(6000, apart=2)
    table = X.assign(sex=sex, default=1 - y)
    table.loc[0, "sex"] = None
    table.to_csv(tmp_path / "loans.csv", index=False)
    words = "alternatives", tmp_path / "loans.csv", "--group", "sex", "--outcome", "default=0", "--approve-share", "0.3"
    found = run(*words, "--budget", "0.05", "--tries", "2", "--out", tmp_path / "weighted.csv", "--json").json
    (weights,) = (one["weights"] for one in found["tried"] if one["chosen"] and one["strength"])
    written = pd.read_csv(tmp_path / "weighted.csv")
    expected = [weights[group][outcome] for group, outcome in zip(sex, y, strict=True)]
    assert written.training_weight.tolist() == pytest.approx([1, *expected[1:]])
    assert run(*words, "--out", tmp_path / "loans.csv").status == 2
