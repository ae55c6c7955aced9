"""What people answered, before it is checked against the places."""

import re
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evenhand.errors import InputError, suggestion
from evenhand.goods._reading.ranks import rank_in
from evenhand.goods._reading.values import is_list
from evenhand.i18n import Message, msg
from evenhand.tables import fold, fold_value, heading_words, is_number, looks_missing, numbered, parse_numbers

#: A cell that says "no choice".
NOTHING = frozenset(("", "-", "–", "—", "n/a", "na", "none", "nan", "null", "no preference", "no choice", "yok", "boş"))
#: Where a place is asked for, these name none. Among grades some of them would be a grade.
_NO_PLACE = re.compile(
    r"any( ?(one|thing|where|place|course|other|of (them|these|the above)))?( (is fine|is ok|will do))?|either|whatever"
    r"|(i )?(don ?t|do not) (mind|care|know|want (one|any|another))|(it )?(doesn ?t|does not) matter"
    r"|not (sure|bothered|fussed|interested|applicable|answered|selected)|undecided|unsure|tb[acd]|n a"
    r"|absent|not returned|no form|gelmedi|devamsiz"
    r"|nothing( else)?|none( of (them|these|the above))?"
    r"|no (\w+ )?(preferences?|pref|choices?|answer|response|opinion)|no (idea|others?|thanks)"
    r"|(please )?(select|choose)( (one|an option|an item))?"
    r"|fark ?etmez|fark ?etmiyor|herhangi ?biri?|hepsi olur|hiç ?biri|istemiyorum|istemem|bilmiyorum|kararsiz(im)?"
    r"|((başka|ikinci|üçüncü) )?(tercih|seçim|fikr)(im)? yok|yok|yoktur|boş|(lütfen )?seçin(iz)?|seçilmedi"
    r"|tercih (etmiyorum|yapmadim|yapmiyorum)"
)
_USUAL_GRADES = (
    ("eager", "strong yes"),
    ("yes", "y", "willing", "want", "preferred", "evet", "e", "isterim", "true", "doğru"),
    ("maybe", "m", "if need be", "if needed", "in a pinch", "ok", "belki", "olabilir", "gerekirse"),
    ("no", "n", "not willing", "hayir", "h", "istemem", "false", "yanliş"),
)
_REFUSALS = _USUAL_GRADES[-1]
_NEVER = ("conflict", "coi", "conflict of interest", "never", "çakişma", "çikar çatişmasi", "asla")


class Choice(NamedTuple):
    """A place as it was written, its rank, and the row and column where it stands."""

    place: str
    rank: int
    row: int
    column: int | None = None


@dataclass
class Answers:
    #: One for each row, so a name may come twice.
    people: list[str]
    choices: list[Choice]
    locate: Callable[[int, int | None], Message]
    #: Every place, where the source lists them. Otherwise they are those that somebody names.
    places: Sequence[str] | None = None
    #: The name of each rank, where people gave grades. The rank that means "no", if any, is the last.
    grades: tuple[str, ...] = ()
    refusal: bool = False
    #: Pairs of row and place that are ruled out.
    conflicts: list[tuple[int, str]] = field(default_factory=list)
    #: Whether a person has a row for each choice.
    long: bool = False
    #: Whether a cell may list the boxes that were ticked, with commas.
    ticked: bool = False
    #: Whether lists in order were parted at their commas.
    at_commas: bool = False
    #: When each row was sent, where the source says.
    stamps: Sequence[str] = ()
    #: The columns that hold no choices.
    unread: Sequence[int] = ()
    notes: list[Message] = field(default_factory=list)


def is_no_place(text: str, listed: Set[str] = frozenset()) -> bool:
    """Whether an answer is such as “Don't mind”, or what a form's list shows until something is chosen."""
    folded = fold(text)
    return folded not in listed and (
        folded in NOTHING
        or looks_missing(text)
        or not folded.strip("-?./ ")
        or bool(_NO_PLACE.fullmatch(heading_words(folded)))
    )


def _grade(text: str) -> str:
    """A grade as it is compared. 7.0 is 7, but signs count: A+ is not A, and -1 is not 1."""
    folded = fold_value(text)
    if is_number(folded):
        return str(parse_numbers([folded], usual="point")[0])
    words = heading_words(text)
    return words + re.sub(r".*[^ +-]| ", "", folded) if words else folded


