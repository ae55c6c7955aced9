"""What only a whole column of numbers shows: which mark starts its decimals, and whether it has one unit."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import filterfalse, permutations

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.tables._folding import clean, shorten
from evenhand.tables._formats.origin import Origin
from evenhand.tables._numbers import Mark, Reading, as_float, is_dash, is_number, reading, unit_of

#: Says where the cell at a position is, such as "line 7, column “score”".
Locator = Callable[[int], Message]

_GROUPED = re.compile(r"\.[0-9]{3}(?![0-9])")
#: Shapes of numbers with a point, which SQL can match too: 37.751, 37.750, 82250.5, and any but the first.
#: They have no braces, which Spark would take for parameters.
AMBIGUOUS, PADDED, LARGE_AND_SHORT, _DECIMAL = (
    f"^ *-?({shape}) *$".replace("d", "[0-9]")
    for shape in ("[1-9]d?d?[.]ddd", "[1-9]d?d?[.]dd0", "dddd+[.]dd?", "d*[.](dd?|dddd+)|(0?|dddd+)[.]ddd")
)
_SHORTENED = re.compile(r"\W?\d[\d.,]* ?(k|mn?|bin|milyon|million|pcm|pw)( ?TL)?", re.IGNORECASE)
_OVER_100 = " *-?(?!100([.]|$))[0-9]{3}"


def proven_mark(texts: Iterable[str]) -> Mark | None:
    """The decimal mark that some of these texts prove and none contradicts."""
    proven = {reading(text).proves for text in texts if "." in text or "," in text} - {None}
    return proven.pop() if len(proven) == 1 else None


def safe_mark(first: Collection[str], usual: Mark | None, last: Collection[str] = ()) -> Mark | None:
    """The mark under which an engine may read a column by itself, from its first and last cells.

    With None, it hands back every number that has a mark, and those are judged together.
    """
    if _stray_thousands([*first, *last]):
        return None
    if (proven := proven_mark(first)) or usual != "point":
        return proven
    if any("," in text for text in first):
        return None
    doubts = any(reading(text).is_ambiguous for text in (*first, *last) if "." in text)
    # After a thousand rows like 950 there may come a 1.250.
    doubts = doubts or max(map(len, filter(str.isdigit, first)), default=0) == len("950")
    return None if doubts and proven_mark(last) != "point" else usual


def evidence_in(texts: Iterable[str]) -> tuple[str, ...]:
    """The few of a column's texts that say as much about its decimal mark as they all do."""
    marked = sorted(text for text in texts if "." in text or "," in text)
    found = [next((text for text in marked if reading(text).proves), None)]
    return tuple(filter(None, found + [_first_like(shape, marked) for shape in (PADDED, LARGE_AND_SHORT)]))


def doubted_shape(evidence: Sequence[str], last: Collection[str]) -> str:
    """The plain numbers that would put a column's decimal point in doubt, beside the evidence of its two ends."""
    if proven_mark(evidence) != "point":
        return AMBIGUOUS
    # It takes one of each of the other shapes, so an engine hands back the rarer. Among scores, that is the large.
    is_small = last and not _first_like(LARGE_AND_SHORT, evidence) and not _first_like(_OVER_100, last)
    return LARGE_AND_SHORT if is_small or _first_like(PADDED, evidence) else PADDED


def shapes_to_seek(texts: Sequence[str], evidence: Sequence[str]) -> list[str]:
    """What the rest of a column must be searched for, to judge some of its texts as they would be among all."""
    pairs = permutations((PADDED, LARGE_AND_SHORT))
    shapes = [other for one, other in pairs if _first_like(one, texts) and not _first_like(other, [*evidence, *texts])]
    if any("." in text or "," in text for text in texts) and "point" not in map(proven_mark, (evidence, texts)):
        shapes.append(_DECIMAL)
    return shapes


