"""One run of HiGHS."""

import math
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass
from threading import Thread

import highspy
import numpy as np
from highspy import HighsBasisStatus, HighsModelStatus
from highspy.highs import HighsCallbackEvent
from numpy.typing import ArrayLike

from evenhand.solver._program import Basis, Floats, Place, Program, Solution, Status

_WATCH_SECONDS = 0.05
# How long HiGHS may take to notice that it must stop.
_GRACE_SECONDS = 0.5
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
    basis: bool = True,
) -> Solution:
    """Solve a program, with no gap allowed. Any thread may call this, and several may at once.

    ``start`` is a feasible point of a mixed-integer program, or its first columns. ``watch`` is called on the
    caller's thread some twenty times a second. ``options`` are HiGHS's own. Ctrl-C stops the solver and is raised
    as usual, so a caller that wants the best point so far keeps what ``watch`` was last given.

    HiGHS has loops in which it looks at neither its clock nor us. If it does not stop when it should, the call ends
    all the same, with the best point so far, and HiGHS is left to finish on its own thread.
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
        highs.cbIpmInterrupt.subscribe(lambda event: event.interrupt(search.stop))
    if _run(highs, search, watch, time.monotonic() + time_limit):
        return _read(highs, search, mixed, basis)
    reached = None if search.best is None else float((search.best * np.asarray(program.objective)).sum())
    return Solution(status="stopped", bound=search.bound, x=search.best, value=reached)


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


def _run(highs: highspy.Highs, search: _Search, watch: Watcher | None, deadline: float) -> bool:
    """Whether HiGHS returned. Python takes Ctrl-C only between its own instructions, so HiGHS gets a thread."""
    running: Future[object] = Future()

    def work() -> None:
        try:
            running.set_result(highs.run())
        except Exception as error:
            running.set_exception(error)

    # A pool would wait for its thread when the program ends.
    thread = Thread(target=work, name="HiGHS", daemon=True)
    try:
        thread.start()
        while not wait([running], _WATCH_SECONDS).done:
            if (watch and watch(search.best, search.bound)) or time.monotonic() > deadline:
                break
    finally:
        search.stop = True
        if thread.is_alive():
            thread.join(_GRACE_SECONDS)
    return running.done() and running.result() is not None


def _read(highs: highspy.Highs, search: _Search, mixed: bool, with_basis: bool) -> Solution:
    status = _STATUSES.get(highs.getModelStatus(), "failed")
    info, found = highs.getInfo(), highs.getSolution()
    bound = info.mip_dual_bound if mixed and status in ("optimal", "stopped") else search.bound
    if status not in ("optimal", "stopped") or info.primal_solution_status != highspy.kSolutionStatusFeasible:
        return Solution(status=status, bound=search.bound)
    x, value = np.array(found.col_value), info.objective_function_value
    if mixed or status != "optimal":
        return Solution(status=status, bound=bound, x=x, value=value)
    basis = None
    if with_basis:
        places = highs.getBasis()
        basis = Basis(tuple(_PLACES[s] for s in places.col_status), tuple(_PLACES[s] for s in places.row_status))
    return Solution(
        status=status,
        bound=value,
        x=x,
        value=value,
        row_duals=np.array(found.row_dual),
        basis=basis,
    )
