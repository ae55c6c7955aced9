"""Estates, rents and chores."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import evenhand
from benchmarks.harness import SCRATCH, Row, report, seconds

ESTATE = Path(__file__).resolve().parents[1] / "examples" / "estate.csv"


def estates(count: int = 1000) -> Iterator[Row]:
    """A house and up to eleven smaller things, each valued within 40% of its price, and an unequal will."""
    settled = dict.fromkeys(("settlement", "nash"), 0)
    start = time.perf_counter()
    for seed in range(count):
        draw = np.random.default_rng(seed)
        heirs = draw.integers(2, 7)
        prices = np.append(draw.integers(100_000, 600_000), draw.integers(100, 30_000, draw.integers(0, 12)))
        values = (prices * draw.uniform(0.6, 1.4, (heirs, len(prices)))).astype(int)
        shares = [5, *draw.integers(1, 5, heirs - 1).tolist()]
        for rule in settled if seed < 100 else ["settlement"]:
            found = evenhand.divide(values, rule, entitlements=shares, top_ups=True, check_time=0)
            whole = found.welfare.utilitarian == values.max(0).sum()
            settled[rule] += bool(whole and found.top_ups.possible and found.checks["envy_free"].holds)
    yield Row(
        f"{count:,} estates with unequal wills: envy-free, with no value lost",
        f"{settled['settlement']:,} of {count:,}",
        f"`--rule nash --top-ups`: {settled['nash']} of the first 100",
        f"{time.perf_counter() - start:.0f} s in all",
        "all",
        settled["settlement"] == count,
    )


def rent(people: int = 50) -> Iterator[Row]:
    """Rooms differ in a way that all agree on, and each person has a taste of their own on top."""
    draw = np.random.default_rng(0)
    values = draw.integers(400, 1000, people) + draw.integers(0, 200, (people, people))
    SCRATCH.mkdir(exist_ok=True)
    lines = [
        ["name", *(f"Room {room}" for room in range(people))],
        *([f"P{at}", *row] for at, row in enumerate(values)),
    ]
    (path := SCRATCH / "rooms.csv").write_text("\n".join(",".join(map(str, line)) for line in lines))
    total = 700 * people

    def command(*words: object) -> None:
        subprocess.run([sys.executable, "-m", "evenhand", *map(str, words)], check=True, capture_output=True)

    pairs = [
        (seconds(lambda: command("rent", path, "--rent", total), 1), seconds(lambda: command("divide", ESTATE), 1))
        for _ in range(7)
    ]
    ours, theirs = map(statistics.median, zip(*pairs, strict=True))
    yield _beside_divide(f"`rent` for {people} people, the whole command", ours, theirs)
    ours, theirs = seconds(lambda: evenhand.rent(path, total), 9), seconds(lambda: evenhand.divide(ESTATE), 9)
    yield _beside_divide("The same, as a call in Python", ours, theirs)


def _beside_divide(what: str, ours: float, theirs: float) -> Row:
    beside = f"`divide` on the example estate {theirs:.3f} s"
    return Row(what, f"{ours:.3f} s", beside, f"{ours / theirs:.2f} times as long", "at most 2", ours <= 2 * theirs)


def chores(people: int = 10, tasks: int = 60, runs: int = 3) -> Iterator[Row]:
    shape = people, tasks
    kinds = {
        "costs from 1 to 100 at random": lambda draw: draw.integers(1, 101, shape),
        "half a common cost, half each one's own": lambda draw: (
            draw.integers(1, 51, tasks) + draw.integers(1, 51, shape)
        ),
        "within 20% of a common cost": lambda draw: np.rint(
            draw.integers(5, 101, tasks) * draw.uniform(0.8, 1.2, shape)
        ),
    }
    for kind, costs in kinds.items():
        rotas, times = [], []
        for seed in range(runs):
            start = time.perf_counter()
            rotas.append(evenhand.chores(costs(np.random.default_rng(seed))))
            times.append(time.perf_counter() - start)
        proved, fair = sum(rota.optimal for rota in rotas), sum(bool(rota.checks["ef1"].holds) for rota in rotas)
        bound = "" if proved == runs else f"; bound reached {min(rota.bound_ratio for rota in rotas):.4f}"
        yield Row(
            f"Chores, {people} × {tasks}, {kind}",
            f"median {statistics.median(times):.1f} s, slowest {max(times):.1f} s",
            "no exact peer",
            f"{proved} of {runs} proved, {fair} EF1{bound}",
            "proved within the default limit",
            proved == runs,
        )


if __name__ == "__main__":
    parts = {"estates": estates, "rent": rent, "chores": chores}
    report(row for name in sys.argv[1:] or parts for row in parts[name]())
