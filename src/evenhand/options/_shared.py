"""The options that several commands take."""

from dataclasses import replace

from evenhand.i18n import msg
from evenhand.options._kinds import (
    BELOW_ONE,
    BY_COLUMN,
    COLUMN,
    COLUMNS,
    PATH,
    SECONDS,
    SWITCH,
    TEXT,
    TEXTS,
    VALUES,
    YES_NO,
    choice,
    number,
    whole,
)
from evenhand.options._option import Option, Options

PERSON = Option(
    "person", TEXT, "The column that names the people. By default, the first that is not an id or a time stamp."
)
READING = Options(
    Option(
        "sheet",
        replace(TEXT, annotation="str | int", stored=lambda value: type(value) in (str, int)),
        "The workbook's sheet, by name or number.",
        example="2026",
        label=msg("Sheet"),
    ),
    Option(
        "hidden",
        choice("include", "skip"),
        "Whether a workbook's hidden rows and columns count.",
        example="skip",
        label=msg("Hidden rows and columns"),
    ),
    Option(
        "columns",
        replace(TEXTS, typed=str),
        "Names for the columns of a file that has no header, separated by commas.",
        example=["sex", "decision"],
    ),
    Option(
        "no_header",
        SWITCH,
        "The file has no header: its columns are named 1, 2, 3 and so on.",
        example=True,
        label=msg("The file has no header row"),
    ),
    Option(
        "separator",
        TEXT,
        "What separates cells: comma, semicolon, tab, pipe, space or one character.",
        example="semicolon",
        label=msg("Cell separator"),
    ),
    Option(
        "decimal",
        replace(TEXT, choices=("point", "comma")),
        "The mark that starts a number's decimals.",
        example="comma",
        label=msg("Decimal mark"),
    ),
    Option(
        "encoding",
        TEXT,
        "The encoding of the text, such as utf-8 or windows-1254.",
        example="utf-8",
        label=msg("Text encoding"),
    ),
    section="Reading the file",
)

