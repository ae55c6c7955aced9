"""The options of a notice of reasons."""

from evenhand.options import ANY, BY_COLUMN, DECISIONS, READING, SWITCH, TEXT, Option, Options, choice, whole

REASONS = Options(
    Option("id", TEXT, "The column that identifies people."),
    Option("person", ANY, "The person to explain: their value in the --id column."),
    Option(
        "values",
        BY_COLUMN,
        "COL=VALUE: one of the person's values, in place of a row of the table. Repeat it for every factor.",
    ),
    Option(
        "against",
        choice("average", "passed", "best"),
        "Compare with the average applicant, the average one who passed, or the best points. By default, the first of "
        "these that would pass.",
    ),
    Option("most", whole(1), "The most reasons to give.", 4),
    Option("appeal", ANY, "How to appeal, in place of the scorecard's own text."),
    Option("workings", SWITCH, "Also show each factor's points. They reveal the model, so a notice leaves them out."),
    DECISIONS["missing"].but(section="Parameters"),
    READING,
)
