"""Divisions that end in a final position: with cash, or with a good that is split."""

import math
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._analysis.top_ups import TopUps, bundle_worths, reassigned
from evenhand.goods._catalogue import Rule
from evenhand.goods._checks import Check, legal_part
from evenhand.goods._checks.positions import Contents, check_positions
from evenhand.goods._checks.trades import check_constrained_trades, check_split, check_trades
from evenhand.goods._clock import Clock
from evenhand.goods._division import Tie
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._money.estate import Estate
from evenhand.goods._money.payments import Payments
from evenhand.goods._money.placing import place_goods
from evenhand.goods._money.remittances import remittances
from evenhand.goods._money.terms import Terms
from evenhand.goods._pairs import Wholes
from evenhand.goods._positions import CENT, Parts, Positions, Worths
from evenhand.goods._rules.adjusted_winner import adjusted_winner
from evenhand.i18n import msg

#: Fields of a `Division`.
Outcome = dict[str, Any]

# Payments weigh everybody against everybody.
_MOST_PEOPLE = 5_000
# Payments and their checks need no search, so they are worth this long even when time is up.
_GRACE_SECONDS = 5.0
_UNPROVED: Outcome = {"optimal": False, "bound_ratio": None, "stopped": None, "tie": None, "picks": ()}


@dataclass(frozen=True)
class Settler:
    """Adds the payments to a division, and checks goods and cash together."""

    instance: Instance
    terms: Terms
    rule: Rule | None
    clock: Clock
    check_time: float

    def __post_init__(self) -> None:
        if len(self.instance.people) > _MOST_PEOPLE:
            raise InputError(msg("--top-ups works for at most {n} people.", n=_MOST_PEOPLE), "top_ups")
        if self.rule == "adjusted-winner":
            raise InputError(msg("Adjusted Winner uses no money. To settle with cash, use --rule settlement."), "rule")
        if self.terms.places_goods and not (self.rule == "settlement" and self.is_estate):
            raise InputError(
                msg("--bequests and --splittable go with no other rule or allocation, and no constraint but --barred.")
            )

    @property
    def is_estate(self) -> bool:
        """Whether each good goes to one person, and nothing but bars limits to whom."""
        instance = self.instance
        single = (instance.capacities == 1).all() and instance.loads.min() >= len(instance.goods)
        return bool(single) and not any(instance.clashes)

    def settle(self, order: tuple[int, ...]) -> tuple[Held, Outcome]:
        """Place an estate's goods, and pay by the one rule for money."""
        estate = self._estate()
        placing = place_goods(estate.with_people(list(order)), self.clock, self.check_time)
        parts = placing.parts[np.argsort(order)]
        worths = estate.worths(parts)
        outcome = self._paid(worths, partial(_contents, self.instance, estate.values, parts), fairest=True)
        found = outcome["top_ups"]
        outcome["top_ups"] = replace(
            found,
            value_lost=estate.largest_total - worths.total,
            possible=found.possible or (False if placing.proved else None),
        )
        self._check_trades(outcome, estate)
        tied = bool(((estate.keenest.sum(0) > 1) & (estate.values > 0).any(0)).any())
        return parts > 0, outcome | {
            "optimal": placing.proved,
            "bound_ratio": 1.0 if placing.proved else None,
            "stopped": None if placing.proved else "interrupted" if self.clock.interrupted else "time_limit",
            "tie": Tie(found=tied, settled=not tied),
            "splits": _splits(self.instance, parts),
        }

    def top_up(self, held: Held, *, proved: bool) -> tuple[Held, Outcome]:
        """Pay for an allocation that is already made, and perhaps ``proved`` to be its rule's best.

        Another rule has had its say on who fares best, so its payments are only the smallest that remove envy.
        """
        fairest, largest_total = self.rule == "settlement", proved and self.rule in ("settlement", "utilitarian")
        instance, final = self.instance, None
        with (quick := self._quick()).allow(math.inf):
            final = reassigned(instance, held, quick)
        if final is None:
            return held, {"top_ups": TopUps(possible=None)}

        def contents(person: int, holder: int) -> list[tuple[str, Fraction]]:
            part = legal_part(instance, person, members(final[holder]))
            return [(instance.goods[good], instance.value(person, [good])) for good in part]

        worths = bundle_worths(instance, final)
        outcome = self._paid(worths, contents, fairest=fairest)
        if not (outcome["top_ups"].possible or fairest or self.terms.cash or self.terms.limited):
            # No payments end the envy, and the goods were placed without regard to any.
            return held, {"top_ups": TopUps(possible=False)}
        estate = self._estate() if self.is_estate else None
        lost = estate.largest_total - worths.total if estate else Fraction(0) if largest_total else None
        outcome["top_ups"] = replace(outcome["top_ups"], reassigned=final is not held, value_lost=lost)
        if largest_total:
            outcome["checks"]["pareto_optimal"] = Check(True)
        else:
            self._check_trades(outcome, estate)
        return final, outcome if final is held else outcome | _UNPROVED

    def _estate(self) -> Estate:
        instance, terms = self.instance, self.terms
        left = terms.bequests.any(0)
        # An heir who may not have a good is still owed a part of it, up to what those who may have it would give.
        owed = np.minimum(instance.values, instance.usable.max(0))
        return Estate(
            values=np.where(instance.barred, owed, instance.usable) * (terms.count_bequests | ~left),
            denominator=instance.denominator,
            weights=instance.weights,
            allowed=np.where(left, terms.bequests, ~instance.barred),
            splittable=terms.splittable,
            cash=terms.cash,
            budgets=terms.budgets,
        )

    def _quick(self) -> Clock:
        return Clock(max(self.clock.left, _GRACE_SECONDS))

    def _paid(self, worths: Worths, contents: Contents, *, fairest: bool) -> Outcome:
        people, terms = self.instance.people, self.terms
        payments = Payments(worths, terms.cash, terms.budgets, Clock(math.inf))
        envy, outside = payments.least_envy(), payments.from_outside()
        positions = Positions(people, worths, payments.fairest(envy) if fairest else payments.smallest(envy))
        verdicts = check_positions(positions, contents, CENT, self._quick())
        transfers = dict(zip(people, positions.cash, strict=True))
        bequests = {self.instance.goods[good]: people[heir] for heir, good in np.argwhere(terms.bequests).tolist()}
        found = TopUps(
            possible=not envy or bool(verdicts["envy_free"].holds),
            payments=None if outside is None else dict(zip(people, outside, strict=True)),
            transfers=transfers,
            cash=terms.cash,
            remittances=remittances(transfers),
            positions={name: positions.own(person) for person, name in enumerate(people)},
            fair_shares=dict(zip(people, positions.fair_shares, strict=True)),
            budgets={name: budget for name, budget in zip(people, terms.budgets, strict=True) if budget is not None},
            bequests=bequests | dict(terms.legacies),
            count_bequests=terms.count_bequests,
        )
        return {"top_ups": found, "positions": positions, "checks": verdicts}

    def _check_trades(self, outcome: Outcome, estate: Estate | None) -> None:
        instance, positions, budgets = self.instance, outcome["positions"], self.terms.budgets
        clock = Clock(min(self.check_time, self.clock.left))
        outcome["checks"]["pareto_optimal"] = (
            check_trades(instance, positions, estate.values, estate.allowed, estate.splittable, budgets, clock)
            if estate
            else check_constrained_trades(instance, positions, budgets, clock)
        )


