"""`Part.repeats` as SQL, so that no id leaves the engine."""

from collections.abc import Sequence

from evenhand.tables._engines.query import NO_ID
from evenhand.tables._engines.sql import person_sql
from evenhand.tables._engines.sql_columns import SqlColumn


def repeats_sql(columns: Sequence[SqlColumn], count: int, table: str, *, throughout: bool) -> str:
    """Of an id and then its groups, among ``count`` rows: the first, or else a sample from all over the table."""
    ids, *groups = columns
    read = ", ".join(dict.fromkeys(column.name for column in columns))
    labels = ", ".join(["''", *(f"lower(trim({column.text}))" for column in groups)])
    filled = f"{ids.text} <> ''" if ids.kind == "text" else f"{ids.name} IS NOT NULL"
    # The lowest hashes are a fair sample of the ids, with all their rows, and need no memory for the others.
    drawn = f"WHERE {filled} ORDER BY hash({ids.name})" if throughout else ""
    return f"""
        SELECT coalesce(sum(n), 0) AS a, count(*) AS b, coalesce(count_if(kinds > 1), 0) AS c FROM (
            SELECT count(*) AS n, count(DISTINCT labels) AS kinds FROM (
                SELECT {person_sql(ids.text, NO_ID)} AS person, concat_ws('|', {labels}) AS labels
                FROM (SELECT {read} FROM {table} {drawn} LIMIT {count}))
            WHERE person IS NOT NULL GROUP BY person)"""
