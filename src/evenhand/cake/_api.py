"""Dividing a cake, and checking a division."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from evenhand.cake._axis import Mark
from evenhand.cake._catalogue import PROTOCOLS, ProtocolName
from evenhand.cake._checks import check
from evenhand.cake._deadline import Deadline
from evenhand.cake._instance import Instance, read_instance
from evenhand.cake._options import CUT_CAKE, LAYOUT
from evenhand.cake._pieces import Division
from evenhand.cake._proposals import read_division
from evenhand.cake._result import CakeResult
from evenhand.cake._running import find_prices, run
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import READING, takes


@takes(CUT_CAKE)
def cut_cake(
    values: Any,
    protocol: ProtocolName | None = None,
    *,
    allocation: Any = None,
    axis: str | Iterable[Mark] | None = None,
    unit: str | None = None,
    price_of_fairness: bool = False,
    time_limit: float = 60,
    insist: bool = False,
    person: str | None = None,
    ignore: str | Sequence[str] | None = None,
    transpose: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> CakeResult:
    """Divide a resource on a line. The division is checked against the protocol's promise before it is returned.

    A run that passes ``time_limit`` seconds raises `InputError`.

    Parameters
    ----------
    values
        A file, a frame, a 2-D array, or a mapping from names, in order of play, to valuations: a list of the
        stretches' values, a mapping with ``breakpoints`` and ``values`` or ``densities``, a `Valuation`, or a
        function of ``(start, end)`` on [0, 1].
    allocation
        A division to check in place of running a protocol: a mapping from names to lists of ``(start, end)`` on the
        axis, a table of name, start and end, or a result's JSON. What fails is in ``checks``, with its witness.

    Returns
    -------
    CakeResult
        Each person's piece, what it is worth to them, the checks and the protocol's moves.

    Examples
    --------
    >>> cut_cake({"U": [1, 1], "C": [1, 3]}, "cut-and-choose").utilities
    {'U': Fraction(1, 2), 'C': Fraction(3, 4)}
    """
    reading, layout = READING.among(locals()), LAYOUT.among(locals())
    if protocol is not None and allocation is not None:
        message = msg("--allocation checks a division of your own, and --protocol makes one. Give one of them.")
        raise InputError(message, "protocol")
    protocol = protocol or "envy-free"
    deadline = Deadline(time_limit)
    instance = read_instance(values, axis, unit, insist=insist, **layout, **reading)
    if allocation is None:
        _check_people(protocol, len(instance.valuations))
    prices = find_prices(instance.valuations, deadline) if price_of_fairness else None
    if allocation is None:
        result = run(instance, protocol, deadline)
    else:
        result = _checked(instance, read_division(allocation, instance, reading), deadline)
    return replace(result, price_of_fairness=prices)


def _checked(instance: Instance, pieces: Division, deadline: Deadline) -> CakeResult:
    return CakeResult(
        protocol=None,
        valuations=instance.valuations,
        axis=instance.axis,
        notes=instance.notes,
        pieces=pieces,
        checks=check(instance.valuations, pieces, deadline),
    )


def _check_people(protocol: ProtocolName, people: int) -> None:
    promise = PROTOCOLS[protocol]
    if promise.fewest <= people <= promise.most:
        return
    if promise.fewest == promise.most:
        suited = (name for name, other in PROTOCOLS.items() if other.fewest <= people <= other.most)
        problem = msg(
            "--protocol {protocol} is for exactly {needed} people, not {people}. Use --protocol {suited} instead.",
            suited=next(name for name in suited if PROTOCOLS[name].fairness == "envy_free"),
            protocol=protocol,
            needed=promise.most,
            people=people,
        )
    else:
        problem = msg(
            "--protocol {protocol} is practical for up to {most} people, not {people}. Use --protocol best-envy-free, "
            "which works from everyone's values and is envy-free too, or --protocol even-paz, which is proportional.",
            protocol=protocol,
            most=promise.most,
            people=people,
        )
    raise InputError(problem, "protocol")
