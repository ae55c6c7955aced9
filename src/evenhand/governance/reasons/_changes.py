"""The least change to what a person can change, that the model would have approved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product
from math import comb
from typing import Any

import numpy as np

from evenhand.errors import InputError, check_choice
from evenhand.governance.reasons._scorecard import Value
from evenhand.i18n import msg
from evenhand.options import named_values
from evenhand.stats import Mask
from evenhand.tables import find_column, fold_value

#: The model's decision for each of several rows: the person's own, with these columns changed.
Approves = Callable[[Mapping[int, Sequence[Value]]], Mask]

_MOST_CHANGEABLE = 10
#: A column with more numbers than this is a quantity, and is tried at this many round values.
_STEPS = 40
#: About how many rows are tried for each number of columns changed together.
_TRIALS = 4000


@dataclass(frozen=True)
class Lever:
    """A column that a person can change, and the values that it can take."""

    at: int
    #: 1 if it can only rise, −1 if it can only fall.
    way: int
    values: tuple[Value, ...]
    #: A move of this size counts as 1, as does any change of category.
    spread: float
    #: Whether the numbers between its values can be had too, and whether they must be whole.
    is_quantity: bool = False
    is_whole: bool = False

    def cost(self, own: Value, new: Value) -> float:
        if isinstance(own, Fraction) and isinstance(new, Fraction):
            return abs(float(new) - float(own)) / self.spread
        return 1.0

    def options(self, own: Value, most: int) -> list[Value]:
        """The values to try: all categories, or up to ``most`` numbers, which include the furthest."""
        if not isinstance(self.values[0], Fraction):
            return [value for value in self.values if fold_value(str(value)) != fold_value(str(own))]
        allowed = [
            value
            for value in self.values
            if value != own
            and not (isinstance(own, Fraction) and isinstance(value, Fraction) and (value - own) * self.way < 0)
        ]
        return [
            allowed[at]
            for at in np.unique(np.linspace(0, len(allowed) - 1, min(most, len(allowed))).round().astype(int))
        ]


def levers(changeable: Any, columns: Sequence[str], seen: Callable[[int], list[Value]]) -> list[Lever]:
    """From ``COL``, ``COL=up`` or ``COL=down``. A column keeps to the range that was ``seen`` among applicants."""
    ways = {find_column(name, columns, field="changeable"): way or "any" for name, way in named_values(changeable)}
    if len(ways) > _MOST_CHANGEABLE:
        raise InputError(msg("Name at most {n} columns with --changeable.", n=_MOST_CHANGEABLE), "changeable")
    found = []
    for at, way in ways.items():
        check_choice(way, ("up", "down", "any"), "changeable")
        values = [value for value in seen(at) if value is not None]
        numbers = [value for value in values if isinstance(value, Fraction)]
        if not values:
            message = msg("Give a table of applicants, to show what values {column:q} can take.", column=columns[at])
            raise InputError(message, "changeable")
        if len(numbers) == len(values):
            found.append(_numeric(at, {"up": 1, "down": -1, "any": 0}[way], numbers))
        elif way == "any":
            found.append(Lever(at, 0, tuple(sorted({str(value) for value in values})), 1.0))
        else:
            message = msg("{column:q} holds no numbers, so it has no up or down. Name it alone.", column=columns[at])
            raise InputError(message, "changeable")
    return found


def _numeric(at: int, way: int, numbers: Sequence[Fraction]) -> Lever:
    floats, distinct = np.array(numbers, float), sorted(set(numbers))
    whole, spread = all(number.denominator == 1 for number in distinct), float(floats.std()) or 1.0
    # A few small whole numbers are counts or codes, and what lies between them may not exist.
    if len(distinct) <= _STEPS and whole and distinct[-1] - distinct[0] <= _STEPS:
        return Lever(at, way, tuple(distinct), spread)
    steps = [*np.linspace(floats.min(), floats.max(), _STEPS), *np.quantile(floats, np.linspace(0, 1, _STEPS))]
    inside = {value for step in steps if distinct[0] <= (value := _round(step, whole)) <= distinct[-1]}
    return Lever(at, way, tuple(sorted(inside or distinct)), spread, True, whole)


def _round(number: float, whole: bool) -> Fraction:
    """To three digits, so that a notice gives a round figure and not another applicant's own. Years keep four."""
    if whole and 1000 <= abs(number) < 2200:
        return Fraction(round(number))
    rounded = Fraction(f"{number:.3g}")
    return Fraction(round(rounded)) if whole else rounded


def least_change(own: Sequence[Value], movable: Sequence[Lever], approves: Approves) -> dict[int, Value]:
    """The fewest columns, and then the smallest move, that the search finds approved. Empty if it finds none.

    It tries a grid, so a narrow window of approval can be missed. What it returns was put to the model as it stands.
    """
    for size in range(1, len(movable) + 1):
        most = max(2, int((_TRIALS / comb(len(movable), size)) ** (1 / size)))
        found = []
        for some in combinations(movable, size):
            options = [lever.options(own[lever.at], most) for lever in some]
            if 0 < np.prod([float(len(values)) for values in options]) <= 25 * _TRIALS:
                found += _cheapest(own, some, list(product(*options)), approves)
        if found:
            _, moved, values = min(found, key=lambda trial: trial[0])
            change = dict(zip((lever.at for lever in moved), _tightened(own, moved, values, approves), strict=True))
            if approves({at: [value] for at, value in change.items()})[0]:
                return change
    return {}


_Trial = tuple[float, Sequence[Lever], tuple[Value, ...]]


def _cheapest(
    own: Sequence[Value], some: Sequence[Lever], trials: Sequence[tuple[Value, ...]], approves: Approves
) -> list[_Trial]:
    passed = approves({lever.at: values for lever, values in zip(some, zip(*trials, strict=True), strict=True)})
    costed = (
        (sum(lever.cost(own[lever.at], value) for lever, value in zip(some, trials[at], strict=True)), some, trials[at])
        for at in np.flatnonzero(passed).tolist()
    )
    return sorted(costed, key=lambda trial: trial[0])[:1]


def _tightened(
    own: Sequence[Value], some: Sequence[Lever], values: tuple[Value, ...], approves: Approves
) -> tuple[Value, ...]:
    """Draw each number back toward the person's own, as far as the model still approves."""
    for place, lever in enumerate(some):
        start, end = own[lever.at], values[place]
        if not isinstance(start, Fraction) or not isinstance(end, Fraction):
            continue
        steps = np.linspace(float(start), float(end), 8 * _STEPS)
        between = {_round(step, lever.is_whole) for step in steps} if lever.is_quantity else set(lever.values)
        nearer = sorted(v for v in between if isinstance(v, Fraction) and min(start, end) < v < max(start, end))
        trials = [(*values[:place], value, *values[place + 1 :]) for value in (end, *nearer)]
        values = next((best for _, _, best in _cheapest(own, some, trials, approves)), values)
    return values
