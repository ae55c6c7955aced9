"""The options of the audits of classes, rankings and funnels, and their criteria."""

from evenhand.auditing._options import JUDGING, VERDICTS
from evenhand.i18n import msg
from evenhand.options import COLUMN, COLUMNS, DECISIONS, READING, TEXT, Option, Options, whole

CLASS_CRITERIA = ("demographic_parity", "accuracy_parity", "equal_opportunity")
RANKING_CRITERIA = ("exposure_parity",)
FUNNEL_CRITERIA = ("demographic_parity", "four_fifths")


def _options(criteria: tuple[str, ...], *own: Option) -> Options:
    rows = DECISIONS.only("count", "weight", "id", "bands", "where", "missing", "insist")
    require = VERDICTS["require"].but(
        f"A criterion that must be met ({', '.join(criteria)}): exit 1 if violated, 3 if not settled. Repeatable.",
        example=[criteria[0]],
    )
    return Options(
        Options(DECISIONS["groups"], *own, rows, section="Columns"),
        Options(JUDGING, require, VERDICTS.only("display_names", "min_shown"), section="Verdicts"),
        READING,
    )


CLASSES = Options(
    _options(
        CLASS_CRITERIA,
        Option(
            "predicted",
            COLUMN,
            "The column of the class that each person was given: a grade, a tier, a prediction.",
            example="predicted",
            comment=msg("The column of the class that each person was given."),
        ),
        Option(
            "actual",
            COLUMN,
            "The column of the class that each person really belongs to. It may be a --group too.",
            example="actual",
            comment=msg("The column of the class that each person really belongs to, if it is known."),
        ),
    ),
    VERDICTS["ratio_limit"].but("A class that one group gets less often than this, over another, is pointed out."),
)
RANKING = _options(
    RANKING_CRITERIA,
    Option(
        "query",
        COLUMN,
        "The column that says which list a row is in: a search, an opening, a user's feed.",
        example="search",
        comment=msg("The column that says which list a row is in."),
    ),
    Option(
        "rank",
        COLUMN,
        "The column of places in the list. 1 is the top.",
        example="position",
        comment=msg("The column of places in the list. 1 is the top."),
    ),
    Option("top", whole(1), "How many places count as the top of a list.", 10, example=10),
).without("tolerance")
FUNNEL = _options(
    FUNNEL_CRITERIA,
    Option(
        "stage",
        COLUMNS,
        "COL or COL=VALUE,...: whether a person passed a stage. Repeat it for each, in order.",
        example=["screened", "interviewed", "hired"],
        comment=msg("The columns that say who passed each stage, in order."),
    ),
    Option(
        "reached",
        TEXT,
        "COL=FIRST,SECOND,...: in place of --stage, one column of how far each person got, with its values in order.",
        example="status=applied,interviewed,hired",
    ),
    DECISIONS["negative"].but("COL=VALUE,...: the values of a stage that mean no. COL= says that empty cells do."),
)
