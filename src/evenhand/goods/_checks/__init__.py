"""Exact checks of any legal allocation. They use none of the rules' code."""

from evenhand.goods._checks.envy import appraise, appraise_overlaps, check_envy, legal_part
from evenhand.goods._checks.legality import breaches, confirm_legal
from evenhand.goods._checks.pareto import check_pareto
from evenhand.goods._checks.shares import check_maximin, check_proportional, maximin_share, proportional_share
from evenhand.goods._checks.verdict import Check, Envy, Improvement, Shortfall

__all__ = [
    "Check",
    "Envy",
    "Improvement",
    "Shortfall",
    "appraise",
    "appraise_overlaps",
    "breaches",
    "check_envy",
    "check_maximin",
    "check_pareto",
    "check_proportional",
    "confirm_legal",
    "legal_part",
    "maximin_share",
    "proportional_share",
]
