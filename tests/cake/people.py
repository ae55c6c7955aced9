"""Valuations for tests: ordinary, dishonest and endlessly detailed."""

import random
from bisect import bisect_left
from fractions import Fraction

from hypothesis import strategies as st

from evenhand.cake import PiecewiseConstant, Valuation
from evenhand.cake._deadline import Deadline
from evenhand.cake._oracle import Oracle

QUARTERS = {"P1": [1, 1, 1, 1], "P2": [1, 2, 3, 4], "P3": [4, 3, 2, 1]}


@st.composite
def tables(draw, fewest, most):
    """Rows of small values, so that zeros and ties are common, drawn from a pool, so that twins are too."""
    stretches = draw(st.integers(1, 7))
    row = st.lists(st.integers(0, 3), min_size=stretches, max_size=stretches).filter(any)
    people = draw(st.integers(fewest, most))
    rows = draw(st.lists(row, min_size=people, max_size=people))
    return [rows[draw(st.sampled_from([own, own, own, 0]))] for own in range(people)]


def oracle_for(rows):
    valuations = (row if isinstance(row, Valuation) else PiecewiseConstant(row) for row in rows)
    return Oracle({f"P{number}": valuation for number, valuation in enumerate(valuations, 1)}, Deadline(600))


class Liar(PiecewiseConstant):
    """Answers at random, with cuts off the cake and values that are negative or more than the whole."""

    def __init__(self, seed):
        self.draw = random.Random(seed)

    def value(self, *_):
        return Fraction(self.draw.randint(-2, 14), 12)

    cut = value


class Fractal(Valuation):
    """Makes up its mind as it is asked, so that no stretch is ever even and the Core always leaves a residue."""

    def __init__(self, seed):
        self.draw = random.Random(seed)
        self.points, self.values = [Fraction(0), Fraction(1)], [Fraction(0), Fraction(1)]

    def up_to(self, point):
        return self._decide(self.points, self.values, point)

    def _reach(self, value):
        return self._decide(self.values, self.points, value)

    def _decide(self, xs, ys, x):
        at = bisect_left(xs, x)
        if xs[at] != x:
            xs.insert(at, x)
            ys.insert(at, ys[at - 1] + (ys[at] - ys[at - 1]) * Fraction(self.draw.randint(1, 15), 16))
        return ys[at]
