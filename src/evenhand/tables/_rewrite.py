"""Copying a table with columns added, a batch at a time."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.files import PathLike, spreadsheet_text
from evenhand.i18n import Message, msg
from evenhand.progress import steps
from evenhand.stats import Floats, Integers
from evenhand.tables._counting import count_scan
from evenhand.tables._counts import UNKNOWN, CountTable, Key, RowAccount
from evenhand.tables._date_orders import DateOrders
from evenhand.tables._engines.excerpt import Excerpt
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Number, Progress
from evenhand.tables._engines.sheet_parts import SheetPart
from evenhand.tables._engines.sources import open_parts
from evenhand.tables._folding import find_column, fold
from evenhand.tables._formats.delimited import Delimited
from evenhand.tables._formats.files import Scratch, expand_paths, is_paths
from evenhand.tables._formats.layout import Record
from evenhand.tables._formats.sheets import cell_text, in_any_format
from evenhand.tables._formats.typed_output import Dialect
from evenhand.tables._numbers import Mark, as_float, is_number, reading
from evenhand.tables._parts_played import check_parts
from evenhand.tables._rows import RowReader, Wanted
from evenhand.tables._scan import Scan
from evenhand.tables._spec import CountSpec, ReadSpec
from evenhand.tables._typed_rows import Category, Rows
from evenhand.tables._writing import TableKind

_BATCH, _FEW_WEIGHTS, _ROUNDING = 20_000, 30, 1e-9


@dataclass(frozen=True, eq=False)
class Batch:
    """Some rows: their cells as written, and what the spec's columns mean in them."""

    cells: list[list[str]]
    rows: Rows
    #: Where these rows are among all that are copied.
    span: slice

    def texts(self, column: str) -> list[str]:
        """One column's cells, as written."""
        at = find_column(column, self.rows.header)
        return [cells[at] for cells in self.cells]


@dataclass(frozen=True, eq=False, kw_only=True)
class Totals:
    """A table's cells. One holds either rows that weigh something, or rows that weigh nothing."""

    groups: tuple[Category, ...]
    outcome: NDArray[np.int8] | None
    rows: Floats
    people: Floats
    #: The sum of count × weight.
    weight: Floats
    account: RowAccount
    notes: tuple[Message, ...]


def _persons(totals: Totals, table: CountTable) -> Floats:
    """Each cell's people, scaled to the persons that the table has in the same group and outcome."""

    def kinds(keys: Sequence[Key | Category], codes: Iterable[Integers], outcome: Iterable[int]) -> list[Any]:
        labels = (np.array([*key.labels, None], object)[own] for key, own in zip(keys, codes, strict=True))
        return list(zip(*labels, outcome, strict=False))

    rows, persons = defaultdict[Any, float](float), defaultdict[Any, float](float)
    for at, kind in enumerate(kinds(table.groups, table.codes.T, table.outcome)):
        rows[kind] += table.people[at]
        persons[kind] += table.sums["persons"][at]
    outcome = repeat(UNKNOWN) if totals.outcome is None else totals.outcome
    own = kinds(totals.groups, (group.codes for group in totals.groups), outcome)
    return totals.people * [persons[kind] / (rows[kind] or 1) for kind in own]


