"""The user's own axis, such as 09:00 to 17:00 or 0 to 120 metres, and its map onto [0, 1]."""

import datetime
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from evenhand.cake._exact import exact
from evenhand.cake._pieces import ONE, ZERO, Division
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import Number
from evenhand.result import as_json

Mark = Number | datetime.time

DAY = 24 * 60 * 60
_FURTHEST = 10**18
_TIME = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9])(?::([0-5][0-9]))?(?: ?([ap])m)?", re.IGNORECASE)


@dataclass(frozen=True, repr=False)
class Axis:
    """On a ``clock``, positions are seconds after midnight, and run on into the next day."""

    start: Fraction = ZERO
    end: Fraction = ONE
    clock: bool = False
    unit: str = ""

    @property
    def is_plain(self) -> bool:
        return self == Axis()

    def position(self, point: Fraction) -> Fraction:
        """Where a point of [0, 1] lies on this axis."""
        return self.start + point * (self.end - self.start)

    def point(self, mark: Mark, *, closing: bool = False) -> Fraction:
        """The point of [0, 1] for a place on this axis. ``closing`` tells the two ends of a 24-hour axis apart."""
        position = _seconds(
            re.sub(r"^(\d\d?)\.(?=\d\d$)", r"\1:", mark) if self.clock and isinstance(mark, str) else mark
        )
        if not self.clock:
            position = exact(mark) if position is None else None
        if self.clock and position is not None and (position < self.start or (closing and position == self.start)):
            position += DAY
        if position is None or not self.start <= position <= self.end:
            raise InputError(
                msg(
                    "{place:q} is not on the axis, which runs from {start} to {end}. Correct it, or set --axis.",
                    place=mark if isinstance(mark, str | datetime.time) else as_json(exact(mark))[:40],
                    start=self.time(ZERO) if self.clock else self.start,
                    end=self.time(ONE) if self.clock else self.end,
                )
            )
        return (position - self.start) / (self.end - self.start)

    def time(self, point: Fraction) -> str:
        """The time of day, to the nearest second."""
        seconds = round(self.position(point))
        minutes, seconds = divmod(seconds if seconds == DAY == self.end else seconds % DAY, 60)
        return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")

    def to_dict(self, division: Division) -> dict[str, Any]:
        def place(point: Fraction) -> str:
            return self.time(point) if self.clock else as_json(self.position(point))

        pieces = {person: [[place(start), place(end)] for start, end in piece] for person, piece in division.items()}
        return {"start": place(ZERO), "end": place(ONE), "unit": self.unit or None, "pieces": pieces}


@dataclass(frozen=True, repr=False)
class Breakpoints:
    """Places along an axis, in order, with both its ends."""

    positions: tuple[Fraction, ...]
    clock: bool = False
    unit: str = ""

    @property
    def axis(self) -> Axis:
        return Axis(self.positions[0], self.positions[-1], self.clock, self.unit)


def read_breakpoints(marks: str | Iterable[Mark], unit: str = "") -> Breakpoints:
    """Read numbers or times of day. As one text they are separated by semicolons or else commas."""
    if isinstance(marks, str):
        listed: Sequence[Mark] = marks.split(";" if ";" in marks else ",")
    else:
        listed = list(marks) if isinstance(marks, Iterable) else []
    times = [time for time in map(_seconds, listed) if time is not None]
    if len(listed) < 2 or 0 < len(times) < len(listed):
        raise InputError(
            msg("An axis is two or more numbers, or two or more times of day, such as 0,120 or 09:00,12:00,17:00.")
        )
    positions = _past_midnight(times) if times else [exact(mark) for mark in listed]
    if any(a >= b for a, b in pairwise(positions)) or (times and positions[-1] - positions[0] > DAY):
        raise InputError(msg("Each breakpoint must lie after the one before it."))
    if max(-positions[0], positions[-1]) > _FURTHEST:
        raise InputError(msg("The axis reaches beyond {most}. Use a larger unit.", most=_FURTHEST))
    return Breakpoints(tuple(positions), bool(times), unit)


def is_place(text: str) -> bool:
    """Whether a text could be a place on some axis."""
    return bool(re.fullmatch(r"-?[0-9][0-9:.,/]*", text))


def _seconds(mark: Mark) -> Fraction | None:
    if isinstance(mark, datetime.time):
        mark = mark.isoformat("seconds")
    time = _TIME.fullmatch(mark.strip()) if isinstance(mark, str) else None
    if time is None or (time[4] and not 1 <= int(time[1]) <= 12):
        return None
    hour = int(time[1]) % 12 + 12 * (time[4] in "pP") if time[4] else int(time[1])
    return Fraction(3600 * hour + 60 * int(time[2]) + int(time[3] or 0))


def _past_midnight(times: Sequence[Fraction]) -> list[Fraction]:
    """A time that is no later than the one before it is on the next day."""
    positions = [times[0]]
    for time in times[1:]:
        positions.append(time if time > positions[-1] else time + DAY)
    return positions
