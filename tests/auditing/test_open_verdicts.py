"""No verdict rests on a label that names nobody, or on an outcome that may be the wrong way round."""

import pytest

from evenhand import audit, audit_amounts, audit_classes
from evenhand.errors import InputError
from evenhand.explaining import thresholds
from tests.auditing.tables import audit_rows, criteria

UNSTATED = ["Unknown", "Not stated", "Prefer not to say", "Bilinmiyor", "BELİRTİLMEDİ", "N/A", "No answer"]


def approved(*groups):
    return [(name, ok, n) for name, yes, no in groups for ok, n in ((1, yes), (0, no))]


@pytest.mark.parametrize("label", [*UNSTATED, None])
def test_a_word_for_unknown_hides_no_more_than_an_empty_cell(label):
    # Were those refused among them all B, and those approved all A, the ratio would be 0.23 / 0.73.
    rows = approved(("A", 5000, 5000), ("B", 5000, 5000), (label, 8600, 11_400))
    found = criteria(audit_rows("g ok n", rows, approved="ok"))["four_fifths"]
    assert (found.verdict, found.reason) == ("inconclusive", "unknown_group")
    alone = audit_rows("g ok n", approved(("A", 5000, 5000), (label, 5000, 5000)), approved="ok")
    assert {criteria(alone)[name].reason for name in ("four_fifths", "demographic_parity")} == {"one_group"}
    pay = {"g": ["A", "A", label, label], "pay": [99, 101] * 2, "n": [500] * 4}
    assert (
        audit_amounts(pay, groups="g", amount="pay", better="higher", count="n").verdict("mean_parity") == "undefined"
    )


@pytest.mark.parametrize(("label", "verdict"), [("NA", "met"), ("None", "met"), ("Not married", "met")])
def test_other_labels_are_names(label, verdict):
    rows = approved(("A", 5000, 5000), (label, 5000, 5000))
    assert criteria(audit_rows("g ok n", rows, approved="ok"))["four_fifths"].verdict == verdict


def test_those_who_did_not_say_can_fare_worse_but_are_no_reference():
    worse, better = (
        audit_rows("g ok n", approved(("A", 500, 500), ("B", 490, 510), ("Not stated", yes, 1000 - yes)), approved="ok")
        for yes in (100, 900)
    )
    assert (worse.findings[0].group, criteria(worse)["four_fifths"].verdict) == (("Not stated",), "violated")
    (found,) = better.breakdowns
    assert found.groups[found.reference].group == ("A",)


@pytest.mark.parametrize(
    ("column", "labels"),
    [("sex", ["F", "M", "NA"]), ("race", ["White", "Black", "NA"]), ("race", ["W", "B", "Did not disclose"])],
)
def test_a_legal_table_takes_no_such_word_for_a_category(column, labels):
    with pytest.raises(InputError, match=f"{labels[2]}.*`missing"):
        audit({column: labels, "d": [1, 0, 1]}, groups=column, approved="d", profile="ll144")


def weak(in_b):
    """Half are approved, whatever their outcome, but for B's people without it."""
    shares = {("A", 1): 50, ("A", 0): 50, ("B", 1): 50, ("B", 0): in_b}
    return [(g, y, ok, 100 * (share if ok else 100 - share)) for (g, y), share in shares.items() for ok in (0, 1)]


@pytest.mark.parametrize(("outcome", "as_named"), [("y", "met"), ("y=0", "violated")])
def test_a_verdict_that_turns_on_a_doubtful_outcome_is_withheld(outcome, as_named, tmp_path):
    # The decision runs the right way if, and only if, B's people with the outcome are approved more often.
    wrong, right = (weak(60), weak(40)) if outcome == "y" else (weak(40), weak(60))
    options = {"approved": "ok", "outcome": outcome}
    doubted = audit_rows("g y ok n", wrong, **options)
    found = criteria(doubted)
    assert (found["equal_opportunity"].reason, found["equalized_odds"].verdict) == ("outcome_reversed", "violated")
    doubted.save_report(tmp_path / "report.html")
    assert "wrong way round" in (tmp_path / "report.html").read_text()
    for sound in (audit_rows("g y ok n", right, **options), audit_rows("g y ok n", wrong, insist=True, **options)):
        assert criteria(sound)["equal_opportunity"].verdict == as_named


def test_a_useless_model_that_is_fair_either_way_passes():
    rows = [(g, y, ok, 5000 + 200 * (y != ok)) for g in "AB" for y in (0, 1) for ok in (0, 1)]
    assert criteria(audit_rows("g y ok n", rows, approved="ok", outcome="y"))["equal_opportunity"].verdict == "met"


@pytest.mark.parametrize(
    ("deciding", "name"),
    [("approved", "two_year_recid"), ("approved", "is_fraud"), ("flagged", "repaid"), ("flagged", "geri ödedi")],
)
def test_a_name_settles_what_a_useless_model_cannot(deciding, name):
    def table(in_b):
        return dict(zip(["g", name, "ok", "n"], zip(*weak(in_b), strict=True), strict=True))

    options = {"groups": "g", deciding: "ok", "count": "n"}
    with pytest.raises(InputError, match=f"{name}=0"):
        audit(table(50), outcome=name, **options)
    audit(table(50), outcome=f"{name}=0", **options)
    audit(table(40), outcome=name, **options)


@pytest.mark.parametrize(("score", "outcome"), [("pd", None), ("s", "default")])
def test_a_direction_alone_is_checked_against_names(score, outcome):
    table = {"g": list("AABB"), score: [0.1, 0.2, 0.1, 0.2], "default": [0, 1, 0, 1]}
    options = {"groups": "g", "score": score, "outcome": outcome}
    with pytest.raises(InputError, match="sounds like"):
        thresholds(table, direction="approve", **options)
    thresholds(table, direction="flag", **options)
    thresholds(table, direction="approve", insist=True, **options)


@pytest.mark.parametrize(("in_b", "verdict"), [(100, "inconclusive"), (380, "met")])
def test_a_rare_class_that_is_very_uneven_is_not_met(in_b, verdict):
    table = {"g": list("AABB"), "tier": ["top", "rest"] * 2, "n": [400, 9600, in_b, 10_000 - in_b]}
    assert audit_classes(table, groups="g", predicted="tier", count="n").verdict("demographic_parity") == verdict
