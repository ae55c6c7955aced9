"""The options for assigning places."""

from dataclasses import replace

from evenhand.goods._options import CONSTRAINTS, PAGES, VALUE_TABLE
from evenhand.goods._places.catalogue import PLACE_RULES
from evenhand.i18n import msg
from evenhand.options import OUT, SEED, SWITCH, TEXTS, TIME_LIMIT, Option, Options, choice

_RULES = Options(*(option.but(option.help.replace("good", "place").replace("Good", "Place")) for option in CONSTRAINTS))

#: What `read_ranking` takes.
CHOICES = Options(
    Options(
        _RULES.without("entitlements"),
        _RULES["seats"].but("How many people each place takes: a table of place and seats, or one number. Default 1."),
        _RULES["loads"].but("How many places each person takes: a table of person and load, or one number. Default 1."),
        _RULES["pools"].but(CONSTRAINTS["pools"].help.replace("Goods", "Places")),
        _RULES["categories"].but(CONSTRAINTS["categories"].help.replace("some goods", "some places")),
        Option("anywhere", SWITCH, "Rather than leave somebody out, give them a place that they did not choose."),
        section="Constraints",
    ),
    Options(
        Option("repeats", choice("last", "first"), "Which answer counts, where somebody answered more than once."),
        Option("grades", replace(TEXTS, typed=str), "The grades that people give, best first, as in love,like,no."),
        VALUE_TABLE.without("blank_is_zero"),
        VALUE_TABLE["ignore"].but("A column that holds no choices, such as a comment. Repeatable."),
        VALUE_TABLE["transpose"].but("The table has a row for each place, and a column for each person."),
        VALUE_TABLE["long"].but("The table has a row for each person, place and rank. Its headings usually show that."),
        Option(
            "insist",
            SWITCH,
            "The numbers are answers as they stand, even though some look like sums of the others.",
            label=msg("The numbers are answers as they stand"),
        ),
        section="Reading the file",
    ),
)
ASSIGN = Options(
    Option(
        "rule",
        choice(*PLACE_RULES),
        "fairest: the fewest at the worst rank, then at the next. first-choices: the most at the best. "
        "rank-sum: the best average. lottery: turns in an order drawn by lot.",
        "fairest",
    ),
    SEED.but("The seed of the lot, which breaks ties and orders a lottery. Announce it beforehand."),
    TIME_LIMIT.but("Seconds for everything. At the limit, or on Ctrl-C, you get the best assignment so far."),
    OUT.but("Write each person's place to this table.", section="Output"),
    PAGES,
    CHOICES,
)
