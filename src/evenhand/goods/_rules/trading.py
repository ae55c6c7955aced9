"""Improving an allocation by moves and swaps of single goods, where there are no constraints."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held

_MOST_SWAPS_AT_ONCE = 2_000_000


class Side(NamedTuple):
    """One side of many possible trades: who they are, and what they have before and after. The arrays broadcast."""

    people: NDArray[np.intp] | int
    before: NDArray[Any]
    after: NDArray[Any]


#: How good each trade is, or minus infinity for one that is no improvement.
Merit = Callable[[Side, Side], NDArray[np.float64]]


def trade(values: NDArray[Any], held: Held, merit: Merit, clock: Clock) -> None:
    """Let each person in turn make their best trade, in place, until none is an improvement."""
    goods = np.flatnonzero(held.any(0))
    values, owners = values[:, goods], held[:, goods].argmax(0)
    each = np.arange(len(goods))
    utilities = (values * held[:, goods]).sum(1)
    improved = True
    while improved:
        improved = False
        for person in range(len(held)):
            clock.tick()
            own = np.flatnonzero(owners == person)[: _MOST_SWAPS_AT_ONCE // len(goods)]
            # A row for each good that the person could hand over, after one for handing over nothing.
            given = np.vstack([np.zeros_like(utilities), values[:, own].T])
            ours = Side(person, utilities[person], utilities[person] - given[:, [person]] + values[person])
            theirs = Side(owners, utilities[owners], utilities[owners] - values[owners, each] + given[:, owners])
            merits = np.where(owners == person, -np.inf, merit(ours, theirs))
            row, taken = np.unravel_index(merits.argmax(), merits.shape)
            if merits[row, taken] == -np.inf:
                continue
            pair, traded = np.array([person, owners[taken]]), owners.copy()
            traded[taken], traded[own[max(row - 1, 0) : row]] = pair
            after = (values[pair] * (traded == pair[:, None])).sum(1)
            # The merit came from differences, which lose their digits where floats span a huge range.
            if merit(*map(Side, pair, utilities[pair], after)) > -np.inf:
                owners, utilities[pair], improved = traded, after, True
                held[np.ix_(pair, goods)] = owners == pair[:, None]
