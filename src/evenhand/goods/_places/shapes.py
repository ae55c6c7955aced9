"""The shapes in which choices are collected: columns of choices, a grid of ranks or grades, and a long table."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from itertools import chain, combinations, count

from evenhand.errors import InputError
from evenhand.goods._places.answers import NOTHING, Answers, Choice, Scale, is_no_place
from evenhand.goods._reading.names import distinct, listed_in
from evenhand.goods._reading.orientation import check_orientation, check_people_first
from evenhand.goods._reading.ranks import POINTS, RANK_HEADING, TOP_FEW, choice_number, place_named
from evenhand.i18n import Message, msg
from evenhand.tables import (
    Grid,
    are_ranks,
    day_number,
    fold,
    heading_words,
    is_number,
    names_a_good,
    puts_the_best_last,
)

_ANSWER = re.compile(r"choice|preference|priority|bid|grade|answer|response|tercih|öncelik|yanit|cevap")
_PLACE = re.compile(
    r"(place|good|item|course|section|project|paper|submission|topic|group|tutorial|slot|ders|proje|konu|yer|bildiri)"
    r"( \w+)?"
)
_REMARK = re.compile(r"\b(why|reasons?|comments?|explain|notes?|remarks?|neden\w*|açiklama\w*|yorum\w*)\b")
_ABOUT_THE_PERSON = re.compile(r"year( of study)?|class|form|grade|age|gpa|level|semester|sinif|yil|yaş|dönem|ortalama")
_LIST = re.compile(r"\b(rank\w*|order|choices|preferences|sira\w*|tercihler\w*|(best|favou?rite) first)\b")
_TICKS = re.compile(r"\b(any|all that|can|could|availab\w+|free|tick|check|herhangi|uygun\w*|müsait\w*|işaretle\w*)\b")
_TOP = re.compile(r"(top|main|preferred) (choice|pick|option)|favou?rite( choice)?|((asil|ana) )?tercih")
_BACKUP = re.compile(r"(back ?up|reserve|fall ?back|alternat(iv)?e)( choice| pick| option)?|yedek( tercih)?")
_A_CHOICE = re.compile(r"(\w+ )?(choice|back ?up|reserve|alternative|fallback|yedek|tercih)( \w+)?")
_NEXT = re.compile(r"\b(second|third|2nd|3rd|next|ikincisi|üçüncüsü)$")
_LONGEST_SCALE = 10
# In a few short lists, many ties come by chance.
_FEWEST_RATINGS = 12
# So does one order among a few rankings.
_FEWEST_AGREEMENTS = 10


def from_grid(
    grid: Grid, grades: Sequence[str], *, long: bool, sure_of_rows: bool, listed: Set[str] = frozenset()
) -> Answers:
    """The first column names the people. A name that is ``listed`` is a place, even if it is such as “NA”."""
    if len(grid.header) < 2 or choice_number(grid.header[0]) is not None:
        raise _no_names()
    for question in () if grades else (*grid.origin.titles, grid.header[0]):
        _check_best_first(question)
    if not sure_of_rows and _PLACE.fullmatch(corner := heading_words(grid.header[0])) and names_a_good(corner):
        _check_no_tally(grid)
    columns = {at: {cells[at] for cells in grid.rows} for at in range(1, len(grid.header))}
    ranked = [at for at, cells in columns.items() if all(map(Scale(cells, grades).knows, cells))]
    numbers = _top_and_backup(grid) or _choice_numbers(grid, list(columns), loosely=False)
    # A teacher may rank the grades K, 1st and 2nd.
    has_others = any(any(cells) for at, cells in columns.items() if at not in numbers)
    if numbers and has_others and are_ranks([cells[at] for cells in grid.rows] for at in columns):
        numbers = {at: rank for at, rank in numbers.items() if " " in heading_words(grid.header[at])}
    if not long and numbers:
        return _from_choices(grid, numbers, listed)
    if long or _is_long(grid, ranked):
        return _from_long(grid, ranked, grades, listed)
    if not any(columns[at] - {""} for at in ranked):
        asked = [at for at in columns if not _REMARK.search(heading_words(grid.header[at]))]
        if len(columns) == 1 or len(asked) == 1:
            return _from_lists(grid, (asked or [1])[0], listed)
        numbers = _choice_numbers(grid, list(columns), loosely=True)
        scale = Scale(set().union(*columns.values()), grades)
        repeating = any(len(set(cells[1:])) < len(cells[1:]) and all(cells[1:]) for cells in grid.rows[:50])
        if sorted(numbers.values()) == list(range(1, len(numbers) + 1)) and numbers and not (repeating or scale.grades):
            return _from_choices(grid, numbers, listed)
    if not sure_of_rows:
        check_orientation(grid)
    if not grades:
        _check_not_numbered_places(grid, columns)
    return _from_ranks(grid, columns, grades)


def _check_no_tally(grid: Grid) -> None:
    """Refuse a row for each place, with those who chose it under “1st choice”."""
    if any(choice_number(heading) for heading in grid.header[1:]) and any("," in "".join(row[1:]) for row in grid.rows):
        raise _no_names()


def _check_not_numbered_places(grid: Grid, columns: dict[int, set[str]]) -> None:
    """Under the headings 1, 2 and 3, a 4 is likelier a project than a rank."""
    numbers = sorted(_choice_numbers(grid, list(columns), loosely=True).values())
    if numbers != list(range(1, len(columns) + 1)):
        return
    past = [cell for cells in columns.values() for cell in cells if cell.isdecimal() and int(cell[:9]) > len(columns)]
    if past and all(len(set(filled := list(filter(None, cells[1:])))) == len(filled) for cells in grid.rows):
        problem = msg(
            "The table has {value:q} and only {n} columns, so its numbers may be places and not ranks. If they are, "
            "call the columns “Choice 1”, “Choice 2” and so on. If not, rank from 1 with no gaps.",
            value=max(past),
            n=len(columns),
        )
        raise InputError(problem)


def _no_names() -> InputError:
    return InputError(
        msg("The table needs a column of names, and the choices beside it. Add one, or name it with --person."),
        "person",
    )


def _answers(grid: Grid, used: Sequence[int], scale: Scale | None = None) -> Answers:
    answers = Answers([cells[0] for cells in grid.rows], [], grid.place, stamps=grid.stamps, notes=list(grid.notes))
    answers.unread = [at for at in range(1, len(grid.header)) if at not in used]
    if others := [grid.header[at] for at in answers.unread]:
        answers.notes.append(msg("Not read as choices: {names:q}.", names=others))
    if scale:
        answers.grades, answers.refusal = scale.grades, scale.refusal
    return answers


def _choice_numbers(grid: Grid, columns: Sequence[int], *, loosely: bool) -> dict[int, int]:
    numbers = {at: number for at in columns if (number := choice_number(grid.header[at], loosely=loosely))}
    plain = {at: number for at, number in numbers.items() if not _REMARK.search(heading_words(grid.header[at]))}
    # “Choice 3 (see notes)” is a choice, and “Choice 1 (reason)” beside “Choice 1” is not.
    asides = (at for at in numbers if not _REMARK.search(heading_words(grid.header[at].partition("(")[0])))
    return {at: numbers[at] for at in asides if at in plain or numbers[at] not in plain.values()}


def _top_and_backup(grid: Grid) -> dict[int, int]:
    """A top choice needs no number, and neither does a lone backup. Backup 1 is the second choice."""
    words = list(enumerate(map(heading_words, grid.header)))[1:]
    top = [at for at, text in words if _TOP.fullmatch(text)]
    backups = {
        at: 1 + int(re.sub(r"\D", "", text) or 1) for at, text in words if _BACKUP.fullmatch(text.strip(" 0123456789"))
    }
    return {top[0]: 1, **backups} if len(top) == 1 and backups and len(set(backups.values())) == len(backups) else {}


def _from_choices(grid: Grid, numbers: dict[int, int], listed: Set[str]) -> Answers:
    # A form may have a section for each year, of which a pupil fills in one.
    filled = (Counter(number for at, number in numbers.items() if cells[at]) for cells in grid.rows)
    repeated = (number for own in filled for number in own if own[number] > 1)
    if len(set(numbers.values())) < len(numbers) and (twice := min(repeated, default=0)):
        raise InputError(
            msg(
                "The columns {names:q} all ask for choice {n}. Leave out all but one with --ignore.",
                names=[grid.header[at] for at, number in numbers.items() if number == twice],
                n=twice,
            ),
            "ignore",
        )
    answers = _answers(grid, list(numbers))
    written = {cells[at] for cells in grid.rows for at in numbers}
    empty = {cell for cell in written if is_no_place(cell, listed)}
    # A formula shows an empty cell as 0, which is a place only among numbered ones.
    if not any(map(is_number, written - {"0"})):
        empty.add("0")
    answers.choices = [
        Choice(cells[at], rank, row, at)
        for row, cells in enumerate(grid.rows)
        for at, rank in numbers.items()
        if cells[at] not in empty
    ]
    _check_none_unread(grid, numbers, {choice.place for choice in answers.choices})
    return answers


def _check_none_unread(grid: Grid, numbers: dict[int, int], places: set[str]) -> None:
    """A column such as “Top choice” or “Backup” has no number, and the choices in it would be lost."""
    gap = max(numbers.values()) > len(set(numbers.values()))
    for at, heading in enumerate(grid.header):
        words = heading_words(heading)
        if not at or at in numbers or _REMARK.search(words) or _ABOUT_THE_PERSON.fullmatch(words):
            continue
        filled = [cells[at] for cells in grid.rows if cells[at]]
        naming = sum(cell in places and not is_number(cell) for cell in filled)
        if filled and (gap or _A_CHOICE.fullmatch(words) or _NEXT.search(words) or 5 * naming > len(filled)):
            problem = msg(
                "The column {name:q} may hold choices, but does not say which. Give it a heading such as “Choice "
                "{n:d}”, or leave it out with --ignore.",
                name=heading,
                n=next(number for number in count(1) if number not in numbers.values()),
            )
            raise InputError(problem, "ignore")


def _from_lists(grid: Grid, at: int, listed: Set[str]) -> Answers:
    """One cell holds them all, as a form's ranking question writes it: “Robots;Graphics;Compilers;”."""
    texts, words = [cells[at] for cells in grid.rows], heading_words(grid.header[at])
    _check_best_first(grid.header[at])
    parted = list(map(_parted, texts))
    lists = [[part.strip() for part in parts if not is_no_place(part, listed)] for parts in parted]
    ordered = bool(_LIST.search(words)) or any(">" in text or "→" in text for text in texts)
    if at_commas := ordered and not any(len(places) > 1 for places in lists):
        lists = [[part.strip() for place in places for part in place.split(",")] for places in lists]
        named = set(chain(*lists))
        lists = [[*places[:-1], *_last_two(places[-1], named)] if len(places) > 1 else places for places in lists]
    lists = list(map(_unnumbered, lists))
    if ordered and not at_commas:
        _check_parted_alike(grid, at, lists)
    is_unparted = max(map(len, lists)) == 1 and max(map(len, parted)) == 1
    if (
        ordered
        and is_unparted
        and any(re.search(r"[ /]|\d[-.]\d|^\d{6}", place) for places in lists for place in places)
    ):
        problem = msg(
            "Each cell of {name:q} would be one place, such as {value:q}. Put semicolons between the places or, if "
            "it is one, call the column “1st choice”.",
            name=grid.header[at],
            value=max(texts, key=len)[:60],
        )
        raise InputError(problem)
    answers = _answers(grid, [at])
    answers.at_commas = at_commas
    answers.ticked = not any(len(places) > 1 for places in lists)
    if not (ordered or _TICKS.search(words)):
        ordered = len({frozenset(places) for places in lists if places}) == 1
        typed = [list(map(str.strip, text.split(","))) for text in texts] if answers.ticked else lists
        # A form writes the boxes that were ticked in its own order, which is the same for everybody.
        pairs = Counter(pair for places in typed for pair in combinations(places[:_LONGEST_SCALE], 2))
        # One place may have a comma in its name.
        may_be_ranked = not answers.ticked or bool(TOP_FEW.search(words))
        by_chance = may_be_ranked and bool(pairs) and pairs.total() - len(pairs) < _FEWEST_AGREEMENTS
        if not ordered and (by_chance or any((second, first) in pairs for first, second in pairs if first != second)):
            problem = msg(
                "The column {name:q} does not say whether the places in a cell are in order. If the best is first, "
                "call it “ranking”. If they are equally good, call it “any of”.",
                name=grid.header[at],
            )
            raise InputError(problem)
    if not answers.ticked:
        answers.notes.append(
            msg("The places in a cell are taken to be in order, best first.")
            if ordered
            else msg("The places in a cell count as equally good. If they are in order, call the column “ranking”.")
        )
    answers.choices = [
        Choice(place, rank if ordered else 1, row, at)
        for row, places in enumerate(lists)
        for rank, place in enumerate(places, 1)
    ]
    return answers


