"""``evenhand rent``."""

from typing import Any

from evenhand import goods
from evenhand.cli.flags import Files, flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.sharing import share


@flags(goods.RENT)
def rent(files: Files, /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Give everybody a room, and split the rent without envy.

    Parameters
    ----------
    files
        A row for each person, and a column for each room with its worth to them; or a file from each
        person, or their folder.
    """
    return share(goods.rent, files, goods.Tenancy.table, output, **given)
