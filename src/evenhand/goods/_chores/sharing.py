"""One call from costs to a checked rota."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._chores.checks import check_rota
from evenhand.goods._chores.reading import read_workload
from evenhand.goods._chores.rota import Rota
from evenhand.goods._chores.rule import RotaSearch
from evenhand.goods._clock import Clock, Progress
from evenhand.goods._options import CHORES
from evenhand.goods._reading import read_turns
from evenhand.i18n import msg
from evenhand.options import takes


@takes(CHORES)
def chores(
    costs: Any,
    *,
    quantities: Any = None,
    seats: Any = None,
    shares: Any = None,
    unavailable: str | None = None,
    barred: Any = None,
    loads: Any = None,
    clashes: Any = None,
    timetable: Any = None,
    order: str | Sequence[str] | None = None,
    seed: int = 0,
    time_limit: float = 60,
    check_time: float = 2,
    person: str | None = None,
    ignore: str | Sequence[str] | None = None,
    transpose: bool = False,
    long: bool = False,
    blank_is_zero: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Rota:
    """Share out all the chores or shifts, so that the heaviest burden is as light as it can be, and check the result.

    The rota is envy-free up to one chore (EF1) wherever the constraints allow it. A burden is what a person's chores
    cost them, over their share of what all the chores would, so each may use a scale of their own.

    Parameters
    ----------
    costs
        What each chore costs each person, in any form that `divide` takes for values. In a mapping or a list, None
        means that the person cannot do it.
    progress
        Called with a `Progress` about ten times a second.

    Returns
    -------
    Rota
        Its ``allocation``, ``burdens`` and ``checks``, and whether it is proved ``optimal``.

    Examples
    --------
    >>> chores({"A": {"Dishes": 1, "Bins": 5}, "B": {"Dishes": 30, "Bins": 20}}, quantities={"Dishes": 2}).allocation
    {'A': ('Dishes', 'Dishes'), 'B': ('Bins',)}
    """
    clock = Clock(time_limit, progress)
    workload = read_workload(costs, CHORES.among(locals()))
    turns = list(dict.fromkeys(read_turns(order, seed, workload.people)))
    search = RotaSearch(workload.with_people(turns), clock)
    search.run(check_time)
    if search.best is None:
        if clock.interrupted:
            raise KeyboardInterrupt
        if search.none_at_all:
            raise InputError(
                msg("The tasks cannot all be done within these loads, clashes and availability. Loosen one of them.")
            )
        raise InputError(msg("No rota that meets the constraints was found in time. Raise --time-limit."), "time_limit")
    times = search.best[np.argsort(turns)]
    verdicts = check_rota(workload, times, Clock(min(check_time, clock.left), progress))
    return Rota(
        workload=workload,
        times=times,
        optimal=search.optimal,
        bound_ratio=search.bound_ratio,
        stopped=None if search.optimal else "interrupted" if clock.interrupted else "time_limit",
        ef1_possible=verdicts["ef1"].holds or (False if search.none_fair else None),
        checks=verdicts,
        seed=seed if order == "random" else None,
        notes=workload.notes,
    )
