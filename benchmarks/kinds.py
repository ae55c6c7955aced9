"""Classes, rankings, funnels and many jobs: how often their verdicts are wrong, their speed and their memory.

To run some parts alone, name them: python -m benchmarks.kinds errors rankers jobs speed memory
"""

import json
import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd
from fairlearn.metrics import MetricFrame
from sklearn.metrics import accuracy_score, recall_score

import evenhand
from benchmarks.harness import Row, report, seconds
from benchmarks.scale import MILLION, generated, process
from tests.auditing import fair_systems

RUNS, JOB_RUNS = 200, 40
PLACES = """
    ['White', 'Black', 'Hispanic', 'Asian', 'Other'][1 + floor(5 * draw(id, 2) ** 2)::INT] AS race,
    id // 10000 AS list, id % 10000 + 1 AS place, floor(5 * draw(id, 3))::TINYINT AS actual,
    if(draw(id, 5) < 0.8, actual, 0) AS given"""


def errors() -> Iterator[Row]:
    """With no tolerance at all, so that only the interval stands between a fair system and an accusation."""
    designs = {
        "A fair classifier violates a criterion": [(fair_systems.classifier, (n,), {"tolerance": 0}) for n in (2, 6)],
        "A fair ranker of the same 40 people in 60 lists is violated, with `--id`": [
            (fair_systems.ranker_of_regulars, (), {"id": "id"})
        ],
        "A fair funnel violates a criterion": [(fair_systems.funnel, (n,), {"tolerance": 0}) for n in (2, 6)],
    }
    for what, cases in designs.items():
        shares = [fair_systems.accusations(make, RUNS, *sizes, ratio_limit=1, **more) for make, sizes, more in cases]
        worst = max(share for each in shares for share in each.values())
        runs = f"worst of {len(cases)} designs; {RUNS} runs each" if len(cases) > 1 else f"{RUNS} runs"
        yield Row(what, f"{worst:.1%}", "", runs, "at most 5%", worst <= 0.05)


def rankers() -> Iterator[Row]:
    """With no tolerance this test spends all of its 5%, so that figure lies on either side of it by chance."""
    rng, designs = np.random.default_rng(0), ((2, 10), (2, 4000), (6, 40), (6, 4000))
    audits = ([fair_systems.ranker(rng, *each) for _ in range(2 * RUNS)] for each in designs)
    highs = np.array([[audit.breakdowns[0].criteria["exposure_parity"].high for audit in each] for each in audits])
    worst, strictest = ((highs < limit).mean(axis=1).max() for limit in (0.8, 1))
    beside, runs = f"with `--ratio-limit 1`: {strictest:.1%}", f"worst of 4 designs; {2 * RUNS} runs each"
    yield Row("A fair ranker is violated", f"{worst:.1%}", beside, runs, "at most 5%", worst <= 0.05)


def jobs() -> Iterator[Row]:
    rng, strict = np.random.default_rng(0), {"tolerance": 0, "ratio_limit": 1, "require": "four_fifths"}
    named = [{each.segment for each in fair_systems.employer(rng, unfair=1).within.named} for _ in range(JOB_RUNS)]
    found = np.mean([("0",) in each for each in named])
    false = np.mean([len(each - {("0",)}) / max(len(each), 1) for each in named])
    runs = f"{JOB_RUNS} runs"
    yield Row(
        "Of 200 openings of 200 applicants, the one at 10% and 50% is named",
        f"{found:.1%}",
        "",
        runs,
        "80%",
        found >= 0.8,
    )
    yield Row("False discoveries among those named", f"{false:.1%}", "", runs, "at most 5%", false <= 0.05)
    gates = [
        fair_systems.employer(rng, 10, 0, size, **strict).gate for size in (10, 200, 4000) for _ in range(RUNS // 2)
    ]
    failed = gates.count("failed") / len(gates)
    what = "A fair employer of 10 openings fails the gate"
    yield Row(
        what, f"{failed:.1%}", "", f"10, 200 or 4,000 applicants each; {len(gates)} runs", "at most 5%", failed <= 0.05
    )


def speed() -> Iterator[Row]:
    rng, names = np.random.default_rng(0), np.array(["none", "low", "mid", "high", "top"])
    actual = rng.integers(0, 5, MILLION)
    given = np.where(rng.random(MILLION) < 0.8, actual, rng.integers(0, 5, MILLION))
    # Whole numbers are the classes that scikit-learn's metrics are quickest on.
    frame = pd.DataFrame({"group": names[rng.integers(0, 5, MILLION)], "actual": actual, "given": given})
    metrics = {"accuracy": accuracy_score, "recall": lambda y, p: recall_score(y, p, average="macro")}
    found = {}

    def ours() -> None:
        found["ours"] = evenhand.audit_classes(frame, groups="group", predicted="given", actual="actual").to_dict()

    def peer() -> None:
        found["peer"] = MetricFrame(
            metrics=metrics, y_true=frame.actual, y_pred=frame.given, sensitive_features=frame.group
        ).by_group

    ours()
    our_time, peer_time = seconds(ours, 5), seconds(peer, 1)
    np.testing.assert_allclose(
        [each["accuracy"]["value"] for each in found["ours"]["breakdowns"][0]["groups"]], found["peer"].accuracy
    )
    faster, beside = peer_time / our_time, f"fairlearn `MetricFrame`, accuracy and mean recall: {peer_time:.2f} s"
    yield Row(
        "`classes` on a million rows in pandas",
        f"{our_time:.3f} s",
        beside,
        f"{faster:.0f}× faster",
        "20×",
        faster >= 20,
    )


def memory() -> Iterator[Row]:
    path = generated("places", PLACES, 100 * MILLION, "parquet")
    for name, flags in {
        "`classes`": "classes --predicted given --actual actual",
        "`ranking`, in 10,000 lists": "ranking --query list --rank place",
        "`funnel`": "funnel --reached given=0,1,2,3,4",
        "`audit --within`, in 5 segments": "audit --approved given=3,4 --negative given=0,1,2 --within actual",
    }.items():
        run = process("-m", "evenhand", *flags.split(), path, "--group", "race", "--json")
        assert json.loads(run.out)["rows"]["used"] == 100 * MILLION
        what = f"100 million rows of Parquet: {name}"
        yield Row(what, f"{run.megabytes:.0f} MB", "", f"{run.seconds:.1f} s", "1 GB", run.megabytes < 1000)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (errors, rankers, jobs, speed, memory)}
    report(row for name in sys.argv[1:] or parts for row in parts[name]())
