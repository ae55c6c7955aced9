"""Audit plans: an audit's settings, and what only a person can say, in one TOML file."""

from evenhand.governance._plans._questions import PERSONAL_COLUMNS, QUESTIONS, RISK_TIERS, SECTIONS
from evenhand.governance._plans._reading import Plan, in_plan, read_plan
from evenhand.governance._plans._toml import plain
from evenhand.governance._plans._writing import plan_text

__all__ = [
    "PERSONAL_COLUMNS",
    "QUESTIONS",
    "RISK_TIERS",
    "SECTIONS",
    "Plan",
    "in_plan",
    "plain",
    "plan_text",
    "read_plan",
]
