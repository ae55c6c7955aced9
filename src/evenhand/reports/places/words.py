"""The words for each rule and rank."""

from typing import NamedTuple

from evenhand.goods import Assignment, PlaceRule
from evenhand.i18n import Message, Translator, msg


class RuleWords(NamedTuple):
    name: Message
    aim: Message


RULE_WORDS: dict[PlaceRule, RuleWords] = {
    "fairest": RuleWords(
        msg("Fewest low choices"),
        msg("As many people as possible are placed. Then as few as possible get the lowest choice, then the next."),
    ),
    "first-choices": RuleWords(
        msg("Most first choices"),
        msg(
            "As many people as possible are placed. Then as many as possible get their first choice, then their second."
        ),
    ),
    "rank-sum": RuleWords(
        msg("Best average choice"),
        msg("As many people as possible are placed. Then the average of their ranks is made as good as it can be."),
    ),
    "lottery": RuleWords(
        msg("Turns by lot"),
        msg("People take turns in an order drawn by lot, and each gets the best place that they can still have."),
    ),
}


def rank_name(assignment: Assignment, rank: int | None, t: Translator) -> str:
    ranking = assignment.ranking
    if rank is None:
        return t("Fixed beforehand")
    if ranking.anywhere and rank == ranking.last_chosen + 1:
        return t("Not chosen")
    grade = rank - (ranking.anywhere and rank > ranking.last_chosen)
    return ranking.grades[grade - 1] if grade <= len(ranking.grades) else t("Choice {rank:d}", rank=rank)


def gaming(assignment: Assignment, t: Translator) -> str:
    instance = assignment.instance
    if assignment.rule != "lottery":
        return t(
            "This rule can be gamed, for example by listing only one's favourite. Ask everybody for the same number of "
            "choices, or use --rule lottery."
        )
    if instance.loads.max() > 1:
        return t("With several places each, somebody may gain by putting a popular place above one that they prefer.")
    if any(least is not None for least in (instance.min_loads, instance.min_seats, instance.quorums)):
        return t("Nobody gains by changing their order. Under minimums, somebody may gain by listing fewer places.")
    return t("Nobody can gain by giving false choices.")