def _first_like(shape: str, texts: Iterable[str]) -> str | None:
    return next(filter(re.compile(shape).match, texts), None)


def spell_numbers(
    texts: Sequence[str],
    locate: Locator,
    *,
    decimal: Mark | None,
    usual: Mark | None,
    advice: Message,
    evidence: Sequence[str] = (),
) -> tuple[list[str], Mark]:
    """Each text as Python spells its number, and the one decimal mark that they were all read with.

    The mark is ``decimal`` if given, else the one that some text proves, else ``usual``. If it matters and is still
    not known, that is an error. ``advice`` follows the complaint about a text that is no number. ``evidence`` is
    other texts of the column, which bear only on the mark. They are located as if they followed the others.
    """
    readings = [reading(text) for text in texts]
    for index, found in enumerate(readings):
        if not found.is_number:
            complaint = msg(
                "{value:q} is not a number ({place}). {advice}",
                value=shorten(texts[index]),
                place=locate(index),
                advice=advice,
            )
            raise InputError(complaint)
    _check_units(texts, readings, locate)

    def place(index: int) -> Message:
        return locate((index - len(evidence)) % (len(evidence) + len(texts)))

    mark = decimal or _evident_mark([*evidence, *texts], [*map(reading, evidence), *readings], place, usual)
    spelled = []
    for index, found in enumerate(readings):
        if (number := found.under(mark)) is None or (not decimal and found.proves not in (None, mark)):
            raise InputError(_other_mark(shorten(texts[index]), locate(index), mark), "decimal")
        spelled.append(number)
    return spelled, mark


def _evident_mark(texts: Sequence[str], readings: Sequence[Reading], locate: Locator, usual: Mark | None) -> Mark:
    proven = next((found.proves for found in readings if found.proves), None)
    if proven == "point" and (stray := _stray_thousands(texts)):
        raise two_ways(stray, locate(texts.index(stray)))
    if proven and (proven, usual) != ("comma", "point"):
        return proven
    # Where points are usual, a sheet may still hold a typed 1.234 beside a written 0,5, or a quoted Turkish "1,234".
    doubtful = "." if proven else "," if usual == "point" else ""
    ambiguous = [index for index, found in enumerate(readings) if found.is_ambiguous and not found.proves]
    doubts = [index for index in ambiguous if doubtful in texts[index] and usual != "comma"]
    if not proven and any(map(_is_whole, texts)):
        # What writes 950 would write 45.000 as 45, and what writes 45.000 would write 950.000.
        padded = ",[0-9]{2}0" if usual == "comma" else r"\.[0-9]{2}0"
        if usual == "point" and any(re.search(",[0-9]{2}0", texts[index]) for index in doubts):
            # So 250,000 beside 900 is in thousands, which custom says too.
            doubts = []
        doubts += [index for index in ambiguous if re.search(padded, texts[index])]
    if doubts:
        raise two_ways(texts[doubts[0]], locate(doubts[0]))
    return proven or usual or "point"


def mark_for_sums(texts: Collection[str]) -> Mark:
    """Sums come out the same under either mark, unless only some numbers have one, which then groups thousands."""
    return proven_mark(texts) or ("comma" if any("." in text for text in texts) else "point")


def _stray_thousands(texts: Sequence[str]) -> str | None:
    """What writes 82250.5 would write 37.750 as 37.75, so that one was typed by somebody else."""
    stray = _first_like(PADDED, texts)
    return stray if stray and _first_like(LARGE_AND_SHORT, texts) else None


