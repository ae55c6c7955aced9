"""One call from values to rooms and their prices."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._checks.positions import check_positions
from evenhand.goods._clock import Clock, Progress
from evenhand.goods._instance import Instance, members
from evenhand.goods._money.estate import Estate
from evenhand.goods._money.terms import read_amount, read_budgets
from evenhand.goods._options import INSTANCE, RENT
from evenhand.goods._positions import CENT, Positions
from evenhand.goods._reading import Names, instance_and_budgets, read_order
from evenhand.goods._reading.constraints import Reader
from evenhand.goods._reading.scale import check_each_for_the_period, on_same_scale, sign_of_points
from evenhand.goods._rent.rooms import place_people
from evenhand.goods._rent.tenancy import Tenancy
from evenhand.i18n import Message, msg
from evenhand.options import READING, takes
from evenhand.tables import is_table

_MOST_PEOPLE = 1_000
_MOST_ROOMS = 2_000


@takes(RENT)
def rent(
    values: Any,
    rent: Any,
    *,
    seats: Any = None,
    budgets: Any = None,
    same_scale: bool = False,
    order: str | Sequence[str] | None = None,
    seed: int = 0,
    time_limit: float = 60,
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
) -> Tenancy:
    """Give everybody a room, and split the rent so that nobody would rather have another's room at its price.

    Of all such prices, these make the smallest gain over a proportional share largest, then the next (Gal, Mash,
    Procaccia and Zick 2017, who take values that add up to the rent). No price is below 0 where that can be avoided.
    If the budgets rule out envy-free prices, the result leaves the least envy, and its check says so.

    Parameters
    ----------
    values
        What a place in each room is worth to each person, in money for the period of the rent, in any form that
        `divide` takes. Only the differences between a person's values count.
    progress
        Called with a `Progress` about ten times a second, during a search.

    Returns
    -------
    Tenancy
        Its ``allocation``, ``prices`` by room, ``payments`` by person, and ``checks``.

    Examples
    --------
    >>> found = rent({"A": {"Big": 700, "Small": 300}, "B": {"Big": 500, "Small": 500}}, rent=1000)
    >>> found.allocation, found.prices
    ({'A': ('Big',), 'B': ('Small',)}, {'Big': Fraction(600, 1), 'Small': Fraction(400, 1)})
    """
    clock, total = Clock(time_limit, progress), read_amount(rent, "rent")
    given, sums = INSTANCE.among(locals()), {"rent": rent, "budgets": budgets}
    instance, budgets = instance_and_budgets(values, given, sums, money=not same_scale, rent=total, to_scale=same_scale)
    _check_house(instance)
    reader = Reader(Names(instance.people, "person"), Names(instance.goods, "good"), given=READING.among(locals()))
    limits = read_budgets(budgets, reader, owed=total)
    turns = list(dict.fromkeys(read_order(order, seed, instance)))
    if same_scale:
        instance = on_same_scale(instance, total, instance.seats)
    elif not insist:
        _check_values(instance, total, in_table=is_table(values))
    estate = Estate(
        values=instance.values,
        denominator=instance.denominator,
        weights=instance.weights,
        allowed=np.ones(instance.shape, dtype=np.bool_),
        splittable=np.zeros(len(instance.goods), dtype=np.bool_),
        cash=-total,
        budgets=limits,
        places=instance.seats,
    )
    placing = place_people(estate.with_people(turns), instance.seats, clock, 0)
    parts = placing.parts[np.argsort(turns)]
    payments = estate.payments(parts, Clock(math.inf))
    cash = payments.fairest(payments.least_envy(), nobody_receives=True)
    positions, allocation = Positions(instance.people, estate.worths(parts), cash), instance.allocation(parts > 0)

    def contents(person: int, holder: int) -> list[tuple[str, Fraction]]:
        return [(allocation[instance.people[holder]][0], positions.worths.seen(person, holder))]

    verdicts = check_positions(positions, contents, CENT, Clock(math.inf))
    return Tenancy(
        instance=instance,
        positions=positions,
        rent=total,
        allocation=allocation,
        budgets={name: limit for name, limit in zip(instance.people, limits, strict=True) if limit is not None},
        optimal=placing.proved,
        stopped=None if placing.proved else "interrupted" if clock.interrupted else "time_limit",
        checks={name: verdicts[name] for name in ("envy_free", "proportional")},
        seed=seed if order == "random" else None,
        notes=(*instance.notes, *reader.notes, *_notes(instance, members(~(parts > 0).any(0)))),
    )


def _check_house(instance: Instance) -> None:
    people, rooms = instance.shape
    if people > _MOST_PEOPLE or rooms > _MOST_ROOMS:
        raise InputError(
            msg(
                "A rent is split among at most {people} people and {rooms} rooms.",
                people=_MOST_PEOPLE,
                rooms=_MOST_ROOMS,
            )
        )
    if instance.weighted or instance.barred.any() or any(instance.clashes) or not instance.plain:
        raise InputError(msg("A rent takes values and seats, and no other constraint or entitlement."))
    if (places := int(instance.seats.sum())) < people:
        raise InputError(
            msg(
                "There are {people} people, and room for {places}. Say with --seats how many a shared room takes, as "
                "in --seats {example:q}.",
                people=people,
                places=places,
                example=instance.goods[0] + "=2",
            ),
            "seats",
        )


def _check_values(instance: Instance, rent: Fraction, *, in_table: bool) -> None:
    if sign := sign_of_points(instance, beside=rent, in_table=in_table, rent=True):
        problem = msg("{sign} Add --same-scale or, if they are money for the rent's period, --insist.", sign=sign)
        raise InputError(problem, "same_scale")
    if instance.any_scale:
        check_each_for_the_period(instance, rent)
    if not instance.any_scale or instance.seats.sum() <= len(instance.people):
        return
    # A table with a place to spare, where all columns but one make up the rent.
    worths = instance.values.astype(object) * instance.seats
    beyond = worths.sum(axis=1, keepdims=True) - rent * instance.denominator
    if len(spare := members((worths == beyond).all(axis=0))) == 1 and beyond.any():
        problem = msg(
            "Everybody's values add up to the rent without {name:q}, so it may be no room. Leave it out with --ignore "
            "or, if it is a room, add --insist.",
            name=instance.goods[spare[0]],
        )
        raise InputError(problem, "ignore")


def _notes(instance: Instance, empty: list[int]) -> Iterator[Message]:
    if empty:
        yield msg("Nobody gets {rooms:q}, since there are more places than people.", rooms=instance.names(empty))
