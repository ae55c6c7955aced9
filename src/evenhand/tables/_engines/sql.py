"""A query as SQL that DuckDB and Spark both run. The table's columns are named c0, c1 and so on.

Names and cells from a user never appear in it: only positions and numbers do.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from evenhand.tables import limits
from evenhand.tables._engines.columns import Texts
from evenhand.tables._engines.query import EXACT, PLACES, Entries, Number, Query, Style, Text, splitter
from evenhand.tables._numbers import Mark

Kind = Literal["text", "whole", "double", "float", "other"]


@dataclass(frozen=True)
class SqlColumn:
    position: int
    kind: Kind
    style: Style | None = None

    @property
    def name(self) -> str:
        return f"c{self.position}"

    @property
    def text(self) -> str:
        return self.name if self.kind == "text" else f"CAST({self.name} AS STRING)"

    @property
    def key(self) -> str:
        """The value to group by: as it is where Python will spell it as it spells a frame's, and else as text."""
        return self.name if self.kind in ("whole", "double") else self.text


def typed_columns(types: Iterable[object], decimal: Mark | None) -> list[SqlColumn]:
    """The columns of a table that has types. Any numbers that it holds as text have a point, unless told otherwise."""
    kinds = [_kind(str(sql_type)) for sql_type in types]
    return [SqlColumn(at, kind, Style(decimal or "point") if kind == "text" else None) for at, kind in enumerate(kinds)]


def _kind(sql_type: str) -> Kind:
    name = sql_type.upper()
    if name in ("VARCHAR", "STRING"):
        return "text"
    if name == "BOOLEAN" or name.removeprefix("U") in ("TINYINT", "SMALLINT", "INT", "INTEGER", "BIGINT"):
        return "whole"
    if name == "DOUBLE":
        return "double"
    return "float" if name == "FLOAT" else "other"


def _literal(value: float) -> str:
    return f"({value:.17e})"


def _parsed(column: SqlColumn, number: Number) -> str:
    if column.kind in ("whole", "double"):
        return f"CAST({column.name} AS DOUBLE)"
    if column.kind == "float":
        wide = f"CAST({column.name} AS DOUBLE)"
        scales = [_literal(10.0**places) for places in PLACES]
        written = [_literal(cut) for cut in number.cuts]
        written += [f"CAST(round({wide} * {scale}) AS DOUBLE) / {scale}" for scale in scales]
        cases = " ".join(f"WHEN try_cast({value} AS FLOAT) = {column.name} THEN {value}" for value in written)
        return f"CASE {cases} ELSE {wide} END"
    text = column.text
    mark, percent = column.style or Style("point")
    # DuckDB would read 1_0 as 10, and +-1 as -1.
    guards = [f"NOT contains({text}, '_')", f"NOT contains({text}, '+-')"]
    if mark != "point":
        guards.append(f"NOT contains({text}, '.')")
    if percent:
        # Turkish writes %12,5, and German 12,5 %.
        guards.append(f"'%' IN (left({text}, 1), right({text}, 1))")
        text = f"concat(rtrim(regexp_replace({text}, '%', '')), 'e-2')"
    if mark == "comma":
        text = f"replace({text}, ',', '.')"
    return f"CASE WHEN {' AND '.join(guards)} THEN try_cast({text} AS DOUBLE) END"


def _good(value: str, number: Number, query: Query) -> str:
    least = 0 if number.role in ("count", "weight") else -limits.MAGNITUDE
    tests = [f"{value} BETWEEN {_literal(least)} AND {_literal(limits.MAGNITUDE)}"]
    if number.role == "count":
        tests.append(f"{value} % 1 = 0")
    return " AND ".join(tests + [f"{value} <> {_literal(marker)}" for marker in query.missing])


def _rounded(value: str, bits: int) -> str:
    scaled = f"{value} * {_literal(splitter(bits))}"
    return value if bits >= EXACT else f"({scaled} - ({scaled} - {value}))"


