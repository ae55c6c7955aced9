"""Tables that were laid out to be read by people, with totals among the rows."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._doubts import settled
from evenhand.tables._engines.excerpt import Excerpt
from evenhand.tables._engines.part import FEW_PARTS, Part
from evenhand.tables._engines.query import Entries, Number, Query, Sifted, Text
from evenhand.tables._engines.sheet_parts import SmallSheet
from evenhand.tables._folding import fold_label, shorten
from evenhand.tables._formats.layout import FOOT, MAY_SUM, Record, find_total, is_blank, sounds_total
from evenhand.tables._headings import names_a_persons_id, names_an_id
from evenhand.tables._marked_totals import marked_totals, says_total, summands
from evenhand.tables._named_values import named_labels
from evenhand.tables._not_people import not_people, percent_rows
from evenhand.tables._numbers import is_number
from evenhand.tables._pivots import check_labels, has_outer_level
from evenhand.tables._spec import CountSpec
from evenhand.tables._summary_signs import (
    SAMPLE_ROWS,
    counted_labels,
    hints_elsewhere,
    labelling,
    may_be_pivoted,
    odd_labels,
)
from evenhand.tables._unmarked_totals import first_total

#: Up to this many rows of counts are added up in every way. A longer table is searched by its engine.
_MOST_ROWS = 20_000
_MOST_KINDS, _MOST_FIGURES = 100, 8
_FATES = ("predicted", "actual", "stage", "reached")


def check_layout(parts: Sequence[Part], spec: CountSpec) -> None:
    """Refuse rows that would count people twice, and empty cells that mean "as above", where that needs no sign."""
    counted = _counted(spec)
    for part in parts:
        # One reading may scan a part several times.
        asked = (labelling(spec), spec.where, counted)
        if isinstance(part, Excerpt) or not (part.has_lines or counted) or part.checked_for == asked:
            continue
        part.checked_for = asked
        if part.searchable == 0 and (not _of_people(spec) or any(map(names_a_persons_id, part.header))):
            # The rows are people, and stay in Spark.
            _settle(_search_totals(part, spec, counted[-1:]), part, spec)
            continue
        first = _first_rows(part, spec)
        for at in map(part.index, _never_empty(labelling(spec), spec)):
            cells = [row[at].strip() for row in first]
            check_labels(cells, part, at, bool(counted) or has_outer_level(cells, first))
        overruled = settled(not_people(part, spec, first), insist=spec.insist)
        if counted or isinstance(part, SmallSheet):
            _check_totals(part, spec, first)
        part.overruled = (*part.overruled, *(note for note in overruled if note not in part.overruled))


def check_counted(part: Part, spec: CountSpec, cells: Entries, parts: int) -> None:
    """`check_layout` for the rest, once a part's cells are counted. Its rows are looked at only on a sign."""
    if part.searched or isinstance(part, Excerpt):
        return
    part.searched, labels = True, counted_labels(cells, spec)
    for at in () if part.has_lines else map(part.index, _never_empty(may_be_pivoted(labels), spec)):
        check_labels([text.strip() for (text,) in part.first(SAMPLE_ROWS, [at])], part, at, bool(_counted(spec)))
    odd = odd_labels(labels)
    # One total among amounts would move every mean.
    wary = bool(spec.amounts) and not _counted(spec) and part.searchable != 0
    hints = odd or (hints_elsewhere(part, spec, cells, labels) if parts <= FEW_PARTS else set())
    if hints or wary:
        _check_totals(part, spec, _first_rows(part, spec), odd or set(filter(says_total, hints)), hinted=bool(hints))


def _never_empty(columns: Iterable[str], spec: CountSpec) -> list[str]:
    """Where ``--negative`` says what an empty cell means, it does not mean "as above"."""
    return [column for column in columns if "" not in spec.negatives_of(column)]


def _counted(spec: CountSpec) -> tuple[str, ...]:
    return spec.side_by_side.counted if spec.side_by_side else tuple(filter(None, [spec.count or spec.weight]))


def _of_people(spec: CountSpec) -> bool:
    """With weights instead, a longer table has a row for each person."""
    return bool(spec.count or spec.side_by_side)


