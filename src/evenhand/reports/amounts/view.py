"""One breakdown as a report shows it: the groups that may have figures, and how amounts are written."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from evenhand.auditing import AdjustedGap, AmountBreakdown, AmountsAudit, Criterion, Estimate, GroupAmounts
from evenhand.governance import safe_in_turn, thin_groups
from evenhand.i18n import Translator
from evenhand.reports.adjusted import AdjustedView, beside_shown
from evenhand.reports.audit.breakdown_view import GroupsView
from evenhand.reports.document import Cell


@dataclass(frozen=True)
class View(GroupsView):
    audit: AmountsAudit
    breakdown: AmountBreakdown
    #: The groups that have figures, by their index in the breakdown.
    groups: dict[int, GroupAmounts]
    #: With everybody, for naming those who have no figures.
    whole: AmountBreakdown

    @property
    def amount(self) -> str:
        return self.column(self.audit.amount)

    @property
    def reference(self) -> GroupAmounts | None:
        return None if self.breakdown.reference is None else self.groups.get(self.breakdown.reference)

    def column(self, column: str) -> str:
        return self.names.column(column)

    def largest(self, most: int) -> list[GroupAmounts]:
        """In display order, and always with the reference."""
        kept = sorted(self.groups, key=lambda at: (at != self.breakdown.reference, -self.groups[at].persons))[:most]
        return [self.groups[at] for at in sorted(kept)]

    @cached_property
    def _decimals(self) -> int:
        usual = max(map(abs, self.audit.quartile_edges)) or max(
            (abs(g.mean.value or 0) for g in self.groups.values()), default=0
        )
        usual *= self.scale
        return min(max(3 - math.floor(math.log10(usual or 1)), 0), 2 if usual >= 1 else 8)

    @property
    def scale(self) -> int:
        return 100 if self.audit.is_percent else 1

    @property
    def hidden(self) -> list[GroupAmounts]:
        shown = {each.group for each in self.groups.values()}
        return [each for each in self.whole.groups if each.group not in shown]

    def write(self, amount: float | None) -> str:
        return (self.t.percent if self.audit.is_percent else self.t.number)(amount, self._decimals)

    def write_gap(self, gap: float | None) -> str:
        """A difference between amounts. That of two percentages is in points."""
        if gap is None or not self.audit.is_percent:
            return self.write(gap)
        return self.t("{gap} points", gap=self.t.number(100 * gap, self._decimals))

    def cell(self, amount: Estimate) -> Cell:
        return replace(self.adjusting, write=self.write).cell(amount)

    def percent(self, share: float) -> str:
        return self.t.percent(abs(share), (abs(share) < 0.1) + (0 < abs(share) < 0.001))

    def is_worse(self, gap: float | None) -> bool:
        return gap is not None and (gap < 0 if self.audit.better == "higher" else gap > 0)

    @cached_property
    def adjusting(self) -> AdjustedView:
        audit = self.audit
        return AdjustedView(
            controls=audit.controls, settings=audit.settings, name=self.name, write=self.write_gap, t=self.t
        )

    @cached_property
    def adjusted(self) -> list[AdjustedGap]:
        gaps = [each.adjusted for each in self.groups.values() if each.adjusted and each.compared]
        return self.adjusting.shown(gaps) if self.reference else []


def views(audit: AmountsAudit, t: Translator) -> list[View]:
    """Everybody's verdicts, over the figures of the audit without tiny groups."""
    shown, least = audit.shown or audit, audit.settings.min_shown
    audit = replace(audit, quartile_edges=shown.quartile_edges, histogram_edges=shown.histogram_edges)
    finest, found = shown.breakdowns[-1], []
    known = {each.group: (each.with_actual or 0) * each.persons / max(each.n, 1) for each in finest.groups}
    (with_errors,) = safe_in_turn(finest.by, [known], least)
    for whole, own, hidden in zip(audit.breakdowns, shown.breakdowns, thin_groups(shown.table, least), strict=True):
        groups = {at: each for at, each in enumerate(own.groups) if each.group not in hidden and each.weight}
        for at, each in groups.items():
            if (own.by, each.group) not in with_errors or not each.with_actual:
                groups[at] = replace(each, mean_error=None, mean_absolute_error=None)
            if own.reference not in groups:
                groups[at] = replace(groups[at], gap=Estimate(), ratio=Estimate(), adjusted=None)
            elif each.adjusted:
                both = [each, own.groups[own.reference]]
                groups[at] = replace(groups[at], adjusted=beside_shown(each.adjusted, both, each.gap, least))
        criteria = {name: _as_judged(each, whole.criteria[name]) for name, each in own.criteria.items()}
        found.append(View(audit, replace(own, criteria=criteria), t, groups, whole))
    return found


def _as_judged(own: Criterion, whole: Criterion) -> Criterion:
    if own.verdict == whole.verdict:
        return replace(own, reason=whole.reason)
    return replace(own, verdict=whole.verdict, reason=whole.reason, clearest=None, people_needed=None)