def _sum(term: str) -> str:
    """A sum that is the same in any order, if its terms are of about one size.

    Each half of a term's bits is added apart, which leaves room to add millions of terms without rounding.
    """
    leading = _rounded(f"({term})", EXACT // 2)
    return f"sum({leading}) + sum({term} - {leading})"


class Statement:
    """The SQL for a query, and the reading of its answer."""

    def __init__(self, query: Query, column: Callable[[str], SqlColumn]) -> None:
        self.query = query
        self._column = column
        self.keys: dict[Text | Number, str] = {key: f"k{at}" for at, key in enumerate(query.keys)}
        self.values = {number: f"v{at}" for at, number in enumerate(query.numbers)}
        self._sums = {powers: f"s{at}" for at, powers in enumerate(dict.fromkeys(query.sums.values()))}

    def rows(self, table: str, carried: tuple[str, ...] = ()) -> str:
        """A row for each of the table's, with its keys and values."""
        inner, outer = list(carried), list(carried)
        for text in self.query.texts:
            inner.append(f"{self._column(text.column).key} AS {self.keys[text]}")
            outer.append(self.keys[text])
        for number, value in self.values.items():
            column, key = self._column(number.column), self.keys[number]
            inner += [f"{_parsed(column, number)} AS p{value}", f"{column.name} AS r{value}"]
            good = _good(f"p{value}", number, self.query)
            absent = f"WHEN isnan(r{value}) THEN NULL" if column.kind in ("double", "float") else ""
            written = f"r{value}" if column.kind in ("whole", "double") else f"CAST(r{value} AS STRING)"
            outer += [
                f"CASE WHEN {good} THEN p{value} END AS {value}",
                f"CASE WHEN {good} THEN NULL {absent} ELSE {written} END AS {key}",
            ]
        return f"SELECT {', '.join(outer)} FROM (SELECT {', '.join(inner)} FROM {table})"

    def cells(self, table: str) -> str:
        """A row for each cell, in a fixed order, with one more than the limit if there are too many."""
        query, keys = self.query, list(self.keys.values())
        splits, wanted = [], ["true"]
        figures = [f"min({value}) AS {value}" for value in self.values.values()]
        for number, value in self.values.items():
            above = ">=" if number.role == "score" else ">"
            if number.cuts:
                splits.append(" + ".join(f"CAST({value} {above} {_literal(cut)} AS INT)" for cut in number.cuts))
            elif number.role != "score":
                # By size, for the sake of `_sum`. Beside a score or further sums, that would make too many cells.
                splits.append(f"{value} IS NULL" if query.number("score") or query.further else _rounded(value, 2))
            if number.role == "score":
                figures.append(f"max({value}) AS high")
                levels = [_rounded(value, bits) for bits in query.resolution.bits]
                splits += levels
                for level, within in zip(levels, query.resolution.within, strict=False):
                    wanted.append(f"{level} IN ({', '.join(map(_literal, within))})")
        for powers, name in self._sums.items():
            product = " * ".join(f"coalesce({self.values[number]}, 1)" for number in powers)
            figures.append(f"{_sum(product) if powers else 'count(*)'} AS {name}")
        cells = (
            f"SELECT {', '.join(keys + figures)} FROM ({self.rows(table)}) WHERE {' AND '.join(wanted)} "
            f"GROUP BY {', '.join(keys + splits)} LIMIT {limits.CELLS + 1}"
        )
        return f"SELECT * FROM ({cells}) ORDER BY {', '.join([*self.values.values(), *keys])}"

    def tally(self, answer: Mapping[str, Any]) -> Entries:
        """The answer to `cells`, whose columns are lists or masked arrays."""
        figures = {name: floats(answer[self._sums[powers]]) for name, powers in self.query.sums.items()}
        if "high" in answer:
            figures["high"] = floats(answer["high"])
        return self._read(answer, figures)

    def loaded(self, answer: Mapping[str, Any]) -> Entries:
        """The answer to `rows`."""
        return self._read(answer, {"line": np.arange(1, len(answer["k0"]) + 1)})

    def _read(self, answer: Mapping[str, Any], figures: dict[str, NDArray[Any]]) -> Entries:
        texts = {key: texts_of(answer[name]) for key, name in self.keys.items()}
        return Entries(texts, {number: floats(answer[name]) for number, name in self.values.items()}, figures)


def texts_of(values: Any) -> Texts:
    return Texts.of(values if isinstance(values, list) else values.tolist())


def floats(values: Any) -> NDArray[np.float64]:
    if isinstance(values, list):
        return np.array(values, np.float64)
    filled: NDArray[np.float64] = np.ma.filled(values.astype(np.float64), np.nan)
    return filled
