"""Count tables as JSON files."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from string import Formatter
from typing import Any, ClassVar, get_args

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.files import COUNTS, PathLike
from evenhand.i18n import LANGUAGES, Message, Translator, msg
from evenhand.result import Result
from evenhand.stats import Floats, Integers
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
from evenhand.tables._stored import Stored, stored_version
from evenhand.tables._values import band_labels

_KIND, _VERSION = "evenhand.counts", 2
_PLACE = ("codes", "decision", "outcome", "bin")
_NEVER_NEGATIVE = ("weight", "weight_squared", "score_squared")
_USUAL = ("people", "score_sum", *_NEVER_NEGATIVE)
#: What the second version added, as the first implies it.
_ADDED: dict[str, Any] = {"below": False, "insisted": False, "real_outcomes": False, "sums": {}, "repeats": None}
_SET_ASIDE = "outcomes_set_aside"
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

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each cell. ``score`` is the lower edge of its bin."""
        table = self.table
        return [
            {key.column: key.labels[code] if code >= 0 else None for key, code in zip(table.keys, codes, strict=True)}
            | {
                "decision": int(table.decision[cell]),
                "outcome": int(table.outcome[cell]) if table.outcome[cell] >= 0 else None,
                "score": float(table.bins.edges[table.bin[cell]]) if table.bins and table.bin[cell] >= 0 else None,
                "people": people,
            }
            for cell, (codes, people) in enumerate(zip(table.codes.tolist(), table.people.tolist(), strict=True))
        ]

    def to_dict(self) -> dict[str, Any]:
        table = self.table
        return {
            "format": "evenhand.counts-summary/1",
            "rows": {"read": table.rows.read, "used": table.rows.used, "left_out": table.rows.by_reason()},
            "people": table.persons,
            "cells": len(table.people),
            "small_cells": self.small_cells,
            "score_bins": len(table.bins.edges) if table.bins else None,
            "sources": list(table.sources),
            "notes": list(map(str, table.notes)),
        }


def save_counts(table: CountTable, path: PathLike, inputs: Iterable[PathLike] = ()) -> SavedCounts:
    """Write a count table, to be merged or audited later. It is never written over one of ``inputs``.

    Parameters
    ----------
    table
        What `count_table` returned.
    path
        The JSON file to write.
    inputs
        The files that were read.

    Returns
    -------
    SavedCounts
        What was saved, and how many of its cells are small.

    Examples
    --------
    >>> from evenhand.tables import CountSpec, count_table
    >>> spec = CountSpec.from_options(groups="sex", approved="hired")
    >>> table = count_table({"sex": ["F", "M", "M"], "hired": [1, 1, 0]}, spec)
    >>> save_counts(table, "counts.json").small_cells
    3
    """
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
        "rows": {key: value for key, value in asdict(table.rows).items() if key != "by_segment"},
        "sources": table.sources,
        "insisted": table.insisted,
        "real_outcomes": table.real_outcomes,
        _SET_ASIDE: table.outcomes_set_aside,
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
    """Read a table that `save_counts` wrote, or several, merged. A damaged or newer one is refused.

    Parameters
    ----------
    paths
        A file, or several.

    Returns
    -------
    CountTable
        For `evenhand.audit`.

    Examples
    --------
    >>> from evenhand.tables import CountSpec, count_table
    >>> spec = CountSpec.from_options(groups="sex", approved="hired")
    >>> table = count_table({"sex": ["F", "M", "M"], "hired": [1, 1, 0]}, spec)
    >>> saved = save_counts(table, "counts.json")
    >>> load_counts("counts.json").persons
    3
    """
    with Scratch() as scratch:
        return read_counts(find_files(paths, scratch))


def read_counts(files: Iterable[File]) -> CountTable:
    return merge_counts([_read(file) for file in files])


