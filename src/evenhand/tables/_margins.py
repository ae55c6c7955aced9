"""Subtotals, highest bids and the like among the rows or columns of a small table of values.

A line is a row or a column: a name, and a figure for each line that crosses it. NaN is a cell with no number.
"""

import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats
from evenhand.tables._formats.layout import MAY_SUMMARISE, is_total, names_summary, sounds_total
from evenhand.tables._grid_totals import false_total
from evenhand.tables._headings import heading_words

Place = Callable[[int], Message]

#: So many figures of a line tell what it is.
GLANCE = 50
#: Among more lines than this, only those whose names raise the question are added up.
FEW_LINES = 200
#: Ranks and small points add up to one another by chance.
_LARGE = 100
#: The odds against chance that it takes to refuse a line whose name gives no hint, and one called Max.
_PAST_CHANCE, _PAST_NAMESAKE = 1000, 200
#: The same for the last line, where a total is to be expected.
_PAST_CHANCE_AT_THE_END = 100

_THE_WHOLE = (
    r"estate|inheritance|assets|property|goods|items|rooms|chores|tasks|heirs|people|family|tenants|students|worth"
    r"|(value|amount|bid|cost|point|score|rent|time|minute|hour|seat)s?|miras|tereke|mallar|mirasçilar|puan|kira|süre"
)
_SUBTOTAL = re.compile(
    r"\b(sub ?totals?|ara ?toplami?)\b|\b(totals?|toplami?)( value| \d+)?$"
    rf"|^(total|toplam)( (of|the|all|{_THE_WHOLE}))+$"
)
_EVERYTHING = re.compile(rf"(all|overall|tüm|tümü|hepsi|both|summe|gesamt)( (of|the|{_THE_WHOLE}))*")
_NO_NAME = re.compile(r"[-–—=+?*.Σ∑]+")
_TOTAL = re.compile(r"\b(totals?|toplami?)\b")
_OF_VALUES = re.compile(
    r" (bid|offer|value|valuation|price|cost|estimate|rank|score|teklif|değer|fiyat|bedel)(s|i|l[ae]r)?$"
)
_SUPERLATIVE = re.compile("top|best|winning|high|low|azami|asgari")
#: Alone, these may be people. In Turkish, the biggest and the smallest are the eldest and the youngest.
_NAMESAKE = re.compile("max|maks|min|en (büyük|küçük)")
_PRICE_LIST = re.compile(
    r"(\w+ ){0,4}(value|valuation|estimate|appraisal|quote)s?|(guide|\w+ s) price|probate|fmv|rrp|(sold|bought) for"
    r"|(the )?((real )?estate agent|realtor|valuer|auctioneer|surveyor|assessor)s?( s)?( \w+)?|emlakçi|eksper|bilirkişi"
    r"|((market|sale|asking|reserve|list|purchase|original) )?price|apprais\w+"
    r"|quantity|qty|insured( for)?|(original )?cost|diff(erence)?|frequency|how often|(times )?(per|a) (day|week|month)"
    r"|((room|floor) )?(size|area)( m2| sq ?(m|ft))?|m2|sq ?(m|ft)|miktar|fark|siklik|(haftada|ayda) kaç( kez| kere)?"
    r"|metrekare|büyüklük|yüzölçümü|year|weight|carats?|length|duration|seats|capacity|yil|ağirlik|kontenjan"
    r"|(places|spaces)( available)?|each|per head|sold at"
    r"|all|hours|minutes|example|sample|örnek|e g( \w+)*|reserve"
    r"|(\w+ ){1,2}(değeri|bedeli|fiyati|tahmini)|fiyat|rayiç( \w+)?|ekspertiz"
)


class Lines(NamedTuple):
    names: Sequence[str]
    #: Gives a row of figures for each name. Most large tables raise no question, and are spared the reading.
    read: Callable[[], Floats]
    place: Place


def namesakes(names: Sequence[str], read: Callable[[], Floats], *, ranks: bool = False) -> list[str]:
    """The people or goods that are only called like totals. Here a cell of words is infinite.

    With ``ranks`` the lines are places, and a third choice is no sum of a first and a second.
    """
    hinted = [at for at, name in enumerate(names) if _may_be_total(name)]
    written = read() if hinted else np.empty((0, 0))
    figures = np.nan_to_num(written, posinf=0)
    others = np.delete(figures, hinted, axis=0)

    def is_real(at: int) -> bool:
        words, line = np.isinf(written[at]).sum(), figures[at]
        if heading_words(names[at]) != "sum":
            is_rank = ranks and line.any() and line.max() <= len(names)
            return not is_total(names[at]) and bool(is_rank or words > np.isfinite(written[at]).sum())
        if words or not len(others) or not line.any():
            return True
        if len(others) == 1:
            return bool(line.max() < _LARGE or (line != others[0]).any())
        runs = _sums_beside(others, at - hinted.index(at), 2)
        # A sum that is out of date still stands well above every one of its parts.
        sizes = others.sum(axis=1)
        return bool(line.sum() <= sizes.max() + sizes.min() / 2 and not _agree(runs, written[at], 0.01).any())

    return [names[at] for at in hinted if is_real(at)]


