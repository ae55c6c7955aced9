"""A whole university as whole commands, beside the bare linear program of its largest total. A number sets its size."""

import csv
import json
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy import sparse

from benchmarks.harness import SCRATCH, Row, report
from benchmarks.scale import process
from evenhand import solver

RATED, LOAD, STUDENTS_A_SECTION = 10, 4, 20
#: Twenty meeting times. Sections clash where they share one.
TIMES = [(days, hour) for days in ("MWF", "TuTh") for hour in range(8, 18)]


def university(students: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each student's sections, drawn by Zipf's law, and ratings from 1 to 10; each section's seats and time."""
    draw, sections = np.random.default_rng(0), students // STUDENTS_A_SECTION
    popularity = 1 / np.arange(1, sections + 1)
    draws = draw.choice(sections, (students, 6 * RATED), p=popularity / popularity.sum())
    rated = np.array([list(dict.fromkeys(row))[:RATED] for row in draws.tolist()])
    return rated, draw.integers(1, 11, rated.shape), draw.integers(40, 141, sections), draw.integers(20, size=sections)


def write(folder: Path, students: int) -> None:
    rated, ratings, seats, times = university(students)
    ranks = (-ratings).argsort(1, kind="stable")
    tables = {
        "ratings": [("student", "section", "rating")]
        + [(f"S{s}", f"C{c}", r) for s in range(students) for c, r in zip(rated[s], ratings[s], strict=True)],
        "choices": [("student", *(f"choice {rank + 1}" for rank in range(RATED)))]
        + [(f"S{s}", *(f"C{c}" for c in rated[s][ranks[s]])) for s in range(students)],
        "seats": [("section", "seats"), *((f"C{c}", count) for c, count in enumerate(seats))],
        "timetable": [("section", "days", "start", "end")]
        + [(f"C{c}", TIMES[at][0], f"{TIMES[at][1]}:00", f"{TIMES[at][1]}:50") for c, at in enumerate(times)],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, rows in tables.items():
        with (folder / f"{name}.csv").open("w", newline="") as file:
            csv.writer(file).writerows(rows)


def bare_program(students: int) -> tuple[float, float]:
    """The largest total with seats that can be split, and the seconds of HiGHS's interior-point method alone."""
    rated, ratings, seats, times = university(students)
    owners, sections = np.arange(students).repeat(RATED), rated.ravel()
    _, meetings, sizes = np.unique(owners * len(TIMES) + times[sections], return_inverse=True, return_counts=True)
    by_section, by_student, by_meeting = (
        sparse.csr_array((np.ones(rated.size), (rows, np.arange(rated.size)))) for rows in (sections, owners, meetings)
    )
    program = solver.Program(
        objective=ratings.ravel(),
        matrix=sparse.vstack([by_section, by_student, by_meeting[sizes > 1]]),
        row_upper=np.concatenate([seats, np.full(students, LOAD), np.ones((sizes > 1).sum())]),
        upper=1,
        maximise=True,
    )
    start = time.perf_counter()
    found = solver.solve(program, options={"solver": "ipm"}, basis=False)
    return found.value, time.perf_counter() - start


def rows(students: int = 30_000) -> Iterator[Row]:
    folder = SCRATCH / f"university-{students}"
    write(folder, students)
    # This fills the cache of bytecode.
    process("-m", "evenhand", "divide", "examples/courses/ratings.csv", "--rule", "utilitarian", "--loads", 1, "--json")
    best, bare = bare_program(students)
    tables = ("--seats", folder / "seats.csv", "--timetable", folder / "timetable.csv", "--json")

    def divided(rule: str) -> tuple[dict, float, str, bool]:
        run = process(
            "-m", "evenhand", "divide", folder / "ratings.csv", "--long", "--loads", LOAD, "--rule", rule, *tables
        )
        return json.loads(run.out), run.seconds, f"{run.seconds:.1f} s, {run.megabytes:.0f} MB", run.megabytes < 2000

    peer = f"bare LP, {bare:.1f} s"
    found, took, cost, small = divided("utilitarian")
    right = found["optimal"] and int(found["welfare"]["utilitarian"]) == int(best + 1e-3)
    yield Row(
        f"Utilitarian, {students:,} students",
        f"{cost}; {'proved, with the total of the LP' if right else 'not proved at the total of the LP'}",
        peer,
        f"{took / bare:.2f}×",
        "at most 1.5×, under 2 GB",
        right and small and took <= 1.5 * bare,
    )
    _, took, cost, small = divided("round-robin")
    yield Row("Round robin", cost, peer, f"{took / bare:.2f}×", "at most 0.5×, under 2 GB", small and took <= bare / 2)
    found, _, cost, small = divided("nash")
    ratio = found["bound_ratio"]
    yield Row("Nash", cost, "proved upper bound", f"ratio {ratio:.4f}", "0.995, under 2 GB", small and ratio >= 0.995)
    run = process("-m", "evenhand", "assign", folder / "choices.csv", *tables)
    found = json.loads(run.out)
    proof = "proved" if found["optimal"] else "not proved"
    yield Row("`assign`, one place each", f"{run.seconds:.1f} s, {run.megabytes:.0f} MB", "", proof)


if __name__ == "__main__":
    report(rows(*map(int, sys.argv[1:])))
