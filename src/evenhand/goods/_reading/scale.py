"""Everybody's values on the same scale."""

import math
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._instance import Instance
from evenhand.goods._pairs import Counts, Pairs
from evenhand.i18n import Message, msg

# Exact parts of many different totals need more digits than a solver can tell apart.
_FINEST = 10**9
# Tastes on one scale differ by less than this factor, and units usually by ten or more.
_ANOTHER_UNIT = 5
# So far apart, one of two lines is no person's sums of money, or no person's values at all.
_NOT_MONEY, _NOT_VALUES = 20, 50
_FAMILY = 50
# The best room is worth more than a third of what each pays. A week's rent is less than that of a month's.
_NOT_RENT = 3
_TOP_MARK = 100


def on_same_scale(instance: Instance, total: Fraction = Fraction(100), counts: Counts | None = None) -> Instance:
    """Each person's values times whatever makes them add up to ``total``, each good counting ``counts`` times."""
    pairs = instance.valued
    values = pairs.values.astype(object)
    sums = pairs.sums(values if counts is None else values * counts[pairs.goods])
    common = math.lcm(
        *(own // (math.gcd(*row) or 1) or 1 for own, row in zip(sums.tolist(), pairs.lists(values), strict=True))
    )
    note = msg("Each person's values were scaled to add up to {total}.", total=total)
    if common > _FINEST:
        common = _FINEST
        note = msg(
            "Each person's values were scaled to add up to {total}, and rounded to a billionth of that.", total=total
        )
    theirs = sums[pairs.people]
    parts = np.maximum((2 * values * common + theirs) // (2 * theirs), 1) * total.numerator
    fits = int(parts.max(initial=0)) * math.prod(instance.shape) < 2**62
    scaled = replace(pairs, values=parts.astype(np.int64) if fits else parts)
    stated = scaled if isinstance(instance.stated, Pairs) else scaled.dense()
    return replace(instance, stated=stated, denominator=common * total.denominator, notes=(*instance.notes, note))


def check_one_scale(instance: Instance, *, compared: bool) -> None:
    """Refuse values that are plainly in different units, such as marks out of 10 and of 100, where that would decide.

    Unless they are ``compared``, scale only decides who goes without, and only large numbers win by it.
    """
    own = zip(instance.totals, instance.valued.lists(instance.valued.values), instance.people, strict=True)
    people = sorted(person for person in own if person[0])
    if not people:
        return
    usual = people[(len(people) - 1) // 2]
    # One number, or a few lukewarm marks, may be a taste rather than a unit.
    pairs = [(usual, person) for person in reversed(people) if len(person[1]) > 1]
    pairs += [(person, usual) for person in people if compared and len(set(person[1])) > 2]
    for (least, small, low), (most, large, high) in pairs:
        if most >= _ANOTHER_UNIT * least and max(large) >= _ANOTHER_UNIT * max(small):
            problem = msg(
                "The values of {high:q} add up to {most}, and those of {low:q} to {least}, and here that would decide "
                "who gets what. To make everybody count the same, add --same-scale. If all are in one unit, such as "
                "money, add --insist.",
                high=high,
                most=instance.exact(most),
                low=low,
                least=instance.exact(least),
            )
            raise InputError(problem, "same_scale")


def check_all_people(instance: Instance, *, money: bool) -> None:
    """Refuse a line that is wholly out of scale with the others, as the goods' weights or floors would be."""
    if not (2 if money else 3) <= len(instance.people) <= _FAMILY:
        return
    far, totals = _NOT_MONEY if money else _NOT_VALUES, instance.totals
    order = sorted((at for at, total in enumerate(totals) if total), key=totals.__getitem__)
    for below, (low, high) in enumerate(pairwise(order), 1):
        if totals[high] < far * totals[low]:
            continue
        odd, usual = (low, high) if 2 * below <= len(order) else (high, low)
        if not money and instance.exact(totals[odd]) in (1, 10, 100, 1000):
            continue
        # An heir may want only the small things, and value those as the others do.
        shared = [pair for pair in zip(*instance.values[[low, high]].tolist(), strict=True) if all(pair)]
        if len(shared) > 1 and 2 * sum(large >= far // 2 * small for small, large in shared) > len(shared):
            problem = msg(
                "The numbers of {name:q} add up to {total}, and those of {other:q} to {usual}. If {name:q} describes "
                "the goods, delete it or leave it out with --ignore. {advice} If the numbers are right as they are, "
                "add --insist.",
                advice=msg("If it is a person, write everybody's values in one unit.")
                if money
                else msg("If it is a person with a scale of their own, add --same-scale."),
                name=instance.people[odd],
                total=instance.exact(totals[odd]),
                other=instance.people[usual],
                usual=instance.exact(totals[usual]),
            )
            raise InputError(problem, "values")


def check_each_for_the_period(instance: Instance, rent: Fraction) -> None:
    """Refuse one tenant's weekly sums among the others' monthly ones. With a 0, they may be what a room adds."""
    for name, values in zip(instance.people, instance.values, strict=True):
        highest = instance.exact(int(values.max()))
        if values.all() and highest * len(instance.people) * _NOT_RENT <= rent:
            problem = msg(
                "No value of {name:q} is above {highest}, beside a rent of {amount}. Write them for the rent's period "
                "or, if they are, add --insist.",
                name=name,
                highest=highest,
                amount=rent,
            )
            raise InputError(problem, "values")


def sign_of_points(instance: Instance, *, beside: Fraction, in_table: bool, rent: bool = False) -> Message | None:
    """What shows that the values are points, marks or shares, and no match for a sum of real money.

    Being small is a sign only ``in_table``, where people's answers are. A program's own numbers may be of any size.
    """
    totals = list(map(instance.exact, instance.totals))
    for points in (1, 10, 100, 1000):
        if 5 * points <= beside and all(20 * abs(total - points) <= points for total in totals):
            return msg("Everybody's values add up to about {total}, so they seem to be points.", total=points)
    highest = instance.exact(int(instance.valued.values.max(initial=0)))
    if rent:
        # Those who put 0 for a room may be saying how much more they would pay for the others.
        extras = (instance.values == 0).any(axis=1).all()
        is_tiny = highest * len(totals) * (_NOT_MONEY if extras else _NOT_RENT) <= beside
    else:
        # Small things may well be left beside much cash, so it takes numbers that could be marks.
        is_tiny = highest <= _TOP_MARK and _NOT_MONEY * max(totals) <= beside
    if not (in_table and highest and is_tiny):
        return None
    return msg(
        "No value is above {highest}, beside a sum of {amount}, so they seem to be points.",
        highest=highest,
        amount=beside,
    )
