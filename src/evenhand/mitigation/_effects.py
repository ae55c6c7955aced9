"""What a policy does, beside today's rule, to the people that it was fitted on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from evenhand import progress
from evenhand.auditing import CRITERIA, CriterionName, RateName, Tally, criteria_judged, finite, rows_json, shares
from evenhand.i18n import msg
from evenhand.mitigation._cheapest import cheapest_rules
from evenhand.mitigation._curves import UNLABELLED, Curve, is_nearly_constant, is_random
from evenhand.mitigation._goal import Goal
from evenhand.mitigation._labels import group_name
from evenhand.mitigation._policy import Group, Policy
from evenhand.result import Result, as_json
from evenhand.stats import Floats
from evenhand.tables import CountTable

_RATES: tuple[RateName, ...] = ("selection", "favourable", "tpr", "fpr", "ppv", "accuracy")
_ERRORS: tuple[RateName, ...] = ("fpr", "tpr")
_TOLERANCES = (0, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6, 0.8)
_RATIOS = (1, 0.95, 0.9, 0.85, 0.8, 0.7, 0.6, 0.5, 0.35, 0.2)


@dataclass(frozen=True)
class Change:
    """A figure under today's rule, and its expected value under the policy. None is undefined."""

    before: float | None
    after: float | None


