"""The division of greatest total value, as a linear program."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, permutations

from evenhand.cake._catalogue import Fairness
from evenhand.cake._deadline import Deadline
from evenhand.cake._pieces import ZERO, Division, Interval, joined
from evenhand.cake._valuations import PiecewiseConstant, Valuation
from evenhand.errors import InputError
from evenhand.i18n import msg

#: People times stretches, and for envy-freeness times people again. Those with the same values count once.
LARGEST_PROGRAM = 1_000_000


@dataclass(frozen=True, repr=False)
class Optimum:
    pieces: Division
    total: Fraction
    stretches: int


@dataclass(frozen=True)
class _Taste:
    """People with the same values, which are whole numbers here. Some optimum treats them all alike."""

    people: Sequence[str]
    values: Sequence[int]


def best_division(valuations: Mapping[str, Valuation], fairness: Fairness, deadline: Deadline) -> Optimum:
    """The complete division that has the greatest sum of values among those that are this fair.

    Between neighbouring breakpoints every density is constant, so all that matters is each person's share of each
    such stretch (Cohler, Lai, Parkes and Procaccia 2011). The answer is exact, and proved optimal.
    """
    points = _breakpoints(valuations)
    _check_size(len(valuations), len(points) - 1, 1)
    tastes = _tastes(valuations, points, deadline)
    if fairness == "envy_free":
        _check_size(len(tastes), len(points) - 1, len(tastes))
    shares = _to_the_keenest(tastes) if fairness == "none" else _solve(tastes, fairness, deadline)

    sums = [sum(taste.values) for taste in tastes]
    total = ZERO
    portions: list[dict[str, Fraction]] = [{} for _ in points[1:]]
    for (index, stretch), share in shares.items():
        taste = tastes[index]
        total += share * taste.values[stretch] / sums[index]
        portions[stretch] |= dict.fromkeys(taste.people, share / len(taste.people))
    return Optimum(_lay_out(list(valuations), points, portions), total, len(portions))


def _breakpoints(valuations: Mapping[str, Valuation]) -> list[Fraction]:
    points: set[Fraction] = set()
    for person, valuation in valuations.items():
        if not isinstance(valuation, PiecewiseConstant):
            raise InputError(
                msg(
                    "The best total can be found only when every value is known, but {name:q} only answers "
                    "queries. Give their values stretch by stretch, or use a protocol that asks.",
                    name=person,
                ),
                field="values",
            )
        points.update(valuation.breakpoints)
    return sorted(points)


def _check_size(people: int, stretches: int, rivals: int) -> None:
    if people * stretches * rivals > LARGEST_PROGRAM:
        raise InputError(
            msg(
                "{people} people and {stretches} stretches are too many for this linear program, which can take "
                "{most} stretches for that many people. Merge neighbouring stretches, or use even-paz.",
                people=people,
                stretches=stretches,
                most=LARGEST_PROGRAM // (people * rivals),
            ),
            field="protocol",
        )


def _tastes(valuations: Mapping[str, Valuation], points: Sequence[Fraction], deadline: Deadline) -> list[_Taste]:
    alike: dict[tuple[int, ...], list[str]] = {}
    for person, valuation in valuations.items():
        deadline.check()
        sums = [valuation.up_to(point) for point in points]
        scale = math.lcm(*{value.denominator for value in sums})
        whole = (value.numerator * (scale // value.denominator) for value in sums)
        alike.setdefault(tuple(b - a for a, b in pairwise(whole)), []).append(person)
    return [_Taste(people, values) for values, people in alike.items()]


def _gains(tastes: Sequence[_Taste]) -> list[int]:
    """For each taste, the factor that puts its values on the scale of the others."""
    sums = [sum(taste.values) for taste in tastes]
    scale = math.lcm(*sums)
    return [scale // each for each in sums]


def _to_the_keenest(tastes: Sequence[_Taste]) -> dict[tuple[int, int], Fraction]:
    """With no constraint the program falls apart: each stretch goes to whoever values it most."""
    factors = _gains(tastes)
    shares = {}
    for stretch, values in enumerate(zip(*(taste.values for taste in tastes), strict=True)):
        bids = [value * factor for value, factor in zip(values, factors, strict=True)]
        if any(bids):
            shares[bids.index(max(bids)), stretch] = Fraction(1)
    return shares


def _solve(tastes: Sequence[_Taste], fairness: Fairness, deadline: Deadline) -> dict[tuple[int, int], Fraction]:
    """Each taste's share of each stretch that somebody values.

    The program may leave cake over, but its optimum does not: sharing that equally would keep it fair and add value.
    """
    from evenhand.cake._welfare.simplex import maximise

    wanted = [stretch for stretch in range(len(tastes[0].values)) if any(taste.values[stretch] for taste in tastes)]
    columns = {(index, stretch): {row: 1} for index in range(len(tastes)) for row, stretch in enumerate(wanted)}
    limits = [1] * len(wanted)

    def constrain(judge: _Taste, weights: Mapping[int, int], limit: int) -> None:
        """The judge's values of these tastes' shares, so weighted, add up to at most the limit."""
        deadline.check()
        for index, weight in weights.items():
            for stretch in wanted:
                if judge.values[stretch]:
                    columns[index, stretch][len(limits)] = weight * judge.values[stretch]
        limits.append(limit)

    if fairness == "proportional":
        n = sum(len(taste.people) for taste in tastes)
        for index, taste in enumerate(tastes):
            constrain(taste, {index: -n}, -len(taste.people) * sum(taste.values))
    else:
        for (index, taste), (other, rival) in permutations(enumerate(tastes), 2):
            constrain(taste, {index: -len(rival.people), other: len(taste.people)}, 0)
    factors, variables = _gains(tastes), list(columns)
    gains = [tastes[index].values[stretch] * factors[index] for index, stretch in variables]
    return {variables[j]: share for j, share in maximise(gains, list(columns.values()), limits, deadline).items()}


def _lay_out(people: Sequence[str], points: Sequence[Fraction], portions: Sequence[Mapping[str, Fraction]]) -> Division:
    """Turn shares into intervals. To save cuts, an owner runs on into the next stretch, and over unwanted ones."""
    intervals: dict[str, list[Interval]] = {person: [] for person in people}
    owner = next(iter(next(filter(None, portions))))
    for (start, end), portion, following in zip(pairwise(points), portions, [*portions[1:], {}], strict=True):
        shares, point = portion or {owner: Fraction(1)}, start
        for person in sorted(shares, key=lambda person: (person != owner, person in following)):
            intervals[person].append((point, point + shares[person] * (end - start)))
            owner, point = person, intervals[person][-1][1]
    return {person: joined([tuple(own)]) for person, own in intervals.items()}
