"""The linear program, the price of fairness, and the cutter's choice."""

import random
from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from scipy.optimize import linprog

from benchmarks.cake import is_envy_free, is_partition, worth
from evenhand import InputError, cut_cake
from evenhand.cake import specialists
from evenhand.cake._deadline import Deadline
from evenhand.cake._welfare import simplex
from evenhand.cake._welfare.equations import Equations
from evenhand.solver import Solution
from tests.cake.people import tables


def float_optimum(rows, fairness):
    """The textbook program, with a variable for everyone, by an interior-point method."""
    values = np.array(rows) / np.sum(rows, axis=1, keepdims=True)
    n, m = values.shape
    own = np.eye(n)
    constraints = {
        "none": [(np.zeros(n * m), 0)],
        "proportional": [(-np.kron(own[i], values[i]), -1 / n) for i in range(n)],
        "envy_free": [(np.kron(own[k] - own[i], values[i]), 0) for i, k in permutations(range(n), 2)],
    }[fairness]
    return -linprog(
        -values.ravel(), *zip(*constraints, strict=True), np.tile(np.eye(m), n), np.ones(m), method="highs-ipm"
    ).fun


def totals(rows):
    return {
        kind: best.total
        for kind, best in cut_cake(rows, "best-total", price_of_fairness=True).price_of_fairness.best.items()
    }


@settings(max_examples=25)
@given(tables(2, 6))
def test_optima_are_exactly_fair_and_match_another_formulation(rows):
    for fairness, best in cut_cake(rows, "best-total", price_of_fairness=True).price_of_fairness.best.items():
        pieces = list(best.pieces.values())
        utilities = list(map(worth, rows, pieces))
        assert is_partition(pieces)
        assert sum(utilities) == best.total == pytest.approx(float_optimum(rows, fairness), abs=1e-7)
        assert fairness == "none" or min(utilities) >= Fraction(1, len(rows))
        assert fairness != "envy_free" or is_envy_free(rows, pieces)


@pytest.mark.parametrize("seed", range(8))
def test_values_closer_than_floats_can_tell(seed, monkeypatch):
    draw = random.Random(seed)
    base = [draw.randint(1, 9) * 10**20 for _ in range(4)]
    rows = [[value + draw.randint(0, 9) for value in base] for _ in range(3)] + [[draw.randint(1, 9) for _ in base]]
    assert is_envy_free(rows, list(cut_cake(rows, "best-envy-free").pieces.values()))
    mended = totals(rows)
    monkeypatch.setattr(simplex, "solve", lambda *_, **__: Solution(status="failed", bound=0))
    assert totals(rows) == mended, "the exact simplex method, from nothing, reaches the same optimum"


def test_a_hair_of_difference_is_used():
    k = 10**30
    result = cut_cake([[k, k + 1], [k + 1, k]], "best-envy-free")
    assert result.pieces == {"P1": ((Fraction(1, 2), 1),), "P2": ((0, Fraction(1, 2)),)}


@pytest.mark.parametrize("k", [2, 3, 4, 6])
def test_the_price_of_proportionality_grows_like_the_root_of_n(k):
    prices = cut_cake(specialists(k), "best-proportional", price_of_fairness=True).price_of_fairness
    assert (prices.best["none"].total, prices.best["proportional"].total) == (k, 2 - Fraction(1, k))
    assert k / 2 < prices.price("proportional") == Fraction(k * k, 2 * k - 1)


def test_many_people_can_be_envy_free():
    draw = random.Random(0)
    rows = [[draw.randint(0, 9) for _ in range(10)] for _ in range(20)]
    assert is_envy_free(rows, list(cut_cake(rows, "best-envy-free").pieces.values()))


def test_a_program_that_is_too_large_is_refused():
    rows = [[person, *[1] * 39] for person in range(200)]
    with pytest.raises(InputError, match="can take 25 stretches"):
        cut_cake(rows, "best-envy-free")


@pytest.mark.parametrize("size", [1, 4, 12])
def test_equations_are_solved_exactly(size):
    draw = random.Random(size)
    rows = [{column: draw.randint(-(10**40), 10**40) for column in range(size)} for _ in range(size)]
    targets = [draw.randint(-9, 9) for _ in range(size)]
    numerators, denominator = Equations(rows, Deadline(60)).solve(targets)
    assert [
        sum(entry * Fraction(numerators[column], denominator) for column, entry in row.items()) for row in rows
    ] == targets


@given(tables(2, 2))
def test_no_cut_beats_the_informed_one_and_some_cut_comes_close(rows):
    analysis, hair = cut_cake(rows, "cut-and-choose").cutter, Fraction(1, 10**9)

    def played(cut):
        sides = [(0, cut)], [(cut, 1)]
        favourite = max(worth(rows[1], side) for side in sides)
        return min(1 - worth(rows[0], side) for side in sides if worth(rows[1], side) == favourite)

    cuts = [Fraction(k, 21) for k in range(22)] + [analysis.informed_cut - hair, analysis.informed_cut + hair]
    assert all(analysis.outcome(cut) == played(cut) for cut in cuts)
    assert 0 <= analysis.informed_value - max(map(played, cuts)) < 100 * hair
