"""A fair system can pass, and an unfair one cannot pass on what is unknown."""

import numpy as np
import pytest

from evenhand.errors import InputError
from evenhand.explaining import thresholds
from tests.auditing.tables import LOANS, audit_matrices, audit_rates, audit_rows, criteria, group


def verdicts(audit):
    return {name: found.verdict for name, found in criteria(audit).items()}


def test_exactly_the_loan_model_meets_two_criteria_and_violates_the_rest():
    found = verdicts(audit_matrices(LOANS, exact=True))
    assert {name for name, verdict in found.items() if verdict != "violated"} == {"predictive_parity", "calibration"}
    assert found["predictive_parity"] == found["calibration"] == "met"


def test_an_exact_figure_on_the_limit_passes_and_a_missing_rate_does_not():
    assert verdicts(audit_rates({"A": (3, 4), "B": (3, 5)}, exact=True))["four_fifths"] == "met"
    lacking = audit_matrices({"A": (4, 1, 1, 4), "B": (4, 1, 1, 4), "C": (0, 1, 0, 4)}, exact=True)
    assert verdicts(lacking)["equal_opportunity"] == "undefined"


def test_the_ratio_limit_takes_the_place_of_four_fifths():
    rates = {"A": (5000, 10_000), "B": (4250, 10_000)}
    found = [verdicts(audit_rates(rates, ratio_limit=limit))["four_fifths"] for limit in (0.8, 0.85, 0.9)]
    assert found == ["met", "inconclusive", "violated"]
    assert verdicts(audit_rates(rates, ratio_limit=0.85, exact=True))["four_fifths"] == "met"
    for wrong in (0, 80):
        with pytest.raises(InputError, match="above 0 and at most 1"):
            audit_rates(rates, ratio_limit=wrong)


@pytest.mark.parametrize(
    ("flags", "keys", "status"),
    [
        ([], "", 3),
        (["--fail-on", "violated"], 'fail_on = "violated"', 0),
        (["--exact"], "exact = true", 0),
        (["--exact", "--ratio-limit", "0.9", "--fail-on", "violated"], "exact = true\nratio_limit = 0.9", 1),
    ],
)
def test_the_gate_from_flags_and_from_a_plan(tmp_path, run, flags, keys, status):
    table, plan = tmp_path / "hired.csv", tmp_path / "plan.toml"
    table.write_text("g,d,n\nA,1,20\nA,0,20\nB,1,17\nB,0,23\n")
    plan.write_text(
        'format = "evenhand.plan/1"\n[audit]\nfiles = ["hired.csv"]\ngroups = ["g"]\napproved = "d"\ncount = "n"\n'
        f'require = ["four_fifths"]\n{keys}\n'
    )
    columns = ("--group", "g", "--approved", "d", "--count", "n", "--require", "four_fifths")
    assert run("audit", table, *columns, *flags).status == run("audit", "--plan", plan).status == status


def test_999_approved():
    found = criteria(audit_rates({"A": (999, 10_107), "B": (2000, 10_000)}))["four_fifths"]
    assert (found.verdict, *np.round([found.value, found.low, found.high], 2)) == ("violated", 0.49, 0.46, 0.53)


def scored(repaid):
    """For each group, how many in 5,000 had the outcome at scores of 0.3, 0.6 and 0.9."""
    rows = [
        (name, score, outcome, hits if outcome else 5000 - hits)
        for name, by_score in repaid.items()
        for score, hits in zip((0.3, 0.6, 0.9), by_score, strict=True)
        for outcome in (0, 1)
    ]
    return audit_rows("g s y n", rows, score="s", flag_at=0.5, outcome="y")


RIGHT, TOO_HIGH = (1500, 3000, 4500), (500, 1500, 3000)


def test_one_group_can_be_judged_for_calibration_alone():
    found = verdicts(scored({"A": RIGHT}))
    assert (found.pop("calibration"), set(found.values())) == ("met", {"undefined"})
    assert verdicts(scored({"A": TOO_HIGH}))["calibration"] == "violated"


def test_a_score_that_is_equally_off_blames_no_group():
    found = criteria(scored({"A": TOO_HIGH, "B": TOO_HIGH}))["calibration"]
    assert (found.verdict, found.equally_off) == ("violated", True)
    for other in (RIGHT, (100, 700, 2000)):
        found = criteria(scored({"A": TOO_HIGH, "B": other}))["calibration"]
        assert (found.verdict, found.equally_off) == ("violated", False)