#: What the columns of a table of decisions mean.
DECISIONS = Options(
    Option(
        "groups",
        COLUMNS,
        "A column of groups to compare, such as sex. Repeat it for several.",
        example=["sex"],
        comment=msg("The columns of groups to compare. Their intersection is audited too."),
    ),
    Option(
        "approved",
        YES_NO,
        "COL or COL=VALUE,...: the decision, where yes helps the person.",
        example="decision=yes",
        comment=msg("The decision, if yes helps the person."),
    ),
    Option(
        "flagged",
        YES_NO,
        "COL or COL=VALUE,...: the decision, where yes harms the person.",
        example="decision=yes",
        comment=msg("The decision, if yes harms the person."),
    ),
    Option(
        "score",
        COLUMN,
        "The column of scores.",
        example="score",
        comment=msg("The column of scores, if there is one."),
        label=msg("Score column"),
    ),
    Option(
        "approve_at",
        number(),
        "A score at or above this is approved.",
        example=0.5,
        comment=msg("The decision as a threshold: a score at or above this is approved."),
    ),
    Option(
        "flag_at",
        number(),
        "A score at or above this is flagged.",
        example=0.5,
        comment=msg("The decision as a threshold: a score at or above this is flagged."),
    ),
    Option(
        "approve_below",
        number(),
        "A score below this is approved, as with a risk of default.",
        example=0.2,
    ),
    Option("flag_below", number(), "A score below this is flagged.", example=0.2),
    Option(
        "outcome",
        YES_NO,
        "COL or COL=VALUE,...: the event that a positive decision predicts, such as repaid.",
        example="repaid",
        comment=msg("The event that a positive decision predicts, if it is known."),
        label=msg("Outcome column"),
    ),
    Option(
        "count",
        COLUMN,
        "The column that says how many people a row stands for.",
        example="people",
        comment=msg("The column that says how many people a row stands for."),
        label=msg("People in each row"),
    ),
    Option("weight", COLUMN, "The column of sampling weights.", example="weight", label=msg("Sampling weight")),
    Option(
        "id",
        COLUMN,
        "The column that names each person, if some have several rows. Intervals then allow for that.",
        example="patient_id",
        comment=msg("The column that names each person, if some have several rows."),
        label=msg("Person's id"),
    ),
    Option(
        "bands",
        BY_COLUMN,
        "COL=EDGE,...: cut a numeric column into bands. age=25,40 gives up to 25, over 25 to 40, and over 40.",
        example=["age=25,40"],
        comment=msg("Cut a numeric group column into bands."),
        label=msg("Bands"),
    ),
    Option(
        "where",
        BY_COLUMN,
        "COL=VALUE,...: use only the rows that have one of these values. Repeatable.",
        example=["year=2026"],
        comment=msg("Use only the rows that have these values."),
        label=msg("Use only some rows"),
    ),
    Option(
        "missing",
        replace(VALUES, stored=lambda value: VALUES.stored(value) or BY_COLUMN.stored(value)),
        "TEXT or COL=TEXT: what means that a cell is empty, such as NA, in every column or in one. Repeatable.",
        example=["NA"],
        comment=msg("Texts that mean a cell is empty."),
        label=msg("Values that mean “not known”"),
    ),
    Option(
        "negative",
        BY_COLUMN,
        "COL=VALUE,...: the values of the decision or outcome that mean no. Repeatable.",
        example=["decision=refused"],
    ),
    Option(
        "real_outcomes",
        SWITCH,
        "The outcomes of the refused were really seen, though they are all the same.",
        example=True,
        label=msg("The outcomes of the refused are real"),
    ),
    Option(
        "insist",
        SWITCH,
        "Read the columns as they are named, even where the data suggests a mistake.",
        example=True,
        label=msg("Read the columns as I named them"),
    ),
    section="Columns",
)
#: For a table that has a row for each group, and a column for each count.
SIDE_BY_SIDE = Options(
    Option(
        "approved_counts",
        TEXTS,
        "COL,...: the columns that count the approved, such as Hired, or TP,FP.",
        example=["Hired"],
    ),
    Option("flagged_counts", TEXTS, "COL,...: the columns that count the flagged.", example=["Searched"]),
    Option(
        "other_counts",
        TEXTS,
        'COL,...: the columns that count everybody else, such as "Not hired", or FN,TN.',
        example=["Not hired"],
        label=msg("Columns that count the others"),
    ),
    Option(
        "total_count",
        TEXT,
        "The column that counts everybody, in place of --other-counts.",
        example="Applicants",
        label=msg("Column that counts everybody"),
    ),
    Option(
        "outcome_counts",
        TEXTS,
        "COL,...: those of these columns whose people had the outcome, such as TP,FN.",
        example=["TP", "FN"],
        label=msg("Columns whose people had the outcome"),
    ),
    section="Counts side by side",
)
THRESHOLDS = ("approve_at", "flag_at", "approve_below", "flag_below")
#: Each says what the decision is, so only one is given.
DECIDING = ("approved", "flagged", *THRESHOLDS, "approved_counts", "flagged_counts")
#: Which rows to use, for the commands that work on rows rather than counts.
ROWS = Options(DECISIONS.only("bands", "where", "missing"), section="Rows")
#: How a count table is split, where a program asks for one.
BINNING = Options(
    Option("strata", COLUMNS, "Further columns to split the counts by.", only="python"),
    Option("score_bins", whole(1), "Up to this many distinct scores each get a bin.", 4096, only="python"),
    Option(
        "score_edges",
        replace(TEXT, annotation="str | Iterable[float]"),
        "The score bins, as LOW:HIGH:BINS (0:1:1000) or EDGE,EDGE,... Sites that will merge must use the same.",
        only="python",
    ),
)

#: All that says how a table is read and counted.
TABLE = Options(DECISIONS, SIDE_BY_SIDE, BINNING, READING)

TOLERANCE = Option(
    "tolerance",
    number(0, BELOW_ONE, msg("--tolerance must be at least 0 and below 1. For five percentage points, write 0.05.")),
    "The widest gap between two groups that counts as none. 0.05 is five percentage points.",
    0.05,
    example=0.05,
    comment=msg("The widest gap that counts as none: 0.05 is five percentage points."),
    label=msg("Tolerance, in percentage points"),
)
CONFIDENCE = Option(
    "confidence",
    number(0.5, 0.999999, msg("--confidence must be at least 0.5 and below 1. For 95%, write 0.95.")),
    "The confidence of every interval.",
    0.95,
    example=0.95,
    label=msg("Confidence, in percent"),
)
MIN_GROUP = Option(
    "min_group",
    whole(1),
    "Leave groups of fewer people out of the criteria. They are still shown.",
    1,
    example=30,
    comment=msg("Smaller groups are shown, but stay out of the criteria."),
    label=msg("Smallest group to compare"),
)
SEED = Option("seed", whole(0, 2**64), "The same seed gives the same result.", 0)
TIME_LIMIT = Option("time_limit", SECONDS, "Give up after this many seconds.", 60, label=msg("Time limit, in seconds"))
ONE_ROW_EACH = Option(
    "id", COLUMN, "The column that names each person, if some have several rows. One row of each is used."
)
SAMPLE = Option("sample", whole(2), "Use a random sample of this many people, if there are more.")
OUT = Option("out", PATH, "The file to write.", only="terminal")
