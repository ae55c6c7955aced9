"""The audit beside fairlearn and aequitas on a million rows, and how often its verdicts are wrong."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from aequitas.group import Group
from fairlearn import metrics

import evenhand
from benchmarks.harness import Row, report, seconds
from tests.auditing import overrides, selectors

ROWS = 1_000_000
RUNS = 2000


def decisions() -> pd.DataFrame:
    rng = np.random.default_rng(0)
    group = rng.choice(6, ROWS, p=[0.45, 0.3, 0.12, 0.08, 0.04, 0.01])
    outcome = rng.random(ROWS) < 0.35 + 0.02 * group
    approved = rng.random(ROWS) < np.where(outcome, 0.7, 0.2 + 0.01 * group)
    # aequitas fixes these two column names.
    names = np.array([f"group {letter}" for letter in "ABCDEF"])
    return pd.DataFrame({"group": names[group], "score": approved.astype(int), "label_value": outcome.astype(int)})


def speed() -> Iterator[Row]:
    frame = decisions()
    rates = {
        "selection": metrics.selection_rate,
        "tpr": metrics.true_positive_rate,
        "fpr": metrics.false_positive_rate,
        "fnr": metrics.false_negative_rate,
    }
    found = {}

    def ours() -> None:
        found["ours"] = evenhand.audit(frame, groups="group", approved="score", outcome="label_value").to_dict()

    def fairlearn() -> None:
        found["fairlearn"] = metrics.MetricFrame(
            metrics=rates, y_true=frame.label_value, y_pred=frame.score, sensitive_features=frame.group
        ).by_group

    # aequitas takes text only as Python objects. The conversion is not timed.
    as_objects = frame.astype({"group": object})

    def aequitas() -> None:
        found["aequitas"] = Group().get_crosstabs(as_objects)[0]

    ours()
    our_time, fairlearn_time, aequitas_time = seconds(ours, 7), seconds(fairlearn), seconds(aequitas, 5)
    our_fpr = [group["rates"]["fpr"]["value"] for group in found["ours"]["breakdowns"][0]["groups"]]
    np.testing.assert_allclose(our_fpr, found["fairlearn"].fpr)
    np.testing.assert_allclose(our_fpr, found["aequitas"].fpr)
    for peer, time, target in (
        ("fairlearn `MetricFrame`, four rates without intervals", fairlearn_time, 100),
        ("aequitas `get_crosstabs`", aequitas_time, 1),
    ):
        faster = time / our_time
        what = "A million rows in pandas, with intervals and verdicts"
        yield Row(
            what, f"{our_time:.3f} s", f"{peer}: {time:.2f} s", f"{faster:.1f}× faster", f"{target}×", faster >= target
        )


def error_rates() -> Iterator[Row]:
    sizes = (2, 3, 6, 14)
    worst = max(selectors.false_violations(RUNS, groups) for groups in sizes)
    runs = f"worst of 2, 3, 6 and 14 groups; {RUNS:,} runs each"
    yield Row("A fair selector violates any of five criteria", f"{worst:.2%}", "", runs, "at most 5%", worst <= 0.05)
    least = min(min(selectors.coverage(RUNS, groups).values()) for groups in sizes)
    yield Row("A verdict's interval holds the true figure", f"{least:.1%}", "", runs, "95%", least >= 0.95)
    power = selectors.power(RUNS)
    yield Row(
        "A 0.17 gap between two groups of 600 is found", f"{power:.1%}", "", f"{RUNS:,} runs", "90%", power >= 0.9
    )


def passing() -> Iterator[Row]:
    met = selectors.verdict_share(RUNS, [0.5] * 6, 3000, "met")
    runs = f"{RUNS:,} runs"
    yield Row("Six fair groups of 3,000 at a rate of a half are `met`", f"{met:.1%}", "", runs, "50%", met >= 0.5)
    for where, beyond, wrong in (("past", 1e-4, "met"), ("inside", -1e-4, "violated")):
        shares = [
            selectors.verdict_share(RUNS // 2, rates, size, wrong, criterion)
            for criterion, rates in selectors.at_the_limit(beyond)
            for size in (300, 30_000)
        ]
        runs, worst = f"worst of {len(shares)} designs; {RUNS // 2:,} runs each", max(shares)
        yield Row(f"A gap just {where} the limit is `{wrong}`", f"{worst:.1%}", "", runs, "at most 5%", worst <= 0.05)


def filled_in() -> Iterator[Row]:
    for scored, how in ((True, "with a score"), (False, "without")):
        caught = [overrides.withheld(overrides.unfair(share), scored=scored) for share in (0.02, 0.05, 0.1, 0.2, 0.3)]
        lost = [overrides.withheld(overrides.honest(auc), scored=scored) for auc in (0.6, 0.7, 0.8, 0.9, 0.95)]
        for what, counts in (("Overrides of 2, 5, 10, 20, 30%", caught), ("Honest AUCs of .6, .7, .8, .9, .95", lost)):
            shown = ", ".join(f"{some}/{every}" for some, every in counts)
            yield Row(f"{what}: `met` is withheld, {how}", shown, "", "of the tables that pass at face value")


if __name__ == "__main__":
    report(row for part in (speed, error_rates, passing, filled_in) for row in part())
