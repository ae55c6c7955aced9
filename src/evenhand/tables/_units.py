"""Amounts in several units, where another column says which: a currency, or a period such as an hour or a year."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import permutations

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats, Mask
from evenhand.tables._currencies import currency
from evenhand.tables._engines.part import FEW_PARTS, Part
from evenhand.tables._engines.query import Entries, Number, Query, Resolution, Text, rounded
from evenhand.tables._folding import positions, shorten
from evenhand.tables._headings import heading_words
from evenhand.tables._scan import Scan
from evenhand.tables._spec import CountSpec

#: By the working hours in each.
_PERIODS = {
    1: "hour(ly)?|hrs?|h|saat(lik)?",
    8: "day|daily|diem|gün(lük)?|gunluk|yevmiye",
    40: "week(ly)?|wk|hafta(lik)?",
    80: "bi ?weekly|fortnight(ly)?|semi ?monthly",
    173: "month(ly)?|mo|pcm|ay(lik)?",
    520: "quarter(ly)?",
    2080: "year(ly)?|yr|annual(ly|i[sz]ed)?|annum|p ?a|[ays]|salar(y|ied)|yil(lik)?|senelik",
}
_PERIOD = r"(?:(?:paid|per|an?) )*(?:{})(?: (?:rate|pay|paid|wage|salary|basis|ücret(?:li)?|maaş|başina))?"
#: A column of units has few values, and this share of its filled cells name one.
_MOST_UNITS, _NAMING = 200, 0.8
#: So many times apart are two medians in different currencies, and at least so many in different periods.
_CURRENCIES_APART, _PERIODS_APART = 2, 2.5
#: Jobs and countries seldom set pay this far apart. A smaller gap needs so many rows on each side.
_FAR_APART, _FEWEST = 20, 3
_GLANCE = 1000
#: Amounts are compared by so many leading bits.
_BITS = 8
_CURRENCY = re.compile(r"\b(currency|ccy|curr?|para birimi|döviz( cinsi| türü)?)( code| kodu)?$")
_MONEY = re.compile(
    r"\b(salar(y|ies)|pay(ment)?|wages?|income|earnings|comp(ensation)?|bonus|amount|price|cost|fee|premium|loan|limit"
    r"|balance|rent|maaşi?|ücreti?|tutari?|fiyati?|geliri?|primi?)\b"
)
#: With these, a sum of money has been made comparable, or the column is no sum at all.
_COMPARABLE = re.compile(
    r"convert|equiv|normali[sz]|standardi[sz]|\b(ppp|fx|reporting|common|ratio|pct|percent\w*|share|index|grade|band"
    r"|score|rank|term|days|months|oran\w*|yüzde\w*|karşiliği)\b"
)


def _hours(label: str) -> int | None:
    words = heading_words(label[:100])
    return next((hours for hours, names in _PERIODS.items() if re.fullmatch(_PERIOD.format(names), words)), None)


_READERS: tuple[Callable[[str], str | int | None], ...] = (currency, _hours)


def unit_columns(parts: Sequence[Part], spec: CountSpec) -> list[str]:
    """The columns whose first cells name a unit, or whose heading promises one."""
    found: dict[str, None] = {}
    for part in parts[:FEW_PARTS] if spec.amounts else ():
        amounts = set(map(part.index, spec.amounts))
        columns = part.worded(at for at, name in enumerate(part.header) if name and part.index(name) == at)
        columns = [at for at in columns if at not in amounts]
        for at, labels in zip(columns, part.usual_labels(columns, _GLANCE) if columns else (), strict=True):
            filled = Counter({label: rows for label, rows in labels.items() if label.strip()})
            if _CURRENCY.search(heading_words(part.header[at])) or any(_units(filled, each) for each in _READERS):
                found[part.header[at]] = None
    return list(found)


def watched(parts: Sequence[Part], columns: Sequence[str]) -> list[Text]:
    """Counted with the rest, they show a second unit anywhere in the table at no further pass."""
    return [Text(name) for name in columns if all(positions(name, part.header) for part in parts)]


def mixed_units(scan: Scan, cells: Entries, columns: Sequence[str]) -> Iterator[InputError]:
    """A doubt for each column that names several units, if the amounts seem to be in them.

    The files are taken together, since each may have a unit of its own.
    """
    for column in columns:
        if (key := Text(column)) in cells.texts:
            labels = cells.texts[key].take(cells.figures["kept"]).trimmed().labels
            if all(len({unit_of(label.strip()) for label in labels} - {None}) < 2 for unit_of in _READERS):
                continue
        amount = Number(scan.spec.amounts[0], "score")
        keys = dict.fromkeys([key, *(Text(choice.column) for choice in scan.spec.where)])
        binned = Scan([part for part in scan.parts if positions(column, part.header)], scan.spec, None)
        binned.query = Query(tuple(keys), (amount,), scan.query.missing, Resolution(bits=(_BITS,)))
        binned.score, binned.marks = amount, scan.marks
        bins = binned.tally()
        sizes = rounded(abs(bins.low[amount]), _BITS)
        names = bins.texts[key].relabel(str.strip)
        used = np.flatnonzero(bins.figures["kept"] & (sizes > 0) & names.test(bool))
        own = np.array(names.labels, object)[names.codes[used]]
        yield from _doubt(scan.name(amount.column), column, own, sizes[used], bins.figures["rows"][used])


def _units(filled: Counter[str], unit_of: Callable[[str], str | int | None]) -> Mapping[str, str | int]:
    """The unit of each label that names one, the commonest first. Nothing, unless most rows name one."""
    labels = sorted(filled, key=lambda label: (-filled[label], label)) if len(filled) <= _MOST_UNITS else []
    units = {label: unit for label in labels if (unit := unit_of(label.strip()))}
    return units if sum(filled[label] for label in units) >= _NAMING * filled.total() else {}


def _doubt(amount: str, column: str, cells: Sequence[str], sizes: Floats, rows: Floats) -> Iterator[InputError]:
    filled = Counter[str]()
    for cell, count in zip(cells, rows.tolist(), strict=True):
        filled[cell] += int(count)
    named = [*re.sub(r"salar\w+", "", heading_words(amount)).split(), *re.findall(r"[^\w\s]|[A-Z]{3}", amount)]
    for unit_of in _READERS:
        units = _units(filled, unit_of)
        labels = {unit: label for label, unit in reversed(list(units.items()))}
        within: dict[str | int, Mask] = {unit: np.array([units.get(cell) == unit for cell in cells]) for unit in labels}
        medians = {unit: _median(sizes[own], rows[own]) for unit, own in within.items()}
        # Beside “salary_usd”, a currency is more likely the one that it was converted from.
        converted = any(map(unit_of, named))
        certain = unit_of is currency and not converted and _is_its_currency(column, amount)
        for small, large in permutations(labels, 2):
            doubtful = converted or min(rows[within[small]].sum(), rows[within[large]].sum()) < _FEWEST
            if medians[large] >= medians[small] * (1 if certain else _telling_ratio(small, large, doubtful)):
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


def _is_its_currency(column: str, amount: str) -> bool:
    """As “currency” and “salary currency” are of a salary. An “original currency” is not, and a rating has none."""
    words = heading_words(amount)
    whose, headed = _CURRENCY.subn("", heading_words(column))
    is_money = bool(_MONEY.search(words)) and not _COMPARABLE.search(words) and "%" not in amount
    return bool(headed) and is_money and set(whose.split()) <= {*words.split(), "pay"}


def _median(sizes: Floats, rows: Floats) -> float:
    order = sizes.argsort()
    return float(sizes[order][rows[order].cumsum().searchsorted(rows.sum() / 2)])


def _telling_ratio(small: str | int, large: str | int, doubtful: bool) -> float:
    """How many times larger the amounts in one unit must be than those in another, to show that they are in it."""
    if isinstance(small, str) or isinstance(large, str):
        return _FAR_APART if doubtful else _CURRENCIES_APART
    if large < small:
        return np.inf
    # Those who are paid by the week may also earn less in a year, so it takes most of the periods' own ratio.
    return float(np.clip((large / small) ** 0.7, 2 * _PERIODS_APART if doubtful else _PERIODS_APART, _FAR_APART))


def _rough(size: float) -> float:
    return round(float(f"{size:.2g}")) if size >= 10 else float(f"{size:.2g}")
