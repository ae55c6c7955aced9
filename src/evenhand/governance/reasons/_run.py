"""Which factors cost a person most, for one person or for all who are refused."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from evenhand import progress
from evenhand.errors import InputError
from evenhand.governance.reasons._applicants import find_row
from evenhand.governance.reasons._benchmarks import Against
from evenhand.governance.reasons._by_model import ByModel, with_words
from evenhand.governance.reasons._by_points import ByPoints
from evenhand.governance.reasons._changes import least_change, levers
from evenhand.governance.reasons._loading import read_scorecard, wording
from evenhand.governance.reasons._options import NOTICES, REASONS
from evenhand.governance.reasons._protected import check_reasons, protected_columns
from evenhand.governance.reasons._result import Assessment, Change, Contribution, Notices, Reason, Reasons
from evenhand.governance.reasons._scorecard import Scorecard, Wording
from evenhand.i18n import msg
from evenhand.models import Cut
from evenhand.options import READING, Names, several, takes
from evenhand.tables import CountSpec, Grid, read_grid

Words = str | Mapping[str, str]


@takes(REASONS)
def reasons(
    scorecard: Any,
    applicants: Any = None,
    *,
    id: str | None = None,
    person: object = None,
    values: Mapping[str, Any] | Sequence[str] | None = None,
    approved: Any = None,
    flagged: Any = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    against: Against | None = None,
    most: int = 4,
    changeable: Names | Mapping[str, str] = (),
    protected: Names = (),
    allow: Names = (),
    appeal: Words | None = None,
    issuer: Words | None = None,
    names: Mapping[str, Words] | None = None,
    workings: bool = False,
    evaluations: int = 10_000,
    seed: int = 0,
    missing: Names = (),
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: Names | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Reasons:
    """The principal reasons for one person's refusal: the factors on which they fell furthest short of a benchmark.

    Against a benchmark that passes, a refusal always has a reason, and the shortfalls add up to the whole distance
    from it. A scorecard's shortfalls are its points; any other model's are Shapley values of the raw columns.

    Parameters
    ----------
    scorecard
        The very model that decided: a scorecard's file or mapping, a fitted estimator or pipeline, or a function
        from rows to scores.
    applicants
        A file or frame with a row for each applicant. For a fitted model, the rows as it takes them.

    Returns
    -------
    Reasons
        The notice. Its frame has each column's shortfall.

    Examples
    --------
    >>> card = {"approve_at": 40, "appeal": "Call us.", "factor": [{"column": "income", "weight": 1, "average": 50}]}
    >>> reasons(card, values={"income": 30}).to_dict()["reasons"]
    [{'reason': 'income', 'columns': ['income'], 'shortfall': 20.0}]
    """
    if applicants is None and not values:
        message = msg("Give a table of applicants with --id and --person, or one person's values with --value.")
        raise InputError(message, "values")
    writer = _Writer.of(dict(locals()))
    row = 0 if values else find_row(writer.grid, writer.id, person)
    return writer.write([(row, None if person is None else str(person), writer.applicants.assess(row))])[0]


@takes(NOTICES)
def notices(
    scorecard: Any,
    applicants: Any,
    *,
    id: str | None = None,
    approved: Any = None,
    flagged: Any = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    against: Against | None = None,
    most: int = 4,
    changeable: Names | Mapping[str, str] = (),
    protected: Names = (),
    allow: Names = (),
    appeal: Words | None = None,
    issuer: Words | None = None,
    names: Mapping[str, Words] | None = None,
    workings: bool = False,
    evaluations: int = 10_000,
    seed: int = 0,
    missing: Names = (),
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: Names | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Notices:
    """A notice for everybody in a table who is refused, each just as `reasons` gives it.

    Parameters
    ----------
    scorecard
        The very model that decided: a scorecard's file or mapping, a fitted estimator or pipeline, or a function
        from rows to scores.
    applicants
        A file or frame with a row for each applicant. For a fitted model, the rows as it takes them.

    Returns
    -------
    Notices
        Its report prints one notice to a sheet, and its frame has a row for each.

    Examples
    --------
    >>> card = {"approve_at": 40, "appeal": "Call us.", "factor": [{"column": "income", "weight": 1, "average": 50}]}
    >>> notices(card, {"who": ["A", "B"], "income": [30, 60]}, id="who", most=1).to_records()
    [{'person': 'A', 'score': 30.0, 'reason_1': 'income'}]
    """
    writer = _Writer.of(dict(locals()))
    grid, refused = writer.grid, []
    if writer.id is None:
        raise InputError(msg("Name the column that identifies people with --id."), "id")
    at = grid.column(writer.id, field="id")
    first: dict[str, int] = {}
    for row, cells in enumerate(grid.rows):
        if not cells[at] or first.setdefault(cells[at], row) != row:
            message = msg(
                "The id at {place} is empty or repeated. Each notice needs its own.", place=grid.place(row, at)
            )
            raise InputError(message, "id")
    for person, row in progress.steps(msg("Finding reasons"), first.items()):
        if (found := writer.applicants.assess(row)).refused:
            refused.append((row, person, found))
    written = writer.write(refused)
    return Notices(notices=tuple(written), applicants=len(first), most=most, notes=tuple(writer.applicants.notes))


@dataclass(frozen=True)
class _Writer:
    """What all the notices of one call share. ``given`` holds that call's arguments."""

    applicants: ByPoints | ByModel
    grid: Grid
    given: Mapping[str, Any]

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "_Writer":
        is_card = isinstance(given["scorecard"], Scorecard | Mapping | str | os.PathLike)
        applicants, grid = _by_points(given) if is_card else _by_model(given)
        applicants.card = with_words(applicants.card, given["names"] or {}, given["issuer"])
        return cls(applicants, grid, given)

    @property
    def id(self) -> str | None:
        return self.grid.header[0] if isinstance(self.applicants, ByModel) else self.given["id"]

    def write(self, people: Sequence[tuple[int, str | None, Assessment]]) -> list[Reasons]:
        given, card = self.given, self.applicants.card
        columns = [factor.column for factor in card.factors]
        protected = protected_columns(columns, several(given["protected"]), several(given["allow"]))
        movable = levers(given["changeable"], columns, self.applicants.seen)
        if fixed := [columns[lever.at] for lever in movable if columns[lever.at] in protected]:
            message = msg("Nobody can be told to change {columns:q}. Leave it out of --changeable.", columns=fixed)
            raise InputError(message, "changeable")
        route = wording(given["appeal"]) or card.appeal
        if route is None and any(found.refused for _, _, found in people):
            message = msg(
                "A notice must say how to appeal. Add appeal to the scorecard, or give the text with --appeal."
            )
            raise InputError(message, "appeal")
        ranked = [_rank(found)[: given["most"]] for _, _, found in people]
        check_reasons(ranked, protected)

        def change(row: int, parts: Sequence[Contribution]) -> tuple[Change, ...]:
            own = [part.value for part in parts]
            least = least_change(own, movable, lambda changes: self.applicants.approves(row, changes))
            return tuple(Change(card.factors[at], own[at], value) for at, value in least.items())

        return [
            Reasons(
                **vars(found),
                scorecard=card,
                person=person,
                reasons=tuple(principal),
                change=change(row, found.contributions) if found.refused and movable else None,
                appeal=route,
                workings=given["workings"],
                notes=tuple(self.applicants.notes),
            )
            for (row, person, found), principal in zip(
                progress.steps(msg("Writing notices"), people), ranked, strict=True
            )
        ]


