"""A mixed-integer program that is built up row by row, with rows that stay exact however large the values are."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand import solver
from evenhand.goods._clock import Clock, UnsettledError
from evenhand.stats import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: A whole-number coefficient for each of some columns.
Terms = Mapping[int, int]
#: A coefficient for each of some columns, or for each of the first ones.
Objective = Mapping[int, float] | NDArray[Any]
#: Hears of each point that the solver finds, and of each bound on the objective.
Listener = Callable[[Floats | None, float], None]

#: With coefficients below this, the solver's tolerance of a millionth cannot add up to a whole unit.
SMALL = 2**14
# The solver cannot be stopped while it loads and simplifies a program, so it gets none that it could not load in time.
_ENTRIES_A_SECOND = 250_000
# On large programs of this kind, simplifying takes longer than solving.
_MOST_PRESOLVED = 5_000
# Past this many rows, the interior-point method is faster than the simplex method.
_MOST_FOR_SIMPLEX = 15_000
# On longer chains of carries over more columns, HiGHS can loop at its first node without ever looking at its clock.
_MOST_CARRIES, _MOST_CARRIED = 3, 2_500
_OPTIONS: dict[str, bool | str | float] = {"mip_heuristic_run_feasibility_jump": False}


@dataclass(frozen=True)
class Outcome:
    """The best point found, if any, and a bound on the objective. ``settled`` means that the search finished."""

    point: Floats | None
    bound: float
    settled: bool
    #: For a linear program, what raising each row's tight bound by one would gain.
    duals: Floats | None = None


class Rows:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.lower: list[float] = []
        self.upper: list[float] = []
        self.integer: list[bool] = []
        self.row_lower: list[float] = []
        self.row_upper: list[float] = []
        self._blocks: list[csr_array[Any, Any]] = []
        self._carries = 0
        self._starts = [0]
        self._indices: list[int] = []
        self._entries: list[float] = []

    def copy(self) -> Self:
        twin = copy.copy(self)
        vars(twin).update({name: value.copy() for name, value in vars(self).items() if isinstance(value, list)})
        return twin

    def columns(self, count: int, lower: float = 0, upper: float = 1, *, integer: bool = True) -> range:
        self.lower += [lower] * count
        self.upper += [upper] * count
        self.integer += [integer] * count
        return range(len(self.lower) - count, len(self.lower))

    def fix(self, column: int, value: int) -> None:
        self.lower[column] = self.upper[column] = value

    def row(self, terms: Mapping[int, float], lower: float = -math.inf, upper: float = math.inf) -> None:
        self._indices += terms
        self._entries += terms.values()
        self._starts.append(len(self._indices))
        self.row_lower.append(lower)
        self.row_upper.append(upper)

    def block(self, rows: ArrayLike, columns: ArrayLike, entries: ArrayLike, lower: Floats, upper: Floats) -> None:
        """Add many rows at once, by the row, the column and the coefficient of each entry."""
        from scipy.sparse import csr_array

        self._close_block()
        rows, columns = np.asarray(rows, dtype=np.int64), np.asarray(columns, dtype=np.int64)
        coefficients = np.array(np.broadcast_to(entries, rows.shape), dtype=np.float64)
        self._blocks.append(csr_array((coefficients, (rows, columns)), (len(lower), len(self.lower))))
        self.row_lower += lower.tolist()
        self.row_upper += upper.tolist()

    def count(self, columns: Iterable[int], lower: float = -math.inf, upper: float = math.inf) -> None:
        """Bound how many of these columns are set. An absent pair, -1, is skipped."""
        self.row({int(column): 1 for column in columns if column >= 0}, lower, upper)

    def at_least(self, terms: Terms, floor: int) -> None:
        """Require a sum to reach a floor, exactly.

        Large numbers are added as on paper, one row for each digit in base `SMALL`, with a whole-number carry.
        """
        self.clock.tick()
        if all(self.integer[column] for column in terms):
            common = math.gcd(*terms.values()) or 1
            terms, floor = {column: value // common for column, value in terms.items()}, -(-floor // common)
        first = len(self.lower)
        while max(map(abs, terms.values()), default=0) >= SMALL:
            high = {column: abs(value) // SMALL * (1 if value > 0 else -1) for column, value in terms.items()}
            low = {column: value - high[column] * SMALL for column, value in terms.items()}
            floor, digit = divmod(floor, SMALL)
            least, most = self._span(low)
            (carry,) = self.columns(1, (least - digit) // SMALL, (most - digit) // SMALL)
            self.row(low | {carry: -SMALL}, lower=digit)
            terms = high | {carry: 1}
        self._carries = max(self._carries, len(self.lower) - first)
        least, most = self._span(terms)
        self.row(terms, lower=min(max(floor, least), most + 1))

    def matrix(self) -> csr_array[Any, Any]:
        from scipy.sparse import csr_array, vstack

        self._close_block()
        width = len(self.lower)
        wide = [csr_array((part.data, part.indices, part.indptr), (part.shape[0], width)) for part in self._blocks]
        self._blocks = [wide[0] if len(wide) == 1 else csr_array(vstack(wide or [csr_array((0, width))]))]
        return self._blocks[0]

    def program(self, objective: Objective) -> solver.Program:
        """The program that maximises this. It is written as one that minimises the opposite."""
        if not self.lower:
            self.columns(1, 0, 0)
        matrix, cost = self.matrix(), np.zeros(len(self.lower))
        if isinstance(objective, Mapping):
            cost[list(objective)] = list(objective.values())
        else:
            cost[: len(objective)] = objective
        return solver.Program(
            objective=-cost,
            matrix=matrix,
            row_lower=np.array(self.row_lower, dtype=float),
            row_upper=np.array(self.row_upper, dtype=float),
            lower=np.array(self.lower, dtype=float),
            upper=np.array(self.upper, dtype=float),
            integer=np.array(self.integer),
        )

    def run(
        self,
        objective: Objective,
        seen: Listener | None = None,
        start: ArrayLike | None = None,
        gap: float = 0,
        *,
        integer: bool = True,
    ) -> Outcome:
        """Maximise to within a gap. ``start`` is a point that meets the rows, or its first columns."""
        self.clock.tick()
        whole = self.program(objective)
        if (open_part := _OpenPart.of(whole)) is None:
            return Outcome(None, -math.inf, settled=True)
        self.check_size(open_part.entries)
        if self._carries > _MOST_CARRIES and open_part.free.sum() > _MOST_CARRIED:
            self.clock.beyond_solver = True
            raise UnsettledError
        program = open_part.program if integer else replace(open_part.program, integer=False)
        latest: Floats | None = None

        def watch(point: Floats | None, bound: float) -> bool:
            nonlocal latest
            if seen and integer:
                # While it simplifies, the solver reports an infinite bound of either sign.
                proved = open_part.constant - bound if math.isfinite(bound) else math.inf
                seen(None if point is latest else open_part.widen(point), proved)
            latest = point
            self.clock.report()
            return not self.clock.left

        options: dict[str, bool | str | float] = {"presolve": "off"}
        if np.any(program.integer):
            few = open_part.free.sum() <= _MOST_PRESOLVED
            options = _OPTIONS | {"presolve": "on" if few else "off", "mip_abs_gap": gap}
        elif open_part.binding.sum() > _MOST_FOR_SIMPLEX:
            options["solver"] = "ipm"
        first = None if start is None else np.asarray(start)[open_part.free[: np.size(start)]]
        found = solver.solve(
            program, time_limit=self.clock.left, start=first, watch=watch, options=options, basis=False
        )
        if found.status == "infeasible":
            return Outcome(None, -math.inf, settled=True)
        point, bound, duals = open_part.widen(found.x), open_part.constant - found.bound, None
        if found.row_duals is not None:
            duals = np.zeros(len(self.row_lower))
            duals[open_part.binding] = -found.row_duals
        if seen and integer:
            seen(point, bound)
        return Outcome(point, bound, found.status == "optimal" and point is not None, duals)

    def check_size(self, entries: int) -> None:
        self.clock.tick()
        if entries > _ENTRIES_A_SECOND * self.clock.left:
            raise UnsettledError

    def _close_block(self) -> None:
        from scipy.sparse import csr_array

        if len(self._starts) > 1:
            shape = len(self._starts) - 1, len(self.lower)
            self._blocks.append(csr_array((np.array(self._entries, dtype=float), self._indices, self._starts), shape))
            self._starts, self._indices, self._entries = [0], [], []

    def _span(self, terms: Terms) -> tuple[int, int]:
        ends = [
            sorted((value * int(self.lower[column]), value * int(self.upper[column])))
            for column, value in terms.items()
        ]
        return sum(low for low, _ in ends), sum(high for _, high in ends)


@dataclass(frozen=True)
class _OpenPart:
    """A program without its fixed columns, and without the rows that no point could break."""

    program: solver.Program
    free: NDArray[np.bool_]
    binding: NDArray[np.bool_]
    #: The fixed columns' values, and what they add to the objective that is maximised.
    base: Floats
    constant: float
    entries: int

    @staticmethod
    def of(whole: Any) -> _OpenPart | None:
        """None where some row cannot be met."""
        free = whole.lower < whole.upper
        # The solver takes no program without columns.
        free[0] |= not free.any()
        base = np.where(free, 0, whole.lower)
        matrix, used = whole.matrix[:, free], whole.matrix @ base
        lower, upper, floors, caps = (
            whole.lower[free],
            whole.upper[free],
            whole.row_lower - used,
            whole.row_upper - used,
        )
        rising, falling = matrix.maximum(0), matrix.minimum(0)
        least, most = rising @ lower + falling @ upper, rising @ upper + falling @ lower
        if (most < floors - 1e-6).any() or (least > caps + 1e-6).any():
            return None
        binding = ((least < floors) | (most > caps)) & (least < most)
        program = solver.Program(
            objective=whole.objective[free],
            matrix=matrix[binding],
            row_lower=floors[binding],
            row_upper=caps[binding],
            lower=lower,
            upper=upper,
            integer=whole.integer[free],
        )
        return _OpenPart(program, free, binding, base, -float(whole.objective @ base), matrix.nnz)

    def widen(self, point: Floats | None) -> Floats | None:
        if point is None:
            return None
        whole = self.base.copy()
        whole[self.free] = point
        return whole