def _may_be_total(name: str) -> bool:
    # A university has 30,000 names, and one search clears most.
    if name.isascii() and not re.search(MAY_SUMMARISE, name.lower()):
        return False
    return is_total(name) or sounds_total(name) or bool(_SUBTOTAL.search(heading_words(name)))


def only_sounds_total(name: str) -> bool:
    """As “Total Gym” does, and neither “Total” nor “Property subtotal”."""
    return sounds_total(name) and not is_total(name) and not _SUBTOTAL.search(heading_words(name))


def subtotals(
    names: Sequence[str],
    read: Callable[[], Floats],
    place: Place,
    real: Collection[str],
    summed: Collection[str] = (),
    *,
    closing: bool = False,
) -> list[int]:
    """The lines that are called subtotals and add up others. One that may be either a sum or an item is refused.

    A total that closes the table is among them only with ``closing``. Names that are ``real`` never are.
    Those that a workbook's formulas have ``summed`` need no odds against chance.
    """
    hinted = {at for at, name in enumerate(names) if _may_be_total(name) and name not in real}
    last = len(names) - 1
    left_to_the_grid = last in hinted and is_total(names[last]) and not closing
    if len(names) < 2 or (hinted <= ({last} if left_to_the_grid else set()) and not 2 < len(names) <= FEW_LINES):
        return []
    sums = _Sums(names, read(), place, hinted)
    found, unproven = sums.judged()
    if left_to_the_grid and found in ([], [last]) and not re.search("sub|ara", heading_words(names[last])):
        found, unproven = [], [at for at in unproven if at != last]
    # Beside other subtotals, “Total jewellery” is one too, even if it is out of date.
    for at in [at for at in sums.inner if at not in found] if found else unproven:
        sums.refuse_unproven(at, among_subtotals=bool(found))
    sums.check_lookalikes(found)
    sums.check_items(real, summed)
    is_closed = closing and sums.closes and (last in sums.plain or len(sums.items) > 2 or bool(found))
    return [*found, last] if is_closed else found