def _check_parted_alike(grid: Grid, at: int, lists: Sequence[Sequence[str]]) -> None:
    """Beside semicolons a comma is a tie, but whoever typed only commas may have meant an order."""
    named = {fold(place) for places in lists if len(places) > 1 for place in places}
    for row, places in enumerate(lists):
        parts = list(map(fold, places[0].split(","))) if len(places) == 1 else []
        if len(parts) > 1 and fold(places[0]) not in named and not named.isdisjoint(parts):
            problem = msg(
                "Other rows part their places in another way, so those of {value:q} ({place}) could be in order or "
                "equally good. Put semicolons between places that are in order, and = between equal ones.",
                value=places[0][:60],
                place=grid.place(row, at),
            )
            raise InputError(problem)


def _last_two(text: str, named: set[str]) -> list[str]:
    """A list may end “Drama and Music”, unless that is one place."""
    parts = re.split(" (?:and|ve|&) ", text)
    return parts if named.issuperset(parts) else [text]


def _unnumbered(places: list[str]) -> list[str]:
    """Without the numbers of “2. Drama, 1. Art”, and in their order."""
    found = filter(None, (re.fullmatch(r"(\d{1,3}) ?[.):-] ?(\D.*)", place) for place in places))
    by_number = {int(parts[1]): parts[2] for parts in found}
    ranks = range(1, len(places) + 1)
    return [by_number[rank] for rank in ranks] if by_number.keys() == set(ranks) else places


