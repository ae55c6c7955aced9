"""One call from ranked choices to a checked assignment."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from evenhand.goods._checks import confirm_legal
from evenhand.goods._clock import Clock, Progress, UnsettledError
from evenhand.goods._instance import Held
from evenhand.goods._model import Model
from evenhand.goods._network import is_flow
from evenhand.goods._places import extra_seats
from evenhand.goods._places.assignment import Assignment, preferred
from evenhand.goods._places.catalogue import PlaceRule
from evenhand.goods._places.chains import Chains
from evenhand.goods._places.lottery import lottery
from evenhand.goods._places.merit import Merit
from evenhand.goods._places.optimum import best_assignment
from evenhand.goods._places.options import ASSIGN, CHOICES
from evenhand.goods._places.ranking import Ranking, by_lot
from evenhand.goods._places.reading import read_ranking
from evenhand.goods._rules.picking import HURRIED
from evenhand.i18n import Message, msg
from evenhand.options import takes

# For each of the questions that follow the assignment itself.
_SECONDS_TO_EXPLAIN = 10
_SECONDS_TO_TRY = 4


@takes(ASSIGN)
def assign(
    choices: Any,
    rule: PlaceRule = "fairest",
    *,
    seed: int = 0,
    time_limit: float = 60,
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
    anywhere: bool = False,
    repeats: str | None = None,
    grades: str | Sequence[str] | None = None,
    person: str | None = None,
    ignore: str | Sequence[str] | None = None,
    transpose: bool = False,
    long: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Assignment:
    """Assign places from ranked choices.

    Parameters
    ----------
    choices
        A table or frame with "1st choice, 2nd choice" columns, a grid of ranks or of yes, maybe and no, a long table,
        or a PrefLib file. Or a mapping from people to their places, best first, with a list for a tie.
    progress
        Called with a `Progress` about ten times a second.

    Returns
    -------
    Assignment
        Who gets which place, how many got which choice, and why the others did not.

    Examples
    --------
    >>> found = assign({"Ada": ["Robots", "Graphics"], "Ben": ["Robots"], "Cem": ["Compilers"]})
    >>> found.allocation["Ada"], found.profile
    (('Graphics',), (2, 1))
    """
    clock = Clock(time_limit, progress)
    ranking = read_ranking(choices, CHOICES.among(locals()))
    instance = ranking.instance
    people, goods = by_lot(instance.people, seed), by_lot(instance.goods, seed)
    merit, started = Merit(ranking.reordered(people, goods), rule), clock.elapsed
    most_placed, notes = None, instance.notes
    if rule == "lottery":
        (drawn, exact), optimal = lottery(merit.ranking, clock), False
        notes += () if exact else (HURRIED,)
        stopped = not exact
    else:
        found = best_assignment(merit, seed, clock)
        drawn, optimal, stopped = found.held, found.optimal, not found.optimal
        most_placed = int(drawn.any(1).sum()) if found.most_placed else None
    took, held = clock.elapsed - started, drawn.take(np.argsort(people), 0).take(np.argsort(goods), 1)
    confirm_legal(instance, held)
    if rule == "lottery":
        most_placed = _most_placed(merit.ranking, drawn, clock)
    tied, seats_found, settled = (None, (), False) if stopped else _explain(merit, rule, drawn, clock, took)
    assignment = Assignment(
        ranking=ranking,
        held=held,
        rule=rule,
        optimal=optimal,
        stopped=None if not stopped else "interrupted" if clock.interrupted else "time_limit",
        seed=seed,
        order=merit.ranking.instance.people,
        most_placed=most_placed,
        tied=None if tied is None else {(people[at], goods[good]) for at, good in tied},
        extra_seats=seats_found,
        extra_seats_settled=settled,
    )
    return replace(assignment, notes=(*notes, *_notes(ranking)))


def _most_placed(ranking: Ranking, held: Held, clock: Clock) -> int | None:
    """A lottery may leave out people whom the other rules would place."""
    placed = np.asarray(held.any(1))
    if placed[ranking.instance.wants.people].all():
        return int(placed.sum())
    with clock.allow(_SECONDS_TO_EXPLAIN, "analysing"):
        model = Model(ranking.instance, clock)
        served = model.served(ranking.ranks(model.pairs) <= ranking.last_chosen + ranking.anywhere)
        if (best := model.maximise(dict.fromkeys(served, 1))) is not None and not ranking.has_unchosen:
            return int(best.any(1).sum())
    return None


def _explain(
    merit: Merit, rule: PlaceRule, held: Held, clock: Clock, took: float
) -> tuple[set[tuple[int, int]] | None, tuple[extra_seats.ExtraSeat, ...], bool]:
    """What the lot decided, where that can be known; the seats that would help most; and whether all were tried."""
    ranking, instance = merit.ranking, merit.ranking.instance
    waiting = preferred(ranking, held).takers.tolist()
    waiting += [sum(waiting[good] for good in pool.goods) for pool in instance.pools]

    def solve(enlarged: Ranking) -> Held:
        if rule == "lottery":
            after, finished = lottery(enlarged, clock, held)
        else:
            found = best_assignment(Merit(enlarged, rule), None, clock, held)
            after, finished = found.held, found.optimal
        if not finished:
            raise UnsettledError
        return after

    tied = None
    with clock.allow(_SECONDS_TO_EXPLAIN, "analysing"):
        if rule != "lottery" and is_flow(instance) and not ranking.has_unchosen:
            chains = Chains(merit, held, clock)
            tied = chains.tied_pairs()
            return tied, extra_seats.from_chains(chains, merit, held, waiting), True
    if tied is None and took < min(clock.left, _SECONDS_TO_TRY):
        with clock.allow(_SECONDS_TO_TRY, "analysing"):
            return None, *extra_seats.by_trying(solve, merit, held, waiting, clock)
    return tied, (), False


def _notes(ranking: Ranking) -> Iterator[Message]:
    chosen, people = ranking.chosen, np.array(ranking.instance.people, dtype=object)
    counts = np.diff(chosen.starts)
    if len(silent := people[counts == 0]):
        yield msg("{names:q} chose nothing.", names=silent.tolist())
    # A tie for first place may be followed by a second or a third.
    ranks = ranking.ranks(chosen)[chosen.best_first]
    skipping = np.unique(chosen.people[ranks > np.arange(len(chosen)) - chosen.starts[chosen.people] + 1])
    if len(skipping) and not ranking.grades:
        yield msg("{names:q} skipped a rank. Their ranks count as written.", names=people[skipping].tolist())
