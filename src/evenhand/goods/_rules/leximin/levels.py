"""Comparing and bounding allocations by their smallest values."""

from collections.abc import Sequence

from evenhand.goods._instance import Held
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.utilitarian import keenest_first, total


def ranked_values(search: Search, held: Held) -> list[int]:
    """Everybody's value, smallest first. Leximin prefers the larger list."""
    return sorted(search.instance.utilities(held))


def keep_better(search: Search, held: Held | None) -> None:
    if held is not None and ranked_values(search, held) > ranked_values(search, search.held):
        search.held = poorest_first(search.instance, held)


def next_ceiling(search: Search, settled: Sequence[int]) -> int:
    """A bound on the next smallest value, from what each could have alone and from the largest total."""
    instance = search.instance
    spare = total(instance, keenest_first(instance)) - sum(settled)
    return min(sorted(instance.ceilings)[len(settled)], spare // (len(instance.people) - len(settled)))
