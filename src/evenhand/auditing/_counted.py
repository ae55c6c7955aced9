"""From the counts of a table of decisions to its audit: plain, within segments, or adjusted for controls."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.auditing._adjusting.controls import regressors
from evenhand.auditing._adjusting.logit import Adjusted, adjusted_rates
from evenhand.auditing._asked import by_column, populations, reference_labels
from evenhand.auditing._display import display_names
from evenhand.auditing._result import Audit, audit_counts
from evenhand.auditing._segments import audit_within
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import breakdown_keys, group_by
from evenhand.i18n import msg
from evenhand.options import several
from evenhand.progress import stage
from evenhand.tables import CountTable, OpenTable, Summable


def audit_counted(
    opened: OpenTable, table: CountTable, numeric: Sequence[str], settings: AuditSettings, given: dict[str, Any]
) -> Audit:
    """``numeric`` are the controls that enter as numbers."""
    numbers = {column: opened.name(column) for column in numeric}
    spelled = replace(
        settings,
        reference=reference_labels(table.groups, by_column(given.get("reference"), "reference")),
        population=populations(table.groups, by_column(given.get("population"), "population")),
        display_names=display_names(table, given.get("display_names"), numbers.values()),
    )
    if several(given.get("within")):
        pooled = audit_counts(table.split_by(range(len(table.groups))), spelled)
        return replace(pooled, within=audit_within(table, spelled))
    if not (numbers or table.strata):
        return audit_counts(table, spelled)
    return _controlled(opened, table, numbers, spelled, given)


def _controlled(
    opened: OpenTable, table: CountTable, numbers: dict[str, str], settings: AuditSettings, given: dict[str, Any]
) -> Audit:
    # The counts are enough, unless numbers vary within their cells or a person's rows lie in several.
    if numbers or opened.spec.id:
        rows: Summable = opened.summable(optional=list(numbers))
        table = replace(table, notes=tuple({str(note): note for note in (*table.notes, *rows.table.notes)}.values()))
    else:
        rows = Summable(table.without_outcomes(np.ones(len(table), bool)).without_scores().regrouped())
    found = regressors(rows, numbers, given)
    # Strata of only some of the controls would answer another question.
    audit = audit_counts(table.split_by(range(len(table.groups))) if found.numbers else table, settings)
    gaps = {}
    for positions, breakdown in zip(breakdown_keys(table), audit.breakdowns, strict=True):
        with stage(msg("Adjusting for the controls")):
            grouping = group_by(rows.table, positions)
            gaps[breakdown.by] = adjusted_rates(rows, found, grouping, breakdown.reference, settings.alpha)
    return replace(audit, adjusted=Adjusted(found.controls, gaps))
