"""What reports call a table's columns and values. The JSON and the options keep the table's own spellings."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import named_values, several
from evenhand.tables import CountTable, Key, find_column, fold

_FIELD = "display_names"


@dataclass(frozen=True)
class DisplayNames:
    columns: Mapping[str, str] = field(default_factory=dict)
    #: By (column, label).
    labels: Mapping[tuple[str, str], str] = field(default_factory=dict)

    def column(self, column: str) -> str:
        return self.columns.get(column, column)

    def group(self, by: Sequence[str], group: Sequence[str | None]) -> tuple[str | None, ...]:
        return tuple(label and self.labels.get((column, label), label) for column, label in zip(by, group, strict=True))


def display_names(table: CountTable, given: Any, further: Iterable[str] = ()) -> DisplayNames:
    """From ``COL=NAME`` and ``COL=VALUE=NAME`` texts, or a mapping from each column to a name or to its values'."""
    keys = {key.column: key for key in table.keys}
    others = (table.decision_column, table.outcome_column, table.bins)
    used = [*keys, *(other.column for other in others if other), *table.filters, *further]
    used += filter(None, (table.count_column, table.weight_column))
    columns, labels = {}, {}
    for typed, written in named_values(_texts(given), bare=""):
        name = written.strip()
        if not typed or not name or name.endswith("="):
            raise InputError(msg("--display-name takes COL=NAME for a column, or COL=VALUE=NAME for a group."), _FIELD)
        column = used[find_column(typed, used, field=_FIELD)]
        if "=" not in name:
            columns[column] = name
        elif column in keys:
            label, name = _value_and_name(keys[column], name)
            labels[column, label] = name
        else:
            message = msg(
                "--display-name names the values of groups, and {column:q} holds none. For the outcome's values, use "
                "--outcome-words.",
                column=column,
            )
            raise InputError(message, _FIELD)
    for column, key in keys.items():
        _refuse_alike([labels.get((column, label), label) for label in key.labels])
    _refuse_alike([columns.get(column, column) for column in keys])
    return DisplayNames(columns, labels)


def _texts(given: Any) -> Iterator[str]:
    if not isinstance(given, Mapping):
        yield from several(given)
        return
    for typed, name in given.items():
        yield from (f"{typed}={rest}" for rest in (_texts(name) if isinstance(name, Mapping) else [name]))


def _value_and_name(key: Key, text: str) -> tuple[str, str]:
    """A label may hold "=" too, so the text is cut where it leaves one."""
    cuts = [at for at, letter in enumerate(text) if letter == "="]
    labels = set(map(fold, key.labels))
    cut = next((at for at in cuts if fold(text[:at]) in labels), cuts[-1])
    return key.labels[key.find(text[:cut], field=_FIELD)], text[cut + 1 :].strip()


def _refuse_alike(names: Sequence[str]) -> None:
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise InputError(
            msg("--display-name would show two things as {name:q}. Give each its own.", name=twice), _FIELD
        )
