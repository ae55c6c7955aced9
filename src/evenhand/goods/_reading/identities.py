"""Whether a table's names tell its people apart, as its other columns do."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.tables import Grid, fold, fold_value, heading_words

_OF_AN_ANSWER = re.compile(
    r"id|uuid|no|nr|#|index|sira( no)?|level 0|(unnamed \d+)?|.*(respon|submi|entry|record|row|network|yanit).*"
)
_PHONE = re.compile(r"phone|mobile|contact n|telefon|\b(cep|tel|gsm)\b")
#: What is left of a telephone number without its country's code, or its 0.
_OWN_DIGITS = 8
_PARTICULAR = re.compile(
    r"(\w+ ){0,2}(class|form|year|year group|grade|homeroom|school|sinif\w*|şube\w*|okul\w*|no|upn|dob|birth|doğum \w+"
    r"|e ?mail|e ?posta\w*)"
)


def name_key(name: str) -> str:
    """A phone adds a full stop to a name, and that makes no second person."""
    return fold(name).rstrip(".")


def check_identities(grid: Grid) -> None:
    """Names and ids must agree on who is who. Otherwise somebody would be dropped, or placed twice."""
    if grid.identities is None:
        return
    heading, cells = grid.identities
    by_name: dict[str, int] = {}
    by_id: dict[str, int] = {}
    folded = {text: name_key(text) for text in {*cells, *(row[0] for row in grid.rows)}}
    for row, (name, *_) in enumerate(grid.rows):
        if not (name and cells[row]):
            continue
        namesake, same_id = by_name.setdefault(folded[name], row), by_id.setdefault(folded[cells[row]], row)
        if namesake != same_id:
            problem = msg(
                "The names and {column:q} disagree on whether {name:q} ({first}) and {other:q} ({second}) are one "
                "person. To go by that column, give it as --person. To go by the names, leave it out with --ignore.",
                column=heading,
                name=grid.rows[first := min(namesake, same_id)][0],
                first=grid.place(first),
                other=name,
                second=grid.place(row),
            )
            raise InputError(problem, "person")


def check_no_namesakes(grid: Grid, unread: Iterable[int], *, long: bool) -> None:
    """Rows with one name are taken for one person's. Another number or class shows that they are not."""
    rows = defaultdict[str, list[int]](list)
    for row, cells in enumerate(grid.rows):
        rows[cells[0] and name_key(cells[0])].append(row)
    vouched = grid.identities[1] if grid.identities else ()
    shared = [own for name, own in rows.items() if name and len(own) > 1]
    shared = [own for own in shared if not (vouched and all(vouched[row] for row in own))]
    described = (at for at in unread if _PARTICULAR.fullmatch(heading_words(grid.header[at])))
    columns = [*grid.ids, *((grid.header[at], [cells[at] for cells in grid.rows]) for at in described)]
    for heading, column in columns if shared else ():
        if _PHONE.search(heading_words(heading)):
            column = [re.sub(r"\D", "", cell)[-_OWN_DIGITS:] for cell in column]
        differing = [pair for own in shared if (pair := _differing(own, column))]
        # In a long table, what differs for most people is said of their goods.
        if (
            differing
            and not _OF_AN_ANSWER.fullmatch(heading_words(heading))
            and not (long and 2 * len(differing) > len(shared))
        ):
            first, second = differing[0]
            problem = msg(
                "{name:q} ({first} and {second}) may be two people, since {column:q} differs. If so, give them "
                "different names, or name a column of ids with --person. If not, leave that column out with --ignore.",
                name=grid.rows[first][0],
                first=grid.place(first),
                second=grid.place(second),
                column=heading,
            )
            raise InputError(problem, "person")


def _differing(rows: Sequence[int], cells: Sequence[str]) -> list[int]:
    """Two of the rows, if their cells differ by more than “9-A” and “9a” do."""
    found = {re.sub(r"\W", "", fold_value(cells[row])): row for row in reversed(rows) if cells[row]}
    return sorted(found.values())[:2] if len(found) > 1 else []
