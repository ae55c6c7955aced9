"""``evenhand assign``."""

from typing import Annotated, Any

from cyclopts import Parameter

from evenhand import goods
from evenhand.cli.flags import flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.sharing import share


@flags(goods.ASSIGN)
def assign(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)], /, *, output: Output = DEFAULT_OUTPUT, **given: Any
) -> Exit:
    """Assign places from ranked choices.

    Parameters
    ----------
    file
        A table of names and "1st choice, 2nd choice" columns, such as a form's export; a grid of ranks, or of yes,
        maybe and no; a table with a row for each choice; or a PrefLib file.
    """
    return share(goods.assign, [file], goods.Assignment.table, output, **given)
