"""Scores whose outcomes nobody saw cannot be found calibrated."""

import pytest

from tests.auditing.tables import audit_rows, criteria


def loans(low_scores, repaid_of_b=9000):
    """Of 10,000 people in each group who score 0.9, so many repaid. ``low_scores`` are (outcome, people) at 0.3."""
    rows = [
        (g, 0.9, 1, y, n) for g, paid in (("A", 9000), ("B", repaid_of_b)) for y, n in ((1, paid), (0, 10_000 - paid))
    ]
    return rows + [(g, 0.3, 0, y, n) for g in "AB" for y, n in low_scores]


@pytest.mark.parametrize("decision", [{"approve_at": 0.5}, {"approved": "ok"}])
@pytest.mark.parametrize(
    ("rows", "verdict"),
    [
        (loans([(None, 10_000)]), "undefined"),
        (loans([(0, 10_000)]), "undefined"),
        (loans([(None, 10_000)], repaid_of_b=7000), "violated"),
        (loans([(1, 3000), (0, 7000), (None, 500)]), "met"),
    ],
)
def test_the_approved_alone_can_violate_calibration_but_not_meet_it(decision, rows, verdict):
    result = audit_rows("g s ok y n", rows, score="s", outcome="y", require="calibration", **decision)
    assert (criteria(result)["calibration"].verdict, result.gate == "passed") == (verdict, verdict == "met")
    assert ("whether scores mean the same" in " ".join(result.summary().split())) == (verdict == "undefined")
