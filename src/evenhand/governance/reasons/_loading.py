"""A scorecard from its file, or from a mapping of the same shape."""

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from numbers import Real
from pathlib import Path
from typing import Any

from evenhand.errors import InputError, suggestion
from evenhand.files import PathLike
from evenhand.governance.reasons._scorecard import Band, Factor, Scorecard, Wording
from evenhand.i18n import LANGUAGES, Message, msg
from evenhand.tables import fold_value, read_json, read_toml

FORMAT = "evenhand.scorecard/1"
_LARGEST = 1e30
_CARD_KEYS = ("format", "name", "issuer", "appeal", "approve_at", "flag_at", "base", "logistic", "factor")
_FACTOR_KEYS = ("column", "name", "reason", "weight", "bands", "points", "if_empty", "average", "average_points")


def read_scorecard(source: PathLike | Mapping[str, Any]) -> Scorecard:
    """Read and check a TOML or JSON scorecard, or a mapping with the same keys."""
    document: Any = source
    if isinstance(source, str | os.PathLike):
        document = (read_json if Path(source).suffix.lower() == ".json" else read_toml)(source, exact=True)
    if isinstance(document, Mapping) and document.get("format", FORMAT) != FORMAT:
        message = msg(
            "The scorecard's format is {found:q}, and this version reads {known:q}. Correct it, or upgrade Evenhand.",
            found=document["format"],
            known=FORMAT,
        )
        raise InputError(message, "scorecard")
    card = _Part.of(document, msg("the scorecard"), _CARD_KEYS)
    how = card.one_of("approve_at", "flag_at")
    threshold, logistic = card.number(how), card.entries.get("logistic", False)
    if not isinstance(logistic, bool):
        raise card.fault("logistic", msg("true or false"))
    if logistic and not 0 < threshold < 1:
        raise card.fault(how, msg("a probability above 0 and below 1"))
    factors = [
        _factor(_Part.of(entries, msg("factor {number:d} of the scorecard", number=number), _FACTOR_KEYS))
        for number, entries in enumerate(card.several("factor"), 1)
    ]
    columns = [fold_value(factor.column) for factor in factors]
    for at, factor in enumerate(factors):
        if columns[at] in columns[:at]:
            raise InputError(msg("The scorecard scores {column:q} twice. Keep one.", column=factor.column), "scorecard")
    return Scorecard(
        factors=tuple(factors),
        base=card.optional("base") or Fraction(0),
        threshold=threshold,
        flags=how == "flag_at",
        logistic=logistic,
        name=card.wording("name"),
        issuer=card.wording("issuer"),
        appeal=card.wording("appeal"),
    )


def wording(given: Any) -> Wording | None:
    """A text, or a text for each language. None if it is neither, or is blank."""
    texts = given if isinstance(given, Mapping) else {LANGUAGES[0]: given}
    if texts and all(isinstance(text, str) and text.strip() for text in texts.values()):
        return Wording(tuple((str(lang), text.strip()) for lang, text in texts.items()))
    return None


@dataclass(frozen=True)
class _Part:
    """One table of the document, which knows where it is."""

    entries: Mapping[str, Any]
    place: Message

    @classmethod
    def of(cls, entries: Any, place: Message, keys: Sequence[str]) -> "_Part":
        if not isinstance(entries, Mapping):
            message = msg("Expected keys and values in {place}, such as {keys:q}.", place=place, keys=keys[:3])
            raise InputError(message, "scorecard")
        for key in entries:
            if key not in keys:
                hint = suggestion(str(key), keys)
                raise InputError(
                    msg("Unknown key {key:q} in {place}. {hint}", key=key, place=place, hint=hint), "scorecard"
                )
        return cls(entries, place)

    def fault(self, key: str, expected: Message) -> InputError:
        message = msg("In {place}, {key:q} must be {expected}.", place=self.place, key=key, expected=expected)
        return InputError(message, "scorecard")

    def one_of(self, *keys: str) -> str:
        given = [key for key in keys if key in self.entries]
        if len(given) != 1:
            raise InputError(
                msg("In {place}, give exactly one of {keys:or}.", place=self.place, keys=keys), "scorecard"
            )
        return given[0]

    def number(self, key: str) -> Fraction:
        given = self.entries.get(key)
        numeric = isinstance(given, Real | Decimal) and not isinstance(given, bool)
        size = abs(float(Decimal(given) if isinstance(given, int) else given)) if numeric else math.nan  # type: ignore[arg-type]
        if not size < _LARGEST:
            raise self.fault(key, msg("a number such as 12 or 0.5, without quotes"))
        # Through its text, so that 0.1 is a tenth.
        return Fraction(str(given)) if size else Fraction(0)

    def optional(self, key: str) -> Fraction | None:
        return self.number(key) if key in self.entries else None

    def wording(self, key: str) -> Wording | None:
        found = wording(self.entries.get(key))
        if found is None and key in self.entries:
            raise self.fault(key, msg("a text, or a text for each language"))
        return found

    def several(self, key: str) -> Sequence[Any]:
        given = self.entries.get(key)
        if not isinstance(given, list | tuple) or not given:
            raise self.fault(key, msg("a list of at least one entry"))
        return given


def _factor(part: _Part) -> Factor:
    column = part.entries.get("column")
    if not isinstance(column, str) or not column.strip():
        raise part.fault("column", msg("the name of a column"))
    part = _Part(part.entries, msg("the scorecard's factor {column:q}", column=column))
    kind = part.one_of("weight", "bands", "points")
    weight, average = part.optional("weight"), part.optional("average_points")
    if "average" in part.entries:
        part.one_of("average", "average_points")
        if weight is None:
            raise part.fault("average", msg("beside a weight; elsewhere, use average_points"))
        average = weight * part.number("average")
    return Factor(
        column=column.strip(),
        name=part.wording("name") or Wording(((LANGUAGES[0], column.strip()),)),
        reason=part.wording("reason"),
        weight=weight,
        bands=_bands(part) if kind == "bands" else (),
        categories=_categories(part) if kind == "points" else None,
        if_empty=part.optional("if_empty"),
        average_points=average,
    )


def _bands(factor: _Part) -> tuple[Band, ...]:
    listed, bands = factor.several("bands"), []
    for number, entries in enumerate(listed, 1):
        place = msg("band {number:d} of {factor}", number=number, factor=factor.place)
        band = _Part.of(entries, place, ("below", "up_to", "points"))
        endless = number == len(listed) and set(entries) <= {"points"}
        edge = None if endless else band.one_of("below", "up_to")
        bands.append(Band(band.number(edge) if edge else None, edge == "up_to", band.number("points")))
    if any(low >= high for low, high in pairwise((band.top, band.closed) for band in bands if band.top is not None)):
        raise factor.fault("bands", msg("in ascending order"))
    return tuple(bands)


def _categories(factor: _Part) -> dict[str, Fraction]:
    given = factor.entries["points"]
    if not isinstance(given, Mapping) or not given or len({fold_value(str(text)) for text in given}) < len(given):
        raise factor.fault("points", msg("a table that lists each value once, with its points"))
    part = _Part({str(text): points for text, points in given.items()}, factor.place)
    return {text: part.number(text) for text in part.entries}
