"""The kinds of value that options take."""

import math
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal

from evenhand.errors import InputError, check_choice
from evenhand.i18n import Message, msg
from evenhand.spelling import flag

#: One name, or several.
Names = str | Sequence[str]
#: An amount that is kept exactly as it is written.
Number = int | float | str | Fraction | Decimal
#: A column's name, or its values.
Column = str | Collection[Any]
#: Several names, arrays, or a frame of them.
Columns = str | Collection[Any]
#: A `Column`, ``"COL=VALUE,VALUE"`` to name the values that mean yes, or ``{"COL": values}``.
YesNoColumn = str | Collection[Any]
#: ``"COL=TEXT"``, several such texts, or a mapping from columns.
ByColumn = str | Sequence[str] | Mapping[str, Any]


@dataclass(frozen=True)
class Kind:
    #: What the command line parses a flag's words to.
    typed: Any
    #: The annotation of its keyword argument.
    annotation: str
    #: Whether a plan may hold this value.
    stored: Callable[[Any], bool]
    #: From a value and its keyword to the value that the library works with, or an `InputError`.
    checked: Callable[[Any, str], Any] = lambda value, _: value
    choices: Collection[str] = ()
    #: The least and the most of a number.
    bounds: tuple[float, float] = (-math.inf, math.inf)
    #: Whether its word may start with a minus sign, though it is not one number.
    signed: bool = False


def several(given: Any) -> tuple[str, ...]:
    """The texts of a keyword argument that takes none, one or many."""
    if given is None:
        return ()
    many = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple("" if item is None else str(item) for item in (given if many else [given]))


def named_values(given: Any, bare: Any = None) -> list[tuple[str, Any]]:
    """Each column with its value, from a mapping or from ``COL=VALUE`` texts. ``bare`` is that of a lone ``COL``."""
    if isinstance(given, Mapping):
        return [(str(column), value) for column, value in given.items()]
    parts = (text.partition("=") for text in several(given))
    return [(column.strip(), value if equals else bare) for column, equals, value in parts]


def one_number(given: Any, keyword: str, *, endless: bool = False) -> float:
    """An option's value as a plain float."""
    try:
        # Through its text, so that a 32-bit 0.7 is 0.7.
        number = float(str(given)) if "/" not in str(given) else float(given)
    except (TypeError, ValueError):
        number = math.nan
    if not (math.isfinite(number) or (endless and number == math.inf)):
        raise InputError(
            msg("{flag} needs a number such as 0.5, not {value:q}.", flag=flag(keyword), value=str(given)), keyword
        )
    return number + 0.0


def _within(number: float, keyword: str, least: float, most: float, problem: Message | None) -> None:
    if least <= number <= most:
        return
    facts = {"flag": flag(keyword), "value": number}
    if number < least:
        raise InputError(problem or msg("{flag} must be at least {least}, not {value}.", least=least, **facts), keyword)
    raise InputError(problem or msg("{flag} must be at most {most}, not {value}.", most=most, **facts), keyword)


def number(
    least: float = -math.inf, most: float = math.inf, problem: Message | None = None, *, endless: bool = False
) -> Kind:
    """A number from ``least`` to ``most``, finite unless ``endless``. ``problem`` replaces the plain complaint."""

    def checked(value: Any, keyword: str) -> float:
        found = one_number(value, keyword, endless=endless)
        _within(found, keyword, least, most, problem)
        return found

    return Kind(float, "float", lambda value: type(value) in (int, float), checked, bounds=(least, most))


def whole(least: int = 0, most: float = math.inf, problem: Message | None = None) -> Kind:
    def checked(value: Any, keyword: str) -> int:
        try:
            found = int(value if isinstance(value, float) and value.is_integer() else str(value))
        except ValueError:
            raise InputError(
                msg("{flag} needs a whole number, not {value:q}.", flag=flag(keyword), value=str(value)), keyword
            ) from None
        _within(found, keyword, least, most, problem)
        return found

    return Kind(int, "int", lambda value: type(value) is int, checked)


def choice(*names: str) -> Kind:
    def checked(value: Any, keyword: str) -> Any:
        check_choice(value, names, keyword)
        return value

    return Kind(Literal[names], "str", _text, checked, names)


def choices(*names: str) -> Kind:
    """Any of these names, with hyphens or underscores. The flag is repeated for each."""

    def checked(value: Any, keyword: str) -> tuple[str, ...]:
        found = tuple(text.replace("-", "_") for text in several(value))
        for name in found:
            check_choice(name, names, keyword)
        return found

    return Kind(tuple[str, ...], "str | Sequence[str]", _texts, checked, names)


def _switch(value: Any, keyword: str) -> bool:
    # Any text is true to Python, "no" included.
    if value not in (True, False):
        raise InputError(msg("{flag} is true or false, not {value:q}.", flag=flag(keyword), value=str(value)), keyword)
    return bool(value)


def _path(value: Any, keyword: str) -> Any:
    if not isinstance(value, str | os.PathLike):
        raise InputError(msg("{flag} takes the name of a file.", flag=flag(keyword)), keyword)
    return value


def _text(value: Any) -> bool:
    return isinstance(value, str)


def _texts(value: Any) -> bool:
    return _text(value) or (isinstance(value, list) and all(map(_text, value)))


def _values(value: Any) -> bool:
    return all(isinstance(item, str | int | float) for item in (value if isinstance(value, list) else [value]))


def _by_column(value: Any) -> bool:
    return _texts(value) or (isinstance(value, dict) and all(_values(v) or isinstance(v, dict) for v in value.values()))


#: The ``most`` of a number that must stay below 1.
BELOW_ONE = math.nextafter(1, 0)

SWITCH = Kind(bool, "bool", lambda value: isinstance(value, bool), _switch)
SECONDS = number(0, endless=True)
TEXT = Kind(str, "str", _text)
TEXTS = Kind(tuple[str, ...], "str | Sequence[str]", _texts)
VALUES = Kind(tuple[str, ...], "Any", _values)
#: ``COL=VALUE,...`` for each of several columns, or a mapping from columns.
BY_COLUMN = Kind(tuple[str, ...], "ByColumn", _by_column)
PATH = Kind(Path, "PathLike", _text, _path)
#: One word in the terminal. In Python also a frame, a mapping or an exact number, which the option's reader checks.
ANY = Kind(str, "Any", _text)
#: A column's name, several, and a column with its values that mean yes. In Python each may be the values themselves.
COLUMN = Kind(str, "Column", _text)
COLUMNS = Kind(tuple[str, ...], "Columns", _texts)
YES_NO = Kind(str, "YesNoColumn", _by_column)
