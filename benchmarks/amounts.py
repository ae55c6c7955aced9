"""Adjusted gaps and amounts: how often a fair system is accused, speed beside statsmodels and fairlearn, and memory.

To run some parts alone, name them: python -m benchmarks.amounts errors speed memory
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np
import pandas as pd

import evenhand
from benchmarks.harness import Row, report, seconds
from benchmarks.scale import MILLION, generated, process

RUNS = 1000
SIZES = ((5, 5), (5, 2000), (30, 300), (2000, 2000), (5, 10, 30, 100, 500, 2000))
CONTROLS = [*(f"x{at}" for at in range(8)), "job", "site"]
STAFF = ", ".join(
    [
        "if(draw(id, 2) < 0.45, 'F', 'M') AS sex, 'J' || floor(6 * draw(id, 3))::INT AS job",
        "'S' || floor(4 * draw(id, 5))::INT AS site",
        *(f"round(40 * draw(id, {7 + 2 * at}), 1) AS x{at}" for at in range(8)),
        "round(exp(10 + x0 / 50 + draw(id, 31) + draw(id, 37) - 0.05 * (sex = 'F')::INT), 2) AS pay",
    ]
)


def fair_people(random: np.random.Generator, sizes: tuple[int, ...]) -> dict[str, np.ndarray]:
    """Groups differ in ``years``, which sets ``pay`` and ``hired``. Nothing else depends on the group."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    n = len(group)
    years, job = random.normal(0.5 * (group % 2), 1), random.integers(0, 3, n)
    pay, cost = np.exp(10 + 0.3 * years + 0.2 * job + random.normal(0, 0.7, n)), random.lognormal(10, 1, n)
    return {
        "group": group,
        "years": years,
        "job": job,
        "pay": pay,
        "bonus": pay * (random.random(n) < 0.7),
        "cost": cost,
        "predicted": cost * random.lognormal(0, 0.4, n),
        "hired": random.random(n) < 1 / (1 + np.exp(-years - 0.5 * job)),
    }


def errors() -> Iterator[Row]:
    """With no tolerance, so that the verdicts get no help from it."""
    worst: Counter[str] = Counter()
    for sizes in SIZES:
        random, wrong = np.random.default_rng(sizes), Counter[str]()
        for _ in range(RUNS):
            people = fair_people(random, sizes)
            strict = {"groups": "group", "better": "higher", "tolerance": 0, "ratio_limit": 1}
            controls = {"control": ["years", "job"], "as_number": "years", "reference": {"group": 1}}
            model = evenhand.audit_amounts(people, amount="predicted", actual="cost", **strict)
            for name in ("mean_parity", "error_parity"):
                wrong[f"`{name}` is violated"] += model.verdict(name) == "violated"
            for amount, note in (("pay", ""), ("bonus", ", with 30% zeros")):
                audit = evenhand.audit_amounts(people, amount=amount, **strict, **controls)
                wrong[f"`adjusted_parity` is violated{note}"] += audit.verdict("adjusted_parity") == "violated"
            audit = evenhand.audit(people, groups="group", approved="hired", insist=True, **controls)
            gap = audit.to_dict()["breakdowns"][0]["adjusted"][0]["gap"]
            wrong["An adjusted gap in decisions leaves out 0"] += (
                gap["value"] is not None and gap["low"] * gap["high"] > 0
            )
        worst |= wrong
        for name, count in wrong.items():
            worst[f"all {name}"] += count
    for name in wrong:
        share = worst[f"all {name}"] / RUNS / len(SIZES)
        runs = f"{RUNS * len(SIZES):,} runs; {worst[name] / RUNS:.1%} of {RUNS} at the worst of five mixes of sizes"
        yield Row(f"A fair system, no tolerance. {name}", f"{share:.1%}", "", runs, "at most 5%", share <= 0.05)


def speed() -> Iterator[Row]:
    import statsmodels.api as sm
    from fairlearn.metrics import MetricFrame

    frame = pd.read_parquet(generated("staff", STAFF, MILLION, "parquet"))
    options = {"groups": "sex", "amount": "pay", "better": "higher"}
    found = {}

    def run(name: str, work: object, repeats: int = 3) -> float:
        return seconds(lambda: found.update({name: work()}), repeats)

    def metric_frame() -> object:
        metrics = {"mean": lambda _, pay: np.mean(pay), "median": lambda _, pay: np.median(pay)}
        return MetricFrame(metrics=metrics, y_true=frame.pay, y_pred=frame.pay, sensitive_features=frame.sex).by_group

    plain = run("plain", lambda: evenhand.audit_amounts(frame, **options).breakdowns[0].group("F"), 7)
    adjusted = run(
        "adjusted", lambda: evenhand.audit_amounts(frame, control=CONTROLS, **options).breakdowns[0].group("F"), 5
    )
    fairlearn = run("fairlearn", metric_frame)
    # Its matrix is made beforehand, which through a formula would take longer than the fit.
    matrix = sm.add_constant(pd.get_dummies(frame[["sex", *CONTROLS]], drop_first=True, dtype=float))
    statsmodels = run("fit", lambda: sm.OLS(frame.pay, matrix).fit(cov_type="HC2"))
    np.testing.assert_allclose([found["plain"].mean.value, found["plain"].median.value], found["fairlearn"].loc["F"])
    np.testing.assert_allclose(found["adjusted"].adjusted.gap.value, -found["fit"].params["sex_M"])
    for what, ours, peer, theirs, target in (
        ("means, medians, quartiles and verdicts", plain, "fairlearn `MetricFrame`, mean and median", fairlearn, 20),
        (
            "the same, adjusted for ten controls in units and logs",
            adjusted,
            "statsmodels OLS with HC2, on a ready matrix",
            statsmodels,
            3,
        ),
    ):
        faster = theirs / ours
        beside = f"{peer}: {theirs:.2f} s"
        yield Row(
            f"A million rows: {what}", f"{ours:.3f} s", beside, f"{faster:.1f}× faster", f"{target}×", faster >= target
        )


def memory() -> Iterator[Row]:
    path = generated("staff", STAFF, 100 * MILLION, "parquet")
    flags = ["--group", "sex", "--amount", "pay", "--better", "higher", *(f"--control={name}" for name in CONTROLS)]
    run = process("-m", "evenhand", "amounts", path, *flags, "--json")
    assert json.loads(run.out)["rows"]["used"] == 100 * MILLION
    what = "100 million rows of Parquet, with ten controls"
    yield Row(what, f"{run.megabytes:.0f} MB", "", f"{run.seconds:.0f} s", "under 1 GB", run.megabytes < 1000)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (errors, speed, memory)}
    report(row for name in sys.argv[1:] or parts for row in parts[name]())
