"""The options for dividing goods."""

from dataclasses import replace

from evenhand.goods._catalogue import RULES
from evenhand.i18n import msg
from evenhand.options import (
    ANY,
    OUT,
    PATH,
    PERSON,
    READING,
    SECONDS,
    SEED,
    SWITCH,
    TEXT,
    TEXTS,
    TIME_LIMIT,
    Option,
    Options,
    choice,
    choices,
    whole,
)

CONSTRAINTS = Options(
    Option("entitlements", ANY, "Unequal shares: a table of person and share, or A=2,B=1, or 2:1."),
    Option("seats", ANY, "How many people may have each good: a table of good and seats, or one number for all."),
    Option("loads", ANY, "The most goods that a person may have: a table of person and load, or one number for all."),
    Option("clashes", ANY, "A table of a good and the goods that nobody may hold with it."),
    Option("timetable", ANY, "A table of good, days, start and end. Goods that overlap clash."),
    Option("barred", ANY, "A table of a person and the goods that they may not have."),
    Option("min_loads", ANY, "The fewest goods for a person: a table of person and minimum, or one number for all."),
    Option("min_seats", ANY, "The fewest holders of a good: a table of good and minimum, or one number for all."),
    Option("min_to_run", ANY, "A good runs with at least this many holders, or not at all: a table, or one number."),
    Option("pools", ANY, "Goods that share their seats, such as a supervisor's: a table of pool, seats and goods."),
    Option("categories", ANY, "The most that a person may have of some goods: a table of category, limit and goods."),
    Option("credits", ANY, "What each good counts toward --loads and --min-loads: a table of good and credits."),
    Option("fixed", ANY, "A table of a person and the goods that they get in any case."),
    section="Entitlements and constraints",
)
PAGES = Option(
    "pages", PATH, "Write a private page for each person into this folder.", section="Output", only="terminal"
)
BUDGETS = Option("budgets", ANY, "The most that each person can pay: a table of person and budget, or A=5000,B=0.")
ESTATE = Options(
    Option("cash", ANY, "Cash in the estate, to be shared with the goods."),
    Option("debts", ANY, "Debts of the estate, to be paid from its cash or by the heirs."),
    BUDGETS,
    Option(
        "bequests",
        ANY,
        "Goods that the will already gives, on top of the shares: a table of person and goods, or A=Ring.",
    ),
    Option("count_bequests", SWITCH, "The bequests count toward their heirs' shares."),
    Option("splittable", TEXTS, "A good that can be held in parts, such as land or shares. Repeatable."),
    section="An estate (each implies --top-ups)",
)
#: How a table of values is laid out.
VALUE_TABLE = Options(
    PERSON,
    Option("ignore", TEXTS, "A column that is not a good, such as a comment. Repeatable."),
    Option("transpose", SWITCH, "The table has a row for each good, and a column for each person."),
    Option("long", SWITCH, "The table has a row for each person, good and value."),
    Option(
        "blank_is_zero",
        SWITCH,
        "An empty cell means that the good is worth nothing to the person.",
        label=msg("Count empty cells as 0"),
    ),
    READING,
    section="Reading the file",
)
_INSIST = Option(
    "insist",
    SWITCH,
    "The numbers are values as they stand, even though they look like ranks, sums or years, or seem to be on "
    "different scales.",
    section="Reading the file",
    label=msg("The numbers are values as they stand"),
)
INSTANCE = Options(CONSTRAINTS, _INSIST, VALUE_TABLE)
DIVIDE = Options(
    Option(
        "rule", choice(*RULES), "How to divide. The default is nash, or settlement with --top-ups.", label=msg("Rule")
    ),
    Option("allocation", ANY, "Check this allocation of your own, a table of person and good, instead of making one."),
    Option(
        "order",
        replace(TEXTS, typed=str),
        'Who picks first, or comes first in a tie: names separated by commas, or "random".',
        example="random",
    ),
    Option("snake", SWITCH, "Reverse the picking order in every second round."),
    SEED.but("The seed of a random order."),
    TIME_LIMIT.but("Seconds for everything. At the limit, or on Ctrl-C, you get the best allocation so far."),
    Option("check_time", SECONDS, "Seconds for each hard check, and for the search for ties.", 2),
    Option(
        "require",
        choices("envy_free", "ef1", "efx", "proportional", "maximin_share", "pareto_optimal"),
        "A check that must hold: exit 1 if it fails, 3 if it is not settled. Repeatable.",
        only="terminal",
    ),
    OUT.but("Write the allocation, with any payments, to this table.", section="Output"),
    PAGES,
    CONSTRAINTS,
    ESTATE,
    Options(
        Option("top_ups", SWITCH, "Values are money: add the payments that remove all envy."),
        Option("frontier", SWITCH, "List every Pareto optimal outcome. For small cases."),
        Option("price_of_fairness", SWITCH, "How much total value envy-freeness, EF1 and proportionality each cost."),
        Option(
            "best_response", TEXT, "This person's best picks in a round robin, if the others pick their favourites."
        ),
        section="Analysis",
    ),
    Option(
        "same_scale",
        SWITCH,
        "Scale each person's values to add up to 100, for the rules that compare people.",
        section="Reading the file",
    ),
    _INSIST,
    VALUE_TABLE,
)
_ORDER = DIVIDE["order"].but('Who comes first in a tie: names separated by commas, or "random".')
RENT = Options(
    Option("rent", ANY, "The whole rent.", required=True),
    Option("seats", ANY, "How many people a shared room takes: a table of room and seats, or Big=2."),
    BUDGETS,
    Option("same_scale", SWITCH, "The values are points: scale each person's to add up to the rent."),
    _ORDER,
    DIVIDE.only("seed", "time_limit"),
    replace(DIVIDE["require"], kind=choices("envy_free", "proportional")),
    OUT.but("Write each person's room and rent to this table.", section="Output"),
    PAGES,
    _INSIST.but("The numbers are money, even though they look like ranks, points or sums."),
    VALUE_TABLE,
)
CHORES = Options(
    Options(
        Option("quantities", ANY, "How often each chore is done, by anybody: a table of chore and times, or Dishes=7."),
        Option("seats", ANY, "How many different people each chore or shift needs: a table, or one number for all."),
        Option("shares", ANY, "Unequal shares of the work: a table of person and share, or A=2,B=1, or 2:1."),
        Option("unavailable", TEXT, 'What a cell holds where the person cannot do the chore, such as x, or "".'),
        Option("barred", ANY, "A table of a person and the chores that they cannot do."),
        Option("loads", ANY, "The most tasks for a person: a table of person and load, or one number for all."),
        Option("clashes", ANY, "A table of a chore and the chores that nobody can do as well as it."),
        Option("timetable", ANY, "A table of shift, days, start and end. Shifts that overlap clash."),
        section="The work",
    ),
    _ORDER,
    DIVIDE.only("seed", "time_limit"),
    DIVIDE["check_time"].but("Seconds for the check of Pareto optimality, and for sparing those with lighter burdens."),
    replace(DIVIDE["require"], kind=choices("envy_free", "ef1", "proportional", "pareto_optimal")),
    OUT.but("Write who does what to this table.", section="Output"),
    PAGES,
    _INSIST.but("The numbers are costs as they stand, even though they look like sums, years or running numbers."),
    VALUE_TABLE,
    VALUE_TABLE["blank_is_zero"].but("An empty cell means that the chore costs the person nothing."),
)
FORMS = Options(
    Option("people", ANY, "Names separated by commas, or a table with the names first.", required=True),
    Option("goods", ANY, "The goods, rooms or chores, in the same way.", required=True),
    Option("ask", choice("money", "points", "rent", "costs"), "What to ask of each.", "money"),
    Option("total", whole(1, 10**9), "The points that everybody shares out. The default is 100."),
    READING["encoding"],
    Option("format", choice("xlsx", "csv"), "The kind of file.", "xlsx", section="Output", only="terminal"),
    OUT.but("The folder to write.", default="forms", section="Output"),
)
