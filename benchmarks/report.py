"""What the report adds to an audit of COMPAS by race and sex."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import evenhand
from benchmarks.harness import SHARED, Row, report, seconds
from evenhand.governance import AUDIT

TABLE = SHARED / "data" / "compas.csv"
OPTIONS = {"groups": ["race", "sex"], "score": "decile_score", "flag_at": 5, "outcome": "two_year_recid"}
MOST = 3


def beside(what: str, alone: Callable[[], object], with_report: Callable[[], object], repeats: int) -> Row:
    with_report()
    bare, whole = seconds(alone, repeats), seconds(with_report, repeats)
    ratio = whole / bare
    return Row(
        what, f"{whole:.3f} s", f"the audit alone: {bare:.3f} s", f"{ratio:.2f}×", f"at most {MOST}×", ratio <= MOST
    )


def cost() -> Iterator[Row]:
    def command(*more: str) -> None:
        words = [sys.executable, "-m", "evenhand", "audit", str(TABLE), *AUDIT.words(OPTIONS), *more]
        subprocess.run(words, check=True, capture_output=True)

    with TemporaryDirectory() as folder:
        page = str(Path(folder, "audit.html"))
        yield beside(
            "The whole command, with its report", lambda: command("--json"), lambda: command("--report", page), 5
        )
    yield beside(
        "In one process, with its report",
        lambda: evenhand.audit(TABLE, **OPTIONS),
        lambda: evenhand.audit(TABLE, **OPTIONS).to_html(),
        21,
    )


if __name__ == "__main__":
    report(cost())
