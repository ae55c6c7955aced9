"""One breakdown as a report shows it: the groups that may have figures, and how amounts are written."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from evenhand.auditing import AdjustedGap, AmountBreakdown, AmountsAudit, Estimate, GroupAmounts
from evenhand.governance import thin_groups
from evenhand.i18n import Translator
from evenhand.reports.adjusted import AdjustedView
from evenhand.reports.audit.breakdown_view import GroupsView


@dataclass(frozen=True)
class View(GroupsView):
    audit: AmountsAudit
    breakdown: AmountBreakdown
    #: The groups that have figures, by their index in the breakdown.
    groups: dict[int, GroupAmounts]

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
        return min(max(3 - math.floor(math.log10(usual or 1)), 0), 2 if usual >= 1 else 8)

    def write(self, amount: float | None) -> str:
        return self.t.number(amount, self._decimals)

    def percent(self, share: float) -> str:
        return self.t.percent(abs(share), (abs(share) < 0.1) + (0 < abs(share) < 0.001))

    def is_worse(self, gap: float | None) -> bool:
        return gap is not None and (gap < 0 if self.audit.better == "higher" else gap > 0)

    @cached_property
    def adjusting(self) -> AdjustedView:
        audit = self.audit
        return AdjustedView(
            controls=audit.controls, settings=audit.settings, name=self.name, write=self.write, t=self.t
        )

    @cached_property
    def adjusted(self) -> list[AdjustedGap]:
        gaps = [each.adjusted for each in self.groups.values() if each.adjusted and each.compared]
        return self.adjusting.shown(gaps) if self.reference else []


def views(audit: AmountsAudit, t: Translator) -> list[View]:
    least = audit.settings.min_shown
    hidden, aside = thin_groups(audit.table, least)
    finest, found = audit.breakdowns[-1], []
    for breakdown, withheld in zip(audit.breakdowns, hidden, strict=True):
        places = [finest.by.index(column) for column in breakdown.by]
        groups = {}
        for at, each in enumerate(breakdown.groups):
            gone = [
                part
                for part in (finest.groups if aside else ())
                if part.group in aside and tuple(part.group[p] for p in places) == each.group
            ]
            if each.group not in withheld and each.weight > (1 + 1e-9) * sum(part.weight for part in gone):
                few_known = (each.with_actual or 0) * each.persons < least * each.n
                kept = _without(each, gone) if gone else each
                groups[at] = replace(kept, mean_error=None, mean_absolute_error=None) if few_known else kept
        found.append(View(audit, breakdown, t, _compared_again(groups, breakdown)))
    return found


def _moved(figure: Estimate, by: float) -> Estimate:
    value, low, high = (None if end is None else end + by for end in (figure.value, figure.low, figure.high))
    return Estimate(value, low, high)


def _without(whole: GroupAmounts, parts: Sequence[GroupAmounts]) -> GroupAmounts:
    """A group's figures that add up, less those of a handful, whom another column's would otherwise give back."""

    def mean(name: str, size: str) -> Estimate | None:
        if not (figure := getattr(whole, name)) or figure.value is None:
            return None
        pull = sum(getattr(part, size) * (figure.value - (getattr(part, name).value or 0)) for part in parts)
        return _moved(figure, pull / (getattr(whole, size) - sum(getattr(part, size) for part in parts) or 1))

    return replace(
        whole,
        n=whole.n - sum(part.n for part in parts),
        persons=whole.persons - sum(part.persons for part in parts),
        mean=mean("mean", "weight") or whole.mean,
        mean_error=mean("mean_error", "with_actual"),
        mean_absolute_error=mean("mean_absolute_error", "with_actual"),
        quartiles=[
            _moved(share, -sum(p.quartiles[at].value or 0 for p in parts)) for at, share in enumerate(whole.quartiles)
        ],
        histogram=(),
    )


def _compared_again(groups: dict[int, GroupAmounts], breakdown: AmountBreakdown) -> dict[int, GroupAmounts]:
    """With gaps between the means that are shown, and none against a reference that is not."""
    level = groups[breakdown.reference].mean.value if breakdown.reference in groups else None

    def again(each: GroupAmounts) -> GroupAmounts:
        if level is None or each.mean.value is None:
            return replace(each, gap=Estimate(), ratio=Estimate(), adjusted=None)
        gap = _moved(each.gap, each.mean.value - level - (each.gap.value or 0))
        ratio = _moved(each.ratio, each.mean.value / (level or 1) - (each.ratio.value or 0))
        return replace(each, gap=gap, ratio=ratio)

    return {at: again(each) for at, each in groups.items()}
