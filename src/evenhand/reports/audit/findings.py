"""A finding in plain words: who fares worse than whom, by how much, and in people."""

from dataclasses import dataclass, replace

from evenhand.auditing import CRITERIA, Estimate, Finding, Gap, Pair, Rate, Verdict
from evenhand.i18n import Message, Translator, msg
from evenhand.reports.audit import evidence
from evenhand.reports.audit.breakdown_view import MOST_BARS, BreakdownView
from evenhand.reports.charts import label
from evenhand.reports.criteria import remarks
from evenhand.reports.document import (
    Badge,
    Block,
    Cell,
    Intervals,
    KeyFinding,
    Mark,
    Noted,
    Panel,
    Paragraph,
    Section,
    Table,
)
from evenhand.reports.words import CRITERION_NAMES, RATE_NAMES


@dataclass(frozen=True)
class _Telling:
    """How a rate is put to somebody who has never heard its name."""

    title: Message
    #: The two groups' figures, then the same where both groups have just been named.
    figures: Message
    figures_again: Message | None
    heading: Message
    #: Whether the share that is told is one less the rate.
    turned: bool = False


_BENEFIT = msg("{a:q} people get the benefit of the doubt less often than {b:q} people.")
_WRONG = _Telling(
    msg("Decisions are wrong more often for {a:q} than for {b:q} people."),
    msg("{p} of the decisions on {a:q} people were wrong, and {q} of those on {b:q} people."),
    None,
    msg("Decisions that were wrong"),
    turned=True,
)
_APPROVING = {
    "selection": _Telling(
        msg("{a:q} people are approved less often than {b:q} people."),
        msg("{p} of {a:q} and {q} of {b:q} people were approved."),
        None,
        msg("Approved"),
    ),
    "tpr": _Telling(
        msg("{a:q} people are wrongly refused more often than {b:q} people."),
        msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people were wrongly refused."),
        msg("Of those who {did}, {p} against {q} were wrongly refused."),
        msg("Wrongly refused, of those who {did}"),
        turned=True,
    ),
    "fpr": _Telling(
        _BENEFIT,
        msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people were approved."),
        None,
        msg("Approved, of those who {did}"),
    ),
    "ppv": _Telling(
        msg("Approvals are wrong more often for {a:q} than for {b:q} people."),
        msg("{p} of the approvals of {a:q} people were wrong, and {q} of those of {b:q} people."),
        None,
        msg("Approvals that were wrong"),
        turned=True,
    ),
    "accuracy": _WRONG,
}
_SCORING = {
    "selection": _Telling(
        msg("{a:q} people score above the median less often than {b:q} people."),
        msg("{p} of {a:q} and {q} of {b:q} people scored above the median."),
        None,
        msg("Above the median"),
    ),
    "tpr": _Telling(
        msg("{a:q} people are wrongly scored low more often than {b:q} people."),
        msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people did not score above the median."),
        None,
        msg("Not above the median, of those who {did}"),
        turned=True,
    ),
    "fpr": _Telling(
        _BENEFIT,
        msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people scored above the median."),
        None,
        msg("Above the median, of those who {did}"),
    ),
    "ppv": _Telling(
        msg("High scores are wrong more often for {a:q} than for {b:q} people."),
        msg("Of the scores above the median, {p} were wrong for {a:q} people, and {q} for {b:q} people."),
        None,
        msg("Wrong high scores"),
        turned=True,
    ),
    "accuracy": _WRONG,
}
_FLAGGING = {
    "selection": _Telling(
        msg("{a:q} people are flagged more often than {b:q} people."),
        msg("{p} of {a:q} and {q} of {b:q} people were flagged."),
        None,
        msg("Flagged"),
    ),
    "fpr": _Telling(
        msg("{a:q} people are wrongly flagged more often than {b:q} people."),
        msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people were wrongly flagged."),
        msg("Of those who {did}, {p} against {q} were wrongly flagged."),
        msg("Wrongly flagged, of those who {did}"),
    ),
    "tpr": _Telling(
        _BENEFIT,
        msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people were flagged."),
        None,
        msg("Flagged, of those who {did}"),
    ),
    "ppv": _Telling(
        msg("Flags are wrong more often for {a:q} than for {b:q} people."),
        msg("{p} of the flags on {a:q} people were wrong, and {q} of those on {b:q} people."),
        None,
        msg("Flags that were wrong"),
        turned=True,
    ),
    "accuracy": _WRONG,
}


def _telling(view: BreakdownView, measure: str) -> _Telling | None:
    return (_SCORING if view.scores_only else _APPROVING if view.approves else _FLAGGING).get(measure)


def as_told(view: BreakdownView, measure: str, figure: Estimate) -> Estimate:
    """A rate as the share that its sentence gives: the wrongly refused, rather than the true positive rate."""
    telling = _telling(view, measure)
    if not (telling and telling.turned) or figure.value is None or not isinstance(figure, Rate):
        return figure
    low, high = (1 - (end or 0) for end in (figure.high, figure.low))
    return replace(figure, value=1 - figure.value, low=low, high=high, count=figure.total - figure.count)


