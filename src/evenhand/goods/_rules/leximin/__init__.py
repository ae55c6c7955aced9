"""Rules that put the worst off first."""

from evenhand.goods._rules.leximin.rule import egalitarian, leximin

__all__ = ["egalitarian", "leximin"]
