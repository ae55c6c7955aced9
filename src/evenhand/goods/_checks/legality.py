"""Whether an allocation keeps every constraint. This is written apart from the rules' own test."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from evenhand.goods._instance import Held, Instance, bundles
from evenhand.i18n import Message, msg


def breaches(instance: Instance, held: Held) -> Iterator[Message]:
    """Each constraint that is broken, in a sentence."""
    shares = bundles(held)
    taken = Counter(good for bundle in shares for good in bundle)
    limits = (each.tolist() for each in (instance.capacities, instance.least_seats, instance.least_to_run))
    for good, (name, most, least, to_run) in enumerate(zip(instance.goods, *limits, strict=True)):
        if taken[good] > most:
            takers = [person for person, bundle in zip(instance.people, shares, strict=True) if good in bundle]
            yield msg(
                "{good:q} goes to {names:q}, and there is room for {n}.",
                good=name,
                names=takers,
                n=most,
            )
        if (least or to_run) and taken[good] < (needed := max(least, to_run if taken[good] else 0)):
            yield msg("{good:q} has {n} of the {least} people that it needs.", good=name, n=taken[good], least=needed)
    for pool in instance.pools:
        if (used := sum(taken[good] for good in pool.goods)) > pool.limit:
            yield msg("The pool {name:q} has {used} people, and room for {n}.", name=pool.name, used=used, n=pool.limit)
    for person, good in instance.fixed:
        if good not in shares[person]:
            yield msg(
                "{person:q} lacks {good:q}, which is fixed for them.",
                person=instance.people[person],
                good=instance.goods[good],
            )
    for person, bundle in enumerate(shares):
        yield from _personal_breaches(instance, person, bundle)


def confirm_legal(instance: Instance, held: Held) -> None:
    """A rule's allocation that breaks a constraint is our fault, and is never shown."""
    for breach in breaches(instance, held):
        raise AssertionError(f"A rule broke a constraint. {breach}")


def _personal_breaches(instance: Instance, person: int, bundle: Sequence[int]) -> Iterator[Message]:
    name, credits = instance.people[person], instance.credits
    load, unit = (sum(credits.of_goods[good] for good in bundle), credits.denominator) if credits else (len(bundle), 1)
    if credits and load > credits.limits[person]:
        most = Fraction(credits.limits[person], unit)
        yield msg("{person:q} holds more credits than their load of {n}.", person=name, n=most)
    if len(bundle) > instance.loads[person]:
        yield msg("{person:q} holds more goods than their load of {n}.", person=name, n=instance.loads[person])
    if load < instance.least_loads[person]:
        least = Fraction(int(instance.least_loads[person]), unit)
        yield msg("{person:q} holds less than their minimum load of {n}.", person=name, n=least)
    for good in bundle:
        if instance.barred[person, good]:
            yield msg("{person:q} holds {good:q}, which is barred to them.", person=name, good=instance.goods[good])
        if rivals := instance.clashes[good].intersection(bundle):
            yield msg(
                "{person:q} holds {goods:q}, which clash.", person=name, goods=instance.names([good, min(rivals)])
            )
    for category in (instance.categories[at] for at in {at for good in bundle for at in instance.categories_of[good]}):
        if len(category.goods.intersection(bundle)) > category.limit:
            yield msg("{person:q} holds more than {n} of {name:q}.", person=name, n=category.limit, name=category.name)
