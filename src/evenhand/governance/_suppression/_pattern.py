"""Which figures to withhold, so that the rest do not give a small count back."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, get_args

import numpy as np

from evenhand.auditing import Group
from evenhand.errors import InputError
from evenhand.governance._cells import Cells, Counts
from evenhand.governance._suppression._boxes import Label, boxed_in, is_small
from evenhand.i18n import msg
from evenhand.stats import Mask

#: How much of a group is published.
Level = Literal["nothing", "decisions", "everything"]

#: A group with less than this share of the people may be set aside.
RARE = 0.05
#: A choice is given up if it publishes less than this share of what the other would.
_WORTH_KEEPING = 0.75


@dataclass(frozen=True)
class Column:
    """What is withheld of one group column."""

    name: str
    #: Labels whose people are left out of every figure, totals included.
    set_aside: frozenset[Label]
    #: Labels with no figure at all, and further labels with no figure on outcomes.
    hidden: frozenset[Label]
    outcomes_hidden: frozenset[Label]

    @property
    def touched(self) -> frozenset[Label]:
        return self.set_aside | self.hidden | self.outcomes_hidden


@dataclass(frozen=True)
class Pattern:
    columns: tuple[Column, ...]
    #: The cells of the intersection that are withheld, beside those with a label that its column withholds.
    combinations: frozenset[Group]
    #: False if even the totals hold a small count of outcomes, so that none is published.
    outcomes: bool
    #: Whether anybody's group is unknown.
    unknowns: bool
    #: Whether the split at the median is withheld from every group.
    scoring_withheld: bool = False

    @property
    def sets_aside(self) -> bool:
        return any(column.set_aside for column in self.columns)

    @property
    def withholds(self) -> bool:
        return not self.outcomes or bool(self.combinations) or any(column.touched for column in self.columns)

    def counts(self, group: Group) -> bool:
        """Whether a finest group's people are in the published totals."""
        return not any(label in column.set_aside for column, label in zip(self.columns, group, strict=True))

    def level(self, positions: Sequence[int], group: Group) -> Level:
        """How much is published of a group in the breakdown by the columns at these positions."""
        pairs = [(self.columns[at], label) for at, label in zip(positions, group, strict=True)]
        if any(label in column.hidden or label in column.set_aside for column, label in pairs):
            return "nothing"
        no_outcomes = any(label in column.outcomes_hidden for column, label in pairs)
        if len(pairs) > 1 and (no_outcomes or group in self.combinations):
            return "nothing"
        return "decisions" if no_outcomes or not self.outcomes else "everything"

    def lacks(self, positions: Sequence[int], *, unknown: bool = False) -> bool:
        """Whether a breakdown may lack a known group, or with ``unknown`` a group that has a missing label."""
        if len(positions) == 1:
            column = self.columns[positions[0]]
            return any((label is None) == unknown for label in column.hidden | column.set_aside)
        touched = [label for column in self.columns for label in column.touched]
        if unknown:
            return self.unknowns and (bool(touched) or any(None in group for group in self.combinations))
        return any(label is not None for label in touched) or any(None not in group for group in self.combinations)


def choose_pattern(cells: Cells, least: int, *, set_aside: bool) -> Pattern:
    """Choose what to withhold, so that each published count is 0 or at least ``least``.

    Guarantee: for every count that is withheld and not 0, some table with the same published counts and totals has
    ``least`` people or more there. So arithmetic cannot even show that it is small.

    In each column, labels with a small count are pooled with others until the pool has none. A reader can work out
    the pool's counts, but any of its labels could hold them all. In the intersection, each small cell is withheld
    with a box of others (see `boxed_in`). The intersection never shows decisions without outcomes, since a table with
    three known margins can be pinned down.

    With ``set_aside``, rare groups may instead be left out of every total. The choice is greedy, so it may
    withhold more than it must.
    """
    unsplit = _choose(cells.unsplit(), least, set_aside)
    if cells.median is None:
        return unsplit
    # A few people between the threshold and the median are a small count too. If they would cost much of what is
    # published, the scoring rates go instead.
    with suppress(InputError):
        split = _choose(cells, least, set_aside)
        if _people_shown(split, cells) >= _WORTH_KEEPING * _people_shown(unsplit, cells):
            return split
    return replace(unsplit, scoring_withheld=True)


def _people_shown(pattern: Pattern, cells: Cells) -> int:
    """How much is published: each person counts once for their decision and once for their outcome, in each column."""
    return sum(
        get_args(Level).index(pattern.level([at], group)) * int(people.sum())
        for at in range(len(cells.columns))
        for group, people in cells.summed([at]).items()
    )


