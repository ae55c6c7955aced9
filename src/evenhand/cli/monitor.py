"""``evenhand monitor``."""

from typing import Any

from evenhand import monitoring
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.gate import gate_status
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.progress import reading


@flags(monitoring.MONITOR)
def monitor(files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Follow decisions over time, and raise an alarm (exit 1) for any change that chance does not explain.

    Example: `evenhand monitor loans.csv --time date --every week --group sex --approved approved`

    Parameters
    ----------
    files
        All the decisions so far: CSV, xlsx, Parquet or JSON Lines files, read as one table, or - for standard input.
    """
    output.check([*input_paths(files), *input_paths(given.get("baseline", ()))])
    result = reading(monitoring.monitor, files, **given)
    output.show(result)
    return Exit.VIOLATED if result.open_alarms else gate_status(result.standing.gate, result.standing.settings)
