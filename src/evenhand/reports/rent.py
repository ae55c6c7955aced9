"""The summary, the report and each person's page for a rent."""

from collections.abc import Iterator
from functools import partial

from evenhand.goods import Envy, Shortfall, Tenancy
from evenhand.i18n import Translator
from evenhand.reports import personal
from evenhand.reports.document import Block, Bullets, Callout, Document, Paragraph, Section, Table
from evenhand.reports.goods.checks import CHECK_NAMES, case_finding, closest_envy, finding, shortfall
from evenhand.reports.goods.figures import HEAT_MAP_PEOPLE, cash_heat_map, money
from evenhand.reports.goods.settlement import budgets, out_of_time

_SCREEN_ROWS = 60
_ROOMS_COMPARED = 12


def summary(tenancy: Tenancy, t: Translator) -> Document:
    rooms = _rooms(tenancy, t) if len(tenancy.allocation) <= _SCREEN_ROWS else personal.too_long(t)
    notes = (Paragraph(t(note), "muted") for note in tenancy.notes)
    return _document(tenancy, [rooms, *_outcome(tenancy, t), *notes], t)


def report(tenancy: Tenancy, t: Translator) -> Document:
    people, positions = tenancy.positions.people, tenancy.positions
    blocks: list[Block] = [personal.for_the_organiser(t), _rooms(tenancy, t), *_outcome(tenancy, t)]
    if 1 < len(people) <= HEAT_MAP_PEOPLE:
        table = cash_heat_map(positions, t)
        caption = t("Each row shows what each person's room, less their rent, is worth to one person.")
        blocks.append(Section(t("Who envies whom"), [Paragraph(caption), table]))
    method = [
        t(
            "Rooms go where they are worth most, at prices that remove all envy. Of such prices, these make the "
            "smallest gain over a fair share as large as it can be, and none is below 0 if that can be avoided."
        ),
        *personal.drawn_by_lot(tenancy.seed, t),
        *map(t, tenancy.notes),
    ]
    blocks += [
        Section(t("How it was done"), [Bullets(method)]),
        personal.sheets(people, partial(_own, tenancy, t=t), t),
    ]
    return _document(tenancy, blocks, t)


def pages(tenancy: Tenancy, t: Translator) -> dict[str, Document]:
    return personal.pages(tenancy.positions.people, partial(_own, tenancy, t=t), t)


def _document(tenancy: Tenancy, blocks: list[Block], t: Translator) -> Document:
    title = t("Rooms and rent for {people}", people=personal.named(tenancy.positions.people, t))
    rooms = personal.listed(t.plural("{n} room", "{n} rooms", len(tenancy.instance.goods)), tenancy.instance.goods)
    rent = t("The rent is {rent}.", rent=money(tenancy.rent, t))
    return Document(title, blocks, f"{rooms} · {rent}")


def _rooms(tenancy: Tenancy, t: Translator) -> Table:
    rows = [
        (
            row["person"],
            row["room"],
            money(row["rent"], t),
            money(row["value"], t),
            money(row["value"] - row["rent"], t),
        )
        for row in tenancy.to_records()
    ]
    return Table((t("Person"), t("Room"), t("Pays"), t("Worth to them"), t("Worth after rent")), rows, text_columns=[1])


def _outcome(tenancy: Tenancy, t: Translator) -> Iterator[Block]:
    if tenancy.budgets:
        yield budgets(tenancy.budgets, t)
    envy = tenancy.checks["envy_free"].witness
    if isinstance(envy, Envy) and tenancy.optimal:
        words = t(
            "The budgets rule out envy-free prices. These leave the least envy: {envy}.", envy=money(envy.amount, t)
        )
        yield Callout(words, "bad")
    elif isinstance(envy, Envy) and tenancy.instance.seats.sum() == len(tenancy.allocation):
        words = t(
            "The budgets rule out envy-free prices. These leave envy of {envy}, which is not proved to be the least.",
            envy=money(envy.amount, t),
        )
        yield Callout(words, "bad")
    elif isinstance(envy, Envy):
        yield Callout(out_of_time(envy.amount, t), "bad")
    if paid := [name for name, amount in tenancy.payments.items() if amount < 0]:
        words = t(
            "The others pay {people} to take their room. With no price below 0, there would be more envy.", people=paid
        )
        yield Callout(words, "unsure")
    if min(tenancy.utilities.values()) < 0:
        words = t(
            "Only the differences between a person's values count, so a rent can be more than its room is worth to "
            "them. The most that somebody can pay goes in --budgets."
        )
        yield Paragraph(words, "muted")
    if len(tenancy.allocation) > 1:
        yield Section(t("Fairness checks"), list(_findings(tenancy, t)))


def _findings(tenancy: Tenancy, t: Translator) -> Iterator[Block]:
    positions, (envy_free, proportional) = tenancy.positions, tenancy.checks.values()
    person, holder = closest_envy(positions, list(tenancy.allocation.values()))
    if isinstance(envy_free.witness, Envy):
        person, holder = map(positions.people.index, (envy_free.witness.envier, envy_free.witness.envied))
    case = t(
        "After rent, {person} values the room of {holder} at {other}, and their own at {own}.",
        person=positions.people[person],
        holder=positions.people[holder],
        other=money(positions.seen(person, holder), t),
        own=money(positions.own(person), t),
    )
    meaning = t("Nobody would rather have another's room at its price.")
    yield case_finding(t(CHECK_NAMES["envy_free"]), envy_free, meaning, case, t)
    # It follows from envy-freeness.
    if isinstance(short := proportional.witness, Shortfall):
        yield finding(t(CHECK_NAMES["proportional"]), proportional, shortfall(short, money, t), t)


def _own(tenancy: Tenancy, person: int, t: Translator) -> list[Block]:
    positions = tenancy.positions
    name = positions.people[person]
    (room,), paid = tenancy.allocation[name], tenancy.payments[name]
    if paid < 0:
        lead = t("You get {room}, and the others pay you {amount} to take it.", room=room, amount=money(-paid, t))
    else:
        lead = t(
            "You get {room}, and pay {amount} of the rent of {rent}.",
            room=room,
            amount=money(paid, t),
            rent=money(tenancy.rent, t),
        )
    best_first = [person, *positions.best_first(person)]
    points = []
    if len(best_first) > 1 and positions.prefers(person, best_first[1]):
        more = money(positions.seen(person, best_first[1]) - positions.own(person), t)
        points.append(t("At its price, another place is worth {more} more to you than your own.", more=more))
    elif len(best_first) > 1:
        points.append(t("At these prices, no other room is a better deal for you, by your own values."))
    if name in tenancy.budgets:
        points.append(t("Your rent is within your budget of {budget}.", budget=money(tenancy.budgets[name], t)))
    rows: dict[tuple[str, bool], tuple[str, ...]] = {}
    for holder in best_first:
        (theirs,) = tenancy.allocation[positions.people[holder]]
        if len(rows) == _ROOMS_COMPARED:
            break
        # Under budgets, somebody in the same room may pay less.
        key = theirs, theirs == room and positions.prefers(person, holder)
        if key not in rows:
            figures = (positions.worths.seen(person, holder), -positions.cash[holder], positions.seen(person, holder))
            label = t("{room} (yours)", room=room) if holder == person else theirs
            rows[key] = (label, *(money(figure, t) for figure in figures))
    table = Table((t("Room"), t("Worth to you"), t("Rent for one"), t("Worth after rent")), list(rows.values()))
    return [Paragraph(lead, "lead"), Bullets(points), table]
