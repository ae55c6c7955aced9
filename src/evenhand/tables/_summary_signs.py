"""Signs of totals and pivots that cost a clean table next to nothing: its counted labels, its top and its foot."""

from collections import Counter
from collections.abc import Iterable, Mapping

from evenhand.stats import add_up
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Query, Sifted, Text
from evenhand.tables._formats.layout import MAY_SUMMARISE, is_sum, may_summarise
from evenhand.tables._spec import CountSpec

#: A label on more rows than this is an ordinary value, as the grade “Average” is.
_FEW_ROWS = 20
_MOST_LABELS = 10_000
#: A table whose foot is out of reach is searched for labels if it could have been kept in a spreadsheet.
_SHEET_ROWS = 2**20
#: So is any frame that would be a small CSV, since all of that is looked at.
_SHORT_ROWS = 50_000
#: The first rows that a closer look takes in.
SAMPLE_ROWS = 1000

#: For each column that labels the rows, how many rows have each of its texts.
Labels = Mapping[str, Counter[str]]


def labelling(spec: CountSpec) -> list[str]:
    return [*spec.keys, *(choice.column for choice in (spec.decision, *spec.where) if choice)]


def counted_labels(cells: Entries, spec: CountSpec) -> Labels:
    labels = {}
    for name in labelling(spec):
        if (texts := cells.texts.get(Text(name))) and len(texts.labels) <= _MOST_LABELS:
            labels[name] = Counter[str]()
            sizes = add_up(texts.codes, cells.figures.get("rows"), len(texts.labels))
            for label, rows in zip(texts.labels, sizes.tolist(), strict=True):
                labels[name][label.strip()] += int(rows)
    return labels


def may_be_pivoted(labels: Labels) -> list[str]:
    """The columns with enough empty cells to have a gap under most labels."""
    return [name for name, rows in labels.items() if 3 * rows[""] >= rows.total() > rows[""]]


def odd_labels(labels: Labels) -> set[str]:
    every = (pair for rows in labels.values() for pair in rows.items())
    return {label for label, rows in every if rows and may_summarise(label) and (rows <= _FEW_ROWS or is_sum(label))}


def hints_elsewhere(part: Part, spec: CountSpec, cells: Entries, labels: Labels) -> set[str]:
    """Labels that a summary may have in a column that was not counted by, or "" where only a gap hints at one."""
    gaps = [rows[""] for rows in labels.values() if rows[""]]
    # With neither a number nor a gap, every row has a group and a plain yes or no, which no summary has.
    if spec.decision and not (gaps or cells.low):
        return set()
    length = cells.figures["rows"].sum() if "rows" in cells.figures else len(cells)
    has_odd_gap = any(rows <= _FEW_ROWS for rows in gaps)
    if has_odd_gap and length < SAMPLE_ROWS and part.searchable != 0:
        return {""}
    others = sorted(set(range(len(part.header))) - set(map(part.index, labels)))
    ends = part.end_labels(others)
    if found := set(filter(may_summarise, ends or ())):
        return found
    if ends is None and length > _SHEET_ROWS:
        return {""} if has_odd_gap else set()
    if ends is not None and (part.has_lines or length > _SHORT_ROWS):
        return set()
    return set(filter(may_summarise, _sifted(part, part.worded(others))))


def _sifted(part: Part, columns: Iterable[int]) -> list[str]:
    names = [name for at in columns if (name := part.header[at]) and part.index(name) == at]
    found = part.tally(Query(tuple(Sifted(name, MAY_SUMMARISE) for name in names))).texts if names else {}
    return [label for texts in found.values() for label in texts.labels]
