"""A count table summed to one breakdown: groups × decision × outcome."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Flag, auto
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing._repeats import effective_size, paired, share_size
from evenhand.stats import Floats, Indices, Mask, divide
from evenhand.tables import UNKNOWN, CountTable, Direction, OneDecision, one_decision_in

#: A label for each column of the breakdown; None where the value is missing.
Group = tuple[str | None, ...]


def group_label(group: Group) -> str | None:
    """A group as one cell of a frame. None if any of its labels is unknown."""
    return None if None in group else " · ".join(map(str, group))


@dataclass(frozen=True, eq=False)
class Grouping:
    """The groups that some key columns make, in display order with unknown ones last, and each cell's group."""

    by: tuple[str, ...]
    groups: tuple[Group, ...]
    of_cell: Indices

    def sum(self, values: NDArray[np.number], slot: NDArray[Any], slots: int) -> Floats:
        """Add up a value of each cell, into an array of groups × slots."""
        sums = np.bincount(self.of_cell * slots + slot, values.astype(float), len(self.groups) * slots)
        return np.asarray(sums, dtype=float).reshape(-1, slots)


def breakdown_keys(table: CountTable) -> list[tuple[int, ...]]:
    """The key positions of every breakdown: each group column alone, then their intersection."""
    positions = tuple(range(len(table.groups)))
    return [(position,) for position in positions] + ([positions] if len(positions) > 1 else [])


def group_by(table: CountTable, positions: Sequence[int]) -> Grouping:
    """Group cells by the keys at these positions among the table's groups and strata."""
    keys = [table.keys[position] for position in positions]
    codes = table.codes[:, positions]
    of_cell = (codes == UNKNOWN).any(axis=1).astype(np.intp)
    first = np.zeros(1, dtype=np.intp)
    for key, column in zip(keys, codes.T, strict=True):
        choices = len(key.labels) + 1
        _, first, of_cell = np.unique(of_cell * choices + column % choices, return_index=True, return_inverse=True)
    groups = tuple(
        tuple(None if code == UNKNOWN else key.labels[code] for key, code in zip(keys, row, strict=True))
        for row in codes[first].tolist()
    )
    return Grouping(tuple(key.column for key in keys), groups, of_cell)


class Kind(Flag):
    """Kinds of people, by their decision and outcome. Join them with ``|``."""

    TN = auto()
    FN = auto()
    NEGATIVE_UNKNOWN = auto()
    FP = auto()
    TP = auto()
    POSITIVE_UNKNOWN = auto()

    NEGATIVE = TN | FN | NEGATIVE_UNKNOWN
    POSITIVE = FP | TP | POSITIVE_UNKNOWN
    KNOWN = TN | FN | FP | TP
    ANY = NEGATIVE | POSITIVE

    @property
    def slots(self) -> Mask:
        """Which of a group's six slots hold these people."""
        return (self.value >> np.arange(SLOTS) & 1).astype(bool)


SLOTS = 6
#: How many times better the odds of the favoured are than those of the refused, at an AUC of about 0.75.
_ORDINARY_ODDS = 5


def slot_of(decision: NDArray[Any], outcome: NDArray[Any] | None) -> Indices:
    """Where each person is counted, among a group's six slots."""
    return decision.astype(np.intp) * 3 + (2 if outcome is None else outcome.astype(np.intp) % 3)


class Sums(NamedTuple):
    """A figure for each group."""

    people: Floats
    weight: Floats
    weight_squared: Floats


