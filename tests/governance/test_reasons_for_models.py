import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from evenhand import InputError
from evenhand.governance.reasons import linear_scorecard, notices, reasons

NUMBERS = ["income", "debts", "years"]
ASKED = {"id": "who", "approve_at": 0.5, "appeal": "Write to us."}


@pytest.fixture(scope="module")
def people():
    rng, size = np.random.default_rng(0), 36
    table = pd.DataFrame(
        {
            "who": [f"P{number}" for number in range(size)],
            "income": rng.integers(15_000, 90_000, size),
            "debts": rng.integers(0, 6, size),
            "years": rng.gamma(3, 2, size).round(1),
            "home": pd.Categorical(rng.choice(["own", "rent", "other"], size)),
        }
    )
    merit = (
        table.income / 15_000 - 0.7 * table.debts * (table.years < 7) + (table.home == "own") + rng.normal(size=size)
    )
    return table, (merit > 2.2).astype(int)


def pipeline(learner):
    return make_pipeline(make_column_transformer((StandardScaler(), NUMBERS), (OneHotEncoder(), ["home"])), learner)


def fitted(kind, people):
    if kind == "lightgbm":
        model = pytest.importorskip(kind).LGBMClassifier(n_estimators=15, min_child_samples=4, n_jobs=1, verbose=-1)
    elif kind == "xgboost":
        model = pytest.importorskip(kind).XGBClassifier(n_estimators=15, enable_categorical=True, n_jobs=1)
    else:
        learners = {"logistic": LogisticRegression(), "forest": RandomForestClassifier(7, random_state=0)}
        model = pipeline(learners[kind])
    return model.fit(people[0].drop(columns="who"), people[1])


def worst(model, table):
    return int(model.predict_proba(table.drop(columns="who"))[:, 1].argmin())


def points(result):
    return [float(part.points) for part in result.contributions]


def test_a_pipelines_notice_gives_raw_values_and_its_scorecards_shortfalls(people):
    table, model = people[0], fitted("logistic", people)
    row = worst(model, table)
    result = reasons(model, table, person=f"P{row}", names={"income": "Yearly income"}, **ASKED)
    assert f"Yearly income: your value, {table.income[row]:,}, was too low." in result.summary()
    encoded = model[0].transform(table)
    by_hand = model[1].coef_[0] * (encoded[row] - encoded.mean(axis=0))
    assert points(result) == pytest.approx([*by_hand[:3], by_hand[3:].sum()])
    assert result.to_dict()["score"] == pytest.approx(model.predict_proba(table)[row, 1])


def test_a_bare_model_gets_its_scorecards_reasons(people):
    table = people[0].assign(income=people[0].income / 1000)
    model = LogisticRegression().fit(table[NUMBERS], people[1])
    by_card = notices(linear_scorecard(model, approve_at=0.5, appeal="Write to us."), table, id="who")
    assert (
        notices(model, table, **ASKED).to_frame().drop(columns="score").equals(by_card.to_frame().drop(columns="score"))
    )


@pytest.mark.filterwarnings("ignore")
def test_contributions_match_the_shap_package(people):
    shap = pytest.importorskip("shap")
    X = people[0][NUMBERS].to_numpy(float)
    model = HistGradientBoostingClassifier(max_iter=20, min_samples_leaf=4).fit(X, people[1])
    row = int(model.decision_function(X).argmin())
    result = reasons(model, X, values=dict(enumerate(X[row])), approve_at=0.5, appeal="Write.", against="average")
    theirs = shap.TreeExplainer(model, X, feature_perturbation="interventional").shap_values(X[row])
    assert (result.method, points(result)) == ("shapley", pytest.approx(theirs, abs=1e-5))


def test_contributions_match_every_order_enumerated_and_sampling_comes_close():
    from itertools import permutations

    def score(rows):
        return rows[:, 0] * rows[:, 1] * rows[:, 2] + np.maximum(rows[:, 3], rows[:, 4]) + rows[:, 0]

    X = np.random.default_rng(1).normal(size=(40, 5))
    row, by_hand = int(score(X).argmin()), np.zeros(5)
    for order in permutations(range(5)):
        mixed = X.copy()
        for column in order:
            before, mixed[:, column] = score(mixed).mean(), X[row, column]
            by_hand[column] += (score(mixed).mean() - before) / 120
    asked = {"values": dict(enumerate(X[row])), "approve_at": 0, "appeal": "Write.", "against": "average"}
    assert points(reasons(score, X, **asked)) == pytest.approx(by_hand)
    sampled = reasons(score, X, evaluations=1000, **asked)
    assert (sampled.method, sum(points(sampled))) == ("sampled_shapley", pytest.approx(by_hand.sum()))
    assert points(sampled) == pytest.approx(by_hand, abs=0.1 * np.abs(by_hand).max())


