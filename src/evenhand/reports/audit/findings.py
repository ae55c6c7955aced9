"""A criterion's verdict, in plain sentences."""

from collections import defaultdict
from collections.abc import Iterator

from evenhand.auditing import (
    CRITERIA,
    SEVERITY,
    STEADY_GROUP,
    Audit,
    Band,
    CriterionName,
    Pair,
    Rate,
    RateName,
    Reason,
)
from evenhand.i18n import Message, Translator, msg
from evenhand.reports.audit.voice import Voice, points
from evenhand.reports.criteria import WORDING
from evenhand.reports.document import Finding
from evenhand.reports.words import CRITERION_NAMES, RATE_NAMES, REASONS, VERDICT_NAMES, number_range, verdict_badge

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
_MOST_LACKING_NAMED = 3


def findings(audit: Audit, t: Translator) -> list[Finding]:
    """One finding for each criterion, from the breakdown where it fares worst, and the worst first."""
    voices = [Voice(audit, breakdown, t) for breakdown in audit.breakdowns]

    def urgency(name: CriterionName, voice: Voice) -> tuple[int, float]:
        criterion = voice.breakdown.criteria[name]
        return SEVERITY.index(criterion.verdict), -criterion.excess

    def clearest(name: CriterionName) -> Voice:
        # An intersection's cells are small and hard to picture, so it speaks only where it alone is worst.
        return min(voices, key=lambda voice: (urgency(name, voice)[0], len(voice.breakdown.by), urgency(name, voice)))

    found: list[Finding] = []
    undefined: dict[Reason, list[str]] = defaultdict(list)
    for name in sorted(audit.criteria, key=lambda name: urgency(name, clearest(name))):
        voice = clearest(name)
        criterion = voice.breakdown.criteria[name]
        if (
            criterion.reason
            and not criterion.lacking
            and audit.verdict(name) == "undefined"
            and not _met_elsewhere(name, voices)
        ):
            undefined[criterion.reason].append(t(CRITERION_NAMES[name]))
        else:
            found.append(_finding(name, voice, [other for other in voices if other is not voice]))
    badge = verdict_badge("undefined", t)
    return found + [Finding(badge, t.join(names), _cannot_judge(reason, t)) for reason, names in undefined.items()]


def _met_elsewhere(name: CriterionName, voices: list[Voice]) -> bool:
    return any(voice.breakdown.criteria[name].verdict == "met" for voice in voices)


def _finding(name: CriterionName, voice: Voice, others: list[Voice]) -> Finding:
    t, criterion = voice.t, voice.breakdown.criteria[name]
    if others:
        title = t(
            "{criterion}, by {by} ({view})", criterion=CRITERION_NAMES[name], by=voice.by, view=WORDING[name].view
        )
    else:
        title = f"{t(CRITERION_NAMES[name])} ({t(WORDING[name].view)})"
    elsewhere = [
        t("By {by}: {verdict}.", by=other.by, verdict=VERDICT_NAMES[other.breakdown.criteria[name].verdict])
        for other in others
        if other.breakdown.criteria[name].verdict != criterion.verdict
    ]
    text = " ".join([evidence(name, voice), *caveats(name, voice)]).strip()
    return Finding(
        verdict_badge(criterion.verdict, t), title, text, " ".join([_figure(name, voice), *elsewhere]).strip()
    )


def _cannot_judge(reason: Reason, t: Translator) -> str:
    return t("Not judged, because {reason}.", reason=REASONS[reason])


def _figure(name: CriterionName, voice: Voice) -> str:
    """The criterion's figure, naming the groups that set it if the evidence spoke of others."""
    t, criterion = voice.t, voice.breakdown.criteria[name]
    widest, told = criterion.widest, _telling_pair(name, voice)
    if widest is None or told is None:
        return ""
    if criterion.is_ratio:
        value, limits = ratio_text(criterion.value, t), number_range(criterion.low, criterion.high, t)
        figure = t("Lowest ratio {value} ({limits})", value=value, limits=limits)
    else:
        in_scores = msg("Widest gap {value}% of the score's range ({limits})")
        wording = in_scores if widest.part == "mean_score" else msg("Widest gap {value} points ({limits})")
        limits = f"{points(criterion.low, t)}–{points(criterion.high, t)}"
        figure = t(wording, value=points(criterion.value, t), limits=limits)
    groups = sorted({widest.higher, widest.lower})
    if groups == sorted({told.higher, told.lower}) and (widest.part == told.part or not isinstance(told.part, int)):
        return f"{figure}."
    return t("{figure}, for {groups:q}.", figure=figure, groups=[voice.name(index) for index in groups])


