"""Post-processing: from a table of scores and outcomes to a policy."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import Any

import numpy as np

from evenhand.auditing import (
    CRITERIA,
    MIN_SHOWN,
    AuditSettings,
    BlindEnds,
    group_by,
    refuse_one_decision,
    stand_ins,
    tally,
)
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._cheapest import cheapest_rules
from evenhand.mitigation._claim import check_claim
from evenhand.mitigation._costs import check_equal_costs
from evenhand.mitigation._curves import NEGATIVE, POSITIVE, UNLABELLED, Curve
from evenhand.mitigation._effects import Mitigation
from evenhand.mitigation._goal import Goal, goal_for, lacks_rate
from evenhand.mitigation._guarantee import guarded_rules
from evenhand.mitigation._labels import group_name
from evenhand.mitigation._options import AIM, FIT_POLICY
from evenhand.mitigation._policy import Policy, Rule, ScoreStep
from evenhand.mitigation._scale import FittedScores
from evenhand.options import CONFIDENCE, TABLE, ByColumn, Column, Columns, YesNoColumn, takes
from evenhand.stats import Floats
from evenhand.tables import CountSpec, CountTable, Progress, count_table

_COST_RANGE = 1e6


@takes(FIT_POLICY)
def fit_policy(
    data: Any = None,
    *,
    criterion: str,
    tolerance: float = 0.05,
    ratio_limit: float = 0.8,
    confidence: float | None = None,
    in_sample: bool = False,
    false_approval_cost: float | None = None,
    false_refusal_cost: float | None = None,
    no_levelling_down: bool = False,
    no_randomness: bool = False,
    min_group: int = 1,
    seed: int = 0,
    progress: Progress | None = None,
    groups: Columns | None = None,
    score: Column | None = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    outcome: YesNoColumn | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    real_outcomes: bool = False,
    insist: bool = False,
    strata: Columns | None = None,
    score_bins: int = 4096,
    score_edges: str | Iterable[float] | None = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Mitigation:
    """Find the cheapest rule for each group that meets a criterion, by default on new data too.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of arrays, with rows that the scoring model was not trained on.
    progress
        Is told the share of the data that has been read.

    Returns
    -------
    Mitigation
        Its ``policy`` decides cases and can be saved. The rest compares that with today's rule.

    Raises
    ------
    TooFewPeopleError
        Where the data is too thin for the promise. ``in_sample=True`` makes none.

    Examples
    --------
    >>> past = {"sex": list("FFFFMMMM"), "points": [1, 2, 3, 4, 3, 4, 5, 6], "repaid": [0, 0, 1, 1] * 2}
    >>> columns = {"groups": "sex", "score": "points", "approve_at": 4, "outcome": "repaid"}
    >>> fitted = fit_policy(past, **columns, criterion="demographic_parity", in_sample=True)
    >>> fitted.criteria["demographic_parity"]
    Change(before=0.5, after=0.0)
    """
    options = TABLE.among(locals())
    aims = {name: value for name, value in locals().items() if name in AIM}
    spec = CountSpec.from_options(**options)
    if spec.threshold is None:
        raise InputError(
            msg("Say what today's rule is, with --score and either --approve-at or --flag-at."), "approve_at"
        )
    if spec.outcome is None:
        raise InputError(msg("Name the outcome with --outcome: errors are counted against it."), "outcome")
    request = _Request(SimpleNamespace(**aims), flags=spec.flags)
    return request.fit(count_table(data, spec, progress=progress))


class _Request:
    """What is wanted, checked before any data is read."""

    def __init__(self, aim: SimpleNamespace, *, flags: bool) -> None:
        """``aim`` has a value for each option of `AIM`."""
        given = aim.false_approval_cost, aim.false_refusal_cost
        self.has_costs, costs = given != (None, None), [1.0 if cost is None else cost for cost in given]
        if not (0 < min(costs) <= max(costs) <= _COST_RANGE * min(costs) and math.isfinite(sum(costs))):
            raise InputError(
                msg("Each error's cost must be above 0, and neither may be over a million times the other."),
                "false_approval_cost",
            )
        self.goal = replace(
            goal_for(aim.criterion, aim.tolerance, "flag" if flags else "approve", aim.ratio_limit),
            false_positive_cost=costs[flags],
            false_negative_cost=costs[not flags],
            levelling_down=not aim.no_levelling_down,
            randomness=not aim.no_randomness,
        )
        if aim.in_sample and aim.confidence is not None:
            raise InputError(
                msg("--in-sample makes no promise, so it takes no --confidence. Give only one."), "in_sample"
            )
        if not aim.in_sample and self.goal.gap == 0 and not self.goal.is_ratio:
            raise InputError(
                msg("No sample can promise a gap of exactly 0 on new data. Raise --tolerance, or use --in-sample."),
                "tolerance",
            )
        self.confidence = None if aim.in_sample else aim.confidence or CONFIDENCE.default
        self.min_group, self.seed, self.ratio_limit = aim.min_group, aim.seed, aim.ratio_limit
        self.tolerance = aim.tolerance

    def _rules(self, curves: list[Curve], goal: Goal) -> tuple[list[Floats], float | None]:
        if self.confidence is None:
            return cheapest_rules(curves, goal), None
        guarded = guarded_rules(curves, goal, self.confidence, self.seed)
        return guarded.rules, guarded.margin

    def fit(self, table: CountTable) -> Mitigation:
        assert table.bins is not None
        assert table.threshold is not None
        refuse_one_decision(table)
        curves, without_group = _curves(table, table.bins.edges)
        covered = [curve for curve in curves if curve.size >= self.min_group]
        _check(covered, self.goal)
        goal = self.goal
        found, margin = self._rules(covered, goal)
        rates = [curve.rate("favourable", rule) for curve, rule in zip(covered, found, strict=True)]
        # An audit does not pass 2% against 1% as parity, so neither does a fit.
        if CRITERIA[goal.criterion].at_low_rates and round(min(rates) - self.ratio_limit * max(rates), 12) < 0:
            goal = replace(goal, least_ratio=self.ratio_limit)
            found, margin = self._rules(covered, goal)
        fitted = dict(zip(covered, found, strict=True))
        policy = Policy(
            group_columns=tuple(key.column for key in table.groups),
            bands={key.column: key.edges for key in table.groups if key.edges},
            score_column=table.bins.column,
            direction=table.direction,
            today=table.threshold,
            below=table.below,
            criterion=self.goal.criterion,
            tolerance=None if self.goal.is_ratio else self.goal.gap,
            ratio_limit=self.goal.ratio if self.goal.is_ratio else None,
            scores=FittedScores.of(table, table.bins),
            confidence=self.confidence,
            seed=self.seed,
            rules={
                curve.label: rule_in_steps(curve, fitted[curve], table.threshold, below=table.below)
                if curve in fitted
                else Rule.at(table.threshold, table.below)
                for curve in curves
            },
        )
        rules = [fitted.get(curve, curve.rule([curve.today])) for curve in curves]
        result = Mitigation(
            policy=policy,
            goal=goal,
            table=table,
            curves=curves,
            rules=rules,
            margin=margin,
            without_group=without_group,
        )
        settings = AuditSettings(tolerance=self.tolerance, ratio_limit=self.ratio_limit, min_group=self.min_group)
        check_claim(result, settings)
        if not self.has_costs:
            check_equal_costs(goal, covered, found, flags=table.direction == "flag")
        return result


def _curves(table: CountTable, edges: Floats) -> tuple[list[Curve], int]:
    """A curve for each combination of group labels, and the number of people who lack a label."""
    grouping = group_by(table, range(len(table.groups)))
    order = np.argsort(grouping.of_cell, kind="stable")
    curves, without_group = [], 0
    blind, factors = BlindEnds.of(table, grouping).people, stand_ins(tally(table, grouping))
    # A promise for new data rests on people, and not on their rows.
    squared = table.with_rows_agreeing().weight_squared
    persons = table.persons_by_cell
    by_group = np.split(order, np.cumsum(np.bincount(grouping.of_cell)))
    for index, (group, cells) in enumerate(zip(grouping.groups, by_group, strict=False)):
        if None in group:
            without_group += int(table.people[cells].sum())
            continue
        cells = cells[table.weight[cells] > 0]
        label = tuple(map(str, group))
        if not len(cells):
            raise lacks_rate("selection", [group_name(label)])
        bins, column = np.unique(table.bin[cells], return_inverse=True)
        if table.below:
            bins, column = bins[::-1], len(bins) - 1 - column
        sums = np.zeros((4, 3, len(bins)))
        for total, values in zip(sums, (table.people, table.weight, squared, persons), strict=True):
            np.add.at(total, (table.outcome[cells], column), values[cells])
        today = int(column[table.decision[cells] == 1].min(initial=len(bins)))
        curves.append(
            Curve(
                label=label,
                edges=edges[bins],
                people=sums[0],
                persons=sums[3],
                weight=sums[1],
                weight_squared=sums[2],
                stands_for=1.0 if factors is None else np.repeat(factors[index], [today, len(bins) - today]),
                blind_end=bool(blind[index].any()),
                today=today,
                approves=table.direction == "approve",
            )
        )
    return curves, without_group


def _check(curves: list[Curve], goal: Goal) -> None:
    if len(curves) < 2:
        raise InputError(
            msg("There are fewer than two groups, so there is no gap to mend. Check --group, --where and --min-group."),
            "groups",
        )
    for curve in curves:
        sides = np.split(curve.weight, [curve.today], axis=1)
        if curve.blind_end or any(side[UNLABELLED].any() and not side[[NEGATIVE, POSITIVE]].any() for side in sides):
            raise InputError(
                msg(
                    "In {name:q}, no outcome is known at one end of the scores, so nothing says what moving the "
                    "threshold would cost. Fit on data with outcomes at every score, such as a trial.",
                    name=group_name(curve.label),
                ),
                "outcome",
            )
    for rate in goal.rates:
        if lacking := [group_name(curve.label) for curve in curves if not curve.among(rate).any()]:
            raise lacks_rate(rate, lacking)


def rule_in_steps(curve: Curve, rule: Floats, today: float, *, below: bool = False) -> Rule:
    """A step starts at the lowest score of its bin, or at today's threshold where that parts the same people."""
    edges, todays_cut = curve.edges, curve.today
    if below:
        rule, edges, todays_cut = rule[::-1], edges[::-1], len(edges) - todays_cut
    steps = [ScoreStep(-math.inf, float(rule[0]))]
    for cut in (np.flatnonzero(np.diff(rule)) + 1).tolist():
        steps.append(ScoreStep(today if cut == todays_cut else float(edges[cut]), float(rule[cut])))
    return Rule(tuple(steps), few=curve.size < MIN_SHOWN.default)