def _parted(text: str) -> list[str]:
    return listed_in(text) or re.split("[-=]*>|[;|→]", text)


def _check_best_first(heading: str) -> None:
    if puts_the_best_last(heading):
        problem = msg(
            "{text:q} says that the best comes last, or has the highest number, and ranks start at the best. Turn the "
            "answers round, and reword the heading.",
            text=heading,
        )
        raise InputError(problem)


def _is_long(grid: Grid, ranked: Sequence[int]) -> bool:
    headings = [heading_words(heading) for heading in grid.header]
    if any(RANK_HEADING.fullmatch(headings[at]) for at in ranked):
        return True
    if len(headings) != 3 or not ranked:
        return False
    repeated = len({cells[0] for cells in grid.rows}) < len(grid.rows)
    named = any(_ANSWER.fullmatch(headings[at]) or POINTS.fullmatch(headings[at]) for at in ranked)
    return named or (repeated and len(ranked) == 1)


def _from_long(grid: Grid, ranked: Sequence[int], grades: Sequence[str], listed: Set[str]) -> Answers:
    headings = [heading_words(heading) for heading in grid.header]
    columns = range(1, len(headings))
    named = [[at for at in ranked if form.fullmatch(headings[at])] for form in (RANK_HEADING, _ANSWER)]
    answer = (named[0] or named[1] or ranked or columns)[-1]
    others = [at for at in columns if at != answer]
    places = others if len(others) == 1 else [at for at in others if _PLACE.fullmatch(headings[at])]
    # Supervisors rank students under “Name, Student, Rank”.
    if headings[0] != "name":
        check_people_first(grid)
    if len(places) != 1 or _PLACE.fullmatch(headings[0]):
        raise InputError(
            msg(
                "A table with a row for each choice needs the person, the place and the rank. Add --long, name the "
                "people's column with --person, and leave out any fourth column with --ignore."
            ),
            "long",
        )
    _check_not_points(grid.header[answer], headings[answer])
    _check_best_first("" if grades else grid.header[answer])
    scale = Scale({cells[answer] for cells in grid.rows}, grades)
    answers = _answers(grid, [answer, *places], scale)
    answers.long = True
    empty = {cell for cell in {cells[places[0]] for cells in grid.rows} if cell and is_no_place(cell, listed)}
    for row, cells in enumerate(grid.rows):
        if (cells[places[0]] or cells[answer]) and cells[places[0]] not in empty:
            if not cells[places[0]]:
                distinct([""], lambda _: grid.place(row))  # noqa: B023
            scale.add(answers, cells[places[0]], cells[answer], row, answer)
    if not RANK_HEADING.fullmatch(headings[answer]):
        _check_not_ratings(answers, {cells[answer] for cells in grid.rows})
    _check_no_dated_places(answers)
    return answers


