"""Lengths of time that are written as on a clock."""

import re
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from evenhand.stats import Floats
from evenhand.tables._values import looks_missing

#: As people type a time, and as a workbook's or a frame's durations are spelled.
_CLOCK = re.compile(r"(?:(\d{1,4}) days?,? )?(\d{1,4}):([0-5]\d)(?::([0-5]\d(?:\.\d{1,9})?))?")


def clock_minutes(text: str) -> Fraction | None:
    """90 for “1:30”, and None for any other kind of text."""
    if not (clock := _CLOCK.fullmatch(text)):
        return None
    days, hours, minutes, seconds = map(Fraction, clock.groups("0"))
    return 60 * (24 * days + hours) + minutes + seconds / 60


def as_hours(texts: Sequence[str]) -> Floats | None:
    """A column's distinct texts in hours, with NaN for one that looks missing. None if any other is no such time.

    >>> as_hours(["37:30", "1 day, 0:15:00"]).tolist()
    [37.5, 24.25]
    """
    if not all(_CLOCK.fullmatch(text) or looks_missing(text) for text in texts):
        return None
    return np.array([np.nan if minutes is None else float(minutes / 60) for minutes in map(clock_minutes, texts)])
