"""Tables whose counts stand side by side, as audits are published: hired and not hired, or TP, FP, FN and TN."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats, Indices
from evenhand.tables import limits
from evenhand.tables._counts import UNKNOWN, CountTable, YesNo
from evenhand.tables._doubts import settled
from evenhand.tables._engines.part import Part
from evenhand.tables._engines.query import Entries, Number
from evenhand.tables._folding import positions
from evenhand.tables._groups import check_groups, check_subtotals
from evenhand.tables._headings import favour_named, heading_words
from evenhand.tables._meaning import filters, interpret, without_unused
from evenhand.tables._scan import Scan
from evenhand.tables._spec import CountSpec, SideBySide

_MATRIX = (
    "tp|true positives?|dp|doğru pozitif",
    "fp|false positives?|yp|yanliş pozitif",
    "fn|false negatives?|yn|yanliş negatif",
    "tn|true negatives?|dn|doğru negatif",
)
_EVERYBODY = re.compile(
    r"((number|no|#) (of )?)?(applica\w+|applied|candidates|assessed|total|all|n|people)( \w+)?|(başvur|aday|toplam).*"
)
_APPLICANTS = re.compile(r"\b(applica(nts?|tions?)|applied|candidates|assessed|başvur\w*|aday\w*)\b")
_OPPOSITE = re.compile(
    r"(not|non|no)\b.*|(un|reject|denied|declined|refused|failed|red|ret\b).*|.*m[ae]y[ae]n(l[ae]r)?"
)
_RATE = re.compile(r"\b(rate|ratio|percent(age)?|pct|share|orani?|yüzde(si)?)$")
_GLANCE = 2000


def count_side_by_side(parts: Sequence[Part], spec: CountSpec, columns: SideBySide) -> CountTable:
    """A cell for each count in each row."""
    numbers = {parts[0].index(name): Number(name, "count") for name in columns.names}
    scan = Scan(parts, spec, None, numbers.values())
    rows = scan.load()
    meaning = interpret(scan, rows)
    used = np.flatnonzero(meaning.used)

    def counts(name: str) -> Floats:
        return _filled(scan, rows, numbers[parts[0].index(name)], used)

    happened = set(map(parts[0].index, columns.outcome))
    named = [(name, int(name in columns.positive)) for name in (*columns.positive, *columns.others)]
    if len(set(map(parts[0].index, columns.counted))) < len(columns.counted):
        raise InputError(msg("A column of counts is named twice, so its people would count twice."), "other_counts")
    if not happened <= {parts[0].index(name) for name, _ in named}:
        message = msg("--outcome-counts names those of the other columns of counts whose people had the outcome.")
        raise InputError(message, "outcome_counts")
    cells = [(counts(name), yes, parts[0].index(name) in happened if happened else UNKNOWN) for name, yes in named]
    notes = settled(_misnamed(columns, counts), insist=spec.insist)
    if columns.total:
        rest = counts(columns.total) - sum(people for people, _, _ in cells)
        if (rest < 0).any():
            place = scan.locate(rows, int(used[rest.argmin()]), numbers[parts[0].index(columns.total)])
            message = msg(
                "More people were picked than there are in all ({place}). Are the columns swapped?", place=place
            )
            raise InputError(message, "total_count")
        cells.append((rest, 0, UNKNOWN))
    people = np.concatenate([people for people, _, _ in cells])
    if not people.any():
        raise InputError(msg("Every count is 0, so the table holds nobody."))
    if people.sum() > limits.PEOPLE:
        raise InputError(msg("The counts add up to more than the limit of {n} people.", n=limits.PEOPLE))

    filled, groups = people > 0, len(spec.groups)
    pairs = zip(meaning.keys, meaning.codes, strict=True)
    keyed = [without_unused(key, np.tile(code[used], len(cells))[filled]) for key, code in pairs]
    keys, codes = tuple(key for key, _ in keyed), [code for _, code in keyed]
    check_groups(keys[:groups], codes[:groups], people[filled])
    check_subtotals(keys, codes, people[filled])
    decision, outcome = (np.repeat([cell[at] for cell in cells], len(used))[filled].astype(np.int8) for at in (1, 2))

    def spelled(names: Sequence[str]) -> tuple[str, ...]:
        return tuple(map(scan.name, names))

    def as_read(yes: Sequence[str]) -> YesNo:
        no = [name for name, _ in named if parts[0].index(name) not in map(parts[0].index, yes)]
        rest = (" − ".join(spelled([columns.total, *yes])),) if columns.total else spelled(no)
        return YesNo(" + ".join(spelled(yes)), yes=spelled(yes), no=rest, side_by_side=True)

    return CountTable.from_rows(
        groups=keys[:groups],
        strata=keys[groups:],
        codes=codes,
        decision=decision,
        outcome=outcome,
        count=people[filled],
        weight=None,
        score=None,
        bins=None,
        direction="flag" if spec.flags else "approve",
        decision_column=as_read(columns.positive),
        outcome_column=as_read(columns.outcome) if happened else None,
        count_column=", ".join(spelled(columns.counted)),
        filters=filters(scan),
        rows=meaning.account,
        sources=tuple(part.name for part in parts if part.name),
        notes=(*meaning.notes, *notes),
    ).regrouped()


def _misnamed(columns: SideBySide, counts: Callable[[str], Floats]) -> Iterator[InputError]:
    for name in columns.others:
        words = heading_words(name)
        of_some = any(_OPPOSITE.fullmatch(word) or favour_named(word) for word in words.split())
        if _EVERYBODY.fullmatch(words) and not of_some and (counts(name) >= sum(map(counts, columns.positive))).all():
            message = msg(
                "{column:q} seems to count everybody, so those who were picked would count twice. Name it with "
                "--total-count.",
                column=name,
            )
            yield InputError(message, "other_counts")
    for name in columns.counted:
        if "%" in name or _RATE.search(heading_words(name)):
            yield InputError(msg("{column:q} seems to hold a rate. Name a column that counts people.", column=name))


def _filled(scan: Scan, rows: Entries, number: Number, used: Indices) -> Floats:
    values = rows.low[number][used]
    if (empty := np.isnan(values)).any():
        message = msg(
            "A count is empty ({place}). Write 0 if it means nobody, or leave the row out with --where.",
            place=scan.locate(rows, int(used[empty.argmax()]), number),
        )
        raise InputError(message)
    return values


def offer(part: Part, spec: CountSpec) -> Message | None:
    """The flags that would read this table, if it looks like one of counts side by side."""
    rows = part.first(_GLANCE)
    keys = {at for name in spec.keys for at in positions(name, part.header)}
    counts = {
        at: heading_words(heading)
        for at, heading in enumerate(part.header)
        if at not in keys and rows and all(is_count(row[at].strip()) for row in rows)
    }
    matrix = [[part.header[at] for at, words in counts.items() if re.fullmatch(cell, words)] for cell in _MATRIX]
    if all(matrix):
        tp, fp, fn, tn = (names[0] for names in matrix)
        return _advice(
            f"{tp},{fp}",
            msg(
                "--other-counts {others} --outcome-counts {outcome}",
                others=f"{fn},{tn}",
                outcome=f"{tp},{fn}",
            ),
        )
    labels = {tuple(cell for at, cell in enumerate(row) if at not in counts and not _is_share(cell)) for row in rows}
    counts = {at: words for at, words in counts.items() if any(row[at].strip() not in ("0", "1") for row in rows)}
    everybody = [at for at, words in counts.items() if _EVERYBODY.fullmatch(words)]
    opposite = [at for at, words in counts.items() if _OPPOSITE.fullmatch(words)]
    picked = [at for at in counts if at not in everybody + opposite and counts[at] != "year"]
    if not picked or len(counts) < 2 or (len(labels) < len(rows) and not opposite):
        return None
    if everybody and not opposite:
        return _advice(part.header[picked[0]], msg("--total-count {total}", total=part.header[everybody[0]]))
    if not opposite and (len(counts) > 2 or len({tuple(row[at] for at in keys) for row in rows}) < len(rows)):
        return None
    return _advice(part.header[picked[0]], msg("--other-counts {others}", others=part.header[(opposite or picked)[-1]]))


def counts_read_as_decisions(part: Part, spec: CountSpec) -> Iterator[InputError]:
    """Few hires beside many applicants: a count that happens to be 0 or 1 throughout looks like a decision.

    A true table of counts has a row for the yeses and one for the noes, under the same labels.
    """
    counted = spec.count or spec.weight
    if not (counted and spec.decision) or spec.score:
        return
    decision, count = part.index(spec.decision.column), part.index(counted)
    words = heading_words(part.header[count])
    of_applicants = bool(_APPLICANTS.search(words))
    if not (of_applicants or (spec.count and words in ("total", "toplam"))):
        return
    rows = [[cell.strip() for cell in cells] for cells in part.first(_GLANCE)]
    picked = [cells[decision].removesuffix(".0") for cells in rows]
    if not {"1"} <= set(picked) <= {"0", "1"} or all(cells[count] == "1" for cells in rows):
        return
    keys = set(map(part.index, spec.keys))
    columns = [
        cells
        for at, cells in enumerate(zip(*rows, strict=True))
        if at in keys or (at not in (decision, count) and not _describes_the_row(cells))
    ]
    labels = list(zip(*columns, strict=True)) or [()] * len(rows)
    yeses, noes = (Counter(label for label, one in zip(labels, picked, strict=True) if one == value) for value in "10")
    whole = len(rows) < _GLANCE
    if yeses.keys() & noes.keys():
        repeated = len(yeses) + len(noes) < len(rows)
        # Where a column was dropped from a true table, the labels repeat as often with either decision.
        doubtful = bool(spec.count) and of_applicants and whole and repeated and yeses != noes
    else:
        # A rule may decide by one column, such as a grade, and leave each label only one answer.
        ruled = any(len(set(zip(cells, picked, strict=True))) == len(set(cells)) <= len(rows) / 2 for cells in columns)
        doubtful = not (ruled and noes) and (whole or bool(noes)) and (of_applicants or len(rows) > 3)
    if doubtful:
        message = msg(
            "The column {decision:q} seems to count people beside {count:q}, since the rows do not pair a 0 with a 1. "
            "Read as a decision, each 1 would stand for everybody in its row. In place of {flags}, give {counts} "
            "{positive} --total-count {total}.",
            decision=part.header[decision],
            count=part.header[count],
            flags=["--flagged" if spec.flags else "--approved", "--count" if spec.count else "--weight"],
            counts="--flagged-counts" if spec.flags else "--approved-counts",
            positive=part.header[decision],
            total=part.header[count],
        )
        yield InputError(message, "count" if spec.count else "weight")


def _describes_the_row(cells: Sequence[str]) -> bool:
    """A row's own number or share would part it from its counterpart. Years repeat, and label it."""
    return all(map(_is_share, cells)) and 4 * len(set(cells)) > 3 * len(cells)


def is_count(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+(\.0)?|\d{1,3}([,. ]\d{3})+", cell))


def _is_share(cell: str) -> bool:
    return bool(re.fullmatch(r"[\d.,% ]+", cell))


def _advice(positive: str, rest: Message) -> Message:
    return msg(
        "This table seems to hold counts side by side. Audit it with --approved-counts {positive} {rest}, or with "
        "--flagged-counts if being picked harms people.",
        positive=positive,
        rest=rest,
    )
