"""Why somebody did not get a good that they wanted."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from evenhand.goods._instance import Held, Instance, members

Reason = Literal["barred", "full", "clash", "load"]


@dataclass(frozen=True)
class Missed:
    good: str
    value: Fraction
    #: Everything that stands in the way. Nothing does only if the allocation wastes a seat.
    reasons: tuple[Reason, ...]
    clashes_with: tuple[str, ...]


def missed(instance: Instance, held: Held) -> dict[str, tuple[Missed, ...]]:
    """For each person, the goods that they value and do not hold, best first."""
    full = (held.sum(0) >= instance.seats).tolist()
    found = {}
    for person, name in enumerate(instance.people):
        bundle, values = members(held[person]), instance.values[person].tolist()
        entries = []
        for good in sorted(members((instance.values[person] > 0) & ~held[person]), key=lambda good: -values[good]):
            rivals = sorted(instance.clashes[good].intersection(bundle))
            obstacles: dict[Reason, object] = {
                "barred": instance.barred[person, good],
                "full": full[good],
                "clash": rivals,
                "load": len(bundle) >= instance.loads[person],
            }
            reasons = tuple(reason for reason, applies in obstacles.items() if applies)
            entries.append(Missed(instance.goods[good], instance.exact(values[good]), reasons, instance.names(rivals)))
        found[name] = tuple(entries)
    return found
