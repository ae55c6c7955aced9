"""What a stretch of the cake is worth to one person. The whole cake, [0, 1], is worth 1 to everyone."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from evenhand.cake._exact import exact
from evenhand.cake._pieces import ONE, ZERO, Piece
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import Number
from evenhand.result import as_json

BISECTION_STEPS = 30
_MOST_BISECTION_STEPS = 50  # A float holds no finer point.
_LONGEST_DENOMINATOR = 8192  # In bits. Every value is stored at this length.
_LONG_FRACTION = 512  # In bits.
_ROUNDING = Fraction(1, 10**12)


class Valuation(ABC):
    #: Whether a cut has exactly the value that was asked for.
    exact_cuts = True

    @abstractmethod
    def up_to(self, point: Fraction) -> Fraction:
        """The value of [0, point]."""

    @abstractmethod
    def _reach(self, value: Fraction) -> Fraction:
        """The leftmost point up to which the cake is worth ``value``, for 0 < value <= 1."""

    def value(self, start: Number, end: Number) -> Fraction:
        """The value of [start, end], as a share of the whole cake."""
        return self.up_to(_point(end)) - self.up_to(_point(start))

    def cut(self, start: Number, value: Number) -> Fraction:
        """The leftmost point at or after ``start`` that closes a piece of this value, or 1 if none does."""
        start, value = _point(start), exact(value)
        if value <= 0:
            return start
        goal = self.up_to(start) + value
        return max(start, self._reach(goal)) if goal <= 1 else ONE

    def worth(self, piece: Piece) -> Fraction:
        """The value of a list of intervals."""
        return sum((self.up_to(end) - self.up_to(start) for start, end in piece), ZERO)


class PiecewiseConstant(Valuation):
    """Value spread evenly within each stretch. Either query is one binary search over the stretches.

    ``values`` are the stretches' values, on any scale. ``breakpoints`` are their ends, on any axis, which is
    mapped onto [0, 1]; without them the stretches are equally long.
    """

    def __init__(self, values: Iterable[Number], breakpoints: Iterable[Number] | None = None) -> None:
        # Whole numbers compare far faster than fractions, and take less room.
        weights = _whole_numbers(values)
        ends = range(len(weights) + 1) if breakpoints is None else _ends(breakpoints, len(weights))
        if negative := next((number for number, weight in enumerate(weights, 1) if weight < 0), None):
            raise InputError(
                msg("Stretch {number:d} has a negative value. Use 0 for a stretch that is not wanted.", number=negative)
            )
        if not any(weights):
            raise InputError(msg("The whole cake is worth 0. Give at least one stretch a value above 0."))
        self._ends: Sequence[int] = ends
        self._sums = [0, *accumulate(weights)]

    @classmethod
    def from_densities(cls, densities: Iterable[Number], breakpoints: Iterable[Number]) -> PiecewiseConstant:
        """From each stretch's value per unit of length."""
        heights = [exact(density) for density in densities]
        ends = _ends(breakpoints, len(heights))
        return cls([height * (b - a) for height, (a, b) in zip(heights, pairwise(ends), strict=True)], ends)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PiecewiseConstant) and (self._sums, self._ends) == (other._sums, other._ends)

    def __hash__(self) -> int:
        return hash(tuple(self._sums))

    def __len__(self) -> int:
        return len(self._ends) - 1

    @property
    def breakpoints(self) -> tuple[Fraction, ...]:
        return tuple(Fraction(end, self._ends[-1]) for end in self._ends)

    def up_to(self, point: Fraction) -> Fraction:
        return _interpolate(self._ends, self._sums, point, leftmost=False)

    def _reach(self, value: Fraction) -> Fraction:
        return _interpolate(self._sums, self._ends, value, leftmost=True)


class Halving(NamedTuple):
    """The cake up to ``asked`` is worth ``value``, so the cut lies between ``low`` and ``high``."""

    asked: Fraction
    value: Fraction
    low: Fraction
    high: Fraction