def _read(file: File) -> CountTable:
    name = file.name
    document = parse_json(read_text(file.path), name) if file.kind == "counts" else {}
    if not (version := stored_version(document, "counts", _VERSION)):
        raise InputError(msg("{path:q} is not a saved count table. Make one with: evenhand counts save", path=name))
    added = (*_ADDED, _SET_ASIDE) if version > 1 else ()
    saved = Stored(document, {*_KEYS, *added}, msg("the count table {path:q}", path=name))
    return _table(_upgraded(saved) if version == 1 else saved).regrouped()


def _upgraded(saved: Stored) -> Stored:
    read = {"yes": [], "no": [], "side_by_side": False}
    columns = {name: saved.get(name, dict) | read for name in ("decision", "outcome") if name in saved}
    return replace(saved, entries={**saved.entries, **_ADDED, **columns}, keys=None)


def _keys_of(record: Any) -> list[str]:
    return [member.name for member in fields(record)]


def _array(saved: Stored, key: str, kinds: str, shape: tuple[int, ...] | None) -> NDArray[Any]:
    """A list of numbers, of any length where ``shape`` is None."""
    values, array = saved.get(key, list), np.array(None)
    with suppress(ValueError, OverflowError):
        array = np.array(values)
    saved.require(key, array.dtype.kind in kinds and array.size and array.shape == (shape or (len(values),)))
    return array


def _floats(saved: Stored, key: str, shape: tuple[int] | None = None, least: float = -np.inf) -> Floats:
    array = _array(saved, key, "if", shape)
    saved.require(key, np.isfinite(array).all() and (array >= least).all())
    return array.astype(np.float64)


def _integers(saved: Stored, key: str, shape: tuple[int, ...] | None, least: int, beyond: Any) -> Integers:
    array = _array(saved, key, "i", shape)
    saved.require(key, (array >= least).all() and (array < beyond).all())
    return array.astype(np.int64)


def _key(saved: Stored) -> Key:
    key = Key(saved.get("column", str), saved.items("labels", str), saved.ascending("edges"))
    saved.require("labels", len(set(key.labels)) == len(key.labels) and all(key.labels))
    saved.require("labels", not key.edges or set(key.labels) <= set(band_labels(key.edges)))
    return key


def _yes_no(table: Stored, name: str) -> YesNo | None:
    if table.get(name, dict, None) is None:
        return None
    saved = table.part(name, _keys_of(YesNo))
    values, yes, no = (saved.items(name, str) for name in ("values", "yes", "no"))
    return YesNo(saved.get("column", str), values, yes, no, saved.get("side_by_side", bool))


def _repeats(saved: Stored) -> Repeats:
    weight, products = _floats(saved, "weight", least=0), _floats(saved, "products", least=0)
    first, second = (_integers(saved, name, products.shape, 0, len(weight)) for name in ("first", "second"))
    return Repeats(saved.get("column", str), weight, first, second, products)


def _bins(saved: Stored) -> ScoreBins:
    edges = saved.ascending("edges", least=1)
    lowest = saved.number("lowest", edges[0])
    highest = saved.number("highest", lowest, limits.MAGNITUDE)
    return ScoreBins(saved.get("column", str), np.array(edges), saved.get("exact", bool), lowest, highest)


def _account(saved: Stored, groups: int) -> RowAccount:
    left_out = []
    for entry in saved.parts("left_out", _keys_of(LeftOut)):
        reason, group = entry.choice("reason", get_args(LeftOutReason)), entry.items("group", str, None)
        entry.require("group", len(group) == groups)
        left = LeftOut(reason, group, entry.get("rows", int), entry.get("people", int))
        if "decided" in entry.entries:
            left = replace(left, decided=entry.items("decided", int))
            entry.require("decided", len(left.decided) in (0, 6) and min(left.decided, default=0) >= 0)
            entry.require("decided", sum(left.decided) <= left.size)
        left_out.append(left)
    account = RowAccount(saved.get("read", int), saved.get("used", int), tuple(left_out))
    saved.require("read", account.read == account.used + sum(entry.rows for entry in left_out))
    return account


