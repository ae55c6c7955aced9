"""The words for each rule."""

from typing import NamedTuple

from evenhand.goods import Rule
from evenhand.i18n import Message, msg


class RuleWords(NamedTuple):
    #: In a list to choose from.
    name: Message
    title: Message
    aim: Message


#: None stands for an allocation of the user's own.
RULE_WORDS: dict[Rule | None, RuleWords] = {
    "nash": RuleWords(
        msg("Balanced (maximum Nash welfare)"),
        msg("Division by maximum Nash welfare"),
        msg("The rule makes the product of people's values as large as it can, which balances fairness against waste."),
    ),
    "round-robin": RuleWords(
        msg("Taking turns (round robin)"),
        msg("Division by taking turns"),
        msg("People take turns, and each picks the good that they value most among those that they can still take."),
    ),
    "leximin": RuleWords(
        msg("Worst off first (leximin)"),
        msg("Division by leximin"),
        msg("The rule does the best that it can for the worst-off person, then for the next worst off, and so on."),
    ),
    "egalitarian": RuleWords(
        msg("Worst off only (egalitarian)"),
        msg("Division by the egalitarian rule"),
        msg("The rule does the best that it can for the worst-off person."),
    ),
    "utilitarian": RuleWords(
        msg("Largest total (utilitarian)"),
        msg("Division by the utilitarian rule"),
        msg("The rule makes the total value as large as it can, however unequally that is spread."),
    ),
    "settlement": RuleWords(
        msg("Goods and cash (settlement)"),
        msg("Settlement with cash"),
        msg(
            "Goods go where they are worth most, and payments remove all envy. Of such payments, these make the "
            "smallest gain over a fair share as large as it can be."
        ),
    ),
    "adjusted-winner": RuleWords(
        msg("Two people, one good split (Adjusted Winner)"),
        msg("Division by Adjusted Winner"),
        msg(
            "Each good goes to whoever cares more for it, and at most one is split, so that both get the same part "
            "of the whole by their own values."
        ),
    ),
    None: RuleWords(
        msg("Checks of your allocation"),
        msg("Checks of your allocation"),
        msg("The allocation is your own. It was checked and breaks no constraint."),
    ),
}
