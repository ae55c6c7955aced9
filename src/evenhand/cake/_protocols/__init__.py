"""The classic protocols. Each takes an oracle and a trace to append to, and returns a division."""

from evenhand.cake._protocols.cut_and_choose import cut_and_choose
from evenhand.cake._protocols.even_paz import even_paz
from evenhand.cake._protocols.last_diminisher import last_diminisher
from evenhand.cake._protocols.moving_knife import moving_knife
from evenhand.cake._protocols.selfridge_conway import selfridge_conway

__all__ = ["cut_and_choose", "even_paz", "last_diminisher", "moving_knife", "selfridge_conway"]
