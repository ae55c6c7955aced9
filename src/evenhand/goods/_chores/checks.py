"""Exact checks of a rota. They use none of the rule's code. In each witness, less is better."""

import math
from fractions import Fraction

import numpy as np

from evenhand.goods._checks import Check, Envy, Improvement, Shortfall
from evenhand.goods._chores.model import RotaModel
from evenhand.goods._chores.workload import Times, Workload
from evenhand.goods._clock import Clock
from evenhand.goods._instance import members


def check_rota(workload: Workload, times: Times, clock: Clock) -> dict[str, Check]:
    closest = {name: closest_envy(workload, times, sparing=name == "ef1") for name in ("envy_free", "ef1")}
    verdicts = {name: Check(False, envy) if envy and envy.amount > 0 else Check(True) for name, envy in closest.items()}
    burdens = workload.burdens(times)
    person = burdens.index(max(burdens))
    cost, share = workload.exact(workload.own_costs(times)[person]), workload.exact(workload.fair_costs[person])
    verdicts["proportional"] = (
        Check(False, Shortfall(workload.people[person], cost, share)) if cost > share else Check(True)
    )
    return verdicts | {"pareto_optimal": _check_pareto(workload, times, clock)}


def others_as_seen(workload: Workload, times: Times, person: int) -> list[Fraction]:
    """What everybody's chores would cost this person, scaled to their own share of the work."""
    doers, chores = np.nonzero(times)
    costs = [0] * len(times)
    for doer, cost in zip(
        doers.tolist(), workload.costs[person, chores] * times[doers, chores].astype(object), strict=True
    ):
        costs[doer] += cost
    weights = workload.weights
    return [
        Fraction(cost * weights[person], weight * workload.denominator)
        for cost, weight in zip(costs, weights, strict=True)
    ]


def own_envy(workload: Workload, times: Times, person: int, *, sparing: bool) -> Envy | None:
    """A person's chores, without their worst if ``sparing``, beside the others' that look lightest to them."""
    seen, own = others_as_seen(workload, times, person), members(times[person] > 0)
    if not own or len(seen) == 1:
        return None
    other = min((doer for doer in range(len(seen)) if doer != person), key=seen.__getitem__)
    worst = max(own, key=lambda chore: workload.costs[person, chore])
    cost = seen[person] - (workload.exact(workload.costs[person, worst]) if sparing else 0)
    return Envy(
        envier=workload.people[person],
        envied=workload.people[other],
        goods=workload.names(times[other]),
        without=workload.chores[worst] if sparing else None,
        own=cost,
        other=seen[other],
        amount=cost - seen[other],
    )


def closest_envy(workload: Workload, times: Times, *, sparing: bool) -> Envy | None:
    """The worst envy, for each person as a part of their own total; or, if there is none, the nearest to it."""
    totals = dict(zip(workload.people, workload.totals, strict=True))
    cases = (own_envy(workload, times, person, sparing=sparing) for person in range(len(times)))
    return max(filter(None, cases), key=lambda envy: envy.amount / (totals[envy.envier] or 1), default=None)


def _check_pareto(workload: Workload, times: Times, clock: Clock) -> Check:
    before = workload.own_costs(times)
    with clock.allow(math.inf, "checking"):
        model, relief = RotaModel(workload, clock), dict[int, int]()
        for person, cost in enumerate(before):
            model.cap(person, cost)
            relief |= model.cost(person, factor=-1)
        model.at_least(relief, 1 - sum(before))
        found = model.run({})
        if found.point is None:
            return Check(found.settled or None)
        if (better := model.times(found.point)) is not None:
            after = dict(zip(workload.people, workload.own_costs(better), strict=True))
            gainers = tuple(name for name, cost in zip(after, before, strict=True) if after[name] < cost)
            if gainers and all(after[name] <= cost for name, cost in zip(after, before, strict=True)):
                costs = {name: workload.exact(cost) for name, cost in after.items()}
                return Check(False, Improvement(workload.allocation(better), costs, gainers))
    return Check(None)
