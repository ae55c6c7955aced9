"""A table of counts that is about to be read as one person a row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables._engines.part import Part
from evenhand.tables._headings import heading_words, names_a_count, names_a_persons_id
from evenhand.tables._side_by_side import is_count
from evenhand.tables._spec import CountSpec

_GLANCE = 2000
#: What R and pandas write beside a tally's labels: the row's number, and its share of the whole.
_NO_LABEL = re.compile(r"|x|#|row ?(names?|number)?|index|unnamed 0|pct|percent(age)?|share|prop(ortion)?|yüzde|oran")
_MAY_BE_TRAIT = re.compile("total|toplam|frequency|frekans|adet|cases|records")
#: As pandas, Polars and pivot tables head a count. Beside ids or measures, it would be a trait.
_MAY_COUNT = re.compile(r"^(size|len|0)$|\bcount\b|^(n|num|number of|no of|#) |sayisi$")
_FEW_TIMES, _MOST_TIMES, _FEWEST_CELLS, _MANY_CELLS = 3, 50, 4, 16
#: No tally is wider or longer.
_MOST_COLUMNS, _MOST_BYTES, _SMALL_BYTES = 12, 20_000_000, 100_000


def forgotten_count(part: Part, spec: CountSpec, further: Iterable[str]) -> Iterator[InputError]:
    """``further`` are the columns that are used, beyond the spec's."""
    if spec.count or spec.weight or spec.id or spec.side_by_side or not spec.independent:
        return
    used = set(map(part.index, [*spec.names, *further]))
    others = [at for at in range(len(part.header)) if at not in used]
    headed = [at for at in others if names_a_count(part.header[at])]
    if any(map(names_a_persons_id, part.header)):
        # pandas heads a count by the column that it counted, which comes last.
        is_counted = others == [len(part.header) - 1] and part.size <= _SMALL_BYTES and part.searchable != 0
        if not (is_counted and len(cells := part.first(_GLANCE)) == len({tuple(row[:-1]) for row in cells})):
            return
        headed = others
    if not (unused := headed or _last_if_whole(part, others)):
        return
    labelling = [
        at
        for at, heading in enumerate(part.header)
        if at in used or not (at in unused or _NO_LABEL.fullmatch(heading_words(heading)))
    ]
    if _tells_apart(part, sorted(set(labelling) - set(map(part.index, spec.keys)))) or not (
        rows := part.first(_GLANCE)
    ):
        return
    columns = [[cell.strip() for cell in cells] for cells in zip(*rows, strict=True)]
    labels = {at: columns[at] for at in labelling}
    if not (times := _times_listed(labels)):
        return
    for at in unused:
        counts = columns[at]
        if times > 1 and not (headed and _plainly_counts(part.header[at], counts)):
            continue
        if headed or (_MAY_COUNT.search(heading_words(part.header[at])) and min(map(len, counts)) > 1):
            is_split = any(_is_split_by(one, labels, counts) for one in used)
        else:
            # Under any heading, if nearly every row has its twin with the other decision.
            decision = spec.decision and len(counts) >= _MANY_CELLS and [part.index(spec.decision.column)]
            is_split = any(_is_split_by(one, labels, counts, kinds=0.6) for one in decision or ())
        if is_split and _are_counts(counts):
            message = msg(
                "Each row seems to stand for the number of people in {column:q}, but would be read as one person. "
                "Add --count {column}.",
                column=part.header[at],
            )
            yield InputError(message, "count")
            return


def _last_if_whole(part: Part, others: Sequence[int]) -> list[int]:
    """The column that a program adds to a tally's labels, if the first rows allow that it is one."""
    last = [at for at in others if not _NO_LABEL.fullmatch(heading_words(part.header[at]))][-1:]
    if not last or len(part.header) > _MOST_COLUMNS or part.size > _MOST_BYTES or part.searchable == 0:
        return []
    rows = part.first(_MANY_CELLS)
    all_differ = len({(*cells[: last[0]], *cells[last[0] + 1 :]) for cells in rows}) == len(rows)
    return last if all_differ and _are_counts([cells[last[0]].strip() for cells in rows]) else []


def _tells_apart(part: Part, columns: Sequence[int]) -> bool:
    """Whether some column does so by itself, as people's ids and measures do. Their rows then stay in the engine."""
    rows, most = part.variety(columns, _GLANCE) if columns else (0, 0)
    return most > max(2, 0.75 * rows)


def _times_listed(labels: dict[int, list[str]]) -> int:
    """How often a tally lists each of its cells, as twice for two years. 0 if they come unevenly, as people do."""
    listed = list(Counter(zip(*labels.values(), strict=True)).values())
    times = max(listed, default=0)
    # A cell with nobody in it may have no row. But the more rows there are, the likelier a near miss is by chance.
    even = listed.count(times) >= len(listed) * (0.75 if times <= _FEW_TIMES else 1)
    return times if times == 1 or (even and times <= _MOST_TIMES and len(listed) >= _FEWEST_CELLS) else 0


def _plainly_counts(heading: str, cells: Sequence[str]) -> bool:
    """As opposed to a trait of people who happen to be evenly spread, such as their visits or an order's total."""
    varied = len(set(cells)) > min(len(cells) / 2, _MOST_TIMES) and any(len(cell) > 1 for cell in cells)
    return varied and not _MAY_BE_TRAIT.fullmatch(heading_words(heading))


def _are_counts(cells: Sequence[str]) -> bool:
    """Whole numbers that do not merely number the rows."""
    filled = [cell for cell in cells if cell]
    if not all(map(is_count, filled)):
        return False
    numbers = sorted(float(re.sub(r"\D", "", cell.removesuffix(".0"))) for cell in filled)
    return any(high - low != 1 for low, high in pairwise(numbers))


def _is_split_by(column: int, labels: dict[int, list[str]], counts: Sequence[str], kinds: float = 0.75) -> bool:
    """Whether many rows differ from another only in this column and their count. People with many traits do not."""
    others = [cells for at, cells in labels.items() if at != column] or [[""] * len(counts)]
    left = len(set(zip(*others, strict=True)))
    return left <= kinds * len(counts) and len(set(zip(*others, counts, strict=True))) > left
