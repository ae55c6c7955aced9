"""Leximin by integer programs: a general one, and two that are far easier where they fit."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from evenhand.goods._clock import UnsettledError
from evenhand.goods._instance import Held
from evenhand.goods._model import Model
from evenhand.goods._rows import SMALL
from evenhand.goods._rules.leximin.levels import keep_better, next_ceiling, ranked_values
from evenhand.goods._rules.picking import poorest_first
from evenhand.goods._rules.search import Search
from evenhand.goods._rules.ties import settle_ties

MOST_STEPS = 100
_STEERING = 0.7


def raise_next(search: Search, settled: Sequence[int], ceiling: int) -> None:
    """Raise the next smallest value toward a ceiling, as far as it goes while the smallest ones stay as ``settled``."""
    instance, place = search.instance, len(settled)
    small = ceiling < SMALL
    unit = 1 if small else ceiling / SMALL

    def seen(held: Held | None, bound: float) -> None:
        nonlocal ceiling
        keep_better(search, held)
        reached = ranked_values(search, search.held)[place]
        # With large values the solver's bound is rounded, so it is given far more room than its tolerance.
        ceiling = max(reached, int(min(ceiling, (bound + (1e-3 if small else 0.1)) * unit)))
        search.set_ratio(reached / ceiling if ceiling else 1.0)

    seen(None, float("inf"))
    while (reached := ranked_values(search, search.held)[place]) < ceiling:
        model = Model(instance, search.clock)
        excused = require_floor(model, settled, reached + 1)
        (level,) = model.columns(1, reached + 1 if small else 0, ceiling / unit, integer=small)
        for person, excuses in enumerate(excused):
            terms = {column: min(value, ceiling) / unit for column, value in model.worth(person).items()}
            terms |= {column: (ceiling - value) / unit for column, value in excuses.items()}
            model.row(terms | {level: -1}, lower=0)
        answer = model.solve({level: 1}, seen)
        if answer.settled and answer.held is None:
            return
        if not answer.settled or ranked_values(search, search.held)[place] == reached < ceiling:
            raise UnsettledError


def thin_out(search: Search, settled: Sequence[int], level: int) -> None:
    """Leave as few people as possible on a level that somebody must be on."""
    stuck = ranked_values(search, search.held).count(level)
    ceiling = next_ceiling(search, [*settled, *[level] * (stuck - 1)])
    if stuck == 1 or ceiling <= level:
        return
    search.set_ratio(level / ceiling)
    model = Model(search.instance, search.clock)
    excused = require_floor(model, [*settled, *[level] * (stuck - 1)], level + 1)
    on_level = {column: -1 for excuses in excused for column, value in excuses.items() if value == level}
    answer = model.solve(on_level, lambda held, _: keep_better(search, held))
    if not answer.settled or ranked_values(search, search.held).count(level) > 0.5 - answer.bound:
        raise UnsettledError


def require_floor(model: Model, lowest: Sequence[int], floor: int) -> list[dict[int, int]]:
    """Everybody reaches the floor, but for one person for each of the ``lowest`` values, who need only reach that.

    Returns, for each person, the columns that excuse them and the values that they must then reach.
    """
    places = Counter(lowest)
    excused = [dict(zip(model.columns(len(places)), places, strict=True)) for _ in model.instance.people]
    for person, excuses in enumerate(excused):
        worth = {column: min(value, floor) for column, value in model.worth(person).items()}
        model.at_least(worth | {column: floor - value for column, value in excuses.items()}, floor)
        model.count(excuses, upper=1)
    for columns, count in zip(zip(*excused, strict=True), places.values(), strict=True):
        model.count(columns, upper=count)
    return excused


def fill_steps(search: Search, settled: int) -> None:
    """The levels after so many settled values, where values are a few whole steps, as ratings of courses are.

    As many people as possible climb the first step, then the second, and so on.
    """
    instance, clock = search.instance, search.clock
    people = range(len(instance.people))
    tops = np.array([instance.best_alone(person, clock) for person in people])

    def require(model: Model, height: int) -> list[list[int]]:
        """As many climb each step up to a height as do now. Returns the columns of each step."""
        reached = np.array(instance.utilities(search.held))
        climbs = [model.columns(top, integer=False) for top in tops]
        for person, columns in enumerate(climbs):
            clock.tick()
            model.row(model.worth(person) | dict.fromkeys(columns, -1), lower=0)
        steps = [[columns[step] for columns in climbs if step < len(columns)] for step in range(tops.max())]
        for step in range(height):
            model.count(steps[step], lower=int((reached > step).sum()))
        return steps

    def steering(steps: list[list[int]], first: float) -> dict[int, float]:
        return {column: first * _STEERING**step for step, columns in enumerate(steps) for column in columns}

    model = Model(instance, clock)
    if instance.is_legal(rounded := model.relax(steering(require(model, 0), 1e4))[0]):
        keep_better(search, poorest_first(instance, rounded))
    for height in range(tops.max()):
        ranked, reached = ranked_values(search, search.held), np.array(instance.utilities(search.held))
        if height not in ranked[settled:] or (reached == tops)[reached <= height].all():
            continue
        search.set_ratio(height / max(np.sort(tops)[(reached <= height).sum() - 1], height + 1))
        model = Model(instance, clock)
        steps = require(model, height)
        # The steps above are worth less than a quarter in all. They only steer the solver toward what comes next.
        objective = dict.fromkeys(steps[height], 1.0) | steering(steps[height + 1 :], (1 - _STEERING) / 4 / len(tops))
        if not model.solve(objective, lambda held, _: keep_better(search, held), search.held, gap=0.5).settled:
            raise UnsettledError
    search.prove()
    settle_ties(search, lambda model: require(model, tops.max()), lambda held: ranked_values(search, held))


def one_good_each(search: Search) -> bool:
    """Whether serving as many people as we do leaves nobody with two goods."""
    instance = search.instance
    served = np.count_nonzero(instance.utilities(search.held))
    return bool(instance.loads.max() <= 1 or served == instance.seats @ instance.wanted.any(0))


def match_levels(search: Search, settled: int) -> None:
    """The levels above a settled one, where a level is one good's value. These programs are matchings, and so easy."""
    instance = search.instance
    levels, ranks = np.unique(instance.wants.values, return_inverse=True)

    def require(model: Model, known: int) -> None:
        columns, counts = np.flatnonzero(model.pairs.values), Counter(ranked_values(search, search.held))
        for own in instance.wants.lists(columns):
            model.count(own, upper=1)
        model.count(columns, lower=counts.total() - counts[0])
        taken = np.isin(ranks, ranks[instance.wants.among(search.held)])
        model.count(columns[(ranks < known) & ~taken], upper=0)
        for rank in np.unique(ranks[(ranks < known) & taken]):
            model.count(columns[ranks == rank], upper=counts[levels[rank]])

    while higher := [value for value in ranked_values(search, search.held) if value > settled]:
        settled, rank = higher[0], int(levels.searchsorted(higher[0]))
        search.set_ratio(settled / levels[-1])
        model = Model(instance, search.clock)
        require(model, rank)
        # The levels above cost less than half in all. They only steer the solver toward what comes next.
        costs = np.where(ranks == rank, 1, _STEERING ** np.abs(ranks - rank) / (2 * len(instance.people)))
        answer = model.solve(dict(zip(np.flatnonzero(model.pairs.values).tolist(), -costs, strict=True)))
        if not answer.settled:
            raise UnsettledError
        keep_better(search, answer.held)
    search.prove()
    settle_ties(search, lambda model: require(model, len(levels)), lambda held: ranked_values(search, held))
