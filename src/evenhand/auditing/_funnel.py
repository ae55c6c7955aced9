"""The audit of several stages: each among those who reached it, and the whole."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand.auditing._as_json import criterion_json
from evenhand.auditing._asked import verdict_settings
from evenhand.auditing._breakdown import Breakdown, GroupResult
from evenhand.auditing._criteria import CriterionName
from evenhand.auditing._display import display_names
from evenhand.auditing._examining import spec_with
from evenhand.auditing._judging import SEVERITY, Criterion, Verdict, worst
from evenhand.auditing._kind_options import FUNNEL, FUNNEL_CRITERIA
from evenhand.auditing._kinds import AuditKind, GroupAudit
from evenhand.auditing._result import Audit, audit_counts
from evenhand.auditing._tally import group_by, group_label
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import several
from evenhand.stats import Integers, Mask, add_up
from evenhand.tables import (
    UNKNOWN,
    CountTable,
    LeftOut,
    Progress,
    Role,
    YesNo,
    count_table,
    fold,
    fold_label,
    heading_words,
    one_choice,
    one_decision_in,
    settled,
    ticked,
)

_LAST = re.compile(r"\b(last|final|f[au]rthest|highest|stopped|outcome|result|son|sonuç|nihai)\b")
#: Cells × stages: 1 for passed, 0 for stopped, or UNKNOWN.
Answers = Integers
#: A few people are stopped and then taken back. A larger share says that the stages are out of order.
_STRAYS = 0.02


@dataclass(frozen=True, eq=False)
class Stage:
    #: None for the whole funnel.
    name: str | None
    #: Of passing, among those who reached it. Its confidence holds for all stages and the whole at once.
    audit: Audit
    #: People who reached it, and have no answer yet.
    waiting: int


@dataclass(frozen=True, eq=False)
class FunnelBreakdown:
    by: tuple[str, ...]
    #: The whole funnel under None, then each stage.
    steps: Mapping[str | None, Breakdown]

    def decisive(self, criterion: CriterionName) -> Breakdown:
        """The step with the worst verdict. A later stage that evens out the total does not excuse an earlier one."""
        return min(self.steps.values(), key=lambda step: SEVERITY.index(step.criteria[criterion].verdict))

    @property
    def criteria(self) -> dict[CriterionName, Criterion]:
        return {name: self.decisive(name).criteria[name] for name in FUNNEL_CRITERIA}

    def held_open_by(self, criterion: CriterionName) -> list[GroupResult]:
        """The tiny groups without which it would be met at every step."""
        unsettled = [(step.groups, step.criteria[criterion]) for step in self.steps.values()]
        unsettled = [(groups, found) for groups, found in unsettled if found.verdict != "met"]
        tiny = [groups[at] for groups, found in unsettled for at in found.held_open_by]
        return tiny if all(found.held_open_by for _, found in unsettled) else []

    def verdict_at(self, stage: str | None) -> Verdict:
        return worst(self.steps[stage].criteria[name].verdict for name in FUNNEL_CRITERIA)

    @property
    def arises_at(self) -> list[str]:
        """The stages that have a clear gap of their own."""
        return [stage for stage in self.steps if stage is not None and self.verdict_at(stage) == "violated"]

    def to_dict(self) -> dict[str, Any]:
        def criterion(step: Breakdown, name: CriterionName) -> dict[str, Any]:
            return criterion_json(step.criteria[name], [list(each.group) for each in step.groups])

        whole, *stages = (
            {
                "stage": stage,
                "verdict": self.verdict_at(stage),
                "groups": [
                    {"group": list(each.group), "n": each.n, "passed": each.rates["favourable"].to_dict()}
                    | {"impact_ratio": each.impact_ratio.to_dict()}
                    for each in step.groups
                ],
                "criteria": {name: criterion(step, name) for name in FUNNEL_CRITERIA},
            }
            for stage, step in self.steps.items()
        )
        criteria = {name: criterion(self.decisive(name), name) for name in FUNNEL_CRITERIA}
        head = {"by": list(self.by), "groups": whole["groups"], "criteria": criteria}
        return head | {"arises_at": self.arises_at, "whole": whole, "stages": stages}


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class FunnelAudit(GroupAudit):
    """A criterion's verdict is its worst, over the stages and the whole."""

    view = "funnel"

    breakdowns: Sequence[FunnelBreakdown]
    whole: Stage
    stages: tuple[Stage, ...]

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group at each stage. The whole funnel's stage is None."""
        return [
            {"by": " × ".join(found.by), "stage": stage, "group": group_label(each.group), "n": each.n}
            | {"passed": each.rates["favourable"].value, "impact_ratio": each.impact_ratio.value}
            for found in self.breakdowns
            for stage, step in found.steps.items()
            for each in step.groups
        ]

    def to_dict(self) -> dict[str, Any]:
        stages = [{"stage": stage.name, "waiting": stage.waiting} for stage in self.stages]
        head = self.json_head("evenhand.funnel/1")
        return head | {"stages": stages, "breakdowns": [found.to_dict() for found in self.breakdowns]}


