"""The one writer of tables: CSV, TSV, JSON Lines, xlsx or Parquet, as the file's name says."""

import csv
import gzip
import math
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from decimal import Decimal, localcontext
from fractions import Fraction
from io import TextIOWrapper
from itertools import pairwise
from pathlib import Path
from typing import Any, TextIO
from zipfile import BadZipFile, ZipFile, is_zipfile

from evenhand.errors import InputError
from evenhand.files import Kind, PathLike, spreadsheet_text
from evenhand.i18n import msg
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.sheet_parts import SheetPart
from evenhand.tables._engines.sources import file_part
from evenhand.tables._folding import clean
from evenhand.tables._formats.documents import opened
from evenhand.tables._formats.files import Scratch, find_files
from evenhand.tables._formats.sheets import cell_text
from evenhand.tables._formats.typed_output import Dialect, Spool, distinct_names
from evenhand.tables._spec import ReadSpec

_DELIMITED = (".csv", ".tsv", ".txt", ".csv.gz", ".tsv.gz")
_REMARKS, _NAME_WORDS = 20, 4
_TYPED = (".xlsx", ".parquet", ".jsonl", ".jsonl.gz")


@dataclass(frozen=True)
class TableKind(Kind):
    """A table that a command writes. It is known again by its header, so it never replaces other data.

    Parameters
    ----------
    columns
        The columns that it always starts with.
    optional
        Those that may follow.
    pairs
        Whether it has the header of a long table of wishes. One that pairs most of the names in its first column with
        most of those in its second is that, and no allocation.
    seats
        The most that any good has, once that is known. A table that gives one to twice as many is no allocation either.

    Examples
    --------
    >>> allocation = TableKind(("person", "good"), optional=("price",))
    >>> allocation.suffix("Estate.XLSX")
    '.xlsx'
    """

    columns: tuple[str, ...]
    optional: tuple[str, ...] = ()
    pairs: bool = field(default=False, kw_only=True)
    seats: float = field(default=math.inf, kw_only=True)

    @property
    def suffixes(self) -> Sequence[str]:
        return _DELIMITED + _TYPED

    def holds(self, path: Path) -> bool:
        try:
            with Scratch() as scratch, opened(path) as unpacked:
                if not unpacked.read(1):
                    return True
                if is_zipfile(path) and any(
                    "comments" in name or "drawings" in name for name in scratch.enter_context(ZipFile(path)).namelist()
                ):
                    return False
                (file,) = find_files(path, scratch)
                names = dict.fromkeys(filter(None, self.columns))
                return self._is_own(file_part(file, names, self._reading(path), scratch, large=False))
        except (InputError, BadZipFile):
            return False

    def kept(self, path: PathLike) -> InputError:
        if not (self.pairs and replace(self, pairs=False).holds(Path(path))):
            return super().kept(path)
        message = msg(
            "{path:q} has these columns, but may be a table of wishes, so it is kept. Choose another name, or delete "
            "it first.",
            path=str(path),
        )
        return InputError(message)

    def _reading(self, path: Path) -> ReadSpec:
        return ReadSpec()

    def _is_own(self, part: Part) -> bool:
        """Titles, another sheet or another column would be somebody's own work."""
        if isinstance(part, SheetPart) and not part.sheet.stands_alone:
            return False
        found, own, optional = _plain(part.header), _plain(self.columns), _plain(self.optional)
        if found[: len(own)] != own or not set(found[len(own) :]) <= set(optional):
            return False
        if isinstance(part, SheetPart) and _has_remarks(part):
            return False
        if self.pairs and found == own:
            rows = [cells for _, cells in part.rows() if cells[0]]
            is_ranking = own[-1] == "rank" and _are_whole_lists(rows)
            return not (is_ranking or _are_wishes({(one, other) for one, other, *_ in rows}, self.seats))
        return True

    def write(self, path: PathLike, records: Iterable[Mapping[str, Any]], inputs: Iterable[PathLike] = ()) -> None:
        """Write a row for each record. A `str` stays text, a number is a number, and None or a missing key is empty.

        Parameters
        ----------
        path
            Where to write. Its ending chooses the format.
        records
            Values by column.
        inputs
            Files that must not be replaced.
        """
        records = list(records)
        keys = {key for record in records for key in record}
        if unknown := keys.difference(self.columns, self.optional):
            raise KeyError(unknown)
        header = [*self.columns, *(name for name in self.optional if name in keys)]
        values = [[record.get(name) for name in header] for record in records]
        texts = {at for row in values for at, value in enumerate(row) if value and isinstance(value, str)}
        spell = _text if self.is_typed(path) else _safe_text
        names, rows = list(map(spell, header)), [list(map(spell, row)) for row in values]
        # Excel takes a file without a byte-order mark for the local code page.
        encoding = "utf-8" if all(cell.isascii() for row in [names, *rows] for cell in row) else "utf-8-sig"
        with self.writer(path, names, Dialect(encoding=encoding, texts=texts), inputs) as write:
            write(rows)

    def to_bytes(self, records: Iterable[Mapping[str, Any]], suffix: str) -> bytes:
        """What `write` puts in a file whose name has this ending."""
        with Scratch() as scratch:
            self.write(path := scratch.folder / f"table{suffix}", records)
            return path.read_bytes()

    def is_typed(self, path: PathLike) -> bool:
        """Whether the name asks for a format that tells text from numbers, so that no text can run as a formula."""
        return self.suffix(path) in _TYPED

    def separator(self, path: PathLike, usual: str) -> str:
        """What separates the cells of delimited text under this name."""
        return "\t" if self.suffix(path).startswith(".tsv") else usual

    @contextmanager
    def writer(
        self, path: PathLike, header: Sequence[str], dialect: Dialect, inputs: Iterable[PathLike] = ()
    ) -> Iterator[Callable[[Sequence[Sequence[str]]], None]]:
        """Yield a function that takes batches of rows, each cell spelled as it is to be written."""
        with self.replacing(path, inputs) as target, Scratch() as scratch:
            suffix = self.suffix(path)
            if suffix in _DELIMITED:
                with _text_file(target, suffix, dialect.encoding) as file:
                    out = csv.writer(file, delimiter=self.separator(path, dialect.separator))
                    out.writerow(header)
                    yield out.writerows
                return
            spool = Spool(header, dialect, scratch)

            def write(rows: Sequence[Sequence[str]]) -> None:
                spool.add(rows)
                if suffix == ".xlsx":
                    spool.check_fits_excel()

            yield write
            if suffix == ".xlsx":
                spool.to_xlsx(target)
            elif suffix == ".parquet":
                spool.to_parquet(target)
            else:
                with _text_file(target, suffix, "utf-8") as file:
                    spool.to_json_lines(file)


