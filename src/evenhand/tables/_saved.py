"""Count tables as JSON files."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from string import Formatter
from typing import Any, ClassVar, TypeVar, get_args

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.files import COUNTS, PathLike
from evenhand.i18n import LANGUAGES, Message, Translator, msg
from evenhand.result import Result
from evenhand.tables import limits
from evenhand.tables._counts import (
    UNKNOWN,
    CountTable,
    Direction,
    Key,
    LeftOut,
    LeftOutReason,
    Repeats,
    RowAccount,
    ScoreBins,
    YesNo,
)
from evenhand.tables._formats.documents import parse_json, read_text
from evenhand.tables._formats.files import File, Scratch, find_files
from evenhand.tables._merging import merge_counts
from evenhand.tables._values import band_labels

Value = TypeVar("Value")

_KIND, _VERSION = "evenhand.counts", 2
_PLACE = ("codes", "decision", "outcome", "bin")
_NEVER_NEGATIVE = ("weight", "weight_squared", "score_squared")
_USUAL = ("people", "score_sum", *_NEVER_NEGATIVE)
#: What the second version added, as the first implies it.
_ADDED: dict[str, Any] = {"below": False, "insisted": False, "real_outcomes": False, "sums": {}, "repeats": None}
_KEYS = {
    *("format", "groups", "strata", "direction", "decision", "threshold", "outcome", "bins", "count", "weight"),
    *("filters", "rows", "sources", "notes", "cells"),
}
#: A saved note is found in the catalogues by its English. So one that is reworded or dropped stays here.
RETIRED_NOTES = (
    msg(
        "The scores run from {low} to {high}, so a threshold of {threshold} gives everyone the same decision. "
        "Is it on their scale?"
    ),
    msg(
        "The column {column:q} holds only yes and empty cells, which were read as not known. "
        "If they mean no, add --negative {column}="
    ),
)
#: A cell with fewer people than this may point to one of them.
SMALL_CELL = 5


@dataclass(frozen=True)
class SavedCounts(Result):
    """A count table that was saved. It is not anonymous: `small_cells` says how many cells hold fewer than five."""

    view: ClassVar[str] = "counts"

    table: CountTable

    @property
    def small_cells(self) -> int:
        return int((self.table.sums.get("persons", self.table.people) < SMALL_CELL).sum())

    def to_dict(self) -> dict[str, Any]:
        table = self.table
        left_out: dict[str, int] = {}
        for entry in table.rows.left_out:
            left_out[entry.reason] = left_out.get(entry.reason, 0) + entry.rows
        return {
            "format": "evenhand.counts-summary/1",
            "rows": {"read": table.rows.read, "used": table.rows.used, "left_out": left_out},
            "people": table.persons,
            "cells": len(table.people),
            "small_cells": self.small_cells,
            "score_bins": len(table.bins.edges) if table.bins else None,
            "sources": list(table.sources),
            "notes": list(map(str, table.notes)),
        }


def save_counts(table: CountTable, path: PathLike, inputs: Iterable[PathLike] = ()) -> SavedCounts:
    """Write a count table, to be merged or audited later. It is never written over one of ``inputs``."""
    cells = {name: table.sums[name] if name in _USUAL[1:] else getattr(table, name) for name in (*_PLACE, *_USUAL)}
    repeats = {**vars(table.repeats), "pool": table.pool} if table.repeats else {}
    document = {
        "format": f"{_KIND}/{_VERSION}",
        "groups": list(map(asdict, table.groups)),
        "strata": list(map(asdict, table.strata)),
        "direction": table.direction,
        "decision": table.decision_column and asdict(table.decision_column),
        "threshold": table.threshold,
        "below": table.below,
        "outcome": table.outcome_column and asdict(table.outcome_column),
        "bins": table.bins and asdict(table.bins) | {"edges": table.bins.edges.tolist()},
        "count": table.count_column,
        "weight": table.weight_column,
        "filters": dict(table.filters),
        "rows": asdict(table.rows),
        "sources": table.sources,
        "insisted": table.insisted,
        "real_outcomes": table.real_outcomes,
        "notes": list(map(_note_json, table.notes)),
        "cells": {name: values.tolist() for name, values in cells.items()},
        "sums": {name: values.tolist() for name, values in table.sums.items() if name not in _USUAL},
        "repeats": table.repeats and {name: np.asarray(value).tolist() for name, value in repeats.items()},
    }
    # A line for each key: indenting would give every number a line of its own.
    lines = (f'  "{key}": {json.dumps(value, ensure_ascii=False, allow_nan=False)}' for key, value in document.items())
    COUNTS.write(path, "{\n" + ",\n".join(lines) + "\n}\n", inputs)
    return SavedCounts(table)


def _note_json(note: Message) -> dict[str, Any]:
    values = {name: _note_json(value) if isinstance(value, Message) else value for name, value in note.values.items()}
    return {"template": note.template, "values": values, "plural": note.plural}


def load_counts(paths: PathLike | Iterable[PathLike]) -> CountTable:
    """Read a table that `save_counts` wrote, or several, merged. A damaged or newer one is refused."""
    with Scratch() as scratch:
        return read_counts(find_files(paths, scratch))


def read_counts(files: Iterable[File]) -> CountTable:
    return merge_counts([_read(file) for file in files])


def _read(file: File) -> CountTable:
    name = file.name
    document = parse_json(read_text(file.path), name) if file.kind == "counts" else None
    kind, _, version = str(document.get("format") if isinstance(document, dict) else "").partition("/")
    if kind != _KIND:
        raise InputError(msg("{path:q} is not a saved count table. Make one with: evenhand counts save", path=name))
    if version not in ("1", str(_VERSION)):
        raise InputError(
            msg(
                "{path:q} is a count table of version {version}, which needs a newer Evenhand. Upgrade it.",
                path=name,
                version=version,
            )
        )
    if unknown := sorted(document.keys() - _KEYS - (set() if version == "1" else _ADDED.keys())):
        message = msg("The count table {path:q} has the unknown key {key:q}. Save it again.", path=name, key=unknown[0])
        raise InputError(message)
    try:
        return _table(_upgraded(document) if version == "1" else document).regrouped()
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise InputError(
            msg("The count table {path:q} has been altered or damaged. Save it again.", path=name)
        ) from error


def _upgraded(saved: dict[str, Any]) -> dict[str, Any]:
    read = {"yes": [], "no": [], "side_by_side": False}
    return saved | _ADDED | {name: saved[name] and saved[name] | read for name in ("decision", "outcome")}


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("not as it was saved")


def _typed(value: Any, kind: type[Value]) -> Value:
    _require(type(value) is kind)
    return value  # type: ignore[no-any-return]


def _texts(values: Any) -> tuple[str, ...]:
    return tuple(_typed(value, str) for value in _typed(values, list))


def _floats(values: Any) -> NDArray[np.float64]:
    array = np.array(values)
    _require(array.ndim == 1 and array.dtype.kind in "if" and np.isfinite(array).all())
    return array.astype(np.float64)


def _integers(values: Any, least: int, beyond: Any) -> NDArray[np.int64]:
    array = np.array(values)
    _require(array.dtype.kind == "i" and (array >= least).all() and (array < beyond).all())
    return array.astype(np.int64)


def _key(saved: Any) -> Key:
    key = Key(_typed(saved["column"], str), _texts(saved["labels"]), tuple(_floats(saved["edges"]).tolist()))
    _require(len(set(key.labels)) == len(key.labels) and all(key.labels))
    _require(not key.edges or set(key.labels) <= set(band_labels(key.edges)))
    return key


def _yes_no(saved: Any) -> YesNo | None:
    if saved is None:
        return None
    values, yes, no = (_texts(saved[name]) for name in ("values", "yes", "no"))
    return YesNo(_typed(saved["column"], str), values, yes, no, _typed(saved["side_by_side"], bool))


def _repeats(saved: Any) -> Repeats:
    weight, products = _floats(saved["weight"]), _floats(saved["products"])
    first, second = (_integers(saved[name], 0, len(weight)) for name in ("first", "second"))
    _require(first.shape == second.shape == products.shape and min(weight.min(), products.min()) >= 0)
    return Repeats(_typed(saved["column"], str), weight, first, second, products)


def _bins(saved: Any) -> ScoreBins:
    edges = _floats(saved["edges"])
    lowest, highest = _floats([saved["lowest"], saved["highest"]]).tolist()
    _require((np.diff(edges) > 0).all() and edges[0] <= lowest <= highest <= limits.MAGNITUDE)
    return ScoreBins(_typed(saved["column"], str), edges, _typed(saved["exact"], bool), lowest, highest)


def _account(saved: Any, groups: int) -> RowAccount:
    left_out = []
    for entry in saved["left_out"]:
        group = tuple(label if label is None else _typed(label, str) for label in entry["group"])
        _require(entry["reason"] in get_args(LeftOutReason) and len(group) == groups)
        left_out.append(LeftOut(entry["reason"], group, _typed(entry["rows"], int), _typed(entry["people"], int)))
    account = RowAccount(_typed(saved["read"], int), _typed(saved["used"], int), tuple(left_out))
    _require(account.read == account.used + sum(entry.rows for entry in left_out))
    return account


def _note(saved: Any) -> Message:
    """Notes are kept as templates, so that they can still be translated. Only plain placeholders are let in."""
    values = {name: _note(value) if isinstance(value, dict) else value for name, value in saved["values"].items()}
    note = Message(_typed(saved["template"], str), values, saved["plural"])
    for _, name, form, conversion in Formatter().parse(note.template + (note.plural or "")):
        _require(name is None or (re.fullmatch(r"[a-z_]+", name) and form in ("", "q", "d", "or") and not conversion))
    for lang in LANGUAGES:
        Translator(lang)(note)
    return note


def _table(saved: Any) -> CountTable:
    cells = saved["cells"]
    groups, strata = tuple(map(_key, saved["groups"])), tuple(map(_key, saved["strata"]))
    bins = None if saved["bins"] is None else _bins(saved["bins"])
    repeats = None if saved["repeats"] is None else _repeats(saved["repeats"])
    table = CountTable(
        groups=groups,
        strata=strata,
        codes=_integers(cells["codes"], UNKNOWN, [len(key.labels) for key in (*groups, *strata)]),
        decision=_integers(cells["decision"], 0, 2).astype(np.int8),
        outcome=_integers(cells["outcome"], UNKNOWN, 2 if saved["outcome"] else 0).astype(np.int8),
        bin=_integers(cells["bin"], 0, len(bins.edges)) if bins else _integers(cells["bin"], UNKNOWN, 0),
        sums={name: _floats(values) for name, values in (cells | saved["sums"]).items() if name not in _PLACE},
        repeats=repeats,
        pool=_integers(saved["repeats"]["pool"], 0, len(repeats.weight)) if repeats else None,
        below=_typed(saved["below"], bool),
        insisted=_typed(saved["insisted"], bool),
        real_outcomes=_typed(saved["real_outcomes"], bool),
        direction=saved["direction"],
        decision_column=_yes_no(saved["decision"]),
        threshold=None if saved["threshold"] is None else _floats([saved["threshold"]]).item(),
        outcome_column=_yes_no(saved["outcome"]),
        bins=bins,
        count_column=None if saved["count"] is None else _typed(saved["count"], str),
        weight_column=None if saved["weight"] is None else _typed(saved["weight"], str),
        filters={column: _texts(values) for column, values in saved["filters"].items()},
        rows=_account(saved["rows"], len(groups)),
        sources=_texts(saved["sources"]),
        notes=tuple(map(_note, saved["notes"])),
    )
    size = len(_integers(cells["people"], 1, limits.PEOPLE + 1))
    _require(groups and table.direction in get_args(Direction) and table.codes.shape == (size, len(table.keys)))
    _require(
        all(values.shape == (size,) for values in (table.decision, table.outcome, table.bin, *table.sums.values()))
    )
    _require(cells.keys() == {*_PLACE, *_USUAL} and min(table.sums[name].min() for name in _NEVER_NEGATIVE) >= 0)
    _require(table.threshold is None or bins)
    _require(table.has_decision or not table.decision.any())
    _require(table.pool is None or (table.pool.shape == (size,) and table.sums["persons"].min() > 0))
    _require(table.weight_column or (table.weight == table.people).all())
    _require(table.count_column or table.people.sum() == table.rows.used)
    return table
