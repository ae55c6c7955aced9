"""The kinds of array that this package passes around."""

import numpy as np

from evenhand.stats import Indices


def renumbered(codes: Indices) -> Indices:
    """Small codes without the gaps, in the same order. It spares the sort that `numpy.unique` would make."""
    used = np.zeros(codes.max(initial=0) + 1, dtype=bool)
    used[codes] = True
    return np.searchsorted(np.flatnonzero(used), codes)