def _by_points(given: Mapping[str, Any]) -> tuple[ByPoints, Grid]:
    source, values, id = given["scorecard"], given.get("values"), given["id"]
    card = source if isinstance(source, Scorecard) else read_scorecard(source)
    if (cut := Cut.of(given)).threshold is not None or cut.answer is not None:
        raise InputError(msg("A scorecard has its own threshold. Change it there."), cut.keyword)
    reading = READING.among(given)
    grid = Grid(header=(), rows=(), lines=(), decimal=CountSpec.from_options(**reading).read.decimal)
    if given["applicants"] is not None:
        named = [factor.column for factor in card.factors] + [id] * (id is not None and not values)
        grid = read_grid(given["applicants"], names=[str(name) for name in named], **reading)
    return ByPoints(card, grid, values, several(given["missing"]), given["against"]), grid


def _by_model(given: Mapping[str, Any]) -> tuple[ByModel, Grid]:
    if (cut := Cut.of(given)).threshold is None:
        message = msg(
            "Say how the model's score decides: --approve-at 0.5 if a high score helps the person, or for a risk, "
            "--approve-below 0.5 or --flag-at 0.5."
        )
        raise InputError(message, "approve_at")
    if given["applicants"] is None:
        raise InputError(msg("A model's reasons need a table of applicants to compare with."), "applicants")
    applicants = ByModel(
        given["scorecard"],
        given["applicants"],
        given.get("values"),
        cut=cut,
        **{name: given[name] for name in ("id", "against", "evaluations", "seed")},
    )
    return applicants, applicants.grid


def _rank(found: Assessment) -> list[Reason]:
    """The largest shortfalls first. Ties keep the columns' order."""
    shared: dict[Wording, list[Contribution]] = {}
    for part in found.contributions:
        shared.setdefault(part.factor.reason or part.factor.name, []).append(part)
    summed = [
        Reason(words, sum((part.shortfall or Fraction(0) for part in members), Fraction(0)), tuple(members))
        for words, members in shared.items()
    ]
    ranked = sorted((reason for reason in summed if reason.shortfall > 0), key=lambda reason: -reason.shortfall)
    if found.refused and not ranked:
        message = msg("This person falls short of that benchmark on no factor. Leave out --against, or choose another.")
        raise InputError(message, "against")
    return ranked
