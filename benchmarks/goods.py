"""Dividing goods, beside the standard integer program and fairpyx. We time our whole call, with its checks."""

import json
import math
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import fairpyx
import numpy as np
from fairpyx.algorithms import iterated_maximum_matching, round_robin
from scipy import sparse

import evenhand
from benchmarks.harness import SHARED, Row, report, seconds
from benchmarks.points import POINTS, valuations
from evenhand import solver


def standard_milp(values: np.ndarray, time_limit: float) -> int | None:
    """The product found by the program of Caragiannis et al. (2019), or None if it is not proved in time.

    Each person's logarithm lies below the line through k and k + 1, for every odd k below 1,000.
    """
    people, goods = values.shape
    odd = np.arange(1, POINTS, 2)
    slopes = np.log(odd + 1) - np.log(odd)
    each, worth = sparse.eye_array(people), sparse.block_diag([row[None] for row in values])
    # Utilities are columns of their own, which keeps the matrix sparse. Writing out the sums would slow the peer.
    matrix = sparse.block_array(
        [
            [sparse.kron(np.ones((1, people)), sparse.eye_array(goods)), None, None],
            [worth, -each, None],
            [None, sparse.kron(each, -slopes[:, None]), sparse.kron(each, np.ones((len(odd), 1)))],
        ]
    )
    fixed, sizes = np.repeat([1, 0], [goods, people]), [people * goods, people, people]
    program = solver.Program(
        objective=np.repeat([0, 0, 1], sizes),
        matrix=matrix.tocsc(),
        row_lower=np.concatenate([fixed, np.full(people * len(odd), -np.inf)]),
        row_upper=np.concatenate([fixed, np.tile(np.log(odd) - slopes * odd, people)]),
        lower=np.repeat([0, 1, 0], sizes),
        upper=np.repeat([1, POINTS, np.inf], sizes),
        integer=np.repeat([True, False, False], sizes),
        maximise=True,
    )
    found = solver.solve(program, time_limit=time_limit)
    if found.status != "optimal":
        return None
    return math.prod((values * (found.x[: values.size].reshape(values.shape) > 0.5)).sum(1).tolist())


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.perf_counter()
    return work(), time.perf_counter() - start


def proved_nash(people: int, goods: int, cases: int, cap: float, target: float) -> Row:
    ours, theirs, capped, right = [], [], 0, 0
    for seed in range(cases):
        values = valuations(people, goods, seed)
        division, our_time = timed(partial(evenhand.divide, values))
        product, their_time = timed(partial(standard_milp, values, cap))
        ours.append(our_time)
        theirs.append(min(their_time, cap))
        capped += product is None
        right += division.optimal and math.prod(division.utilities.values()) >= (product or 0)
    ratio = statistics.median(theirs) / statistics.median(ours)
    return Row(
        f"Proved Nash optimum, {people} × {goods}, median of {cases}",
        f"{statistics.median(ours):.3f} s; {right} proved, and no worse than the peer's",
        f"standard MILP {statistics.median(theirs):.2f} s; {capped} stopped at {cap:g} s and counted as that",
        f"{'at least ' if capped else ''}{ratio:.0f}× faster",
        f"{target:g}×",
        ratio >= target and right == cases,
    )


def large_nash() -> Row:
    division, took = timed(partial(evenhand.divide, valuations(100, 1000, 0), time_limit=5))
    ef1 = division.checks["ef1"].holds
    return Row(
        "Nash, 100 × 1,000, `--time-limit 5`",
        f"{took:.1f} s; EF1: {ef1}",
        "proved upper bound",
        f"ratio {division.bound_ratio:.5f}",
        "0.998",
        bool(division.bound_ratio >= 0.998 and ef1),
    )


def large_round_robin() -> Row:
    rows = valuations(300, 3000, 0).tolist()
    values = {f"P{person}": {f"g{good}": value for good, value in enumerate(row)} for person, row in enumerate(rows)}
    ours = seconds(lambda: evenhand.divide(values, "round-robin"), 5)
    theirs = seconds(lambda: fairpyx.divide(round_robin, valuations=values))
    ratio = theirs / ours
    return Row(
        "Round robin, 300 × 3,000",
        f"{ours:.3f} s",
        f"fairpyx {theirs:.2f} s",
        f"{ratio:.0f}× faster",
        "20×",
        ratio >= 20,
    )


def broken_constraints(data: dict[str, Any], allocation: dict[str, Any]) -> int:
    taken = [course for courses in allocation.values() for course in courses]
    broken = sum(taken.count(course) > seats for course, seats in data["item_capacities"].items())
    for student, courses in allocation.items():
        broken += len(courses) > data["agent_capacities"][student]
        broken += sum(other in courses for course in courses for other in data["item_conflicts"].get(course, ()))
    return broken


def courses() -> Iterator[Row]:
    data = json.loads((SHARED / "data" / "umass_courses.json").read_text())
    peer, their_time = timed(lambda: fairpyx.divide(iterated_maximum_matching, instance=fairpyx.Instance(**data)))

    def welfare(measure: Callable[[list[int]], float], allocation: dict[str, Any]) -> float:
        return measure([sum(data["valuations"][name][course] for course in held) for name, held in allocation.items()])

    goals = ("utilitarian", "total", sum, 14_678), ("nash", "geometric mean", statistics.geometric_mean, 18.67)
    for rule, name, measure, goal in goals:
        division, our_time = timed(partial(evenhand.divide, data, rule))
        reached, broken = welfare(measure, division.allocation), broken_constraints(data, division.allocation)
        yield Row(
            f"UMass, 700 students × 96 sections, {rule}",
            f"{name} {reached:,.6g} in {our_time:.1f} s; {broken} constraints broken",
            f"fairpyx iterated matching {welfare(measure, peer):,.6g} in {their_time:.1f} s",
            f"{their_time / our_time:.1f}× faster",
            f"{goal:,}, and sooner",
            reached >= goal and not broken and our_time < their_time,
        )


def proved_leximin(name: str, values: Any) -> Row:
    division, took = timed(partial(evenhand.divide, values, "leximin"))
    return Row(
        f"Leximin, {name}",
        f"{took:.1f} s",
        "no exact peer",
        "proved" if division.optimal else f"ratio {division.bound_ratio:.3f}",
        "proved within the default time limit",
        division.optimal,
    )


def rows() -> Iterator[Row]:
    # Both sides load their libraries before any timing.
    evenhand.divide(valuations(4, 10, 0))
    yield proved_nash(10, 30, cases=15, cap=10, target=3)
    yield proved_nash(20, 60, cases=7, cap=20, target=10)
    yield large_nash()
    yield large_round_robin()
    yield from courses()
    yield proved_leximin("UMass", SHARED / "data" / "umass_courses.json")


if __name__ == "__main__":
    report(rows())
