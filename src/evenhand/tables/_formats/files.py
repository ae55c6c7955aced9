"""Which files are meant, and what kind each is."""

import glob
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import Any, Literal, TypeVar, cast
from urllib.parse import unquote

from evenhand.errors import InputError
from evenhand.files import PathLike, unreadable
from evenhand.i18n import msg
from evenhand.tables._formats.delimited import Delimited, TextFile
from evenhand.tables._formats.documents import opened
from evenhand.tables._formats.json_lines import JsonLines, one_document
from evenhand.tables._formats.sheets import Sheet
from evenhand.tables._spec import ReadSpec

Shared = TypeVar("Shared")
Kind = Literal["parquet", "workbook", "counts", "json", "delimited"]

# How files start that are often taken for tables, but are not read.
_OTHER_KINDS = {
    "bzip2": rb"BZh[1-9]1AY",
    "xz": rb"\xfd7zXZ",
    "zstd": rb"\x28\xb5\x2f\xfd",
    "7z": rb"7z\xbc\xaf",
    "RAR": rb"Rar!\x1a",
    "Feather": rb"ARROW1\x00|FEA1\x00",
    "Avro": rb"Obj\x01",
    "ORC": rb"ORC[\x00-\x08\x0e-\x1f]|ORC\n[\x00-\x08]",
    "HDF5": rb"\x89HDF",
    "NumPy": rb"\x93NUMPY",
    "pickle": rb"\x80[\x02-\x05]",
    "R": rb"(RDX[23]\n)?X\n\x00\x00",
    "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00",
    "SAS": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB",
    "SPSS": rb"\$FL[23]@|(?s:.{0,600})SPSS PORT FILE",
    "SQLite": rb"SQLite format 3\x00",
    "DuckDB": rb"(?s:.{8})DUCK[\x40-\x7f]\x00{7}",
    "Access": rb"\x00\x01\x00\x00Standard",
    "PNG": rb"\x89PNG",
    "JPEG": rb"\xff\xd8\xff",
    "GIF": rb"GIF8[79]a",
    "TIFF": rb"II\*\x00|MM\x00\*",
    "BMP": rb"(?s:BM.{4})\x00{4}",
    "WebP": rb"(?s:RIFF.{4})WEBP",
    "HEIC": rb"\x00(?s:.{3})ftyp(hei|mif|avif)",
    "PDF": rb"%PDF-",
    "HTML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype html|html|table)\b",
}
# What a table's folder holds when a log says which of its files are current.
_LOGS = {
    "Delta Lake": "_delta_log",
    "Iceberg": "metadata/*.metadata.json",
    "Hudi": ".hoodie",
    "Paimon": "snapshot/snapshot-*",
    "Spark streaming": "_spark_metadata",
}


@dataclass(frozen=True)
class Pasted:
    """A table given as its text, rather than as the name of a file."""

    text: str
    name: str = "pasted table"
    #: For a small table with tabs and no header. A header added to the text would shift the lines that errors name.
    headings: tuple[str, ...] = ()


