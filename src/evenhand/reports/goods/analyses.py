"""The analyses that were asked for: the frontier, the price of fairness and a best response."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from evenhand.goods import BestResponse, Division, FrontierPoint, Price
from evenhand.i18n import Translator
from evenhand.reports import charts
from evenhand.reports.document import Block, Chart, Details, Paragraph, Section, Table
from evenhand.reports.goods.checks import CHECK_NAMES
from evenhand.reports.goods.figures import amount, rows_left_out

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def sections(division: Division, t: Translator, most_rows: int) -> Iterator[Block]:
    if division.frontier:
        yield Section(t("Pareto frontier"), list(_frontier(division, division.frontier, t, most_rows)))
    if division.price_of_fairness:
        yield Section(t("Price of fairness"), list(_prices(division.price_of_fairness, t)))
    if division.best_response:
        yield Section(t("Best response"), [Paragraph(_best_response(division.best_response, t))])


def _frontier(division: Division, points: Sequence[FrontierPoint], t: Translator, most_rows: int) -> Iterator[Block]:
    people = division.instance.people
    yield Paragraph(
        t.plural(
            "{n} allocation is Pareto optimal: nobody can gain from it unless somebody loses.",
            "{n} allocations are Pareto optimal: nobody can gain from them unless somebody loses.",
            sum(point.allocations for point in points),
        )
    )

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        across, up = ([float(point.utilities[name]) for point in points] for name in people)
        axes.plot(across, up, "o", label=t("Pareto optimal"))
        here = [float(value) for value in division.utilities.values()]
        axes.plot(*here, "D", markersize=11, fillstyle="none", markeredgewidth=2, label=t("This division"))
        axes.set_xlabel(t("Value to {person}", person=charts.label(people[0])))
        axes.set_ylabel(t("Value to {person}", person=charts.label(people[1])))
        axes.legend()

    ours_first = sorted(enumerate(points, 1), key=lambda entry: entry[1].utilities != division.utilities)
    if len(people) == 2:
        yield Chart(draw, t("Each dot is an outcome that cannot be improved for both people."), (6, 3.8))
    rows = [
        (
            t("This division") if point.utilities == division.utilities else t.number(number),
            *(amount(value, t) for value in point.utilities.values()),
        )
        for number, point in ours_first[:most_rows]
    ]
    table = Table(("", *people), rows)
    more = [Paragraph(words, "muted") for words in rows_left_out(len(points) - most_rows, t)]
    yield Details(t("What each outcome is worth to each person"), [table, *more])


def _prices(prices: Mapping[str, Price], t: Translator) -> Iterator[Block]:
    yield Paragraph(
        t(
            "The price is the largest possible total value, divided by the largest that meets the requirement. "
            "A price of 1 costs nothing."
        )
    )
    rows = []
    for name, price in prices.items():
        totals = ("–" if total is None else amount(total, t) for total in (price.best_total, price.fair_total))
        unpriced = t("Not settled") if price.exists is None else t("None exists")
        rows.append((t(CHECK_NAMES[name]), *totals, unpriced if price.price is None else t.number(price.price, 4)))
    yield Table((t("Fairness requirement"), t("Largest total"), t("Largest fair total"), t("Price of fairness")), rows)


def _best_response(found: BestResponse, t: Translator) -> str:
    facts = {"person": found.person, "sincere": amount(found.sincere, t)}
    if found.value is None:
        return t(
            "{person} gets {sincere} by picking favourites. Whether other picks do better was not settled in time.",
            **facts,
        )
    if found.value == found.sincere:
        return t(
            "{person} gets {sincere} by picking favourites, and no other picks do better if everybody "
            "else picks theirs.",
            **facts,
        )
    return t(
        "{person} gets {sincere} by picking favourites. "
        "If everybody else picks theirs, the most is {value}, by picking in this order: {picks}.",
        value=amount(found.value, t),
        picks=", ".join(found.picks or ()),
        **facts,
    )
