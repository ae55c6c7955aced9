"""The rules for assigning places. Nothing numeric is imported, so the command line can list them at once."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

PlaceRule = Literal["fairest", "first-choices", "rank-sum", "lottery"]
#: What a place of each rank gains. A rule is a list of these, to be made as large as can be, one after the other.
Aim = dict[int, int]


def _fairest(ranks: Sequence[int]) -> Iterator[Aim]:
    return ({rank: -1} for rank in reversed(ranks))


def _first_choices(ranks: Sequence[int]) -> Iterator[Aim]:
    return ({rank: 1} for rank in ranks)


def _rank_sum(ranks: Sequence[int]) -> Iterator[Aim]:
    yield {rank: -rank for rank in ranks}


#: From the ranks in use, best first, to the aims. The lottery seeks none, but its results are compared by them.
PLACE_RULES: dict[PlaceRule, Callable[[Sequence[int]], Iterator[Aim]]] = {
    "fairest": _fairest,
    "first-choices": _first_choices,
    "rank-sum": _rank_sum,
    "lottery": _rank_sum,
}
