"""Where a table starts: the header, beneath any titles, and what else is not a row."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, islice

from evenhand.errors import InputError
from evenhand.i18n import Message, msg, msgn
from evenhand.tables import limits
from evenhand.tables._folding import clean, fold, positions, shorten
from evenhand.tables._formats.two_row_header import is_unit, with_index_names, with_row_above, with_row_below
from evenhand.tables._numbers import as_float, is_number, reading
from evenhand.tables._spec import ReadSpec

#: The line that a row starts on, and its cells.
Record = tuple[int, list[str]]

#: How many rows from the end a row of totals is looked for.
FOOT = 6

_SUMS = {"total", "totals", "grand total", "subtotal", "toplam", "genel toplam", "ara toplam"}
_TOTALS = {*_SUMS, "sum", "average", "ortalama"}
_QUALIFIER = re.compile(r" ?(value|değer|tutar)?( ?\(.*\))?[: ]*$")
#: For an engine to search with: it finds what `sounds_total` does, and a little more.
MAY_SUM = "total|toplam|^[ (]*(all|overall|both|tüm|tümü|hepsi|summe|gesamt)([^a-z]|$)"
_SUMMING = re.compile(r"\b(sub-?)?totals?\b|\btoplami?\b|^\(?(all|overall|both|tüm|tümü|hepsi|summe|gesamt)\b")
_STATISTICS = "average|avg|mean|median|head ?count|count|std ?dev|standard deviation|ortalama|medyan|ortanca|sayi|adet"
_STATISTICS += "|(kişi|çalişan|personel) sayisi|standart sapma|minimum|maximum|maksimum"
#: These are people's names and grades too.
_EXTREMES = "min|max|maks|lowest|highest|en (düşük|yüksek|az|çok|büyük|küçük)"
_SUMMARY = re.compile(rf"((grand|overall|genel) )?({_STATISTICS}|{_EXTREMES})\.?")
_STATISTIC = re.compile(rf"\b({_STATISTICS})\b")
_SUMMARY_WORD = re.compile(rf"\b({_STATISTICS}|{_EXTREMES})\b")
#: For an engine to search with: it finds what `may_summarise` does, and more. Engines differ on Turkish capitals.
MAY_SUMMARISE = f"{MAY_SUM}|sum|average|avg|mean|med|count|dev|ortal|ortan|say|adet|sapma|min|max|maks|est|en "
_OF_MANY = re.compile(r"^(number|no\.?) of |\b(staff|employees|women|men|sayisi|ortalamasi)$")
_DATED = re.compile(r"\d{1,4}([./-])\d{1,2}\1\d{1,4}|\d{1,2} [^\W\d]+ \d{4}")
#: So many labels that all differ are names or ids, and no grades.
_FEWEST_NAMES = 10


@dataclass(frozen=True)
class Layout:
    header: tuple[str, ...]
    #: How many records, blank ones included, come before the first row.
    start: int
    notes: tuple[Message, ...] = ()
    titles: tuple[str, ...] = ()
    uneven: bool = False

    def holds(self, names: Iterable[str]) -> int:
        """How many of these columns the table has."""
        return sum(bool(positions(name, self.header)) for name in names)


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def is_rule(cells: Sequence[str]) -> bool:
    """Markdown and database consoles rule a line beneath the header."""
    return "---" in (line := "".join(cells)) and not line.strip("-:+ ")


def reach(cells: Sequence[str]) -> int:
    """How many cells there are, up to the last one that is filled."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1].strip()), 0)


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def is_total(label: str) -> bool:
    return _QUALIFIER.sub("", fold(label[:100])) in _TOTALS


def sounds_total(label: str) -> bool:
    """Such a label can be a real value too, so it only raises the question that the figures then answer."""
    return bool(_SUMMING.search(fold(label)))


def names_summary(label: str) -> bool:
    """Whether a label is such as Median or Max. A grade or a person may be called that too."""
    return bool(_SUMMARY.fullmatch(_QUALIFIER.sub("", fold(label[:100]))))


def may_summarise(label: str) -> bool:
    """Whether it has any of the words that `find_total` goes by."""
    return is_total(label) or sounds_total(label) or bool(_SUMMARY_WORD.search(fold(label)))


def is_sum(label: str) -> bool:
    return fold(label).rstrip(": ") in _SUMS


