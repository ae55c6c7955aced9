"""Small-cell suppression, for an audit that will be published."""

from evenhand.governance._suppression._pattern import Pattern
from evenhand.governance._suppression._publishing import Suppression, publish

__all__ = ["Pattern", "Suppression", "publish"]
