"""Turns in an order drawn by lot: random serial dictatorship, in snake order where people take several places."""

from itertools import groupby
from operator import itemgetter

from evenhand.goods._clock import Clock
from evenhand.goods._instance import Held, bundles
from evenhand.goods._minimums import legal_start
from evenhand.goods._places.ranking import Ranking
from evenhand.goods._rules.completion import Completion
from evenhand.goods._rules.picking import Order


def lottery(ranking: Ranking, clock: Clock, start: Held | None = None) -> tuple[Held, bool]:
    """The assignment, for people who are in the order drawn, and whether every refusal of a pick was proved.

    Somebody who takes one place and ranks several alike is promised one of those, and may yet be moved among them
    for a later person's sake. So no seat is wasted on a tie.
    """
    instance = ranking.instance
    completion = Completion(instance, legal_start(instance, clock) if start is None else start, clock)
    picks, loads = bundles(instance.settled()), instance.loads.tolist()
    lowest = ranking.worst + 1 - ranking.last_chosen
    wishes = []
    for load, goods, values in zip(loads, instance.rankings, instance.ranked_values, strict=True):
        tiers = groupby(zip(goods, values, strict=True), itemgetter(1 if load == 1 else 0))
        wishes.append(iter([list(tier) for _, tier in tiers]))
    done = [len(bundle) >= load for bundle, load in zip(picks, loads, strict=True)]
    for person in Order(tuple(range(len(picks))), snake=True).turns(instance.weights, lambda person: not done[person]):
        bundle = picks[person]
        for tier in () if done[person] else wishes[person]:
            if tier[0][1] < lowest - (ranking.anywhere and not bundle):
                continue
            goods = [good for good, _ in tier if good not in bundle and instance.allows(person, [*bundle, good])]
            if goods and completion.admit(person, goods):
                bundle.append(goods[0])
                done[person] = len(bundle) >= loads[person]
                break
        else:
            done[person] = True
    return completion.held(), completion.exact
