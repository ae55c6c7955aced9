"""Pieces of the cake [0, 1]."""

from collections.abc import Iterable, Mapping
from fractions import Fraction

ZERO, ONE = Fraction(0), Fraction(1)

Interval = tuple[Fraction, Fraction]
#: Intervals in the order in which a knife passes over them, which need not be left to right.
Piece = tuple[Interval, ...]
Division = Mapping[str, Piece]

WHOLE: Piece = ((ZERO, ONE),)


def between(start: Fraction, end: Fraction) -> Piece:
    """The piece from one point to another, which is empty if they meet."""
    return ((start, end),) if start < end else ()


def length(piece: Piece) -> Fraction:
    return sum((end - start for start, end in piece), ZERO)


def joined(pieces: Iterable[Piece]) -> Piece:
    """The union of some pieces, left to right, in as few intervals as possible."""
    union: list[Interval] = []
    for start, end in sorted(interval for piece in pieces for interval in piece):
        if union and start <= union[-1][1]:
            union[-1] = (union[-1][0], max(end, union[-1][1]))
        elif start < end:
            union.append((start, end))
    return tuple(union)
