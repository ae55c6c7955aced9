"""Whether a table of values lies the right way round, and holds nothing but values."""

import re
from collections.abc import Sequence

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import Grid, heading_words, is_number

_KIND_OF_GOOD = re.compile(
    r"(name of )?(item|good|asset|object|thing|possession|belonging|heirloom|lot|course|section|project|room|bedroom"
    r"|chore|task|shift|job)s?( name| description)?|propert(y|ies)( name)?|dut(y|ies)|description|estate|inventory"
    r"|(mal|eşya|varlik|mülk|taşinmaz|kalem|ders|proje|oda|iş|görev|vardiya)(l[ae]r| adi)?|miras|tereke"
)
_KIND_OF_PERSON = re.compile(
    r"(heir|person|student|tenant|flatmate|housemate|roommate|sibling|child|party|spouse|partner|agent|player"
    r"|mirasçi|varis|kişi|öğrenci|kiraci|kardeş|taraf)s?( ?\d+| \w)?|names?|ad|isim"
)
_COMMON_GOODS = re.compile(
    r"(\w+ )?(house|cottage|flat|apartment|land|farm|shop|car|boat|piano|painting|ring|watch|jewell?e?ry|furniture|sofa"
    r"|table|books|savings|room|bedroom|dishes|laundry|bins|ev|daire|arsa|tarla|dükkan|araba|piyano|tablo|yüzük|oda)"
    r"( \d+)?"
)
_NOT_A_PERSON = re.compile(r"(\w+ )?value|(market |sale )?price|apprais\w+|quantity|\w+ değeri|fiyat|adet")
_QUESTION = re.compile(r"(?P<question>.*[?:.]|(?:\S+ ){2,}\S+) ?\[(?P<good>.+)\]")


def check_orientation(grid: Grid) -> None:
    """Refuse a table that seems to have a row for each good. Its division would look as sound as any other."""
    corner, *headings = map(heading_words, grid.header)
    if _KIND_OF_PERSON.fullmatch(corner) and corner not in ("name", "names", "ad", "isim"):
        return
    # A few rows tell, and a registrar has thousands.
    rows = [heading_words(cells[0]) for cells in grid.rows[:50]]
    if (
        _KIND_OF_GOOD.fullmatch(corner)
        or (_mostly(_KIND_OF_PERSON, headings) and not _mostly(_KIND_OF_PERSON, rows))
        or (_mostly(_COMMON_GOODS, rows) and not any(map(_COMMON_GOODS.fullmatch, headings)))
    ):
        raise InputError(
            msg(
                "The rows may be goods, and not people: {rows:q}. If the people are the columns, add --transpose. "
                "If they are the rows, call the first column “person”.",
                rows=[cells[0] for cells in grid.rows[:3]],
            ),
            "transpose",
        )


def check_answers(grid: Grid) -> None:
    """Refuse a column of words, such as a form's comments, and a price list that would be taken for an heir."""
    for column, heading in enumerate(grid.header[1:], 1):
        first = next((cells[column] for cells in grid.rows if cells[column]), "0")
        if len(grid.rows) > 1 and not is_number(first) and not any(is_number(cells[column]) for cells in grid.rows):
            raise InputError(
                msg(
                    "The column {name:q} holds words such as {value:q}, and no numbers. Leave it out with --ignore or, "
                    "if it names the people, give it as --person.",
                    name=heading,
                    value=first[:60],
                ),
                "ignore",
            )
    for row, cells in enumerate(grid.rows[:50]):
        if _NOT_A_PERSON.fullmatch(heading_words(cells[0])):
            raise InputError(
                msg(
                    "{name:q} ({place}) does not look like a person. Delete or rename it.",
                    name=cells[0],
                    place=grid.place(row),
                )
            )


def good_names(headings: Sequence[str]) -> Sequence[str]:
    """A form repeats its question over every column, as in “What is it worth to you? [House]”."""
    parts = [found for heading in headings if (found := _QUESTION.fullmatch(heading))]
    if len(parts) == len(headings) and len({found["question"] for found in parts}) == 1:
        return [found["good"] for found in parts]
    return headings


def _mostly(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(name)) for name in names) > len(names)
