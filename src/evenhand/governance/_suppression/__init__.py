"""What an audit withholds to protect small groups: a little when it is handed over, and more when it is published."""

from evenhand.governance._suppression._handover import Handover, handed_over
from evenhand.governance._suppression._pattern import Pattern
from evenhand.governance._suppression._publishing import Suppression, publish
from evenhand.governance._suppression._thin import thin_groups

__all__ = ["Handover", "Pattern", "Suppression", "handed_over", "publish", "thin_groups"]
