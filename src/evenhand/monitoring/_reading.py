"""From files or frames to a history."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message, msg, msgn
from evenhand.monitoring._evidence import Floats
from evenhand.monitoring._history import History
from evenhand.monitoring._periods import Every, Moments
from evenhand.monitoring._subjects import EventKind, Measure
from evenhand.tables import (
    UNKNOWN,
    Category,
    CountSpec,
    CountTable,
    DateOrder,
    Dates,
    LeftOut,
    Numeric,
    Progress,
    RowAccount,
    Rows,
    find_column,
    fold_label,
    is_number,
    parse_numbers,
    read_dates,
    read_rows,
    score_bins,
)

_NO_MOMENT = np.datetime64("NaT", "m")
_MANY_NUMBERS, _STRAY_SHARE = 20, 0.05


@dataclass(frozen=True, kw_only=True)
class Columns:
    """The columns that a monitor reads beyond an audit's, and how to read their dates."""

    time: str
    outcome_time: str | None
    features: Sequence[str]
    #: ``COL`` or ``COL=VALUE`` for each kind of event.
    events: dict[EventKind, str]
    date_order: DateOrder | None
    timezone: str | None


def read_history(
    data: Any, baseline: Any, spec: CountSpec, columns: Columns, every: Every, progress: Progress | None
) -> History:
    """The baseline's rows, which need no dates, and then the dated rows."""
    further: dict[str, Any] = {"features": columns.features, "yes_no": list(columns.events.values())}
    dated = [columns.time, *filter(None, [columns.outcome_time])]
    rows = read_rows(data, spec, times=dated, progress=progress, **further)
    rows, account = _without_undated(rows, columns.time)
    dates = _dates(rows, columns.time, columns)
    _check_span(dates, every, columns.time)
    notes, outcome_moments = [*rows.notes, *dates.notes], None
    if columns.outcome_time:
        outcome_moments = _outcome_moments(rows, columns.outcome_time, columns, dates.moments, notes)
    parts = [rows]
    if baseline is not None:
        try:
            parts.append(read_rows(baseline, spec, **further))
        except InputError as error:
            raise InputError(msg("In the baseline: {message}", message=error.message), "baseline") from error
        notes += [msg("In the baseline: {message}", message=note) for note in _baseline_notes(parts[1], rows)]
    undated = np.full(sum(map(len, parts[1:])), _NO_MOMENT)
    table = _table(parts, spec, account)
    values: dict[Measure, Floats | Category] = {}
    if table.bins:
        values[Measure("score", table.bins.column)] = _joined(part.score for part in parts)
    for name in columns.features:
        for part in parts:
            _check_stray_text(part, part.features[name])
        values[Measure("feature", rows.features[name].column)] = _feature([part.features[name] for part in parts])
    for at, key in enumerate(table.strata, len(table.groups)):
        values.setdefault(Measure("feature", key.column), Category(key, table.codes[:, at]))
    return History(
        table=table,
        time_column=rows.texts[columns.time].column,
        moments=np.append(dates.moments, undated),
        outcome_moments=None if outcome_moments is None else np.append(outcome_moments, undated),
        values=values,
        events={
            Measure(kind, _spelled(rows, text.partition("=")[0])): _joined(part.yes_no[text] for part in parts) == 1
            for kind, text in columns.events.items()
        },
        baseline=tuple(source for part in parts[1:] for source in part.sources),
        notes=tuple(notes),
    )


def _spelled(rows: Rows, typed: str) -> str:
    return rows.header[find_column(typed, rows.header)]


def _joined(arrays: Iterable[NDArray[Any] | None]) -> NDArray[Any]:
    return np.concatenate([array for array in arrays if array is not None])


def _people(rows: Rows) -> Floats:
    return np.ones(len(rows)) if rows.count is None else rows.count


def _without_undated(rows: Rows, time: str) -> tuple[Rows, RowAccount]:
    undated, people = rows.texts[time].codes == UNKNOWN, _people(rows)
    if not people[~undated].any():
        raise InputError(msg("The column {column:q} has no dates. Choose another with --time.", column=time), "time")
    codes = np.column_stack([group.codes[undated] for group in rows.groups])
    groups, member = np.unique(codes, axis=0, return_inverse=True)
    left_out = [
        LeftOut(
            "missing_date",
            tuple(None if code == UNKNOWN else key.labels[code] for key, code in zip(rows.groups, group, strict=True)),
            int(row_count),
            int(people_count),
        )
        for group, row_count, people_count in zip(
            groups, np.bincount(member), np.bincount(member, people[undated]), strict=True
        )
    ]
    account = RowAccount(rows.account.read, int((~undated).sum()), (*rows.account.left_out, *left_out))
    # A row that counts nobody must not stretch the calendar.
    kept = ~undated & (people > 0)
    return rows if kept.all() else rows.take(kept), account


def _place(rows: Rows, column: Category, label: int) -> Message:
    holders = np.flatnonzero(column.codes == label)
    return rows.place(int(holders[0]), column.column) if len(holders) else msg("in the table")


def _dates(rows: Rows, name: str, columns: Columns) -> Dates:
    """A moment for each row; NaT where the cell is empty."""
    texts = rows.texts[name]
    place = partial(_place, rows, texts)
    dates = read_dates(texts.labels, texts.column, place, order=columns.date_order, timezone=columns.timezone)
    return replace(dates, moments=np.append(dates.moments, _NO_MOMENT)[texts.codes])


def _check_span(dates: Dates, every: Every, column: str) -> None:
    if dates.span not in ("day", every):
        message = msg(
            "Some dates in {column:q} name no day. Use --every {span}, or write them in full, such as 2024-01-31.",
            column=column,
            span=dates.span,
        )
        raise InputError(message, "every")


