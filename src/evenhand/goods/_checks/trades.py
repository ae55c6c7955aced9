"""Pareto optimality where money or parts of goods can change hands: whether any trade would gain value."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from evenhand import solver
from evenhand.goods._checks.verdict import Check, Improvement
from evenhand.goods._clock import Clock
from evenhand.goods._instance import Instance
from evenhand.goods._model import Model
from evenhand.goods._pairs import Flags, Wholes
from evenhand.goods._positions import CENT, Parts, Positions, exact_parts

Budgets = Sequence[Fraction | None]


def check_trades(
    instance: Instance,
    positions: Positions,
    values: Wholes,
    allowed: Flags,
    splittable: Flags,
    budgets: Budgets,
    clock: Clock,
) -> Check:
    """For goods that each go to one of the people ``allowed``. With no budgets, each must be where it is worth most."""
    offers = np.where(allowed, values, -1)
    best: Parts = (np.arange(len(values))[:, None] == offers.argmax(0)) & allowed
    verdict = _improved(instance, positions, values, best.astype(np.int64), budgets)
    if verdict.holds is not None:
        return verdict
    with clock.allow(math.inf):
        point, settled = _best_affordable(instance, positions, values, allowed, splittable, budgets, clock)
        if point is not None:
            verdict = _improved(instance, positions, values, point, budgets)
            return Check(None) if verdict.holds and not settled else verdict
    return Check(None)


def check_constrained_trades(instance: Instance, positions: Positions, budgets: Budgets, clock: Clock) -> Check:
    """Under seats, loads or clashes, only a search finds the largest total."""
    with clock.allow(math.inf):
        model = Model(instance, clock)
        if (best := model.maximise(model.total())) is not None:
            return _improved(instance, positions, instance.values, best.astype(np.int64), budgets)
    return Check(None)


def check_split(instance: Instance, parts: Parts) -> Check:
    """For two people and goods that can all be split: whether no swap of parts suits both.

    None does if the first values all that they hold, against the second, at least as highly as all that the second
    holds. This only ever confirms: a rule that fails it is reported as not settled.
    """
    first, second = instance.values.tolist()
    keenness = [
        Fraction(ours, ours + theirs) if ours + theirs else None for ours, theirs in zip(first, second, strict=True)
    ]
    ours, theirs = (
        [keen for keen, part in zip(keenness, row, strict=True) if part and keen is not None] for row in parts
    )
    wasted = 0 in ours or 1 in theirs
    return Check(True if not wasted and min(ours, default=1) >= max(theirs, default=0) else None)


def _improved(instance: Instance, positions: Positions, values: Wholes, parts: Parts, budgets: Budgets) -> Check:
    """Holds if this allocation is worth no more, and fails if it is and payments within the budgets can share that."""
    worths = [instance.exact(worth) for worth in (values.astype(object) * parts).sum(1).tolist()]
    if sum(worths) - positions.worths.total < CENT:
        return Check(True)
    needs = [positions.own(person) - worth for person, worth in enumerate(worths)]
    needs = [need if budget is None else max(need, -budget) for need, budget in zip(needs, budgets, strict=True)]
    spare = sum(positions.cash, Fraction(0)) - sum(needs)
    # A split comes from the solver's floats.
    if spare < -CENT / 100:
        return Check(None)
    finals = [
        worth + need + spare * weight / instance.total_weight
        for worth, need, weight in zip(worths, needs, instance.weights, strict=True)
    ]
    gainers = tuple(name for at, name in enumerate(instance.people) if finals[at] > positions.own(at))
    better = Improvement(instance.allocation(parts > 0), dict(zip(instance.people, finals, strict=True)), gainers)
    return Check(False, better)


def _best_affordable(
    instance: Instance,
    positions: Positions,
    values: Wholes,
    allowed: Flags,
    splittable: Flags,
    budgets: Budgets,
    clock: Clock,
) -> tuple[Parts | None, bool]:
    """The most valuable allocation in which payments within the budgets leave nobody worse off."""
    from scipy import sparse

    people, goods = allowed.shape
    unit = Fraction(max(int(values.max()), 1), 1000)
    scaled, money = values.astype(float) / float(unit), instance.exact(unit)
    own = sparse.block_diag([row[None] for row in scaled])
    takers = sparse.kron(np.ones((1, people)), sparse.eye_array(goods))
    blocks: Any = [[own, sparse.eye_array(people)], [takers, None], [None, np.ones((1, people))]]
    fixed = [*np.asarray(allowed.any(0)), float(sum(positions.cash) / money)]
    program = solver.Program(
        objective=np.append(scaled, np.zeros(people)),
        matrix=sparse.csr_array(sparse.block_array(blocks)),
        row_lower=[*(float(positions.own(person) / money) for person in range(people)), *fixed],
        row_upper=[math.inf] * people + fixed,
        lower=[0.0] * allowed.size + [-math.inf if budget is None else -float(budget / money) for budget in budgets],
        upper=np.append(allowed, [math.inf] * people),
        integer=np.append(np.tile(~splittable, people), [False] * people),
        maximise=True,
    )
    found = solver.solve(program, time_limit=clock.left, options={"mip_feasibility_tolerance": 1e-9})
    point = None if found.x is None else exact_parts(found.x[: allowed.size].reshape(allowed.shape), splittable)
    return point, found.status == "optimal"
