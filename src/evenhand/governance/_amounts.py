"""The audit of amounts, with or without a plan."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from evenhand.auditing import AMOUNTS
from evenhand.files import PathLike
from evenhand.governance._options import AUDIT
from evenhand.options import ByColumn, Column, Columns, Options, takes

if TYPE_CHECKING:
    from evenhand.auditing import AmountsAudit

AUDIT_AMOUNTS = Options(AUDIT["plan"], AMOUNTS)


@takes(AUDIT_AMOUNTS)
def audit_amounts(
    data: Any = None,
    *,
    groups: Columns | None = None,
    amount: Column | None = None,
    better: str | None = None,
    actual: Column | None = None,
    control: Columns | None = None,
    as_number: str | Sequence[str] | None = None,
    as_category: str | Sequence[str] | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    insist: bool | None = None,
    tolerance: float | None = None,
    ratio_limit: float | None = None,
    confidence: float | None = None,
    exact: bool | None = None,
    min_group: int | None = None,
    reference: ByColumn | None = None,
    require: str | Sequence[str] | None = None,
    fail_on: str | None = None,
    display_names: ByColumn | None = None,
    min_shown: int | None = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    plan: PathLike | None = None,
    progress: Callable[[float], None] | None = None,
) -> "AmountsAudit":
    """Audit an amount, such as pay or a price: means, medians and gaps by group, as they are and at the same controls.

    Parameters
    ----------
    data
        A path, several paths, a frame (pandas, Polars, Arrow, DuckDB, PySpark) or a mapping of arrays.
    progress
        Called with the share of the first pass that is done.

    Returns
    -------
    AmountsAudit
        Each group's figures, and a verdict on ``mean_parity``, ``adjusted_parity`` and ``error_parity``.

    Examples
    --------
    >>> table = {"sex": ["F", "F", "M", "M"], "pay": [40, 50, 55, 65]}
    >>> audit = audit_amounts(table, groups="sex", amount="pay", better="higher")
    >>> audit.breakdown("sex").group("F").gap.value, audit.verdict("mean_parity")
    (-15.0, 'inconclusive')
    """
    given = AMOUNTS.among(locals())
    from evenhand.governance._governing import run_kind

    found: AmountsAudit = run_kind("amounts", data, plan, given, progress)
    return found
