"""The audit, with or without a plan, profiles and suppression."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Unpack

from evenhand import auditing
from evenhand.auditing import Audit, AuditOptions
from evenhand.files import PathLike
from evenhand.governance._options import AUDIT
from evenhand.governance._requests import request_of
from evenhand.options import takes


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
    **options: Unpack[AuditOptions],
) -> Audit:
    """Audit a table of yes/no decisions: rates and ratios for every group, and a verdict on each of eight criteria.

    ``data`` is a path, several paths, a frame (pandas, Polars, Arrow, DuckDB, PySpark), a mapping of arrays or a
    count table. The keyword arguments are the flags of ``evenhand audit``. Name ``groups``, and the decision by one
    of ``approved``, ``flagged``, ``approve_at`` and ``flag_at``. Bad input raises `InputError`.

    ``plan`` is the path of an audit plan, which supplies whatever is not given here, ``data`` included. ``profile``
    adds legal profiles, and ``exclude_rare`` the 2% exclusion of Local Law 144. ``suppress`` withholds every count
    below it. With any of these the result is a `GovernedAudit`.

    >>> table = {"sex": ["F", "F", "M", "M"], "hired": ["yes", "no", "no", "no"]}
    >>> audit(table, groups="sex", approved="hired").verdict("demographic_parity")
    'inconclusive'
    """
    governing = {"profile": profile or None, "exclude_rare": exclude_rare, "suppress": suppress}
    governing |= {"sex_column": sex_column, "race_column": race_column}
    if data is not None and plan is None and all(value is None for value in governing.values()):
        found = auditing.audit(data, progress=progress, **options)
        return replace(found, request=request_of(data, options, options))
    from evenhand.governance._governing import govern

    given = {name: value for name, value in {**options, **governing}.items() if value is not None}
    return govern(data, plan, given, progress)
