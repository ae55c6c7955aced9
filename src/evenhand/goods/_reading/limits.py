"""From what was said about people and goods to an `Instance`: the defaults, and how loads and credits go together."""

import datetime
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._instance import Credits, Instance
from evenhand.goods._pairs import Counts, Pairs
from evenhand.goods._reading.constraints import Numbers, Reader
from evenhand.goods._reading.groups import read_groups
from evenhand.goods._reading.names import Names, OpenNames, place_in
from evenhand.goods._reading.side_tables import Role, role_of
from evenhand.goods._reading.timetable import timetable_clashes
from evenhand.goods._reading.values import Values
from evenhand.i18n import msg
from evenhand.spelling import flag

#: A spreadsheet's numbers for 2000 to 2049, and the denominators of shares that it would take for such a year.
_FIRST_DAY, _LAST_DAY, _DENOMINATORS = 36526, 54788, (15, 16, 18, 20, 32, 36, 40, 48)
_UNIX_DAY = 25_569
_NUMBERS: tuple[Role, ...] = ("seats", "min_seats", "min_to_run", "credits", "loads", "min_loads", "entitlements")
_NO_CLASHES: frozenset[int] = frozenset()
_ENDLESS = 10**18
_MOST_UNEQUAL = 10**6
# Percentages may each be rounded, as in six of 17%.
_ROUNDING = Fraction(2, 100)
# The solver's rows are exact only while their coefficients are small.
_MOST_CREDITS = 10_000


def constrain(values: Values, given: Mapping[str, Any], *, choosing: bool = False) -> Instance:
    """People who are ``choosing`` take one place by default, and none that they did not choose."""
    goods = OpenNames(values.goods, "good") if values.partial else Names(values.goods, "good")
    reader = Reader(Names(values.people, "person"), goods, list(values.notes), given=given)
    reader.needs_every_good = choosing or bool(given.keys() & {"min_seats", "min_loads", "fixed"})
    for option in _NUMBERS:
        if option in given:
            reader.read_numbers(given[option], option)
    pools, categories = (read_groups(given.get(option, ()), reader, option) for option in ("pools", "categories"))
    fixed = sorted(set(reader.pairs(given.get("fixed", ()), reader.people, "fixed")))
    if not choosing and isinstance(goods, OpenNames):
        goods.open = False
    forbidden = list(reader.pairs(given.get("barred", ()), reader.people, "barred"))
    clashes = read_clashes(given, reader)
    if choosing and (unchosen := goods.names[len(values.goods) :]):
        reader.notes.append(msg("Nobody chose {names:q}, which only the constraints name.", names=unchosen))
    shape = len(values.people), len(goods)
    barred = np.zeros(shape, dtype=np.bool_)
    barred[tuple(np.array(forbidden, dtype=np.int64).reshape(-1, 2).T)] = True
    for person, good in fixed:
        if barred[person, good]:
            facts = {"person": values.people[person], "good": goods.names[good]}
            raise InputError(
                msg("{good:q} is both fixed for {person:q} and barred to them. Keep one.", **facts), "fixed"
            )
    numbers = reader.numbers()
    for each in filter(None, (numbers.get("seats"), numbers.get("min_seats"), numbers.get("min_to_run"))):
        each.check_whole()
    min_seats, quorums = (_minimums(numbers.get(role), shape[1]) for role in ("min_seats", "min_to_run"))
    loads, min_loads, credits = _loads(numbers, reader, choosing=choosing)
    stated = values.wholes
    if shape[1] > stated.shape[1]:
        extra = ((0, 0), (0, shape[1] - stated.shape[1]))
        stated = (
            replace(stated, shape=shape) if isinstance(stated, Pairs) else np.pad(stated, extra).astype(stated.dtype)
        )
    constraints = {"clashes", "timetable", "barred", "pools", "categories", "fixed"} & given.keys()
    return Instance(
        people=values.people,
        goods=tuple(goods.names),
        stated=stated,
        denominator=values.denominator,
        weights=_entitlements(numbers.get("entitlements"), reader.people),
        capacities=_seats(numbers.get("seats"), [min_seats, quorums], reader),
        loads=loads,
        barred=barred,
        clashes=clashes,
        constrained=bool(choosing or constraints or numbers.keys() - {"entitlements"}),
        min_loads=min_loads,
        min_seats=min_seats,
        quorums=quorums if quorums is not None and quorums.max() > 1 else None,
        pools=pools,
        categories=categories,
        credits=credits,
        fixed=tuple(fixed),
        fills_with_any=not choosing,
        notes=tuple(dict.fromkeys(reader.notes)),
    )


