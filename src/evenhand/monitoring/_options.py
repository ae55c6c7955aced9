"""The monitor's options."""

from evenhand.auditing import VERDICTS
from evenhand.i18n import msg
from evenhand.options import (
    ANY,
    BELOW_ONE,
    COLUMN,
    COLUMNS,
    CONFIDENCE,
    DECISIONS,
    MIN_GROUP,
    READING,
    TEXT,
    TOLERANCE,
    YES_NO,
    Option,
    Options,
    choice,
    number,
    whole,
)

_LONGEST_DELAY = 20_000

MONITOR = Options(
    Option("time", COLUMN, "The column of decision dates.", required=True),
    Option("every", choice("day", "week", "month"), "The length of a period. Weeks start on Monday.", required=True),
    DECISIONS,
    Options(
        Option(
            "baseline", ANY, "A file of earlier decisions to compare with, such as the audited ones. It needs no dates."
        ),
        Option("features", COLUMNS, "A column whose values to follow, such as income. Repeatable."),
        Option("appealed", YES_NO, "COL or COL=VALUE,...: whether the person appealed. An empty cell is no."),
        Option("harmed", YES_NO, "COL or COL=VALUE,...: whether a harm was reported. An empty cell is no."),
        Option("outcome_delay", whole(0, _LONGEST_DELAY), "The days after a decision at which its outcome is final."),
        Option(
            "outcome_time",
            COLUMN,
            "The column of dates on which outcomes became known. Those later than --outcome-delay count as unknown.",
        ),
        VERDICTS["control"].but(
            "A column, such as department, to follow as a feature and to compare the groups within. Repeatable."
        ),
        section="What to follow",
    ),
    Options(
        Option(
            "date_order",
            choice("dmy", "mdy", "ymd"),
            "The order of day, month and year, where the column does not show it.",
        ),
        Option(
            "timezone",
            TEXT,
            "The zone whose calendar to use for times that have an offset, such as Europe/Istanbul. By default their "
            "own, or UTC if they are of several zones.",
        ),
        Option("through", ANY, "The last day that the data covers in full. By default, judged from the rows."),
        section="Dates",
    ),
    Options(
        CONFIDENCE.but("The chance that a steady system never raises an alarm."),
        Option(
            "min_change",
            number(
                0, BELOW_ONE, msg("--min-change must be at least 0 and below 1. For two percentage points, write 0.02.")
            ),
            "Raise no alarm for a smaller change in a rate or share. 0.02 is two percentage points.",
            0,
        ),
        MIN_GROUP.but(
            "Raise no alarm for a group until it has had this many people, and leave it out of the criteria."
        ),
        Option(
            "acknowledged", ANY, "A day: alarms raised by then are still listed, but no longer set the exit status."
        ),
        VERDICTS["require"].but(
            "A criterion that all complete periods together must meet: exit 1 if violated, 3 if not settled. "
            "Repeatable."
        ),
        TOLERANCE.but(
            "For the criteria, the widest gap between two groups that counts as none. It does not affect alarms."
        ),
        VERDICTS.only("ratio_limit", "fail_on"),
        VERDICTS["reference"].but(
            "COL=VALUE: the group that ratios and gaps are drawn against. By default, the most favoured."
        ),
        section="Alarms and verdicts",
    ),
    READING,
)
