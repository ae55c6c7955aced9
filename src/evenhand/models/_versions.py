"""Two versions of a model on the same people: who gains, who loses, and whether each gap grew."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from evenhand.auditing import (
    CRITERIA,
    SLOTS,
    AuditSettings,
    Criterion,
    CriterionName,
    Estimate,
    Gate,
    Group,
    Reason,
    Sums,
    Tally,
    Verdict,
    criteria_judged,
    decision_criterion,
    gate_of,
    judge,
    rate_kinds,
    slot_of,
    worst,
)
from evenhand.errors import InputError
from evenhand.explaining import Source
from evenhand.i18n import Message, msg
from evenhand.models._answered import reading
from evenhand.models._both import Both, read_both
from evenhand.models._options import COMPARE
from evenhand.options import TABLE, ByColumn, Column, Columns, YesNoColumn, several, takes
from evenhand.result import Result, as_json
from evenhand.stats import Floats, divide, growth_of_gap, paired_gap
from evenhand.tables import UNKNOWN, Category, Direction

_MOST_GROUPS = 40
#: Every kind of person, by the old decision, the new one, and the outcome: no, yes or unknown.
_OLD, _NEW, _OUTCOME = np.indices((2, 2, 3)).reshape(3, -1)


@dataclass(frozen=True)
class GroupShift:
    group: Group
    people: int
    #: The shares who get the favourable decision.
    before: float
    after: float
    gained: int
    lost: int
    change: Estimate


@dataclass(frozen=True)
class GapShift:
    """One criterion's widest gap, or lowest ratio. It is met if it is no worse than before."""

    verdict: Verdict
    before: float | None
    after: float | None
    #: How much the gap grew, or the ratio fell.
    worse_by: Estimate
    #: The fewest people that one of its rates rests on, or that moved a rate of outcomes.
    fewest: int = 0


@dataclass(frozen=True)
class BreakdownShift:
    by: tuple[str, ...]
    groups: tuple[GroupShift, ...]
    criteria: Mapping[CriterionName, GapShift]


@dataclass(frozen=True, kw_only=True)
class Versions(Result):
    """One breakdown for each group column, then one for their intersection."""

    view = "versions"

    breakdowns: tuple[BreakdownShift, ...]
    direction: Direction
    #: How the old version's decision was read, and the new one's.
    readings: tuple[Message, Message]
    margin: float
    confidence: float
    exact: bool
    require: tuple[CriterionName, ...]
    source: Source

    def verdict(self, criterion: CriterionName) -> Verdict:
        """Whether a criterion is no worse than before, in every breakdown."""
        return worst(found.criteria[criterion].verdict for found in self.breakdowns)

    @property
    def gate(self) -> Gate | None:
        return gate_of(map(self.verdict, self.require))

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {"by": " × ".join(found.by), "group": " · ".join(label or "" for label in one.group), "n": one.people}
            | {"before": one.before, "after": one.after, "gained": one.gained, "lost": one.lost}
            | {"change": one.change.value, "low": one.change.low, "high": one.change.high}
            for found in self.breakdowns
            for one in found.groups
        ]

    def to_dict(self) -> dict[str, Any]:

        return {
            "format": "evenhand.compare/1",
            "direction": self.direction,
            "margin": self.margin,
            "confidence": self.confidence,
            "exact": self.exact,
            **self.source.to_dict(),
            "breakdowns": [
                {
                    "by": list(found.by),
                    "groups": [as_json(one, people="n") for one in found.groups],
                    "criteria": as_json(found.criteria),
                }
                for found in self.breakdowns
            ],
            "require": list(self.require),
            "gate": self.gate,
        }


