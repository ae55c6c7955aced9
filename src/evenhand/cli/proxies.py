"""``evenhand proxies``."""

from typing import Any

from evenhand import explaining
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import reading


@flags(explaining.PROXIES)
def proxies(files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Find the columns that stand in for a protected attribute.

    Ranks columns by how well they predict the group on held-out rows, singly and all together.

    Parameters
    ----------
    files
        The table, with a row for each person.
    """
    output.check(input_paths(files))
    output.show(reading(explaining.proxies, files, **given))
