"""Refusing a policy whose criterion an audit would leave open, however many people it had."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evenhand.auditing import (
    CRITERIA,
    SLOTS,
    AuditSettings,
    Grouping,
    Sums,
    Tally,
    could_be,
    decision_trend,
    group_by,
    hidden_by_left_out,
    left_out,
    shares,
    slot_of,
    tally,
)
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._effects import Mitigation, criterion_value
from evenhand.mitigation._labels import group_name
from evenhand.stats import CLEARLY, add_up, difference


def check_claim(result: Mitigation, settings: AuditSettings) -> None:
    if doubt := next(_doubts(result, settings), None):
        raise doubt


def _doubts(result: Mitigation, settings: AuditSettings) -> Iterator[InputError]:
    table, name = result.table, result.goal.criterion
    grouping = group_by(table, range(len(table.groups)))
    today, absent = tally(table, grouping), left_out(table, grouping)
    after = replace(result.expected, left_out={group: n for group, n in absent.items() if None not in group})
    if after.left_out and any(way[name].verdict == "violated" for way in hidden_by_left_out(after, settings, [name])):
        message = msg(
            "People with no score, weight or count, most of all in {name:q}, are enough to break the criterion "
            "under this policy. Fill those in, with the lowest score for the refused. If they are never decided, "
            "add --insist.",
            name=group_name(tuple(map(str, max(after.left_out, key=lambda group: absent[group].sum())))),
        )
        yield InputError(message, "score")
    if decision_trend(today).leans_against(CLEARLY):
        message = msg(
            "The outcome is rarer after a positive decision, so it may be named the wrong way round. Name the "
            "event that the decision predicts, as in --outcome COL=0. If it is right as it is, add --insist."
        )
        yield InputError(message, "outcome")
    covered = [at for at, rule in enumerate(result.policy.rules.values()) if rule.covered]
    if result.without_group and not table.insisted and _broken_by_the_unknown(result, grouping, covered, settings):
        message = msg(
            "The {n} people with no group fare differently from the rest, and would break the criterion if they "
            "belonged to one group. Fill in their group, or give them a name of their own, such as “Not stated”. If "
            "they are never decided, add --insist.",
            n=result.without_group,
        )
        yield InputError(message, "groups")
    if table.outcomes_doubted and CRITERIA[name].needs == "outcome":
        gap = criterion_value(name, after.with_ordinary_refused(), covered)
        if gap is not None and round(gap - settings.tolerance, 9) > 0:
            message = msg(
                "The refused fare well so seldom that their outcomes may have been filled in, and the verdict turns on "
                "that. Leave empty those that nobody saw. If they were all really seen, add --real-outcomes."
            )
            yield InputError(message, "real_outcomes")


def _broken_by_the_unknown(result: Mitigation, grouping: Grouping, covered: list[int], settings: AuditSettings) -> bool:
    """Whether they clearly differ from the rest today, and would clearly break the goal as members of one group."""
    table, after, alpha = result.table, result.expected, settings.alpha
    unknown = np.array([None in group for group in grouping.groups])[grouping.of_cell]
    sides = tally(table, Grouping((), ((), ()), unknown.astype(np.intp)))
    placed, others = _with_the_unknown(result, grouping), ~np.eye(len(covered), dtype=bool)
    for rate, ratio, gap in result.goal.bounds:
        today = shares(sides, rate).bounds(alpha)
        apart = difference(today.take(np.s_[:1]), today.take(np.s_[1:]))
        own, rest = (shares(one, rate).bounds(alpha).take(covered) for one in (placed, after))
        beyond = np.maximum(ratio * own.low[:, None] - rest.high, ratio * rest.low - own.high[:, None]) > gap
        if (apart.low[0] > 0 or apart.high[0] < 0) and (beyond & others).any():
            return True
    return False


def _with_the_unknown(result: Mitigation, grouping: Grouping) -> Tally:
    """The expected counts, if each group took in all who could belong to it, and decided them by its rule."""
    table, after = result.table, result.expected
    assert table.bins
    unknown = [(at, group) for at, group in enumerate(grouping.groups) if None in group]
    sums = np.array([after.people, after.weight, after.weight_squared]).reshape(3, -1, SLOTS)
    for index, (labels, rule) in enumerate(result.policy.rules.items()):
        fits = [at for at, group in unknown if could_be(group, labels)]
        theirs = table.take(np.isin(grouping.of_cell, fits))
        chance = rule.probability(table.bins.edges[theirs.bin])
        for decision, share in enumerate((1 - chance, chance)):
            slot = slot_of(np.array(decision), theirs.outcome)
            sums[:, index] += [add_up(slot, share * theirs.sums[name], SLOTS) for name in Sums._fields]
    return Tally.of_slots(after.groups, Sums(*sums), after.direction, has_outcome=True)
