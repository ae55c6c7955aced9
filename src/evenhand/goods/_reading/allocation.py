"""A user's own allocation, and their picking order."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from evenhand.errors import InputError
from evenhand.goods._checks import breaches
from evenhand.goods._instance import Held, Instance
from evenhand.goods._reading.constraints import Reader
from evenhand.goods._reading.names import Names, place_in
from evenhand.i18n import msg
from evenhand.options import READING
from evenhand.tables import json_or_source


def read_allocation(source: Any, instance: Instance, given: Mapping[str, Any]) -> Held:
    """A table of people and goods, a mapping from people to their goods, or the JSON of an earlier division."""
    data = json_or_source(source)
    if isinstance(data, Mapping) and isinstance(data.get("allocation"), Mapping):
        data = data["allocation"]
    reader = Reader(Names(instance.people, "person"), Names(instance.goods, "good"), given=READING.among(given))
    held = instance.nothing()
    for pair in reader.pairs(data, reader.people, "allocation"):
        held[pair] = True
    if fault := next(breaches(instance, held), None):
        raise InputError(
            msg("The allocation is not allowed. {fault} Change it, or the constraint.", fault=fault), "allocation"
        )
    return held


def read_order(order: str | Sequence[object] | None, seed: int, instance: Instance) -> tuple[int, ...]:
    turns = read_turns(order, seed, instance.people)
    if instance.weighted and len(turns) > len(instance.people):
        raise InputError(
            msg("Entitlements decide how often each person picks, so name each just once in the order."), "order"
        )
    return turns


def read_turns(order: str | Sequence[object] | None, seed: int, names: Sequence[str]) -> tuple[int, ...]:
    """One round of turns: as listed, "random", or names. A name may come more than once, and none may be left out."""
    everyone = list(range(len(names)))
    if order is None:
        return tuple(everyone)
    if isinstance(order, str):
        if order == "random":
            random.Random(seed).shuffle(everyone)
            return tuple(everyone)
        order = [name.strip() for name in order.split(";" if ";" in order else ",")]
    people = Names(names, "person")
    turns = tuple(people.find(name, place_in("--order"), "order") for name in order)
    if missing := [names[person] for person in sorted(set(everyone) - set(turns))]:
        raise InputError(
            msg("The order leaves out {names:q}. Name everybody, or write “random”.", names=missing), "order"
        )
    return turns
