"""The groups that a report of any kind of audit gives no figures for."""

from itertools import compress

import numpy as np

from evenhand.auditing import Group, breakdown_keys, group_by
from evenhand.governance._suppression._handover import _people, _pools, _withheld
from evenhand.tables import CountTable


def thin_groups(table: CountTable, least: int) -> tuple[list[set[Group]], set[Group]]:
    """For each breakdown the groups to withhold, as `handed_over` would, and the finest ones to leave out of totals."""
    finest = group_by(table, range(len(table.groups)))
    sizes = _people(table, finest, [np.ones(len(table), bool)])
    aside, pools = _pools(finest.groups, sizes, [frozenset()] * len(table.groups), least)
    sizes[aside] = 0
    hidden = []
    for positions in breakdown_keys(table):
        gone = _withheld(finest.groups, sizes, pools, positions, least)
        hidden.append({tuple(group[at] for at in positions) for group in compress(finest.groups, gone)})
    return hidden, set(compress(finest.groups, aside))