def _telling_pair(name: CriterionName, voice: Voice) -> Pair | None:
    """The firmest difference if there is a violation, since the widest may be a tiny group's bad luck."""
    criterion = voice.breakdown.criteria[name]
    if criterion.verdict == "violated":
        return criterion.clearest
    by_band = criterion.widest and isinstance(criterion.widest.part, int)
    return (_widest_steady_band(voice) if by_band else None) or criterion.widest


def _widest_steady_band(voice: Voice) -> Pair | None:
    """Calibration's widest gap is often one person alone in a band, so this looks only where there are enough."""
    rates: dict[int, list[tuple[float, int]]] = defaultdict(list)
    gaps: dict[Pair, float] = {}
    for index, group in enumerate(voice.breakdown.groups):
        for point in group.scores.calibration if group.scores and group.compared else ():
            if point.outcome_rate.total >= STEADY_GROUP and (rate := point.outcome_rate.value) is not None:
                rates[point.band].append((rate, index))
                gaps[Pair(point.band, index, index)] = abs(rate - point.mean_score)
    if voice.audit.scale and not voice.audit.scale.probabilities:
        ends = {band: (max(found), min(found)) for band, found in rates.items() if len(found) > 1}
        gaps = {Pair(band, top[1], bottom[1]): top[0] - bottom[0] for band, (top, bottom) in ends.items()}
    return max(gaps, key=gaps.__getitem__, default=None)


def ratio_text(value: float | None, t: Translator) -> str:
    """Two decimals, or as many more as keep a ratio just under four-fifths from reading 0.80."""
    decimals = 2
    while value is not None and value < 0.8 <= round(value + 1e-12, decimals) and decimals < 6:
        decimals += 1
    return t.number(value, decimals)


def evidence(name: CriterionName, voice: Voice) -> str:
    """The figures of the two groups that tell the most."""
    criterion = voice.breakdown.criteria[name]
    pair = _telling_pair(name, voice)
    if pair is None:
        return _cannot_judge(criterion.reason, voice.t) if criterion.reason and not criterion.lacking else ""
    if isinstance(pair.part, int):
        return _calibration_evidence(voice, pair, pair.part)
    if pair.part == "mean_score":
        return _balance_evidence(voice, pair, happened=CRITERIA[name].figure == "positive_mean")
    if criterion.is_ratio and pair.part == "favourable":
        return _ratio_evidence(voice, pair)
    groups, rates = voice.breakdown.groups, CRITERIA[name].rates
    # The first rate alone would only repeat the criterion that compares nothing else.
    later = rates[1:] if pair.part == rates[0] else ()
    known = [rate for rate in later if None not in (groups[at].rates[rate].value for at in (pair.higher, pair.lower))]
    return " ".join(_rate_evidence(voice, pair, part) for part in (pair.part, *known))


def _rate_evidence(voice: Voice, pair: Pair, rate: RateName) -> str:
    t, groups = voice.t, voice.breakdown.groups
    first, second = pair.higher, pair.lower
    if rate == "favourable" and not voice.approves:
        first, second, rate = second, first, "selection"
    p, q = voice.rates(groups[first].rates[rate], groups[second].rates[rate])
    words = {"p": p, "q": q, "a": voice.name(first), "b": voice.name(second), "did": voice.outcome(rate != "fpr")}
    if rate not in _SENTENCES:
        return t("{rate}: {p} for {a:q} and {q} for {b:q}.", rate=RATE_NAMES[rate], **words)
    return t(_SENTENCES[rate][not voice.approves], **words)


