"""Individual fairness in words, tables and a chart. People are named only if the result was asked to name them."""

from __future__ import annotations

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from typing import TYPE_CHECKING

import numpy as np

from evenhand.i18n import Translator, msg
from evenhand.reports import charts, document as doc, examined, words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evenhand.explaining import AllowedScores, Similarity

_SUMMARY_PAIRS, _REPORT_PAIRS = 20, 1000
_SCALINGS = {
    "standard": msg("each number divided by its standard deviation"),
    "range": msg("each number divided by its range"),
    "none": msg("numbers as they are"),
}
_METRICS = {"euclidean": msg("Euclidean"), "manhattan": msg("Manhattan"), "chebyshev": msg("Chebyshev")}


def summary(result: Similarity, t: Translator) -> doc.Document:
    blocks = [
        *_findings(result, t),
        *(doc.Paragraph(_allowed(person, t)) for person in result.allowed),
        *_pairs(result, t, _SUMMARY_PAIRS),
        *_naming(result, t),
        doc.Paragraph(f"{_distance(result, t)} {_caveat(t)}", "muted"),
        examined.rows_note(result.source, t),
    ]
    return doc.Document(t("Similar people, similar scores"), blocks, examined.subtitle(result.source, t))


def report(result: Similarity, t: Translator) -> doc.Document:
    caption = t("The share of people who are in at least one pair that breaks the limit, for each limit L.")
    if result.probed < result.source.examined:
        caption += " " + t(
            "It is estimated by comparing {n} random people with all who were examined. Shading shows the "
            "{confidence:.0%} interval.",
            n=result.probed,
            confidence=result.confidence,
        )
    rows: list[list[doc.Cell]] = [
        [
            t.number(point.limit),
            words.rate_cell(point.share, t) if point.share.low != point.share.high else t.percent(point.share.value, 1),
        ]
        for point in result.affected
    ]
    curve: list[doc.Block] = [
        doc.Chart(lambda figure: _draw(figure, result, t), caption),
        doc.Details(t("The figures for each limit"), [doc.Table([t("Limit L"), t("People affected")], rows)]),
    ]
    blocks = [
        *_findings(result, t),
        doc.Callout(_caveat(t)),
        doc.Section(t("How many people each limit affects"), curve),
    ]
    if result.allowed:
        blocks.append(
            doc.Section(t("Allowed scores"), [doc.Paragraph(_allowed(person, t)) for person in result.allowed])
        )
    if result.pairs:
        blocks.append(doc.Section(t("The steepest pairs"), _pairs(result, t, _REPORT_PAIRS)))
    blocks += _naming(result, t)
    rule = t(
        "Individual fairness (Dwork et al. 2012) asks that two people's scores differ by at most L times the distance "
        "between them."
    )
    method: list[doc.Block] = [doc.Paragraph(f"{rule} {_distance(result, t)}"), examined.rows_note(result.source, t)]
    blocks.append(doc.Section(t("How this was measured"), method))
    return doc.Document(t("Similar people, similar scores"), blocks, examined.subtitle(result.source, t))


def _figure(value: float, t: Translator, rounding: str = ROUND_HALF_UP) -> str:
    """Four significant digits, since scores and distances come on any scale."""
    if not math.isfinite(value):
        return t.number(value)
    # Ten digits first, so that 5.000000000000001 is not rounded up.
    exact = Decimal(f"{value:.10g}")
    rounded = Context(prec=max(4, exact.adjusted() + 1), rounding=rounding).plus(exact).normalize()
    return t.number(rounded, max(-int(rounded.as_tuple().exponent), 0))


def _findings(result: Similarity, t: Translator) -> list[doc.Block]:
    # Rounded so that it stays true: up where it is a limit that holds, and down where it is a lower bound.
    limit, steepest = result.lipschitz, _figure(result.steepest, t, ROUND_CEILING if result.complete else ROUND_FLOOR)
    if result.breaking_pairs:
        values = {"limit": limit, "people": result.breaking_people, "examined": result.source.examined}
        lead = t.plural(
            "{n} pair breaks the limit L = {limit}, and involves {people} of the {examined} people.",
            "{n} pairs break the limit L = {limit}, and involve {people} of the {examined} people.",
            result.breaking_pairs,
            **values,
        )
    elif limit is not None and result.verdict == "violated":
        lead = t("At least one pair breaks the limit L = {limit}.", limit=limit)
    elif result.verdict == "met":
        lead = t("No pair breaks the limit L = {limit}.", limit=limit)
    elif limit is not None:
        lead = t("No pair that was compared breaks the limit L = {limit}, but not every pair was.", limit=limit)
    else:
        lead = ""
    if result.identical_pairs:
        least = t.plural(
            "No limit can hold: {n} pair of people is at distance 0, yet has different scores.",
            "No limit can hold: {n} pairs of people are at distance 0, yet have different scores.",
            result.identical_pairs,
        )
        sentences = [
            least,
            t("Among the other pairs, scores differ by up to {slope} for each unit of distance.", slope=steepest),
        ]
    elif result.complete:
        sentences = [
            t(
                "The least L that holds is {slope}: no score gap is more than that for each unit of distance.",
                slope=steepest,
            )
        ]
    else:
        sentences = [
            t(
                "L must be at least {slope}: that is the widest score gap found for each unit of distance.",
                slope=steepest,
            )
        ]
    lead = lead or sentences.pop(0)
    if limit is None and not result.identical_pairs:
        sentences.append(t("To count the pairs that break a limit of your own, add --lipschitz."))
    return [doc.Paragraph(lead, "lead"), doc.Paragraph(" ".join(sentences)), _coverage(result, t)]


