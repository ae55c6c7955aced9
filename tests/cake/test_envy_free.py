"""The Core, and the protocol as a whole."""

from fractions import Fraction

import pytest
from hypothesis import given, settings

from benchmarks.cake import is_envy_free, is_partition, seeded_values, worth
from evenhand import cut_cake
from evenhand.cake import PiecewiseConstant
from evenhand.cake._envy_free import sharing
from evenhand.cake._envy_free.sharing import Sharing
from tests.cake.people import oracle_for, tables

TIE_HEAVY = [
    ("0 1/3 1/2 5/6 1", [1, 1, 0, 2]),
    ("0 1/6 1/2 2/3 1", [2, 2, 0, 1]),
    ("0 1/8 13/48 17/48 7/16 13/24 9/16 3/4 5/6 1", [2, 0, 0, 0, 2, 0, 0, 3, 0]),
    ("0 1/24 1/6 3/16 5/12 23/48 25/48 7/12 11/16 37/48 47/48 1", [1, 0, 2, 0, 3, 1, 2, 1, 2, 3, 0]),
    ("0 1/8 1/4 1/2 3/4 1", [0, 1, 1, 1, 1]),
]


def in_48ths(breakpoints, densities):
    ends = [int(48 * Fraction(point)) for point in breakpoints.split()]
    return [density for density, a, b in zip(densities, ends, ends[1:], strict=False) for _ in range(a, b)]


def assert_complete_and_envy_free(rows, result):
    pieces = list(result.pieces.values())
    assert is_partition(pieces)
    assert is_envy_free(rows, pieces)


@pytest.mark.parametrize("seed", range(24))
def test_the_first_of_the_benchmarks_thousand_instances(seed):
    rows = seeded_values(seed)
    result = cut_cake(rows, "envy-free")
    assert_complete_and_envy_free(rows, result)
    assert not result.fell_back


@settings(max_examples=40)
@given(tables(1, 5))
def test_zeros_ties_and_twins(rows):
    assert_complete_and_envy_free(rows, cut_cake(rows, "envy-free"))


@pytest.mark.parametrize("first", range(5))
def test_the_tie_heavy_case_whoever_cuts_first(first):
    people = TIE_HEAVY[first:] + TIE_HEAVY[:first]
    result = cut_cake([{"breakpoints": points.split(), "densities": densities} for points, densities in people])
    assert_complete_and_envy_free([in_48ths(*person) for person in people], result)
    assert not result.fell_back


def test_the_tie_heavy_case_with_rightmost_cuts():
    class Rightmost(PiecewiseConstant):
        def _reach(self, value):
            return max([super()._reach(value), *(x for x in self.breakpoints if self.up_to(x) == value)])

    rows = [in_48ths(*person) for person in TIE_HEAVY]
    assert_complete_and_envy_free(rows, cut_cake([Rightmost(row) for row in rows]))


@settings(max_examples=40)
@given(tables(3, 5))
def test_a_round_is_envy_free_and_shrinks_the_residue_for_its_cutter(rows):
    oracle, n = oracle_for(rows), len(rows)
    state = Sharing(oracle, [], oracle.people, early_exit=False)
    pieces = list(state.core("P1").pieces.values())
    assert is_envy_free(rows, pieces)
    assert is_partition([*pieces, state.residue])
    assert worth(rows[0], pieces[0]) == Fraction(1, n)
    assert worth(rows[0], state.residue) <= Fraction(n - 2, n)


def test_an_input_on_which_the_first_trimming_fails():
    # Stretches worth nothing leave no matching when P2 is left out of the market, but one when another is.
    wanted = ["0001010000100000", "0111111101000000", "1010010001000001", "0111001010000000", "1100000000010000"]
    rows = [[int(digit) for digit in row] for row in wanted]
    result = cut_cake(rows)
    assert [step.kind for step in result.trace[:2]] == ["cut", "core"]
    assert_complete_and_envy_free(rows, result)


def defeat(monkeypatch, cutters):
    trim = sharing.trim
    monkeypatch.setattr(sharing, "trim", lambda *asked: None if asked[-1] in cutters else trim(*asked))


def test_another_person_cuts_when_the_trimming_fails(monkeypatch):
    defeat(monkeypatch, {"P1"})
    rows = seeded_values(0)
    result = cut_cake(rows)
    assert [(step.kind, step.person) for step in result.trace[:3]] == [("cut", "P1"), ("retry", "P1"), ("cut", "P2")]
    assert_complete_and_envy_free(rows, result)
    assert not result.fell_back


def test_the_linear_program_takes_over_and_says_so_when_every_cutter_fails(monkeypatch):
    defeat(monkeypatch, {"P1", "P2", "P3", "P4"})
    rows = seeded_values(0)
    result = cut_cake(rows)
    assert_complete_and_envy_free(rows, result)
    assert result.to_dict()["fell_back"] is True
    assert "comes instead from a linear program" in result.summary()