def _check_no_dated_places(answers: Answers) -> None:
    """One person's answers are sent on one day. If one list has several, the days belong to the shifts."""
    lists = defaultdict[str, list[Choice]](list)
    for choice in answers.choices if any(answers.stamps) and ":" not in "".join(answers.stamps) else ():
        lists[answers.people[choice.row]].append(choice)
    for person, own in lists.items():
        # A second list repeats a rank or, among grades, a place.
        is_one = len({choice.place if answers.grades else choice.rank for choice in own}) == len(own)
        if is_one and len({answers.stamps[choice.row] for choice in own} - {""}) > 1:
            problem = msg(
                "The choices of {name:q} have different dates, which would not count. If they are part of the places, "
                "write each with its date, as in “9 Jan Early”. Then delete the column of dates, or add --ignore.",
                name=person,
            )
            raise InputError(problem, "ignore")


def _from_ranks(grid: Grid, columns: dict[int, set[str]], grades: Sequence[str]) -> Answers:
    places = {at: place for at in columns if (place := place_named(grid.header[at]))}
    # A form repeats one question before every bracket. “Art [Mon]” and “Drama [Tue]” are whole names.
    questions = {grid.header[at].partition("[")[0].strip() for at in places if "[" in grid.header[at]}
    are_names = len(questions) == len(places) or (len(questions) > 1 and all(map(_is_a_time, places.values())))
    if are_names and not any(_LIST.search(heading_words(text)) or "?" in text for text in questions):
        places = {}
    for at in () if grades else list(columns)[:_LONGEST_SCALE]:
        _check_best_first(grid.header[at])
    for at in places:
        if not _LIST.search(question := heading_words(grid.header[at].removesuffix(f"[{places[at]}]"))):
            _check_not_points(grid.header[at], question if any(map(str.isdigit, columns[at])) and not grades else "")
    called_ranks = len(places) > 1 and all(_LIST.search(heading_words(grid.header[at])) for at in places)
    if len(places) < 2:
        words = {at: heading_words(grid.header[at]) for at in columns}
        remarks = {at for at in columns if _REMARK.match(words[at])}
        # With ranks beneath it, “Notes from Underground” is a book.
        remarks -= {at for at in remarks if " " in words[at] and "".join(columns[at]).isdecimal()}
        asked = [at for at in columns if not (at in remarks or _ABOUT_THE_PERSON.fullmatch(words[at]))]
        places = {at: grid.header[at] for at in asked}
    scale = Scale({cell for at in places for cell in columns[at]}, grades)
    if scale.grades and not grades and {fold(cells[0]) for cells in grid.rows} <= {"", *map(fold, scale.grades)}:
        raise _no_names()
    answers, positions = _answers(grid, list(places), scale), list(places)

    def heading(at: int) -> Message:
        return msg("the header, column {number:d}", number=positions[at] + 1)

    answers.places = distinct(list(places.values()), heading)
    for row, cells in enumerate(grid.rows):
        for at, place in places.items():
            if cells[at]:
                scale.add(answers, place, cells[at], row, at)
    if not called_ranks:
        _check_not_ratings(answers, set().union(*(columns[at] for at in places)))
    return answers


