"""One plain page for each person."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from evenhand.goods import Division, Missed, Viewpoint, members
from evenhand.i18n import Translator
from evenhand.reports import personal
from evenhand.reports.document import Block, Bullets, Document, Paragraph, Table
from evenhand.reports.goods import settlement
from evenhand.reports.goods.figures import amount, goods_list, holdings, money
from evenhand.reports.obstacles import obstacles


def pages(division: Division, t: Translator) -> dict[str, Document]:
    return personal.pages(division.instance.people, partial(person_blocks, division, t=t), t)


def person_blocks(division: Division, person: int, t: Translator) -> list[Block]:
    """What a person gets and why that is fair, by their values and nobody else's."""
    instance = division.instance
    name, bundle = instance.people[person], members(division.held[person])
    goods, write = holdings(division, name, t), money if division.positions else amount
    cash = division.positions.cash[person] if division.positions else Fraction(0)
    if bundle:
        value = write(division.utilities[name], t)
        lead = t("You get {goods}. By your own values, that is worth {value}.", goods=goods, value=value)
        if cash > 0:
            lead += " " + t("You also get {amount} in cash.", amount=money(cash, t))
    else:
        lead = (
            t("You get {amount} in cash, and no goods.", amount=money(cash, t)) if cash > 0 else t("You get no goods.")
        )
    if cash < 0:
        lead += " " + t("You pay {amount} in cash.", amount=money(-cash, t))
    own: list[Block] = []
    if len(bundle) > 1:
        parts = (division.splits.get(instance.goods[good], {name: 1})[name] for good in bundle)
        values = [write(instance.value(person, [good]) * part, t) for good, part in zip(bundle, parts, strict=True)]
        own.append(Table((t("Good"), t("Worth to you")), list(zip(goods, values, strict=True)), t("What you got")))
    if instance.constrained and division.missed[name]:
        own.append(_misses(division.missed[name], t))
    if division.positions:
        reasons, *others = settlement.own_page(division, division.positions, person, t)
    else:
        viewpoint = division.viewpoints[name]
        reasons = Bullets(list(_reasons(division, name, viewpoint, t)))
        others = [_other_shares(division, viewpoint, t)] if viewpoint.others else []
    return [Paragraph(lead, "lead"), reasons, *own, *others]


def _reasons(division: Division, name: str, viewpoint: Viewpoint, t: Translator) -> Iterator[str]:
    """Why the division is fair to this person and, just as plainly, where it is not."""
    own, share = division.utilities[name], viewpoint.proportional_share
    if division.instance.weighted:
        yield t("You are entitled to {share:.1%} of the whole.", share=division.entitlements[name])
    if share is not None and own >= share:
        yield t(
            "You get at least your proportional part of the whole, which by your values is {share}.",
            share=amount(share, t),
        )
    elif share is not None:
        yield t(
            "You get less than your proportional part of the whole, which by your values is {share}.",
            share=amount(share, t),
        )
    yield from _envy(division, viewpoint, t)
    if division.checks["pareto_optimal"].holds:
        yield t("You could not get more unless somebody else got less.")


def _envy(division: Division, viewpoint: Viewpoint, t: Translator) -> Iterator[str]:
    if not viewpoint.envied:
        yield settlement.no_envy(division, t)
    elif viewpoint.envied_beyond_one:
        yield t.plural(
            "{n} other share is worth more to you than your own, even without the best good in it.",
            "{n} other shares are worth more to you than your own, even without the best good in each.",
            viewpoint.envied_beyond_one,
        )
    else:
        best = viewpoint.others[0]
        yield t(
            "You would prefer another share, but by only one good: without {good:q} it is worth {value} to you.",
            good=best.dearest,
            value=amount(best.scaled_without, t),
        )
        if viewpoint.envied > 1:
            yield t.plural(
                "You would prefer {n} more share, also by only one good.",
                "You would prefer {n} more shares, each by only one good.",
                viewpoint.envied - 1,
            )


def _other_shares(division: Division, viewpoint: Viewpoint, t: Translator) -> Table:
    instance, others = division.instance, viewpoint.others
    everyone = len(others) == len(instance.people) - 1
    worth = t("Worth to you, as far as you could hold it") if instance.constrained else t("Worth to you")
    # Heirs know each other. In a crowd, a page that is handed out must not say who has which timetable.
    columns = {t("Person"): [other.holder for other in others]} if everyone else {}
    columns[t("Gets")] = [goods_list(division.allocation[other.holder], t) for other in others]
    columns[worth] = [amount(other.worth, t) for other in others]
    if instance.weighted:
        columns[t("Scaled to your entitlement")] = [amount(other.scaled, t) for other in others]
    caption = t("The other shares") if everyone else t("The other shares that are worth most to you")
    return Table(list(columns), list(zip(*columns.values(), strict=True)), caption, [1] if everyone else [])


def _misses(misses: Sequence[Missed], t: Translator) -> Table:
    """A row for each reason, since a student may have rated dozens of courses."""
    by_reason: dict[str, list[str]] = {}
    for miss in misses:
        by_reason.setdefault(obstacles(miss, t) or t("Nothing stands in the way: there is room."), []).append(
            f"{miss.good} ({amount(miss.value, t)})"
        )
    rows = [(reason, ", ".join(goods)) for reason, goods in by_reason.items()]
    return Table((t("Why not"), t("Goods, and their worth to you")), rows, t("What you wanted and did not get"), [1])
