"""The audit, with or without a plan, profiles and suppression."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

from evenhand import auditing
from evenhand.files import PathLike
from evenhand.governance._options import AUDIT, GOVERNING
from evenhand.governance._requests import request_of
from evenhand.options import ByColumn, Column, Columns, YesNoColumn, takes


@takes(AUDIT)
def audit(
    data: Any = None,
    *,
    plan: PathLike | None = None,
    profile: str | Sequence[str] | None = None,
    exclude_rare: bool | None = None,
    sex_column: str | None = None,
    race_column: str | None = None,
    suppress: int | None = None,
    progress: Callable[[float], None] | None = None,
    groups: Columns | None = None,
    approved: YesNoColumn | None = None,
    flagged: YesNoColumn | None = None,
    score: Column | None = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    outcome: YesNoColumn | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    real_outcomes: bool | None = None,
    insist: bool | None = None,
    approved_counts: str | Sequence[str] | None = None,
    flagged_counts: str | Sequence[str] | None = None,
    other_counts: str | Sequence[str] | None = None,
    total_count: str | None = None,
    outcome_counts: str | Sequence[str] | None = None,
    tolerance: float | None = None,
    ratio_limit: float | None = None,
    confidence: float | None = None,
    exact: bool | None = None,
    min_group: int | None = None,
    reference: ByColumn | None = None,
    require: str | Sequence[str] | None = None,
    fail_on: str | None = None,
    control: Columns | None = None,
    within: Columns | None = None,
    as_number: str | Sequence[str] | None = None,
    as_category: str | Sequence[str] | None = None,
    population: ByColumn | None = None,
    outcome_words: str | Sequence[str] | None = None,
    display_names: ByColumn | None = None,
    min_shown: int | None = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    strata: Columns | None = None,
    score_bins: int | None = None,
    score_edges: str | Iterable[float] | None = None,
) -> "auditing.Audit":
    """Audit a table of yes/no decisions: rates and ratios for every group, and a verdict on each of eight criteria.

    Name ``groups``, and the decision by ``approved``, ``flagged``, or ``score`` with a threshold. An option that is
    None takes the plan's value, or else its default. Bad input raises `InputError`.

    Parameters
    ----------
    data
        A path, several paths, a frame (pandas, Polars, Arrow, DuckDB, PySpark), a mapping of arrays or a count
        table. Leave it out if every column is given as an array, or if the plan names its files.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    Audit
        The findings, the gate, and a breakdown for each group column and for their intersection.

    Examples
    --------
    >>> table = {"sex": ["F", "F", "M", "M"], "hired": ["yes", "no", "no", "no"]}
    >>> audit(table, groups="sex", approved="hired").verdict("demographic_parity")
    'inconclusive'
    >>> audit(groups=["F", "M"] * 100, approved=[0, 1] * 100).verdict("four_fifths")
    'violated'
    """
    given = AUDIT.without("plan").passed(locals())
    if data is not None and plan is None and not GOVERNING.among(given):
        options = {name: value for name, value in given.items() if name not in GOVERNING}
        return replace(auditing.audit_decisions(data, options, progress), request=request_of(data, options, options))
    from evenhand.governance._governing import govern

    return govern(data, plan, given, progress)
