"""One breakdown as a report shows it: which of its groups, and what they and the outcome are called."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from evenhand.auditing import STEADY_GROUP, Audit, Audited, Breakdown, DisplayNames, Group, GroupResult, Rate
from evenhand.i18n import Translator
from evenhand.reports.document import Block, Paragraph
from evenhand.reports.words import (
    breakdown_name,
    condition,
    decision_names,
    favourable_sentence,
    group_name,
    positive_decision,
)
from evenhand.tables import TRUTH, fold_value

#: The findings that page one tells, and the rows of its chart.
MOST_TOLD, MOST_BARS = 3, 6
MOST_CHART_GROUPS = 24
MOST_TABLE_ROWS = 200


@dataclass(frozen=True)
class GroupsView:
    """How a breakdown of any kind of audit names its groups and writes its figures."""

    audit: Audited[Any]
    breakdown: Any
    t: Translator

    @property
    def names(self) -> DisplayNames:
        return self.audit.settings.display_names

    @property
    def by(self) -> str:
        return breakdown_name(self.breakdown.by, self.names)

    def label(self, group: int | Group) -> str:
        """A group's name in a table or chart, from its index or its labels."""
        labels = self.breakdown.groups[group].group if isinstance(group, int) else group
        return group_name(self.names.group(self.breakdown.by, labels), self.t)

    def name(self, group: int | Group) -> str:
        """A group's name in a sentence, where a label such as "yes" or "1" needs its column."""
        labels = self.breakdown.groups[group].group if isinstance(group, int) else group
        return name_in_sentence(self.breakdown.by, labels, self.names, self.t)

    def ratio(self, value: float | None) -> str:
        """Two decimals, or as many more as keep a ratio just under the limit from reading as the limit."""
        decimals = 2
        while value is not None and value < self.audit.settings.ratio_limit <= round(value + 1e-12, decimals):
            if (decimals := decimals + 1) == 6:
                break
        return self.t.number(value, decimals)

    def percents(self, first: float | None, second: float | None) -> tuple[str, str]:
        """Two shares, with the fewest decimals that keep them apart and do not round a rare event away."""
        shares = [share for share in (first, second) if share is not None]
        rarest = min((edge for share in shares for edge in (share, 1 - share) if edge > 1e-12), default=1)
        close = len(shares) == 2 and 1e-12 < abs(shares[0] - shares[1]) < 0.02
        decimals = 3 if rarest < 0.0005 else 2 if rarest < 0.005 else 1 if rarest < 0.05 or close else 0
        return self.t.percent(first, decimals), self.t.percent(second, decimals)

    def rates(self, first: Rate, second: Rate) -> tuple[str, str]:
        """Like `percents`, with the counts where few people are behind a rate."""
        texts = zip(self.percents(first.value, second.value), (first, second), strict=True)
        p, q = (
            f"{text} ({rate.count}/{rate.total})" if 0 < rate.total < STEADY_GROUP else text for text, rate in texts
        )
        return p, q


@dataclass(frozen=True)
class BreakdownView(GroupsView):
    audit: Audit
    breakdown: Breakdown

    @property
    def approves(self) -> bool:
        return self.audit.table.direction == "approve"

    @property
    def scores_only(self) -> bool:
        """Whether the tool decides nothing, so that a score above the median is the favourable result."""
        return bool(getattr(self.audit, "scores_only", False))

    @property
    def positive(self) -> str:
        """A heading for the positive decision."""
        return self.decisions[0]

    @property
    def decisions(self) -> tuple[str, str]:
        """Headings for the positive decision and the negative one."""
        if self.scores_only:
            return self.t("Above the median"), self.t("Not above it")
        return decision_names(self.audit.table.direction, self.t)

    @property
    def reading(self) -> str:
        """Which decision is good for the person, and how it was read."""
        t, table = self.t, self.audit.table
        if not self.scores_only:
            return favourable_sentence(table, t, self.names)
        rule = positive_decision(table, t, self.names)
        return t("The tool only scores, so the good result here is a score above the median: {yes}.", yes=rule)

    def outcome(self, happened: bool) -> str:
        """What people did, to follow "those who"."""
        if words := self.audit.settings.outcome_words:
            return words[not happened]
        t, column = self.t, self.audit.table.outcome_column
        assert column is not None
        if (name := self.names.columns.get(column.column)) is None:
            return t("had {test}", test=condition(column, t, self.names, yes=happened))
        if happened:
            return t("had the outcome {name:q}", name=name)
        return t("did not have the outcome {name:q}", name=name)

    def shown(self, most: int, among: Iterable[int] | None = None) -> list[int]:
        """The indices of the groups to show, in display order: those in a finding, then the largest."""
        groups = self.breakdown.groups
        findings = (each for each in self.audit.findings if each.by == self.breakdown.by)
        named = [labels for each in findings for labels in (each.group, each.against) if labels]
        named[2:2] = [] if self.breakdown.reference is None else [groups[self.breakdown.reference].group]
        first = list(dict.fromkeys(named))[: most // 2]
        pool = range(len(groups)) if among is None else among
        return sorted(sorted(pool, key=lambda index: (groups[index].group not in first, -groups[index].n))[:most])

    def rows(self, most: int = MOST_TABLE_ROWS) -> list[tuple[str, GroupResult]]:
        return [(self.label(index), self.breakdown.groups[index]) for index in self.shown(most)]

    def cut_note(self, most: int) -> list[Block]:
        """Say so if only some groups are shown."""
        total = len(self.breakdown.groups)
        words = self.t(
            "{shown} of {total} groups are shown: the largest, and any in a finding. --json has all.",
            shown=most,
            total=total,
        )
        return [Paragraph(words, "muted")] if total > most else []


def breakdown_views(audit: Audit, t: Translator) -> list[BreakdownView]:
    """One for each group column, then one for their intersection."""
    return [BreakdownView(audit, breakdown, t) for breakdown in audit.breakdowns]


def name_in_sentence(by: Sequence[str], group: Group, names: DisplayNames, t: Translator) -> str:
    named = [
        label and names.labels.get((column, label), _with_column(names.column(column), label))
        for column, label in zip(by, group, strict=True)
    ]
    return group_name(named, t)


def _with_column(column: str, label: str) -> str:
    if re.search(r"[^\W\d]{3}", label) and fold_value(label) not in TRUTH:
        return label
    return f"{column} {label}" if label[0] in "≤<>" else f"{column} = {label}"
