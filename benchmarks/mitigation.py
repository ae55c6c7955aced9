"""Mitigation: the promise on new data, and speed and accuracy beside error-parity and fairlearn.

Name parts to run only those: ``promise``, ``thresholds`` or ``adult``. Two more are run only if named, and take about a
quarter of an hour each: ``wide`` tries the promise on many other kinds of data, and ``adult-long`` has 30 splits.
"""

import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np

from benchmarks.harness import SHARED, Row, report, seconds
from benchmarks.populations import Population
from evenhand.mitigation import Mitigation, Policy, TooFewPeopleError, fit_policy
from evenhand.mitigation._cheapest import cheapest_rules
from evenhand.mitigation._fitting import rule_in_steps
from evenhand.mitigation._goal import PairLimits

COLUMNS = {"groups": "group", "score": "score", "outcome": "outcome"}
FIXED_MARGIN = 2.5


@dataclass(frozen=True)
class Kind:
    name: str
    criterion: str = "equalized_odds"
    shape: dict = field(default_factory=dict)
    options: dict = field(default_factory=dict)
    rows: int = 50_000
    populations: int = 200


TWO_GROUPS = Kind("two groups")
SIX_GROUPS = Kind("six groups", shape={"shares": [1] * 6}, populations=100)
RARE = {"base_rates": (0.02, 0.08)}
WIDE = (
    Kind("groups of 9 to 1", shape={"shares": (9, 1)}),
    Kind("five unequal groups, flagged", "demographic_parity", {"shares": (8, 5, 3, 2, 1)}, {"flag_at": 0.5}),
    Kind("twelve groups", "demographic_parity", {"shares": [1] * 12}, populations=100),
    Kind("rare outcomes", "equal_opportunity", RARE, {"false_refusal_cost": 12, "tolerance": 0.08}),
    Kind("rare outcomes, few approved", "four_fifths", RARE | {"separations": (1.5, 2.5)}),
    Kind("scores in tenths, flagged", shape={"coarse": True}, options={"flag_at": 0.5, "no_levelling_down": True}),
    Kind("scores that say little", shape={"base_rates": (0.45, 0.55), "separations": (0.05, 0.5)}),
    Kind("sampling weights", options={"weight": "weight"}),
    Kind("1,500 rows, flagged", "four_fifths", {"shares": (3, 2, 1)}, {"flag_at": 0.5}, rows=1500),
    Kind("1,000 rows, tolerance 0.15", options={"tolerance": 0.15}, rows=1000),
    Kind("no randomness", options={"no_randomness": True}, rows=20_000, populations=100),
)


def with_fixed_margin(fitted: Mitigation) -> Policy:
    """The in-sample fit again, with each pair's gap held 2.5 binomial standard errors inside the tolerance."""
    goal, curves = fitted.goal, fitted.curves
    rates = np.array(
        [[c.rate(rate, rule) for c, rule in zip(curves, fitted.rules, strict=True)] for rate in goal.rates]
    )
    sizes = np.array(
        [[c.among(rate).sum() ** 2 / c.among(rate, squared=True).sum() for c in curves] for rate in goal.rates]
    )
    error = np.sqrt((rates * (1 - rates)).clip(0) / sizes)
    kept = FIXED_MARGIN * np.hypot(goal.ratio * error[:, :, None], error[:, None, :])
    if goal.criterion == "four_fifths":
        limits = PairLimits((goal.ratio + kept / rates[:, :, None].clip(1e-9)).clip(0, 1), 0 * kept)
    else:
        limits = PairLimits(np.ones_like(kept), (goal.gap - kept).clip(0))
    found = zip(curves, cheapest_rules(curves, goal, limits), strict=True)
    return replace(fitted.policy, rules={c.label: rule_in_steps(c, rule, fitted.policy.today) for c, rule in found})


def one_population(kind: Kind, seed: int) -> list[tuple[bool, float]] | None:
    """Whether the criterion truly holds, and the true accuracy: ours, with the fixed margin, and in sample."""
    population = Population.drawn(seed, **kind.shape)
    table = population.sample(kind.rows, seed, weighted="weight" in kind.options)
    options = COLUMNS | ({} if "flag_at" in kind.options else {"approve_at": 0.5}) | kind.options
    try:
        ours = fit_policy(table, criterion=kind.criterion, **options)
    except TooFewPeopleError:
        return None
    plain = fit_policy(table, criterion=kind.criterion, in_sample=True, **options)
    return [population.judge(policy) for policy in (ours.policy, with_fixed_margin(plain), plain.policy)]


