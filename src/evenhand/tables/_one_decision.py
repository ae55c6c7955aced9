"""Whether a table lacks everybody who got one of the two decisions."""

from typing import Any

from numpy.typing import NDArray

from evenhand.tables._as_read import is_constant
from evenhand.tables._counts import OneDecision


def one_decision_in(decision: NDArray[Any] | None, *, filtered: bool) -> OneDecision | None:
    """For the whole table. One department that hired everybody is a fact, but a list of the hired says nothing."""
    if not is_constant(decision):
        return None
    return "one_decision_kept" if filtered else "one_decision"