class Bisected(Valuation):
    """Anything that answers value queries: ``ask(0.0, x)`` is the value of [0, x], on any scale.

    A cut halves [0, 1] ``steps`` times and returns the middle of what is left, so it lies within 2^-(steps + 1)
    of the true point.
    """

    exact_cuts = False

    def __init__(self, ask: Callable[[float, float], Any], steps: int = BISECTION_STEPS) -> None:
        if not 1 <= steps <= _MOST_BISECTION_STEPS:
            raise InputError(msg("Bisection takes from 1 to {most} steps.", most=_MOST_BISECTION_STEPS), "steps")
        self._ask = ask
        self.steps = steps
        self._total = exact(ask(0.0, 1.0))
        if self._total <= 0:
            raise InputError(msg("The whole cake is worth 0. Give at least one stretch a value above 0."))

    @property
    def cut_error(self) -> Fraction:
        """The furthest that a cut can lie from the true point."""
        return Fraction(1, 2 ** (self.steps + 1))

    def up_to(self, point: Fraction) -> Fraction:
        # Asking only about prefixes keeps values additive, whatever the function rounds.
        share = exact(self._ask(0.0, float(point))) / self._total if point else ZERO
        if not -_ROUNDING <= share <= 1 + _ROUNDING:
            raise InputError(
                msg(
                    "A valuation says that the cake up to {point} is worth less than nothing, or more than the "
                    "whole. No stretch may have a negative value.",
                    point=point,
                )
            )
        return min(max(share, ZERO), ONE)

    def _reach(self, value: Fraction) -> Fraction:
        return self.bracket(value, self.steps) + self.cut_error

    def bracket(self, value: Fraction, steps: int) -> Fraction:
        """The start of the stretch of length 2^-steps in which the cake's value reaches ``value``."""
        return max((halving.low for halving in self.halvings(value, steps)), default=ZERO)

    def halvings(self, value: Fraction, steps: int) -> Iterator[Halving]:
        """Each step of the search for that stretch."""
        low, high = ZERO, ONE
        for _ in range(steps):
            middle = (low + high) / 2
            found = self.up_to(middle)
            low, high = (middle, high) if found < value else (low, middle)
            yield Halving(middle, found, low, high)

    def blur(self, point: Fraction) -> Fraction:
        """The most value that a cut near this point can misplace."""
        reach = self.cut_error
        return abs(self.up_to(min(point + reach, ONE)) - self.up_to(max(point - reach, ZERO))) + _ROUNDING


class Interpolated(Valuation):
    """A bisected valuation, taken to be even within each stretch that bisection cannot see into.

    Its cuts keep the same error bound, and agree exactly with its own values. The Core needs that: it rests on ties.
    """

    def __init__(self, source: Bisected) -> None:
        self._source = source
        self._width = source.cut_error

    def up_to(self, point: Fraction) -> Fraction:
        start = min(point // self._width * self._width, 1 - self._width)
        low, high = self._source.up_to(start), self._source.up_to(start + self._width)
        return low + (high - low) * (point - start) / self._width

    def _reach(self, value: Fraction) -> Fraction:
        start = self._source.bracket(value, self._source.steps + 1)
        low, high = self._source.up_to(start), self._source.up_to(start + self._width)
        return start + self._width * (value - low) / (high - low)


def _point(number: Number) -> Fraction:
    point = exact(number)
    if not 0 <= point.numerator <= point.denominator:
        raise InputError(
            msg("The point {point} is not on the cake, which runs from 0 to 1.", point=as_json(point)[:40])
        )
    return point


def _whole_numbers(numbers: Iterable[Number]) -> list[int]:
    """The same proportions, in whole numbers."""
    fractions = [number if type(number) is int else exact(number) for number in numbers]
    scale = 1
    for denominator in {fraction.denominator for fraction in fractions}:
        scale = math.lcm(scale, denominator)
        if scale.bit_length() > _LONGEST_DENOMINATOR:
            raise InputError(msg("These fractions have no common denominator of a usable size. Round them."))
    return [fraction.numerator * (scale // fraction.denominator) for fraction in fractions]


def _ends(breakpoints: Iterable[Number], stretches: int) -> list[int]:
    ends = _whole_numbers(breakpoints)
    if len(ends) != stretches + 1:
        raise InputError(
            msg(
                "The breakpoints must be one more than the values, as they include both ends. "
                "Breakpoints: {points}; values: {values}.",
                points=len(ends),
                values=stretches,
            )
        )
    if any(a >= b for a, b in pairwise(ends)):
        raise InputError(msg("Each breakpoint must lie after the one before it."))
    return [end - ends[0] for end in ends]


def _interpolate(xs: Sequence[int], ys: Sequence[int], share: Fraction, *, leftmost: bool) -> Fraction:
    """Follow the broken line through (xs, ys), with both scaled to end at 1."""
    top, bottom = share.numerator * xs[-1], share.denominator
    after = bisect_left(xs, -(-top // bottom)) if leftmost else min(bisect_right(xs, top // bottom), len(xs) - 1)
    x, y = xs[after - 1], ys[after - 1]
    run, rise = xs[after] - x, ys[after] - y
    if bottom.bit_length() < _LONG_FRACTION:
        return Fraction(y * run * bottom + rise * (top - x * bottom), run * bottom * ys[-1])
    # Reducing two long numbers takes quadratic time, so each step here pairs the fraction with a short one.
    return (share * (rise * xs[-1]) + (y * run - rise * x)) / (run * ys[-1])
