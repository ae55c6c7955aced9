"""One call from values to a checked division."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from numbers import Real
from pkgutil import resolve_name
from typing import Any, Unpack

import numpy as np

from evenhand.errors import InputError, suggestion
from evenhand.goods import _checks as checks
from evenhand.goods._analysis import best_response as responses, frontier as frontiers
from evenhand.goods._analysis.price_of_fairness import prices_of_fairness
from evenhand.goods._catalogue import RULES, Rule
from evenhand.goods._clock import Clock, Progress
from evenhand.goods._division import Division, Stop, Tie
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._money.terms import read_terms
from evenhand.goods._options import ESTATE
from evenhand.goods._reading import InstanceOptions, Names, place_in, read_allocation, read_instance, read_order
from evenhand.goods._rules.picking import Order, round_robin
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import twins_in_order, twins_swapped
from evenhand.goods._settling import Settler, split_between_two
from evenhand.i18n import Message, msg

# The checks that need no search are worth this long even when time is up.
_GRACE_SECONDS = 1.0


def divide(
    values: Any,
    rule: Rule | None = None,
    *,
    allocation: Any = None,
    order: str | Sequence[str] | None = None,
    snake: bool = False,
    seed: int = 0,
    top_ups: bool = False,
    cash: Any = None,
    debts: Any = None,
    budgets: Any = None,
    bequests: Any = None,
    count_bequests: bool = False,
    splittable: str | Sequence[str] | None = None,
    frontier: bool = False,
    price_of_fairness: bool = False,
    best_response: str | None = None,
    time_limit: float = 60,
    check_time: float = 2,
    progress: Callable[[Progress], None] | None = None,
    **options: Unpack[InstanceOptions],
) -> Division:
    """Divide indivisible goods by a rule, and check the result.

    Parameters
    ----------
    values
        What each good is worth to each person: a mapping, a frame, a 2-D array, the path of a table or of a JSON
        instance, `evenhand.tables.Pasted` text, or an `Instance`.
    rule
        "nash" (the default), "round-robin", "leximin", "egalitarian", "utilitarian", "adjusted-winner", or
        "settlement", which is the default with ``top_ups``.
    allocation
        An allocation of your own to check, in place of a rule.
    order, snake, seed
        Who picks first, or comes first in a tie: names, or "random" with a seed. A snake draft turns back each round.
    top_ups, frontier, price_of_fairness, best_response
        Add the cash that removes envy, the Pareto frontier, the price of fairness, or one person's best picks.
    cash, debts, budgets, bequests, count_bequests, splittable
        The terms of an estate. Any of them implies ``top_ups``.
    time_limit
        Seconds for the whole call. At the limit, or on Ctrl-C, the best allocation so far is returned.
    check_time
        Seconds for each hard check (maximin share, Pareto optimality), and for the search for ties.
    progress
        Called with a `Progress` about ten times a second.
    options
        ``entitlements``, ``seats``, ``loads``, ``clashes``, ``timetable``, ``barred``, and how to read a table.

    >>> divide({"P1": [8, 5, 2, 1], "P2": [9, 6, 1, 1]}).allocation
    {'P1': ('g2', 'g3', 'g4'), 'P2': ('g1',)}
    """
    clock = Clock(_seconds(time_limit, "time_limit"), progress)
    check_time = _seconds(check_time, "check_time")
    instance = read_instance(values, **options)
    turns = Order(read_order(order, seed, instance), snake)
    estate = ESTATE.among(locals())
    top_ups = top_ups or bool(estate) or rule == "settlement"
    rule = rule or ("settlement" if top_ups and allocation is None else None)
    rule = _chosen_rule(rule, instance, turns, own=allocation is not None, planning=best_response is not None)
    settler = Settler(instance, read_terms(instance, **estate), rule, clock, check_time) if top_ups else None
    planner = (
        None
        if best_response is None
        else Names(instance.people, "person").find(best_response, place_in("--best-response"), "best_response")
    )
    analyses = frontier + price_of_fairness + (planner is not None)

    outcome: dict[str, Any] = {"optimal": False, "bound_ratio": None, "stopped": None, "tie": None}
    if rule is None:
        held = read_allocation(allocation, instance)
    elif rule == "adjusted-winner":
        held, outcome = split_between_two(instance, turns.round)
    elif rule == "settlement" and settler and settler.is_estate:
        held, outcome = settler.settle(turns.round)
    elif RULES[rule].search is None:
        draft = round_robin(instance, turns)
        held = instance.with_leftovers(draft.held)
        picks = tuple((instance.people[person], instance.goods[good]) for person, good in draft.picks)
        outcome |= {"picks": picks, "tie": Tie(found=draft.tied, settled=True)}
    else:
        seconds = clock.left * (0.5 if frontier or price_of_fairness else 1) - min(clock.left / 8, 2 * check_time)
        held, outcome = _search(instance, rule, turns, clock, seconds, check_time)

    if settler and "top_ups" not in outcome:
        held, paid = settler.top_up(held, proved=outcome["optimal"])
        outcome |= paid
    efficient = outcome.pop("efficient", False)
    verdicts = outcome.pop("checks", None) or _check(instance, held, clock, check_time, efficient=efficient)
    if frontier:
        with clock.allow(clock.left / analyses, "analysing"):
            outcome["frontier"] = frontiers.frontier(instance, clock)
    if planner is not None:
        with clock.allow(clock.left / (1 + price_of_fairness), "analysing"):
            outcome["best_response"] = responses.best_response(instance, turns, planner, clock)
    if price_of_fairness:
        with clock.allow(math.inf, "analysing"):
            outcome["price_of_fairness"] = prices_of_fairness(instance, clock)
    division = Division(
        instance=instance,
        held=held,
        rule=rule,
        checks=verdicts,
        order=tuple(instance.people[person] for person in turns.round),
        snake=snake,
        seed=seed if isinstance(order, str) and order == "random" else None,
        **outcome,
    )
    return replace(
        division,
        notes=(*instance.notes, *(settler.terms.notes if settler else ()), *_notes(division, frontier_asked=frontier)),
    )


def maximin_shares(
    values: Any, *, time_limit: float = 60, **options: Unpack[InstanceOptions]
) -> dict[str, Fraction | None]:
    """What each person could be sure of by splitting the goods and taking the worst bundle. None is "not settled"."""
    clock = Clock(_seconds(time_limit, "time_limit"))
    instance = read_instance(values, **options)
    shares: dict[str, Fraction | None] = dict.fromkeys(instance.people)
    for person, name in enumerate(instance.people):
        with clock.allow(clock.left / (len(shares) - person)):
            shares[name] = instance.exact(checks.maximin_share(instance, person, clock))
    return shares


def _seconds(value: object, option: str) -> float:
    if not isinstance(value, Real) or not float(value) >= 0:
        raise InputError(
            msg("--{option} must be a number of seconds, 0 or more.", option=option.replace("_", "-")), option
        )
    return float(value)


def _chosen_rule(rule: Rule | None, instance: Instance, turns: Order, *, own: bool, planning: bool) -> Rule | None:
    if own and rule is not None:
        raise InputError(
            msg("Give --rule to make an allocation, or --allocation to check your own, but not both."), "rule"
        )
    picking = turns.snake or planning or len(turns.round) > len(instance.people)
    if picking and rule != "round-robin":
        raise InputError(
            msg("--snake, --best-response and an order that repeats a name need --rule round-robin."), "rule"
        )
    if own:
        return None
    if rule is not None and rule not in RULES:
        raise InputError(
            msg("There is no rule {name:q}. {advice}", name=rule, advice=suggestion(str(rule), RULES)), "rule"
        )
    if instance.weighted and rule and not RULES[rule].takes_entitlements:
        raise InputError(msg("Unequal entitlements need --rule nash or --rule round-robin."), "entitlements")
    return rule or "nash"


def _search(
    instance: Instance, rule: Rule, turns: Order, clock: Clock, seconds: float, patience: float
) -> tuple[Held, dict[str, Any]]:
    """Run a rule with the people in their order, since the tie rule favours the earliest."""
    ordered = instance.with_people(turns.round)
    if not instance.weighted and (common := int(np.gcd.reduce(instance.values, axis=None))) > 1:
        # Prices in round hundreds are then small numbers, which the solver handles best.
        ordered = replace(ordered, values=ordered.values // common)
    search = Search(ordered, clock, patience, instance.nothing())
    with clock.allow(seconds):
        resolve_name(f"evenhand.goods._rules.{RULES[rule].search}")(search)
    if clock.interrupted and not search.held.any():
        raise KeyboardInterrupt

    if search.optimal:
        # The searches try only one order of people who are alike.
        search.held = twins_in_order(ordered, search.held)
        if search.rival is None or np.array_equal(search.rival, search.held):
            search.rival = twins_swapped(ordered, search.held)

    def restored(held: Held) -> Held:
        return search.instance.with_leftovers(held)[np.argsort(turns.round)]

    stopped: Stop = "interrupted" if clock.interrupted else "precision" if search.too_close else "time_limit"
    other = search.rival if search.optimal else None
    rival = None if other is None else instance.allocation(restored(other))
    return restored(search.held), {
        "optimal": search.optimal,
        "efficient": search.efficient,
        # A level can be proved while the next is still open. An unproved result is never shown as 1.
        "bound_ratio": 1.0 if search.optimal else min(search.bound_ratio, 1 - 1e-12),
        "stopped": None if search.optimal else stopped,
        "tie": Tie(found=rival is not None, settled=search.ties_settled, alternative=rival),
    }


def _check(instance: Instance, held: Held, clock: Clock, seconds: float, *, efficient: bool) -> dict[str, checks.Check]:
    quick = Clock(max(clock.left, _GRACE_SECONDS))
    verdicts = checks.check_envy(instance, held, quick)
    verdicts["proportional"] = checks.check_proportional(instance, held, quick)
    verdicts["maximin_share"] = checks.Check(verdicts["proportional"].holds or None)
    verdicts["pareto_optimal"] = checks.Check(efficient or None)
    clock.interrupted |= quick.interrupted
    for name, check, share in (("pareto_optimal", checks.check_pareto, 2), ("maximin_share", checks.check_maximin, 1)):
        if not verdicts[name].holds:
            with clock.allow(min(seconds, clock.left / share), "checking"):
                verdicts[name] = check(instance, held, clock)
    return verdicts


def _notes(division: Division, *, frontier_asked: bool) -> Iterator[Message]:
    instance = division.instance
    if division.rule and not instance.constrained and (unwanted := instance.names(members(~instance.wanted.any(0)))):
        yield msg("Nobody values {goods:q}. Such goods go to whoever holds the fewest.", goods=unwanted)
    if not division.rule and not instance.constrained and division.unallocated:
        yield msg("The allocation gives {goods:q} to nobody.", goods=list(division.unallocated))
    if division.rule == "nash" and division.welfare.served < instance.wanted.any(1).sum():
        yield msg(
            "Not everybody can get something that they value. As many as possible do, and who they are can depend on "
            "the scale of each person's values, so give everybody the same total to share out."
        )
    if division.rule and RULES[division.rule].compares_people and len(set(instance.values.sum(1).tolist())) > 1:
        yield msg(
            "This rule compares values between people, and their totals differ. Check that all use the same scale."
        )
    if frontier_asked and division.frontier is None:
        yield msg(
            "The Pareto frontier is left out: it has more than {n} outcomes, or --time-limit ran out.",
            n=frontiers.MOST_OUTCOMES,
        )