def _choose(cells: Cells, least: int, set_aside: bool) -> Pattern:
    positions = range(len(cells.columns))
    aside = [_worth_setting_aside(cells, at, least) if set_aside else frozenset() for at in positions]
    pattern = _without(cells, aside, least)
    # A rare pool has a small count beside most labels of another column, and can take the intersection with it.
    for at in positions if set_aside and len(positions) > 1 else ():
        pool = pattern.columns[at].hidden
        if 0 < cells.where([group[at] in pool for group in cells.groups]).people.sum() < RARE * cells.people.sum():
            aside = [column.set_aside for column in pattern.columns]
            aside[at] |= pool
            with suppress(InputError):
                more = _without(cells, aside, least)
                if _people_crossed(pattern, cells) < _WORTH_KEEPING * _people_crossed(more, cells):
                    pattern = more
    return pattern


def _people_crossed(pattern: Pattern, cells: Cells) -> int:
    """The people whose cell of the intersection is published."""
    everything = range(len(cells.columns))
    return int(cells.where([pattern.level(everything, group) != "nothing" for group in cells.groups]).people.sum())


def _without(cells: Cells, aside: Sequence[frozenset[Label]], least: int) -> Pattern:
    """The pattern once these labels of each column are set aside."""
    cells = cells.where([not any(map(frozenset.__contains__, aside, group)) for group in cells.groups])
    if not cells.groups or is_small(_decisions(cells.people).sum(axis=0), least).any():
        raise _too_few(least)
    everything = cells.people.reshape(len(cells.groups), -1)
    outcomes = not is_small(everything.sum(axis=0), least).any()

    pools = []
    for at in range(len(cells.columns)):
        labels, people = _by_label(cells, at)
        hidden = pooled_labels(_decisions(people), least, np.zeros(len(labels), bool), named=True)
        if hidden.any() and people[hidden].sum() < least + hidden.sum() - 1:
            raise _too_few(least)
        pooled = pooled_labels(people.reshape(len(labels), -1), least, hidden, named=False) if outcomes else hidden
        pools.append([frozenset(labels[index] for index in np.flatnonzero(mask)) for mask in (hidden, pooled)])

    columns = zip(cells.columns, aside, pools, strict=True)
    counts = everything if outcomes else _decisions(cells.people)
    return Pattern(
        tuple(Column(name, apart, hidden, pooled - hidden) for name, apart, (hidden, pooled) in columns),
        boxed_in(cells.groups, counts, [pooled for _, pooled in pools], least),
        outcomes,
        unknowns=any(None in labels for labels in (*cells.groups, *aside)),
    )


def _too_few(least: int) -> InputError:
    return InputError(
        msg(
            "Nothing can be published: even the totals hold a count below {n}. Pool more data, or lower --suppress.",
            n=least,
        ),
        "suppress",
    )


def _decisions(people: Counts) -> Counts:
    return np.asarray(people.sum(axis=3)).reshape(len(people), -1)


def _by_label(cells: Cells, at: int) -> tuple[list[Label], Counts]:
    sums = cells.summed([at])
    return [label for (label,) in sums], np.array(list(sums.values()))


def _worth_setting_aside(cells: Cells, at: int, least: int) -> frozenset[Label]:
    """Rare groups, where pooling them would leave nothing to compare: two people of unknown sex would hide women."""
    labels, people = _by_label(cells, at)
    sizes = people.sum(axis=(1, 2, 3))
    rare, known = sizes < max(least, RARE * sizes.sum()), np.array([label is not None for label in labels])
    for counts in (people.reshape(len(labels), -1), _decisions(people)):
        small = np.asarray(is_small(counts, least).any(axis=1))
        pooled = pooled_labels(counts, least, small, named=True)
        if (known & ~pooled).sum() < 2 <= (known & ~small).sum() and not (small & ~rare).any():
            return frozenset(labels[index] for index in np.flatnonzero(small))
    return frozenset()


def pooled_labels(counts: Counts, least: int, start: Mask, *, named: bool) -> Mask:
    """The labels that have a small count, and the smallest others that leave their sum without one.

    A label that is ``named`` holds somebody, so the pool needs a spare person for each label but one.
    """
    pooled, sizes = start | is_small(counts, least).any(axis=1), counts.sum(axis=1)
    while pooled.any():
        total = counts[pooled].sum(axis=0)
        short = is_small(total, least)
        cramped = named and total.sum() < least + pooled.sum() - 1
        helpful = np.flatnonzero(~pooled & (counts[:, short].any(axis=1) if short.any() else cramped))
        if not len(helpful):
            break
        pooled[helpful[sizes[helpful].argmin()]] = True
    return pooled
