"""Which columns of a table of answers are about the person. A heading suggests it, and the cells may say otherwise."""

import re
from collections.abc import Iterable, Sequence

from evenhand.tables._folding import shapes
from evenhand.tables._grid import Grid
from evenhand.tables._headings import Holding, heading_words, holding, names_a_child, names_a_persons_id
from evenhand.tables._numbers import is_dash, is_number

Columns = dict[int, list[str]]
Holdings = dict[int, Holding | None]

_NAMES = ("name", "first name", "surname")
_ADULT = re.compile(r"\b(parents?|guardian|carer|mother|father|veli\w*|anne(nin)?|baba(nin)?)\b")


def holdings_of(grid: Grid, columns: Columns, *, transpose: bool) -> Holdings:
    """None for a column of answers. A painting may be called “Student”, an heir Adi, and a course “Number”."""
    words = {at: heading_words(grid.header[at]) for at in columns}
    holdings = {at: holding(grid.header[at], cells) for at, cells in columns.items()}
    halves: dict[str, Holding] = {"first": "first name", "last": "surname"}
    if halves.keys() <= set(list(words.values())[:2]):
        holdings |= {at: halves[text] for at, text in words.items() if text in halves}
    answers = [cells for at, cells in columns.items() if at and not holdings[at]]
    for at, cells in list(columns.items())[0 in columns :]:
        filled = list(filter(None, cells))
        if holdings[at] in _NAMES:
            is_first = all(holdings[other] for other in columns if 0 < other < at)
            is_spare = transpose or (holdings.get(0) == "name" and not all(map(str.isdecimal, cells)))
            is_answer = _are_values(cells, grid, is_first=is_first) or (
                is_spare and filled and holds_answers(columns, holdings, at)
            )
        elif holdings[at] == "id" and words[at].endswith("number") and not names_a_persons_id(grid.header[at]):
            are_sums = filled and all(re.fullmatch(r"[1-9][\d,.]{1,7}00", cell) for cell in filled)
            is_answer = are_sums or (are_ranks([*answers, cells]) and not are_ranks(answers))
        else:
            is_answer = words[at].endswith(" address") and filled and all(map(_is_a_figure, filled))
        if is_answer:
            holdings[at] = None
    _set_parents_aside(grid.header, columns, holdings)
    return holdings


def are_ranks(columns: Iterable[Sequence[str]]) -> bool:
    """Whether the numbers in every row are 1, 2, 3 and so on, in some order."""
    rows = ([cell for cell in cells if cell] for cells in zip(*columns, strict=True))
    return all(set(cells) == {str(rank + 1) for rank in range(len(cells))} for cells in rows)


def _is_a_figure(cell: str) -> bool:
    return bool(re.fullmatch(r"\d{1,3}([.,:]\d+)?( ?(h|min|dk))?", cell))


def _are_values(cells: Sequence[str], grid: Grid, *, is_first: bool) -> bool:
    """Under a person's heading, whole numbers are ids if they are long and not round, or follow the rows' numbers."""
    if not all(map(str.isdecimal, cells)):
        return any(map(is_number, cells))
    shortest, different = min(map(len, cells)), set(cells)
    are_long = shortest > len("1000") and 2 * sum(cell.endswith("00") for cell in different) < len(different)
    # The rows' numbers stand beside the ids, and not across the table from them.
    return not (are_long or (grid.counts_its_rows and is_first))


def holds_answers(columns: Columns, holdings: Holdings, column: int = 0) -> bool:
    def kinds(cells: Sequence[str]) -> set[str]:
        # Words must be the same, but a time or a sum need only be alike.
        return {*shapes(cell for cell in cells if cell[:1].isdigit()), *(cell for cell in cells if cell)}

    first = kinds(columns[column])
    others = (kinds(cells) for at, cells in columns.items() if at != column and not holdings[at])
    are_numbers = all(is_number(cell) or is_dash(cell) for cell in set(columns[column]) - {""})
    return are_numbers or any(not first.isdisjoint(cells) for cells in others)


def _set_parents_aside(header: Sequence[str], columns: Columns, holdings: Holdings) -> None:
    """Beside “Child's name”, “Your name” only says whom to write to."""
    names = [at for at, kind in holdings.items() if kind in _NAMES and any(columns[at])]
    children = [at for at in names if names_a_child(header[at])]
    if len(children) == 2 and {holdings[at] for at in children} == {"name", "surname"}:
        holdings |= {at: "first name" for at in children if heading_words(header[at]).endswith(" adi")}
    kinds = {holdings[at] for at in children}
    # “First name” beside “Student surname” is the rest of the child's own.
    if len(kinds) == 1 and kinds != {"name"} and {holdings[at] for at in names} == {"first name", "surname"}:
        return
    if children:
        names += [0] * (0 in holdings and bool(_ADULT.search(heading_words(header[0]))))
        # As ids, they still tell two children of one name apart.
        holdings |= {at: "id" for at in names if at not in children}
