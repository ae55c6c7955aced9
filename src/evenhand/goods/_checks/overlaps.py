"""What people's bundles are worth to others, where each values only a few of many goods."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance
from evenhand.goods._pairs import Counts, Pairs, Wholes

_CELLS_AT_ONCE = 2_000_000


class Overlaps(NamedTuple):
    """Pairs of a viewer, in rising order, and a holder. For each, the same figures as in an `Appraisal`."""

    viewers: Counts
    holders: Counts
    worth: Wholes
    dearest: Wholes
    cheapest: Wholes


def overlaps(instance: Instance, held: Held, clock: Clock, *, beyond: Callable[[], float] | None) -> Iterator[Overlaps]:
    """The bundles that hold something that the viewer wants, for a few viewers at a time.

    ``beyond`` gives the least envy that is still of interest, for each unit of entitlement. Bundles that plainly cause
    no more are skipped. Credits are left out of account.
    """
    from scipy.sparse import csr_array

    (people, goods), wants, holdings = instance.shape, instance.wants, Pairs.of(held)
    # Each holder's goods, filled out with one more good that nobody values.
    slots = np.arange(len(holdings)) - holdings.starts[holdings.people]
    padded = np.full((int(slots.max(initial=0)) + 1, people), goods)
    padded[slots, holdings.people] = holdings.goods
    weights = np.array(instance.weights, dtype=float)
    values = csr_array((wants.values.astype(float), wants.goods, wants.starts), instance.shape)
    shares = csr_array((1 / weights[holdings.people], (holdings.goods, holdings.people)), (goods, people))
    exact = not instance.weighted and max(instance.totals) < 2**53
    own = np.array(instance.utilities(held), dtype=float) / weights
    costs = wants.sums(np.bincount(holdings.goods, minlength=goods)[wants.goods]) * len(padded) + goods // 4
    for group in np.split(np.arange(people), np.flatnonzero(np.diff(costs.cumsum() // _CELLS_AT_ONCE)) + 1):
        clock.tick()
        first, last = group[0], group[-1] + 1
        sums = values[first:last] @ shares
        bars = (own[first:last] + beyond()) * (1 if exact else 1 - 1e-9) if beyond else np.zeros(len(group))
        kept = np.flatnonzero(sums.data > bars.repeat(np.diff(sums.indptr)))
        rows, holders = sums.indptr.searchsorted(kept, side="right") - 1, sums.indices[kept].astype(np.int64)
        table, span = np.zeros((len(group), goods + 1), wants.values.dtype), slice(*wants.starts[[first, last]])
        table[wants.people[span] - first, wants.goods[span]] = wants.values[span]
        seen = table.ravel()[rows * (goods + 1) + padded[:, holders]]
        loads = instance.loads[first:last]
        if len(padded) > loads.min():
            seen = np.sort(seen, axis=0)[::-1] * (np.arange(len(padded))[:, None] < loads[rows])
        dearest = seen.max(0)
        yield Overlaps(rows + first, holders, seen.sum(0), dearest, np.where(seen, seen, dearest).min(0))
