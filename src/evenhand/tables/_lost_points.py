"""Numbers that a spreadsheet has opened under another country's custom: 0.392 became 392, or 1,101 became 1.101."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from statistics import median

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._formats.origin import Origin

_POINTED, _WHOLE = re.compile(r"[0-9]{1,3}[.,][0-9]+"), re.compile(r"[1-9][0-9]{1,5}")
_SERIAL, _YEAR = re.compile(r"[45][0-9]{4}"), 365
_MILLIONS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}(\1[0-9]{3})+")
_UNDER_A_THOUSAND = re.compile(r"[1-9][0-9]{0,2}([.,][0-9]{1,3})?")
_FEWEST_POINTED, _FEWEST_WHOLE, _FEWEST_HUNDREDS = 2, 15, 3


def lost_points(texts: Collection[str], column: str, origin: Origin) -> Iterator[InputError]:
    texts = {text.removesuffix(".0") for text in texts}
    yield from beside_millions_as_text(texts, origin)
    pointed, whole, decimals = _parted(texts)
    # No whole number then ends in 0, since 0.390 was written 0.39, and no other has three decimals.
    if 3 not in decimals and len(whole) >= _FEWEST_WHOLE and not any(text.endswith("0") for text in whole):
        yield from far_larger(pointed, list(map(float, whole)), column)
    yield from _thousands_made_decimals(pointed, whole, decimals, column, origin)
    yield from _decimals_made_days(texts, pointed, column)


def _decimals_made_days(texts: Collection[str], pointed: Collection[str], column: str) -> Iterator[InputError]:
    """22.42 has stayed as it was, and 12.02 has become a date, and then that date's number."""
    days = sorted(int(text) for text in texts if _SERIAL.fullmatch(text))
    is_one_year = len(days) >= _FEWEST_HUNDREDS and days[-1] - days[0] <= _YEAR
    if is_one_year and len(pointed) >= _FEWEST_HUNDREDS and max(map(_size, pointed)) < 100:
        message = msg(
            "The column {column:q} has {value:q} among small decimals. A spreadsheet has probably taken numbers for "
            "dates. Use the file from before it was opened there.",
            column=column,
            value=str(days[0]),
        )
        yield InputError(message)


def _parted(texts: Collection[str]) -> tuple[list[str], list[str], Counter[int]]:
    """The numbers with a mark, the whole ones, and how many of the first have each number of decimals."""
    pointed, whole = (sorted(filter(form.fullmatch, texts)) for form in (_POINTED, _WHOLE))
    return pointed, whole, Counter(len(re.split("[.,]", text)[1]) for text in pointed)


def thousands_made_decimals(texts: Collection[str], column: str, origin: Origin) -> Iterator[InputError]:
    return _thousands_made_decimals(*_parted({text.removesuffix(".0") for text in texts}), column, origin)


def _thousands_made_decimals(
    pointed: list[str], whole: list[str], decimals: Counter[int], column: str, origin: Origin
) -> Iterator[InputError]:
    if len(pointed) < _FEWEST_POINTED:
        return
    # Text that always has three digits after its mark may still be read as thousands.
    are_decimals = decimals.keys() != {3} or not origin.written(pointed)
    if (
        are_decimals
        and max(decimals) <= 3
        and _were_thousands(pointed, whole, has_three=3 * decimals[3] >= len(pointed))
    ):
        message = msg(
            "The column {column:q} has small numbers such as {value:q} beside whole ones such as {whole:q}. A "
            "spreadsheet has probably taken thousands for decimals. Use the file from before it was opened there.",
            column=column,
            value=max(pointed, key=len),
            whole=max(whole, key=int),
        )
        yield InputError(message)


def beside_millions_as_text(texts: Collection[str], origin: Origin) -> Iterator[InputError]:
    """A workbook that could not read 1.200.000 has read 450.000 as 450."""
    millions = origin.written(sorted(filter(_MILLIONS.fullmatch, texts))) if origin.from_spreadsheet else ()
    small = set(filter(_UNDER_A_THOUSAND.fullmatch, texts)) if millions else set()
    if real := small.difference(origin.written(list(small))):
        message = msg(
            "The workbook holds {text:q} as text, and {value:q} as a number, so it may have taken thousands for "
            "decimals. Type the numbers again, with no separators.",
            text=millions[0],
            value=min(real),
        )
        yield InputError(message)


def _were_thousands(pointed: Collection[str], whole: Collection[str], *, has_three: bool) -> bool:
    """What was under 1,000 has stayed whole, and towers over the rest."""
    small, hundreds = sorted(map(_size, pointed)), [int(text) for text in whole if len(text) > 2]
    if small[0] < 1 or len(hundreds) < _FEWEST_HUNDREDS or max(hundreds) >= 1000:
        return False
    if has_three:
        # A skewed measure has fractions among its hundreds too.
        is_skewed = 3 * sum(one > 100 for one in small) >= len(hundreds)
        return 2 * small[9 * len(small) // 10] < median(hundreds) and not is_skewed
    # Round sums must run on from the high hundreds, as prices of sweets and sofas do not.
    has_tens = any(len(text) == 2 for text in whole)
    return small[0] < 2 and small[-1] < 10 and max(hundreds) >= 700 and not has_tens


def _size(pointed: str) -> float:
    return float(pointed.replace(",", "."))


def far_larger(pointed: Collection[str], numbers: Collection[float], column: str) -> Iterator[InputError]:
    if min(len(pointed), len(numbers)) < _FEWEST_POINTED:
        return
    if median(numbers) > 100 * median(map(_size, pointed)) > 0:
        message = msg(
            "The column {column:q} has text such as {value:q} among far larger numbers. A spreadsheet has probably "
            "taken decimal points for thousands. Use the file from before it was opened there.",
            column=column,
            value=max(pointed),
        )
        yield InputError(message)