@pytest.mark.parametrize(("bias", "verdict"), [(0, "met"), (0.08, "violated")])
def test_sitting_higher_in_a_band_is_not_miscalibration(bias, verdict):
    # Nine people in ten score under 10, so one band holds all the rest, and B's are at its top.
    rows = []
    for name in "AB":
        for score in range(100):
            people = 100_000 if score < 10 else 2 * (100 - score if name == "A" else score) * 10
            hits = round(people * (0.02 + 0.008 * score + bias * (name == "B")))
            rows += [(name, score, 1, hits), (name, score, 0, people - hits)]
    assert verdicts(audit_rows("g s y n", rows, score="s", flag_at=50, outcome="y"))["calibration"] == verdict


FAIR = {"A": (2500, 5000), "B": (2500, 5000)}


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("rates", "verdict"),
    [
        (FAIR | {None: (0, 9000)}, "inconclusive"),
        (FAIR | {None: (9000, 9000)}, "inconclusive"),
        ({"A": (150, 5000), "B": (150, 5000), None: (0, 9000)}, "inconclusive"),
        # Too few to reverse it, and no different.
        (FAIR | {None: (0, 40)}, "met"),
        (FAIR | {None: (4450, 9000)}, "met"),
        ({"A": (2500, 5000), "B": (1000, 5000), None: (0, 9000)}, "violated"),
    ],
)
def test_people_of_unknown_group_cannot_hide_a_gap(rates, verdict, exact):
    found = criteria(audit_rates(rates, exact=exact))
    for name in ("demographic_parity", "four_fifths"):
        assert (found[name].verdict, found[name].reason == "unknown_group") == (verdict, verdict == "inconclusive")


def test_the_interval_reaches_the_worst_placing_of_the_unknown():
    assert criteria(audit_rates(FAIR | {None: (0, 9000)}))["four_fifths"].low == pytest.approx(5000 / 14_000)


@pytest.mark.parametrize(("threshold", "reason"), [(3, "outcomes_follow_decision"), (5, None), (7, None)])
def test_outcomes_known_only_for_the_approved_say_nothing_of_lower_scores(threshold, reason):
    rows = [(name, score, None, 2000) for name in "AB" for score in range(1, 5)]
    rows += [(name, s, y, 200 * (s if y else 10 - s)) for name in "AB" for s in range(5, 10) for y in (0, 1)]
    audit = audit_rows("g s y n", rows, score="s", approve_at=threshold, outcome="y")
    swept = thresholds(audit.table).breakdowns[0]
    assert criteria(audit)["predictive_parity"].reason == reason
    assert verdicts(audit)["equal_opportunity"] == verdicts(audit)["positive_balance"] == "undefined"
    assert verdicts(audit) == {
        name: found.verdict for name, found in {**swept.today.criteria, **swept.score_criteria}.items()
    }
    assert group(audit, "A").unknown_outcomes == 8000


def followed_up(cells, known_refused):
    """Each group as (tp, fp, fn, tn), with only a share of its refused followed up."""
    rows = []
    for (name, (tp, fp, fn, tn)), share in zip(cells.items(), known_refused, strict=True):
        seen = round(fn * share), round(tn * share)
        rows += [(name, 0.8, 1, tp), (name, 0.8, 0, fp), (name, 0.2, 1, seen[0]), (name, 0.2, 0, seen[1])]
        rows.append((name, 0.2, None, fn + tn - sum(seen)))
    return criteria(audit_rows("g s y n", [row for row in rows if row[3]], score="s", approve_at=0.5, outcome="y"))


def test_uneven_follow_up_neither_hides_nor_makes_a_gap():
    even, short = (9000, 1000, 1000, 9000), (7000, 1000, 3000, 9000)
    for found in (followed_up({"A": even, "B": short}, (0.02, 0.02)), followed_up({"A": short, "B": short}, (1, 0.2))):
        for name in ("equal_opportunity", "positive_balance"):
            assert (found[name].verdict, found[name].reason) == ("inconclusive", "uneven_follow_up")
        assert found["predictive_parity"].verdict == "met"
    assert followed_up({"A": even, "B": short}, (0.8, 0.8))["equal_opportunity"].verdict == "violated"
    assert followed_up({"A": even, "B": even}, (0.8, 0.8))["equal_opportunity"].verdict == "met"
