"""Rows that are left out for an empty cell cannot hide a gap."""

import numpy as np
import pytest

from evenhand import audit, audit_amounts, compare, monitor
from evenhand.errors import InputError
from evenhand.explaining import thresholds
from evenhand.mitigation import fit_policy
from evenhand.tables import CountSpec, count_table, load_counts, merge_counts, save_counts
from tests.auditing.tables import audit_rows, criteria

SCORED = [(group, ok, 0.2 + 0.6 * ok, y, 4000 if y == ok else 1000) for group in "AB" for ok in (0, 1) for y in (0, 1)]
NAMES = "g ok s y n"


@pytest.mark.parametrize("group", ["B", "C"])
@pytest.mark.parametrize(
    ("decision", "options"),
    [
        (None, {"approved": "ok"}),
        (None, {"flagged": "ok"}),
        (0, {"approved": "ok", "score": "s"}),
        (0, {"score": "s", "approve_at": 0.5}),
    ],
)
def test_blanks_in_one_group_keep_the_verdict_open(group, decision, options):
    rows = [*SCORED, (group, decision, None, None, 10_000)]
    result = audit_rows(NAMES, rows, require="four_fifths", **options)
    found = criteria(result)["four_fifths"]
    # Were they all refused, B would have 5,000 approvals in 20,000 against A's half, and C none.
    assert (result.gate, found.reason, found.low) == ("unsettled", "left_out", 0.5 if group == "B" else 0)
    assert "could reverse it" in result.summary()
    assert audit_rows(NAMES, rows, require="four_fifths", insist=True, **options).gate == "passed"


@pytest.mark.parametrize(("in_a", "in_b", "verdict"), [(5000, 5000, "met"), (0, 200, "met"), (0, 5000, "inconclusive")])
def test_only_many_and_uneven_blanks_do(in_a, in_b, verdict):
    rows = [*SCORED, ("A", None, None, None, in_a), ("B", None, None, None, in_b)]
    found = criteria(audit_rows(NAMES, rows, approved="ok", outcome="y"))
    assert {found[name].verdict for name in ("demographic_parity", "four_fifths", "equal_opportunity")} == {verdict}


def test_the_sweep_agrees():
    table = dict(zip(NAMES.split(), zip(*SCORED, ("B", 0, None, None, 10_000), strict=True), strict=True))
    (step,) = thresholds(table, groups="g", score="s", direction="approve", count="n").breakdowns[0].choices
    assert step.criteria["four_fifths"].reason == "left_out"


def few(*more):
    return [("A", 1, 5), ("A", 0, 5), ("B", 1, 5), ("B", 0, 5), *more]


@pytest.mark.parametrize(
    ("more", "verdict"),
    [
        # 5 of 12 against a half is a ratio of 0.83, and 5 of 13 one of 0.77.
        (("B", None, 2), "met"),
        (("B", None, 3), "inconclusive"),
        (("C", None, 2), "inconclusive"),
        (("Source: our records", None, 1), "met"),
    ],
)
def test_a_few_can_reverse_an_exact_verdict(more, verdict):
    assert criteria(audit_rows("g ok n", few(more), approved="ok", exact=True))["four_fifths"].verdict == verdict


def test_blanks_keep_open_only_their_own_segment():
    rows = [*((job, *row) for job in "XY" for row in few()), ("Y", "B", None, 30)]
    result = audit_rows("job g ok n", rows, approved="ok", exact=True, within="job", require="four_fifths")
    assert {each.segment: each.verdict for each in result.within.segments} == {("X",): "met", ("Y",): "inconclusive"}


@pytest.mark.parametrize("criterion", ["demographic_parity", "four_fifths", "equal_opportunity"])
def test_no_policy_is_fitted_around_the_unscored(criterion):
    def fit(unscored, **options):
        table = dict(zip(NAMES.split(), zip(*SCORED, ("B", 0, None, None, unscored), strict=True), strict=True))
        columns = {"groups": "g", "score": "s", "approve_at": 0.5, "outcome": "y", "count": "n"}
        return fit_policy(table, **columns, criterion=criterion, in_sample=True, **options).policy

    with pytest.raises(InputError, match="no score"):
        fit(10_000)
    assert fit(10_000, insist=True).rules == fit(20).rules


@pytest.mark.parametrize(("lost", "verdict"), [(7, "met"), (2000, "inconclusive")])
def test_a_new_version_cannot_pass_by_deciding_fewer(lost, verdict):
    rows = [*((g, ok, ok, 5000) for g in "AB" for ok in (0, 1)), *(("B", ok, None, lost) for ok in (0, 1))]
    table = dict(zip(["g", "old", "new", "n"], zip(*rows, strict=True), strict=True))
    options = {"groups": "g", "approved": "new", "before": "old", "count": "n"}
    found = compare(table, **options)
    assert (found.verdict("demographic_parity"), "only one version" in found.summary()) == (verdict, lost > 10)
    assert compare(table, insist=True, **options).verdict("demographic_parity") == "met"


@pytest.mark.parametrize(("lost", "gate"), [(20, "passed"), (10_000, "unsettled")])
@pytest.mark.parametrize("scored", [True, False])
def test_the_monitor_agrees(lost, gate, scored):
    days = [(day, *row) for day in ("2024-01-01", "2024-01-08") for row in (*SCORED, ("B", None, None, None, lost))]
    table = dict(zip(["day", *NAMES.split()], zip(*days, strict=True), strict=True))
    decision = {"score": "s", "approve_at": 0.5} if scored else {"approved": "ok"}
    options = {"time": "day", "every": "week", "groups": "g", "count": "n", "require": "four_fifths"}
    assert monitor(table, **options, **decision).standing.gate == gate


