"""The options of the search."""

from evenhand.i18n import msg
from evenhand.options import (
    BELOW_ONE,
    COLUMNS,
    CONFIDENCE,
    DECISIONS,
    MIN_GROUP,
    ONE_ROW_EACH,
    OUT,
    READING,
    SAMPLE,
    SEED,
    TEXTS,
    Option,
    Options,
    number,
    whole,
)

APPROVE_SHARE = Option(
    "approve_share",
    number(1e-9, BELOW_ONE, msg("--approve-share must be above 0 and below 1. For 24%, write 0.24.")),
    "The share of people whom every model approves. 0.24 is 24%.",
)
SEARCH = Options(
    APPROVE_SHARE.but(required=True),
    Option("budget", number(0, 0.5), "The most AUC that an alternative may lose.", 0.01),
    Option("tries", whole(1, 50), "The most alternatives to train.", 6),
    MIN_GROUP.but("Groups of fewer people stay out of the ratio.", default=100),
    CONFIDENCE,
    SEED.but("Fixes the three parts of the data, and the training."),
)
ALTERNATIVES = Options(
    SEARCH,
    APPROVE_SHARE.but(APPROVE_SHARE.help + " By default, the share that today's decision favours, if it is named."),
    Option(
        "features",
        COLUMNS,
        "A column that the model may use. Repeatable. By default, all but identifiers and protected ones.",
    ),
    Option("ignore", TEXTS, "A column that it may not use, such as one that is known only afterwards. Repeatable."),
    OUT.but("Write the table here, with the column training_weight added, to train your own model.", only=None),
    SAMPLE.but(default=200_000),
    DECISIONS.without("weight", "count"),
    DECISIONS["groups"].but("The protected column, such as sex. Repeat it for an intersection.", required=True),
    DECISIONS["outcome"].but(
        "COL or COL=VALUE,...: the outcome that earns approval, such as repaid. Beside a flag, the one that the flag "
        "predicts.",
        required=True,
    ),
    ONE_ROW_EACH.but(section="Columns"),
    READING,
)
