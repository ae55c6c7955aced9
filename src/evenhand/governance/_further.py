"""The audits of amounts, classes, rankings and funnels, with or without a plan."""

from collections.abc import Callable, Sequence
from typing import Any, cast

from evenhand.auditing import AMOUNTS, CLASSES, FUNNEL, RANKING, AmountsAudit, ClassesAudit, FunnelAudit, RankingAudit
from evenhand.files import PathLike
from evenhand.governance._governing import run_kind
from evenhand.governance._options import AUDIT_AMOUNTS, AUDIT_CLASSES, AUDIT_FUNNEL, AUDIT_RANKING
from evenhand.options import ByColumn, Column, Columns, takes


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
) -> AmountsAudit:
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
    return cast(AmountsAudit, run_kind("amounts", data, plan, AMOUNTS.passed(locals()), progress))


@takes(AUDIT_CLASSES)
def audit_classes(
    data: Any = None,
    *,
    groups: Columns | None = None,
    predicted: Column | None = None,
    actual: Column | None = None,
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
    fail_on: str | None = None,
    require: str | Sequence[str] | None = None,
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
) -> ClassesAudit:
    """Audit a decision with more than two values, or a classifier. Each verdict holds for all classes at once.

    Parameters
    ----------
    data
        A path, several paths, a frame (pandas, Polars, Arrow, DuckDB, PySpark) or a mapping of arrays.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    ClassesAudit
        Each group's accuracy and rates, and ``demographic_parity``, ``accuracy_parity`` and ``equal_opportunity``.

    Examples
    --------
    >>> actual, predicted = ["low", "mid", "high"] * 100, ["low", "mid", "high"] * 50 + ["low", "mid", "mid"] * 50
    >>> audit = audit_classes(groups=["A"] * 150 + ["B"] * 150, predicted=predicted, actual=actual)
    >>> audit.breakdown("group").group("B").classes["high"].recall.value, audit.verdict("accuracy_parity")
    (0.0, 'violated')
    """
    return cast(ClassesAudit, run_kind("classes", data, plan, CLASSES.passed(locals()), progress))


@takes(AUDIT_RANKING)
def audit_ranking(
    data: Any = None,
    *,
    groups: Columns | None = None,
    query: Column | None = None,
    rank: Column | None = None,
    top: int | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    insist: bool | None = None,
    ratio_limit: float | None = None,
    confidence: float | None = None,
    exact: bool | None = None,
    min_group: int | None = None,
    fail_on: str | None = None,
    require: str | Sequence[str] | None = None,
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
) -> RankingAudit:
    """Audit rankings: who gets the attention and the top places, against what shuffling each list would give.

    Parameters
    ----------
    data
        A path, several paths, a frame (pandas, Polars, Arrow, DuckDB, PySpark) or a mapping of arrays.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    RankingAudit
        Each group's exposure and share of the top, and a verdict on ``exposure_parity``.

    Examples
    --------
    >>> table = {"job": [n // 4 for n in range(200)], "place": [1, 2, 3, 4] * 50, "sex": ["M", "M", "F", "F"] * 50}
    >>> audit = audit_ranking(table, groups="sex", query="job", rank="place", top=2)
    >>> audit.breakdown("sex").group("F").top_share.value, audit.verdict("exposure_parity")
    (0.0, 'violated')
    """
    return cast(RankingAudit, run_kind("ranking", data, plan, RANKING.passed(locals()), progress))


@takes(AUDIT_FUNNEL)
def audit_funnel(
    data: Any = None,
    *,
    groups: Columns | None = None,
    stage: Columns | None = None,
    reached: str | None = None,
    negative: ByColumn | None = None,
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
    fail_on: str | None = None,
    require: str | Sequence[str] | None = None,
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
) -> FunnelAudit:
    """Audit several stages, each among those who reached it, and the whole, to see where a gap arises.

    Parameters
    ----------
    data
        A path, several paths, a frame (pandas, Polars, Arrow, DuckDB, PySpark) or a mapping of arrays.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    FunnelAudit
        An audit of each stage and of the whole. A criterion takes its worst verdict among them.

    Examples
    --------
    >>> table = {"sex": ["F"] * 3 + ["M"] * 3, "last": ["applied", "seen", "hired"] * 2}
    >>> table["n"] = [500, 450, 50, 500, 300, 200]
    >>> audit_funnel(table, groups="sex", reached="last=applied,seen,hired", count="n").breakdown("sex").arises_at
    ['hired']
    """
    return cast(FunnelAudit, run_kind("funnel", data, plan, FUNNEL.passed(locals()), progress))