@dataclass(frozen=True, eq=False)
class Tally:
    """Arrays of groups × decision (0, 1) × outcome (0, 1, unknown). Others read them through `among`."""

    groups: tuple[Group, ...]
    people: Floats
    weight: Floats
    weight_squared: Floats
    direction: Direction
    has_outcome: bool
    #: Some known outcomes were set aside, as saying nothing of the others who got the same decision.
    blinded: bool = False
    #: Where people have several rows: `paired` by slot, and how many people each group has.
    pairs: Floats | None = None
    persons: Floats | None = None
    #: Each group's people who were left out for an empty cell: by slot, and then those whose decision is unknown.
    left_out: Mapping[Group, Floats] = field(default_factory=dict)
    #: Whether the outcome is surely the right way round, as it is for a user who insists.
    vouched_for: bool = True
    #: As in a `CountTable`.
    one_decision: OneDecision | None = None
    #: Whether the outcomes of the refused look filled in.
    outcomes_doubted: bool = False

    @classmethod
    def of_slots(cls, groups: tuple[Group, ...], sums: Sums, direction: Direction, has_outcome: bool) -> Self:
        """From sums of groups × `slot_of`."""
        people, weight, squared = (np.reshape(values, (-1, 2, 3)) for values in sums)
        return cls(groups, people, weight, squared, direction, has_outcome)

    @classmethod
    def of_rows(
        cls,
        groups: tuple[Group, ...],
        group: NDArray[Any],
        slot: Indices,
        weight: Floats,
        direction: Direction,
    ) -> Self:
        """From each person's group, `slot_of` and weight."""
        sums = (np.bincount(group * SLOTS + slot, weight**power, SLOTS * len(groups)) for power in (0, 1, 2))
        return cls.of_slots(groups, Sums(*(values.astype(float) for values in sums)), direction, has_outcome=True)

    @classmethod
    def stacked(cls, tallies: Sequence[Self]) -> Self:
        """The groups of several tallies, one after another."""
        people, weight, squared = (
            np.concatenate(arrays) for arrays in zip(*(one._sums for one in tallies), strict=True)
        )
        groups = tuple(group for one in tallies for group in one.groups)
        whole = replace(tallies[0], groups=groups, people=people, weight=weight, weight_squared=squared, left_out={})
        if whole.pairs is None:
            return whole
        pairs = np.concatenate([one.pairs for one in tallies if one.pairs is not None])
        return replace(whole, pairs=pairs, persons=np.concatenate([one.sizes for one in tallies]))

    @property
    def _sums(self) -> Sums:
        return Sums(self.people, self.weight, self.weight_squared)

    def among(self, kind: Kind) -> Sums:
        """Each group's sums over some kinds of people. Σw² is as large as if a person's rows always agreed."""
        slots = kind.slots
        people, weight, squared = (values.reshape(-1, SLOTS) @ slots for values in self._sums)
        return Sums(people, weight, squared if self.pairs is None else squared + self.pairs @ slots @ slots)

    def size(self, counted: Kind, among: Kind) -> Floats:
        """The effective sample size behind each group's share of ``counted``."""
        if self.pairs is None:
            return effective_size(*self.among(among)[1:])
        sides = np.column_stack([(among & ~counted).slots, counted.slots]).astype(float)
        weight, squared = (values.reshape(-1, SLOTS) @ sides for values in self._sums[1:])
        return share_size(weight, squared, sides.T @ self.pairs @ sides)

    def without_outcomes(self, sides: Mask) -> Self:
        """With the outcomes unknown on some sides, which are groups × (negative decision, positive decision)."""
        if not sides.any():
            return self
        people, weight, squared = (
            np.where(sides[..., None], values.sum(axis=2, keepdims=True) * [0, 0, 1], values) for values in self._sums
        )
        slots = np.arange(SLOTS)
        moves = np.eye(SLOTS)[np.where(sides.repeat(3, axis=1), slots // 3 * 3 + 2, slots)]
        pairs = None if self.pairs is None else moves.swapaxes(1, 2) @ self.pairs @ moves
        return replace(self, people=people, weight=weight, weight_squared=squared, blinded=True, pairs=pairs)

    def with_ordinary_refused(self) -> Self:
        """As if the refused fared as well as under an ordinary model, where fewer are recorded to."""
        # Turned so that index 1 is the favourable decision, and the favourable outcome.
        turn = np.s_[:, ::-1, [1, 0, 2]] if self.direction == "flag" else np.s_[:, :, [0, 1, 2]]
        sums = np.array([values[turn] for values in self._sums])
        (bad, good), (mistaken, served) = sums[1, :, :, :2].transpose(1, 2, 0)
        expected = (bad + good) * divide(served, served + _ORDINARY_ODDS * mistaken)
        moved = sums[:, :, 0, 0] * np.nan_to_num(divide(expected - good, bad)).clip(0)
        sums[:, :, 0, :2] += moved[..., None] * [-1, 1]
        return self.of_slots(self.groups, Sums(*(values[turn] for values in sums)), self.direction, self.has_outcome)

    def with_left_out(self, decision: int | None) -> Self:
        """With those who were left out, at their group's usual weight.

        Those with no decision all get this one, and outcomes like their group's. With None they stay out.
        """
        groups = tuple(dict.fromkeys([*self.groups, *self.left_out]))
        absent = np.zeros((len(groups) - len(self.groups), 2, 3))
        sums = np.array([np.concatenate([values, absent]) for values in self._sums])
        like = sums.sum(axis=2)
        like[:, like[0].sum(axis=1) == 0, 2] = 1
        like /= like[0].sum(axis=1, keepdims=True)
        more = np.array([self.left_out.get(group, np.zeros(SLOTS + 1)) for group in groups])
        sums += like.sum(axis=2)[..., None, None] * more[:, :SLOTS].reshape(-1, 2, 3)
        if decision is not None:
            sums[:, :, decision] += more[:, SLOTS:] * like
        return self.of_slots(groups, Sums(*sums), self.direction, self.has_outcome)

    @property
    def sizes(self) -> Floats:
        """How many different people each group has."""
        return np.asarray(self.people.sum(axis=(1, 2))) if self.persons is None else self.persons

    def compared(self, min_group: int) -> Mask:
        """Which groups the criteria compare: those that are known and large enough."""
        return np.asarray((self.sizes >= min_group) & [None not in group for group in self.groups], dtype=bool)


def tally(table: CountTable, grouping: Grouping) -> Tally:
    slot = slot_of(table.decision, table.outcome)
    sums = Sums(*(grouping.sum(table.sums[name], slot, SLOTS) for name in Sums._fields))
    return _tally(table, grouping, sums, table.decision, left_out(table, grouping, as_decided=True))


def _tally(
    table: CountTable, grouping: Grouping, sums: Sums, decision: NDArray[Any], absent: Mapping[Group, Floats]
) -> Tally:
    found = Tally.of_slots(grouping.groups, sums, table.direction, table.outcome_column is not None)
    found = replace(found, left_out=absent, vouched_for=table.insisted, outcomes_doubted=table.outcomes_doubted)
    found = replace(found, one_decision=table.one_decision)
    if table.repeats is None:
        return found
    # Someone whose rows are in two groups is a part of a person in each.
    persons = np.ceil(np.bincount(grouping.of_cell, table.sums["persons"]).round(6))
    pairs = paired(table, grouping.of_cell, slot_of(decision, table.outcome), SLOTS)
    return replace(found, pairs=pairs, persons=persons)


def left_out(table: CountTable, grouping: Grouping, *, as_decided: bool = False) -> dict[Group, Floats]:
    """`Tally.left_out`, for every reason but the user's filter. Nobody, for a user who insists on the table as it is.

    Only ``as_decided`` do they keep the decisions that they got, which another threshold would change.
    """
    columns = [key.column for key in table.groups]
    if table.insisted or not set(grouping.by) <= set(columns):
        return {}
    people = defaultdict[Group, Floats](lambda: np.zeros(SLOTS + 1))
    for left in table.rows.left_out:
        if left.reason != "filtered" and len(left.group) == len(columns):
            decided = left.decided if as_decided and left.decided else (0,) * SLOTS
            # A row with no count is taken to be of the usual size.
            each = max(table.people.sum() / table.rows.used, 1) if left.reason == "missing_count" else 1
            group = tuple(left.group[columns.index(column)] for column in grouping.by)
            people[group] += each * np.array([*decided, left.size - sum(decided)])
    # A lone row of a group that nobody else is in is usually a footnote.
    counted = set(grouping.groups) if people else set()
    return {group: sizes for group, sizes in people.items() if sizes.sum() > (group not in counted)}


def tallies_at(table: CountTable, grouping: Grouping, cuts: Indices) -> list[Tally]:
    """The tally that a threshold at the lower edge of each of these bins would give."""
    slot = (np.searchsorted(cuts, table.bin, side="right") - 1).clip(0) * 3 + table.outcome % 3

    def sides(name: str) -> Floats:
        """Thresholds × groups × decision × outcome. Each side has its own sum, so that an empty one is exactly 0."""
        between = grouping.sum(table.sums[name], slot, 3 * len(cuts)).reshape(-1, len(cuts), 3).swapaxes(0, 1)
        below = np.concatenate([np.zeros_like(between[:1]), np.cumsum(between[:-1], axis=0)])
        above = np.cumsum(between[::-1], axis=0)[::-1]
        return np.stack([above, below] if table.below else [below, above], axis=2)

    absent = left_out(table, grouping)
    found = []
    for cut, *sums in zip(cuts, *map(sides, Sums._fields), strict=True):
        decision = (table.bin >= cut) != table.below
        alike = (
            None if table.insisted else table.one_decision or one_decision_in(decision, filtered=bool(table.filters))
        )
        found.append(replace(_tally(table, grouping, Sums(*sums), decision, absent), one_decision=alike))
    return found
