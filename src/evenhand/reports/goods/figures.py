"""Values, money and bundles as people read them."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from evenhand.goods import Division
from evenhand.i18n import Translator
from evenhand.reports.document import Cell, Shaded, Table


def amount(value: Fraction, t: Translator) -> str:
    """A value to read at a glance. The JSON has it exactly."""
    if 10**6 % value.denominator == 0:
        return t.number(value)
    return "≈" + (t.number(value, 2) if abs(value) >= 1 else t.number(value))


def money(value: Fraction, t: Translator) -> str:
    """To the cent, and without cents where there are none."""
    return t.number(value, 0 if round(value, 2).denominator == 1 else 2)


def cash_words(cash: Fraction, t: Translator) -> str:
    if cash < 0:
        return t("pays {amount}", amount=money(-cash, t))
    return t("gets {amount}", amount=money(cash, t)) if cash else "–"


def goods_list(goods: Sequence[str], t: Translator) -> str:
    return t.join(goods) if goods else t("no goods")


def holdings(division: Division, name: str, t: Translator) -> list[str]:
    """A person's goods, with their part of any that is split."""
    return [
        t("{part:.2%} of {good}", part=division.splits[good][name], good=good) if good in division.splits else good
        for good in division.allocation[name]
    ]


def heat_map(names: Sequence[str], seen: Callable[[str, str], Fraction], t: Translator, *, in_money: bool) -> Table:
    """What each holder's share is worth to each person. Money is compared as it is shown, to the cent."""
    write = money if in_money else amount

    def cell(name: str, holder: str) -> Cell:
        own, worth = seen(name, name), seen(name, holder)
        if holder == name:
            return Shaded(write(own, t), 0.6)
        if worth - own > (Fraction(1, 50) if in_money else 0):
            excess = (worth - own) / max(abs(worth), abs(own))
            return Shaded(f"▲ {write(worth, t)}", 0.35 + 0.65 * min(float(excess), 1), "bad")
        return Shaded(write(worth, t), 0.3 * max(float(worth / own), 0) if own > 0 else 0)

    rows = [(name, *(cell(name, holder) for holder in names)) for name in names]
    return Table((t("Seen by ↓, share of →"), *names), rows)
