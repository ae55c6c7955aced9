"""A bisection, step by step."""

from evenhand.i18n import Translator
from evenhand.reports import document as doc
from evenhand.simulation import BisectionResult


def summary(result: BisectionResult, t: Translator) -> doc.Document:
    return doc.Document(t("Finding a cut by halving"), [_lead(result, t), *_steps(result, t)])


def report(result: BisectionResult, t: Translator) -> doc.Document:
    marks = [
        doc.Mark(row, float(halving.low + halving.high) / 2, float(halving.low), float(halving.high))
        for row, halving in enumerate(result.halvings)
    ]
    chart = doc.Intervals(
        [t("Step {number:d}", number=mark.row + 1) for mark in marks],
        [doc.Panel(t("Where the cut may still be"), marks, percent=False, most=1, line=float(result.true_cut))],
        t("Each answer rules out half of what is left. The dashed line is the true cut."),
    )
    return doc.Document(t("Finding a cut by halving"), [_lead(result, t), chart, *_steps(result, t)])


def _lead(result: BisectionResult, t: Translator) -> doc.Paragraph:
    words = t.plural(
        "After {n} question, the cut is made at {cut}. It is within 1/{parts} of the true cut, {true}.",
        "After {n} questions, the cut is made at {cut}. It is within 1/{parts} of the true cut, {true}.",
        len(result.halvings),
        cut=t.number(result.cut, len(result.halvings) + 1),
        parts=result.error_bound.denominator,
        true=result.true_cut,
    )
    return doc.Paragraph(words, "lead")


def _steps(result: BisectionResult, t: Translator) -> list[doc.Block]:
    rows: list[list[doc.Cell]] = [
        [
            t.number(step),
            t.number(halving.asked, step),
            doc.Noted(t.percent(halving.value, 2), t("too little") if halving.value < result.share else t("enough")),
            f"{t.number(halving.low, step)} – {t.number(halving.high, step)}",
        ]
        for step, halving in enumerate(result.halvings, 1)
    ]
    how = t(
        "We want the point up to which the cake is worth {share:.1%}. Each step asks what it is worth up to the middle "
        "of the stretch that is left, and keeps the half that must hold the cut.",
        share=result.share,
    )
    headers = ["#", t("Asked up to"), t("Worth to them"), t("Where the cut may still be")]
    return [doc.Paragraph(how), doc.Table(headers, rows)]