def check_width(columns: int, source: str) -> None:
    if columns > limits.COLUMNS:
        raise InputError(msg("{path:q} has more than the limit of {n} columns.", path=source, n=limits.COLUMNS))


def find_layout(head: Sequence[Record], names: Sequence[str], read: ReadSpec, source: str) -> Layout:
    """The header among a table's first records: the first that holds the names, or else that looks like one."""
    rows = [(index, cells) for index, (_, cells) in enumerate(head) if not is_blank(cells)]
    if not rows:
        raise InputError(msg("{path:q} is empty.", path=source))
    check_width(max(reach(cells) for _, cells in rows), source)
    notes = []
    if read.columns or read.no_header:
        # Only a lone cell counts as a title here. Anything longer may be a damaged row, and is named as one.
        at, first = next(((index, cells) for index, cells in rows if _filled(cells) > 1), rows[0])
        header = read.columns or tuple(str(number) for number in range(1, len(first) + 1))
        start = at + (list(map(fold, first)) == list(map(fold, read.columns)))
    else:
        named = _named_header(rows, names)
        at = _above_any_row(rows, _likely_header(rows), read) if named is None else named
        header, start = tuple(head[at][1]), at + 1
        if not read.uneven and (both := _two_rows(head, at, names)):
            (at, header), start = both, both[0] + 2
            lower = shorten(" | ".join(filter(None, head[at + 1][1])))
            notes.append(msg("Read {text:q} in {path:q} as the second row of the header.", text=lower, path=source))
        if read.uneven:
            header += ("",) * (max(reach(cells) for _, cells in rows) - len(header))
        start += start < len(head) and is_rule(head[start][1])
    titles = [cells for index, cells in rows if index < at]
    if titles:
        notes.append(
            msgn(
                "Skipped {n} line above the table in {path:q}: {text:q}.",
                "Skipped {n} lines above the table in {path:q}, starting with {text:q}.",
                len(titles),
                path=source,
                text=shorten(" ".join(titles[0])),
            )
        )
    lines = tuple(clean(" ".join(cells)) for cells in titles)
    return Layout(tuple(map(clean, header)), start, tuple(notes), lines, read.uneven)


def _two_rows(head: Sequence[Record], at: int, names: Sequence[str]) -> tuple[int, tuple[str, ...]] | None:
    """Where a header starts that has two rows, one of which is ``at``, and its headings."""
    for top in (top for top in (at, at - 1) if 0 <= top < len(head) - 1):
        (_, upper), (_, lower) = head[top : top + 2]
        if is_blank(upper) or is_blank(lower):
            continue
        if joined := with_row_below(upper, lower, [cells for _, cells in head[top + 2 :]], names):
            return top, joined
        indexed = with_index_names(upper, lower)
        if Layout(indexed, 0).holds(names) == len(names) > Layout(tuple(head[at][1]), 0).holds(names):
            return top, indexed
        gives_units = not names and all(map(is_unit, filter(None, upper))) and not any(map(is_number, lower))
        if (top < at or gives_units) and (joined := with_row_above(upper, lower, names)):
            return top, joined
    if names and _numbers_the_columns([cells for _, cells in head[at + 1 : at + 4] if cells]):
        return at, tuple(head[at][1])
    return None