def _did(view: BreakdownView, measure: str) -> str:
    return view.outcome(measure not in ("fpr", "negative_mean")) if view.audit.table.outcome_column else ""


def heading(view: BreakdownView, measure: str, band: int | None = None) -> str:
    """What a figure is, above a column or a chart."""
    t, scale, did = view.t, view.audit.scale, _did(view, measure)
    if telling := _telling(view, measure):
        return t(telling.heading, did=did)
    if scale and band is not None:
        score = evidence.band_text(scale.bands[band], scale.width, t)
        return t("Share who {did}, at a score of {band}", did=did, band=score)
    rate = next((words for name, words in RATE_NAMES.items() if name == measure), None)
    return t(rate) if rate else t("Mean score of those who {did}", did=did)


def _names(view: BreakdownView, finding: Finding) -> dict[str, str]:
    assert finding.group
    assert finding.against
    return {"a": view.name(finding.group), "b": view.name(finding.against)}


def title(view: BreakdownView, finding: Finding) -> str:
    t = view.t
    if all(view.breakdown.criteria[name].equally_off for name in finding.criteria):
        return t("The score does not mean what it says, for any group.")
    if not finding.gaps and all(CRITERIA[name].figure == "outcome_by_band" for name in finding.criteria):
        return t("By {by}, the score does not mean what it says.", by=view.by)
    if not finding.gaps:
        return t(
            "By {by}, a check fails: {criteria}.",
            by=view.by,
            criteria=[CRITERION_NAMES[name] for name in finding.criteria],
        )
    names, lead = _names(view, finding), finding.gaps[0]
    if finding.verdict == "inconclusive":
        return t("{a:q} people may fare worse than {b:q} people.", **names)
    if telling := _telling(view, lead.measure):
        return t(telling.title, **names)
    if isinstance(lead.own, Rate) and lead.band is None:
        return t("{a:q} people fare worse than {b:q} people.", **names)
    return t("The score is harsher on {a:q} people than on {b:q} people.", **names)


def figures(view: BreakdownView, gap: Gap) -> tuple[str, str]:
    own, other = (as_told(view, gap.measure, figure) for figure in (gap.own, gap.other))
    if isinstance(own, Rate) and isinstance(other, Rate):
        return view.rates(own, other)
    decimals = _decimals(view)
    return view.t.number(own.value, decimals), view.t.number(other.value, decimals)


def _decimals(view: BreakdownView) -> int:
    return evidence.score_decimals(view.audit.scale.width if view.audit.scale else 1)


def _gap_sentences(view: BreakdownView, finding: Finding, gap: Gap) -> list[str]:
    t, names, telling = view.t, _names(view, finding), _telling(view, gap.measure)
    p, q = figures(view, gap)
    if telling is None:
        return [
            t("{rate}: {p} for {a:q} and {q} for {b:q}.", rate=heading(view, gap.measure, gap.band), p=p, q=q, **names)
        ]
    wording = telling.figures if gap is finding.gaps[0] else telling.figures_again or telling.figures
    sentences = [t(wording, p=p, q=q, did=_did(view, gap.measure), **names)]
    if gap.ratio and (gap.difference.low or 0) <= view.audit.settings.tolerance and finding.verdict == "violated":
        sentences.append(_ratio_sentence(view, finding))
    if not gap.people or finding.verdict == "inconclusive":
        return sentences
    more = view.approves and not telling.turned
    if view.audit.table.repeats:
        fewer = msg("At the {b:q} rate, that would be about {n} fewer decisions.")
        wording = msg("At the {b:q} rate, that would be about {n} more decisions.") if more else fewer
    elif gap.measure == "selection" and not view.scores_only:
        fewer = msg("At the {b:q} rate, about {n} fewer {a:q} people would have been flagged.")
        wording = msg("At the {b:q} rate, about {n} more {a:q} people would have been approved.") if more else fewer
    else:
        fewer = msg("At the {b:q} rate, that would be about {n} fewer {a:q} people.")
        wording = msg("At the {b:q} rate, that would be about {n} more {a:q} people.") if more else fewer
    return [*sentences, t(wording, n=gap.people, **names)]


def _ratio_sentence(view: BreakdownView, finding: Finding) -> str:
    index = {group.group: at for at, group in enumerate(view.breakdown.groups)}
    return evidence.ratio_evidence(view, Pair("favourable", index[finding.against or ()], index[finding.group or ()]))


def told_gaps(finding: Finding) -> list[Gap]:
    """The gaps for page one: the first, and after a gap in decisions the mistakes that harm people."""
    lead, *rest = finding.gaps
    return [lead, *rest[:1]] if lead.measure == "selection" and rest and rest[0].people else [lead]


def _unpaired_sentences(view: BreakdownView, finding: Finding) -> list[str]:
    criteria = view.breakdown.criteria
    said = [
        " ".join([evidence.evidence(name, view, criteria[name].clearest), *remarks(criteria[name], view.t)]).strip()
        for name in finding.criteria
    ]
    withheld = view.t("The gap lies in figures that are withheld to protect a few people. --json has them.")
    return list(dict.fromkeys(words or withheld for words in said))[:2]


