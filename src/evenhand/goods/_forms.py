"""Blank forms, one for each person."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

from evenhand.errors import InputError
from evenhand.files import FOLDER, PathLike
from evenhand.goods._options import FORMS
from evenhand.goods._reading.layout import names_a_person
from evenhand.goods._reading.names import distinct, place_in
from evenhand.i18n import Message, Translator, msg
from evenhand.options import takes
from evenhand.progress import steps
from evenhand.result import Result, as_json
from evenhand.spelling import flag
from evenhand.tables import (
    COMMON_GOODS,
    Grid,
    TableKind,
    clean,
    fold,
    has_given_name,
    heading_words,
    holding,
    is_number,
    is_paths,
    is_placeholder,
    is_table,
    names_a_good,
    read_grid,
    rereadable,
    shapes,
)

Question = Literal["money", "points", "rent", "costs"]

_HEADING = re.compile(
    r"(full )?names?|person|people|heirs?|beneficiar(y|ies)|items?|goods?"
    r"|isim|adi? soyadi?|kişi|mirasçi(lar)?|eşya(lar)?"
)
_TITLE = re.compile(r"^(the )?(estate|heirs|list|inventory) of |(listesi|mirasçilari|terekesi|:)$")
#: What pandas, R and Polars call a column of a bare list.
_MADE_UP = re.compile(r"0|column_\d+|V1|x")
#: Over a list of goods, these may be its heading.
_KIND = re.compile(r"(s|furniture|ry|flat|desk|daire)$")
_TITLE_LINES = 3
_MOST_PEOPLE = 5_000
_FILES = (".csv", ".tsv", ".txt", ".gz", ".xlsx", ".xls", ".ods", ".parquet", ".json", ".jsonl")
# The reader knows a filled form by these headings, in either language.
_HEADINGS: dict[Question, tuple[Message, Message]] = {
    "money": (msg("Good"), msg("Worth to you (in money)")),
    "points": (msg("Good"), msg("Your points ({total:d} in all)")),
    "rent": (msg("Room"), msg("The rent that it is worth to you")),
    "costs": (msg("Chore"), msg("Cost to you (minutes or any scale: more is worse)")),
}


@dataclass(frozen=True, kw_only=True)
class Forms(Result):
    """The same questions for each person, to answer without seeing the others' answers."""

    view: ClassVar[str] = "forms"

    people: tuple[str, ...]
    goods: tuple[str, ...]
    ask: Question
    #: The points that each person shares out, where points are asked for.
    total: int | None
    #: What was assumed in reading the lists.
    notes: tuple[Message, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        facts = {name: as_json(getattr(self, name)) for name in ("people", "goods", "ask", "total", "notes")}
        return {"format": "evenhand.forms/1"} | facts

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each person and good, with no value yet."""
        return [{"person": person, "good": good, "value": None} for person in self.people for good in self.goods]

    def headings(self, lang: str = "en") -> tuple[str, str, str]:
        """A form's three columns. The last is the question."""
        t, (good, question) = Translator(lang), _HEADINGS[self.ask]
        return t("Person"), t(good), t(question, total=self.total)

    def save(self, folder: PathLike, lang: str = "en", format: Literal["xlsx", "csv"] = "xlsx") -> dict[str, Path]:
        """Write a form for each person, named after them. No file is replaced, since it may hold their answers.

        Parameters
        ----------
        folder
            Where to write. It is made if it does not exist.
        lang
            The language of the headings.
        format
            The kind of file.

        Returns
        -------
        dict
            Each person's file.
        """
        paths = dict(zip(self.people, FOLDER.paths(folder, self.people, f".{format}"), strict=True))
        for path in filter(os.path.lexists, paths.values()):
            raise InputError(
                msg("{path:q} exists, and may hold someone's answers. Name another folder.", path=str(path)), "out"
            )
        headings = self.headings(lang)
        for person in steps(msg("Writing the forms"), self.people):
            TableKind(headings).write(paths[person], ({headings[0]: person, headings[1]: good} for good in self.goods))
        return paths


@takes(FORMS)
def forms(
    *, people: Any, goods: Any, ask: Question = "money", total: int | None = None, encoding: str | None = None
) -> Forms:
    """Make a blank form for each person. Once they are filled in, `divide`, `rent` and `chores` read their folder.

    Whoever sees the others' values first can shade their own to gain, so each person answers alone.

    Parameters
    ----------

    Returns
    -------
    Forms
        Its ``save(folder)`` writes the files.

    Examples
    --------
    >>> forms(people=["A", "B"], goods="Piano, Desk", ask="points").headings()
    ('Person', 'Good', 'Your points (100 in all)')
    """
    if total is not None and ask != "points":
        raise InputError(msg("--total goes with --ask points."), "total")
    notes: list[Message] = []
    names = _names(people, "people", notes, encoding)
    if len(names) > _MOST_PEOPLE:
        raise InputError(
            msg("{n} files are past the limit of {most}. Give one table.", n=len(names), most=_MOST_PEOPLE)
        )
    listed, points = _names(goods, "goods", notes, encoding), (total or 100) if ask == "points" else None
    return Forms(people=names, goods=listed, ask=ask, total=points, notes=tuple(notes))


def _names(source: Any, option: str, notes: list[Message], encoding: str | None) -> tuple[str, ...]:
    """A list, names with commas, or the first column of a table."""
    if isinstance(source, str) and not (source == "-" or os.path.lexists(source) or source.lower().endswith(_FILES)):
        source = source.split(";" if ";" in source else ",")
    elif is_table(source):
        grid = _read_list(source, encoding)
        source = _first_column(grid, of_goods=option == "goods")
        notes += grid.notes
    names = distinct([clean(str(name)) for name in source], lambda _: place_in(flag(option)))
    if not names:
        raise InputError(msg("{flag} needs a value.", flag=flag(option)), option)
    return names


def _read_list(source: Any, encoding: str | None) -> Grid:
    """The spaces of a bare list part no columns."""
    with rereadable(source) as copy:
        copy = copy[0] if is_paths(source) and len(copy) == 1 else source
        with suppress(InputError):
            grid = read_grid(copy, separator="tab", encoding=encoding)
            has_row_names = all(re.match(r"\d+[,;]\D", cells[0]) for cells in grid.rows)
            if not (has_row_names or re.search('[,;|]|" "', "".join([*grid.origin.titles, *grid.header][:1]))):
                return grid
        return read_grid(copy, encoding=encoding)


def _first_column(grid: Grid, *, of_goods: bool) -> list[str]:
    """A bare list may have no heading."""
    is_unheaded = all(map(is_number, grid.rows[0])) and not any(map(_is_heading, grid.header))
    if is_unheaded and not set(grid.index) <= set(map(str, range(len(grid.rows)))):
        raise InputError(
            msg(
                "Both the index and {name:q} could hold the names. Head the column that does “person” or “good”.",
                name=grid.header[0],
            )
        )
    columns = [[cells[at] for cells in grid.rows] for at in range(len(grid.header))]
    # Row numbers, lot numbers or ids may come before the names.
    at = next((at for at, cells in enumerate(columns) if not all(map(is_number, cells))), 0)
    if any(map(is_number, columns[at])):
        at = int(len(columns) > 1 and grid.opens_with_index and (grid.counts_its_rows or _is_heading(grid.header[1])))
    # An inventory may go room by room.
    items = [at for at, heading in enumerate(grid.header) if of_goods and heading.lower() in ("item", "good", "eşya")]
    at = next((at for at in items if not any(map(is_number, columns[at]))), at)
    heading, names = grid.header[at], columns[at]
    # In one column, a title and a heading look like two more names.
    for line, text in enumerate(names[:_TITLE_LINES] if grid.source and len(grid.header) == 1 else (), 1):
        if _HEADING.fullmatch(heading_words(text)):
            return names[line:]
    is_made_up = is_placeholder(heading) or (_MADE_UP.fullmatch(heading) and "1" not in names)
    # A frame that was read from a bare list has its first name there.
    if not (grid.source or _is_a_name(heading, of_goods)) or _is_heading(heading) or is_made_up:
        return names
    # “Name Class” heads columns that are lined up with spaces, and “Heir One” is followed by “Heir Two”.
    word = heading.partition(" ")[0]
    is_lined_up = _HEADING.fullmatch(heading_words(word)) and all(
        " " in name and not name.startswith(word) for name in names
    )
    if (
        len(grid.header) > 1
        or not grid.source
        or is_lined_up
        or _TITLE.search(fold(heading))
        or _stands_out(heading, names, of_goods)
    ):
        problem = msg(
            "It is not clear whether {name:q} is the first name in {path:q}, or a heading. Head the first column "
            "“person” or “good”.",
            name=heading,
            path=grid.source or ("goods" if of_goods else "people"),
        )
        raise InputError(problem)
    return [heading, *names]


def _stands_out(first: str, names: Sequence[str], of_goods: bool) -> bool:
    """As “Flat” does over 4A and 7B, and “Cousins” over full names."""
    are_numbered = len(names) > 1 and all(re.search(r"\d", name) for name in names) and not re.search(r"\d", first)
    # A PS5 and an iPhone 13 are no series.
    are_numbered &= not of_goods or len(shapes(name[:2] for name in names)) == 1 or all(map(is_number, names))
    are_full = len(names) > 2 and all(" " in name for name in names) and " " not in first
    is_a_name = _is_a_name(first, of_goods) and not (of_goods and all(map(is_number, names)))
    return (are_numbered or (are_full and not of_goods)) and not is_a_name


def _is_a_name(text: str, of_goods: bool) -> bool:
    words = heading_words(text)
    return bool(COMMON_GOODS.fullmatch(words) and not _KIND.search(words)) if of_goods else has_given_name(words)


def _is_heading(text: str) -> bool:
    # Adi is a name, and the Turkish heading is Adı or ADI.
    is_about_people = text != "Adi" and (names_a_person(text, numbered=False) or holding(text, ()))
    return not text or names_a_good(text) or bool(is_about_people)