def promise(kinds: tuple[Kind, ...] = (TWO_GROUPS, SIX_GROUPS)) -> Iterator[Row]:
    for kind in kinds:
        with ProcessPoolExecutor() as pool:
            runs = [run for run in pool.map(one_population, [kind] * kind.populations, range(kind.populations)) if run]
        held, accuracy = np.mean(runs, axis=0).T
        what = f"{kind.criterion}, {kind.name}"
        yield Row(
            f"Populations in which the criterion holds: {what}",
            f"{held[0]:.1%}",
            f"fixed margin {held[1]:.1%}; in sample {held[2]:.1%}",
            f"{len(runs)} fitted, {kind.populations - len(runs)} refused as too thin",
            "at least 95%",
            bool(held[0] >= 0.95),
        )
        if kind in (TWO_GROUPS, SIX_GROUPS):
            ours, fixed = 100 * (accuracy[2] - accuracy[:2])
            target = ("no more than the fixed margin", bool(ours <= fixed)) if kind is TWO_GROUPS else ()
            yield Row(
                f"Points of accuracy given up: {what}",
                f"{ours:.3f}",
                f"fixed margin {fixed:.3f}",
                f"{ours / fixed:.2f}×",
                *target,
            )


def thresholds() -> Iterator[Row]:
    from error_parity import RelaxedThresholdOptimizer

    def ours(table: dict, criterion: str, tolerance: float) -> float:
        aim = {"criterion": criterion, "tolerance": tolerance, "false_approval_cost": 1}
        fitted = fit_policy(table, **aim, in_sample=True, approve_at=0.5, **COLUMNS)
        return fitted.accuracy.after

    def theirs(table: dict, constraint: str, tolerance: float) -> float:
        model = RelaxedThresholdOptimizer(predictor=lambda scores: scores, constraint=constraint, tolerance=tolerance)
        return 1 - model.fit(table["score"], table["outcome"], group=table["group"], y_scores=table["score"]).cost()

    names = {"equalized_odds": "equalized_odds", "equal_opportunity": "true_positive_rate_parity"}
    names |= {"demographic_parity": "demographic_parity"}
    tables = [Population.drawn(groups, shares=[1] * groups).sample(20_000, 0) for groups in (2, 3, 6)]
    leads = [
        ours(table, criterion, tolerance) - theirs(table, constraint, tolerance)
        for table in tables
        for criterion, constraint in names.items()
        for tolerance in (0.0, 0.05)
    ]
    yield Row(
        f"In-sample accuracy less the peer's, over {len(leads)} problems",
        f"{min(leads):+.5f} to {max(leads):+.5f}",
        "error-parity",
        f"within {max(map(abs, leads)):.5f}",
        "within 0.001",
        max(map(abs, leads)) <= 0.001,
    )
    table = Population.drawn(0, shares=[1] * 6).sample(1_000_000, 0)
    mine, peer = (seconds(lambda fit=fit: fit(table, "equalized_odds", 0.05)) for fit in (ours, theirs))
    what = "Fit a million rows in six groups"
    yield Row(
        f"{what}, in sample",
        f"{mine:.2f} s",
        f"error-parity {peer:.2f} s",
        f"{peer / mine:.1f}× faster",
        "3×",
        peer >= 3 * mine,
    )
    mine = seconds(lambda: fit_policy(table, criterion="equalized_odds", approve_at=0.5, **COLUMNS))
    yield Row(
        f"{what}, with the promise",
        f"{mine:.2f} s",
        f"error-parity, in sample {peer:.2f} s",
        f"{peer / mine:.1f}× faster",
    )


