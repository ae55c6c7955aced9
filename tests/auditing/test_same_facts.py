"""A table says the same whether it records approved and repaid, or declined and defaulted."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from sklearn.linear_model import LogisticRegression

import evenhand
from evenhand.auditing import AuditSettings, Tally, judge
from evenhand.errors import InputError
from evenhand.explaining import thresholds
from evenhand.mitigation import FairLogisticRegression, FairReduction, FairThresholds, fairness_scorer, fit_policy
from tests.auditing.tables import audit_rows, criteria

UNCHANGED = ["demographic_parity", "four_fifths", "equal_opportunity", "equalized_odds"]
#: Good payers are approved at 95% and 70%, and defaulters at 20% in both groups.
CODING = [
    *(("A", 1, 0, 200), ("A", 0, 0, 3800), ("A", 1, 1, 1600), ("A", 0, 1, 400)),
    *(("B", 1, 0, 1200), ("B", 0, 0, 2800), ("B", 1, 1, 1600), ("B", 0, 1, 400)),
]
NAMES = "g declined defaulted n"


def figures(found, names=UNCHANGED):
    return [
        (
            found[name].verdict,
            found[name].observed,
            *(
                None if end is None else pytest.approx(end, abs=1e-9)
                for end in (found[name].value, found[name].low, found[name].high)
            ),
        )
        for name in names
    ]


def test_equal_opportunity_under_a_flag_compares_false_flags():
    asked = {"require": ["tpr_parity", "fpr_parity", "accuracy_parity"]}
    flagged = criteria(audit_rows(NAMES, CODING, flagged="declined", outcome="defaulted", **asked))
    approved = criteria(audit_rows(NAMES, CODING, approved="declined=0", outcome="defaulted=0", **asked))
    assert (flagged["equal_opportunity"].verdict, flagged["equal_opportunity"].value) == ("violated", 0.25)
    assert figures(flagged) == figures(approved)
    assert [flagged[name].verdict for name in asked["require"]] == ["met", "violated", "violated"]
    assert [approved[name].value for name in asked["require"]] == pytest.approx([0.25, 0, 1000 / 6000])


def test_one_rate_alone_is_judged_only_when_asked_for():
    assert "tpr_parity" not in criteria(audit_rows(NAMES, CODING, flagged="declined", outcome="defaulted"))


cells = st.lists(st.sampled_from([0, 0, 1, 7, 60, 500, 4000]), min_size=6, max_size=6)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(cells, min_size=2, max_size=4), st.booleans(), st.booleans())
def test_recoding_changes_no_verdict(counts, last_is_unknown, exact):
    people = np.array(counts, dtype=float).reshape(-1, 2, 3)
    groups = (*((str(index),) for index in range(len(counts) - 1)), (None if last_is_unknown else "last",))
    recoded = people[:, ::-1][:, :, [1, 0, 2]]
    one, other = (
        judge(Tally(groups, each, each, each, direction, True), AuditSettings(exact=exact), advise=False)
        for each, direction in ((people, "approve"), (recoded, "flag"))
    )
    assert figures(one) == figures(other)


@pytest.fixture(scope="module")
def codings():
    """The same applicants, by a score of merit and by one of risk."""
    rng = np.random.default_rng(0)
    group = rng.integers(2, size=3000)
    points = np.clip(rng.normal(5.5 - 1.5 * group, 2).round(), 0, 10)
    repaid = (rng.random(3000) < 0.05 + 0.09 * points).astype(int)
    shared = {"g": np.array(["A", "B"])[group], "day": [f"2024-01-{1 + 7 * (row % 4):02}" for row in range(3000)]}
    columns = {"groups": "g", "score": "s", "outcome": "y"}
    return (
        (shared | {"s": points, "y": repaid}, columns | {"approve_at": 5}),
        (shared | {"s": 10 - points, "y": 1 - repaid}, columns | {"flag_at": 6}),
    )


def test_the_sweep_agrees(codings):
    one, other = (thresholds(table, **options).breakdowns[0].choices for table, options in codings)
    assert len(one) == 10
    assert [figures(step.criteria) for step in one] == [figures(step.criteria) for step in other[::-1]]


def test_the_monitor_agrees(codings):
    one, other = (evenhand.monitor(table, time="day", every="week", **options).standing for table, options in codings)
    assert one.verdict("equal_opportunity") == "violated"
    assert figures(criteria(one)) == figures(criteria(other))


@pytest.mark.parametrize("no_randomness", [False, True])
@pytest.mark.parametrize("criterion", UNCHANGED)
def test_a_policy_favours_the_same_people(codings, criterion, no_randomness):
    wishes = {"criterion": criterion, "in_sample": True, "no_randomness": no_randomness, "tolerance": 0.06}
    one, other = (fit_policy(table, **options, **wishes) for table, options in codings)
    for first, second in zip(one.groups, other.groups, strict=True):
        assert first.rates["favourable"].after == pytest.approx(second.rates["favourable"].after, abs=1e-6)
    for name in UNCHANGED:
        assert vars(one.criteria[name]) == pytest.approx(vars(other.criteria[name]), abs=1e-6)


def learning(codings):
    for (table, _), direction in zip(codings, ("approve", "flag"), strict=True):
        yield np.column_stack([table["s"], table["g"] == "B"]), table["y"], table["g"], direction


@pytest.mark.parametrize("criterion", UNCHANGED)
def test_scorers_agree(codings, criterion):
    one, other = (
        fairness_scorer(criterion, direction=direction)(LogisticRegression().fit(X, y), X, y, groups=groups)
        for X, y, groups, direction in learning(codings)
    )
    assert one == pytest.approx(other)


@pytest.mark.parametrize("kind", [FairLogisticRegression, FairReduction, FairThresholds])
def test_estimators_even_the_chances_of_good_payers(codings, kind):
    for X, y, groups, direction in learning(codings):
        fitted_first = {"estimator": LogisticRegression().fit(X, y), "prefit": True, "in_sample": True}
        model = kind(criterion="equal_opportunity", **(fitted_first if kind is FairThresholds else {}))
        with pytest.raises(InputError, match="direction"):
            model.fit(X, y, groups=groups)
        model.set_params(direction=direction).fit(X, y, groups=groups)
        needed = {"groups": groups} if kind is FairThresholds else {}
        chance = getattr(model, "decision_probability", model.predict)(X, **needed)
        good = y == (direction == "approve")
        assert abs(chance[good & (groups == "A")].mean() - chance[good & (groups == "B")].mean()) <= 0.05 + 1e-6


def test_a_plan_and_saved_counts_take_the_same_verdict(tmp_path, run):
    table, plan, counts = (tmp_path / name for name in ("coding.csv", "plan.toml", "counts.json"))
    table.write_text("\n".join(",".join(map(str, row)) for row in [NAMES.split(), *CODING]))
    plan.write_text(
        'format = "evenhand.plan/1"\n[audit]\nfiles = ["coding.csv"]\ngroups = ["g"]\nflagged = "declined"\n'
        'outcome = "defaulted"\ncount = "n"\n[fairness]\ncriterion = "equal_opportunity"\n'
    )
    columns = ("--group", "g", "--flagged", "declined", "--outcome", "defaulted", "--count", "n")
    run("counts", "save", table, *columns, "--out", counts)
    assert evenhand.audit(plan=plan).gate == evenhand.audit(counts, require="equal_opportunity").gate == "failed"
    plan.write_text(plan.read_text().replace("equal_opportunity", "tpr_parity"))
    assert evenhand.audit(plan=plan).gate == "passed"
