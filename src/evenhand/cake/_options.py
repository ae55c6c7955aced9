"""The options for cutting a cake."""

from dataclasses import replace

from evenhand.cake._catalogue import PROTOCOLS
from evenhand.i18n import msg
from evenhand.options import ANY, PERSON, READING, SWITCH, TEXT, TEXTS, TIME_LIMIT, Option, Options, choice, choices

#: How the table of values is laid out.
LAYOUT = Options(
    PERSON,
    Option("ignore", TEXTS, "A column that is not a stretch, such as a comment. Repeatable."),
    Option("transpose", SWITCH, "The table has a row for each stretch, and a column for each person."),
    section="Reading the file",
)
CUT_CAKE = Options(
    Option(
        "protocol",
        choice(*PROTOCOLS),
        "How to divide; envy-free if not given. The first six only ask people questions. The best-… three use all the "
        "values, to reach the greatest total.",
        label=msg("Protocol"),
    ),
    Option(
        "axis",
        replace(ANY, signed=True),
        "Your own axis: its two ends, such as 09:00,17:00, or all its breakpoints, such as 0,10,25,120.",
    ),
    Option("unit", TEXT, "The unit of the axis, such as m."),
    Option("price_of_fairness", SWITCH, "How much total value proportionality and envy-freeness cost."),
    Option("allocation", ANY, "Check this division instead of making one: a table of name, start and end, or JSON."),
    Option(
        "require",
        choices("envy_free", "proportional"),
        "Exit with status 1 unless the pieces are disjoint, cover the cake and have this property. Repeatable.",
        only="terminal",
    ),
    TIME_LIMIT,
    Option(
        "insist",
        SWITCH,
        "The numbers are values as they stand, even though some look like sums of the others.",
        section="Reading the file",
        label=msg("The numbers are values as they stand"),
    ),
    LAYOUT,
    READING,
)
