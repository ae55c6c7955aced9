"""Which one more seat would help most."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, Instance
from evenhand.goods._model import offered
from evenhand.goods._places.chains import Chains
from evenhand.goods._places.merit import Merit
from evenhand.goods._places.ranking import Ranking

_MOST_SHOWN = 5


@dataclass(frozen=True)
class ExtraSeat:
    """What the rule would give with one more seat in a place, or in a pool."""

    name: str
    pool: bool
    placed: int
    profile: tuple[int, ...]


def from_chains(chains: Chains, merit: Merit, held: Held, waiting: list[int]) -> tuple[ExtraSeat, ...]:
    """Every seat that helps is found at once. Of equals, the one that more people missed comes first."""
    first_good, seats = chains.network.first_good, []
    found = sorted(chains.with_one_more_seat(), key=lambda entry: (-entry[1], -waiting[entry[0] - first_good]))
    for node, _, changes in found[:_MOST_SHOWN]:
        after = held.copy()
        after[tuple(np.array(changes).T)] ^= True
        seats.append(_seat(merit.ranking, node - first_good, after))
    return tuple(seats)


def by_trying(
    solve: Callable[[Ranking], Held], merit: Merit, held: Held, waiting: list[int], clock: Clock
) -> tuple[tuple[ExtraSeat, ...], bool]:
    """Solve again for each place and pool, the full and most missed first. Also returns whether all were tried."""
    ranking, instance, taken = merit.ranking, merit.ranking.instance, held.sum(0)
    takers, limits = offered(instance)[0].takers, [*instance.capacities, *(pool.limit for pool in instance.pools)]
    parts = [*([good] for good in range(len(taken))), *(list(pool.goods) for pool in instance.pools)]
    # Outside a flow, a place with a seat to spare may still need one more, as one that is too small to run does.
    tight = [at for at, goods in enumerate(parts) if takers[goods].sum() > limits[at]]
    tried, present, complete = [], merit.of(held), False
    with clock.allow(clock.left):
        for at in sorted(tight, key=lambda at: (taken[parts[at]].sum() < limits[at], -waiting[at])):
            clock.tick()
            after = solve(replace(ranking, instance=_enlarged(instance, at)))
            if (gain := merit.of(after) - present) > 0:
                tried.append((gain, _seat(ranking, at, after)))
        complete = True
    return tuple(seat for _, seat in sorted(tried, key=lambda entry: -entry[0])[:_MOST_SHOWN]), complete


def _enlarged(instance: Instance, at: int) -> Instance:
    """Goods and pools are numbered together, the goods first."""
    pools = enumerate(instance.pools, len(instance.goods))
    return replace(
        instance,
        capacities=instance.capacities + (np.arange(len(instance.goods)) == at),
        pools=tuple(replace(pool, limit=pool.limit + (number == at)) for number, pool in pools),
    )


def _seat(ranking: Ranking, at: int, held: Held) -> ExtraSeat:
    names = [*ranking.instance.goods, *(pool.name for pool in ranking.instance.pools)]
    return ExtraSeat(names[at], at >= len(ranking.instance.goods), int(held.any(1).sum()), ranking.profile(held))
