"""One file from each person, put together as one table. Nobody then has to see the others' values first."""

import glob
import os
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.files import REPORT
from evenhand.goods._reading.layout import asked_for, names_a_person, names_an_axis
from evenhand.goods._reading.names import Names, distinct
from evenhand.i18n import Message, msg
from evenhand.tables import (
    Grid,
    expand_paths,
    heading_words,
    holding,
    is_number,
    read_grid,
    unit_of,
    with_columns,
    without_subtotal_columns,
    without_subtotals,
)

_TABLES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")
#: Notes, and what a system leaves in a folder.
_NO_FORM = re.compile(r".*\.md|desktop\.ini|thumbs\.db|(~\$|\.).*(?<!\.icloud)", re.IGNORECASE)
_UNIT = re.compile(r"\b(units?|currency|ccy|birimi?|döviz)\b")
_VERSION = r"cop(y|ie|ia)|kopie|kopya(s[ıi])?|v\d+|rev(ised)?|final|new|old|updated|corrected|yeni|eski|son|güncel"
_COPY = re.compile(rf"^copy of |( ?\(\d+\)|[ _(-]+(({_VERSION})( ?\d+)?|\d{{4}}-?\d\d-?\d\d)\)?)+$", re.IGNORECASE)
_A_SUM = re.compile(r"[£$€₺] ?\d|\d(?:[,. ]?000|k\b| ?(?:TL|bin)\b)|\d[,.]\d{3}")
_IN_2000 = re.compile(r"\b(in|since|from|circa|year) 2000\b|\b2000( y[ıi]l|['’]d)", re.IGNORECASE)
_MOST_FORMS = 5_000


@dataclass(frozen=True)
class _Form:
    person: str
    #: Two columns: each good, and the answer for it.
    answers: Grid


@dataclass(frozen=True, kw_only=True)
class _Gathered(Grid):
    """Its corner holds what the forms asked for, and its errors point into the files."""

    forms: Sequence[_Form]
    #: For each form, the row of each good.
    positions: Sequence[Sequence[int]]

    def place(self, row: int, column: int | None = None) -> Message:
        answers = self.forms[row].answers
        if not column:
            return msg("in {option:q}", option=answers.source)
        return answers.place(self.positions[row][column - 1])


def form_files(source: Any) -> list[Path]:
    """The files, where the source is a list of them, a folder of them, or a pattern that matches several."""
    if isinstance(source, list | tuple):
        named = source and all(isinstance(item, str | os.PathLike) for item in source)
        return expand_paths(source) if named else []
    if not isinstance(source, str | os.PathLike):
        return []
    if os.path.isdir(source):  # noqa: PTH112 (Path.is_dir raises on a long text)
        return _in_folder(Path(source))
    matches = expand_paths(source) if glob.has_magic(os.fspath(source)) else []
    return matches if len(matches) > 1 else []


def _in_folder(folder: Path) -> list[Path]:
    """Any other file may be somebody's form, who would then get nothing. Ben.pdf beside Ben.xlsx is not."""

    def listed(folder: Path) -> list[Path]:
        return sorted(path for path in folder.iterdir() if not (_NO_FORM.fullmatch(path.name) or _is_a_report(path)))

    entries = listed(folder)
    tables = [path for path in entries if path.suffix.lower() in _TABLES]
    stems = {path.stem for path in tables}
    others = [path.name for path in entries if path.stem not in stems and (not path.is_dir() or listed(path))]
    if tables and others:
        problem = msg(
            "{path:q} also holds {names:q}, which would not be read. If that is somebody's form, save it there as xlsx "
            "or CSV. If not, move it out of the folder.",
            path=str(folder),
            names=others,
        )
        raise InputError(problem)
    return tables


def _is_a_report(path: Path) -> bool:
    """A spreadsheet can save a form as a web page too."""
    return path.suffix.lower() in REPORT.suffixes and path.is_file() and REPORT.holds(path)