def run_funnel(data: Any, given: Mapping[str, Any], progress: Progress | None) -> FunnelAudit:
    settings = verdict_settings(given, FUNNEL_CRITERIA)
    roles, statuses = _roles(given)
    table = count_table(data, spec_with(given, roles), needs=["groups"], progress=progress)
    groups = range(len(table.groups))
    names, answers = _by_status(table, statuses) if statuses else _by_column(table)
    notes = settled(_doubts(table, names, answers), insist=table.insisted)
    settings = replace(settings, display_names=display_names(table.split_by(groups), given.get("display_names"), names))

    def stage(name: str | None, reached: Mask, answer: Answers) -> Stage:
        decided = replace(table, decision=(answer == 1).astype(np.int8), decision_column=YesNo(name or names[-1]))
        waiting = table.take(reached & (answer == UNKNOWN))
        account = replace(table.rows, left_out=(*table.rows.left_out, *_undecided(waiting)))
        counts = replace(decided.take(reached & (answer != UNKNOWN)).split_by(groups), rows=account)
        # A stage that everybody passes is a fact, unless nobody fails any, or a filter on the stages saw to it.
        if not table.insisted and (answers.all() or any(key.column in table.filters for key in table.strata)):
            counts = replace(counts, one_decision=one_decision_in(counts.decision, filtered=bool(table.filters)))
        audit = audit_counts(counts, replace(settings, shared_by=len(names) + 1))
        return Stage(name, audit, int(waiting.people.sum()))

    stages = []
    for at, name in enumerate(names):
        if ((reached := _reached(answers, at)) & (answers[:, at] != UNKNOWN)).any():
            stages.append(stage(name, reached, answers[:, at]))
        else:
            notes.append(msg("Nobody has an answer at the stage {stage:q}.", stage=name))
    result = np.where((answers == 0).any(axis=1), 0, answers[:, -1])
    if not (result == 1).any() and (answers[:, -1] == UNKNOWN).all():
        message = msg("Nobody has an answer at the last stage, {stage:q}. Leave it out.", stage=names[-1])
        raise InputError(message, "stage")
    whole = stage(None, np.ones(len(table), bool), result)
    breakdowns = tuple(
        FunnelBreakdown(found.by, {each.name: each.audit.breakdowns[at] for each in (whole, *stages)})
        for at, found in enumerate(whole.audit.breakdowns)
    )
    table = replace(table, notes=(*table.notes, *notes))
    return FunnelAudit(table=table, settings=settings, breakdowns=breakdowns, whole=whole, stages=tuple(stages))


FUNNEL_KIND = AuditKind(FUNNEL, FUNNEL_CRITERIA, run_funnel)


def _undecided(waiting: CountTable) -> list[LeftOut]:
    """People who never hear back may have been refused, so they must not hide a gap."""
    if not len(waiting):
        return []
    by = group_by(waiting, range(len(waiting.groups)))
    sizes = add_up(by.of_cell, waiting.people).astype(int).tolist()
    return [LeftOut("missing_decision", group, size, size) for group, size in zip(by.groups, sizes, strict=True)]


def _roles(given: Mapping[str, Any]) -> tuple[list[Role], tuple[str, ...]]:
    """The columns, and with ``reached`` its values in order."""
    stages = [one_choice(text, "stage") for text in several(given.get("stage"))]
    if not stages and "reached" in given:
        status = one_choice(given["reached"], "reached")
        if len(set(map(fold_label, status.values))) == len(status.values) > 2:
            return [Role(status.column, "reached", "missing_decision")], tuple(text.strip() for text in status.values)
    if "reached" in given or len({fold(choice.column) for choice in stages}) < max(len(stages), 2):
        message = msg(
            "Name two stages or more, each once and in order: a column for each, as in --stage screened --stage hired, "
            "or one column of how far people got, as in --reached status=applied,screened,hired."
        )
        raise InputError(message, "reached" if "reached" in given else "stage")
    return [Role(choice.column, "stage", answer=choice) for choice in stages], ()


