"""The axis that ranges spell out, in a table's headings or typed, as in "09:00-10:30" or "0-1.000 m"."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise
from operator import ne, or_
from typing import Literal, NamedTuple

from evenhand.cake._axis import DAY, Breakpoints, Mark, read_breakpoints
from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables import day_number, fold, month_number, parse_numbers, unaccented

_DecimalMark = Literal["point", "comma"] | None

_END = r"(-?[0-9](?:[0-9:.,/]*[0-9])?) ?([ap]\.m\.|[^\W\d]*?)"
_RANGE = re.compile(rf"{_END} ?(?:[-–—]|\.\.| to ) ?{_END}", re.IGNORECASE)
_ONE_TIME = re.compile(r"([01]?[0-9]|2[0-4]):([0-5][0-9])(?::00)?(?: ?[ap]m)?", re.IGNORECASE)
#: A range without its dash, or with another word for it, or after a label.
_LOOSE = re.compile(
    r"(?:\D*[ (\[])?(?P<start>[0-9][0-9:.,]*(?: ?[ap]m)?)(?:[ _]| ?(?:[-–—→>~]|->|until|till|bis|ile"
    r"|(?<=:\d\d) ?(?:[/?]|[^\x00-\x7f]{3})) ?)"
    r"(?P<stop>[0-9][0-9:.,]*)(?P<unit>[ _]?[^\W\d_]*)[)\]]?",
    re.IGNORECASE,
)
_ASKED = re.compile(r"[^[]*\[(.+)]|Q?\d\d?[.)] (.+)")
_INTERVAL = re.compile(r"^[(\[]([\d.]+), ([\d.]+)[)\]]$")
_WITHIN = re.compile(r"(?P<start>\d(?:[\d:.,]*\d)?) ?[-–] ?(?P<stop>\d(?:[\d:.,]*\d)?)(?: ?[apck]?m\b)?")
_MONTH = re.compile(r"[0-9]{4}-[0-9]{2}")
_DAY_AND_MONTH = re.compile(
    r"\d\d?[. -]+[^\W\d]{3}|[^\W\d]{3}[. -]+\d\d?"
    r"|(\d{4}[-/]\d\d[-/]\d\d|\d\d?[./]\d\d?[./](\d\d){1,2})( 00:00:00)?"
)
_NOON, _MIDNIGHT = (re.compile(rf"\b(12 ?)?({word})\b", re.IGNORECASE) for word in ("noon|midday", "midnight"))
_CLOCK = re.compile(r"([01]?[0-9]|2[0-4])(?:[:.]([0-5][0-9]))?(:[0-5][0-9])?")
_QUARTERS = re.compile(r"(0?[6-9]|[12][0-9])(\.(00|15|30|45))?")
_HALF_DAYS = {"am": 0, "pm": 12}
_CLOCK_UNITS = {"", "h", "uhr", *_HALF_DAYS}


class _End(NamedTuple):
    heading: str
    text: str
    unit: str

    @property
    def word(self) -> str:
        return self.unit.lower().replace(".", "")


def read_axis(marks: str | Iterable[Mark]) -> Breakpoints:
    """Breakpoints, or the two ends of one range, which is written as in a heading."""
    if not (isinstance(marks, str) and (span := _RANGE.fullmatch(marks.strip()))):
        return read_breakpoints(marks)
    ends = [_End(marks, span[1], span[2]), _End(marks, span[3], span[4])]
    if not any(end.word in _HALF_DAYS for end in ends):
        return read_breakpoints([end.text for end in ends], ends[1].unit)
    try:
        return read_breakpoints(_times(ends))
    except InputError:
        raise InputError(msg("Write times as in 13:30 or 1:30pm.")) from None


def breakpoints_in(headings: Sequence[str], decimal: _DecimalMark = None) -> Breakpoints | None:
    """None where the headings are only names. Ranges that make no axis are refused: their lengths would be lost."""
    timed = [_NOON.sub("12pm", _MIDNIGHT.sub("12am", heading)) for heading in headings]
    timed = [_INTERVAL.sub(r"\1-\2", heading) for heading in timed]
    # A form repeats its question over every column, or numbers them.
    if all(asked := list(map(_ASKED.fullmatch, timed))):
        timed = [found[1] or found[2] for found in asked if found]
    spans = [None if _MONTH.fullmatch(heading) else _RANGE.fullmatch(heading) for heading in timed]
    if None in spans and (ranges := _loose_ranges(timed) or _ranges_within(timed)):
        spans = list(map(_RANGE.fullmatch, ranges))
    # A spreadsheet makes a date of 5-10, and leaves 0-5 as it is.
    is_mangled = spans and spans[0] and spans[0][1] == "0" and all(heading[:1].isdigit() for heading in headings)
    dated = [bool(_DAY_AND_MONTH.fullmatch(heading)) for heading in headings]
    bare = [bool(span and not (span[2] or span[4])) for span in spans]
    is_mangled = is_mangled or (any(bare) and any(dated) and all(map(or_, bare, dated)))
    if _were_ranges(headings):
        raise _unusable(headings[0], msg("A spreadsheet seems to have made dates of ranges. Type them as text."))
    if 2 * spans.count(None) >= len(spans) and not is_mangled:
        _check_evenly_timed(headings)
        return None
    ends = []
    for heading, span in zip(headings, spans, strict=True):
        if span is None:
            raise _unusable(heading, msg("The other headings are ranges, so write it as one too."))
        ends += [_End(heading, span[1], span[2]), _End(heading, span[3], span[4])]
    if _on_a_clock(ends):
        clock = read_breakpoints(_following(_times(ends), headings))
        return None if _changes_day(headings, clock) else clock
    units = {end.unit: end for end in ends if end.unit}
    if len(units) > 1:
        raise _unusable(list(units.values())[1].heading, msg("Use one unit in all the headings."))
    numbers = _numbers(ends, decimal)
    starts, stops = numbers[::2], numbers[1::2]
    for heading, start, stop in zip(headings, starts, stops, strict=True):
        if stop <= start:
            raise _unusable(heading, msg("A stretch must end after it starts."))
    numbered = all(start == stop + 1 for start, stop in zip(starts[1:], stops, strict=False))
    if len(spans) > 1 and numbered and len({stop - start for start, stop in zip(starts, stops, strict=True)}) == 1:
        # 1-5, 6-10 and 11-15 name equal runs of days or seats.
        return None
    found = read_breakpoints(_following(numbers, headings), next(iter(units), ""))
    # 0-0.33, 0.33-0.67 and 0.67-1 are equal thirds, rounded.
    even = (abs(position - Fraction(index, len(spans))) <= 0.005 for index, position in enumerate(found.positions))
    return None if found.axis.is_plain and all(even) else found


def _were_ranges(headings: Sequence[str]) -> bool:
    """Whether all are dates such as 1 February, 2 May and 5 June, which were typed as 1-2, 2-5 and 5-6."""
    if len(headings) < 2 or not all(map(_DAY_AND_MONTH.fullmatch, headings)):
        return False
    parts = (re.findall(r"\b\w{1,3}\b", unaccented(heading))[:2] for heading in headings)
    ends = [[int(part) if part.isdecimal() else month_number(part) or 0 for part in own] for own in parts]
    # One's day is the next one's month, or the other way round.
    return all(
        0 < min(one) < max(one) == min(other) < max(other) and all(map(ne, one, other)) for one, other in pairwise(ends)
    )


def _loose_ranges(headings: Sequence[str]) -> list[str] | None:
    """“09:00 10:00” and “Morning (9-12)” are ranges if each starts where the last ends. Bare times always are."""
    found = [parts for heading in headings if (parts := _LOOSE.fullmatch(heading))]
    times = all(parts.start("start") == 0 and ":" in parts["start"] for parts in found)
    chained = len(found) > 1 and all(a["stop"] == b["start"].rstrip("apmAPM ") for a, b in pairwise(found))
    if len(found) < len(headings) or not (times or chained):
        return None
    return [f"{parts['start']}-{parts['stop']}{parts['unit'].replace('_', ' ')}" for parts in found]


def _ranges_within(headings: Sequence[str]) -> list[str] | None:
    """Those of “How much is 0-10 m worth?” and the like, if each starts where the last ends."""
    found = [parts for heading in headings if (parts := _WITHIN.search(heading))]
    chained = len(found) == len(headings) > 1 and all(a["stop"] == b["start"] for a, b in pairwise(found))
    return [parts[0] for parts in found] if chained else None


def _changes_day(headings: Sequence[str], clock: Breakpoints) -> bool:
    """Tuesday's noon does not follow Monday's morning, so such headings are only names. A night runs on."""
    days = {day_number(word) for heading in headings for word in re.findall(r"\w+", heading)} - {None}
    return len(days) > 1 + (clock.axis.end > DAY)


def _check_evenly_timed(headings: Sequence[str]) -> None:
    """Headings that are only names make equal stretches, and 09:00, 10:00 and 12:00 plainly do not."""
    steps = [(later - earlier) % 720 for earlier, later in pairwise(single_times(headings))]
    if len(set(steps)) > 1:
        uneven = next(at for at, step in enumerate(steps, 1) if step != steps[0])
        raise _unusable(headings[uneven], msg("The times are not evenly spaced, so write ranges, as in 09:00-10:30."))


def _unusable(heading: str, remedy: Message) -> InputError:
    message = msg(
        "The heading {heading:q} does not fit an axis. {remedy} Or give the breakpoints with --axis.",
        heading=heading,
        remedy=remedy,
    )
    return InputError(message, "axis")


def _following(marks: Sequence[str | Fraction], headings: Sequence[str]) -> list[str | Fraction]:
    for heading, start, before in zip(headings[1:], marks[2::2], marks[1::2], strict=False):
        if start != before:
            remedy = msg("It does not start where the one before it ends. For a break, add a column of zeros.")
            raise _unusable(heading, remedy)
    return [marks[0], *marks[1::2]]


def _on_a_clock(ends: Sequence[_End]) -> bool:
    if any(":" in end.text or end.word in _HALF_DAYS for end in ends):
        return True
    if len(ends) > 2 and all(end.text.isdecimal() and len(end.text) < 3 and not end.unit for end in ends):
        # 11-12 and 12-1 pass noon. A longer way round the clock is more likely a slip.
        hours = [int(end.text) for end in ends]
        falls = [start - stop for start, stop in zip(hours[::2], hours[1::2], strict=True) if stop <= start]
        return len(falls) == 1 and falls[0] >= 8 and 1 <= min(hours) <= max(hours) <= 12
    if (undivided := [end for end in ends if re.fullmatch("0[0-9][0-5][05]", end.text)]) and not ends[-1].unit:
        raise _unusable(undivided[0].heading, msg("Write times as in 13:30 or 1:30pm."))
    # Among whole hours, the others show it, as in 9-10.30.
    in_quarters = all(_QUARTERS.fullmatch(end.text) for end in ends) and any("." in end.text for end in ends)
    timed = all(_CLOCK.fullmatch(end.text) and end.word in _CLOCK_UNITS for end in ends)
    dotted = timed and (in_quarters or all("." in end.text for end in ends))
    if not dotted or (ends[0].text, ends[-1].text) == ("0.00", "1.00"):
        return False
    # Nobody writes a length as 09.00.
    if any(re.match(r"0[0-9]", end.text) or end.word == "uhr" for end in ends):
        return True
    if unclear := [end for end in ends if "." in end.text and not end.text.endswith(".00")]:
        remedy = msg("It could be times or decimals. Write times with a colon, as in 10:30, or add the unit.")
        raise _unusable(unclear[0].heading, remedy)
    # Whole hours of the day, since a length would start at 0.
    return in_quarters and not any(end.unit for end in ends)


def _times(ends: Sequence[_End]) -> list[str]:
    """Each end on the 24-hour clock."""
    clocks = []
    for end in ends:
        clock = _CLOCK.fullmatch(end.text)
        if clock is None or end.word not in _CLOCK_UNITS or (end.word in _HALF_DAYS and not 1 <= int(clock[1]) <= 12):
            raise _unusable(end.heading, msg("Write times as in 13:30 or 1:30pm."))
        clocks.append(clock)
    minutes = [60 * int(clock[1]) + int(clock[2] or 0) for clock in clocks]
    if all(1 <= int(clock[1]) <= 12 and not clock[1].startswith("0") for clock in clocks):
        minutes = _from_twelve_hours(minutes, [end.word for end in ends])
    else:
        minutes = [_in_half(at, end.word) for at, end in zip(minutes, ends, strict=True)]
        for end, (start, stop) in zip(ends[::2], list(pairwise(minutes))[::2], strict=True):
            if 60 <= stop < start < 13 * 60 and not end.word:
                raise _unusable(end.heading, msg("Write times as in 13:30 or 1:30pm."))
    return [f"{at // 60 % 24}:{at % 60:02}{clock[3] or ''}" for at, clock in zip(minutes, clocks, strict=True)]


def _in_half(minutes: int, word: str) -> int:
    return minutes % 720 + 60 * _HALF_DAYS[word] if word in _HALF_DAYS else minutes


def _from_twelve_hours(minutes: Sequence[int], words: Sequence[str]) -> list[int]:
    """A time without am or pm is the one nearest to its neighbour, so 11:00-1:00 is two hours."""
    anchor = next((at for at, word in enumerate(words) if word in _HALF_DAYS), 0)
    found = {anchor: _in_half(minutes[anchor], words[anchor])}
    for at in range(anchor - 1, -1, -1):
        found[at] = found[at + 1] - (found[at + 1] - minutes[at]) % 720
    for at in range(anchor + 1, len(minutes)):
        later = found[at - 1] + (minutes[at] - found[at - 1]) % 720
        found[at] = _in_half(minutes[at], words[at]) if words[at] in _HALF_DAYS else later
    return [found[at] for at in range(len(minutes))]


def _numbers(ends: Sequence[_End], decimal: _DecimalMark) -> list[Fraction]:
    def place(at: int) -> Message:
        return msg("the heading {heading:q}", heading=ends[at].heading)

    return [number or Fraction() for number in parse_numbers([end.text for end in ends], place, decimal=decimal)]


def range_ends(headings: Sequence[str]) -> list[tuple[str, str]]:
    """Each heading's two ends as written, if all are ranges."""
    spans = [span for heading in headings if not _MONTH.fullmatch(heading) and (span := _RANGE.fullmatch(heading))]
    return [(span[1], span[3]) for span in spans] if len(spans) == len(headings) else []


