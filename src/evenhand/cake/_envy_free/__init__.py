"""Envy-free for any number of people: the Aziz–Mackenzie Core with the Ye–Bai completion."""

from evenhand.cake._envy_free.completion import envy_free
from evenhand.cake._envy_free.sharing import StuckError

__all__ = ["StuckError", "envy_free"]
