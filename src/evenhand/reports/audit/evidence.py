"""The evidence on a criterion, in sentences."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean
from typing import cast

from evenhand.auditing import (
    CRITERIA,
    Band,
    CalibrationPoint,
    CriterionName,
    Pair,
    Rate,
    RateName,
    Reason,
)
from evenhand.i18n import Message, Translator, msg
from evenhand.reports.audit.breakdown_view import BreakdownView
from evenhand.reports.criteria import remarks
from evenhand.reports.words import RATE_NAMES, REASONS

_BY_DECISION = (
    msg("{p} of {a:q} and {q} of {b:q} people were approved."),
    msg("{p} of {a:q} and {q} of {b:q} people were flagged."),
)
_BY_OUTCOME = (
    msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people were approved."),
    msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people were flagged."),
)
#: Two groups' rates in a sentence, for approvals and for flags. Any other rate is given by its name.
_SENTENCES: dict[RateName, tuple[Message, Message]] = {
    "selection": _BY_DECISION,
    "favourable": _BY_DECISION,
    "tpr": _BY_OUTCOME,
    "fpr": _BY_OUTCOME,
    "ppv": (
        msg("Of those approved, {p} of {a:q} and {q} of {b:q} people {did}."),
        msg("Of those flagged, {p} of {a:q} and {q} of {b:q} people {did}."),
    ),
}
_SCORED: dict[RateName, Message] = {
    **dict.fromkeys(("selection", "favourable"), msg("{p} of {a:q} and {q} of {b:q} people scored above the median.")),
    **dict.fromkeys(
        ("tpr", "fpr"), msg("Of those who {did}, {p} of {a:q} and {q} of {b:q} people scored above the median.")
    ),
    "ppv": msg("Of those above the median, {p} of {a:q} and {q} of {b:q} people {did}."),
}
_MOST_LACKING_NAMED = 3


def evidence(name: CriterionName, view: BreakdownView, pair: Pair | None) -> str:
    """The figures of two groups on a criterion."""
    t, criterion = view.t, view.breakdown.criteria[name]
    if criterion.verdict == "undefined" and criterion.reason and not criterion.lacking:
        return t("Not judged, because {reason}.", reason=REASONS[criterion.reason])
    if pair is None:
        return ""
    if criterion.equally_off and isinstance(pair.part, int):
        p, q = view.percents(*pooled_curve(view)[pair.part])
        return t("Of people with a score of about {p}, {q} {did}.", p=p, q=q, did=view.outcome(True))
    if isinstance(pair.part, int):
        return calibration_evidence(view, pair, pair.part)
    if pair.part == "mean_score":
        return balance_evidence(view, pair, happened=CRITERIA[name].figure == "positive_mean")
    if criterion.is_ratio and pair.part == "favourable":
        return ratio_evidence(view, pair)
    return rate_evidence(view, pair, cast(RateName, pair.part))


def rate_evidence(view: BreakdownView, pair: Pair, rate: RateName) -> str:
    t, groups = view.t, view.breakdown.groups
    first, second = pair.higher, pair.lower
    if rate == "favourable" and not view.approves:
        first, second, rate = second, first, "selection"
    p, q = view.rates(groups[first].rates[rate], groups[second].rates[rate])
    words = {
        "p": p,
        "q": q,
        "a": view.name(first),
        "b": view.name(second),
    }
    if rate in ("tpr", "fpr", "ppv"):
        words["did"] = view.outcome(rate != "fpr")
    if rate not in _SENTENCES:
        return t("{rate}: {p} for {a:q} and {q} for {b:q}.", rate=RATE_NAMES[rate], **words)
    return t(_SCORED[rate] if view.scores_only else _SENTENCES[rate][not view.approves], **words)


def ratio_evidence(view: BreakdownView, pair: Pair) -> str:
    t = view.t
    top, bottom = (view.breakdown.groups[index].rates["favourable"].value for index in (pair.higher, pair.lower))
    ratio = view.ratio(round((bottom or 0) / top, 12) if top else None)
    words = {"a": view.name(pair.lower), "b": view.name(pair.higher), "ratio": ratio}
    if view.scores_only:
        return t("{a:q} people scored above the median at {ratio} times the rate of {b:q} people.", **words)
    if view.approves:
        return t("{a:q} people were approved at {ratio} times the rate of {b:q} people.", **words)
    return t("{a:q} people went unflagged at {ratio} times the rate of {b:q} people.", **words)


def balance_evidence(view: BreakdownView, pair: Pair, happened: bool) -> str:
    t, scale = view.t, view.audit.scale
    scores = [view.breakdown.groups[index].scores for index in (pair.higher, pair.lower)]
    x, y = ((found.positive_mean if happened else found.negative_mean).value for found in scores if found)
    decimals = score_decimals(scale.width if scale else 1)
    return t(
        "Of those who {did}, {a:q} people scored {x} on average and {b:q} people {y}.",
        did=view.outcome(happened),
        a=view.name(pair.higher),
        b=view.name(pair.lower),
        x=t.number(x, decimals),
        y=t.number(y, decimals),
    )


def score_decimals(width: float) -> int:
    """Enough decimals to show a hundredth of the score's range."""
    return next((decimals for decimals in range(8) if width * 10**decimals >= 50), 8) if width else 2


