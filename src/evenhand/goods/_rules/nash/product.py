"""Comparing weighted products exactly, without building numbers of millions of digits."""

import math
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal, localcontext


def compare(first: Sequence[int], second: Sequence[int], weights: Sequence[int], denominator: int) -> int:
    """The sign of the first's Nash welfare less the second's: people with any value count first, then the product."""
    if served := sum(map(bool, first)) - sum(map(bool, second)):
        return 1 if served > 0 else -1
    powers: Counter[int] = Counter()
    for sign, utilities in ((1, first), (-1, second)):
        for utility, weight in zip(utilities, weights, strict=True):
            if utility:
                powers[utility] += sign * weight
                powers[denominator] -= sign * weight
    return sign_of_logarithm({base: power for base, power in powers.items() if power and base > 1})


def sign_of_logarithm(powers: dict[int, int]) -> int:
    """Whether a product of powers is above, at or below 1."""
    if sum(base.bit_length() * abs(power) for base, power in powers.items()) < 100_000:
        above = math.prod(base**power for base, power in powers.items() if power > 0)
        below = math.prod(base**-power for base, power in powers.items() if power < 0)
        return (above > below) - (above < below)
    powers = _coprime(powers)
    digits = 40
    # Powers of coprime bases cannot cancel, so enough digits of the logarithm must show its sign.
    while powers:
        with localcontext(prec=digits):
            terms = [Decimal(base).ln() * power for base, power in powers.items()]
            doubt = max(abs(term) for term in terms) * len(terms) ** 2 * Decimal(10) ** (3 - digits)
            if abs(logarithm := sum(terms, Decimal(0))) > doubt:
                return 1 if logarithm > 0 else -1
        digits *= 2
    return 0


def _coprime(powers: dict[int, int]) -> dict[int, int]:
    """The same product, over bases that share no factor."""
    done: dict[int, int] = {}
    waiting = list(powers.items())
    while waiting:
        base, power = waiting.pop()
        if base == 1 or not power:
            continue
        other = next((other for other in done if math.gcd(base, other) > 1), None)
        if other is None:
            done[base] = power
        else:
            common, other_power = math.gcd(base, other), done.pop(other)
            waiting += [(base // common, power), (other // common, other_power), (common, power + other_power)]
    return done
