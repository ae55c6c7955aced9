"""Checking the simulations' settings. Every error names its keyword, so that a form can show it in place."""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from evenhand.errors import InputError, check_choice
from evenhand.i18n import msg
from evenhand.options import Number
from evenhand.spelling import flag
from evenhand.tables import as_exact, fold_label

#: One number for all, or one for each name. The key None stands for the names that are not listed.
ByName = Number | Mapping[Any, Number]

_MOST_DIGITS = 30


def number(
    value: Number, field: str, *, least: int | None = 0, most: int | None = None, positive: bool = False
) -> Fraction:
    """A setting as an exact number. A float is read as it prints, so 0.1 is one tenth."""
    if isinstance(value, bool):
        raise InputError(
            msg("{flag} needs a number such as 0.5, not {value:q}.", flag=flag(field), value=str(value)), field
        )
    exact = as_exact(value, lambda: flag(field), field, digits=_MOST_DIGITS)
    values = {"flag": flag(field), "value": str(value)}
    if positive and exact <= 0:
        raise InputError(msg("{flag} must be above 0, not {value}.", **values), field)
    if least is not None and exact < least:
        raise InputError(msg("{flag} must be at least {least}, not {value}.", least=least, **values), field)
    if most is not None and exact > most:
        raise InputError(msg("{flag} must be at most {most}, not {value}.", most=most, **values), field)
    return exact


def listed(values: str | Iterable[Number]) -> Iterable[Number]:
    return values if isinstance(values, Iterable) and not isinstance(values, str) else str(values).split(",")


def by_name(given: ByName, names: Sequence[str], field: str, default: Number | None = None) -> dict[str, Number]:
    """A value for each of the names, in their order. As in a table, case and spacing do not matter."""
    if not isinstance(given, Mapping):
        return dict.fromkeys(names, given)
    by_spelling = {fold_label(name): name for name in names}
    listed: dict[str, Number] = {}
    for typed, value in given.items():
        if typed is None:
            continue
        name = by_spelling.get(fold_label(str(typed)), str(typed))
        check_choice(name, names, field)
        if name in listed:
            raise InputError(msg("{flag} is given twice for {name:q}. Keep one.", flag=flag(field), name=name), field)
        listed[name] = value
    others = given.get(None, default)
    if others is not None:
        return {name: listed.get(name, others) for name in names}
    if missing := [name for name in names if name not in listed]:
        raise InputError(
            msg(
                "{flag} has no value for {names:q}. Add {flag} NAME=NUMBER for each, or {flag} NUMBER for the rest.",
                flag=flag(field),
                names=missing,
            ),
            field,
        )
    return {name: listed[name] for name in names}


def plain(value: float | Fraction) -> float:
    """For JSON: 18 rather than 18.0."""
    return int(value) if value == int(value) else float(value)
