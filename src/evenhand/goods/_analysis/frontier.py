"""Every outcome that cannot be bettered for one person without costing another."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._instance import Instance, members

MOST_OUTCOMES = 20_000

Utilities = tuple[int, ...]
Bundles = tuple[tuple[int, ...], ...]
#: For each outcome, how many allocations give it, and the first of them.
Outcomes = dict[Utilities, tuple[int, Bundles]]


@dataclass(frozen=True)
class FrontierPoint:
    utilities: Mapping[str, Fraction]
    #: One allocation that gives these utilities, and how many do. Goods that nobody wants are not counted.
    allocation: Mapping[str, tuple[str, ...]]
    allocations: int


def frontier(instance: Instance, clock: Clock) -> tuple[FrontierPoint, ...]:
    """Hand out one good at a time, and drop each partial outcome that another with the same options beats."""
    start: Bundles = ((),) * len(instance.people)
    layer: dict[object, Outcomes] = {None: {(0,) * len(start): (1, start)}}
    for good in range(len(instance.goods)):
        grown: dict[object, Outcomes] = defaultdict(dict)
        size = 0
        for utilities, (count, bundles) in itertools.chain.from_iterable(group.items() for group in layer.values()):
            for takers in _takers(instance, bundles, good):
                clock.tick()
                after = tuple((*bundle, good) if person in takers else bundle for person, bundle in enumerate(bundles))
                gains = (int(value) if person in takers else 0 for person, value in enumerate(instance.values[:, good]))
                outcome = tuple(map(sum, zip(utilities, gains, strict=True)))
                group = grown[_options(instance, after, good)]
                earlier, example = group.get(outcome, (0, after))
                group[outcome] = (earlier + count, example)
                if (size := size + (not earlier)) > MOST_OUTCOMES:
                    raise UnsettledError
        layer = {options: _unbeaten(group, clock) for options, group in grown.items()}
    (outcomes,) = layer.values()
    return tuple(_point(instance, utilities, *found) for utilities, found in sorted(outcomes.items(), reverse=True))


def _takers(instance: Instance, bundles: Bundles, good: int) -> Iterator[tuple[int, ...]]:
    able = [person for person in members(instance.wanted[:, good]) if instance.allows(person, [*bundles[person], good])]
    for count in range(min(len(able), instance.seats[good]), -1, -1):
        yield from itertools.combinations(able, count)
        if not instance.constrained:
            return


def _options(instance: Instance, bundles: Bundles, good: int) -> object:
    """What the goods so far leave open: each person's room, and the later goods that would clash."""
    if not instance.constrained:
        return None
    later = len(instance.goods) - good - 1
    return tuple(
        (
            min(load - len(bundle), later),
            frozenset(other for taken in bundle for other in instance.clashes[taken] if other > good),
        )
        for bundle, load in zip(bundles, instance.loads.tolist(), strict=True)
    )


def _unbeaten(outcomes: Outcomes, clock: Clock) -> Outcomes:
    ranked = sorted(outcomes, reverse=True)
    # Ranks keep every comparison exact, however large the values.
    ranks = np.array(
        [np.unique(np.array(column, dtype=object), return_inverse=True)[1] for column in zip(*ranked, strict=True)]
    )
    beaten = np.zeros(len(ranked), dtype=np.bool_)
    for index in range(len(ranked)):
        clock.tick()
        if not beaten[index]:
            beaten[index + 1 :] |= (ranks[:, index + 1 :] <= ranks[:, [index]]).all(0)
    return {ranked[index]: outcomes[ranked[index]] for index in members(~beaten)}


def _point(instance: Instance, utilities: Utilities, count: int, bundles: Bundles) -> FrontierPoint:
    return FrontierPoint(
        utilities=dict(zip(instance.people, map(instance.exact, utilities), strict=True)),
        allocation=dict(zip(instance.people, map(instance.names, bundles), strict=True)),
        allocations=count,
    )
