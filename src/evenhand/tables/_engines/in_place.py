"""Reading a file of text where it lies, and knowing whether DuckDB read it as the reference reader would."""

import csv
from abc import ABC, abstractmethod
from collections.abc import Generator, Iterator
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from evenhand.tables import limits
from evenhand.tables._engines.duck import Database, Unreadable, file_name, quoted
from evenhand.tables._engines.query import Entries
from evenhand.tables._folding import clean, fold
from evenhand.tables._formats.delimited import Delimited, TextFile
from evenhand.tables._formats.documents import opened
from evenhand.tables._formats.files import File, Scratch
from evenhand.tables._formats.json_lines import JsonLines
from evenhand.tables._formats.layout import FOOT, Record, find_total, is_blank
from evenhand.tables._spec import ReadSpec

_CHUNK = 1 << 19
_TAIL = 1 << 16
#: A repeated header makes a cell of fewer rows than this.
_FEW_HEADERS = 50


class Survey:
    """What a quick look at every byte shows. It is made in steps, while DuckDB works."""

    def __init__(self, file: File, scratch: Scratch) -> None:
        #: Lines, up to the last that is not empty.
        self.lines = 0
        self.is_ascii = True
        self.has_zero = False
        self.tail = b""
        self.steps = self._read(file)
        scratch.callback(self.steps.close)

    def _read(self, file: File) -> Generator[None]:
        before = last = b""
        with opened(file.path, file.name) as stream:
            while chunk := stream.read(_CHUNK):
                signed = np.frombuffer(chunk, np.int8)
                self.lines += int(np.count_nonzero(signed == ord("\n")))
                if signed.min() <= 0:
                    self.is_ascii = self.is_ascii and chunk.isascii()
                    self.has_zero = self.has_zero or b"\0" in chunk
                before, last = last, chunk
                yield
        ending = (before + last)[-_TAIL:]
        self.tail = ending.rstrip(b"\r\n")
        self.lines += 1 - ending.count(b"\n", len(self.tail))

    def last_lines(self) -> list[tuple[int, str]]:
        lines = self.tail.decode(errors="replace").split("\n")[1:]
        return list(enumerate(lines, self.lines - len(lines) + 1))

    def finished(self) -> Self:
        for _ in self.steps:
            pass
        return self


class InPlace(ABC):
    #: The file as a table of text columns c0, c1 and so on.
    table: str
    #: Lines before the first row.
    lines_above = 0

    @abstractmethod
    def agrees(self, tally: Entries, survey: Survey) -> bool:
        """Whether nothing shows that the reference reader would read the file another way."""

    @abstractmethod
    def foot(self, survey: Survey) -> list[Record]:
        """The last rows."""


def read_csv(path: Path, columns: dict[str, str], scratch: Scratch, **options: object) -> str:
    """Nothing is left to DuckDB's guessing, which takes F for false and a title for the header."""
    settings = "".join(f", {name} = {value}" for name, value in options.items())
    return (
        f"read_csv({file_name(path, scratch)}, columns = {columns}, auto_detect = false, header = false, "
        f"quote = '\"', escape = '\"', strict_mode = true, hive_partitioning = false, {_compression(path)}{settings})"
    )


def _compression(path: Path) -> str:
    with path.open("rb") as file:
        return "compression = 'gzip'" if file.read(2) == b"\x1f\x8b" else "compression = 'uncompressed'"


def _labels(tally: Entries) -> Iterator[str]:
    return (label for texts in tally.texts.values() for label in texts.labels)


