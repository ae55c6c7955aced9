"""People with no decision or score cannot hide a gap."""

import pytest

from evenhand.explaining import thresholds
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
