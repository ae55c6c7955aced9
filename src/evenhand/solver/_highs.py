"""One run of HiGHS."""

import math
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass

import highspy
import numpy as np
from highspy import HighsBasisStatus, HighsModelStatus
from highspy.highs import HighsCallbackEvent
from numpy.typing import ArrayLike

from evenhand.solver._program import Basis, Floats, Place, Program, Solution, Status

_WATCH_SECONDS = 0.05
# The default gaps would call a solution optimal when it is only close.
_OPTIONS = {"output_flag": False, "threads": 1, "mip_rel_gap": 0.0, "mip_abs_gap": 0.0}
_STATUSES: dict[HighsModelStatus, Status] = {
    HighsModelStatus.kOptimal: "optimal",
    HighsModelStatus.kInfeasible: "infeasible",
    HighsModelStatus.kUnbounded: "unbounded",
    HighsModelStatus.kTimeLimit: "stopped",
    HighsModelStatus.kInterrupt: "stopped",
    HighsModelStatus.kSolutionLimit: "stopped",
}
_PLACES: dict[HighsBasisStatus, Place] = {
    HighsBasisStatus.kBasic: "basic",
    HighsBasisStatus.kLower: "lower",
    HighsBasisStatus.kUpper: "upper",
    HighsBasisStatus.kZero: "zero",
    HighsBasisStatus.kNonbasic: "zero",
}

#: Given the best point and the proved bound so far, and returns whether to stop.
Watcher = Callable[[Floats | None, float], bool]


@dataclass
class _Search:
    """What the solver's thread and the caller's tell each other."""

    bound: float
    best: Floats | None = None
    stop: bool = False

    def poll(self, event: HighsCallbackEvent) -> None:
        self.bound = event.data_out.mip_dual_bound
        event.interrupt(self.stop)

    def improve(self, event: HighsCallbackEvent) -> None:
        self.best = np.array(event.data_out.mip_solution)


def solve(
    program: Program,
    *,
    time_limit: float = math.inf,
    start: ArrayLike | None = None,
    watch: Watcher | None = None,
    options: Mapping[str, bool | int | float | str] | None = None,
) -> Solution:
    """Solve a program, with no gap allowed. Any thread may call this, and several may at once.

    ``start`` is a feasible point of a mixed-integer program, or its first columns. ``watch`` is called on the
    caller's thread some twenty times a second. ``options`` are HiGHS's own. Ctrl-C stops the solver and is raised
    as usual, so a caller that wants the best point so far keeps what ``watch`` was last given.
    """
    highs = highspy.Highs()  # type: ignore[no-untyped-call]
    for name, value in {**_OPTIONS, "time_limit": max(float(time_limit), 0.0), **(options or {})}.items():
        if highs.setOptionValue(name, value) == highspy.HighsStatus.kError:
            raise ValueError(f"HiGHS has no option {name} = {value!r}")
    search = _Search(bound=math.inf if program.maximise else -math.inf)
    if not _load(highs, program):
        return Solution(status="failed", bound=search.bound)
    mixed = bool(np.any(program.integer))
    if mixed:
        highs.cbMipInterrupt.subscribe(search.poll)
        highs.cbMipImprovingSolution.subscribe(search.improve)
        if start is not None:
            point = np.asarray(start, dtype=np.float64)
            highs.setSolution(len(point), np.arange(len(point), dtype=np.int32), point)
    else:
        highs.cbSimplexInterrupt.subscribe(lambda event: event.interrupt(search.stop))
    _run(highs, search, watch)
    return _read(highs, search, mixed)


def _load(highs: highspy.Highs, program: Program) -> bool:
    from scipy.sparse import csc_array

    matrix = csc_array(program.matrix, dtype=np.float64)  # type: ignore[arg-type]
    rows, columns = matrix.shape

    def spread(values: ArrayLike, count: int) -> Floats:
        return np.array(np.broadcast_to(values, count), dtype=np.float64)

    status = highs.passModel(
        columns,
        rows,
        matrix.nnz,
        int(highspy.MatrixFormat.kColwise),
        int(highspy.ObjSense.kMaximize if program.maximise else highspy.ObjSense.kMinimize),
        0.0,
        spread(program.objective, columns),
        spread(program.lower, columns),
        spread(program.upper, columns),
        spread(program.row_lower, rows),
        spread(program.row_upper, rows),
        matrix.indptr.astype(np.int32),
        matrix.indices.astype(np.int32),
        matrix.data.astype(np.float64),
        spread(program.integer, columns).astype(np.int32),
    )
    return status != highspy.HighsStatus.kError


def _run(highs: highspy.Highs, search: _Search, watch: Watcher | None) -> None:
    # Python takes Ctrl-C only between its own instructions, so HiGHS gets a thread and this one waits.
    with ThreadPoolExecutor(1) as pool:
        try:
            running = pool.submit(highs.run)
            while not wait([running], _WATCH_SECONDS).done:
                if watch and watch(search.best, search.bound):
                    search.stop = True
            running.result()
        finally:
            search.stop = True


def _read(highs: highspy.Highs, search: _Search, mixed: bool) -> Solution:
    status = _STATUSES.get(highs.getModelStatus(), "failed")
    info, found = highs.getInfo(), highs.getSolution()
    bound = info.mip_dual_bound if mixed and status in ("optimal", "stopped") else search.bound
    if status not in ("optimal", "stopped") or info.primal_solution_status != highspy.kSolutionStatusFeasible:
        return Solution(status=status, bound=search.bound)
    x, value = np.array(found.col_value), info.objective_function_value
    if mixed or status != "optimal":
        return Solution(status=status, bound=bound, x=x, value=value)
    basis = highs.getBasis()
    return Solution(
        status=status,
        bound=value,
        x=x,
        value=value,
        row_duals=np.array(found.row_dual),
        basis=Basis(tuple(_PLACES[s] for s in basis.col_status), tuple(_PLACES[s] for s in basis.row_status)),
    )
