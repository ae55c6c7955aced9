import json
import tomllib
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, strategies as st

from evenhand.errors import InputError
from evenhand.governance.reasons import linear_scorecard, notices, read_scorecard, reasons

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
CARD, PEOPLE = EXAMPLES / "scorecard.toml", EXAMPLES / "applicants.csv"
P7 = ("--id", "applicant", "--person", "P7")


def card(*factors, **entries):
    return {"appeal": "Write to us.", "factor": list(factors)} | (entries or {"approve_at": 0})


def linear(column, weight, average, **more):
    return {"column": column, "weight": weight, "average": average, **more}


def ranked(result):
    return [(reason.wording.text(), reason.shortfall) for reason in result.reasons]


def test_the_example_worked_by_hand(run):
    # The 16 applicants average 50 points for income, -6 for late payments and 24.375 for time in the job.
    found = run("reasons", CARD, PEOPLE, *P7, "--json").json
    assert (found["refused"], found["score"], found["against"], found["averaged"]) == (True, 140, "average", 16)
    assert [(each["columns"], each["shortfall"]) for each in found["reasons"]] == [
        (["income"], 21),
        (["months_employed"], 19.375),
        (["late_payments"], 18),
    ]


def test_the_notice_gives_values_and_the_appeal_but_not_the_model(run, tmp_path):
    shown = run("reasons", CARD, PEOPLE, *P7, "--report", tmp_path / "notice.html")
    for text in (shown.out, (tmp_path / "notice.html").read_text()):
        assert "Yearly income: your value, 29,000, was too low." in text
        assert "Too many recent late payments (Late payments in two years: 2)." in text
        assert "appeals@bank.example" in text
        assert "Housing" not in text
        assert "Shortfall" not in text
    assert "Shortfall" in run("reasons", CARD, PEOPLE, *P7, "--workings").out


def test_the_notice_in_turkish_uses_the_scorecards_own_turkish(run):
    shown = run("reasons", CARD, PEOPLE, *P7, "--lang", "tr").out
    assert "Yıllık gelir" in shown
    assert "29.000" in shown
    assert "60 gün içinde" in shown
    assert (
        run("reasons", CARD, PEOPLE, *P7, "--json", "--lang", "tr").out
        == run("reasons", CARD, PEOPLE, *P7, "--json").out
    )


def test_an_empty_value_is_not_called_too_short():
    assert "No information was given on: Months" in reasons(CARD, PEOPLE, id="applicant", person="P10").summary()


def test_someone_who_passed_gets_no_reasons():
    result = reasons(CARD, PEOPLE, id="applicant", person="p1")
    assert (result.refused, result.reasons) == (False, ())
    assert "does not refuse" in result.summary()


def test_typed_values_a_frame_and_json_give_the_same_reasons(run, tmp_path):
    expected = ranked(reasons(CARD, PEOPLE, id="applicant", person="P7"))
    typed = ["Income=29000", "late payments=2", "months_employed=6", "housing= OWN"]
    (tmp_path / "card.json").write_text(json.dumps(tomllib.loads(CARD.read_text())))
    assert ranked(reasons(tmp_path / "card.json", PEOPLE, values=typed)) == expected
    assert ranked(reasons(CARD, pd.read_csv(PEOPLE), id="applicant", person="P7")) == expected
    flags = [word for value in typed for word in ("--value", value)]
    assert run("reasons", CARD, PEOPLE, *flags, "--json").json["score"] == 140


def test_a_score_exactly_at_the_threshold_passes():
    exact = card(linear("a", 0.1, 9), linear("b", 0.7, 9), approve_at=0.8)
    assert not reasons(exact, values={"a": 1, "b": 1}).refused


@pytest.mark.parametrize("text", ["0.69", "0.68999999999999989998", "0.6899999999999998"])
def test_a_spreadsheets_noise_moves_nobody_from_the_threshold(text):
    assert reasons(card(linear("a", 1, 9), approve_at=0.69), values={"a": text}).refused is False


