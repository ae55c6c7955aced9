"""Leximin for 10 people and 30 goods, beside one integer program for each level on the same HiGHS."""

import time
from collections.abc import Iterator

import numpy as np
from scipy import sparse

import evenhand
from benchmarks.harness import Row, report
from benchmarks.points import POINTS, valuations
from evenhand import solver

CASES = 15
#: The peer is stopped at this many times our time, and counted as that.
PATIENCE = 4


def level_by_level(values: np.ndarray, time_limit: float) -> list[int]:
    """The smallest values that are proved in time. Level k maximises the sum of the k smallest (Ogryczak's form).

    That sum is the largest k t less the shortfalls below t. Each earlier sum is held at its optimum.
    """
    (people, goods), deadline, sums = values.shape, time.perf_counter() + time_limit, []
    owners = sparse.kron(np.ones((1, people)), sparse.eye_array(goods))
    worth = sparse.block_diag([row[None] for row in values])
    below = np.hstack([-np.ones((people, 1)), np.eye(people)])
    for level in range(1, people + 1):
        totals = sparse.block_diag([np.append(k, -np.ones(people))[None] for k in range(1, level + 1)]).toarray()
        shortfalls = [sparse.vstack([worth] * level), sparse.block_diag([below] * level)]
        program = solver.Program(
            objective=np.append(np.zeros(values.size), totals[-1]),
            matrix=sparse.block_array([[owners, None], shortfalls, [None, sparse.csr_array(totals)]]).tocsc(),
            row_lower=np.concatenate([np.ones(goods), np.zeros(level * people), sums, [0]]),
            row_upper=np.append(np.ones(goods), np.full(level * (people + 1), np.inf)),
            upper=np.repeat([1, POINTS], [values.size, totals.shape[1]]),
            integer=np.repeat([True, False], [values.size, totals.shape[1]]),
            maximise=True,
        )
        # The sums are whole, so a gap below 1 is a proof.
        found = solver.solve(program, time_limit=deadline - time.perf_counter(), options={"mip_abs_gap": 0.99})
        if found.status != "optimal":
            break
        sums.append(round(found.value))
    return np.diff(sums, prepend=0).tolist()


def rows() -> Iterator[Row]:
    evenhand.divide(valuations(4, 10, 0), "leximin")
    ours, theirs, proved, finished, levels = [], [], 0, 0, 0
    for seed in range(CASES):
        values, start = valuations(10, 30, seed), time.perf_counter()
        division = evenhand.divide(values, "leximin")
        ours.append(time.perf_counter() - start)
        smallest = level_by_level(values, PATIENCE * ours[-1])
        theirs.append(min(time.perf_counter() - start - ours[-1], PATIENCE * ours[-1]))
        proved += division.optimal and sorted(division.utilities.values())[: len(smallest)] == smallest
        finished, levels = finished + (len(smallest) == len(values)), levels + len(smallest)
    ratio = sum(theirs) / sum(ours)
    yield Row(
        f"Proved leximin, 10 × 30, {CASES} instances",
        f"{proved} proved; median {np.median(ours):.1f} s, slowest {max(ours):.1f} s",
        f"a program for each level, given {PATIENCE} times as long: {finished} finished, "
        f"{levels} of {10 * CASES} levels proved",
        f"{'at least ' if finished < CASES else ''}{ratio:.1f}× faster",
        "all proved, 3×",
        proved == CASES and ratio >= 3,
    )


if __name__ == "__main__":
    report(rows())
