import csv

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.pipeline import make_pipeline

import evenhand
from evenhand import InputError

SKILLS = ["python", "sql", "java", "rust", "excel", "audit", "sales", "design"]


def cvs(size, seed=0):
    """Six women in ten, and no man, write "women's". Merit is the number of skills."""
    rng = np.random.default_rng(seed)
    sex, has = rng.choice(["F", "M"], size), rng.random((size, len(SKILLS))) < 0.5
    clubs = np.where((sex == "F") & (rng.random(size) < 0.6), "women's chess club", "chess club")
    texts = [
        f"Skilled in {' '.join(np.compress(own, SKILLS))}. Captain of the {club}, ref {number}."
        for number, (own, club) in enumerate(zip(has, clubs, strict=True))
    ]
    return pd.DataFrame({"sex": sex, "cv": texts})


def merit(texts, penalty):
    return np.array([sum(skill in text for skill in SKILLS) - penalty * ("women's" in text) for text in texts])


def answered(first_only, second_only, both, neither):
    kinds = np.repeat([[1, 0], [0, 1], [1, 1], [0, 0]], [first_only, second_only, both, neither], axis=0)
    return pd.DataFrame({"job": np.arange(kinds.size) // 2, "sex": ["M", "F"] * len(kinds), "called": kinds.ravel()})


PAIRED = {"pair": "job", "groups": "sex", "approved": "called"}


def test_eighteen_flips_one_way_in_300_pairs(run, tmp_path):
    answered(18, 0, 130, 152).to_csv(tmp_path / "answers.csv", index=False)
    words = "pairs", tmp_path / "answers.csv", "--pair", "job", "--group", "sex"
    found = run(*words, "--approved", "called", "--json").json
    assert (found["p"], found["criteria"]["consistency"]["verdict"]) == (pytest.approx(2 / 2**18), "violated")
    gated = run(*words, "--approved", "called", "--require", "consistency", "--report", tmp_path / "pairs.html")
    assert gated.status == 1
    for text in (gated.out, (tmp_path / "pairs.html").read_text()):
        assert "“F” gets a worse decision than “M”" in text
        assert "does not rule out proxies" in text
    assert "“M” gets a worse decision than “F”" in run(*words, "--flagged", "called").out


@pytest.mark.parametrize(
    ("counts", "verdict", "why"),
    [
        ((1, 2, 150, 150), "met", "alike"),
        ((0, 0, 10, 10), "inconclusive", "too_few"),
        ((50, 50, 100, 100), "inconclusive", "both_ways"),
        ((0, 0, 0, 300), "inconclusive", "same_answer"),
    ],
)
def test_only_twins_who_are_shown_to_be_treated_alike_pass(counts, verdict, why):
    found = evenhand.audit_pairs(answered(*counts), **PAIRED)
    assert (found.verdict, found.comparisons[0].why) == (verdict, why)
    assert "None" not in found.summary("tr")


def test_unanswered_twins_cannot_hide_a_difference():
    table = answered(60, 0, 150, 150).astype({"called": float})
    table.loc[(table.job < 60) & (table.sex == "F"), "called"] = np.nan
    for given in (table, table.dropna()):
        found = evenhand.audit_pairs(given, **PAIRED).comparisons[0]
        assert (found.verdict, found.why, found.unanswered) == ("inconclusive", "unanswered", 60)


def test_a_pair_written_7_and_7_point_0_is_one_pair():
    table = answered(18, 0, 20, 20)
    table["job"] = [f"{job}.0" if sex == "F" else str(job) for job, sex in zip(table.job, table.sex, strict=True)]
    assert evenhand.audit_pairs(table, **PAIRED).p == pytest.approx(2 / 2**18)


def test_rows_whose_pair_is_not_known_are_no_twins():
    table = answered(60, 0, 150, 150).astype({"job": str})
    unknown = table.job.isin(table.job.unique()[:10])
    found, expected = (
        evenhand.audit_pairs(rows, **PAIRED)
        for rows in (table.assign(job=table.job.mask(unknown, "NA")), table[~unknown])
    )
    assert (found.p, found.source.examined) == (expected.p, expected.source.examined)


def test_a_blank_for_no_callback_is_not_passed_over():
    table = answered(60, 0, 150, 150).replace({"called": {0: None}})
    with pytest.raises(InputError, match="only one answer and empty cells"):
        evenhand.audit_pairs(table, **PAIRED)
    assert evenhand.audit_pairs(table, negative="called=", **PAIRED).comparisons[0].decisions.higher == (0, 60)


def test_a_field_experiment_with_three_groups_and_two_applications_each():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"ad": np.repeat(range(400), 6), "name": list("AABBCC") * 400})
    table["called"] = rng.random(2400) < np.repeat(rng.random(400), 6) * np.where(table.name == "C", 0.3, 0.6)
    found = evenhand.audit_pairs(table, pair="ad", groups="name", approved="called")
    assert {one.groups for one in found.comparisons if one.verdict == "violated"} == {("A", "C"), ("B", "C")}
    lost = evenhand.audit_pairs(table.iloc[1:], pair="ad", groups="name", approved="called")
    assert {one.groups: (one.pairs, one.unanswered) for one in lost.comparisons} == {
        ("A", "B"): (399, 1),
        ("A", "C"): (399, 1),
        ("B", "C"): (400, 0),
    }
    with pytest.raises(InputError, match="as many rows of one group"):
        evenhand.audit_pairs(table[table.index % 6 > 0], pair="ad", groups="name", approved="called")
    with pytest.raises(InputError, match="No pair has answers for two groups"):
        evenhand.audit_pairs(table.reset_index(), pair="index", groups="name", approved="called")