def without(cell, lost):
    """A fair table, and rows (group, decision, outcome, how many) that lack one cell. Each row is of 100 people."""
    whole = {"day": "2024-01-01", "w": 2.0, "n": 100}
    rows = [whole | {"g": g, "ok": ok, "s": s, "y": y} for g, ok, s, y, n in SCORED for _ in range(n // 10)]
    for g, ok, y, n in lost:
        rows += [whole | {"g": g, "ok": ok, "s": 0.2 + 0.6 * ok, "y": y, cell: None}] * n
    return {column: [row[column] for row in rows] for column in rows[0]}


def judged_without(cell, lost, **options):
    options |= {"groups": "g", "approved": "ok", "outcome": "y", "score": "s", "count": "n", "weight": "w"}
    if cell == "day":
        return criteria(monitor(without(cell, lost), time="day", every="week", **options).standing)
    return criteria(audit(without(cell, lost), **options))


@pytest.mark.parametrize("cell", ["day", "w", "n", "s"])
def test_the_decisions_of_those_left_out_are_put_back(cell):
    # As many are lost from each group, but with them A has 750 approvals in 1,250, and B 500.
    lost = [("A", 1, 1, 250), ("B", 0, 0, 250)]
    found = judged_without(cell, lost)["four_fifths"]
    assert (found.reason, found.low) == ("left_out", pytest.approx(2 / 3))
    assert judged_without(cell, lost, insist=True)["four_fifths"].verdict == "met"


@pytest.mark.parametrize("cell", ["day", "w", "n"])
@pytest.mark.parametrize(
    "lost", [[("B", 0, 0, 3)], [("B", ok, y, 400 if y == ok else 100) for ok in (0, 1) for y in (0, 1)]]
)
def test_a_handful_or_people_like_the_rest_hide_nothing(cell, lost):
    assert {found.verdict for found in judged_without(cell, lost).values()} == {"met"}


def test_their_outcomes_are_put_back_too():
    found = judged_without("day", [("A", 1, 1, 200), ("B", 1, 0, 200)])
    assert found["four_fifths"].verdict == "met"
    assert (found["predictive_parity"].high, found["calibration"].reason) == (pytest.approx(2 / 7), "left_out")


def test_the_users_own_filter_hides_nothing():
    rows = [*(("X", *row) for row in few()), ("Y", "B", 0, 500)]
    assert audit_rows("job g ok n", rows, approved="ok", exact=True, where="job=X").verdict("four_fifths") == "met"


def test_saved_and_merged_counts_keep_their_decisions(tmp_path):
    spec = CountSpec.from_options(groups="g", approved="ok", weight="w")
    for at, lost in enumerate([("A", 1, 1, 500), ("B", 0, 0, 500)]):
        table = without("w", [lost])
        table = {column: cells + cells[:at] for column, cells in table.items()}
        save_counts(count_table(table, spec), tmp_path / f"{at}.json")
    merged = merge_counts([load_counts(tmp_path / f"{at}.json") for at in (0, 1)])
    assert criteria(audit(merged))["four_fifths"].low == pytest.approx(0.4 / (1500 / 2501))


@pytest.mark.parametrize(("blank", "verdict"), [(12, "met"), (4000, "inconclusive")])
def test_people_with_neither_group_nor_decision(blank, verdict):
    found = criteria(audit_rows(NAMES, [*SCORED, (None, None, None, None, blank)], approved="ok"))
    assert {found[name].verdict for name in ("demographic_parity", "four_fifths")} == {verdict}


def test_blank_lines_are_no_people(tmp_path):
    (path := tmp_path / "padded.csv").write_text("g,ok\n" + "A,1\nA,0\nB,1\nB,0\n" * 10 + ",\n\n" * 50)
    assert audit(path, groups="g", approved="ok", exact=True).verdict("four_fifths") == "met"


@pytest.mark.parametrize("row", [("B", 100.0, None), (None, None, 1.0)])
@pytest.mark.parametrize(("lost", "reason"), [(5, None), (1000, "left_out")])
def test_amounts_too(row, lost, reason):
    pay = np.random.default_rng(0).normal(100, 5, 2000).round(2).tolist()
    rows = [*((g, amount, 1.0) for g in "AB" for amount in pay), *[row] * lost]
    table = dict(zip(["g", "pay", "w"], zip(*rows, strict=True), strict=True))
    found = audit_amounts(table, groups="g", amount="pay", better="higher", weight="w").breakdowns[0].criteria
    assert {each.reason for each in found.values() if each.verdict != "undefined"} == {reason}


def test_the_monitor_says_why():
    options = {"time": "day", "every": "week", "groups": "g", "approved": "ok", "require": "four_fifths"}
    assert "could reverse it" in " ".join(monitor(without("day", [("B", 0, 0, 500)]), **options).summary().split())


@pytest.mark.parametrize(("now", "verdict"), [(1, "met"), (0, "inconclusive")])
def test_a_new_version_cannot_pass_by_rows_with_no_count(now, verdict):
    rows = [
        *((g, ok, ok, 100) for g in "AB" for ok in (0, 1) for _ in range(50)),
        *[("B", 1, now, None), ("B", 0, 0, None)] * 30,
    ]
    table = dict(zip(["g", "old", "new", "n"], zip(*rows, strict=True), strict=True))
    assert compare(table, groups="g", approved="new", before="old", count="n").verdict("demographic_parity") == verdict