def _is_a_time(text: str) -> bool:
    return bool(day_number(text.partition(" ")[0]) or re.match(r"\d\d?(:\d\d| ?[ap]m)", text))


def _check_not_ratings(answers: Answers, cells: set[str]) -> None:
    """Bare numbers on a scale, such as 1 to 5, may run either way. Ranks start at 1, seldom tie, and skip only then."""
    if answers.grades or not all(is_number(cell) or fold(cell) in NOTHING for cell in cells):
        return
    lists: dict[int | str, list[int]] = {}
    for choice in (choice for choice in answers.choices if choice.rank):
        lists.setdefault(answers.people[choice.row] if answers.long else choice.row, []).append(choice.rank)
    skipping = sum(any(rank > at for at, rank in enumerate(sorted(ranks), 1)) for ranks in lists.values())
    top = max(map(max, lists.values()), default=0)
    given, different = sum(map(len, lists.values())), sum(len(set(ranks)) for ranks in lists.values())
    doubtful = 2 * skipping > len(lists) or (top > 1 and given >= _FEWEST_RATINGS and 3 * different <= 2 * given)
    # A number past the last of a grid's places is refused later, by its cell.
    if doubtful and top > _LONGEST_SCALE and (answers.places is None or top <= len(answers.places)):
        raise InputError(
            msg(
                "These numbers look like points, since most people's do not run 1, 2, 3 as ranks do. If more is "
                "better, use evenhand divide. If 1 is best, write “rank” in each heading, as in “Rank [Robots]”."
            )
        )
    if doubtful and top <= _LONGEST_SCALE:
        scale = list(map(str, range(1, top + 1)))
        problem = msg(
            "These numbers look like ratings, since most people's do not run 1, 2, 3 as ranks do. If more is better, "
            "use evenhand divide, or add --grades {falling}. If 1 is best, add --grades {rising}.",
            falling=",".join(reversed(scale)),
            rising=",".join(scale),
        )
        raise InputError(problem, "grades")
    answers.notes.append(msg("The numbers were read as ranks: 1 is best."))


def _check_not_points(heading: str, words: str) -> None:
    if POINTS.search(words):
        raise InputError(
            msg(
                "{name:q} holds points, but assigning needs ranks, where 1 is best. Use evenhand divide. "
                "If the numbers are ranks, call them that.",
                name=heading,
            )
        )