def split_between_two(instance: Instance, order: tuple[int, ...]) -> tuple[Held, Outcome]:
    """Adjusted Winner, with its checks."""
    parts = adjusted_winner(instance.with_people(order))[np.argsort(order)]
    worths = Worths.of_parts(instance.values, instance.denominator, instance.weights, parts)
    positions = Positions(instance.people, worths, (Fraction(0),) * 2)
    contents = partial(_contents, instance, instance.values, parts)
    verdicts = check_positions(positions, contents, Fraction(0), Clock(math.inf))
    verdicts["pareto_optimal"] = check_split(instance, parts)
    return parts > 0, _UNPROVED | {"positions": positions, "checks": verdicts, "splits": _splits(instance, parts)}


def _contents(instance: Instance, values: Wholes, parts: Parts, person: int, holder: int) -> list[tuple[str, Fraction]]:
    goods = members((parts[holder] > 0) & (values[person] > 0))
    return [(instance.goods[good], instance.exact(int(values[person, good]) * parts[holder, good])) for good in goods]


def _splits(instance: Instance, parts: Parts) -> dict[str, dict[str, Fraction]]:
    return {
        instance.goods[good]: {instance.people[person]: parts[person, good] for person in members(parts[:, good] > 0)}
        for good in members((parts > 0).sum(0) > 1)
    }