def _by_column(table: CountTable) -> tuple[list[str], Answers]:
    codes = table.codes[:, len(table.groups) :].T
    answers = [
        np.array([*(label == "yes" for label in key.labels), UNKNOWN])[code]
        for key, code in zip(table.strata, codes, strict=True)
    ]
    return [key.column for key in table.strata], np.column_stack(answers)


def _by_status(table: CountTable, statuses: Sequence[str]) -> tuple[list[str], Answers]:
    key, order = table.strata[0], {fold_label(status): at for at, status in enumerate(statuses)}
    if others := [label for label in key.labels if fold_label(label) not in order]:
        message = msg(
            "The column {column:q} also holds {values:q}. Give each its place in --reached, or leave those rows out "
            "with --missing.",
            column=key.column,
            values=others,
        )
        raise InputError(message, "reached")
    furthest = np.array([order[fold_label(label)] for label in key.labels])[table.codes[:, -1]]
    settled([*_history(table, furthest), *_running_counts(table, furthest)], insist=table.insisted)
    return list(statuses[1:]), (furthest[:, None] >= np.arange(1, len(statuses))).astype(np.int64)


def _history(table: CountTable, furthest: Answers) -> Iterator[InputError]:
    """In a log of every change of status, whoever has the third status has three rows, and so on."""
    if table.repeats is None:
        return
    rows, persons = (add_up(furthest, table.sums[name]) for name in ("people", "persons"))
    steps = np.flatnonzero(rows)
    rows_each = rows[steps] / persons[steps]
    if (rows_each >= 0.9 * np.arange(1, len(steps) + 1)).all() and rows_each[-1] > 1.25 * rows_each[0]:
        message = msg(
            "People seem to have a row for every step in {column:q}, and the earlier ones would count as refusals. "
            "Keep only each application's last row.",
            column=table.strata[0].column,
        )
        yield InputError(message, "reached")


def _running_counts(table: CountTable, furthest: Answers) -> Iterator[InputError]:
    """A published funnel counts everybody who reached a stage, so its figures never rise. The others' may fall too."""
    column, steps = table.strata[0].column, int(furthest.max()) + 1
    if not table.count_column or table.repeats is not None or _LAST.search(heading_words(column)):
        return
    by = group_by(table, range(len(table.groups)))
    counts = add_up(by.of_cell * steps + furthest, table.people, len(by.groups) * steps).reshape(-1, steps)
    if steps > 1 and (np.diff(counts[:, counts.any(axis=0)]) <= 0).all():
        message = msg(
            "The counts under {column:q} never rise from one stage to the next, so each may include those who got "
            "further, and they would count twice. If so, take the next stage's count from each. If everybody is "
            "counted once, call the column “last stage”.",
            column=column,
        )
        yield InputError(message, "reached")


def _reached(answers: Answers, at: int) -> Mask:
    """Not stopped earlier, and past the stage before. Somebody who passes a later stage has skipped an empty one."""
    through = (answers[:, max(at - 1, 0) :] == 1).any(axis=1) | (at == 0)
    return np.asarray(through & ~(answers[:, :at] == 0).any(axis=1))


def _doubts(table: CountTable, names: Sequence[str], answers: Answers) -> Iterator[InputError]:
    for at, name in enumerate(names):
        here, stopped = answers[_reached(answers, at), at], (answers[:, :at] == 0) & (answers[:, at, None] == 1)
        if (here == UNKNOWN).any() and (here == 1).any() and not (here == 0).any():
            yield ticked(YesNo(name), "stage")
        if (strays := int(table.people[stopped.any(axis=1)].sum())) > _STRAYS * table.people[answers[:, at] == 1].sum():
            message = msg(
                "People who were stopped at {earlier:q} go on to pass {stage:q}: {n} in all. Give the stages in order, "
                "each with the value that means passing, as in --stage COL=VALUE.",
                earlier=names[int((table.people @ stopped).argmax())],
                stage=name,
                n=strays,
            )
            yield InputError(message, "stage")
