"""Where a row or a cell is, for an error."""

from evenhand.errors import InputError
from evenhand.i18n import Message, msg


def row_place(line: int, source: str | None) -> Message:
    if source is None:
        return msg("row {number:d}", number=line)
    return msg("line {line:d} of {path:q}", line=line, path=source)


def cell_place(row: Message, column: str) -> Message:
    return msg("{row}, column {column:q}", row=row, column=column)


def copies_differ(name: str, place: Message) -> InputError:
    return InputError(
        msg(
            "More than one column is named {name:q}, and they differ ({place}). Rename or delete one.",
            name=name,
            place=place,
        )
    )


def merged_down(text: str, place: Message) -> InputError:
    problem = msg(
        "{value:q} ({place}) is merged down several rows, and would count in full for each. Unmerge it, and give each "
        "row its own number.",
        value=text,
        place=place,
    )
    return InputError(problem)