def _first_rows(part: Part, spec: CountSpec) -> list[list[str]]:
    if isinstance(part, SmallSheet):
        return [cells for _, cells in part.rows()]
    return part.first(_MOST_ROWS if _of_people(spec) else SAMPLE_ROWS)


def _check_totals(
    part: Part, spec: CountSpec, first: list[list[str]], odd: Collection[str] = (), *, hinted: bool = False
) -> None:
    """``odd`` are labels from anywhere in the table that may be those of totals."""
    counted, is_short = _counted(spec), len(first) < (_MOST_ROWS if _of_people(spec) else SAMPLE_ROWS)
    rows = list(enumerate(first, 1))
    if not (is_short or isinstance(part, SmallSheet)):
        last = part.last() if hinted else []
        seen = [*first, *(cells for _, cells in last)]
        figures = counted[-1:] or (_figures_to_add(part, spec, seen) if _summing(odd) or _may_sum(seen, spec) else ())
        _settle(chain(_summary_rows(part, spec, rows, last), _search_totals(part, spec, figures)), part, spec)
        return
    part.searched, kept = True, _kept(list(part.rows()) if part.has_lines else rows, part, spec)
    totals = chain(_summary_rows(part, spec, rows, rows[-FOOT:]), _labelled_totals(kept, part, spec))
    _settle(chain(totals, percent_rows(kept, part) if _of_people(spec) else ()), part, spec)
    if counted and not spec.insist and (_of_people(spec) or is_short):
        _check_sums(kept, part, spec, counted)


def _settle(doubts: Iterable[InputError], part: Part, spec: CountSpec) -> None:
    part.overruled = tuple(settled(islice(doubts, 1), insist=spec.insist))


def _summary_rows(part: Part, spec: CountSpec, first: list[Record], last: list[Record]) -> Iterator[InputError]:
    """What the reader of a sheet refuses at its top and foot. A sheet's blank line is a frame's empty row."""
    if part.has_lines:
        return
    top, foot = (
        [(line, [part.row_name(line), *cells]) for line, cells in rows if not is_blank(cells)]
        for rows in (first[:SAMPLE_ROWS], last)
    )
    while found := find_total(top, foot):
        line, (name, *cells) = found
        if _kept([(line, cells)], part, spec):
            yield InputError(
                msg(
                    "This looks like a row of totals: {text:q} ({place}). Delete that row.",
                    text=shorten(" | ".join(filter(None, [name, *cells]))),
                    place=part.place(line),
                )
            )
        top, foot = ([row for row in rows if row != found] for rows in (top, foot))


def _may_sum(rows: Sequence[Sequence[str]], spec: CountSpec) -> bool:
    """Whether some row is worth a pass over the table. Many people's answer is “All other”, or “Both”."""
    words = _summing(set(chain(*rows)))
    marked = [cells for cells in rows if not words.isdisjoint(cells)]
    if spec.amounts or not marked:
        return bool(marked)
    gappy = {at for cells in rows if words.isdisjoint(cells) for at, cell in enumerate(cells) if not cell}
    return any(map(says_total, words)) or any(
        not cell and at not in gappy for cells in marked for at, cell in enumerate(cells)
    )


def _figures_to_add(part: Part, spec: CountSpec, rows: Sequence[Sequence[str]]) -> Sequence[str]:
    """The columns of numbers in which totals would show, with those first that the marked rows fill."""
    taken, words = set(map(part.index, labelling(spec))), _summing(set(chain(*rows)))
    marked = [cells for cells in rows if not words.isdisjoint(cells)]
    columns = [
        at
        for at, name in enumerate(part.header)
        if name and part.index(name) == at and at not in taken and not names_an_id(name)
        if (filled := [cells[at] for cells in rows[:_MOST_KINDS] if cells[at]]) and all(map(is_number, filled))
    ]
    columns.sort(key=lambda at: not any(cells[at] for cells in marked))
    return list(dict.fromkeys([*spec.amounts[:1], *(part.header[at] for at in columns[:_MOST_FIGURES])]))


def _summing(cells: Iterable[str]) -> set[str]:
    return {cell for cell in cells if not cell[-1:].isdigit() and sounds_total(cell)}


