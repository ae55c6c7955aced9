"""Whether a table of values lies the right way round, and holds what the command takes it to hold."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from statistics import median_high
from typing import Any, Literal

from evenhand.errors import InputError
from evenhand.goods._instance import Instance
from evenhand.goods._reading.given_names import has_given_name
from evenhand.i18n import msg
from evenhand.tables import Grid, Unspaced, check_direction, fold, heading_words, is_number, not_a_person

_KIND_OF_GOOD = re.compile(
    r"(name of )?(item|good|asset|object|thing|possession|belonging|heirloom|chattel|lot|course|section|project|room"
    r"|bedroom|chore|task|shift|job|club)s?( name| description)?|propert(y|ies)( name)?|dut(y|ies)"
    r"|description|estate|inventory"
    r"|(mal|eşya|varlik|mülk|taşinmaz|kalem|ders|proje|oda|iş|görev|vardiya)(l[ae]r| adi)?|miras|tereke"
)
_KIND_OF_PERSON = re.compile(
    r"(heir|person|student|pupil|tenant|flatmate|housemate|roommate|sibling|child|party|spouse|partner|agent|player"
    r"|who|bidder|beneficiary|kim|mirasçi|varis|kişi|öğrenci|kiraci|kardeş|taraf)s?( ?\d+| \w)?|names?|ad|isim"
    r"|beneficiaries|children|people|(mirasçi|varis|kişi|öğrenci|kiraci)l[ae]r"
)
_COLUMN = re.compile(r"name|ad|isim|(\d\w*|first|second) (choice|tercih)|(choice|tercih) \d")
#: Corners that may stand over people or over goods.
_OF_ANYTHING = ("", "name", "names", "ad", "isim", "what", "ne", "list", "liste", "value", "values", "değer")
_COMMON_GOODS = re.compile(
    r"(\w+ )?(house|cottage|flat|apartment|land|farm|shop|car|boat|piano|painting|ring|watch|jewell?e?ry|furniture|sofa"
    r"|table|books|savings|room|bedroom|dishes|laundry|bins|ev|daire|arsa|tarla|dükkan|araba|piyano|tablo|yüzük|oda"
    r"|dresser|chairs?|desk|wardrobe|bed|lamp|clock|mirror|vase|quilt|rug|necklace"
    r"|big|small|box|balkonlu|arka|ön|büyük|küçük"
    r"|attic|loft|basement|front|back|garden|master|ensuite|upstairs|downstairs|salon|dolap|sandalye|koltuk|ayna|vazo)"
    r"( \d+)?"
)
_ABOUT_A_PERSON = re.compile(
    r"age|gpa|(year|date) of birth|birth ?(year|date)|born|dob|tel|((annual|monthly|net) )?(income|salary)"
    r"|already (received|had|given|paid)|received( already| so far)?"
    r"|lifetime gifts?|sort code|iban|duration in seconds|progress|last page"
    r"|(can|could) afford( to pay)?|(hours|time) (free|available)|(free|available) (hours|time)"
    r"|yaşi?|yaşiniz|doğum (yili|tarihi)|(aylik )?(geliri?|maaşi?)|(önceden|daha önce) (aldiği|alinan)"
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
_CHORES = re.compile(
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
_MOST_GOODS_IN_ROWS = 200
_TOTAL = re.compile(r"(\d+) in all|toplam (\d+)")


def names_a_person(heading: str, *, numbered: bool = True) -> bool:
    words = heading_words(heading)
    return bool(_KIND_OF_PERSON.fullmatch(words)) and (numbered or words.isalpha())


def names_a_good(heading: str) -> bool:
    return bool(_KIND_OF_GOOD.fullmatch(heading_words(heading)))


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
    if _asked(grid, long) == "costs" or _KIND_OF_CHORE.fullmatch(kind) or _mostly(_CHORES, list(chores)):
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
    cells = (cell for cells in grid.rows[:_MOST_GOODS_IN_ROWS] for cell in cells[-1 if long else 1 :])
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


def check_orientation(grid: Grid) -> None:
    """Refuse a table that seems to have a row for each good. Its division would look as sound as any other."""
    corner, *headings = map(heading_words, grid.header)
    if _KIND_OF_PERSON.fullmatch(corner) and corner not in _OF_ANYTHING:
        return
    # A few rows tell, and a registrar has thousands.
    rows = [heading_words(cells[0]) for cells in grid.rows[:50]]
    if _rows_are_goods(corner, headings, rows) or (
        not grid.vouched and (_numbers_run_down(grid) or _is_headed_by_a_family(corner, headings, rows))
    ):
        raise InputError(
            msg(
                "The rows may be goods, and not people: {rows:q}. If the people are the columns, add --transpose. "
                "If they are the rows, call the first column “person”.",
                rows=[cells[0] for cells in grid.rows[:3]],
            ),
            "transpose",
        )


def check_people_first(grid: Grid) -> None:
    """Refuse a long table that is headed good, person and value."""
    first, second, *_ = *map(heading_words, grid.header), ""
    is_good = names_a_good(first.removeprefix("which ").removeprefix("hangi "))
    # A melted frame calls its column of goods “variable”, or nothing.
    is_open = first in (*_OF_ANYTHING, "variable", "attribute") and not (
        names_a_person(first) and second in _OF_ANYTHING
    )
    if (is_good and not names_a_good(second)) or (is_open and names_a_person(second)):
        problem = msg(
            "The first column, {first:q}, would name the people. If {name:q} does, add --person {name}.",
            first=grid.header[0],
            name=grid.header[1],
        )
        raise InputError(problem, "person")


def check_named_first(grid: Grid) -> None:
    """In a table that has been transposed, refuse a column of words, as that of the goods is after “Lot” or “Room”."""
    for heading, *cells in grid.rows:
        if (
            len(set(cells)) > 1
            and all(cell[:1].isalpha() and not is_number(cell) for cell in cells if cell)
            and sum(map(bool, cells)) > 1
        ):
            problem = msg(
                "The column {name:q} holds words, and no values. Leave it out with --ignore or, if it names the goods, "
                "leave out {first:q}.",
                name=heading,
                first=grid.header[0],
            )
            raise InputError(problem, "ignore")


def check_keys_are_people(data: Any, key: str = "valuations") -> None:
    """Refuse JSON with an entry for each good, as pandas writes a table by default."""
    if not isinstance(data, Mapping) or data.keys() & {key, "valuations"}:
        return
    inner = next(iter(data.values()), None)
    tables = (data, inner if isinstance(inner, Mapping) else ())
    outer, within = ([heading_words(str(key)) for key in islice(keys, 50)] for keys in tables)
    are_headings = {"columns", "data"} <= set(outer) or any(
        sum(map(bool, map(_COLUMN.fullmatch, keys))) > 1 for keys in (outer, within)
    )
    may_be_people = any(has_given_name(name) or re.fullmatch(r"\w|[^\W\d]+ ?\d+", name) for name in outer)
    has_people_within = not may_be_people and 4 * sum(map(has_given_name, within)) >= len(within) > 0
    is_sideways = within and (
        has_people_within or _rows_are_goods("", within, outer) or _is_headed_by_a_family("", within, outer)
    )
    if are_headings or is_sideways or (_is_a_programs_table(data) and not _show_people(outer, within)):
        problem = msg(
            "The entries may be goods, and not people: {rows:q}. Save the table as CSV. If each entry is one person's "
            "answers, put them all under the key {key:q}.",
            key=key,
            rows=list(islice(data, 3)),
        )
        raise InputError(problem, "values")


def _is_a_programs_table(data: Mapping[Any, Any]) -> bool:
    sizes = {len(entry) if isinstance(entry, Mapping | list) else 0 for entry in data.values()}
    return isinstance(data, Unspaced) and len(sizes) == 1


def _show_people(outer: Sequence[str], within: Sequence[str]) -> bool:
    """Whether names show that a table's ``outer`` keys are its people."""
    are_named = sum(map(has_given_name, outer)) > 0 == sum(map(has_given_name, within))
    return are_named or _rows_are_goods("", outer, within)


