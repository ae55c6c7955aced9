"""An audit that is fit to publish.

Nothing is blanked out afterwards. The audit is computed again from the counts that may be published, so no rate,
interval, test, chart or sentence can depend on any other. Only the verdicts of the gate come from the whole table.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand.auditing import (
    Audit,
    Breakdown,
    Criterion,
    CriterionName,
    Group,
    GroupResult,
    Rate,
    Verdict,
    audit_counts,
    break_down,
    breakdown_keys,
    group_by,
)
from evenhand.governance._cells import Cells
from evenhand.governance._suppression._boxes import Label, is_small
from evenhand.governance._suppression._pattern import Pattern, choose_pattern
from evenhand.tables import UNKNOWN, CountTable, LeftOutReason, RowAccount, YesNo

_DECISION_RATES = ("selection", "favourable")


@dataclass(frozen=True)
class Suppression:
    """What a published audit withholds."""

    least: int
    pattern: Pattern
    #: The verdict on each required criterion, from everyone.
    required: Mapping[CriterionName, Verdict]
    #: What was asked for, and is withheld altogether.
    outcome: YesNo | None
    scores: bool
    strata: tuple[str, ...]
    rows: bool
    #: People who were left out, by reason. None where they are too few.
    left_out: Mapping[LeftOutReason, int | None]
    #: Each group column's labels in display order, with the unknown one last.
    order: Sequence[Sequence[Label]]

    @property
    def withholds(self) -> bool:
        """Whether any finding rests on less than the whole table."""
        return self.pattern.withholds or self.scores

    def labels(self, at: int, part: str) -> list[Label]:
        """One of a `Column`'s sets of labels, in display order."""
        return [label for label in self.order[at] if label in getattr(self.pattern.columns[at], part)]

    @property
    def combinations(self) -> list[Group]:
        """The pattern's, in display order."""
        ranks = [{label: rank for rank, label in enumerate(labels)} for labels in self.order]
        return sorted(self.pattern.combinations, key=lambda group: list(map(dict.__getitem__, ranks, group)))

    def to_dict(self) -> dict[str, Any]:
        parts = {"set_aside": "set_aside", "withheld": "hidden", "outcomes_withheld": "outcomes_hidden"}
        whole = {"outcomes": self.outcome, "scores": self.scores, "strata": self.strata, "rows": self.rows}
        whole["scoring_rates"] = self.pattern.scoring_withheld
        return {
            "least": self.least,
            "withheld": [name for name, withheld in whole.items() if withheld],
            "columns": [
                {"column": column.name} | {key: self.labels(at, part) for key, part in parts.items()}
                for at, column in enumerate(self.pattern.columns)
            ],
            "combinations": [list(group) for group in self.combinations],
            "people_left_out": dict(self.left_out),
        }


def publish(audit: Audit, cells: Cells, least: int) -> tuple[Audit, Suppression]:
    """The audit without any count below ``least``, and the record of what it withholds."""
    shown, record = _published(audit, choose_pattern(cells, least, set_aside=True), least)
    unexplained = any(verdict == "violated" != shown.verdict(name) for name, verdict in record.required.items())
    if unexplained and any(column.set_aside - {None} for column in record.pattern.columns):
        # The verdict would point at a group that is known to be tiny, and few of its counts could explain it.
        return _published(audit, choose_pattern(cells, least, set_aside=False), least)
    return shown, record


