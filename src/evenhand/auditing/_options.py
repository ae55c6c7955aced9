"""The options that verdicts depend on."""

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
    TEXTS,
    TOLERANCE,
    Option,
    Options,
)

VERDICTS = Options(
    TOLERANCE,
    CONFIDENCE,
    MIN_GROUP,
    Option(
        "reference",
        BY_COLUMN,
        "COL=VALUE: the group that impact ratios are taken against. By default, the most favoured.",
        example=["sex=M"],
    ),
    Option(
        "require",
        TEXTS,
        "A criterion that must be met in every breakdown: exit 1 if violated, 3 if not settled. Repeatable.",
        example=["four_fifths"],
        comment=msg("Criteria to gate on, beside the one that is put first below."),
    ),
    Option(
        "control",
        COLUMNS,
        "Also compare the groups within each value of this column, such as department. Repeatable.",
        example=["department"],
        label=msg("Also compare within"),
    ),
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
    READING,
)