class Rewrite:
    """A table that can be copied. All its values are checked before the first batch."""

    def __init__(
        self, parts: Sequence[Part], spec: CountSpec, inputs: Sequence[PathLike], progress: Progress | None
    ) -> None:
        self.header = parts[0].header
        self._parts, self._spec, self._progress = parts, spec, progress
        self._inputs = inputs
        self._orders = [_column_order(part, parts[0]) for part in parts]
        sheet = parts[0].sheet if isinstance(parts[0], SheetPart) else None
        text = sheet if isinstance(sheet, Delimited) else None
        self._sheets = [part for part in parts if isinstance(part, SheetPart)]
        files = [part.sheet.text for part in self._sheets if isinstance(part.sheet, Delimited)]
        self._verbatim, self._had_types = len(files) == len(parts), not files
        for part in self._sheets:
            part.sheet.check_formulas(())
        # Between commas, 1,234 would be thousands.
        usual = ";" if spec.read.decimal == "comma" else ","
        #: The input's own separator and decimal mark, which the copy keeps.
        self.separator = text.separator if text and text.separator != " " else usual
        self.decimal = spec.read.decimal or parts[0].usual_mark or _fallback_mark(text)
        encodings = {file.saved_as for file in files}
        if self._verbatim and len(encodings) == 1:
            # Even a code page that was mistaken for its neighbour then comes back byte for byte.
            self._encoding = encodings.pop()
        else:
            # Excel takes a file without a byte-order mark for the local code page.
            self._encoding = "utf-8-sig" if encodings - {"utf-8"} or (sheet and sheet.from_spreadsheet) else "utf-8"

    @cached_property
    def _reader(self) -> RowReader:
        return RowReader(self._parts, self._spec, Wanted(), True, self._progress)

    @cached_property
    def totals(self) -> Totals:
        """The rows that pass ``where``, checked and counted in the engine."""
        spec = self._spec
        cells, meaning = self._reader.count([Number(name, cuts=(0,)) for name in (spec.count, spec.weight) if name])
        used = meaning.used
        return Totals(
            groups=tuple(Category(key, codes[used]) for key, codes in zip(meaning.keys, meaning.codes, strict=True))[
                : len(spec.groups)
            ],
            outcome=None if meaning.outcome is None else meaning.outcome[used],
            rows=cells.figures["rows"][used],
            people=meaning.people[used],
            weight=cells.figures["weight"][used],
            account=meaning.account,
            notes=tuple(meaning.notes),
        )

    def totals_of_people(self) -> Totals:
        """`totals`, for a report: a forgotten id or count is refused, and under ``id`` each person counts once."""
        doubts, totals = check_parts(self._parts, self._spec), self.totals
        if self._spec.id:
            table = count_scan(Scan(self._parts, self._spec, None))
            totals = replace(totals, people=_persons(totals, table))
        return replace(totals, notes=tuple({str(note): note for note in (*totals.notes, *doubts)}.values()))

    @property
    def notes(self) -> tuple[Message, ...]:
        """What was assumed in reading."""
        return self.totals.notes

    def stream(self, progress: Progress | None = None) -> Iterator[Batch]:
        """The rows that pass ``where``, with UNKNOWN or NaN for what is missing. Only one batch is held at a time."""
        total, scan = self.totals.account.read, self._reader.scan
        read = done = 0
        dates = DateOrders(self.header)
        for part, order in zip(self._parts, self._orders, strict=True):
            every = part.rows()
            while records := list(islice(every, _BATCH)):
                self._check_marks(part, records)
                excerpt = Excerpt(part, records, scan.marks[part], scan.query.missing)
                rows = self._reader.read_excerpt(excerpt)
                kept = (records[at][1] for at in rows.positions.tolist())
                if cells := [row if order is None else [row[at] for at in order] for row in kept]:
                    if len(self._parts) > 1:
                        dates.add(part, cells)
                    yield Batch(cells, rows, slice(done, done := done + len(cells)))
                read += len(records)
                if progress:
                    progress(min(1, read / total))
        _check_unchanged(read, total)
        dates.check()

    def clashes(self, added: Sequence[str]) -> list[str]:
        """Those of some new columns' names that the table already has."""
        taken = set(map(fold, self.header))
        return [name for name in added if fold(name) in taken]

    def check(
        self, path: PathLike, added: Sequence[str] = (), *, by_group: bool = False, copied: Sequence[int] = ()
    ) -> None:
        """Refuse a place or a name that `writer` would refuse. Call it before long work.

        An earlier output has more than its header to show. With ``by_group``, its added column is a factor for each
        group, as a survey's own weights are not. In the ``copied`` columns, it has only this table's rows.
        """
        kind = self._kind(added)
        if by_group:
            kind = replace(kind, known_by=partial(_ends_in_factors, counted=bool(self._spec.count or self._spec.id)))
        elif copied:
            kind = replace(kind, known_by=partial(self._has_own_rows, copied))
        kind.check(path, self._inputs)

    def _has_own_rows(self, columns: Sequence[int], earlier: Part) -> bool:
        orders = ([order[at] for at in columns] if order else columns for order in self._orders)
        own = (cells for part, order in zip(self._parts, orders, strict=True) for _, cells in part.rows(order))
        found = _fingerprints((cells for _, cells in earlier.rows(columns)), False)
        return bool(np.isin(found, _fingerprints(own, False)).all())

    def _kind(self, added: Sequence[str], drawn: int | None = None) -> "_Copy":
        if clashes := self.clashes(added):
            raise InputError(
                msg(
                    "The table already has a column {name:q}. Give the new ones other names with --prefix.",
                    name=clashes[0],
                ),
                "prefix",
            )
        known_by = None if drawn is None else partial(self._is_draw, drawn)
        return _Copy((*self.header, *added), (), self.separator, self._encoding, known_by, takes_replace=not added)

    def _is_draw(self, length: int, earlier: Part) -> bool:
        """A draw has the header of any other such data, so it is known by its rows.

        They are the input's, and either some are repeated or there are as many as now. A test set is neither.
        """
        exact = self._verbatim and isinstance(earlier, SheetPart) and isinstance(earlier.sheet, Delimited)
        every = (cells for part, order in zip(self._parts, self._orders, strict=True) for _, cells in part.rows(order))
        own, found = _fingerprints(every, exact), _fingerprints((cells for _, cells in earlier.rows()), exact)
        # A pipe may be fed from the very file that is to be replaced.
        piped = not all(Path(source).is_file() or Path(source).is_dir() for source in self._inputs)
        if not np.isin(found, own).all() or (piped and np.array_equal(found, own)):
            return False
        (kinds, have), (drawn, times) = (np.unique(rows, return_counts=True) for rows in (own, found))
        return len(found) == (length or len(own)) or bool((times > have[np.searchsorted(kinds, drawn)]).any())

    @contextmanager
    def writer(
        self, path: PathLike, added: Sequence[str] = (), *, drawn: int | None = 0
    ) -> Iterator[Callable[..., None]]:
        """Yield ``write(batch, *columns, repeats=None)``, which takes values for each added column.

        None and NaN are written as empty, and ``repeats`` says how many times to write each row. The file appears
        only if the block ends without an error, in the format that its name says. From delimited text to delimited
        text, cells stay as they are. Any other text that a spreadsheet would newly run as a formula gets an
        apostrophe before it. With no ``added`` column, only an earlier draw from this table is replaced. ``drawn`` is
        the number of rows to be written, if not all, or None to replace any table with these columns.
        """
        kind = self._kind(added, None if added else drawn)
        typed = kind.is_typed(path)
        guard = (lambda rows: rows) if typed else self._guard
        header = [*guard([list(self.header)])[0], *(added if typed else map(spreadsheet_text, added))]
        types = self._parts[0].sql_types if all(part.sql_types for part in self._parts) else ()
        texts = [at for at, name in enumerate(types) if name == "VARCHAR"]
        dialect = Dialect(
            separator=self.separator,
            decimal=self.decimal,
            encoding=self._encoding,
            texts=texts,
            types=types,
            zones=self._parts[0].zones if types else {},
            had_types=self._had_types,
            unread=None if self._spec.read.decimal else self._unread,
        )
        with kind.writer(path, header, dialect, self._inputs) as write_rows:

            def write(batch: Batch, *columns: Sequence[Any], repeats: Sequence[int] | None = None) -> None:
                new = [self._texts(values) for values, _ in zip(columns, added, strict=True)]
                rows = [cells + more for cells, *more in zip(guard(batch.cells), *new, strict=True)]
                if repeats is not None:
                    rows = [row for row, times in zip(rows, repeats, strict=True) for _ in range(times)]
                write_rows(rows)

            yield write

    def _unread(self, column: int, cells: Sequence[str]) -> Sequence[str]:
        """Those of a column's cells that were text in the input, unless the spec has read them as numbers."""
        first = self._parts[0]
        if column >= len(self.header) or column in map(first.index, self._reader.scan.marks[first]):
            return ()
        return cells if self._verbatim else [cell for part in self._parts for cell in part.origin.written(cells)]

    def _check_marks(self, part: Part, records: Sequence[Record]) -> None:
        """Beside another file's 45100.5, this one's 45.123 would change its meaning, and its 0,5 be no number."""
        if part.usual_mark not in (None, self._parts[0].usual_mark or "point") and part is not self._parts[0]:
            texts = {cell for _, cells in records for cell in cells if "." in cell or "," in cell}
            if doubtful := [
                one for one in texts if (found := reading(one)).is_ambiguous or found.proves == part.usual_mark
            ]:
                message = msg(
                    "{path:q} has another decimal mark than the first file, so {value:q} would change its meaning in "
                    "their copy. Give the files one at a time.",
                    path=part.name,
                    value=max(sorted(doubtful), key=len),
                )
                raise InputError(message)

    def _guard(self, rows: list[list[str]]) -> list[list[str]]:
        if self._verbatim:
            return rows
        risky = set(filter(_is_formula, {cell for cells in rows for cell in cells}))
        return [[spreadsheet_text(cell) if cell in risky else cell for cell in cells] for cells in rows]

    def _texts(self, values: Sequence[Any]) -> list[str]:
        items = values.tolist() if isinstance(values, np.ndarray) else values
        mark = "," if self.decimal == "comma" else "."
        texts = {
            item: cell_text(item).replace(".", mark) if isinstance(item, float) else cell_text(item)
            for item in set(items)
        }
        return [texts[item] for item in items]


