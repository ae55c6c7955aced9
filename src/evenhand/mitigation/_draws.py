"""The lottery: a person's draw depends on their id and the seed, and on nothing else."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from hashlib import sha256

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables import clean_value

_IN_THOUSANDS = re.compile(r"[1-9]\d{0,2}([,. '])\d{3}(\1\d{3})*")
#: As Spark, R and a database's decimals write a whole number.
_AS_A_NUMBER = re.compile(r"[1-9][.,][0-9]+[eE]\+?[0-9]{1,2}|[0-9]{4,}[.,]000")
#: Kept as text for a spreadsheet, or shown by one with two decimals.
_WRAPPED = re.compile(r"""="([^"]+)"|'([0-9]+)|([0-9][0-9,. ']*[0-9])[.,]00|([0-9]+)[.]""")
#: SQL Server writes one in capitals, and Windows in braces.
_UUID = re.compile(r"\{?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})}?", re.IGNORECASE)
#: A workbook holds the digits alone, and shows them as a telephone or social security number.
_DIALLED = re.compile(r"\+\d+|\(?\d{3,}\)?([- ]\d{2,})+")
_THREE_DECIMALS = re.compile(r"[0-9]+[.,]000")


def have_three_decimals(ids: Sequence[str], column: str) -> bool:
    """Alone, 389.000 may be in thousands. Beside 1600.000 it is not."""
    if not (ids and all(map(_THREE_DECIMALS.fullmatch, ids))):
        return False
    if max(map(len, ids)) <= len("999.000"):
        problem = msg(
            "The ids in {column:q}, such as {value:q}, could have decimals or thousands, and the lot would differ. "
            "Write them as plain digits.",
            column=column,
            value=ids[0],
        )
        raise InputError(problem, "id")
    return True


def without_decimals(text: str) -> str:
    return text[:-4] if _THREE_DECIMALS.fullmatch(text) else text


def _plain_id(text: str) -> str:
    text = clean_value(text)
    if wrapped := _WRAPPED.fullmatch(text):
        text = clean_value(wrapped[wrapped.lastindex or 0])
    if uuid := _UUID.fullmatch(text):
        return uuid[1].lower()
    if _AS_A_NUMBER.fullmatch(text) and (number := Fraction(text.replace(",", "."))).denominator == 1:
        return str(number)
    if text.isdecimal() or _DIALLED.fullmatch(text):
        return re.sub(r"\D", "", text).lstrip("0") or "0"
    return text.replace(grouped[1], "") if (grouped := _IN_THOUSANDS.fullmatch(text)) else text


#: How each recipe spells an id. A policy names its own, so that its draws can never change unnoticed.
RECIPES: dict[str, Callable[[str], str]] = {"sha256/1": str, "sha256/2": _plain_id}
FIRST_RECIPE, RECIPE = RECIPES


def draws(ids: Iterable[str], seed: int, recipe: str = RECIPE) -> Floats:
    """A number in [0, 1) for each id: the first 48 bits of the SHA-256 of ``<seed>:<id>`` in UTF-8, over 2^48.

    A person gets the positive decision when their draw is below their probability. The second recipe reads the id
    1.0 as 1, since one empty cell makes pandas write a column of whole numbers so, 10,001 as 10001, and 007 as 7,
    since a spreadsheet may drop such zeros, or hold them only in a cell's format.
    """
    digests = (
        sha256(f"{seed}:{person}".encode(errors="surrogatepass")).digest() for person in map(RECIPES[recipe], ids)
    )
    return np.array([int.from_bytes(digest[:6]) for digest in digests], dtype=np.float64) / 2**48
