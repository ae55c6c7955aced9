"""A division that ends in a final position: with cash, or with a good that is split."""

import math
from collections.abc import Iterator, Mapping
from fractions import Fraction

from evenhand.goods import Division, Positions, Remittance, TopUps
from evenhand.i18n import Translator, msg
from evenhand.reports.document import Block, Bullets, Callout, Cell, Paragraph, Section, Table
from evenhand.reports.goods.figures import cash_words, goods_list, holdings, money, rows_left_out

_MOST_COMPARED = 9


def final_positions(division: Division, positions: Positions, t: Translator) -> Table:
    people = range(len(positions.people))
    columns: dict[str, list[Cell]] = {
        t("Person"): list(positions.people),
        t("Gets"): [", ".join(_shared(division, name, t)) or t("no goods") for name in positions.people],
        t("Worth to them"): [money(positions.worths.seen(person, person), t) for person in people],
        t("Cash"): [cash_words(cash, t) for cash in positions.cash],
        t("In all"): [money(positions.own(person), t) for person in people],
        t("Their fair share"): [money(share, t) for share in positions.fair_shares],
    }
    if division.instance.weighted:
        columns[t("Entitlement")] = [t.percent(share, 1) for share in division.entitlements.values()]
    return Table(list(columns), list(zip(*columns.values(), strict=True)), text_columns=[1])


def payments(division: Division, found: TopUps, t: Translator, most_rows: int) -> Iterator[Block]:
    """Who pays whom, and what the payments do and do not achieve."""
    if found.transfers is None:
        if found.possible is None:
            yield Callout(t("The payments were not worked out in time. Raise --time-limit."), "unsure")
        else:
            yield Callout(
                t(
                    "No payments can make this allocation envy-free. With --rule settlement, the goods are placed so "
                    "that they can."
                ),
                "bad",
            )
        return
    yield Paragraph(t("A fair share is a person's entitled part of all that is shared, by their own values."), "muted")
    yield from map(Paragraph, _cash_and_debts(found, t))
    if found.bequests:
        yield Paragraph(_bequests(found, t))
    if found.budgets:
        yield budgets(found.budgets, t)
    yield from _outcome(division, found, t)
    steps = [_remittance(remittance, t) for remittance in found.remittances[:most_rows]]
    steps += rows_left_out(len(found.remittances) - most_rows, t)
    blocks: list[Block] = [Bullets(steps) if steps else Paragraph(t("No cash has to change hands."))]
    if division.rule != "settlement" and not found.cash and (outside := sum((found.payments or {}).values())):
        total = money(Fraction(math.ceil(outside * 100), 100), t)
        blocks.append(Paragraph(t("Or {total} from outside would remove all envy, with nobody paying.", total=total)))
    yield Section(t("Who pays whom"), blocks)


def budgets(limits: Mapping[str, Fraction], t: Translator) -> Paragraph:
    listed = [f"{name} ({money(limit, t)})" for name, limit in limits.items()]
    return Paragraph(t("The most that each can pay: {budgets}.", budgets=listed), "muted")


def out_of_time(envy: Fraction, t: Translator) -> str:
    words = msg("No envy-free settlement was found in the time allowed. The largest envy left is {envy}.")
    return t(words, envy=money(envy, t))


def no_envy(division: Division, t: Translator) -> str:
    if division.instance.weighted:
        return t("Allowing for entitlements, no other share is worth more to you than your own.")
    return t("No other share is worth more to you than your own, so you would not gain by swapping.")


def split_goods(goods: list[str], t: Translator) -> str:
    return t("Held in parts: {goods}. The holders own that together, or sell it and share the price.", goods=goods)


def own_page(division: Division, positions: Positions, person: int, t: Translator) -> Iterator[Block]:
    """What follows a person's own goods on their page."""
    name, found = positions.people[person], division.top_ups
    own, share = positions.own(person), positions.fair_shares[person]
    points = [
        _own_remittance(paid, name, t)
        for paid in (found.remittances if found else ())
        if name in (paid.payer, paid.payee)
    ]
    facts = {"own": money(own, t), "share": money(share, t), "part": division.entitlements[name]}
    if found and not found.count_bequests and (left := [good for good, heir in found.bequests.items() if heir == name]):
        worth = money(division.utilities[name] - positions.worths.seen(person, person), t)
        points.append(
            t(
                "The will leaves you {goods}, on top of your share. So that {worth} is not in the sums below.",
                goods=left,
                worth=worth,
            )
        )
    if split := [good for good, parts in division.splits.items() if name in parts]:
        points.append(split_goods(split, t))
    if found:
        points += _cash_and_debts(found, t)
    if round(own, 2) >= round(share, 2) - Fraction(1, 100):
        points.append(
            t("In all you have {own}. Your fair share, {part:.1%} of the whole by your values, is {share}.", **facts)
        )
    else:
        points.append(
            t(
                "In all you have {own}. That is less than your fair share, {part:.1%} of the whole by your values: "
                "{share}.",
                **facts,
            )
        )
    others = positions.best_first(person)
    if others and positions.prefers(person, others[0]):
        more = money(positions.seen(person, others[0]) - own, t)
        points.append(t("Another share is worth {more} more to you than your own.", more=more))
        if found and found.possible is False and division.rule == "settlement" and not division.instance.constrained:
            points.append(t("Within the will and what each can pay, every settlement leaves somebody with envy."))
    elif others:
        points.append(no_envy(division, t))
    yield Bullets(points)
    if 0 < len(others) < _MOST_COMPARED:
        yield _other_positions(division, positions, person, sorted(others), t)


