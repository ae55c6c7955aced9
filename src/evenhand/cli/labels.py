"""``evenhand labels``."""

from typing import Any

from evenhand import explaining
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import reading


@flags(explaining.LABELS)
def labels(files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Check a label against a second measure of what was meant.

    Compares the groups on the measure, such as illness, among people with the same score.

    Parameters
    ----------
    files
        The table, with a row for each person.
    """
    output.check(input_paths(files))
    output.show(reading(explaining.labels, files, **given))
