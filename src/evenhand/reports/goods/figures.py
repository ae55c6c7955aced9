"""Values, money and bundles as people read them."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction

from evenhand.goods import Division, Positions
from evenhand.i18n import Translator
from evenhand.reports.document import Cell, Shaded, Table

HEAT_MAP_PEOPLE = 14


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


def rows_left_out(n: int, t: Translator) -> Iterator[str]:
    if n > 0:
        yield t.plural("{n} more row is in the output of --json.", "{n} more rows are in the output of --json.", n)


def holdings(division: Division, name: str, t: Translator) -> list[str]:
    """A person's goods, with their part of any that is split."""
    return [
        t("{good} ({part:.2%})", part=division.splits[good][name], good=good) if good in division.splits else good
        for good in division.allocation[name]
    ]


def heat_map(names: Sequence[str], seen: Callable[[str, str], Fraction], t: Translator) -> Table:
    """What each holder's share is worth to each person."""
    worths = [[seen(name, holder) for holder in names] for name in names]
    return _shaded(names, worths, lambda person, holder: worths[person][holder] > worths[person][person], amount, t)


def cash_heat_map(positions: Positions, t: Translator) -> Table:
    """The same for goods and cash together, where the rounding of a cent is no envy."""
    everyone = range(len(positions.people))
    worths = [[positions.seen(person, holder) for holder in everyone] for person in everyone]
    return _shaded(positions.people, worths, positions.prefers, money, t)


def _shaded(
    names: Sequence[str],
    worths: Sequence[Sequence[Fraction]],
    prefers: Callable[[int, int], bool],
    write: Callable[[Fraction, Translator], str],
    t: Translator,
) -> Table:
    def cell(person: int, holder: int) -> Cell:
        own, worth = worths[person][person], worths[person][holder]
        if holder == person:
            return Shaded(write(own, t), 0.6)
        if prefers(person, holder):
            excess = (worth - own) / max(abs(worth), abs(own))
            return Shaded(f"▲ {write(worth, t)}", 0.35 + 0.65 * min(float(excess), 1), "bad")
        return Shaded(write(worth, t), 0.3 * min(max(float(worth / own), 0), 1) if own > 0 else 0)

    rows = [(name, *(cell(person, holder) for holder in range(len(names)))) for person, name in enumerate(names)]
    return Table((t("Seen by ↓, share of →"), *names), rows)
