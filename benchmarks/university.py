"""A made-up university, and the bare linear program of its largest total. Run as a script, it solves that."""

import csv
import sys
from pathlib import Path

import numpy as np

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
    import time

    from scipy import sparse

    from evenhand import solver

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


if __name__ == "__main__":
    print(*bare_program(int(sys.argv[1])))
