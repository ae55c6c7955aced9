"""A 32-bit 0.41 that an export has written out as 0.409999996423721, which then falls short of a cut at 0.41."""

from collections.abc import Iterator
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables._engines.part import Part
from evenhand.tables._numbers import as_float, both_widths, reading, widening_slack
from evenhand.tables._spec import CountSpec

#: What a few sums lose, as a share of the result.
_LAST_DIGITS = 1e-15
#: A model's odd 0.49999999999999994 is below 0.5 to the system that decided, too. Sums of points put more people there.
_MANY = 0.01
_GLANCE, _SPARK_GLANCE, _NO_CHANCE = 100, 10_000, 3


def is_at_cut(values: Any, cut: float) -> Any:
    """Whether a number, or each of an array, is the cut, in either width.

    >>> import numpy as np
    >>> is_at_cut(np.array([0.409999996423721, 0.409999996, 0.41, 0.40999999]), 0.41).tolist()
    [True, True, True, False]
    """
    widths = both_widths(cut)
    return (values == widths[0]) | (abs(values - widths[1]) <= widening_slack(widths[1])) if widths else values == cut


def short_by_rounding(scores: Floats, people: Floats, threshold: float, column: str) -> Iterator[InputError]:
    """0.7 + 0.1 is 0.7999999999999999 in a program and 0.8 in a spreadsheet, so only one of them meets 0.8."""
    short = (scores < threshold) & (scores >= threshold - _LAST_DIGITS * abs(threshold))
    if people[short].sum() > _MANY * people.sum() and float(f"{threshold:.12g}") == threshold:
        problem = msg(
            "The column {column:q} has {value:q}, which a spreadsheet would show as the threshold, and which falls "
            "just short of it. Round the scores.",
            column=column,
            value=repr(float(scores[short].max())),
        )
        yield InputError(problem)


def widened_numbers(part: Part, spec: CountSpec) -> Iterator[InputError]:
    """An engine compares numbers as they stand, so such a column is refused where that would move people.

    A threshold belongs to the scores above it, and a band's edge to the numbers below.
    """
    cuts = [(column, edge, -1) for column, edges in spec.bands.items() for edge in edges]
    cuts += [(spec.score, spec.threshold, 1)] if spec.score and spec.threshold else []
    crossed = (
        (column, cut) for column, cut, side in cuts if (both := both_widths(cut)) and side * (cut - both[1]) >= 0
    )
    for column, cut in crossed:
        if not part.is_narrow(part.index(column)):
            yield from _lengthened(part, column, cut)


def _lengthened(part: Part, column: str, cut: float) -> Iterator[InputError]:
    # Spark hands over only the values that several rows share.
    (texts,) = part.usual_labels([part.index(column)], _SPARK_GLANCE if part.searchable == 0 else _GLANCE)
    readings = map(reading, texts)
    scores = {as_float(found.point or found.comma or "0") for found in readings}
    widened = {score: widths[0] for score in scores if (widths := both_widths(score)) and score != widths[0]}
    if cut in widened.values() or len(widened) >= max(_NO_CHANCE, len(scores) / 2):
        problem = msg(
            "The column {column:q} has 32-bit numbers that an export has lengthened, such as {value:q} for {other:q}, "
            "so one at a threshold or a band's edge would fall on the wrong side. Round them, or save them as "
            "Parquet.",
            column=column,
            value=repr(min(widened)),
            other=repr(widened[min(widened)]),
        )
        yield InputError(problem)
