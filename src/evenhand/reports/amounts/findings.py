"""Who fares worse than whom, in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from evenhand.auditing import SEVERITY, AdjustedGap, Criterion, Estimate, GroupAmounts, Verdict
from evenhand.reports.adjusted import evidence_for, is_clear
from evenhand.reports.amounts.view import View
from evenhand.reports.audit.methods import as_set
from evenhand.reports.document import KeyFinding
from evenhand.reports.words import CRITERION_NAMES, verdict_badge


@dataclass(frozen=True)
class Found:
    view: View
    criterion: str
    verdict: Verdict
    title: str
    sentences: Sequence[str] = ()
    #: Whether the gap is more than chance, whatever its size.
    clear: bool = False
    people: int = 0

    @property
    def block(self) -> KeyFinding:
        return KeyFinding(verdict_badge(self.verdict, self.view.t), self.title, self.sentences)


def findings(views: Sequence[View]) -> list[Found]:
    """Violations first, and among those the ones that touch most people."""
    found = []
    for view in views:
        for name, tell in (("mean_parity", _of_means), ("adjusted_parity", _of_adjusted), ("error_parity", _of_errors)):
            criterion = view.breakdown.criteria[name]
            if criterion.verdict == "undefined" or (len(view.breakdown.by) > 1 and criterion.verdict != "violated"):
                continue
            unshown = criterion.verdict == "violated" and criterion.clearest is None and view.audit.shown
            if not unshown and (told := tell(view, criterion)):
                found.append(told)
            elif criterion.verdict == "violated":
                title = view.t(
                    "By {by}, some groups differ. {criterion} is violated.", by=view.by, criterion=CRITERION_NAMES[name]
                )
                found.append(Found(view, name, "violated", title, clear=True))
    return sorted(found, key=lambda each: (SEVERITY.index(each.verdict), len(each.view.breakdown.by), -each.people))


def _pair(view: View, criterion: Criterion) -> tuple[GroupAmounts, GroupAmounts] | None:
    pair = criterion.clearest if criterion.verdict == "violated" or (criterion.high or 0) < 1 else criterion.widest
    if pair is None or not {pair.lower, pair.higher} <= view.groups.keys():
        return None
    return view.groups[pair.lower], view.groups[pair.higher]


def _by(view: View, gap: float, share: float | None) -> str:
    """Such as "12% lower". Of percentages, that could be mistaken for points."""
    size = view.write_gap(abs(gap)) if share is None or view.audit.is_percent else view.percent(share)
    return view.t("{size} higher", size=size) if gap > 0 else view.t("{size} lower", size=size)


def _sureness(view: View, gap: Estimate, ratio: Estimate, verdict: Verdict, level: float) -> Iterator[str]:
    """``level`` is the higher of the two means, which the tolerance is a share of."""
    t, tolerance = view.t, view.audit.settings.tolerance
    allowed = view.write_gap(tolerance * level) if view.audit.is_percent else as_set(tolerance, t)
    if view.audit.settings.exact or gap.low is None or gap.high is None:
        return
    if ratio.low is None or ratio.high is None or view.audit.is_percent:
        first, last = (_by(view, end, None) for end in (gap.low, gap.high))
    else:
        sign = 1 if ((ratio.value or 0) - 1) * (gap.value or 0) >= 0 else -1
        first, last = (_by(view, sign * (end - 1), end - 1) for end in (ratio.low, ratio.high))
        gap = Estimate(gap.value, ratio.low - 1, ratio.high - 1)
    if verdict == "met" and is_clear(gap):
        yield t(
            "There is a gap, very likely between {first} and {last}, but it is within the {allowed} allowed.",
            first=first,
            last=last,
            allowed=allowed,
        )
    elif verdict in ("violated", "met"):
        yield t("It is very likely between {first} and {last}.", first=first, last=last)
    elif is_clear(gap):
        yield t(
            "It is very likely between {first} and {last}, so it may be within the {allowed} allowed.",
            first=first,
            last=last,
            allowed=allowed,
        )
    else:
        yield t("That could be chance: it may be anywhere between {first} and {last}.", first=first, last=last)


def _of_means(view: View, criterion: Criterion) -> Found | None:
    t, reference = view.t, view.reference
    others = [
        each for each in view.groups.values() if each is not reference and each.compared and each.gap.value is not None
    ]
    allowed = view.audit.settings.limit(is_ratio=False)

    def beyond(each: GroupAmounts) -> bool:
        ends = [each.ratio.value] * 2 if view.audit.settings.exact else [each.ratio.low, each.ratio.high]
        return (ends[1] is not None and ends[1] < 1 - allowed) or (ends[0] or 0) * (1 - allowed) > 1

    worse = sorted(filter(beyond, others), key=lambda each: (not view.is_worse(each.gap.value), -each.persons))
    pair = _pair(view, criterion)
    if criterion.verdict == "violated" and not worse and not (pair and any(each is reference for each in pair)):
        pair = pair and (pair if view.is_worse((pair[0].mean.value or 0) - (pair[1].mean.value or 0)) else pair[::-1])
    elif reference and others:
        pair = (worse[0] if worse else max(others, key=lambda each: evidence_for(each.gap))), reference
    if not pair:
        return None
    own, other = pair
    gap, level = (own.mean.value or 0) - (other.mean.value or 0), other.mean.value or 0
    share = gap / level if level * (own.mean.value or 0) >= 0 and level else None
    words = {"a": view.name(own.group), "b": view.name(other.group), "amount": view.amount}
    if criterion.verdict == "met":
        title = t("By {by}, every group's mean {amount} is about the same.", by=view.by, **words)
    else:
        title = t(
            "The mean {amount} of {a:q} people is {gap} than that of {b:q} people.", gap=_by(view, gap, share), **words
        )
    mine, theirs, median, other_median = map(view.write, (own.mean.value, level, own.median.value, other.median.value))
    sentences = [
        t(
            "It is {mine} for {a:q} and {theirs} for {b:q}; the medians are {median} and {other}.",
            mine=mine,
            theirs=theirs,
            median=median,
            other=other_median,
            **words,
        )
    ]
    if other is reference and (criterion.verdict != "met" or is_clear(own.gap)):
        sentences += _sureness(view, own.gap, own.ratio, criterion.verdict, max(abs(level), abs(level + gap)))
    if also := [view.name(each.group) for each in worse[1:5] if view.is_worse(each.gap.value)]:
        sentences += [t("The same holds for {groups:q}.", groups=also)] * (criterion.verdict == "violated")
    clear = criterion.verdict == "violated" or (criterion.high is not None and criterion.high < 1)
    return Found(view, "mean_parity", criterion.verdict, title, sentences, clear, own.persons)


def _of_adjusted(view: View, criterion: Criterion) -> Found | None:
    t, words = view.t, view.adjusting
    made = [each for each in view.adjusted if each.gap.value is not None]
    if not made:
        return None

    def strength(each: AdjustedGap) -> float:
        return evidence_for(each.figures["log_gap"] or each.gap)

    named = {each.group for each in _pair(view, criterion) or ()}
    gap = max(made, key=lambda each: (criterion.verdict == "violated" and each.group in named, strength(each)))
    value, ratio = gap.gap.value or 0, gap.figures["ratio"]
    share = None if ratio.value is None or ratio.value < 0 else ratio.value - 1
    # The percentage is from logs, and where both are near 0 it may differ from the units in sign.
    leaning = share if share is not None and gap.figures["log_gap"] and not view.audit.is_percent else value
    level = max(abs(view.breakdown.group(*group).mean.value or 0) for group in (gap.group, gap.reference))
    names = {"a": view.name(gap.group), "b": view.name(gap.reference), "amount": view.amount, "by": words.alike}
    if criterion.verdict == "met":
        title = t("Among people alike in {by}, {amount} is about the same for {a:q} as for {b:q}.", **names)
    else:
        title = t(
            "Among people alike in {by}, {amount} is {gap} for {a:q} than for {b:q}.",
            gap=_by(view, leaning, share),
            **names,
        )
    own = view.breakdown.group(*gap.group)
    before = next(each for each in view.groups.values() if each.group == gap.group).gap.value
    if gap.overlap and gap.people < sum(each.n for each in view.breakdown.groups if None not in each.group):
        before = gap.before.value
    sentences = [
        *_sureness(view, Estimate(leaning, gap.gap.low, gap.gap.high), ratio, criterion.verdict, level),
        t(
            "The controls take the gap from {before} to {after}.",
            before=view.write_gap(before),
            after=view.write_gap(value),
        ),
        *[t("The percentage comes from logs, which a few large amounts sway less.")]
        * (leaning * value < 0 and is_clear(gap.figures["log_gap"] or gap.gap)),
        *words.largest_part(gap),
        *words.coverage(gap),
        *words.lacking(gap, sum(each.n for each in view.breakdown.groups)),
    ]
    clear = criterion.verdict == "violated" or (criterion.high is not None and criterion.high < 1)
    return Found(view, "adjusted_parity", criterion.verdict, title, sentences, clear, own.persons)


def _of_errors(view: View, criterion: Criterion) -> Found | None:
    t, pair = view.t, criterion.clearest if criterion.verdict == "violated" else criterion.widest
    both = [view.groups.get(at) for at in ((pair.higher, pair.lower) if pair else ())]
    figures = [
        (each, figure.value or 0) for each in both if pair and each and (figure := getattr(each, str(pair.part)))
    ]
    if not pair or len(figures) < 2:
        return None
    (own, mine), (other, theirs) = sorted(figures, key=lambda each: -abs(each[1]))
    words = {"a": view.name(own.group), "b": view.name(other.group)}
    if criterion.verdict == "met":
        title = t("By {by}, the predictions are about equally good for every group.", by=view.by)
    elif pair.part == "mean_absolute_error":
        title = t("The predictions are further off for {a:q} people than for {b:q} people.", **words)
    elif mine < theirs:
        title = t("Beside the actual amounts, predictions run lower for {a:q} people than for {b:q} people.", **words)
    else:
        title = t("Beside the actual amounts, predictions run higher for {a:q} people than for {b:q} people.", **words)
    if pair.part == "mean_absolute_error":
        sizes = {"mine": view.write_gap(mine), "theirs": view.write_gap(theirs)}
        sentences = [t("On average they miss by {mine} for {a:q}, and by {theirs} for {b:q}.", **sizes, **words)]
    else:
        sizes = {"mine": _by(view, mine, None), "theirs": _by(view, theirs, None)}
        sentences = [
            t("On average they are {mine} than the actual amount for {a:q}, and {theirs} for {b:q}.", **sizes, **words)
        ]
    if criterion.verdict == "inconclusive":
        sentences.append(t("This table cannot tell whether that difference is large enough to count."))
    return Found(
        view, "error_parity", criterion.verdict, title, sentences, criterion.verdict == "violated", own.persons
    )
