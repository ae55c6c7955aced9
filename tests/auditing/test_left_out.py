"""People with no decision or score cannot hide a gap."""

import pytest

from evenhand import compare, monitor
from evenhand.errors import InputError
from evenhand.explaining import thresholds
from evenhand.mitigation import fit_policy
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
