"""What an audit withholds to protect small groups: a little when it is handed over, and more when it is published."""

from evenhand.governance._suppression._handover import Handover, handed_over, handed_over_in_turn, outcome_kinds
from evenhand.governance._suppression._pattern import Pattern
from evenhand.governance._suppression._publishing import Suppression, publish
from evenhand.governance._suppression._slices import Cuts, Sliced, cells_outside, groups_aside, safe_cuts, safe_in_turn
from evenhand.governance._suppression._thin import beside_total, thin_groups

__all__ = [
    "Cuts",
    "Handover",
    "Pattern",
    "Sliced",
    "Suppression",
    "beside_total",
    "cells_outside",
    "groups_aside",
    "handed_over",
    "handed_over_in_turn",
    "outcome_kinds",
    "publish",
    "safe_cuts",
    "safe_in_turn",
    "thin_groups",
]
