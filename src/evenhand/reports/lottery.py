"""A lottery on the loan model, in words, a table and a chart."""

from fractions import Fraction

from evenhand.auditing import RateName
from evenhand.i18n import Translator
from evenhand.reports import document as doc
from evenhand.reports.words import RATE_NAMES
from evenhand.simulation import LotteryResult

_RATES: tuple[RateName, ...] = ("selection", "tpr", "fpr", "ppv", "accuracy")
_POINTS = 20


def summary(result: LotteryResult, t: Translator) -> doc.Document:
    return doc.Document(t("Closing a gap by lot"), [_lead(result, t), *_evidence(result, t)])


def report(result: LotteryResult, t: Translator) -> doc.Document:
    return doc.Document(t("Closing a gap by lot"), [_lead(result, t), _chart(result, t), *_evidence(result, t)])


def _lead(result: LotteryResult, t: Translator) -> doc.Paragraph:
    words = t(
        "Each refused applicant in group B gets a loan with a chance of {chance}. Of those who would repay, "
        "{b:.1%} are then approved, against {a:.1%} in group A. Accuracy in B goes from {before:.1%} to {after:.1%}.",
        chance=result.chance,
        b=result.after.rates["tpr"],
        a=result.before["A"].rates["tpr"],
        before=result.before["B"].rates["accuracy"],
        after=result.after.rates["accuracy"],
    )
    return doc.Paragraph(words, "lead")


def _evidence(result: LotteryResult, t: Translator) -> list[doc.Block]:
    columns = [*result.before.values(), result.after]
    kinds = t("Approved, would repay"), t("Approved, would not"), t("Refused, would repay"), t("Refused, would not")
    rows = [[kind, *(t.number(loans[at]) for loans in columns)] for at, kind in enumerate(kinds)]
    rows += [[t(RATE_NAMES[rate]), *(t.percent(loans.rates[rate], 1) for loans in columns)] for rate in _RATES]
    lesson = t(
        "Equal opportunity needs a chance of {tpr}, demographic parity {selection}, and equal false positive rates "
        "{fpr}. No one chance gives all three.",
        **{rate: result.chance_for_equal(rate) for rate in ("tpr", "selection", "fpr")},
    )
    table = doc.Table([t("Of 100 applicants"), *result.before, t("B with the lottery, on average")], rows)
    return [table, doc.Paragraph(lesson)]


def _chart(result: LotteryResult, t: Translator) -> doc.Curves:
    def curve(rate: RateName) -> doc.Curve:
        chances = (Fraction(step, _POINTS) for step in range(_POINTS + 1))
        points = [(float(chance), float(result.before["B"].by_lot(chance).rates[rate])) for chance in chances]
        return doc.Curve(t(RATE_NAMES[rate]), points, dots=[(float(result.chance), float(result.after.rates[rate]))])

    goal = float(result.before["A"].rates["tpr"])
    guide = doc.Curve(t("True positive rate in A"), [(0, goal), (1, goal)], dashed=True)
    curves = [curve("tpr"), curve("fpr"), curve("accuracy"), guide]
    caption = t("The lot reaches those who would not repay as often as those who would. Dots mark the chosen chance.")
    return doc.Curves([("", curves)], t("Chance in the lottery"), t("Rates in group B"), caption)
