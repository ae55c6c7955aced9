"""The steps of the Nash rule."""

import math
from contextlib import suppress

import numpy as np

from evenhand.goods._clock import TooManyError
from evenhand.goods._even_split import even_out
from evenhand.goods._instance import members
from evenhand.goods._model import Model
from evenhand.goods._rules.nash.auction import hold_auction, suits_auction
from evenhand.goods._rules.nash.equilibrium import is_equilibrium
from evenhand.goods._rules.nash.evident import is_evidently_best
from evenhand.goods._rules.nash.listing import search_few, search_many
from evenhand.goods._rules.nash.prices import Pricing, price, sharpen
from evenhand.goods._rules.nash.problem import Problem
from evenhand.goods._rules.nash.program import relaxed_prices, search_program
from evenhand.goods._rules.nash.ruled import search_under_rules, serve_most
from evenhand.goods._rules.nash.single import is_matching, match
from evenhand.goods._rules.nash.start import assign_scarce, make_ef1, market, resplit, trade_up
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import settle_ties, twins_swapped, worth_settling

_FEW_PEOPLE = 10
_BUNDLES_FOR_TIES = 2_000
_MOST_LISTED_PEOPLE = 200


def nash(search: Search) -> None:
    """Serve as many people as possible, then maximise the product of their values, each raised to its entitlement.

    The optimum is Pareto optimal. Without constraints it is EF1 (Caragiannis et al. 2019), and so is any allocation
    that we return early; with entitlements it is weakly weighted EF1 (Chakraborty et al. 2021).
    """
    instance, clock = search.instance, search.clock
    if not instance.wanted.any():
        search.prove()
        search.ties_settled = True
        return
    if not instance.plain:
        serve_most(search)
        if not any(instance.utilities(search.held)):
            search.prove()
            return
    problem = Problem(search)
    with clock.allow(math.inf):
        if is_matching(problem.instance) and not worth_settling(instance) and match(problem):
            search.prove()
        elif not instance.plain:
            search_under_rules(problem, nash)
        elif not (suits_auction(problem.instance) and hold_auction(problem)):
            _solve(problem, _start(problem))
    if not search.optimal:
        problem.offer(poorest_first(problem.instance, problem.held))
        if not instance.constrained and not instance.weighted:
            problem.offer(make_ef1(problem.instance, problem.held))
    # People may be alike in all that is left open to them, though not in the instance.
    elif problem.rival is None and (swapped := twins_swapped(problem.instance, problem.held)) is not None:
        problem.offer(swapped)
    if search.optimal and not search.ties_settled and search.rival is None:
        utilities = instance.utilities(search.held)

        def as_good(model: Model) -> None:
            for person, utility in enumerate(utilities):
                model.at_least(model.worth(person), utility)

        settle_ties(search, as_good, instance.utilities, every=False)


def _start(problem: Problem) -> Pricing:
    """A good allocation, and prices to go with it."""
    instance, clock = problem.instance, problem.clock
    # For a few people, loading the assignment solver would take longer than the exact search.
    if problem.optional.sum() > _FEW_PEOPLE:
        assign_scarce(problem)
    prices = np.zeros(len(instance.goods)) if instance.constrained else market(problem)
    # A scarce good starts at the most that anybody would pay for it rather than go without.
    for person in members(problem.optional):
        prices = np.maximum(prices, problem.scores(problem.values[person], person) - problem.unserved[person])
    pricing = price(problem, prices)
    if not instance.constrained:
        held = problem.held.copy()
        with clock.allow(math.inf):
            trade_up(problem, held)
        problem.offer(held)
        for evener in even_out(instance, held, clock):
            problem.offer(evener)
    elif not problem.optional.any():
        with clock.allow(clock.left / 2):
            pricing = price(problem, relaxed_prices(problem, pricing))
    return pricing


def _solve(problem: Problem, pricing: Pricing) -> None:
    """List bundles where that is practical, since it also settles ties. Otherwise turn to the integer program."""
    search, clock = problem.search, problem.clock
    patience = search.patience
    if not worth_settling(problem.instance) and is_evidently_best(problem.instance, problem.held):
        search.prove()
    elif len(problem.weights) <= _MOST_LISTED_PEOPLE:
        with clock.allow(clock.left * 0.75), suppress(TooManyError):
            pricing, search.ties_settled = _sharpen_until_few(problem, pricing)
            if not search.ties_settled:
                resplit(problem)
                _try_short_proofs(problem, pricing)
                if not search.optimal:
                    search_many(problem, pricing)
                    search.ties_settled = True
                elif worth_settling(problem.instance):
                    with clock.allow(patience, "ties"):
                        search.ties_settled = search_few(problem, pricing, _BUNDLES_FOR_TIES)
        patience = max(patience, clock.left / 3)
    if not search.ties_settled and not search.optimal:
        _try_short_proofs(problem, pricing)
    if search.ties_settled or search.optimal or search_program(problem, pricing, patience):
        search.prove()


def _try_short_proofs(problem: Problem, pricing: Pricing) -> None:
    with problem.clock.allow(problem.clock.left / 2):
        instance = problem.instance
        if is_evidently_best(instance, problem.held) or (
            (instance.constrained or problem.optional.all()) and is_equilibrium(problem, pricing.prices)
        ):
            problem.search.prove()


def _sharpen_until_few(problem: Problem, opening: Pricing) -> tuple[Pricing, bool]:
    """Improve the prices, and now and then try to finish with a short list. Returns whether that worked."""
    pricing = opening
    worth_trying = min(opening.bound - problem.score, 0.1) * 2 / len(problem.weights) + 1e-6
    for pricing in sharpen(problem, opening):
        if (gap := pricing.bound - problem.score) <= worth_trying:
            if search_few(problem, pricing):
                return pricing, True
            worth_trying = gap / 4
    return pricing, search_few(problem, pricing)
