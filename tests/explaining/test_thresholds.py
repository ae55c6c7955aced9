"""The sweep against the audit, scikit-learn, statsmodels and ProPublica's counts."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score, roc_curve
from statsmodels.stats.proportion import proportion_confint

from evenhand import InputError, audit
from evenhand.auditing import RATES
from evenhand.explaining import thresholds

COMPAS = {"groups": "race", "score": "decile_score", "outcome": "two_year_recid"}
COLUMNS = {"groups": ["group", "sex"], "score": "score", "outcome": "repaid"}


@pytest.fixture(scope="module")
def compas(shared):
    rows = pd.read_csv(shared / "data" / "compas.csv")
    rows = rows[rows.race.isin(["African-American", "Caucasian"])]
    return rows, thresholds(rows, direction="flag", tolerance=0.1, **COMPAS).breakdowns[0]


def people(size, seed=0, decimals=None):
    random = np.random.default_rng(seed)
    group = random.choice(["A", "B", None], size, p=[0.5, 0.45, 0.05])
    score = random.beta(2 + (group == "A"), 3)
    return pd.DataFrame(
        {
            "group": group,
            "sex": random.choice(["F", "M"], size),
            "score": score if decimals is None else score.round(decimals),
            "repaid": 1.0 * (random.random(size) < score),
            "weight": random.integers(1, 4, size) / 2,
        }
    )


def test_compas_at_five_has_the_published_counts(compas):
    step = next(step for step in compas[1].steps if step.threshold == 5)
    assert [(rate.count, rate.total) for rate in step.rates["fpr"]] == [(805, 1795), (349, 1488)]
    assert [rate.value for rate in step.rates["fnr"]] == pytest.approx([0.2799, 0.4772], abs=5e-5)
    assert step.criteria["four_fifths"].value == pytest.approx(0.6316, abs=5e-5)
    assert (step.criteria["equalized_odds"].verdict, step.criteria["predictive_parity"].verdict) == ("violated", "met")


def test_compas_curves_match_scikit_learn_and_intervals_statsmodels(compas):
    rows, swept = compas
    assert [area.value for area in swept.auc] == pytest.approx([0.6918, 0.6931], abs=5e-5)
    for index, (race,) in enumerate(swept.groups):
        own = rows[rows.race == race]
        fpr, tpr, _ = roc_curve(own.two_year_recid, own.decile_score, drop_intermediate=False)
        assert np.array(swept.roc(index)[::-1]) == pytest.approx(np.column_stack([fpr, tpr]))
        assert swept.auc[index].value == pytest.approx(roc_auc_score(own.two_year_recid, own.decile_score))
        for step in swept.steps:
            flagged = own.decile_score[own.two_year_recid == 0] >= step.threshold
            rate = step.rates["fpr"][index]
            assert (rate.low, rate.high) == pytest.approx(
                proportion_confint(flagged.sum(), len(flagged), method="wilson")
            )


def test_ranges_are_where_a_count_by_hand_holds(compas):
    rows, swept = compas
    spared = {at: (rows.decile_score < at).groupby(rows.race).mean() for at in range(2, 11)}
    assert [at for at, rates in spared.items() if rates.min() / rates.max() >= 0.8] == [8, 9, 10]
    assert [(run.first.threshold, run.last.threshold) for run in swept.ranges("four_fifths", "observed")] == [(8, 10)]
    assert [(run.first.threshold, run.last.threshold) for run in swept.ranges("four_fifths")] == [(9, 10)]


@pytest.mark.parametrize(
    ("direction", "decimals", "weight"), [("approve", 1, None), ("flag", 1, "weight"), ("approve", None, "weight")]
)
def test_each_step_is_the_audit_at_that_threshold(direction, decimals, weight):
    table = people(3000, decimals=decimals)
    table.loc[::17, "repaid"] = np.nan
    result = thresholds(table, direction=direction, weight=weight, steps=6, **COLUMNS)
    for at, threshold in enumerate(step.threshold for step in result.breakdowns[0].steps):
        audited = audit(table, weight=weight, **{f"{direction}_at": threshold}, **COLUMNS)
        for swept, expected in zip(result.breakdowns, audited.breakdowns, strict=True):
            step = swept.steps[at]
            for name in RATES:
                values = [group.rates[name].low for group in expected.groups]
                assert [rate.low for rate in step.rates[name]] == pytest.approx(values)
            for name in step.criteria:
                assert step.criteria[name].verdict == expected.criteria[name].verdict
                assert step.criteria[name].value == pytest.approx(expected.criteria[name].value)


def test_a_thinned_sweep_keeps_todays_threshold_and_says_that_it_is_thinned():
    table = people(3000)
    result = thresholds(table, approve_at=0.437, steps=10, **COLUMNS)
    assert (table.score >= 0.437).mean() in [step.selection for step in result.breakdowns[0].steps]
    assert not result.every_score
    assert "11 thresholds were tried" in result.summary()


def test_the_summary_names_a_stray_group_that_would_keep_verdicts_open():
    table = people(400, decimals=1)
    table.loc[0, "sex"] = "X"
    options = {"groups": "sex", "score": "score", "direction": "approve"}
    assert "X (1)" in (summary := thresholds(table, **options).summary())
    assert "--min-group" in summary
    assert "not compared: X (1)" in thresholds(table, min_group=2, **options).summary()


@pytest.mark.parametrize(("people", "picked"), [(200, False), (2000, True)])
def test_a_threshold_is_recommended_only_if_luck_among_many_cannot_explain_it(people, picked):
    # The groups are alike, and only the middle threshold is practical.
    sizes = [*[people // 200] * 4, 5 * people, 5 * people, *[people // 200] * 4]
    table = {"g": ["A"] * 10 + ["B"] * 10, "s": [*range(10)] * 2, "n": sizes * 2}
    result = thresholds(table, groups="g", score="s", count="n", direction="approve", tolerance=0.04)
    middle = result.breakdowns[0].steps[5]
    assert middle.criteria["demographic_parity"].verdict == "met"
    assert ("demographic_parity" in middle.met_if_picked) == ("Every criterion that" in result.summary()) == picked


def test_approving_everybody_is_not_offered_as_a_fair_threshold():
    table = {"group": ["A"] * 500 + ["B"] * 500, "score": [2] * 400 + [1] * 600}
    swept = thresholds(table, groups="group", score="score", direction="approve").breakdowns[0]
    assert swept.steps[0].criteria["demographic_parity"].verdict == "inconclusive"
    assert swept.ranges("demographic_parity") == []


def test_outcomes_known_only_above_the_old_threshold_give_no_error_rates():
    table = people(4000, decimals=1)
    table.loc[table.score < 0.5, "repaid"] = np.nan
    swept = thresholds(table, groups="sex", score="score", outcome="repaid", direction="approve").breakdowns[0]
    assert {rate.value for step in swept.steps for rate in step.rates["tpr"]} == {None}
    assert [step.threshold for step in swept.steps if step.rates["ppv"][0].value][:2] == [0.5, 0.6]
    assert (swept.roc(0), swept.auc[0].reason) == ([], "outcomes_follow_decision")


def test_the_sweep_needs_no_scikit_learn():
    code = "import sys, evenhand.explaining, evenhand.reports.thresholds; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ({"score": "score"}, "`direction.*approve"),
        ({"score": "score", "approve_at": 0.5, "direction": "flag"}, "contradicts"),
        ({"direction": "flag"}, "`score"),
        ({"score": "score", "direction": "up"}, "“approve” or “flag”"),
        ({"score": "score", "direction": "flag", "steps": 1}, "`steps"),
    ],
)
def test_refusals(options, remedy):
    with pytest.raises(InputError, match=remedy):
        thresholds(people(50), groups="sex", **options)


@pytest.mark.parametrize(("approved", "said"), [([400, 100], True), ([4000, 1000], False)])
def test_parity_that_is_violated_within_tolerance_is_explained(approved, said):
    table = {"group": list("ABAB"), "score": [2, 2, 1, 1], "n": [*approved, *(10_000 - n for n in approved)]}
    summary = thresholds(table, groups="group", score="score", count="n", direction="approve").summary()
    assert ("takes the verdict" in summary) == said
