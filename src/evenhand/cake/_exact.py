"""Exact numbers, in and out.

Python refuses to convert between text and whole numbers of more than 4,300 digits, which a long run can reach.
`Decimal` has no such limit, so every conversion here goes through it.
"""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from evenhand.cake._pieces import Division, Piece
from evenhand.tables import as_exact

_OUR_SPELLING = re.compile(r"([0-9]{1,200000})(?:/([1-9][0-9]{0,200000}))?")
_LARGEST_EXPONENT = 1000


def exact(number: Any) -> Fraction:
    """A number as it was written, or as `spelled` writes it at any length."""
    if isinstance(number, str) and (parts := _OUR_SPELLING.fullmatch(number)):
        return Fraction(int(Decimal(parts[1])), int(Decimal(parts[2] or 1)))
    return as_exact(number, digits=_LARGEST_EXPONENT)


def spelled(number: Fraction) -> str:
    numerator = str(Decimal(number.numerator))
    return numerator if number.denominator == 1 else f"{numerator}/{Decimal(number.denominator)}"


def spelled_piece(piece: Piece) -> list[list[str]]:
    return [[spelled(start), spelled(end)] for start, end in piece]


def spelled_division(division: Division) -> dict[str, list[list[str]]]:
    return {person: spelled_piece(piece) for person, piece in division.items()}
