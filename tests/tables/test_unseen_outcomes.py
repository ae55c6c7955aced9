"""Outcomes that nobody saw are told from those of a model that is seldom wrong."""

import pytest

import evenhand


def audit_of(heading, *matrices, **options):
    """Each group's matrix is TP, FP, FN and TN."""
    table = {
        "g": [name for name in "AB" for _ in range(4)],
        "d": [1, 1, 0, 0] * 2,
        heading: [1, 0] * 4,
        "n": [n for matrix in matrices for n in matrix],
    }
    return evenhand.audit(table, groups="g", count="n", **(options or {"approved": "d", "outcome": heading}))


@pytest.mark.parametrize(
    "options",
    [
        {"approved_counts": "TP,FP", "other_counts": "FN,TN", "outcome_counts": "tp,fn"},
        {"flagged_counts": "FN,TN", "other_counts": "TP,FP", "outcome_counts": "FP,TN"},
    ],
)
def test_a_confusion_matrix_with_an_empty_column_is_audited_as_it_is(write, options):
    result = evenhand.audit(write("g,TP,FP,FN,TN\nA,500,200,0,300\nB,500,25,0,475\n"), groups="g", **options)
    odds = result.breakdowns[0].criteria["equalized_odds"]
    assert (odds.verdict, odds.value) == ("violated", pytest.approx(200 / 500 - 25 / 500))
    assert not result.table.notes


@pytest.mark.parametrize("outcome", ["good", "good,rest"])
def test_one_column_for_all_the_refused_gives_them_no_outcome(write, outcome):
    path = write("g,good,poor,rest\nA,3600,400,1000\nB,1800,200,3000\n")
    result = evenhand.audit(path, groups="g", approved_counts="good,poor", other_counts="rest", outcome_counts=outcome)
    assert result.verdict("equal_opportunity") == "undefined"
    assert "do not split the 4,000 least favoured" in str(result.table.notes[0])


@pytest.mark.parametrize(
    ("heading", "matrix", "verdict"),
    [
        ("y_true", (4924, 32, 33, 5049), "met"),
        ("ill", (4924, 32, 33, 5049), "met"),
        ("repaid", (4924, 32, 33, 5049), "undefined"),
        ("hired", (4924, 32, 33, 5049), "undefined"),
        ("y_true", (4500, 500, 25, 4975), "met"),
        ("ill", (4500, 500, 25, 4975), "undefined"),
        ("y_true", (4500, 500, 0, 5000), "undefined"),
        ("y_true", (5000, 0, 25, 4975), "undefined"),
        ("y_true", (5000, 0, 0, 5000), "undefined"),
        ("repaid", (3600, 400, 13, 987), "undefined"),
        ("repaid", (3600, 400, 30, 970), "undefined"),
        ("repaid", (3600, 400, 100, 900), "met"),
        ("ill", (3600, 400, 13, 987), "met"),
    ],
)
def test_accuracy_is_told_from_overrides_and_copies(heading, matrix, verdict):
    assert audit_of(heading, matrix, matrix).verdict("equal_opportunity") == verdict
    recoded = audit_of(heading, matrix, matrix, flagged="d=0", outcome=f"{heading}=0")
    assert recoded.verdict("equal_opportunity") == verdict
