"""Which cells of the intersection to withhold, so that its margins do not give a small one back."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from evenhand.auditing import Group
from evenhand.governance._cells import Counts
from evenhand.stats import Mask

Label = str | None

#: The code that all of a column's pooled labels share.
_POOL = 0


def is_small(counts: Counts, least: int) -> Mask:
    return (counts > 0) & (counts < least)


def boxed_in(
    groups: Sequence[Group], counts: Counts, pools: Sequence[frozenset[Label]], least: int
) -> frozenset[Group]:
    """The combinations to withhold, beside those with a pooled label. ``counts`` is groups × kinds of people.

    Each small cell gets a box: some labels of each column, all of whose combinations are withheld, empty ones too.
    The people in a box can be moved so that a cell is as large as the least of its margins within the box (Fréchet
    1951), so the box is widened until those margins are ``least`` or more.
    """
    numbering = [
        {label: code for code, label in enumerate(dict.fromkeys(labels), 1) if label not in pool}
        for labels, pool in zip(zip(*groups, strict=True), pools, strict=True)
    ]
    numbered = [[codes.get(label, _POOL) for codes, label in zip(numbering, group, strict=True)] for group in groups]
    codes, cell_of_group = np.unique(numbered, axis=0, return_inverse=True)
    merged = np.zeros((len(codes), counts.shape[1]), np.int64)
    np.add.at(merged, cell_of_group, counts)

    small = is_small(merged, least).any(axis=1)
    # What it costs to withhold each cell: its people, unless it is withheld already.
    cost = np.where(small | (codes == _POOL).any(axis=1), 0, merged.sum(axis=1))
    withheld: set[tuple[int, ...]] = set()
    by_column = np.ascontiguousarray(codes.T)
    for cell in np.flatnonzero(small):
        box, within = _box_around(int(cell), by_column, merged, cost, least)
        cost[within] = 0
        withheld.update(product(*(np.flatnonzero(side).tolist() for side in box)))
    names = [{code: label for label, code in labels.items()} for labels in numbering]
    return frozenset(tuple(map(dict.__getitem__, names, cell)) for cell in withheld if _POOL not in cell)


def _box_around(cell: int, codes: Counts, counts: Counts, cost: Counts, least: int) -> tuple[Mask, Mask]:
    """The box, as columns × labels, and which cells are in it. ``codes`` is columns × cells.

    Each step takes in the cell that adds to a short margin at the least cost.
    """
    box = np.zeros((len(codes), codes.max() + 1), bool)
    inside = np.zeros(codes.shape, bool)
    lines = [np.flatnonzero(column == column[cell]) for column in codes]
    small, everyone, joining = is_small(counts[cell], least), counts.sum(), cell
    while True:
        box[np.arange(len(codes)), codes[:, joining]] = True
        inside |= codes == codes[:, joining, None]
        within = np.asarray(inside.all(axis=0))
        shortfalls = [np.maximum(least - counts[line[within[line]]].sum(axis=0), 0) * small for line in lines]
        if not np.any(shortfalls):
            return box, within
        # A new label brings in its cell on every line of the box.
        next_to = inside.sum(axis=0) == len(codes) - 1
        brought = [np.flatnonzero(next_to & ~side) for side in inside]
        prices = [np.bincount(column[new], cost[new], box.shape[1]) for column, new in zip(codes, brought, strict=True)]
        offers = []
        for line, short in zip(lines, shortfalls, strict=True):
            gain = np.minimum(counts[line], short).sum(axis=1) * ~within[line]
            if len(helpful := line[gain > 0]):
                asked = cost[helpful] * ~next_to[helpful] + sum(map(np.take, prices, codes[:, helpful]))
                # Of cells that are free, a small one keeps later steps cheap.
                rates = (asked + counts[helpful].sum(axis=1) / everyone) / gain[gain > 0]
                offers.append((rates.min(), int(helpful[rates.argmin()])))
        # The dearest margin goes first, since it changes what the others would cost.
        _, joining = max(offers)