def _published(audit: Audit, pattern: Pattern, least: int) -> tuple[Audit, Suppression]:
    whole, groups = audit.table, range(len(audit.table.groups))
    # Scores and strata split groups further, so they are kept only where that makes no count small.
    scores = bool(whole.bins and whole.bins.exact) and _is_safe(whole, pattern, least, groups, scores=True)
    strata = _is_safe(whole, pattern, least, range(whole.codes.shape[1]), scores=scores)
    left_out = whole.rows.by_reason("people")
    # Where a row stands for many people, the number of rows says how many cells are filled.
    rows = not (whole.count_column or pattern.sets_aside or any(left.people < least for left in whole.rows.left_out))
    record = Suppression(
        least=least,
        pattern=pattern,
        required={name: audit.verdict(name) for name in audit.settings.require},
        outcome=None if pattern.outcomes else whole.outcome_column,
        scores=whole.bins is not None and not scores,
        strata=() if strata else tuple(key.column for key in whole.strata),
        rows=not rows,
        left_out={reason: None if people < least else people for reason, people in sorted(left_out.items())},
        order=[(*key.labels, None) for key in whole.groups],
    )

    table = _coarsened(whole, pattern, scores=scores, strata=strata)
    # Notes quote rare spellings and line numbers, and so may the values that were read as yes and no.
    decision, outcome = (
        replace(column, yes=(), no=()) if column and not column.side_by_side else column
        for column in (table.decision_column, table.outcome_column)
    )
    table = replace(table, decision_column=decision, outcome_column=outcome)
    table = replace(table, notes=(), rows=whole.rows if rows else RowAccount(0, 0))
    if scores:
        return audit_counts(table, audit.settings), record
    breakdowns = tuple(_breakdown(table, positions, audit, record) for positions in breakdown_keys(table))
    totals = replace(table, codes=np.full_like(table.codes, UNKNOWN)).regrouped() if pattern.withholds else table
    return Audit(totals, audit.settings, breakdowns, None), record


def _is_safe(table: CountTable, pattern: Pattern, least: int, positions: Sequence[int], *, scores: bool) -> bool:
    if pattern.withholds:
        return False
    return not is_small((table if scores else table.without_scores()).split_by(positions).people, least).any()


def _coarsened(table: CountTable, pattern: Pattern, *, scores: bool, strata: bool) -> CountTable:
    """The table without the people who are set aside, and without the splits that are withheld from all groups."""
    grouping = group_by(table, range(len(table.groups)))
    table = table.take(np.array([pattern.counts(group) for group in grouping.groups])[grouping.of_cell])
    if not scores:
        table = table.without_scores()
    if not pattern.outcomes:
        table = replace(table, outcome_column=None, outcome=np.full_like(table.outcome, UNKNOWN))
    return table.split_by(range(len(table.keys if strata else table.groups)))


def _breakdown(table: CountTable, positions: Sequence[int], audit: Audit, record: Suppression) -> Breakdown:
    pattern, grouping = record.pattern, group_by(table, positions)
    levels = {group: pattern.level(positions, group) for group in grouping.groups}
    of_cell = np.array(list(levels.values()))[grouping.of_cell]
    if (of_cell == "nothing").all():
        criteria = dict.fromkeys(audit.criteria, Criterion("undefined", reason="withheld"))
        return Breakdown(grouping.by, (), None, criteria, None, None, ())

    shown = table.without_outcomes(of_cell != "everything").take(of_cell != "nothing").regrouped()
    found = break_down(shown, positions, None, audit.settings)
    partial = pattern.lacks(positions)
    blind = {index for index, group in enumerate(found.groups) if levels[group.group] == "decisions"}
    # The ranges over unknown people need every one of them.
    ranges = not (pattern.sets_aside or pattern.lacks(positions, unknown=True))
    return replace(
        found,
        groups=tuple(shown_part(group, index in blind, ranges) for index, group in enumerate(found.groups)),
        criteria={name: _criterion(each, blind, partial, record) for name, each in found.criteria.items()},
        representation=() if partial else found.representation,
    )


def shown_part(group: GroupResult, blind: bool, ranges: bool) -> GroupResult:
    if blind:
        rates = {
            name: rate if name in _DECISION_RATES else Rate(reason="withheld") for name, rate in group.rates.items()
        }
        group = replace(group, counts=None, unknown_outcomes=None, rates=rates)
    return group if ranges else replace(group, ratio_range=None)


def _criterion(found: Criterion, blind: set[int], partial: bool, record: Suppression) -> Criterion:
    """A criterion among the groups shown. A withheld group could have any rate, so while there is one it is not met."""
    found = replace(found, lacking={at: "withheld" if at in blind else why for at, why in found.lacking.items()})
    if found.verdict == "undefined":
        causes = {"no_outcome": record.outcome, "no_score": record.scores, "no_known_outcomes": blind}
        return replace(found, reason="withheld") if causes.get(found.reason or "", partial) else found
    return replace(found.left_open(), reason="withheld") if partial else found