def _rows_are_goods(corner: str, headings: Sequence[str], rows: Sequence[str]) -> bool:
    return (
        bool(_KIND_OF_GOOD.fullmatch(corner))
        or (_mostly(_KIND_OF_PERSON, headings) and not _mostly(_KIND_OF_PERSON, rows))
        or any(_mostly(kind, rows) and not any(map(kind.fullmatch, headings)) for kind in (_COMMON_GOODS, _CHORES))
    )


def _is_headed_by_a_family(corner: str, headings: Sequence[str], rows: Sequence[str]) -> bool:
    """Mentors and reviewers head columns too, but then the rows are people or numbered, or the corner says what."""
    if corner not in _OF_ANYTHING or 2 * sum(map(has_given_name, headings)) <= max(len(headings), 2):
        return False
    like_people = (has_given_name(row) or len(row) < 2 or any(map(str.isdigit, row)) for row in rows)
    return 4 * sum(like_people) <= len(rows) and not _mostly(_KIND_OF_PERSON, rows)


def _numbers_run_down(grid: Grid) -> bool:
    """Whether the columns behave as people do: each shares out the same points, or all roughly agree on prices."""
    if not 2 < len(grid.rows) <= _MOST_GOODS_IN_ROWS or not 2 < len(grid.header) <= _MOST_GOODS_IN_ROWS:
        return False
    try:
        rows = [[float(number or 0) for number in numbers] for numbers in grid.numbers()]
    except (InputError, OverflowError):
        return False
    across, down = ({round(sum(line), 6) for line in lines} for lines in (rows, zip(*rows, strict=True)))
    if len(across) > 1 and down in ({100}, {1000}):
        return True
    # Marks come out of 10 or of 100, so they must agree more closely than sums of money.
    if max(map(max, rows)) <= 100:
        return all(0 < max(row) <= 2 * min(row) for row in rows) and max(across) >= 20 * min(across)
    if any(3 * row.count(0) > len(row) for row in rows):
        return False
    # People disagree about a good by less than goods differ.
    spreads = [max(row) / min(filter(None, row)) for row in rows]
    apart = 8 if min(map(max, rows)) > 100 else 20
    return max(across) >= apart * min(across) and median_high(spreads) <= 2 and max(spreads) <= apart / 2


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
        if _ABOUT_A_PERSON.fullmatch(heading_words(heading)):
            raise _describes_people(heading)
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
    for heading in grid.header[1:]:
        if _ABOUT_A_TENANT.fullmatch(heading_words(heading)):
            raise _describes_people(heading)


def _describes_people(heading: str) -> InputError:
    message = msg(
        "The column {name:q} seems to describe the people. Leave it out with --ignore or, if it is a good, rename it.",
        name=heading,
    )
    return InputError(message, "ignore")


def good_names(headings: Sequence[str]) -> Sequence[str]:
    """A form repeats its question over every column, as in “What is it worth to you? [House]”."""
    parts = [found for heading in headings if (found := _QUESTION.fullmatch(heading))]
    if len(parts) == len(headings) and len({found["question"] for found in parts}) == 1:
        return [found["good"] for found in parts]
    return headings


def _mostly(pattern: re.Pattern[str], names: Sequence[str]) -> bool:
    return 2 * sum(bool(pattern.fullmatch(name)) for name in names) > len(names)