def test_under_a_flag_more_points_count_against_the_person():
    risk = card(linear("arrears", 2, 1), linear("savings", -1, 5), linear("age", 1, 3), flag_at=5)
    result = reasons(risk, values={"arrears": 3, "savings": 0, "age": 1})
    assert ranked(result) == [("savings", 5), ("arrears", 4)]
    assert "savings: your value, 0, was too low" in result.summary()
    assert "arrears: your value, 3, was too high" in result.summary()


def test_above_average_everywhere_and_still_refused():
    people = pd.DataFrame({"a": [0] * 30 + [10] * 10 + [9], "b": [0] * 30 + [10] * 10 + [4]}).reset_index()
    selective = card({"column": "a", "weight": 1}, {"column": "b", "weight": 1}, approve_at=18)
    result = reasons(selective, people, id="index", person=40)
    assert (result.against, ranked(result)) == ("marginal", [("b", 6), ("a", 1)])
    with pytest.raises(InputError, match="on no factor"):
        reasons(selective, people, id="index", person=40, against="average")


def test_the_best_points_serve_only_when_asked_for():
    bands = [{"up_to": 25, "points": 1}, {"below": 40, "points": 4}, {"points": 9}]
    points = card({"column": "x", "bands": bands}, {"column": "y", "points": {"NA": 0, "F": 6}}, approve_at=12)
    shortfalls = {x: ranked(reasons(points, values={"x": x, "y": "NA"}, against="best")) for x in (25, 25.5, 40)}
    assert shortfalls == {25: [("x", 8), ("y", 6)], 25.5: [("y", 6), ("x", 5)], 40: [("y", 6)]}
    with pytest.raises(InputError, match="Regulation B does not name"):
        reasons(points, values={"x": 25, "y": "NA"})


def test_the_second_benchmark_is_those_who_only_just_passed():
    # Ten pass narrowly on "a". The ninety who pass easily do so on "b", and would make that the first reason.
    people = pd.DataFrame({"a": [1] + [0] * 900 + [10] * 10 + [2] * 90, "b": [1] + [0] * 910 + [30] * 90}).reset_index()
    selective = card({"column": "a", "weight": 1}, {"column": "b", "weight": 1}, approve_at=10)
    result = reasons(selective, people, id="index", person=0)
    assert (result.against, result.averaged, ranked(result)) == ("marginal", 10, [("a", 9)])
    assert ranked(reasons(selective, people, id="index", person=0, against="passed"))[0] == ("b", 26)


def test_columns_with_one_reason_count_as_one_and_at_most_four_are_given():
    factors = [linear(name, 1, 3) for name in "abcde"] + [linear(name, 1, 2, reason="Debts") for name in "xy"]
    result = reasons(card(*factors, approve_at=10), values=dict.fromkeys("abcdexy", 0))
    assert ranked(result) == [("Debts", 4), ("a", 3), ("b", 3), ("c", 3)]


@given(st.lists(st.tuples(*[st.integers(-9, 9)] * 3), min_size=1, max_size=6))
def test_shortfalls_add_up_to_the_distance_from_the_benchmark(rows):
    theirs, own = (sum(row[0] * row[at] for row in rows) for at in (1, 2))
    factors = [linear(f"x{at}", weight, average) for at, (weight, average, _) in enumerate(rows)]
    result = reasons(card(*factors, approve_at=theirs), values={f"x{at}": row[2] for at, row in enumerate(rows)})
    assert result.refused == bool(result.reasons) == (own < theirs)
    assert sum(part.shortfall or 0 for part in result.contributions) == max(theirs - own, 0)


