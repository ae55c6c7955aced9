"""Whether it was ``--where`` that left everybody with the same decision."""

from evenhand.tables._counts import CountTable
from evenhand.tables._headings import favour_named
from evenhand.tables._rows import Rows
from evenhand.tables._values import named_labels


def keeps_one_decision(table: CountTable | Rows) -> bool:
    """A department that hired everybody is a fact. A list of the hired says nothing of who gets hired."""
    column = table.decision_column
    if not table.filters or table.decision is None or (isinstance(table, CountTable) and not table.has_decision):
        return False
    if column and column.yes and column.no:
        return False
    if (table.decision != table.decision[:1]).any():
        return False
    if column and column.column in table.filters:
        seen = [*column.yes, *column.no]
        # A filter that asks for a status that nobody here has would have kept the other decision too.
        return not (seen and named_labels(table.filters[column.column], [*seen, ""])[1])
    # Another column may record the same decision, as it does beside a threshold.
    return any(favour_named(name) or all(map(favour_named, kept)) for name, kept in table.filters.items())
