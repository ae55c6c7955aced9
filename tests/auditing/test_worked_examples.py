import pytest

from evenhand.auditing._tradeoffs import implied_fpr
from tests.auditing.tables import LOANS, audit_matrices, audit_rates, audit_rows, criteria, group


def observed(audit):
    return {name for name, criterion in criteria(audit).items() if criterion.observed}


@pytest.mark.parametrize(
    ("label", "rates", "means"),
    [("A", (0.5, 0.5, 0.8, 0.2, 0.8, 0.8), (0.68, 0.32)), ("B", (0.32, 0.2, 0.5, 1 / 17, 0.8, 0.8), (0.5, 4 / 17))],
)
def test_loan_model_rates(label, rates, means):
    found = group(audit_matrices(LOANS), label)
    assert found.counts == LOANS[label]
    names = ("base_rate", "selection", "tpr", "fpr", "ppv", "accuracy")
    assert [found.rates[name].value for name in names] == pytest.approx(rates)
    assert (found.scores.positive_mean.value, found.scores.negative_mean.value) == pytest.approx(means)


def test_loan_model_criteria():
    audit = audit_matrices(LOANS)
    assert observed(audit) == {"predictive_parity", "calibration"}
    assert criteria(audit)["predictive_parity"].verdict == criteria(audit)["calibration"].verdict == "inconclusive"
    assert criteria(audit)["demographic_parity"].verdict == criteria(audit)["four_fifths"].verdict == "violated"
    assert criteria(audit)["equal_opportunity"].verdict == criteria(audit)["equalized_odds"].verdict == "violated"
    values = [criterion.value for criterion in criteria(audit).values()]
    assert values == pytest.approx([0.3, 0.4, 0.3, 0.3, 0, 0, 0.18, 0.32 - 4 / 17])
    assert observed(audit_matrices(LOANS, tolerance=0)) == {"predictive_parity", "calibration"}


def test_a_figure_exactly_on_the_limit_is_within_it():
    assert "four_fifths" in observed(audit_rates({"a": (50, 100), "b": (40, 100)}))
    assert "four_fifths" in observed(audit_rates({"a": (3, 5), "b": (3, 4)}))
    assert "demographic_parity" in observed(audit_rates({"a": (80, 100), "b": (75, 100)}))
    assert "positive_balance" in observed(audit_matrices(LOANS, tolerance=0.18))
    assert "positive_balance" not in observed(audit_matrices(LOANS, tolerance=0.179999))


def test_a_small_gap_can_break_four_fifths():
    found = criteria(audit_rates({"a": (10, 100), "b": (2, 100)}))
    assert (found["demographic_parity"].value, found["four_fifths"].value) == (0.08, 0.2)
    assert found["four_fifths"].observed is False


def test_only_predictive_parity_holds_beside_a():
    audit = audit_matrices({"A": LOANS["A"], "C": (24, 6, 16, 54)})
    rates = group(audit, "C").rates
    assert [rates[name].value for name in ("selection", "tpr", "fpr", "ppv", "accuracy")] == [0.3, 0.6, 0.1, 0.8, 0.78]
    assert observed(audit) - {"calibration"} == {"predictive_parity"}
    assert group(audit, "C").impact_ratio.value == 0.6


def test_a_calibrated_score():
    cells = [(0.7, 1, 21), (0.7, 0, 9), (0.1, 1, 7), (0.1, 0, 63)]
    audit = audit_rows("g s y n", [(g, *cell) for g in "ab" for cell in cells], score="s", approve_at=0.5, outcome="y")
    found = group(audit, "a")
    assert found.rates["base_rate"].value == 0.28
    assert (found.scores.positive_mean.value, found.scores.negative_mean.value) == pytest.approx((0.55, 0.175))
    assert criteria(audit)["calibration"].value == 0
    assert len(audit.scale.bands) == 2


def test_chouldechova_identity():
    assert implied_fpr(0.3, 0.6, 0.7) == pytest.approx(0.2)
    assert implied_fpr(0.5, 0.6, 0.7) == pytest.approx(7 / 15)


def test_impossibility_on_the_loan_model():
    found = audit_matrices(LOANS).breakdowns[0].trade_offs
    a, b = found.groups
    assert found.anchor == a.index
    assert (a.fpr_by_identity, b.fpr_by_identity) == pytest.approx((0.2, 1 / 17))
    assert b.ppv_under_equalized_odds == pytest.approx(32 / 49)
    assert b.fpr_under_equal_ppv == pytest.approx(32 / 68 * 0.25 * 0.8)
    assert ("equalized_odds", "predictive_parity") in found.conflicts
    for calibrated in (a, b):
        assert calibrated.kleinberg.left_side == pytest.approx(calibrated.kleinberg.y)


def test_no_conflict_at_equal_base_rates_and_fewer_under_perfect_prediction():
    assert audit_matrices({"a": (40, 10, 10, 40), "b": (30, 5, 20, 45)}).breakdowns[0].trade_offs.conflicts == ()
    perfect = audit_matrices({"a": (50, 0, 0, 50), "b": (20, 0, 0, 80)}, real_outcomes=True).breakdowns[0].trade_offs
    assert perfect.perfect_prediction
    assert ("equalized_odds", "predictive_parity") not in perfect.conflicts
    assert ("demographic_parity", "equalized_odds") in perfect.conflicts
