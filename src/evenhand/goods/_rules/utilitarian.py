"""The largest total value."""

import numpy as np

from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._model import Model
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import settle_ties


def utilitarian(search: Search) -> None:
    """Maximise the sum of values. The result is Pareto optimal, and may be very unequal."""
    instance = search.instance
    keenest = keenest_first(instance)
    if instance.is_legal(keenest):
        search.held = keenest
        search.prove()
        if not instance.constrained:
            latest = keenest_first(instance.with_people(range(len(instance.people))[::-1]))[::-1]
            search.rival = None if np.array_equal(latest, keenest) else latest
            search.ties_settled = True
            return
    else:
        search.held = poorest_first(instance)
        ceiling = min(sum(instance.utilities(keenest)), sum(instance.ceilings))

        def seen(held: Held | None, bound: float) -> None:
            nonlocal ceiling
            _keep_larger_total(search, held)
            ceiling = int(min(ceiling, bound))
            search.set_ratio(total(instance, search.held) / max(ceiling, 1))

        seen(None, ceiling)
        if total(instance, search.held) < ceiling:
            model = Model(instance, search.clock)
            model.maximise(model.total(), search.held, seen)
        search.prove()
    best = total(instance, search.held)
    settle_ties(search, lambda model: model.at_least(model.total(), best), lambda held: total(instance, held))


def keenest_first(instance: Instance) -> Held:
    """Give each good's seats to those who value it most. Loads and clashes are ignored, so no total is larger."""
    held = instance.nothing()
    for good in members(instance.wanted.any(0)):
        held[np.argsort(-instance.usable[:, good], kind="stable")[: instance.seats[good]], good] = True
    return held & instance.wanted


def total(instance: Instance, held: Held) -> int:
    return sum(instance.utilities(held))


def _keep_larger_total(search: Search, held: Held | None) -> None:
    if held is not None and total(search.instance, held) > total(search.instance, search.held):
        search.held = poorest_first(search.instance, held)
