"""The person to explain, and the others whom they are compared with."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from evenhand.errors import InputError, suggestion
from evenhand.governance.reasons._scorecard import Factor, Scorecard, Value
from evenhand.i18n import Message, msg
from evenhand.options import named_values
from evenhand.tables import (
    LARGEST_SHARE,
    ZERO_OR_MISSING,
    CountSpec,
    Grid,
    check_grid_filled,
    clean,
    find_column,
    fold_value,
    is_number,
    lost_points,
    parse_numbers,
)

#: A weight is not for shares if another factor usually moves the score so many times as far as 100% would.
_SLIGHT = 15
#: Nor if its average is so many times every share in the table.
_FAR_ABOVE = 5


@dataclass(frozen=True)
class Applicant:
    """A value and its points for each of the scorecard's factors."""

    values: tuple[Value, ...]
    points: tuple[Fraction, ...]


def typed_values(values: Mapping[str, Any] | Sequence[str], columns: Sequence[str]) -> dict[str, Any]:
    """One person's values by column, from a mapping or from texts such as ``income=30000``."""
    if isinstance(values, Mapping):
        return dict(named_values(values))
    found = {}
    for name, value in named_values(values):
        if value is None:
            raise InputError(msg("--value needs a column and its value, as in {name}=VALUE.", name=name), "values")
        found[columns[find_column(name, columns, field="values")]] = value
    return found


def typed_grid(values: Mapping[str, Any] | Sequence[str], card: Scorecard, grid: Grid) -> Grid:
    """One person's values, in place of ``grid``'s rows."""
    columns = [factor.column for factor in card.factors]
    pairs = [(name, as_text(value)) for name, value in typed_values(values, columns).items()]
    person = Grid(
        header=tuple(name for name, _ in pairs),
        rows=(tuple(clean(value) for _, value in pairs),),
        lines=(1,),
        decimal=grid.decimal,
        usual_mark="point" if isinstance(values, Mapping) else None,
    )
    if absent := [column for column in columns if not person.has(column)]:
        raise InputError(
            msg("The scorecard also scores {columns:q}. Give each with --value.", columns=absent), "values"
        )
    return person


def as_text(value: Any) -> str:
    return "" if value is None or (str(value) in ("nan", "<NA>") and not isinstance(value, str)) else str(value)


def find_row(grid: Grid, id_column: str | None, person: object) -> int:
    if id_column is None and person is None and len(grid.rows) == 1:
        return 0
    if id_column is None or (person is None and len(grid.rows) > 1):
        message = msg("Say whose decision to explain: name a column with --id, and their value in it with --person.")
        raise InputError(message, "person")
    at = grid.column(id_column, field="id")
    wanted = grid.rows[0][at] if person is None else clean(str(person))
    # Two ids may differ only in case, so a looser match counts only where there is no exact one.
    rows = [row for row, cells in enumerate(grid.rows) if cells[at] == wanted] or [
        row for row, cells in enumerate(grid.rows) if fold_value(cells[at]) == fold_value(wanted)
    ]
    if not rows:
        raise InputError(
            msg("Nobody has {person:q} in {column:q}. Check --person.", person=wanted, column=id_column), "person"
        )
    if len(rows) > 1:
        message = msg(
            "More than one row has {person:q} in {column:q}: {places}. Use an --id that tells them apart.",
            person=wanted,
            column=id_column,
            places=[grid.place(row) for row in rows[:3]],
        )
        raise InputError(message, "id")
    return rows[0]


