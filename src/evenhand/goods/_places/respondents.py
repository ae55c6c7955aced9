"""Whose each row is, where a form lets people answer twice, or two of them share a name."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from itertools import pairwise
from typing import Literal

import numpy as np

from evenhand.errors import InputError
from evenhand.goods._places.answers import Answers
from evenhand.goods._reading.identities import name_key
from evenhand.goods._reading.names import distinct
from evenhand.i18n import msg
from evenhand.tables import fold, read_dates

_SECONDS = re.compile(r"\d:\d\d:(\d\d(?:\.\d+)?)")


def respondents(answers: Answers, repeats: str | None) -> tuple[tuple[str, ...], list[int]]:
    """The people, and for each row whose it is, or -1 if it is set aside."""
    rows: dict[str, list[int]] = {}
    folded = {name: name_key(name) for name in set(answers.people)}
    for row, name in enumerate(answers.people):
        if not folded[name]:
            distinct([""], lambda _: answers.locate(row, None))  # noqa: B023
        rows.setdefault(folded[name], []).append(row)
    times = _times(answers, _repeating(answers, rows)) if repeats and answers.stamps else {}
    if times and answers.long:
        answers.choices.sort(key=lambda choice: times.get(choice.row, 0))
    if not answers.long and (twice := [found for found in rows.values() if len(found) > 1]):
        names = [answers.people[found[0]] for found in twice]
        if not repeats and not answers.stamps and 2 * len(twice) > len(rows) > 1:
            problem = msg(
                "Most people have several rows, as {name:q} does. If each row is one choice, add a column “rank”, with "
                "1 for the best. If they answered again, add --repeats last or --repeats first.",
                name=names[0],
            )
            raise InputError(problem, "repeats")
        if not repeats:
            raise InputError(
                msg(
                    "{names:q} answered more than once ({first} and {second}). Keep each person's last answer with "
                    "--repeats last, or their first. If they are different people, name a column of ids with --person.",
                    names=names,
                    first=answers.locate(twice[0][0], None),
                    second=answers.locate(twice[0][1], None),
                ),
                "repeats",
            )
        answers.notes.append(
            msg("{names:q} answered more than once. Only their last answer counts.", names=names)
            if repeats == "last"
            else msg("{names:q} answered more than once. Only their first answer counts.", names=names)
        )
        if times:
            rows = {name: sorted(found, key=lambda row: times.get(row, 0)) for name, found in rows.items()}
        else:
            answers.notes.append(msg("There are no time stamps to go by, so a lower row is taken to be later."))
        rows = {name: found[-1:] if repeats == "last" else found[:1] for name, found in rows.items()}
    owners = [-1] * len(answers.people)
    for person, found in enumerate(rows.values()):
        for row in found:
            owners[row] = person
    answers.choices = [choice for choice in answers.choices if owners[choice.row] >= 0]
    return tuple(answers.people[found[0]] for found in rows.values()), owners


def _repeating(answers: Answers, rows: Mapping[str, list[int]]) -> list[list[int]]:
    """The sets of rows whose order in time matters."""
    same: dict[object, list[int]] = {}
    for choice in answers.choices if answers.long else ():
        same.setdefault((name_key(answers.people[choice.row]), fold(choice.place)), []).append(choice.row)
    return [found for found in (same if answers.long else rows).values() if len(found) > 1]


def _times(answers: Answers, needed: Sequence[Sequence[int]]) -> dict[int, int]:
    """Each stamped row's place in time, if any is needed. The sheet may have been sorted since.

    A form is open for days, so of 9/1 to 9/10 in September and from January to October, the shorter span is right.
    """
    if not needed:
        return {}
    stamped = {row: stamp for row, stamp in enumerate(answers.stamps) if stamp}
    stamps, readings = list(stamped.values()), []
    if _are_swapped(stamps):
        problem = msg(
            "A program may have swapped days and months in time stamps such as {stamp:q}. Use the file from before "
            "or, to go by the order of the rows, leave their column out with --ignore.",
            stamp=stamps[0],
        )
        raise InputError(problem, "ignore")
    # A spreadsheet set to the other order makes dates of some, with day and month swapped, and leaves the rest as text.
    is_mixed = len({(bool(re.match(r"\d{4}-|\d{5}", one)), bool(re.search(r"\d{4}", one))) for one in stamps}) > 1
    orders: tuple[Literal["dmy", "mdy"], ...] = () if is_mixed else ("dmy", "mdy")
    for order in orders:
        # Only their order matters, so any zone will do where one is asked for.
        for zone in (None, "UTC"):
            with suppress(InputError):
                readings.append(read_dates(stamps, "", order=order, timezone=zone).moments.astype(np.int64))
                break
    if unclear := [row for rows in needed for row in rows if not readings or row not in stamped]:
        raise _no_order(answers, unclear[0])
    minutes = min(readings, key=lambda reading: int(np.ptp(reading))).tolist()
    times = list(zip(minutes, map(_within_the_minute, stamps), strict=True))
    # An export may cut the seconds off. Equal times then run the way that the table does, if it is sorted.
    steps = [(later > earlier) - (later < earlier) for earlier, later in pairwise(times)]
    of_row = dict(zip(stamped, times, strict=True))
    for rows in needed if {-1, 1} <= set(steps) else ():
        if len({of_row[row] for row in rows}) < len(rows):
            raise _no_order(answers, rows[0])
    way = -1 if sum(steps) < 0 else 1
    by_time = sorted(zip(times, (way * row for row in stamped), strict=True))
    return {abs(row): at for at, (_, row) in enumerate(by_time)}


def _are_swapped(stamps: Sequence[str]) -> bool:
    """Whether dates would lie closer together with day and month exchanged, as a program may have read them."""
    days = [re.match(r"([12]\d{3})-(0[1-9]|1[0-2])-(0[1-9]|1[0-2])", stamp) for stamp in stamps]
    if not all(days):
        return False
    parts = [tuple(map(int, day.groups())) for day in days if day]
    written = [date(year, month, day) for year, month, day in parts]
    swapped = [date(year, day, month) for year, month, day in parts]
    # If both give the same order, it does not matter.
    is_reordered = sorted(range(len(parts)), key=written.__getitem__) != sorted(
        range(len(parts)), key=swapped.__getitem__
    )
    return is_reordered and max(swapped) - min(swapped) < max(written) - min(written)


def _no_order(answers: Answers, row: int) -> InputError:
    problem = msg(
        "The time stamps do not show which answer of {name:q} is the later ({place}). Write them as in 2026-09-01 "
        "14:30 or, to go by the order of the rows, leave their column out with --ignore.",
        name=answers.people[row],
        place=answers.locate(row, None),
    )
    return InputError(problem, "ignore")


def _within_the_minute(stamp: str) -> float:
    """The seconds, or all of a stamp that is one number, such as Unix time."""
    found = _SECONDS.search(stamp) or re.fullmatch(r"(\d+(?:[.,]\d+)?)", stamp)
    return float(found[1].replace(",", ".")) if found else 0
