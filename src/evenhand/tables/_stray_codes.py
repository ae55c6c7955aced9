"""Numbers such as 999 or -1, which stand for "not known" among scores and amounts."""

import re
from collections.abc import Callable, Collection, Sequence

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Floats
from evenhand.tables._numbers import as_float, reading

_CODE_FOR_NONE = re.compile(r"(-[19]|-?9+[6-9]|8{3,}|7{3,}|1111)([.,]0{1,2})?")
#: It takes this many different numbers to show a column's range, and a code is this many ranges above it.
_SHOWS_RANGE, _FAR = 12, 6
#: So many people with one code show that it is no outlier. Then so few other scores show their scale, and it need
#: only lie this share of their range outside it.
_HEAP, _SHOWS_SCALE, _APART = 5, 5, 0.25
#: A scale that starts here or higher, as 300 to 850 does, has no 0.
_WITHOUT_ZERO = 100
#: Up to so many numbers of any kind are codes, if this share of the people have them, and they lie so many of the
#: other scores' ranges and so many of their wider steps away.
_MOST_CODES, _MANY, _CLUSTER_APART, _STEPS = 20, 0.001, 2, 30


def may_be_code(text: str) -> bool:
    """Whether a number is one that often stands for "not known"."""
    return bool(_CODE_FOR_NONE.fullmatch(text.strip()))


def stray_code(texts: Collection[str]) -> str | None:
    """A number such as 9999 or -1, so far from all the others that it must stand for "not known".

    >>> stray_code([*map(str, range(600, 800)), "9999"])
    '9999'
    """
    codes = sorted(filter(may_be_code, texts))
    if not codes:
        return None
    read = (reading(text) for text in texts if text not in codes)
    rest = [as_float(number) for found in read if (number := found.point or found.comma)]
    if len(rest) < _SHOWS_RANGE:
        return None
    low, high = min(rest), max(rest)
    for code in codes:
        value = float(re.split("[.,]", code)[0])
        if _is_far(value, low, high):
            return code
    return None


def _is_far(code: float, low: float, high: float) -> bool:
    is_beneath = code < 0 <= low and (low - code >= high - low or code <= -99 or low >= _WITHOUT_ZERO)
    return is_beneath or max(code - high, low - code) > _FAR * (high - low)


def stray_score(
    scores: Floats,
    people_at: Callable[[float], float],
    everybody: float = 0,
    *,
    presumed: Callable[[float], float] | None = None,
) -> list[str]:
    """The lowest or highest of some different scores, in order, if they are codes for "no score".

    For the usual codes, such as 999, ``presumed`` may stand in for the count of people.

    >>> stray_score(np.array([0.0, *range(300, 851)]), lambda code: 40)
    ['0']
    >>> [stray_score(np.arange(-1.0, 101), lambda score: heap if score < 0 else 10) for heap in (8, 50)]
    [[], ['-1']]
    >>> stray_score(np.array([*range(300, 851), 9001.0, 9003.0]), lambda code: 40)
    ['9001', '9003']
    """
    for end in (scores, scores[::-1]):
        codes = _far_cluster(end)
        if codes and sum(map(people_at, codes)) >= max(_HEAP, _MANY * everybody):
            return [f"{code:.15g}" for code in codes]
    code = _usual_code(scores, presumed or people_at)
    return [] if code is None else [str(code)]


def _far_cluster(scores: Floats) -> list[float]:
    """The first few scores, if they lie close together and far from all the others, whatever their digits."""
    if len(scores) <= _SHOWS_SCALE or 0 <= scores.min() <= scores.max() <= 1:
        return []
    steps = np.abs(np.diff(scores))
    size = int(steps[: min(_MOST_CODES, len(scores) - _SHOWS_SCALE, len(scores) // 3)].argmax()) + 1
    codes, rest, gap = np.sort(scores[:size]), scores[size:], steps[size - 1]
    # No marks, or full marks, are a score. So are the last of some amounts that thin out.
    if codes.tolist() in ([0], [100]) or gap < 4 * np.ptp(codes) or gap < _STEPS * np.quantile(steps[size:], 0.9):
        return []
    # Below a scale that has no such numbers, less distance tells.
    beneath = codes[-1] < 0 <= rest.min() or (codes[-1] < 10 and rest.min() >= _WITHOUT_ZERO)
    return codes.tolist() if gap > (_APART if beneath else _CLUSTER_APART) * np.ptp(rest) else []


def _usual_code(scores: Floats, people_at: Callable[[float], float]) -> int | None:
    """A number such as 999 or -1 need not be so far out."""
    ends = [*scores[:_HEAP], *scores[-_HEAP:]]
    rest = scores[~np.isin(scores, [end for end in ends if may_be_code(f"{end:.17g}")])]
    if len(rest) < _SHOWS_SCALE:
        return None
    if rest[0] == 0 and rest[1] >= _WITHOUT_ZERO:
        rest = rest[1:]
    low, high = rest[0], rest[-1]
    # On a scale of few steps, the next step is no code.
    apart = max(_APART * (high - low), 2 * np.diff(rest).max())
    for code in (end for end in (scores[0], scores[-1]) if not low <= end <= high):
        heaped, gap = people_at(code) >= _HEAP, max(code - high, low - code)
        if _is_far(code, low, high) and (heaped or len(rest) >= _SHOWS_RANGE):
            return int(code)
        # 96 to 99 are ordinary marks out of 100.
        if heaped and low >= 0 and gap > apart and not 0 < code < 100:
            return int(code)
        # Points that may fall below 0 thin out there. A code does not.
        if heaped and code < 0 <= low and len(rest) >= _SHOWS_RANGE and people_at(code) >= 2 * people_at(low):
            return int(code)
    return None


def stray_doubt(column: str, codes: Sequence[str], field: str) -> InputError:
    message = msg(
        "The column {column:q} has {value:q}, far from all its other numbers. If that means “not known”, add "
        "--missing {column}={value}.",
        column=column,
        value=codes[0],
    )
    if len(codes) > 1:
        message = msg(
            "The column {column:q} has {values:q}, far from all its other numbers. If they mean “not known”, add "
            "--missing {column}={value}, and the same for each of the others.",
            column=column,
            values=list(codes),
            value=codes[0],
        )
    return InputError(message, field)