class CsvInPlace(InPlace):
    def __init__(self, sheet: Delimited, path: Path, scratch: Scratch) -> None:
        self._sheet = sheet
        self.lines_above = next(sheet.rows(), (1, []))[0] - 1
        columns = {f"c{at}": "VARCHAR" for at in range(len(sheet.layout.header))}
        self.table = read_csv(
            path, columns, scratch, sep=quoted(sheet.separator), skip=self.lines_above, max_line_size=limits.LINE_LENGTH
        )

    @cached_property
    def is_possible(self) -> bool:
        sheet = self._sheet
        # DuckDB skips records rather than lines, so a title or header that spans lines would put it out of step.
        above = zip(range(1, self.lines_above + 2), sheet.records(), strict=False)
        in_step = all(expected == line for expected, (line, _) in above)
        return in_step and sheet.text.may_be_utf8 and sheet.separator in ",;|\t" and bool(sheet.sample)

    def agrees(self, tally: Entries, survey: Survey) -> bool:
        sheet = self._sheet
        if not survey.is_ascii:
            sheet.text.settle_encoding()
        # DuckDB keeps the quotation marks of a cell that has several spaces before them.
        padded = any(label.startswith("  ") and '"' in label for label in _labels(tally))
        # In another case, a heading may be a common label too, as Hired is under “hired”.
        spell = fold if (tally.figures.get("rows", np.ones(1)) < _FEW_HEADERS).any() else clean
        header = set(map(spell, sheet.layout.header)) - {""}
        headed = [header.intersection(spell(text).strip('"') for text in own.labels) for own in tally.texts.values()]
        recurs = bool(headed) and all(headed)
        return sheet.text.may_be_utf8 and not (padded or recurs) and not find_total(sheet.sample, self.foot(survey))

    def foot(self, survey: Survey) -> list[Record]:
        lines = [text for _, text in survey.last_lines()]
        ending = enumerate(csv.reader(lines, delimiter=self._sheet.separator), survey.lines - len(lines) + 1)
        return [(line, cells) for line, cells in ending if line > self.lines_above and not is_blank(cells)][-FOOT:]


class JsonInPlace(InPlace):
    def __init__(self, sheet: JsonLines, path: Path, scratch: Scratch) -> None:
        self._sheet, keys = sheet, sheet.keys
        columns = ", ".join(f"{quoted(key)}: 'VARCHAR'" for key in keys)
        aliases = ", ".join(f"c{at}" for at in range(len(keys)))
        source = f"read_ndjson({file_name(path, scratch)}, columns = {{{columns}}}, {_json_options(path)})"
        self.table = f"{source} AS source({aliases})"

    def agrees(self, tally: Entries, survey: Survey) -> bool:
        # To DuckDB, the bare NaN that Python writes for a missing number is the same as the text "NaN".
        return "NaN" not in _labels(tally) and not find_total(self._sheet.sample, self.foot(survey))

    def foot(self, survey: Survey) -> list[Record]:
        return list(self._sheet.records(survey.last_lines()[-FOOT:]))


def _json_options(path: Path) -> str:
    return f"{_compression(path)}, hive_partitioning = false"


def open_json(file: File, read: ReadSpec, scratch: Scratch) -> tuple[JsonLines, InPlace | None]:
    """A large file of JSON Lines, and the way to read it in place if every line is an object with clean keys."""
    text = TextFile(file.path, file.name, read.encoding)
    if read.decimal == "comma":
        # In place, the number 1.234 could not be told from the text "1.234".
        return JsonLines(text, decimal=read.decimal), None
    text.settle_encoding()
    database = scratch.shared(Database)
    sql = (
        f"SELECT DISTINCT json_keys(json) FROM read_ndjson_objects({file_name(file.path, scratch)}, "
        f"{_json_options(file.path)}) LIMIT {limits.COLUMNS}"
    )
    try:
        shapes = database.fetch(sql) if text.is_plain_utf8 else []
    except Unreadable:
        shapes = []
    keys = {key for (shape,) in shapes for key in shape or ()}
    whole = all(shape and len(set(shape)) == len(shape) for (shape,) in shapes) and len(shapes) < limits.COLUMNS
    clean = all(key.strip() and key.isprintable() for key in keys) and len(set(map(fold, keys))) == len(keys)
    if not (whole and clean and 0 < len(keys) <= limits.COLUMNS):
        return JsonLines(text), None
    sheet = JsonLines(text, keys)
    return sheet, JsonInPlace(sheet, file.path, scratch)
