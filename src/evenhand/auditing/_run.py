"""The audit, from any table to its result."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from evenhand.auditing._adjusting.controls import with_strata
from evenhand.auditing._asked import by_column, not_within, populations, reference_labels, verdict_settings
from evenhand.auditing._display import display_names
from evenhand.auditing._options import VERDICTS
from evenhand.options import several
from evenhand.stats import special
from evenhand.tables import CountSpec, Role, open_table

if TYPE_CHECKING:
    from evenhand.auditing._result import Audit


def _judge() -> "Callable[..., Audit]":
    """What is needed only after the count, and takes a tenth of a second to import."""
    from evenhand.auditing._counted import audit_counted

    special()
    return audit_counted


def audit_decisions(data: Any, options: Mapping[str, Any], progress: Callable[[float], None] | None) -> "Audit":
    """The work of `evenhand.audit`, once a plan and the options for governing are dealt with."""
    # All that can be checked without the data is checked first: the pass over it may be long.
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    settings = verdict_settings(given)
    reference, population = (by_column(given.get(flag), flag) for flag in ("reference", "population"))
    counting = {name: value for name, value in given.items() if name not in VERDICTS and name != "within"}
    if given.get("control"):
        counting["strata"] = given["control"]

    def meanwhile(share: float) -> None:
        # This thread only waits while a large file is counted, so it imports then.
        _judge()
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
        return _judge()(opened, table, numbers, spelled, given)
