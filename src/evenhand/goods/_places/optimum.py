"""The best assignment by a rule: one exact program for each aim, each among the optima of those before it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._instance import Held, members
from evenhand.goods._minimums import legal_start
from evenhand.goods._model import Model, Observer
from evenhand.goods._pairs import Counts, Flags, Pairs
from evenhand.goods._places.merit import Merit
from evenhand.goods._rows import SMALL
from evenhand.goods._rules.picking import Draft, poorest_first

# Past this many pairs, time may run out between the aims, so a result that is good by all of them is found first.
_MOST_UNSTEERED = 3_000
# And this many times as long as that took is kept back, to do it again if the time does run out.
_TIME_TO_STEER_AGAIN = 1.5
_SECONDS_FOR_THE_LOT = 10
_QUICK_TRIES = 3


@dataclass
class Found:
    held: Held
    optimal: bool = False
    #: Whether it is proved that nobody else could have been placed.
    most_placed: bool = False


def best_assignment(merit: Merit, seed: int | None, clock: Clock, start: Held | None = None) -> Found:
    """The people and places must be in an order drawn by lot, which settles any tie that the seed leaves."""
    ranking, instance = merit.ranking, merit.ranking.instance
    start = legal_start(instance, clock, keep=instance.nothing()) if start is None else start
    found = Found(_quick_start(merit, start))
    score = merit.of(found.held)
    filled: Held | None = None

    def seen(held: Held | None, _: float = math.inf) -> None:
        nonlocal score
        if held is not None and (better := merit.of(held)) > score:
            found.held, score = held, better

    def follow_aims(model: Model, ranks: Counts) -> None:
        nonlocal score, filled
        filling = model.copy() if ranking.has_unchosen else model
        for gains in _filling_aims(filling, merit, ranks, found):
            found.held = _keep_best(filling, gains, found.held, seen)
            score, found.most_placed = merit.of(found.held), True
        filled = found.held
        if ranking.has_unchosen:
            _fill_as_much(model, found.held, ranks > ranking.last_chosen, merit)
            # From here on, a place that was not chosen is just a low rank, which `merit` does not reflect.
            score = merit.for_a_person * (len(instance.people) + 1)
        for aim in merit.aims:
            gains = np.array([aim.get(rank, 0) for rank in range(ranking.worst + 1)])[ranks]
            found.held = _keep_best(model, gains, found.held, seen)
            score = max(score, merit.of(found.held))
        found.optimal = True

    def take(held: Held | None, _: float) -> None:
        found.held = found.held if held is None else held

    with clock.allow(math.inf):
        model = Model(instance, clock)
        ranks, spare = ranking.ranks(model.pairs), 0.0
        if len(ranks) > _MOST_UNSTEERED and not ranking.has_unchosen:
            started = clock.elapsed
            _steer(model, merit, ranks, seen, clock)
            spare = _TIME_TO_STEER_AGAIN * (clock.elapsed - started)
        steered = score
        with clock.allow(clock.left - spare):
            follow_aims(model, ranks)
        if found.optimal:
            with clock.allow(0 if seed is None else _SECONDS_FOR_THE_LOT, "ties"):
                clock.tick()
                take(model.maximise(np.random.default_rng(seed).integers(SMALL, size=len(ranks)), found.held), 0)
        elif spare and filled is not None and score > steered:
            # An optimum of the first aims is careless of the rest. The model now holds to those that were reached.
            found.held = filled
            _steer(model, merit, ranks, take, clock)
    return found


def _keep_best(model: Model, gains: Counts, start: Held, seen: Observer) -> Held:
    if (held := model.keep_best(gains, start, seen)) is None:
        raise UnsettledError
    return held


def _steer(model: Model, merit: Merit, ranks: Counts, seen: Observer, clock: Clock) -> None:
    with clock.allow(math.inf):
        clock.tick()
        steered = model.copy()
        steered.round_off(_steering(steered, merit, ranks), seen)


def _quick_start(merit: Merit, start: Held) -> Held:
    """Take turns, and again with those who were left out going first, in case there is time for nothing better."""
    instance = merit.ranking.instance.with_values(merit.ranking.chosen)
    best, first = poorest_first(instance, start), list[int]()
    for _ in range(_QUICK_TRIES):
        if not (left_out := [person for person in members(~best.any(1)) if instance.rankings[person]]):
            break
        draft, first = Draft(instance, start), left_out + first
        for person in first:
            draft.pick(person)
        if merit.of(held := poorest_first(instance, draft.held)) <= merit.of(best):
            break
        best = held
    return best


def _filling_aims(model: Model, merit: Merit, ranks: Counts, found: Found) -> Iterator[Counts]:
    """The most people placed, then the most places that were chosen, then the fewest that were not."""
    ranking, pairs = merit.ranking, model.pairs
    placing, chosen = ranks <= ranking.last_chosen + ranking.anywhere, ranks <= ranking.last_chosen
    single = ranking.instance.loads.max() <= 1
    hoping = np.unique(pairs.people[placing])
    if np.array_equal(np.unique(pairs.people[placing & pairs.among(found.held)]), hoping):
        found.most_placed = True
        columns, ones = np.flatnonzero(placing), np.ones(len(hoping))
        if placing.all():
            for row in np.array(next(block.rows for block in model.blocks if block.kind == "loads"))[hoping].tolist():
                model.row_lower[row] = max(model.row_lower[row], 1)
        else:
            model.block(hoping.searchsorted(pairs.people[columns]), columns, 1, ones, ones * np.inf)
    elif single:
        yield placing.astype(np.int64)
    else:
        served = model.served(placing)
        yield np.repeat([0, 1], [served.start, len(served)])
    if not single or ranking.has_unchosen or ranking.instance.credits:
        yield merit.sizes[pairs.goods] * chosen
    if ranking.has_unchosen:
        yield -(~chosen).astype(np.int64)


def _fill_as_much(model: Model, held: Held, unchosen: Flags, merit: Merit) -> None:
    """Keep to as many people and places as this assignment has. If it needs no unchosen place, none is given."""
    pairs, taken = model.pairs, model.pairs.among(held)
    if not (taken & unchosen).any():
        for column in np.flatnonzero(unchosen).tolist():
            model.fix(column, 0)
    sizes = merit.sizes[pairs.goods]
    model.row(dict(enumerate(sizes.tolist())), *[int(sizes @ taken)] * 2)
    if model.instance.loads.max() > 1 or model.instance.credits:
        model.count(model.served(np.ones(len(pairs), dtype=np.bool_)), lower=len(np.unique(Pairs.of(held).people)))


def _steering(model: Model, merit: Merit, ranks: Counts) -> Counts:
    """Small gains that come near to the rule's order of aims."""
    by_rank = np.zeros(merit.ranking.worst + 1)
    ratio = min(4, 500 ** (1 / len(merit.aims)))
    for aim in merit.aims:
        by_rank *= ratio
        by_rank[list(aim)] += list(aim.values())
    by_rank *= min(1, 500 / np.abs(by_rank).max())
    sizes = merit.sizes[model.pairs.goods] / merit.sizes.max()
    gains: Counts = np.rint(by_rank[ranks] + 4000 * sizes).astype(np.int64)
    if model.instance.loads.max() <= 1:
        return gains
    served = model.served()
    return np.concatenate([gains, np.repeat([0, 12000], [served.start - len(gains), len(served)])])
