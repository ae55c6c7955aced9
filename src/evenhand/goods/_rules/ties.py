"""The tie rule: the first good goes to the earliest person who can have it, then the second good, and so on."""

from collections.abc import Callable

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._minimums import trimmed
from evenhand.goods._model import Model, offered
from evenhand.goods._rows import SMALL
from evenhand.goods._rules.search import Search

# In pairs of person and good. Beyond these, looking for a tie, or through all ties, takes longer than solving did.
_MOST_SEARCHED = 2_000
_MOST_SETTLED = 120
_MOST_SETTLED_IF_LARGE = 60
# Pairs are weighted by powers of two, which must stay small.
_BLOCK = SMALL.bit_length() - 1


def precedence(held: Held) -> bytes:
    """A key that is larger for the allocation that the tie rule prefers."""
    return held.T.tobytes()


def twins_in_order(instance: Instance, held: Held) -> Held:
    """The same bundles, dealt among people who are alike as the tie rule prefers."""
    people, dealt, packed = range(len(held)), held.copy(), np.packbits(held, axis=1)
    seating = sorted(people, key=lambda person: instance.kinds[person])
    dealt[seating] = held[sorted(people, key=lambda person: (instance.kinds[person], (~packed[person]).tobytes()))]
    return dealt


def twins_swapped(instance: Instance, held: Held) -> Held | None:
    """The allocation after two people who are alike trade bundles, which every rule rates the same."""
    for person, twin in enumerate(instance.kinds):
        if (held[person] != held[twin]).any():
            swapped = held.copy()
            swapped[[person, twin]] = held[[twin, person]]
            return swapped
    return None


def worth_settling(instance: Instance) -> bool:
    """Whether a problem is small enough to go through all its ties, however many there are."""
    small = instance.valued.values.max(initial=0) < SMALL
    return bool(len(instance.wants) <= (_MOST_SETTLED if small else _MOST_SETTLED_IF_LARGE))


def settle_ties(
    search: Search, require: Callable[[Model], object], score: Callable[[Held], object], *, every: bool = True
) -> None:
    """Look for an allocation that is as good, and if there is one, apply the tie rule.

    ``require`` keeps a model to the optimal allocations: to all of them, unless ``every`` is false.
    """
    instance, first = search.instance, trimmed(search.instance, search.held)
    if len(offered(instance)[0]) > _MOST_SEARCHED:
        return
    if not worth_settling(instance) and (search.rival is not None or twins_swapped(instance, first) is not None):
        return

    def optimal_allocations() -> Model:
        model = Model(instance, search.clock)
        require(model)
        return model

    def confirmed(held: Held) -> Held:
        if score(held) != score(first):
            raise UnsettledError
        return trimmed(instance, held)

    with search.clock.allow(search.patience, "ties"):
        # An optimal allocation cannot be added to, so any other lacks one of its pairs.
        model = optimal_allocations()
        model.count(model.pair[first], upper=int(first.sum()) - 1)
        other = model.find()
        if other is not None:
            search.rival = confirmed(other)
            if not worth_settling(instance):
                return
            chosen = confirmed(_earliest(optimal_allocations(), max(first, other, key=precedence)))
            search.held, search.rival = chosen, other if np.array_equal(chosen, first) else first
        search.ties_settled = every


def _earliest(model: Model, held: Held) -> Held:
    """Decide the pairs in the tie rule's order, a few at a time."""
    pairs = [
        (person, good)
        for good, column in enumerate((model.allowed & model.instance.wanted).T)
        for person in members(column)
    ]
    for start in range(0, len(pairs), _BLOCK):
        block = pairs[start : start + _BLOCK]
        terms = {int(model.pair[pair]): 2**place for place, pair in enumerate(reversed(block))}
        earlier = model.maximise(terms, held)
        held = held if earlier is None else earlier
        for pair in block:
            model.fix(model.pair[pair], int(held[pair]))
    return held