def range_lengths(headings: Sequence[str], decimal: _DecimalMark) -> list[Fraction]:
    """How long each heading's range is by itself, if all can be read. They need not follow each other."""
    axes = []
    for heading in headings if range_ends(headings) else ():
        with suppress(InputError):
            if found := breakpoints_in([heading], decimal):
                axes.append(found.axis)
    lengths = [axis.end - axis.start for axis in axes] if len(axes) == len(headings) else []
    # 0-10 and 11-20 count whole units, and may differ by the first or the last.
    is_counted = all(later.start == earlier.end + 1 for earlier, later in pairwise(axes))
    return [] if lengths and is_counted and max(lengths) - min(lengths) <= 1 else lengths


def single_times(headings: Sequence[str]) -> list[int]:
    """In minutes, if every heading is one time of day."""
    times = [60 * int(time[1]) + int(time[2]) for heading in headings if (time := _ONE_TIME.fullmatch(heading))]
    return times if len(times) == len(headings) else []


def times_by_half_day(headings: Sequence[str]) -> list[int]:
    """In minutes, if every heading is such as 9am or 1:30 pm."""
    times = [time for name in headings if (time := re.fullmatch(r"(\d\d?)(?::(\d\d))? ?([ap]m)", fold(name)))]
    minutes = [_in_half(60 * int(time[1]), time[3]) + int(time[2] or 0) for time in times]
    return minutes if len(times) == len(headings) else []


def names_a_time(name: str) -> bool:
    return bool(_RANGE.fullmatch(name) or _ONE_TIME.fullmatch(name))
