"""The shipped example: ProPublica's COMPAS study, as counts."""

from pathlib import Path
from typing import Any

from evenhand.i18n import Translator, msg

EXAMPLE_FILE = Path(__file__).parents[1] / "data" / "compas-counts.csv"
EXAMPLE_CREDIT = msg(
    "The example is the COMPAS reoffending score in Broward County, Florida, for the two largest groups. "
    "The counts are from ProPublica's study “Machine Bias” (2016)."
)


def example_options(t: Translator) -> dict[str, Any]:
    """The comparison that ProPublica and the score's maker disputed."""
    return {
        "groups": "race",
        "score": "decile_score",
        "flag_at": 5,
        "outcome": "reoffended",
        "count": "people",
        "where": "race=African-American,Caucasian",
        "tolerance": 0.1,
        "outcome_words": (t("reoffended"), t("did not reoffend")),
    }