@contextmanager
def _text_file(path: Path, suffix: str, encoding: str) -> Iterator[TextIO]:
    with ExitStack() as stack:
        stream: Any = stack.enter_context(path.open("wb"))
        if suffix.endswith(".gz"):
            # Without a name or a time, the same table gives the same bytes.
            stream = stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0))
        yield stack.enter_context(TextIOWrapper(stream, encoding, "backslashreplace", newline=""))


def _has_remarks(part: SheetPart) -> bool:
    """Beneath the table: after a blank line, or a sentence where a name would be."""
    rows = list(deque(part.rows(), _REMARKS))
    has_gap = part.sheet.from_spreadsheet and any(below > line + 1 for (line, _), (below, _) in pairwise(rows))
    return has_gap or any(len(first.split()) > _NAME_WORDS and rest and not any(rest) for _, (first, *rest) in rows)


def _are_wishes(rows: Collection[tuple[str, str]], seats: float) -> bool:
    """An allocation also has a row for each person who gets nothing, so a table of one person is their form."""
    pairs = [(person, good) for person, good in rows if good]
    people, goods = len({person for person, _ in rows}), len({good for _, good in pairs})
    takers = max(Counter(good for _, good in pairs).values(), default=0)
    return goods > 1 and (takers == people or takers >= 2 * seats or len(pairs) > 0.75 * people * goods)


def _are_whole_lists(rows: Sequence[Sequence[str]]) -> bool:
    """Whether everybody's ranks run 1, 2, 3 with no gap, and some go past 1. Few assignments are so lucky."""
    lists = defaultdict[str, list[int]](list)
    for person, *_, rank in rows:
        if not rank.isdecimal():
            return False
        lists[person].append(int(rank[:9]))
    ranks = [(rank, at) for own in lists.values() for at, rank in enumerate(sorted(own), 1)]
    return all(rank <= at for rank, at in ranks) and any(rank > 1 for rank, _ in ranks)


def _plain(header: Sequence[str]) -> list[str]:
    """Case is kept: whoever typed “Person, Good, Value” made that table themselves."""
    return distinct_names([clean(name.removeprefix("'")) for name in header])


def _text(value: Any) -> str:
    if not isinstance(value, Fraction):
        return cell_text(value)
    # A spreadsheet would take 1/3 for a date.
    with localcontext(prec=len(str(value.numerator)) + 15):
        return f"{Decimal(value.numerator) / value.denominator:f}"


def _safe_text(value: Any) -> str:
    return spreadsheet_text(value) if isinstance(value, str) else _text(value)
