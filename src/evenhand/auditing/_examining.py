"""What the audits of amounts, classes and rankings share: their groups, blanks, and what a report may show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

import numpy as np

from evenhand.auditing._as_json import criterion_json
from evenhand.auditing._comparison import Measure
from evenhand.auditing._criteria import CriterionName
from evenhand.auditing._judging import Criterion, Question, answer
from evenhand.auditing._rates import Reason
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Group, Grouping, Kind, Tally, breakdown_keys, group_by, left_out, tally
from evenhand.errors import InputError, looked_up
from evenhand.i18n import msg
from evenhand.options import DECISIONS, READING, Options
from evenhand.stats import Floats, Mask, add_up
from evenhand.tables import CountSpec, CountTable, Role, Rows, settled

Found = TypeVar("Found")


@dataclass(frozen=True)
class Members:
    """Who is in a group."""

    group: Group
    n: int
    #: Below ``n`` only where people have several rows, each of which ``n`` counts.
    persons: int
    #: False for an unknown group, and for one below ``min_group``.
    compared: bool

    def to_dict(self) -> dict[str, Any]:
        return {"group": list(self.group), "n": self.n, "persons": self.persons, "compared": self.compared}


Figures = TypeVar("Figures", bound=Members)


@dataclass(frozen=True, eq=False)
class Examined(Generic[Figures]):
    """One way of splitting people into groups. A criterion names a group by its index in ``groups``."""

    by: tuple[str, ...]
    groups: tuple[Figures, ...]
    criteria: Mapping[CriterionName, Criterion]

    def group(self, *labels: str | None) -> Figures:
        """The group with these labels, one for each column of ``by``."""
        return looked_up(labels, {found.group: found for found in self.groups})

    def held_open_by(self, criterion: CriterionName) -> list[Figures]:
        """The tiny groups without which it would be met."""
        return [self.groups[at] for at in self.criteria[criterion].held_open_by]

    def to_dict(self) -> dict[str, Any]:
        labels = [list(found.group) for found in self.groups]
        return {
            "by": list(self.by),
            "groups": [found.to_dict() for found in self.groups],
            "criteria": {name: criterion_json(found, labels) for name, found in self.criteria.items()},
        }


def spec_with(given: Mapping[str, Any], roles: Iterable[Role]) -> CountSpec:
    return CountSpec.from_options(**Options(DECISIONS, READING).among(given)).with_roles(*roles)


def members(everybody: Tally, min_group: int) -> list[tuple[Group, int, int, bool]]:
    """The fields of each group's `Members`."""
    sizes = (figures.astype(int).tolist() for figures in (everybody.among(Kind.ANY).people, everybody.sizes))
    return list(zip(everybody.groups, *sizes, everybody.compared(min_group).tolist(), strict=True))


def withheld(found: Criterion, reason: Reason) -> Criterion:
    """Open, for a cause that more people would not mend. A violation stands."""
    unsettled = found.verdict == "inconclusive" and not found.reason
    return replace(found.reaching(), reason=reason) if found.verdict == "met" or unsettled else found


def refuse_one_decision(table: CountTable | Rows) -> None:
    """For a command that has no verdict to withhold."""
    if table.one_decision == "one_decision_kept":
        message = msg("--where keeps only people with the same decision. Keep everybody who was decided on.")
        settled([InputError(message, "where")], insist=False)
    if table.one_decision:
        message = msg(
            "Everybody in the table has the same decision, so the refused, or the approved, seem to be missing. Give "
            "everybody who was decided on."
        )
        settled([InputError(message, "insist")], insist=False)


def refuse_a_filter_on(column: str, table: CountTable) -> None:
    """Among those who got the same amount or place, every group fares alike."""
    if column in table.filters and "filtered" in table.rows.by_reason():
        message = msg(
            "--where keeps only some values of {column:q}, which is what is judged, so it would not show who is kept "
            "from them. Keep every value.",
            column=column,
        )
        settled([InputError(message, "where")], insist=table.insisted)


def blanks_differ(table: CountTable, grouping: Grouping, settings: AuditSettings, own: Reason) -> Reason | None:
    """Why to withhold a verdict, if some group clearly loses more rows: ``own`` if to an empty class, amount or rank.

    An empty cell may be a face that was not found, a bonus that was not paid, or somebody who was not shown.
    """
    blank = {group: sizes.sum() for group, sizes in left_out(table, grouping).items()}
    if not blank:
        return None
    filled = dict(zip(grouping.groups, add_up(grouping.of_cell, table.people), strict=True))
    groups = list(filled | blank)
    kept, lost = (np.array([sizes.get(group, 0) for group in groups], float) for sizes in (filled, blank))
    known, people = np.array([None not in group for group in groups]), kept + lost
    if kept_unevenly(kept, people, known, settings):
        sizes = table.rows.by_reason()
        commonest = max((reason for reason in sizes if reason != "filtered"), key=sizes.__getitem__)
        return own if commonest in ("missing_decision", "missing_number") else "left_out"
    compared = np.flatnonzero(known & (people >= settings.min_group))
    if known.all() or not len(compared):
        return None
    # People of unknown group, beyond the blanks that everybody has, may all be the smallest group's.
    excess = lost[~known].sum() - people[~known].sum() * lost[known].sum() / people[known].sum()
    people[compared[people[compared].argmin()]] += max(excess, 0)
    return "left_out" if kept_unevenly(kept, people, known, settings) else None


def kept_unevenly(kept: Floats, people: Floats, among: Mask, settings: AuditSettings) -> bool:
    """Whether the share of its people that some group keeps is clearly below another's, by more than the tolerance."""
    question = Question("ratio", [Measure("selection", kept, people, people)], [None] * len(people))
    chosen = among & (people >= settings.min_group)
    return answer(question, chosen, 1 - settings.exact_tolerance, settings).verdict == "violated"


def whole_and_shown(
    table: CountTable, least: int, break_down: Callable[[Mask, Sequence[int]], Found]
) -> tuple[tuple[Found, ...], tuple[Found, ...]]:
    """Every breakdown of all cells, then without the combinations of groups that have under ``least`` people.

    Those people are then in no figure at all, so no subtraction gives theirs back.
    """
    finest = group_by(table, range(len(table.groups)))
    enough = (tally(table, finest).sizes >= least)[finest.of_cell]

    def of(cells: Mask) -> tuple[Found, ...]:
        return tuple(break_down(cells, positions) for positions in breakdown_keys(table) if cells.any())

    whole = of(np.ones(len(table), bool))
    return whole, whole if enough.all() else of(enough)
