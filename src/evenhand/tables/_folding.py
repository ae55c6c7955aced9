"""When two spellings are the same name."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from evenhand.errors import InputError, suggestion
from evenhand.i18n import msg

_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_ALIKE = str.maketrans("ıİ‘’“”‐–—−", "ii''\"\"----")
# Three zeros are left alone: 1.000 may be a thousand.
_WHOLE = re.compile(r"(-?[0-9]+)[.,](?:00?|0000+|0+[eE]\+00)|(0)[eE]-[0-9]+")
#: R writes 100000 as 1e+05. With more digits, or a capital E, it is an id that has been rounded.
_POWER = re.compile(r"-?[1-9](?:\.\d{1,3})?e\+(?:0\d|1[0-4])")
_SHOWN, _MOST_LISTED = 60, 8


def clean(text: str) -> str:
    """Text as it is shown: composed Unicode, no invisible characters, single spaces, and none at the ends."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_INVISIBLE))
    return " ".join(text.split())


def fold(text: str) -> str:
    """What is left of a name without spacing, case or Unicode form. The four Turkish i's are one letter.

    >>> fold(" HAYIR") == fold("hayır")
    True
    """
    if text.isascii():
        return " ".join(text.lower().split())
    plain = unicodedata.normalize("NFKC", clean(text)).translate(_ALIKE)
    return plain.casefold().replace("i\u0307", "i")


def unaccented(text: str) -> str:
    """Lower case without accents, so that ŞUBAT, Şubat and subat are one word."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.replace("ı", "i").replace("–", "-"))
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(text.lower().split())


def clean_value(text: str) -> str:
    """Like `clean`, and 1.0 is 1. Codes such as 01 are kept as written."""
    text = clean(text)
    if "e+" in text and _POWER.fullmatch(text) and float(text).is_integer():
        return f"{float(text):.0f}"
    return whole[1] or whole[2] if (whole := _WHOLE.fullmatch(text)) else text


def fold_value(text: str) -> str:
    """Like `fold`, and 1.0 is 1."""
    folded = fold(text)
    return clean_value(folded) if folded.endswith("0") or "e+" in folded or folded.startswith("0e-") else folded


def fold_label(text: str) -> str:
    """Like `fold_value`, and a closing full stop makes no other group."""
    folded = fold_value(text)
    return folded[:-1] if folded.endswith(".") and folded[-2:-1].isalnum() else folded


def shapes(cells: Iterable[str]) -> set[str]:
    """So that “90 min” is like “30 min”."""
    return {re.sub(r"\d+", "0", cell) for cell in set(cells) - {""}}


def wordless_shapes(cells: Iterable[str]) -> set[str]:
    """So that “3 Jan” is like “14 March”."""
    return shapes(re.sub(r"[^\W\d]+", "a", cell) for cell in cells)


def abridged(names: Sequence[str]) -> str:
    """Some names, or those at both ends of many. A column that does not belong is likeliest there."""
    return ", ".join(names if len(names) <= _MOST_LISTED else [*names[:4], "…", *names[-3:]])


def shorten(text: str) -> str:
    """A cell's text at a length that suits a message."""
    text = clean(text)
    return text if len(text) <= _SHOWN else text[: _SHOWN - 1] + "…"


def _loose(name: str) -> str:
    return re.sub(r"[ _-]+", " ", fold(name))


def positions(typed: str, header: Sequence[str]) -> list[int]:
    """Where a header holds a name. Failing that, where it does once spaces, hyphens and underscores are alike."""
    for form in (fold, _loose):
        wanted = form(typed)
        if found := [index for index, name in enumerate(header) if wanted and form(name) == wanted]:
            return found
    return []


def find_column(typed: str, header: Sequence[str], *, field: str | None = None) -> int:
    """The position of the column that a user means. A mistyped name is an error that offers the nearest."""
    if found := positions(typed, header):
        return found[0]
    if len(header) == 1 and fold(typed) in fold(header[0]) and re.search(r"[^\w ]", header[0]):
        raise InputError(
            msg(
                "The whole header is one cell: {text:q}. Name what separates the columns with --separator, or, if "
                "whole lines are in quotation marks, remove those.",
                text=shorten(header[0]),
            ),
            "separator",
        )
    advice = suggestion(typed, (shorten(name) for name in header if name))
    raise InputError(msg("There is no column {name:q}. {advice}", name=typed, advice=advice), field)


def find_label(typed: str, labels: Iterable[str], *, column: str, field: str | None = None) -> int:
    """The position of the value that a user means, among a column's labels. A mistyped one offers the nearest."""
    choices = list(labels)
    # The second form lets a band be typed as <=25.
    for form in (fold_label, lambda text: fold(text).replace("≤", "<=").replace(" ", "")):
        if (wanted := form(typed)) in (forms := list(map(form, choices))):
            return forms.index(wanted)
    raise no_value(column, typed, map(shorten, choices), field)


def no_value(column: str, typed: str, labels: Iterable[str], field: str | None) -> InputError:
    facts = {"column": column, "value": typed, "advice": suggestion(typed, labels)}
    return InputError(msg("The column {column:q} has no value {value:q}. {advice}", **facts), field)
