"""Deciding people's cases by a policy."""

import os
from array import array
from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple

import numpy as np

from evenhand.auditing import MIN_SHOWN
from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.i18n import Message, msg
from evenhand.mitigation._curves import is_random
from evenhand.mitigation._draws import FIRST_RECIPE, draws, have_three_decimals, without_decimals
from evenhand.mitigation._labels import combined, group_name
from evenhand.mitigation._options import APPLY_POLICY
from evenhand.mitigation._policy import Group, Policy, Rule
from evenhand.options import TABLE, Column, takes
from evenhand.result import Result, as_json, frame_of
from evenhand.stats import Floats, Integers
from evenhand.tables import (
    UNKNOWN,
    CountSpec,
    Progress,
    Rows,
    check_ids_whole,
    clean,
    fold,
    fold_label,
    fold_value,
    is_at_cut,
    marks_nothing,
    read_rows,
    rewriting,
    settled,
    twins,
)

if TYPE_CHECKING:
    import pandas

#: What to do about a person whom the policy cannot decide: stop, use today's threshold, or leave the cells blank.
Otherwise = Literal["stop", "today", "blank"]
#: Rows enough to tell an id from a label.
_GLANCE = 20_000
#: So many rows are not all of new groups by chance.
_MANY = 20
#: Rows for each value, past which a column is no id. A few files that each number their own rows stay below it.
_SHARED = 5


class Decided(NamedTuple):
    """For each row, the chance of the positive decision, and the decision as 1 or 0. NaN where left blank."""

    probability: Floats
    decision: Floats

    def to_frame(self) -> "pandas.DataFrame":
        """The two columns, in the order of the rows that were decided."""
        return frame_of(self._asdict())


@dataclass(frozen=True)
class AppliedGroup:
    """``group`` is None for the people who have no group, or one that the policy does not know. Each row counts."""

    group: Group | None
    people: int
    positive: int
    random: int
    blank: int


