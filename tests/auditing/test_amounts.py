"""Audits of amounts, against published figures, pandas and statsmodels."""

import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import evenhand

FLAGS = ("--group", "g", "--amount", "pay", "--better", "higher")


def staff(seed, n=600, gap=-0.15):
    random = np.random.default_rng(seed)
    rows = pd.DataFrame({"g": random.choice(["a", "b", "c"], n), "job": random.choice(list("pqrs"), n)})
    rows["years"] = (random.gamma(4, 3, n) + 2 * (rows.g == "a")).round(1)
    logs = 10 + 0.01 * rows.years + 0.2 * (rows.job == "q") + gap * (rows.g == "b") + random.normal(0, 0.1, n)
    return rows.assign(pay=np.exp(logs).round(2), w=random.integers(1, 6, n) / 2, site=random.choice(["x", "y"], n))


def audited(rows, **options):
    return evenhand.audit_amounts(
        rows, **{"groups": "g", "amount": "pay", "better": "higher", "reference": "g=a"} | options
    )


def ends(estimate):
    return [estimate.value, estimate.low, estimate.high]


@pytest.mark.parametrize(
    ("file", "options", "label", "figures", "interval", "places"),
    [
        (
            "salaries",
            {"groups": "sex", "amount": "salary", "control": ["rank", "discipline", "yrs_since_phd", "yrs_service"]},
            "Female",
            (-14088, -4293, -4783.49, -9280, -0.0456),
            (-9613, 46),
            0.5,
        ),
        (
            "chicago",
            {"groups": "foreign_born", "amount": "real_wage"}
            | {"control": ["age", "female", "LTHS", "some_college", "college", "advanced_degree"]},
            "1",
            (-3.0156, -2.423, -2.0630, -0.1822, -0.0934),
            (-3.720, -0.406),
            5e-4,
        ),
    ],
)
def test_published_gaps(shared, file, options, label, figures, interval, places):
    audit = evenhand.audit_amounts(shared / f"data/{file}.csv", better="higher", **options)
    found = audit.breakdowns[0].group(label)
    adjusted = found.adjusted
    ours = (found.gap.value, found.median_gap, adjusted.gap.value, adjusted.figures["explained_at_reference"])
    assert ours == pytest.approx(figures[:4], abs=places)
    assert adjusted.figures["log_gap"].value == pytest.approx(figures[4], abs=5e-5)
    # Theirs is HC3 with the normal's multiple.
    assert ends(adjusted.gap)[1:] == pytest.approx(interval, abs=0.015 * (interval[1] - interval[0]))
    assert adjusted.gap.value + sum(adjusted.parts.values()) == pytest.approx(found.gap.value)
    assert "Ortalama" in audit.to_html("tr")


@pytest.mark.parametrize(("seed", "weighted"), [(0, False), (1, False), (2, True)])
def test_random_designs_match_statsmodels(seed, weighted):
    rows = staff(seed)
    found = audited(rows, control=["years", "job"], weight="w" if weighted else None).breakdowns[0].group("b").adjusted
    for outcome, ours in (("pay", found.gap), ("np.log(pay)", found.figures["log_gap"])):
        fit = smf.wls(f"{outcome} ~ g + years + job", rows, weights=rows.w if weighted else 1).fit(cov_type="HC2")
        assert ours.value == pytest.approx(fit.params["g[T.b]"])
        # Student's multiple for some 350 degrees of freedom.
        assert 1.964 < (ours.high - ours.value) / fit.bse["g[T.b]"] < 1.969


