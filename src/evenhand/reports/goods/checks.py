"""What each check found, in words, with its witness."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from evenhand.goods import Check, Division, Envy, Improvement, Positions, Shortfall, members
from evenhand.i18n import Translator, msg
from evenhand.reports.document import Block, Finding, Paragraph
from evenhand.reports.goods.figures import amount, goods_list, money
from evenhand.reports.words import verdict_badge

if TYPE_CHECKING:
    from evenhand.auditing import Verdict

CHECK_NAMES = {
    "envy_free": msg("Envy-freeness"),
    "ef1": msg("Envy-freeness up to one good (EF1)"),
    "efx": msg("Envy-freeness up to any good (EFX)"),
    "weak_ef1": msg("Weak envy-freeness up to one good"),
    "proportional": msg("Proportionality"),
    "maximin_share": msg("Maximin share"),
    "pareto_optimal": msg("Pareto optimality"),
}
_MEANINGS = {
    "envy_free": msg("Nobody prefers another's share to their own."),
    "ef1": msg("Any envy ends when one good is left out of the envied share."),
    "efx": msg("Any envy ends when any one valued good is left out of the envied share."),
    "weak_ef1": msg("Any envy ends when one good is left out of the envied share, or copied into one's own."),
    "proportional": msg("Everybody gets at least their proportional part of the whole, by their own values."),
    "maximin_share": msg("Nobody could do better by splitting the goods themselves and choosing last."),
    "pareto_optimal": msg("No other allocation is better for somebody and worse for nobody."),
}
#: A check says nothing new where a stronger one holds.
_FOLLOWS_FROM = {"ef1": "envy_free", "efx": "envy_free", "weak_ef1": "ef1", "maximin_share": "proportional"}
_VERDICTS: dict[bool | None, "Verdict"] = {True: "met", False: "violated", None: "inconclusive"}
_MOST_CHANGES = 4
# Finding the closest case weighs everybody against everybody.
_MOST_WITNESSED = 200


def findings(division: Division, t: Translator) -> Iterator[Block]:
    for name, check in division.checks.items():
        if not _is_vacuous(division, name):
            yield finding(t(CHECK_NAMES[name]), check, _evidence(division, name, check, t), t, _case(division, name, t))
    if division.instance.weighted:
        yield Paragraph(
            t("Entitlements differ, so another's share is scaled to one's own entitlement before they are compared."),
            "muted",
        )
    if division.instance.constrained:
        yield Paragraph(t("Envy counts only the part of a share that the envier would be allowed to hold."), "muted")
    if division.top_ups and division.positions:
        yield Paragraph(t("These checks are of goods and cash together, to the cent."), "muted")


def finding(title: str, check: Check, evidence: str, t: Translator, case: str = "") -> Finding:
    """``case`` shows that a check holds, and so is given only if it does."""
    return Finding(verdict_badge(_VERDICTS[check.holds], t), title, evidence, case if check.holds else "")


def unsettled(t: Translator) -> str:
    return t("No counterexample was found in the time allowed, and no proof. --check-time allows longer.")


def _gets(person: str, goods: Sequence[str], t: Translator) -> str:
    return t("{person} gets {goods}", person=person, goods=goods_list(goods, t))


def changes(
    before: Mapping[str, Sequence[str]],
    after: Mapping[str, Sequence[str]],
    t: Translator,
    phrase: Callable[[str, Sequence[str], Translator], str] = _gets,
) -> str:
    """The bundles that differ, in a phrase."""
    changed = [person for person in before if before[person] != after[person]]
    phrases = [phrase(person, after[person], t) for person in changed[:_MOST_CHANGES]]
    if len(changed) > _MOST_CHANGES:
        phrases.append(t.plural("{n} more share changes", "{n} more shares change", len(changed) - _MOST_CHANGES))
    return "; ".join(phrases)


def shortfall(short: Shortfall, write: Callable[[Fraction, Translator], str], t: Translator) -> str:
    facts = {"person": short.person, "own": write(short.own, t), "share": write(short.share, t)}
    if short.partition is None:
        return t("{person} gets {own}, and their proportional part is {share}.", **facts)
    return t("{person} gets {own}, but could split the goods so as to be sure of {share}.", **facts)


def case_finding(title: str, check: Check, meaning: str, case: str, t: Translator) -> Finding:
    """``case`` is the worst one: the witness of a check that fails, and the closest call of one that holds."""
    return finding(title, check, meaning if check.holds else case, t, t("{case} That is the closest case.", case=case))


def closest_envy(positions: Positions, rooms: Sequence[object] = ()) -> tuple[int, int]:
    """The person who comes nearest to preferring another's position, and whose that is. A room-mate's tells nothing."""
    pairs = (
        (
            person,
            min(positions.best_first(person) or [person], key=lambda at: bool(rooms) and rooms[at] == rooms[person]),
        )
        for person in range(len(positions.people))
    )
    return max(pairs, key=lambda pair: positions.seen(*pair) - positions.own(pair[0]))


def _is_vacuous(division: Division, name: str) -> bool:
    """Whether a check could not have failed, or only repeats another."""
    checks, (people, goods) = division.checks, division.instance.shape
    if division.positions and name in _FOLLOWS_FROM:
        # Where cash or parts can even things out, "up to one good" is beside the point.
        return True
    if not checks[name].holds:
        return False
    if people == 1 and name != "pareto_optimal":
        return True
    if name in _FOLLOWS_FROM and checks[_FOLLOWS_FROM[name]].holds:
        return True
    if name == "maximin_share":
        return goods < people and not division.instance.constrained
    return name in _FOLLOWS_FROM and max(map(len, division.allocation.values())) <= 1


def _evidence(division: Division, name: str, check: Check, t: Translator) -> str:
    write = money if division.top_ups else amount
    match check.witness:
        case Envy() as envy:
            facts = {
                "envier": envy.envier,
                "envied": envy.envied,
                "own": write(envy.own, t),
                "other": write(envy.other, t),
            }
            if envy.without is None:
                return t("{envier} values their own share at {own}, and the share of {envied} at {other}.", **facts)
            return t(
                "{envier} values their own share at {own}, and the share of {envied} at {other} even without {good:q}.",
                good=envy.without,
                **facts,
            )
        case Shortfall() as short:
            return shortfall(short, write, t)
        case Improvement(allocation, _, gainers):
            moves = changes(division.allocation, allocation, t) or t("a good is split in other parts")
            if division.top_ups and division.positions:
                return t(
                    "With other payments, this would be better for {gainers} and worse for nobody: {changes}.",
                    gainers=gainers,
                    changes=moves,
                )
            return t(
                "This would be better for {gainers} and worse for nobody: {changes}.", gainers=gainers, changes=moves
            )
    return t(_MEANINGS[name]) if check.holds else unsettled(t)


def _case(division: Division, name: str, t: Translator) -> str:
    """The figures of whoever comes closest to failing a check that holds."""
    if not division.checks[name].holds or len(division.allocation) > _MOST_WITNESSED:
        return ""
    write = money if division.top_ups else amount
    if name == "envy_free":
        person, holder, own, other = _closest_pair(division)
        return t(
            "Closest: {person} values the share of {holder} at {other}, and their own at {own}.",
            person=person,
            holder=holder,
            other=write(other, t),
            own=write(own, t),
        )
    if name == "proportional" and (shares := _shares(division)):
        person, own, share = min(shares, key=lambda entry: entry[1] - entry[2])
        return t(
            "Closest: {person} gets {own}, and their part is {share}.",
            person=person,
            own=write(own, t),
            share=write(share, t),
        )
    if name in ("ef1", "efx") and not division.positions and (cases := list(_without_one(division, name))):
        person, holder, good, rest = max(cases, key=lambda case: case[3] - division.utilities[case[0]])
        return t(
            "To {person}, the share of {holder} without {good:q} is worth {rest} ≤ {own}.",
            person=person,
            holder=holder,
            good=good,
            rest=amount(rest, t),
            own=amount(division.utilities[person], t),
        )
    return ""


def _closest_pair(division: Division) -> tuple[str, str, Fraction, Fraction]:
    if positions := division.positions:
        person, holder = closest_envy(positions)
        return positions.people[person], positions.people[holder], positions.own(person), positions.seen(person, holder)
    pairs = [
        (name, other.holder, division.utilities[name], other.scaled)
        for name, viewpoint in division.viewpoints.items()
        for other in viewpoint.others[:1]
    ]
    return max(pairs, key=lambda pair: pair[3] - pair[2])


def _shares(division: Division) -> list[tuple[str, Fraction, Fraction]]:
    """Each person, what they have, and their proportional part."""
    if positions := division.positions:
        shares = zip(positions.people, positions.fair_shares, strict=True)
        return [(name, positions.own(person), share) for person, (name, share) in enumerate(shares)]
    views = division.viewpoints.items()
    return [
        (name, division.utilities[name], view.proportional_share) for name, view in views if view.proportional_share
    ]


def _without_one(division: Division, name: str) -> Iterator[tuple[str, str, str, Fraction]]:
    """Each envier, whom they envy, the good that the check sets aside, and what the rest is worth."""
    instance = division.instance
    for person, (envier, viewpoint) in enumerate(division.viewpoints.items()):
        for other in viewpoint.others:
            if other.scaled <= division.utilities[envier] or not other.dearest:
                continue
            if name == "ef1":
                yield envier, other.holder, other.dearest, other.scaled_without
            elif not instance.constrained:
                goods = members(division.held[instance.people.index(other.holder)])
                value, good = min((value, good) for good in goods if (value := instance.value(person, [good])))
                yield envier, other.holder, instance.goods[good], other.scaled * (1 - value / other.worth)
