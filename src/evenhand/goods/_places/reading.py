"""From answers in any shape to a `Ranking`: each person once, and only places that exist."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from evenhand.errors import InputError, suggestion
from evenhand.goods._instance import in_order
from evenhand.goods._pairs import Pairs
from evenhand.goods._places.answers import Answers, Choice, from_data, is_no_place
from evenhand.goods._places.preflib import from_preflib
from evenhand.goods._places.ranking import Ranking
from evenhand.goods._places.respondents import respondents
from evenhand.goods._places.shapes import from_grid
from evenhand.goods._reading.constraints import Reader
from evenhand.goods._reading.identities import check_identities, check_no_namesakes
from evenhand.goods._reading.layout import check_no_footnote, check_no_sections
from evenhand.goods._reading.limits import constrain
from evenhand.goods._reading.names import Names, is_run_together, misspelt
from evenhand.goods._reading.orientation import check_keys_are_people
from evenhand.goods._reading.problem import with_keys
from evenhand.goods._reading.ranks import is_preflib
from evenhand.goods._reading.table import layout_of
from evenhand.goods._reading.values import Values, check_size
from evenhand.goods._reading.withdrawn import check_none_withdrawn
from evenhand.i18n import msg
from evenhand.options import READING, several
from evenhand.tables import (
    Grid,
    clean_value,
    fold,
    fold_label,
    is_table,
    json_or_source,
    read_people,
    rereadable,
    twins,
    with_columns,
)

_MOST_WITH_ANYWHERE = 2_000_000
# A scale from 1 to 5 is usual even for three places.
_ALWAYS_A_RANK = 5
# So many people seldom all have two places side by side.
_NO_CHANCE = 5
_AS_ANOTHER = re.compile(r"(the )?same( as .*)?|ditto|(as|see) above|(.* )?ayni(si)?")


def read_ranking(source: Any, given: dict[str, Any]) -> Ranking:
    seats = given.get("seats")
    if isinstance(seats, str | Path) and (str(seats) == "-" or (os.path.exists(seats) and not os.path.isfile(seats))):  # noqa: PTH110, PTH113
        # It is read for the places and again for their seats, which a pipe cannot be.
        with rereadable(seats) as (copy, *_):
            return _read_ranking(source, given | {"seats": seats if os.path.isdir(seats) else copy})  # noqa: PTH112
    return _read_ranking(source, given)


def _read_ranking(source: Any, given: dict[str, Any]) -> Ranking:
    grades = [grade.strip() for text in several(given.get("grades")) for grade in text.split(",")]
    data = json_or_source(source, given.get("encoding"), "choices")
    if data is not source:
        check_keys_are_people(data, key="choices")
    if isinstance(data, Mapping) and isinstance(data.get("choices"), Mapping):
        given, data = with_keys(data, given, "choices"), data["choices"]
        if "entitlements" in given:
            raise InputError(msg("Ranks cannot be weighed by entitlements. Leave them out, or use evenhand divide."))
    if isinstance(data, Mapping) and "valuations" in data:
        raise InputError(msg("These are values, where more is better, and not ranks. Use evenhand divide."))
    layout = layout_of(data, given)
    if is_preflib(data):
        answers = from_preflib(data, given.get("encoding"))
    elif is_table(data):
        grid = read_people(data, ranks=True, insist=given.get("insist", False), **layout, **READING.among(given))
        check_no_footnote(grid)
        check_no_sections(grid)
        read = partial(from_grid, grid, grades, long="long" in layout, sure_of_rows=bool(layout.keys() - {"ignore"}))
        answers = read()
        listed = _listed(answers, given) or ()
        if odd := {fold(name) for name in listed if is_no_place(name)}:
            answers = read(listed=odd)
        if answers.places is None and not given.get("insist"):
            _check_zero_kept(listed, grid, answers)
        check_identities(grid)
        check_no_namesakes(grid, answers.unread, long=answers.long)
        check_none_withdrawn(with_columns(grid, [0, *answers.unread]), "choices", frozenset())
    else:
        answers = from_data(data, grades)
    people, owners = respondents(answers, given.get("repeats"))
    if not answers.choices:
        raise InputError(msg("Nobody chose a place. Give each person's choices beside their name."))
    _check_zeros(answers)
    places, known = _places(answers, given)
    check_size(len(people), len(places), sparse=True)
    ranks = _ranks(answers, owners, places, known, given.get("repeats"))
    stated = int(ranks.values.max(initial=1))
    last_chosen = len(answers.grades) - 1 if answers.refusal else stated
    anywhere = given.get("anywhere", False)
    numbers = ranks.values + anywhere * (ranks.values > last_chosen)
    worst = max(stated, last_chosen) + anywhere
    values = Values(
        people, places, replace(ranks, values=worst + 1 - numbers), 1, tuple(answers.notes), not known.closed
    )
    instance = constrain(values, given, choosing=True)
    for row, name in answers.conflicts:
        for place in known.positions[name] if owners[row] >= 0 else ():
            instance.barred[owners[row], place] = True
    if anywhere:
        if instance.barred.size > _MOST_WITH_ANYWHERE:
            raise InputError(
                msg("--anywhere works for at most {n} pairs of person and place.", n=_MOST_WITH_ANYWHERE), "anywhere"
            )
        instance = instance.with_values(Pairs.of(np.where(instance.values, instance.values, worst - last_chosen)))
    return Ranking(instance=instance, worst=worst, last_chosen=last_chosen, anywhere=anywhere, grades=answers.grades)


def _check_zeros(answers: Answers) -> None:
    """A 0 is "not chosen" where the ranks plainly start at 1, and otherwise it may be the best."""
    if not (zeros := [choice for choice in answers.choices if not choice.rank]):
        return
    counts = Counter(fold(answers.people[choice.row]) for choice in zeros)
    ranking = {fold(answers.people[choice.row]) for choice in answers.choices if choice.rank}
    first = {fold(answers.people[choice.row]) for choice in answers.choices if choice.rank == 1}
    if not first or first != ranking or (counts.keys() >= ranking and set(counts.values()) == {1}):
        raise InputError(
            msg(
                "A rank is 0 ({place}), which may mean the best or not chosen. Count ranks from 1, and leave a cell "
                "empty where a place is not chosen. If these are points, use evenhand divide.",
                place=answers.locate(zeros[0].row, zeros[0].column),
            )
        )
    answers.choices = [choice for choice in answers.choices if choice.rank]
    answers.notes.append(msg("A 0 was read as “not chosen”."))


class _Known:
    """The places that each written name stands for. A cell such as “Robots, Graphics” may hold a tie."""

    def __init__(self, *, closed: bool) -> None:
        self.closed = closed
        self.positions: dict[str, list[int]] = {}


def _listed(answers: Answers, given: Mapping[str, Any]) -> Sequence[str] | None:
    """Every place, where the answers or the table of seats list them."""
    if answers.places is not None:
        return answers.places
    written = dict.fromkeys([*(choice.place for choice in answers.choices), *(name for _, name in answers.conflicts)])
    reader = Reader(Names([], "person"), Names(list(written), "good"), given=given)
    return reader.listed_goods(given.get("seats"), "seats")


def _places(answers: Answers, given: Mapping[str, Any]) -> tuple[tuple[str, ...], _Known]:
    written = Counter([*(choice.place for choice in answers.choices), *(name for _, name in answers.conflicts)])
    spellings = {fold_label(name): name for name in sorted(written, key=lambda name: (written[name], name))}
    listed = _listed(answers, given)
    known = _Known(closed=listed is not None)
    if listed is None:
        alone = [name for name in spellings.values() if not all(fold_label(part) in spellings for part in _parts(name))]
        listed = in_order(map(clean_value, alone))
        _check_not_lists(listed, ticked=answers.ticked)
        if answers.at_commas:
            _check_not_halves(answers.choices, written)
        _check_columns_agree(answers.choices)
        _check_no_lost_zero(listed)
        _check_no_reference(listed)
        answers.notes.append(msg("No list of places was given, so they are those that people name."))
    names = Names(listed, "good")
    by_value = {fold_label(name): at for at, name in enumerate(listed)}

    def position(name: str) -> int | None:
        found = names.get(names.numbered(name))
        return by_value.get(fold_label(name)) if found is None else found

    for name in written:
        found = [position(name)] if position(name) is not None else list(map(position, _parts(name)))
        if None in found and all(choice.place != name for choice in answers.choices):
            found = []
        elif None in found:
            raise _no_such_place(answers, name, listed)
        known.positions[name] = [at for at in found if at is not None]
    if not known.closed:
        _check_spellings(answers, written)
    return tuple(listed), known


def _parts(name: str) -> list[str]:
    parts = [part.strip() for part in re.split("[,;|=]| (?:or|veya|ya da) ", name) if part.strip()]
    return parts if len(parts) > 1 else [""]


def _check_not_lists(names: Sequence[str], *, ticked: bool) -> None:
    """“Mon, Tue” and “Mon, Wed” are lists of places, but “Mon, 9:00” and “Mon, 10:00” are two places."""
    parts = Counter(part for name in names for part in {name, *_parts(name)} if part)
    # In a column of choices, only a part that somebody chose alone shows a tie.
    alone = set(names)
    shared = {part for part, count in parts.items() if count > 1 and (ticked or part in alone)}
    whole = {name for name in names if "." not in name}
    if unclear := [name for name in names if shared.intersection(_parts(name)) or is_run_together(name, whole)]:
        problem = msg("{name:q} may be one place or several. List the places in a table for --seats.", name=unclear[0])
        raise InputError(problem, "seats")


def _check_not_halves(choices: Sequence[Choice], written: Mapping[str, int]) -> None:
    """“Art” that is always just before “Craft”, high in some lists and low in others, is the place “Art, Craft”."""
    ranks = defaultdict[tuple[str, str], list[int]](list)
    for one, other in pairwise(choices):
        if one.row == other.row:
            ranks[one.place, other.place].append(one.rank)
    for (first, second), found in ranks.items():
        if written[first] == written[second] == len(found) >= _NO_CHANCE and len(set(found)) > 1:
            problem = msg(
                "{name:q} may be one place or two. If it is one, put semicolons between the places. If not, list them "
                "in a table for --seats.",
                name=f"{first}, {second}",
            )
            raise InputError(problem, "seats")


def _check_columns_agree(choices: Sequence[Choice]) -> None:
    """Programs type each column apart, so one place may be 2 as a first choice, and 02 as a second."""
    columns = defaultdict[int | None, set[str]](set)
    for choice in choices:
        columns[choice.column].add(choice.place)
    for one, other in twins(list(columns.values())):
        problem = msg(
            "{name:q} and {other:q} may be one place. Spell it one way or, if they are two, list the places in a table "
            "for --seats.",
            name=one,
            other=other,
        )
        raise InputError(problem, "seats")


def _check_no_lost_zero(names: Sequence[str]) -> None:
    """A spreadsheet takes project 1.10 for the number 1.1, and so for the first project."""
    for part in (found[1] for name in names if (found := re.fullmatch(r"(\d+[.,])11", name))):
        if {f"{part}1", f"{part}9"} <= set(names) and f"{part}10" not in names:
            problem = msg(
                "Nobody chose {lost:q}, so a spreadsheet may have turned it into {name:q}. Type the places as text "
                "or, if they are right, list them in a table for --seats.",
                lost=f"{part}10",
                name=f"{part}1",
            )
            raise InputError(problem, "seats")


def _check_zero_kept(listed: Sequence[str], grid: Grid, answers: Answers) -> None:
    """The same, where the seats list both projects. It was no number if it is in a list, or a workbook's text."""
    unchosen = set(listed).difference(choice.place for choice in answers.choices)
    for lost in sorted(name for name in unchosen if re.fullmatch(r"\d+[.,]\d*[1-9]0+", name)):
        name = lost.rstrip("0")
        is_text = grid.origin.from_spreadsheet and grid.origin.written([name])
        if name in listed and not is_text and any(name in cells for cells in grid.rows):
            problem = msg(
                "Nobody chose {lost:q}, so a spreadsheet may have turned it into {name:q}. Type the places as text "
                "or, if they are right, add --insist.",
                lost=lost,
                name=name,
            )
            raise InputError(problem, "insist")


