"""Numbers as people write them: 0,8 and 1.234,50 and 80% and $1,200 and 2/3."""

import math
import re
from array import array
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Literal, NamedTuple

from evenhand.tables._currencies import currency, has_thousandths
from evenhand.tables._folding import clean

#: The mark between the whole part of a number and its decimals.
Mark = Literal["point", "comma"]

#: A cut or an average above this is in whole percents, and no share.
LARGEST_SHARE = 2
_LONGEST = 400
# Not NFKC, which would read 10² as 102.
_PLAIN_FORMS = {code + 0xFEE0: code for code in range(0x21, 0x7F)} | str.maketrans("−–—’", "---'")
#: A word processor makes these of what is typed.
_FRACTIONS = dict(zip("½⅓⅔¼¾⅙⅛⅜", ("1/2", "1/3", "2/3", "1/4", "3/4", "1/6", "1/8", "3/8"), strict=True))
# Letters, a currency's sign or %, which `_unit` then judges.
_UNIT = r"S/\.?|[^0-9 .,'()/+-]{1,8}(?:(?<=\w)\.)?"
_DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_UNIT})??(?P<gap> ?)(?P<inner>[-+]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?(?:[.,]--?|\.)?)(?:[eE](?P<power>[-+]?[0-9]{1,3}))?"
    rf"(?: ?/ ?(?P<under>[1-9][0-9]*))?(?P<trailing>-?) ?(?P<after>{_UNIT})?"
)
_MIXED = re.compile(r"(%?)([0-9]{1,3}) ([0-9]{1,2})/([0-9]{1,2})( ?%?)")
_BRACKETED = re.compile(r"([^0-9()]*)\(([^()]+)\)([^0-9()]*)")
_ACCOUNTING_ZERO = re.compile(rf"(?P<before>{_UNIT}) ?--?|--? ?(?P<after>{_UNIT})")
_DIGITS: dict[Mark, re.Pattern[str]] = {
    "point": re.compile(
        r"([0-9]*|[1-9][0-9]{0,2}(?:[,' ][0-9]{3})+|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3})(?:\.([0-9]*))?"
    ),
    "comma": re.compile(r"([0-9]*|[1-9][0-9]{0,2}(?:[.' ][0-9]{3})+)(?:,([0-9]+))?"),
}
_SIMPLE = re.compile(r"-?(?:[0-9]{1,20}|(0\.[0-9]{1,30}))")
_SHORT_DIGITS, _MILLIONTHS = 5, 10**6
#: The largest denominator of a share as people state it, and how far 15 digits may be from one.
_SIMPLE_PARTS, _NOISE = 1000, Fraction(5, 10**15)
_NO_GROUPING = str.maketrans("", "", ".,' ")


class Reading(NamedTuple):
    """What a text means under each mark, spelled as Python would, or None where it is no number."""

    point: str | None
    comma: str | None
    unit: str = ""

    def under(self, mark: Mark) -> str | None:
        return self.point if mark == "point" else self.comma

    @property
    def is_number(self) -> bool:
        return self.point is not None or self.comma is not None

    @property
    def is_ambiguous(self) -> bool:
        """Whether its one mark could start three decimals or three more digits, as in 1.234."""
        return self.point is not None and self.comma is not None and self.point != self.comma

    @property
    def proves(self) -> Mark | None:
        """The mark without which this is no number, or is money with three decimals."""
        if self.is_ambiguous and self.unit not in ("", "%") and not has_thousandths(self.unit):
            return "point" if abs(as_float(str(self.point))) > abs(as_float(str(self.comma))) else "comma"
        if (self.point is None) == (self.comma is None):
            return None
        return "point" if self.comma is None else "comma"


_NO_NUMBER = Reading(None, None)


def reading(text: str) -> Reading:
    if simple := _SIMPLE.fullmatch(text):
        return Reading(text, None if simple[1] else text)
    if is_padded_zero(text):
        return Reading("0", "0")
    text = clean(text).translate(_PLAIN_FORMS)
    # In India a sum is closed with a stroke and a dash.
    text = _as_one_fraction(text.removesuffix("/-") if text[:1].isalpha() or text[:1] == "₹" else text)
    # Exports guard a minus sign so, lest a spreadsheet run it as a formula.
    text = text[1:] if text.startswith("'-") else text
    if len(text) > _LONGEST:
        return _NO_NUMBER
    if (bracketed := _BRACKETED.fullmatch(text)) and re.search("[0-9-]", bracketed[2]):
        text = "-" + "".join(bracketed.groups())
    if zero := _ACCOUNTING_ZERO.fullmatch(text):
        money = currency(zero["before"] or zero["after"])
        return Reading("0", "0", money) if money and not is_prefix(zero["before"]) else _NO_NUMBER
    if not (parts := _DRESSED.fullmatch(text)):
        return _NO_NUMBER
    sign, unit = parts["sign"] + parts["inner"] + parts["trailing"], _unit(parts)
    if len(sign) > 1 or unit is None:
        return _NO_NUMBER
    # A price tag writes 100,- for 100,00, and a Turkish deed 250.000.- for 250.000,00.
    written = re.sub("--?$", "00", re.sub(r"(?<=\.[0-9]{3})\.(?=-)", ",", parts["digits"]))
    if parts["digits"].endswith(".-") and written[:-3].isdigit():
        written = written[:-3]
    power = int(parts["power"] or 0) - (2 if unit == "%" else 0)

    def spell(mark: Mark) -> str | None:
        digits = _DIGITS[mark].fullmatch(written)
        # Nobody groups thousands before an exponent, and "1 100/3" is not 1100/3.
        if not digits or ((parts["power"] or parts["under"]) and digits[1] and not digits[1].isdigit()):
            return None
        spelled = f"{sign}{digits[1].translate(_NO_GROUPING) or 0}.{digits[2] or 0}e{power}"
        return str(Fraction(spelled) / int(parts["under"])) if parts["under"] else spelled

    return Reading(spell("point"), spell("comma"), unit)


