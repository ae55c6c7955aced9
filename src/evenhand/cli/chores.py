"""``evenhand chores``."""

from typing import Any

from evenhand import goods
from evenhand.cli.flags import Files, flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.sharing import share


@flags(goods.CHORES)
def chores(files: Files, /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Share chores or shifts, so that the heaviest burden is light.

    Parameters
    ----------
    files
        A row for each person, and a column for each chore with its cost to them; or a file from each
        person, or their folder.
    """
    return share(goods.chores, files, goods.Rota.table, output, **given)
