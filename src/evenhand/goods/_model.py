"""The legal allocations as a mixed-integer program."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evenhand.goods._clock import Clock, UnsettledError
from evenhand.goods._instance import Group, Held, Instance, members
from evenhand.goods._maximum import keep_best, rounded
from evenhand.goods._pairs import Counts, Flags, Pairs, Wholes
from evenhand.goods._rows import Listener, Objective, Rows, Terms
from evenhand.stats import Floats

#: Hears of each allocation that the solver finds, and of each bound on the objective.
Observer = Callable[[Held | None, float], None]
Constraint = Literal["seats", "loads", "credits", "pools", "categories", "clashes", "quorums", "fixed"]

# Past this many pairs that are worth 0 and that a minimum could use, only some are offered.
_MOST_FILLERS = 400_000
_FILLERS_EACH = 6
_MOST_TIED_TO_QUORUMS = 20_000


@dataclass(frozen=True)
class Answer:
    """The best allocation found, if any, and a bound on the objective. ``settled`` means that the search finished."""

    held: Held | None
    bound: float
    settled: bool


class Block(NamedTuple):
    """The rows that stand for one kind of constraint, and the good, person or group that each is about."""

    kind: Constraint
    rows: range
    subjects: Counts


class Model(Rows):
    """A 0/1 column for each ``allowed`` pair of person and good, under the instance's constraints.

    By default those are the wanted pairs, and any that a minimum could use. Where the last are too many to offer
    them all, the model is not ``exhaustive``, and proves nothing.
    """

    def __init__(self, instance: Instance, clock: Clock, allowed: Flags | None = None) -> None:
        super().__init__(clock)
        self.instance = instance
        self.check_size(2 * (len(instance.wants) if allowed is None else int(np.count_nonzero(allowed))))
        #: The pairs in the order of their columns, each with its usable value.
        self.pairs, self.exhaustive = offered(instance) if allowed is None else (_valued(instance, allowed), True)
        self.blocks: list[Block] = []
        self.columns(len(self.pairs))
        self._constrain()

    @cached_property
    def allowed(self) -> Flags:
        return self.pairs.flags()

    @cached_property
    def pair(self) -> Counts:
        """The column of each pair, or -1, as a full table."""
        return (
            Pairs(self.pairs.shape, self.pairs.people, self.pairs.goods, np.arange(1, len(self.pairs) + 1)).dense() - 1
        )

    def worth(self, person: int, holder: int | None = None, goods: Iterable[int] | None = None) -> dict[int, int]:
        """What a holder's bundle, or its part among ``goods``, is worth to a person. The default is their own."""
        span = self.pairs.span(person if holder is None else holder)
        held = self.pairs.goods[span]
        values = self.pairs.values[span] if holder is None else self.instance.wants.row(person)[held]
        counted = np.flatnonzero(values if goods is None else values * np.isin(held, list(goods)))
        return dict(zip((counted + span.start).tolist(), values[counted].tolist(), strict=True))

    def total(self) -> dict[int, int]:
        """The sum of everybody's values."""
        return dict(enumerate(self.pairs.values.tolist()))

    def served(self, counted: Flags | None = None) -> range:
        """A column for each person, which can be set only if they hold a pair that counts: by default, a valued one."""
        people = np.arange(len(self.instance.people))
        columns, pairs = self.columns(len(people)), np.flatnonzero(self.pairs.values if counted is None else counted)
        rows, signs = np.append(self.pairs.people[pairs], people), np.repeat([1, -1], [len(pairs), len(people)])
        self.block(rows, np.append(pairs, columns), signs, np.zeros(len(people)), np.full(len(people), np.inf))
        return columns

    def solve(
        self, objective: Objective, seen: Observer | None = None, start: Held | None = None, gap: float = 0
    ) -> Answer:
        """Maximise to within a gap, from an allocation that meets the rows if one is known."""
        found = self.run(objective, self._listener(seen), self._point(start), gap)
        held = self._allocation(found.point)
        settled = self.exhaustive and found.settled and (held is None) == (found.point is None)
        return Answer(held, found.bound if self.exhaustive else math.inf, settled)

    def relax(self, objective: Objective) -> tuple[Held, Floats]:
        """Maximise with goods that can be split. Returns a rounding of that, and what a seat is worth.

        The rounding is legal where the instance is plain.
        """
        found = self.run(objective, integer=False)
        if found.point is None or found.duals is None:
            raise UnsettledError
        instance, held, seats = self.instance, self.instance.nothing(), self.instance.seats.copy()
        parts = found.point[: len(self.pairs)]
        used = np.argsort(-parts, kind="stable")[: (parts > 1e-6).sum()]
        for person, good in zip(self.pairs.people[used].tolist(), self.pairs.goods[used].tolist(), strict=True):
            if seats[good] and instance.allows(person, [*members(held[person]), good]):
                held[person, good] = True
                seats[good] -= 1
        # The first rows are the seats.
        return held, np.maximum(found.duals[: len(seats)], 0)

    def find(self) -> Held | None:
        """Any allocation that meets the rows, or None where it is proved that there is none."""
        answer = self.solve({})
        if answer.held is None and not answer.settled:
            raise UnsettledError
        return answer.held

    def maximise(self, terms: Terms | Wholes, start: Held | None = None, seen: Observer | None = None) -> Held | None:
        """The allocation with exactly the largest sum, or None if none meets the rows. ``start`` is one that does."""
        return self.copy().keep_best(terms, start, seen, keep=False)

    def keep_best(
        self,
        terms: Terms | Wholes,
        start: Held | None = None,
        seen: Observer | None = None,
        *,
        keep: bool = True,
        unlikely: Sequence[int] = (),
    ) -> Held | None:
        """The same, after which the model allows only the allocations that are as good."""
        gains = terms if isinstance(terms, np.ndarray) else np.zeros(max(terms, default=-1) + 1, dtype=object)
        if not isinstance(terms, np.ndarray):
            gains[list(terms)] = list(terms.values())
        point = keep_best(self, gains, self._point(start), self._listener(seen), keep=keep, unlikely=unlikely)
        held = self._allocation(point)
        if not self.exhaustive or (held is None) != (point is None):
            raise UnsettledError
        return held

    def round_off(self, gains: Wholes, seen: Observer) -> None:
        """Tell of an allocation near the linear program's optimum, if one is found, without going on to a proof."""
        if (relaxed := self.run(gains, integer=False)).point is not None:
            seen(self._allocation(rounded(self, gains, relaxed.point)), math.inf)

    def _listener(self, seen: Observer | None) -> Listener | None:
        if seen is None:
            return None
        return lambda point, bound: seen(self._allocation(point), bound if self.exhaustive else math.inf)

    def _point(self, held: Held | None) -> Floats | None:
        """None too for an allocation that uses a pair without a column."""
        if held is None or (point := self.pairs.among(held)).sum() < np.count_nonzero(held):
            return None
        return point.astype(float)

    def _allocation(self, point: Floats | None) -> Held | None:
        if point is None:
            return None
        held = self.pairs.flags(point[: len(self.pairs)] > 0.5)
        return held if self.instance.is_legal(held) else None

    def _add(
        self,
        kind: Constraint,
        subjects: ArrayLike,
        entries: tuple[ArrayLike, ArrayLike, ArrayLike],
        lower: ArrayLike,
        upper: ArrayLike,
    ) -> None:
        count, first = np.size(subjects), len(self.row_lower)
        floors, caps = (np.broadcast_to(np.asarray(side, dtype=float), count) for side in (lower, upper))
        self.block(*entries, floors, caps)
        self.blocks.append(Block(kind, range(first, first + count), np.asarray(subjects, dtype=np.int64)))

    def _constrain(self) -> None:
        instance, pairs = self.instance, self.pairs
        each, people, goods = (np.arange(count) for count in (len(pairs), *pairs.shape))
        owed = instance.least_seats if instance.constrained else np.isin(goods, pairs.goods)
        self._add("seats", goods, (pairs.goods, each, 1), _floor(owed), instance.seats)
        least = _floor(instance.least_loads)
        self._add("loads", people, (pairs.people, each, 1), -np.inf if instance.credits else least, instance.loads)
        if instance.credits:
            sizes = np.array(instance.sizes)[pairs.goods]
            self._add("credits", people, (pairs.people, each, sizes), least, instance.credits.limits)
        if instance.pools:
            columns, pools = self._members(instance.pools)
            limits = [pool.limit for pool in instance.pools]
            self._add("pools", range(len(limits)), (pools, columns, 1), -np.inf, limits)
        if instance.categories:
            columns, kinds = self._members(instance.categories)
            keys, rows = np.unique(kinds * len(people) + pairs.people[columns], return_inverse=True)
            caps = np.array([category.limit for category in instance.categories])[keys // len(people)]
            self._add("categories", keys // len(people), (rows, columns, 1), -np.inf, caps)
        if any(instance.clashes):
            self._forbid_clashes()
        if instance.quorums is not None:
            self._require_quorums(instance.quorums)
        if instance.fixed:
            columns = pairs.find(np.array(instance.fixed) @ [len(goods), 1])
            rows = np.flatnonzero(columns >= 0)
            self._add("fixed", range(len(columns)), (rows, columns[rows], 1), 1, np.inf)

    def _members(self, groups: Sequence[Group]) -> tuple[Counts, Counts]:
        """The column and the group, for each pair whose good is in a group."""
        from scipy.sparse import csr_array

        goods, owners = np.array([(good, at) for at, group in enumerate(groups) for good in group.goods]).T
        table = csr_array((np.ones(len(goods)), (goods, owners)), (len(self.instance.goods), len(groups)))
        found = table[self.pairs.goods].tocoo()
        return found.row.astype(np.int64), found.col.astype(np.int64)

    def _forbid_clashes(self) -> None:
        known: dict[tuple[int, ...], list[list[int]]] = {}
        owners: list[int] = []
        rows: list[int] = []
        columns: list[int] = []
        starts = self.pairs.starts.tolist()
        for person, goods in enumerate(map(tuple, self.pairs.lists(self.pairs.goods))):
            self.clock.tick()
            if self.instance.loads[person] > 1:
                if goods not in known:
                    known[goods] = list(_cliques(goods, self.instance.clashes))
                for clique in known[goods]:
                    rows += [len(owners)] * len(clique)
                    columns += [starts[person] + at for at in clique]
                    owners.append(person)
        self._add("clashes", owners, (rows, columns, 1), -np.inf, 1)

    def _require_quorums(self, quorums: Counts) -> None:
        """A column says whether each good runs. Its holders are then at least its quorum, and otherwise none."""
        goods = np.flatnonzero(quorums > 1)
        runs, each = np.array(self.columns(len(goods)), dtype=np.int64), np.arange(len(goods))
        columns = np.flatnonzero(quorums[self.pairs.goods] > 1)
        rows = goods.searchsorted(self.pairs.goods[columns])
        most = np.minimum(self.instance.seats[goods], np.bincount(rows, minlength=len(goods)))
        for sizes, lower, upper in ((quorums[goods], 0, np.inf), (most, -np.inf, 0)):
            entries = np.append(rows, each), np.append(columns, runs), np.append(np.ones(len(rows)), -sizes)
            self._add("quorums", goods, entries, lower, upper)
        if len(columns) <= _MOST_TIED_TO_QUORUMS:
            # These follow from the rows above, but without them a good that runs by a sliver could be had whole.
            twice, signs = np.tile(np.arange(len(columns)), 2), np.repeat([1, -1], len(columns))
            self._add("quorums", goods[rows], (twice, np.append(columns, runs[rows]), signs), -np.inf, 0)


def offered(instance: Instance) -> tuple[Pairs, bool]:
    """The pairs that an allocation may use, and whether those are all of them."""
    if not instance.has_minimums:
        return instance.wants, True
    allowed, exhaustive = instance.nothing(), True
    if instance.fills_with_any:
        needy, unfilled = np.flatnonzero(instance.least_loads), np.flatnonzero(instance.least_seats)
        people, goods = instance.shape
        exhaustive = len(needy) * goods + len(unfilled) * (people - len(needy)) <= _MOST_FILLERS
        if exhaustive:
            allowed[needy], allowed[:, unfilled] = True, True
        else:
            draw = np.random.default_rng(0)
            spare = np.maximum(instance.seats - np.bincount(instance.wants.goods, minlength=goods) / 2, 0.01)
            allowed[needy[:, None], draw.choice(goods, (len(needy), _FILLERS_EACH), p=spare / spare.sum())] = True
            unfilled = unfilled.repeat(3 * instance.least_seats[unfilled])
            allowed[draw.integers(people, size=len(unfilled)), unfilled] = True
    return _valued(instance, allowed & ~instance.barred | instance.wanted | instance.settled()), exhaustive


def _valued(instance: Instance, allowed: Flags) -> Pairs:
    keys = np.flatnonzero(allowed)
    return Pairs.keyed(instance.shape, keys, instance.wants.at(keys))


def _floor(least: Counts | Flags) -> Floats:
    return np.where(least, least, -np.inf)


def _cliques(goods: Sequence[int], clashes: Sequence[frozenset[int]]) -> Iterator[list[int]]:
    """Sets of these goods that all clash, by position, covering every clash. A row for a set is tighter than pairs."""
    places = {good: at for at, good in enumerate(goods)}
    own = frozenset(goods)
    rivals = {good: others for good in goods if (others := clashes[good] & own)}
    uncovered = {good: set(others) for good, others in rivals.items()}
    for good, left in uncovered.items():
        while left:
            clique, candidates = [good], rivals[good]
            while candidates:
                clique.append(min(candidates & left or candidates))
                candidates &= rivals[clique[-1]]
            for member in clique:
                uncovered[member].difference_update(clique)
            yield sorted(places[member] for member in clique)
