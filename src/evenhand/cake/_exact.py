"""Exact numbers, in and out.

Python refuses to convert between text and whole numbers of more than 4,300 digits, which a long run can reach.
`Decimal` has no such limit, so every conversion here goes through it.
"""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real
from typing import Any

from evenhand.cake._pieces import Division, Piece
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import parse_numbers

Number = int | float | str | Fraction | Decimal

_OUR_SPELLING = re.compile(r"([0-9]{1,200000})(?:/([1-9][0-9]{0,200000}))?")
_LARGEST_EXPONENT = 1000


def exact(number: Any) -> Fraction:
    """A number as it was written: the float 0.1 is a tenth."""
    if isinstance(number, Fraction):
        return number
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Real | Decimal):
        decimal = Decimal(str(number))
        if decimal.is_finite() and abs(decimal.adjusted()) <= _LARGEST_EXPONENT:
            return Fraction(decimal)
    elif isinstance(number, str):
        if parts := _OUR_SPELLING.fullmatch(number):
            return Fraction(int(Decimal(parts[1])), int(Decimal(parts[2] or 1)))
        try:
            (parsed,) = parse_numbers([number], decimal="point" if "," not in number else None)
        except InputError:
            parsed = None
        if parsed is not None:
            return parsed
    shown = str(number)[:40] if isinstance(number, str | Real | Decimal | None) else type(number).__name__
    raise InputError(msg("{value:q} is not a usable number. Write one such as 12, 0.5 or 2/3.", value=shown))


def spelled(number: Fraction) -> str:
    numerator = str(Decimal(number.numerator))
    return numerator if number.denominator == 1 else f"{numerator}/{Decimal(number.denominator)}"


def spelled_piece(piece: Piece) -> list[list[str]]:
    return [[spelled(start), spelled(end)] for start, end in piece]


def spelled_division(division: Division) -> dict[str, list[list[str]]]:
    return {person: spelled_piece(piece) for person, piece in division.items()}
