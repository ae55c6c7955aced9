"""Who pays whom, in few transfers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

from evenhand.goods._positions import CENT

_MOST_FOR_FEWEST = 12


@dataclass(frozen=True)
class Remittance:
    """None stands for the estate, which pays out its cash and collects for its debts."""

    payer: str | None
    payee: str | None
    amount: Fraction


def remittances(received: Mapping[str, Fraction]) -> tuple[Remittance, ...]:
    """Transfers that leave each person with what they are to receive: the fewest possible, for up to 12 parties.

    A circle of k parties whose amounts cancel needs k - 1 transfers, so the fewest come from the most such circles.
    """
    balances: dict[str | None, Fraction] = {None: -sum(received.values(), Fraction(0))}
    balances |= received.items()
    parties = [party for party, amount in balances.items() if amount]
    if len(parties) > _MOST_FOR_FEWEST:
        return tuple(_largest_first({party: balances[party] for party in parties}))
    circles = _circles([int(balances[party] / CENT) for party in parties])
    return tuple(
        remittance
        for circle in sorted(circles)
        for remittance in _largest_first({parties[at]: balances[parties[at]] for at in circle})
    )


def _circles(cents: list[int]) -> Iterator[list[int]]:
    """Split the parties into as many sets as can be whose amounts cancel. A set of parties is a number's bits."""
    sums, most = [0], [0]
    for amount in cents:
        sums += [total + amount for total in sums]

    def last_in(chosen: int) -> int:
        return max((at for at in range(len(cents)) if chosen >> at & 1), key=lambda at: most[chosen ^ 1 << at])

    for chosen in range(1, len(sums)):
        most.append(most[chosen ^ 1 << last_in(chosen)] + (sums[chosen] == 0))
    chosen, circle = len(sums) - 1, []
    while chosen:
        circle.append(last_in(chosen))
        chosen ^= 1 << circle[-1]
        if not sums[chosen]:
            yield sorted(circle)
            circle = []


def _largest_first(balances: dict[str | None, Fraction]) -> Iterator[Remittance]:
    by_amount = sorted(balances, key=balances.__getitem__)
    payees = [party for party in by_amount if balances[party] > 0]
    for payer in by_amount:
        while balances[payer] < 0:
            amount = min(-balances[payer], balances[payees[-1]])
            yield Remittance(payer, payees[-1], amount)
            balances[payer] += amount
            balances[payees[-1]] -= amount
            if not balances[payees[-1]]:
                payees.pop()
