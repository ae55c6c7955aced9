"""The cheapest plain threshold for each group, with nothing left to chance."""

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from scipy import sparse

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._curves import Curve
from evenhand.mitigation._goal import Floats, Goal, Integers, PairLimits

#: The network has an edge for every pair of groups and every cut.
MOST_GROUPS = 50

_ROUNDING = 1e-12
# SciPy's capacities are 32-bit. All finite ones together stay below the one that stands for infinity.
_INFINITE = 2**30 - 1
_SOURCE, _SINK = 0, 1


def cheapest_cuts(curves: Sequence[Curve], goal: Goal, limits: PairLimits | None) -> list[int]:
    """One cut for each group, of least total cost, that meets the goal or the tighter ``limits``.

    Every rate moves one way as a cut moves, so each limit says "if this group goes this far, that group must go at
    least that far". The cheapest choice that obeys such implications is a minimum-cost closure, and so a
    minimum cut of a network: no search or time limit is needed. It is exact but for costs rounded to about nine digits.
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
    # Steps run from refusing everybody to approving everybody. Node first[g] + j says "group g takes over j steps".
    order = slice(None, None, -1 if curves[0].approves else 1)
    first = np.cumsum([2] + [len(curve.edges) for curve in curves])
    implications = [np.array([np.arange(start + 1, end), np.arange(start, end - 1)]) for start, end in _spans(first)]
    for index, rate in enumerate(goal.rates):
        by_step = [curve.rate_by_cut(rate)[order] for curve in curves]
        # A rate of flagging falls with each step. Its complement rises, and has the same gaps with the pair swapped.
        falls = by_step[0][0] > by_step[0][-1]
        rising = [1 - values for values in by_step] if falls else by_step
        for high, low in permutations(range(len(curves)), 2):
            pair = (index, low, high) if falls else (index, high, low)
            ratio, gap = (goal.ratio, goal.gap) if limits is None else (limits.ratio[pair], limits.gap[pair])
            needed = np.searchsorted(rising[low], ratio * rising[high] - gap - _ROUNDING)
            (step,) = np.nonzero(np.diff(needed))
            implications.append(np.array([first[high] + step, first[low] + needed[step + 1] - 1]))
    if not goal.levelling_down:
        for curve, start in zip(curves, first, strict=False):
            if today := len(curve.edges) - curve.today if curve.approves else curve.today:
                implications.append(np.array([[_SOURCE], [start + today - 1]]))
    extra_cost = np.concatenate([np.diff(curve.cost_by_cut(goal)[order]) for curve in curves])
    taken = _cheapest_closed_set(extra_cost, np.hstack(implications))
    steps = [int(taken[start:end].sum()) for start, end in _spans(first)]
    return [len(curve.edges) - n if curve.approves else n for curve, n in zip(curves, steps, strict=True)]


def _spans(first: Integers) -> list[tuple[int, int]]:
    return list(zip(first[:-1].tolist(), first[1:].tolist(), strict=True))


def _cheapest_closed_set(cost: Floats, implications: Integers) -> np.typing.NDArray[np.bool_]:
    """The nodes after the source and the sink have ``cost``; each column is (if, then)."""
    from scipy.sparse.csgraph import breadth_first_order, maximum_flow

    size = len(cost) + 2
    nodes = np.arange(2, size)
    capacity = np.floor(np.abs(cost) / (np.abs(cost).sum() or 1) * (_INFINITE - 1))
    tails = np.concatenate([np.where(cost < 0, _SOURCE, nodes), implications[0]])
    heads = np.concatenate([np.where(cost < 0, nodes, _SINK), implications[1]])
    network = sparse.csr_array(
        (np.append(capacity, np.full(implications.shape[1], _INFINITE)), (tails, heads)), shape=(size, size)
    )
    whole = network.minimum(_INFINITE).astype(np.int32)
    spare = whole - maximum_flow(whole, _SOURCE, _SINK).flow
    taken = np.zeros(size, dtype=bool)
    taken[breadth_first_order(spare > 0, _SOURCE, return_predecessors=False)] = True
    return taken
