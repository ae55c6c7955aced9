"""How often verdicts are wrong where people have several rows, and how often the checks of a reading are."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from scipy.stats import norm

from benchmarks.harness import Row, report
from evenhand.errors import InputError
from evenhand.tables import CountSpec, count_table
from tests.auditing.visits import ROWS, verdict_share

RUNS = 500


def repeated_rows() -> Iterator[Row]:
    fair = ((0.5, 0.5), 100, "uneven", 0.9)
    ours, plain = (verdict_share(RUNS, "violated", *fair, id=column) for column in ("id", None))
    what = "A fair system with 100 people a group is `violated`"
    yield Row(what, f"{ours:.1%}", f"without `--id`: {plain:.1%}", f"{RUNS} runs", "at most 5%", ours <= 0.05)
    inside = product([(0.5, 0.5499), (0.3, 0.3499)], (15, 100), ROWS, (0.05, 0.5))
    past = product([(0.5, 0.5501)], [1000], ROWS, (0.05, 0.5))
    for where, wrong, designs in (("inside", "violated", list(inside)), ("past", "met", list(past))):
        worst = max(verdict_share(RUNS, wrong, *design) for design in designs)
        runs = f"worst of {len(designs)} designs; {RUNS} runs each"
        yield Row(f"A gap just {where} the limit is `{wrong}`", f"{worst:.1%}", "", runs, "at most 5%", worst <= 0.05)
    met = verdict_share(RUNS, "met", (0.5, 0.5), 1000, "uneven", 0.05)
    yield Row("Two fair groups of 1,000, whose rows agree little, are `met`", f"{met:.1%}", "", f"{RUNS} runs")


def doubted(auc: float, size: int, runs: int) -> float:
    """The share of tables, whose score has this AUC, that are refused or lose some outcomes."""
    rng, found = np.random.default_rng(0), 0
    spec = CountSpec.from_options(groups="g", score="s", approve_at=0, outcome="y")
    for _ in range(runs):
        outcome = rng.integers(0, 2, size)
        score = rng.normal(np.sqrt(2) * norm.ppf(auc) * (outcome - 0.5)).round(2)
        try:
            found += bool(count_table({"g": rng.integers(0, 2, size), "s": score, "y": outcome}, spec).notes)
        except InputError:
            found += 1
    return found / runs


def checks() -> Iterator[Row]:
    runs = f"worst of 100, 1,000 and 10,000 people; {RUNS} runs each"
    for what, auc in (("A useless score (AUC 0.5)", 0.5), ("An excellent score (AUC 0.95)", 0.95)):
        worst = max(doubted(auc, size, RUNS) for size in (100, 1000, 10_000))
        yield Row(f"{what} is taken for a misreading", f"{worst:.1%}", "", runs)
    yield Row(
        "A reversed outcome is refused, at an AUC of 0.65",
        f"{doubted(0.35, 1000, RUNS):.1%}",
        "",
        f"1,000 people; {RUNS} runs",
    )


if __name__ == "__main__":
    report(row for part in (repeated_rows, checks) for row in part())
