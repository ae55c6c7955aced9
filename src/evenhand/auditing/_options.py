"""The options that verdicts depend on."""

import math
from dataclasses import replace

from evenhand.i18n import msg
from evenhand.options import (
    BINNING,
    BY_COLUMN,
    COLUMNS,
    CONFIDENCE,
    DECISIONS,
    MIN_GROUP,
    OUT,
    READING,
    SIDE_BY_SIDE,
    SWITCH,
    TEXTS,
    TOLERANCE,
    Option,
    Options,
    choice,
    number,
    whole,
)

RATIO_LIMIT = Option(
    "ratio_limit",
    number(math.ulp(0), 1, msg("--ratio-limit must be above 0 and at most 1. For nine-tenths, write 0.9.")),
    "The lowest ratio between two groups that passes, in place of four-fifths.",
    0.8,
    example=0.9,
    label=msg("Lowest ratio, in percent"),
)
EXACT = Option(
    "exact",
    SWITCH,
    "The table is everybody of interest, not a sample: verdicts follow its own figures.",
    example=True,
    label=msg("The table is everybody of interest"),
)
FAIL_ON = Option(
    "fail_on",
    choice("unsettled", "violated"),
    "With violated, a required criterion that is not settled exits 0 and not 3.",
    "unsettled",
    example="violated",
    label=msg("A required criterion fails"),
)
MIN_SHOWN = Option(
    "min_shown",
    whole(1),
    "Summaries, reports and cards give no figure that rests on fewer people. Verdicts and --json use everybody.",
    5,
    example=10,
)
DISPLAY_NAMES = Option(
    "display_names",
    BY_COLUMN,
    "COL=NAME or COL=VALUE=NAME: what reports call a column or a group. Repeatable.",
    example=["sex=Sex", "sex=F=Women"],
)
#: The settings of any audit that are used just as they are given.
JUDGING = Options(TOLERANCE, RATIO_LIMIT, CONFIDENCE, EXACT, MIN_GROUP, FAIL_ON)
CONTROLS = Options(
    Option(
        "control",
        COLUMNS,
        "Also give the gap among people who are alike in this column, such as department or income. Repeatable.",
        example=["department"],
        label=msg("Also compare within"),
    ),
    Option(
        "as_number",
        TEXTS,
        "A control that is a number, though it has 12 values or fewer. Repeatable.",
        example=["grade"],
    ),
    Option(
        "as_category",
        TEXTS,
        "A control whose numbers are only names, such as a branch's code. Repeatable.",
        example=["branch"],
    ),
)
VERDICTS = Options(
    JUDGING.without("fail_on"),
    Option(
        "reference",
        BY_COLUMN,
        "COL=VALUE: the group to compare with. By default, the most favoured for ratios, and a large one for findings.",
        example=["sex=M"],
    ),
    Option(
        "require",
        TEXTS,
        "A criterion that must be met in every breakdown: exit 1 if violated, 3 if not settled. Repeatable.",
        example=["four_fifths"],
        comment=msg("Criteria to gate on, beside the one that is put first below."),
        label=msg("Required criteria"),
    ),
    FAIL_ON,
    CONTROLS,
    Option(
        "population",
        BY_COLUMN,
        "COL=GROUP:SIZE,... or COL=FILE: compare each group's share of the table with its share of a population.",
        example=["sex=F:51,M:49"],
    ),
    Option(
        "outcome_words",
        replace(TEXTS, typed=tuple[str, str]),
        'Two phrases for the findings, such as "repaid" "did not repay".',
        example=["repaid", "did not repay"],
    ),
    DISPLAY_NAMES,
    MIN_SHOWN,
    section="Verdicts",
)
WITHIN = Option(
    "within",
    COLUMNS,
    "Audit each value of this column on its own, such as each opening or branch, and name those with a gap. "
    "Repeatable.",
    example=["opening"],
    section="Verdicts",
)
SAVE_COUNTS = Options(
    OUT.but("The JSON file to write.", required=True),
    VERDICTS["control"].but(
        "Also split the counts by this column, so that the audit compares groups within it. Repeatable.",
        section="Parameters",
    ),
    BINNING["score_edges"].but(only=None),
    DECISIONS,
    SIDE_BY_SIDE,
    READING,
)
