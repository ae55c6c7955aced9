"""What is said about an estate beside the values: cash, debts, budgets, bequests, and what can be split."""

import math
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._pairs import Flags
from evenhand.goods._positions import CENT
from evenhand.goods._reading.constraints import Reader
from evenhand.goods._reading.names import Names, OpenNames, place_in
from evenhand.goods._reading.numbers import GROUPED, exact_number, ungrouped
from evenhand.goods._reading.scale import sign_of_points
from evenhand.goods._reading.values import check_size
from evenhand.i18n import Message, msg
from evenhand.spelling import flag


@dataclass(frozen=True, eq=False, kw_only=True)
class Terms:
    #: Cash less debts.
    cash: Fraction
    budgets: tuple[Fraction | None, ...]
    #: The goods that the will already gives, and whether they count toward the heir's share.
    bequests: Held
    count_bequests: bool
    #: The goods that it gives to people who have no share, by name. They are no part of the instance.
    legacies: Mapping[str, str]
    splittable: Flags
    notes: tuple[Message, ...]

    @property
    def limited(self) -> bool:
        return any(budget is not None for budget in self.budgets)

    @property
    def places_goods(self) -> bool:
        """Whether they bear on who gets what, and not only on the payments."""
        return bool(self.bequests.any() or self.legacies or self.splittable.any())


def read_terms(
    instance: Instance,
    given: Mapping[str, Any],
    *,
    in_table: bool,
    cash: Any = 0,
    debts: Any = 0,
    budgets: Any = None,
    bequests: Any = None,
    count_bequests: bool = False,
    splittable: Any = None,
) -> tuple[Instance, Terms]:
    """What is left to share, and on what terms. A table of entitlements in ``given`` may hold the budgets too."""
    reader = Reader(Names(instance.people, "person"), Names(instance.goods, "good"), given=given)
    net = read_amount(cash, "cash") - read_amount(debts, "debts")
    if not given.get("insist") and (sign := sign_of_points(instance, beside=abs(net), in_table=in_table)):
        problem = msg(
            "{sign} Points cannot be weighed against cash. Ask what each good is worth in money or, if they are money, "
            "add --insist.",
            sign=sign,
        )
        raise InputError(problem, "insist")
    if count_bequests and bequests is None:
        raise InputError(msg("--count-bequests needs --bequests."), "count_bequests")
    divisible = np.zeros(len(instance.goods), dtype=np.bool_)
    for name in [] if splittable is None else _listed(splittable, reader.goods):
        divisible[reader.goods.find(name, place_in("--splittable"), "splittable")] = True
    left, legacies = _read_bequests(() if bequests is None else bequests, reader, instance)
    if legatees := list(dict.fromkeys(legacies.values())):
        if count_bequests:
            problem = msg(
                "{problem} With --count-bequests, only heirs are listed. For somebody who has no share, leave their "
                "good out with --ignore.",
                problem=reader.people.unknown(legatees[0], place_in("--bequests")).message,
            )
            raise InputError(problem, "bequests")
        reader.notes.append(
            msg("There are no values for {names:q}, so they get a bequest and no share.", names=legatees)
        )
    kept = [at for at, good in enumerate(instance.goods) if good not in legacies]
    return _with_goods(instance, kept), Terms(
        cash=net,
        budgets=read_budgets(budgets, reader, owed=-net),
        bequests=left[:, kept],
        count_bequests=count_bequests,
        legacies=legacies,
        splittable=divisible[kept],
        notes=tuple(reader.notes),
    )


def read_amount(value: object, option: str) -> Fraction:
    """A sum of money, in whole cents."""
    amount = exact_number(ungrouped(value) if isinstance(value, str) else value, lambda: place_in(flag(option)), option)
    if amount % CENT:
        raise InputError(
            msg("{flag} must be in whole cents, and {value} is not.", flag=flag(option), value=amount), option
        )
    return amount


def read_budgets(source: Any, reader: Reader, *, owed: Fraction) -> tuple[Fraction | None, ...]:
    """The most that each person can pay. Whoever is not listed has no limit."""
    typed = _typed_budgets(source, len(reader.people))
    given = {} if source is None else reader.amounts(typed, reader.people, "budgets", money=True)
    budgets = {person: math.floor(amount / CENT) * CENT for person, amount in given.items()}
    if len(budgets) == len(reader.people) and sum(budgets.values()) < owed:
        raise InputError(
            msg(
                "The budgets add up to {total}, and {owed} has to be paid. Raise one, or leave it out.",
                total=sum(budgets.values()),
                owed=owed,
            ),
            "budgets",
        )
    return tuple(budgets.get(person) for person in range(len(reader.people)))


def _typed_budgets(source: Any, people: int) -> object:
    """In A=5,000,B=800 some commas part the people and some the thousands."""
    if not isinstance(source, str) or os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a long text)
        return source
    parts = source.split(",")
    if "=" not in source and len(parts) == people > 1 and not any(part.startswith("0") for part in parts[1:]):
        if GROUPED.fullmatch(source):
            problem = msg(
                "{value:q} could be one budget or several. Write them by name, as in A=500,B=800.", value=source
            )
            raise InputError(problem, "budgets")
        return source
    return ungrouped(source)


def _read_bequests(source: Any, reader: Reader, instance: Instance) -> tuple[Held, dict[str, str]]:
    """What the heirs are left, and the legacies of anybody else. A slip in an heir's name makes no legatee."""
    people, heirs = OpenNames(instance.people, "person"), len(instance.people)
    pairs = list(reader.pairs(source, people, "bequests"))
    given = np.zeros((len(people), len(instance.goods)), dtype=np.bool_)
    for pair in pairs:
        given[pair] = True
    for good in members((given.sum(0) > 1) | (given[:heirs] & instance.barred).any(0)):
        raise InputError(
            msg(
                "{good:q} is left to several people, or to one who is barred from it. Leave it to one who may have it.",
                good=instance.goods[good],
            ),
            "bequests",
        )
    return given[:heirs], {instance.goods[good]: people.names[person] for person, good in pairs if person >= heirs}


def _with_goods(instance: Instance, kept: list[int]) -> Instance:
    """Clashes keep their old positions, which does no harm: with any, bequests are refused."""
    if len(kept) == len(instance.goods):
        return instance
    check_size(len(instance.people), len(kept))
    return replace(
        instance,
        goods=instance.names(kept),
        stated=instance.values[:, kept],
        capacities=instance.capacities[kept],
        loads=np.minimum(instance.loads, len(kept)),
        barred=instance.barred[:, kept],
        clashes=tuple(instance.clashes[good] for good in kept),
    )


def _listed(given: Any, goods: Names) -> list[str]:
    texts = [given] if isinstance(given, str) else list(map(str, given))
    return [name for text in texts for name in ([text] if goods.get(text) is not None else text.split(","))]
