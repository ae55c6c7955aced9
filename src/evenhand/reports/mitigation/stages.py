"""The three stages of mitigation on held-out data."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.auditing import CRITERIA
from evenhand.i18n import Message, Translator, msg
from evenhand.reports import charts, words
from evenhand.reports.document import Block, Callout, Cell, Chart, Document, Noted, Paragraph, Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evenhand.auditing import Criterion
    from evenhand.mitigation import Method, StageComparison, Trial

#: A method that misses the share asked for by more than this is not preferred.
_SHARE_SLACK = 0.03
_METHODS: dict[Method, Message] = {
    "plain": msg("No mitigation"),
    "reweighing": msg("Before: reweighing"),
    "logistic": msg("During: fair logistic"),
    "reduction": msg("During: reduction"),
    "thresholds": msg("After: thresholds"),
    "thresholds_in_sample": msg("After: thresholds, in sample"),
}


def summary(result: StageComparison, t: Translator) -> Document:
    within = [trial for trial in result.trials if _is_within(trial, result)]
    if within:
        best = max(within, key=lambda trial: trial.accuracy)
        lead = t(
            "Of the methods within {points} points on the held-out rows, the most accurate is {method:q}.",
            points=100 * result.tolerance,
            method=t(_METHODS[best.method]),
        )
    else:
        lead = t("No method is within {points} points on the held-out rows.", points=100 * result.tolerance)
    names = list(result.trials[0].criteria)
    rows: list[list[Cell]] = [
        [
            t(_METHODS[trial.method]),
            t.percent(trial.approved, 1),
            t.percent(trial.accuracy, 1),
            *(_gap(trial.criteria[name], CRITERIA[name].is_ratio, t) for name in names),
        ]
        for trial in result.trials
    ]
    headers = [
        t("Way of mending"),
        t("Approved"),
        t(words.RATE_NAMES["accuracy"]),
        *(t(words.CRITERION_NAMES[n]) for n in names),
    ]
    note = t(
        "Trained on {training} rows and judged on {test}. Gaps are in points, with {confidence:.0%} intervals; "
        "where those overlap, another split could reverse the order. Only the thresholds need a person's group "
        "to decide.",
        training=result.training_rows,
        test=result.test_rows,
        confidence=result.confidence,
    )
    blocks: list[Block] = [Paragraph(lead, "lead"), _chart(result, t), Table(headers, rows), Paragraph(note, "muted")]
    if result.approve_share is None:
        cut = t("Each model cuts its probability at 0.5. If you approve a set share of people, give approve_share.")
    else:
        cut = t(
            "Each method is held to approving {share:.0%}. The reduction cannot be, so it is left out.",
            share=result.approve_share,
        )
    blocks.insert(1, Paragraph(cut))
    if result.too_few:
        blocks.append(Callout(t("The held-back rows were too few to promise the tolerance on new data."), "unsure"))
    name = t(words.CRITERION_NAMES[result.criterion])
    return Document(t("{criterion}: before, during and after training", criterion=name), blocks)


report = summary


def _is_within(trial: Trial, result: StageComparison) -> bool:
    found = trial.criteria[result.criterion]
    # Where few are approved, a small gap can be a large ratio.
    ratio = trial.criteria.get(CRITERIA[result.criterion].at_low_rates or "")
    at_share = result.approve_share is None or abs(trial.approved - result.approve_share) <= _SHARE_SLACK
    return (
        found.value is not None
        and found.value <= result.tolerance
        and at_share
        and not (ratio and ratio.observed is False)
    )


def _gap(found: Criterion, is_ratio: bool, t: Translator) -> Cell:
    if found.value is None or found.low is None or found.high is None:
        return t.number(None)
    if is_ratio:
        return Noted(t.number(found.value, 2), words.number_range(found.low, found.high, t))
    return Noted(t.number(100 * found.value, 1), words.number_range(100 * found.low, 100 * found.high, t, 1))


def _chart(result: StageComparison, t: Translator) -> Chart:
    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        for index, trial in enumerate(result.trials):
            found = trial.criteria[result.criterion]
            if found.value is None or found.low is None or found.high is None:
                continue
            colour = charts.colour(index - 1) if index else charts.MUTED
            axes.hlines(trial.accuracy, 100 * found.low, 100 * found.high, color=colour, lw=1.2)
            name = t(_METHODS[trial.method])
            axes.plot(100 * found.value, trial.accuracy, charts.marker(index), color=colour, ms=8, label=name)
        limit = t("The limit asked for")
        axes.axvline(100 * result.tolerance, color=charts.TONES["unsure"], ls="--", lw=1.2, label=limit)
        axes.set(xlabel=t("Widest gap on the held-out rows, in points"), ylabel=t(words.RATE_NAMES["accuracy"]))
        axes.set_xlim(left=0)
        axes.locator_params(axis="y", steps=[1, 2, 5, 10])
        charts.percent_axis(axes.yaxis, t, 1)
        figure.legend(loc="outside right upper")

    return Chart(draw, t("Higher is more accurate, and further left is more even. Lines are intervals for the gap."))
