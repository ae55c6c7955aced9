"""Tens of millions of rows: audits beside the least that DuckDB or pandas needs, and the memory of other commands.

The inputs are generated once, under benchmarks/.data or $BENCHMARK_DATA, and take about 3 GB. To run some parts
alone, name them: python -m benchmarks.scale csv parquet pandas memory
"""

import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

import evenhand
from benchmarks.harness import SCRATCH, Row, report, seconds

MILLION = 1_000_000
FLAGS = ["--group", "race", "--group", "sex", "--approved", "approved", "--outcome", "repaid"]
SCORE = ["--score", "score"]
PAIRS = 11
DECISIONS = """id,
    ['White', 'Black', 'Hispanic', 'Asian', 'Other'][1 + floor(5 * draw(id, 2) ** 2)::INT] AS race,
    if(draw(id, 3) < 0.5, 'Female', 'Male') AS sex,
    round((draw(id, 5) + draw(id, 7)) / 2, 8) AS score,
    (score >= 0.5)::INT AS approved,
    (draw(id, 11) < score)::INT AS repaid"""
# Both sides start from cached bytecode, as they do after an ordinary install.
ENVIRONMENT = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(SCRATCH / "bytecode")}


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    out: str


def generated(name: str, columns: str, rows: int, suffix: str) -> Path:
    """Hashes of the row number stand in for random draws, so the file is always the same."""
    path = SCRATCH / f"{name}-{rows // MILLION}m.{suffix}"
    if not path.exists():
        SCRATCH.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"draft.{suffix}")
        duckdb.connect().execute(f"""
            SET enable_progress_bar = false;
            CREATE MACRO draw(id, salt) AS (hash(hash(id) // salt) >> 11) / 2 ** 53;
            COPY (SELECT {columns} FROM range({rows}) AS numbers(id)) TO '{draft}'""")
        draft.rename(path)
    return path


def applicants(rows: int, suffix: str) -> Path:
    """Made-up loan decisions."""
    return generated("applicants", DECISIONS, rows, suffix)


def applications(rows: int, suffix: str) -> Path:
    """The same, with a time to the second over two years, a reference in text, and four features."""
    further = """
        TIMESTAMP '2024-01-01' + to_seconds(floor(draw(id, 13) * 728 * 86400)) AS decided,
        'A' || hash(id) AS reference,
        18 + floor(60 * draw(id, 17))::INT AS age,
        round(exp(10 + draw(id, 19) + draw(id, 23)), 2) AS income,
        round(30 + 10 * draw(id, 29) + if(sex = 'Male', 3, 0), 1) AS hours,
        'R' || floor(20 * draw(id, 31))::INT AS region"""
    return generated("applications", f"{DECISIONS}, {further}", rows, suffix)


def process(*arguments: object) -> Run:
    """A whole Python process, with its start-up, and its own peak memory."""
    # Linux counts the memory of the process that forked a child as the child's, so a small one does the forking.
    launcher = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); subprocess.run(sys.argv[1:], check=True);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)"
    )
    command = [sys.executable, "-c", launcher, sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=True, env=ENVIRONMENT)
    elapsed, peak = map(float, done.stderr.split()[-2:])
    return Run(elapsed, peak / (MILLION if sys.platform == "darwin" else 1000), done.stdout)


def audit(path: Path, rows: int, *flags: str) -> Run:
    run = process("-m", "evenhand", "audit", path, *FLAGS, *flags, "--json")
    assert json.loads(run.out)["rows"]["used"] == rows
    return run


def bare_duckdb(path: Path, *, scored: bool = False) -> Run:
    extra = "floor(score * 1000), sum(score), " if scored else ""
    sql = f"SELECT race, sex, approved, repaid, {extra}count(*) FROM '{path}' GROUP BY ALL"
    return process("-c", f"import duckdb; duckdb.sql({sql!r}).fetchall()")


def csv_rows() -> Iterator[Row]:
    path = applicants(10 * MILLION, "csv")
    medians = {}
    for scored in (False, True):
        flags = SCORE if scored else []
        pairs = [(audit(path, 10 * MILLION, *flags), bare_duckdb(path, scored=scored)) for _ in range(PAIRS)]
        ours, bare = medians[scored] = [
            statistics.median(run.seconds for run in runs) for runs in zip(*pairs, strict=True)
        ]
        what = "10 million rows of CSV" + (", with a continuous score" if scored else "")
        figures = f"{ours:.2f} s", f"bare DuckDB, {bare:.2f} s", f"{ours / bare:.2f}×"
        yield Row(what, *figures, "at most 2×", ours <= 2 * bare)
        if not scored:
            yield Row("The same, against the tuning goal", *figures, "at most 1.25×", ours <= 1.25 * bare)
    tenth = statistics.median(audit(applicants(MILLION, "csv"), MILLION).seconds for _ in range(PAIRS))
    yield growth("CSV", medians[False][0], tenth, "1 million")


