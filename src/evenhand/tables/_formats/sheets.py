"""Tables whose cells are text: what delimited files, workbooks and JSON Lines have in common."""

import datetime
import re
from abc import ABC, abstractmethod
from array import array
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._folding import clean, fold, shorten
from evenhand.tables._formats.layout import Layout, Record, is_blank, table_rows
from evenhand.tables._formats.origin import Origin
from evenhand.tables._number_columns import proven_mark
from evenhand.tables._numbers import Mark, is_number

_SAMPLE_ROWS = 1000
_FOOTNOTE = re.compile(r"((data )?sources?|applied filters|kaynak(lar)?|uygulanan filtreler):", re.IGNORECASE)
_FAR_FROM_1970, _FAR_FUTURE = 86_400_000, 4e12


def cell_text(value: Any) -> str:
    """A typed value as the text that a file would hold. None and NaN are empty, and 1.0 is 1."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float():
            return "" if value != value else repr(float(value) + 0.0).removesuffix(".0")
        case Decimal():
            return "" if value.is_nan() else format(value.normalize(), "f")
        case datetime.datetime():
            return "" if value != value else str(value).removesuffix(" 00:00:00")
        case bytes():
            return value.decode(errors="backslashreplace")
    text = str(value)
    return "" if text in ("nan", "NaT", "<NA>", "--") else text.removesuffix(".0")


@lru_cache(maxsize=1 << 16)
def in_any_format(cell: str) -> object:
    """What is left of a cell once it has been written in any format and read again."""
    try:
        number = float(cell.strip("%").replace(",", ".")) / (100 if "%" in cell else 1)
    except ValueError:
        return fold(cell.removeprefix("'")).removesuffix(" 00:00:00").removesuffix("t00:00:00.000")
    if _FAR_FROM_1970 <= abs(number) < _FAR_FUTURE and number % 1000 == 0:
        # pandas writes a date in JSON as milliseconds.
        return cell_text(datetime.datetime(1970, 1, 1) + datetime.timedelta(milliseconds=number))
    # As text, since the numbers −1 and −2 have one hash.
    return repr(number + 0.0 if number.is_integer() or abs(number) > 1e30 else array("f", [number])[0])


def _is_again(header: Sequence[str], cells: Sequence[str], above: Sequence[str]) -> bool:
    """“Minority, Hired” may be a row under “minority, hired”, but not where the row above has a number."""
    # After a byte-order mark, a cell keeps its quotation marks.
    unmarked = (cells[0].strip('"'), *cells[1:])
    if header in (cells, unmarked):
        return True
    has_number = any(is_number(cell) and not is_number(name) for name, cell in zip(header, above, strict=False))
    return has_number and list(map(fold, unmarked)) == list(map(fold, header))


class Sheet(Origin, ABC):
    """A header and rows of text, which can be read more than once."""

    #: What messages call it.
    name: str
    layout: Layout
    #: The decimal mark of this kind of file, where it has one.
    customary_mark: Mark | None = "point"
    _footnote = ""

    @abstractmethod
    def records(self) -> Iterator[Record]:
        """Every record from the top, titles and blank lines too."""

    def rows(self) -> Iterator[Record]:
        """The rows of the table, each as wide as the header. Files that were joined end to end repeat that header."""
        header = self.layout.header
        # One cell is tried first, for speed. A header of numbers, or of one column, may well equal a row.
        words = [at for at, name in enumerate(header) if at and name and not is_number(name)]
        names, lowered = frozenset(header), frozenset(map(str.lower, header))
        above: Sequence[str] = ()
        beneath, uneven = islice(self.records(), self.layout.start, None), self.layout.uneven
        for record in table_rows(beneath, header, self.name, uneven=uneven):
            cell = record[1][words[0]] if words else ""
            if words and not cell and _FOOTNOTE.match(record[1][0]) and is_blank(record[1][1:]):
                self._footnote = self._footnote or record[1][0]
            elif not (words and (header[words[0]] in cell or (cell and cell.lower() in lowered))):
                above = record[1]
                yield record
            elif _is_again(header, cells := tuple(map(clean, record[1])), above):
                self.repeated_headers.add(record[0])
            elif header[0] and sorted(cells) == sorted(header) and not uneven:
                message = msg(
                    "Line {line:d} of {path:q} is the header again, with its columns in another order. Give the files "
                    "that were joined one by one.",
                    line=record[0],
                    path=self.name,
                )
                raise InputError(message)
            elif cells[0] == header[0] and len(names.intersection(cells) - {""}) > 2 and not any(map(is_number, cells)):
                message = msg(
                    "Line {line:d} of {path:q} is a second header, with other columns: {text:q}. Give the tables one "
                    "by one.",
                    line=record[0],
                    path=self.name,
                    text=shorten(" | ".join(cells)),
                )
                raise InputError(message)
            else:
                yield record

    def check_formulas(self, names: Sequence[str]) -> None:
        """Refuse a formula with no result in the named columns, or with no names in any. Only a workbook has them."""

    @cached_property
    def repeated_headers(self) -> set[int]:
        return set()

    @property
    def titles(self) -> tuple[str, ...]:
        return self.layout.titles

    @property
    def stands_alone(self) -> bool:
        """Whether the file holds this table and nothing else."""
        return self.layout.start <= 1

    @property
    def notes(self) -> tuple[Message, ...]:
        recurs = msg("Skipped the header where {path:q} repeats it among the rows.", path=self.name)
        footnote = msg("Skipped a footnote in {path:q}: {text:q}.", path=self.name, text=shorten(self._footnote))
        return (*self.layout.notes, *[recurs] * bool(self.repeated_headers), *[footnote] * bool(self._footnote))

    @cached_property
    def sample(self) -> Sequence[Record]:
        """The first rows."""
        return list(islice(self.rows(), _SAMPLE_ROWS))

    @property
    def last_rows(self) -> Sequence[list[str]]:
        """Some rows from the end, where those are cheap to reach. A sorted column looks different there."""
        return ()

    @cached_property
    def usual_mark(self) -> Mark | None:
        """The decimal mark to assume for numbers that do not show their own. Failing custom, other columns tell."""
        return self.customary_mark or self.shown_mark

    @cached_property
    def shown_mark(self) -> Mark | None:
        """The one that some numbers of the first rows prove, in any column, and none contradicts."""
        return proven_mark({cell for _, cells in self.sample[:100] for cell in cells})
