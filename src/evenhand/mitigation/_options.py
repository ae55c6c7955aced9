"""The options of the commands that mend a gap."""

import math
from dataclasses import replace

from evenhand.auditing import JUDGING
from evenhand.i18n import msg
from evenhand.options import (
    BELOW_ONE,
    BINNING,
    BY_COLUMN,
    COLUMN,
    CONFIDENCE,
    DECIDING,
    DECISIONS,
    MIN_GROUP,
    OUT,
    READING,
    SEED,
    SWITCH,
    TEXT,
    TOLERANCE,
    Option,
    Options,
    choice,
    number,
    whole,
)

AIM = Options(
    Option(
        "criterion",
        TEXT,
        "demographic_parity, four_fifths, equal_opportunity, equalized_odds, tpr_parity or fpr_parity.",
        required=True,
    ),
    TOLERANCE.but("The widest gap allowed between two groups. Four-fifths is a ratio, and ignores it."),
    JUDGING["ratio_limit"].but("For four_fifths and demographic_parity, the lowest ratio allowed."),
    CONFIDENCE.but("How sure to be that the criterion holds on new data. The default is 0.95.", default=None),
    Option("in_sample", SWITCH, "Meet the criterion on these rows only, with no promise for new data."),
    Option(
        "false_approval_cost",
        number(),
        "The cost of wrongly giving the favourable decision (under --flag-at, of a missed flag). If not given, 1.",
    ),
    Option(
        "false_refusal_cost",
        number(),
        "The cost of wrongly denying it (under --flag-at, of a false flag). If not given, 1.",
    ),
    Option("no_levelling_down", SWITCH, "No group's favourable rate may fall below today's."),
    Option("no_randomness", SWITCH, "Give each group one plain threshold, with no decision by lot."),
    MIN_GROUP.but("Smaller groups keep today's rule, and stay outside the criterion."),
    SEED.but("Fixes the lottery, and is saved in the policy."),
    section="What to aim for",
)
FIT_POLICY = Options(
    OUT.but("Write the policy to this JSON file."), AIM, DECISIONS.without("approved", "flagged"), BINNING, READING
)
APPLY_POLICY = Options(
    Option("id", COLUMN, "The column that tells people apart. The same id always gets the same draw.", required=True),
    OUT.but("Write the table here, with the columns probability and decision added.", required=True, only=None),
    Option("prefix", TEXT, "Text to put before the new columns' names.", ""),
    Option(
        "otherwise",
        choice("stop", "today", "blank"),
        "For a person whose group is empty or new: stop, use today's threshold, or leave the cells blank. With either "
        "of the last two, a person without a score is left blank.",
        "stop",
    ),
    Option("insist", SWITCH, "Decide even if the scores seem to be on another scale, or --id seems to be no id."),
    DECISIONS["missing"].but(section="Parameters"),
    READING,
)

_TRAINING = Options(
    DECISIONS.without("score", "id", "real_outcomes", *DECIDING),
    DECISIONS["id"].but("The column that names each person, if some have several rows. Every row is still used."),
    READING,
)
_POPULATION = replace(BY_COLUMN, typed=str)
REWEIGH_TABLE = Options(
    OUT.but("Write the table here, with the column weight added.", required=True, only=None),
    Option(
        "population",
        _POPULATION,
        "COL=GROUP:SIZE,..., COL=FILE or equal: also bring each group to this share of the total weight.",
    ),
    Option("prefix", TEXT, "Text to put before the new column's name.", ""),
    _TRAINING,
)
RESAMPLE_TABLE = Options(
    OUT.but("Write the resampled table here: .csv, .xlsx, .parquet or .jsonl.", required=True, only=None),
    Option(
        "population",
        _POPULATION,
        "COL=GROUP:SIZE,..., COL=FILE or equal: the share that each group should have.",
        "equal",
    ),
    Option("shrink", SWITCH, "Leave out rows of the over-represented groups instead, and repeat nobody."),
    Option("replace", SWITCH, "Replace a table with the same columns, such as an earlier output from other rows."),
    SEED.but("Fixes which rows are repeated or left out."),
    _TRAINING,
)

_POSITIVE = number(math.ulp(0), problem=msg("C and strength must each be above 0."), endless=True)
_SHARE = number(math.ulp(0), BELOW_ONE, msg("The share of rows to hold out must be above 0 and below 1."))
#: The settings of the estimators and the functions on arrays, whose docstrings explain them.
LEARNING = Options(
    AIM,
    RESAMPLE_TABLE["shrink"],
    *(Option(name, _POSITIVE, "") for name in ("C", "strength")),
    *(Option(name, whole(1), "") for name in ("max_rounds", "max_fits")),
    *(Option(name, _SHARE, "") for name in ("holdout", "test_size")),
    Option("prefit", SWITCH, ""),
)
