"""From whatever a caller gives to the parts that read it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.copies import refuse_copies, refuse_exports
from evenhand.tables._engines.frames import in_memory, library
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.sheet_parts import SmallSheet
from evenhand.tables._formats.delimited import Delimited, TextFile
from evenhand.tables._formats.documents import opened
from evenhand.tables._formats.files import File, Pasted, Scratch, find_files, is_paths
from evenhand.tables._spec import ReadSpec

#: Up to this size in all, Python has read the files before DuckDB would have started.
SMALL_BYTES = 1_000_000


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
    refuse_copies(files, parts)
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
    refuse_exports(files, parts, list(names) or [name for name in parts[0].header if name])
    return parts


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
