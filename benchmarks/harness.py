"""What every benchmark shares. A benchmark is a script that yields rows and ends with ``report(rows)``."""

import os
import statistics
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

SHARED = Path(__file__).resolve().parents[2] / "shared"
#: Generated inputs, kept between runs and out of git. BENCHMARK_DATA names another folder for them.
SCRATCH = Path(os.environ.get("BENCHMARK_DATA") or Path(__file__).parent / ".data").resolve()


@dataclass(frozen=True)
class Row:
    """One comparison. ``met`` is None where there is no target."""

    what: str
    ours: str
    peer: str
    result: str
    target: str = ""
    met: bool | None = None


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median wall time of some work."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def report(rows: Iterable[Row]) -> None:
    """Print rows as a Markdown table, each as soon as it is measured."""
    print("| Measure | Evenhand | Beside | Result | Target |\n|---|---|---|---|---|")
    for row in rows:
        target = row.target + {True: ": met", False: ": **not met**", None: ""}[row.met]
        print(f"| {row.what} | {row.ours} | {row.peer} | {row.result} | {target} |", flush=True)