def adult_splits(seeds: range) -> Iterator[tuple]:
    """Random splits of both files, two thirds for training. Sex is not a feature, on either side."""
    import pandas as pd
    from sklearn.compose import make_column_selector, make_column_transformer
    from sklearn.model_selection import train_test_split
    from sklearn.preprocessing import OneHotEncoder, StandardScaler

    files = (SHARED / "data" / name for name in ("adult.data", "adult.test"))
    people = pd.concat([pd.read_csv(path, header=None, skipinitialspace=True, comment="|") for path in files])
    sampling_weight, sex, income = 2, 9, 14
    features = people.drop(columns=[sampling_weight, sex, income]).rename(columns=str)
    y, groups = people[income].str.startswith(">").to_numpy(int), people[sex].to_numpy(str)
    for seed in seeds:
        train, test = train_test_split(np.arange(len(y)), test_size=1 / 3, random_state=seed)
        encoder = make_column_transformer(
            (StandardScaler(), make_column_selector(dtype_include="number")),
            remainder=OneHotEncoder(handle_unknown="ignore", sparse_output=False),
        ).fit(features.iloc[train])
        yield tuple((encoder.transform(features.iloc[rows]), y[rows], groups[rows]) for rows in (train, test))


def measured(model, keyword: str, decide, split: tuple, criterion: str) -> dict[str, float]:
    """One model on one split. ``keyword`` is its name for the groups, and ``decide`` gives its expected decisions."""
    from threadpoolctl import threadpool_limits

    def gap(X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> float:
        chance, compared = decide(model, X), [y >= 0] if criterion == "demographic_parity" else [y == 0, y == 1]
        return max(np.ptp([chance[among & (groups == group)].mean() for group in set(groups)]) for among in compared)

    (train, test), start = split, time.process_time()
    with threadpool_limits(1):
        model.fit(*train[:2], **{keyword: train[2]})
    took = time.process_time() - start
    accuracy = 1 - np.abs(decide(model, test[0]) - test[1]).mean()
    return {"accuracy": accuracy, "training gap": gap(*train), "held-out gap": gap(*test), "CPU time": took}


def adult(seeds: range = range(100, 105)) -> Iterator[Row]:
    """Both get a bound of 0.01. Ours is between two groups; the peer's is between a group and everybody, so looser.

    A split holds out under 600 women with high incomes, so the held-out equalized-odds gap is mostly sampling error.
    """
    from fairlearn.reductions import DemographicParity, EqualizedOdds, ExponentiatedGradient
    from sklearn.linear_model import LogisticRegression

    from evenhand.mitigation import FairLogisticRegression

    for criterion, moment in (("demographic_parity", DemographicParity), ("equalized_odds", EqualizedOdds)):
        ours, theirs = [], []
        for split in adult_splits(seeds):
            model = FairLogisticRegression(criterion, tolerance=0.01)
            ours.append(measured(model, "groups", lambda model, X: model.predict(X), split, criterion))
            # The peer is judged on its expected decisions, free of the noise of its draws.
            peer = ExponentiatedGradient(LogisticRegression(max_iter=1000), moment(difference_bound=0.01))
            theirs.append(measured(peer, "sensitive_features", lambda m, X: m._pmf_predict(X)[:, 1], split, criterion))
        for name in ours[0]:
            own, other = (np.array([run[name] for run in runs]) for runs in (ours, theirs))
            yield beside_peer(f"Adult, {criterion}, {len(seeds)} splits", name, own, other)


def beside_peer(what: str, name: str, own: np.ndarray, other: np.ndarray) -> Row:
    ours, theirs = float(own.mean()), float(other.mean())
    if name == "CPU time":
        cells = f"{ours:.2f} s", f"ExponentiatedGradient {theirs:.2f} s", f"{theirs / ours:.0f}× faster"
        return Row(f"{what}: {name}", *cells, "5×", theirs >= 5 * ours)
    error = (own - other).std(ddof=1) / np.sqrt(len(own))
    cells = f"{ours:.4f}", f"ExponentiatedGradient {theirs:.4f}", f"{ours - theirs:+.4f}, standard error {error:.4f}"
    target = ("within 0.003", ours >= theirs - 0.003) if name == "accuracy" else ("no larger", ours <= theirs)
    return Row(f"{what}: {name}", *cells, *target)


if __name__ == "__main__":
    parts = {"promise": promise, "thresholds": thresholds, "adult": adult}
    parts |= {"wide": lambda: promise(WIDE), "adult-long": lambda: adult(range(100, 130))}
    report(row for name in sys.argv[1:] or ("promise", "thresholds", "adult") for row in parts[name]())
