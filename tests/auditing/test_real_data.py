import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import evenhand
from evenhand import stats
from evenhand.auditing._example import EXAMPLE_FILE
from tests.auditing.tables import criteria, group

COMPAS = {"score": "decile_score", "flag_at": 5, "outcome": "two_year_recid"}


@pytest.fixture(scope="module")
def two_groups(shared):
    where = "race=African-American,Caucasian"
    return evenhand.audit(shared / "data/compas.csv", groups="race", where=where, tolerance=0.1, **COMPAS)


@pytest.mark.parametrize(
    ("label", "counts", "rates", "auc"),
    [
        ("African-American", (1369, 805, 532, 990), (0.4485, 0.2799, 0.6297), 0.6918),
        ("Caucasian", (505, 349, 461, 1139), (0.2345, 0.4772, 0.5913), 0.6931),
    ],
)
def test_compas_has_propublicas_counts(two_groups, label, counts, rates, auc):
    found = group(two_groups, label)
    assert found.counts == counts
    assert [found.rates[name].value for name in ("fpr", "fnr", "ppv")] == pytest.approx(rates, abs=5e-5)
    assert found.scores.auc.value == pytest.approx(auc, abs=5e-5)


def test_compas_violates_equalized_odds_and_meets_predictive_parity(two_groups):
    odds, parity = criteria(two_groups)["equalized_odds"], criteria(two_groups)["predictive_parity"]
    assert (odds.verdict, parity.verdict) == ("violated", "met")
    assert (odds.value, parity.value) == pytest.approx((0.2139, 0.0384), abs=5e-5)
    assert odds.low < 0.1821 < 0.2450 < odds.high
    assert 0.0773 < parity.high < 0.08
    assert criteria(two_groups)["four_fifths"].value == pytest.approx(0.6316, abs=5e-5)
    assert "How can predictive parity be met while equalized odds is violated?" in two_groups.to_html()


def test_no_compas_decile_differs_significantly(two_groups):
    curves = [[point.outcome_rate for point in found.scores.calibration] for found in two_groups.breakdowns[0].groups]
    p_values = [stats.fisher_exact(a.count, a.total, b.count, b.total) for a, b in zip(*curves, strict=True)]
    assert len(p_values) == 10
    assert min(p_values) == pytest.approx(0.056, abs=5e-4)
    assert criteria(two_groups)["calibration"].low == 0


def test_compas_with_all_races_and_the_intersection(shared):
    audit = evenhand.audit(shared / "data/compas.csv", groups=["race", "sex"], **COMPAS)
    assert [found.by for found in audit.breakdowns] == [("race",), ("sex",), ("race", "sex")]
    by_race = audit.breakdown("race")
    assert by_race.groups[by_race.reference].group == ("Other",)
    assert by_race.group("African-American").impact_ratio.value == pytest.approx(0.521, abs=5e-4)
    assert by_race.group("Native American").impact_ratio.value == pytest.approx(0.422, abs=5e-4)

    both = audit.breakdown("race", "sex")
    asian_women = both.group("Asian", "Female")
    assert (asian_women.n, asian_women.rates["selection"].value) == (2, 0)
    assert both.groups[both.reference] is not asian_women
    for labels, rows in pd.read_csv(shared / "data/compas.csv").groupby(["race", "sex"]):
        assert both.group(*labels).scores.auc.value == pytest.approx(
            roc_auc_score(rows.two_year_recid, rows.decile_score)
        )


def test_the_shipped_counts_are_the_real_file(shared):
    real = evenhand.audit(shared / "data/compas.csv", groups="race", **COMPAS)
    shipped = evenhand.audit(EXAMPLE_FILE, groups="race", count="people", **(COMPAS | {"outcome": "reoffended"}))
    assert shipped.to_dict()["breakdowns"] == real.to_dict()["breakdowns"]


def test_berkeley_reverses_within_departments(shared):
    options = {"groups": "Gender", "approved": "Admit=Admitted", "count": "Freq", "control": "Dept"}
    audit = evenhand.audit(shared / "data/berkeley.csv", **options)
    women, men = (group(audit, label).rates["selection"] for label in ("Female", "Male"))
    assert (women.count, women.total, men.count, men.total) == (557, 1835, 1198, 2691)
    assert group(audit, "Female").impact_ratio.value == pytest.approx(0.6818, abs=5e-5)
    controlled = audit.to_dict()["breakdowns"][0]["controlled"]
    assert controlled["odds_ratio"] == pytest.approx(1.1053, abs=5e-5)
    assert (controlled["p"], controlled["agreement_p"]) == pytest.approx((0.217, 0.002), abs=5e-4)
    assert controlled["reversal"] is True
    assert len(controlled["strata"]) == 6
    assert "Simpson's reversal" in audit.summary()


def test_boston_mortgages(shared):
    audit = evenhand.audit(shared / "data/hmda_boston.csv", groups="afam", approved="deny=no")
    found, others = group(audit, "yes"), group(audit, "no")
    assert (found.rates["selection"].count, found.n, others.rates["selection"].count, others.n) == (
        243,
        339,
        1852,
        2041,
    )
    assert found.impact_ratio.value == pytest.approx(0.790, abs=5e-4)
    assert (found.impact_ratio.low, found.impact_ratio.high) == pytest.approx((0.74, 0.85), abs=0.01)
    assert found.impact_ratio.p == pytest.approx(2.3e-19, rel=0.03)
    assert criteria(audit)["four_fifths"].verdict == "inconclusive"
    flagged = evenhand.audit(shared / "data/hmda_boston.csv", groups="afam", flagged="deny")
    assert group(flagged, "yes").impact_ratio == found.impact_ratio
