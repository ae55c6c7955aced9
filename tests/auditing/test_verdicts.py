import html
import json

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.proportion import proportion_confint

import evenhand
from tests.auditing.tables import LOANS, audit_matrices, audit_rates, audit_rows, criteria, group


def parity(rates, **options):
    return criteria(audit_rates(rates, **options))["demographic_parity"]


def test_the_same_gap_is_inconclusive_in_a_few_people_and_violated_in_many():
    assert parity({"a": (1, 2), "b": (2, 2)}).verdict == "inconclusive"
    assert parity({"a": (500, 1000), "b": (1000, 1000)}).verdict == "violated"
    assert parity({"a": (5000, 10000), "b": (5050, 10000)}).verdict == "met"


def test_none_of_three_is_not_certainly_zero():
    rate = group(audit_rates({"a": (0, 3), "b": (2, 3)}), "a").rates["selection"]
    assert (rate.value, rate.low, rate.high) == pytest.approx((0, 0, 0.561), abs=5e-4)


def test_an_unknown_group_is_shown_but_not_compared():
    audit = evenhand.audit({"g": ["a", "a", "b", None], "d": [1, 1, 1, 0]}, groups="g", approved="d")
    document = audit.to_dict()["breakdowns"][0]
    assert [(found["group"], found["n"]) for found in document["groups"]] == [(["a"], 2), (["b"], 1), ([None], 1)]
    assert document["criteria"]["demographic_parity"]["value"] == 0


def test_a_group_without_positives_has_no_tpr_and_the_criterion_is_never_met():
    big = (4000, 1000, 1000, 4000)
    two = audit_matrices({"a": big, "b": (0, 1000, 0, 4000)})
    assert (group(two, "b").rates["tpr"].value, group(two, "b").rates["tpr"].reason) == (None, "no_actual_positives")
    assert (criteria(two)["equal_opportunity"].verdict, criteria(two)["equal_opportunity"].value) == ("undefined", None)
    assert criteria(two)["equalized_odds"].verdict == "inconclusive"

    three = criteria(audit_matrices({"a": big, "b": (0, 1000, 0, 4000), "c": big}))["equal_opportunity"]
    assert (three.verdict, three.value, three.observed, three.lacking) == (
        "inconclusive",
        0,
        None,
        {1: "no_actual_positives"},
    )
    assert (
        criteria(audit_matrices({"a": big, "b": (0, 1, 0, 4), "c": big[::-1][1:] + big[:1]}))[
            "equal_opportunity"
        ].verdict
        == "violated"
    )


def test_nobody_is_approved():
    audit = audit_matrices({"a": (0, 0, 5, 5), "b": (0, 0, 4, 6)})
    assert criteria(audit)["demographic_parity"].value == 0
    assert criteria(audit)["four_fifths"].verdict == criteria(audit)["predictive_parity"].verdict == "undefined"
    assert group(audit, "b").impact_ratio.value is group(audit, "b").rates["ppv"].value is None


@pytest.mark.parametrize(
    ("direction", "seen", "known", "unknown"), [("approved", 1, "ppv", "npv"), ("flagged", 0, "npv", "ppv")]
)
def test_outcomes_known_for_one_decision_give_no_error_rates(direction, seen, known, unknown):
    rows = [
        (g, *cell)
        for g in "ab"
        for cell in [(seen, seen, 0.9, 30), (seen, 1 - seen, 0.9, 10), (1 - seen, None, 0.1, 60)]
    ]
    audit = audit_rows("g d y s n", rows, outcome="y", score="s", **{direction: "d"})
    found = group(audit, "a")
    assert (found.n, found.rates["favourable"].value, found.rates[known].value) == (100, 0.4, 0.75)
    for name in ("tpr", "fpr", "fnr", "base_rate", "accuracy", unknown):
        assert (found.rates[name].value, found.rates[name].reason) == (None, "outcomes_follow_decision")
    assert found.scores.auc.value is None
    assert criteria(audit)["equalized_odds"].verdict == criteria(audit)["positive_balance"].verdict == "undefined"


def test_a_tiny_group_is_not_the_reference():
    audit = audit_rates({"big": (30, 60), "other": (20, 50), "tiny": (2, 2)})
    assert (group(audit, "big").impact_ratio.value, group(audit, "tiny").impact_ratio.value) == (1, 2)
    assert group(audit, "tiny").impact_ratio.low < 1
    assert group(audit_rates({"a": (1, 4), "b": (2, 2)}), "b").impact_ratio.value == 1


def test_a_chosen_reference_changes_only_the_ratios():
    plain, chosen = audit_matrices(LOANS), audit_matrices(LOANS, reference="G=b")
    assert group(chosen, "A").impact_ratio.value == 2.5
    assert criteria(chosen) == criteria(plain)
    assert chosen.breakdowns[0].trade_offs == plain.breakdowns[0].trade_offs


def test_one_group_has_rates_but_no_gap():
    audit = audit_matrices({"A": LOANS["A"]})
    assert group(audit, "A").rates["tpr"].value == 0.8
    assert [name for name, found in criteria(audit).items() if found.verdict != "undefined"] == ["calibration"]


def test_without_an_outcome_only_parity_and_four_fifths_are_judged():
    found = criteria(audit_rates({"a": (50, 100), "b": (20, 100)}))
    assert [name for name in found if found[name].reason != "no_outcome"] == ["demographic_parity", "four_fifths"]


