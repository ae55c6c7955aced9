"""Amounts in several units, where another column says which: a currency, or a period such as an hour or a year."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables._currencies import currency
from evenhand.tables._folding import shorten
from evenhand.tables._headings import heading_words

#: By the working hours in each.
_PERIODS = {
    1: "hour(ly)?|hrs?|h|saat(lik)?",
    8: "day|daily|diem|gün(lük)?|gunluk|yevmiye",
    40: "week(ly)?|wk|hafta(lik)?",
    80: "bi ?weekly|fortnight(ly)?|semi ?monthly",
    173: "month(ly)?|mo|pcm|ay(lik)?",
    520: "quarter(ly)?",
    2080: "year(ly)?|yr|annual(ly|i[sz]ed)?|annum|p ?a|salar(y|ied)|yil(lik)?|senelik",
}
_PERIOD = r"(?:(?:paid|per|an?) )*(?:{})(?: (?:rate|pay|paid|wage|salary|basis|ücret(?:li)?|maaş|başina))?"
#: A column of units has few values, and this share of its filled cells name one.
_MOST_UNITS, _NAMING = 200, 0.8
#: So many times apart are two medians in different currencies, and at least so many in different periods.
_CURRENCIES_APART, _PERIODS_APART = 2, 2.5
#: Jobs and countries seldom set pay this far apart. A smaller gap needs so many rows on each side.
_FAR_APART, _FEWEST = 20, 3


def _hours(label: str) -> int | None:
    words = heading_words(label[:100])
    return next((hours for hours, names in _PERIODS.items() if re.fullmatch(_PERIOD.format(names), words)), None)


def may_name_units(cells: Sequence[str]) -> bool:
    labels = set(cells) - {""}
    return 1 < len(labels) <= _MOST_UNITS and any(currency(label) or _hours(label) for label in labels)


def mixed_units(amount: str, figures: Floats, column: str, cells: Sequence[str]) -> Iterator[InputError]:
    """A doubt, if the cells name units and the figures differ in scale by them."""
    filled = Counter(cell for cell, figure in zip(cells, figures, strict=True) if cell and figure)
    named = [*re.sub(r"salar\w+", "", heading_words(amount)).split(), *re.findall(r"[^\w\s]|[A-Z]{3}", amount)]
    readers: tuple[Callable[[str], str | int | None], ...] = (currency, _hours)
    for unit_of in readers:
        units = {label: unit for label, _ in filled.most_common() if (unit := unit_of(label))}
        if sum(filled[label] for label in units) < _NAMING * filled.total():
            continue
        labels = {unit: label for label, unit in reversed(units.items())}
        own = np.array([labels.get(units.get(cell, ""), "") for cell in cells])
        sizes = {unit: abs(figures[(own == label) & (figures != 0)]) for unit, label in labels.items()}
        medians = {unit: float(np.median(values)) for unit, values in sizes.items()}
        # Beside “salary_usd”, a currency is more likely the one that it was converted from.
        converted = any(map(unit_of, named))
        for small, large in permutations(sizes, 2):
            doubtful = converted or min(len(sizes[small]), len(sizes[large])) < _FEWEST
            if medians[large] >= medians[small] * _telling_ratio(small, large, doubtful):
                doubt = msg(
                    "The amounts in {amount:q} seem to be in different units, which {column:q} names: about {low} for "
                    "{one:q}, and {high} for {other:q}. Convert them to one unit, or keep one with --where {choice}.",
                    amount=amount,
                    column=column,
                    low=_rough(medians[small]),
                    one=shorten(labels[small]),
                    high=_rough(medians[large]),
                    other=shorten(labels[large]),
                    choice=f"{column}={labels[large]}",
                )
                yield InputError(doubt, "where")
                return


def _telling_ratio(small: str | int, large: str | int, doubtful: bool) -> float:
    """How many times larger the amounts in one unit must be than those in another, to show that they are in it."""
    if isinstance(small, str) or isinstance(large, str):
        return _FAR_APART if doubtful else _CURRENCIES_APART
    if large < small:
        return np.inf
    # Those who are paid by the week may also earn less in a year, so it takes most of the periods' own ratio.
    return float(np.clip((large / small) ** 0.7, 2 * _PERIODS_APART if doubtful else _PERIODS_APART, _FAR_APART))


def _rough(size: float) -> float:
    return round(size) if size >= 10 else round(size, 2)
