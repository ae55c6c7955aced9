"""Sentences that are written before their reader's language is known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Message:
    """A template and its values. ``str`` gives the English, which is also what JSON holds."""

    template: str
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)
    plural: str | None = None
    #: Rewrites the flags in the translated template, for a reader who is not at a terminal.
    spelling: Callable[[str], str] | None = None

    def __str__(self) -> str:
        from evenhand.i18n._translator import Translator

        return Translator("en")(self)


def msg(template: str, /, **values: Any) -> Message:
    """Mark a sentence for translation. The template must be a literal, so that it can be extracted."""
    return Message(template, values)


def msgn(singular: str, plural: str, n: int, /, **values: Any) -> Message:
    """Like `msg`, for a sentence whose form depends on the count ``{n}``."""
    return Message(singular, {"n": n, **values}, plural)
