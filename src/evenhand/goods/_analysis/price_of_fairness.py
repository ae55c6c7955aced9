"""How much total value a fairness requirement costs."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from evenhand.goods._checks import Envy, check_envy, proportional_share
from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._model import Model

CRITERIA = ("envy_free", "ef1", "proportional")


@dataclass(frozen=True)
class Price:
    """``exists`` is False where no allocation meets the criterion, and None where that was not settled in time."""

    exists: bool | None
    #: The largest total of any allocation, over the largest total of one that meets the criterion.
    price: Fraction | None = None
    best_total: Fraction | None = None
    fair_total: Fraction | None = None
    allocation: Mapping[str, tuple[str, ...]] | None = None


def prices_of_fairness(instance: Instance, clock: Clock) -> dict[str, Price]:
    """The price of each criterion (Caragiannis et al. 2012), among allocations that leave nothing over.

    Handing out nothing would always be envy-free. So every good must go to somebody or, under constraints, no seat may
    stay empty that somebody who wants it could add.
    """
    prices = dict.fromkeys(CRITERIA, Price(exists=None))
    with clock.allow(math.inf):
        best = _total(instance, _largest_total(Model(instance, clock)))
        for done, criterion in enumerate(CRITERIA):
            with clock.allow(clock.left / (len(CRITERIA) - done)):
                held = _fairest(instance, criterion, clock)
                fair = _total(instance, held)
                prices[criterion] = (
                    Price(exists=False, best_total=best)
                    if held is None
                    else Price(
                        True,
                        best / fair if fair else Fraction(1),
                        best,
                        fair,
                        instance.allocation(instance.with_leftovers(held)),
                    )
                )
    return prices


def _total(instance: Instance, held: Held | None) -> Fraction:
    return instance.exact(0 if held is None else sum(instance.utilities(held)))


def _largest_total(model: Model) -> Held | None:
    return model.maximise(model.total())


def _fairest(instance: Instance, criterion: str, clock: Clock) -> Held | None:
    """A person with a load envies only as many goods as they could hold, so their rows are added as they are broken."""
    envied: list[tuple[int, int, Sequence[int]]] = []
    if criterion != "proportional":
        for person in members(instance.loads >= instance.wanted.sum(1)):
            clock.tick()
            goods = members(instance.wanted[person])
            envied += [(person, holder, goods) for holder in range(len(instance.people)) if holder != person]
    while True:
        model = _leaving_nothing_over(instance, clock)
        for person, holder, goods_seen in envied:
            _forbid_envy(model, person, holder, goods_seen, up_to_one=criterion == "ef1")
        if criterion == "proportional":
            shares = [math.ceil(proportional_share(instance, person, clock)) for person in range(len(instance.people))]
            for person, share in enumerate(shares):
                model.at_least(model.worth(person), share)
            held = _largest_total(model)
            if held is not None and any(map(int.__lt__, instance.utilities(held), shares)):
                raise UnsettledError
            return held
        if (held := _largest_total(model)) is None or (check := check_envy(instance, held, clock)[criterion]).holds:
            return held
        if not isinstance(envy := check.witness, Envy):
            raise UnsettledError
        person, goods = instance.people.index(envy.envier), list(map(instance.goods.index, envy.goods))
        if (person, instance.people.index(envy.envied), goods) in envied:
            raise UnsettledError
        envied += [(person, holder, goods) for holder in range(len(instance.people)) if holder != person]


def _leaving_nothing_over(instance: Instance, clock: Clock) -> Model:
    if not instance.constrained:
        # To remove envy, a good may have to go to somebody who does not value it.
        return Model(instance, clock, np.broadcast_to(instance.wanted.any(0), instance.shape))
    model = Model(instance, clock)
    full, loaded = model.columns(len(instance.goods)), model.columns(len(instance.people))
    sides = zip(full, model.pair.T, instance.seats, strict=True), zip(loaded, model.pair, instance.loads, strict=True)
    for reached, pairs, limit in itertools.chain(*sides):
        model.row(dict.fromkeys(pairs[pairs >= 0].tolist(), 1) | {reached: -int(limit)}, lower=0)
    for person, good in np.argwhere(instance.wanted).tolist():
        clock.tick()
        model.count([*model.pair[person, [good, *instance.clashes[good]]], full[good], loaded[person]], lower=1)
    return model


def _forbid_envy(model: Model, person: int, holder: int, goods: Sequence[int], *, up_to_one: bool) -> None:
    own_weight, their_weight = model.instance.weights[person], model.instance.weights[holder]
    theirs = model.worth(person, holder, goods)
    terms = {column: value * their_weight for column, value in model.worth(person).items()}
    terms |= {column: -value * own_weight for column, value in theirs.items()}
    if up_to_one:
        set_aside = model.columns(len(theirs))
        model.count(set_aside, upper=1)
        for aside, (column, value) in zip(set_aside, theirs.items(), strict=True):
            model.row({column: 1, aside: -1}, lower=0)
            terms[aside] = value * own_weight
    model.at_least(terms, 0)
