"""Legal profiles. Each is a data file beside this one. They record evidence, and never say what is lawful."""

from evenhand.governance._profiles._checklists import (
    LAW_144,
    PRINCIPLES,
    PROFILES,
    Checked,
    Checklist,
    Evidence,
    Principle,
    Status,
    check,
    load_profile,
    profile_names,
)
from evenhand.governance._profiles._law144 import (
    RARE_CATEGORY,
    Category,
    Law144,
    RateTable,
    category_columns,
    law144_tables,
)

__all__ = [
    "LAW_144",
    "PRINCIPLES",
    "PROFILES",
    "RARE_CATEGORY",
    "Category",
    "Checked",
    "Checklist",
    "Evidence",
    "Law144",
    "Principle",
    "RateTable",
    "Status",
    "category_columns",
    "check",
    "law144_tables",
    "load_profile",
    "profile_names",
]
