"""The options of the commands that explain a gap."""

from dataclasses import replace

from evenhand.auditing import JUDGING, VERDICTS
from evenhand.options import (
    BINNING,
    BY_COLUMN,
    COLUMN,
    COLUMNS,
    CONFIDENCE,
    DECISIONS,
    MIN_GROUP,
    ONE_ROW_EACH,
    OUT,
    READING,
    ROWS,
    SAMPLE,
    SEED,
    SWITCH,
    TEXTS,
    TOLERANCE,
    VALUES,
    Option,
    Options,
    choice,
    number,
    whole,
)

MOST_CONDITIONS = 3

_COLUMNS = Options(DECISIONS, section="Parameters")

THRESHOLDS = Options(
    Option(
        "direction",
        choice("approve", "flag"),
        "Whether a high score is approved or flagged. Not needed with --approve-at or --flag-at, which mark today's "
        "threshold.",
    ),
    JUDGING.without("fail_on"),
    MIN_GROUP.but("Leave groups of fewer people out of the criteria."),
    VERDICTS["require"].but(
        "Also follow tpr_parity, fpr_parity or accuracy_parity. It does not set the exit status.", section="Parameters"
    ),
    Option(
        "steps",
        whole(),
        "Try at most this many thresholds. By default every score, up to 1,000; for a continuous score, 200.",
    ),
    DECISIONS,
    BINNING,
    READING,
)
PROXIES = Options(
    _COLUMNS["groups"].but("The protected column, such as sex. Repeat it for an intersection.", required=True),
    Option("features", COLUMNS, "A column to try. Repeatable. By default, all the others."),
    Option("ignore", TEXTS, "A column to leave out, such as the decision. Repeatable."),
    ONE_ROW_EACH,
    _COLUMNS.only("count", "insist"),
    CONFIDENCE.but("The confidence of the intervals, which hold for all columns at once."),
    SAMPLE.but(default=100_000),
    SEED.but("Fixes the sample and the held-out half."),
    ROWS,
    READING,
)
SUBGROUPS = Options(
    Option(
        "rate",
        choice("selection", "tpr", "fpr", "fnr", "ppv", "npv", "accuracy"),
        "The rate to search on. All but selection need --outcome.",
        "selection",
    ),
    Option("ignore", TEXTS, "A column not to search, such as the score behind the decision. Repeatable."),
    ONE_ROW_EACH,
    Option(
        "depth", whole(1, MOST_CONDITIONS), "The most conditions that describe a subgroup: 1, 2 or 3.", MOST_CONDITIONS
    ),
    MIN_GROUP.but("The fewest people that a subgroup has in the searched half.", default=30),
    TOLERANCE.but(
        "Report only gaps that are shown to be wider than this. 0.05 is five percentage points.", default=0.0
    ),
    CONFIDENCE.but("The confidence of the intervals, which hold for all subgroups at once."),
    SAMPLE.but(default=200_000),
    SEED.but("Fixes the sample and the two halves."),
    DECISIONS.without("id"),
    READING,
)
SIMILAR = Options(
    _COLUMNS["score"].but(required=True),
    Option(
        "features",
        replace(TEXTS, annotation="ByColumn"),
        "COL or COL=WEIGHT: a column that makes people similar. Repeat it for each.",
    ),
    Option(
        "scaling",
        choice("standard", "range", "none"),
        "What a numeric feature is divided by: its standard deviation, its range, or nothing.",
        "standard",
    ),
    Option(
        "metric",
        choice("euclidean", "manhattan", "chebyshev"),
        "How the features' differences add up to a distance.",
        "euclidean",
    ),
    Option("lipschitz", number(0, 1e100), "The limit L: the widest score gap allowed for each unit of distance."),
    Option(
        "pairs",
        whole(0, 1_000_000),
        "List this many of the steepest pairs. They name people, so none is listed by default.",
        0,
    ),
    Option("person", VALUES, "Give the scores that this person may have, by id or by row number from 1. Repeatable."),
    ONE_ROW_EACH.but("The column that names people. Without it, they go by row number."),
    OUT.but("Write the pairs to this table instead of showing them: up to 10,000, or as many as --pairs says."),
    Option("exhaustive", SWITCH, "Use every row and compare every pair that could matter, however long it takes."),
    CONFIDENCE.but("The confidence of the share of people affected, where it is estimated."),
    SAMPLE.but("Use a random sample of this many people, if there are more. Default 100,000."),
    SEED.but("Fixes the sample."),
    _COLUMNS.only("insist"),
    ROWS,
    READING,
)
LABELS = Options(
    _COLUMNS["groups"].but(
        "A column of groups to compare, such as race. Repeat it for an intersection.", required=True
    ),
    _COLUMNS["score"].but(required=True),
    Option(
        "measure",
        COLUMN,
        "What was really meant: a column of numbers or of yes and no, or COL=VALUE,... to name the yes.",
        required=True,
    ),
    Option(
        "label", COLUMN, "What the score was trained to predict, such as cost, in the same form. It is compared too."
    ),
    Option(
        "top_share",
        number(1e-6, 0.999999),
        "The share with the highest scores that is selected. It is compared with those whom the measure would select.",
        0.1,
    ),
    Option("reference", BY_COLUMN, "COL=VALUE: the group that the others are compared with. By default, the largest."),
    _COLUMNS["negative"].but("COL=VALUE,...: the values of the measure or label that mean no. Repeatable."),
    ONE_ROW_EACH,
    _COLUMNS.only("count", "insist"),
    CONFIDENCE.but("The confidence of the intervals, which hold for all groups at once."),
    SAMPLE.but(default=1_000_000),
    SEED.but("Fixes the sample."),
    ROWS,
    READING,
)