def read_forms(files: Sequence[Path], convert: Callable[[Grid], Grid], *, insist: bool = False, **reading: Any) -> Grid:
    """A row for each person. Each file keeps its own format and decimal mark, and all must list the same goods."""
    if len(files) > _MOST_FORMS:
        raise InputError(msg("{n} files are past the limit of {most}. Give one table.", n=len(files), most=_MOST_FORMS))
    forms = [_read_form(*named, reading, convert, insist=insist) for named in _with_owners(files)]
    _check_one_each(forms)
    first = forms[0].answers
    goods = Names(distinct([good for good, _ in first.rows], first.place), "good")
    positions = [_positions(form.answers, goods, first) for form in forms]
    _check_alike(forms)
    question = max((form.answers.header[1] for form in forms), key=lambda text: bool(asked_for(text)))
    rows = []
    for form, order in zip(forms, positions, strict=True):
        answers = form.answers
        numeric = replace(answers, rows=tuple((good, cell if is_number(cell) else "") for good, cell in answers.rows))
        numbers = numeric.numbers([1])
        rows.append(
            (form.person, *(answers.rows[at][1] if numbers[at] == [None] else str(numbers[at][0]) for at in order))
        )
    gathered = _Gathered(
        header=(question, *goods.names),
        rows=tuple(rows),
        lines=(1,) * len(rows),
        notes=tuple(note for form in forms for note in form.answers.notes),
        namesakes=first.namesakes,
        vouched=insist,
        forms=forms,
        positions=positions,
    )
    # Some subtotals show only in several people's figures.
    kept = without_subtotal_columns(gathered)
    names = set(kept.header[1:])
    columns = [at for at, good in enumerate(goods.names) if good in names]
    positions = [[order[at] for at in columns] for order in positions]
    return replace(gathered, header=kept.header, rows=kept.rows, notes=kept.notes, positions=positions)


def as_filled_in(grid: Grid) -> list[Grid]:
    """The forms that a table was put together from, if any: each good, and its answer as it was written."""
    return [form.answers for form in grid.forms] if isinstance(grid, _Gathered) else []


def _with_owners(files: Sequence[Path]) -> list[tuple[Path, str]]:
    """Each file with the person that it is named after. A second download or version of Ben's form is Ben's too."""
    owners = [_COPY.sub("", file.stem) or file.stem for file in files]
    forms = Counter(owners)
    return [(file, owner if forms[owner] > 1 else file.stem) for file, owner in zip(files, owners, strict=True)]


def _read_form(
    file: Path, person: str, reading: Mapping[str, Any], convert: Callable[[Grid], Grid], *, insist: bool
) -> _Form:
    """Person, good and value, as `forms` writes them; good and value, in a file named after the person; or one row."""

    def arrange(grid: Grid) -> Grid:
        nonlocal person
        # pandas and R number the rows.
        if len(grid.header) > 2 and grid.opens_with_index:
            is_spare = len(grid.rows) > 1 or names_a_person(grid.header[1]) or grid.rows[0][1] == person
            grid = with_columns(grid, range(is_spare, len(grid.header)))
        header, rows = grid.header, grid.rows
        if len(rows) == 1 and (across := _across(header, rows[0], person)):
            person, answers = across
            return replace(grid, header=("", ""), rows=answers, lines=grid.lines * len(answers))
        start = int(len(header) > 2 and names_a_person(header[0]))
        names = {cells[0] for cells in rows if cells[0] and cells[1]} if start else {person}
        spare = any(is_number(cell) for cells in rows for cell in cells[start + 2 :])
        if spare and re.search(r"\w\?\w", header[0]):
            problem = msg(
                "{path:q} has lost some letters, as in {text:q}. Save it as xlsx or CSV UTF-8.",
                path=grid.source,
                text=header[0],
            )
            raise InputError(problem)
        if len(header) < 2 or len(names) != 1 or spare:
            raise InputError(
                msg(
                    "{path:q} is not one person's form. Among several files, each needs the columns person, good and "
                    "value, or just good and value.",
                    path=grid.source,
                )
            )
        if unit := next((name for name in header[start + 2 :] if _UNIT.search(heading_words(name))), None):
            problem = msg(
                "The column {name:q} of {path:q} would not count. Write each unit beside its number, in one cell.",
                name=unit,
                path=grid.source,
            )
            raise InputError(problem)
        (person,) = names
        answers = tuple((cells[start] or cells[0], cells[start + 1]) for cells in rows)
        form = replace(grid, header=header[start : start + 2], rows=answers, notes=_with_remarks(grid, start + 2))
        form.require_unmerged()
        return form

    answers = read_grid(file, arrange=lambda grid: without_subtotals(convert(arrange(grid)), insist=insist), **reading)
    if not any(cell for _, cell in answers.rows):
        raise InputError(msg("{path:q} has not been filled in. Ask {name} for it.", path=answers.source, name=person))
    return _Form(
        _as_typed(person), replace(answers, rows=tuple((_as_typed(good), cell) for good, cell in answers.rows))
    )