def gap_badge(verdict: Verdict, t: Translator) -> Badge:
    return Badge(t("clear gap"), "bad") if verdict == "violated" else Badge(t("not settled"), "unsure")


def key_finding(view: BreakdownView, finding: Finding, most_sentences: int | None = None) -> KeyFinding:
    if finding.gaps:
        sentences = [words for gap in told_gaps(finding) for words in _gap_sentences(view, finding, gap)]
    else:
        sentences = _unpaired_sentences(view, finding)
    return KeyFinding(gap_badge(finding.verdict, view.t), title(view, finding), sentences[:most_sentences])


def gap_range(view: BreakdownView, gap: Gap) -> tuple[str, str]:
    """The ends of a gap's interval: in percentage points for a rate, and otherwise in the score's units."""
    low, high = gap.difference.low or 0, gap.difference.high or 0
    if not isinstance(gap.own, Rate):
        return view.t.number(low, _decimals(view)), view.t.number(high, _decimals(view))
    smallest = min(abs(low), high - low or 1)
    decimals = (
        2 if 0 < smallest < 0.001 else 1 if smallest < 0.02 or abs(low - view.audit.settings.tolerance) < 0.01 else 0
    )
    return view.t.number(100 * low, decimals), view.t.number(100 * high, decimals)


def in_full(view: BreakdownView, finding: Finding) -> Section:
    """A finding with every figure on which its two groups differ, and the criteria that this violates."""
    t = view.t
    if not finding.gaps:
        return Section("", [key_finding(view, finding)], "kept")

    def row(gap: Gap) -> list[Cell]:
        low, high = gap_range(view, gap)
        apart = low if gap.difference.low == gap.difference.high else t("{first} to {last}", first=low, last=high)
        return [
            heading(view, gap.measure, gap.band),
            *figures(view, gap),
            Noted(apart, t("percentage points") if isinstance(gap.own, Rate) else ""),
            t.number(gap.people),
            ", ".join(t(CRITERION_NAMES[name]) for name in gap.criteria),
        ]

    names = _names(view, finding)
    touched = t("Decisions") if view.audit.table.repeats else t("People")
    last = t("Violates") if finding.verdict == "violated" else t("Keeps open")
    table = Table(
        ["", names["a"], names["b"], t("Worse by"), touched, last], list(map(row, finding.gaps)), text_columns=(5,)
    )
    blocks: list[Block] = [key_finding(view, finding, 0), table]
    if finding.gaps[0].ratio:
        blocks.append(Paragraph(_ratio_sentence(view, finding), "muted"))
    return Section("", blocks, "kept")


def chart(view: BreakdownView, finding: Finding | None) -> Intervals | None:
    """The one chart of page one: the lead finding's rates, or else the decisions, for the groups of its column."""
    t, groups = view.t, view.breakdown.groups
    told = [gap.measure for gap in told_gaps(finding)] if finding and finding.gaps else []
    measures = [measure for measure in told if _telling(view, measure)] or ["selection"]
    shown = sorted(view.shown(MOST_BARS), key=lambda index: -groups[index].n)

    def mark(row: int, index: int, measure: str) -> list[Mark]:
        rate = as_told(view, measure, next(rate for name, rate in groups[index].rates.items() if name == measure))
        if rate.value is None:
            return []
        labels, tone = groups[index].group, "bad" if finding and finding.verdict == "violated" else "unsure"
        paired = finding.gaps if finding and labels in (finding.group, finding.against) else ()
        # A bar is labelled as its sentence is.
        texts = [figures(view, gap)[labels != finding.group] for gap in paired if finding and gap.measure == measure]
        text = texts[0] if texts else view.percents(rate.value, None)[0]
        low, high = (None, None) if view.audit.settings.exact else (rate.low, rate.high)
        if finding and labels == finding.group:
            return [Mark(row, rate.value, low, high, text, "bad" if tone == "bad" else "unsure")]
        return [Mark(row, rate.value, low, high, text, "neutral" if paired or not told else "muted")]

    marks = {measure: [m for row, index in enumerate(shown) for m in mark(row, index, measure)] for measure in measures}
    # One scale, so that a longer bar is a larger share in either panel.
    most = max((each.high or each.value for some in marks.values() for each in some), default=None)
    panels = [Panel(heading(view, measure), some, most=most) for measure, some in marks.items()]
    caption = [t("By {by}, with each group's size in brackets.", by=view.by)]
    if not view.audit.settings.exact:
        caption.append(t("The thin lines show how far chance could move each figure."))
    if len(groups) > len(shown):
        caption.append(t("{shown} of {total} groups are shown.", shown=len(shown), total=len(groups)))
    names = [f"{label(view.label(index), 26)} ({t.number(groups[index].persons)})" for index in shown]
    return Intervals(names, panels, " ".join(caption), bars=True) if len(shown) > 1 else None
