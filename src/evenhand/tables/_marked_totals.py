"""Rows whose label sounds like a total, and whose figures bear that out."""

import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import compress

import numpy as np

from evenhand.stats import Floats, Mask, add_up, common_step
from evenhand.tables import limits
from evenhand.tables._formats.layout import is_total
from evenhand.tables._headings import heading_words
from evenhand.tables._number_columns import mark_for_sums
from evenhand.tables._numbers import as_float, reading

#: The most levels of totals, as from a cube of three columns.
_LEVELS = 7
#: How far a total may be above its parts. One that is published also holds the few whose own cells were withheld.
_WITHHELD, _ROUNDED = 0.02, 0.001
#: A sum of fewer round steps than this is met by chance.
_FEWEST_STEPS = 200
#: Up to so many labels are also tried one by one.
_FEW_LABELS = 5
_SAYS_TOTAL = "(.* )?((sub)?totals?|toplami?)"
#: These say “total” and no more, where “All Saints” and “Total Rewards” may be names.
_PLAIN = re.compile(rf"all|overall|both( sexes)?|tüm|tümü|hepsi|summe|gesamt|{_SAYS_TOTAL}|")


def marked_totals(
    columns: Sequence[Sequence[str]],
    marks: Mapping[int, Collection[str]],
    figures: Sequence[Floats],
    sizes: Floats,
    *,
    counted: bool,
    ids: Sequence[int] = (),
    exact: bool = False,
) -> Iterator[tuple[int, int]]:
    """Each column whose marked entries add up the others, with the first of them.

    An entry has ``sizes`` rows, which are of several people each if ``counted``. ``ids`` are the columns of ids.
    """
    written = [[cell if cell in labels else None for cell in columns[at]] for at, labels in marks.items()]
    for at, labels in marks.items():
        plain = {label for label in labels if is_total(label) or _PLAIN.fullmatch(heading_words(label))}
        # Beside real totals there may be a department that only sounds like one.
        alone = [{label} for label in sorted(labels) if label not in plain] if len(labels) <= _FEW_LABELS else []
        for chosen in dict.fromkeys(frozenset(some) for some in (labels, plain, *alone) if some):
            is_plain = not chosen.isdisjoint(plain)
            marked = np.array([cell in chosen for cell in columns[at]])
            kinds = len(set(compress(zip(*written, strict=True), marked)))
            # Beside subtotals there may be a grand total, and levels between. A total stands for two rows or more.
            fewest = math.ceil(2 * sizes[marked].sum() / max(1, sizes[~marked].sum()))
            above = 0 if exact else _WITHHELD if is_plain or counted else _ROUNDED
            for level in range(fewest, min(kinds, _LEVELS) + 1):
                adding = [one for one in figures if _adds_up(one[marked].sum(), level * one[~marked].sum(), above)]
                if adding and (
                    is_plain
                    or (
                        not any(_have_own_ids(columns[place], marked) for place in ids)
                        and _past_chance(columns, marked, adding, level, above)
                    )
                ):
                    yield at, int(marked.argmax())


def summands(cells: Sequence[str]) -> Floats:
    """A column's numbers, with 0 for any other cell."""
    distinct = set(cells)
    mark = mark_for_sums(distinct)
    values = {cell: as_float(reading(cell).under(mark) or "0") for cell in distinct}
    return np.array([values[cell] for cell in cells]).clip(-limits.MAGNITUDE, limits.MAGNITUDE)


def says_total(label: str) -> bool:
    """As “Sales Total” does, and neither “All” nor “Total Rewards”."""
    return bool(re.fullmatch(_SAYS_TOTAL, heading_words(label)))


def _adds_up(total: float, parts: float, above: float) -> bool:
    return parts > 0 and 1 - min(above, _ROUNDED) <= total / parts <= 1 + above


def _have_own_ids(cells: Sequence[str], marked: Mask) -> bool:
    """Whether the marked rows are people: each has an id, which is written as some of the others' are."""
    shapes = [re.sub(r"[^\W\d]+", "a", re.sub(r"\d+", "0", cell.strip())) for cell in cells]
    return all("0" in shape for shape in compress(shapes, marked)) and not set(compress(shapes, marked)).isdisjoint(
        compress(shapes, ~marked)
    )


def _past_chance(
    columns: Sequence[Sequence[str]], marked: Mask, adding: Sequence[Floats], level: int, above: float
) -> bool:
    """Whether more speaks for totals than one sum of round numbers. ``adding`` are the figures that add up."""
    values = adding[0]
    if len(adding) > 1 or values[~marked].sum() >= _FEWEST_STEPS * common_step(values):
        return True
    if values[marked].min() > 2 * values[~marked].max():
        return True
    for cells in columns:
        names, codes = np.unique([cell.strip() for cell in cells], return_inverse=True)
        # A total lacks what every person has, such as a group.
        if not names[0] and np.array_equal(codes == 0, marked):
            return True
        totals, parts = (add_up(codes, values * side, len(names)) for side in (marked, ~marked))
        # Or there is one for each group, and each adds up.
        if len(names) > 1 and all(_adds_up(one, level * own, above) for one, own in zip(totals, parts, strict=True)):
            return True
    return False
