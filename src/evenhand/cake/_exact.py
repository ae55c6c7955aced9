"""Reading exact numbers.

Python refuses to convert between text and whole numbers of more than 4,300 digits, which a long run can reach.
`Decimal` has no such limit, so they are read through it.
"""

import re
from decimal import Decimal
from fractions import Fraction
from typing import Any

from evenhand.tables import as_exact

_OUR_SPELLING = re.compile(r"([0-9]{1,200000})(?:/([1-9][0-9]{0,200000}))?")
_LARGEST_EXPONENT = 1000


def exact(number: Any) -> Fraction:
    """A number as it was written, or as `as_json` writes it at any length."""
    if isinstance(number, str) and (parts := _OUR_SPELLING.fullmatch(number)):
        return Fraction(int(Decimal(parts[1])), int(Decimal(parts[2] or 1)))
    return as_exact(number, digits=_LARGEST_EXPONENT)