def growth(kind: str, large: float, small: float, fewer: str) -> Row:
    figures = f"{large:.2f} s", f"{fewer} rows, {small:.2f} s", f"{large / small:.1f}×"
    return Row(f"Ten times the rows of {kind}", *figures, "at most 11×", large <= 11 * small)


def parquet_rows() -> Iterator[Row]:
    path = applicants(100 * MILLION, "parquet")
    for scored in (False, True):
        flags = SCORE if scored else []
        pairs = [(audit(path, 100 * MILLION, *flags), bare_duckdb(path, scored=scored)) for _ in range(7)]
        ours, bare = (sorted(runs, key=lambda run: run.seconds)[3] for runs in zip(*pairs, strict=True))
        yield Row(
            "100 million rows of Parquet" + (", with a continuous score" if scored else ""),
            f"{ours.seconds:.1f} s, {ours.megabytes:.0f} MB",
            f"bare DuckDB, {bare.seconds:.1f} s, {bare.megabytes:.0f} MB",
            f"peak {ours.megabytes:.0f} MB",
            "under 1 GB",
            ours.megabytes < 1000,
        )
    figures = f"{ours.seconds:.1f} s", f"bare DuckDB, {bare.seconds:.1f} s", f"{ours.seconds / bare.seconds:.2f}×"
    yield Row("The same, for its time", *figures, "at most 2.5×", ours.seconds <= 2.5 * bare.seconds)
    tenth = audit(applicants(10 * MILLION, "parquet"), 10 * MILLION, *SCORE)
    yield growth("Parquet, with a score", ours.seconds, tenth.seconds, "10 million")


def bare_pandas(frame: pd.DataFrame) -> np.ndarray:
    race, races = pd.factorize(frame["race"])
    sex, sexes = pd.factorize(frame["sex"])
    cells = ((race * len(sexes) + sex) * 2 + frame["approved"].to_numpy()) * 2 + frame["repaid"].to_numpy()
    return np.bincount(cells, minlength=4 * len(races) * len(sexes))


def pandas_rows() -> Iterator[Row]:
    frame = pd.read_parquet(applicants(10 * MILLION, "parquet"), columns=["race", "sex", "approved", "repaid"])
    audited = partial(evenhand.audit, frame, groups=["race", "sex"], approved="approved", outcome="repaid")
    # In turns, since the cost of fresh memory drifts by more than the two differ.
    pairs = [(seconds(audited, 1), seconds(partial(bare_pandas, frame), 1)) for _ in range(3 * PAIRS)]
    ours, bare = map(statistics.median, zip(*pairs, strict=True))
    figures = f"{ours:.2f} s", f"factorize and bincount, {bare:.2f} s", f"{ours / bare:.2f}×"
    yield Row("10 million rows in pandas", *figures, "at most 2×", ours <= 2 * bare)


def memory_rows() -> Iterator[Row]:
    """The commands that work on rows or follow them in time. The log has a different time on nearly every row."""
    monitor = ["monitor", "--time", "decided", "--every", "week", *FLAGS]
    commands = {
        "`proxies`": ["proxies", "--group", "sex"],
        "`subgroups`": ["subgroups", "--approved", "approved", "--ignore", "score", "--ignore", "repaid"],
        "`monitor`": monitor,
        "`monitor`, with a score and a feature": [*monitor, *SCORE, "--feature", "income"],
    }
    for (what, command), (suffix, kind) in product(commands.items(), (("csv", "CSV"), ("parquet", "Parquet"))):
        run = process("-m", "evenhand", command[0], applications(10 * MILLION, suffix), *command[1:], "--json")
        assert json.loads(run.out)["rows"]["used"] == 10 * MILLION
        figures = f"{run.seconds:.0f} s", "", f"peak {run.megabytes:.0f} MB"
        yield Row(f"{what}: 10 million rows of {kind}", *figures, "under 500 MB", run.megabytes < 500)


PARTS = {"csv": csv_rows, "parquet": parquet_rows, "pandas": pandas_rows, "memory": memory_rows}


def rows(parts: Iterable[str] = PARTS) -> Iterator[Row]:
    audit(applicants(MILLION, "csv"), MILLION, *SCORE)  # Fills the bytecode cache.
    for part in parts:
        yield from PARTS[part]()


if __name__ == "__main__":
    report(rows(sys.argv[1:] or PARTS))
