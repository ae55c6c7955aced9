"""Whether a table of values holds what the command takes it to hold."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Literal

from evenhand.errors import InputError
from evenhand.goods._instance import Instance
from evenhand.i18n import msg
from evenhand.tables import (
    Grid,
    check_direction,
    check_not_about_people,
    fold,
    heading_words,
    is_number,
    names_a_good,
    not_a_person,
)

KIND_OF_PERSON = re.compile(
    r"(heir|person|student|pupil|tenant|flatmate|housemate|roommate|sibling|child|party|spouse|partner|agent|player"
    r"|who|bidder|beneficiary|kim|mirasçi|varis|kişi|öğrenci|kiraci|kardeş|taraf)s?( ?\d+| \w)?|names?|ad|isim"
    r"|beneficiaries|children|people|(mirasçi|varis|kişi|öğrenci|kiraci)l[ae]r"
)
#: In an estate, these may be goods.
_ABOUT_A_TENANT = re.compile(
    r"(\w+ ){0,4}(afford\w*|pay(s|ing)?|paid)( now| currently| at most| up to)?|(\w+ )?(bills?|utilities)( share)?"
    r"|council tax|(şu an(da)? |şimdi )?öde(diği|yebil\w+)( kira| tutar)?|fatura(lar)?|aidat"
    r"|deposit( paid)?|(current|old|previous) rent|rent now|pays now|savings|depozito|(mevcut|şimdiki|eski) kira(si)?"
)
_PERIODS = {
    "night|day": "nightly|daily|gecelik|günlük",
    "week|wk": "weekly|p/?w|haftalik",
    "month|mo": "monthly|pcm|aylik",
    "year|yr|annum": "yearly|annual|yillik",
}
#: Only as a unit is written, so that a monthly pass and “Chalet (1 week per year)” stay goods.
_PER = [
    re.compile(rf"(?:[(\[][^\d(\[]*|^[^(\[]*)(?:(?:\bper |/ ?)(?:{unit})|\b(?:{adverb}))(?: rent| kira)?\W*$")
    for unit, adverb in _PERIODS.items()
]
_IN_PERCENT = re.compile(r"(?<![\d\s])\s*%(?! ?\d)|^%(?! ?\d)|\b(percent(age)?s?|yüzde(si)?)\b(?! ?\d)")
_WITH_A_UNIT = re.compile(r"\W?\d[\d.,:]* ?[^\W\d_]")
_QUESTION = re.compile(r"(?P<question>.*[?:.]|(?:\S+ ){2,}\S+) ?\[(?P<good>.+)\]")
CHORES = re.compile(
    r"(\w+ )*(dishes|washing up|laundry|bins|rubbish|trash|garbage|vacuuming|hoovering|cleaning|cooking|ironing|mopping"
    r"|dusting|mowing|shopping|toilets?|floors|bulaşik|çamaşir|çöp|ütü|temizlik|süpürge|alişveriş)"
)
_KIND_OF_CHORE = re.compile(r"chores?|ev iş(i|leri)")

#: What a heading may say that its numbers are.
Asked = Literal["costs", "points", "money", "wishes"]
_ASKED: dict[Asked, str] = {
    "costs": r"\b(costs?|burden|effort|dislike|disutility|annoyance|maliyeti?|zahmeti?|külfeti?)\b",
    "points": r"\b(points|puan\w*)\b",
    "money": r"\b(money|rent|para|kira)\b",
    "wishes": r"\b(preferences?|ratings?|liking|worth|beğeni)\b",
}
_SECTION = re.compile(
    r"(year|class|form|grade|sinif) \d\d? ?\w?|\d\d? ?(\w )?(sinif\w*|şube\w*)|\d\d? ?[a-z]"
    r"|(grand)?children|çocuklar|torunlar|boys|girls|kizlar|erkekler"
    r"|(did not|didn t|yet to) (reply|answer|respond)|no (reply|response)|late( entries)?|(cevap|yanit) vermeyenler"
)
_TIMES = re.compile(r"\b([x×] ?\d+|\d+ ?[x×])\W*$|×")
MOST_GOODS_IN_ROWS = 200
_TOTAL = re.compile(r"(\d+) in all|toplam (\d+)")


def names_a_person(heading: str, *, numbered: bool = True) -> bool:
    words = heading_words(heading)
    return bool(KIND_OF_PERSON.fullmatch(words)) and (numbered or words.isalpha())


def names_an_axis(corner: str) -> bool:
    """Whether a table's corner says what its rows are."""
    return names_a_person(corner) or names_a_good(corner)


