"""Maximum Nash welfare."""

from evenhand.goods._rules.nash.rule import nash

__all__ = ["nash"]
