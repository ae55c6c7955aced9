"""The groups that a report of any kind of audit gives no figures for."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from evenhand.auditing import Group, breakdown_keys, group_by
from evenhand.governance._suppression._handover import _people, _pools, _withheld
from evenhand.tables import CountTable


def thin_groups(table: CountTable, least: int) -> list[set[Group]]:
    """For each breakdown the groups to withhold, as `handed_over` would, where nobody can be left out of the totals."""
    finest = group_by(table, range(len(table.groups)))
    sizes = _people(table, finest, [np.ones(len(table), bool)])
    aside, pools = _pools(finest.groups, sizes, [frozenset()] * len(table.groups), least)
    hidden = []
    for positions in breakdown_keys(table):
        gone = _withheld(finest.groups, sizes, pools, positions, least) | aside.any()
        hidden.append({tuple(group[at] for at in positions) for group in compress(finest.groups, gone)})
    return hidden


def beside_total(sizes: Sequence[float], least: int, *, inexact: bool = False) -> list[bool]:
    """Which parts may have a figure where the whole has one, so that the whole less those rests on enough people.

    ``inexact`` says that the whole is not of quite the same people as the parts, so that something must be missing.
    """
    shown, missing = [size > 0 for size in sizes], 0.0
    for at in sorted(compress(range(len(sizes)), shown), key=sizes.__getitem__):
        if sizes[at] >= least and (missing >= least or not (missing or inexact)):
            break
        shown[at], missing = False, missing + sizes[at]
    return shown
