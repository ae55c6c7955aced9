"""Tables that were laid out to be read by people: with totals among the rows, or each label written once."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats
from evenhand.tables import limits
from evenhand.tables._doubts import settled
from evenhand.tables._engines.excerpt import Excerpt
from evenhand.tables._engines.memory import Memory
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Number, Query, Sifted, Text
from evenhand.tables._engines.sheet_parts import SheetPart, SmallSheet
from evenhand.tables._folding import fold_label, positions, shorten
from evenhand.tables._formats.layout import MAY_SUM, Record, sounds_total
from evenhand.tables._headings import names_a_persons_id
from evenhand.tables._marked_totals import marked_totals
from evenhand.tables._numbers import as_float, mark_for_sums, reading
from evenhand.tables._spec import CountSpec
from evenhand.tables._units import may_name_units, mixed_units
from evenhand.tables._unmarked_totals import first_total
from evenhand.tables._values import named_labels

_SAMPLE_ROWS, _SPREAD_ROWS = 1000, 200
#: Up to this many rows of counts are added up in every way. A longer table is searched by its engine.
_MOST_ROWS = 20_000
_MOST_KINDS = 100
_FATES = ("predicted", "actual", "stage", "reached")


def check_layout(parts: Sequence[Part], spec: CountSpec) -> None:
    """Refuse rows that would count people twice, empty cells that mean "as above", and amounts in several units."""
    seen = {part: rows for part in parts if (rows := _check_part(part, spec))}
    if seen:
        parts[0].overruled += tuple(settled(_mixed_units(seen, spec), insist=spec.insist))


def _check_part(part: Part, spec: CountSpec) -> list[list[str]]:
    """It gives back the rows that it has seen, if they have amounts."""
    counted = spec.side_by_side.counted if spec.side_by_side else tuple(filter(None, [spec.count or spec.weight]))
    if isinstance(part, Excerpt) or not (part.has_lines or counted or (spec.amounts and part.searchable != 0)):
        return []
    labelling = [*spec.keys, *(choice.column for choice in (spec.decision, *spec.where) if choice)]
    # One reading may scan a part several times.
    if part.checked_for == (asked := (labelling, spec.where, counted)):
        return []
    part.checked_for = asked
    if part.searchable == 0:
        _settle(_search_totals(part, spec, counted[-1]), part, spec)
        return []
    is_small, of_people = isinstance(part, SmallSheet), bool(spec.count or spec.side_by_side)
    # With weights, a longer table has a row for each person.
    most = _MOST_ROWS if of_people else _SAMPLE_ROWS
    head = part.head(most) if isinstance(part, Memory) and part.head and part.length > most else part
    first = [cells for _, cells in part.rows()] if is_small else head.first(most)
    for at in map(part.index, labelling):
        _check_labels([cells[at].strip() for cells in first], part, at, bool(counted))
    last = part.sheet.last_rows if spec.amounts and isinstance(part, SheetPart) and not is_small else ()
    if is_small or (len(first) < most and (counted or spec.amounts)):
        rows = _kept(list(part.rows() if part.has_lines else enumerate(first, 1)), part, spec)
        _settle(_labelled_totals(rows, part, spec), part, spec)
        if counted and not spec.insist and (of_people or len(first) < most):
            _check_sums(rows, part, spec, counted)
    elif counted:
        _settle(_search_totals(part, spec, counted[-1]), part, spec)
    elif spec.amounts and _summing(set(chain(*first, *last))):
        _settle(_search_totals(part, spec, spec.amounts[0]), part, spec)
    if not spec.amounts:
        return []
    # A table may be sorted by its units.
    if isinstance(part, Memory) and part.sliced and part.length > most:
        first += part.sliced(slice(most, None, 1 + part.length // _SPREAD_ROWS)).first(_SPREAD_ROWS)
    return [*first, *last]


def _settle(doubts: Iterable[InputError], part: Part, spec: CountSpec) -> None:
    part.overruled = tuple(settled(islice(doubts, 1), insist=spec.insist))


def _mixed_units(seen: dict[Part, list[list[str]]], spec: CountSpec) -> Iterator[InputError]:
    """The files are taken together, since each may have a unit of its own."""
    kept = {part: [cells for _, cells in _kept(list(enumerate(rows)), part, spec)] for part, rows in seen.items()}

    def cells_of(part: Part, name: str) -> list[str]:
        places = positions(name, part.header)
        return [cells[places[0]].strip() if places else "" for cells in kept[part]]

    first = next(iter(kept))
    used = set(map(first.index, [*spec.keys, *spec.amounts]))
    for at, name in enumerate(first.header):
        cells = [cell for part in kept for cell in cells_of(part, name)] if name and at not in used else []
        if may_name_units(cells):
            figures = np.concatenate([_figures(cells_of(part, spec.amounts[0])) for part in kept])
            yield from mixed_units(first.header[first.index(spec.amounts[0])], figures, name, cells)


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


def _labelled_totals(rows: Sequence[Record], part: Part, spec: CountSpec) -> Iterator[InputError]:
    columns = list(zip(*(cells for _, cells in rows), strict=True))
    marks = {at: labels for at, cells in enumerate(columns) if (labels := _summing(set(cells)))}
    figures = [values for cells in columns if (values := _figures(cells)).max() > 1] if marks else []
    counted = bool(spec.count or spec.side_by_side)
    ids = [at for at, name in enumerate(part.header) if not counted and (names_a_persons_id(name) or name == spec.id)]
    for at, row in marked_totals(columns, marks, figures, np.ones(len(rows)), counted=counted, ids=ids):
        line, cells = rows[row]
        yield _counted_twice(" | ".join(filter(None, cells)), part.place(line), part.header[at] or str(at + 1))


def _search_totals(part: Part, spec: CountSpec, figure: str) -> Iterator[InputError]:
    """One more pass, in which the engine adds up a column by the labels in all the others that may mark totals."""
    numbers = {part.index(name) for name in (figure, spec.score, spec.weight) if name}
    filtered = {part.index(choice.column) for choice in spec.where}
    # The totals of SQL's ROLLUP and CUBE have no label at all.
    counted = bool(spec.count or spec.side_by_side)
    empty = "" if counted and not spec.insist else Sifted.OTHER
    keys = {
        at: Text(name) if at in filtered else Sifted(name, MAY_SUM, empty)
        for at, name in enumerate(part.header)
        if name and part.index(name) == at and (at in filtered or at not in numbers)
    }
    cells = part.tally(Query(tuple(keys.values()), (number := Number(figure, "weight"),)))
    if not any("" in (labels := cells.texts[key].labels) or _summing(labels) for key in keys.values()):
        return
    entries = [
        (entry, [cells.texts[keys[at]].at(entry) if at in keys else Sifted.OTHER for at in range(len(part.header))])
        for entry in range(len(cells))
    ]
    if not (kept := _kept(entries, part, spec)):
        return
    columns, cells = list(zip(*(row for _, row in kept), strict=True)), cells.take(np.array([at for at, _ in kept]))
    written = _figures([cells.texts[number].at(entry) for entry in range(len(cells))])
    sums, sizes = cells.figures["weight"] * np.where(np.isnan(cells.low[number]), written, 1), cells.figures["rows"]
    marks = {at: words for at, column in enumerate(columns) if (words := _summing(set(column)))}
    for at, _ in marked_totals(columns, marks, [sums], sizes, counted=counted):
        yield _counted_twice(label := min(marks[at]), part.find({part.header[at]: label}), part.header[at])
    blanks = {at: {""} for at, column in enumerate(columns) if not empty and "" in column}
    for at, _ in marked_totals(columns, blanks, [sums], sizes, counted=counted, exact=True):
        raise _may_count_twice(f"{part.header[at]}=", part.find({part.header[at]: ""}))


def _counted_twice(text: str, place: Message, column: str) -> InputError:
    message = msg(
        "Some rows are totals of the others, so people would count twice. The first is {text:q} ({place}). "
        "Delete them, or name the values of {column:q} to keep with --where.",
        text=shorten(text),
        place=place,
        column=column,
    )
    return InputError(message, "where")


def _check_sums(rows: Sequence[Record], part: Part, spec: CountSpec, counted: Sequence[str]) -> None:
    if not rows:
        return
    columns = [[cell.strip() for cell in cells] for cells in zip(*(cells for _, cells in rows), strict=True)]
    taken = list(map(part.index, counted))
    counts = np.column_stack([_figures(columns[at]) for at in taken])
    if spec.side_by_side and spec.side_by_side.total:
        counts[:, -1] -= counts[:, :-1].sum(axis=1)
    # What became of the people: the decision, or else such as their class or their last stage.
    named = [spec.decision.column] if spec.decision else [one.column for one in spec.roles if one.option in _FATES]
    fates = [] if spec.side_by_side else list(map(part.index, named))
    kinds = list(map("|".join, zip(*(columns[at] for at in fates), strict=True)))
    groups = set(map(part.index, spec.keys))
    labels = [(cells, at in groups) for at, cells in enumerate(columns) if at not in (*taken, *fates)]
    if len(set(kinds)) <= _MOST_KINDS and (found := first_total(counts, labels, kinds)) is not None:
        line, cells = rows[found]
        raise _may_count_twice(" | ".join(filter(None, cells)), part.place(line))


def _may_count_twice(text: str, place: Message) -> InputError:
    doubt = msg(
        "Some rows add up to exactly the counts of the others, so people may count twice. The first is {text:q} "
        "({place}). Delete any totals, and keep one breakdown in a table.",
        text=shorten(text),
        place=place,
    )
    return InputError(msg("{doubt} If it is right as it is, add --insist.", doubt=doubt))


def _figures(cells: Sequence[str]) -> Floats:
    """A column's numbers, with 0 for any other cell."""
    distinct = set(cells)
    mark = mark_for_sums(distinct)
    values = {cell: as_float(reading(cell).under(mark) or "0") for cell in distinct}
    return np.array([values[cell] for cell in cells]).clip(-limits.MAGNITUDE, limits.MAGNITUDE)
