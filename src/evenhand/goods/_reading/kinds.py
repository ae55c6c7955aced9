"""What kind of number a heading or a unit shows. Money is never a count, and a percentage is neither."""

import re
from collections.abc import Collection
from typing import Literal

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.spelling import flag
from evenhand.tables import Grid, as_shown, heading_words, unit_of

#: A ``fact`` limits nothing, as a room does. ``taken`` is how many there are already. A ``weight`` is only a ratio.
#: A ``span`` is in days or longer, and may also say how often something is done.
Kind = Literal["fact", "taken", "budget", "money", "percent", "share", "weight", "time", "span", "interval"]

_BOUND = "(min|max|minimum|maximum|lower|upper|asgari|azami|alt|üst|taban|tavan|en az|en çok|en fazla)"
_OF_WHAT = "(course|class|module|project|student|staff|heir|room|phone|birth|ders|öğrenci|oda|derslik|doğum|kimlik)"
_COUNTED = re.compile(r"\b(seats|places|spots|spaces|capacity|kontenjan\w*|kapasite\w*)\b")
#: The first that fits a whole heading.
_HEADINGS: dict[Kind, str] = {
    "fact": rf"({_OF_WHAT} )?(id|code|crn|room|classroom|floor|year|level|grade|term|semester|section|period|phone"
    r"|priority|rank|order|kodu?|numara(si)?|derslik|oda|kat|yili?|sinif|dönem|şube|telefon|öncelik|sira)"
    r"( no| number| #)?|class|year group|day|gün|born|(year|date) of birth"
    rf"|{_OF_WHAT} (no|nr|number)|{_BOUND} (year|level|grade|sinif)"
    rf"|({_BOUND} )?(age|gpa|yaşi?|gano|ortalama)( ({_BOUND}|limit|years|siniri))*",
    "taken": rf"(?!.*\b({_BOUND}|limit|cap|to be)\b)(.* )?(enrolled|registered|taken|filled|booked|earned|completed"
    r"|wait ?list(ed)?|waiting list|applicants|demand|received|current enroll?ment"
    r"|away|absent|absences?|izinli|kayitli|dolu|başvuru|talep|tamamlanan)( .*)?",
    "share": r"(?!max|azami)(\w+ )?(shares?|entitlements?|payi|hisse(si)?)( of .*| orani)?|pay( orani)?",
    "budget": r"(.* )?(budgets?|bütçe(si)?|(can|to) pay|max rent)( .*)?",
    "money": r"(.* )?(fees?|prices?|costs?|tuition|salary|wages?|rent|income|ücreti?|fiyati?|harç|harci|maaşi?|kira"
    r"|gbp|usd|eur|tl)( .*)?",
    "weight": rf"fte|(çalişma )?orani?|weight|ratio|fraction|proportion|ağirlik|({_BOUND} )?(score|puani?)",
    "time": r"(?!.*\b(per|a) (hour|minute)\b)(.* )?(hours|hrs|minutes|duration|length|saati?|dakika|süre(si)?)( .*)?"
    r"|(lesson|session|time) mins?",
    "interval": r"(every|interval)( .*)?|(frequency|how often|siklik)( in)? (days|weeks|gün)"
    r"|.*(days|weeks) (apart|between)( .*)?|(.* )?(gün|hafta|ay)d[ae] bir",
    "span": r"(number of |no of |total )?(days|nights|weeks|months|years|terms|semesters)( long)?|hafta"
    r"|(gün|hafta|ay|yil|dönem) sayisi",
}
_RATIOS: set[Kind] = {"money", "percent", "share", "weight", "time", "span"}
#: Beside plain counts. Creditors' claims are money, and their ratio is their entitlement.
_TAKES: dict[str, set[Kind]] = {
    "entitlements": _RATIOS,
    "shares": _RATIOS,
    "budgets": {"budget", "money"},
    "credits": {"time", "span", "weight"},
    "credit_load": {"time", "span"},
    "min_loads": {"time", "span"},
    "loads": {"time", "span"},
    "quantities": {"span"},
}


def says_percent(heading: str) -> bool:
    return "%" in heading or bool(re.search(r"\b(percent(age)?|per cent|pct|yüzde(si)?)\b", heading_words(heading)))


def kinds_of(heading: str) -> set[Kind]:
    """All that a heading plainly says. “Fee-paying places” are places."""
    words = heading_words(heading)
    named = next((kind for kind, form in _HEADINGS.items() if re.fullmatch(form, words)), None)
    kinds: set[Kind] = {named} if named and (named == "taken" or not _COUNTED.search(words)) else set()
    if says_percent(heading):
        kinds.add("percent")
    if re.search("[£$€₺¥₹]", heading):
        kinds.add("money")
    return kinds


def suits(heading: str, role: str) -> bool:
    return kinds_of(heading) <= _TAKES.get(role, set())


def check_column(grid: Grid, column: int, role: str, option: str, *, never: Collection[str] = ()) -> None:
    """Refuse a column whose heading or unit shows that it is not what it would be read as."""
    heading, shown = grid.header[column], grid.origin.currencies
    if not suits(heading, role) or kinds_of(heading).intersection(never):
        raise wrong_heading(heading, option)
    for row, cell in enumerate(cells[column] for cells in grid.rows):
        check_unit(as_shown(cell, shown), grid.place(row, column), role, option)


def check_unit(value: object, place: Message, role: str, option: str) -> None:
    if not (unit := isinstance(value, str) and unit_of(value)):
        return
    facts = {"value": value, "place": place, "flag": flag(option)}
    if unit == "%" and "percent" not in _TAKES.get(role, ()):
        problem = msg("{value:q} ({place}) is a percentage. In {flag}, write the amount itself.", **facts)
        raise InputError(problem, option)
    if unit != "%" and "money" not in _TAKES.get(role, ()):
        raise InputError(msg("{value:q} ({place}) is money. In {flag}, write how many.", **facts), option)


def wrong_heading(heading: str, option: str) -> InputError:
    problem = msg(
        "The column {name:q} does not seem to hold what {flag} takes. Give a table that does or, if these are the "
        "right numbers, head them {header:q}.",
        name=heading,
        flag=flag(option),
        header={"pools": "seats", "categories": "limit"}.get(option, option.replace("_", " ")),
    )
    return InputError(problem, option)