class Scored:
    """A table's rows, scored. Each distinct value of a column is scored once."""

    def __init__(self, grid: Grid, card: Scorecard, missing: Iterable[str]) -> None:
        self._grid, self._card = grid, card
        check_grid_filled(grid, [factor.column for factor in card.factors])
        spec = CountSpec.from_options(missing=list(missing))
        #: For each factor, every row's value.
        self.values = [self._read(factor, spec.missing_of(factor.column)) for factor in card.factors]
        self._points = []
        for factor, values in zip(card.factors, self.values, strict=True):
            points = {value: factor.points(value) for value in set(values)}
            self._points.append([points[value] for value in values])
        _check_percentages_count(card, self._points, grid)

    def _read(self, factor: Factor, missing: Iterable[str]) -> Sequence[Value]:
        grid, empty = self._grid, {"", *map(fold_value, missing)}
        at = grid.column(factor.column)
        texts = ["" if fold_value(cells[at]) in empty else cells[at] for cells in grid.rows]
        if factor.categories is not None:
            return [text or None for text in texts]
        if factor.weight is not None:
            # A linear model's indicator columns are often saved as words.
            texts = [{"true": "1", "false": "0"}.get(text.lower(), text) for text in texts]
        if stray := next((text for text in dict.fromkeys(texts) if text and not is_number(text)), None):
            message = msg(
                "{value:q} is not a number ({place}). {advice}",
                value=stray,
                place=grid.place(texts.index(stray), at),
                advice=ZERO_OR_MISSING
                if stray == "-"
                else msg("Mend it, or, if it means that the value is missing, name it with --missing."),
            )
            raise InputError(message)
        _check_not_in_whole_percent(factor, grid, at)
        for error in lost_points(texts, grid.header[at], grid.origin):
            raise error
        # Custom is not enough to make a file's incomes of 52.375 and 38.120 a thousandth of what they were.
        usual = None if grid.source and not any("," in text for text in texts) else grid.usual_mark
        numbers = parse_numbers(texts, lambda row: grid.place(row, at), decimal=grid.decimal, usual=usual)
        # A spreadsheet shows 15 digits. Past those, Gnumeric's 0.56000000000000010002 would leave the band of 0.56.
        return [
            Fraction(f"{float(number):.15g}")
            if number and number.denominator > 10**15 and abs(number) < 1e9
            else number
            for number in numbers
        ]

    def applicant(self, row: int) -> Applicant:
        """One person. A value that the scorecard does not provide for is an error, never a silent zero."""
        found = []
        for factor, values, points in zip(self._card.factors, self.values, self._points, strict=True):
            if (earned := points[row]) is None:
                problem = _unscored(factor, values[row])
                placed = msg("At {place}: {problem}", place=self._grid.place(row), problem=problem)
                raise InputError(placed if len(values) > 1 else problem, "values")
            found.append(earned)
        return Applicant(tuple(values[row] for values in self.values), tuple(found))

    def points(self) -> list[tuple[Fraction, ...]]:
        """The points of all who lack no value. An unlisted one is an error: dropping it would bend the average."""
        for factor, values, points in zip(self._card.factors, self.values, self._points, strict=True):
            for row, (value, earned) in enumerate(zip(values, points, strict=True)):
                if earned is None and value is not None:
                    raise InputError(
                        msg("At {place}: {problem}", place=self._grid.place(row), problem=_unscored(factor, value))
                    )
        return [row for row in zip(*self._points, strict=True) if all(points is not None for points in row)]


def _check_not_in_whole_percent(factor: Factor, grid: Grid, at: int) -> None:
    """60% is 0.6, so bands that end at 30 and 45 would have everybody in the first."""
    tops = [band.top for band in factor.bands if band.top]
    if tops and min(tops) > LARGEST_SHARE and (row := _first_percentage(grid, at)) is not None:
        message = msg(
            "A percentage ({place}) is read as a share, so that 60% is 0.6, and the scorecard's first band ends at "
            "{top}. Write the values as plain numbers, or the bands as shares.",
            place=grid.place(row, at),
            top=min(tops),
        )
        raise InputError(message)


def _check_percentages_count(card: Scorecard, points: Sequence[Sequence[Fraction | None]], grid: Grid) -> None:
    """A weight that was meant for each of 55 points is a hundredth of that for 55%, and then decides nothing."""
    widest = cache(lambda: max(map(_middle_half, points)))
    for factor, own in zip(card.factors, points, strict=True):
        if not factor.weight or (row := _first_percentage(grid, at := grid.column(factor.column))) is None:
            continue
        if factor.average_points is None:
            is_for_points = _SLIGHT * abs(factor.weight) < widest()
        else:
            largest = max((abs(one / factor.weight) for one in own if one is not None), default=0)
            is_for_points = factor.average_points / factor.weight > max(LARGEST_SHARE, _FAR_ABOVE * largest)
        if is_for_points:
            message = msg(
                "A percentage ({place}) is read as a share, so that 60% is 0.6, and its weight of {weight} seems to "
                "be for each percentage point. If so, write 60. If it is for shares, write 0.6, or give the factor an "
                "average.",
                place=grid.place(row, at),
                weight=factor.weight,
            )
            raise InputError(message)


def _middle_half(points: Sequence[Fraction | None]) -> float:
    """How far a factor moves the usual applicant, whatever one millionaire earns."""
    known = sorted(float(one) for one in points if one is not None)
    return known[3 * len(known) // 4] - known[len(known) // 4] if known else 0


def _first_percentage(grid: Grid, at: int) -> int | None:
    shown = grid.origin.percentages
    return next((row for row, cells in enumerate(grid.rows) if "%" in cells[at] or cells[at] in shown), None)


def _unscored(factor: Factor, value: Value) -> Message:
    if value is None:
        return msg(
            "This person has no value for {column:q}. Give one, or give the factor if_empty points in the scorecard.",
            column=factor.column,
        )
    if isinstance(value, str):
        return msg(
            "The scorecard has no points for {value:q} in {column:q}. {hint}",
            value=value,
            column=factor.column,
            hint=suggestion(value, factor.categories or ()),
        )
    return msg(
        "{value} is beyond the scorecard's last band for {column:q}. Correct the value, or add a band.",
        value=value,
        column=factor.column,
    )
