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
