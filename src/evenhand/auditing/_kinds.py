"""What every kind of audit has in common: of decisions, amounts, classes or rankings."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from evenhand.auditing._as_json import rows_json
from evenhand.auditing._criteria import CriterionName
from evenhand.auditing._judging import Criterion, Gate, Verdict, gate_of, worst
from evenhand.auditing._options import JUDGING
from evenhand.auditing._request import Request
from evenhand.auditing._settings import AuditSettings
from evenhand.errors import looked_up
from evenhand.options import Options
from evenhand.result import Result
from evenhand.tables import CountTable, Progress

B = TypeVar("B", bound=Any)


@dataclass(frozen=True)
class AuditKind:
    #: What a plan can set. Each has an example, and none is required, since a plan may give it.
    options: Options
    criteria: Collection[CriterionName]
    #: From a table and the options that were given to the result.
    run: Callable[[Any, Mapping[str, Any], Progress | None], Any]


@dataclass(frozen=True, eq=False, repr=False)
class Audited(Generic[B], Result):
    """One breakdown for each group column, then one for their intersection. Each has ``by`` and ``criteria``."""

    table: CountTable
    settings: AuditSettings
    breakdowns: Sequence[B]
    #: None unless the table came from files.
    request: Request | None = field(default=None, kw_only=True)

    def breakdown(self, *by: str) -> B:
        """The breakdown by these columns."""
        return looked_up(by, {found.by: found for found in self.breakdowns})

    def verdict(self, criterion: CriterionName) -> Verdict:
        """A criterion's worst verdict over all breakdowns."""
        return worst(looked_up(criterion, found.criteria).verdict for found in self.breakdowns)

    @property
    def gate(self) -> Gate | None:
        """How the required criteria came out, if any were required."""
        return gate_of(map(self.verdict, self.settings.require))

    @property
    def judged(self) -> list[Criterion]:
        """Every criterion of every breakdown."""
        return [found for each in self.breakdowns for found in each.criteria.values()]

    def _standing_json(self) -> dict[str, Any]:
        """Who was counted, and how what was required came out."""
        return {
            "rows": rows_json(self.table.rows),
            "people": int(self.table.people.sum()),
            "persons": self.table.persons,
            "notes": [str(note) for note in self.table.notes],
            "required": {name: self.verdict(name) for name in self.settings.require},
            "gate": self.gate,
        }


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class GroupAudit(Audited[Any]):
    """Any further kind of audit than that of decisions."""

    #: What a plan adds, as a `governance.Governed`.
    governed: Any = None

    def json_head(self, form: str, **own_settings: Any) -> dict[str, Any]:
        """All of the JSON document but its breakdowns."""
        table, settings = self.table, self.settings
        return {
            "format": form,
            "settings": {
                "sources": list(table.sources),
                "groups": [key.column for key in table.groups],
                **own_settings,
                "count": table.count_column,
                "weight": table.weight_column,
                "id": table.repeats and table.repeats.column,
                "where": {column: list(values) for column, values in table.filters.items()},
                **{option.name: getattr(settings, option.name) for option in JUDGING},
                "reference": dict(settings.reference),
            },
            **self._standing_json(),
            **(self.governed.plan_json() if self.governed else {}),
        }