class Scratch(ExitStack):
    """What one reading holds open, with a private folder that is made on first use and removed at the end."""

    def __init__(self) -> None:
        super().__init__()
        self._shared: dict[object, Any] = {}

    def shared(self, make: Callable[["Scratch"], Shared]) -> Shared:
        """One of a thing, such as a database, for all the files of this reading."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(Shared, self._shared[make])

    @cached_property
    def folder(self) -> Path:
        return Path(self.enter_context(tempfile.TemporaryDirectory(prefix="evenhand-")))

    def new_file(self) -> Path:
        handle, name = tempfile.mkstemp(dir=self.folder)
        os.close(handle)
        return Path(name)


@dataclass(frozen=True)
class File:
    path: Path
    #: What messages and reports call it: its name, without folders.
    name: str
    kind: Kind

    def sheet(self, names: Sequence[str], read: ReadSpec) -> Sheet:
        if self.kind == "workbook":
            from evenhand.tables._formats.workbook import open_worksheet

            return open_worksheet(self.path, self.name, names, read)
        if self.kind == "counts":
            raise InputError(
                msg(
                    "{path:q} is a saved count table, and this needs rows. Give the file it was made from.",
                    path=self.name,
                )
            )
        text = TextFile(self.path, self.name, read.encoding)
        return JsonLines(text, decimal=read.decimal) if self.kind == "json" else Delimited(text, names, read)


def is_paths(data: Any) -> bool:
    items = data if isinstance(data, list | tuple) else [data]
    return all(isinstance(item, str | os.PathLike) for item in items)


def expand_paths(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    """The files that some names, globs and folders stand for, in order. ``-`` stays, for standard input."""
    found: list[Path] = []
    for given in [paths] if isinstance(paths, str | os.PathLike) else paths:
        text = os.fspath(given)
        if re.match(r"[a-z][a-z0-9]+://?[^/]", text) and not os.path.lexists(text):
            message = msg(
                "{path:q} is an address, and nothing is fetched. Download the file first. For data on a cluster, give "
                "evenhand.audit a Spark frame, after installing the extra in Evenhand's folder: pip install '.[spark]'",
                path=text,
            )
            raise InputError(message)
        text = os.path.expanduser(text)  # noqa: PTH111 - Path.expanduser raises on a name such as "~lock.csv".
        if text == "-" or os.path.exists(text):  # noqa: PTH110 - Path.exists raises on a name that is too long.
            matches = [text]
        else:
            matches = sorted(glob.glob(text, recursive=True))  # noqa: PTH207 - Path.glob refuses absolute patterns.
            matches = [match for match in matches if Path(match).is_file()] or matches
        if not matches:
            raise InputError(msg("There is no file {path:q}. Check its name and folder.", path=text))
        for match in map(Path, matches):
            found += _parts(match) if match.is_dir() else [match]
    return found


def _parts(folder: Path) -> list[Path]:
    """A folder is a table only as Spark and its like write one: Parquet files, and markers that start with _ or ."""
    _check_no_log(folder)
    files = []
    for path in sorted(folder.iterdir()):
        if not path.name.startswith(("_", ".")):
            files += _parts(path) if "=" in path.name and path.is_dir() else [path]
    if not files or any(path.suffix != ".parquet" for path in files):
        raise InputError(
            msg(
                "{path:q} is a folder. Name its files, as in {example:q}.",
                path=str(folder),
                example=str(folder / f"*{files[0].suffix if files and files[0].suffix else '.csv'}"),
            )
        )
    return files


def _check_no_log(folder: Path) -> None:
    """Beside a log, the files also hold rows that were since replaced or deleted."""
    for root in (inner := folder.resolve(), *inner.parents):
        for kind, log in _LOGS.items():
            if any(root.glob(log)):
                raise InputError(
                    msg(
                        "{path:q} is a {kind} table, whose files also hold rows that were replaced or deleted. "
                        "Read it with its own library. Then give that frame to Evenhand in Python, "
                        "or save it as one Parquet file elsewhere.",
                        path=str(root),
                        kind=kind,
                    )
                )
        # Data lies in the table's own folder, or in partitions, buckets and short random prefixes beneath it.
        if not re.fullmatch(r".*=.*|data|bucket-\d+|_change_data|\w{1,4}", root.name):
            return


def partitions(path: Path) -> dict[str, str]:
    """The columns that a partitioned table keeps in the names of a file's folders, such as ``year=2026``."""
    folders = takewhile(lambda name: "=" in name, reversed(path.absolute().parent.parts))
    pairs = (name.split("=", 1) for name in reversed(list(folders)))
    return {unquote(column): "" if value == "__HIVE_DEFAULT_PARTITION__" else unquote(value) for column, value in pairs}


def find_files(paths: PathLike | Iterable[PathLike], scratch: Scratch) -> list[File]:
    files, seen = [], set()
    for path in expand_paths(paths):
        if (resolved := path.resolve()) in seen:
            raise InputError(
                msg("{path:q} is given twice, so its rows would count twice. Name it once.", path=str(path))
            )
        seen.add(resolved)
        name = "stdin" if str(path) == "-" else path.name
        if str(path) == "-" or not path.is_file():
            path = _spooled(path, scratch.new_file())
        files.append(File(path, name, _kind(path, name)))
    for folder in {file.path.parent for file in files if file.kind == "parquet"}:
        _check_no_log(folder)
    return files


@contextmanager
def rereadable(data: Any) -> Iterator[Any]:
    """The same data, for work that reads it twice: pipes are copied to files, under their own names."""
    if not is_paths(data):
        yield data
        return
    with ExitStack() as stack:
        paths = expand_paths(data)
        for at, path in enumerate(paths):
            if (stdin := str(path) == "-") or not path.is_file():
                folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="evenhand-"))
                paths[at] = _spooled(path, Path(folder, "stdin" if stdin else path.name))
        yield paths


def _spooled(path: Path, copy: Path) -> Path:
    """A pipe can be read only once, so it is copied."""
    try:
        with copy.open("wb") as target, ExitStack() as stack:
            shutil.copyfileobj(sys.stdin.buffer if str(path) == "-" else stack.enter_context(path.open("rb")), target)
    except OSError as error:
        raise unreadable(path, error) from error
    return copy


def _kind(path: Path, name: str) -> Kind:
    """Mostly by content, since names mislead and standard input has none."""
    with opened(path, name) as stream:
        start = stream.read(4096)
    if start.startswith(b"PAR1") and not start[4:5].isalnum() and start[4:5] not in b",;\t| ":
        return "parquet"
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "workbook"
    if other := next((kind for kind, mark in _OTHER_KINDS.items() if re.match(mark, start)), None):
        raise InputError(
            msg(
                "{path:q} is in the {kind} format. Evenhand reads tables saved as CSV, xlsx, ods, Parquet or "
                "JSON Lines: unpack or export it to one of those.",
                path=name,
                kind=other,
            )
        )
    letters = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if name.lower().endswith(".json") and not letters:
        raise InputError(msg("{path:q} is empty.", path=name))
    if name.lower().endswith(".json") and re.search(rb'"format"\s*:\s*"evenhand\.', letters):
        return "counts"
    if re.search(rb'^\{.*("format"\s*:\s*"evenhand\.|"(bins|cells)"\s*:\s*\{\s*"(column|bin)")', letters, re.DOTALL):
        return "counts"
    if re.match(rb"\[\s*[{\[]|\{\s*\n", letters):
        raise one_document(name)
    named_so = letters and name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))
    return "json" if named_so or re.match(rb'\{\s*["}]', letters) else "delimited"