@dataclass(frozen=True)
class _Copy(TableKind):
    usual_separator: str = ","
    encoding: str = "utf-8"
    #: What an earlier output must show beyond its header.
    known_by: Callable[[Part], bool] | None = None
    takes_replace: bool = False

    def _reading(self, path: Path) -> ReadSpec:
        if self.is_typed(path):
            return ReadSpec()
        encoding = None if self.encoding.startswith("utf") else self.encoding
        return ReadSpec(separator=self.separator(path, self.usual_separator), encoding=encoding)

    def _is_own(self, part: Part) -> bool:
        return super()._is_own(part) and (self.known_by is None or self.known_by(part))

    def kept(self, path: PathLike) -> InputError:
        if self.known_by is None or not replace(self, known_by=None).holds(Path(path)):
            return super().kept(path)
        if not self.takes_replace:
            message = msg(
                "{path:q} has these columns, but may be other data, so it is kept. Choose another name, or delete it "
                "first.",
                path=str(path),
            )
            return InputError(message)
        message = msg(
            "{path:q} has these columns, but may be other data, so it is kept. If it is an earlier output, add "
            "--replace.",
            path=str(path),
        )
        return InputError(message, "replace")


def _ends_in_factors(part: Part, *, counted: bool) -> bool:
    """Whether the last column has few values, which leave the number of people as it was. A survey's do not."""
    last = [len(part.header) - 1]
    first = [text for (text,) in part.first(_BATCH, last)]
    if len(set(first)) > max(_FEW_WEIGHTS, len(first) / 2):
        return False
    number = lru_cache(_BATCH)(lambda text: as_float(reading(text.replace(",", ".")).point or "0"))
    weights = np.fromiter((number(text) for _, (text,) in steps(msg("Reading"), part.rows(last))), float)
    if counted:
        return bool(weights.min(initial=np.inf) - _ROUNDING <= 1 <= weights.max(initial=0) + _ROUNDING)
    return bool(abs(weights.sum() - len(weights)) <= _ROUNDING * len(weights))


