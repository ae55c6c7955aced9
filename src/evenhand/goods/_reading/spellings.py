"""One name in two spellings. Where every row repeats the names, each slip would add an heir or a house."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, fold_label, heading_words, unaccented

#: How much of two words must agree, as three letters of “ring” and “rign” do.
_ALIKE = 0.65
_SHORTEST_WORD, _MOST_TRIED = 3, 20
_REVISED = re.compile(
    r"[ (-]+(revised|corrected|updated|amended|resubmitted|güncel|düzeltilmiş|revize)\)?$", re.IGNORECASE
)


def with_one_spelling(grid: Grid) -> Grid:
    """A long table in which “house” is “House”. Names that differ by more, and seem to be one, are refused."""
    if len(grid.header) != 3:
        return grid
    for own in (0, 1):
        if usual := _usual_spellings(Counter(cells[own] for cells in grid.rows)):
            grid = _merged(grid, own, usual)
    for own in () if grid.vouched else (0, 1):
        _check_no_slip(grid, own)
    return grid


def check_none_twice(names: Sequence[str], place: Callable[[int], Message]) -> None:
    """Refuse “ben” beside “Ben”, where each has a row or an entry of its own."""
    listed = set(names)
    revised = {name: stem for name in names if (stem := _REVISED.sub("", name)) != name and stem in listed}
    for name, usual in (_usual_spellings(Counter(names)) | revised).items():
        problem = msg(
            "{name:q} ({place}) seems to be {other:q} again. Keep one spelling or, if they differ, rename one.",
            name=name,
            place=place(names.index(name)),
            other=usual,
        )
        raise InputError(problem, "values")


def _usual_spellings(names: Counter[str]) -> dict[str, str]:
    """For each rarer spelling, the commonest. A textbook's a is not its A."""
    first: dict[str, str] = {}
    usual = {name: first.setdefault(fold_label(name), name) for name, _ in names.most_common() if len(name) > 1}
    return {name: other for name, other in usual.items() if name != other}


def _merged(grid: Grid, own: int, usual: Mapping[str, str]) -> Grid:
    rows = tuple((*cells[:own], usual.get(cells[own], cells[own]), *cells[own + 1 :]) for cells in grid.rows)
    note = msg("Read {names:q} as {others:q}.", names=list(usual), others=list(usual.values()))
    return replace(grid, rows=rows, notes=(*grid.notes, note))


def _check_no_slip(grid: Grid, own: int) -> None:
    """Two like names, of which each has just the rows that the other lacks."""
    paired = defaultdict[str, set[str]](set)
    for cells in grid.rows:
        paired[cells[own]].add(cells[1 - own])
    every = frozenset[str]().union(*paired.values())
    # In a registrar's table most pairs are missing anyway.
    if 3 * len(grid.rows) < len(paired) * len(every):
        return
    by_rows = defaultdict[frozenset[str], list[str]](list)
    for name, others in paired.items():
        by_rows[frozenset(others)].append(name)
    for row, cells in enumerate(grid.rows):
        if (others := paired.pop(cells[own], set())) and 2 * len(others) <= len(every):
            for other in by_rows.get(every - others, ())[:_MOST_TRIED]:
                if _are_alike(*(heading_words(unaccented(name)).split() for name in (cells[own], other))):
                    problem = msg(
                        "{name:q} ({place}) has just the rows that {other:q} lacks, so it may be another spelling. "
                        "Write them the same way. If they differ, add --insist.",
                        name=cells[own],
                        place=grid.place(row),
                        other=other,
                    )
                    raise InputError(problem, "insist")


def _are_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    """“The car” is like “Car”. “Room A” is not like “Room B”, nor “Ring 1” like “Ring 2”."""
    first, second = (
        "".join(word for word in own if word not in theirs) for own, theirs in ((one, other), (other, one))
    )
    if re.findall(r"\d+", first) != re.findall(r"\d+", second) or min(len("".join(own)) for own in (one, other)) < 2:
        return False
    if not (first and second):
        return True
    return min(len(first), len(second)) >= _SHORTEST_WORD and SequenceMatcher(None, first, second).ratio() >= _ALIKE
