"""The values of ``COL=VALUE,VALUE``, where a comma may part two values or belong to one."""

import re
from collections.abc import Iterable, Sequence

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._folding import fold_value

_PIECE = re.compile(r',(?:\s*"(?P<quoted>[^"]*)"\s*(?=,|$)|(?P<bare>[^,]*))')
_MOST_PIECES = 20


class _Sequel(str):
    """What follows a comma, and so may be the rest of the value before it."""

    __slots__ = ()


def at_commas(text: str) -> tuple[str, ...]:
    """The pieces of typed values. One in quotation marks is whole.

    >>> at_commas('a,"1,5",b')
    ('a', '1,5', 'b')
    """
    pieces, is_open = [], False
    for found in _PIECE.finditer(f",{text}"):
        bare = found["bare"]
        pieces.append(found["quoted"] if bare is None else _Sequel(bare) if is_open else bare)
        is_open = bare is not None
    return tuple(pieces)


def named_labels(typed: Sequence[str], labels: Iterable[str], column: str) -> tuple[set[str], list[str]]:
    """The folded values that a user names, and those among them that no label has.

    Pieces of one text are joined again where a label holds commas. If each is a label too, they are refused.
    """

    def squeezed(*pieces: str) -> str:
        return re.sub(" ?, ?", ",", fold_value(",".join(pieces)))

    known = {squeezed(label): fold_value(label) for label in labels}
    named, absent, start = set(), [], 0
    while start < len(typed):
        end = start + 1
        while end < min(len(typed), start + _MOST_PIECES) and isinstance(typed[end], _Sequel):
            end += 1
        while end > start + 1 and squeezed(*typed[start:end]) not in known:
            end -= 1
        pieces, start = typed[start:end], end
        if len(pieces) > 1 and all(squeezed(piece) in known for piece in pieces):
            raise one_or_several(column, pieces)
        if squeezed(*pieces) in known:
            named.add(known[squeezed(*pieces)])
        else:
            absent.append(pieces[0])
        if len(pieces) == 1:
            named.add(fold_value(pieces[0]))
    return named, absent


def one_or_several(column: str, pieces: Sequence[str]) -> InputError:
    message = msg(
        "In the column {column:q}, {value:q} could be one value or several. Put each value in quotation marks, as in "
        "{one} or {several}.",
        column=column,
        value=",".join(pieces),
        one=f"""'{column}="{",".join(pieces)}"'""",
        several=f"""'{column}={",".join(f'"{piece.strip()}"' for piece in pieces)}'""",
    )
    return InputError(message)
