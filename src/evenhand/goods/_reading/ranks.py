"""How people write ranks and grades, in cells and in headings."""

import os
import re
from functools import lru_cache

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, heading_words

_PREFLIB = (".soc", ".soi", ".toc", ".toi", ".cat")
_ORDINALS = {
    word: number
    for words in (
        "first second third fourth fifth sixth seventh eighth ninth tenth",
        "birinci ikinci üçüncü dördüncü beşinci altinci yedinci sekizinci dokuzuncu onuncu",
    )
    for number, word in enumerate(words.split(), 1)
} | {"ilk": 1}
_ORDINAL = r"(\d+)(?:st|nd|rd|th)|(" + "|".join(_ORDINALS) + ")"
_CHOICE = r"(?:choice|preference|pref|pick|wish|priority|rank|tercih[^\W\d]*|seçim[^\W\d]*)"
_NUMBERED_CHOICE = re.compile(
    rf"\b(?:{_ORDINAL})(?: \w+)? {_CHOICE}\b|\b{_CHOICE} ?(?:# |no )?(\d+)\b|\b(\d+) {_CHOICE}\b|^(?:{_ORDINAL})$"
)
_NUMBERED = re.compile(rf"\b(?:{_ORDINAL})\b|(\d+)")
_RANK = re.compile(rf"(?:{_CHOICE} |# )?(?:{_ORDINAL}|(\d{{1,6}}))(?: {_CHOICE})?")
#: The whole heading of a long table's column of ranks.
RANK_HEADING = re.compile(r"((choice|preference) )?(rank|ranking|order)|sira(si|lama)?|tercih sirasi")
_OVER_A_PLACE = re.compile(
    r"(?P<question>.*?) ?\[(?P<place>.+)\]|(?P<word>rank\w*|sira\w*) ?[:_-]? ?(?P<rest>.+)", re.I
)
_ASKS_FOR_RANKS = re.compile(r"\b(rank|ranks|ranking|order of preference|sirala\w*|sira|sirasi\w*)\b")
_MAY_BE_RANKS = re.compile(r"\b(choices?|pref|preferences?|priority|priorities|position|tercih\w*|öncelik)$")


def choice_number(heading: str, *, loosely: bool = False) -> int | None:
    """2 for “2nd choice”, “Choice 2” or “Your projects [Second]”. ``loosely``, also for “Project 2”."""
    words = heading_words(re.sub(r".*\[(.+)\]$", r"\1", heading))
    return _number((_NUMBERED if loosely else _NUMBERED_CHOICE).search(words))


@lru_cache(4096)
def rank_in(cell: str) -> int | None:
    """2 for “2”, “2.0”, “2nd” or “Second choice”. A form's hint, as in “1 (best)”, is passed over."""
    text = re.sub(r"[.,]0+$| ?\(\D*\)$", "", cell)
    return None if text.startswith(("-", "−")) else _number(_RANK.fullmatch(heading_words(text)))


def place_named(heading: str) -> str | None:
    """The place in a heading such as “Rank [Robots]” or “Rank: Robots”."""
    parts = _OVER_A_PLACE.fullmatch(heading)
    if not parts or (
        parts["word"] and heading_words(heading).split()[0] not in ("rank", "ranking", "sira", "siralama")
    ):
        return None
    return parts["place"] or re.sub(r"^(of|for) ", "", parts["rest"])


def check_not_ranks(grid: Grid, *, long: bool) -> tuple[Message, ...]:
    """Refuse ranks where values are wanted. Everybody would get their last choice, and that would be proved best.

    Points that run from 1 up look just like ranks. Where no heading tells them apart, a note says how they were read.
    """
    headings = grid.header[1:]
    ranking = [
        heading
        for heading in headings
        if choice_number(heading) is not None
        or RANK_HEADING.fullmatch(words := heading_words(heading))
        or (long and words in ("choice", "tercih") and heading == headings[-1])
        or (len(headings) == 1 and _ASKS_FOR_RANKS.search(words))
        or (place_named(heading) and _ASKS_FOR_RANKS.search(heading_words(heading.partition("[")[0])))
    ]
    if ranking and (long or 2 * len(ranking) >= len(headings)):
        raise ranks_not_values(ranking[0])
    if not (longest := _run_from_one(grid, long=long)):
        return ()
    question = grid.header[-1 if long else 0]
    if _ASKS_FOR_RANKS.search(words := heading_words(question)) or _MAY_BE_RANKS.search(words):
        raise ranks_not_values(question)
    note = msg(
        "Everybody's numbers run 1, 2, 3, and the highest was taken for the best. If 1 is best, this result is upside "
        "down: use evenhand assign."
    )
    return (note,) if longest > 2 else ()


def _run_from_one(grid: Grid, *, long: bool) -> int:
    """The most numbers that anybody gave, if each person's are 1, 2, 3 and so on in some order. Otherwise 0."""
    given: dict[str, list[str]] = {}
    for cells in grid.rows:
        numbers = [cell for cell in cells[-1 if long else 1 :] if cell not in ("", "0")]
        if not all(map(rank_in, numbers)):
            return 0
        listed = given.setdefault(cells[0], [])
        listed += numbers
        if len(set(listed)) < len(listed):
            return 0
    runs = all(max((rank_in(cell) or 0 for cell in listed), default=0) == len(listed) for listed in given.values())
    longest = max(map(len, given.values()))
    return longest if runs and longest > 1 else 0


def ranks_not_values(name: str) -> InputError:
    return InputError(
        msg(
            "{name:q} holds ranks or choices, but dividing needs values, where more is better. "
            "Use evenhand assign. If the numbers are values, rename it.",
            name=name,
        ),
        "values",
    )


def _number(found: re.Match[str] | None) -> int | None:
    text = found and next(filter(None, found.groups()))
    return (_ORDINALS.get(text) or int(text)) if text else None


def is_preflib(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and str(source).lower().removesuffix(".gz").endswith(_PREFLIB)
