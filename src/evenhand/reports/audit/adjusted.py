"""The gap in the favourable decision among people who are alike in the controls."""

from collections.abc import Iterator

import numpy as np

from evenhand.auditing import AdjustedGap, Estimate, Finding
from evenhand.reports.adjusted import AdjustedView, beside_shown, evidence_for, is_clear
from evenhand.reports.audit.breakdown_view import BreakdownView
from evenhand.reports.document import Paragraph, Section
from evenhand.reports.words import number_cell, points
from evenhand.stats import Bounds, critical_z, difference


def _shown(view: BreakdownView) -> tuple[AdjustedView, list[AdjustedGap]]:
    """Only the gaps between groups that have figures."""
    t, adjusted = view.t, view.audit.adjusted
    words = AdjustedView(
        controls=adjusted.controls if adjusted else (),
        settings=view.audit.settings,
        name=view.name,
        write=lambda gap: points(gap, t),
        t=t,
    )
    groups = {each.group for each in view.breakdown.groups if each.compared}
    gaps = adjusted.gaps[view.breakdown.by] if adjusted else []
    return words, [_beside(view, each) for each in words.shown(gaps) if {each.group, each.reference} <= groups]


def _beside(view: BreakdownView, gap: AdjustedGap) -> AdjustedGap:
    both = [view.breakdown.group(*labels) for labels in (gap.group, gap.reference)]
    rates = (each.rates["favourable"] for each in both)
    own, other = (Bounds(*np.array([rate.value, rate.low, rate.high], float)) for rate in rates)
    value, low, high = map(float, difference(own, other))
    return beside_shown(gap, both, Estimate(value, low, high), view.audit.settings.min_shown)


def _is_firm(view: BreakdownView, gap: AdjustedGap, among: int) -> bool:
    """Whether it is more than chance, given how many groups were looked at."""
    alpha = view.audit.settings.alpha
    return is_clear(gap.gap) and evidence_for(gap.gap) * critical_z(alpha) >= critical_z(alpha / among)


def what_remains(view: BreakdownView, finding: Finding) -> list[str]:
    """What follows the headline: what becomes of its gap at the same controls."""
    t, (words, gaps) = view.t, _shown(view)
    for each in gaps:
        after, before = each.gap, each.before.value or 0
        if {each.group, each.reference} != {finding.group, finding.against}:
            continue
        if is_clear(after) and (after.value or 0) * before < 0:
            return [t("But at the same {by}, the gap changes direction.", by=words.alike)]
        if finding.gaps[0].measure != "selection" or after.low is None or after.high is None:
            continue
        if max(abs(after.low), abs(after.high)) < abs(before) / 2:
            return [t("At the same {by}, the gap is less than half as wide.", by=words.alike)]
        if _is_firm(view, each, len(gaps)):
            return [t("A gap remains among people who are otherwise alike.")]
        return [t("Whether a marked gap remains among people who are otherwise alike stays open.")]
    return []


def sentences(view: BreakdownView) -> Iterator[str]:
    """For page one: the clearest gap, and the clearest at the same controls if that is another."""
    words, gaps = _shown(view)
    if not gaps:
        return
    first, firmest = (max(gaps, key=lambda each, of=of: evidence_for(getattr(each, of))) for of in ("before", "gap"))  # type: ignore[misc]
    yield from _told(view, words, first, len(gaps))
    if first.gap.value is not None:
        yield from words.largest_part(first)
    yield from words.coverage(first)
    if firmest is not first and _is_firm(view, firmest, len(gaps)):
        yield from _told(view, words, firmest, len(gaps))
    yield from words.lacking(first, int(view.audit.table.people.sum()))


def caution(view: BreakdownView) -> list[str]:
    words, gaps = _shown(view)
    return [" ".join([words.caution(), *words.entered()])] * bool(gaps)


def _told(view: BreakdownView, words: AdjustedView, gap: AdjustedGap, among: int) -> Iterator[str]:
    t, (value, low, high) = view.t, (gap.gap.value, gap.gap.low, gap.gap.high)
    if value is None or low is None or high is None:
        yield words.refusal(gap)
        return

    def often(share: float) -> str:
        size = points(abs(share), t)
        return (
            t("{gap} percentage points more often", gap=size)
            if share > 0
            else t("{gap} percentage points less often", gap=size)
        )

    yield t(
        "Among people alike in {by}, {a:q} people get the favourable decision {after} than {b:q} people; overall, "
        "{before}.",
        by=words.alike,
        a=view.name(gap.group),
        b=view.name(gap.reference),
        after=often(value),
        before=often(gap.before.value or 0),
    )
    if _is_firm(view, gap, among):
        first, last = (points(end, t) for end in sorted(map(abs, (low, high))))
        yield t("That is more than chance: very likely {first} to {last}.", first=first, last=last)
    else:
        yield t("That remaining difference could be chance.")


def section(view: BreakdownView) -> list[Section]:
    t, (words, gaps) = view.t, _shown(view)
    if not gaps:
        return []
    odds = t("Odds ratio"), lambda gap: number_cell(gap.figures["odds_ratio"], t)
    blocks = words.evidence(gaps, t("Gap in the favourable decision, in percentage points"), 100, odds)
    method = t(
        "The gap at the same controls is a logit's average marginal effect over everybody. The verdicts are for the "
        "gaps before."
    )
    if any(gap.figures["separated"] for gap in gaps):
        method += " " + t("Some decisions are predicted without fail, so a mild penalty keeps the estimates finite.")
    return [Section(t("Among people alike in {by}", by=words.alike), [*blocks, Paragraph(method, "muted")])]
