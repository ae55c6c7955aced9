"""``evenhand amounts``, ``classes``, ``ranking`` and ``funnel``."""

from typing import Any

from evenhand import governance
from evenhand.cli.audit import run_audit
from evenhand.cli.flags import File, flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output


@flags(governance.AUDIT_AMOUNTS)
def amounts(*files: File, output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Audit amounts, such as pay, prices or a model's predictions.

    Name the groups with --group and the amount with --amount, and say with --better whether higher or lower helps a
    person. --control also gives the gap among people who are alike, and --actual a model's errors by group.

    Parameters
    ----------
    files
        CSV, xlsx, Parquet or JSON Lines files, read as one table, or - for standard input.
    """
    return run_audit("amounts", files, output, **given)


@flags(governance.AUDIT_CLASSES)
def classes(*files: File, output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Audit a decision with more than two values, or a classifier.

    Example: `evenhand classes faces.csv --group sex --group skin --predicted guess --actual sex`

    Parameters
    ----------
    files
        The table, with a row for each person, or - for standard input.
    """
    return run_audit("classes", files, output, **given)


@flags(governance.AUDIT_RANKING)
def ranking(*files: File, output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Audit rankings, against what shuffling each list would give.

    Example: `evenhand ranking searches.csv --group sex --query search --rank position`

    Parameters
    ----------
    files
        The table, with a row for each place in each list, or - for standard input.
    """
    return run_audit("ranking", files, output, **given)


@flags(governance.AUDIT_FUNNEL)
def funnel(*files: File, output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Audit several stages, and see where a gap arises.

    Example: `evenhand funnel hiring.csv --group sex --stage screened --stage interviewed --stage hired`

    Parameters
    ----------
    files
        The table, with a row for each person, or - for standard input.
    """
    return run_audit("funnel", files, output, **given)
