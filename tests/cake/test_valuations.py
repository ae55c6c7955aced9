import math
from fractions import Fraction
from itertools import count

import pytest
from hypothesis import given, settings, strategies as st

from benchmarks.cake import is_partition, worth
from evenhand import InputError, cut_cake
from evenhand.cake import PROTOCOLS, Bisected, PiecewiseConstant
from tests.cake.people import tables

POINTS = st.fractions(0, 1, max_denominator=24)
#: The value of [0, x] to each of five people.
CURVES = [lambda x: x * x, math.sqrt, lambda x: 1 - math.cos(3 * x), math.expm1, lambda x: max(x - 0.5, 0)]


def asking(curve):
    return lambda start, end: curve(end) - curve(start)


@given(tables(1, 1), POINTS, POINTS)
def test_queries_agree_with_a_walk_over_the_stretches(rows, one, other):
    (row,), (start, end) = rows, sorted([one, other])
    valuation = PiecewiseConstant(row)
    value = valuation.value(start, end)
    assert value == worth(row, [(start, end)])
    cut = valuation.cut(start, value)
    assert worth(row, [(start, cut)]) == value
    assert cut == start or worth(row, [(start, cut - Fraction(1, 10**9))]) < value
    assert abs(Bisected(valuation.value, 12).cut(0, 0.3) - valuation.cut(0, 0.3)) <= Fraction(1, 2**13)


def test_values_and_densities_differ_on_unequal_stretches():
    assert PiecewiseConstant([1, 1], [10, 20, 50]).value(0, Fraction(1, 4)) == Fraction(1, 2)
    assert PiecewiseConstant.from_densities([1, 1], [10, 20, 50]).value(0, Fraction(1, 4)) == Fraction(1, 4)


def test_decimals_are_read_as_written():
    assert PiecewiseConstant([0.1, 0.2, 0.3]).cut(0, 0.5) == Fraction(2, 3)


def test_a_query_off_the_cake_is_refused():
    with pytest.raises(InputError, match="not on the cake"):
        PiecewiseConstant([1]).value(0, 2)


@pytest.mark.parametrize("protocol", list(PROTOCOLS)[:6])
def test_any_function_can_be_a_valuation(protocol):
    curves = CURVES[: PROTOCOLS[protocol].most]
    result = cut_cake([asking(curve) for curve in curves], protocol)
    pieces = list(result.pieces.values())
    assert is_partition(pieces)
    assert result.to_dict()["approximate"] is True
    assert result.approximation.cut_error == Fraction(1, 2**31)
    assert result.approximation.slack < 1e-4
    assert "approximate" in result.summary()
    for curve, own in zip(curves, pieces, strict=True):
        values = {piece: sum(curve(float(b)) - curve(float(a)) for a, b in piece) / curve(1) for piece in pieces}
        promised = max(values.values()) if PROTOCOLS[protocol].fairness == "envy_free" else 1 / len(curves)
        assert values[own] >= promised - 1e-7


@pytest.mark.parametrize("protocol", ["last-diminisher", "moving-knife", "even-paz", "envy-free"])
@settings(max_examples=25)
@given(tables(3, 4), st.integers(2, 10))
def test_coarse_bisection_stays_within_the_stated_slack(protocol, rows, steps):
    result = cut_cake([Bisected(PiecewiseConstant(row).value, steps) for row in rows], protocol)
    least = min(worth(row, piece) for row, piece in zip(rows, result.pieces.values(), strict=True))
    assert least >= Fraction(1, len(rows)) - result.approximation.slack


def test_an_object_that_answers_value_queries_plays_beside_exact_people():
    class Survey:
        def value(self, start, end):
            return end**2 - start**2

    result = cut_cake({"A": Survey(), "B": [1]}, "cut-and-choose")
    assert abs(result.pieces["B"][0][1] - math.sqrt(0.5)) <= 2**-31
    assert not cut_cake({"A": [1], "B": [1]}).approximate


def test_a_lump_of_value_is_not_passed_off_as_nearly_fair():
    summary = cut_cake([asking(lambda x: float(x > 0.3))] * 2, "cut-and-choose").summary()
    assert "Someone gets less than a fair share." in summary


def test_a_function_that_contradicts_itself_is_refused():
    with pytest.raises(InputError, match="negative value"):
        cut_cake([asking(lambda x: math.sin(3 * x)), [1]], "cut-and-choose")
    calls = count()

    def changes_its_mind(start, end):
        return end if next(calls) <= 30 else end**8

    with pytest.raises(InputError, match="contradicted itself"):
        cut_cake([changes_its_mind, [1, 3]], "cut-and-choose")


def test_the_linear_program_needs_known_values():
    with pytest.raises(InputError, match="“P1” only answers queries"):
        cut_cake([asking(math.sqrt), [1]], "best-envy-free")
