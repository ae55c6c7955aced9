"""Columns whose names say that they hold a protected attribute."""

import re

from evenhand.tables import heading_words

# In English and Turkish, as `fold` spells them. An account or a car has an age too, so "age" must stand alone.
_PROTECTED = re.compile(
    r"\b(sex|gender|female|male|race|ethnic\w*|religio\w+|disab\w+|nationality|citizenship|pregnan\w+|marital|married"
    r"|national origin|native country|foreign worker|sexual orientation|public assistance|birth\w*|dob"
    r"|cinsiyet\w*|irki?|etnik|dini?|mezhe[pb]i?|köken\w*|engel|engelli\w*|uyru[kğg]u?|medeni|hamile\w*|do[ğg]um)\b"
    r"|^((applicant|borrower|customer|person|candidate|client|müşteri|musteri) )?(age|ya[şs]i?)"
    r"( (in years|years|yrs|band|group|cat|category|range|bracket|class|bin|at .*|grubu|arali[ğg]i|\d.*))?$"
)


def names_a_protected_attribute(column: str) -> bool:
    return bool(_PROTECTED.search(heading_words(column)))