@pytest.mark.parametrize("kind", ["logistic", "forest", "lightgbm", "xgboost"])
def test_every_suggested_change_flips_the_models_own_decision(kind, people):
    table, model = people[0], fitted(kind, people)
    found = notices(model, table, changeable=["income=up", "debts=down", "home"], **ASKED)
    refused = model.predict(table.drop(columns="who")) == 0
    assert [notice.person for notice in found.notices] == table.who[refused].tolist()
    changed = table.set_index("who")[refused].copy()
    for notice in found.notices:
        assert float(notice.base) + sum(points(notice)) == pytest.approx(float(notice.total), abs=1e-5)
        for one in notice.to_dict()["change"]:
            changed.loc[notice.person, one["column"]] = one["to"]
    assert model.predict(changed).all()
    assert (changed.income.to_numpy() >= table.income[refused]).all()
    assert changed.years.tolist() == table.years[refused].tolist()


def test_the_change_is_the_least_that_brute_force_finds(people):
    table, model = people[0], fitted("logistic", people)
    incomes = np.arange(15_000, table.income.max(), 100)
    for notice in notices(model, table, changeable="income", **ASKED).notices[:6]:
        own = table[table.who == notice.person]
        enough = incomes[model.predict(own.loc[own.index.repeat(len(incomes))].assign(income=incomes)) == 1]
        assert [float(one.to) for one in notice.change] == pytest.approx(enough[:1], abs=200)


@pytest.mark.parametrize(
    "form", [pl.from_pandas, pa.table, lambda t: t.to_dict("list"), lambda t: t.to_dict("records")]
)
def test_a_function_gets_rows_in_the_callers_own_form(form, people):
    table, model = people[0], fitted("logistic", people)
    given = form(table)

    def score(rows):
        assert type(rows) is type(given)
        return model.predict_proba(rows.to_pandas() if hasattr(rows, "to_pandas") else pd.DataFrame(rows))

    asked = {"person": f"P{worst(model, table)}", "changeable": ["income", "debts", "home"], **ASKED}
    ours, expected = reasons(score, given, **asked), reasons(model, table, **asked)
    assert (ours.change, ours.reasons[0].wording) == (expected.change, expected.reasons[0].wording)


def test_without_a_column_of_ids_people_go_by_index_or_position(people):
    table, model = people[0], fitted("logistic", people)
    row, asked = worst(model, table), ASKED | {"id": None}
    expected = points(reasons(model, table, person=f"P{row}", **ASKED))
    assert points(reasons(model, table.set_index("who"), person=f"P{row}", **asked)) == expected

    def by_position(rows):
        return points(reasons(LogisticRegression().fit(rows, people[1]), rows, person=row, **asked))

    assert by_position(pl.from_pandas(table[NUMBERS])) == pytest.approx(by_position(table[NUMBERS]), rel=1e-3)


def test_a_flag_is_the_refusal(people):
    table = people[0]
    risk = pipeline(LogisticRegression()).fit(table.drop(columns="who"), 1 - people[1])
    flagged = notices(risk, table, id="who", flag_at=0.5, appeal="Write to us.").to_frame().drop(columns="score")
    assert flagged.equals(notices(fitted("logistic", people), table, **ASKED).to_frame().drop(columns="score"))


@pytest.mark.parametrize(
    ("changes", "says"),
    [
        ({"approve_at": None}, "how the model's score decides"),
        ({"approve_at": 50}, "between 0 and 1"),
        ({"changeable": "home=up"}, "no up or down"),
        ({"changeable": "incme"}, "Did you mean “income”"),
        ({"protected": "income"}, "protected attribute: “income”"),
        ({"protected": "home", "changeable": "home"}, "Nobody can be told"),
    ],
)
def test_bad_input_names_the_cause(changes, says, people):
    with pytest.raises(InputError, match=says):
        notices(fitted("logistic", people), people[0], **ASKED | changes)


def test_the_same_people_are_refused_however_the_classes_are_named(people):
    table, good = people
    asked = {"id": "who", "appeal": "Write to us.", "changeable": "income=up"}

    def letters(y, **said):
        found = notices(pipeline(LogisticRegression()).fit(table.drop(columns="who"), y), table, **asked, **said)
        assert "was not approved" in found.notices[0].summary()
        return found.to_frame().drop(columns="score")

    expected, words = letters(good, approve_at=0.5), np.where(good, "approve", "reject")
    assert expected.change.str.match(r"income = \d+$").any()
    assert letters(1 - good, approve_below=0.5).equals(expected)
    assert letters(words, approved="approve", approve_at=0.5).equals(expected)
    with pytest.raises(InputError, match="which of the model's answers"):
        letters(words, approve_at=0.5)


def test_other_peoples_empty_cells_do_not_hide_that_a_value_was_too_low():
    table = pd.DataFrame({"income": [*range(10, 40), *[np.nan] * 10]})
    found = reasons(lambda rows: rows.income.fillna(25), table, person=0, approve_at=20, appeal="Write to us.")
    assert "was too low" in found.summary()
