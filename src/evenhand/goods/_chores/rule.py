"""The rule for chores: EF1 wherever the constraints allow, with the heaviest burden as light as it can be."""

import heapq
import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from evenhand.goods._chores.bundles import BundleLister
from evenhand.goods._chores.model import RotaModel
from evenhand.goods._chores.workload import Times, Workload
from evenhand.goods._clock import Clock, TooManyError, UnsettledError
from evenhand.goods._rows import SMALL
from evenhand.stats import Floats

# The solver's bound is trusted to this, on burdens near 1.
_TOLERANCE = 1e-6
_FIRST_SECONDS = 3
# A ceiling rises by at least this factor, so that finely graded costs take few steps.
_STRIDE = Fraction(2001, 2000)


class RotaSearch:
    """What is known so far, kept so that the search can be cut short at any point.

    The lightest rota is nearly always EF1 by itself, so the rows for EF1 are added only once one is found that is not.
    """

    def __init__(self, workload: Workload, clock: Clock) -> None:
        # Nothing depends on a person's scale, and small numbers are searched fastest.
        units = np.array([math.gcd(*row) or 1 for row in workload.costs.tolist()], dtype=object)
        self.workload = workload = replace(workload, costs=workload.costs // units[:, None])
        self.clock = clock
        #: The lightest rota so far among those that are EF1, and among all.
        self.fair: Times | None = None
        self.any: Times | None = None
        #: Whether it is proved that no rota is EF1, or that there is none at all.
        self.none_fair = self.none_at_all = False
        #: No rota of the kind that is sought has a lighter heaviest burden.
        self.bound: Fraction | float = _average_burden(workload)
        self._free_bound: Fraction | float = self.bound
        self._too_hard: Fraction | float = math.inf
        self._needs_rows = False
        self._keep(take_turns(workload))

    @property
    def best(self) -> Times | None:
        return self.any if self.fair is None else self.fair

    @property
    def bound_ratio(self) -> float:
        heaviest = self._heaviest(self.best)
        return 1.0 if self.optimal or not heaviest else min(float(self.bound / heaviest), 1 - 1e-12)

    def run(self, patience: float) -> None:
        with self.clock.allow(self.clock.left - min(self.clock.left / 8, 2 * patience)):
            self._descend(min(self.clock.left / 4, _FIRST_SECONDS))
            if self._needs_rows and self.fair is not None:
                self._descend(min(self.clock.left / 4, _FIRST_SECONDS))
            with self.clock.allow(self.clock.left / 2), suppress(TooManyError):
                self._climb()
            while not (self.optimal or self.none_at_all):
                self.clock.tick()
                if self._sought is None:
                    self._descend(self.clock.left / 2)
                else:
                    self._probe()
        if self.best is not None:
            with self.clock.allow(patience, "ties"):
                self._spare_the_rest()

    @property
    def optimal(self) -> bool:
        """Whether every burden below the heaviest that anybody could have is ruled out."""
        return self._sought is not None and self._below(self._heaviest(self._sought)) < self.bound

    @property
    def _sought(self) -> Times | None:
        return self.any if self.none_fair else self.fair

    def _descend(self, seconds: float) -> None:
        """Minimise the heaviest burden. That finds good rotas soon, but is slow to prove the last step."""
        if not self.optimal:
            self._search(self._below(self._heaviest(self._sought)), seconds, minimise=True)

    def _climb(self) -> None:
        """Raise a ceiling from the bound until a rota fits under it, unless that one is ruled out on other grounds."""
        lister = BundleLister(self.workload, self.clock)
        while self._sought is not None and not self.optimal:
            ceiling = min(self._above(Fraction(self.bound) * _STRIDE), self._below(self._heaviest(self._sought)))
            times = lister.rota_within([math.floor(ceiling * share) for share in self.workload.fair_costs])
            if times is None:
                self.bound = self._free_bound = self._above(ceiling)
            elif self.workload.is_legal(times):
                self._keep(times)
            self.clock.bound_ratio = self.bound_ratio
            if times is not None and self._heaviest(self._sought) > ceiling:
                return

    def _probe(self) -> None:
        """Ask for any rota under a ceiling. Each person's cost then has a whole-number cap, which prunes far more."""
        highest = self._below(self._heaviest(self._sought))
        middle = self._above((Fraction(self.bound) + min(highest, self._too_hard)) / 2)
        if middle >= min(highest, self._too_hard):
            self._search(highest, self.clock.left, minimise=False)
        elif not self._search(middle, self.clock.left / 3, minimise=False):
            self._too_hard = middle

    def _search(self, ceiling: Fraction | float, seconds: float, *, minimise: bool) -> bool:
        """Look among the rotas with no burden above a ceiling. Returns whether the search finished."""
        with_rows, before = self._needs_rows and not self.none_fair, self._state()
        model, objective = self._model(ceiling, with_rows=with_rows), {}
        if minimise:
            (top,) = model.columns(1, 0, math.inf, integer=False)
            for person, share in enumerate(self.workload.fair_costs):
                burden = {column: float(cost / share) for column, cost in model.cost(person).items()}
                model.row(burden | {top: -1}, upper=0)
            objective = {top: -1}

        def raise_bound(bound: Fraction | float) -> None:
            self.bound = bound if bound > self.bound else self.bound
            self._free_bound = self._free_bound if with_rows else self.bound

        def seen(point: Floats | None, bound: float) -> None:
            self._keep(model.times(point))
            if minimise:
                raise_bound(min(-bound - _TOLERANCE, ceiling))
            self.clock.bound_ratio = None if self.best is None else self.bound_ratio

        found = None
        with self.clock.allow(seconds):
            found = model.run(objective, seen)
        self._needs_rows |= self._heaviest(self.any) < self._heaviest(self.fair)
        if found and found.settled and found.point is None:
            if ceiling < math.inf:
                raise_bound(self._above(ceiling))
            elif with_rows:
                self.none_fair, self.bound = True, self._free_bound
            else:
                self.none_at_all = True
        elif before == self._state() and (found.settled if found else not minimise or self._sought is None):
            # The program is too large for the time, or the solver's answer did not hold in whole numbers.
            raise UnsettledError
        return bool(found and found.settled)

    def _state(self) -> object:
        return self._heaviest(self.fair), self._heaviest(self.any), self._needs_rows

    def _below(self, burden: Fraction | float) -> Fraction | float:
        """The next lighter burden that anybody could have. Costs are whole numbers."""
        if burden == math.inf:
            return burden
        return max(((math.ceil(burden * share) - 1) / share for share in self.workload.fair_costs if share), default=-1)

    def _above(self, burden: Fraction | float) -> Fraction:
        """The next heavier one."""
        return min((math.floor(burden * share) + 1) / share for share in self.workload.fair_costs if share)

    def _spare_the_rest(self) -> None:
        """With no burden heavier, make the sum of the burdens least, each on its owner's scale."""
        best, workload = self.best, self.workload
        assert best is not None
        fair, heaviest = self.fair is not None, self._heaviest(best)

        def summed(times: Times) -> Fraction:
            burdens = zip(workload.burdens(times), workload.weights, strict=True)
            return sum((burden * weight for burden, weight in burdens), Fraction(0))

        for with_rows in (False, True) if fair else (False,):
            model = self._model(heaviest, with_rows=with_rows)
            objective = {
                column: -SMALL * cost / total
                for person, total in enumerate(workload.totals)
                for column, cost in model.cost(person).items()
            }
            times = model.times(model.run(objective, start=best.ravel()).point)
            if times is None or self._heaviest(times) > heaviest or summed(times) >= summed(best):
                return
            if not fair or is_ef1(workload, times):
                self.fair, self.any = (times, times) if fair or is_ef1(workload, times) else (None, times)
                return

    def _model(self, ceiling: Fraction | float, *, with_rows: bool) -> RotaModel:
        model = RotaModel(self.workload, self.clock)
        for person, share in enumerate(self.workload.fair_costs):
            if share and ceiling < math.inf:
                model.cap(person, math.floor(ceiling * share))
        if with_rows:
            _require_ef1(model)
        return model

    def _heaviest(self, times: Times | None) -> Fraction | float:
        return math.inf if times is None else max(self.workload.burdens(times))

    def _keep(self, times: Times | None) -> None:
        heaviest = self._heaviest(times)
        if heaviest < self._heaviest(self.any):
            self.any = times
        if times is not None and heaviest < self._heaviest(self.fair) and is_ef1(self.workload, times):
            self.fair = times


def take_turns(workload: Workload) -> Times | None:
    """Each takes their easiest chore, in the reverse of the order in which shares of goods would be picked.

    Without constraints that is EF1, with unequal shares too (Wu, Zhang and Zhou 2023). None if it gets stuck.
    """
    left, times = workload.needed.copy(), np.zeros_like(workload.most)
    open_to = (workload.most > 0) & (workload.loads > 0)[:, None]
    ranks = workload.costs.argsort(1, kind="stable")
    while left.any():
        able = np.flatnonzero((open_to & (left > 0)).any(1)).tolist()
        if not able:
            return None
        queue = [(Fraction(int(times[person].sum()), workload.weights[person]), -person) for person in able]
        heapq.heapify(queue)
        turns = []
        for _ in range(left.sum()):
            taken, person = queue[0]
            turns.append(-person)
            heapq.heapreplace(queue, (taken + Fraction(1, workload.weights[-person]), person))
        for person in reversed(turns):
            for chore in ranks[person][(open_to[person] & (left > 0))[ranks[person]]][:1]:
                times[person, chore] += 1
                left[chore] -= 1
                open_to[person, list(workload.clashes[chore])] = False
                open_to[person] &= (times[person] < workload.most[person]) & (
                    times[person].sum() < workload.loads[person]
                )
    return times


def is_ef1(workload: Workload, times: Times) -> bool:
    doers, chores = np.nonzero(times)
    seen = np.zeros((len(times), len(times)), dtype=object)
    np.add.at(seen.T, doers, (workload.costs[:, chores] * times[doers, chores].astype(object)).T)
    spared = seen.diagonal() - (workload.costs * (times > 0)).max(1)
    weights = np.array(workload.weights, dtype=object)
    return bool((spared[:, None] * weights <= seen * weights[:, None]).all())


def _require_ef1(model: RotaModel) -> None:
    """Each person sets aside one chore of their own, and then has no more to do than anybody else, as they see it."""
    workload = model.workload
    weights = workload.weights
    model.check_size(3 * len(weights) * workload.most.size)
    # Parts of chores can be set aside no better than the worst whole one, but long sums need whole columns.
    whole = int(workload.costs.max()) * max(weights) >= SMALL
    for person, weight in enumerate(weights):
        own = model.cost(person)
        aside = dict(zip(own, model.columns(len(own), integer=whole), strict=True))
        model.count(aside.values(), upper=1)
        for column, set_aside in aside.items():
            model.row({set_aside: 1, column: -1}, upper=0)
        for other, theirs in enumerate(weights):
            if other != person and own:
                rest = {column: -cost * theirs for column, cost in own.items()}
                rest |= {aside[column]: cost * theirs for column, cost in own.items()}
                model.at_least(model.cost(person, other, weight) | rest, 0)


def _average_burden(workload: Workload) -> float:
    """The mean burden, by shares, if every chore went to whoever minds it least. The heaviest is no lighter."""
    scaled = workload.costs.astype(float) / np.array([float(total or 1) for total in workload.totals])[:, None]
    least = np.where(workload.most > 0, scaled, scaled.max()).min(0)
    return float(least @ workload.needed) * (1 - 1e-12)