def stray_grouping(values: Mapping[str, Fraction | None], origin: Origin) -> str | None:
    """One person's 262.000, which was read as decimals only because another typed 150.5. Or a German 45,000.

    Three decimals are believed where some number surely has as many, or where all are small and none is padded.
    """
    marked = {text: reading(text) for text in values if "." in text or "," in text}
    doubtful = [text for text, found in marked.items() if found.is_ambiguous and not found.unit]
    sure = [text for text, found in marked.items() if found.proves]
    # Among numbers of two digits, it would fit in with decimals, and dwarf them all with thousands.
    usual = max((value for text, value in values.items() if value and text not in marked), default=0)
    if not sure and (fitting := [text for text in doubtful if 1 <= (values[text] or 0) / 1000 <= usual < 100]):
        return fitting[0]
    doubtful = [text for text in origin.written(doubtful) if -1000 < (values[text] or 0) < 1000]
    if not (doubtful and sure) or any(re.search(r"[.,][0-9]{3,}$", text) and (values[text] or 0) % 1 for text in sure):
        return None
    # A format gives every number as many, as in 950.000 and 1250.000.
    if all(re.search(r"[.,][0-9]{3}$", text) for text in values if text):
        return None
    # A table that already groups its thousands with the other mark has shown its custom.
    has_large = any(value and abs(value) >= 1000 and not reading(text).is_ambiguous for text, value in values.items())
    return next((text for text in doubtful if has_large or text.endswith("0")), None)


def two_ways(text: str, place: Message) -> InputError:
    problem = msg(
        "{value:q} ({place}) could have decimals or thousands, and the other numbers do not settle it. "
        "Say which mark starts the decimals: --decimal point or --decimal comma.",
        value=shorten(text),
        place=place,
    )
    return InputError(problem, "decimal")


def no_flag_settles(text: str, place: Message, field: str | None = None) -> InputError:
    """`two_ways`, in a second table, where ``--decimal`` is no remedy."""
    problem = msg(
        "{value:q} ({place}) could have decimals or thousands. Write it without a thousands separator, or add a 0 "
        "after the decimals.",
        value=text,
        place=place,
    )
    return InputError(problem, field)


def require_mark(texts: Sequence[str], locate: Locator, origin: Origin) -> None:
    """Among sums of money, custom is not enough to make 900.000 nine hundred. Other text must show the mark."""
    if not any(map(_GROUPED.search, texts)):
        return
    written = origin.written(texts)
    if not any(reading(text).proves for text in written if "." in text or "," in text):
        for text in written:
            if "." in text and (found := reading(text)).is_ambiguous and found.unit != "%":
                raise two_ways(text, locate(texts.index(text)))


def leaves_doubt(texts: Sequence[str], mark: Mark) -> bool:
    """Whether some text such as 45.000 is not shown by the others to have decimals under this mark."""
    is_open = proven_mark(texts) != mark and any(reading(text).is_ambiguous for text in texts)
    return is_open or bool(_stray_thousands(texts))


def as_shown(text: str, shown: Mapping[str, str]) -> str:
    """With the currency that its cell's format adds, if ``shown`` has one."""
    return f"{text} {shown[text]}" if text in shown else text


def check_currencies(texts: Sequence[str], locate: Locator, shown: Mapping[str, str]) -> None:
    """Refuse two currencies, where ``shown`` has those that a cell's format adds to its text."""
    dressed = [as_shown(text, shown) for text in texts]
    readings = [Reading("0", "0", shown[text]) if text in shown else reading(text) for text in texts]
    _check_units(dressed, readings, locate)


def join_units(seen: dict[str, str], texts: Iterable[str], shown: Mapping[str, str], place: Message) -> None:
    """Add one file's texts to those ``seen`` in each unit, and refuse a second unit."""
    for text in texts:
        found = reading(text)
        if (unit := shown.get(text, found.unit)) in seen or not (unit or _exceeds_one(found)):
            continue
        written = as_shown(text, shown)
        if other := next((seen[one] for one in seen if (one and unit) or "%" in (one, unit)), None):
            raise other_unit(written, place, other)
        seen[unit] = written


def _exceeds_one(found: Reading) -> bool:
    """Beside 80%, 0.8 is the same share. A bare 80 probably is too, but that would be a guess."""
    return abs(as_float(found.point or found.comma or "0")) > 1


