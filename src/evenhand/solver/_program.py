"""What goes into the solver, and what comes out."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from scipy.sparse import coo_array, csc_array, csr_array

Floats = NDArray[np.float64]
#: "stopped" is a limit or a request to stop; "failed" is numerical trouble, or a program that HiGHS refused.
Status = Literal["optimal", "infeasible", "unbounded", "stopped", "failed"]
#: Where a column or row stands in a basis: solved for, held at one of its bounds, or free and held at zero.
Place = Literal["basic", "lower", "upper", "zero"]


@dataclass(frozen=True, kw_only=True)
class Program:
    """Optimise ``objective @ x`` with ``row_lower <= matrix @ x <= row_upper`` and ``lower <= x <= upper``.

    The matrix is dense or a SciPy sparse array. Bounds and ``integer`` are one value for all, or one for each.
    """

    objective: ArrayLike
    matrix: ArrayLike | coo_array[Any, Any] | csr_array[Any, Any] | csc_array[Any]
    row_lower: ArrayLike = -math.inf
    row_upper: ArrayLike = math.inf
    lower: ArrayLike = 0.0
    upper: ArrayLike = math.inf
    integer: ArrayLike = False
    maximise: bool = False


@dataclass(frozen=True)
class Basis:
    """A vertex, named by its tight bounds: solving those in fractions gives the vertex exactly."""

    columns: tuple[Place, ...]
    rows: tuple[Place, ...]


@dataclass(frozen=True, kw_only=True)
class Solution:
    """``x`` and ``value`` are None when no feasible point was found. No feasible point is better than ``bound``.

    An optimal linear program also has its basis and its duals: the change in ``value`` for each unit by which a
    row's tight bound is raised.
    """

    status: Status
    bound: float
    x: Floats | None = None
    value: float | None = None
    row_duals: Floats | None = None
    basis: Basis | None = None
