"""``evenhand alternatives``."""

from typing import Any

from evenhand import mitigation
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output


@flags(mitigation.ALTERNATIVES)
def alternatives(files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Search for a less discriminatory model that never sees the group when it decides.

    Trains boosted trees on the table, chooses on other rows, and confirms on yet others.

    Example: `evenhand alternatives loans.csv --group sex --outcome repaid --approve-share 0.4`

    Parameters
    ----------
    files
        The table, with a row for each person: their group, their outcome, and the columns that a model may use.
    """
    output.check(input_paths(files), (given.get("out"), None))
    output.show(mitigation.table_alternatives(files, **given), given.get("out"))
