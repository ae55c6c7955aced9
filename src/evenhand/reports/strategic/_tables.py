"""The figures of the strategic simulation."""

from fractions import Fraction
from itertools import pairwise
from math import floor, log10

from evenhand.i18n import Translator
from evenhand.reports import document as doc
from evenhand.simulation import Outcome, Response, Scenario, StrategicResult, strategic_example


def change(before: int, after: int, t: Translator) -> str:
    return f"{t.number(before)} → {t.number(after)}"


def responses(result: StrategicResult, outcome: Outcome, t: Translator, caption: str = "") -> doc.Table:
    def row(name: str, own: Response) -> list[doc.Cell]:
        return [
            name,
            t.number(own.gaming.total),
            *(
                doc.Noted(change(before, after, t), t("of {n}", n=people))
                for before, after, people in (
                    (own.before.unqualified, own.after.unqualified, own.people.unqualified),
                    (own.before.qualified, own.after.qualified, own.people.qualified),
                )
            ),
            _amount(own.spent, t),
        ]

    rows = [row(name, own) for name, own in zip(result.groups, outcome.groups, strict=True)]
    if len(rows) > 1:
        rows.append(row(t("Everyone"), outcome.overall))
    headers = [
        t("Group"),
        t("People who game"),
        t("Unqualified accepted"),
        t("Qualified accepted"),
        t("Spent on gaming"),
    ]
    return doc.Table(headers, rows, caption)


def by_hand(result: StrategicResult, t: Translator) -> list[doc.Table]:
    """Everybody in the small example, whose groups have the same ten scores."""
    if result.example != "small":
        return []

    def fate(score: Fraction, reach: Fraction) -> doc.Cell:
        if score >= result.threshold:
            return doc.Noted(t.number(score, 2), t("accepted as it is"))
        if score + reach >= result.threshold:
            return doc.Noted(f"{t.number(score, 2)} → {t.exact(result.threshold)}", t("accepted by gaming"))
        return doc.Noted(t.number(score, 2), t("cannot reach it"))

    people = strategic_example("small").population
    rows: list[list[doc.Cell]] = [
        [
            t("Qualified") if qualified else t("Unqualified"),
            *(fate(Fraction(units, people.score.scale), own.reach) for own in result.gaming.means),
        ]
        for group, units, qualified in zip(people.group, people.score.units, people.qualified, strict=True)
        if group == 0
    ]
    return [doc.Table([t("Truly"), *result.groups], rows, t("The twenty scores, to check by hand"))]


def means(result: StrategicResult, t: Translator) -> doc.Table:
    rows = [
        [name, t.exact(own.budget), t.exact(own.cost), t.exact(own.reach)]
        for name, own in zip(result.groups, result.gaming.means, strict=True)
    ]
    return doc.Table([t("Group"), t("Budget"), t("Cost of a point of score"), t("Can raise the score by")], rows)


def separations(result: StrategicResult, t: Translator) -> doc.Table:
    rows: list[list[doc.Cell]] = [
        [
            name,
            *(t.number(None) if bound is None else t.exact(bound) for bound in (own.keep_out_above, own.admit_up_to)),
            doc.Badge(t("would work"), "good") if own.possible else doc.Badge(t("would not work"), "bad"),
        ]
        for name, own in zip(result.groups, result.gaming.separations, strict=True)
    ]
    headers = [t("Group"), t("All the unqualified are out above"), t("All the qualified are in up to")]
    return doc.Table([*headers, t("A threshold of its own")], rows)


def subsidy(result: StrategicResult, subsidised: Scenario, t: Translator) -> list[doc.Table]:
    def compare(before: Outcome, after: Outcome, caption: str) -> doc.Table:
        rows = [
            [
                name,
                change(old.false_acceptances, new.false_acceptances, t),
                change(old.false_refusals, new.false_refusals, t),
                f"{_amount(old.spent, t)} → {_amount(new.spent, t)}",
                _amount(new.subsidy_paid, t),
            ]
            for name, old, new in zip(result.groups, before.groups, after.groups, strict=True)
        ]
        headers = [t("Group"), t("Unqualified accepted"), t("Qualified refused"), t("Spent on gaming")]
        return doc.Table([*headers, t("Subsidy paid")], rows, caption)

    old_best, new_best = result.gaming.lead.outcome, subsidised.lead.outcome
    moved = t(
        "Without → with the subsidy, at the best threshold ({old} → {new})",
        old=old_best.threshold,
        new=new_best.threshold,
    )
    return [
        compare(result.gaming.today, subsidised.today, t("Without → with the subsidy, at today's threshold")),
        compare(old_best, new_best, moved),
    ]


def bands(result: StrategicResult, t: Translator) -> doc.Table:
    histogram = result.histogram
    decimals = max(0, 1 - floor(log10(histogram.width)))
    rows = [
        [
            f"{t.number(low, decimals)} – {t.number(high, decimals)}",
            *(change(old[band], new[band], t) for old, new in zip(histogram.before, histogram.after, strict=True)),
        ]
        for band, (low, high) in enumerate(pairwise(histogram.edges))
    ]
    return doc.Table([t("Score"), *result.groups], rows)


def curve(result: StrategicResult, t: Translator) -> doc.Table:
    rows = [
        [
            t.exact(point.threshold),
            *(f"{t.number(own.false_acceptances)} / {t.number(own.false_refusals)}" for own in point.groups),
        ]
        for point in result.curve
    ]
    return doc.Table([t("Threshold"), *result.groups], rows, t("Unqualified accepted / qualified refused"))


def shifts(result: StrategicResult, t: Translator) -> doc.Table:
    rows = [
        [
            t.percent(shift.share),
            *map(t.exact, shift.weights.values()),
            shift.gamed_feature or t.number(None),
            t.exact(shift.lead.outcome.threshold),
            t.number(shift.lead.outcome.overall.errors),
            t.number(shift.honest_lead.outcome.overall.errors),
        ]
        for shift in result.shifts
    ]
    headers = [t("Weight moved"), *result.shifts[0].weights, t("Feature gamed"), t("Best threshold")]
    return doc.Table([*headers, t("Errors with gaming"), t("Errors without gaming")], rows)


def goodhart(result: StrategicResult, t: Translator) -> doc.Table:
    rows = [
        [f"× {t.number(link.pressure, 2)}", t.number(link.correlation, 3), t.percent(link.precision, 1)]
        for link in result.goodhart
    ]
    return doc.Table([t("Budget"), t("Correlation with true quality"), t("Qualified among the accepted")], rows)


def _amount(amount: Fraction, t: Translator) -> str:
    """Two decimals, unless they would show some spending as none."""
    return t.number(amount, None if 0 < amount < Fraction(1, 100) else 2)