def _numbers_the_columns(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the first is 1, 2, 3, as in official tables, above rows that start with a word."""
    counts = rows[1:] and [cell.strip("() ") for cell in rows[0]] == [str(at + 1) for at in range(len(rows[0]))]
    return bool(counts) and all(cells[0][:1].isalpha() for cells in rows[1:])


def _above_any_row(rows: Sequence[tuple[int, list[str]]], at: int, read: ReadSpec) -> int:
    """“Bob, House” is a row, however much longer the next are. The line above it is then the header, if it may be."""
    wide = {index: cells for index, cells in rows if index <= at and _filled(cells) > 1}
    # A list may be of somebody who is not known, as a legatee is.
    names = {index: map(fold, cells if read.uneven else cells[:1]) for index, cells in wide.items()}
    first = next((index for index in wide if not read.known.isdisjoint(names[index])), None)
    if first is None:
        return at
    return first - 1 if first - 1 in wide and (first < at or fold(wide[first][0]) in read.known) else first


def _named_header(rows: Sequence[tuple[int, list[str]]], names: Sequence[str]) -> int | None:
    """The first row that holds the most names. A title that is only one of the names is passed over."""
    wide = [(index, cells) for index, cells in rows if _filled(cells) > 1] or rows
    best, most = None, 0
    for index, cells in wide if names else ():
        held = sum(bool(positions(name, cells)) for name in names)
        if held == len(names):
            return index
        if held > most:
            best, most = index, held
    return best


def _likely_header(rows: Sequence[tuple[int, list[str]]]) -> int:
    """The first row that fills most of the table's width, unless it stops short and a better one follows."""
    reaches = Counter(reach(cells) for _, cells in rows if _filled(cells) > 1)
    width = max(reaches, key=lambda size: (reaches[size], size), default=1)
    for place, (index, cells) in enumerate(rows):
        cornered = not cells[0].strip() and reach(cells) >= width and _filled(cells) >= _filled(rows[-1][1]) - 1
        if not cornered and (_filled(cells) < min(2, width) or 2 * _filled(cells) <= _filled(rows[-1][1])):
            continue
        if reach(cells) < width and place + 1 < len(rows):
            after, following = rows[place + 1]
            if after > index + 1 or not any(map(is_number, following)):
                continue
        if not _is_caption(cells, (cells for _, cells in rows[place + 1 :])):
            return index
    return rows[0][0]


def _is_caption(cells: Sequence[str], below: Iterable[Sequence[str]]) -> bool:
    """“Exported, 01/02/2027” is as wide as a table of two columns. Their headings follow it, and then numbers."""

    def states_a_fact(row: Sequence[str]) -> bool:
        return reach(row) == _filled(row) == 2 and bool(row[0].rstrip().endswith(":") or _DATED.match(row[1].strip()))

    if not states_a_fact(cells):
        return False
    header, first, *_ = *islice(dropwhile(states_a_fact, below), 2), (), ()
    return _filled(header) == 2 and not any(map(is_number, header)) and any(map(is_number, first))


def table_rows(
    records: Iterable[Record], header: Sequence[str], source: str, *, uneven: bool = False
) -> Iterator[Record]:
    """The rows beneath a header, each as wide as it. Blank rows are passed over, and a ragged one is an error."""
    width, needed = len(header), reach(header)
    for record in records:
        line, cells = record
        if len(cells) == width and cells[0].strip():
            yield record
        elif not is_blank(cells):
            if (len(cells) < needed and not uneven) or reach(cells) > width:
                raise _ragged(line, cells, needed, source)
            yield line, (cells + [""] * width)[:width]


def _ragged(line: int, cells: Sequence[str], width: int, source: str) -> InputError:
    return InputError(
        msgn(
            "Line {line:d} of {path:q} has {n} cell where the table has {width} columns: {text:q}. "
            "Mend that line, or delete it if it is not a row.",
            "Line {line:d} of {path:q} has {n} cells where the table has {width} columns: {text:q}. "
            "Mend that line, or delete it if it is not a row.",
            len(cells),
            line=line,
            path=source,
            width=width,
            text=shorten(" | ".join(cells)),
        )
    )


def find_total(first: Sequence[Record], last: Sequence[Record]) -> Record | None:
    """A row that sums up the table: its first, or one of its last, since footnotes may follow.

    "Total" can be a real value too, so the row must be the only one to say it, or say it among numbers.
    """
    known = dict([*first, *last])
    for line, cells in [*last, *first[:1]]:
        filled = [index for index, cell in enumerate(cells) if cell.strip()]
        # Further along a row, "Average" is more likely a grade.
        at = next((at for at in filled if is_total(cells[at]) and (at == filled[0] or is_sum(cells[at]))), None)
        if at is None or len(known) == 1:
            continue
        column = [row[at] for other, row in known.items() if other != line and at < len(row)]
        among_numbers = 2 * sum(map(is_number, column)) > len(column)
        only_figures = all(is_number(cell) or not cell.strip() for cell in cells[at + 1 :])
        # A person's own figures are within the range of the others', where a total is beyond it.
        if at != filled[0] and not _stands_out(cells, [row for other, row in known.items() if other != line]):
            continue
        if among_numbers or (only_figures and fold(cells[at]) not in map(fold, column)):
            return line, cells
    rows = sorted(known.items())
    # The rows between the first and the last may not have been read, which is no gap.
    gaps = [at for at in range(1, len(rows)) if first[-1][0] != rows[at - 1][0] < rows[at][0] - 1] if first else []
    apart = gaps[0] if gaps and gaps[0] >= max(2, len(rows) - FOOT) else len(rows)
    table = [cells for _, cells in rows]
    return next((rows[at] for at in range(max(1, len(rows) - FOOT), len(rows)) if _is_summary(table, at, apart)), None)


def _is_summary(rows: Sequence[Sequence[str]], index: int, apart: int) -> bool:
    """Whether a row at the foot is an average, a headcount or the like. The word alone proves nothing.

    ``apart`` is the first row beneath a blank line, if the table has none higher up.
    """
    cells, above, body, is_apart = rows[index], rows[index - 1], rows[: min(index, apart)], index >= apart
    figures = [(at, cell) for at, cell in enumerate(cells) if is_number(cell)]
    lacking = bool(figures) and _lacks_what_all_have(cells, body[:-FOOT])
    # A formula's result, with at most its group beside it.
    sparse = _filled(cells) <= min(len(figures) + 1, (_filled(body[-1]) + 1) // 2)
    if lacking and is_apart and sparse and cells[0] in {"", *(row[0] for row in body)}:
        return True
    if lacking and is_apart and (_OF_MANY.search(fold(cells[0])) or _is_a_word_among_ids(cells[0], body)):
        return True
    if lacking and len(figures) == _filled(cells) and not cells[0].strip() and _stands_out(cells, body, share=0.99):
        return True
    for at, label in enumerate(map(fold, cells)):
        if not _SUMMARY_WORD.search(label):
            continue
        column = [fold(row[at]) for row in body if at < len(row)]
        if label in column or not column:
            continue
        is_first, is_statistic = is_blank(cells[:at]), bool(_STATISTIC.search(label))
        if lacking and is_statistic:
            return True
        # Excel's Subtotal writes "Sales Average" beneath the rows of Sales.
        named_after = label.startswith(f"{column[-1]} ") and names_summary(label.removeprefix(column[-1]))
        if named_after and figures and _filled(cells) < _filled(above):
            return True
        # The heading of a second table.
        if is_apart and is_statistic and 2 * sum(map(is_number, column)) > len(column):
            return True
        if not (is_first and figures and (names_summary(label) or (is_apart and is_statistic))):
            continue
        names = [one for one in column if not names_summary(one)]
        among_names = len(set(names)) == len(names) >= _FEWEST_NAMES
        if is_statistic:
            return is_apart or among_names or label.startswith(("grand ", "genel "))
        # Unlike the pay of a person called Max, the highest pay is also somebody else's.
        has_company = sum(names_summary(row[at]) for row in rows[-FOOT:] if at < len(row)) > 1
        if is_apart or (among_names and has_company):
            return all(any(cell in row[place : place + 1] for row in body) for place, cell in figures)
    return False


def _is_a_word_among_ids(label: str, rows: Sequence[Sequence[str]]) -> bool:
    return not re.search(r"\d|^$", label) and all(re.search(r"\d", cells[0]) for cells in rows)


def _lacks_what_all_have(cells: Sequence[str], others: Sequence[Sequence[str]]) -> bool:
    gaps = [at for at, cell in enumerate(cells) if not cell.strip()]
    return len(others) >= _FEWEST_NAMES and any(all(not is_blank(row[at : at + 1]) for row in others) for at in gaps)


def _stands_out(cells: Sequence[str], others: Sequence[Sequence[str]], share: float = 0.5) -> bool:
    """Whether some figure is more than a share of the sum of the others in its column."""

    def size(cell: str) -> float:
        found = reading(cell)
        return as_float(found.point or found.comma or "0")

    return any(
        size(cell) > max(1, share * sum(size(row[at]) for row in others if at < len(row)))
        for at, cell in enumerate(cells)
    )


def total_row(line: int, cells: Sequence[str], source: str) -> InputError:
    return InputError(
        msg(
            "Line {line:d} of {path:q} looks like a row of totals: {text:q}. Delete that line. "
            "If it is not a total, give it another label.",
            line=line,
            path=source,
            text=shorten(" | ".join(cell for cell in cells if cell.strip())),
        )
    )