def _coverage(result: Similarity, t: Translator) -> doc.Block:
    if result.complete:
        return doc.Paragraph(t("The search was exhaustive, so these figures are exact for this table."))
    sentences = [t("The search was not exhaustive, so the true counts and the least L may be higher.")]
    share = next((point.share for point in result.affected if point.limit == result.lipschitz), None)
    if share and not result.exhaustive:
        sentences.append(
            t(
                "By a random check, {share:.1%} of those examined (between {low:.1%} and {high:.1%}) are in a pair "
                "that breaks the limit.",
                share=share.value,
                low=share.low,
                high=share.high,
            )
        )
    return doc.Callout(
        " ".join([*sentences, t("For a full search, add --exhaustive and leave out --sample.")]), "unsure"
    )


def _caveat(t: Translator) -> str:
    return t("The result is only as fair as the distance: a gap may come from a sound reason that it leaves out.")


def _distance(result: Similarity, t: Translator) -> str:
    if result.metric is None or result.scaling is None:
        return t("The distance is your own function of {names:q}.", names=list(result.features))
    features = [name if weight == 1 else f"{name} × {t.number(weight)}" for name, weight in result.features.items()]
    sentences = [
        t(
            "The distance is {metric}, over {features}, with {scaling}.",
            metric=_METRICS[result.metric],
            features=features,
            scaling=_SCALINGS[result.scaling],
        )
    ]
    if result.categories:
        sentences.append(t("In {names:q}, two different values are 1 apart.", names=result.categories))
    return " ".join(sentences)


def _naming(result: Similarity, t: Translator) -> list[doc.Block]:
    named = result.pairs or result.allowed or result.pairs_saved
    text = t("People are named by their row, counting from 1 below the header. To use a column instead, add --id.")
    return [doc.Paragraph(text, "muted")] if named and result.id is None else []


def _allowed(person: AllowedScores, t: Translator) -> str:
    values = {"who": person.person, "low": _figure(person.low, t), "high": _figure(person.high, t)}
    if not person.within and person.low > person.high:
        return t(
            "No score would do for {who:q}: it would have to be at least {low} beside {first:q}, and at most {high} "
            "beside {second:q}.",
            first=person.low_set_by,
            second=person.high_set_by,
            **values,
        )
    values["score"] = _figure(person.score, t)
    if person.within:
        text = t("{who:q} may score from {low} to {high}. Their score, {score}, is within that.", **values)
    else:
        text = t("{who:q} may score from {low} to {high}. Their score, {score}, is outside that.", **values)
    neighbours = [name for name in dict.fromkeys((person.low_set_by, person.high_set_by)) if name]
    return text + " " + t("The range is set by {names:q}.", names=neighbours) if neighbours else text


def _pairs(result: Similarity, t: Translator, most: int) -> list[doc.Block]:
    if result.pairs_saved is not None:
        return [doc.Paragraph(t("Pairs written to the file, steepest first: {n}.", n=result.pairs_saved), "muted")]
    if not result.pairs:
        hint = t("Pairs name people, so they are listed only with --pairs or --out.")
        return [doc.Paragraph(hint, "muted")] if result.verdict == "violated" else []
    rows = [
        [
            pair.first,
            pair.second,
            *(_figure(value, t) for value in (pair.first_score, pair.second_score, pair.distance)),
            _figure(math.inf if pair.slope is None else pair.slope, t),
        ]
        for pair in result.pairs[:most]
    ]
    headers = [t("Scored lower"), t("Scored higher"), t("Lower score"), t("Higher score"), t("Distance"), t("L needed")]
    blocks: list[doc.Block] = [doc.Table(headers, rows, text_columns=[1])]
    if len(result.pairs) > most:
        blocks.append(
            doc.Paragraph(t("Pairs not shown: {n}. --out writes them all.", n=len(result.pairs) - most), "muted")
        )
    return blocks


def _draw(figure: Figure, result: Similarity, t: Translator) -> None:
    from matplotlib.ticker import LogLocator

    axes = figure.subplots()
    points = [(point.limit, point.share.value, point.share.low, point.share.high) for point in result.affected]
    limit, share, low, high = np.array([point for point in points if point[0] > 0], dtype=float).T
    axes.fill_between(limit, low, high, color=charts.colour(0), alpha=0.15, linewidth=0)
    axes.plot(limit, share, color=charts.colour(0), marker="o", markersize=3, clip_on=False)
    if result.lipschitz:
        label = t("Your limit, {limit}", limit=result.lipschitz)
        axes.axvline(result.lipschitz, color=charts.TONES["bad"], linewidth=1.2, linestyle="--", label=label)
        axes.legend(loc="best")
    if limit.max() > 8 * limit.min():
        axes.set_xscale("log")
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if limit.max() < 3000 * limit.min() else (1,)))
    axes.set(xlabel=t("Limit L"), ylabel=t("People affected"), ylim=(0, 1.02))
    charts.percent_axis(axes.yaxis, t)