class _Sums:
    """The lines of a table, parted into items and those whose names speak of a total."""

    def __init__(self, names: Sequence[str], written: Floats, place: Place, hinted: set[int]) -> None:
        self.names, self.written, self.place = names, written, place
        self.figures, self.last = np.nan_to_num(written), len(names) - 1
        #: Called a total and nothing else.
        self.plain = {at for at in hinted if not only_sounds_total(names[at])}
        worded = self.plain | {at for at in hinted if _TOTAL.search(heading_words(names[at]))}
        self.items = np.array([at for at in range(len(names)) if at not in worded], dtype=int)
        whole = self.figures[self.items[self.items != self.last]].sum(axis=0)
        #: Whether the last line is the total of all the items.
        self.closes = self.last in hinted and bool(_agree(whole, written[self.last], 0.01))
        #: Those that may be subtotals.
        self.inner = sorted(worded - {self.last} if self.closes else worded)

    def judged(self) -> tuple[list[int], list[int]]:
        """The subtotals that add up, and those that should and do not."""
        verdicts = {at: self._adds_up(at) if at in self.plain else self._is_more_than_a_name(at) for at in self.inner}
        return [at for at in verdicts if verdicts[at]], [at for at in verdicts if verdicts[at] is False]

    def _beside(self, at: int, shortest: int) -> Floats:
        return _sums_beside(self.figures[self.items], int(self.items.searchsorted(at)), shortest)

    def _sums_any_run(self, at: int) -> bool:
        return _is_any_run(self.figures[self.items], self.figures[at])

    def _adds_up(self, at: int) -> bool:
        return bool(_agree(self._beside(at, 1), self.written[at], 0.01).any()) or self._sums_any_run(at)

    def _is_more_than_a_name(self, at: int) -> bool | None:
        """“Total Recall” may be a film, so it takes the grand total, or several large figures. None for an item."""
        line = self.figures[at]
        if not (line.any() and _agree(self._beside(at, 1 if self.closes else 2), line, 1e-4).any()):
            return False if line.max(initial=0) >= _LARGE and self._sums_any_run(at) else None
        if self.closes or (line >= _LARGE).sum() > 1:
            return True
        if np.count_nonzero(line) > 1:
            raise _may_be_sum(self.names[at], self.place(at))
        return None

    def refuse_unproven(self, at: int, *, among_subtotals: bool) -> None:
        if at not in self.plain and np.count_nonzero(self.figures[at]) > 1 and self._sums_any_run(at):
            raise _may_be_sum(self.names[at], self.place(at))
        if (at in self.plain or among_subtotals) and self.figures[self.items].any(axis=1).sum() > 1:
            raise false_total(self.names[at], self.place(at))

    def check_lookalikes(self, found: Sequence[int]) -> None:
        """“Total Gym” may add up and still be a good. Only another total that agrees shows that it is a sum."""
        closes = self.closes and self.figures[self.last].any() and (self.items != self.last).sum() > 1
        sums = [*found, self.last] if closes else found
        if len(sums) != 1 or (at := sums[0]) in self.plain:
            return
        if at != self.last or not _EVERYTHING.fullmatch(heading_words(self.names[at])):
            raise _may_be_sum(self.names[at], self.place(at))

    def check_items(self, real: Collection[str], summed: Collection[str]) -> None:
        """Refuse a sum whose name gives no hint."""
        if len(self.items) > FEW_LINES:
            return
        kept = [at for at in self.items if self.names[at] not in real and not (self.closes and at == self.last)]
        names, figures = [self.names[at] for at in kept], self.figures[kept]
        summed = {name for name in names if name in summed or _NO_NAME.fullmatch(name)}
        for at, parts in _runs_that_add_up(figures) if summed else ():
            if names[at] in summed and len(parts) > 1:
                raise _may_be_sum(names[at], self.place(kept[at]))
        _check_unnamed(names, figures, lambda at: self.place(kept[at]))
        if self.last in kept and _odds_of_a_total(figures) >= _PAST_CHANCE_AT_THE_END:
            raise _may_be_sum(names[-1], self.place(self.last))


class MayBeSumError(InputError):
    """A line adds up others, which may be chance."""

    name: str


def _may_be_sum(name: str, place: Message) -> InputError:
    error = MayBeSumError(
        msg(
            "{name:q} ({place}) is the sum of the others beside it, which would count twice. If it is a total, delete "
            "it. If it is not, add --insist.",
            name=name,
            place=place,
        )
    )
    error.name = name
    return error


def _agree(sums: Floats, line: Floats, within: float) -> np.ndarray:
    """Whether each of the sums is the line, in the cells that it fills. A sheet adds before it rounds."""
    return np.asarray((np.isnan(line) | (abs(sums - line) <= within * abs(line))).all(axis=-1))


def _sums_beside(items: Floats, gap: int, shortest: int) -> Floats:
    """The sums of the runs of items that end or start at a gap, as a subtotal stands under its items or over them."""
    before, after = items[:gap][::-1].cumsum(axis=0), items[gap:].cumsum(axis=0)
    return np.concatenate([before[shortest - 1 :], after[1:]])


def _is_any_run(items: Floats, line: Floats) -> bool:
    """Subtotals may also be gathered at the foot."""
    running = np.vstack([np.zeros_like(line), items.cumsum(axis=0)])
    ends = {tuple(sums): end for end, sums in enumerate(running.round(4).tolist())}
    return any(ends.get(tuple(sums), 0) > start + 1 for start, sums in enumerate((running + line).round(4).tolist()))


