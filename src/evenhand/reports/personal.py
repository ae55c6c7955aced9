"""What every division among people shares: it opens with their names, and gives each a page of their own."""

from collections.abc import Callable, Iterator, Sequence

from evenhand.i18n import Translator
from evenhand.reports.document import Block, Callout, Document, Paragraph, Section
from evenhand.tables import abridged

_MOST_NAMED = 8
_MOST_SHEETS = 2_000


def named(people: Sequence[str], t: Translator) -> str:
    """The people by name, so that a table that was read the wrong way round shows at once."""
    if len(people) <= _MOST_NAMED:
        return t.join(people)
    return t.join([*people[:3], t.plural("{n} other", "{n} others", len(people) - 3)])


def listed(counted: str, goods: Sequence[str]) -> str:
    """The same of the goods, after their number."""
    return f"{counted}: {abridged(goods)}"


def for_the_organiser(t: Translator) -> Callout:
    """The first block of a report that shows everybody's answers."""
    return Callout(
        t("For the organiser only. This page shows everybody's answers, so give each person just their own page."),
        "unsure",
    )


def too_long(t: Translator) -> Paragraph:
    """What a terminal shows in place of a long table of who gets what."""
    return Paragraph(t("Who gets what is too long to show here. --out and --report list it."), "muted")


def drawn_by_lot(seed: int | None, t: Translator) -> list[str]:
    return [] if seed is None else [t("The order was drawn by lot, with the seed {seed:d}.", seed=seed)]


def pages(people: Sequence[str], blocks: Callable[[int], Sequence[Block]], t: Translator) -> dict[str, Document]:
    """Each person's page. ``blocks`` takes their position, and must rest on that person's answers alone."""
    private = t("Your own page. It shows your answers and nobody else's.")
    return {name: Document(name, blocks(person), private) for person, name in enumerate(people)}


def sheets(people: Sequence[str], blocks: Callable[[int], Sequence[Block]], t: Translator) -> Section:
    """Everybody's page at the end of the organiser's report, to print. ``blocks`` takes a person's position."""

    def parts() -> Iterator[Block]:
        yield Paragraph(t("--pages writes each person's page as a file of its own, to send to them."), "muted")
        if len(people) <= _MOST_SHEETS:
            yield from (Section(name, blocks(person), "page") for person, name in enumerate(people))

    return Section(t("A page for each person"), list(parts()))
