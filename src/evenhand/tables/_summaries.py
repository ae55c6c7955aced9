"""Tables that were laid out to be read by people: with totals among the rows, or each label written once."""

from collections.abc import Collection, Iterable, Sequence
from itertools import chain, islice, pairwise

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables import limits
from evenhand.tables._engines.excerpt import Excerpt
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.sheet_parts import SheetPart, SmallSheet
from evenhand.tables._folding import fold_label, shorten
from evenhand.tables._formats.layout import Record, sounds_total
from evenhand.tables._numbers import as_float, proven_mark, reading
from evenhand.tables._spec import CountSpec
from evenhand.tables._unmarked_totals import first_total
from evenhand.tables._values import named_labels

_SAMPLE_ROWS = 1000
# A table of counts is far shorter than this.
_MOST_ROWS = 100_000


def check_layout(part: Part, spec: CountSpec) -> None:
    """Refuse rows that would count people twice, and empty cells that mean "as above"."""
    aggregated = bool(spec.count or spec.weight or spec.side_by_side)
    if isinstance(part, Excerpt) or (not part.has_lines and (not aggregated or _is_costly(part))):
        return
    labelling = [*spec.keys, *(choice.column for choice in (spec.decision, *spec.where) if choice)]
    # One reading may scan a part several times.
    if part.checked_for == (asked := (labelling, spec.where, aggregated)):
        return
    part.checked_for = asked
    is_small = isinstance(part, SmallSheet)
    first = [cells for _, cells in part.rows()] if is_small else part.first(_SAMPLE_ROWS)
    for at in map(part.index, labelling):
        _check_labels([cells[at].strip() for cells in first], part, at, aggregated)
    if is_small or aggregated:
        last = part.sheet.last_rows if isinstance(part, SheetPart) and not is_small else ()
        columns = [set(cells) for cells in zip(*chain(first, last), strict=True)]
        labelled = [at for at, cells in enumerate(columns) if _summing(cells)]
        rows = list(islice(part.rows(), None if is_small else _MOST_ROWS + 1)) if labelled else []
        if rows and (is_small or len(rows) <= _MOST_ROWS):
            _check_totals(_kept(rows, part, spec), labelled, part)
    # A table that is laid out to be read is short.
    if (spec.count or spec.side_by_side) and not spec.insist and len(first) < _SAMPLE_ROWS:
        _check_sums(_kept(list(part.rows() if part.has_lines else enumerate(first, 1)), part, spec), part, spec)


def _is_costly(part: Part) -> bool:
    """Whether even its first rows are far away, or need whole columns to be converted."""
    return part.searchable == 0 or (isinstance(part, Memory) and part.length > _MOST_ROWS)


def _summing(cells: Iterable[str]) -> set[str]:
    return {cell for cell in cells if not cell[-1:].isdigit() and sounds_total(cell)}


def _check_labels(cells: Sequence[str], part: Part, at: int, aggregated: bool) -> None:
    """A pivot starts with a label, never writes one twice running, and leaves a gap under most."""
    labels = [cell for cell in cells if cell]
    gaps = sum(bool(cell) and not below for cell, below in pairwise(cells))
    if (
        gaps < 2
        or not cells[0]
        or 2 * gaps <= len(labels)
        or any(cell and cell == below for cell, below in pairwise(cells))
    ):
        return
    # An inner level of a pivot repeats its labels, and so does a column about people that is mostly not known.
    if len(set(labels)) == len(labels) or (aggregated and len(set(labels)) > 1):
        line = next(line for line, row in part.rows([at]) if not row[0].strip())
        raise InputError(
            msg(
                "The column {column:q} has each label once and then empty cells ({place}), as a pivot table does. "
                "Write the label in every row: in Excel, choose Report Layout, Repeat All Item Labels. "
                "If the cells are not known, write a word such as Unknown in them.",
                column=part.header[at],
                place=part.place(line),
            )
        )


def _kept(rows: list[Record], part: Part, spec: CountSpec) -> list[Record]:
    """Totals that ``--where`` leaves out do no harm, and neither do totals that are all that it keeps."""
    for choice in spec.where:
        at = part.index(choice.column)
        labels = {cells[at] for _, cells in rows}
        named = set(map(fold_label, named_labels(choice.values, labels)[0]))
        wanted = {label for label in labels if fold_label(label) in named}
        rows = [(line, cells) for line, cells in rows if cells[at] in wanted]
    return rows


def _check_totals(rows: Sequence[Record], labelled: Collection[int], part: Part) -> None:
    columns = list(zip(*(cells for _, cells in rows), strict=True))
    figures = [values for cells in columns if (values := _figures(cells)).max() > 1]
    for at in labelled if rows else ():
        labels = _summing(set(columns[at]))
        marked = np.array([cell in labels for cell in columns[at]])
        # Beside subtotals there may be a grand total, and a level between. A total stands for two rows or more.
        levels = [n for n in (1, 2, 3) if n <= len(labels) and 2 * marked.sum() <= n * (~marked).sum()]
        if any(_is_multiple(values[marked].sum(), values[~marked].sum(), levels) for values in figures):
            line, cells = rows[int(marked.argmax())]
            raise InputError(
                msg(
                    "Some rows are totals of the others, so people would count twice. The first is {text:q} ({place}). "
                    "Delete them, or name the values of {column:q} to keep with --where.",
                    text=shorten(" | ".join(filter(None, cells))),
                    place=part.place(line),
                    column=part.header[at] or str(at + 1),
                ),
                "where",
            )


def _check_sums(rows: Sequence[Record], part: Part, spec: CountSpec) -> None:
    if not rows:
        return
    columns = [[cell.strip() for cell in cells] for cells in zip(*(cells for _, cells in rows), strict=True)]
    counted = list(map(part.index, spec.side_by_side.counted if spec.side_by_side else [str(spec.count)]))
    counts = np.column_stack([_figures(columns[at]) for at in counted])
    if spec.side_by_side and spec.side_by_side.total:
        counts[:, -1] -= counts[:, :-1].sum(axis=1)
    elif spec.decision and not spec.side_by_side:
        kinds = np.array(columns[part.index(spec.decision.column)])
        counts = counts * (kinds[:, None] == np.unique(kinds))
    keys = set(map(part.index, spec.keys))
    labels = [(cells, at in keys) for at, cells in enumerate(columns) if at not in counted]
    if (found := first_total(counts, labels)) is not None:
        line, cells = rows[found]
        doubt = msg(
            "Some rows add up to exactly the counts of the others, so people may count twice. The first is {text:q} "
            "({place}). Delete any totals, and keep one breakdown in a table.",
            text=shorten(" | ".join(filter(None, cells))),
            place=part.place(line),
        )
        raise InputError(msg("{doubt} If it is right as it is, add --insist.", doubt=doubt))


def _figures(cells: Sequence[str]) -> Floats:
    """A column's numbers, with 0 for any other cell."""
    distinct = set(cells)
    # Totals are mostly of whole numbers, so an unproven mark groups thousands.
    mark = proven_mark(distinct) or ("comma" if any("." in cell for cell in distinct) else "point")
    values = {cell: as_float(reading(cell).under(mark) or "0") for cell in distinct}
    return np.array([values[cell] for cell in cells]).clip(-limits.MAGNITUDE, limits.MAGNITUDE)


def _is_multiple(total: float, parts: float, levels: Iterable[int]) -> bool:
    # A published total also holds the few people whose own cells were withheld.
    return parts > 0 and any(0.999 <= total / parts / level <= 1.02 for level in levels)
