"""Where the goods go, when money can even things out."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._instance import members
from evenhand.goods._money.estate import Estate
from evenhand.goods._money.program import Aim, Program
from evenhand.goods._pairs import Flags
from evenhand.goods._positions import CENT, Parts, Positions

# In pairs of people times goods. Beyond this, the greedy answer to a tie stands.
_MOST_FOR_TIES = 20_000
# For each of `_aims`. The last two rest on payments, which are rounded to the cent.
_SLACKS = (Fraction(0), CENT / 10, CENT, 2 * CENT)


@dataclass
class Placing:
    parts: Parts
    #: Whether no allocation leaves less envy within the budgets or, with as little, keeps more value.
    proved: bool


def place_goods(estate: Estate, clock: Clock, patience: float) -> Placing:
    """Each good to whoever values it most, unless the budgets then leave envy.

    Without budgets that can always be made envy-free: price each good between its two highest values, and share the
    proceeds by entitlement. Among people who value a good equally, it goes where least cash has to change hands.
    """
    keenest = estate.keenest
    parts = _nearest_to_shares(estate, keenest)
    valued = (estate.values * estate.allowed > 0).any(0)
    if not estate.payments(parts, Clock(math.inf)).possible():
        placing = within_budgets(estate, parts, np.where(valued, estate.allowed, parts > 0), clock, patience)
        return _made_whole(estate, placing)
    placing = Placing(parts, proved=True)
    if (keenest.sum(0) > 1)[valued].any() and len(parts) * parts.size <= _MOST_FOR_TIES:
        with clock.allow(patience, "ties"):
            program = Program(estate, np.where(valued, keenest, parts > 0), clock, envy_free=True)
            for aim in ("gain", "cash"):
                _pursue(estate, program, aim, placing)
    return _made_whole(estate, placing)


def _made_whole(estate: Estate, placing: Placing) -> Placing:
    """Undo each split that serves none of the aims. The solver is as content with one as without."""
    for good in members((placing.parts > 0).sum(0) > 1):
        before = _aims(estate, placing.parts)
        for holder in sorted(members(placing.parts[:, good] > 0), key=lambda person: -placing.parts[person, good]):
            parts = placing.parts.copy()
            parts[:, good], parts[holder, good] = 0, 1
            if all(now <= then + slack for now, then, slack in zip(_aims(estate, parts), before, _SLACKS, strict=True)):
                placing.parts = parts
                break
    return placing


def _aims(estate: Estate, parts: Parts) -> tuple[Fraction, ...]:
    """The envy, the value, the smallest gain and the cash that is paid, each signed so that less is better."""
    payments, worths = estate.payments(parts, Clock(math.inf)), estate.worths(parts)
    cash = payments.fairest(envy := payments.least_envy())
    positions = Positions(("",) * len(parts), worths, cash)
    gains = ((positions.own(at) - share) / estate.weights[at] for at, share in enumerate(positions.fair_shares))
    paid = sum((-amount for amount in cash if amount < 0), Fraction(0))
    return envy, -worths.total, -min(gains) * min(estate.weights), paid


def within_budgets(estate: Estate, start: Parts, allowed: Flags, clock: Clock, patience: float) -> Placing:
    """The allocation that leaves the least envy, and among those the one that is worth most."""
    placing = Placing(start, proved=False)
    with clock.allow(clock.left - min(clock.left / 8, 2 * patience)):
        program = Program(estate, allowed, clock)
        placing.proved = all([_pursue(estate, program, "envy", placing), _pursue(estate, program, "value", placing)])
        with clock.allow(patience, "ties"):
            for aim in () if estate.places is not None else ("gain", "cash"):
                _pursue(estate, program, aim, placing)
    return placing


def _pursue(estate: Estate, program: Program, aim: Aim, placing: Placing) -> bool:
    """Take the solver's proposal if exact arithmetic finds it no worse. Returns whether the aim is proved reached."""
    proposal, finished = program.reach(aim, placing.parts)
    (envy, total), (envy_before, total_before) = (_merits(estate, parts) for parts in (proposal, placing.parts))
    # A split is only as exact as the solver's floats.
    slack = CENT / 10
    if envy < envy_before - slack or (envy <= envy_before + slack and total >= total_before - slack):
        placing.parts = proposal
        return finished
    return finished and aim == "envy"


def _merits(estate: Estate, parts: Parts) -> tuple[Fraction, Fraction]:
    return estate.payments(parts, Clock(math.inf)).least_envy(), estate.worths(parts).total


def _nearest_to_shares(estate: Estate, keenest: Flags) -> Parts:
    """Tied goods go, dearest first, to whoever would otherwise be owed most cash."""
    values, whole = estate.values.astype(object), sum(estate.weights)
    totals, prices = values.sum(1).tolist(), (values * keenest).max(0).tolist()
    shares = [Fraction(total * weight, whole) for total, weight in zip(totals, estate.weights, strict=True)]
    surplus = sum(prices) - sum(shares)
    owed = [share + surplus * weight / whole for share, weight in zip(shares, estate.weights, strict=True)]
    parts: Parts = np.zeros(values.shape, dtype=object)
    counts, tied = [0] * len(parts), (keenest.sum(0) > 1).tolist()
    for good in sorted(members(keenest.any(0)), key=lambda good: (tied[good], -prices[good])):
        # What nobody values goes to whoever holds the fewest.
        taker = max(members(keenest[:, good]), key=lambda person: owed[person] if prices[good] else -counts[person])
        parts[taker, good] = 1
        owed[taker] -= prices[good]
        counts[taker] += 1
    return parts
