"""One number that a person typed or a program passed, as an exact fraction."""

from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._folding import shorten
from evenhand.tables._number_columns import advice_for, parse_numbers
from evenhand.tables._numbers import Mark, is_number


def as_exact(
    value: object,
    place: Callable[[], Message | str] | None = None,
    field: str | None = None,
    *,
    digits: int = 150,
    usual: Mark | None = "point",
) -> Fraction:
    """A number as it was written: the float 0.1 is a tenth, and text is read as a table's cell is.

    Parameters
    ----------
    value
        Any kind of number, or text such as ``"0,5"``, ``"$1,200"`` or ``"2/3"``.
    place, field
        Where it was given, and its keyword, for an error.
    digits
        How far from the units its first digit may be.
    usual
        The decimal mark of text that does not show one.

    Returns
    -------
    Fraction

    Examples
    --------
    >>> as_exact(0.1), as_exact("12,5%")
    (Fraction(1, 10), Fraction(1, 8))
    """

    def refusal(problem: Message) -> InputError:
        what = msg("{value:q} ({place})", value=_shown(value), place=place()) if place else f"“{_shown(value)}”"
        return InputError(replace(problem, values={**problem.values, "what": what}), field)

    too_long = msg("{what} has more than the limit of {n} digits. Round it.", n=digits)
    if isinstance(value, Fraction):
        return value
    if isinstance(value, np.bool_):
        return Fraction(int(value))
    if isinstance(value, Rational):
        number = Fraction(int(value.numerator), int(value.denominator))
    elif isinstance(value, Real | Decimal) and (decimal := Decimal(str(value))).is_finite():
        # Before the fraction is made, which would work out every digit of 1e999999999.
        if decimal and abs(decimal.adjusted()) > digits:
            raise refusal(too_long)
        return Fraction(decimal) if decimal else Fraction(0)
    elif isinstance(value, str) and is_number(value):
        try:
            number = parse_numbers([value], usual=usual)[0] or Fraction(0)
        except InputError:
            problem = msg(
                "{what} can be read in two ways. Leave out the thousands separator, or add a 0 after the decimals."
            )
            raise refusal(problem) from None
    elif place:
        advice = advice_for(_shown(value))
        raise InputError(
            msg("{value:q} is not a number ({place}). {advice}", value=_shown(value), place=place(), advice=advice),
            field,
        )
    else:
        raise refusal(msg("{what} is not a number. Write one such as 12, 0.5 or 2/3."))
    if number and not Fraction(1, 10**digits) <= abs(number) < 10 ** (digits + 1):
        raise refusal(too_long)
    return number


def _shown(value: object) -> str:
    """Python refuses to print a very long whole number, and a list would not fit."""
    is_short = isinstance(value, str | float | np.floating | Decimal | None)
    return shorten(str(value)) if is_short else type(value).__name__
