"""``evenhand cake``."""

from typing import Annotated, Any

from cyclopts import Parameter

from evenhand.cake import CUT_CAKE
from evenhand.cli.flags import flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output


@flags(CUT_CAKE)
def cake(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    require: tuple[str, ...] = (),
    output: Output = DEFAULT_OUTPUT,
    **given: Any,
) -> Exit | None:
    """Divide a resource on a line, such as hours or land.

    Parameters
    ----------
    file
        A table with a row for each person (name first, in order of play) and a column for each stretch. A cell is
        that stretch's value, on any scale. In a .json file each person can have their own breakpoints.
    """
    from evenhand.cake import cut_cake

    output.check(filter(None, (file, given.get("allocation"))))
    result = cut_cake(file, **given)
    output.show(result)
    if require and any(result.checks.witnesses[name] for name in ("disjoint", "complete", *require)):
        return Exit.VIOLATED
    return None
