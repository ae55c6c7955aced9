"""The fields that several checks of a table have in common."""

from evenhand.auditing import JUDGING, VERDICTS
from evenhand.i18n import msg
from evenhand.options import DECISIONS
from evenhand.web.pages._fields import Field

TOLERANCE = Field(JUDGING["tolerance"], hint=msg("The widest gap that counts as none."), shown_as="percent")
RATIO_LIMIT = Field(JUDGING["ratio_limit"], hint=msg("80 is the four-fifths rule."), shown_as="percent")
CONFIDENCE = Field(JUDGING["confidence"], hint=msg("How sure a verdict must be."), shown_as="percent")
MIN_GROUP = Field(JUDGING["min_group"], hint=msg("Smaller groups are still shown."))
EXACT = Field(JUDGING["exact"], hint=msg("It is not a sample, so verdicts follow its own figures."))
MISSING = Field(
    DECISIONS["missing"], hint=msg("In every column, such as “NA; ?”. An empty cell always counts."), shown_as="list"
)
REFERENCE = Field(
    VERDICTS["reference"],
    msg("The group to compare the others with"),
    msg("Optional. You can name one for each ticked column of groups."),
    "by_group",
)
CONTROL = Field(
    VERDICTS["control"],
    msg("Compare people who are alike in"),
    msg("Tick only what may rightly count, such as the job or the years of experience."),
)
_OF_CONTROLS = msg("Only for the columns in which people are to be alike.")
CONTROL_KINDS = (
    Field(VERDICTS["as_number"], msg("Take as numbers"), _OF_CONTROLS, "columns"),
    Field(VERDICTS["as_category"], msg("Take as categories"), _OF_CONTROLS, "columns"),
)
