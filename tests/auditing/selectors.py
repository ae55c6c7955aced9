"""Simulated selectors whose true rates are known. The benchmarks run the same code at greater length."""

import numpy as np

from evenhand.auditing import CRITERIA, AuditSettings, Tally, judge

DECISION_CRITERIA = ("demographic_parity", "four_fifths", "equal_opportunity", "equalized_odds", "predictive_parity")


def draw(rng, sizes, base, tpr, fpr, names=DECISION_CRITERIA):
    """Judge one sample from groups with these true rates."""
    chances = np.stack(
        [(1 - base) * (1 - fpr), base * (1 - tpr), 0 * base, (1 - base) * fpr, base * tpr, 0 * base], axis=1
    )
    people = rng.multinomial(sizes, chances).reshape(-1, 2, 3).astype(float)
    groups = tuple((str(index),) for index in range(len(sizes)))
    return judge(Tally(groups, people, people, people, "approve", True), AuditSettings(), names=names, advise=False)


def group_sizes(rng, groups):
    return np.exp(rng.uniform(np.log(2), np.log(2000), groups)).round().astype(int)


def false_violations(runs, groups, seed=0):
    """The share of runs in which a selector that treats all groups alike violates any of five criteria."""
    rng = np.random.default_rng(seed)
    alarms = 0
    for _ in range(runs):
        rates = (np.full(groups, rate) for rate in rng.uniform(0.02, 0.98, 3))
        found = draw(rng, group_sizes(rng, groups), *rates)
        alarms += any(criterion.verdict == "violated" for criterion in found.values())
    return alarms / runs


def coverage(runs, groups, seed=0):
    """For each criterion, the share of its intervals that hold the true figure, where groups truly differ."""
    rng = np.random.default_rng(seed)
    covered = {name: [] for name in DECISION_CRITERIA}
    for _ in range(runs):
        base, tpr, fpr = rng.uniform(0.05, 0.95, (3, groups))
        selection = base * tpr + (1 - base) * fpr
        ratio, odds = selection.min() / selection.max(), max(np.ptp(tpr), np.ptp(fpr))
        truths = (np.ptp(selection), ratio, np.ptp(tpr), odds, np.ptp(base * tpr / selection))
        found = draw(rng, group_sizes(rng, groups), base, tpr, fpr)
        for name, truth in zip(DECISION_CRITERIA, truths, strict=True):
            if found[name].value is not None:
                covered[name].append(found[name].low <= truth <= found[name].high)
    return {name: float(np.mean(hits)) for name, hits in covered.items()}


def power(runs, seed=0):
    """The share of runs that find a 0.17 gap between two groups of 600, around a half, where it is hardest."""
    rng = np.random.default_rng(seed)
    rates = np.array([0.585, 0.415])
    found = (draw(rng, [600, 600], np.full(2, 0.5), rates, rates)["demographic_parity"] for _ in range(runs))
    return sum(criterion.verdict == "violated" for criterion in found) / runs


def verdict_share(runs, rates, size, verdict, criterion="demographic_parity", seed=0):
    """The share of runs with this verdict, where groups of one size get these rates whatever their outcome."""
    rng, rates = np.random.default_rng(seed), np.array(rates)
    names = [criterion, *filter(None, [CRITERIA[criterion].includes, CRITERIA[criterion].at_low_rates])]
    found = (draw(rng, [size] * len(rates), np.full(len(rates), 0.5), rates, rates, names) for _ in range(runs))
    return sum(each[criterion].verdict == verdict for each in found) / runs


def at_the_limit(beyond):
    """Criteria with true rates that are this far past the limit: one pair, one group apart, and two camps."""
    for criterion, high, low in (
        ("demographic_parity", 0.525, 0.475 - beyond),
        ("demographic_parity", 0.95, 0.9 - beyond),
        ("four_fifths", 0.5, 0.4 - beyond),
        ("equalized_odds", 0.525, 0.475 - beyond),
    ):
        for rates in ([high, low], [high, low, *[(high + low) / 2] * 4], [high, low] * 3):
            yield criterion, rates
