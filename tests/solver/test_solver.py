import itertools
import math
import threading
from concurrent.futures import ThreadPoolExecutor

import highspy
import numpy as np
import pytest
from scipy.sparse import csr_array

from evenhand.solver import Basis, Program, _highs, solve


def knapsack(seed, size=10):
    weights, values = np.random.default_rng(seed).integers(1, 1000, (2, size))
    room = weights.sum() // 2
    return Program(objective=values, matrix=[weights], row_upper=room, upper=1, integer=True, maximise=True)


def market_split():
    """Small, and far too hard to finish (Cornuéjols and Dawande). Taking nothing is feasible."""
    weights = np.random.default_rng(0).integers(0, 100, (7, 60))
    half = weights.sum(1) // 2
    return Program(objective=weights.sum(0), matrix=weights, row_upper=half, upper=1, integer=True, maximise=True)


@pytest.mark.parametrize("form", [list, np.array, csr_array])
def test_linear_program_gives_its_vertex_duals_and_basis(form):
    matrix = form([[1, 0], [0, 2], [3, 2]])
    found = solve(Program(objective=[3, 5], matrix=matrix, row_upper=[4, 12, 18], maximise=True))
    assert (found.status, found.value, found.bound) == ("optimal", 36, 36)
    assert found.x == pytest.approx([2, 6])
    assert found.row_duals == pytest.approx([0, 1.5, 1])
    assert found.basis == Basis(("basic", "basic"), ("basic", "upper", "upper"))


def test_programs_without_an_optimum_say_why():
    assert solve(Program(objective=[1], matrix=[[1]], row_upper=-1)).status == "infeasible"
    assert solve(Program(objective=[-1], matrix=[[1]], row_lower=0)).status == "unbounded"
    assert solve(Program(objective=[1], matrix=[[1e30]], row_upper=1)).status == "failed"


def test_integer_optima_match_brute_force_on_several_threads_at_once():
    programs = [knapsack(seed) for seed in range(6)]
    with ThreadPoolExecutor(3) as pool:
        solutions = list(pool.map(solve, programs))
    choices = np.array(list(itertools.product([0, 1], repeat=10)))
    for program, found in zip(programs, solutions, strict=True):
        best = (choices[choices @ program.matrix[0] <= program.row_upper] @ program.objective).max()
        assert (found.status, found.value, found.bound) == ("optimal", pytest.approx(best), pytest.approx(best))


def test_time_limit_keeps_the_start_and_a_bound():
    found = solve(market_split(), time_limit=0.1, start=np.zeros(60))
    assert found.status == "stopped"
    assert 0 <= found.value < found.bound


def test_watcher_sees_the_search_and_can_stop_it():
    found = solve(market_split(), watch=lambda best, bound: best is not None and math.isfinite(bound))
    assert found.status == "stopped"
    assert found.value < found.bound < math.inf


def test_interrupt_stops_the_solver_and_is_raised():
    def press_control_c(best, bound):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        solve(market_split(), watch=press_control_c)


def test_limit_and_interrupt_hold_when_highs_does_not_return(monkeypatch):
    def press_control_c(best, bound):
        raise KeyboardInterrupt

    released = threading.Event()
    monkeypatch.setattr(highspy.Highs, "run", lambda _: released.wait())
    monkeypatch.setattr(_highs, "_GRACE_SECONDS", 0)
    try:
        found = solve(knapsack(0), time_limit=0)
        assert (found.status, found.x, found.bound) == ("stopped", None, math.inf)
        with pytest.raises(KeyboardInterrupt):
            solve(knapsack(0), watch=press_control_c)
    finally:
        released.set()
