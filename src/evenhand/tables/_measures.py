"""A feature or control whose labels are really amounts: dates, durations, or numbers with a unit after them."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import compress, filterfalse
from typing import NamedTuple

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats
from evenhand.tables._date_measures import as_years, hours_on_a_placeholder
from evenhand.tables._dates import is_date
from evenhand.tables._durations import as_hours, in_minutes_and_in_hours, is_duration
from evenhand.tables._folding import fold, shapes, shorten, unaccented
from evenhand.tables._headings import names_a_code
from evenhand.tables._number_columns import parse_numbers
from evenhand.tables._numbers import Mark, is_number, reading
from evenhand.tables._values import FEW_VALUES, is_code, looks_missing

#: The hours of a day, with am and pm, are fewer than this.
_MANY = 30
#: A column is one of measures if this share of its values are, in so few units.
_MOSTLY, _FEW_UNITS = 0.9, 3
_GLANCE = 100
#: Exports write ="12.5" or '12.5, so that a spreadsheet keeps it as text. A code page may lose a ₺ or a £.
_MEASURE = re.compile(
    r"""(?:="|INTERVAL '|['?Łúฃ])?([^\w"']{0,3}\d(?:[\d.,' ]*\d)?)(?:' | ?)([^\W\d_][^\s\d"]{0,11}[23]?)?["?]?"""
)
#: Short, with five digits or more, and a mark that ids and codes seldom have.
_FIGURE = re.compile(r"(?=(?:\D*\d){5})(?=.*[:.,/#({]|\d{4}-\d\d-\d\d$)(?![^\W\d]+[-/]?\d[\w/-]*$)[^@]{,48}")
_OF_TIME = re.compile(
    r"^\w{1,2}[ -].*\b(19|20)\d\d$|^interval |^-?p(t|-?\d+[ymd])-?[\dt]"
    r"|\d ?((year|yr|mon(th)?|mth|week|wk|day|hour|hr|min(ute)?|sec(ond)?)s?|yil|sene|hafta|gun|saat|dakika)\b"
)
_NEIGHBOURS = ("en", "tr", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "pl", "cs", "hu", "ro", "el", "ru")
_MANY_FIGURES, _SHORT = 50, 60
_MULTIPLES = {"", "k", "m", "b"}


class Measures(NamedTuple):
    #: A number for each label, or NaN for one that looks missing, and for a stray word among dates.
    values: Floats
    note: Message


def as_measures(labels: Sequence[str], column: str, decimal: Mark | None, *, forced: bool = False) -> Measures | None:
    """None for real labels. Many amounts in several units are refused, since as labels they would lose their order.

    >>> as_measures(["72.5 kg", "80 kg"], "weight", None, forced=True).values.tolist()
    [72.5, 80.0]
    """
    if len(labels) <= FEW_VALUES and not forced:
        return None
    if (years := as_years(labels)) is not None:
        note = msg("Dates in {columns:q} were read as years: 2 July 2024 is 2024.5.", columns=[column])
        return Measures(years, note)
    hours = as_hours(labels)
    hours = hours_on_a_placeholder(labels) if hours is None else hours
    if hours is not None and all(map(looks_missing, compress(labels, np.isnan(hours)))):
        if both := in_minutes_and_in_hours(labels):
            raise _in_two_units(column, *both)
        return Measures(hours, msg("Times in {columns:q} were read as hours: 1:30 is 1.5.", columns=[column]))
    some = labels[:: 1 + len(labels) // _GLANCE]
    timed, bare = (list(filter(test, some)) for test in (is_duration, is_number))
    if timed and bare and len(labels) >= _MANY and len(timed) + len(bare) >= _MOSTLY * len(some):
        raise _in_two_units(column, timed[0], bare[0])
    if not any(map(_MEASURE.fullmatch, some)):
        return None
    filled = [label for label in labels if not looks_missing(label)]
    parts = {label: found for label in filled if (found := _MEASURE.fullmatch(label)) and is_number(found[1])}
    units = {label: fold(found[2] or "").rstrip(".").removesuffix("s") for label, found in parts.items()}
    usual = Counter(units.values())
    if len(parts) < _MOSTLY * len(filled) or all(map(is_number, parts)) or len(usual) > _FEW_UNITS:
        return None
    numbers = [found[1] for found in parts.values()]
    # Classes and seats are 9A and 9B.
    are_lettered = len(usual) > 1 and max(map(len, usual)) == 1 and not usual.keys() <= _MULTIPLES
    if any(map(is_code, numbers)) or (are_lettered and all(map(str.isdigit, numbers))):
        return None
    ((unit, _),) = usual.most_common(1)
    example = next(label for label in units if units[label] == unit)
    if odd := next((label for label in filled if units.get(label) != unit), None):
        if len(labels) < _MANY:
            return None
        raise _in_two_units(column, example, odd)
    place = msg("in the column {column:q}", column=column)
    values = dict(zip(parts, parse_numbers(numbers, lambda _: place, decimal=decimal, usual="point"), strict=True))
    note = msg("Values such as {value:q} in {column:q} were read as numbers.", value=shorten(example), column=column)
    return Measures(np.array([values.get(label, np.nan) for label in labels], float), note)


def unread_figures(labels: Sequence[str], column: str) -> InputError | None:
    """Many labels that look like dates, times or amounts, in a form that no reader here knows."""
    if len(labels) <= _MANY_FIGURES or names_a_code(column):
        return None
    some = labels[:: 1 + len(labels) // _GLANCE]
    # For numbers such as 17.500, the remedy is --decimal.
    if all(reading(label).is_ambiguous for label in some):
        return None
    if sum(bool(_FIGURE.fullmatch(label) or _speaks_of_time(label)) for label in some) < _MOSTLY * len(some):
        return None
    word = next((label for label in labels if not (any(map(str.isdigit, label)) or looks_missing(label))), None)
    forms = Counter(form for label in labels for form in shapes([label]))
    oddest = min(
        filterfalse(looks_missing, labels),
        key=lambda label: (is_date(label), sum(forms[form] for form in shapes([label]))),
    )
    problem = msg(
        "The column {column:q} seems to hold dates, times or amounts, but {value:q} cannot be read as one, so each "
        "would be a category. Write them like 2024-01-31 or 12.5, and name a word for none with --missing.",
        column=column,
        value=shorten(word or oddest),
    )
    return InputError(problem)


def _speaks_of_time(label: str) -> bool:
    """Whether it is short, and has a figure beside a year, a unit of time, or a month in a language of Europe."""
    text = unaccented(label)
    if len(text) > _SHORT or not any(map(str.isdigit, text)):
        return False
    return bool(_OF_TIME.search(text)) or not _months_abroad().isdisjoint(re.findall(r"[^\W\d]+", text))


@cache
def _months_abroad() -> frozenset[str]:
    from babel.dates import get_month_names

    tables = (get_month_names(width, locale=lang) for lang in _NEIGHBOURS for width in ("wide", "abbreviated"))
    return frozenset(unaccented(name).rstrip(".") for names in tables for name in names.values()) | {"mrz"}


def _in_two_units(column: str, one: str, other: str) -> InputError:
    problem = msg(
        "The column {column:q} seems to hold amounts, but has both {value:q} and {other:q}. Write them as plain "
        "numbers in one unit, or leave the column out.",
        column=column,
        value=shorten(one),
        other=shorten(other),
    )
    return InputError(problem)
