"""CSV in any dialect, row by row. This reading is the reference: DuckDB is trusted only with regular files."""

import codecs
import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from gzip import GzipFile
from io import BytesIO, StringIO, TextIOWrapper
from itertools import islice
from pathlib import Path
from typing import TextIO

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables import limits
from evenhand.tables._formats.documents import codec, detect_encoding, opened, undecodable
from evenhand.tables._formats.layout import Layout, Record, find_layout, is_blank
from evenhand.tables._formats.sheets import Sheet
from evenhand.tables._headings import names_an_id
from evenhand.tables._numbers import Mark, is_number
from evenhand.tables._spec import ReadSpec

_HEAD_BYTES = 1 << 20
_TAIL_BYTES = 1 << 16
#: A file is sampled at so many places or more, and so many lines are read at each.
_PLACES, _RUN = 200, 4
# In order of preference on a tie: a file with a comma and a semicolon on every line has decimal commas.
_SEPARATORS = "\t;|,"
#: Rows that show a table's shape. A column with so few values in them holds no ids.
_GLANCE, _FEW_KINDS = 100, 8
#: A console lines its columns up with spaces, and rules each heading. A comma beneath that is part of a cell.
_RULED = re.compile(r"-+( +-+)+\s*")
#: The header of R's write.table.
_QUOTED_AND_SPACED = re.compile(r'"[^"]*"( "[^"]*")+\s*')
_HINT = re.compile(r'"?sep=(.)"?\1*\s*', re.IGNORECASE)