def _kept(rows: list[Record], part: Part, spec: CountSpec) -> list[Record]:
    """Totals that ``--where`` leaves out do no harm, and neither do totals that are all that it keeps."""
    for choice in spec.where:
        at = part.index(choice.column)
        labels = {cells[at] for _, cells in rows}
        named = set(map(fold_label, named_labels(choice.values, labels, part.header[at])[0]))
        wanted = {label for label in labels if fold_label(label) in named}
        rows = [(line, cells) for line, cells in rows if cells[at] in wanted]
    return rows


def _labelled_totals(rows: Sequence[Record], part: Part, spec: CountSpec) -> Iterator[InputError]:
    columns = list(zip(*(cells for _, cells in rows), strict=True))
    marks = {at: labels for at, cells in enumerate(columns) if (labels := _summing(set(cells)))}
    figures = [values for cells in columns if (values := summands(cells)).max() > 1] if marks else []
    counted = _of_people(spec)
    ids = [at for at, name in enumerate(part.header) if not counted and (names_a_persons_id(name) or name == spec.id)]
    for at, row in marked_totals(columns, marks, figures, np.ones(len(rows)), counted=counted, ids=ids):
        line, cells = rows[row]
        yield _counted_twice(" | ".join(filter(None, cells)), part.place(line), part.header[at] or str(at + 1))


def _search_totals(part: Part, spec: CountSpec, figures: Sequence[str]) -> Iterator[InputError]:
    """One more pass, in which the engine adds up some columns by the labels in all the others that may mark totals."""
    if not figures:
        return
    numbers = {part.index(name) for name in (*figures, spec.score, spec.weight) if name}
    filtered = {part.index(choice.column) for choice in spec.where}
    # The totals of SQL's ROLLUP and CUBE have no label at all.
    counted = _of_people(spec)
    empty = "" if counted and not spec.insist else Sifted.OTHER
    keys = {
        at: Text(name) if at in filtered else Sifted(name, MAY_SUM, empty)
        for at, name in enumerate(part.header)
        if name and part.index(name) == at and (at in filtered or at not in numbers)
    }
    added = {str(at): (Number(name, "summed"),) for at, name in enumerate(figures)}
    cells = part.tally(Query(tuple(keys.values()), tuple(chain(*added.values())), further=added))
    if not any("" in (labels := cells.texts[key].labels) or _summing(labels) for key in keys.values()):
        return
    entries = [
        (entry, [cells.texts[keys[at]].at(entry) if at in keys else Sifted.OTHER for at in range(len(part.header))])
        for entry in range(len(cells))
    ]
    if not (kept := _kept(entries, part, spec)):
        return
    columns, cells = list(zip(*(row for _, row in kept), strict=True)), cells.take(np.array([at for at, _ in kept]))
    sums, sizes = [], cells.figures["rows"]
    for name, (number,) in added.items():
        written = summands([cells.texts[number].at(entry) for entry in range(len(cells))])
        sums.append(cells.figures[name] * np.where(np.isnan(cells.low[number]), written, 1))
    marks = {at: words for at, column in enumerate(columns) if (words := _summing(set(column)))}
    for at, _ in marked_totals(columns, marks, sums, sizes, counted=counted):
        rows = () if part.searchable == 0 else islice(part.rows([at]), part.searchable)
        found = ((text, part.place(line)) for line, (text,) in rows if text in marks[at])
        yield _counted_twice(*next(found, (min(marks[at]), part.somewhere)), part.header[at])
    blanks = {at: {""} for at, column in enumerate(columns) if not empty and "" in column}
    for at, _ in marked_totals(columns, blanks, sums, sizes, counted=counted, exact=True):
        yield _may_count_twice(f"{part.header[at]}=", part.find({part.header[at]: ""}))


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
    counts = np.column_stack([summands(columns[at]) for at in taken])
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
        settled([_may_count_twice(" | ".join(filter(None, cells)), part.place(line))], insist=False)


def _may_count_twice(text: str, place: Message) -> InputError:
    doubt = msg(
        "Some rows seem to count the people of other rows, so people may count twice. The first is {text:q} "
        "({place}). Delete any totals, and keep one breakdown in a table.",
        text=shorten(text),
        place=place,
    )
    return InputError(doubt)