class Scale:
    """What the cells of one table mean: ranks, or grades such as yes, maybe and no."""

    def __init__(self, cells: set[str], grades: Sequence[str]) -> None:
        texts = {cell: _grade(cell) if grades else heading_words(cell) for cell in cells}
        used = set(texts.values())
        levels: list[tuple[str, ...]] = [(_grade(grade),) for grade in grades]
        if not grades and used & {word for words in _USUAL_GRADES for word in words}:
            # A grade in the middle keeps its rank even if nobody gave it.
            levels = list(_USUAL_GRADES[0 if used.intersection(_USUAL_GRADES[0]) else 1 :])
        ranks = {word: rank for rank, words in enumerate(levels, 1) for word in words}
        spellings = {ranks[words]: cell for cell, words in sorted(texts.items()) if words in ranks}
        self.grades = tuple(grades or (spellings.get(rank, words[0]) for rank, words in enumerate(levels, 1)))
        self.refusal = bool(levels) and levels[-1][0] in _REFUSALS
        self.conflicts = {cell for cell, words in texts.items() if words in _NEVER and words not in ranks}
        self._ranks = {cell: ranks.get(words) if levels else rank_in(cell) for cell, words in texts.items()}

    def knows(self, cell: str) -> bool:
        return self._ranks[cell] is not None or cell in self.conflicts or fold(cell) in NOTHING

    def add(self, answers: Answers, place: str, cell: str, row: int, column: int | None) -> None:
        if (rank := self._ranks[cell]) is not None:
            answers.choices.append(Choice(place, rank, row, column))
        elif cell in self.conflicts:
            answers.conflicts.append((row, place))
        elif not self.knows(cell):
            facts = {"value": cell[:60], "place": answers.locate(row, column)}
            if self.grades:
                problem = msg(
                    "{value:q} is not one of the grades ({place}). {advice} For grades of your own, list them best "
                    "first with --grades.",
                    advice=suggestion(cell, self.grades),
                    **facts,
                )
                raise InputError(problem, "grades")
            problem = msg(
                "{value:q} is not a rank such as 1 or 2 ({place}). List grades best first with --grades, or leave a "
                "column out with --ignore.",
                **facts,
            )
            raise InputError(problem, "grades")


def from_data(data: Any, grades: Sequence[str]) -> Answers:
    """For each person: a list of places, best first, with a list for a tie; or a mapping from places to ranks."""
    if not isinstance(data, Mapping) and not is_list(data):
        raise _wrong_shape()
    rows = list(data.values() if isinstance(data, Mapping) else data)
    people = list(map(str, data)) if isinstance(data, Mapping) else numbered("P", len(rows))
    cells = {_text(cell) for row in rows if isinstance(row, Mapping) for cell in row.values()}
    scale = Scale(cells, grades)

    def locate(row: int, _: int | None) -> Message:
        return msg("the choices of {name:q}", name=people[row])

    answers = Answers(people, [], locate, grades=scale.grades, refusal=scale.refusal)
    for row, listed in enumerate(rows):
        if isinstance(listed, Mapping):
            for place, cell in listed.items():
                scale.add(answers, str(place), _text(cell), row, None)
        elif is_list(listed):
            for rank, tied in enumerate(listed, 1):
                for place in tied if is_list(tied) or isinstance(tied, set | frozenset) else [tied]:
                    if is_no_place(_text(place)):
                        continue
                    if not isinstance(place, str) and not isinstance(data, Mapping):
                        raise InputError(
                            msg("Rows of bare numbers may be ranks or places. Give a mapping from people to either.")
                        )
                    answers.choices.append(Choice(str(place), rank, row))
        else:
            raise _wrong_shape()
    return answers


def _text(cell: object) -> str:
    """A frame has several ways to say that a cell is empty."""
    return "" if not isinstance(cell, str) and str(cell) in ("None", "nan", "<NA>", "NaT") else str(cell)


def _wrong_shape() -> InputError:
    return InputError(msg("Give each person a list of places, best first, or a mapping from places to ranks."))
