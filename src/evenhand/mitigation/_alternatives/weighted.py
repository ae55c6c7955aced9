"""A copy of the table with each row's training weight, to build the alternative from."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.i18n import msg
from evenhand.mitigation._labels import group_name
from evenhand.tables import UNKNOWN, CountSpec, rewriting

_ADDED = ("training_weight",)


def check_copy(data: Any, spec: CountSpec, out: PathLike) -> None:
    """Refuse before the search what would be refused after it."""
    sources = data if isinstance(data, list | tuple) else [data]
    if any(isinstance(one, str | os.PathLike) and (one == "-" or Path(one).is_fifo()) for one in sources):
        raise InputError(msg("--out reads the table twice, so it needs a file and not a pipe."), "out")
    with rewriting(data, spec) as table:
        if clashes := table.clashes(_ADDED):
            raise InputError(msg("The table already has a column {name:q}. Rename it first.", name=clashes[0]))
        table.check(out, _ADDED)


def write_copy(data: Any, spec: CountSpec, out: PathLike, weights: Mapping[str, tuple[float, float]]) -> None:
    """A row with no group or no outcome weighs 1."""
    with rewriting(data, replace(spec, id=None)) as table, table.writer(out, _ADDED) as write:
        for batch in table.stream():
            rows, found = batch.rows, []
            assert rows.outcome is not None
            for outcome, *codes in zip(
                rows.outcome.tolist(), *(one.codes.tolist() for one in rows.groups), strict=True
            ):
                if UNKNOWN in (outcome, *codes):
                    found.append(1.0)
                    continue
                name = group_name(tuple(str(one.labels[code]) for one, code in zip(rows.groups, codes, strict=True)))
                found.append(weights.get(name, (1.0, 1.0))[outcome != spec.flags])
            write(batch, found)
