"""The gap in a decision at the same controls, against published figures and statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import evenhand
from evenhand.tables import CountSpec, count_table, save_counts

BOSTON = ["pirat", "lvrat", "chist", "mhist", "phist", "insurance"]


def applicants(seed, n=600, effect=-0.5):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"g": random.choice(["a", "b", "c"], n), "kind": random.choice(list("pqrs"), n)})
    rows["x"] = (random.normal(size=n) + 0.5 * (rows.g == "b")).round(4)
    rows["income"] = random.lognormal(10, 0.4, n).round()
    odds = 0.8 * rows.x + effect * (rows.g == "b") + 0.5 * (rows.kind == "q") + (rows.income - 24_000) / 30_000
    return rows.assign(d=(random.random(n) < 1 / (1 + np.exp(-odds))).astype(int), w=random.integers(1, 6, n) / 2)


def audited(rows, control=("x", "income", "kind"), **options):
    return evenhand.audit(rows, **{"groups": "g", "approved": "d", "reference": "g=a", "control": control} | options)


def gap_of(audit, label="b"):
    return next(each for each in audit.to_dict()["breakdowns"][0]["adjusted"] if each["group"] == [label])


def ends(estimate):
    return [estimate[end] for end in ("value", "low", "high")]


def test_boston_mortgages(shared):
    audit = evenhand.audit(shared / "data/hmda_boston.csv", groups="afam", approved="deny=no", control=BOSTON)
    found, document = gap_of(audit, "yes"), audit.to_dict()
    assert ends(found["odds_ratio"]) == pytest.approx([0.518, 0.367, 0.732], abs=5e-4)
    assert (found["gap"]["value"], found["before"]["value"]) == pytest.approx((-0.0579, -0.1906), abs=5e-5)
    assert found["gap"]["value"] + sum(part["value"] for part in found["parts"]) == pytest.approx(-0.1906, abs=5e-5)
    assert (found["people"], document["breakdowns"][0]["controlled"]) == (2380, None)
    assert [each["kind"] for each in document["controls"]] == ["number"] * 2 + ["categories"] * 4
    front = audit.to_html().partition("Appendix")[0]
    assert all(words in front for words in ("5.8 percentage points less", "338 of 339", "can itself carry bias"))
    assert "5,8 yüzde puanı daha seyrek" in audit.summary("tr")


@pytest.mark.parametrize("seed", range(3))
def test_random_designs_match_statsmodels(seed):
    rows = applicants(seed)
    fit = smf.logit("d ~ g + x + income + kind", rows).fit(disp=False)
    found = gap_of(audited(rows))
    assert ends(found["odds_ratio"]) == pytest.approx(np.exp([fit.params["g[T.b]"], *fit.conf_int().loc["g[T.b]"]]))
    assert found["gap"]["value"] == pytest.approx(
        (fit.predict(rows.assign(g="b")) - fit.predict(rows.assign(g="a"))).mean()
    )
    two = rows[rows.g != "c"]
    effect = smf.logit("d ~ g + x + income + kind", two).fit(disp=False).get_margeff(dummy=True)
    assert ends(gap_of(audited(two))["gap"]) == pytest.approx([effect.margeff[0], *effect.conf_int()[0]], abs=1e-6)


def test_weights_match_statsmodels():
    rows = applicants(4)
    fit = smf.glm("d ~ g + x + income + kind", rows, family=sm.families.Binomial(), var_weights=rows.w).fit(
        cov_type="HC0"
    )
    expected = np.exp([fit.params["g[T.b]"], *fit.conf_int().loc["g[T.b]"]])
    assert ends(gap_of(audited(rows, weight="w"))["odds_ratio"]) == pytest.approx(expected, rel=5e-3)


def test_copies_of_a_person_add_no_evidence_and_counts_do():
    rows = applicants(5).assign(person=range(600), n=3)
    once, thrice = gap_of(audited(rows))["gap"], pd.concat([rows] * 3)
    assert ends(gap_of(audited(thrice, id="person"))["gap"]) == pytest.approx(ends(once), abs=0.005)
    assert ends(gap_of(audited(rows, count="n"))["gap"]) == pytest.approx(
        ends(gap_of(audited(thrice, insist=True))["gap"])
    )


def test_saved_counts_and_files_give_the_same_gap(tmp_path):
    rows = applicants(6)
    rows.loc[:9, "x"] = np.nan
    rows.to_parquet(tmp_path / "rows.parquet")
    spec = CountSpec.from_options(groups="g", approved="d", strata=["x", "income", "kind"])
    save_counts(count_table(rows, spec), tmp_path / "counts.json")
    found = gap_of(audited(rows))
    assert (found["people"], "590 of 600 rows" in audited(rows).summary()) == (590, True)
    for other in (evenhand.audit(tmp_path / "counts.json", reference="g=a"), audited(tmp_path / "rows.parquet")):
        assert ends(gap_of(other)["gap"]) == pytest.approx(ends(found["gap"]))


def test_a_flag_says_how_a_control_enters():
    rows = applicants(7).assign(grade=lambda rows: rows.x.clip(-2, 2).round(), team=np.arange(600) % 15)
    audit = audited(rows, ["grade", "team"], as_number="grade", as_category="team")
    assert [each["categories"] for each in audit.to_dict()["controls"]] == [None, 15]
    assert [each["categories"] for each in audited(rows, ["grade", "team"]).to_dict()["controls"]] == [5, None]
    fit = smf.logit("d ~ g + grade + C(team)", rows).fit(disp=False)
    assert gap_of(audit)["odds_ratio"]["value"] == pytest.approx(np.exp(fit.params["g[T.b]"]))
    with pytest.raises(evenhand.InputError, match="which is not a control"):
        audited(rows, as_number="grade")
    with pytest.raises(evenhand.InputError, match="12x"):
        audited(rows.assign(x=["12x", *map(str, rows.x[1:])]))


def test_a_control_that_repeats_the_others_changes_nothing():
    rows = applicants(8).assign(
        twice=lambda rows: 2 * rows.x + rows.income / 1000, same=7, alias=lambda rows: rows.kind + "!"
    )
    found = gap_of(audited(rows, ["x", "income", "kind", "twice", "same", "alias"]))
    assert ends(found["gap"]) == pytest.approx(ends(gap_of(audited(rows))["gap"]))
    assert found["redundant"] == ["twice", "same", "alias"]


@pytest.mark.parametrize("apart", ["range", "jointly", "category", "stand_in"])
def test_groups_that_do_not_overlap_get_no_gap(apart):
    rows = applicants(9)
    theirs = rows.g == "b"
    rows["z"] = {
        "range": rows.x + 20 * theirs,
        "jointly": rows.x + 0.3 * theirs + np.random.default_rng(0).normal(0, 0.01, 600),
        "category": np.where(theirs, rows.kind + "2", rows.kind),
        "stand_in": theirs * 1,
    }[apart]
    audit = audited(rows, ["x", "z"] if apart == "jointly" else "z")
    assert (gap_of(audit)["gap"]["reason"], gap_of(audit)["odds_ratio"]["value"]) == ("no_overlap", None)
    assert gap_of(audit, "c")["gap"]["value"] is not None
    assert "cannot be compared at the same" in audit.to_html()


def test_separation():
    rows = applicants(10, 2000)
    one_bar = gap_of(audited(rows.assign(d=rows.x > 0.2)))
    assert one_bar["separated"]
    assert one_bar["gap"]["low"] < 0 < one_bar["gap"]["high"]
    two_bars = gap_of(audited(rows.assign(d=rows.x > 0.2 + 0.5 * (rows.g == "b"))))["gap"]
    assert two_bars["value"] == pytest.approx(-rows.x.between(0.2, 0.7).mean(), abs=0.02)
    assert two_bars["high"] < 0
    nobody = gap_of(audited(rows.assign(d=rows.d * (rows.g != "b"))))["gap"]
    assert -1 < nobody["low"] < nobody["value"] < nobody["high"] < -0.4
    assert gap_of(audited(rows.assign(d=rows.kind == "q")))["gap"]["reason"] == "decided_by_controls"

    # A category in which nobody is approved says nothing of the groups, and its people have no gap.
    rest = rows[rows.kind != "s"]
    barred, without = gap_of(audited(rows.assign(d=rows.d * (rows.kind != "s")))), gap_of(audited(rest))
    assert ends(barred["odds_ratio"]) == pytest.approx(ends(without["odds_ratio"]))
    assert barred["gap"]["value"] == pytest.approx(without["gap"]["value"] * len(rest) / len(rows))


def test_the_score_may_be_the_control_of_its_own_threshold():
    found = gap_of(evenhand.audit(applicants(11), groups="g", score="x", flag_at=0.3, control="x", reference="g=a"))
    assert found["before"]["high"] < 0
    assert found["gap"]["low"] < 0 < found["gap"]["high"]


def test_thin_strata_are_not_compared_one_by_one():
    audit = audited(applicants(12).assign(desk=[f"D{at % 150}" for at in range(600)]), "desk")
    assert audit.breakdowns[0].controlled is None
    assert gap_of(audit)["gap"]["value"] is not None


@pytest.mark.parametrize(
    ("heading", "options", "categories"),
    [("job_code", {}, 20), ("Şube", {}, 20), ("job_code", {"as_number": "job_code"}, None), ("job_years", {}, None)],
)
def test_numbers_under_the_heading_of_a_code_are_categories(heading, options, categories):
    """Pay follows the job alone, men hold the better jobs, and the codes are in no order of pay."""
    rng = np.random.default_rng(0)
    job = rng.integers(0, 20, 2000)
    level = rng.permutation(20)[job]
    sex = np.where(rng.random(2000) < (level + 2) / 24, "M", "F")
    table = {"sex": sex, heading: job + 101, "pay": (30_000 + 2_000 * level) * rng.lognormal(0, 0.05, 2000)}
    audit = evenhand.audit_amounts(table, groups="sex", amount="pay", better="higher", control=heading, **options)
    assert audit.to_dict()["controls"][0]["categories"] == categories
    assert audit.verdict("adjusted_parity") == ("met" if categories else "violated")