def _note(saved: Stored) -> Message:
    """Notes are kept as templates, so that they can still be translated. Only plain placeholders are let in."""
    given = saved.part("values", None)
    values = {
        name: _note(given.part(name, _keys_of(Message))) if isinstance(value, dict) else value
        for name, value in given.entries.items()
    }
    note = Message(saved.get("template", str), values, saved.get("plural", str, None))
    is_sound = False
    with suppress(ValueError, TypeError, LookupError, ArithmeticError):
        is_sound = all(
            name is None or (re.fullmatch(r"[a-z_]+", name) and form in ("", "q", "d", "or") and not conversion)
            for _, name, form, conversion in Formatter().parse(note.template + (note.plural or ""))
        ) and all(Translator(lang)(note) for lang in LANGUAGES)
    saved.require("template", is_sound)
    return note


def _table(saved: Stored) -> CountTable:
    cells, more = saved.part("cells", (*_PLACE, *_USUAL)), saved.part("sums", None)
    filters = saved.part("filters", None)
    groups = tuple(map(_key, saved.parts("groups", _keys_of(Key), least=1)))
    strata = tuple(map(_key, saved.parts("strata", _keys_of(Key))))
    bins = _bins(saved.part("bins", _keys_of(ScoreBins))) if saved.get("bins", dict, None) else None
    repeated = saved.part("repeats", [*_keys_of(Repeats), "pool"]) if saved.get("repeats", dict, None) else None
    repeats = _repeats(repeated) if repeated else None
    each = (len(_integers(cells, "people", None, 1, limits.PEOPLE + 1)),)
    sizes = [len(key.labels) for key in (*groups, *strata)]
    sums = {name: _floats(cells, name, each, 0 if name in _NEVER_NEGATIVE else -np.inf) for name in _USUAL}
    table = CountTable(
        groups=groups,
        strata=strata,
        codes=_integers(cells, "codes", (*each, len(sizes)), UNKNOWN, sizes),
        decision=_integers(cells, "decision", each, 0, 2).astype(np.int8),
        outcome=_integers(cells, "outcome", each, UNKNOWN, 2 if "outcome" in saved else 0).astype(np.int8),
        bin=_integers(cells, "bin", each, *((0, len(bins.edges)) if bins else (UNKNOWN, 0))),
        sums={name: _floats(more, name, each) for name in more.entries} | sums,
        repeats=repeats,
        pool=_integers(repeated, "pool", each, 0, len(repeats.weight)) if repeated and repeats else None,
        below=saved.get("below", bool),
        insisted=saved.get("insisted", bool),
        real_outcomes=saved.get("real_outcomes", bool),
        outcomes_set_aside=_SET_ASIDE in saved and saved.get(_SET_ASIDE, bool),
        direction=saved.choice("direction", get_args(Direction)),
        decision_column=_yes_no(saved, "decision"),
        threshold=None if saved.get("threshold", int, float, None) is None else saved.number("threshold"),
        outcome_column=_yes_no(saved, "outcome"),
        bins=bins,
        count_column=saved.get("count", str, None),
        weight_column=saved.get("weight", str, None),
        filters={column: filters.items(column, str) for column in filters.entries},
        rows=_account(saved.part("rows", _keys_of(RowAccount)), len(groups)),
        sources=saved.items("sources", str),
        notes=tuple(map(_note, saved.parts("notes", _keys_of(Message)))),
    )
    saved.require("bins", table.threshold is None or bins)
    cells.require("decision", table.has_decision or not table.decision.any())
    more.require("persons", not repeats or ("persons" in more and table.sums["persons"].min() > 0))
    cells.require("weight", table.weight_column or (table.weight == table.people).all())
    cells.require("people", table.count_column or table.people.sum() == table.rows.used)
    return table
