"""``evenhand subgroups``."""

from typing import Any

from evenhand import explaining
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import reading


@flags(explaining.SUBGROUPS)
def subgroups(files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Search for hidden subgroups that are treated worst.

    Name the decision as for an audit. Each --group is a column to search; without any, all other columns are.

    Parameters
    ----------
    files
        The table, with a row for each person.
    """
    output.check(input_paths(files))
    output.show(reading(explaining.subgroups, files, **given))
