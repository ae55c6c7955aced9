"""The one rule for money: who pays what, once the goods are placed."""

import math
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations

import numpy as np

from evenhand.goods._clock import Clock
from evenhand.goods._money.chains import heaviest_chains
from evenhand.goods._pairs import Wholes
from evenhand.goods._positions import CENT, Worths, multiplied

#: For each person an amount in whole cents, or None for no limit.
Limits = Sequence[Fraction | None]

# Envy is measured in hundredths of a cent.
_FINEST = 10_000
_MOST_ROUNDINGS = 300


class Payments:
    """The payments that add up to ``cash``, where nobody pays more than their budget.

    Write y for what a person receives for each unit of entitlement. Envy-freeness says only that y[i] - y[j] is at
    least i's envy of j's goods, so of any two solutions the smaller entries are a solution too, and so are the larger.
    That is why chains of envy, in whole numbers, can do the work of a linear program.
    """

    def __init__(self, worths: Worths, cash: Fraction, budgets: Limits, clock: Clock) -> None:
        self._weights, self._cash, self._clock = worths.weights, cash, clock
        self._fine = math.lcm(worths.denominator, _FINEST)
        period, whole, finer = math.lcm(*self._weights), sum(self._weights), self._fine // worths.denominator
        #: y is counted in parts this small of the currency.
        self._unit = self._fine * period * whole
        self._scales = [period // weight * whole for weight in self._weights]
        largest = int(worths.table.max()) * finer + int((abs(cash) + 1) * self._fine)
        # No envy is larger than this, whoever pays what they can.
        self._most_envy = 4 * (largest + int(sum(filter(None, budgets)) * self._fine)) * max(self._weights)
        self._far = 4 * self._most_envy * max(self._scales)
        fits = self._far * (len(budgets) + 4) < 2**62
        self._type = np.int64 if fits else object
        seen = multiplied(worths.table, [finer * scale for scale in self._scales]).astype(self._type)
        self._envy = seen - seen.diagonal()[:, None]
        totals = self._wholes([sum(row.tolist()) * finer * period for row in worths.table])
        #: Each person's gain over their proportional share before any payment, less a constant.
        self._gains = seen.diagonal() - totals
        self._floors = self._wholes(
            [
                -self._far if budget is None else -int(budget * self._fine) * scale
                for budget, scale in zip(budgets, self._scales, strict=True)
            ]
        )

    def least_envy(self) -> Fraction:
        """The smallest that the largest envy can be made, in the envier's own money."""
        low, high = -1, 0 if self._range(0) else self._most_envy * _FINEST // self._fine + 1
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self._range(Fraction(middle, _FINEST)) else (middle, high)
        return Fraction(high, _FINEST)

    def possible(self) -> bool:
        """Whether some payments leave no envy."""
        return self._range(0) is not None

    def from_outside(self) -> list[Fraction] | None:
        """The least that each would have to be given to end all envy, if nobody paid. None if no money would."""
        chains, circle = heaviest_chains(self._envy, 0 * self._floors, self._clock)
        return None if circle else self._money(chains.tolist())

    def fairest(self, envy: Fraction = Fraction(0), *, nobody_receives: bool = False) -> tuple[Fraction, ...]:
        """Those that make the smallest gain over one's proportional share largest, then the next, and so on.

        ``envy`` is `least_envy`. ``nobody_receives`` is honoured where it can be: a rent below 0 is a last resort.
        """
        return self._levelled(self._gains, envy, nobody_receives)

    def smallest(self, envy: Fraction = Fraction(0)) -> tuple[Fraction, ...]:
        """Those that make the largest payment, for each unit of entitlement, smallest, then the next, and so on."""
        return self._levelled(0 * self._gains, envy, nobody_receives=False)

    def _eased(self, envy: Fraction | int) -> Wholes:
        if not envy:
            return np.asarray(self._envy)
        eased = self._envy - self._wholes([int(envy * self._fine) * scale for scale in self._scales])[:, None]
        np.fill_diagonal(eased, 0)
        return np.asarray(eased)

    def _range(self, envy: Fraction | int, *, nobody_receives: bool = False) -> tuple[Wholes, Wholes] | None:
        """The least and the most that each can receive with no more than this envy, or None if nothing will do."""
        eased = self._eased(envy)
        least, circle = heaviest_chains(eased, self._floors, self._clock)
        if circle or self._sum(least) > self._cash:
            return None
        # Equal ceilings are lowered along the same chains, walked backwards.
        ceilings = self._wholes([0 if nobody_receives else self._far] * len(least))
        most = -heaviest_chains(eased.T, -ceilings, self._clock)[0]
        return (least, most) if (least <= most).all() and self._sum(most) >= self._cash else None

    def _levelled(self, starts: Wholes, envy: Fraction, nobody_receives: bool) -> tuple[Fraction, ...]:
        """Raise the lowest of ``starts`` + y together, as water rises, until the cash is spent.

        Whoever is raised lifts those who would envy them, and whoever meets their ceiling stays there.
        """
        found = self._range(envy, nobody_receives=nobody_receives) or self._range(envy)
        assert found, "the envy allowed is below the least"
        (least, most), eased = found, self._eased(envy)
        rising = np.ones(len(least), dtype=np.bool_)
        while True:
            lifts = heaviest_chains(eased, np.where(rising, -starts, -2 * self._far), self._clock)[0].tolist()
            level = self._level(least.tolist(), lifts)
            stopped = rising & np.array([top < level for top in (most + starts).tolist()])
            if not stopped.any():
                exact = [max(floor, level + lift) for floor, lift in zip(least.tolist(), lifts, strict=True)]
                return self._in_cents(self._money(exact))
            rising &= ~stopped
            least = heaviest_chains(eased, np.where(stopped, most, least), self._clock)[0]

    def _level(self, floors: Sequence[int], lifts: Sequence[int]) -> Fraction:
        """The level at which the larger of floor and level + lift, for each person, spends exactly the cash."""
        entries = sorted(zip(floors, lifts, self._weights, strict=True), key=lambda entry: entry[0] - entry[1])
        left = self._cash * self._unit - sum(floor * weight for floor, _, weight in entries)
        rising, levels = 0, []
        for floor, lift, weight in entries:
            left, rising = left + (floor - lift) * weight, rising + weight
            levels.append(left / rising)
        # What is spent is the largest of these lines, so it meets the cash where the first of them does.
        return min(levels)

    def _in_cents(self, exact: Sequence[Fraction]) -> tuple[Fraction, ...]:
        """Round each up or down so that the sum stays: by largest remainder, unless another way leaves less envy."""
        cents = [math.floor(amount / CENT) for amount in exact]
        odd = int(self._cash / CENT) - sum(cents)
        uneven = sorted((at for at, amount in enumerate(exact) if amount % CENT), key=lambda at: -(exact[at] % CENT))

        def rounded(up: Sequence[int]) -> list[int]:
            return [whole + (at in up) for at, whole in enumerate(cents)]

        def envy(up: Sequence[int]) -> int:
            paid = self._wholes([n * self._fine // 100 * by for n, by in zip(rounded(up), self._scales, strict=True)])
            worst = (self._envy + paid - paid[:, None]).max(1).tolist()
            return max(int(amount) * weight for amount, weight in zip(worst, self._weights, strict=True))

        up: Sequence[int] = uneven[:odd]
        if odd and math.comb(len(uneven), odd) <= _MOST_ROUNDINGS / max(len(cents) // 10, 1) ** 2 and envy(up):
            up = min(combinations(uneven, odd), key=envy)
        return tuple(whole * CENT for whole in rounded(up))

    def _wholes(self, numbers: Sequence[int]) -> Wholes:
        return np.array(numbers, dtype=self._type)

    def _money(self, per_unit: Sequence[int | Fraction]) -> list[Fraction]:
        return [Fraction(y * weight, self._unit) for y, weight in zip(per_unit, self._weights, strict=True)]

    def _sum(self, per_unit: Wholes) -> Fraction:
        return Fraction(sum(y * weight for y, weight in zip(per_unit.tolist(), self._weights, strict=True)), self._unit)
