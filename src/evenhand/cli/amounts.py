"""``evenhand amounts``."""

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
