"""A header in two rows: “Hired” merged over “2023” and “2024”, or “Property (£000)” over “House” and “Field”."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import zip_longest

from evenhand.tables._currencies import shown_unit, with_scale
from evenhand.tables._folding import clean, fold, positions
from evenhand.tables._numbers import is_number

#: The upper heading and the lower one of a column.
Pair = tuple[str, str]

_BEARS_ON_FIGURES = re.compile(
    r"000s?|%|\b(daily|weekly|fortnightly|monthly|yearly|annual|günlük|haftalik|aylik|yillik|thousands|millions"
    r"|debts?|liabilities|borçlar)\b"
)
_IN_PERCENT = re.compile(r"%|per ?cent|yüzde|oran|\b(rate|pct|share)\b|000|thousands")
_YEAR = re.compile(r"(19|20)\d\d([/-]\d\d(\d\d)?)?")
_OF_THEM_ALL = re.compile(r"(all )?(times?|values|amounts|figures|costs) (are )?in |.* cinsinden", re.IGNORECASE)
_ONLY_A_VALUE = re.compile(r"value|valuation|bid|offer|değer|teklif")


def with_row_below(
    upper: Sequence[str], lower: Sequence[str], beneath: Sequence[Sequence[str]], names: Sequence[str]
) -> tuple[str, ...] | None:
    """The header, if ``lower`` is no person: it fills only the columns of merged headings, or gives units or a year."""
    pairs = _pairs(upper, lower)
    spread = {at for at in range(1, len(pairs)) if not pairs[at][0] and pairs[at][1] and pairs[at - 1][1]}
    alone = {at: pair for at, pair in enumerate(pairs) if at not in spread and at + 1 not in spread and any(pair)}
    glosses = [under for _, under in alone.values() if under]
    is_one_year = len(glosses) > 1 and len(set(glosses)) == 1 and bool(_YEAR.fullmatch(glosses[0]))
    if len(glosses) == len(alone) or not any(map(all, pairs)) or not (is_one_year or all(map(is_unit, glosses))):
        return None
    # “N” and “Min” are also an answer and a name, so a bare word is a unit only above numbers.
    worded = (at for at, (_, under) in alone.items() if under.isalpha())
    if not all(any(is_number(cell) for row in beneath for cell in row[at : at + 1]) for at in worded):
        return None
    header = list(_joined(pairs, names))
    for at, (over, under) in alone.items():
        if over and under and not (names and positions(f"{over} {under}", names)):
            is_aside = is_one_year or (names and not (_IN_PERCENT.search(fold(under)) or with_scale(None, under)))
            header[at] = over if is_aside else f"{over} ({under.strip('()[]')})"
    return tuple(header)


def with_index_names(upper: Sequence[str], lower: Sequence[str]) -> tuple[str, ...]:
    """pandas writes the names of an index beneath the rest of the header, and nothing beside them."""
    pairs = _pairs(upper, lower)
    is_index = not pairs[-1][1] and not any(is_number(under) for _, under in pairs)
    return tuple(under or over for over, under in pairs) if is_index else ()


def with_row_above(upper: Sequence[str], lower: Sequence[str], names: Sequence[str]) -> tuple[str, ...] | None:
    """The header, if the row above tells two columns apart or, where no ``names`` are asked for, gives some a unit.

    One heading over them all is a title, and so is a line such as “Flat 4, Monthly rent, 2400”.
    """
    pairs = _pairs(upper, lower)
    # The corner may hold a title, unless two blocks stand side by side.
    if [under for _, under in pairs].count(pairs[0][1]) == 1 or not pairs[0][1]:
        pairs[0] = "", clean(lower[0])
    overs = {over for over, under in pairs if over and under}
    if not overs or (len(overs) == 1 and all(pairs[1])):
        return None
    bare, joined = tuple(under or over for over, under in pairs), _joined(pairs, names)
    # One twin must not be left to answer to the name of both.
    twins = {name for name, times in Counter(bare).items() if name and times > 1}
    if not twins and _is_a_title(overs):
        return None
    return joined if joined != bare and twins.isdisjoint(joined) else None


def _is_a_title(cells: Collection[str]) -> bool:
    if len(cells) == 1 and any(map(_OF_THEM_ALL.match, cells)):
        return True
    figures = (cell for cell in cells if is_number(cell) and not _YEAR.fullmatch(cell))
    return any(cell.endswith(":") for cell in cells) or bool(re.search("[1-9]", "".join(figures)))


def is_unit(cell: str) -> bool:
    return not is_number(cell) and bool(
        re.fullmatch(r"[(\[]\D+(000s?)?[)\]]|[%nN]|[£$€₺]?'?000s?", cell) or shown_unit(cell)
    )


def _pairs(upper: Sequence[str], lower: Sequence[str]) -> list[Pair]:
    """A heading that is merged down both rows stands in each."""
    pairs = ((clean(over), clean(under)) for over, under in zip_longest(upper, lower, fillvalue=""))
    return [(over, "" if under == over else under) for over, under in pairs]


def _joined(pairs: Sequence[Pair], names: Sequence[str]) -> tuple[str, ...]:
    """Where a lower heading will do alone, it stays as the user would type it."""
    unders, header, over = Counter(under for _, under in pairs), [], ""
    for own, under in pairs:
        over = own or over if under else ""
        if not over:
            header.append(under or own)
        elif not names and _ONLY_A_VALUE.fullmatch(fold(under)):
            header.append(over)
        elif (
            unders[under] > 1
            or (_YEAR.fullmatch(under) and not positions(under, names))
            or positions(f"{over} {under}", names)
        ):
            header.append(f"{over} {under}")
        else:
            header.append(f"{under} ({unit})" if not names and (unit := _unit_in(over)) else under)
    return tuple(header)


def _unit_in(heading: str) -> str:
    """What a heading says of the figures beneath it, such as “£000”, “Hours” or “Liabilities”. Otherwise ""."""
    text = found[1] if (found := re.search(r"[(\[](.+)[)\]]$", heading)) else heading
    if re.search("[1-9]", text) and not re.search(r"\b1[,. ]?000s?\b", text):
        return ""
    has_unit = any(shown_unit(word) for word in re.findall(r"\w{2,}|[^\w ]", text)) or shown_unit(text)
    return text if has_unit or with_scale(None, text) or _BEARS_ON_FIGURES.search(fold(text)) else ""
