"""Where decimal commas are usual, a spreadsheet opens 0.392 as 392, and leaves 0.73 as it was."""

import re
from collections.abc import Collection, Iterator

from evenhand.errors import InputError
from evenhand.i18n import msg

_POINTED, _WHOLE = re.compile(r"[0-9]{1,3}\.[0-9]+"), re.compile(r"[1-9][0-9]{1,5}")
_FEWEST_POINTED, _FEWEST_WHOLE = 2, 15


def lost_points(texts: Collection[str], column: str) -> Iterator[InputError]:
    """No whole number then ends in 0, since 0.390 was written 0.39, and no other has three decimals."""
    pointed = sorted(set(filter(_POINTED.fullmatch, texts)))
    if len(pointed) < _FEWEST_POINTED or any(text[-4:-3] == "." for text in pointed):
        return
    whole = set(filter(_WHOLE.fullmatch, texts))
    if len(whole) >= _FEWEST_WHOLE and not any(text.endswith("0") for text in whole):
        yield from far_larger(pointed, list(map(float, whole)), column)


def far_larger(pointed: Collection[str], numbers: Collection[float], column: str) -> Iterator[InputError]:
    if min(len(pointed), len(numbers)) < _FEWEST_POINTED:
        return
    from statistics import median

    if median(numbers) > 100 * median(map(float, pointed)) > 0:
        message = msg(
            "The column {column:q} has text such as {value:q} among far larger numbers. A spreadsheet has probably "
            "taken decimal points for thousands. Use the file from before it was opened there.",
            column=column,
            value=max(pointed),
        )
        yield InputError(message)
