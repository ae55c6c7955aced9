"""The cheapest plain threshold for each group, with nothing left to chance."""

from collections.abc import Callable, Sequence
from itertools import permutations

import numpy as np
from scipy import sparse

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._curves import Curve
from evenhand.mitigation._goal import Goal, PairLimits
from evenhand.stats import Floats, Integers, Mask

#: The network has an edge for every pair of groups and every cut.
MOST_GROUPS = 50
#: Past this many edges, only some cuts of each group are tried.
_MOST_EDGES = 150_000

_ROUNDING = 1e-12
# SciPy's capacities are 32-bit. All finite ones together stay below the one that stands for infinity.
_INFINITE = 2**30 - 1
_SOURCE, _SINK = 0, 1


def cheapest_cuts(
    curves: Sequence[Curve], goal: Goal, limits: PairLimits | None, relaxed: Callable[[], Sequence[Floats]]
) -> list[int]:
    """One cut for each group, of least total cost, that meets the goal or the tighter ``limits``.

    Where there are too many cuts to try them all, those tried lie thickest around the ``relaxed`` rules, which may
    decide by lot, and then around the best of those. The goal is still met, though perhaps not at the least cost.
    """
    if len(curves) > MOST_GROUPS:
        raise InputError(
            msg(
                "Rules without randomness are limited to {most} groups, and there are {n}. "
                "Merge some groups, or leave out --no-randomness.",
                most=MOST_GROUPS,
                n=len(curves),
            ),
            field="randomness",
        )
    edges_each = (len(curves) - 1) * len(goal.rates)
    if edges_each * sum(len(curve.edges) for curve in curves) <= _MOST_EDGES:
        return _cheapest_among(curves, [np.arange(len(curve.edges) + 1) for curve in curves], goal, limits)
    cuts = [
        int(np.abs(curve.rate_by_cut("selection") - curve.rate("selection", rule)).argmin())
        for curve, rule in zip(curves, relaxed(), strict=True)
    ]
    most = _MOST_EDGES // (edges_each * len(curves))
    for _ in range(2):
        tried = [_around(curve, cut, most) for curve, cut in zip(curves, cuts, strict=True)]
        cuts = _cheapest_among(curves, tried, goal, limits)
    return cuts


def _around(curve: Curve, cut: int, most: int) -> Integers:
    """About ``most`` cuts, ever further apart on both sides of one, with today's and the two ends."""
    last = len(curve.edges)
    away = np.geomspace(1, last, most // 2).round().astype(np.int64)
    return np.unique(np.concatenate([[cut, curve.today], cut - away, cut + away]).clip(0, last))


def _cheapest_among(
    curves: Sequence[Curve], tried: Sequence[Integers], goal: Goal, limits: PairLimits | None
) -> list[int]:
    """The cheapest choice from each group's ascending cuts, which include both ends and today's.

    Every rate moves one way as a cut moves, so each limit says "if this group goes this far, that group must go at
    least that far". The cheapest choice that obeys such implications is a minimum-cost closure, and so a
    minimum cut of a network: no search or time limit is needed. It is exact but for costs rounded to about nine digits.
    """
    # Steps run from refusing everybody to approving everybody. Node first[g] + j says "group g takes over j steps".
    paths = [(curve, cuts[::-1] if curve.approves else cuts) for curve, cuts in zip(curves, tried, strict=True)]
    first = np.cumsum([2] + [len(cuts) - 1 for cuts in tried])
    implications = [np.array([np.arange(start + 1, end), np.arange(start, end - 1)]) for start, end in _spans(first)]
    for index, (rate, *bound) in enumerate(goal.bounds):
        by_step = [curve.rate_by_cut(rate)[cuts] for curve, cuts in paths]
        # A rate of flagging falls with each step. Its complement rises, and has the same gaps with the pair swapped.
        falls = by_step[0][0] > by_step[0][-1]
        rising = [1 - values for values in by_step] if falls else by_step
        for high, low in permutations(range(len(curves)), 2):
            pair = (index, low, high) if falls else (index, high, low)
            ratio, gap = bound if limits is None else (limits.ratio[pair], limits.gap[pair])
            needed = np.searchsorted(rising[low], ratio * rising[high] - gap - _ROUNDING)
            (step,) = np.nonzero(np.diff(needed))
            implications.append(np.array([first[high] + step, first[low] + needed[step + 1] - 1]))
    if not goal.levelling_down:
        for (curve, cuts), start in zip(paths, first, strict=False):
            if today := int((cuts == curve.today).argmax()):
                implications.append(np.array([[_SOURCE], [start + today - 1]]))
    extra_cost = np.concatenate([np.diff(curve.cost_by_cut(goal)[cuts]) for curve, cuts in paths])
    taken = _cheapest_closed_set(extra_cost, np.hstack(implications))
    return [int(cuts[taken[start:end].sum()]) for (_, cuts), (start, end) in zip(paths, _spans(first), strict=True)]


def _spans(first: Integers) -> list[tuple[int, int]]:
    return list(zip(first[:-1].tolist(), first[1:].tolist(), strict=True))


def _cheapest_closed_set(cost: Floats, implications: Integers) -> Mask:
    """The nodes after the source and the sink have ``cost``; each column is (if, then)."""
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    size = len(cost) + 2
    nodes = np.arange(2, size)
    capacity = np.floor(np.abs(cost) / (np.abs(cost).sum() or 1) * (_INFINITE - 1))
    # SciPy 1.13's maximum_flow takes only 32-bit indices.
    tails = np.concatenate([np.where(cost < 0, _SOURCE, nodes), implications[0]], dtype=np.int32)
    heads = np.concatenate([np.where(cost < 0, nodes, _SINK), implications[1]], dtype=np.int32)
    network = sparse.csr_array(
        (np.append(capacity, np.full(implications.shape[1], _INFINITE)), (tails, heads)), shape=(size, size)
    )
    whole = network.minimum(_INFINITE).astype(np.int32)
    spare = whole - maximum_flow(whole, _SOURCE, _SINK).flow
    taken = np.zeros(size, dtype=bool)
    taken[breadth_first_order(spare > 0, _SOURCE, return_predecessors=False)] = True
    return taken
