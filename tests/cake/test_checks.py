"""Checking a division of one's own."""

from fractions import Fraction

import pytest
from hypothesis import given, strategies as st

from benchmarks.cake import worth
from evenhand import InputError, cut_cake
from tests.cake.people import tables

PAIR = {"U": [1, 1], "C": [1, 3]}


@given(tables(1, 5), st.data())
def test_the_witnesses_are_the_worst_by_brute_force(rows, data):
    owners = data.draw(st.lists(st.integers(0, len(rows) - 1), min_size=9, max_size=9))
    pieces = [
        [(Fraction(k, 9), Fraction(k + 1, 9)) for k in range(9) if owners[k] == person] for person in range(len(rows))
    ]
    checks = cut_cake(rows, allocation={f"P{number}": piece for number, piece in enumerate(pieces, 1)}).checks
    utilities = list(map(worth, rows, pieces))
    envy = max(worth(row, piece) - own for row, own in zip(rows, utilities, strict=True) for piece in pieces)
    assert (checks.disjoint, checks.complete) == (True, True)
    assert (checks.envy.amount if checks.envy else 0) == envy
    assert (checks.shortfall.amount if checks.shortfall else 0) == max(Fraction(1, len(rows)) - min(utilities), 0)


def test_the_smallest_envy_is_seen():
    cut = Fraction(1, 2) - Fraction(1, 10**60)
    assert cut_cake(PAIR, allocation={"U": [(0, cut)], "C": [(cut, 1)]}).checks.envy.amount == Fraction(2, 10**60)


def test_the_smallest_envy_is_seen_when_the_better_piece_comes_first():
    cut = Fraction(1, 2) + Fraction(1, 10**60)
    checks = cut_cake({"A": [1], "B": [1]}, allocation={"A": [(0, cut)], "B": [(cut, 1)]}).checks
    assert (checks.envy.person, checks.envy.rival, checks.envy.amount) == ("B", "A", Fraction(2, 10**60))


def test_overlaps_and_gaps_have_witnesses():
    result = cut_cake(PAIR, allocation={"U": [(0, 0.5)], "C": [(0.4, 0.9)]})
    checks = result.to_dict()["checks"]
    assert checks["disjoint"] == {"holds": False, "witness": {"start": "2/5", "end": "1/2", "people": ["U", "C"]}}
    assert checks["complete"] == {"holds": False, "witness": {"start": "9/10", "end": "1", "people": []}}
    assert "given out twice" in result.summary()


def test_an_interval_listed_twice_counts_once():
    result = cut_cake(PAIR, allocation={"U": [(0, 0.25), (0, 0.25)], "C": [(0.25, 1)]})
    assert (result.utilities["U"], result.checks.disjoint) == (Fraction(1, 4), False)


def test_a_division_on_a_clock_that_runs_for_a_whole_day():
    result = cut_cake(PAIR, allocation={"u": [("06:00", "18:00")], "C": [("18:00", "06:00")]}, axis="06:00,06:00")
    assert result.pieces == {"U": ((0, Fraction(1, 2)),), "C": ((Fraction(1, 2), 1),)}


def test_our_own_json_is_read_on_any_axis():
    made = cut_cake(PAIR, axis="0,120")
    assert cut_cake(PAIR, allocation=made.to_dict(), axis="0,120").pieces == made.pieces


@pytest.mark.parametrize(
    ("division", "words"),
    [
        ({"X": [(0, 1)]}, "no values for “X”"),
        ({"U": [(0, 2)]}, "“2” is not on the axis, which runs from 0 to 1"),
        ({"U": [(0, 10**5000)]}, "more than the limit of 1,000 digits"),
        ({"U": [("09:00", "10:00")]}, "`axis"),
        ({"U": [(0.6, 0.2)]}, "ends before it starts"),
        ({"U": (0, 1)}, "a list of intervals"),
        ({"format": "evenhand.cake/2", "pieces": {}}, "upgrade Evenhand"),
    ],
)
def test_a_division_that_cannot_be_read_is_explained(division, words):
    with pytest.raises(InputError, match=words):
        cut_cake(PAIR, allocation=division)
