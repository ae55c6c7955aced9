"""From a table to its counts."""

from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._bins import bin_scores, counted
from evenhand.tables._cells import regrouped
from evenhand.tables._counts import UNKNOWN, CountTable, ScoreBins
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Progress
from evenhand.tables._engines.sources import open_files, open_parts
from evenhand.tables._formats.files import Scratch, find_files, is_paths
from evenhand.tables._groups import check_groups, check_spellings, check_subtotals, glance_at_groups
from evenhand.tables._meaning import as_read, filters, interpret, without_unused
from evenhand.tables._scan import Scan
from evenhand.tables._spec import CountSpec


def count_table(data: Any, spec: CountSpec | None = None, *, progress: Progress | None = None) -> CountTable:
    """Count the people in a table by group, decision, outcome and score bin.

    ``data`` is a path, a glob, several of them, ``-`` for standard input, `Pasted` text, a frame (pandas, Polars,
    Arrow, DuckDB, Spark), or a mapping of names to columns. It may also be a `CountTable` or the files of saved ones,
    which are merged and need no spec.

    Every row is used, or is in ``rows.left_out`` with its reason. A missing group or outcome keeps the row. A value
    that could only be guessed at is an `InputError` that names it, its line and the flag that settles it.
    ``progress`` is called with the share of each pass that is done.

    >>> spec = CountSpec.from_options(groups="sex", approved="deny=no")
    >>> count_table({"sex": ["F", "M", "M"], "deny": ["no", "no", "yes"]}, spec).people
    array([1, 1, 1])
    """
    spec = spec or CountSpec()
    if isinstance(data, CountTable):
        return _as_saved(data, spec)
    with Scratch() as scratch:
        files = find_files(data, scratch) if is_paths(data) else None
        if files and all(file.kind == "counts" for file in files):
            from evenhand.tables._saved import read_counts

            return _as_saved(read_counts(files), spec)
        _check_complete(spec)
        if files is None:
            return _count(open_parts(data, spec.names, spec.read, scratch), spec, progress)
        return _count(open_files(files, spec.names, spec.read, scratch), spec, progress)


def _check_complete(spec: CountSpec) -> None:
    spec.require_groups()
    spec.require_decision()
    spec.check_negatives()
    for column in spec.bands:
        if not any(spec.edges_of(key) is spec.bands[column] for key in spec.keys):
            raise InputError(
                msg("--band names {column:q}, which is not a group. Add --group {column}.", column=column), "bands"
            )


def _as_saved(table: CountTable, spec: CountSpec) -> CountTable:
    if replace(spec, read=CountSpec().read) != CountSpec():
        raise InputError(
            msg(
                "A saved count table already records its groups, decision and outcome. "
                "Leave out the flags that name columns."
            )
        )
    return table


def _count(parts: list[Part], spec: CountSpec, progress: Progress | None) -> CountTable:
    glance_at_groups(parts[0], spec)
    scan = Scan(parts, spec, progress)
    tally = scan.tally()
    check_spellings(tally, spec)
    meaning, bins = interpret(scan, tally), None
    if scan.score:
        tally, meaning, bins = bin_scores(scan, tally, meaning)
    cells = counted(meaning)
    keys, codes = zip(
        *(without_unused(key, code[cells]) for key, code in zip(meaning.keys, meaning.codes, strict=True)), strict=True
    )
    groups, size = len(spec.groups), int(cells.sum())
    check_groups(keys[:groups], codes[:groups], meaning.people[cells])
    if spec.count:
        check_subtotals(keys, codes, meaning.people[cells])
    figures = {name: values[cells] for name, values in tally.figures.items()}
    if not figures["weight"].any():
        raise InputError(msg("Every weight is 0, so the table holds nobody."), "weight")
    assert meaning.decision is not None
    table = CountTable(
        groups=keys[:groups],
        strata=keys[groups:],
        codes=np.column_stack(codes),
        decision=meaning.decision[cells],
        outcome=np.full(size, UNKNOWN, np.int8) if meaning.outcome is None else meaning.outcome[cells],
        bin=np.searchsorted(bins.edges, tally.low[scan.score][cells], "right") - 1
        if bins and scan.score
        else np.full(size, UNKNOWN),
        people=figures["people"].astype(np.int64),
        weight=figures["weight"],
        weight_squared=figures["weight_squared"],
        score_sum=figures["score_sum"] if bins else np.zeros(size),
        score_squared=figures["score_squared"] if bins else np.zeros(size),
        direction="flag" if spec.flags else "approve",
        decision_column=as_read(scan, spec.decision),
        threshold=spec.threshold,
        outcome_column=as_read(scan, spec.outcome),
        bins=bins,
        count_column=spec.count and scan.name(spec.count),
        weight_column=spec.weight and scan.name(spec.weight),
        filters=filters(scan),
        rows=meaning.account,
        sources=tuple(part.name for part in parts if part.name),
        notes=(*meaning.notes, *_off_scale(spec.threshold, bins)),
    )
    return regrouped(table)


def _off_scale(threshold: float | None, bins: ScoreBins | None) -> list[Message]:
    if threshold is None or bins is None or bins.lowest < threshold <= bins.highest:
        return []
    return [
        msg(
            "The scores run from {low} to {high}, so a threshold of {threshold} gives everyone the same decision. "
            "Is it on their scale?",
            low=bins.lowest,
            high=bins.highest,
            threshold=threshold,
        )
    ]