def _outcome_moments(rows: Rows, name: str, columns: Columns, decided: Moments, notes: list[Message]) -> Moments:
    dates = _dates(rows, name, columns)
    notes += dates.notes
    known = np.not_equal(_joined([rows.outcome]), UNKNOWN)
    if len(wrong := np.flatnonzero(known & np.isnat(dates.moments))):
        message = msg(
            "An outcome has no date ({place}). Fill it in, or leave out --outcome-time.",
            place=rows.place(int(wrong[0]), name),
        )
        raise InputError(message, "outcome_time")
    # A day's grace, since one column may have times and a zone and the other not.
    early = dates.moments.astype("datetime64[D]") + np.timedelta64(1, "D") < decided.astype("datetime64[D]")
    if dates.span == "day" and len(wrong := np.flatnonzero(known & early)):
        message = msg(
            "An outcome is dated before its decision ({place}). Correct it, or check --time and --outcome-time.",
            place=rows.place(int(wrong[0]), name),
        )
        raise InputError(message, "outcome_time")
    return dates.moments


def _baseline_notes(baseline: Rows, rows: Rows) -> list[Message]:
    notes = [note for note in baseline.notes if note not in rows.notes]
    if left_out := baseline.account.read - baseline.account.used:
        notes.append(msgn("{n} row was left out.", "{n} rows were left out.", left_out))
    for theirs, ours in zip(baseline.groups, rows.groups, strict=True):
        if (
            theirs.labels
            and ours.labels
            and set(map(fold_label, theirs.labels)).isdisjoint(map(fold_label, ours.labels))
        ):
            message = msg(
                "No group of {column:q} is in both files: the baseline has {theirs:q}, and the decisions have "
                "{ours:q}. Spell them the same way.",
                column=ours.column,
                theirs=theirs.labels,
                ours=ours.labels,
            )
            raise InputError(message, "baseline")
    return notes


def _merged(columns: Sequence[Category]) -> Category:
    """One column from the same column of several tables, with the first one's spellings."""
    labels: dict[str, str] = {}
    for label in (label for column in columns for label in column.labels):
        labels.setdefault(fold_label(label), label)
    code = {folded: at for at, folded in enumerate(labels)}
    codes = [np.array([*(code[fold_label(label)] for label in each.labels), UNKNOWN])[each.codes] for each in columns]
    return Category(replace(columns[0].key, labels=tuple(labels.values())), np.concatenate(codes))


def _check_stray_text(rows: Rows, column: Category | Numeric) -> None:
    """One mistyped or ambiguous cell would turn a column of numbers into labels, and rewrite its earlier alarms."""
    if isinstance(column, Numeric):
        return
    words = [code for code, label in enumerate(column.labels) if not is_number(label)]
    if len(column.labels) - len(words) < _MANY_NUMBERS:
        return
    stray = np.flatnonzero(np.isin(column.codes, words))
    if not words:
        # Codes pass. Numbers that read two ways, such as 52,000, raise the error that names --decimal.
        parse_numbers(column.labels, partial(_place, rows, column))
    elif 0 < len(stray) < _STRAY_SHARE * len(rows):
        message = msg(
            "{value:q} is not a number ({place}). {advice}",
            value=column.labels[column.codes[stray[0]]],
            place=rows.place(int(stray[0]), column.column),
            advice=msg("Mend it, or, if it means that the value is missing, name it with --missing."),
        )
        raise InputError(message, "features")


def _feature(columns: Sequence[Category | Numeric]) -> Floats | Category:
    numbers = [column.values for column in columns if isinstance(column, Numeric)]
    texts = [column for column in columns if isinstance(column, Category)]
    if not texts:
        return np.concatenate(numbers)
    if not all(np.isnan(values).all() for values in numbers):
        message = msg(
            "{column:q} holds numbers in one file and texts in the other. Write it the same way in both, "
            "or name the texts that stand for no value with --missing.",
            column=columns[0].column,
        )
        raise InputError(message, "features")
    # A column that is wholly empty reads as numbers.
    no_labels = replace(texts[0].key, labels=())
    return _merged(
        [
            each if isinstance(each, Category) else Category(no_labels, np.full(len(each.values), UNKNOWN))
            for each in columns
        ]
    )


def _table(parts: Sequence[Rows], spec: CountSpec, account: RowAccount) -> CountTable:
    """A count table with a cell for each row."""
    rows, people = parts[0], _joined(map(_people, parts))
    keys = [_merged(columns) for columns in zip(*((*part.groups, *part.strata) for part in parts), strict=True)]
    if rows.weight is not None and not (rows.weight * _people(rows)).any():
        raise InputError(msg("Every weight is 0, so the table holds nobody."), "weight")
    score = bins = None
    if spec.score:
        # These bins serve the criteria. Alarms have cuts of their own.
        score = _joined(part.score for part in parts)
        bins = score_bins(_spelled(rows, spec.score), score, people, spec.threshold)
    return CountTable.from_rows(
        groups=tuple(key.key for key in keys[: len(rows.groups)]),
        strata=tuple(key.key for key in keys[len(rows.groups) :]),
        codes=[key.codes for key in keys],
        decision=_joined(part.decision for part in parts),
        outcome=_joined(part.outcome for part in parts) if spec.outcome else None,
        count=people,
        weight=_joined(part.weight for part in parts) if spec.weight else None,
        score=score,
        direction=rows.direction,
        decision_column=rows.decision_column,
        threshold=spec.threshold,
        outcome_column=rows.outcome_column,
        bins=bins,
        count_column=spec.count and _spelled(rows, spec.count),
        weight_column=spec.weight and _spelled(rows, spec.weight),
        filters=rows.filters,
        rows=account,
        sources=rows.sources,
    )
