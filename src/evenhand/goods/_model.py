"""The legal allocations as a mixed-integer program, with rows that stay exact however large the values are."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evenhand import solver
from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._instance import Flags, Held, Instance, members

#: A whole-number coefficient for each of some columns.
Terms = Mapping[int, int]
#: Hears of each allocation that the solver finds, and of each bound on the objective.
Observer = Callable[[Held | None, float], None]

#: With coefficients below this, the solver's tolerance of a millionth cannot add up to a whole unit.
SMALL = 2**14
# The solver cannot be stopped while it loads and simplifies a program, so it gets none that it could not load in time.
_ENTRIES_A_SECOND = 250_000
# On large programs of this kind, simplifying takes longer than solving.
_MOST_PRESOLVED = 5_000
_OPTIONS: dict[str, bool | str | float] = {"mip_heuristic_run_feasibility_jump": False}


@dataclass(frozen=True)
class Answer:
    """The best allocation found, if any, and a bound on the objective. ``settled`` means that the search finished."""

    held: Held | None
    bound: float
    settled: bool


class Model:
    """A 0/1 column for each ``allowed`` pair of person and good, under the instance's constraints."""

    def __init__(self, instance: Instance, clock: Clock, allowed: Flags | None = None) -> None:
        self.instance = instance
        self.clock = clock
        self.allowed = instance.wanted if allowed is None else allowed
        self._check_size(2 * int(self.allowed.sum()))
        self._columns: list[tuple[float, float, bool]] = []
        self._bounds: list[tuple[float, float]] = []
        self._starts = [0]
        self._indices: list[int] = []
        self._entries: list[float] = []
        #: The column of each pair, or -1.
        self.pair = np.full(instance.shape, -1)
        self.pair[self.allowed] = self.columns(int(self.allowed.sum()))
        self._constrain()

    def columns(self, count: int, lower: float = 0, upper: float = 1, *, integer: bool = True) -> range:
        self._columns += [(lower, upper, integer)] * count
        return range(len(self._columns) - count, len(self._columns))

    def fix(self, column: int, value: int) -> None:
        self._columns[column] = (value, value, True)

    def row(self, terms: Mapping[int, float], lower: float = -math.inf, upper: float = math.inf) -> None:
        self._indices += terms
        self._entries += terms.values()
        self._starts.append(len(self._indices))
        self._bounds.append((lower, upper))

    def count(self, columns: Iterable[int], lower: float = -math.inf, upper: float = math.inf) -> None:
        """Bound how many of these columns are set. An absent pair, -1, is skipped."""
        self.row({int(column): 1 for column in columns if column >= 0}, lower, upper)

    def at_least(self, terms: Terms, floor: int) -> None:
        """Require a sum to reach a floor, exactly.

        Large numbers are added as on paper, one row for each digit in base `SMALL`, with a whole-number carry.
        """
        self.clock.tick()
        if all(self._columns[column][2] for column in terms):
            common = math.gcd(*terms.values()) or 1
            terms, floor = {column: value // common for column, value in terms.items()}, -(-floor // common)
        while max(map(abs, terms.values()), default=0) >= SMALL:
            high = {column: abs(value) // SMALL * (1 if value > 0 else -1) for column, value in terms.items()}
            low = {column: value - high[column] * SMALL for column, value in terms.items()}
            floor, digit = divmod(floor, SMALL)
            least, most = self._span(low)
            (carry,) = self.columns(1, (least - digit) // SMALL, (most - digit) // SMALL)
            self.row(low | {carry: -SMALL}, lower=digit)
            terms = high | {carry: 1}
        least, most = self._span(terms)
        self.row(terms, lower=min(max(floor, least), most + 1))

    def worth(self, person: int, holder: int | None = None, goods: Iterable[int] | None = None) -> dict[int, int]:
        """What a holder's bundle, or its part among ``goods``, is worth to a person. The default is their own."""
        holder = person if holder is None else holder
        counted = self.allowed[holder] & self.instance.wanted[person]
        chosen = members(counted) if goods is None else [good for good in goods if counted[good]]
        return dict(zip(self.pair[holder, chosen].tolist(), self.instance.values[person, chosen].tolist(), strict=True))

    def total(self) -> dict[int, int]:
        """The sum of everybody's values."""
        return dict(zip(self.pair[self.allowed].tolist(), self.instance.usable[self.allowed].tolist(), strict=True))

    def solve(
        self, objective: Mapping[int, float], seen: Observer | None = None, start: Held | None = None, gap: float = 0
    ) -> Answer:
        """Maximise to within a gap, from an allocation that meets the rows if one is known."""
        program = self._program(objective)
        latest: ArrayLike | None = None

        def watch(point: ArrayLike | None, bound: float) -> bool:
            nonlocal latest
            if seen:
                # While it simplifies, the solver reports an infinite bound of either sign.
                seen(None if point is latest else self._allocation(point), -bound if math.isfinite(bound) else math.inf)
            latest = point
            self.clock.report()
            return not self.clock.left

        options = _OPTIONS | {"presolve": "off" if len(self._columns) > _MOST_PRESOLVED else "on", "mip_abs_gap": gap}
        point = None if start is None else start[self.allowed]
        found = solver.solve(program, time_limit=self.clock.left, start=point, watch=watch, options=options)
        if found.status == "infeasible":
            return Answer(None, -math.inf, settled=True)
        held = self._allocation(found.x)
        if seen:
            seen(held, -found.bound)
        return Answer(held, -found.bound, settled=found.status == "optimal" and held is not None)

    def relax(self, objective: Mapping[int, float]) -> tuple[Held, NDArray[np.float64]]:
        """Maximise with goods that can be split. Returns a legal rounding of that, and what a seat is worth."""
        program = replace(self._program(objective), integer=False)
        found = solver.solve(program, time_limit=self.clock.left, options={"presolve": "off"})
        if found.x is None or found.row_duals is None:
            raise UnsettledError
        goods, prices = members(self.allowed.any(0)), np.zeros(len(self.instance.goods))
        # The first rows are the seats.
        prices[goods] = np.maximum(-found.row_duals[: len(goods)], 0)
        instance, held, seats = self.instance, self.instance.nothing(), self.instance.seats.copy()
        pairs = np.argwhere(self.allowed)
        parts = found.x[: len(pairs)]
        for person, good in pairs[np.argsort(-parts, kind="stable")[: (parts > 1e-6).sum()]].tolist():
            if seats[good] and instance.allows(person, [*members(held[person]), good]):
                held[person, good] = True
                seats[good] -= 1
        return held, prices

    def find(self) -> Held | None:
        """Any allocation that meets the rows, or None where it is proved that there is none."""
        answer = self.solve({})
        if answer.held is None and not answer.settled:
            raise UnsettledError
        return answer.held

    def maximise(self, terms: Terms, start: Held | None = None, seen: Observer | None = None) -> Held | None:
        """The allocation with exactly the largest sum, or None if none meets the rows. ``start`` is one that does.

        Large coefficients only guide the solver, which is then asked for a better allocation until there is none.
        """
        common = math.gcd(*terms.values()) or 1
        largest = max(terms.values(), default=0)
        trusted = largest < SMALL * common
        unit = common if trusted else largest / SMALL
        objective = {column: value / unit for column, value in terms.items()}

        def relay(held: Held | None, bound: float) -> None:
            if seen:
                seen(held, (bound + (1e-3 if trusted else 0.1)) * unit)

        def total(held: Held | None) -> int:
            return -1 if held is None else sum(terms.get(column, 0) for column in self.pair[held].tolist())

        best = start
        while True:
            if not trusted:
                self.at_least(terms, total(best) + 1)
            answer = self.solve(objective, relay, best if trusted else None)
            if not answer.settled:
                raise UnsettledError
            if trusted or answer.held is None:
                return max(best, answer.held, key=total)
            if total(answer.held) <= total(best):
                raise UnsettledError
            best = answer.held

    def _program(self, objective: Mapping[int, float]) -> solver.Program:
        from scipy.sparse import csr_array

        self._check_size(len(self._entries))
        if not self._columns:
            self.columns(1)
        cost = np.zeros(len(self._columns))
        cost[list(objective)] = [-value for value in objective.values()]
        lower, upper, integer = np.array(self._columns).T
        row_lower, row_upper = np.array(self._bounds, dtype=float).reshape(-1, 2).T
        shape = len(self._bounds), len(self._columns)
        return solver.Program(
            objective=cost,
            matrix=csr_array((np.array(self._entries, dtype=float), self._indices, self._starts), shape),
            row_lower=row_lower,
            row_upper=row_upper,
            lower=lower,
            upper=upper,
            integer=integer,
        )

    def _allocation(self, point: ArrayLike | None) -> Held | None:
        if point is None:
            return None
        held: Held = self.allowed & (np.asarray(point)[self.pair] > 0.5)
        return held if self.instance.is_legal(held) else None

    def _span(self, terms: Terms) -> tuple[int, int]:
        ends = [sorted(value * int(end) for end in self._columns[column][:2]) for column, value in terms.items()]
        return sum(low for low, _ in ends), sum(high for _, high in ends)

    def _check_size(self, entries: int) -> None:
        self.clock.tick()
        if entries > _ENTRIES_A_SECOND * self.clock.left:
            raise UnsettledError

    def _constrain(self) -> None:
        instance = self.instance
        for good in members(self.allowed.any(0)):
            self.count(self.pair[:, good], 0 if instance.constrained else 1, int(instance.seats[good]))
        cliques = [list(clique) for clique in _cliques(instance.clashes, self.clock)]
        for person, pairs in enumerate(self.pair.tolist()):
            self.clock.tick()
            if self.allowed[person].sum() > instance.loads[person]:
                self.count(pairs, upper=int(instance.loads[person]))
            for rivals in sorted({tuple(pairs[good] for good in clique if pairs[good] >= 0) for clique in cliques}):
                if len(rivals) > 1:
                    self.count(rivals, upper=1)


def _cliques(clashes: Sequence[frozenset[int]], clock: Clock) -> Iterator[list[int]]:
    """Sets of goods that all clash, covering every clash. One row for a set is far tighter than one for each pair."""
    uncovered = [set(others) for others in clashes]
    for good, others in enumerate(uncovered):
        while others:
            clock.tick()
            clique, candidates = [good], set(clashes[good])
            while candidates:
                clique.append(min(candidates & others or candidates))
                candidates &= clashes[clique[-1]]
            for member in clique:
                uncovered[member].difference_update(clique)
            yield sorted(clique)