def asked_for(heading: str) -> Asked | None:
    words = heading_words(heading)
    return next((asked for asked, pattern in _ASKED.items() if re.search(pattern, words)), None)


def check_not_costs(grid: Grid, *, long: bool) -> None:
    """Refuse chores. Taken for values, costs would give each person what they hate most."""
    chores = [heading_words(cells[1]) for cells in grid.rows[:50]] if long else map(heading_words, grid.header[1:])
    kind = heading_words(grid.header[long])
    if _asked(grid, long) == "costs" or _KIND_OF_CHORE.fullmatch(kind) or mostly(CHORES, list(chores)):
        raise InputError(
            msg(
                "These seem to be the costs of chores, where less is better, and each person would get what they hate "
                "most. Share them with evenhand chores. If more is better, rename the headings."
            )
        )


def check_not_wishes(grid: Grid, *, long: bool) -> None:
    are_costs = check_direction(grid, long=long, more_is_better=False)
    if not are_costs and (_asked(grid, long) == "wishes" or _points_total(grid, long)):
        raise InputError(
            msg(
                "These seem to be wishes, where more is better, and chores take costs, where more is worse. Ask for "
                "costs, or use evenhand divide. If they are costs, rename the headings."
            )
        )


def check_not_points(grid: Grid, *, long: bool) -> None:
    if _asked(grid, long) == "points":
        raise InputError(
            msg(
                "These values are points, and not money. Ask what each good is worth in money or, for a rent, add "
                "--same-scale."
            )
        )


def check_not_percentages(grid: Grid, *, long: bool) -> None:
    """Refuse 40% where money is wanted. It would be read as 40 cents."""
    cells = (cell for cells in grid.rows[:MOST_GOODS_IN_ROWS] for cell in cells[-1 if long else 1 :])
    headed = [text for text in grid.header[-1 if long else 0 :] if _IN_PERCENT.search(fold(text))]
    is_of_all = _question(grid, long) in headed or 2 * len(headed) >= len(grid.header)
    shown = grid.origin.percentages
    cells = (f"{100 * float(cell.replace(',', '.')):g}%" if cell in shown else cell for cell in cells)
    if marked := [cell for cell in cells if "%" in cell] or (headed if is_of_all else []):
        problem = msg(
            "{text:q} is in percent, and these values must be money. Ask what each good is worth in money or, for a "
            "rent, add --same-scale.",
            text=marked[0],
        )
        raise InputError(problem, "values")


def check_one_period(names: Sequence[str]) -> None:
    """Refuse a weekly sum beside a monthly one, or beside one that names no period."""
    if len(periods := _periods(names)) > 1:
        problem = msg(
            "{names:q} do not seem to be for the same period. Give every sum for one period, and take it out of the "
            "headings.",
            names=[periods[period] for period in sorted(periods, reverse=True)[:2]],
        )
        raise InputError(problem, "values")


def check_equally_often(chores: Sequence[str]) -> None:
    """Refuse “Dishes (daily)” beside “Oven (monthly)”, where each would be done once."""
    periods = [name for period, name in _periods(chores).items() if period]
    if often := [name for name in chores if _TIMES.search(fold(name))] or periods * (len(periods) > 1):
        problem = msg(
            "Each chore would be done once, whatever headings such as {names:q} say. Give how often with "
            "--quantities, as in Dishes=7. If each cost is for all the times, add --quantities 1.",
            names=often[:2],
        )
        raise InputError(problem, "quantities")


def _periods(names: Sequence[str]) -> dict[int, str]:
    """The first name with each period, and under 0 the first with none."""
    return {next((at for at, per in enumerate(_PER, 1) if per.search(fold(name))), 0): name for name in names[::-1]}


def check_points(grid: Grid, instance: Instance, *, long: bool) -> None:
    """Refuse a form whose points do not add up to the total that it asked for."""
    if allowed := _points_total(grid, long):
        for name, total in zip(instance.people, map(instance.exact, instance.totals), strict=True):
            if total != allowed:
                raise InputError(
                    msg(
                        "The points of {name:q} add up to {total}, and not {allowed}. Ask again, or add --same-scale "
                        "to scale them.",
                        name=name,
                        total=total,
                        allowed=allowed,
                    ),
                    "same_scale",
                )


