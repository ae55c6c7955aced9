"""Entering values in turns, on one device. Whoever saw the others' values first could shade their own.

A finished turn stays in the form as hidden fields, and is never drawn again.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables import clean, fold, is_number, parse_numbers
from evenhand.web._sheet import LABELS
from evenhand.web._visit import Context, Visit
from evenhand.web.pages._fields import field_name, given, labelled
from evenhand.web.pages._results import MOST_TABS, worked_out
from evenhand.web.pages.sharing import CANNOT, DIVIDING, RENTING, SETTLING, WORKING

_JOBS = {"estate": SETTLING, "goods": DIVIDING, "rent": RENTING, "chores": WORKING}
_MOST_THINGS = 200
_SEALED = "sealed"


def page(visit: Visit) -> Context:
    what = visit.text("what") if visit.text("what") in _JOBS else "estate"
    visit.fill({"what": what})
    job = _JOBS[what]
    labels = labelled(visit, [*job.main, *job.more])
    people, things = _lines(visit, "people"), _lines(visit, "things")
    # An answer belongs to its question, so that a change to the lists keeps the others and misplaces none.
    seals = {person: [field_name(_SEALED, what, person, thing) for thing in things] for person in people}

    def waiting() -> list[str]:
        return [person for person in people if not things or not all(map(visit.text, seals[person]))]

    turn = visit.text("turn") if visit.text("turn") in people and visit.action != "leave" else ""
    finished = not turn and bool(people) and not waiting()
    if visit.action == "run" and turn:
        with visit.attempt("answer"):
            visit.fill(dict(zip(seals[turn], _answers(visit, things, chores=what == "chores"), strict=True)))
            turn = ""
    elif visit.action in ("run", "again"):
        for name, names, least, most in (("people", people, 2, MOST_TABS), ("things", things, 1, _MOST_THINGS)):
            with visit.attempt(name):
                _check_names(names, least, most)
        # Terms are agreed beforehand, so a slip in them should not wait until everybody has answered.
        given(visit, [*job.main, *job.more])
        if not visit.errors:
            turn = visit.argument if visit.argument in people else next(iter(waiting()), "")
    if turn != visit.text("turn"):
        visit.fill({"turn": turn, "answer": []})

    def work() -> Any:
        values = {
            person: {thing: _unsealed(visit, seal) for thing, seal in zip(things, seals[person], strict=True)}
            for person in people
        }
        return job.of(values, visit)

    return {
        "labels": {**LABELS, **labels},
        "main": job.main,
        "more": job.more,
        "names": people,
        "things": things,
        "turn": turn,
        "waiting": waiting(),
        "sealed": [name for name in visit.fields if name.startswith(_SEALED)],
        **(worked_out(visit, work) if finished and not turn else {"report": None}),
    }


def _lines(visit: Visit, name: str) -> list[str]:
    return list(filter(None, map(clean, visit.text(name).splitlines())))[: _MOST_THINGS + 1]


def _check_names(names: Sequence[str], least: int, most: int) -> None:
    if not least <= len(names) <= most:
        raise InputError(msg("Write from {least} to {most} names, each on its own line.", least=least, most=most))
    folded = list(map(fold, names))
    for at, name in enumerate(names):
        if folded[at] in folded[:at]:
            raise InputError(msg("{name:q} is there twice. Change one of them.", name=name))


def _answers(visit: Visit, things: Sequence[str], *, chores: bool) -> list[str]:
    """One person's values, checked while they are still at the screen, and written so as to have one reading."""
    texts = [*visit.texts("answer"), *[""] * len(things)][: len(things)]
    cannot = [chores and fold(text) == CANNOT for text in texts]

    def locate(position: int) -> Message:
        return msg("{name:q}", name=things[position])

    texts = ["0" if no else text for text, no in zip(texts, cannot, strict=True)]
    for at, text in enumerate(texts):
        if not is_number(text) or re.search("[-−(]", text):
            raise InputError(msg("Write 0 or more for {name:q}.", name=things[at]), f"answer-{at}")
    mark: Any = visit.choice("decimal", ("point", "comma")) if visit.text("decimal") else None
    numbers = parse_numbers(texts, locate, decimal=mark)
    # The next person's numbers say nothing of this one's decimal mark.
    visit.fill({"decimal": ""})
    return [CANNOT if no else str(number) for number, no in zip(numbers, cannot, strict=True)]


def _unsealed(visit: Visit, seal: str) -> Fraction | None:
    return None if visit.text(seal) == CANNOT else visit.number(seal)
