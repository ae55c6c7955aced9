"""An audit's result."""

from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from evenhand.auditing._adjusting.logit import Adjusted
from evenhand.auditing._as_json import breakdown_json, within_json, yes_no_json
from evenhand.auditing._breakdown import Breakdown, break_down
from evenhand.auditing._criteria import CriterionName, criteria_judged
from evenhand.auditing._findings import Finding, find
from evenhand.auditing._judging import Verdict
from evenhand.auditing._kinds import Audited
from evenhand.auditing._scores import ScoreScale, score_scale
from evenhand.auditing._segments import Within
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import breakdown_keys, group_label
from evenhand.tables import CountTable, RowAccount


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Audited[Breakdown]):
    """One breakdown for each group column, then one for their intersection."""

    view = "audit"

    breakdowns: tuple[Breakdown, ...]
    #: None without both a score and an outcome.
    scale: ScoreScale | None
    #: None without controls.
    adjusted: Adjusted | None = field(default=None, kw_only=True)
    #: Each job or branch on its own, if that was asked for. The breakdowns are then of all of them pooled.
    within: Within | None = field(default=None, kw_only=True)

    @cached_property
    def findings(self) -> list[Finding]:
        """Who fares worse than whom, a pair of groups each. Those that touch most people come first."""
        return find(self.breakdowns, self.settings, self.table.direction, self.scale)

    @property
    def rows(self) -> RowAccount | None:
        """What became of every row, unless suppression withholds it."""
        return self.table.rows

    @property
    def controls(self) -> list[str]:
        """The columns that gaps are adjusted for."""
        return [each.column for each in (self.adjusted.controls if self.adjusted else self.table.strata)]

    @property
    def criteria(self) -> list[CriterionName]:
        """The names of the criteria that were judged, in order."""
        return criteria_judged(self.settings.require)

    def verdict(self, criterion: CriterionName) -> Verdict:
        """A criterion's worst verdict over all breakdowns. With segments it is theirs, and not the pool's."""
        apart = self.within.verdict(criterion) if self.within else None
        return apart or super().verdict(criterion)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each group of each breakdown, with its rates and its impact ratio. With segments, in each."""
        if self.within:
            return [
                {"segment": group_label(each.segment), "verdict": each.verdict} | row
                for each in self.within.segments
                for row in audit_counts(each.table, each.settings).to_records()
            ]
        return [
            {"by": " × ".join(found.by), "group": group_label(result.group), "n": result.n}
            | {name: rate.value for name, rate in result.rates.items()}
            | {"impact_ratio": ratio.value, "impact_ratio_low": ratio.low, "impact_ratio_high": ratio.high}
            for found in self.breakdowns
            for result in found.groups
            for ratio in [result.impact_ratio]
        ]

    def to_dict(self) -> dict[str, Any]:
        table, settings, scale, adjusted = self.table, self.settings, self.scale, self.adjusted
        return {
            "format": "evenhand.audit/1",
            "settings": {
                "sources": list(table.sources),
                "groups": [key.column for key in table.groups],
                "direction": table.direction,
                "decision": yes_no_json(table.decision_column),
                "score": table.bins.column if table.bins else None,
                "threshold": table.threshold,
                "below": table.below,
                "outcome": yes_no_json(table.outcome_column),
                "count": table.count_column,
                "weight": table.weight_column,
                "id": table.repeats and table.repeats.column,
                "insist": table.insisted,
                "where": {column: list(values) for column, values in table.filters.items()},
                "control": self.controls,
                "within": list(self.within.by) if self.within else [],
                "tolerance": settings.tolerance,
                "confidence": settings.confidence,
                "ratio_limit": settings.ratio_limit,
                "exact": settings.exact,
                "fail_on": settings.fail_on,
                "min_group": settings.min_group,
                "reference": dict(settings.reference),
            },
            **self._standing_json(),
            "score": scale and {"probabilities": scale.probabilities, "bands": [asdict(band) for band in scale.bands]},
            "findings": [finding.to_dict() for finding in self.findings],
            **(within_json(self.within) if self.within else {}),
            "controls": [control.to_dict() for control in adjusted.controls] if adjusted else [],
            "breakdowns": [
                breakdown_json(each)
                | {"adjusted": [gap.to_dict() for gap in adjusted.gaps[each.by]] if adjusted else []}
                for each in self.breakdowns
            ],
        }


def audit_counts(table: CountTable, settings: AuditSettings) -> Audit:
    """Audit a count table. Columns and groups in ``settings`` must be spelled as the table spells them."""
    scale = score_scale(table, table.bins) if table.bins and table.outcome_column else None
    breakdowns = tuple(break_down(table, positions, scale, settings) for positions in breakdown_keys(table))
    return Audit(table, settings, breakdowns, scale)
