"""A feedback loop in words, tables and charts."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.i18n import Translator, msg
from evenhand.reports import charts, document as doc
from evenhand.simulation import Course, FeedbackResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure

#: Shares within this distance of the true ones are called close.
_CLOSE = 0.02
#: In days. The web app goes no further.
_LONG_RUN = 1000
_MOST_ROWS = 12
_MOST_LINES = 6
_MODELS = {
    "greedy": msg(
        "Each day the patrol goes to the region with the largest record, and records only what it finds there."
    ),
    "urn": msg(
        "Each day the patrol's region is drawn in proportion to the records (a Pólya urn), "
        "and only what it finds there is recorded."
    ),
}


def summary(result: FeedbackResult, t: Translator) -> doc.Document:
    blocks: list[doc.Block] = [
        _lead(result, t),
        *_policy(result, t),
        *_regions(result, t, _MOST_ROWS),
        doc.Section(t("Remedies"), [_remedy_verdict(result, t), *_remedy_table(result, t)]),
    ]
    return doc.Document(t("Feedback loop"), blocks, _subtitle(result, t))


def report(result: FeedbackResult, t: Translator) -> doc.Document:
    shares = [
        *_policy(result, t),
        doc.Chart(lambda figure: _draw_shares(figure, result, t), _shares_caption(result, t)),
        *_regions(result, t, len(result.regions)),
        doc.Details(t("The shares day by day"), [_history_table(result, t)]),
    ]
    remedies = [
        doc.Paragraph(
            t(
                "Random patrols keep every region in view. Dividing each record by its number of visits stops a region "
                "from looking worse only because it is visited more."
            )
        ),
        _remedy_verdict(result, t),
        doc.Chart(
            lambda figure: _draw_remedies(figure, result, t),
            t("How far the shares are from the true ones, under each remedy. Lower is better."),
        ),
        *_remedy_table(result, t),
    ]
    method = t(
        "The model follows Ensign et al. (2018). True rates never change, patrols deter nothing, and residents report "
        "nothing. The starting records count as one visit, and ties go to the first region. It shows a mechanism, and "
        "is no forecast."
    )
    blocks: list[doc.Block] = [
        _lead(result, t),
        doc.Section(t("Recorded against true shares"), shares),
        doc.Section(t("Remedies"), remedies),
        doc.Section(t("What the model assumes"), [doc.Paragraph(method)]),
    ]
    return doc.Document(t("Feedback loop"), blocks, _subtitle(result, t))


def _subtitle(result: FeedbackResult, t: Translator) -> str:
    parts = [
        t("{n} regions", n=len(result.regions)),
        t.plural("{n} day", "{n} days", result.days),
        t.plural("{n} run", "{n} runs", result.course.runs),
        t("seed {seed:d}", seed=result.seed),
    ]
    return " · ".join(parts)


def _by_distortion(result: FeedbackResult) -> list[int]:
    """The regions, those furthest from their true share first; of two equally far, the overstated one."""
    shares = zip(result.course.history[-1].share.mean, result.true_share, strict=True)
    gaps = [round(share - true, 9) for share, true in shares]
    return sorted(range(len(gaps)), key=lambda index: (-abs(gaps[index]), -gaps[index]))


def _lead(result: FeedbackResult, t: Translator) -> doc.Paragraph:
    course, index = result.course, _by_distortion(result)[0]
    spread = course.history[-1].share
    values = {"region": result.regions[index], "share": spread.mean[index], "true": result.true_share[index]}
    if course.policy.per_visit:
        words = t(
            "{region} ends with {share:.0%} of the records per visit, and has {true:.0%} of the incidents.", **values
        )
    else:
        words = t("{region} ends with {share:.0%} of the records, and has {true:.0%} of the incidents.", **values)
    if spread.high[index] - spread.low[index] > _CLOSE:
        words += " " + t(
            "That is a mean: nine runs in ten end between {low:.0%} and {high:.0%}.",
            low=spread.low[index],
            high=spread.high[index],
        )
    return doc.Paragraph(words, "lead")


def _policy(result: FeedbackResult, t: Translator) -> list[doc.Block]:
    policy = result.course.policy
    sentences = [t(_MODELS[policy.model])]
    if policy.per_visit:
        sentences.append(t("Each record is first divided by its number of visits."))
    if policy.explore:
        sentences.append(
            t("A share of the patrols, {share}, goes to a random region instead.", share=_explored(result, t))
        )
    if result.incidents == "poisson":
        sentences.append(t("The number of incidents varies by chance from day to day."))
    return [doc.Paragraph(" ".join(sentences))]


def _explored(result: FeedbackResult, t: Translator) -> str:
    share = result.remedies[-1].policy.explore
    return t.percent(share, 0 if round(share, 2) == share else 2)


def _regions(result: FeedbackResult, t: Translator, most: int) -> list[doc.Block]:
    course = result.course
    decimals = 1 if course.runs > 1 else None
    headers = [t("Region"), t("Starting record"), t("Visits"), t("Final record")]
    headers += [t("Recorded share"), t("Share per visit"), t("True share")]
    shares = (course.recorded_share.mean, course.per_visit_share.mean, result.true_share)
    rows = [
        [
            result.regions[index],
            t.exact(result.start[index]),
            t.number(course.visits[index], decimals),
            t.number(course.records[index], decimals),
            *(t.percent(share[index], 1) for share in shares),
        ]
        for index in sorted(_by_distortion(result)[:most])
    ]
    blocks: list[doc.Block] = [doc.Table(headers, rows)]
    if len(result.regions) > most:
        note = t("These {n} regions are furthest from their true share. The report has them all.", n=most)
        blocks.append(doc.Paragraph(note, "muted"))
    return blocks


def _remedy_name(course: Course, result: FeedbackResult, t: Translator) -> str:
    if course.policy.explore and course.policy.per_visit:
        return t("Both remedies")
    if course.policy.explore:
        return t("Random patrols ({share})", share=_explored(result, t))
    return t("Divide by visits") if course.policy.per_visit else t("No remedy")


def _remedy_verdict(result: FeedbackResult, t: Translator) -> doc.Callout:
    neither, *_, both = result.remedies
    values = {"neither": 100 * neither.error, "both": 100 * both.error}
    words = t("The shares are off by {neither:.1f} points with no remedy, and by {both:.1f} with both.", **values)
    if both.error <= _CLOSE:
        return doc.Callout(words, "good")
    if result.days < _LONG_RUN or both.policy.explore == 1:
        advice = t("The remedies need time: try more days.")
    else:
        advice = t("Some regions are still seldom seen: send more patrols at random.")
    return doc.Callout(f"{words} {advice}", "unsure")


def _remedy_table(result: FeedbackResult, t: Translator) -> list[doc.Block]:
    index = _by_distortion(result)[0]
    region = result.regions[index]
    rows: list[list[doc.Cell]] = []
    for course in result.remedies:
        share = course.history[-1].share
        low, high = t.percent(share.low[index]), t.percent(share.high[index])
        rows.append(
            [
                _remedy_name(course, result, t),
                t.percent(course.visits[index] / result.days, 1),
                doc.Noted(t.percent(share.mean[index], 1), "" if low == high else f"{low} – {high}"),
                t.number(100 * course.error, 1),
            ]
        )
    headers = [t("Patrol policy"), t("Patrols to {region}", region=region), t("Share of {region}", region=region)]
    note = t(
        "The share is the one that each policy goes by, with the range of nine runs in ten. “Off by” is the largest "
        "distance of any region from its true share, in percentage points, averaged over the runs."
    )
    return [doc.Table([*headers, t("Off by")], rows), doc.Paragraph(note, "muted")]


def _charted(result: FeedbackResult) -> list[int]:
    return sorted(_by_distortion(result)[:_MOST_LINES])


def _shares_caption(result: FeedbackResult, t: Translator) -> str:
    sentences = [t("Solid lines are the shares that the patrol goes by; dashed lines are the true shares.")]
    if result.course.runs > 1:
        sentences.append(t("The bands hold nine runs in ten."))
    if len(result.regions) > _MOST_LINES:
        sentences.append(t("The {n} regions that are furthest from their true share are drawn.", n=_MOST_LINES))
    return " ".join(sentences)


def _history_table(result: FeedbackResult, t: Translator) -> doc.Table:
    shown = _charted(result)
    rows = [
        [t.number(moment.day), *(t.percent(moment.share.mean[index], 1) for index in shown)]
        for moment in result.course.history
    ]
    return doc.Table([t("Day"), *(result.regions[index] for index in shown)], rows)


def _draw_shares(figure: Figure, result: FeedbackResult, t: Translator) -> None:
    axes = figure.subplots()
    history, shown = result.course.history, _charted(result)
    days = [moment.day for moment in history]
    for order, index in enumerate(shown):
        colour, spreads = charts.colour(order), [moment.share for moment in history]
        axes.fill_between(
            days, [s.low[index] for s in spreads], [s.high[index] for s in spreads], fc=colour, alpha=0.15
        )
        name = charts.label(result.regions[index])
        axes.plot(
            days, [s.mean[index] for s in spreads], c=colour, label=name, marker=charts.marker(order), markevery=[-1]
        )
        # Dashes take turns, so that regions with the same true share all stay visible.
        dashes = (order * 4, (4, 4 * len(shown) - 4)) if len(set(result.true_share)) == 1 else (order * 3, (4, 3))
        axes.axhline(result.true_share[index], color=colour, linestyle=dashes, linewidth=1.2)
    per_visit = result.course.policy.per_visit
    axes.set(xlabel=t("Day"), ylabel=t("Share per visit") if per_visit else t("Recorded share"))
    axes.set_ylim(bottom=-0.02)
    axes.locator_params(axis="x", integer=True)
    charts.percent_axis(axes.yaxis, t)
    figure.legend(loc="outside right upper")


def _draw_remedies(figure: Figure, result: FeedbackResult, t: Translator) -> None:
    axes = figure.subplots()
    tones: tuple[doc.Tone, ...] = ("bad", "unsure", "neutral", "good")
    # Dashed lines lie on top, so that one remedy alone still shows where it does as well as both.
    for course, tone, dashes in zip(result.remedies, tones, ("-", "--", ":", "-"), strict=True):
        days, errors = zip(*((moment.day, 100 * moment.error) for moment in course.history), strict=True)
        name, on_top = _remedy_name(course, result, t), dashes != "-"
        axes.plot(
            days, errors, dashes, color=charts.TONES[tone], label=name, zorder=2 + on_top, lw=2.6 if on_top else 1.6
        )
    axes.set(xlabel=t("Day"), ylabel=t("Off by, in percentage points"))
    axes.locator_params(axis="x", integer=True)
    figure.legend(loc="outside right upper")
