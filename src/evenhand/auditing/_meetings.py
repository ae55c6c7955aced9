"""Every two groups compared only where they meet: in the same list, or for the same job."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import Floats, Mask, add_up, divide

#: The pairs grow as the square of the groups.
MOST_PAIRED = 100


class Meetings:
    """An entry for each group in each stratum that it occurs in, in the order of the strata."""

    def __init__(self, stratum: NDArray[Any], group: NDArray[Any], groups: int) -> None:
        keys, self.of_cell = np.unique(stratum * groups + group, return_inverse=True)
        self.stratum, self.group = np.divmod(keys, groups)
        self.groups = groups

    def add(self, of_cells: Floats) -> Floats:
        return add_up(self.of_cell, of_cells, len(self.group))

    def in_stratum(self, values: NDArray[Any]) -> Floats:
        """For each entry, the sum over its stratum."""
        return add_up(self.stratum, values)[self.stratum]

    def share(self, sizes: Floats) -> Floats:
        """Each entry's share of its stratum.

        Crossed with sizes it gives Mantel and Haenszel's (1959) weights, n·n′/N, which put two groups in one mix.
        """
        return np.nan_to_num(divide(sizes, self.in_stratum(sizes)))

    def crossed(self, own: Floats, others: Floats) -> Floats:
        """Groups × groups: the sum over strata of the first group's ``own`` times the second's ``others``."""
        from scipy.sparse import csr_array

        shape = (int(self.stratum[-1]) + 1, self.groups)
        left, right = (csr_array((values, (self.stratum, self.group)), shape) for values in (own, others))
        return np.asarray((left.T @ right).toarray())


def by_pair(chosen: Mask, base: Floats, *others: Floats) -> Iterator[Floats]:
    """For each two chosen groups that meet, each matrix as a figure for every group, which is 0 but for those two."""
    matrices = np.array([base, *others])
    for one, other in np.argwhere(np.triu(base * np.outer(chosen, chosen), 1) > 0):
        figures = np.zeros(matrices.shape[:2])
        figures[:, [one, other]] = matrices[:, [one, other], [other, one]]
        yield figures