def _as_one_fraction(text: str) -> str:
    """½ is 1/2, and a will's 33 1/3% is 100/3%."""
    if not text.isascii():
        text = re.sub(f" ?([{''.join(_FRACTIONS)}])", lambda found: f" {_FRACTIONS[found[1]]}", text).strip()
    if "%" in text and (mixed := _MIXED.fullmatch(text)) and int(mixed[3]) < int(mixed[4]):
        return f"{mixed[1]}{int(mixed[2]) * int(mixed[4]) + int(mixed[3])}/{mixed[4]}{mixed[5]}"
    return text


def is_padded_zero(text: str) -> bool:
    """Excel's Comma Style saves 0 as a dash, with room after it for the decimals."""
    return text in (" -   ", " -  ", " -     ", "-   ")


def _unit(parts: re.Match[str]) -> str | None:
    """The percent sign or the currency, "" if there is neither, and None if the text is no number after all."""
    before, after = parts["before"], parts["after"]
    units = ["%" if text == "%" else currency(text) for text in (before, after) if text]
    if len(units) == 2:
        # As in $100 CAD.
        return units[1] if None not in units and "%" not in units and after.isalpha() and len(after) == 3 else None
    # R07, R 12 and CAD-101 are names.
    is_name = is_prefix(before) and parts["digits"].isdigit() and (len(before) == 1 or not parts["gap"])
    return None if is_name else next(iter(units), "")


def is_prefix(unit: str | None) -> bool:
    """Whether letters before digits may as well start a name."""
    return bool(unit and unit.isascii() and unit.isalpha() and currency(unit) not in (*"$€£₺", "CHF"))


def is_number(text: str) -> bool:
    """Whether a text is a number under either decimal mark."""
    return reading(text).is_number


def unit_of(text: str) -> str:
    """The currency or percent sign that a number is written with, or ""."""
    return reading(text).unit


def as_float(spelled: str) -> float:
    over, _, under = spelled.partition("/")
    return float(over) / float(under) if under else float(over)


def as_meant(number: Fraction) -> Fraction:
    """A third or 10.1, for the 0.333333333333333 or 10.099999999999999 that a program holds in its place.

    >>> [str(as_meant(Fraction(text))) for text in ("0.166666666666667", "10.099999999999999", "0.1667")]
    ['1/6', '101/10', '1667/10000']
    """
    # A float has 15 to 17 digits. More were typed, and fewer were rounded on purpose.
    if number.denominator <= _SIMPLE_PARTS or not 10**9 < abs(number.numerator) < 10**17:
        return number
    near = number.limit_denominator(_SIMPLE_PARTS)
    return near if abs(near - number) <= abs(number) * _NOISE else number


def widening_slack(wide: float) -> float:
    """How far an export may round it: pandas writes JSON to ten decimals, and C a float to eight or nine digits."""
    return max(6e-11, 0.51 * 10.0 ** (math.floor(math.log10(abs(wide))) - 7))


@lru_cache(maxsize=4096)
def both_widths(number: float) -> tuple[float, float] | None:
    """A short decimal and its 32-bit neighbour, if the number is one of them and they differ."""
    if not 1e-4 < abs(number) < 1e6:
        return None
    wide = array("f", [number])[0]
    short = float(f"{wide:.{_SHORT_DIGITS}g}")
    is_one = number == short or abs(number - wide) <= widening_slack(wide)
    return (short, wide) if is_one and short != wide and array("f", [short])[0] == wide else None


def before_widening(numbers: Iterable[Fraction]) -> dict[Fraction, Fraction]:
    """What each long number was, if all of them are 32-bit ones that an export has lengthened.

    >>> before_widening([Fraction("0.1000000015"), Fraction(7)])
    {Fraction(200000003, 2000000000): Fraction(1, 10)}
    """
    found = {}
    for number in (number for number in numbers if _MILLIONTHS % number.denominator and abs(number) < 10**6):
        if not (widths := both_widths(float(number))):
            return {}
        found[number] = Fraction(str(widths[0]))
    return found


def is_dash(text: str) -> bool:
    return clean(text).translate(_PLAIN_FORMS) == "-"