def _other_positions(division: Division, positions: Positions, person: int, others: list[int], t: Translator) -> Table:
    names = [positions.people[holder] for holder in others]
    columns = {t("Person"): names, t("Gets"): [goods_list(_shared(division, name, t), t) for name in names]}
    if division.top_ups:
        columns[t("Cash")] = [cash_words(positions.cash[holder], t) for holder in others]
    columns[t("Worth to you")] = [
        money(positions.worths.seen(person, holder) + positions.cash[holder], t) for holder in others
    ]
    if division.instance.weighted:
        columns[t("Scaled to your entitlement")] = [money(positions.seen(person, holder), t) for holder in others]
    return Table(list(columns), list(zip(*columns.values(), strict=True)), t("The other shares"), [1])


def _shared(division: Division, name: str, t: Translator) -> list[str]:
    """A person's goods, but for those that the will gives on top of their share."""
    found = division.top_ups
    apart = found.bequests if found and not found.count_bequests else {}
    return [good for good in holdings(division, name, t) if good not in apart]


def _cash_and_debts(found: TopUps, t: Translator) -> Iterator[str]:
    amount = money(abs(found.cash), t)
    if found.cash > 0:
        yield t("After any debts the estate has {amount} in cash, which is shared with the goods.", amount=amount)
    elif found.cash < 0:
        yield t("The estate owes {amount} more than it has in cash, and the heirs pay that.", amount=amount)
    if sum((found.positions or {}).values()) < 0:
        yield t("The debts are more than the goods are worth. Before anybody pays, ask whether heirs may refuse them.")


def _bequests(found: TopUps, t: Translator) -> str:
    gifts = [t("{good} to {heir}", good=good, heir=heir) for good, heir in found.bequests.items()]
    if found.count_bequests:
        return t("The will leaves {gifts}. That counts toward their shares.", gifts=gifts)
    return t("The will leaves {gifts}. That is apart from the shares, and is not in the figures.", gifts=gifts)


def _outcome(division: Division, found: TopUps, t: Translator) -> Iterator[Block]:
    envy = getattr(division.checks["envy_free"].witness, "amount", None)
    if envy is not None:
        if found.possible is None:
            words = out_of_time(envy, t)
        elif division.rule == "settlement" and division.optimal and not division.instance.constrained:
            words = t(
                "The budgets or the will rule out an envy-free settlement. This one leaves the least envy: {envy}.",
                envy=money(envy, t),
            )
        else:
            words = t(
                "With the goods placed like this, no payments that can be made remove all envy. These leave the "
                "least: {envy}.",
                envy=money(envy, t),
            )
        if found.budgets and division.rule == "settlement":
            words += " " + t("A higher budget may help, or --splittable for a good that can be owned in parts.")
        yield Callout(words, "bad")
    if found.value_lost is None:
        return
    if not round(found.value_lost, 2):
        yield Callout(t("No value is lost: the goods go where they are worth most."), "good")
    elif division.rule == "settlement":
        lost = money(found.value_lost, t)
        yield Callout(t("To keep envy down within these limits, {lost} of value is given up.", lost=lost), "unsure")
    else:
        yield Callout(
            t(
                "{lost} of value is lost, since some goods are worth more to others. To keep it, use "
                "--rule settlement.",
                lost=money(found.value_lost, t),
            ),
            "unsure",
        )


def _remittance(paid: Remittance, t: Translator) -> str:
    facts = {"payer": paid.payer, "payee": paid.payee, "amount": money(paid.amount, t)}
    if paid.payer is None:
        return t("{payee} gets {amount} of the estate's cash.", **facts)
    if paid.payee is None:
        return t("{payer} pays {amount} toward the estate's debts.", **facts)
    return t("{payer} pays {amount} to {payee}.", **facts)


def _own_remittance(paid: Remittance, name: str, t: Translator) -> str:
    facts = {"payer": paid.payer, "payee": paid.payee, "amount": money(paid.amount, t)}
    if paid.payer is None:
        return t("You get {amount} of the estate's cash.", **facts)
    if paid.payee is None:
        return t("You pay {amount} toward the estate's debts.", **facts)
    return (
        t("You pay {amount} to {payee}.", **facts) if paid.payer == name else t("{payer} pays you {amount}.", **facts)
    )