@dataclass(frozen=True, kw_only=True)
class Applied(Result):
    """What became of the rows that a policy was applied to."""

    view: ClassVar[str] = "mitigation.applied"

    policy: Policy
    columns: tuple[str, str]
    groups: tuple[AppliedGroup, ...]
    #: The groups in which too few different people were decided for a report to give figures, and how many.
    few: Mapping[Group | None, int]
    #: Rows decided by lot whose id an earlier such row has too, and which so share its draw.
    repeated_ids: int
    #: The same, outside the groups of ``few``.
    repeated_ids_shown: int
    notes: tuple[Message, ...]

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group, with how its people were decided."""
        return [row | {"group": row["group"] and group_name(row["group"])} for row in self.to_dict()["groups"]]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.apply/1",
            "rows": sum(group.people for group in self.groups),
            "columns": list(self.columns),
            "direction": self.policy.direction,
            "groups": [as_json(group, people="n") for group in self.groups],
            "repeated_ids": self.repeated_ids,
            "notes": [str(note) for note in self.notes],
        }


@takes(APPLY_POLICY.without("out", "prefix"))
def decide(
    policy: Policy | PathLike,
    data: Any,
    *,
    id: Column,
    otherwise: Otherwise = "stop",
    insist: bool = False,
    missing: Any = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Decided:
    """Decide every row of a frame or file, as `apply_policy` would, and return the two new columns.

    Parameters
    ----------
    policy
        The ``policy`` of `fit_policy`'s result, or its file.
    data
        A path, several paths, a frame or a mapping of arrays, with the policy's group and score columns.

    Returns
    -------
    Decided
        Each row's ``probability`` of the positive decision, and its ``decision``.

    Examples
    --------
    >>> from evenhand.mitigation import fit_policy
    >>> people = {"id": list("abcdefgh"), "sex": list("FFFFMMMM")}
    >>> people |= {"points": [1, 2, 3, 4, 3, 4, 5, 6], "paid": [0, 0, 1, 1] * 2}
    >>> columns = {"groups": "sex", "score": "points", "approve_at": 4, "outcome": "paid"}
    >>> policy = fit_policy(people, **columns, criterion="demographic_parity", in_sample=True).policy
    >>> decide(policy, {"id": ["x", "y"], "sex": ["F", "M"], "points": [3, 3]}, id="id").decision.tolist()
    [1.0, 0.0]
    """
    options = TABLE.without("id", "insist").among(locals())
    policy, id = _opened(policy), str(id)
    rows = read_rows(data, _spec(policy, id, options), texts=[id], keep_missing=True)
    ids = np.array([*rows.texts[id].labels, ""], dtype=object)[rows.texts[id].codes]
    decider = _Decider(policy, id, otherwise, insist=insist)
    decided = decider.decide(rows, ids.tolist())
    if not insist:
        decider.check()
    return decided


@takes(APPLY_POLICY)
def apply_policy(
    policy: Policy | PathLike,
    data: Any,
    *,
    id: Column,
    out: PathLike,
    prefix: str = "",
    otherwise: Otherwise = "stop",
    insist: bool = False,
    progress: Progress | None = None,
    missing: Any = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Applied:
    """Copy a table to ``out`` with the columns ``probability`` and ``decision`` added.

    A person's decision depends on their group, score and id alone, so the rows are decided a batch at a time.

    Parameters
    ----------
    policy
        The ``policy`` of `fit_policy`'s result, or its file.
    data
        A path, several paths, a frame or a mapping of arrays, with the policy's group and score columns.
    progress
        Is told the share of the data that has been decided.

    Returns
    -------
    Applied
        How many people of each group were decided, and how.

    Examples
    --------
    >>> import tempfile
    >>> from evenhand.mitigation import fit_policy
    >>> people = {"id": list("abcdefgh"), "sex": list("FFFFMMMM")}
    >>> people |= {"points": [1, 2, 3, 4, 3, 4, 5, 6], "paid": [0, 0, 1, 1] * 2}
    >>> columns = {"groups": "sex", "score": "points", "approve_at": 4, "outcome": "paid"}
    >>> policy = fit_policy(people, **columns, criterion="demographic_parity", in_sample=True).policy
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     applied = apply_policy(policy, people, id="id", out=f"{folder}/decided.csv")
    >>> [group.positive for group in applied.groups]
    [2, 2]
    """
    options = TABLE.without("id", "insist").among(locals())
    policy, id = _opened(policy), str(id)
    spec, columns = _spec(policy, id, options), (f"{prefix}probability", f"{prefix}decision")
    no_id = {fold(marker) for marker in spec.missing_of(id)}
    decider = _Decider(policy, id, otherwise, insist=insist)
    with rewriting(data, spec, progress=progress) as table, table.writer(out, columns) as write:
        for batch in table.stream(progress):
            ids = ["" if no_id and fold(text) in no_id else clean(text) for text in batch.texts(id)]
            write(batch, *decider.decide(batch.rows, ids))
        if not insist:
            decider.check()
    return Applied(
        policy=policy,
        columns=columns,
        groups=decider.groups(),
        few=decider.few(),
        repeated_ids=decider.repeated_ids(),
        repeated_ids_shown=decider.repeated_ids(without=decider.few()),
        notes=table.notes,
    )


def _opened(policy: object) -> Policy:
    if isinstance(policy, str | os.PathLike):
        return Policy.load(policy)
    if not isinstance(policy, Policy):
        raise InputError(msg("Give a policy, as in fit_policy(…).policy, or the name of its file."), "policy")
    return policy


def _spec(policy: Policy, id_column: str, options: Mapping[str, Any]) -> CountSpec:
    if fold(id_column) in map(fold, (*policy.group_columns, policy.score_column)):
        raise InputError(msg("--id must name a column that tells people apart, not the group or the score."), "id")
    # As strata, the groups escape the check for too few people in each, which a small batch would fail.
    return CountSpec.from_options(strata=policy.group_columns, bands=policy.bands, score=policy.score_column, **options)


def _at_steps(scores: Floats, rule: Rule) -> Floats:
    """The policy may have been fitted on 32-bit scores and these not, or the other way round."""
    for step in rule.steps[1:]:
        scores = np.where(is_at_cut(scores, step.start), step.start, scores)
    return scores


class _Decider:
    """Decides batches of rows, and keeps count of what it decided."""

    def __init__(self, policy: Policy, id_column: str, otherwise: Otherwise, *, insist: bool) -> None:
        self._insist = insist
        self._policy, self._id_column, self._otherwise = policy, id_column, otherwise
        #: The figures of an `AppliedGroup` for each group of the policy, then for those who have no rule.
        self._counts = {group: np.zeros(4, dtype=np.int64) for group in (*policy.rules, None)}
        #: Only as many of the decided as show that a group is no handful.
        self._ids = {group: set[str]() for group in self._counts}
        self._draws = {group: array("d") for group in self._counts}
        self._scale = policy.scale_check()
        #: The id and the group of some early rows.
        self._first: list[tuple[str, Group | None]] = []
        self._has_decimals: bool | None = None
        self._unruled = set[Group]()

    def decide(self, rows: Rows, ids: Sequence[str]) -> Decided:
        self._refuse_empty_cells(rows, ids)
        check_ids_whole(ids, self._id_column)
        if self._has_decimals is None:
            self._has_decimals = self._policy.draw != FIRST_RECIPE and have_three_decimals(ids, self._id_column)
        ids = list(map(without_decimals, ids)) if self._has_decimals else ids
        assert rows.score is not None
        self._scale.add(rows.score)
        chance, decision = np.full((2, len(rows)), np.nan)
        room = _GLANCE - len(self._first)
        for group, members in self._members(rows):
            self._first += [(ids[row], group) for row in members[members < room].tolist()]
            if group is not None or self._otherwise == "today":
                rule = Rule.at(self._policy.today, self._policy.below) if group is None else self._policy.rules[group]
                scored = members[~np.isnan(rows.score[members])]
                chance[scored] = decision[scored] = rule.probability(_at_steps(rows.score[scored], rule))
            by_lot = members[is_random(chance[members])]
            drawn = draws((ids[row] for row in by_lot.tolist()), self._policy.seed, self._policy.draw)
            decision[by_lot] = drawn < chance[by_lot]
            self._draws[group].frombytes(drawn.tobytes())
            decided = decision[members]
            self._counts[group] += len(members), (decided == 1).sum(), len(by_lot), np.isnan(decided).sum()
            for row in members[~np.isnan(decided)]:
                if len(self._ids[group]) >= MIN_SHOWN.default:
                    break
                self._ids[group].add(fold_value(ids[row]))
        return Decided(chance, decision)

    def check(self) -> None:
        """Refuse scores on another scale, and a lot drawn by a column such as the branch, which no promise survives."""
        self._scale.refuse_another_scale()
        groups_of = Counter(id for id, _ in set(self._first))
        mixed = sum(groups > 1 for groups in groups_of.values())
        if 2 * mixed > len(groups_of) and len(self._first) > _SHARED * len(groups_of) and self.repeated_ids():
            message = msg(
                "The column {column:q} does not tell people apart: most of its values are in several groups. People "
                "with one value would all win or all lose the lot. Name a column of ids with --id.",
                column=self._id_column,
            )
            settled([InputError(message, "id")], insist=False)

    def groups(self) -> tuple[AppliedGroup, ...]:
        return tuple(AppliedGroup(group, *counts.tolist()) for group, counts in self._counts.items() if counts[0])

    def few(self) -> dict[Group | None, int]:
        return {group: len(ids) for group, ids in self._ids.items() if 0 < len(ids) < MIN_SHOWN.default}

    def repeated_ids(self, without: Container[Group | None] = ()) -> int:
        drawn = np.concatenate([[], *(own for group, own in self._draws.items() if group not in without)])
        drawn.sort()
        return int(np.count_nonzero(drawn[1:] == drawn[:-1]))

    def _members(self, rows: Rows) -> Iterator[tuple[Group | None, Integers]]:
        """Each group that is present, as the policy spells it or None if it has no rule, and its rows."""
        groups, of_row = combined([(column.labels, column.codes) for column in rows.strata])
        by_group = np.split(np.argsort(of_row, kind="stable"), np.cumsum(np.bincount(of_row))[:-1])
        for written, members in zip(groups, by_group, strict=True):
            group = self._policy.group_named(written)
            if group is None:
                self._refuse_respelled(written, groups, len(rows))
            if group is None and self._otherwise == "stop":
                problem = msg(
                    "{problem} Its first row: {place}. Fit a policy that includes it, or say what such people get "
                    "with --otherwise today or --otherwise blank.",
                    problem=self._policy.unseen(written),
                    place=rows.place(int(members[0])),
                )
                raise InputError(problem, "otherwise")
            yield group, members

    def _refuse_respelled(self, written: Group, present: Sequence[Group], rows: int) -> None:
        """With --otherwise, a group that has a rule under another spelling would go without it."""
        if self._insist or written in self._unruled or None in written:
            return
        self._unruled.add(written)
        for at, (column, label) in enumerate(zip(self._policy.group_columns, written, strict=True)):
            known, own = ({str(group[at]) for group in groups if group[at]} for groups in (self._policy.rules, present))
            alike = {one for pair in twins([known, own]) if label in pair for one in pair} & (known - own)
            # As True and False are WAHR and FALSCH.
            is_translated = (
                rows >= _MANY
                and len(own) == len(known) > 1
                and set(map(fold_label, own)).isdisjoint(map(fold_label, known))
            )
            if alike or is_translated:
                problem = msg(
                    "The column {column:q} has {value:q} where the policy has {known:or}. Spell the groups as the "
                    "policy does.",
                    column=column,
                    value=label,
                    known=sorted(alike or known),
                )
                settled([InputError(problem)], insist=False)

    def _refuse_empty_cells(self, rows: Rows, ids: Sequence[str]) -> None:
        assert rows.score is not None
        empties = [(column.column, column.codes == UNKNOWN) for column in rows.strata]
        for column, empty in [*empties, (self._policy.score_column, np.isnan(rows.score))]:
            if self._otherwise == "stop" and empty.any():
                problem = msg(
                    "A person cannot be decided, because a cell is empty: {place}. "
                    "Fill in such cells, or use --otherwise blank to leave those people undecided.",
                    place=rows.place(int(empty.argmax()), column),
                )
                raise InputError(problem, "otherwise")
        # Whoever has NULL for an id would share one lot with all the others who have.
        nameless = (row for row, text in enumerate(ids) if not text or (not text[-1].isdigit() and marks_nothing(text)))
        if (row := next(nameless, None)) is not None:
            problem = msg(
                "An id is empty: {place}. Every person needs one, so that their decision is stable.",
                place=rows.place(row, self._id_column),
            )
            raise InputError(problem, "id")
