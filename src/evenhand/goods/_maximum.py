"""The exact maximum of a sum of whole numbers, however large, from a solver that works in floats.

Any prices on the rows give a bound, and we work it out in whole numbers from the prices that the linear program
suggests. A column or row that would cost more than the gap between that bound and the best point so far is then
settled. For most allocations the gap is 0, which is the proof. Where rounding leaves one, the prices of the settled
rows are taken out of the objective, which shrinks it by some ten digits, and we go round again. Only what a true gap
leaves open goes to the integer solver.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._pairs import Wholes
from evenhand.goods._rows import SMALL, Listener, Objective, Rows
from evenhand.stats import Floats

_FINENESS = 2**20
_NEAR_TIES = 6
# Above the solver's error, on an objective whose largest coefficient is `SMALL`.
_DOUBT = 0.1


def keep_best(
    rows: Rows, gains: Wholes, start: Floats | None, seen: Listener | None, *, keep: bool, unlikely: Sequence[int] = ()
) -> Floats | None:
    """The point with the largest sum, or None if none meets the rows. ``start`` is one that does.

    ``gains`` and ``start`` may cover just the first columns. The rows are narrowed and, with ``keep``, then allow
    exactly the best points. The first prices are found without the ``unlikely`` columns, which is quicker.
    """
    maximum = _Maximum(rows, gains, seen)
    if start is not None and not gains[len(start) :].any():
        maximum.offer(start)
    if all(rows.integer):
        if unlikely:
            maximum.narrow(unlikely)
        while not maximum.proved and maximum.narrow():
            pass
    if not maximum.proved:
        maximum.branch()
    if keep and maximum.best is not None and maximum.drop_fixed():
        rows.at_least(maximum.terms(), maximum.reached)
    return maximum.best


def rounded(rows: Rows, objective: Objective, point: Floats) -> Floats | None:
    """The point if it is whole, and else the best one that is found among those that agree with its whole columns."""
    whole = np.rint(point)
    sums, split = rows.matrix() @ whole, np.abs(point - whole) > 1e-6
    if not split.any() and ((sums >= rows.row_lower) & (sums <= rows.row_upper)).all():
        return whole
    near = rows.copy()
    near.lower, near.upper = (np.where(split, ends, whole).tolist() for ends in (rows.lower, rows.upper))
    with rows.clock.allow(rows.clock.left / 4):
        return near.run(objective).point
    return None


class _Maximum:
    """Among the points that are left, the sum is ``offset`` plus ``unit`` times the sum of ``gains``."""

    def __init__(self, rows: Rows, gains: Wholes, seen: Listener | None) -> None:
        self.rows, self.seen = rows, seen
        self._counted = np.flatnonzero(gains)
        self._original = gains[self._counted].astype(object)
        self.gains: Wholes = np.zeros(len(rows.lower), dtype=object)
        self.gains[: len(gains)] = gains
        self.offset, self.unit = 0, 1
        self.best: Floats | None = None
        self.value = 0
        self.proved = False

    @property
    def reached(self) -> int:
        return (self.value - self.offset) // self.unit

    def terms(self) -> dict[int, int]:
        columns = np.flatnonzero(self.gains)
        return dict(zip(columns.tolist(), self.gains[columns].tolist(), strict=True))

    def offer(self, point: Floats | None, bound: float = math.inf) -> None:
        if point is not None:
            value = int(self._original @ np.rint(point[self._counted]).astype(np.int64))
            if self.best is None or value > self.value:
                self.best, self.value = np.rint(point), value
            else:
                point = None
        if self.seen:
            self.seen(point, (self.offset + self.unit * bound) * (1 + 1e-12))

    def drop_fixed(self) -> int:
        """Make the gains as small as they can be, and return the largest."""
        lower, upper = (np.array(ends[: len(self.gains)]) for ends in (self.rows.lower, self.rows.upper))
        fixed = np.flatnonzero((lower == upper) & self.gains.astype(np.bool_))
        self.offset += self.unit * int(self.gains[fixed] @ lower[fixed].astype(np.int64))
        self.gains[fixed] = 0
        if (common := math.gcd(*self.gains.tolist())) > 1:
            self.gains, self.unit = self.gains // common, self.unit * common
        return int(np.abs(self.gains).max(initial=0))

    def narrow(self, unlikely: Sequence[int] = ()) -> bool:
        """Settle what the linear program can. Returns whether another round would settle more."""
        rows, largest = self.rows, self.drop_fixed()
        prices, fineness = np.zeros(len(rows.row_lower), dtype=object), 1
        if self.best is None or self._bound(self.gains, prices) > self.reached:
            scale = largest // SMALL + 1
            objective = (self.gains / scale).astype(float)
            part = rows.copy() if unlikely else rows
            for column in unlikely:
                part.fix(column, 0)
            relaxed = part.run(objective, integer=False)
            if relaxed.point is None or relaxed.duals is None:
                return False
            self.offer(rounded(rows, objective, relaxed.point))
            rows.clock.tick()
            if self.best is None or ((matrix := rows.matrix()).nnz and (matrix.data % 1).any()):
                return False
            if scale == 1 and np.abs(relaxed.duals - np.rint(relaxed.duals)).max(initial=0) > 1e-6:
                fineness = _FINENESS
            priced = np.flatnonzero(np.isfinite(np.where(relaxed.duals > 0, rows.row_upper, rows.row_lower)))
            priced = priced[relaxed.duals[priced] != 0]
            prices[priced] = [round(Fraction(dual) * scale * fineness) for dual in relaxed.duals[priced].tolist()]
        reduced = self.gains * fineness - self._costs(prices)
        gap = self._bound(reduced, prices) - self.reached * fineness
        self.proved = gap < fineness
        self.offer(None, self.reached + gap // fineness)
        lower, upper = np.array(rows.lower), np.array(rows.upper)
        rows.lower = np.where(reduced > gap, upper, lower).tolist()
        rows.upper = np.where(reduced < -gap, lower, upper).tolist()
        floors, caps = np.array(rows.row_lower), np.array(rows.row_upper)
        rows.row_lower = np.where(prices > gap, caps, floors).tolist()
        rows.row_upper = np.where(prices < -gap, floors, caps).tolist()
        if not gap:
            self.gains[:], self.offset = 0, self.value
        elif largest >= SMALL:
            prices[np.abs(prices) <= gap] = 0
            self.gains, self.offset = self.gains - self._costs(prices), self.offset + self.unit * self._rent(prices)
        return largest >= SMALL and self.drop_fixed() < largest // 1000

    def branch(self) -> None:
        """Leave the rest to the integer solver. Large gains only guide it."""
        scale = self.drop_fixed() // SMALL + 1
        objective, doubt = (self.gains / scale).astype(float), 1e-3 if scale == 1 else _DOUBT

        def seen(point: Floats | None, bound: float) -> None:
            reached = -math.inf if self.best is None else self.reached
            self.offer(point, max((bound + doubt) * scale, reached))

        def best_of(rows: Rows, start: Floats | None = None) -> tuple[Floats | None, float]:
            found = rows.run(objective, seen, start)
            if not found.settled:
                raise UnsettledError
            return found.point, (found.bound + doubt) * scale

        point, bound = best_of(self.rows, self.best)
        if scale == 1 or point is None:
            return
        # Long addition over thousands of columns can send the solver into a loop that it never leaves. So we first
        # rule out the best points one by one, which ends as soon as the next is clearly worse.
        others, terms = self.rows.copy(), self.terms()
        binary = all((others.lower[column], others.upper[column]) == (0, 1) for column in terms)
        for _ in range(_NEAR_TIES if binary else 0):
            signs = {column: 1 if point[column] > 0.5 else -1 for column in terms}
            others.row(signs, upper=sum(sign > 0 for sign in signs.values()) - 1)
            point, bound = best_of(others)
            if point is None or bound < self.reached:
                return
        while point is not None:
            before, better = self.value, self.rows.copy()
            better.at_least(terms, self.reached + 1)
            point, _ = best_of(better)
            if point is not None:
                if self.value == before or self.best is None:
                    raise UnsettledError
                self.best = self.best[: len(self.gains)]

    def _costs(self, prices: Wholes) -> Wholes:
        """What each column pays at these prices of the rows."""
        costs, priced = np.zeros(len(self.gains), dtype=object), np.flatnonzero(prices)
        if len(priced):
            entries = self.rows.matrix()[priced].tocoo()
            np.add.at(costs, entries.col, prices[priced][entries.row] * entries.data.astype(np.int64))
        return costs

    def _rent(self, prices: Wholes) -> int:
        """The most that all the rows could collect."""
        rows = self.rows
        sides = ((row, rows.row_upper if prices[row] > 0 else rows.row_lower) for row in np.flatnonzero(prices))
        return sum(prices[row] * (math.floor if prices[row] > 0 else math.ceil)(side[row]) for row, side in sides)

    def _bound(self, reduced: Wholes, prices: Wholes) -> int:
        ends = np.where(reduced > 0, self.rows.upper, self.rows.lower).astype(np.int64)
        return int(reduced @ ends) + self._rent(prices)
