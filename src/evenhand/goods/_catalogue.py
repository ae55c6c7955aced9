"""The rules by name, and what each needs. Nothing numeric is imported, so the command line can list them at once."""

from dataclasses import dataclass
from typing import Literal

Rule = Literal["nash", "round-robin", "leximin", "egalitarian", "utilitarian", "settlement", "adjusted-winner"]


@dataclass(frozen=True)
class RuleEntry:
    #: The function under ``_rules`` that fills in a `Search`, as "module:function". None where none is needed.
    search: str | None
    takes_entitlements: bool = False
    #: Whether one person's values are weighed against another's, so that all must use the same scale.
    compares_people: bool = False


RULES: dict[Rule, RuleEntry] = {
    "nash": RuleEntry("nash:nash", takes_entitlements=True),
    "round-robin": RuleEntry(None, takes_entitlements=True),
    "leximin": RuleEntry("leximin:leximin", compares_people=True),
    "egalitarian": RuleEntry("leximin:egalitarian", compares_people=True),
    "utilitarian": RuleEntry("utilitarian:utilitarian", compares_people=True),
    # This search serves under constraints. An estate has its own.
    "settlement": RuleEntry("utilitarian:utilitarian", takes_entitlements=True),
    "adjusted-winner": RuleEntry(None, takes_entitlements=True),
}