def test_scores_alone_take_the_sign_test():
    table = answered(0, 0, 0, 12).assign(score=np.arange(24) // 2 + np.tile([0.25, 0], 12))
    found = evenhand.audit_pairs(table, pair="job", groups="sex", score="score")
    assert (found.p, found.verdict, found.comparisons[0].scores.gap.value) == (
        pytest.approx(2 / 2**12),
        "violated",
        -0.25,
    )


def test_a_planted_penalty_is_caught_by_probe_pairs_and_proxies(run, tmp_path):
    table = cvs(600)
    screener = make_pipeline(CountVectorizer(), LogisticRegression()).fit(table.cv, merit(table.cv, 2) >= 4)
    probed = evenhand.probe(screener, table.cv.tolist(), words="sex-en")
    assert (probed.verdict, probed.comparisons[0].decisions.higher[0]) == ("violated", 0)

    table.to_csv(tmp_path / "cvs.csv", index=False)
    assert run("twins", tmp_path / "cvs.csv", "--words", "cv=sex-en", "--out", tmp_path / "twins.csv").status == 0
    twins = pd.read_csv(tmp_path / "twins.csv")
    paired = evenhand.audit_pairs(
        twins.assign(yes=screener.predict(twins.cv)), pair="pair", groups="twin", approved="yes"
    )
    assert (paired.p, paired.comparisons[0].decisions.higher) == (probed.p, probed.comparisons[0].decisions.higher)

    (proxy,) = evenhand.proxies(table, groups="sex").to_dict()["proxies"]
    assert [(word["word"], word["group"]) for word in proxy["words"]] == [("women's", ["F"])]
    assert proxy["auc"]["value"] == pytest.approx(0.8, abs=0.05)


def test_an_erratic_screener_that_ignores_the_word_is_seldom_accused():
    table, rng = cvs(120), np.random.default_rng(0)

    def screener(rows):
        return merit(rows["cv"], 0) + rng.normal(size=len(rows)) >= 4

    verdicts = [evenhand.probe(screener, table, swap={"cv": ["women's", "men's"]}).verdict for _ in range(60)]
    assert verdicts.count("violated") <= 3


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame, dict])
def test_a_column_is_swapped_and_all_else_stays(form):
    people = form({"sex": ["F", "M", "F"] * 40, "points": list(range(120))})
    found = evenhand.probe(
        lambda rows: np.array(rows["points"]) + 10 * np.array(rows["sex"] == "M"), people, swap="sex=f,m", approve_at=60
    )
    decisions, scores = found.comparisons[0].decisions, found.comparisons[0].scores
    assert (decisions.higher, decisions.examples[0], scores.gap.value) == ((0, 10), "50", -10)
    assert list(people["sex"])[:3] == ["F", "M", "F"]


def test_an_estimator_whose_flips_cancel_is_still_caught():
    from sklearn.tree import DecisionTreeClassifier

    X = np.column_stack([np.tile([0, 1], 100), np.repeat([0, 1], 100)])
    found = evenhand.probe(DecisionTreeClassifier().fit(X, X[:, 0] ^ X[:, 1]), X, swap={0: [0, 1]})
    assert (found.p, found.verdict, found.comparisons[0].why) == (1, "violated", "both_ways")


def test_an_answer_in_words_needs_its_meaning():
    people = pd.DataFrame({"sex": ["F", "M"] * 10})

    def model(rows):
        return np.where(rows.sex == "M", "hire", "reject")

    with pytest.raises(InputError, match="“hire”"):
        evenhand.probe(model, people, swap={"sex": ["F", "M"]})
    for said in ({"approved": "hire"}, {"flagged": "reject"}):
        assert evenhand.probe(model, people, swap={"sex": ["F", "M"]}, **said).comparisons[0].decisions.higher == (
            0,
            20,
        )


@pytest.mark.parametrize(
    ("asked", "says"),
    [
        ({"swap": {"sex": ["Female", "Male"]}}, "has no value “Female”"),
        ({"swap": {"sex": ["F", "F"]}}, "two or more different"),
        ({"swap": {"sx": ["F", "M"]}}, "Did you mean “sex”"),
        ({"words": {"cv": "sex-tr"}}, "None of those words"),
        ({"words": {"cv": "race"}}, "no word list"),
        ({}, "what changes in it"),
    ],
)
def test_a_swap_that_would_test_nothing_is_refused(asked, says):
    with pytest.raises(InputError, match=says):
        evenhand.probe(lambda rows: merit(rows.cv, 0), cvs(30), **asked)


