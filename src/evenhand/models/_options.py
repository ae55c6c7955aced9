"""The options of paired tests, and of comparing two versions."""

from dataclasses import replace

from evenhand.auditing import JUDGING
from evenhand.options import (
    ANY,
    BY_COLUMN,
    COLUMN,
    COLUMNS,
    CONFIDENCE,
    DECISIONS,
    MIN_GROUP,
    ONE_ROW_EACH,
    OUT,
    READING,
    TEXTS,
    TOLERANCE,
    YES_NO,
    Option,
    Options,
    choices,
    number,
)

_SWAPS = Options(
    Option(
        "swap",
        replace(BY_COLUMN, annotation="Any"),
        "COL=VALUE,VALUE: the value that each twin gets, as in sex=F,M. Repeat it for columns that change together.",
    ),
    Option(
        "words",
        replace(BY_COLUMN, annotation="Any"),
        "COL=WORD,WORD: the word that each twin's text gets, in place of any of them. Or COL=sex-en or COL=sex-tr, "
        "for a list of words and names in English or Turkish. Repeatable.",
    ),
)
_TOLERANCE = TOLERANCE.but("To pass, the share of pairs that differ must be shown to be no more than this.")
_FAIL_ON = JUDGING["fail_on"].but(only="terminal")

CUTTING = Options(
    Option(
        "approved",
        ANY,
        "The model's answer that helps the person. By default 1, true or yes. Beside a threshold, the score is this "
        "class's probability.",
        only="python",
    ),
    Option("flagged", ANY, "The model's answer that harms the person, likewise.", only="python"),
    *(DECISIONS[name].but(only="python") for name in ("approve_at", "flag_at", "approve_below", "flag_below")),
)
PROBE = Options(_SWAPS, CUTTING, _TOLERANCE, CONFIDENCE)
TWINS = Options(
    _SWAPS,
    OUT.but("The table to write: each row's twins, with the columns pair and twin added.", required=True),
    READING,
)
PAIRS = Options(
    Option("pair", COLUMN, "The column that twins share, such as the original row or the vacancy.", required=True),
    Option("groups", COLUMNS, "The column in which twins differ, such as sex.", required=True),
    _TOLERANCE,
    CONFIDENCE,
    Option("require", choices("consistency"), "Exit 1 if consistency is violated, and 3 if it is not settled."),
    _FAIL_ON,
    DECISIONS.without("groups", "outcome", "count", "weight", "id", "real_outcomes"),
    READING,
)
COMPARE = Options(
    Option(
        "before",
        YES_NO,
        "The old version's column. It is read as the new version's is: as a decision, or as a score.",
        required=True,
    ),
    Option("before_at", number(), "The old version's threshold, if it is not the new one's."),
    Option(
        "require",
        TEXTS,
        "A criterion that must be no worse than before in every breakdown: exit 1 if it is worse, 3 if that is not "
        "settled. Repeatable.",
    ),
    Option(
        "margin",
        number(0, 0.5),
        "A gap may grow, or a ratio fall, by this much and count as no worse. 0.02 is two percentage points.",
        0.02,
    ),
    JUDGING["exact"],
    _FAIL_ON,
    CONFIDENCE,
    MIN_GROUP,
    DECISIONS.without("weight"),
    ONE_ROW_EACH.but(section="Columns"),
    READING,
)
