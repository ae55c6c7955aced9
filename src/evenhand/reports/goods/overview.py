"""The summary, and the report's frame."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from math import log10, prod

from evenhand.goods import Division
from evenhand.i18n import Translator
from evenhand.reports import personal
from evenhand.reports.document import Block, Bullets, Cell, Details, Document, Facts, Paragraph, Section, Table
from evenhand.reports.goods import analyses, checks, settlement, verdicts
from evenhand.reports.goods.figures import HEAT_MAP_PEOPLE, amount, cash_heat_map, heat_map, holdings
from evenhand.reports.goods.pages import person_blocks
from evenhand.reports.goods.rules import RULE_WORDS

_SCREEN_ROWS = 20
_SCREEN_GOODS = 200
_PAGE_ROWS = 200
_MOST_FACTORS = 5


def summary(division: Division, t: Translator) -> Document:
    short = len(division.allocation) <= _SCREEN_ROWS and sum(map(len, division.allocation.values())) <= _SCREEN_GOODS
    blocks: list[Block] = [
        _shares(division, t) if short else personal.too_long(t),
        *_outcome(division, t, _SCREEN_ROWS),
        Section(t("Fairness checks"), list(checks.findings(division, t))),
        *analyses.sections(division, t, _SCREEN_ROWS),
    ]
    if not division.positions:
        blocks.append(Section(t("Overall"), [Facts(list(_figures(division, t)))]))
    return _document(division, [*blocks, *(Paragraph(t(note), "muted") for note in division.notes)], t)


def report(division: Division, t: Translator) -> Document:
    people, shares = division.instance.people, _shares(division, t)
    blocks: list[Block] = [
        personal.for_the_organiser(t),
        Section(
            t("Who gets what"),
            [
                shares if len(people) <= _SCREEN_ROWS else Details(t("Everybody's share"), [shares]),
                *_outcome(division, t, _PAGE_ROWS),
                *_seats(division, t),
            ],
        ),
        Section(t("Fairness checks"), list(checks.findings(division, t))),
    ]
    if 1 < len(people) <= (HEAT_MAP_PEOPLE if division.positions else len(people)):
        blocks.append(Section(t("Who envies whom"), list(_heat_map(division, t))))
    blocks += [
        *analyses.sections(division, t, _PAGE_ROWS),
        Section(t("How it was done"), list(_method(division, t))),
        personal.sheets(people, partial(person_blocks, division, t=t), t),
    ]
    return _document(division, blocks, t)


def _document(division: Division, blocks: list[Block], t: Translator) -> Document:
    instance = division.instance
    title = t("Division for {people}", people=personal.named(instance.people, t))
    goods = personal.listed(t.plural("{n} good", "{n} goods", len(instance.goods)), instance.goods)
    return Document(title, blocks, f"{goods} · {t(RULE_WORDS[division.rule].title)}")


def _outcome(division: Division, t: Translator, most_rows: int) -> Iterator[Block]:
    if unserved := 0 if division.positions else len(division.allocation) - division.welfare.served:
        yield Paragraph(
            t.plural("{n} person gets nothing that they value.", "{n} people get nothing that they value.", unserved)
        )
    if division.splits:
        yield Paragraph(settlement.split_goods(list(division.splits), t))
    yield from verdicts.status(division, t)
    yield from verdicts.tie(division, t)
    if division.top_ups:
        yield from settlement.payments(division, division.top_ups, t, most_rows)


def _figures(division: Division, t: Translator) -> Iterator[tuple[str, str]]:
    welfare = division.welfare
    yield t("Total value (utilitarian)"), amount(welfare.utilitarian, t)
    yield t("Smallest value (egalitarian)"), amount(welfare.egalitarian, t)
    yield t("Geometric mean (Nash)"), t.number(welfare.nash, 2 if welfare.nash >= 1 else None)
    yield t("Nash product"), _nash_product(division, t)


def _nash_product(division: Division, t: Translator) -> str:
    """Each value counts as often as its owner's entitlement. A long product is given by its size."""
    weights, mean = division.instance.weights, division.welfare.nash
    if sum(weights) <= _MOST_FACTORS:
        factors = [
            value for value, times in zip(division.utilities.values(), weights, strict=True) for _ in range(times)
        ]
        return " × ".join(amount(factor, t) for factor in factors) + f" = {amount(prod(factors, start=Fraction(1)), t)}"
    if not mean:
        return t.number(0)
    power, rest = divmod(sum(weights) * log10(mean), 1)
    return f"≈ {t.number(10**rest, 2)} × 10^{power:.0f}"


