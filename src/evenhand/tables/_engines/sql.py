"""A query as SQL that DuckDB and Spark both run. The table's columns are named c0, c1 and so on.

Names from a user never appear in it, and cells only as hexadecimal digits.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.stats import Integers
from evenhand.tables import limits
from evenhand.tables._engines.columns import Texts
from evenhand.tables._engines.query import (
    EXACT,
    PLACES,
    ZERO_DECIMALS,
    Among,
    Entries,
    Number,
    Pairing,
    Query,
    Recoded,
    Sifted,
    Stamp,
    Style,
    Text,
    Wait,
    splitter,
)
from evenhand.tables._engines.sql_columns import Dialect, SqlColumn
from evenhand.tables._engines.sql_grouping import CellGrouping, hexadecimal
from evenhand.tables._engines.sql_stamps import DAY_WIDTH, codes_by_day, to_quarter_hour
from evenhand.tables._engines.sql_summing import Match, read_sums, spelled_number, sums_sql
from evenhand.tables._engines.summing import Summing
from evenhand.tables._engines.terms import literal
from evenhand.tables._number_columns import LARGE_AND_SHORT, PADDED

#: Keys whose codes fit one whole number, and the values of one that are tried in turn.
_MOST_CODED, MOST_USUAL = 7, 12


def _is_one_of(text: str, labels: Iterable[str]) -> str:
    listed = ", ".join(f"'{hexadecimal(label)}'" for label in labels)
    return f"hex(coalesce({text}, '')) IN ({listed})" if listed else "false"


def _has_label(value: str, kind: str, labels: Iterable[str]) -> str:
    """Whether a key is one that Python spells as one of some labels."""
    if kind == "whole":
        return _is_one_of(f"lower(CAST({value} AS STRING))", map(str.lower, labels))
    if kind != "double":
        return _is_one_of(value, labels)
    numbers = []
    for label in labels:
        with suppress(ValueError):
            numbers.append(f"CAST('{float(label or 'nan')!r}' AS DOUBLE)".replace("'nan'", "'NaN'"))
    return f"coalesce({value}, CAST('NaN' AS DOUBLE)) IN ({', '.join(numbers)})" if numbers else "false"


def _parsed(column: SqlColumn, number: Number, dialect: Dialect) -> str:
    if column.kind in ("whole", "double"):
        return f"CAST({column.name} AS DOUBLE)"
    if column.kind == "decimal":
        # Through its text, since a cast may round it to the neighbour of the number that was written.
        return f"CAST(CAST({column.name} AS STRING) AS DOUBLE)"
    if column.kind == "float":
        wide = f"CAST({column.name} AS DOUBLE)"
        scales = [literal(10.0**places) for places in PLACES]
        spelled = [literal(cut) for cut in reversed(number.cuts)]
        spelled += [f"CAST(round({wide} * {scale}) AS DOUBLE) / {scale}" for scale in scales]
        cases = " ".join(f"WHEN try_cast({value} AS FLOAT) = {column.name} THEN {value}" for value in spelled)
        return f"CASE {cases} ELSE {wide} END"
    text = column.text
    mark, percent, *_ = column.style or Style("point")
    guards = [f"NOT {dialect.false_number.format(text)}"]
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
    tests = [f"{value} BETWEEN {literal(least)} AND {literal(limits.MAGNITUDE)}"]
    if number.role == "count":
        tests.append(f"{value} % 1 = 0")
    return " AND ".join(tests + [f"{value} <> {literal(marker)}" for marker in query.missing])


def _undoubted(value: str, text: str, shape: str) -> str:
    """A number, unless its text has a shape. Far quicker tests spare nearly every row the regular expression."""
    if shape == LARGE_AND_SHORT:
        plain = [f"abs({value}) < 1000", f"{text} LIKE '%.___'"]
    else:
        decimals = "__0" if shape == PADDED else "___"
        plain = [f"bit_length({text}) < {8 * len('1.250')}", f"{value} >= 1000", f"abs({value}) < 1"]
        plain.append(f"{text} NOT LIKE '%.{decimals}%'")
    tests = [*plain, f"regexp_extract({text}, '{shape}', 0) = ''"]
    return f"CASE {' '.join(f'WHEN {test} THEN {value}' for test in tests)} END"


def _rounded(value: str, bits: int) -> str:
    scaled = f"{value} * {literal(splitter(bits))}"
    return value if bits >= EXACT else f"({scaled} - ({scaled} - {value}))"


def _sum(term: str) -> str:
    """A sum that is the same in any order, if its terms are of about one size.

    Each half of a term's bits is added apart, which leaves room to add millions of terms without rounding.
    """
    leading = _rounded(f"({term})", EXACT // 2)
    return f"sum({leading}) + sum({term} - {leading})"


def _sifted(column: SqlColumn, key: Sifted) -> str:
    text = column.text
    if column.kind != "text":
        return f"CASE WHEN {column.name} IS NULL THEN '{key.empty}' ELSE '{key.OTHER}' END"
    found = f"regexp_extract(lower({text}), '{key.pattern}', 0) <> ''"
    return f"CASE WHEN {found} THEN {text} WHEN {text} <> '' THEN '{key.OTHER}' ELSE '{key.empty}' END"


def person_sql(value: str, no_id: Iterable[str]) -> str:
    """`person_of`, with NULL for nothing."""
    plain = f"lower(trim(CAST({value} AS STRING)))"
    is_grouped = f"{plain} LIKE '%.000' AND (length({plain}) <= {len('999.000')} OR {plain} LIKE '%.___.000')"
    text = f"CASE WHEN {is_grouped} THEN {plain} ELSE regexp_replace({plain}, '{ZERO_DECIMALS}', '') END"
    return f"CASE WHEN NOT {_is_one_of(text, no_id)} THEN {text} END"


class Statement:
    """The SQL for a query, and the reading of its answer."""

    def __init__(self, query: Query, column: Callable[[str], SqlColumn], dialect: Dialect) -> None:
        self.query = query
        self._column, self._dialect = column, dialect
        self._keys = {key: f"k{at}" for at, key in enumerate(query.read_keys)}
        self._values = {number: f"v{at}" for at, number in enumerate(query.read_numbers)}
        self.keys = {key: self._keys[key] for key in query.keys}
        self.values = {number: self._values[number] for number in query.numbers}
        #: A score that is taken to be good without a test of each row.
        self._trusted: Number | None = None
        #: The keys that are taken to be one digit long.
        self._digits: Sequence[str] = ()
        #: For a file of text, what its first and last rows hold in each column that has few values.
        self.usual: Mapping[Text, Sequence[str]] = {}
        self._sums = {powers: f"s{at}" for at, powers in enumerate(dict.fromkeys(query.sums.values()))}

    def trusting(self) -> Self | None:
        """For a file, a quicker statement of the same `cells`, if it turns out that its answer `holds`."""
        query, score, quicker = self.query, self.query.number("score"), copy(self)
        if query.only or query.pairing or query.summing:
            return None
        if score is None:
            quicker._digits = [self.keys[key] for key, texts in self.usual.items() if sorted(texts) == ["0", "1"]]
            return quicker if quicker._digits else None
        quicker._trusted = score
        is_plain = self._column(score.column).kind == "double" and not query.missing
        return quicker if is_plain and query.resolution.bits else None

    def holds(self, answer: Mapping[str, Any]) -> bool:
        sound = bool(np.all(answer.get("sound", True)))
        if self._trusted is None:
            return sound
        extremes = np.abs([floats(answer["high"]), floats(answer[self.values[self._trusted]])])
        sums = floats(answer[self._sums[self.query.sums["score_sum"]]])
        return sound and not ((extremes > limits.MAGNITUDE) | np.isnan(sums)).any()

    def rows(self, table: str, carried: tuple[str, ...] = ()) -> str:
        """A row for each of the table's, with its keys and values."""
        table, times = self._with_times(table)
        inner, outer = list(carried), list(carried)
        for key, name in self._keys.items():
            if isinstance(key, Text):
                column = self._column(key.column)
                own = _sifted(column, key) if isinstance(key, Sifted) else times.get(key)
                inner.append(f"{own or column.key} AS {name}")
                outer.append(name)
        for number, value in self._values.items():
            column, key_name = self._column(number.column), self._keys[number]
            is_typed = column.kind in ("whole", "double")
            parsed = _parsed(column, number, self._dialect)
            if column.style and column.style.doubted:
                table = f"(SELECT *, {parsed} AS q{value} FROM {table})"
                parsed = _undoubted(f"q{value}", column.text, column.style.doubted)
            inner += [f"{parsed} AS p{value}", column.name + f" AS r{value}"]
            if number == self._trusted:
                outer += [f"p{value} AS {value}", f"CAST(NULL AS DOUBLE) AS {key_name}"]
                continue
            good = _good(f"p{value}", number, self.query)
            absent = f"WHEN isnan(r{value}) THEN NULL" if column.kind == "double" else ""
            written = f"r{value}" if is_typed else column.text.replace(column.name, f"r{value}")
            outer += [
                f"CASE WHEN {good} THEN p{value} END AS {value}",
                f"CASE WHEN {good} THEN NULL {absent} ELSE {written} END AS {key_name}",
            ]
        return f"SELECT {', '.join(outer)} FROM (SELECT {', '.join(inner)} FROM {table})"

    def _with_times(self, table: str) -> tuple[str, dict[Text, str]]:
        """The table with what the keys of times need, and the SQL for each such key."""
        waits = [key for key in self._keys if isinstance(key, Wait)]
        asked = [*self._keys, *(stamp for wait in waits for stamp in (wait.start, wait.end))]
        times: dict[Text, str] = {}
        for at, stamp in enumerate(dict.fromkeys(key for key in asked if isinstance(key, Stamp))):
            text, colon = f"text{at}", f"colon{at}"
            table = f"(SELECT *, {self._column(stamp.column).text} AS {text} FROM {table})"
            table = f"(SELECT *, instr({text}, ':') AS {colon} FROM {table})"
            times[stamp] = (
                f"CASE WHEN {_is_one_of(text, stamp.spared)} THEN {text} ELSE {to_quarter_hour(text, colon)} END"
            )
            if isinstance(stamp, Recoded):
                if by_day := codes_by_day(stamp):
                    times[stamp] = f"left({text}, {DAY_WIDTH})"
                pairs = self._items(f"{hexadecimal(label)}:{code}" for label, code in (by_day or stamp.codes).items())
                label = self._dialect.decoded.format("unhex(split_part(item, ':', 1))")
                codes = (
                    f"SELECT {label} AS label{at}, try_cast(split_part(item, ':', 2) AS INT) AS code{at} FROM ({pairs})"
                )
                table = f"(SELECT * FROM {table} LEFT JOIN ({codes}) ON {times[stamp]} = label{at})"
                times[stamp] = f"code{at}"
        for wait in waits:
            times[wait] = " + ".join(
                f"CAST({times[wait.end]} - {times[wait.start]} > {cut} AS INT)" for cut in wait.cuts
            )
        return table, times

    def _items(self, items: Iterable[str]) -> str:
        """A table of one column. A parser takes far longer over a long list than over one long text."""
        return f"SELECT {self._dialect.unnest}(split('{','.join(items)}', ',')) AS item"

    def listed(self, numbers: Integers) -> str:
        return f"SELECT try_cast(item AS BIGINT) FROM ({self._items(map(str, numbers.tolist()))})"

    @property
    def wanted(self) -> str:
        """Whether one of the `rows` passes the query's tests."""
        return " AND ".join(map(self._passes, self.query.only)) or "true"

    def _passes(self, test: Among) -> str:
        key, kind = test.key, self._column(test.key.column).kind
        if isinstance(key, Stamp | Wait):
            kind = "whole" if isinstance(key, Recoded | Wait) else "text"
        elif kind == "float" and isinstance(key, Text):
            kind = "double"
        among = f"{'' if test.inside else 'NOT '}({_has_label(self._keys[key], kind, test.labels)})"
        return f"({self._values[key]} IS NOT NULL OR {among})" if isinstance(key, Number) else among

    def cells(self, table: str) -> str:
        """A row for each cell, in a fixed order, with one more than the limit if there are too many."""
        query, keys = self.query, list(self.keys.values())
        if query.pairing:
            return self._pairs(table, query.pairing)
        if asked := query.summing:
            column = asked.person or asked.unnamed
            person = person_sql(self._keys[Text(column)], asked.no_id) if column else None
            matches = list(self._matches(asked))
            return sums_sql(asked, self.rows(table), matches, self.values.__getitem__, self._items, person)
        wanted, figures = [self.wanted], {value: f"min({value})" for value in self.values.values()}
        if score := query.number("score"):
            figures["high"] = f"max({self.values[score]})"
            for bits, within in zip(query.resolution.bits, query.resolution.within, strict=False):
                wanted.append(f"{_rounded(self.values[score], bits)} IN ({', '.join(map(literal, within))})")
        for powers, name in self._sums.items():
            figures[name] = f"coalesce({_sum(' * '.join(map(self._factor, powers)))}, 0)" if powers else "count(*)"
        if self._trusted:
            # A trusted score has no texts to tell apart.
            figures[self.keys[self._trusted]] = "CAST(NULL AS DOUBLE)"
        rows = f"(SELECT * FROM ({self.rows(table)}) WHERE {' AND '.join(wanted)})"
        cells = self._grouped(
            CellGrouping(rows, [name for name in keys if name not in figures], self._splits(), figures)
        )
        return f"SELECT * FROM ({cells}) ORDER BY {', '.join([*self.values.values(), *keys])}"

    def _grouped(self, grouping: CellGrouping) -> str:
        if self._digits:
            return grouping.by_digits(self._digits)
        query = self.query
        finely = query.number("score") and len(query.resolution.bits) == 1
        if not (finely and query.texts and all(type(key) is Text for key in query.texts)):
            return grouping.by_keys()
        if self._trusted and len(query.numbers) == 1:
            return grouping.by_hash(self._sums[()])
        if all(key in self.usual for key in query.texts) and len(query.texts) <= _MOST_CODED:
            return grouping.by_codes({self.keys[key]: self.usual[key] for key in query.texts})
        return grouping.by_keys()

    def _matches(self, asked: Summing) -> Iterator[Match]:
        """What tells a row which of the cells it is in."""
        cells: Entries = asked.cells
        for key, name in self.keys.items():
            texts, kind = cells.texts[key].trimmed(), self._column(key.column).kind
            if isinstance(key, Number):
                value, lows = self.values[key], cells.low[key]
                read = ~np.isnan(lows) & ~texts.test(bool)
                if key.cuts or not read.all():
                    above = ">=" if key.role == "score" else ">"
                    side = " + ".join(["0", *(f"CAST({value} {above} {literal(cut)} AS INT)" for cut in key.cuts)])
                    sides = np.where(read, key.side(lows), -1)
                    side = f"CASE WHEN {value} IS NULL THEN -1 ELSE {side} END"
                    yield Match(side, list(map(str, sides.tolist())), "CAST({} AS INT)")
                if not any(texts.labels):
                    continue
            if kind == "double" or (kind == "float" and isinstance(key, Text)):
                labels = [spelled_number(float(label or "nan")) for label in texts.labels]
                of_row, parse = f"coalesce({name}, CAST('NaN' AS DOUBLE))", "CAST({} AS DOUBLE)"
            else:
                labels = [hexadecimal(label.lower() if kind == "whole" else label) for label in texts.labels]
                text = f"lower(CAST({name} AS STRING))" if kind == "whole" else name
                of_row, parse = f"coalesce({text}, '')", self._dialect.decoded.replace("{0}", "unhex({})")
            yield Match(of_row, [labels[code] for code in texts.codes.tolist()], parse)

    def _splits(self) -> list[str]:
        """What parts cells, beside their keys."""
        query, splits = self.query, []
        for number, value in self.values.items():
            above = ">=" if number.role == "score" else ">"
            if number.cuts:
                splits.append(" + ".join(f"CAST({value} {above} {literal(cut)} AS INT)" for cut in number.cuts))
            elif number.role != "score":
                # By size, for the sake of `_sum`. Beside a score or further sums, that would make too many cells.
                by_size = number.role in ("count", "weight") and not (query.number("score") or query.further)
                splits.append(_rounded(value, 2) if by_size else f"{value} IS NULL")
            if number.role == "score":
                splits += [_rounded(value, bits) for bits in query.resolution.bits] or [f"{value} IS NULL"]
        return splits

    def _pairs(self, table: str, pairing: Pairing) -> str:
        """The cells are found again and numbered in their order, which is how their pools were given."""
        keys, values = list(self.keys.values()), list(self.values.values())
        splits = {f"b{at}": split for at, split in enumerate(self._splits())}
        parted = ", ".join([*keys, *splits])
        person = person_sql(self._keys[Text(pairing.column)], pairing.no_id)
        columns = [*keys, *values, *(f"{split} AS {name}" for name, split in splits.items()), f"{person} AS person"]
        lows = [f"min({value}) AS {value}" for value in values]
        given = zip(pairing.pool.tolist(), pairing.count.tolist(), pairing.weight.tolist(), strict=True)
        items = self._items(f"{at}:{pool}:{n!r}:{w!r}" for at, (pool, n, w) in enumerate(given, 1) if pool >= 0)

        def factor(role: str, field: int) -> str:
            number, written = self.query.number(role), f"CAST(split_part(item, ':', {field}) AS DOUBLE)"
            return f"coalesce(kept.{self.values[number]}, {written})" if number else literal(1)

        count, weight = factor("count", 3), factor("weight", 4)
        same = " AND ".join(f"kept.{name} IS NOT DISTINCT FROM pooled.{name}" for name in [*keys, *splits])
        return f"""
            WITH kept AS (SELECT {", ".join(columns)} FROM ({self.rows(table)}) WHERE {self.wanted}),
            cells AS (SELECT {", ".join([parted, *lows])} FROM kept GROUP BY {parted}),
            pooled AS (
                SELECT {parted}, item
                FROM (SELECT *, row_number() OVER (ORDER BY {", ".join([*values, *keys])}) AS place FROM cells)
                JOIN ({items}) ON place = CAST(split_part(item, ':', 1) AS BIGINT)),
            own AS (
                SELECT person, CAST(split_part(item, ':', 2) AS BIGINT) AS pool, sum({count}) AS n,
                    sum({count} * {weight}) AS w, sum({count} * {weight} * {weight}) AS squared
                FROM kept JOIN pooled ON {same} WHERE {count} > 0 GROUP BY 1, 2)
            SELECT * FROM (
                SELECT a.pool AS one, b.pool AS other,
                    sum(a.w * b.w - CASE WHEN a.pool = b.pool THEN a.squared ELSE 0 END) AS total
                FROM own AS a JOIN own AS b ON a.person = b.person AND a.pool <= b.pool GROUP BY 1, 2
                UNION ALL
                SELECT pool, {Pairing.PERSONS}, sum(CASE WHEN person IS NULL THEN n ELSE n / whole END)
                FROM (SELECT *, sum(n) OVER (PARTITION BY person) AS whole FROM own) GROUP BY pool
                UNION ALL SELECT pool, {Pairing.ROWS}, sum(n) FROM own GROUP BY pool
                UNION ALL SELECT pool, {Pairing.UNNAMED}, sum(n) FROM own WHERE person IS NULL GROUP BY pool
            ) ORDER BY one, other LIMIT {limits.CELLS + 1}"""

    def _factor(self, number: Number) -> str:
        value = self.values[number]
        offset = f"({value} - {literal(number.centre)})" if number.centre else value
        return offset if number == self._trusted else f"coalesce({offset}, 1)"

    def tally(self, answer: Mapping[str, Any]) -> Entries:
        """The answer to `cells`, whose columns are lists or masked arrays."""
        if asked := self.query.summing:
            people = [Text(asked.person)] if asked.person and asked.apart else []
            return Entries(
                {key: texts_of(answer["person"]) for key in people}, {}, {}, read_sums(asked, answer, floats)
            )
        if self.query.pairing:
            names = {"first": "one", "second": "other", "sum": "total"}
            return Entries({}, {}, {figure: floats(answer[name]) for figure, name in names.items()})
        figures = {name: floats(answer[self._sums[powers]]) for name, powers in self.query.sums.items()}
        if "high" in answer:
            figures["high"] = floats(answer["high"])
        return self._read(answer, figures)

    def loaded(self, answer: Mapping[str, Any]) -> Entries:
        """The answer to `rows`, with the "place" from 1 of each where they were selected."""
        if "place" not in answer:
            return self._read(answer, {"line": np.arange(1, len(answer["k0"]) + 1)})
        place = np.asarray(answer["place"], np.int64)
        return self._read(answer, {"line": place, "position": place - 1})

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