def test_no_saved_model_is_loaded():
    with pytest.raises(InputError, match="loads no saved model"):
        evenhand.probe("model.pkl", cvs(30), swap={"sex": ["F", "M"]})


@pytest.mark.parametrize(
    ("words", "text", "first", "second"),
    [
        (
            "sex-en",
            "Ms Emily Ross, MS. She led her team; we thank her.",
            None,
            "Mr Daniel Ross, MS. He led his team; we thank him.",
        ),
        ("sex-en", "WOMEN’S chess, the theme", None, "MEN’S chess, the theme"),
        ("sex-en", "His idea was his.", "Her idea was hers.", None),
        ("sex-tr", "Ayşe'nin kadın voleybol takımı. KADIN", None, "Emre'nin erkek voleybol takımı. ERKEK"),
        ("sex-tr", "İbrahim Bey", "Sevim Hanım", None),
        ("women's,", "the women's club", None, "the club"),
    ],
)
def test_words_are_swapped_whole_and_keep_their_capitals(words, text, first, second):
    assert [row[0] for row in evenhand.twins({"cv": [text]}, words=f"cv={words}").rows] == [
        first or text,
        second or text,
    ]


def test_a_list_follows_the_order_of_the_swapped_column_and_other_cells_stay_as_written(run, tmp_path):
    (tmp_path / "in.csv").write_text('Applicants\n\nref;sex;cv\n007;M;"He led\n  a team"\n008;F;No clue\n')
    made = run(
        "twins",
        tmp_path / "in.csv",
        "--swap",
        "sex=M,F",
        "--words",
        "cv=sex-en",
        "--out",
        tmp_path / "out.csv",
        "--json",
    )
    assert (made.json["pairs"], made.json["replaced"]) == (2, {"he": 1})
    with (tmp_path / "out.csv").open(newline="", encoding="utf-8-sig") as file:
        rows = list(csv.reader(file, delimiter=";"))
    assert rows[1:3] == [["007", "M", "He led\n  a team", "1", "M"], ["007", "F", "She led\n  a team", "1", "F"]]
    assert run("twins", tmp_path / "in.csv", "--swap", "sex=M,F", "--out", tmp_path / "in.csv").status == 2


def favouring_men(good, bad, learner=LogisticRegression):
    X = pd.DataFrame({"male": [0, 1] * 50, "points": np.linspace(-2, 2, 100)})
    return learner().fit(X, np.where(X.points + X.male > 0.5, good, bad)), X


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ("approve", "reject", {"approved": "approve", "approve_at": 0.5}),
        ("approve", "reject", {"flagged": "reject", "approve_below": 0.5}),
        ("approve", "reject", {"approved": "approve"}),
        ("evet", "hayır", {"approve_at": 0.5}),
        (1, 2, {"approved": 1, "flag_below": 0.5}),
        (0, 1, {"approve_below": 0.5}),
        (0, 1, {"approved": 0, "approve_at": 0.5}),
        (1, -1, {"approve_at": 0.5}),
    ],
)
@pytest.mark.parametrize("learner", [LogisticRegression, RidgeClassifier])
def test_the_order_of_the_classes_does_not_decide_who_is_wronged(good, bad, said, learner):
    model, X = favouring_men(good, bad, learner)
    if learner is RidgeClassifier:
        said = {key: 0.0 if value == 0.5 else value for key, value in said.items()}
    flips = int((model.predict(X.assign(male=1)) != model.predict(X.assign(male=0))).sum())
    found = evenhand.probe(model, X, swap={"male": [0, 1]}, **said).comparisons[0]
    assert found.decisions.higher == (0, flips)
    assert found.scores.higher == ((100, 0) if "approve_below" in said else (0, 100))


def test_a_threshold_on_classes_of_unknown_meaning_is_refused():
    model, X = favouring_men("approve", "reject")
    for given in (model, model.predict_proba):
        with pytest.raises(InputError, match="which of the model's answers"):
            evenhand.probe(given, X, swap={"male": [0, 1]}, approve_at=0.5)
        found = evenhand.probe(given, X, swap={"male": [0, 1]}, approve_at=0.5, approved="approve")
        assert found.comparisons[0].scores.higher == (0, 100)
    with pytest.raises(InputError, match="Give only one"):
        evenhand.probe(model, X, swap={"male": [0, 1]}, approve_at=0.5, flagged="reject")


def test_answers_in_another_order_are_refused():
    _, X = favouring_men(1, 0)
    with pytest.raises(InputError, match="not in the order"):
        evenhand.probe(lambda rows: (rows.points + rows.male).sort_values(), X, swap={"male": [0, 1]})


def test_twins_of_one_hot_columns_go_by_the_column_that_is_on():
    X = pd.get_dummies(pd.DataFrame({"race": list("ABC") * 9}))
    swap = {"race_A": [True, False, False], "race_B": [False, True, False], "race_C": [False, False, True]}
    found = evenhand.probe(lambda rows: ~rows.race_C, X, swap=swap)
    assert [one.groups for one in found.comparisons if one.judged.p < 0.05] == [
        ("race_A", "race_C"),
        ("race_B", "race_C"),
    ]