def read_clashes(given: Mapping[str, Any], reader: Reader, *, shifts: bool = False) -> tuple[frozenset[int], ...]:
    """For each good, those that it clashes with, by a list or by a timetable."""
    clashes: dict[int, set[int]] = defaultdict(set)
    timed = timetable_clashes(given["timetable"], reader, shifts=shifts) if "timetable" in given else ()
    known = len(reader.goods)
    listed = list(reader.pairs(given.get("clashes", ()), reader.goods, "clashes"))
    if len(listed) > 1 and all(max(pair) >= known for pair in listed):
        # Not goods at all, but such as the blocks of a timetable.
        unknown = Names(reader.goods.names[:known], "good").unknown
        raise unknown(reader.goods.names[max(listed[0])], place_in(flag("clashes")), "clashes")
    for first, second in chain(listed, timed):
        if first != second:
            clashes[first].add(second)
            clashes[second].add(first)
    return tuple(frozenset(clashes[good]) if good in clashes else _NO_CLASHES for good in range(len(reader.goods)))


def _wholes(numbers: Numbers, count: int, default: int, unit: int = 1) -> Counts:
    return np.array([min(int(numbers.get(at, Fraction(default)) * unit), _ENDLESS) for at in range(count)])


def _minimums(numbers: Numbers | None, count: int, unit: int = 1) -> Counts | None:
    least = None if numbers is None else np.minimum(_wholes(numbers, count, 0, unit), 10**9)
    return least if least is not None and least.any() else None


def _seats(numbers: Numbers | None, minimums: list[Counts | None], reader: Reader) -> Counts:
    goods = reader.goods.names
    if numbers is None:
        several = np.any([least > 1 for least in minimums if least is not None], axis=0)
        if several.any():
            reader.notes.append(msg("No --seats was given, so a good whose minimum is above one has no upper limit."))
        return np.where(np.broadcast_to(several, len(goods)), np.int64(len(reader.people)), 1)
    if unlisted := numbers.unlisted(reader.goods):
        reader.notes.append(msg("No number of seats was given for {names:q}, so each has one.", names=unlisted))
    return _wholes(numbers, len(goods), 1)


def _loads(
    numbers: Mapping[Role, Numbers], reader: Reader, *, choosing: bool
) -> tuple[Counts, Counts | None, Credits | None]:
    """The most goods for each person, their least load, and the credits."""
    people, goods = len(reader.people), len(reader.goods)
    sizes, counted, credited = _units(numbers, reader)
    least = numbers.get("min_loads")
    for limits in filter(None, (counted, credited)):
        if unlisted := limits.unlisted(reader.people):
            reader.notes.append(
                msg("No load was given for {names:q}, so they get one place.", names=unlisted)
                if choosing and limits is counted
                else msg("No load was given for {names:q}, so they may take any number of goods.", names=unlisted)
            )
    if sizes is None:
        for each in filter(None, (counted, least)):
            each.check_whole()
        min_loads = _minimums(least, people)
        default = np.maximum(1 if choosing else goods, 0 if min_loads is None else min_loads)
        loads = default if counted is None else _wholes(counted, people, 1 if choosing else goods)
        return np.minimum(np.broadcast_to(loads, people), goods), min_loads, None
    if unlisted := sizes.unlisted(reader.goods):
        reader.notes.append(msg("No credits were given for {names:q}, so each counts as 1.", names=unlisted))
    unit = math.lcm(*(number.denominator for each in filter(None, (sizes, least)) for number in each.values()))
    of_goods = _wholes(sizes, goods, 1, unit)
    if of_goods.max() > _MOST_CREDITS:
        raise InputError(
            msg("The credits are too large or too fine: at most {n} steps for a good. Round them.", n=_MOST_CREDITS),
            "credits",
        )
    most = np.minimum(_wholes(credited or Numbers("loads"), people, _ENDLESS, unit), of_goods.sum())
    loads = np.sort(of_goods).cumsum().searchsorted(most, side="right")
    if counted is not None:
        counted.check_whole()
        loads = np.minimum(loads, _wholes(counted, people, 1 if choosing else goods))
    return loads, _minimums(least, people, unit), Credits(tuple(of_goods.tolist()), tuple(most.tolist()), unit)


