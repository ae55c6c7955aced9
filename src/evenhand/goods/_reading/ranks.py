"""How people write ranks and grades, in cells and in headings."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import groupby

from evenhand.errors import InputError
from evenhand.i18n import msg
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
_SPELLED = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_SPELLED_CHOICE = re.compile(rf"(?:choice|preference) ({'|'.join(_SPELLED)})")
_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_ROMAN_CHOICE = re.compile(rf"({'|'.join(_ROMAN)}) (?:choice|tercih\w*)|{_CHOICE} ({'|'.join(_ROMAN)})")
#: It asks for several choices at once.
TOP_FEW = re.compile(r"\b(top|best|ilk) ([2-9]|10|two|three|four|five|iki|üç|dört|beş)\b")
_NUMBERED = re.compile(rf"\b(?:{_ORDINAL})\b|(\d+)")
_RANK = re.compile(rf"(?:{_CHOICE} |# )?(?:{_ORDINAL}|(\d{{1,6}}))(?: {_CHOICE})?")
#: The whole heading of a long table's column of ranks.
RANK_HEADING = re.compile(r"((choice|preference) )?(rank|ranking|order)|sira(si|lama)?|tercih sirasi")
_OVER_A_PLACE = re.compile(
    r"(?P<question>.*?) ?\[(?P<place>.+)\]|(?P<word>rank\w*|sira\w*) ?[:_-]? ?(?P<rest>.+)", re.I
)
_ASKS_FOR_RANKS = re.compile(r"\b(rank|ranks|ranking|order of preference|sirala\w*|sira|sirasi\w*)\b")
_MAY_BE_RANKS = re.compile(r"\b(choices?|pref|preferences?|priority|priorities|position|tercih\w*|öncelik)$")
#: Words in a heading which say that more is better.
POINTS = re.compile(r"\b(points?|ratings?|rate|scores?|values?|worth|stars?|utility|puan\w*|değer\w*)\b")
# A few people tell, and a registrar has thousands.
_GLANCE_CELLS = 5_000
_GLANCE_PEOPLE = 8
# Fewer small values than this often run 1, 2, 3 by chance, and more so where the table writes out its zeros.
_FEWEST_RANKS = 6
_FEWEST_AMONG_ZEROS = 12


def choice_number(heading: str, *, loosely: bool = False) -> int | None:
    """2 for “2nd choice”, “Choice 2” or “Your projects [Second]”. ``loosely``, also for “Project 2”."""
    words = heading_words(re.sub(r".*\[(.+)\]$", r"\1", heading))
    # “If your first choice is full, what is your second?” asks for the second.
    words = re.sub(r"^if .* (what|which) ", "", words)
    if spelled := _SPELLED_CHOICE.fullmatch(words):
        return _SPELLED.index(spelled[1]) + 1
    if roman := _ROMAN_CHOICE.fullmatch(words):
        return _ROMAN.index(roman[1] or roman[2]) + 1
    return _number((_NUMBERED if loosely else _NUMBERED_CHOICE).search(TOP_FEW.sub("", words)))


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


def check_not_ranks(grid: Grid, *, long: bool, insist: bool, money: bool = False) -> None:
    """Refuse ranks where values are wanted. Everybody would get their last choice, and that would be proved best.

    Points that run from 1 up look just like ranks, so a heading or ``insist`` has to say that they are points.
    """
    headings = grid.header[1:]
    # Rooms and floors are called Second and Third too.
    ordinals = [heading for heading in headings if re.fullmatch(_ORDINAL, heading_words(heading))]
    are_names = insist or money or 1 not in map(choice_number, ordinals)
    ranking = [
        heading
        for heading in headings
        if (choice_number(heading) is not None and not (are_names and heading in ordinals))
        or RANK_HEADING.fullmatch(words := heading_words(heading))
        or (long and words in ("choice", "tercih") and heading == headings[-1])
        or (len(headings) == 1 and _ASKS_FOR_RANKS.search(words))
        or (place_named(heading) and _ASKS_FOR_RANKS.search(heading_words(heading.partition("[")[0])))
    ]
    if ranking and (long or 2 * len(ranking) >= len(headings)):
        raise ranks_not_values(ranking[0])
    question = grid.header[-1 if long else 0]
    words = heading_words(question)
    called_ranks = _ASKS_FOR_RANKS.search(words) or _MAY_BE_RANKS.search(words)
    called_values = POINTS.search(words) or all(POINTS.search(heading_words(heading)) for heading in headings)
    if insist or (called_values and not called_ranks):
        return
    if _are_rankings(_glance(grid, long=long), sure=bool(called_ranks)):
        if called_ranks:
            raise ranks_not_values(question)
        problem = msg(
            "People's numbers run 1, 2, 3 as ranks do, and nothing says which end is best. If 1 is the first choice, "
            "use evenhand assign. If they are points, where more is better, add --insist."
        )
        raise InputError(problem, "insist")


def _glance(grid: Grid, *, long: bool) -> list[list[Fraction]]:
    """The numbers of the first people. A cell that is no number is left for the reader of values to report."""
    people = list(dict.fromkeys(cells[0] for cells in grid.rows))
    enough = max(_GLANCE_PEOPLE, _GLANCE_CELLS * len(people) // (len(grid.rows) * len(grid.header)))
    given: dict[str, list[Fraction]] = {person: [] for person in people[:enough]}
    first = replace(grid, rows=tuple(cells for cells in grid.rows if cells[0] in given))
    try:
        rows = first.numbers([len(grid.header) - 1] if long else None)
    except InputError:
        return []
    for cells, numbers in zip(first.rows, rows, strict=True):
        given[cells[0]] += [number for number in numbers if number is not None]
    return [numbers for numbers in given.values() if any(numbers)]


def _are_rankings(lists: Sequence[Sequence[Fraction]], *, sure: bool) -> bool:
    """Whether nearly everybody's numbers are ranks, with few ties. In a class, somebody always slips.

    Ratings and bids tie all the time. Numbers that run from a single 0 are Borda's points, since people rank from 1.
    """
    small = (sorted(filter(None, numbers)) for numbers in lists if all(one <= len(numbers) for one in numbers))
    if 4 * len(rankings := list(filter(_is_ranking, small))) <= 3 * len(lists):
        return False
    zeros = [numbers.count(Fraction(0)) for numbers in lists]
    count = sum(len(ranks) for ranks in rankings if ranks[0] < ranks[-1])
    if sure:
        return count > 0
    return (
        count >= (_FEWEST_AMONG_ZEROS if any(zeros) else _FEWEST_RANKS)
        and set(zeros) != {1}
        and 4 * sum(len(set(ranks)) for ranks in rankings) > 3 * sum(map(len, rankings))
    )


def _is_ranking(ranks: Sequence[Fraction]) -> bool:
    """A tie for second place is written 1, 2, 2, 3 or 1, 2, 2, 4 or, by a spreadsheet, 1, 2.5, 2.5, 4."""
    before = 0
    for level, (rank, same) in enumerate(groupby(ranks), 1):
        tied = len(list(same))
        if rank not in (level, before + 1, before + Fraction(tied + 1, 2)):
            return False
        before += tied
    return True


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
