"""An audit with its plan, provenance, profiles and suppression."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from evenhand.auditing import Audit, CriterionName, Group, Verdict, worst
from evenhand.governance._plans import PERSONAL_COLUMNS, QUESTIONS, Plan
from evenhand.governance._profiles import Checklist, Law144
from evenhand.governance._provenance import Provenance
from evenhand.governance._suppression import Suppression
from evenhand.result import as_json
from evenhand.tables import RowAccount


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Governed:
    """What a plan adds to an audit of any kind."""

    plan: Plan | None
    #: Why each personal column is needed, or None where nobody has said. Every group column is one.
    personal_columns: Mapping[str, str | None]
    provenance: Provenance
    checklists: tuple[Checklist, ...] = ()

    @property
    def answers(self) -> Mapping[str, str]:
        return self.plan.answers if self.plan else {}

    @property
    def open_items(self) -> list[str]:
        """The unanswered questions that every plan should answer, or that a chosen profile asks."""
        asked = {name for checklist in self.checklists for checked in checklist.items for name in checked.unanswered}
        if self.plan:
            asked |= {name for name, question in QUESTIONS.items() if question.essential}
        done = answered(self.answers, self.personal_columns)
        return [name for name in QUESTIONS if name in asked and name not in done]

    def plan_json(self) -> dict[str, Any]:
        answers = {name: self.answers.get(name) for name in QUESTIONS if name != PERSONAL_COLUMNS}
        return {
            "plan": self.plan and {"answers": answers, PERSONAL_COLUMNS: dict(self.personal_columns)},
            "open_items": self.open_items,
            "provenance": as_json(self.provenance),
        }


@dataclass(frozen=True)
class ScoringGap:
    """Under Local Law 144, a group that is on the good side of the median score too seldom beside another."""

    by: tuple[str, ...]
    verdict: Verdict
    group: Group
    against: Group


@dataclass(frozen=True, eq=False, repr=False)
class GovernedAudit(Audit, Governed):
    """Under suppression, ``table`` and ``breakdowns`` hold only what may be published."""

    view = "governance"

    law144: Law144 | None
    suppression: Suppression | None
    #: For a tool that scores and decides. They count towards four-fifths, and are from everyone.
    scoring_gaps: tuple[ScoringGap, ...] = ()

    @property
    def rows(self) -> RowAccount | None:
        return None if self.suppression and self.suppression.rows else self.table.rows

    @property
    def scores_only(self) -> bool:
        return bool(self.law144 and self.law144.scores_only)

    def verdict(self, criterion: CriterionName) -> Verdict:
        """A criterion's worst verdict. That of a required one is from everyone, whatever is withheld."""
        required = self.suppression.required if self.suppression else {}
        own = required.get(criterion) or super().verdict(criterion)
        return worst([own, *(gap.verdict for gap in self.scoring_gaps if criterion == "four_fifths")])

    def to_dict(self) -> dict[str, Any]:
        document = super().to_dict()
        if withheld := self.suppression:
            if withheld.rows:
                document["rows"] = dict.fromkeys(document["rows"])
            if outcome := withheld.outcome:
                document["settings"]["outcome"] = {"column": outcome.column, "values": list(outcome.values)}
            document["settings"]["control"] += withheld.strata
        gaps = [{"by": list(gap.by), "verdict": gap.verdict} for gap in self.scoring_gaps]
        return (
            document
            | self.plan_json()
            | {
                "profiles": [checklist.to_dict() for checklist in self.checklists],
                "ll144": self.law144 and self.law144.to_dict() | {"scoring_gaps": gaps},
                "suppression": withheld and withheld.to_dict(),
            }
        )


def answered(answers: Mapping[str, str], personal_columns: Mapping[str, str | None]) -> set[str]:
    """The questions that have an answer."""
    return set(answers) | ({PERSONAL_COLUMNS} if all(personal_columns.values()) else set())
