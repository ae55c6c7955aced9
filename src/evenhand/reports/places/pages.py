"""One plain page for each person."""

from functools import partial

from evenhand.goods import Assignment, MissedPlace
from evenhand.i18n import Translator
from evenhand.reports import personal
from evenhand.reports.document import Block, Document, Paragraph, Table
from evenhand.reports.obstacles import obstacles
from evenhand.reports.places.words import RULE_WORDS, rank_name


def pages(assignment: Assignment, t: Translator) -> dict[str, Document]:
    return personal.pages(assignment.instance.people, partial(person_blocks, assignment, t=t), t)


def person_blocks(assignment: Assignment, person: int, t: Translator) -> list[Block]:
    name = assignment.instance.people[person]
    ranks, misses = assignment.ranks[name], assignment.missed[name]
    lead = t("You get {places}.", places=list(ranks)) if ranks else t("You get no place.")
    rows = [(place, rank_name(assignment, rank, t), t("Yours.")) for place, rank in ranks.items()]
    rows += [(miss.place, rank_name(assignment, miss.rank, t), _why(miss, t)) for miss in misses]
    order = [*(rank or 0 for rank in ranks.values()), *(miss.rank for miss in misses)]
    blocks: list[Block] = [Paragraph(lead, "lead")]
    if rows:
        rows = [row for _, row in sorted(zip(order, rows, strict=True), key=lambda entry: entry[0])]
        blocks.append(Table((t("Place"), t("Your answer"), t("Outcome")), rows, text_columns=[1, 2]))
    blocks.append(Paragraph(t(RULE_WORDS[assignment.rule].aim)))
    if assignment.rule == "lottery":
        turn, people = assignment.turns[name], len(assignment.order)
        blocks.append(Paragraph(t("The lot made you number {turn} of {people}.", turn=turn, people=people)))
    blocks.append(Paragraph(t("The lot was drawn with the seed {seed:d}.", seed=assignment.seed), "muted"))
    return blocks


def _why(miss: MissedPlace, t: Translator) -> str:
    sentences = {
        "lot": t("It was a tie: an equally good result gives it to you, and the lot went the other way."),
        "rule": t("Giving it to you would cost others more, by the rule, than it would gain you."),
        "rule_or_lot": t("Giving it to you would not make the whole result better by the rule."),
        "turn": t("It could no longer be had when your turn came."),
        None: "" if miss.reasons else t("The search ended before it could be offered to you."),
    }
    return " ".join(filter(None, (obstacles(miss, t), sentences[miss.decided_by])))
