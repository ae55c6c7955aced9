"""The options of a notice of reasons."""

from evenhand.models import CUTTING
from evenhand.options import (
    ANY,
    BY_COLUMN,
    DECISIONS,
    OUT,
    PATH,
    READING,
    SEED,
    SWITCH,
    TEXT,
    TEXTS,
    Option,
    Options,
    choice,
    whole,
)

_ID = Option("id", TEXT, "The column that identifies people.")
_WRITING = Options(
    CUTTING,
    Option(
        "against",
        choice("average", "marginal", "passed", "best"),
        "Compare with the average applicant, or with those who only just passed: the two that Regulation B names. By "
        "default, the first that would itself pass. Or with all who passed, or with the best points.",
    ),
    Option("most", whole(1), "The most reasons to give.", 4),
    Option(
        "changeable",
        BY_COLUMN,
        "COL, COL=up or COL=down: a column that a person can change. The notice then gives the least change that "
        "would have been approved. Repeatable.",
    ),
    Option(
        "protected",
        TEXTS,
        "Stop if this column is a principal reason, as for one with a name such as sex or age. Repeatable.",
    ),
    Option("allow", TEXTS, "A protected column that may be given as a reason. Repeatable."),
    Option("appeal", ANY, "How to appeal, in place of the scorecard's own text."),
    Option("issuer", ANY, "Who decided. Like --appeal, a text, or a text for each language.", only="python"),
    Option("names", ANY, "What the notice calls each column. Those with one name count as one reason.", only="python"),
    Option("workings", SWITCH, "Also show each factor's points. They reveal the model, so a notice leaves them out."),
    Option(
        "evaluations", whole(1), "About how many rows a fitted model may score for each person.", 10_000, only="python"
    ),
    SEED.but("Fixes those rows, where they are too few for exact Shapley values.", only="python"),
    DECISIONS["missing"].but(section="Parameters"),
    READING,
)
REASONS = Options(
    _ID,
    Option("person", ANY, "The person to explain: their value in the --id column."),
    Option(
        "values",
        BY_COLUMN,
        "COL=VALUE: one of the person's values, in place of a row of the table. Repeat it for every factor.",
    ),
    _WRITING,
)
NOTICES = Options(
    _ID.but(required=True),
    OUT.but("Write each notice's sentences as a row, for a mail merge."),
    Option("pages", PATH, "Write each person's notice, as a page of its own, into this folder.", only="terminal"),
    _WRITING,
)
