"""No notice gives a protected attribute as a reason until somebody has allowed it."""

import re
from collections.abc import Sequence

from evenhand.errors import InputError
from evenhand.governance.reasons._result import Reason
from evenhand.i18n import msg
from evenhand.tables import find_column, heading_words

# In English and Turkish, as `fold` spells them. An account or a car has an age too, so "age" must stand alone.
_PROTECTED = re.compile(
    r"\b(sex|gender|female|male|race|ethnic\w*|religio\w+|disab\w+|nationality|citizenship|pregnan\w+|marital|married"
    r"|national origin|native country|foreign worker|sexual orientation|public assistance|birth\w*|dob"
    r"|cinsiyet\w*|irki?|etnik|dini?|mezhe[pb]i?|engelli\w*|uyru[kğg]u?|medeni|hamile\w*|do[ğg]um)\b"
    r"|^((applicant|borrower|customer|person|candidate|client|müşteri|musteri) )?(age|ya[şs]i?)"
    r"( (in years|years|yrs|band|group|cat|category|range|grubu|\d.*))?$"
)


def protected_columns(columns: Sequence[str], named: Sequence[str], allowed: Sequence[str]) -> set[str]:
    """Those that were named or have a protected attribute's name, less those that were allowed."""
    found = {name for name in columns if _PROTECTED.search(heading_words(name))}
    found |= {columns[find_column(name, columns, field="protected")] for name in named}
    return found - {columns[find_column(name, columns, field="allow")] for name in allowed}


def check_reasons(given: Sequence[Sequence[Reason]], protected: set[str]) -> None:
    """Stop if any notice would give a protected column as a reason. Leaving it out would make the notice false."""
    hits = [
        protected & {part.factor.column for reason in reasons for part in reason.parts if (part.shortfall or 0) > 0}
        for reasons in given
    ]
    if columns := sorted(set().union(*hits)):
        message = msg(
            "A principal reason is a protected attribute: {columns:q} (refusals affected: {n}). No notice was "
            "written. Have the model reviewed; if the column may lawfully count, name it with --allow.",
            columns=columns,
            n=sum(map(bool, hits)),
        )
        raise InputError(message, "allow")