def test_a_fitted_logistic_model_agrees_with_scikit_learn():
    from sklearn.linear_model import LogisticRegression

    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(60, 3)), columns=["a", "b", "c"])
    model = LogisticRegression().fit(people, people.a - people.b + rng.normal(size=60) > -1)
    scorecard = linear_scorecard(model, approve_at=0.5, appeal="Write to us.")
    chances = model.predict_proba(people)[:, 1]
    for row in np.argsort(chances)[[0, 1, -1]]:
        found = reasons(scorecard, people.reset_index(), id="index", person=row).to_dict()
        assert (found["score"], found["refused"]) == (pytest.approx(chances[row]), chances[row] < 0.5)
        if found["refused"]:
            assert found["reasons"][0]["reason"] == (model.coef_[0] * (people.mean() - people.iloc[row])).idxmax()


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize(
    ("name", "options", "is_linear"),
    [
        ("SGDClassifier", {"loss": "modified_huber", "random_state": 0}, False),
        ("SVC", {"kernel": "linear", "probability": True, "random_state": 0}, False),
        ("PoissonRegressor", {}, False),
        ("LinearSVC", {}, False),
        ("SGDClassifier", {"loss": "log_loss", "random_state": 0}, True),
        ("Ridge", {}, True),
    ],
)
def test_a_linear_scorecard_agrees_with_its_model_or_is_refused(name, options, is_linear):
    from sklearn import linear_model, svm

    rng = np.random.default_rng(0)
    people = pd.DataFrame(rng.normal(size=(80, 3)), columns=["a", "b", "c"])
    model = (getattr(linear_model, name, None) or getattr(svm, name))(**options)
    model.fit(people, (people.a - people.b + rng.normal(size=80) > -0.3).astype(int))
    if not is_linear:
        with pytest.raises(InputError, match=r"its own predictions|margin of 0"):
            linear_scorecard(model, approve_at=0.5)
        return
    found = notices(linear_scorecard(model, approve_at=0.5, appeal="Write."), people.reset_index(), id="index")
    assert [int(notice.person) for notice in found.notices] == np.flatnonzero(model.predict(people) < 0.5).tolist()


def test_the_least_change_on_a_scorecard_is_worked_by_hand():
    def change(*changeable):
        return reasons(CARD, PEOPLE, id="applicant", person="P7", changeable=changeable).to_dict()["change"]

    # P7 is 40 points short. A thousand of income is a point, three years in the job add 30, and a late payment is 12.
    assert change("income") == [{"column": "income", "from": 29000, "to": 69000}]
    assert {one["column"]: one["to"] for one in change("months_employed=up", "late_payments=down")} == {
        "months_employed": 36,
        "late_payments": 1,
    }
    assert change("late_payments") == change("income=down") == []


@pytest.mark.parametrize("column", ["sex", "Applicant Age", "maritalStatus", "race_Black", "Cinsiyet", "yaş"])
def test_a_protected_reason_stops_the_notice_until_it_is_allowed(column):
    biased = card(linear(column, 5, 1), linear("account_age", 1, 2), approve_at=6)
    with pytest.raises(InputError, match=f"protected attribute: “{column}”"):
        reasons(biased, values={column: 0, "account_age": 0})
    assert ranked(reasons(biased, values={column: 0, "account_age": 0}, allow=column))[0] == (column, 5)
    assert ranked(reasons(biased, values={column: 1, "account_age": 0})) == [("account_age", 2)]
    with pytest.raises(InputError, match="“account_age”"):
        reasons(biased, values={column: 1, "account_age": 0}, protected="account_age")


def test_notices_are_each_persons_own():
    found = notices(CARD, PEOPLE, id="applicant")
    singly = [reasons(CARD, PEOPLE, id="applicant", person=f"P{number}") for number in range(1, 17)]
    assert [notice.to_dict() for notice in found.notices] == [one.to_dict() for one in singly if one.refused]
    assert found.to_html().count("Your reference") == len(found.notices) > 1
    with pytest.raises(InputError, match=r"line \d+ .* empty or repeated"):
        notices(CARD, PEOPLE, id="housing")


