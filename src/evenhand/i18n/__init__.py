"""Wording in the reader's language.

A template is a whole English sentence with named placeholders, whose format says how the value is written:

============  ==========================================================================
``{n}``       a number in the reader's format, a date, a nested message, or "a, b and c"
``{line:d}``  a whole number without separators
``{x:.2f}``   that many decimals
``{x:.1%}``   a percentage
``{name:q}``  quoted text, or a list of quoted texts joined by "and"
``{xs:or}``   a list of quoted texts joined by "or"
============  ==========================================================================
"""

from evenhand.i18n._translator import LANGUAGES, Language, Message, Translator, msg, msgn

__all__ = ["LANGUAGES", "Language", "Message", "Translator", "msg", "msgn"]
