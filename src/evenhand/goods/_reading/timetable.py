"""Clashes from the times at which goods meet."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from evenhand.errors import InputError
from evenhand.goods._reading.constraints import Reader
from evenhand.goods._reading.names import Names, misspelt
from evenhand.i18n import Message, msg
from evenhand.tables import Grid, clock_minutes, day_number, fold, heading_words, with_columns

_HEADERS = (
    ("days", "day", "günler", "gün"),
    ("start", "start time", "start hour", "from", "başlangıç", "başlangıç saati"),
    ("end", "end time", "end hour", "to", "bitiş", "bitiş saati"),
)
_DAY, _EARLIEST, _EARLIEST_BESIDE_PM = 24 * 60, 6 * 60, 8 * 60
_TERM = re.compile(
    r"(term|semester|trimester|quarter|week)s?( type| no)?|(start|end) date|dönemi?|yariyili?|hafta(lar)?"
)
_FURTHER_DAYS = re.compile(r"(?!exam|final|sinav)(\w+ )?(days?|gün(ü|ler)?) ?\d?")
#: With more names than this that are no goods, it is a whole catalogue, which has Micro and Macro.
_FEW_STRANGERS = 5
_PART = re.compile(r" ?\(.*\)$|[ -]+(lab\w*|lecture|seminar|tutorial|practical|uygulama|teori)$")
_NO_MEETING = re.compile(
    r"exam|final|sinav|vize|office|deadline|date|tarih|title|\bname|teacher|lecturer|instructor|hoca|room"
)
_CODES = {"m": 0, "tu": 1, "t": 1, "w": 2, "th": 3, "r": 3, "f": 4, "sa": 5, "su": 6}
_CODE = re.compile("|".join(sorted(_CODES, key=len, reverse=True)))
_TIME = re.compile(r"(\d{1,2})(?:[:.]?(\d\d)(?::00(?:\.0+)?)?|(?= ?[ap])) ?(?:([ap])\.?m\.?)?")
#: A bare 9-11 may as well be a range of weeks or of seats.
_END = r"(\d{1,2}(?:[:.]\d\d)?(?: ?[ap]\.?m\.?)?)"
_SPAN = re.compile(rf"{_END} ?(?:-|to) ?{_END}")
_OF_HOURS = ("time", "times", "hours", "saat", "saatler")


def timetable_clashes(source: Any, reader: Reader, *, shifts: bool) -> Iterator[tuple[int, int]]:
    """Pairs of goods that overlap on some day. One may start as another ends, and a good may have several rows.

    ``shifts`` may run into the next morning, and Sunday's into Monday.
    """
    grid = _with_spans_split(reader.table(source, reader.goods, "timetable"))
    days, start, end = _columns(grid)
    others = with_columns(grid, [at for at in range(len(grid.header)) if at not in (days, start, end)])
    _check_none_unread(others)
    reader.read_columns(others, reader.goods, None)
    meetings: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    listed = {reader.goods.get(cells[0]) for cells in grid.rows}
    untimed = [name for good, name in enumerate(reader.goods.names) if good not in listed]
    strangers = [name for name in dict.fromkeys(cells[0] for cells in grid.rows) if reader.goods.get(name) is None]
    has_pm = any(re.search("p|ös", fold(cells[end])) for cells in grid.rows)
    for row, cells in enumerate(grid.rows):
        if not cells[0]:
            raise InputError(
                msg("A name is missing ({place}). Every row needs one.", place=grid.place(row)), "timetable"
            )
        # A catalogue may list more than is being divided. Where a good is also left out, it is likelier a misspelling.
        good = reader.goods.find(cells[0], grid.place(row), "timetable") if untimed else reader.goods.get(cells[0])
        if good is None:
            _check_not_a_part(cells[0], reader.goods, grid.place(row), may_be_slip=len(strangers) <= _FEW_STRANGERS)
        if good is None or not (cells[days] or cells[start] or cells[end]):
            continue
        begins, ends = (_minutes(cells[column], grid.place(row, column)) for column in (start, end))
        # From 9:00 to 5:00 is likelier a day on the twelve-hour clock.
        if shifts and (ends == begins or (begins >= 13 * 60 and ends <= 12 * 60)):
            ends += _DAY
        _check_start(cells[start], begins, grid.place(row, start), shifts=shifts, has_pm=has_pm)
        if ends <= begins:
            raise InputError(
                msg(
                    "A meeting does not end after it starts ({place}). Use the 24-hour clock, or add am and pm.",
                    place=grid.place(row),
                ),
                "timetable",
            )
        for day in _days(cells[days], grid.place(row, days)):
            meetings[day].append((begins, ends, good))
            if ends > _DAY:
                meetings[(day + 1) % 7].append((0, ends - _DAY, good))
    if strangers:
        reader.notes.append(msg("Left out {names:q}, for which there are no values.", names=strangers))
    if untimed:
        reader.notes.append(msg("The timetable does not list {names:q}, so it gives them no clashes.", names=untimed))
    for today in meetings.values():
        running: list[tuple[int, int]] = []
        for begins, ends, good in sorted(today):
            running = [(until, other) for until, other in running if until > begins]
            yield from ((other, good) for _, other in running)
            running.append((ends, good))


def _check_start(text: str, minutes: int, place: Message, *, shifts: bool, has_pm: bool) -> None:
    if not shifts and minutes < _EARLIEST and "a" not in fold(text):
        problem = msg(
            "{value:q} ({place}) would be at night. Use the 24-hour clock, or add am and pm.", value=text, place=place
        )
        raise InputError(problem, "timetable")
    if has_pm and minutes < _EARLIEST_BESIDE_PM and re.fullmatch(r"[1-9][\d:.]*", text):
        problem = msg(
            "{value:q} ({place}) may be in the morning or the evening. Add am or pm.", value=text, place=place
        )
        raise InputError(problem, "timetable")


def _check_not_a_part(name: str, goods: Names, place: Message, *, may_be_slip: bool) -> None:
    """“Art (lab)” is a further meeting of Art, and so is a slip for its name. “Art History” is another course."""
    whole = _PART.sub("", fold(name))
    if goods.get(whole) is not None or (may_be_slip and any(misspelt(whole, fold(good)) for good in goods.names)):
        raise goods.unknown(name, place, "timetable")


def _with_spans_split(grid: Grid) -> Grid:
    """With a column of 09:00-10:30 as one of starts and one of ends."""
    spans = [
        at
        for at in range(1, len(grid.header))
        if (filled := [fold(cells[at]) for cells in grid.rows if cells[at]]) and all(map(_SPAN.fullmatch, filled))
        if fold(grid.header[at]) in _OF_HOURS or all(re.search("[:.m]", cell) for cell in filled)
    ]
    if any(map(grid.has, _HEADERS[1])) or not spans:
        return grid
    at, *further = spans
    if further:
        raise _not_counted(grid.header[further[0]])

    def split(cells: Sequence[str]) -> tuple[str, ...]:
        ends = _ends(*found.groups()) if (found := _SPAN.fullmatch(fold(cells[at]))) else ("", "")
        start, end = (f"{time}:00" if time.isdecimal() else time for time in ends)
        return *cells[:at], start, *cells[at + 1 :], end

    header = *grid.header[:at], "start", *grid.header[at + 1 :], "end"
    return replace(grid, header=header, rows=tuple(map(split, grid.rows)))


def _ends(start: str, end: str) -> tuple[str, str]:
    """The start of 1-2:30pm is in the afternoon too, and that of 11-1pm is not."""
    if "m" not in end or "m" in start:
        return start, end
    first, last = (int(re.split(r"\D", text)[0]) % 12 for text in (start, end))
    return start + ("pm" if ("p" in end) == (first <= last) else "am"), end


def _columns(grid: Grid) -> list[int]:
    named = [next(filter(grid.has, headers), None) for headers in _HEADERS]
    if all(named):
        return [grid.column(name) for name in named if name]
    if len(grid.header) == 4:
        return [1, 2, 3]
    raise InputError(
        msg("The timetable needs the good first, and columns called “days”, “start” and “end”."), "timetable"
    )


def _check_none_unread(grid: Grid) -> None:
    """Refuse a column that bears on when goods meet: terms that differ, or a second meeting."""
    for at, heading in enumerate(grid.header[1:], 1):
        words, cells = heading_words(heading), {fold(cells[at]) for cells in grid.rows}
        if _TERM.fullmatch(words) and len(cells) > 1:
            problem = msg(
                "The timetable is one week, so goods would clash though their {name:q} differs. Share out each "
                "period apart, or list the clashes in --clashes. If it makes no difference, delete that column.",
                name=heading,
            )
            raise InputError(problem, "timetable")
        names_days = 2 * sum(any(map(day_number, re.findall(r"\w+", cell)[:1])) for cell in cells) > len(cells - {""})
        if any(cells) and (_FURTHER_DAYS.fullmatch(words) or (names_days and not _NO_MEETING.search(words))):
            raise _not_counted(heading or max(row[at] for row in grid.rows))


def _not_counted(heading: str) -> InputError:
    problem = msg("The timetable's column {name:q} would not count. Give each meeting a row.", name=heading)
    return InputError(problem, "timetable")


def _days(text: str, place: Message) -> set[int]:
    """Days by name, or in registrars' codes such as MWF and TuTh. A dash could mean "and" or "to", so it is refused."""
    days, words = set(), re.split(r"[\s,;/&+.]+", fold(text).strip("."))
    for word in words:
        if day := day_number(word):
            days.add(day - 1)
        # The second T of MTWTF is not Tuesday.
        elif word and not _CODE.sub("", word) and max(_CODE.findall(word).count("t"), words.count("t")) < 2:
            days |= {_CODES[code] for code in _CODE.findall(word)}
        else:
            raise InputError(
                msg(
                    "{value:q} is not a list of days ({place}). Write them as in “Mon Wed Fri”.",
                    value=text,
                    place=place,
                ),
                "timetable",
            )
    return days


def _minutes(text: str, place: Message) -> int:
    # What workbooks make of 24:00.
    if text == "1900-01-01" or clock_minutes(text) == _DAY:
        return _DAY
    if parts := _TIME.fullmatch(fold(text).removeprefix("0 days ").replace("öö", "am").replace("ös", "pm")):
        hour, minute, half = int(parts[1]), int(parts[2] or 0), parts[3]
        if minute < 60 and hour <= (12 if half else 24):
            return 60 * (hour % 12 + 12 * (half == "p") if half else hour) + minute
    raise InputError(
        msg("{value:q} is not a time of day ({place}). Write it as in 14:30.", value=text, place=place), "timetable"
    )
