"""From whatever a caller gives to the parts that read it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, starmap, zip_longest
from operator import eq
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.frames import in_memory, library
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.sheet_parts import SmallSheet
from evenhand.tables._folding import positions
from evenhand.tables._formats.delimited import Delimited, TextFile
from evenhand.tables._formats.documents import opened
from evenhand.tables._formats.files import File, Pasted, Scratch, find_files, is_paths, partitions
from evenhand.tables._formats.sheets import in_any_format
from evenhand.tables._spec import ReadSpec

#: Up to this size in all, Python has read the files before DuckDB would have started.
SMALL_BYTES = 1_000_000
_OPENING, _MANY_FILES = 20, 10


def open_parts(
    data: Any, names: Mapping[str, str | None], read: ReadSpec, scratch: Scratch, *, every_column: bool = False
) -> list[Part]:
    """The parts of a table, each known to have the columns in ``names``, which maps them to their keywords.

    A lazy frame computes only those columns, unless ``every_column``.
    """
    if is_paths(data):
        return open_files(find_files(data, scratch), names, read, scratch)
    part = _frame_part(data, list(names), read, every_column)
    for name, keyword in names.items():
        part.require(name, keyword)
    return [part]


def open_files(files: list[File], names: Mapping[str, str | None], read: ReadSpec, scratch: Scratch) -> list[Part]:
    if not files:
        raise InputError(msg("Name a file to read."))
    large = sum(file.path.stat().st_size for file in files) > SMALL_BYTES
    parts = [file_part(file, names, read, scratch, large=large) for file in files]
    _refuse_copies(files, parts)
    for part in parts:
        try:
            for name, keyword in names.items():
                part.require(name, keyword)
        except InputError as error:
            if len(parts) == 1:
                raise
            raise InputError(
                msg("In {path:q}: {problem}", path=part.name, problem=error.message), error.field
            ) from None
    _refuse_exports(files, parts, list(names) or [name for name in parts[0].header if name])
    return parts


def _refuse_copies(files: list[File], parts: list[Part]) -> None:
    """Two partitions may well be alike, and so may two files of hardly any rows."""
    by_size: defaultdict[object, list[int]] = defaultdict(list)
    for at, file in enumerate(files):
        by_size[file.path.stat().st_size, *partitions(file.path).items()].append(at)
    seen: dict[object, File] = {}
    # Among a year's daily files, two days of three people will match.
    fewest = 2 if len(files) < _MANY_FILES else _MANY_FILES
    for kind, at in ((kind, at) for kind, alike in by_size.items() if len(alike) > 1 for at in alike):
        import hashlib

        with files[at].path.open("rb") as stream:
            earlier = seen.setdefault((kind, hashlib.file_digest(stream, "sha256").digest()), files[at])
        if earlier is not files[at] and len(parts[at].first(fewest)) == fewest:
            raise _copy(files[at].name, earlier.name)


def _refuse_exports(files: list[File], parts: list[Part], names: Sequence[str]) -> None:
    """A workbook and the CSV that was saved from it, say, which one pattern of names takes in together."""
    forms = {
        (*file.path.suffixes, len(part.header), getattr(getattr(part, "sheet", None), "separator", ""))
        for file, part in zip(files, parts, strict=True)
    }
    seen: dict[object, Part] = {}
    for file, part in zip(files, parts, strict=True) if len(forms) > 1 else ():
        first = tuple(islice(_as_values(part, names), _OPENING))
        # Files of a few rows may be alike by chance, but not under one name.
        name = len(first) < _OPENING and file.path.parent / Path(file.path.name.removesuffix(".gz")).stem
        earlier = seen.setdefault((first, name, *partitions(file.path).items()), part)
        if earlier is not part and len(first) > 1 and _agree(earlier, part, names):
            raise _copy(file.name, earlier.name)


def _agree(one: Part, other: Part, names: Sequence[str]) -> bool:
    """In all that is read, and in most of the other columns. A format may respell some, and a new year changes more."""
    taken = {at for name in names for at in positions(name, one.header)}
    rest = [name for at, name in enumerate(one.header) if name and at not in taken and positions(name, other.header)]
    columns = (zip(*islice(_as_values(part, rest), _OPENING), strict=True) for part in (one, other))
    if rest and 3 * sum(map(eq, *columns)) < 2 * len(rest):
        return False
    return all(starmap(eq, zip_longest(_as_values(one, names), _as_values(other, names))))


def _as_values(part: Part, names: Sequence[str]) -> Iterator[tuple[object, ...]]:
    columns = [at for name in names for at in positions(name, part.header)[:1]]
    return (tuple(map(in_any_format, cells)) for _, cells in part.rows(columns))


def _copy(name: str, earlier: str | None) -> InputError:
    return InputError(
        msg(
            "{path:q} is an exact copy of {earlier:q}, so everybody would count twice. Leave one out.",
            path=name,
            earlier=earlier,
        )
    )


def _frame_part(data: Any, names: list[str], read: ReadSpec, every_column: bool) -> Part:
    if isinstance(data, Pasted):
        return SmallSheet(Delimited(TextFile(data.text, data.name, None), names, read), len(data.text))
    if library(data) == "duckdb" and hasattr(data, "project"):
        from evenhand.tables._engines.duck import Relation

        return Relation(data, read.decimal)
    if library(data) == "pyspark":
        from evenhand.tables._engines.spark import Spark

        return Spark(data.to_spark() if hasattr(data, "to_spark") else data, read.decimal)
    if isinstance(data, np.ndarray) and data.ndim == 2:
        if len(read.columns) != data.shape[1]:
            raise InputError(msg("Give a name for each of the array's columns, as in columns=[…]."), "columns")
        data = dict(zip(read.columns, data.T, strict=True))
    return in_memory(data, [] if every_column else names)


def file_part(file: File, names: Mapping[str, str | None], read: ReadSpec, scratch: Scratch, *, large: bool) -> Part:
    if file.kind == "parquet":
        from evenhand.tables._engines.duck import Parquet

        return Parquet(file.path, file.name, read.decimal, scratch)
    with opened(file.path, file.name) as stream:
        size = len(stream.read(SMALL_BYTES + 1))
    if (size <= SMALL_BYTES and not large) or file.kind == "workbook":
        return SmallSheet(file.sheet(list(names), read), size)
    from evenhand.tables._engines.large_sheet import LargeSheet

    return LargeSheet(file, list(names), read, scratch)