def _is_money(text: str) -> bool:
    return unit_of(text) not in ("", "%") or bool(re.search(r"[0-9][.,][0-9]{2}\s*$", text))


def _is_whole(text: str) -> bool:
    return not re.search("[.,/]", text)


def _other_mark(value: str, place: Message, mark: Mark) -> Message:
    if mark == "point":
        return msg(
            "{value:q} ({place}) does not fit the decimal point that the other numbers or --decimal call for. "
            "Write all the numbers one way.",
            value=value,
            place=place,
        )
    return msg(
        "{value:q} ({place}) does not fit the decimal comma that the other numbers or --decimal call for. "
        "Write all the numbers one way.",
        value=value,
        place=place,
    )


def _check_units(texts: Sequence[str], readings: Sequence[Reading], locate: Locator) -> None:
    first = next((index for index, found in enumerate(readings) if found.unit), None)
    if first is None:
        return
    unit = readings[first].unit
    for index, found in enumerate(readings):
        if (unit == "%" and not found.unit and _exceeds_one(found)) or found.unit not in ("", unit):
            raise other_unit(texts[index], locate(index), texts[first])


def other_unit(text: str, place: Message, other: str, field: str | None = None) -> InputError:
    problem = msg(
        "{value:q} ({place}) and {other:q} are not in the same unit. Write all the numbers in one unit.",
        value=shorten(text),
        place=place,
        other=shorten(other),
    )
    return InputError(problem, field)


def advice_for(text: object) -> Message:
    """How to mend a cell that is no number."""
    if _SHORTENED.fullmatch(str(text)):
        return msg("Write it in full, with no letters for thousands, millions or a period.")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", str(text)):
        return msg("A spreadsheet makes a date of a fraction such as 1/2. Type it as '1/2, or as 50%.")
    return msg("Write a number such as 12, 0.5 or 2/3.")


def parse_numbers(
    texts: Sequence[str], locate: Locator | None = None, *, decimal: Mark | None = None, usual: Mark | None = None
) -> list[Fraction | None]:
    """Read cells as exact numbers, deciding from all of them together which mark starts the decimals.

    An empty cell gives None. A cell that is no number, or that could be read two ways (1.234, with nothing to show
    which), is an `InputError` that says where it is through ``locate(position)``. ``decimal`` settles the mark;
    ``usual`` settles it only where the cells do not.

    Parameters
    ----------
    texts
        The cells.
    locate
        From a cell's position to the words that say where it is.
    decimal
        "point" or "comma": the mark that starts the decimals.
    usual
        The mark to assume where the cells do not show it.

    Returns
    -------
    list
        A `Fraction` for each cell, or None for an empty one.

    Examples
    --------
    >>> parse_numbers(["1.250", "0,5", "2/3", ""])
    [Fraction(1250, 1), Fraction(1, 2), Fraction(2, 3), None]
    """
    first: dict[str, int] = {}
    for position, text in enumerate(texts):
        first.setdefault(text, position)
    distinct = [text for text in first if clean(text)]
    # Among amounts of money, a dash is how the accounting format shows 0. Elsewhere it may mean "not known".
    dashes = set(filter(is_dash, distinct))
    others = [text for text in distinct if text not in dashes]
    zeros = dashes if dashes and others and all(map(_is_money, others)) else set()
    distinct = others if zeros else distinct

    def place(index: int) -> Message:
        position = first[distinct[index]]
        return locate(position) if locate else msg("value {number:d}", number=position + 1)

    advice = advice_for(next(filterfalse(is_number, distinct), ""))
    spelled, _ = spell_numbers(distinct, place, decimal=decimal, usual=usual, advice=advice)
    values = dict(zip(distinct, map(Fraction, spelled), strict=True)) | dict.fromkeys(zeros, Fraction(0))
    return [values.get(text) for text in texts]
