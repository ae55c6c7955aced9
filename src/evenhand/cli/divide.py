"""``evenhand divide``."""

from typing import Any

from evenhand import goods
from evenhand.cli.flags import Files, flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.sharing import share


@flags(goods.DIVIDE)
def divide(files: Files, /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Divide indivisible goods, with proof.

    Parameters
    ----------
    files
        A table with a row for each person, name first, and a column for each good; a file from each person, or their
        folder; or a JSON instance.
    """
    return share(goods.divide, files, goods.Division.table, output, **given)
