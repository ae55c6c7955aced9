"""What an audit withholds to protect small groups: a little when it is handed over, and more when it is published."""

from evenhand.governance._suppression._handover import Handover, handed_over, outcome_kinds
from evenhand.governance._suppression._pattern import Pattern
from evenhand.governance._suppression._publishing import Suppression, publish
from evenhand.governance._suppression._slices import Cuts, Sliced, cells_outside, safe_cuts, set_aside
from evenhand.governance._suppression._thin import thin_groups

__all__ = [
    "Cuts",
    "Handover",
    "Pattern",
    "Sliced",
    "Suppression",
    "cells_outside",
    "handed_over",
    "outcome_kinds",
    "publish",
    "safe_cuts",
    "set_aside",
    "thin_groups",
]