def _question(grid: Grid, long: bool) -> str:
    """The heading over the values of a long table. Gathered forms keep theirs in the corner."""
    return grid.header[-1 if long else 0]


def _asked(grid: Grid, long: bool) -> Asked | None:
    each = [] if long else [asked_for(heading) for heading in grid.header[1:]]
    return asked_for(_question(grid, long)) or next((one for one in _ASKED if 2 * each.count(one) > len(each)), None)


def _points_total(grid: Grid, long: bool) -> int | None:
    question = _question(grid, long)
    found = _TOTAL.search(heading_words(question)) if asked_for(question) == "points" else None
    return int(found[1] or found[2]) if found else None


def check_no_footnote(grid: Grid) -> None:
    """Refuse a last line that stands apart, with nothing beside it, or one figure where the others have several."""
    rows, lines = grid.rows, grid.lines
    is_bare = not any(rows[-1][1:]) or (
        len(rows[0]) > 3 and is_number(rows[-1][1]) and not any(rows[-1][2:]) and all(rows[0])
    )
    if len(rows) > 2 and is_bare and lines[-1] - 1 > lines[-2] == lines[-3] + 1:
        raise not_a_person(rows[-1][0], grid.place(len(rows) - 1))


def check_no_sections(grid: Grid) -> None:
    """Refuse a line such as “Year 7”, which heads the pupils beneath it."""
    for row, cells in enumerate(grid.rows):
        if not any(cells[1:]) and _SECTION.fullmatch(heading_words(cells[0])):
            # Classes may be those who choose, as for a trip.
            if not any(_SECTION.fullmatch(heading_words(other[0])) and any(other[1:]) for other in grid.rows[:50]):
                raise not_a_person(cells[0], grid.place(row))
            return


def check_answers(grid: Grid) -> None:
    """Refuse a column of words, such as a form's comments, and a price list that would be taken for an heir."""
    people = [cells[0] for cells in grid.rows]
    if len(grid.header) == 3 and len(set(people)) < len(people) and not any(is_number(row[1]) for row in grid.rows):
        raise InputError(msg("The table seems to have a row for each person and good. Add --long."), "long")
    check_no_footnote(grid)
    check_no_sections(grid)
    for column, heading in enumerate(grid.header[1:], 1):
        check_not_about_people([heading])
        first = next((cells[column] for cells in grid.rows if cells[column]), "0")
        if len(grid.rows) > 1 and not is_number(first) and not any(is_number(cells[column]) for cells in grid.rows):
            if _WITH_A_UNIT.match(first):
                problem = msg(
                    "The column {name:q} holds {value:q}, which is no plain number. Write the numbers in full, without "
                    "letters, and all in one unit. If the column holds no values, leave it out with --ignore.",
                    name=heading,
                    value=first[:60],
                )
                raise InputError(problem, "values")
            raise InputError(
                msg(
                    "The column {name:q} holds words such as {value:q}, and no numbers. Leave it out with --ignore or, "
                    "if it names the people, give it as --person.",
                    name=heading,
                    value=first[:60],
                ),
                "ignore",
            )


def with_all_rooms(grid: Grid, *, rent: Fraction, long: bool = False, transpose: bool = False) -> Grid:
    """Where everybody's values add up to the rent, a large room is no total of two small ones."""
    with suppress(InputError):
        if not (long or transpose) and all(sum(filter(None, row)) == rent for row in grid.numbers()):
            rooms = (name for name in grid.header[1:] if not re.search("total|toplam", fold(name)))
            return replace(grid, namesakes=grid.namesakes.union(rooms))
    return grid


def check_rooms(grid: Grid) -> None:
    check_not_about_people(grid.header[1:], _ABOUT_A_TENANT)


def good_names(headings: Sequence[str]) -> Sequence[str]:
    """A form repeats its question over every column, as in “What is it worth to you? [House]”."""
    parts = [found for heading in headings if (found := _QUESTION.fullmatch(heading))]
    if len(parts) == len(headings) and len({found["question"] for found in parts}) == 1:
        return [found["good"] for found in parts]
    return headings


def mostly(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(name)) for name in names) > len(names)
