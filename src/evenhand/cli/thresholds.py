"""``evenhand thresholds``."""

from typing import Any

from evenhand import explaining
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import reading


@flags(explaining.THRESHOLDS)
def thresholds(files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Show every rate and criterion across all thresholds.

    Name --group, --score and --direction. Add --outcome for error rates and ROC curves.

    Parameters
    ----------
    files
        The table, as for an audit, or a saved count table.
    """
    output.check(input_paths(files))
    output.show(reading(explaining.thresholds, files, **given))
