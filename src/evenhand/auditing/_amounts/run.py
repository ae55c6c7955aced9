"""From any table to the audit of its amounts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np

from evenhand.auditing._adjusting.controls import check_numbers, regressors, with_strata
from evenhand.auditing._amounts.breakdown import Amounts, break_down
from evenhand.auditing._amounts.distribution import Distribution
from evenhand.auditing._amounts.options import AMOUNT_CRITERIA, AMOUNTS
from evenhand.auditing._amounts.result import AmountsAudit
from evenhand.auditing._asked import by_column, reference_labels, verdict_settings
from evenhand.auditing._display import display_names
from evenhand.auditing._examining import refuse_a_filter_on
from evenhand.auditing._kinds import AuditKind
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import breakdown_keys, group_by
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import DECISIONS, READING, Options, several
from evenhand.progress import stage
from evenhand.stats import Floats, Mask
from evenhand.tables import CountSpec, CountTable, Progress, SummableRows, fold, named_twice, open_table

_BARS, _TAIL = 20, 0.02


def amounts(data: Any, given: Mapping[str, Any], progress: Progress | None) -> AmountsAudit:
    settings, references = verdict_settings(given, AMOUNT_CRITERIA), by_column(given.get("reference"), "reference")
    spec = CountSpec.from_options(strata=given.get("control"), **Options(DECISIONS, READING).among(given))
    _check_named(given, spec)
    amount, actual = given["amount"], given.get("actual")
    columns = {amount: "amount"} | ({actual: "actual"} if actual else {})
    spec = replace(spec, amounts=tuple(columns))
    with open_table(data, spec, columns=columns, progress=progress) as whole, stage(msg("Adding up the amounts")):
        opened, numeric = with_strata(whole, given)
        for column, option in columns.items():
            check_numbers(opened, column, option)
        rows = opened.summable([amount], [*numeric, *([actual] if actual else [])])
        table, names = rows.table, {column: opened.name(column) for column in [*columns, *numeric]}
        refuse_a_filter_on(names[amount], table)
        settings = replace(
            settings,
            reference=reference_labels(table.groups, references),
            display_names=display_names(table, given.get("display_names"), names.values()),
        )
        audited = partial(_audited, given=given, names=names, numeric=numeric, settings=settings)
        audit, kept = audited(rows), _outside_tiny_groups(table, settings.min_shown)
        return replace(audit, shown=audited(rows.only(kept))) if kept.any() and not kept.all() else audit


def _outside_tiny_groups(table: CountTable, least: int) -> Mask:
    """The cells that are left once no column has a group of under ``least`` people."""
    people, kept = table.persons_by_cell, np.ones(len(table), bool)
    columns = table.codes.T[: len(table.groups)] + 1
    while True:
        tiny = np.any([np.bincount(codes, people * kept)[codes].round(6) < least for codes in columns], axis=0)
        if least == 1 or not (tiny & kept).any():
            return kept
        kept &= ~tiny


def _audited(
    rows: SummableRows,
    given: Mapping[str, Any],
    names: Mapping[str, str],
    numeric: Sequence[str],
    settings: AuditSettings,
) -> AmountsAudit:
    table, amount, actual = rows.table, given["amount"], given.get("actual")
    groupings = [group_by(table, positions) for positions in breakdown_keys(table)]
    finest, values = groupings[-1], rows.number(amount)
    members = np.unique(finest.of_cell, return_index=True)[1]
    into = [grouping.of_cell[members] for grouping in groupings]
    roots, others = rows.add_up([abs(values).sqrt(), values <= 0]).sums[0]
    # No outlier can move it far, and its few digits are the same in every engine.
    typical = float(f"{(roots / table.weight.sum()) ** 2:.2g}") or 1.0
    distribution = Distribution(rows, values, typical, finest, into)
    found = Amounts(
        rows=rows,
        amount=values,
        actual=rows.number(actual) if actual else None,
        regressors=regressors(rows, {column: names[column] for column in numeric}, given),
        better=1 if given["better"] == "higher" else -1,
        typical=typical,
        positive=not others and not (table.weight_column and rows.add_up([values <= 0], weighted=False).sums.any()),
        distribution=distribution,
        histogram_edges=_round_edges(*distribution.span(_TAIL)),
        settings=settings,
    )
    return AmountsAudit(
        table=table,
        settings=settings,
        breakdowns=tuple(break_down(found, *each) for each in zip(groupings, into, strict=True)),
        amount=names[amount],
        better=given["better"],
        actual=names.get(actual or ""),
        controls=found.regressors.controls,
        quartile_edges=distribution.edges(),
        histogram_edges=found.histogram_edges.tolist(),
        is_percent=rows.is_percent(amount),
    )


def _check_named(given: Mapping[str, Any], spec: CountSpec) -> None:
    spec.require_groups()
    if "amount" not in given:
        raise InputError(msg("Name the column of amounts, as in --amount salary."), "amount")
    if "better" not in given:
        message = msg(
            "Say which is better for the person: --better higher, as with pay, or --better lower, as with a price."
        )
        raise InputError(message, "better")
    roles = ("amount", "actual", "groups", "control", "count", "weight", "id")
    named = [(role, column) for role in roles for column in several(given.get(role))]
    for (one, column), (other, same) in combinations(named, 2):
        # Predictions may be compared at the same actual amount, and by its bands.
        if fold(column) == fold(same) and one == "amount" and not spec.insist:
            raise named_twice(column, one, other)


def _round_edges(low: float, high: float) -> Floats:
    rough = (high - low) / _BARS or abs(high) or 1
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough * 0.7)
    return np.arange(math.floor(low / step), math.floor(high / step) + 2, dtype=np.float64) * step


AMOUNTS_KIND = AuditKind(AMOUNTS, AMOUNT_CRITERIA, amounts)