def _check_no_reference(names: Sequence[str]) -> None:
    if pointing := next((name for name in names if _AS_ANOTHER.fullmatch(fold(name))), None):
        problem = msg(
            "{name:q} would be a place. Write out the places that it stands for or, if it is one, list the places in a "
            "table for --seats.",
            name=pointing,
        )
        raise InputError(problem, "seats")


def _no_such_place(answers: Answers, name: str, places: Sequence[str]) -> InputError:
    first = next(choice for choice in answers.choices if choice.place == name)
    return InputError(
        msg(
            "{person:q} chose {name:q} ({place}), which is not among the places in --seats. {advice} "
            "If it does not run, list it there with 0 seats.",
            person=answers.people[first.row],
            name=name,
            place=answers.locate(first.row, first.column),
            advice=suggestion(name, places),
        ),
        "seats",
    )


def _check_spellings(answers: Answers, written: Mapping[str, int]) -> None:
    """Without a list of places, a slip of the finger would make a new one, with a seat of its own."""
    folded = {name: fold(name) for name in written}
    by_stem: dict[str, list[str]] = {}
    for name, text in folded.items():
        for shorter in {text, *(text[:at] + text[at + 1 :] for at in range(min(len(text), 200)))}:
            by_stem.setdefault(shorter, []).append(name)
    for rare, *others in (sorted(names, key=written.__getitem__) for names in by_stem.values()):
        if others and written[rare] == 1 and misspelt(folded[rare], folded[others[-1]]):
            first = next((choice for choice in answers.choices if choice.place == rare), None)
            if first and not any(
                choice.place == others[-1] and answers.people[choice.row] == answers.people[first.row]
                for choice in answers.choices
            ):
                raise InputError(
                    msg(
                        "{name:q} ({place}) and {other:q} may be one place, misspelt. Correct that or, if they are "
                        "two, list the places in a table for --seats.",
                        name=rare,
                        place=answers.locate(first.row, first.column),
                        other=others[-1],
                    ),
                    "seats",
                )