def _check_unnamed(names: Sequence[str], figures: Floats, place: Place) -> None:
    """Refuse “Real estate” under a house and a field, where the sums are past coincidence."""
    odds, suspects = 1.0, []
    for at, parts in _runs_that_add_up(figures):
        # Each proportion is evidence once, however many people share it.
        sums = {_in_lowest_terms(cells): cells.sum() for cells in parts.T if np.count_nonzero(cells) > 1}
        # Those who share out the same points may all give half to one good.
        if len(set(sums.values())) < 2 or min(sums.values()) < _LARGE:
            continue
        tries = 1 if sounds_total(names[at]) else (len(names) - 1) * (len(names) - 2)
        if (against := math.prod(map(sum, sums)) // tries) > 1:
            suspects.append(at)
            if (odds := odds * min(against, _PAST_CHANCE)) >= _PAST_CHANCE:
                raise _may_be_sum(names[suspects[0]], place(suspects[0]))


def _odds_of_a_total(figures: Floats) -> int:
    """Roughly, against the last line's being the sum of all the others by chance. 0 where it is not that sum."""
    parts, line = figures[:-1], figures[-1]
    if len(parts) < 2 or not _agree(parts.sum(axis=0), line, 1e-12):
        return 0
    # Those who share out 100 points may all give half to one good.
    if line.min() == line.max() and line[0] in (5, 50, 500):
        return 0
    # Each proportion is evidence once, however many people share it. A sum of n steps is hit one time in n.
    proportions = {tuple(sorted(_in_lowest_terms(cells[cells != 0]))) for cells in parts.T if cells.any()}
    # An item is seldom larger than several others together.
    return math.prod(map(sum, proportions)) * max(map(len, proportions), default=0) ** 2


def _runs_that_add_up(figures: Floats) -> Iterator[tuple[int, Floats]]:
    for at, line in enumerate(figures):
        for side in (figures[:at][::-1], figures[at + 1 :]):
            for length in np.flatnonzero(_agree(side.cumsum(axis=0), line, 1e-12))[:1]:
                yield at, side[: length + 1]


def _in_lowest_terms(figures: Floats) -> tuple[int, ...]:
    """Round numbers meet by chance as often as small ones do."""
    cents = [abs(round(100 * figure)) for figure in figures.tolist()]
    unit = math.gcd(*cents) or 1
    return tuple(amount // unit for amount in cents)


def check_no_fair_share(goods: Lines) -> None:
    """Refuse a last column that is each person's total over the number of people, as sealed bids are taught."""
    figures = np.nan_to_num(goods.read()) if 2 < len(goods.names) <= FEW_LINES else np.empty((0, 0))
    if not figures.size or len(set(line := figures[-1])) < 2 or line.min() < _LARGE:
        return
    if np.allclose(line, figures[:-1].sum(axis=0) / len(line), rtol=0, atol=1):
        message = msg(
            "{name:q} holds just each person's total, divided by {n}. If it is their fair share, delete it. If it "
            "is a good, add --insist.",
            name=goods.names[-1],
            n=len(line),
        )
        raise InputError(message)


def check_people(names: Sequence[str], place: Place) -> None:
    """Refuse a line that describes the goods, such as prices, sizes or highest bids. It would inherit."""
    for at in (*range(len(names))[:GLANCE], *range(len(names))[GLANCE:][-GLANCE:]):
        words = heading_words(names[at].partition("(")[0])
        stem = _OF_VALUES.sub("", words)
        summary = (names_summary(stem) and not _NAMESAKE.fullmatch(words)) or (
            stem != words and _SUPERLATIVE.fullmatch(stem)
        )
        if summary or _PRICE_LIST.fullmatch(words):
            raise not_a_person(names[at], place(at))


def not_a_person(name: str, place: Message) -> InputError:
    return InputError(
        msg("{name:q} ({place}) does not look like a person. Delete or rename it.", name=name, place=place)
    )


def _hints(words: str) -> bool:
    return names_summary(words) or any(names_summary(word) or _SUPERLATIVE.fullmatch(word) for word in words.split())


def check_statistics(names: Sequence[str], read: Callable[[], Floats], place: Place) -> None:
    """Max may be a person, but not if he has exactly the highest of the others' figures, throughout."""
    hinted = [at for at, name in enumerate(names) if _hints(heading_words(name))]
    figures = read() if hinted else np.empty((0, 0))
    # “Max” and “Min” may both be there, and either may be a person.
    for at, alone in product(hinted[:GLANCE], (True, False)):
        others = np.delete(figures, at if alone else hinted, axis=0)
        filled = ~np.isnan(figures[at]) & ~np.isnan(others).all(axis=0)
        others, line = others[:, filled], figures[at, filled]
        if not others.size:
            continue
        highest, lowest = np.nanmax(others, axis=0), np.nanmin(others, axis=0)
        extreme = any((line == end).all() for end in (highest, lowest))
        middle = (np.nanmean(others, axis=0), np.nanmedian(others, axis=0))
        if extreme or _agree(np.array(middle), line, 1e-3).any():
            # Where the others agree, so might anybody.
            differing = highest > lowest
            steps = _in_lowest_terms(np.concatenate([highest[differing], lowest[differing]]))[: differing.sum()]
            if len(steps) > 1 and math.prod(step + 1 for step in steps) >= _PAST_NAMESAKE:
                message = msg(
                    "{name:q} ({place}) holds just the highest, lowest or average of the others' numbers. If it sums "
                    "them up, delete it. If it does not, add --insist.",
                    name=names[at],
                    place=place(at),
                )
                raise InputError(message)
