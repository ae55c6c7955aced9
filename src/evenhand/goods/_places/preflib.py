"""PrefLib's files of orders (.soc, .soi, .toc, .toi) and of categories (.cat)."""

import os
import re
from pathlib import Path

from evenhand.errors import InputError
from evenhand.goods._places.answers import Answers, Choice, Scale
from evenhand.goods._reading.names import distinct
from evenhand.goods._reading.values import check_size
from evenhand.i18n import Message, msg
from evenhand.tables import numbered, read_text

_FACT = re.compile(r"#\s*(?P<key>[A-Z ]+?)\s*(?P<number>\d+)?\s*:\s*(?P<text>.*)")
_TIE = r"\d{1,9}|\{[\d,]*\}"
_ORDER = re.compile(rf"(?P<count>\d{{1,9}}):(?P<order>(?:{_TIE})(?:,(?:{_TIE}))*)?")


def from_preflib(path: str | os.PathLike[str], encoding: str | None) -> Answers:
    """Each line is a count of people and their order. They have no names, so they are P1, P2 and so on."""
    lines = [line.strip() for line in read_text(path, encoding=encoding).split("\n")]
    facts = [found for line in lines if (found := _FACT.fullmatch(line))]
    names, categories = (
        {int(fact["number"]): fact["text"] for fact in facts if fact["key"] == key and fact["number"]}
        for key in ("ALTERNATIVE NAME", "CATEGORY NAME")
    )
    sources: list[int] = []

    def line_at(number: int) -> Message:
        return msg("line {line:d} of {path:q}", line=number, path=Path(path).name)

    answers = Answers([], [], lambda row, _: line_at(sources[row]))
    for number, line in enumerate(lines, 1):
        if not line or line.startswith("#"):
            continue
        parts = _ORDER.fullmatch("".join(line.split()))
        ties = [re.findall(r"\d+", tie) for tie in re.findall(_TIE, parts["order"] or "")] if parts else []
        if not parts or any(len(digits) > 9 or int(digits) not in names for tie in ties for digits in tie):
            raise InputError(
                msg(
                    "This is not a PrefLib order of the alternatives that the file names ({place}). "
                    "One looks like “2: 3,{{1,4}},2”.",
                    place=line_at(number),
                )
            )
        rows = range(len(sources), len(sources) + int(parts["count"]))
        check_size(max(rows.stop, 1), max(len(names), 1))
        sources += [number] * len(rows)
        ranks = [(names[int(digits)], rank) for rank, tie in enumerate(ties, 1) for digits in tie]
        answers.choices += [Choice(place, rank, row) for row in rows for place, rank in ranks]
    for fact in facts:
        if fact["key"] == "NUMBER VOTERS" and fact["text"] != str(len(sources)):
            raise InputError(
                msg(
                    "{path:q} says that it has {stated} voters, and it lists {n}. It may have been cut short.",
                    path=Path(path).name,
                    stated=fact["text"],
                    n=len(sources),
                )
            )
    answers.people = numbered("P", len(sources))
    answers.places = distinct(list(names.values()), lambda at: msg("entry {number:d}", number=at + 1))
    scale = Scale(set(categories.values()), [categories[number] for number in sorted(categories)])
    answers.grades, answers.refusal = scale.grades, scale.refusal
    return answers
