"""Leximin by lists of bundles, for a few people with little value to spare."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from evenhand.goods._clock import TooManyError
from evenhand.goods._instance import Held
from evenhand.goods._packing import Packing
from evenhand.goods._rules.leximin.levels import keep_better, next_ceiling, ranked_values
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import precedence

_MOST_TIES = 200
_WORK = 30_000_000


def list_least(search: Search, ceiling: int) -> Iterator[int]:
    """Raise the smallest value as far as it goes, and yield each lower ceiling that is proved on the way."""

    def least() -> int:
        reached = ranked_values(search, search.held)[0]
        search.set_ratio(reached / ceiling)
        return reached

    # Few bundles reach a high goal, so start at the ceiling and come down.
    step = 0
    while least() < ceiling:
        goal = max(ceiling - step, least() + 1)
        packing = packing_above(search, goal)
        while (held := next(packing.allocations(least() + 1), None)) is not None:
            keep_better(search, held)
        ceiling, step = max(least(), goal - 1), max(step, min(4 * step + 1, ceiling // 64))
        yield ceiling


def list_levels(search: Search, settled: list[int]) -> None:
    """Settle each level in turn, adding it to ``settled``, and then the ties."""
    ranked = ranked_values(search, search.held)
    packing = packing_above(search, ranked[0])
    while len(settled) < len(ranked):
        level = ranked[len(settled)]
        # A better allocation has one person fewer on this level.
        lowest = [value for value in ranked if value <= level][:-1]
        ceiling = next_ceiling(search, lowest)
        search.set_ratio(level / ceiling)
        if level < ceiling and (held := next(packing.allocations(level + 1, lowest), None)) is not None:
            keep_better(search, held)
            ranked = ranked_values(search, search.held)
        else:
            settled[:] = [*lowest, level]
    search.prove()
    with search.clock.allow(search.patience, "ties"):
        below = [value for value in ranked if value < ranked[-1]]
        choose(search, packing.allocations(ranked[-1], below), lambda held: ranked_values(search, held))


def packing_above(search: Search, floor: int, work: int = _WORK) -> Packing:
    return Packing(search.instance, [floor] * len(search.instance.people), search.clock, work)


def choose(search: Search, allocations: Iterable[Held], score: Callable[[Held], Any]) -> None:
    """Keep the best of some allocations that include every optimum, and apply the tie rule."""
    ties = 0
    for held in allocations:
        if score(held) > score(search.held):
            search.held, search.rival, ties = held, None, 0
        elif score(held) == score(search.held) and (held != search.held).any():
            search.rival, search.held = sorted((held, search.held), key=precedence)
            if (ties := ties + 1) > _MOST_TIES:
                raise TooManyError
    search.ties_settled = True
    search.prove()
