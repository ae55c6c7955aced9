"""The steps of the egalitarian and leximin rules."""

import math
from contextlib import suppress

from evenhand.goods._clock import TooManyError, UnsettledError
from evenhand.goods._instance import Held
from evenhand.goods._model import Model
from evenhand.goods._packing import can_list
from evenhand.goods._rules.leximin.levels import next_ceiling, ranked_values
from evenhand.goods._rules.leximin.listing import choose, list_least, list_levels, packing_above
from evenhand.goods._rules.leximin.programs import (
    MOST_STEPS,
    fill_steps,
    match_levels,
    one_good_each,
    raise_next,
    require_floor,
    thin_out,
)
from evenhand.goods._rules.leximin.start import start
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import settle_ties
from evenhand.goods._rules.utilitarian import keenest_first, total

_WORK_FOR_THE_TOTAL = 2_000_000
_SECONDS_FOR_THE_TOTAL = 5


def egalitarian(search: Search) -> None:
    """Maximise the smallest value, and then the total, so that nothing is wasted. Only the first is promised."""
    instance = search.instance
    listed = _raise_least(search)
    search.prove(efficient=False)
    least = min(instance.utilities(search.held))

    def score(held: Held) -> tuple[int, int]:
        return min(instance.utilities(held)), total(instance, held)

    def seen(held: Held | None, _: float) -> None:
        if held is not None and score(held) > score(search.held):
            search.held, search.rival = held, None

    def as_good(model: Model) -> None:
        require_floor(model, [], least)
        model.at_least(model.total(), total(instance, search.held))

    search.held = poorest_first(instance, search.held)
    if listed:
        with suppress(TooManyError):
            choose(search, packing_above(search, least, _WORK_FOR_THE_TOTAL).allocations(), score)
            return
    # Where little is to spare, the solver may search for long without finding any allocation but ours.
    with search.clock.allow(_SECONDS_FOR_THE_TOTAL if listed else math.inf):
        if total(instance, search.held) < total(instance, keenest_first(instance)):
            model = Model(instance, search.clock)
            require_floor(model, [], least)
            model.maximise(model.total(), search.held, seen)
        search.prove()
        settle_ties(search, as_good, score)


def leximin(search: Search) -> None:
    """Maximise the smallest value, then the next smallest, and so on. The result is Pareto optimal.

    Each level is raised as far as it goes, and then as few people as possible are left on it. Lists of bundles do
    that for as long as they are short enough, and the easiest integer program that fits does the rest.
    """
    settled: list[int] = []
    if _raise_least(search):
        with search.clock.allow(search.clock.left * 0.75), suppress(TooManyError):
            list_levels(search, settled)
            return
    while len(settled) < len(search.instance.people):
        if settled and one_good_each(search):
            match_levels(search, settled[-1])
            return
        if max(search.instance.ceilings) <= MOST_STEPS:
            fill_steps(search, len(settled))
            return
        if settled:
            raise_next(search, settled, next_ceiling(search, settled))
        level = ranked_values(search, search.held)[len(settled)]
        thin_out(search, settled, level)
        settled = [value for value in ranked_values(search, search.held) if value <= level]
    search.prove()
    below = [value for value in settled if value < settled[-1]]
    settle_ties(
        search, lambda model: require_floor(model, below, settled[-1]), lambda held: ranked_values(search, held)
    )


def _raise_least(search: Search) -> bool:
    """Make the smallest value as large as it can be. Returns whether bundles were few enough to list."""
    ceiling = start(search)
    if ranked_values(search, search.held)[0] and can_list(search.instance):
        with search.clock.allow(search.clock.left * 0.75), suppress(TooManyError):
            for lower in list_least(search, ceiling):
                ceiling = lower
            return True
    # One shared valuation that is this evenly split leaves a puzzle over the last cents, which no solver is good at.
    search.too_close = len(set(search.instance.kinds)) == 1 and search.bound_ratio > 1 - 1e-6
    with search.clock.allow(search.patience if search.too_close else math.inf):
        raise_next(search, [], ceiling)
        search.too_close = False
        return False
    raise UnsettledError
