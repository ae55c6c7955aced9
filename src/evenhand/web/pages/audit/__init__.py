"""The audit: a file and the meaning of its columns in, and the report with a threshold slider out.

The other pages that read a table use parts of its form.
"""

from evenhand.web.pages.audit._options import audit_options, example_fields, group_options
from evenhand.web.pages.audit._page import PLACES, decisions_form, opened_table, page, source, take_example

__all__ = [
    "PLACES",
    "audit_options",
    "decisions_form",
    "example_fields",
    "group_options",
    "opened_table",
    "page",
    "source",
    "take_example",
]