@dataclass(frozen=True)
class GroupEffect:
    """``gain`` and ``lose`` are the expected numbers of people who get, and who no longer get, the good decision."""

    group: Group
    people: int
    rates: Mapping[RateName, Change]
    gain: float
    lose: float
    random: int
    nearly_constant: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class Mitigation(Result):
    """A policy, with the evidence for it."""

    view: ClassVar[str] = "mitigation.fitted"

    policy: Policy
    goal: Goal
    table: CountTable = field(repr=False)
    curves: Sequence[Curve] = field(repr=False)
    #: For each curve, the chance of the positive decision by bin.
    rules: Sequence[Floats] = field(repr=False)
    #: The margin kept for new data, in standard errors. None in sample.
    margin: float | None
    #: People whose group is missing, and who were left out.
    without_group: int

    @cached_property
    def groups(self) -> tuple[GroupEffect, ...]:
        rates = {name: [shares(tally, name).value for tally in self._tallies] for name in _RATES}
        effects = []
        for index, (curve, old, new) in enumerate(zip(self.curves, self._today, self.rules, strict=True)):
            people = curve.people.sum(axis=0)
            better = curve.counted("favourable", new) - curve.counted("favourable", old)
            effects.append(
                GroupEffect(
                    group=curve.label,
                    people=int(people.sum()),
                    rates={name: Change(*(finite(values[index]) for values in rates[name])) for name in _RATES},
                    gain=float(people @ better.clip(0)),
                    lose=float(people @ (-better).clip(0)),
                    random=int(people @ is_random(new)),
                    nearly_constant=is_nearly_constant(new, curve.among("selection")),
                )
            )
        return tuple(effects)

    @cached_property
    def criteria(self) -> dict[CriterionName, Change]:
        """The widest gap, or the lowest ratio, among the groups that the policy covers."""
        return {
            name: Change(*(criterion_value(name, tally, self._covered) for tally in self._tallies))
            for name in criteria_judged([self.goal.criterion], of_score=False)
        }

    @property
    def expected(self) -> Tally:
        """The counts that the policy is expected to give."""
        return self._tallies[1]

    def people_behind(self, rate: RateName) -> list[Change]:
        """For each group, the expected number of different people whom a rate is about."""
        tallies = (self._expected(rules, of_persons=True) for rules in (self._today, self.rules))
        before, after = (shares(tally, rate).total.tolist() for tally in tallies)
        return list(map(Change, before, after))

    @property
    def accuracy(self) -> Change:
        return Change(*(1 - self._cost(rules, 1, 1) for rules in (self._today, self.rules)))

    @property
    def cost(self) -> Change:
        """The mean cost of errors for each person."""
        costs = self.goal.false_positive_cost, self.goal.false_negative_cost
        return Change(*(self._cost(rules, *costs) for rules in (self._today, self.rules)))

    @property
    def nearly_constant(self) -> bool:
        """Whether almost everybody gets the same decision, or the same chance of it."""
        weights = [curve.among("selection") for curve in self.curves]
        return is_nearly_constant(np.concatenate(self.rules), np.concatenate(weights))

    @property
    def without_outcome(self) -> int:
        return int(sum(curve.people[UNLABELLED].sum() for curve in self.curves))

    @cached_property
    def frontier(self) -> tuple[tuple[float, float], ...]:
        """Pairs of a tolerance (or a ratio) and the accuracy of the cheapest rule within it, in sample."""
        goal, is_ratio = self.goal, self.goal.is_ratio
        covered = [self.curves[index] for index in self._covered]
        reach = max(self.criteria[goal.criterion].before or 0, 2 * goal.gap, 0.15)
        gaps = sorted({goal.gap, *(level for level in _TOLERANCES if level < 1.5 * reach)})
        levels = sorted({goal.ratio, *_RATIOS}, reverse=True) if is_ratio else gaps
        points = []
        for level in progress.steps(msg("Trying other limits"), levels):
            found = cheapest_rules(covered, replace(goal, ratio=level) if is_ratio else replace(goal, gap=level))
            by_index = dict(zip(self._covered, found, strict=True))
            rules = [by_index.get(index, rule) for index, rule in enumerate(self._today)]
            points.append((float(level), 1 - self._cost(rules, 1, 1)))
        return tuple(points)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group, with who gains and loses, and its rates before and after."""
        return [
            {"group": group_name(effect.group), "n": effect.people, "gain": effect.gain, "lose": effect.lose}
            | {f"{name}_{when}": rate for name, change in effect.rates.items() for when, rate in vars(change).items()}
            for effect in self.groups
        ]

    def to_dict(self) -> dict[str, Any]:
        level = "ratio" if self.goal.is_ratio else "tolerance"
        approval, refusal = self.error_costs
        return {
            "format": "evenhand.mitigate/1",
            "rows": rows_json(self.table.rows),
            "people_without_group": self.without_group,
            "people_without_outcome": self.without_outcome,
            "criterion": self.goal.criterion,
            "tolerance": self.policy.tolerance,
            "ratio_limit": self.policy.ratio_limit,
            "confidence": self.policy.confidence,
            "margin": self.margin,
            "false_approval_cost": approval,
            "false_refusal_cost": refusal,
            "no_levelling_down": not self.goal.levelling_down,
            "no_randomness": not self.goal.randomness,
            "accuracy": as_json(self.accuracy),
            "cost": as_json(self.cost),
            "criteria": as_json(self.criteria),
            "nearly_constant": self.nearly_constant,
            "groups": [as_json(effect, people="n") for effect in self.groups],
            "curve": [{level: value, "accuracy": accuracy} for value, accuracy in self.frontier],
            "policy": self.policy.to_dict(),
            "notes": [str(note) for note in self.table.notes],
        }

    @property
    def error_costs(self) -> tuple[float, float]:
        """The cost of a false approval and of a false refusal."""
        positive, negative = self.goal.false_positive_cost, self.goal.false_negative_cost
        return (positive, negative) if self.policy.direction == "approve" else (negative, positive)

    @cached_property
    def _today(self) -> list[Floats]:
        return [curve.rule([curve.today]) for curve in self.curves]

    @cached_property
    def _covered(self) -> list[int]:
        return [index for index, curve in enumerate(self.curves) if self.policy.rules[curve.label].covered]

    @cached_property
    def _tallies(self) -> list[Tally]:
        """The expected counts before and after, so that the audit's own definitions of rates apply."""
        return [self._expected(rules) for rules in (self._today, self.rules)]

    def _expected(self, rules: Sequence[Floats], *, of_persons: bool = False) -> Tally:
        by_group = [
            np.array([1 - rule, rule])
            @ np.array([(curve.persons if of_persons else curve.people).T, curve.evened.T, curve.weight_squared.T])
            for curve, rule in zip(self.curves, rules, strict=True)
        ]
        people, weight, squared = np.swapaxes(by_group, 0, 1)
        groups = tuple(curve.label for curve in self.curves)
        return Tally(groups, people, weight, squared, self.policy.direction, has_outcome=True)

    def _cost(self, rules: Sequence[Floats], false_positive: float, false_negative: float) -> float:
        negatives, positives = (np.concatenate([curve.among(rate) for curve in self.curves]) for rate in _ERRORS)
        rule = np.concatenate(rules)
        errors = false_positive * negatives @ rule + false_negative * positives @ (1 - rule)
        return float(errors / (negatives.sum() + positives.sum()))


def criterion_value(name: CriterionName, tally: Tally, groups: list[int] | slice = slice(None)) -> float | None:
    """The widest gap, or the lowest ratio. None if any group lacks a rate, or there is one group."""
    compared = np.array([shares(tally, rate).value[groups] for rate in CRITERIA[name].compared(tally.direction)])
    if compared.shape[1] < 2:
        return None
    if CRITERIA[name].is_ratio:
        return float(compared.min() / compared.max()) if compared.max() > 0 else None
    return finite(np.ptp(compared, axis=1).max())