def band_text(band: Band, width: float, t: Translator) -> str:
    low, high = (t.number(round(edge, score_decimals(width) + 1)) for edge in (band.low, band.high))
    return low if low == high else f"{low}–{high}"


def calibration_evidence(view: BreakdownView, pair: Pair, band: int) -> str:
    t, scale = view.t, view.audit.scale
    scores = [view.breakdown.groups[index].scores for index in (pair.higher, pair.lower)]
    first, second = (point for found in scores if found for point in found.calibration if point.band == band)
    a, did = view.name(pair.higher), view.outcome(True)
    if scale is None or pair.higher == pair.lower:
        p, q = view.rates(Rate(first.mean_score), first.outcome_rate)
        return t("Of {a:q} people with a score of about {p}, {q} {did}.", a=a, p=p, q=q, did=did)
    p, q = view.rates(first.outcome_rate, second.outcome_rate)
    return t(
        "At a score of {band}, {p} of {a:q} and {q} of {b:q} people {did}.",
        band=band_text(scale.bands[band], scale.width, t),
        a=a,
        b=view.name(pair.lower),
        p=p,
        q=q,
        did=did,
    )


def pooled_curve(view: BreakdownView) -> dict[int, tuple[float, float]]:
    """Each band's mean score and outcome rate, over the points that are shown."""
    bands: dict[int, list[CalibrationPoint]] = defaultdict(list)
    for point in (point for group in view.breakdown.groups if group.scores for point in group.scores.calibration):
        bands[point.band].append(point)
    return {
        band: (
            fmean([p.mean_score for p in points], people),
            fmean([p.outcome_rate.value or 0 for p in points], people),
        )
        for band, points in sorted(bands.items())
        for people in [[point.outcome_rate.total for point in points]]
    }


def caveats(name: CriterionName, view: BreakdownView) -> Iterator[str]:
    """Why a verdict is what it is, where the figures alone do not say."""
    t, criterion = view.t, view.breakdown.criteria[name]
    if criterion.follows_four_fifths:
        yield t("The gap is small, but one rate is under four-fifths of the other, so that rule's verdict applies.")
    by_reason: dict[Reason, list[str]] = defaultdict(list)
    for index, reason in criterion.lacking.items():
        by_reason[reason].append(view.name(index))
    for reason, names in by_reason.items():
        if len(names) > _MOST_LACKING_NAMED:
            yield t(
                "In {n} groups there is no figure to compare, because {reason}.", n=len(names), reason=REASONS[reason]
            )
        else:
            yield t(
                "For {groups:q} there is no figure to compare, because {reason}.", groups=names, reason=REASONS[reason]
            )
    if said := remarks(criterion, t):
        yield from said
    elif criterion.reason == "withheld":
        if criterion.verdict != "undefined":
            yield t("The verdict also rests on figures that are withheld.")
    elif criterion.held_open_by:
        tiny = [
            f"“{view.name(index)}” ({t.number(view.breakdown.groups[index].persons)})"
            for index in criterion.held_open_by
        ]
        yield t("Only the few people of {groups} keep it open; without them it is met.", groups=tiny)
    elif criterion.people_needed:
        yield t("At these rates, about {n} people in all would settle it.", n=criterion.people_needed)
    elif criterion.verdict == "inconclusive" and not criterion.lacking:
        yield t("The figure lies so close to the limit that more people are unlikely to settle it.")
