"""A scorecard from its file, or from a mapping of the same shape."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.governance.reasons._scorecard import Band, Factor, Scorecard, Wording
from evenhand.i18n import LANGUAGES, msg
from evenhand.tables import Stored, fold_value, read_json, read_toml, stored_version

FORMAT = "evenhand.scorecard/1"
_LARGEST = 1e30
_CARD_KEYS = ("format", "name", "issuer", "appeal", "approve_at", "flag_at", "base", "logistic", "factor")
_FACTOR_KEYS = ("column", "name", "reason", "weight", "bands", "points", "if_empty", "average", "average_points")


def read_scorecard(source: PathLike | Mapping[str, Any]) -> Scorecard:
    """Read and check a TOML or JSON scorecard, or a mapping with the same keys."""
    document: Any = source
    if isinstance(source, str | os.PathLike):
        document = (read_json if Path(source).suffix.lower() == ".json" else read_toml)(source, exact=True)
    stored_version(document, "scorecard", 1)
    card = _Part(document, _CARD_KEYS, msg("the scorecard"), "scorecard")
    if card.entries.get("format", FORMAT) != FORMAT:
        raise card.fault("format", msg("the text {text:q}", text=FORMAT))
    how = card.one_of("approve_at", "flag_at")
    threshold, logistic = card.exact(how, _LARGEST), card.entries.get("logistic", False)
    if not isinstance(logistic, bool):
        raise card.fault("logistic", msg("true or false"))
    if logistic and not 0 < threshold < 1:
        raise card.fault(how, msg("a probability above 0 and below 1"))
    factors = [
        _factor(_Part(entries, _FACTOR_KEYS, msg("factor {number:d} of the scorecard", number=number), card.field))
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


class _Part(Stored):
    def optional(self, key: str) -> Fraction | None:
        return self.exact(key, _LARGEST) if key in self.entries else None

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
    part = replace(part, place=msg("the scorecard's factor {column:q}", column=column))
    kind = part.one_of("weight", "bands", "points")
    weight, average = part.optional("weight"), part.optional("average_points")
    if "average" in part.entries:
        part.one_of("average", "average_points")
        if weight is None:
            raise part.fault("average", msg("beside a weight; elsewhere, use average_points"))
        average = weight * part.exact("average", _LARGEST)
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
        band = _Part(entries, ("below", "up_to", "points"), place, factor.field)
        endless = number == len(listed) and set(entries) <= {"points"}
        edge = None if endless else band.one_of("below", "up_to")
        bands.append(
            Band(band.exact(edge, _LARGEST) if edge else None, edge == "up_to", band.exact("points", _LARGEST))
        )
    if any(low >= high for low, high in pairwise((band.top, band.closed) for band in bands if band.top is not None)):
        raise factor.fault("bands", msg("in ascending order"))
    return tuple(bands)


def _categories(factor: _Part) -> dict[str, Fraction]:
    given = factor.entries["points"]
    if not isinstance(given, Mapping) or not given or len({fold_value(str(text)) for text in given}) < len(given):
        raise factor.fault("points", msg("a table that lists each value once, with its points"))
    part = replace(factor, entries={str(text): points for text, points in given.items()}, keys=None)
    return {text: part.exact(text, _LARGEST) for text in part.entries}
