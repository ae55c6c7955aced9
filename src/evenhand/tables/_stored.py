"""Checking a document that users store and may edit by hand: a plan, a policy, a scorecard or a count table."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from numbers import Real
from typing import Any, Self

from evenhand.errors import InputError, suggestion
from evenhand.i18n import Message, msg
from evenhand.tables._exact import as_exact

_LARGEST = 1e300


def stored_version(document: Any, kind: str, newest: int) -> int | None:
    """The version in a document's ``format``, or None if it is not of this kind. A newer one is refused."""
    found = document.get("format") if isinstance(document, Mapping) else None
    if not (match := re.fullmatch(rf"evenhand\.{kind}/([1-9][0-9]{{0,8}})", str(found))):
        return None
    if int(match[1]) > newest:
        raise InputError(msg("The format {format:q} needs a newer Evenhand. Upgrade it.", format=found))
    return int(match[1])


@dataclass(frozen=True)
class Stored:
    """One table of a document, which knows where it is. A key that it should not have is refused at once."""

    entries: Mapping[str, Any]
    #: The keys that it may have, or None where users choose them.
    keys: Collection[str] | None
    #: Such as "the policy", or None if the caller names the document.
    place: Message | None = None
    #: The keyword that gave the document.
    field: str | None = None
    #: What comes before its keys in a message, such as ``rules[0].``.
    path: str = ""
    #: What to say of an unknown key, in place of offering the nearest.
    advise: Callable[[str], Message | None] = lambda _: None

    def __post_init__(self) -> None:
        if not isinstance(self.entries, Mapping):
            raise self.error(msg("Expected keys and values, such as {keys:q}.", keys=list(self.keys or ())[:3]))
        for key in self.entries:
            if self.keys is not None and key not in self.keys:
                advice = self.advise(key) or suggestion(str(key), self.keys)
                raise self.error(msg("The key {key:q} is not known. {advice}", key=self.path + str(key), advice=advice))

    def __contains__(self, key: str) -> bool:
        return self.entries.get(key) is not None

    def error(self, problem: Message) -> InputError:
        placed = msg("In {place}: {problem}", place=self.place, problem=problem) if self.place else problem
        return InputError(placed, self.field)

    def fault(self, key: str, expected: Message) -> InputError:
        return self.error(msg("{key:q} must be {expected}.", key=self.path + key, expected=expected))

    def require(self, key: str, holds: object) -> None:
        if not holds:
            problem = msg("{key:q} is missing or damaged. Correct it, or make the file again.", key=self.path + key)
            raise self.error(problem)

    def one_of(self, *keys: str) -> str:
        given = [key for key in keys if key in self.entries]
        if len(given) != 1:
            raise self.error(msg("Give exactly one of {keys:or}.", keys=keys))
        return given[0]

    def get(self, key: str, *kinds: type | None) -> Any:
        """A value of exactly one of these types. With None among them it may be null, but not absent."""
        value = self.entries.get(key)
        self.require(key, key in self.entries and (type(value) if key in self else None) in kinds)
        return value

    def choice(self, key: str, choices: Collection[str]) -> Any:
        self.require(key, self.get(key, str) in choices)
        return self.entries[key]

    def number(self, key: str, low: float = -_LARGEST, high: float = _LARGEST) -> float:
        self.require(key, low <= self.get(key, int, float) <= high)
        return float(self.entries[key])

    def exact(self, key: str, largest: float) -> Fraction:
        given = self.entries.get(key)
        if isinstance(given, Real | Decimal) and not isinstance(given, bool):
            with suppress(InputError):
                if abs(number := as_exact(given, digits=400)) < largest:
                    return number
        raise self.fault(key, msg("a number such as 12 or 0.5, without quotes"))

    def items(self, key: str, *kinds: type | None, least: int = 0) -> tuple[Any, ...]:
        found = tuple(self.get(key, list, tuple))
        typed = not kinds or all((None if item is None else type(item)) in kinds for item in found)
        self.require(key, typed and len(found) >= least)
        return found

    def ascending(self, key: str, least: int = 0) -> tuple[float, ...]:
        edges = self.items(key, int, float, least=least)
        self.require(key, all(low < high for low, high in pairwise([-_LARGEST, *edges, _LARGEST])))
        return tuple(map(float, edges))

    def part(self, key: str, keys: Collection[str] | None) -> Self:
        return type(self)(self.get(key, dict), keys, self.place, self.field, f"{self.path}{key}.")

    def parts(self, key: str, keys: Collection[str], least: int = 0) -> list[Self]:
        items = enumerate(self.items(key, dict, least=least))
        return [type(self)(item, keys, self.place, self.field, f"{self.path}{key}[{at}].") for at, item in items]