def _units(numbers: Mapping[Role, Numbers], reader: Reader) -> tuple[Numbers | None, Numbers | None, Numbers | None]:
    """The credits where they count, the loads that count goods, and the loads that count credits."""
    sizes, plain = numbers.get("credits"), numbers.get("loads")
    counted, credited = numbers.get("goods_load"), numbers.get("credit_load")
    least = numbers.get("min_loads")
    least_unit = least and role_of(least.heading, of_goods=False, among=("credit_load", "goods_load"))
    in_credits = credited or (least if least_unit == "credit_load" else None)
    if sizes is None and in_credits:
        raise InputError(
            msg(
                "The column {name:q} is in credits. Say what each good counts, with --credits.", name=in_credits.heading
            ),
            "credits",
        )
    if sizes is not None and not in_credits and not (plain or (least and not least_unit)):
        if not sizes.implied:
            raise InputError(msg("--credits says what counts toward a load, so give --loads in credits too."), "loads")
        reader.notes.append(
            msg("No load is given in credits, so the column {name:q} sets no rule.", name=sizes.heading)
        )
        sizes = None
    if sizes is not None and sizes.implied and not in_credits and set(sizes.values()) != {1}:
        raise InputError(
            msg(
                "The goods have a column {name:q}, and the loads do not say whether they count that or goods. "
                "To count credits, give that table as --credits too. To count goods, add --credits 1.",
                name=sizes.heading,
            ),
            "credits",
        )
    if sizes is None or (set(sizes.values()) == {1} and not credited):
        if plain and counted:
            names = [plain.heading, counted.heading]
            raise InputError(msg("The columns {names:q} seem to say the same. Delete one.", names=names), "loads")
        return None, counted or plain, None
    if least and least_unit == "goods_load":
        raise InputError(
            msg("With credits, a minimum load is in credits too. Restate the column {name:q}.", name=least.heading),
            "min_loads",
        )
    return (sizes, counted or plain, credited) if credited else (sizes, counted, plain)


def _entitlements(numbers: Numbers | None, people: Names) -> tuple[int, ...]:
    """Parts that do not make a whole are a slip, or leave somebody out. Scaled up, they would give away that share."""
    if numbers is None:
        return (1,) * len(people)
    shares = {at: numbers.get(at, Fraction(0)) for at in range(len(people))}
    weights, total = weights_of(shares, people), sum(shares.values(), Fraction(0))
    for as_typed in (_before_it_was_a_date, _before_it_lost_its_point):
        typed = {share: as_typed(share) for share in shares.values()}
        is_in_ratio = len({share / before for share, before in typed.items()}) == 1
        if sum(map(typed.__getitem__, shares.values())) == 1 and not is_in_ratio:
            problem = msg(
                "A spreadsheet seems to have changed the entitlements: {value:q} may stand for {share}. Write them as "
                "whole numbers, as in 2:1:1.",
                value=str(max(typed)),
                share=str(typed[max(typed)]),
            )
            raise InputError(problem, "entitlements")
    if numbers.parts and abs(total - 1) > min(Fraction(len(people), 200), _ROUNDING):
        raise InputError(
            msg(
                "The entitlements add up to {total:.1%}, and not the whole. Mend them or, if only their ratio counts, "
                "write it in whole numbers, as in 2:1:1.",
                total=total,
            ),
            "entitlements",
        )
    return weights


def _before_it_was_a_date(number: Fraction) -> Fraction:
    """1/4 for a spreadsheet's number of 4 January or 1 April, and 3/16 for that of March 2016. Else the number."""
    # pandas saves that date in JSON as milliseconds since 1970.
    serial = number if number <= _LAST_DAY else number / 86_400_000 + _UNIX_DAY
    if serial.denominator > 1 or not (serial % 100 or serial != number) or not _FIRST_DAY <= serial <= _LAST_DAY:
        return number
    day = datetime.date(2000, 1, 1) + datetime.timedelta(int(serial) - _FIRST_DAY)
    is_month = day.day == 1 and day.year % 100 in _DENOMINATORS
    return Fraction(day.month, day.year % 100) if is_month else Fraction(*sorted((day.day, day.month)))


def _before_it_lost_its_point(number: Fraction) -> Fraction:
    """Where points mark thousands, 0.375 is opened as 375, and 0.5 stays as it is."""
    return number / 1000 if number.denominator == 1 and number % 10 else number


def weights_of(given: Mapping[int, Fraction], people: Names, option: str = "entitlements") -> tuple[int, ...]:
    """Shares as whole numbers with no common factor."""
    shares = [given.get(person, Fraction(0)) for person in range(len(people))]
    if lacking := [name for name, share in zip(people.names, shares, strict=True) if not share]:
        problem = msg(
            "Everybody needs a number above 0 in {flag}, and there is none for {names:q}.",
            flag=flag(option),
            names=lacking,
        )
        if option == "entitlements":
            problem = msg(
                "{problem} Somebody who gets only a bequest goes in --bequests, and nowhere else.", problem=problem
            )
        raise InputError(problem, option)
    if max(shares) > _MOST_UNEQUAL * min(shares):
        raise InputError(
            msg("One entitlement is past the limit of {n} times another. Check them.", n=_MOST_UNEQUAL), option
        )
    denominator = math.lcm(*(share.denominator for share in shares))
    wholes = [int(share * denominator) for share in shares]
    common = math.gcd(*wholes)
    return tuple(whole // common for whole in wholes)