def test_rare_approvals_take_the_verdict_of_four_fifths():
    audit = audit_rates({"a": (2000, 100_000), "b": (1000, 100_000)})
    found = criteria(audit)["demographic_parity"]
    assert (found.value, found.observed, found.verdict, found.follows_four_fifths) == (0.01, True, "violated", True)
    assert "that rule's verdict applies" in html.unescape(audit.to_html())
    assert parity({"a": (20, 1000), "b": (10, 1000)}).verdict == "inconclusive"
    assert parity({"a": (2000, 100_000), "b": (1000, 100_000)}, flagged="d").verdict == "met"


def test_a_tiny_group_that_keeps_a_verdict_open_is_named_and_can_be_left_out():
    rates = {"large": (5000, 10000), "larger": (10000, 20000), "tiny": (1, 3)}
    assert parity(rates).held_open_by == (2,)
    assert "“tiny”" in audit_rates(rates, min_shown=1).summary()
    without = audit_rates(rates, min_group=10, min_shown=1)
    assert criteria(without)["demographic_parity"].verdict == "met"
    assert (group(without, "tiny").compared, group(without, "tiny").n) == (False, 3)
    assert "under 10 people: “tiny”" in without.summary()
    assert parity({"a": (50, 100), "b": (50, 100), "tiny": (1, 3)}).held_open_by == ()


@pytest.mark.parametrize(("hits", "settles_as"), [(49, "met"), (42, "violated")])
def test_the_people_needed_do_settle_it_and_far_fewer_do_not(hits, settles_as):
    needed = parity({"a": (50, 100), "b": (hits, 100)}).people_needed

    def verdict(times):
        return parity({"a": (50 * times, 100 * times), "b": (hits * times, 100 * times)}).verdict

    assert (verdict(-(-needed // 200)), verdict(int(needed * 0.75) // 200)) == (settles_as, "inconclusive")


def test_weights_use_the_effective_sample_size():
    rng = np.random.default_rng(0)
    weight, decided = rng.lognormal(0, 1, 400), rng.random(400) < 0.4
    table = {"g": ["a"] * 400, "d": decided, "w": weight}
    found = group(evenhand.audit(table, groups="g", approved="d", weight="w"), "a")
    rate, size = np.average(decided, weights=weight), weight.sum() ** 2 / (weight**2).sum()
    selection = found.rates["selection"]
    assert (found.n, found.effective_n, selection.value) == pytest.approx((400, size, rate))
    assert (selection.low, selection.high) == pytest.approx(proportion_confint(rate * size, size, method="wilson"))


def test_large_weights_do_not_make_a_few_people_into_many():
    table = {"g": list("aabb"), "d": [1, 0, 1, 1], "w": [1000.0] * 4}
    assert (
        criteria(evenhand.audit(table, groups="g", approved="d", weight="w"))["demographic_parity"].verdict
        == "inconclusive"
    )


@pytest.mark.parametrize("stretch", [lambda p: p, lambda p: 300 + 550 * p, lambda p: 1e6 + p])
def test_continuous_scores_match_direct_computation(stretch):
    rng = np.random.default_rng(3)
    member = rng.random(30_000) < 0.4
    risk = rng.beta(2 + member, 3)
    outcome, score = rng.random(30_000) < risk, stretch(risk)
    table = {"g": np.where(member, "b", "a"), "s": score, "y": outcome}
    audit = evenhand.audit(table, groups="g", score="s", flag_at=stretch(0.5), outcome="y")
    assert group(audit, "b").scores.auc.value == pytest.approx(roc_auc_score(outcome[member], score[member]), abs=1e-4)
    gap = score[member & outcome].mean() - score[~member & outcome].mean()
    assert criteria(audit)["positive_balance"].value == pytest.approx(
        gap / (1 if score.max() <= 1 else np.ptp(score)), abs=1e-6
    )
    assert criteria(audit)["calibration"].verdict != "violated"
    bands = np.sum(
        [[point.outcome_rate.total for point in found.scores.calibration] for found in audit.breakdowns[0].groups],
        axis=0,
    )
    assert bands == pytest.approx([3000] * 10, rel=0.05)


def test_a_score_that_overstates_one_groups_risk_is_not_calibrated():
    rows = [("a", 0.6, 1, 600), ("a", 0.6, 0, 400), ("b", 0.6, 1, 400), ("b", 0.6, 0, 600)]
    found = criteria(audit_rows("g s y n", rows, score="s", flag_at=0.5, outcome="y"))["calibration"]
    assert (found.value, found.verdict, found.clearest.higher) == (0.2, "violated", 1)


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"tolerance": 5}, "write 0.05"),
        ({"tolerance": float("nan")}, "needs a number"),
        ({"confidence": 95}, "write 0.95"),
        ({"min_group": 0}, "at least 1"),
        ({"require": "equal odds"}, "equalized_odds"),
        ({"reference": "A"}, "then =, then its value"),
        ({"reference": "g=Z"}, "“A” or “B”"),
        ({"outcome_words": "repaid"}, "two phrases"),
    ],
)
def test_bad_settings_name_the_remedy(options, remedy):
    with pytest.raises(evenhand.InputError, match=remedy):
        audit_matrices(LOANS, **options)


def test_settings_from_numpy_and_tiny_weights_still_give_json():
    rows = [("a", 1, 1e-200, 5), ("a", 0, 1e-200, 5), ("b", 1, 1.0, 5)]
    audit = audit_rows("g d w n", rows, approved="d", weight="w", tolerance=np.float32(0.05))
    assert json.loads(json.dumps(audit.to_dict(), allow_nan=False))["settings"]["tolerance"] == 0.05
