"""Twin rows, to send to a system that we cannot call."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.i18n import Message, msg
from evenhand.models._options import TWINS
from evenhand.models._swaps import named_columns, swapped
from evenhand.options import READING, takes
from evenhand.result import Result
from evenhand.tables import CountSpec, rewriting

_ADDED = ("pair", "twin")


@dataclass(frozen=True, kw_only=True)
class Twins(Result):
    """Each row's twins, one after another, as text. ``pair`` is the row's number, from 1."""

    view = "twins"

    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    groups: tuple[str, ...]
    #: In how many texts each word was replaced, the commonest first.
    replaced: Mapping[str, int]
    subject: tuple[Message, ...]
    notes: tuple[Message, ...]

    @property
    def pairs(self) -> int:
        return len(self.rows) // len(self.groups)

    def to_records(self) -> list[dict[str, Any]]:
        return [dict(zip(self.header, cells, strict=True)) for cells in self.rows]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.twins/1",
            "pairs": self.pairs,
            "groups": list(self.groups),
            "replaced": dict(self.replaced),
            "notes": [str(note) for note in self.notes],
        }


@takes(TWINS)
def twins(
    data: Any,
    out: PathLike | None = None,
    *,
    swap: Mapping[str, Any] | str | Sequence[str] | None = None,
    words: Mapping[str, Any] | str | Sequence[str] | None = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Twins:
    """Copy each row once for each group, with only a column's value or some words changed.

    Have the system answer them, without the columns ``pair`` and ``twin``, and give the answers to `audit_pairs`.

    Parameters
    ----------
    data
        A file or frame of people.
    out
        The table to write, if any.

    Returns
    -------
    Twins
        Its frame holds the twin rows.

    Examples
    --------
    >>> twins({"cv": ["She led her team"]}, words="cv=sex-en").rows
    (('She led her team', '1', 'female'), ('He led his team', '1', 'male'))
    """
    reading = READING.among(locals())
    with rewriting(data, CountSpec.from_options(**reading), names=named_columns(swap, words)) as table:
        if clashes := table.clashes(_ADDED):
            raise InputError(msg("The table already has a column {name:q}. Rename it first.", name=clashes[0]))
        if out is not None:
            table.check(out, _ADDED)
        batches = list(table.stream())
        cells = [row for batch in batches for row in batch.cells]

        def column(at: int) -> list[str | None]:
            return [row[at] if row[at].strip() else None for row in cells]

        made = swapped(table.header, column, swap, words, commas=table.decimal == "comma")
        rows, pairs, groups = [], [], []
        for place, row in enumerate(made.rows.tolist()):
            for group, values in zip(made.groups, made.values, strict=True):
                rows.append(
                    [
                        cell if at not in values or values[at][place] is None else str(values[at][place])
                        for at, cell in enumerate(cells[row])
                    ]
                )
                pairs.append(row + 1)
                groups.append(group)
        if out is not None:
            # The system's answers may have been typed over a column of the earlier twins.
            table.check(out, _ADDED, copied=[at for at in range(len(table.header)) if at not in made.values[0]])
            with table.writer(out, _ADDED) as write:
                write(replace(batches[0], cells=rows), pairs, groups)
        return Twins(
            header=(*table.header, *_ADDED),
            rows=tuple((*row, str(pair), group) for row, pair, group in zip(rows, pairs, groups, strict=True)),
            groups=made.groups,
            replaced=dict(made.replaced.most_common()),
            subject=made.subject,
            notes=(*table.notes, *made.notes),
        )
