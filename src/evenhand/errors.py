"""The one error that users are meant to see."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from typing import TypeVar

from evenhand.i18n import Message, msg
from evenhand.spelling import Spelling, flag

Key = TypeVar("Key")
Found = TypeVar("Found")


class InputError(ValueError):
    """Bad input or usage. The message names the cause and the remedy.

    ``field`` is the keyword argument at fault, where one is, so that a form can show the error beside it. ``message``
    names options by their flags, and ``str`` by their keywords.
    """

    spelling = Spelling()

    def __init__(self, message: Message, field: str | None = None) -> None:
        super().__init__(message, field)
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return str(self.spelling.of(self.message))


def suggestion(typed: str, choices: Iterable[str]) -> Message:
    """A sentence that offers the choices nearest to a mistyped one, or else lists them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(typed.casefold(), by_folded, n=3):
        return msg("Did you mean {names:or}?", names=[by_folded[name] for name in nearest])
    return msg("Choose from {names:or}.", names=list(by_folded.values()))


def looked_up(key: Key, among: Mapping[Key, Found]) -> Found:
    """A part of a result, or a `KeyError` that offers the others."""
    if key not in among:
        raise KeyError(f"{key!r}. {suggestion(repr(key), map(repr, among))}")
    return among[key]


def check_choice(value: object, choices: Collection[str], field: str) -> None:
    """Refuse a keyword argument that is none of its choices."""
    if value not in choices:
        hint = suggestion(str(value), choices)
        raise InputError(msg("{flag} cannot be {value:q}. {hint}", flag=flag(field), value=value, hint=hint), field)
