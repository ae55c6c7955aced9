"""A second table of a command, such as seats beside values. It may have been saved by somebody else, in another way."""

import os
import re
from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.spelling import flag
from evenhand.tables._folding import fold
from evenhand.tables._grid import Grid
from evenhand.tables._grid_reading import NoRowsError, grid_of, read_grid
from evenhand.tables._number_columns import proven_mark
from evenhand.tables._numbers import is_number
from evenhand.tables._spec import ReadSpec

_MOST_WORDS = 10


@dataclass(frozen=True, kw_only=True)
class _SideGrid(Grid):
    """Its ``decimal`` gives way to numbers that show their own."""

    def numbers(self, columns: Iterable[int] | None = None) -> list[list[Fraction | None]]:
        chosen = list(range(1, len(self.header)) if columns is None else columns)
        own = self.decimal and proven_mark(cells[at] for cells in self.rows for at in chosen)
        return Grid.numbers(replace(self, decimal=own or self.decimal), chosen)


def read_side_table(
    source: Any, option: str, given: Mapping[str, Any], known: Iterable[str] = (), *, uneven: bool = False
) -> Grid:
    """The table of an option. The reading options that are ``given`` settle what it does not show by itself.

    Those that say where the main table lies do not apply. Among several sheets, it is the one named after the option.
    A person or good that is ``known`` is no total or title, whatever its name. ``uneven`` rows are lists.
    """
    reading: dict[str, Any] = {name: given.get(name) for name in ("hidden", "decimal")}
    if given.get("encoding") and isinstance(source, str | os.PathLike) and not _is_utf8(Path(source)):
        reading["encoding"] = given["encoding"]
    facts: dict[str, Any] = {"namesakes": frozenset(known)}
    folded = frozenset(fold(name) for name in facts["namesakes"] if not is_number(name))
    for sheet in (None, option):
        read = replace(ReadSpec.from_options(sheet=sheet, **reading), known=folded, uneven=uneven)
        try:
            grid = grid_of(source, read, (), lambda grid: _SideGrid(**vars(grid) | facts))
        except InputError as error:
            if isinstance(error, NoRowsError) and not facts["namesakes"].isdisjoint(error.header):
                return Grid(header=("",) * len(error.header), rows=(error.header,), lines=(1,), source=error.source)
            if error.field != "sheet":
                raise
        else:
            if len(grid.header) > 1:
                _check_no_row_lost(grid, folded, option)
            if len(grid.header) == 1 and (separator := given.get("separator")):
                return read_grid(source, sheet=sheet, separator=separator, **reading)
            return grid
    problem = msg(
        "{path:q} has several sheets. For {flag}, call one of them {name:q}, or save it as a file of its own.",
        path=Path(source).name,
        flag=flag(option),
        name=option.replace("_", " "),
    )
    raise InputError(problem, option)


def _check_no_row_lost(grid: Grid, known: Set[str], option: str) -> None:
    """“Ann Ring” is a row that lacks its comma, and would pass for a title or a header."""
    for line in (*grid.origin.titles, *(() if any(grid.header[1:]) else grid.header[:1])):
        words = re.findall(r"[\w']+", fold(line))
        if any({" ".join(words[:at]), " ".join(words[at:])} <= known for at in range(1, min(len(words), _MOST_WORDS))):
            problem = msg("The line {text:q} seems to be a row. Part its cells as in the other rows.", text=line)
            raise InputError(problem, option)


def _is_utf8(path: Path) -> bool:
    """What Evenhand itself wrote must read back, whatever the encoding of the values."""
    try:
        return path.is_file() and bool(path.read_text(encoding="utf-8"))
    except (OSError, UnicodeDecodeError):
        return False
