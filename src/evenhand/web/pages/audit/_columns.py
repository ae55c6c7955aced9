"""What the form's lists are made from: a table's columns, and the values of those that have few."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import Translator, msg
from evenhand.tables import ColumnSummary, Description, Pasted, describe_columns, fold, is_number
from evenhand.web._visit import Visit

#: A column with more values holds scores, amounts or names, and they are neither listed nor kept.
_MOST_VALUES = 30


@dataclass(frozen=True)
class Columns:
    description: Description
    #: How the file was read. If the user changes that, it must be read again.
    reading: dict[str, Any]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.description.columns]

    def get(self, name: str) -> ColumnSummary | None:
        return next((column for column in self.description.columns if column.name == name), None)


def read_columns(path: Path | Pasted, visit: Visit) -> Columns:
    reading = reading_options(visit)
    found = describe_columns(path, progress=visit.check_time, **reading)
    if not visit.text("no_header") and 2 * sum(map(_is_named_by_a_value, found.columns)) >= len(found.columns):
        question = msg(
            "The first row looks like a person, and not like the names of columns: {cells:q}. Which is it?",
            cells=[column.name for column in found.columns[:4]],
        )
        raise InputError(question, "no_header")
    columns = (
        column if column.distinct <= _MOST_VALUES and column.kind != "text" else replace(column, commonest=())
        for column in found.columns
    )
    return Columns(replace(found, columns=tuple(columns)), reading)


def _is_named_by_a_value(column: ColumnSummary) -> bool:
    return is_number(column.name) or any(fold(value) == fold(column.name) for value, _ in column.commonest)


def reading_options(visit: Visit) -> dict[str, Any]:
    return visit.reading() | {"no_header": visit.text("no_header") == "on"}


def needs_bands(column: ColumnSummary) -> bool:
    """Whether to offer bands for a group column."""
    return column.kind == "number" and column.distinct > 2


def preview(column: ColumnSummary, t: Translator) -> str:
    """A line by which to know a column."""
    if column.lowest is not None and column.distinct > 2:
        return t("{first} to {last}", first=column.lowest, last=column.highest)
    if column.commonest:
        return " · ".join(value for value, _ in column.commonest)
    return t.plural("{n} different value", "{n} different values", column.distinct)
