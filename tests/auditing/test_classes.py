import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import evenhand
from evenhand import InputError
from tests.auditing import fair_systems

FLAGS = ["--group", "g", "--predicted", "p", "--actual", "a", "--count", "n"]


def audit(rows, **options):
    frame = pd.DataFrame(rows, columns=["g", "a", "p", "n"])
    return evenhand.audit_classes(frame, groups="g", predicted="p", count="n", **{"actual": "a", **options})


def right(group, n=3000):
    return [(group, name, name, n) for name in ("low", "mid", "high")]


def test_rates_are_those_of_scikit_learn():
    rng = np.random.default_rng(0)
    group, actual, weight = rng.integers(0, 3, 900), rng.integers(0, 4, 900), rng.uniform(0.5, 2, 900)
    predicted = np.where(rng.random(900) < 0.7, actual, rng.integers(0, 4, 900))
    found = evenhand.audit_classes(groups=group, predicted=predicted, actual=actual, weight=weight)
    for at, each in enumerate(found.breakdowns[0].groups):
        own = {"y_true": actual[group == at], "y_pred": predicted[group == at], "sample_weight": weight[group == at]}
        precision, recall, _, _ = metrics.precision_recall_fscore_support(**own)
        assert each.accuracy.value == pytest.approx(metrics.accuracy_score(**own))
        assert [rates.recall.value for rates in each.classes.values()] == pytest.approx(recall)
        assert [rates.precision.value for rates in each.classes.values()] == pytest.approx(precision)


def test_a_gap_in_one_class_fails_the_gate(run, tmp_path):
    rows = [*right("A"), *right("B")[:2], ("B", "high", "high", 2000), ("B", "high", "mid", 1000)]
    pd.DataFrame(rows, columns=list("gapn")).to_csv(path := tmp_path / "t.csv", index=False)
    done = run("classes", path, *FLAGS, "--require", "equal_opportunity", "--json")
    found = done.json["breakdowns"][0]["criteria"]["equal_opportunity"]
    assert (done.status, found["value"]) == (1, pytest.approx(1 / 3))
    assert found["clearest"] == {"part": "high", "higher": ["A"], "lower": ["B"]}
    assert "take “high” for “mid”" in run("classes", path, *FLAGS).out
    assert run("classes", path, *FLAGS, "--lang", "tr", "--report", tmp_path / "r.html").status == 0


def test_a_fair_classifier_is_met_and_seldom_accused():
    found = audit([*right("A"), *right("B")])
    assert {each.verdict for each in found.breakdowns[0].criteria.values()} == {"met"}
    assert max(fair_systems.accusations(fair_systems.classifier, 30, 3, tolerance=0).values()) <= 0.1


def test_face_analysis_finds_the_intersection():
    """The class to be guessed is a group too, so men and women rightly get different ones."""
    wrong = {("F", "dark"): 350, ("F", "light"): 50, ("M", "dark"): 100, ("M", "light"): 10}
    rows = [(sex, skin, guess, n if guess != sex else 1000 - n) for (sex, skin), n in wrong.items() for guess in "FM"]
    frame = pd.DataFrame(rows, columns=["sex", "skin", "guess", "n"])
    found = evenhand.audit_classes(frame, groups=["sex", "skin"], predicted="guess", actual="sex", count="n")
    assert found.breakdown("sex", "skin").criteria["accuracy_parity"].value == pytest.approx(0.34)
    assert found.breakdown("sex").criteria["demographic_parity"].reason == "class_is_group"
    assert "wrong more often for “sex = F · dark”" in found.summary().splitlines()[3] + found.summary().splitlines()[2]


@pytest.mark.parametrize(("actual", "predicted"), [(("Cat", "dog"), ("cat ", "DOG")), (("yes", "no"), ("1", "0"))])
def test_a_class_is_known_in_any_spelling(actual, predicted):
    found = audit([(group, a, p, 50) for group in "AB" for a, p in zip(actual, predicted, strict=True)])
    assert (len(found.classes), found.breakdowns[0].groups[0].accuracy.value) == (2, 1)


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        ([(g, a, p, 50) for g in "AB" for a, p in (("cat", "0"), ("dog", "1"))], "same way in both"),
        ([(g, a, p, 50) for g in "AB" for a, p in (("cat", "cat"), ("dog", "dogs"))], "“dog” and never “dogs”"),
        ([("AB"[n % 2], "cat", str(n / 7), 1) for n in range(50)], "evenhand.audit_amounts"),
    ],
)
def test_columns_that_hold_no_common_classes_are_refused(rows, said):
    with pytest.raises(InputError, match=said):
        audit(rows)


def test_what_is_missing_never_makes_a_pass():
    unanswered = audit([*right("A"), *right("B"), ("B", "low", None, 4000)])
    assert (unanswered.verdict("accuracy_parity"), unanswered.table.rows.left_out[0].people) == ("inconclusive", 4000)
    followed = audit([(g, a, p, 3000) for g in "AB" for a, p in (("low", "low"), (None, "high"))])
    assert followed.breakdowns[0].criteria["accuracy_parity"].reason == "actual_follows_class"
    assert audit([*right("A"), *right("B")[:2]]).verdict("equal_opportunity") == "inconclusive"


def test_a_rare_class_that_falls_unevenly_is_pointed_out():
    rows = [("A", 0, "free", 9600), ("A", 0, "jail", 400), ("B", 0, "free", 9950), ("B", 0, "jail", 50)]
    assert "clearly given “jail” more often" in audit(rows, actual=None).summary()


def test_repeated_rows_are_not_more_people():
    person = np.arange(20).repeat(50)
    table = {
        "who": person,
        "g": person % 2,
        "p": np.where(np.isin(person, [0, 2, 4]), "low", np.where(person < 12, "mid", "high")),
    }
    verdicts = [
        evenhand.audit_classes(table, groups="g", predicted="p", id=who).verdict("demographic_parity")
        for who in (None, "who")
    ]
    assert verdicts == ["violated", "inconclusive"]


def test_a_report_has_no_figure_of_a_few_people():
    found = audit([*right("A"), *right("B"), ("tiny", "low", "mid", 1), ("tiny", "low", "low", 2)], exact=True)
    assert found.verdict("accuracy_parity") == "violated"
    assert [text for text in (found.summary(), found.to_html()) if "66.7%" in text or "tiny" in text] == []
