"""A 32-bit 0.41 that an export has written out as 0.409999996423721, which then falls short of a cut at 0.41."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.part import Part
from evenhand.tables._numbers import as_float, reading
from evenhand.tables._spec import CountSpec

#: pandas writes JSON to ten decimals.
_SLACK = 6e-11
_SHORT, _GLANCE, _NO_CHANCE = 5, 100, 3


@lru_cache(maxsize=4096)
def _both_widths(number: float) -> tuple[float, float] | None:
    """A short decimal and its 32-bit neighbour, if the number is one of them and they differ."""
    if not 1e-4 < abs(number) < 1e6:
        return None
    wide = float(np.float32(number))
    short = float(f"{wide:.{_SHORT}g}")
    is_one = number == short or abs(number - wide) <= _SLACK
    return (short, wide) if is_one and short != wide and np.float32(short) == np.float32(wide) else None


def is_at_cut(values: Any, cut: float) -> Any:
    """Whether a number, or each of an array, is the cut, in either width.

    >>> is_at_cut(np.array([0.409999996423721, 0.41, 0.40999999]), 0.41).tolist()
    [True, True, False]
    """
    widths = _both_widths(cut)
    return (values == widths[0]) | (abs(values - widths[1]) <= _SLACK) if widths else values == cut


def widened_numbers(part: Part, spec: CountSpec) -> Iterator[InputError]:
    """An engine compares numbers as they stand, so such a column is refused where that would move people.

    A threshold belongs to the scores above it, and a band's edge to the numbers below.
    """
    cuts = [(column, edge, -1) for column, edges in spec.bands.items() for edge in edges]
    cuts += [(spec.score, spec.threshold, 1)] if spec.score and spec.threshold else []
    crossed = (column for column, cut, side in cuts if (both := _both_widths(cut)) and side * (cut - both[1]) >= 0)
    for column in dict.fromkeys(crossed) if part.searchable != 0 else ():
        yield from _lengthened(part, column)


def _lengthened(part: Part, column: str) -> Iterator[InputError]:
    readings = (reading(text) for (text,) in part.first(_GLANCE, [part.index(column)]))
    scores = {as_float(found.point or found.comma or "0") for found in readings}
    widened = {score: widths[0] for score in scores if (widths := _both_widths(score)) and score != widths[0]}
    if len(widened) >= max(_NO_CHANCE, len(scores) / 2):
        problem = msg(
            "The column {column:q} has 32-bit numbers that an export has lengthened, such as {value:q} for {other:q}, "
            "so one at a threshold or a band's edge would fall on the wrong side. Round them, or save them as "
            "Parquet.",
            column=column,
            value=repr(min(widened)),
            other=repr(widened[min(widened)]),
        )
        yield InputError(problem)