def _ranks(answers: Answers, owners: Sequence[int], places: Sequence[str], known: _Known, repeats: str | None) -> Pairs:
    ranks: dict[int, int] = {}
    doubled: dict[str, None] = {}
    width, highest = len(places), max(len(places), len(answers.grades), _ALWAYS_A_RANK)
    for choice in answers.choices:
        if choice.rank > highest and (answers.long or answers.places):
            raise _no_rank(answers, choice, width)
        for place in known.positions[choice.place]:
            key = owners[choice.row] * width + place
            if key not in ranks:
                ranks[key] = choice.rank
                continue
            doubled[answers.people[choice.row]] = None
            if not answers.long:
                ranks[key] = min(ranks[key], choice.rank)
            elif repeats == "last":
                ranks[key] = choice.rank
            elif not repeats and ranks[key] != choice.rank:
                raise InputError(
                    msg(
                        "{person:q} ranks {name:q} a second time ({place}). Keep the last row with --repeats last, "
                        "or the first.",
                        person=answers.people[choice.row],
                        name=choice.place,
                        place=answers.locate(choice.row, None),
                    ),
                    "repeats",
                )
    if doubled:
        answers.notes.append(msg("{names:q} named a place more than once. It counts once.", names=list(doubled)))
    keys = np.array(sorted(ranks), dtype=np.int64)
    return Pairs.keyed((max(owners) + 1, width), keys, np.array([ranks[key] for key in keys.tolist()], dtype=np.int64))


def _no_rank(answers: Answers, choice: Choice, places: int) -> InputError:
    return InputError(
        msg(
            "{rank} is no rank among {n} places ({place}). If these are points, where more is better, use "
            "evenhand divide.",
            rank=choice.rank,
            n=places,
            place=answers.locate(choice.row, choice.column),
        )
    )
