"""The summary, and the organiser's report."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest

from evenhand.goods import Assignment, ExtraSeat
from evenhand.i18n import Translator
from evenhand.reports import personal
from evenhand.reports.document import (
    Block,
    Bullets,
    Callout,
    Details,
    Document,
    Intervals,
    Mark,
    Panel,
    Paragraph,
    Section,
    Table,
)
from evenhand.reports.places.pages import person_blocks
from evenhand.reports.places.words import RULE_WORDS, gaming, rank_name

_SCREEN_ROWS = 20
_MOST_MISSED = 3


def summary(assignment: Assignment, t: Translator) -> Document:
    short = len(assignment.allocation) <= _SCREEN_ROWS
    rows = [(name, t.number(count), t.percent(share)) for name, count, share in _counts(assignment, t)]
    blocks: list[Block] = [
        Table((t("Got"), _unit(assignment, t), t("Share")), rows),
        *_outcome(assignment, t),
        _places(assignment, t) if short else personal.too_long(t),
        *_extra_seat(assignment, t),
        *(Paragraph(text, "muted") for text in (*_lot(assignment, t), *map(t, assignment.notes))),
    ]
    return _document(assignment, blocks, t)


def report(assignment: Assignment, t: Translator) -> Document:
    people, counts = assignment.instance.people, _counts(assignment, t)
    marks = [Mark(row, count, text=t.number(count)) for row, (_, count, _) in enumerate(counts)]
    panel = Panel(_unit(assignment, t), marks, percent=False)
    table, extra = _places(assignment, t), list(_extra_seat(assignment, t))
    if len(assignment.extra_seats) > 1:
        rows = [(seat.name, _change(assignment, seat, t)) for seat in assignment.extra_seats]
        extra.append(Table((t("One more seat in"), t("Would change")), rows, text_columns=[1]))
    method = [*_lot(assignment, t), t("A separate check confirmed every constraint."), *map(t, assignment.notes)]
    blocks: list[Block] = [
        Intervals([name for name, _, _ in counts], [panel], t("How many got which choice."), bars=True),
        *_outcome(assignment, t),
        personal.for_the_organiser(t),
        Section(
            t("Who gets what"), [table if len(people) <= _SCREEN_ROWS else Details(t("Everybody's place"), [table])]
        ),
        Section(t("Seats and demand"), [*extra, *_demand(assignment, t)]),
        Section(t("How it was done"), [Paragraph(t(RULE_WORDS[assignment.rule].aim)), Bullets(method)]),
        personal.sheets(people, partial(person_blocks, assignment, t=t), t),
    ]
    return _document(assignment, blocks, t)


def _document(assignment: Assignment, blocks: list[Block], t: Translator) -> Document:
    instance = assignment.instance
    places = personal.listed(t.plural("{n} place", "{n} places", len(instance.goods)), instance.goods)
    title = t("Places for {people}", people=personal.named(instance.people, t))
    return Document(title, blocks, f"{places} · {t(RULE_WORDS[assignment.rule].name)}")


def _unit(assignment: Assignment, t: Translator) -> str:
    return t("People") if assignment.instance.loads.max() <= 1 else t("Seats")


def _counts(assignment: Assignment, t: Translator) -> list[tuple[str, int, float]]:
    """Each rank, and how many got it. In a long profile, the ranks that nobody got are left out."""
    profile = assignment.profile
    counts: list[tuple[int | None, int]] = [
        (rank, count) for rank, count in enumerate(profile, 1) if count or len(profile) <= 10
    ]
    if fixed := sum(assignment.taken.values()) - sum(profile):
        counts.append((None, fixed))
    rows = [(rank_name(assignment, rank, t), count) for rank, count in counts]
    if assignment.unplaced and (assignment.instance.loads.max() <= 1 or not rows):
        rows.append((t("No place"), len(assignment.unplaced)))
    total = sum(count for _, count in rows)
    return [(name, count, count / total) for name, count in rows]


def _outcome(assignment: Assignment, t: Translator) -> Iterator[Block]:
    unplaced, most = assignment.unplaced, assignment.most_placed
    if not unplaced:
        yield Paragraph(t("Everybody has a place."))
    else:
        words = [t.plural("{names} has no place.", "{n} people have no place: {names}.", len(unplaced), names=unplaced)]
        if most is not None and (more := most + len(unplaced) - len(assignment.allocation)):
            words.append(t("The other rules would place {n} more.", n=more))
            words.append(t("A lottery moves nobody down to make room for a later turn, or a short list would pay."))
        elif most is not None:
            words.append(t("No assignment places more."))
        instance = assignment.instance
        if not assignment.ranking.anywhere and instance.plain and instance.seats.sum() > assignment.held.sum():
            words.append(t("Seats are free elsewhere, and --anywhere would use them."))
        yield Callout(" ".join(words), "unsure")
    if assignment.cancelled:
        yield Paragraph(t("These do not run, for lack of people: {places}.", places=assignment.cancelled))
    if assignment.optimal:
        yield Callout(t("Proved optimal: no allocation does better by this rule."), "good")
    elif assignment.stopped and assignment.rule != "lottery":
        yield Callout(t("Not proved the best: the search was cut short. --time-limit allows longer."), "unsure")


def _places(assignment: Assignment, t: Translator) -> Table:
    rows = [
        (name, ", ".join(ranks) or t("No place"), ", ".join(rank_name(assignment, rank, t) for rank in ranks.values()))
        for name, ranks in assignment.ranks.items()
    ]
    return Table((t("Person"), t("Gets"), t("Their answer")), rows, text_columns=[1, 2])


def _extra_seat(assignment: Assignment, t: Translator) -> Iterator[Block]:
    if assignment.extra_seats:
        best = assignment.extra_seats[0]
        facts = {"name": best.name, "change": _change(assignment, best, t)}
        if assignment.extra_seats_settled:
            yield Paragraph(t("One more seat would help most in {name:q} ({change}).", **facts))
        else:
            yield Paragraph(
                t("Of those that there was time to try, one more seat helps most in {name:q} ({change}).", **facts)
            )
    elif any(assignment.waiting.values()):
        if assignment.extra_seats_settled:
            yield Paragraph(t("No single extra seat would give a better result."))
        else:
            most = sorted(assignment.waiting.items(), key=lambda entry: -entry[1])[:_MOST_MISSED]
            places = [f"{place} ({t.number(count)})" for place, count in most if count]
            yield Paragraph(t("The places that most people missed: {places}.", places=places))


def _change(assignment: Assignment, seat: ExtraSeat, t: Translator) -> str:
    """Such as “Choice 1: +1, Choice 3: −1”."""
    before: Sequence[int] = assignment.profile
    changes = [
        (rank_name(assignment, rank, t), new - old)
        for rank, (old, new) in enumerate(zip_longest(before, seat.profile, fillvalue=0), 1)
    ]
    changes.append((t("No place"), len(assignment.allocation) - seat.placed - len(assignment.unplaced)))
    return ", ".join(f"{name}: {'+' * (change > 0)}{t.number(change)}" for name, change in changes if change)


def _demand(assignment: Assignment, t: Translator) -> Iterator[Block]:
    instance, chosen = assignment.instance, assignment.ranking.chosen
    firsts = chosen[chosen.values == assignment.ranking.worst].takers
    counts = zip(instance.capacities, assignment.taken.values(), firsts, assignment.waiting.values(), strict=True)
    rows = [(name, *map(t.number, numbers)) for name, numbers in zip(instance.goods, counts, strict=True)]
    table = Table((t("Place"), t("Seats"), t("Seats taken"), t("Ranked it first"), t("Would rather have it")), rows)
    yield table if len(rows) <= _SCREEN_ROWS else Details(t("Every place"), [table])
    if instance.pools:
        taken = list(assignment.taken.values())
        rows = [(p.name, t.number(p.limit), t.number(sum(taken[good] for good in p.goods))) for p in instance.pools]
        yield Details(t("Every pool"), [Table((t("Pool"), t("Seats"), t("Seats taken")), rows)])


def _lot(assignment: Assignment, t: Translator) -> Iterator[str]:
    if assignment.rule == "lottery":
        yield from personal.drawn_by_lot(assignment.seed, t)
    elif assignment.optimal and (assignment.tied is None or assignment.tied):
        yield t("Ties between equally good results were broken by lot, with the seed {seed:d}.", seed=assignment.seed)
    yield gaming(assignment, t)