def _shares(division: Division, t: Translator) -> Table:
    if division.top_ups and division.positions:
        return settlement.final_positions(division, division.positions, t)
    instance = division.instance
    columns: dict[str, list[Cell]] = {
        t("Person"): list(instance.people),
        t("Gets"): [", ".join(holdings(division, name, t)) or t("no goods") for name in instance.people],
        t("Worth to them"): [amount(value, t) for value in division.utilities.values()],
    }
    if not instance.constrained:
        totals = (instance.value(person, range(len(instance.goods))) for person in range(len(instance.people)))
        parts = zip(division.utilities.values(), totals, strict=True)
        columns[t("Part of the whole, to them")] = [
            t.percent(own / total if total else None, 1) for own, total in parts
        ]
    if instance.weighted:
        columns[t("Entitlement")] = [t.percent(share, 1) for share in division.entitlements.values()]
    return Table(list(columns), list(zip(*columns.values(), strict=True)), text_columns=[1])


def _seats(division: Division, t: Translator) -> Iterator[Block]:
    instance = division.instance
    if instance.constrained:
        counts = zip(instance.goods, division.held.sum(0), instance.capacities, instance.valued.takers, strict=True)
        rows = [
            (good, t.number(taken), t.number(seats - taken), t.number(wanters))
            for good, taken, seats, wanters in counts
        ]
        yield Details(
            t("Seats and demand"),
            [Table((t("Good"), t("Seats taken"), t("Seats left"), t("People who value it")), rows)],
        )


def _heat_map(division: Division, t: Translator) -> Iterator[Block]:
    yield Paragraph(
        t(
            "Each row shows what every share is worth to one person. Their own share is the darkest blue. "
            "A share that they prefer to their own is red, and marked with ▲."
        )
    )
    names = _most_envious(division)
    if len(names) < len(division.allocation):
        envious = sum(bool(viewpoint.envied) for viewpoint in division.viewpoints.values())
        yield Paragraph(t("People who prefer another share: {n} of {all}.", n=envious, all=len(division.allocation)))
        yield Paragraph(t("Shown: the people with the most envy, and those whom they envy most."), "muted")

    def seen(name: str, holder: str) -> Fraction:
        return division.utilities[name] if holder == name else division.share_seen_by(name, holder).scaled

    yield cash_heat_map(division.positions, t) if division.positions else heat_map(names, seen, t)


def _most_envious(division: Division) -> list[str]:
    people = division.instance.people
    if len(people) <= HEAT_MAP_PEOPLE:
        return list(people)
    views = division.viewpoints
    ranked = sorted(people, key=lambda name: division.utilities[name] - views[name].others[0].scaled)
    chosen = list(dict.fromkeys(name for envier in ranked for name in (envier, views[envier].others[0].holder)))
    return chosen[:HEAT_MAP_PEOPLE]


def _method(division: Division, t: Translator) -> Iterator[Block]:
    points = [
        t(
            "A share is worth the sum of its goods, by the values that each person gave. "
            "All checks use exact arithmetic."
        )
    ]
    if division.rule == "round-robin" and division.snake:
        points.append(t("Order of picking, reversed in every second round: {order}.", order=division.order))
    elif division.rule == "round-robin":
        points.append(t("Order of picking: {order}.", order=division.order))
    elif division.rule:
        points.append(t("Order of precedence in a tie: {order}.", order=division.order))
    points += personal.drawn_by_lot(division.seed, t)
    if division.rule in ("nash", "round-robin") and division.instance.constrained:
        points.append(
            t("Under constraints this rule does not promise EF1. The checks above say whether it holds here.")
        )
    yield Paragraph(t(RULE_WORDS[division.rule].aim))
    yield Bullets([*points, *map(t, division.notes)])
    if not division.positions:
        yield Facts(list(_figures(division, t)))
    if division.picks:
        rows = [(t.number(number), *pick) for number, pick in enumerate(division.picks, 1)]
        yield Details(t("Every pick"), [Table((t("Pick"), t("Person"), t("Good")), rows, text_columns=[1, 2])])
