"""``evenhand chores``."""

from typing import Annotated, Any

from cyclopts import Parameter

from evenhand import goods
from evenhand.cli.flags import flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.sharing import share


@flags(goods.CHORES)
def chores(
    files: Annotated[list[str], Parameter(allow_leading_hyphen=False)],
    /,
    *,
    output: Output = DEFAULT_OUTPUT,
    **given: Any,
) -> Exit:
    """Share chores or shifts, so that the heaviest burden is light.

    Parameters
    ----------
    files
        A row for each person, and a column for each chore with its cost to them; or a file from each
        person, or their folder.
    """
    return share(goods.chores, files, goods.ROTA_TABLE, output, **given)
