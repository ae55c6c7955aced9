"""The options of the audit, which are also the keys of a plan."""

from evenhand.auditing import AMOUNTS, CLASSES, FUNNEL, RANKING, VERDICTS, WITHIN
from evenhand.i18n import msg
from evenhand.options import (
    BINNING,
    DECISIONS,
    OUT,
    PATH,
    READING,
    SIDE_BY_SIDE,
    SWITCH,
    TEXT,
    TEXTS,
    Option,
    Options,
    whole,
)

# Below this, "small and not empty" would leave only one possible count.
_LOWEST_SUPPRESSION = 3

GOVERNING = Options(
    Option(
        "profile",
        TEXTS,
        "Add a legal profile: ll144, eu-ai-act, gdpr, kvkk or oecd. Repeatable.",
        example=["eu-ai-act"],
        comment=msg("Legal profiles to add: ll144, eu-ai-act, gdpr, kvkk, oecd."),
        label=msg("Legal checklists"),
    ),
    Option(
        "exclude_rare",
        SWITCH,
        "With --profile ll144, leave categories under 2% of the people out of the ratios and the criteria.",
        example=True,
    ),
    Option(
        "sex_column",
        TEXT,
        "With --profile ll144, the group column that holds sex, if its name does not say so.",
        example="sex",
    ),
    Option(
        "race_column",
        TEXT,
        "With --profile ll144, the group column that holds race or ethnicity, if its name does not say so.",
        example="race",
    ),
    Option(
        "suppress",
        whole(
            _LOWEST_SUPPRESSION,
            problem=msg("--suppress takes the smallest count to publish, which is 3 or more. 5 and 10 are usual."),
        ),
        "For publishing: withhold every count below this, such as 10, and whatever would give one back.",
        example=10,
        comment=msg("For a report that will be published: withhold counts below this."),
    ),
    section="Governance",
)
#: What a plan can set.
PLANNED = Options(DECISIONS, SIDE_BY_SIDE, VERDICTS, WITHIN, GOVERNING, READING)
AUDIT = Options(
    Option(
        "plan",
        PATH,
        "Run this audit plan, and gate on its criteria. Files and options beside it replace its own. See evenhand "
        "init.",
        section="Governance",
    ),
    PLANNED,
    BINNING,
    Option("model_card", PATH, "Write a model card to this Markdown file.", section="Output", only="terminal"),
    Option(
        "public_summary",
        PATH,
        "With --profile ll144, write the summary to publish to this HTML file: the law's tables, and no verdicts.",
        section="Output",
        only="terminal",
    ),
    Option("dataset_card", PATH, "Write a dataset card to this Markdown file.", section="Output", only="terminal"),
)
AUDIT_AMOUNTS, AUDIT_CLASSES, AUDIT_RANKING, AUDIT_FUNNEL = (
    Options(AUDIT["plan"], own) for own in (AMOUNTS, CLASSES, RANKING, FUNNEL)
)
DRAFT_PLAN = Options(
    OUT.but(
        "The plan's file. One that exists is never replaced.", default="audit-plan.toml", section="Output", only=None
    ),
    PLANNED,
)
