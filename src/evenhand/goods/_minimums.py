"""A first allocation that meets the minimums, and the least of one that still does."""

from contextlib import suppress

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._conflict import conflict
from evenhand.goods._instance import Held, Instance
from evenhand.goods._model import Model
from evenhand.goods._pairs import Pairs
from evenhand.i18n import msg

# Without a legal allocation there is nothing to show, so the search for one is worth this long even when time is up.
_GRACE_SECONDS = 2.0
_SECONDS_TO_EXPLAIN = 5.0


def legal_start(instance: Instance, clock: Clock, keep: Held | None = None) -> Held:
    """Any legal allocation, `trimmed`. If there is none, the error names a few rules that cannot hold together."""
    held = instance.settled()
    if not instance.has_minimums or instance.is_legal(held):
        return held
    found: list[Held] = []
    model, patient = None, clock if clock.left > _GRACE_SECONDS else Clock(_GRACE_SECONDS)
    with suppress(UnsettledError):
        model = Model(instance, patient)
        if model.maximise({}, seen=lambda held, _: found.extend([] if held is None else [held])) is None:
            raise InputError(conflict(model, Clock(min(max(clock.left, _GRACE_SECONDS), _SECONDS_TO_EXPLAIN))))
    if found:
        return trimmed(instance, found[0], keep)
    if clock.interrupted:
        raise KeyboardInterrupt
    if model and not model.exhaustive and patient.left:
        raise InputError(
            msg(
                "No allocation that meets the minimums was found among the goods that people value and a sample of "
                "the others. There are too many to try them all. Lower a minimum, or add seats."
            )
        )
    raise InputError(
        msg("No allocation that meets the minimums was found in the time allowed. Raise --time-limit."), "time_limit"
    )


def trimmed(instance: Instance, held: Held, keep: Held | None = None) -> Held:
    """A legal allocation without the pairs that no minimum needs, unless they are to be kept: by default, if valued."""
    if keep is None and not instance.has_minimums:
        return held
    pairs, held, sizes = Pairs.of(held), held.copy(), instance.sizes
    spare = pairs[~pairs.among(instance.settled() | (instance.wanted if keep is None else keep))]
    surplus = (pairs.sums(np.array(sizes)[pairs.goods]) - instance.least_loads).tolist()
    taken = np.bincount(pairs.goods, minlength=len(instance.goods)).tolist()
    leavers: dict[int, list[int]] = {}
    for person, good in zip(spare.people.tolist(), spare.goods.tolist(), strict=True):
        leavers.setdefault(good, []).append(person)
    for good, people in leavers.items():
        able = [person for person in reversed(people) if surplus[person] >= sizes[good]]
        # A good may lose all its holders, or those above its minimum.
        if len(able) < taken[good] or instance.least_seats[good]:
            del able[taken[good] - max(instance.least_seats[good], instance.least_to_run[good]) :]
        for person in able:
            held[person, good] = False
            surplus[person] -= sizes[good]
    return held
