"""Sentences and numbers in the reader's language."""

import datetime
import gettext
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal, localcontext
from fractions import Fraction
from functools import cache
from io import BytesIO
from itertools import chain
from numbers import Integral, Real
from pathlib import Path
from string import Formatter
from typing import Any, Literal, SupportsFloat, get_args

from evenhand.i18n._typed import with_arguments_quoted

Language = Literal["en", "tr"]
LANGUAGES: tuple[Language, ...] = get_args(Language)

_LONGEST_LIST = 20
_UNDEFINED = "–"
_TURKISH_MARKS = str.maketrans(",.", ".,")
_NAMED_PEOPLE = re.compile(r"(\{(\w+):q\}) people\b")
#: A final "s" would not do as the test: "Two or More Races" and "Swiss" name nobody.
_PLURAL_NOUN = re.compile(
    r"\b(women|men|people|children|(person|adult|senior|girl|boy|male|female|applicant|candidate|student|employee"
    r"|worker|citizen|immigrant|veteran|black|white|asian|hispanic|latino|american|caucasian|islander|other)s)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Message:
    """A sentence whose language is not yet known. ``str`` gives the English, which is also what JSON holds."""

    template: str
    values: Mapping[str, Any] = field(default_factory=dict, hash=False)
    plural: str | None = None
    #: Rewrites the flags in the translated template, for a reader who is not at a terminal.
    spelling: Callable[[str], str] | None = None

    def __str__(self) -> str:
        return Translator("en")(self)


def msg(template: str, /, **values: Any) -> Message:
    """Mark a sentence for translation. The template must be a literal, so that it can be extracted."""
    return Message(template, values)


def msgn(singular: str, plural: str, n: int, /, **values: Any) -> Message:
    """Like `msg`, for a sentence whose form depends on the count ``{n}``."""
    return Message(singular, {"n": n, **values}, plural)


@cache
def _translations(lang: str) -> gettext.NullTranslations:
    """Compiled on first use, so that a checkout and a wheel need no build step."""
    if lang == "en":
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    paths = sorted((Path(__file__).parent / lang).glob("*.po"))
    merged, *others = (pofile.read_po(BytesIO(path.read_bytes()), locale=lang) for path in paths)
    for entry in chain.from_iterable(others):
        if entry.id:
            merged[entry.id] = entry
    compiled = BytesIO()
    mofile.write_mo(compiled, merged)
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)


class Translator(Formatter):
    """Writes sentences and numbers in one language. By convention it is called ``t``."""

    def __init__(self, lang: str = "en") -> None:
        if lang not in LANGUAGES:
            raise ValueError(f"Unknown language {lang!r}. Choose from {', '.join(LANGUAGES)}.")
        self.lang = lang
        self._translations = _translations(lang)

    def __call__(self, text: str | Message, /, **values: Any) -> str:
        """Translate a literal template with its values, or a message. Never pass users' text as the template."""
        if not isinstance(text, Message):
            return self.vformat(with_arguments_quoted(self._translations.gettext(text), values), (), values)
        values = {**text.values, **values}
        if text.plural is None:
            template = self._translations.gettext(text.template)
        else:
            template = self._translations.ngettext(text.template, text.plural, int(values["n"]))
        template = text.spelling(template) if text.spelling else with_arguments_quoted(template, values)
        return self.vformat(template, (), values)

    def plural(self, singular: str, plural: str, n: int, /, **values: Any) -> str:
        """Translate a sentence whose form depends on the count ``{n}``."""
        return self(Message(singular, {"n": n, **values}, plural))

    def number(self, value: SupportsFloat | None, decimals: int | None = None) -> str:
        """A number with exactly ``decimals`` places, or with as many as it needs, up to six."""
        if value is None:
            return _UNDEFINED
        return self._written(value, decimals)

    def percent(self, share: SupportsFloat | None, decimals: int = 0) -> str:
        """A share as a percentage: 12.3% in English, %12,3 in Turkish."""
        if share is None:
            return _UNDEFINED
        return self._written(share, decimals, percent=True)

    def exact(self, value: Fraction | int) -> str:
        """An exact number: a short decimal where one exists (0.25), else a fraction (5/24), else "≈" and a decimal."""
        fraction = Fraction(value)
        if 10**6 % fraction.denominator == 0:
            return self.number(fraction)
        return str(fraction) if fraction.denominator < 10**4 else "≈" + self.number(fraction, 4)

    def p_value(self, p: float | None) -> str:
        """A p-value, without false precision."""
        return "< " + self.number(0.001, 3) if p is not None and p < 0.001 else self.number(p, 3)

    def date(self, day: datetime.date) -> str:
        """A date with the month in words, which nobody can misread."""
        from babel.dates import format_date

        return format_date(day, "d MMMM y", locale=self.lang)

    def join(
        self,
        items: Iterable[str],
        style: Literal["standard", "or"] = "standard",
        *,
        most: int = _LONGEST_LIST,
        kept: int | None = None,
    ) -> str:
        """ "a, b and c". Over ``most`` items are cut to that length, or to ``kept``, with how many more there are."""
        from babel.lists import format_list

        t, texts, kept = self, list(items), kept or most - 1
        if len(texts) > most:
            texts[kept:] = [t("{n} more", n=len(texts) - kept)]
        return format_list(texts, style=style, locale="en_GB" if self.lang == "en" else self.lang)

    def vformat(self, format_string: str, args: Sequence[Any], kwargs: Mapping[str, Any]) -> str:
        """A group's name that is itself a plural noun needs no "people" after it."""

        def named(found: re.Match[str]) -> str:
            return found[1] if _PLURAL_NOUN.search(str(kwargs[found[2]])) else found[0]

        return super().vformat(_NAMED_PEOPLE.sub(named, format_string), args, kwargs)

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, list | tuple):
            items = (self.format_field(item, "q" if format_spec == "or" else format_spec) for item in value)
            return self.join(items, "or" if format_spec == "or" else "standard")
        if isinstance(value, Message):
            return self(value)
        if format_spec == "q":
            return f"“{value}”"
        if format_spec.endswith(("%", "f")):
            write = self.percent if format_spec.endswith("%") else self.number
            return write(value, int(format_spec[1:-1]))
        if format_spec:
            return format(value, format_spec)
        if isinstance(value, Fraction):
            return self.exact(value)
        if isinstance(value, Real | Decimal):
            return self.number(value)
        return self.date(value) if isinstance(value, datetime.date) else str(value)

    def _written(self, value: SupportsFloat, decimals: int | None, *, percent: bool = False) -> str:
        # People round halves up, and exact results can have far more digits than a float.
        with localcontext(prec=400, rounding=ROUND_HALF_UP):
            if isinstance(value, Fraction):
                decimal = Decimal(value.numerator) / value.denominator
            else:
                decimal = Decimal(int(value) if isinstance(value, Integral) else repr(float(value)))
            if decimal.is_nan():
                return _UNDEFINED
            if decimal.is_infinite():
                return "∞" if decimal > 0 else "−∞"
            size = abs(decimal) * (100 if percent else 1)
            text = f"{size:,.6f}".rstrip("0").rstrip(".") if decimals is None else f"{size:,.{decimals}f}"
        if self.lang == "tr":
            text = "%" * percent + text.translate(_TURKISH_MARKS)
        else:
            text += "%" * percent
        return "−" + text if decimal < 0 and any(digit in text for digit in "123456789") else text
