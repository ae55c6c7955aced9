"""A table of counts that is about to be read as one person a row."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import Part
from evenhand.tables._headings import heading_words, names_a_count, names_a_persons_id
from evenhand.tables._side_by_side import is_count
from evenhand.tables._spec import CountSpec

_GLANCE = 2000
#: What R and pandas write beside a tally's labels: the row's number, and its share of the whole.
_NO_LABEL = re.compile(r"|x|#|row ?(names?|number)?|index|unnamed 0|pct|percent(age)?|share|prop(ortion)?|yüzde|oran")


def forgotten_count(part: Part, spec: CountSpec, further: Iterable[str]) -> Iterator[InputError]:
    """``further`` are the columns that are used, beyond the spec's."""
    # No row of a Spark frame may reach the driver.
    if spec.count or spec.weight or spec.id or spec.side_by_side or not spec.independent or part.searchable == 0:
        return
    headed = [at for at, heading in enumerate(part.header) if names_a_count(heading)]
    if not headed or any(map(names_a_persons_id, part.header)):
        return
    used = set(map(part.index, [*spec.names, *further]))
    if not (unused := [at for at in headed if at not in used]):
        return
    head = part.head(_GLANCE) if isinstance(part, Memory) and part.head else part
    if not (rows := head.first(_GLANCE)):
        return
    columns = [[cell.strip() for cell in cells] for cells in zip(*rows, strict=True)]
    labels = {
        at: cells
        for at, cells in enumerate(columns)
        if at in used or not (at in unused or _NO_LABEL.fullmatch(heading_words(part.header[at])))
    }
    if not _label_cells(labels, set(map(part.index, spec.keys)), len(rows)):
        return
    for at in unused:
        counts = columns[at]
        if _are_counts(counts) and any(_is_split_by(one, labels, counts) for one in used):
            message = msg(
                "Each row seems to stand for the number of people in {column:q}, but would be read as one person. "
                "Add --count {column}.",
                column=part.header[at],
            )
            yield InputError(message, "count")
            return


def _label_cells(labels: dict[int, list[str]], keys: set[int], rows: int) -> bool:
    """Whether no two rows are alike, though no column tells them apart by itself, as an id or a measure would."""
    telling = any(len(set(cells)) > max(2, 0.75 * rows) for at, cells in labels.items() if at not in keys)
    return not telling and len(set(zip(*labels.values(), strict=True))) == rows


def _are_counts(cells: Sequence[str]) -> bool:
    """Whole numbers that do not merely number the rows."""
    filled = [cell for cell in cells if cell]
    if not all(map(is_count, filled)):
        return False
    numbers = sorted(float(re.sub(r"\D", "", cell.removesuffix(".0"))) for cell in filled)
    return any(high - low != 1 for low, high in pairwise(numbers))


def _is_split_by(column: int, labels: dict[int, list[str]], counts: Sequence[str]) -> bool:
    """Whether many rows differ from another only in this column and their count. People with many traits do not."""
    others = [cells for at, cells in labels.items() if at != column] or [[""] * len(counts)]
    kinds = len(set(zip(*others, strict=True)))
    return kinds <= 0.75 * len(counts) and len(set(zip(*others, counts, strict=True))) > kinds