def test_the_average_leaves_out_empty_values_and_refuses_unlisted_ones(tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE.read_text() + "P17,NA,0,5,own\nP18,1000,0,5,\n")
    result = reasons(CARD, tmp_path / "people.csv", id="applicant", person="P7", missing="NA")
    assert (result.averaged, result.reasons[0].shortfall) == (16, Fraction(21))
    assert "2 rows lack a value" in str(result.notes[-1])
    with pytest.raises(InputError, match=r"“NA” is not a number \(line 18 .*`missing"):
        reasons(CARD, tmp_path / "people.csv", id="applicant", person="P7")
    (tmp_path / "people.csv").write_text(PEOPLE.read_text() + "P17,1000,0,5,boat\n")
    with pytest.raises(InputError, match=r"line 18 .* no points for “boat”"):
        reasons(CARD, tmp_path / "people.csv", id="applicant", person="P7")


@pytest.mark.parametrize(
    ("scorecard", "says"),
    [
        (card({"column": "a", "wieght": 1}), "Did you mean “weight”"),
        (card({"column": "a", "weight": "1"}), "must be a number"),
        (card({"column": "a", "weight": float("nan")}), "must be a number"),
        (card({"column": "a", "weight": 1, "points": {"x": 1}}), "exactly one of"),
        (card({"column": "a", "bands": [{"below": 5, "points": 1}, {"below": 2, "points": 1}]}), "ascending"),
        (card({"column": "a", "points": {"x": 1, "X": 2}}), "each value once"),
        (card(linear("a", 1, 1), linear("A", 1, 1)), "twice"),
        (card(linear("a", 1, 1), approve_at=50, logistic=True), "probability"),
        (card(linear("a", 1, 1), approve_at=1, flag_at=1), "exactly one of"),
        (card(linear("a", 1, 1), format="evenhand.scorecard/2"), "Upgrade"),
        (card(), "at least one"),
    ],
)
def test_a_faulty_scorecard_is_refused(scorecard, says):
    with pytest.raises(InputError, match=says):
        read_scorecard(scorecard)


@pytest.mark.parametrize(
    ("words", "says"),
    [
        ((PEOPLE,), "--person"),
        ((PEOPLE, "--id", "applicant", "--person", "P99"), "Nobody has “P99”"),
        ((PEOPLE, "--id", "housing", "--person", "own"), "More than one row"),
        ((PEOPLE, *P7, "--against", "best"), "has best points"),
        ((PEOPLE, *P7, "--report", PEOPLE), "one of the inputs"),
        (("--value", "income=1"), "“late_payments”"),
        (
            ("--value=income=1", "--value=late_payments=", "--value=months_employed=1", "--value=housing=own"),
            "if_empty",
        ),
        (("--value=income=1", "--value=late_payments=1", "--value=months_employed=1", "--value=housing=rnt"), "“rent”"),
        (
            ("--value=income=1", "--value=late_payments=1", "--value=months_employed=1", "--value=housing=own"),
            "nobody to compare",
        ),
    ],
)
def test_bad_input_names_the_cause(run, words, says):
    refused = run("reasons", CARD, *words)
    assert (refused.status, refused.out) == (2, "")
    assert says in refused.err


def test_no_route_of_appeal_is_invented():
    silent = {"approve_at": 1, "factor": [linear("a", 1, 2)]}
    with pytest.raises(InputError, match="how to appeal"):
        reasons(silent, values={"a": 0})
    assert "&lt;b&gt;Call us" in reasons(silent, values={"a": 0}, appeal="<b>Call us").to_html()


def test_the_command_writes_notices_for_a_mail_merge_and_as_pages(run, tmp_path):
    words = "notices", CARD, PEOPLE, "--id", "applicant", "--changeable", "income=up"
    assert run(*words, "--out", tmp_path / "letters.csv", "--pages", tmp_path / "pages").status == 0
    letters = pd.read_csv(tmp_path / "letters.csv", index_col="person")
    assert letters.reason_1["P7"] == "Yearly income: your value, 29,000, was too low."
    assert "Yearly income at 69,000 instead of 29,000" in letters.change["P7"]
    assert {page.stem for page in (tmp_path / "pages").iterdir()} == set(letters.index)
    stopped = run(*words, "--protected", "late_payments", "--out", tmp_path / "other.csv")
    assert (stopped.status, (tmp_path / "other.csv").exists()) == (2, False)
