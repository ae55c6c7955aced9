"""Nash welfare under minimums, pools, credits and categories, where bundles cannot be priced one person at a time."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._instance import Held
from evenhand.goods._model import Model
from evenhand.goods._rules.nash.problem import Problem
from evenhand.goods._rules.nash.product import compare
from evenhand.goods._rules.nash.program import search_program
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search

# Whole-number gains that stand for differences of logarithms.
_FINENESS = 1000


def serve_most(search: Search) -> None:
    """Put in the search an allocation that gives as many people as possible something that they value."""
    instance = search.instance

    def served(held: Held) -> int:
        return sum(map(bool, instance.utilities(held)))

    def seen(held: Held | None, _: float) -> None:
        if held is not None and served(held) > served(search.held):
            search.held = held

    search.held = poorest_first(instance, search.held)
    if served(search.held) < (hoping := instance.wanted.any(1).sum()):
        model = Model(instance, search.clock)
        try:
            model.maximise(dict.fromkeys(model.served(), 1), seen=seen)
        except UnsettledError:
            if served(search.held) < hoping:
                raise


def search_under_rules(problem: Problem, plain_rule: Callable[[Search], None]) -> None:
    """Solve without the further rules, which gives a bound and, once mended, a start. Often that is the optimum."""
    instance, clock, search = problem.instance, problem.clock, problem.search
    plain = replace(instance.without_minimums(), pools=(), categories=(), credits=None)
    relaxed = Search(plain, clock, min(search.patience, clock.left / 10), plain.nothing())
    with clock.allow(clock.left / 3):
        plain_rule(relaxed)
    utilities = plain.utilities(relaxed.held)
    if np.count_nonzero(utilities) == problem.served and relaxed.bound_ratio:
        gap = -math.log(relaxed.bound_ratio) * problem.weights.sum()
        shares = np.array(utilities, dtype=float) / problem.totals
        problem.tighten(float(problem.scores(shares).sum()) + gap + problem.margin())
    _mend(problem, relaxed.held)
    ours = instance.utilities(problem.held)
    as_good = relaxed.optimal and not compare(ours, utilities, instance.weights, instance.denominator)
    if as_good or search_program(problem, None, max(search.patience, clock.left / 3)):
        search.prove()


def _mend(problem: Problem, held: Held) -> None:
    """Offer the legal allocation that is nearest to this one, by what each pair adds to its person's score."""
    if problem.instance.is_legal(held):
        problem.offer(held)
        return
    model = Model(problem.instance, problem.clock)
    model.count(model.served(), lower=problem.served)
    pairs, kept = model.pairs, model.pairs.among(held)
    shares = pairs.values.astype(float) / problem.totals[pairs.people]
    others = np.maximum(problem.utilities(held)[pairs.people] - shares * kept, shares / 4 + 1e-300)
    gains = problem.weights[pairs.people] / problem.weights.max() * np.log1p(shares / others)

    def seen(found: Held | None, _: float) -> None:
        if found is not None:
            problem.offer(poorest_first(problem.instance, found))

    with problem.clock.allow(problem.clock.left * 0.75), suppress(UnsettledError):
        model.maximise(np.rint(gains * _FINENESS).astype(np.int64), seen=seen)
