"""The kinds of array that figures are held in."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def add_up(groups: NDArray[Any], values: NDArray[Any] | None, count: int = 0) -> Floats:
    """The sum of the values in each of at least ``count`` groups. NumPy's own is typed as whole numbers."""
    return np.bincount(groups, values, count).astype(np.float64, copy=False)


def common_step(values: Floats) -> float:
    """The largest step, down to a hundredth, that all the values are multiples of. Round sums meet by chance.

    >>> common_step(np.array([0, 1500, 2000.0])), common_step(np.array([12.5, 0.75]))
    (500.0, 0.25)
    """
    hundredths = np.rint(100 * values.clip(-1e15, 1e15)).astype(np.int64)
    return max(1, int(np.gcd.reduce(hundredths))) / 100
