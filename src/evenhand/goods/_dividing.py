"""One call from values to a checked division."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from pkgutil import resolve_name
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods import _checks as checks
from evenhand.goods._analysis import best_response as responses, frontier as frontiers
from evenhand.goods._analysis.price_of_fairness import prices_of_fairness
from evenhand.goods._catalogue import RULES, Rule
from evenhand.goods._clock import Clock, Progress
from evenhand.goods._division import Division, Stop, Tie
from evenhand.goods._instance import Held, Instance, members
from evenhand.goods._minimums import legal_start, trimmed
from evenhand.goods._money.terms import read_terms
from evenhand.goods._options import DIVIDE, ESTATE, INSTANCE
from evenhand.goods._reading import Names, instance_and_budgets, instance_from, place_in, read_allocation, read_order
from evenhand.goods._reading.scale import check_one_scale, on_same_scale
from evenhand.goods._rules.picking import HURRIED, Order, round_robin
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import twins_in_order, twins_swapped
from evenhand.goods._settling import Settler, split_between_two
from evenhand.i18n import Message, msg
from evenhand.options import TIME_LIMIT, Options, takes
from evenhand.tables import is_table

# The checks that need no search are worth this long even when time is up.
_GRACE_SECONDS = 1.0


@takes(DIVIDE)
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
    same_scale: bool = False,
    frontier: bool = False,
    price_of_fairness: bool = False,
    best_response: str | None = None,
    time_limit: float = 60,
    check_time: float = 2,
    entitlements: Any = None,
    seats: Any = None,
    loads: Any = None,
    clashes: Any = None,
    timetable: Any = None,
    barred: Any = None,
    min_loads: Any = None,
    min_seats: Any = None,
    min_to_run: Any = None,
    pools: Any = None,
    categories: Any = None,
    credits: Any = None,
    fixed: Any = None,
    person: str | None = None,
    ignore: str | Sequence[str] | None = None,
    transpose: bool = False,
    long: bool = False,
    blank_is_zero: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Division:
    """Divide indivisible goods by a rule, and check the result.

    Parameters
    ----------
    values
        What each good is worth to each person: a mapping, a frame, a 2-D array, the path of a table or of a JSON
        instance, a folder or list of forms, `evenhand.tables.Pasted` text, or an `Instance`.
    progress
        Called with a `Progress` about ten times a second.

    Returns
    -------
    Division
        Who gets what, how sure that is to be the best, and which checks it passes.

    Examples
    --------
    >>> divide({"P1": [8, 5, 2, 1], "P2": [9, 6, 1, 1]}).allocation
    {'P1': ('g2', 'g3', 'g4'), 'P2': ('g1',)}
    """
    clock = Clock(time_limit, progress)
    estate = ESTATE.among(locals())
    top_ups = top_ups or bool(estate) or rule == "settlement"
    if top_ups and same_scale:
        raise InputError(msg("With --same-scale the values would no longer be money. Leave it out."), "same_scale")
    given = INSTANCE.among(locals())
    sums = {"cash": cash, "debts": debts, "budgets": budgets}
    instance, estate["budgets"] = instance_and_budgets(values, given, sums, money=top_ups, to_scale=same_scale)
    instance = on_same_scale(instance) if same_scale else instance
    turns = Order(read_order(order, seed, instance), snake)
    rule = rule or ("settlement" if top_ups and allocation is None else None)
    rule = _chosen_rule(rule, instance, turns, own=allocation is not None, planning=best_response is not None)
    if not instance.plain and (top_ups or frontier or price_of_fairness or best_response is not None):
        raise InputError(
            msg(
                "--top-ups, --frontier, --price-of-fairness and --best-response go with no constraints but seats, "
                "loads, clashes and barred goods. For goods that a will already gives, use --bequests."
            )
        )
    any_scale = instance.any_scale and not (top_ups or same_scale or insist)
    if any_scale and rule and RULES[rule].compares_people:
        check_one_scale(instance, compared=True)
    instance, terms = read_terms(instance, given, in_table=is_table(values), **estate) if top_ups else (instance, None)
    settler = Settler(instance, terms, rule, clock, check_time) if terms else None
    planner = (
        None
        if best_response is None
        else Names(instance.people, "person").find(best_response, place_in("--best-response"), "best_response")
    )
    analyses = frontier + price_of_fairness + (planner is not None)

    outcome: dict[str, Any] = {"optimal": False, "bound_ratio": None, "stopped": None, "tie": None}
    notes = instance.notes
    if rule is None:
        held = read_allocation(allocation, instance, given)
    elif rule == "adjusted-winner":
        held, outcome = split_between_two(instance, turns.round)
    elif rule == "settlement" and settler and settler.is_estate:
        held, outcome = settler.settle(turns.round)
    elif RULES[rule].search is None:
        draft = round_robin(instance, turns, clock)
        held = instance.with_leftovers(draft.held)
        checks.confirm_legal(instance, held)
        picks = tuple((instance.people[person], instance.goods[good]) for person, good in draft.picks)
        outcome |= {"picks": picks, "tie": Tie(found=draft.tied, settled=True)}
        notes += () if draft.exact else (HURRIED,)
    else:
        seconds = clock.left * (0.5 if frontier or price_of_fairness else 1) - min(clock.left / 8, 2 * check_time)
        held, outcome = _search(instance, rule, turns, clock, seconds, check_time)
        if any_scale and rule == "nash" and (held & instance.wanted).any(1).sum() < instance.wanted.any(1).sum():
            check_one_scale(instance, compared=False)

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
    notes += settler.terms.notes if settler else ()
    return replace(division, notes=(*notes, *_notes(division, frontier_asked=frontier, one_unit=top_ups or insist)))


@takes(Options(TIME_LIMIT, INSTANCE))
def maximin_shares(
    values: Any,
    *,
    time_limit: float = 60,
    entitlements: Any = None,
    seats: Any = None,
    loads: Any = None,
    clashes: Any = None,
    timetable: Any = None,
    barred: Any = None,
    min_loads: Any = None,
    min_seats: Any = None,
    min_to_run: Any = None,
    pools: Any = None,
    categories: Any = None,
    credits: Any = None,
    fixed: Any = None,
    person: str | None = None,
    ignore: str | Sequence[str] | None = None,
    transpose: bool = False,
    long: bool = False,
    blank_is_zero: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> dict[str, Fraction | None]:
    """What each person could be sure of by splitting the goods and taking the worst bundle.

    Parameters
    ----------
    values
        As for `divide`.

    Returns
    -------
    dict
        Each person's share, or None where it was not settled in time.

    Examples
    --------
    >>> maximin_shares({"A": [8, 5, 2], "B": [9, 6, 1]})
    {'A': Fraction(7, 1), 'B': Fraction(7, 1)}
    """
    clock = Clock(time_limit)
    instance = instance_from(values, INSTANCE.among(locals()))
    shares: dict[str, Fraction | None] = dict.fromkeys(instance.people)
    for at, name in enumerate(instance.people):
        with clock.allow(clock.left / (len(shares) - at)):
            shares[name] = instance.exact(checks.maximin_share(instance, at, clock))
    return shares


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
    if instance.weighted and rule and not RULES[rule].takes_entitlements:
        raise InputError(msg("Unequal entitlements need --rule nash or --rule round-robin."), "entitlements")
    return rule or "nash"


def _search(
    instance: Instance, rule: Rule, turns: Order, clock: Clock, seconds: float, patience: float
) -> tuple[Held, dict[str, Any]]:
    """Run a rule with the people in their order, since the tie rule favours the earliest."""
    ordered = instance.with_people(turns.round)
    if not instance.weighted and (common := int(np.gcd.reduce(instance.valued.values))) > 1:
        # Prices in round hundreds are then small numbers, which the solver handles best.
        small = replace(ordered.valued, values=ordered.valued.values // common)
        ordered = ordered.with_values(small if ordered.sparse else small.dense())
    search = Search(ordered, clock, patience, legal_start(ordered, clock))
    with clock.allow(seconds):
        resolve_name(f"evenhand.goods._rules.{RULES[rule].search}")(search)
    if clock.interrupted and not search.held.any():
        raise KeyboardInterrupt

    search.held = trimmed(ordered, search.held)
    if search.optimal:
        search.rival = None if search.rival is None else trimmed(ordered, search.rival)
        # The searches try only one order of people who are alike.
        search.held = twins_in_order(ordered, search.held)
        if search.rival is None or np.array_equal(search.rival, search.held):
            search.rival = twins_swapped(ordered, search.held)

    def restored(held: Held) -> Held:
        return search.instance.with_leftovers(held)[np.argsort(turns.round)]

    stopped: Stop = (
        "precision" if search.too_close else "size" if search.too_large or clock.beyond_solver else "time_limit"
    )
    other = search.rival if search.optimal else None
    rival = None if other is None else instance.allocation(restored(other))
    held = restored(search.held)
    checks.confirm_legal(instance, held)
    return held, {
        "optimal": search.optimal,
        "efficient": search.efficient,
        # A level can be proved while the next is still open. An unproved result is never shown as 1.
        "bound_ratio": 1.0 if search.optimal else min(search.bound_ratio, 1 - 1e-12),
        "stopped": None if search.optimal else "interrupted" if clock.interrupted else stopped,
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


def _notes(division: Division, *, frontier_asked: bool, one_unit: bool) -> Iterator[Message]:
    instance = division.instance
    if division.rule and not instance.constrained and (unwanted := instance.names(members(~instance.wanted.any(0)))):
        yield msg("Nobody values {goods:q}. Such goods go to whoever holds the fewest.", goods=unwanted)
    if not division.rule and not instance.constrained and division.unallocated:
        yield msg("The allocation gives {goods:q} to nobody.", goods=list(division.unallocated))
    if division.rule == "nash" and division.welfare.served < instance.wanted.any(1).sum():
        yield msg(
            "Not everybody can get something that they value. As many as possible do, and higher values go first."
        )
    if division.rule and RULES[division.rule].compares_people and not one_unit and len(set(instance.totals)) > 1:
        yield msg("This rule compares values between people, and their totals differ. --same-scale makes them equal.")
    if frontier_asked and division.frontier is None:
        yield msg(
            "The Pareto frontier is left out: it has more than {n} outcomes, or --time-limit ran out.",
            n=frontiers.MOST_OUTCOMES,
        )