def _ratio_evidence(voice: Voice, pair: Pair) -> str:
    t = voice.t
    top, bottom = (voice.breakdown.groups[index].rates["favourable"].value for index in (pair.higher, pair.lower))
    ratio = ratio_text(round((bottom or 0) / top, 12) if top else None, t)
    words = {"a": voice.name(pair.lower), "b": voice.name(pair.higher), "ratio": ratio}
    if voice.approves:
        return t("{a:q} people were approved at {ratio} times the rate of {b:q} people.", **words)
    return t("{a:q} people went unflagged at {ratio} times the rate of {b:q} people.", **words)


def _balance_evidence(voice: Voice, pair: Pair, happened: bool) -> str:
    t, scale = voice.t, voice.audit.scale
    scores = [voice.breakdown.groups[index].scores for index in (pair.higher, pair.lower)]
    x, y = ((found.positive_mean if happened else found.negative_mean).value for found in scores if found)
    decimals = score_decimals(scale.width if scale else 1)
    return t(
        "Of those who {did}, {a:q} people scored {x} on average and {b:q} people {y}.",
        did=voice.outcome(happened),
        a=voice.name(pair.higher),
        b=voice.name(pair.lower),
        x=t.number(x, decimals),
        y=t.number(y, decimals),
    )


def score_decimals(width: float) -> int:
    """Enough decimals to show a hundredth of the score's range."""
    return next((decimals for decimals in range(8) if width * 10**decimals >= 50), 8) if width else 2


def band_text(band: Band, width: float, t: Translator) -> str:
    low, high = (t.number(round(edge, score_decimals(width) + 1)) for edge in (band.low, band.high))
    return low if low == high else f"{low}–{high}"


def _calibration_evidence(voice: Voice, pair: Pair, band: int) -> str:
    t, scale = voice.t, voice.audit.scale
    scores = [voice.breakdown.groups[index].scores for index in (pair.higher, pair.lower)]
    first, second = (point for found in scores if found for point in found.calibration if point.band == band)
    a, did = voice.name(pair.higher), voice.outcome(True)
    if scale is None or scale.probabilities:
        p, q = voice.rates(Rate(first.mean_score), first.outcome_rate)
        return t("Of {a:q} people with a score of about {p}, {q} {did}.", a=a, p=p, q=q, did=did)
    p, q = voice.rates(first.outcome_rate, second.outcome_rate)
    return t(
        "At a score of {band}, {p} of {a:q} and {q} of {b:q} people {did}.",
        band=band_text(scale.bands[band], scale.width, t),
        a=a,
        b=voice.name(pair.lower),
        p=p,
        q=q,
        did=did,
    )


def caveats(name: CriterionName, voice: Voice) -> Iterator[str]:
    """Why a verdict is what it is, where the figures alone do not say."""
    t, criterion = voice.t, voice.breakdown.criteria[name]
    if criterion.follows_four_fifths:
        yield t("The gap is small, but one rate is under four-fifths of the other, so that rule's verdict applies.")
    by_reason: dict[Reason, list[str]] = defaultdict(list)
    for index, reason in criterion.lacking.items():
        by_reason[reason].append(voice.name(index))
    for reason, names in by_reason.items():
        if len(names) > _MOST_LACKING_NAMED:
            yield t(
                "In {n} groups there is no figure to compare, because {reason}.", n=len(names), reason=REASONS[reason]
            )
        else:
            yield t(
                "For {groups:q} there is no figure to compare, because {reason}.", groups=names, reason=REASONS[reason]
            )
    if criterion.reason == "withheld":
        if criterion.verdict == "inconclusive":
            yield t("The groups that are withheld could widen the gap.")
    elif criterion.held_open_by:
        tiny = [
            f"“{voice.name(index)}” ({t.number(voice.breakdown.groups[index].n)})" for index in criterion.held_open_by
        ]
        yield t("Only the few people of {groups} keep it open; without them it is met.", groups=tiny)
    elif criterion.people_needed:
        yield t("At these rates, about {n} people in all would settle it.", n=criterion.people_needed)
    elif criterion.verdict == "inconclusive" and not criterion.lacking:
        yield t("The figure lies so close to the limit that more people are unlikely to settle it.")
