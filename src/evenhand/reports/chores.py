"""The summary, the report and each person's page for chores."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from evenhand.goods import Envy, Improvement, Rota
from evenhand.i18n import Translator
from evenhand.reports import personal
from evenhand.reports.document import Block, Bullets, Callout, Cell, Document, Paragraph, Section, Table
from evenhand.reports.goods.checks import CHECK_NAMES, case_finding, changes, finding, unsettled
from evenhand.reports.goods.figures import amount

_SCREEN_ROWS = 20
_SCREEN_CHORES = 200
_MOST_COMPARED = 10


def summary(rota: Rota, t: Translator) -> Document:
    short = len(rota.allocation) <= _SCREEN_ROWS and (rota.times > 0).sum() <= _SCREEN_CHORES
    notes = (Paragraph(t(note), "muted") for note in rota.notes)
    return _document(rota, [_rota(rota, t) if short else personal.too_long(t), *_outcome(rota, t), *notes], t)


def report(rota: Rota, t: Translator) -> Document:
    method = [
        t(
            "Among the rotas in which any envy ends without one chore, this one makes the heaviest burden lightest. "
            "A burden is what a person's chores cost them, as a part of what all the work would."
        ),
        *personal.drawn_by_lot(rota.seed, t),
        *map(t, rota.notes),
    ]
    blocks: list[Block] = [
        personal.for_the_organiser(t),
        _rota(rota, t),
        *_outcome(rota, t),
        Section(t("How it was done"), [Bullets(method)]),
        personal.sheets(rota.workload.people, partial(_own, rota, t=t), t),
    ]
    return _document(rota, blocks, t)


def pages(rota: Rota, t: Translator) -> dict[str, Document]:
    return personal.pages(rota.workload.people, partial(_own, rota, t=t), t)


def _document(rota: Rota, blocks: list[Block], t: Translator) -> Document:
    title = t("Chores for {people}", people=personal.named(rota.workload.people, t))
    tasks = t.plural("{n} task", "{n} tasks", int(rota.times.sum()))
    return Document(title, blocks, personal.listed(tasks, rota.workload.chores))


def _listed(chores: Sequence[str], t: Translator) -> str:
    counted = (chore if times == 1 else f"{chore} ×{times}" for chore, times in Counter(chores).items())
    return ", ".join(counted) or t("nothing")


def _does(person: str, chores: Sequence[str], t: Translator) -> str:
    return t("{person} does {chores}", person=person, chores=_listed(chores, t))


def _rota(rota: Rota, t: Translator) -> Table:
    columns: dict[str, list[Cell]] = {
        t("Person"): list(rota.allocation),
        t("Does"): [_listed(chores, t) for chores in rota.allocation.values()],
        t("Cost to them"): [amount(cost, t) for cost in rota.costs.values()],
        t("Part of all the work, to them"): [
            t.percent(rota.burdens[name] * share, 1) for name, share in rota.shares.items()
        ],
        t("Their share"): [t.percent(share, 1) for share in rota.shares.values()],
    }
    return Table(list(columns), list(zip(*columns.values(), strict=True)), text_columns=[1])


def _outcome(rota: Rota, t: Translator) -> Iterator[Block]:
    if rota.ef1_possible is False:
        yield Callout(t("The constraints rule out every rota in which any envy ends without one chore."), "unsure")
    elif rota.ef1_possible is None:
        yield Callout(t("No rota in which any envy ends without one chore was found in the time allowed."), "unsure")
    if rota.optimal and rota.ef1_possible:
        yield Callout(t("Proved: no rota that is fair up to one chore has a lighter heaviest burden."), "good")
    elif rota.optimal:
        yield Callout(t("Proved: no rota has a lighter heaviest burden."), "good")
    else:
        words = t(
            "Not proved to be the lightest. The heaviest burden could fall by at most {part:.2%}; --time-limit allows "
            "longer.",
            part=math.ceil((1 - rota.bound_ratio) * 10**4) / 10**4,
        )
        yield Callout(words, "unsure")
    if len(rota.allocation) > 1:
        yield Section(t("Fairness checks"), list(_findings(rota, t)))


def _findings(rota: Rota, t: Translator) -> Iterator[Block]:
    checks = rota.checks
    titles = {"envy_free": t(CHECK_NAMES["envy_free"]), "ef1": t("Envy-freeness up to one chore (EF1)")}
    meanings = {
        "envy_free": t("Nobody would rather have another's chores."),
        "ef1": t("Any envy ends when one of the envier's own chores is left out."),
    }
    vacuous = checks["envy_free"].holds or rota.times.sum(1).max() <= 1
    for name in ["envy_free"] if vacuous else titles:
        envy = rota.envy(sparing=name == "ef1")
        yield case_finding(titles[name], checks[name], meanings[name], _envy(envy, t) if envy else "", t)
    heaviest = max(rota.burdens, key=rota.burdens.__getitem__)
    case = t(
        "The chores of {person} cost them {own}, and their share of all the work is {share}.",
        person=heaviest,
        own=amount(rota.costs[heaviest], t),
        share=amount(rota.fair_shares[heaviest], t),
    )
    meaning = t("Nobody does more than their share, by their own costs.")
    yield case_finding(t(CHECK_NAMES["proportional"]), checks["proportional"], meaning, case, t)
    yield finding(t(CHECK_NAMES["pareto_optimal"]), checks["pareto_optimal"], _efficiency(rota, t), t)
    if len(set(rota.shares.values())) > 1:
        yield Paragraph(
            t("Shares differ, so another's chores are scaled to one's own share before they are compared."), "muted"
        )


def _envy(envy: Envy, t: Translator) -> str:
    facts = {"envier": envy.envier, "envied": envy.envied, "own": amount(envy.own, t), "other": amount(envy.other, t)}
    if envy.without is None:
        return t("To {envier}, their own chores cost {own}, and those of {envied} {other}.", **facts)
    return t(
        "To {envier}, their own chores cost {own} without {chore:q}, and those of {envied} {other}.",
        chore=envy.without,
        **facts,
    )


def _efficiency(rota: Rota, t: Translator) -> str:
    check = rota.checks["pareto_optimal"]
    if not isinstance(check.witness, Improvement):
        return t("No other rota is lighter for somebody and heavier for nobody.") if check.holds else unsettled(t)
    return t(
        "This would be better for {gainers} and worse for nobody: {changes}.",
        gainers=check.witness.gainers,
        changes=changes(rota.allocation, check.witness.allocation, t, _does),
    )


def _own(rota: Rota, person: int, t: Translator) -> list[Block]:
    name = rota.workload.people[person]
    if not rota.allocation[name]:
        return [Paragraph(t("You have no chores."), "lead")]
    lead = t(
        "You do {chores}. By your own costs, that comes to {cost}.",
        chores=_listed(rota.allocation[name], t),
        cost=amount(rota.costs[name], t),
    )
    points = [
        t(
            "To you that is {part:.1%} of all the work, and your share is {share:.1%}.",
            part=rota.burdens[name] * rota.shares[name],
            share=rota.shares[name],
        )
    ]
    envy, spared = rota.envy(person), rota.envy(person, sparing=True)
    if envy and envy.amount <= 0:
        points.append(t("For their share, nobody else's chores would cost you less than your own."))
    elif spared and spared.amount <= 0:
        points.append(
            t(
                "You would prefer another's chores, but by only one: without {chore:q}, yours cost {own} ≤ {other}.",
                chore=spared.without,
                own=amount(spared.own, t),
                other=amount(spared.other, t),
            )
        )
    elif spared:
        points.append(t("You would prefer another's chores, even without the worst of your own."))
    blocks: list[Block] = [Paragraph(lead, "lead"), Bullets(points)]
    if 1 < len(rota.allocation) < _MOST_COMPARED:
        seen, weighted = rota.seen_by(person), len(set(rota.shares.values())) > 1
        rows = [
            (other, _listed(chores, t), amount(seen[other], t))
            for other, chores in rota.allocation.items()
            if other != name
        ]
        cost = t("Cost to you, scaled to your share") if weighted else t("Cost to you")
        blocks.append(Table((t("Person"), t("Does"), cost), rows, t("The others' chores"), [1]))
    return blocks
