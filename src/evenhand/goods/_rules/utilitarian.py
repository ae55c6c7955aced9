"""The largest total value."""

from contextlib import suppress

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._instance import Held, Instance
from evenhand.goods._model import Model, Observer
from evenhand.goods._pairs import Counts, Pairs
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import settle_ties

# In a large problem, the first prices come from this many of the keenest people for each seat.
_FEWEST_SIFTED = 20_000
_TAKERS_A_SEAT = 3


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
                model.keep_best(model.pairs.values, search.held, seen, keep=False, unlikely=_unlikely(model))
                ceiling = total(instance, search.held)
            if total(instance, search.held) < ceiling:
                search.too_large = not model.exhaustive and bool(search.clock.left)
                raise UnsettledError
        search.prove()
    settle_ties(search, lambda model: model.keep_best(model.total(), search.held), lambda held: total(instance, held))


def keenest_first(instance: Instance) -> Held:
    """Give each good's seats to those who value it most. Loads and clashes are ignored, so no total is larger."""
    wants = instance.wants
    return wants.flags(_keener(wants) < instance.seats[wants.goods])


def _keener(pairs: Pairs) -> Counts:
    """For each pair, how many people come before it for its good: the keener, and of equals the earlier."""
    order = np.argsort(-pairs.values, kind="stable")
    order = order[np.argsort(pairs.goods[order], kind="stable")]
    goods, before = pairs.goods[order], np.zeros(len(pairs), dtype=np.int64)
    before[order] = np.arange(len(goods)) - goods.searchsorted(goods)
    return before


def _unlikely(model: Model) -> list[int]:
    """The pairs that are far down the queue for their good. Most pairs are, where a few goods are very popular."""
    instance, pairs = model.instance, model.pairs
    if len(pairs) < _FEWEST_SIFTED or instance.has_minimums:
        return []
    # Those who rate a good as highly stand in a new order in each queue, so that the same few do not head them all.
    lots = np.random.default_rng(0).permutation(len(pairs))
    shuffled = Pairs(pairs.shape, pairs.people[lots], pairs.goods[lots], pairs.values[lots])
    far = lots[_keener(shuffled) >= _TAKERS_A_SEAT * instance.seats[shuffled.goods]]
    return far.tolist() if 3 * len(far) > len(pairs) else []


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
