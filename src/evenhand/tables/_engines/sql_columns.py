"""A column in SQL, spelled as Python spells the same values in a frame."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from evenhand.tables._engines.query import Style

Kind = Literal["text", "whole", "double", "float", "decimal"]


@dataclass(frozen=True)
class Dialect:
    """Where DuckDB and Spark differ. Each text is SQL with a place for one value."""

    #: The function that makes a row of each item in a list.
    unnest: str
    #: Bytes as UTF-8 text.
    decoded: str
    #: The type of an instant, and one as text with its offset.
    instant_type: str
    instant: str
    #: Whether a text is one that the engine would take for a number, and Python would not.
    false_number: str


DUCKDB = Dialect(
    unnest="unnest",
    decoded="coalesce(try(decode({0})), CAST({0} AS STRING))",
    instant_type="TIMESTAMP WITH TIME ZONE",
    instant=r"regexp_replace(CAST({0} AS STRING), '([+-]\d\d)$', '\1:00')",
    # It reads 1_0 as 10, and +-1 as -1.
    false_number="(contains({0}, '_') OR contains({0}, '+-'))",
)
SPARK = Dialect(
    unnest="explode",
    decoded="CAST({0} AS STRING)",
    instant_type="TIMESTAMP",
    instant="concat(CAST({0} AS STRING), date_format({0}, 'xxx'))",
    # As Java does, it reads 3d and 3f as 3, and 0x1p3 as 8.
    false_number="({0} RLIKE '[dDfFxX]')",
)


@dataclass(frozen=True)
class SqlColumn:
    position: int
    kind: Kind
    #: SQL for its values as text, where a plain cast would not do.
    spelled: str | None = None
    style: Style | None = None

    @property
    def name(self) -> str:
        return f"c{self.position}"

    @property
    def text(self) -> str:
        return self.spelled or (self.name if self.kind == "text" else f"CAST({self.name} AS STRING)")

    @property
    def key(self) -> str:
        """The value to group by: a number as it is, for Python to spell, and anything else as text."""
        if self.kind == "float":
            # Through its text, so that 0.1 stays 0.1.
            return f"CAST(CAST({self.name} AS STRING) AS DOUBLE)"
        return self.name if self.kind in ("whole", "double") else self.text


def typed_columns(types: Iterable[object], dialect: Dialect) -> list[SqlColumn]:
    return [SqlColumn(at, *_read_type(str(kind).upper(), f"c{at}", dialect)) for at, kind in enumerate(types)]


def _read_type(sql_type: str, name: str, dialect: Dialect) -> tuple[Kind, str | None]:
    text = f"CAST({name} AS STRING)"
    if re.fullmatch("VARCHAR|STRING", sql_type):
        return "text", None
    if re.fullmatch("BOOLEAN|U?(TINYINT|SMALLINT|INT|INTEGER|BIGINT)", sql_type):
        return "whole", None
    if re.fullmatch("DOUBLE|FLOAT", sql_type):
        whole = f"CAST(try_cast({name} AS BIGINT) AS STRING)"
        spelled = f"CASE WHEN isnan({name}) THEN NULL WHEN {name} % 1 = 0 THEN {whole} ELSE {text} END"
        return "double" if sql_type == "DOUBLE" else "float", spelled
    if re.fullmatch(r"DECIMAL\(\d+, ?\d+\)", sql_type):
        return "decimal", _decimal(name)
    if re.fullmatch("BLOB|BINARY", sql_type):
        return "text", dialect.decoded.format(name)
    if sql_type == dialect.instant_type:
        return "text", dialect.instant.format(name)
    return "text", _wall_time(name) if re.fullmatch(r"TIMESTAMP\w*", sql_type) else text


def _decimal(name: str) -> str:
    """10.50 as 10.5. DuckDB may write 0.5 as .5, and Spark a small number with an exponent."""
    text = f"CAST({name} AS STRING)"
    short = f"trim(TRAILING '.' FROM trim(TRAILING '0' FROM {text}))"
    return (
        f"CASE WHEN {name} = 0 THEN '0' WHEN contains({text}, 'E') OR NOT contains({text}, '.') THEN {text} "
        f"WHEN {name} > -1 AND {name} < 1 THEN "
        f"concat(CASE WHEN {name} < 0 THEN '-0.' ELSE '0.' END, split_part({short}, '.', 2)) ELSE {short} END"
    )


def _wall_time(name: str) -> str:
    text = f"CAST({name} AS STRING)"
    return (
        f"CASE WHEN {name} = date_trunc('day', {name}) THEN CAST(CAST({name} AS DATE) AS STRING) "
        f"WHEN {name} = date_trunc('second', {name}) THEN {text} ELSE rpad({text}, 26, '0') END"
    )