@takes(COMPARE)
def compare(
    data: Any = None,
    *,
    before: Any,
    before_at: float | None = None,
    require: str | Sequence[str] = (),
    margin: float = 0.02,
    exact: bool = False,
    confidence: float = 0.95,
    min_group: int = 1,
    id: Any = None,
    groups: Columns | None = None,
    approved: YesNoColumn | None = None,
    flagged: YesNoColumn | None = None,
    score: Column | None = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    outcome: YesNoColumn | None = None,
    count: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    real_outcomes: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Versions:
    """Compare a new version's decisions with the old one's, on the same people.

    The new version is named as for `evenhand.audit`. The intervals allow for the same people being in both, so they
    are far narrower than those of two audits. "No worse" is not "fair": a wide gap that stays as it was passes.

    Parameters
    ----------
    data
        A file or frame with a row for each person, and a column for each version.

    Returns
    -------
    Versions

    Examples
    --------
    >>> table = {"sex": list("FFMM"), "old": [1, 0, 1, 0], "new": [0, 0, 1, 0], "n": [50, 50, 50, 50]}
    >>> found = compare(table, groups="sex", approved="new", before="old", count="n")
    >>> found.verdict("demographic_parity"), found.breakdowns[0].groups[0].lost
    ('violated', 50)
    """
    options = TABLE.without("id").among(locals())
    required = tuple(map(decision_criterion, several(require)))
    both = read_both(data, before, before_at, id, options)
    names = criteria_judged(required, of_score=False)
    names = [name for name in names if name in required or both.has_outcome or CRITERIA[name].needs == "decision"]
    judging = _Judging(both, names, AuditSettings(confidence=confidence, min_group=min_group), margin, exact)
    positions = tuple(range(len(both.new.groups)))
    return Versions(
        breakdowns=tuple(map(judging.breakdown, [(at,) for at in positions] + [positions] * (len(positions) > 1))),
        direction=both.new.direction,
        readings=(reading(both.old, both.specs[0]), reading(both.new, both.specs[1])),
        margin=margin,
        confidence=confidence,
        exact=exact,
        require=required,
        source=both.source,
    )


@dataclass(frozen=True, eq=False)
class _Judging:
    both: Both
    names: Sequence[CriterionName]
    settings: AuditSettings
    margin: float
    exact: bool

    def breakdown(self, positions: tuple[int, ...]) -> BreakdownShift:
        both, by = self.both, tuple(self.both.new.groups[at].column for at in positions)
        groups, of_row = Category.combined([both.new.groups[at] for at in positions])
        kinds = both.decisions[0].astype(np.intp) * SLOTS + slot_of(both.decisions[1], both.outcome)
        people = (
            np.bincount(of_row * len(_OLD) + kinds, both.people, len(groups) * len(_OLD))
            .astype(float)
            .reshape(len(groups), -1)
        )
        slots = (people @ np.eye(SLOTS)[slot_of(own, _OUTCOME)] for own in (_OLD, _NEW))
        tallies = [Tally.of_slots(groups, Sums(own, own, own), both.new.direction, both.has_outcome) for own in slots]
        alike = both.old.one_decision or both.new.one_decision
        tallies = [
            replace(tally, one_decision=None if self.exact and alike == "one_decision" else alike) for tally in tallies
        ]
        compared = tallies[0].compared(self.settings.min_group)
        if compared.sum() > _MOST_GROUPS:
            message = msg(
                "{name:q} has {n} groups, and at most {most} can be compared. Leave out the small ones with "
                "--min-group.",
                name=" × ".join(by),
                n=int(compared.sum()),
                most=_MOST_GROUPS,
            )
            raise InputError(message, "min_group")
        old, new = (judge(tally, self.settings, names=self.names, advise=False) for tally in tallies)
        criteria = {name: self._gap(name, people[compared], old[name], new[name]) for name in self.names}
        unknown = people[[None in group for group in groups]].sum(axis=0)
        # People of unknown group could be anybody's, and an empty decision is often a refusal, or no flag.
        doubts: list[tuple[Reason, Floats]] = [("unknown_group", np.vstack([people[compared], unknown]))]
        doubts += [("left_out", self._with_lone(positions, groups, people, blank)) for blank in (0, 1) if both.lone]
        for rows, decided in ((both.old, _OLD), (both.new, _NEW)):
            if rows.outcomes_doubted:
                doubts.append(("outcomes_doubted", self._with_ordinary_refused(people[compared], decided)))
        for name, (reason, counts) in product(self.names, doubts):
            found = criteria[name]
            if found.verdict == "met" and self._growth(name, counts)[1] > self.margin:
                criteria[name] = replace(found, verdict="inconclusive", worse_by=replace(found.worse_by, reason=reason))
        return BreakdownShift(by, tuple(map(self._group, groups, people)), criteria)

    def _with_ordinary_refused(self, people: Floats, decided: Any) -> Floats:
        """The counts, as if those whom one version refuses had fared as the refused ordinarily do."""
        slot, direction = slot_of(decided, _OUTCOME), self.both.new.direction
        own = people @ np.eye(SLOTS)[slot]
        tally = Tally.of_slots(((),) * len(own), Sums(own, own, own), direction, has_outcome=True)
        moved = np.nan_to_num(divide(own - tally.with_ordinary_refused().people.reshape(own.shape), own)).clip(0)
        leaving = people * moved[:, slot]
        # Each kind's neighbour has the same decisions and the other outcome.
        return np.asarray(people - leaving + leaving[:, np.arange(len(slot)) + np.array([1, -1, 0])[_OUTCOME]])

    def _with_lone(self, positions: Sequence[int], groups: Sequence[Group], people: Floats, blank: int) -> Floats:
        """The compared groups' counts, as if each version had given one decision to all whom it left undecided."""
        counts = dict(zip(groups, people.copy(), strict=True))
        for lone in self.both.lone:
            old, new = (blank if decision == UNKNOWN else decision for decision in lone.decisions)
            own = counts.setdefault(tuple(lone.group[at] for at in positions), np.zeros(len(_OLD)))
            own[old * SLOTS + slot_of(np.array(new), np.array(lone.outcome))] += lone.people
        return np.array(
            [own for group, own in counts.items() if None not in group and own.sum() >= self.settings.min_group]
        )

    def _group(self, group: Group, people: Floats) -> GroupShift:
        old, new = (own != (self.both.new.direction == "flag") for own in (_OLD, _NEW))
        size, gained, lost = people.sum(), people[new & ~old].sum(), people[old & ~new].sum()
        change = paired_gap(float(gained - lost), float(gained + lost), float(size), self.settings.alpha)
        shares = float(people[old].sum() / size), float(people[new].sum() / size)
        return GroupShift(
            group, int(size), *shares, int(gained), int(lost), Estimate(*(change[:1] * 3 if self.exact else change))
        )

    def _growth(self, name: CriterionName, people: Floats) -> tuple[float, float, float]:
        """NaN where a group lacks the rate."""
        direction, definition = self.both.new.direction, CRITERIA[name]
        occurs = np.isin(_OUTCOME, _OUTCOME[people.any(axis=0)])
        slots = np.array(
            [[kind.slots for kind in rate_kinds(rate, direction)] for rate in definition.compared(direction)]
        )
        hits, among = (
            np.array([slots[:, side, slot_of(own, _OUTCOME)[occurs]] for own in (_OLD, _NEW)], float) for side in (0, 1)
        )
        if not (among @ people[:, occurs].T).all():
            return np.nan, np.nan, np.nan
        value, low, high = map(
            float, growth_of_gap(people[:, occurs], hits, among, self.settings.alpha, is_ratio=definition.is_ratio)
        )
        # Versions that agree on every single person are one version, as far as these people can tell.
        return (
            (value, value, value)
            if self.exact or (self.both.decisions[0] == self.both.decisions[1]).all()
            else (value, low, high)
        )

    def _gap(self, name: CriterionName, people: Floats, old: Criterion, new: Criterion) -> GapShift:
        for found in (old, new):
            if found.value is None or found.lacking or found.reason not in (None, "unknown_group"):
                return GapShift(
                    "undefined", None, None, Estimate(reason=found.reason or next(iter(found.lacking.values())))
                )
        value, low, high = self._growth(name, people)
        edge = self.margin + 1e-12
        verdict: Verdict = "violated" if low > edge else "met" if high <= edge else "inconclusive"
        bases = (
            rate_kinds(rate, self.both.new.direction)[1].slots
            for rate in CRITERIA[name].compared(self.both.new.direction)
        )
        fewest = min((people @ base[slot_of(own, _OUTCOME)]).min() for base in bases for own in (_OLD, _NEW))
        if CRITERIA[name].needs != "decision":
            moved = people[:, (_OLD != _NEW) & (_OUTCOME < 2)].sum(axis=1)
            fewest = moved.min(where=moved > 0, initial=fewest)
        return GapShift(verdict, old.value, new.value, Estimate(value, low, high), int(fewest))
