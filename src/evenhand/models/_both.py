"""Reading two versions' decisions from one table. Each gets every check that an audit's decision does."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing import Group
from evenhand.errors import InputError
from evenhand.explaining import Source
from evenhand.i18n import msg
from evenhand.models._answered import everybody
from evenhand.options import DECIDING
from evenhand.stats import Floats
from evenhand.tables import UNKNOWN, CountSpec, Rows, fold, rereadable


class Lone(NamedTuple):
    """People whom only one version decided on, so that the other's decision is UNKNOWN, or who have no count."""

    group: Group
    decisions: tuple[int, int]
    outcome: int
    people: float


@dataclass(frozen=True, eq=False)
class Both:
    """The people whom both versions decided on."""

    specs: tuple[CountSpec, CountSpec]
    old: Rows
    new: Rows
    decisions: tuple[NDArray[np.int8], NDArray[np.int8]]
    outcome: NDArray[np.int8] | None
    people: Floats
    source: Source
    #: Nobody, for a user who insists on the table as it is.
    lone: tuple[Lone, ...]

    @property
    def has_outcome(self) -> bool:
        return self.outcome is not None


def read_both(data: Any, before: Any, before_at: float | None, id: str | None, options: Mapping[str, Any]) -> Both:
    given = {**options, "id": id}
    new = CountSpec.from_options(**given)
    new.require_groups()
    new.require_decision()
    how = next(name for name in DECIDING if given.get(name) is not None)
    if new.decision and before_at is not None:
        raise InputError(msg("--before-at needs both versions as scores: name the new one with --score."), "before_at")
    swapped = (
        {how: before, "score": None}
        if new.decision
        else {"score": before, how: given[how] if before_at is None else before_at}
    )
    old = CountSpec.from_options(**given | swapped)
    if old.decision and new.decision and not old.decision.values:
        old = replace(old, decision=replace(old.decision, values=new.decision.values))
    if (old.decision, old.score, old.threshold) == (new.decision, None if new.decision else new.score, new.threshold):
        raise InputError(msg("--before names the new version's own column. Name the old version's."), "before")
    # Each reading takes the values that mean no in its own columns.
    specs = tuple(
        replace(own, negative=tuple(no for no in own.negative if not _is_only_in(no.column, other, own)))
        for own, other in ((old, new), (new, old))
    )
    with rereadable(data) as source:
        earlier, people = (everybody(source, spec, [id] if id else []) for spec in specs)
    first, second = earlier.rows, people.rows
    absent = (*_lone(first, second, is_old=True), *_lone(second, first, is_old=False), *_uncounted(first, second))
    lone = () if new.insist else absent
    people.notes += [note for note in first.notes if note not in second.notes]
    people.keep(np.isin(second.positions, first.positions), msg("not decided by both versions"))
    if people.rows.count is not None:
        people.keep(people.rows.count > 0, msg("no count"))
    if id:
        people.keep_one_row_each(people.rows.texts[id])
    if not len(people.rows):
        raise InputError(msg("Nobody has a decision from both versions. Put both in the same row."), "before")
    first, second = first.take(np.searchsorted(first.positions, people.rows.positions)), people.rows
    assert first.decision is not None
    assert second.decision is not None
    # An outcome that either reading finds was never seen is unknown.
    outcome = None if first.outcome is None or second.outcome is None else np.minimum(first.outcome, second.outcome)
    counts = second.people.astype(float)
    source = replace(people.source(), examined=int(counts.sum()))
    return Both((old, new), first, second, (first.decision, second.decision), outcome, counts, source, lone)


def _lone(own: Rows, other: Rows, *, is_old: bool) -> Iterator[Lone]:
    rows = own.take(np.flatnonzero(~np.isin(own.positions, other.positions)))
    assert rows.decision is not None
    outcomes = np.full(len(rows), UNKNOWN) if rows.outcome is None else rows.outcome
    cells = np.column_stack([*(column.codes for column in rows.groups), rows.decision, outcomes])
    kinds, of_row = np.unique(cells, axis=0, return_inverse=True)
    for (*codes, decision, outcome), people in zip(
        kinds.tolist(), np.bincount(of_row.ravel(), rows.count), strict=True
    ):
        group = tuple((*column.labels, None)[code] for column, code in zip(rows.groups, codes, strict=True))
        yield Lone(group, (decision, UNKNOWN) if is_old else (UNKNOWN, decision), outcome, float(people))


def _uncounted(old: Rows, new: Rows) -> Iterator[Lone]:
    """Rows with no count, at the usual size. Only each version's totals are known, so as few as can be changed."""
    before, after = (
        {left.group: left.decided for left in rows.account.left_out if left.reason == "missing_count" and left.decided}
        for rows in (old, new)
    )
    for group in filter(after.__contains__, before):
        unpaired = np.reshape([before[group], after[group]], (2, 2, 3))
        for was, now in ((0, 0), (1, 1), (0, 1), (1, 0)):
            paired = np.minimum(unpaired[0, was], unpaired[1, now])
            unpaired[[0, 1], [was, now]] -= paired
            for outcome, rows in zip((0, 1, UNKNOWN), paired.tolist(), strict=True):
                yield Lone(group, (was, now), outcome, rows * float(new.people.mean()))


def _is_only_in(column: str, spec: CountSpec, other: CountSpec) -> bool:
    own, others = (fold(one.decision.column) if one.decision else "" for one in (spec, other))
    return fold(column) == own != others
