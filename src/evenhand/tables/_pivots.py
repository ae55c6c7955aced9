"""Columns that have each label once, and empty cells that mean "as above"."""

from collections.abc import Collection, Sequence
from itertools import compress, pairwise

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._engines.part import FEW_PARTS, Part
from evenhand.tables._grid import Grid
from evenhand.tables._summary_signs import SAMPLE_ROWS

#: A pivot has its labels at its left edge, in so many columns at most.
_LEVELS = 4


def check_filled_down(parts: Sequence[Part], column: str) -> None:
    """Refuse a date or a pair that is written only in the first of its rows."""
    for part in (part for part in parts[:FEW_PARTS] if part.searchable != 0):
        at = part.index(column)
        check_labels([text.strip() for (text,) in part.first(SAMPLE_ROWS, [at])], part, at, False)


def check_features_filled(part: Part, names: Sequence[str]) -> None:
    """Anywhere but at the left edge, such a feature is likelier known for few people."""
    used = {at for at in map(part.index, names) if at < _LEVELS}
    if used and part.searchable != 0:
        rows = part.first(SAMPLE_ROWS, range(max(used) + 1))
        if (at := _pivoted_among(rows, used)) is not None:
            check_labels([cells[at].strip() for cells in rows], part, at, at > 0)


def check_grid_filled(grid: Grid, names: Sequence[str]) -> None:
    """`check_features_filled`, for a table that was read whole."""
    if (at := _pivoted_among(grid.rows, set(map(grid.column, names)))) is not None:
        raise _written_once(grid.header[at], grid.place([cells[at] for cells in grid.rows].index("")))


def _pivoted_among(rows: Sequence[Sequence[str]], used: Collection[int]) -> int | None:
    for at in range(min(_LEVELS, len(rows[0])) if rows else 0):
        if not _is_pivoted([cells[at].strip() for cells in rows], at > 0):
            return None
        if at in used:
            return at
    return None


def _is_pivoted(cells: Sequence[str], aggregated: bool) -> bool:
    """A pivot starts with a label, never writes one twice running, and leaves a gap under most."""
    labels = [cell for cell in cells if cell]
    gaps = sum(bool(cell) and not below for cell, below in pairwise(cells))
    # In a long table, the first label may hold for all the rows that are looked at.
    if (
        gaps < (2 if len(cells) < SAMPLE_ROWS else 1)
        or not cells[0]
        or 2 * gaps <= len(labels)
        or any(cell and cell == below for cell, below in pairwise(cells))
    ):
        return False
    # An inner level of a pivot repeats its labels, and so does a column about people that is mostly not known.
    return len(set(labels)) == len(labels) or (aggregated and len(set(labels)) > 1)


def has_outer_level(cells: Sequence[str], rows: Sequence[Sequence[str]]) -> bool:
    """Whether another column has each label once, and only where this one starts a run."""
    for other in zip(*rows, strict=True) if _is_pivoted(cells, True) else ():
        if _is_pivoted([cell.strip() for cell in other], False) and all(compress(cells, other)):
            return True
    return False


def check_labels(cells: Sequence[str], part: Part, at: int, aggregated: bool) -> None:
    if _is_pivoted(cells, aggregated):
        rows = part.rows([at]) if part.has_lines else enumerate(([cell] for cell in cells), 1)
        raise _written_once(part.header[at], part.place(next(line for line, row in rows if not row[0].strip())))


def _written_once(column: str, place: Message) -> InputError:
    return InputError(
        msg(
            "The column {column:q} has each label once and then empty cells ({place}), as a pivot table does. "
            "Write the label in every row: in Excel, choose Report Layout, Repeat All Item Labels. "
            "If the cells are not known, write a word such as Unknown in them.",
            column=column,
            place=place,
        )
    )
