"""The largest total value."""

from contextlib import suppress

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._instance import Held, Instance
from evenhand.goods._model import Model, Observer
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
        search.held = poorest_first(instance, search.held)
        ceiling = min(sum(instance.utilities(keenest)), sum(instance.ceilings))

        def seen(held: Held | None, bound: float) -> None:
            nonlocal ceiling
            _keep_larger_total(search, held)
            ceiling = int(min(ceiling, bound))
            search.set_ratio(total(instance, search.held) / max(ceiling, 1))

        seen(None, ceiling)
        if total(instance, search.held) < ceiling:
            model = Model(instance, search.clock)
            if not model.exhaustive:
                _bound_without_minimums(search, seen)
            with suppress(UnsettledError):
                model.keep_best(model.pairs.values, search.held, seen, keep=False)
                ceiling = total(instance, search.held)
            if total(instance, search.held) < ceiling:
                search.too_large = not model.exhaustive and bool(search.clock.left)
                raise UnsettledError
        search.prove()
    settle_ties(search, lambda model: model.keep_best(model.total(), search.held), lambda held: total(instance, held))


def keenest_first(instance: Instance) -> Held:
    """Give each good's seats to those who value it most. Loads and clashes are ignored, so no total is larger."""
    wants = instance.wants
    order = np.argsort(-wants.values, kind="stable")
    order = order[np.argsort(wants.goods[order], kind="stable")]
    goods, chosen = wants.goods[order], np.zeros(len(wants), dtype=np.bool_)
    chosen[order] = np.arange(len(goods)) - goods.searchsorted(goods) < instance.seats[goods]
    return wants.flags(chosen)


def total(instance: Instance, held: Held) -> int:
    return sum(instance.utilities(held))


def _keep_larger_total(search: Search, held: Held | None) -> None:
    if held is not None and total(search.instance, held) > total(search.instance, search.held):
        search.held = poorest_first(search.instance, held)


def _bound_without_minimums(search: Search, seen: Observer) -> None:
    """Where not every way to meet the minimums can be tried, the best total without them is still a bound."""
    with search.clock.allow(search.clock.left / 2):
        model = Model(search.instance.without_minimums(), search.clock)
        if (held := model.maximise(model.pairs.values, seen=lambda _, bound: seen(None, bound))) is not None:
            seen(None, total(search.instance, held))
