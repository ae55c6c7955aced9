"""The summary, and the report's frame."""

from collections.abc import Iterator
from fractions import Fraction

from evenhand.goods import Division
from evenhand.i18n import Translator
from evenhand.reports.document import (
    Block,
    Bullets,
    Cell,
    Details,
    Document,
    Facts,
    Paragraph,
    Section,
    Shaded,
    Table,
    Tiles,
    Tone,
)
from evenhand.reports.goods import analyses, verdicts
from evenhand.reports.goods.pages import person_page
from evenhand.reports.goods.rules import RULE_WORDS
from evenhand.reports.goods.verdicts import amount

_SCREEN_ROWS = 20
_SCREEN_GOODS = 200
_PAGE_ROWS = 200
_HEAT_MAP_PEOPLE = 14


def summary(division: Division, t: Translator) -> Document:
    blocks: list[Block] = [*verdicts.status(division, t)]
    if len(division.allocation) <= _SCREEN_ROWS and division.held.sum() <= _SCREEN_GOODS:
        blocks.append(_shares(division, t))
    else:
        blocks.append(Paragraph(t("Who gets what is too long to show here. --out and --report list it."), "muted"))
    blocks += [
        Facts([(name, figure) for figure, name, _ in _figures(division, t)]),
        *verdicts.tie(division, t),
        Section(t("Fairness checks"), list(verdicts.findings(division, t))),
        *analyses.sections(division, t, _SCREEN_ROWS),
        *(Paragraph(t(note), "muted") for note in division.notes),
    ]
    return Document(t(RULE_WORDS[division.rule].title), blocks, _size(division, t))


def report(division: Division, t: Translator) -> Document:
    people = len(division.allocation)
    shares = _shares(division, t)
    blocks: list[Block] = [
        Paragraph(t(RULE_WORDS[division.rule].aim), "lead"),
        *verdicts.status(division, t),
        Tiles(list(_figures(division, t))),
        Section(
            t("Who gets what"),
            [
                shares if people <= _SCREEN_ROWS else Details(t("Everybody's share"), [shares]),
                *verdicts.tie(division, t),
                *_seats(division, t),
            ],
        ),
        Section(t("Fairness checks"), list(verdicts.findings(division, t))),
    ]
    if people > 1:
        blocks.append(Section(t("Who envies whom"), list(_heat_map(division, t))))
    blocks += [
        *analyses.sections(division, t, _PAGE_ROWS),
        Section(t("How it was done"), list(_method(division, t))),
        Section(t("A page for each person"), list(_pages(division, t))),
    ]
    return Document(t(RULE_WORDS[division.rule].title), blocks, _size(division, t))


def _size(division: Division, t: Translator) -> str:
    people, goods = division.instance.shape
    return t(
        "{goods} among {people}",
        goods=t.plural("{n} good", "{n} goods", goods),
        people=t.plural("{n} person", "{n} people", people),
    )


def _figures(division: Division, t: Translator) -> Iterator[tuple[str, str, Tone]]:
    welfare = division.welfare
    yield amount(welfare.utilitarian, t), t("Total value (utilitarian)"), "neutral"
    yield amount(welfare.egalitarian, t), t("Smallest value (egalitarian)"), "neutral"
    yield t.number(welfare.nash, 2 if welfare.nash >= 1 else None), t("Geometric mean (Nash)"), "neutral"
    if unserved := len(division.allocation) - welfare.served:
        yield t.number(unserved), t("People with nothing that they value"), "unsure"


def _shares(division: Division, t: Translator) -> Table:
    instance = division.instance
    columns: dict[str, list[Cell]] = {
        t("Person"): list(instance.people),
        t("Gets"): [", ".join(goods) or t("no goods") for goods in division.allocation.values()],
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
        counts = zip(
            instance.goods, division.held.sum(0), instance.capacities, (instance.values > 0).sum(0), strict=True
        )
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
    rows: list[tuple[Cell, ...]] = []
    for name in names:
        own = division.utilities[name]
        worths = [division.share_seen_by(name, holder).scaled for holder in names]
        cells = [
            Shaded(amount(own, t), 0.6) if holder == name else _shade(worth, own, t)
            for holder, worth in zip(names, worths, strict=True)
        ]
        rows.append((name, *cells))
    yield Table((t("Seen by ↓, share of →"), *names), rows)


def _shade(worth: Fraction, own: Fraction, t: Translator) -> Shaded:
    if worth > own:
        return Shaded(f"▲ {amount(worth, t)}", 0.35 + 0.65 * float(1 - own / worth), "bad")
    return Shaded(amount(worth, t), 0.3 * float(worth / own) if own else 0)


def _most_envious(division: Division) -> list[str]:
    people, views = division.instance.people, division.viewpoints
    if len(people) <= _HEAT_MAP_PEOPLE:
        return list(people)
    ranked = sorted(people, key=lambda name: division.utilities[name] - views[name].others[0].scaled)
    chosen = list(dict.fromkeys(name for envier in ranked for name in (envier, views[envier].others[0].holder)))
    return chosen[:_HEAT_MAP_PEOPLE]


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
    if division.seed is not None:
        points.append(t("The order was drawn by lot, with the seed {seed:d}.", seed=division.seed))
    if division.rule in ("nash", "round-robin") and division.instance.constrained:
        points.append(
            t("Under constraints this rule does not promise EF1. The checks above say whether it holds here.")
        )
    yield Bullets([*points, *map(t, division.notes)])
    if division.picks:
        rows = [(t.number(number), *pick) for number, pick in enumerate(division.picks, 1)]
        yield Details(t("Every pick"), [Table((t("Pick"), t("Person"), t("Good")), rows, text_columns=[1, 2])])


def _pages(division: Division, t: Translator) -> Iterator[Block]:
    yield Paragraph(
        t(
            "In print, each person's page starts a new sheet. "
            "The whole report shows everybody's values, so hand out only the page."
        ),
        "muted",
    )
    for person in range(len(division.allocation)):
        yield person_page(division, person, t)
