"""From a counted table to its audit: plain, within segments, or adjusted for controls."""

from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.auditing._adjusting.controls import regressors
from evenhand.auditing._adjusting.logit import Adjusted, adjusted_rates
from evenhand.auditing._result import Audit, audit_counts
from evenhand.auditing._segments import audit_within
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import breakdown_keys, group_by
from evenhand.i18n import msg
from evenhand.progress import stage
from evenhand.tables import CountTable, OpenTable, Summable


def audit_counted(
    opened: OpenTable, table: CountTable, numbers: dict[str, str], settings: AuditSettings, given: dict[str, Any]
) -> Audit:
    """``numbers`` are the controls that enter as numbers, each with its name in the table."""
    if given.get("within"):
        pooled = audit_counts(table.split_by(range(len(table.groups))), settings)
        return replace(pooled, within=audit_within(table, settings))
    if not (numbers or table.strata):
        return audit_counts(table, settings)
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
