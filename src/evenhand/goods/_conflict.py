"""A small set of constraints that cannot hold together, in words."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._instance import Instance, in_order
from evenhand.goods._model import Constraint, Model
from evenhand.goods._pairs import Counts
from evenhand.goods._rows import Rows
from evenhand.i18n import Message, msg, msgn


class _Clause(NamedTuple):
    """One constraint as the user gave it: a demand, which is a lower bound, or a limit."""

    kind: Constraint
    demand: bool
    subject: int
    rows: tuple[int, ...]


def conflict(model: Model, clock: Clock) -> Message:
    """Why a model has no allocation. Given the time, leaving out any one of the limits named would end the conflict.

    The prices of a linear program that falls as little short as it can point to the constraints at fault. Then we
    drop whatever the conflict survives without.
    """
    search = _Search(model, clock)
    with clock.allow(math.inf):
        search.follow_prices()
        search.drop(demands=False)
        if not search.gather_the_crowd():
            search.drop(demands=True)
            search.drop(demands=False)
    text, *reasons = _sentences(model, search.clauses, search.elsewhere)
    for reason in reasons:
        text = msg("{first} {second}", first=text, second=reason)
    return msg("The rules cannot all hold. {reasons} Ease one of these.", reasons=text)


class _Search:
    def __init__(self, model: Model, clock: Clock) -> None:
        self.model, self.clock, self.matrix = model, clock, model.matrix()
        self.floors, self.caps = np.array(model.row_lower), np.array(model.row_upper)
        #: For a crowd: how much of what it needs could come from outside the limits named.
        self.elsewhere = 0
        self.every = self.clauses = list(self._all_clauses())

    def follow_prices(self) -> None:
        demands = np.flatnonzero(self.floors > 0)
        rows, entries = Rows(self.clock), self.matrix.tocoo()
        rows.columns(self.matrix.shape[1])
        shortfalls = rows.columns(len(demands), 0, self.floors.max() + 1)
        places = np.append(entries.row, demands), np.append(entries.col, shortfalls)
        rows.block(*places, np.append(entries.data, np.ones(len(demands))), self.floors, self.caps)
        found = rows.run(dict.fromkeys(shortfalls, -1), integer=False)
        if found.duals is not None and found.bound < -1e-6:
            duals = found.duals
            priced = [
                clause
                for clause in self.clauses
                if any(abs(duals[row]) > 1e-9 for row in clause.rows)
                and (clause.kind == "quorums" or clause.demand == (duals[list(clause.rows)].sum() < 0))
            ]
            if self._conflicts(priced):
                self.clauses = priced

    def drop(self, *, demands: bool) -> None:
        """Try without half of them, then without each quarter, and so on down to each one."""
        size = len(self.clauses)
        while size > 1:
            size = (size + 1) // 2
            chosen = [clause for clause in self.clauses if clause.demand == demands]
            for start in range(0, len(chosen), size):
                dropped = set(chosen[start : start + size])
                if self._conflicts(rest := [clause for clause in self.clauses if clause not in dropped]):
                    self.clauses = rest

    def gather_the_crowd(self) -> bool:
        """Where just too many want too few, name all in that crowd, which shows how much is lacking."""
        limits = [clause for clause in self.clauses if not clause.demand]
        kinds = {clause.kind for clause in self.clauses if clause.demand}
        others = {clause.kind for clause in limits}
        if not ((kinds == {"loads"} and others <= {"seats", "pools"}) or (kinds == {"seats"} and others <= {"loads"})):
            return False
        limited = np.zeros(self.matrix.shape[1])
        limited[self.matrix[[row for clause in limits for row in clause.rows]].indices] = 1
        inside, outside = self.matrix @ limited, self.matrix @ (1 - limited)
        crowd = [
            clause
            for clause in self.every
            if clause.demand
            and clause.kind in kinds
            and outside[row := clause.rows[0]] < self.floors[row]
            and (inside[row] or not limits)
        ]
        if found := self._conflicts(crowd + limits):
            self.clauses = crowd + limits
            self.elsewhere = int(sum(outside[clause.rows[0]] for clause in crowd)) if limits else 0
        return found

    def _all_clauses(self) -> Iterator[_Clause]:
        rows: dict[tuple[Constraint, bool, int], list[int]] = defaultdict(list)
        for block in self.model.blocks:
            for row, subject in zip(block.rows, block.subjects.tolist(), strict=True):
                if self.floors[row] > 0:
                    rows[block.kind, True, subject].append(row)
                if self.caps[row] < math.inf or block.kind == "quorums":
                    # Clashes are named one by one, so that only those at fault are.
                    rows[block.kind, False, row if block.kind == "clashes" else subject].append(row)
        return (_Clause(*key, tuple(found)) for key, found in rows.items())

    def _conflicts(self, clauses: Sequence[_Clause]) -> bool:
        floors, caps = np.full(len(self.floors), -np.inf), np.full(len(self.caps), np.inf)
        lower = [row for clause in clauses if clause.demand or clause.kind == "quorums" for row in clause.rows]
        upper = [row for clause in clauses if not clause.demand for row in clause.rows]
        floors[lower], caps[upper] = self.floors[lower], self.caps[upper]
        kept = np.unique(np.array(lower + upper, dtype=np.int64))
        # A column that no lower bound asks for can stay at 0. A quorum's own column stands in one.
        entries = self.matrix[kept][:, np.unique(self.matrix[lower].indices)].tocoo()
        rows = Rows(self.clock)
        rows.columns(max(entries.shape[1], 1))
        rows.block(entries.row, entries.col, entries.data, floors[kept], caps[kept])
        found = rows.run({})
        if found.point is None and not found.settled:
            raise UnsettledError
        return found.point is None


def _sentences(model: Model, clauses: Sequence[_Clause], elsewhere: int) -> Iterator[Message]:
    instance, pairs = model.instance, model.pairs

    def about(kind: Constraint, *, demand: bool) -> Counts:
        chosen = [clause.subject for clause in clauses if (clause.kind, clause.demand) == (kind, demand)]
        return np.array(sorted(chosen), dtype=np.int64)

    needy = about("credits" if instance.credits else "loads", demand=True)
    yield from _minimums(model, needy, about("seats", demand=True), elsewhere)
    if len(fixed := about("fixed", demand=True)):
        settled = [instance.fixed[at] for at in fixed]
        each = [msg("{person} in {good:q}", person=instance.people[p], good=instance.goods[g]) for p, g in settled]
        yield msg("These are settled beforehand: {pairs} (--fixed).", pairs=each)
    if len(goods := about("seats", demand=False)):
        yield msg(
            "There is room for {n} in {goods:q} (--seats).",
            n=int(instance.seats[goods].sum()),
            goods=in_order(instance.names(goods)),
        )
    if len(pools := about("pools", demand=False)):
        yield msg(
            "There is room for {n} in {goods:q} (--pools).",
            n=sum(instance.pools[at].limit for at in pools),
            goods=in_order(instance.pools[at].name for at in pools),
        )
    yield from _personal_limits(instance, *(about(kind, demand=False) for kind in ("loads", "credits", "categories")))
    if elsewhere:
        yield msg("All their other options come to {n}.", n=elsewhere)
    rows = [model.matrix()[[row]].indices for row in about("clashes", demand=False)]
    for clique in sorted({instance.names(pairs.goods[columns]) for columns in rows})[:10]:
        yield msg("{goods:q} clash.", goods=clique)
    for good in about("quorums", demand=False)[:10]:
        yield msg(
            "{good:q} runs only with {n} or more (--min-to-run).",
            good=instance.goods[good],
            n=instance.least_to_run[good],
        )
    if not instance.fills_with_any and any(clause.demand and clause.kind != "fixed" for clause in clauses):
        yield msg("Only the places that people chose count, unless you add --anywhere.")


def _minimums(model: Model, needy: Counts, unfilled: Counts, elsewhere: int) -> Iterator[Message]:
    instance, pairs = model.instance, model.pairs
    if len(people := needy):
        yield msgn(
            "{names} must have a load of at least {least} (--min-loads).",
            "{n} people ({names}) must have loads of at least {least} in all (--min-loads).",
            len(people),
            names=_people(instance, people),
            least=_load(instance, int(instance.least_loads[people].sum())),
        )
        if not len(goods := np.unique(pairs.goods[np.isin(pairs.people, people)])):
            yield msg("Nothing is open to them.")
        elif len(goods) < len(instance.goods) and not elsewhere:
            yield msg("They can have only {goods:q}.", goods=in_order(instance.names(goods)))
    if len(goods := unfilled):
        yield msgn(
            "{goods:q} must have at least {least} of its seats filled (--min-seats).",
            "{goods:q} must have at least {least} seats filled in all (--min-seats).",
            len(goods),
            goods=in_order(instance.names(goods)),
            least=int(instance.least_seats[goods].sum()),
        )
        if not len(people := np.unique(pairs.people[np.isin(pairs.goods, goods)])):
            yield msg("Nobody can fill them.")
        elif len(people) < len(instance.people) and not elsewhere:
            yield msg("Only {names} can fill them.", names=_people(instance, people))


def _personal_limits(instance: Instance, counted: Counts, credited: Counts, categories: Counts) -> Iterator[Message]:
    if len(counted):
        yield msg(
            "{names} can take no more than {n} in all (--loads).",
            names=_people(instance, counted),
            n=int(instance.loads[counted].sum()),
        )
    if len(credited) and instance.credits:
        yield msg(
            "{names} can take no more than {n} credits in all (--loads).",
            names=_people(instance, credited),
            n=_load(instance, sum(instance.credits.limits[person] for person in credited)),
        )
    for at in categories[:10]:
        category = instance.categories[at]
        yield msg("Nobody may have more than {n} of {name:q} (--categories).", n=category.limit, name=category.name)


def _people(instance: Instance, people: Counts) -> list[str]:
    return in_order(instance.people[person] for person in people)


def _load(instance: Instance, whole: int) -> Fraction:
    return Fraction(whole, instance.credits.denominator if instance.credits else 1)
