"""The signs, codes and words that stand beside a sum of money."""

import re
import unicodedata
from functools import lru_cache

# Each spelling in lower case and without its full stop, under what it is compared as.
_SPELLINGS = {
    "$": "usd us$ dollar dollars dolar",
    "€": "eur euro euros avro",
    "£": "gbp pound pounds sterlin",
    "₺": "try tl lira",
    "¥": "jpy cny 円 元",
    "₹": "inr rs",
    "₽": "руб р",
    "₴": "грн",
    "₩": "원",
    "CHF": "chf fr sfr",
    "kr": "kr",
    "PLN": "zł",
    "CZK": "kč",
    "HUF": "Ft",
    "RON": "lei",
    "BGN": "лв",
    "RSD": "din дин",
    "IDR": "rp",
    "MYR": "RM",
    "BRL": "r$",
    "ZAR": "R",
    "PEN": "s/",
    "KES": "ksh",
}
_KNOWN = {spelling: unit for unit, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_MULTIPLES = ("k", "mn", "bn", "bin", "thousand", "million", "milyon")
_SCALE = re.compile(rf"(?<![^\W\d])({'|'.join(_MULTIPLES)}|pw|pcm)\b|(/ ?|\bper )[^\W\d]+", re.IGNORECASE)
_TIMES = {"h": ("h", "hr", "hrs", "hours", "sa", "saat"), "min": ("min", "mins", "minutes", "dk", "dakika")}


@lru_cache(maxsize=1024)
def currency(text: str) -> str | None:
    """What a currency is compared as, so that TL and ₺ are one. None if the text names none."""
    text = text.removesuffix(".")
    if known := _KNOWN.get(text) or _KNOWN.get(text.lower()):
        return known
    if text and unicodedata.category(text[-1]) == "Sc":
        return text if re.fullmatch(r"([A-Z][A-Za-z]{0,2})?.", text) else None
    if not re.fullmatch("[A-Z]{3}", text):
        return None
    from babel.numbers import is_currency

    return text if is_currency(text) else None


def shown_unit(text: str) -> str | None:
    """A currency or a unit of time. Either may stand only in a cell's format, and two of them cannot be added."""
    return currency(text) or next((unit for unit, words in _TIMES.items() if text.lower() in words), None)


def format_currency(code: str) -> str | None:
    """The currency or other unit in a spreadsheet's number format, such as ``[$€-2] #,##0`` or ``0 "TL"``."""
    # What follows _ or * only takes up room, and other brackets hold colours and locales.
    parts = re.findall(r'[_*].|\[\$([^]-]*)[^]]*]|\[[^]]*]|"([^"]*)"|((?:\\[^ ])+)|([^\w ])', code)
    shown = ["".join(part).replace("\\", "").strip() for part in parts]
    if any(sign == "%" for *_, sign in parts):
        return "%"
    # A comma after the digits divides by a thousand, so the cell holds the sum in full.
    words = "" if re.search(r"[0#],+(?![0#])", code) else " ".join(shown)
    words += " thousand" * any(re.fullmatch("[,.]000", text) for text in shown)
    return with_scale(next(filter(None, map(shown_unit, shown)), None), words)


def with_scale(unit: str | None, words: str) -> str | None:
    """With the multiple or the period that a format's words add: “£ k”, or “£ /week”."""
    scale = _SCALE.search(words)
    return f"{unit or ''} {scale[0].lower()}".strip() if scale else unit


def is_multiple(unit: str) -> bool:
    return unit.rpartition(" ")[2] in _MULTIPLES


def has_thousandths(unit: str) -> bool:
    """Whether sums in a currency have three decimals, as those in Kuwaiti dinars do."""
    if not re.fullmatch("[A-Z]{3}", unit):
        return False
    from babel.numbers import get_currency_precision

    return get_currency_precision(unit) >= 3
