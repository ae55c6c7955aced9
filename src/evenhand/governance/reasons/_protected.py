"""No notice gives a protected attribute as a reason until somebody has allowed it."""

from collections.abc import Sequence

from evenhand.errors import InputError
from evenhand.governance.reasons._result import Reason
from evenhand.i18n import msg
from evenhand.models import names_a_protected_attribute
from evenhand.tables import find_column


def protected_columns(columns: Sequence[str], named: Sequence[str], allowed: Sequence[str]) -> set[str]:
    """Those that were named or have a protected attribute's name, less those that were allowed."""
    found = {name for name in columns if names_a_protected_attribute(name)}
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
