"""``evenhand cake``."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from evenhand.cake import TIME_LIMIT, ProtocolName
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.table_options import DEFAULT_READING, Reading

_CheckName = StrEnum("_CheckName", "envy_free proportional")


def cake(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    protocol: ProtocolName | None = None,
    axis: Annotated[str | None, Parameter(allow_leading_hyphen=True)] = None,
    unit: str | None = None,
    price_of_fairness: bool = False,
    allocation: Path | None = None,
    require: tuple[_CheckName, ...] = (),
    time_limit: float = TIME_LIMIT,
    reading: Reading = DEFAULT_READING,
    output: Output = DEFAULT_OUTPUT,
) -> Exit | None:
    """Divide a resource on a line, such as hours or land.

    Parameters
    ----------
    file
        A table with a row for each person (name first, in order of play) and a column for each stretch. A cell is
        that stretch's value, on any scale. In a .json file each person can have their own breakpoints.
    protocol
        How to divide; envy-free if not given. The first six only ask people questions. The best-… three use all the
        values, to reach the greatest total.
    axis
        Your own axis: its two ends, such as 09:00,17:00, or all its breakpoints, such as 0,10,25,120.
    unit
        The unit of the axis, such as m.
    price_of_fairness
        How much total value proportionality and envy-freeness cost.
    allocation
        Check this division instead of making one: a table of name, start and end, or JSON.
    require
        Exit with status 1 unless the pieces are disjoint, cover the cake and have this property. Repeatable.
    time_limit
        Give up after this many seconds.
    """
    from evenhand.cake import cut_cake

    output.check(filter(None, (file, allocation)))
    result = cut_cake(
        file,
        protocol,
        allocation=allocation,
        axis=axis,
        unit=unit,
        price_of_fairness=price_of_fairness,
        time_limit=time_limit,
        **reading.options(),
    )
    output.show(result)
    if require and any(result.checks.witnesses[name] for name in ("disjoint", "complete", *require)):
        return Exit.VIOLATED
    return None
