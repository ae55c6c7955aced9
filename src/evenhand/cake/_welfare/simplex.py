"""Linear programs with exact answers: HiGHS finds a vertex in floats, and whole numbers prove or mend it."""

from collections.abc import Sequence
from fractions import Fraction

from evenhand.cake._deadline import Deadline
from evenhand.cake._welfare.equations import Equations, Sparse
from evenhand.solver import Program, solve

_TIGHTEST = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
# HiGHS's tolerances are absolute, so larger gains let it tell closer values apart, and leave less to mend.
_GAIN_SCALE = 10**4


def maximise(
    gains: Sequence[int], columns: Sequence[Sparse], limits: Sequence[int], deadline: Deadline
) -> dict[int, Fraction]:
    """The non-zero entries of an x >= 0 that maximises gains · x with Ax <= limits. One must exist.

    It returns only from a vertex that is feasible and has no improving direction, both in exact arithmetic, which
    is a proof of optimality. HiGHS's vertex usually is one. Where values differ by less than floats can tell, the
    simplex method goes on from it, with Bland's rule (1977) against cycling.
    """
    slacks = [{row: 1} for row in range(len(limits))]
    vertex = _Vertex([*columns, *slacks], _float_basis(gains, columns, limits, deadline), limits, deadline)
    costs = [*gains, *[0] * len(limits)]
    vertex = _improve(_make_feasible(vertex, costs), costs)
    return {j: Fraction(x, vertex.denominator) for j, x in vertex.values.items() if x and j < len(columns)}


class _Vertex:
    """The point at which every variable outside ``basis`` is 0."""

    def __init__(self, columns: Sequence[Sparse], basis: list[int], limits: Sequence[int], deadline: Deadline) -> None:
        self._columns, self._basis, self._limits, self._deadline = columns, basis, limits, deadline
        rows: list[dict[int, int]] = [{} for _ in limits]
        for place, variable in enumerate(basis):
            for row, entry in columns[variable].items():
                rows[row][place] = entry
        self._primal = Equations(rows, deadline)
        self._dual = Equations([columns[variable] for variable in basis], deadline)
        numerators, self.denominator = self._primal.solve(limits)
        self.values = dict(zip(basis, numerators, strict=True))

    def slopes(self, costs: Sequence[int]) -> tuple[list[int], int]:
        """How fast costs · x grows with each variable: numerators, and their denominator."""
        prices, denominator = self._dual.solve([costs[variable] for variable in self._basis])
        return [
            cost * denominator - sum(prices[row] * entry for row, entry in column.items() if prices[row])
            for cost, column in zip(costs, self._columns, strict=True)
        ], denominator

    def falls(self, entering: int) -> dict[int, int]:
        """How fast each basic variable falls as another grows, on a common scale."""
        rates, _ = self._primal.solve([self._columns[entering].get(row, 0) for row in range(len(self._limits))])
        return dict(zip(self._basis, rates, strict=True))

    def pivot(self, leaving: int, entering: int) -> "_Vertex":
        basis = [entering if variable == leaving else variable for variable in self._basis]
        return _Vertex(self._columns, basis, self._limits, self._deadline)


def _make_feasible(vertex: _Vertex, costs: Sequence[int]) -> _Vertex:
    """The dual simplex method, on costs that are lowered just enough for it to start here."""
    if min(vertex.values.values()) >= 0:
        return vertex
    slopes, denominator = vertex.slopes(costs)
    lowered = [cost * denominator - max(slope, 0) for cost, slope in zip(costs, slopes, strict=True)]
    while negative := [variable for variable, value in vertex.values.items() if value < 0]:
        leaving = min(negative)
        slopes, _ = vertex.slopes(lowered)
        lifts, _ = vertex.slopes([int(variable == leaving) for variable in range(len(costs))])
        _, entering = min((Fraction(-slopes[j], lift), j) for j, lift in enumerate(lifts) if lift > 0)
        vertex = vertex.pivot(leaving, entering)
    return vertex


def _improve(vertex: _Vertex, costs: Sequence[int]) -> _Vertex:
    """The primal simplex method: the steepest variable enters, or the first after a step of no length."""
    stalled = False
    while True:
        slopes, _ = vertex.slopes(costs)
        better = [variable for variable, slope in enumerate(slopes) if slope > 0]
        if not better:
            return vertex
        entering = better[0] if stalled else max(better, key=slopes.__getitem__)
        falls = vertex.falls(entering)
        distance, leaving = min((Fraction(vertex.values[j], fall), j) for j, fall in falls.items() if fall > 0)
        vertex, stalled = vertex.pivot(leaving, entering), distance == 0


def _float_basis(
    gains: Sequence[int], columns: Sequence[Sparse], limits: Sequence[int], deadline: Deadline
) -> list[int]:
    """The basic variables at HiGHS's optimum, or the slacks if it finds none."""
    from scipy.sparse import csc_array

    # Whole numbers may be too long for a float, so each row is scaled first.
    scales = [max(abs(limit), 1) for limit in limits]
    for column in columns:
        for row, entry in column.items():
            scales[row] = max(scales[row], abs(entry))
    entries, rows, starts = [], [], [0]
    for column in columns:
        entries += [entry / scales[row] for row, entry in column.items()]
        rows += list(column)
        starts.append(len(rows))
    top = max(gains)
    program = Program(
        objective=[_GAIN_SCALE * gain / top for gain in gains],
        matrix=csc_array((entries, rows, starts), shape=(len(limits), len(columns))),
        row_upper=[limit / scale for limit, scale in zip(limits, scales, strict=True)],
        maximise=True,
    )
    basis = solve(program, time_limit=deadline.seconds_left, options=_TIGHTEST).basis
    deadline.check()
    if basis is None:
        return list(range(len(columns), len(columns) + len(limits)))
    return [variable for variable, place in enumerate(basis.columns + basis.rows) if place == "basic"]