@pytest.mark.parametrize("shape", ["skewed", "ties", "signs", "outlier", "close"])
def test_means_medians_and_quartiles_are_exact(shape):
    random, n = np.random.default_rng(0), 80_000 if shape == "close" else 2000
    pay = {
        "skewed": random.lognormal(0, 2, n),
        "ties": random.integers(0, 4, n) * 1000.0,
        "signs": random.normal(0, 5, n) * (random.random(n) < 0.9),
        "outlier": np.append(random.normal(5e4, 1e4, n - 1).round(2), 1e13),
        "close": 1e6 + random.random(n).round(3),
    }[shape]
    rows = pd.DataFrame({"g": random.choice(["a", "b", "c"], n), "site": random.choice(["x", "y"], n), "pay": pay})
    audit = audited(rows, groups=["g", "site"])
    for breakdown in audit.breakdowns:
        expected = rows.groupby(list(breakdown.by)).pay.agg(["mean", "median"])
        assert [each.median.value for each in breakdown.groups] == expected["median"].tolist()
        assert [each.mean.value for each in breakdown.groups] == pytest.approx(expected["mean"].tolist())
        assert all(each.median.low <= each.median.value <= each.median.high for each in breakdown.groups)
    # Everybody who ties takes every place that the tie covers.
    ordered = rows.sort_values("pay")
    quarters = pd.get_dummies(np.arange(n) * 4 // n).set_index(ordered.index).groupby(ordered.pay).transform("mean")
    shares = [[share.value for share in each.quartiles] for each in audit.breakdowns[0].groups]
    np.testing.assert_allclose(shares, quarters.groupby(ordered.g).sum() / (n / 4), atol=1e-9)
    json.dumps(audit.to_dict(), allow_nan=False)
    assert ("sway the means" in audit.summary()) == (shape in ("outlier", "skewed"))


def test_verdicts():
    unfair, fair = (audited(staff(3, 3000, gap), control=["years", "job"]) for gap in (-0.15, 0))
    assert [unfair.verdict(name) for name in ("mean_parity", "adjusted_parity")] == ["violated"] * 2
    assert [fair.verdict(name) for name in ("adjusted_parity", "error_parity")] == ["met", "undefined"]
    assert "is 14% lower for “g = b” than for “g = a”" in " ".join(unfair.summary().split())
    few = {"g": ["a", "a", "b", "b"], "pay": [100, 100, 80, 80]}
    assert [audited(few, exact=exact).verdict("mean_parity") for exact in (False, True)] == ["inconclusive", "violated"]
    assert audited(few | {"pay": [100, 100, 95, 95]}, exact=True).verdict("mean_parity") == "met"


def test_the_reference_is_the_best_off():
    rows = staff(4)
    assert [
        audited(rows, better=better, reference=None).to_dict()["breakdowns"][0]["reference"]
        for better in ("higher", "lower")
    ] == [["a"], ["b"]]


@pytest.mark.parametrize("change", ["zeros", "debts", "none_for_b", "mixed_signs"])
def test_zeros_and_negative_amounts_are_judged(change):
    rows = staff(5, 3000, -0.4)
    rows["pay"] = {
        "zeros": rows.pay * (rows.index % 10 > 0),
        "debts": -rows.pay,
        "none_for_b": rows.pay * (rows.g != "b"),
        "mixed_signs": rows.pay - 22_000,
    }[change]
    audit = audited(rows, control="years")
    assert [audit.verdict(name) for name in ("mean_parity", "adjusted_parity")] == ["violated"] * 2
    found = audit.breakdowns[0].group("b").adjusted
    assert found.gap.value == pytest.approx(smf.ols("pay ~ g + years", rows).fit().params["g[T.b]"])
    assert found.figures["log_gap"] is None
    assert ("higher for “g = b”" if change == "debts" else "lower for “g = b”") in " ".join(audit.summary().split())


@pytest.mark.parametrize(
    "rows",
    [
        {"g": ["a"] * 6, "pay": [1, 2, 3, 4, 5, 6]},
        {"g": ["a", "b"] * 3, "pay": [0] * 6},
        {"g": ["a", "b", None, "c", "d", "e"], "pay": [1, 2, 3, 4, 5, 6]},
        {"g": ["a", "b"] * 3, "pay": [5] * 6, "x": [None] * 6},
        {"g": ["a", "b"] * 3, "pay": [1, 2, 3, 4, 5, 6], "w": [1, 0] * 3},
    ],
)
def test_a_table_with_little_in_it_accuses_nobody(rows):
    rows = {"x": [1, 1, 2, 2, 3, 3], "w": [1] * 6, "real": [None] * 5 + [1]} | rows
    audit = audited(rows, control="x", as_number="x", weight="w", actual="real", min_shown=1)
    assert {found.verdict for found in audit.breakdowns[0].criteria.values()} <= {"undefined", "inconclusive", "met"}
    json.dumps(audit.to_dict(), allow_nan=False)
    assert audit.to_html()


def test_groups_that_do_not_overlap_are_not_adjusted():
    rows = staff(6, gap=0).assign(years=lambda rows: rows.years + 100 * (rows.g == "b"))
    audit = audited(rows, control="years")
    assert (audit.breakdowns[0].group("b").adjusted.gap.reason, audit.verdict("adjusted_parity")) == (
        "no_overlap",
        "inconclusive",
    )
    assert "cannot be compared at the same years" in " ".join(audit.summary().split())


def test_people_of_unknown_group_keep_open_what_they_could_reverse():
    rows = staff(7, 6000, 0).assign(years=0).query("g != 'c' or job == 'q'")
    assert audited(rows[rows.g != "c"]).verdict("mean_parity") == "met"
    hidden = rows.assign(g=rows.g.where(rows.g != "c"), pay=rows.pay.where(rows.g != "c", 1000))
    assert audited(hidden).breakdowns[0].criteria["mean_parity"].reason == "unknown_group"


@pytest.mark.parametrize(("bias", "noise", "verdict"), [(0, 1, "met"), (-3000, 1, "violated"), (0, 2, "violated")])
def test_a_models_errors(bias, noise, verdict):
    rows = staff(8, 3000, 0).rename(columns={"pay": "cost"})
    errors = np.random.default_rng(0).normal(0, 3000, 3000) * np.where(rows.g == "b", noise, 1) + bias * (rows.g == "b")
    rows = rows.assign(pay=rows.cost + errors, cost=rows.cost.where(rows.index >= 30))
    audit = audited(rows, actual="cost")
    found, own = audit.breakdowns[0].group("b"), (rows.pay - rows.cost)[rows.g == "b"]
    assert (found.mean_error.value, found.mean_absolute_error.value) == pytest.approx((own.mean(), own.abs().mean()))
    assert (audit.verdict("error_parity"), found.with_actual) == (verdict, own.count())
    assert "Mean absolute error" in audit.to_html()


def test_counts_are_people_and_copies_of_one_person_are_not():
    rows = staff(9).assign(person=range(600), n=3)
    thrice = pd.concat([rows] * 3)
    once, copied, counted, apart = (
        audited(data, control=["years", "job"], **options).breakdowns[0].group("b")
        for data, options in (
            (rows, {}),
            (thrice, {"id": "person"}),
            (rows, {"count": "n"}),
            (thrice, {"insist": True}),
        )
    )
    assert ends(copied.mean) == pytest.approx(ends(once.mean))
    assert ends(copied.adjusted.gap) == pytest.approx(ends(once.adjusted.gap), rel=0.002)
    assert [*ends(counted.adjusted.gap), *ends(counted.median)] == pytest.approx(
        [*ends(apart.adjusted.gap), *ends(apart.median)]
    )


@pytest.mark.parametrize("thin", ["group", "combination"])
def test_a_report_gives_nothing_away_of_a_handful(thin):
    rows = staff(10)
    odd = {"g": "z", "site": "x"} if thin == "group" else {"g": "a", "site": "z"}
    filler = staff(11, 60).query("g != 'a'").assign(site="z")
    texts = []
    for pay in (10_321, 11_654):
        table = pd.concat([rows, filler, pd.DataFrame([odd | {"pay": pay}])])
        audit = audited(table, groups=["g", "site"])
        assert any(each.mean.value == pay for each in audit.breakdowns[-1].groups)
        assert f"{pay:,}" not in audit.to_html()
        texts.append(audit.summary().partition("───")[2])
    # Where the rare group is left out of the other column's means, they do not move with its amount.
    assert (texts[0] == texts[1]) == (thin == "group")


def test_the_command_gates_and_runs_a_plan(run, tmp_path):
    staff(12).to_csv(table := tmp_path / "pay.csv", index=False)
    assert run("amounts", table, *FLAGS, "--require", "mean-parity").status == 1
    unsettled = (*FLAGS, "--require", "adjusted_parity")
    assert [run("amounts", table, *unsettled, *more).status for more in ((), ("--fail-on", "violated"))] == [3, 0]
    (plan := tmp_path / "plan.toml").write_text(
        'format = "evenhand.plan/2"\n[audit]\nkind = "amounts"\nfiles = "pay.csv"\ngroups = "g"\namount = "pay"\n'
        'better = "higher"\ncontrol = ["years"]\n[fairness]\ncriterion = "adjusted parity"\n'
    )
    done = run("audit", "--plan", plan, "--json", "--report", tmp_path / "pay.html")
    assert (done.status, done.json["required"]) == (1, {"adjusted_parity": "violated"})
    assert done.json["provenance"]["inputs"][0]["name"] == "pay.csv"
    assert run("amounts", "--plan", plan, "--tolerance", "0.3").status == 0
    assert "takes no --profile" in run("audit", "--plan", plan, "--profile", "oecd").err
    with pytest.raises(evenhand.InputError, match="audit_amounts"):
        evenhand.audit(plan=plan)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("amounts", *FLAGS[:4]), "--better higher"),
        (("amounts", *FLAGS, "--require", "four_fifths"), "mean_parity"),
        (("amounts", *FLAGS, "--control", "pay"), "compared with itself"),
        (("amounts", *FLAGS, "--actual", "job"), "line"),
        (("amounts", *FLAGS[:2], "--amount", "wage", *FLAGS[4:]), "wage"),
        (("audit", "--group", "g", "--approved", "pay"), "evenhand amounts"),
    ],
)
def test_bad_input_is_named(run, tmp_path, arguments, words):
    staff(13, 50).to_csv(table := tmp_path / "pay.csv", index=False)
    done = run(arguments[0], table, *arguments[1:])
    assert done.status == 2
    assert words in " ".join(done.err.split())


def test_a_gap_between_percentages_is_in_points():
    rates = [f"{mean + off}%" for mean in (8, 10) for off in (-1, 0, 1) * 40]
    result = evenhand.audit_amounts(
        {"sex": ["F"] * 120 + ["M"] * 120, "raise": rates}, groups="sex", amount="raise", better="higher"
    )
    for page in (" ".join(result.summary().split()), result.to_html()):
        assert re.search(r"\b2(\.0+)? points lower", page)
        assert "% lower" not in page