class TextFile:
    """The lines of a file, or of text that was pasted."""

    def __init__(self, origin: Path | str, name: str, encoding: str | None) -> None:
        self.origin = origin
        self.name = name
        self._given = encoding and codec(encoding)

    @cached_property
    def _head_encoding(self) -> str | None:
        """The encoding as far as it can be told without reading a large file through: None while all is ASCII."""
        if self._given or isinstance(self.origin, str):
            return self._given or "utf-8-sig"
        with opened(self.origin, self.name) as stream:
            head = stream.read(_HEAD_BYTES)
            if not head.isascii() or b"\0" in head:
                return codec(detect_encoding(BytesIO(head + stream.readline(_HEAD_BYTES))))
        return None if len(head) == _HEAD_BYTES else "utf-8-sig"

    @property
    def may_be_utf8(self) -> bool:
        return self._head_encoding in (None, "utf-8-sig")

    @property
    def is_plain_utf8(self) -> bool:
        """Whether it is UTF-8 without a byte-order mark."""
        if isinstance(self.origin, str):
            return True
        with opened(self.origin, self.name) as stream:
            return self.may_be_utf8 and stream.read(3) != codecs.BOM_UTF8

    @property
    def saved_as(self) -> str:
        """The encoding in which a copy has the same bytes, with a byte-order mark only if this has one."""
        self.settle_encoding()
        return "utf-8" if self.is_plain_utf8 else str(self._head_encoding)

    def settle_encoding(self) -> None:
        """Look past a start that is plain ASCII. Call it before reading every line."""
        if self._head_encoding is None:
            with opened(self.origin, self.name) as stream:
                self._head_encoding = codec(detect_encoding(stream))

    @property
    def notes(self) -> tuple[Message, ...]:
        if self._given or self.may_be_utf8:
            return ()
        name = re.sub(r"^CP(?=12)", "Windows-", str(self._head_encoding).upper())
        if name.startswith("UTF"):
            return (msg("Read {path:q} as {encoding} text.", path=self.name, encoding=name),)
        return (
            msg(
                "Read {path:q} as {encoding} text. If letters look wrong, use --encoding.",
                path=self.name,
                encoding=name,
            ),
        )

    @contextmanager
    def _stream(self) -> Iterator[TextIO]:
        if isinstance(self.origin, str):
            yield StringIO(self.origin.removeprefix("\ufeff"), newline="")
            return
        encoding = self._head_encoding or "utf-8-sig"
        # Until the encoding is settled only the first rows are read, for their layout.
        errors = "strict" if self._head_encoding else "replace"
        with opened(self.origin, self.name) as stream:
            try:
                yield TextIOWrapper(stream, encoding, errors, newline="")  # type: ignore[type-var]
            except UnicodeError:
                raise undecodable(self.name, encoding) from None

    def last_lines(self) -> list[str]:
        """The last lines, with only their ASCII intact. A packed file has none that are cheap to reach."""
        if isinstance(self.origin, str):
            return []
        with opened(self.origin, self.name) as stream:
            if isinstance(stream, GzipFile):
                return []
            stream.seek(max(0, self.origin.stat().st_size - _TAIL_BYTES))
            return stream.read().replace(b"\0", b"").decode("ascii", "ignore").splitlines()[1:]

    def lines_after(self, skipped: int, count: int) -> list[str]:
        with self._stream() as stream:
            return list(islice(iter(partial(stream.readline, limits.LINE_LENGTH), ""), skipped, skipped + count))

    def spread_lines(self, skipped: int) -> list[str] | None:
        """Short runs of lines from all over the file, past its first. None if it is packed, and so has no seeking."""
        assert isinstance(self.origin, Path)
        with opened(self.origin, self.name) as stream:
            if isinstance(stream, GzipFile):
                return None
            read, size = partial(stream.readline, limits.LINE_LENGTH), self.origin.stat().st_size
            start, found = sum(map(len, islice(iter(read, b""), skipped))), list[bytes]()
            # Near enough that a second copy of the first lines cannot fall between two places.
            for place in range(start, size, max(min(start // 2, size // _PLACES), 1)):
                if place >= stream.tell():
                    stream.seek(place)
                    found += islice(iter(read, b""), 1, _RUN + 1)
        return [line.decode(errors="replace") for line in found]

    def lines(self) -> Iterator[str]:
        with self._stream() as stream:
            for number, line in enumerate(iter(partial(stream.readline, limits.LINE_LENGTH + 1), ""), 1):
                if len(line) > limits.LINE_LENGTH:
                    raise InputError(
                        msg(
                            "Line {line:d} of {path:q} is longer than the limit of {n} characters. Is it a table?",
                            line=number,
                            path=self.name,
                            n=limits.LINE_LENGTH,
                        )
                    )
                if "\0" in line:
                    raise InputError(
                        msg(
                            "Line {line:d} of {path:q} holds a zero byte, which is not text. "
                            "Save the table again as CSV, xlsx, Parquet or JSON Lines, or check --encoding.",
                            line=number,
                            path=self.name,
                        )
                    )
                yield line


class Delimited(Sheet):
    def __init__(self, text: TextFile, names: Sequence[str], read: ReadSpec) -> None:
        self.text = text
        self.name = text.name
        # The module's own limit is process-wide and far below ours, so it is only ever raised.
        csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_LENGTH))
        head = list(_first_lines(text.lines()))
        hint = _HINT.fullmatch(head[0]) if head else None
        self._hinted, self._head = bool(hint), head
        if hint:
            head[0] = "\n"
        is_ruled = len(head) > 1 and _RULED.fullmatch(head[1]) and not set(_SEPARATORS) & set(head[0])
        if is_ruled and any(len(line.split()) > len(head[1].split()) and '"' not in line for line in head[2:]):
            problem = msg(
                "The columns of {path:q} are lined up with spaces, and some cells hold spaces too. Save it as CSV.",
                path=self.name,
            )
            raise InputError(problem)
        is_spaced = is_ruled or (head and _QUOTED_AND_SPACED.fullmatch(head[0]))
        given = " " if is_spaced else read.separator or (hint and hint[1])
        self.separator, self.layout = self._find_dialect(head, given, names, read)
        self.customary_mark = "point" if self.separator in ", " else None

    @cached_property
    def usual_mark(self) -> Mark | None:
        """Commas may separate a Turkish file too. Beside its "75.423,12", custom says nothing of 95.316."""
        return None if self.customary_mark and self.shown_mark == "comma" else super().usual_mark

    def written(self, texts: Sequence[str]) -> Sequence[str]:
        return texts

    def _find_dialect(
        self, head: Sequence[str], given: str | None, names: Sequence[str], read: ReadSpec
    ) -> tuple[str, Layout]:
        """The separator under which the header holds the most names, and then the rows are most alike."""
        present = [separator for separator in _SEPARATORS if any(separator in line for line in head)]
        present = [] if not names and _is_lined_up(head, present) else present
        spaced = [" "] if names or not present else []
        best = None
        for separator in [given] if given else [*present, *spaced]:
            if separator == " " and best and best[0][:2] == (len(names), True):
                break
            reader = csv.reader(_unpadded(head, separator), delimiter=separator, skipinitialspace=separator == " ")
            try:
                records = list(enumerate(reader))
            except csv.Error:
                raise self._unclosed(1) from None
            layout = find_layout(records, names, read, self.name)
            rows = [cells for _, cells in records[max(0, layout.start - 1) :] if not is_blank(cells)]
            widths = Counter(map(len, rows))
            width = len(read.columns) or widths.most_common(1)[0][0]
            likeness = widths[width] / sum(not is_blank(cells) for _, cells in records) if width > 1 else 0
            held = 0 if read.columns or read.no_header else layout.holds(names)
            numeric = any(map(is_number, rows[-1])) if rows else False
            # The commas of “Sep 1, 2026, 9:05” part every row alike too, but not the header.
            rank = (held, likeness > 0.5, separator != " ", likeness == 1, likeness + numeric / 2)
            if best is None or rank > best[0]:
                best = (rank, separator, layout)
        assert best is not None
        return best[1:]

    @property
    def notes(self) -> tuple[Message, ...]:
        return self.text.notes + super().notes

    def rows(self) -> Iterator[Record]:
        if self._has_row_names:
            problem = msg(
                "The rows of {path:q} have one cell more than its header, as when R writes row names. Give the spare "
                "column a heading or, in R, write with row.names = FALSE.",
                path=self.name,
            )
            raise InputError(problem)
        return super().rows()

    @cached_property
    def _has_row_names(self) -> bool:
        """With an empty last column, such rows seem to end in a separator, and each heading would slip by one."""
        header, start = self.layout.header, self.layout.start
        rows = [cells for _, cells in islice(self.records(), start, start + _GLANCE) if not is_blank(cells)]
        if self.layout.uneven:
            return self._numbers_its_lists(rows)
        if len(rows) < 2 or {len(cells) for cells in rows} != {len(header) + 1}:
            return False
        first, second = ({cells[at] for cells in rows} for at in (0, 1))
        if len(first) < len(rows) or not (self._quotes_its_header or all(map(str.isdecimal, first))):
            return False
        return not (names_an_id(header[0]) and len(second) <= _FEW_KINDS < len(rows) / 2)

    def _numbers_its_lists(self, rows: Sequence[Sequence[str]]) -> bool:
        """A list may run past its header, but R's all do so by one cell, and start with a row's number."""
        _, header = next(self.records(), (1, []))
        if self.layout.start != 1 or {len(cells) for cells in rows} != {len(header) + 1}:
            return False
        numbers = {cells[0] for cells in rows if cells[0].isdecimal()}
        # Where no other cell is a number, a row's number names nobody, and is refused for that.
        may_shift = self._quotes_its_header or (len(rows) > 1 and any(map(is_number, rows[0][1:])))
        return len(numbers) == len(rows) and may_shift and not is_number(header[0])

    @property
    def _quotes_its_header(self) -> bool:
        return self.layout.start == 1 and self._head[0].startswith(f'"{self.layout.header[0]}"{self.separator}"')

    def is_bare_among_quoted(self, text: str, column: int) -> bool:
        if not self._quotes_its_header:
            return False
        rows = (line.rstrip("\r\n").split(self.separator) for line in self._head[1:])
        written = {cells[column] for cells in rows if len(cells) == len(self.layout.header)}
        return {cell for cell in written if not cell.startswith('"')} == {text} != written

    def records(self) -> Iterator[Record]:
        separator, width = self.separator, len(self.layout.header)
        lines = self.text.lines()
        line = 1
        if self._hinted:
            next(lines)
            yield line, []
            line += 1
        reader = csv.reader(
            _unpadded(lines, separator), delimiter=separator, skipinitialspace=separator == " ", strict=True
        )
        offset = line
        try:
            for cells in reader:
                following = reader.line_num + offset
                if following > line + 1 and _swallowed_rows(cells, separator, width):
                    raise self._unclosed(line)
                yield line, cells
                line = following
        except csv.Error:
            raise self._unclosed(line) from None

    @cached_property
    def last_rows(self) -> Sequence[list[str]]:
        lines = self.text.last_lines()
        # One by one where there are quotation marks, since the first line may begin inside a cell.
        rows = (
            next(csv.reader([line], delimiter=self.separator), []) if '"' in line else line.split(self.separator)
            for line in lines
        )
        return [cells for cells in rows if len(cells) == len(self.layout.header)]

    def column_of(self, lines: Iterable[str], column: int) -> list[str] | None:
        """One cell of each of these lines that is a whole row. None if they cannot be split."""
        width = len(self.layout.header)
        try:
            return [cells[column] for cells in csv.reader(lines, delimiter=self.separator) if len(cells) == width]
        except csv.Error:
            return None

    def _unclosed(self, line: int) -> InputError:
        if '\\"' in "".join(self.text.lines_after(line - 1, 1)):
            problem = msg(
                "Line {line:d} of {path:q} has a backslash before a quotation mark, as Spark writes by default. Save "
                "the table as Parquet, or with such marks doubled: in Spark, set “escape” to a quotation mark. "
                "In R, use write.csv.",
                line=line,
                path=self.name,
            )
            return InputError(problem)
        return InputError(
            msg(
                "A quotation mark on line {line:d} of {path:q} is not closed where its cell ends. "
                "Remove it, or put the whole cell in quotation marks and double those inside.",
                line=line,
                path=self.name,
            )
        )


def _first_lines(lines: Iterator[str]) -> Iterator[str]:
    size = 0
    for number, line in enumerate(islice(lines, limits.TITLE_ROWS + 50)):
        yield line
        size += len(line)
        if size > _HEAD_BYTES and number >= 10:
            return


def _unpadded(lines: Iterable[str], separator: str) -> Iterable[str]:
    """Lines without spaces around their quoted cells, which the csv module would take for part of the cell."""
    if separator == " ":
        return (line.strip() + "\n" for line in lines)
    mark = re.escape(separator)
    padded = re.compile(rf'(^|{mark}) *("(?:[^"]|"")*+") *(?={mark}|\r?$)')
    return (padded.sub(r"\1\2", line) if '"' in line and (' "' in line or '" ' in line) else line for line in lines)


def _swallowed_rows(cells: Sequence[str], separator: str, width: int) -> bool:
    """Whether two stray quotation marks, such as ditto marks, have joined lines that are each a whole row."""
    lines = separator.join(cells).splitlines()
    return width > 1 and all(line.count(separator) == width - 1 for line in lines if line)


def _is_lined_up(head: Sequence[str], separators: Sequence[str]) -> bool:
    """Whether spaces pad every line into the same columns. A header with no comma is then no title."""
    lines = [line.rstrip() for line in head if line.strip()]
    if len(lines) < 3 or any(separator in lines[0] for separator in separators) or "\t" in separators:
        return False
    starts = {tuple(word.start() for word in re.finditer(r"\S+", line)) for line in lines}
    ends = {tuple(word.end() for word in re.finditer(r"\S+", line)) for line in lines}
    return 1 in (len(starts), len(ends)) and len(lines[0].split()) > 1
