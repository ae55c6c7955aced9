"""The options of an audit of amounts, and its criteria."""

from evenhand.auditing._options import CONTROLS, VERDICTS
from evenhand.i18n import msg
from evenhand.options import COLUMN, DECISIONS, READING, Option, Options, choice

AMOUNT_CRITERIA = ("mean_parity", "adjusted_parity", "error_parity")

AMOUNTS = Options(
    Options(
        DECISIONS["groups"],
        Option(
            "amount",
            COLUMN,
            "The column of amounts, such as pay, a price, or a model's prediction.",
            example="salary",
            comment=msg("The column of amounts."),
        ),
        Option(
            "better",
            choice("higher", "lower"),
            "Which is better for the person: higher, as with pay, or lower, as with a price.",
            example="higher",
            comment=msg("Which is better for the person: higher or lower."),
        ),
        Option(
            "actual",
            COLUMN,
            "If the amounts are predictions, the column of what they turned out to be.",
            example="cost",
            comment=msg("If the amounts are predictions, the column of what they turned out to be."),
        ),
        CONTROLS["control"].but(comment=msg("Also give the gap among people who are alike in these columns.")),
        CONTROLS.without("control"),
        DECISIONS.only("count", "weight", "id", "bands", "where", "missing", "insist"),
        section="Columns",
    ),
    VERDICTS["tolerance"].but(
        "How far one group's mean may fall below another's. 0.05 is 5%.",
        comment=msg("How far one group's mean may fall below another's: 0.05 is 5%."),
    ),
    VERDICTS["ratio_limit"].but(
        "With --actual, the lowest ratio between two groups' mean absolute errors that passes."
    ),
    VERDICTS.only("confidence", "exact", "min_group"),
    VERDICTS["reference"].but("COL=VALUE: the group to compare with. By default, the best off of 30 people or more."),
    VERDICTS["require"].but(
        "mean_parity, adjusted_parity or error_parity: exit 1 if violated, 3 if not settled. Repeatable.",
        example=["mean_parity"],
    ),
    VERDICTS.only("fail_on", "display_names", "min_shown"),
    READING,
)
