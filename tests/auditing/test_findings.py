"""Findings: one pair of groups each, in agreement with the verdicts."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import evenhand
from evenhand.auditing import implied_fpr, implied_ppv
from tests.auditing.tables import LOANS, audit_matrices, audit_rates, audit_rows

COMPAS = {"groups": ["race", "sex"], "score": "decile_score", "flag_at": 5, "outcome": "two_year_recid"}


def pairs(audit):
    return [(*finding.group, *finding.against) for finding in audit.findings if finding.gaps]


def test_compas_leads_with_the_comparison_that_everybody_knows(shared):
    audit = evenhand.audit(shared / "data/compas.csv", **COMPAS)
    assert pairs(audit)[:2] == [("African-American", "Caucasian"), ("Female", "Male")]
    assert [finding.group for finding in audit.findings].count(("African-American",)) == 1
    lead = audit.to_dict()["findings"][0]
    gaps = {gap["measure"]: gap for gap in lead["gaps"]}
    # ProPublica's counts: 805 of 1,795 and 349 of 1,488 were flagged, and did not reoffend.
    assert gaps["fpr"]["people"] == round(805 - 1795 * 349 / 1488) == 384
    assert gaps["fpr"]["difference"]["value"] == pytest.approx(805 / 1795 - 349 / 1488)
    assert gaps["fpr"]["criteria"] == ["equal_opportunity", "equalized_odds"]
    assert (lead["people"], len(lead["criteria"])) == (888, 6)


def test_the_comparison_is_the_reference_or_else_a_large_group_that_is_not_other():
    rates = {"Other": (2400, 3000), "A": (1400, 2000), "B": (700, 1000), "C": (300, 1000), "D": (60, 200)}
    assert pairs(audit_rates(rates))[:2] == [("C", "A"), ("D", "A")]
    assert pairs(audit_rates(rates, reference="g=B"))[:2] == [("C", "B"), ("D", "B")]
    assert pairs(audit_rates({"Other": (900, 1000), "A": (500, 1000)})) == [("A", "Other")]


def test_a_gap_that_lies_only_in_the_intersection_is_found_there():
    cells = {("a", "x"): 800, ("a", "y"): 200, ("b", "x"): 200, ("b", "y"): 800}
    rows = [(*cell, d, n) for cell, hits in cells.items() for d, n in ((1, hits), (0, 1000 - hits))]
    found = audit_rows("g h d n", rows, groups=["g", "h"], approved="d").findings
    assert {(finding.group, finding.people) for finding in found} == {(("a", "y"), 600), (("b", "x"), 600)}


def test_every_violated_attribute_is_a_finding(shared):
    audit = evenhand.audit(shared / "cases/two-violations.csv", groups=["race", "sex", "age"], approved="ok", count="n")
    assert pairs(audit) == [("Black", "White"), ("F", "M")]
    assert round(audit.findings[1].gaps[0].ratio.value, 2) == 0.66
    assert "“sex = F” people are approved less often" in audit.summary()


def test_a_score_that_is_equally_off_blames_no_group(shared):
    options = {"groups": "group", "score": "score", "flag_at": 0.5, "outcome": "outcome", "count": "n"}
    audit = evenhand.audit(shared / "cases/same-miscalibration.csv", **options)
    assert [(finding.group, finding.criteria) for finding in audit.findings] == [(None, ("calibration",))]
    assert "equally off for every group" in audit.summary()
    assert "“group = A”" not in audit.summary()


def test_of_two_groups_the_findings_interval_is_the_verdicts_even_with_weights():
    rows = [("a", 1, 3.0, 40), ("a", 0, 1.0, 400), ("b", 1, 2.0, 300), ("b", 0, 0.5, 300)]
    audit = audit_rows("g d w n", rows, approved="d", weight="w")
    gap, verdict = audit.findings[0].gaps[0].difference, audit.breakdowns[0].criteria["demographic_parity"]
    assert (gap.value, gap.low, gap.high) == pytest.approx((verdict.value, verdict.low, verdict.high))


def test_a_small_gap_that_is_a_large_ratio_is_told_as_one():
    audit = audit_rates({"a": (400, 10_000), "b": (200, 10_000)})
    assert "approved at 0.50 times the rate" in audit.summary()


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.integers(1, 400)] * 4), min_size=2, max_size=4), st.booleans())
def test_findings_agree_with_the_verdicts_however_the_table_is_coded(matrices, exact):
    kinds = [(1, 1), (1, 0), (0, 1), (0, 0)]
    rows = [(f"g{at}", *kind, n) for at, counts in enumerate(matrices) for kind, n in zip(kinds, counts, strict=True)]
    audit = audit_rows("g d y n", rows, approved="d", outcome="y", exact=exact, insist=True, real_outcomes=True)
    violated = {name for name, found in audit.breakdowns[0].criteria.items() if found.verdict == "violated"}
    clear = [finding for finding in audit.findings if finding.verdict == "violated"]
    assert {name for finding in clear for name in finding.criteria} == violated
    assert all(finding.gaps for finding in clear)
    assert len({frozenset((finding.group, finding.against)) for finding in clear}) == len(clear)
    for gap in (gap for finding in clear for gap in finding.gaps):
        assert abs(gap.difference.value) == pytest.approx(abs(gap.own.value - gap.other.value))
        assert gap.difference.low * gap.difference.high > 0

    def on_decisions(found):
        return {(f.group, gap.people) for f in found.findings for gap in f.gaps if gap.measure == "selection"}

    recoded = audit_rows("g d y n", rows, flagged="d=0", outcome="y=0", exact=exact, insist=True, real_outcomes=True)
    if "predictive_parity" not in violated and recoded.verdict("predictive_parity") != "violated" and clear:
        assert on_decisions(recoded) == on_decisions(audit)


def test_chouldechovas_identity_gives_each_groups_counted_rates():
    groups = audit_matrices(LOANS).breakdowns[0].groups
    base_rate, ppv, tpr, fpr = (
        np.array([g.rates[n].value for g in groups]) for n in ("base_rate", "ppv", "tpr", "fpr")
    )
    assert implied_fpr(base_rate, ppv, tpr) == pytest.approx(fpr)
    assert implied_ppv(base_rate, tpr, fpr) == pytest.approx(ppv)