def _fingerprints(rows: Iterable[list[str]], exact: bool) -> Integers:
    rows = steps(msg("Reading"), rows)
    return np.fromiter((hash(tuple(cells if exact else map(in_any_format, cells))) for cells in rows), np.int64)


def _check_unchanged(copied: int, checked: int) -> None:
    if copied != checked:
        raise InputError(msg("The table changed while it was being read. Save it to a file, and read that."))


def _fallback_mark(text: Delimited | None) -> Mark:
    """Where cells show both marks, a semicolon file's points are likelier those of codes such as 2.10."""
    cells = {cell for _, cells in text.sample[:100] for cell in cells} if text else ()
    return "comma" if any(reading(cell).proves == "comma" for cell in cells if "," in cell) else "point"


def _is_formula(cell: str) -> bool:
    return spreadsheet_text(cell) != cell and len(cell.strip()) > 1 and not is_number(cell)


def _column_order(part: Part, first: Part) -> list[int] | None:
    names, expected = list(map(fold, part.header)), list(map(fold, first.header))
    if names == expected:
        return None
    if sorted(names) != sorted(expected) or len(set(names)) < len(names):
        raise InputError(
            msg(
                "{path:q} and {other:q} have different columns, so they cannot be written as one table.",
                path=first.name,
                other=part.name,
            )
        )
    return [names.index(name) for name in expected]


@contextmanager
def rewriting(
    data: Any, spec: CountSpec, *, names: Sequence[str] = (), progress: Progress | None = None
) -> Iterator[Rewrite]:
    """Open a table for copying. Its values are checked first, under the same rules as `count_table`.

    Only a batch of rows is held in memory.

    Parameters
    ----------
    data
        The table, as for `count_table`.
    spec
        How to read it, and what its columns mean.
    names
        Further columns that the header must have.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    Rewrite
        As a context manager. Its ``stream`` gives the batches, and its ``writer`` the function that writes one.

    Examples
    --------
    >>> with rewriting({"s": [0.2, 0.7]}, CountSpec.from_options(score="s")) as table:
    ...     with table.writer("out.csv", ["passed"]) as write:
    ...         for batch in table.stream():
    ...             write(batch, (batch.rows.score >= 0.5).astype(int))
    >>> from evenhand.tables import read_grid
    >>> read_grid("out.csv", names=["passed"]).rows
    (('0.2', '0'), ('0.7', '1'))
    """
    with Scratch() as scratch:
        parts = open_parts(data, dict.fromkeys(names) | spec.names, spec.read, scratch, every_column=True)
        given = (data if isinstance(data, list | tuple) else [data]) if is_paths(data) else []
        folders = [path for path in given if os.path.isdir(path)]  # noqa: PTH112 - Path raises on too long a name.
        yield Rewrite(parts, spec, [*expand_paths(given), *folders], progress)