def _with_remarks(grid: Grid, first: int) -> tuple[Message, ...]:
    """The notes, and one on words beside the values. Those that name a sum or a currency may correct the value."""
    remarks = [(row, at) for row, cells in enumerate(grid.rows) for at in range(first, len(cells)) if cells[at]]
    for row, at in remarks:
        text = grid.rows[row][at]
        if unit_of(f"1 {text}") or _A_SUM.search(_IN_2000.sub("", text)):
            problem = msg(
                "The remark {text:q} ({place}) would not count. Make the value say what is meant, and delete it.",
                text=text[:60],
                place=grid.place(row, at),
            )
            raise InputError(problem)
    note = msg("{path:q} has remarks beside its values, which were not read.", path=grid.source)
    return (*grid.notes, note) if remarks else grid.notes


def _across(header: Sequence[str], cells: Sequence[str], owner: str) -> tuple[str, tuple[tuple[str, str], ...]] | None:
    """The person and answers of a form with its goods across the top. Without a name in it, it is the ``owner``'s."""
    kinds = [holding(heading, [cell]) for heading, cell in zip(header, cells, strict=True)]
    opens_with_value = header[0] and not names_an_axis(header[0]) and (not cells[0] or is_number(cells[0]))
    # The file 1017.csv may say whose it is under any heading.
    opens_with_value = opens_with_value and not (cells[0] == owner and len(owner) > 2)
    if not opens_with_value:
        if len(header) < 3 and not names_a_person(header[0]):
            return None
        kinds[0] = kinds[0] or "name"
    # A painting may be called “Student”.
    goods = [at for at, kind in enumerate(kinds) if not kind or (at and kind == "name" and is_number(cells[at]))]
    if not any(is_number(cells[at]) for at in goods[:2]):
        return None
    naming = [at for kind in ("name", "id") for at in range(len(header)) if kinds[at] == kind and at not in goods]
    named = (cells[at] for at in naming if cells[at] and (header[at] or not cells[at].isdecimal()))
    return next(named, owner), tuple((header[at], cells[at]) for at in goods)


def _positions(answers: Grid, goods: Names, first: Grid) -> list[int]:
    distinct([good for good, _ in answers.rows], answers.place)
    found = {goods.get(good): row for row, (good, _) in enumerate(answers.rows)}
    extra = [good for good, _ in answers.rows if goods.get(good) is None]
    if differing := extra + [good for at, good in enumerate(goods.names) if at not in found]:
        raise InputError(
            msg(
                "{path:q} and {other:q} do not list the same goods: only one has {goods:q}. Give everybody the same "
                "list.",
                path=answers.source,
                other=first.source,
                goods=differing,
            )
        )
    return [found[at] for at in range(len(goods))]


def _check_one_each(forms: Sequence[_Form]) -> None:
    first: dict[str, _Form] = {}
    for form in forms:
        if (other := first.setdefault(form.person, form)) is not form:
            problem = msg(
                "{paths:q} are both forms of {name:q}. Keep one or, if they are two people, give them different names.",
                paths=[other.answers.source, form.answers.source],
                name=form.person,
            )
            raise InputError(problem)


def _check_alike(forms: Sequence[_Form]) -> None:
    """Refuse answers in two currencies, or to two questions."""
    units = {unit_of(cell): form for form in forms for _, cell in form.answers.rows}
    questions = {asked_for(form.answers.header[1]): form for form in forms}
    for said in (units, questions):
        if len(paths := [form.answers.source for key, form in said.items() if key]) > 1:
            raise InputError(
                msg("The answers in {paths:q} are not in the same unit. Ask everybody the same way.", paths=paths[:2])
            )


def _as_typed(name: str) -> str:
    """Our own CSV files put an apostrophe before a name that looks like a formula."""
    return name[1:] if name[:2] in ("'=", "'+", "'-", "'@") else name
