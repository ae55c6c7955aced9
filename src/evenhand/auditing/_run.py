"""The audit, from any table to its result."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.auditing._adjusting.controls import regressors, with_strata
from evenhand.auditing._adjusting.logit import Adjusted, adjusted_rates
from evenhand.auditing._asked import by_column, populations, reference_labels, verdict_settings
from evenhand.auditing._display import display_names
from evenhand.auditing._options import VERDICTS
from evenhand.auditing._result import Audit, audit_counts
from evenhand.auditing._segments import audit_within, not_within
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import breakdown_keys, group_by
from evenhand.i18n import msg
from evenhand.options import several
from evenhand.progress import stage
from evenhand.stats import special
from evenhand.tables import CountSpec, CountTable, OpenTable, Role, Summable, open_table


def audit_decisions(data: Any, options: Mapping[str, Any], progress: Callable[[float], None] | None) -> Audit:
    """The work of `evenhand.audit`, once a plan and the options for governing are dealt with."""
    # All that can be checked without the data is checked first: the pass over it may be long.
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    settings = verdict_settings(given)
    reference, population = (by_column(given.get(flag), flag) for flag in ("reference", "population"))
    counting = {name: value for name, value in given.items() if name not in VERDICTS and name != "within"}
    if given.get("control"):
        counting["strata"] = given["control"]

    def meanwhile(share: float) -> None:
        # This thread only waits while a large file is counted, so SciPy is imported then.
        special()
        if progress:
            progress(share)

    spec = CountSpec.from_options(**counting)
    if within := several(given.get("within")):
        if spec.strata:
            raise not_within("--control")
        spec = spec.with_roles(*(Role(column, "within") for column in within))
    with open_table(data, spec, needs=("groups", "decision"), progress=meanwhile) as whole:
        opened, numeric = with_strata(whole, given)
        table, numbers = opened.count(), {column: opened.name(column) for column in numeric}
        spelled = replace(
            settings,
            reference=reference_labels(table.groups, reference),
            population=populations(table.groups, population),
            display_names=display_names(table, given.get("display_names"), numbers.values()),
        )
        if within:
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
