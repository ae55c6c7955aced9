"""Years, weights, telephones and row numbers among a table's people or goods, under whatever heading."""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats
from evenhand.tables._headings import heading_words
from evenhand.tables._margins import FEW_LINES, Lines

_UNITS = "kg|gr|grams?|lbs?|oz|ct|carats?|karat|ayar|cm|mm|km|[cm]?m[2²3³]|sq\\.? ?(m|ft)|acres|dönüm|litres|liters|pcs"
#: Miles, Ha and Oz are also names, so without brackets a unit is in small letters.
_MEASURED = re.compile(rf"\D*((?i:[(\[](in )?({_UNITS}|miles|ha|years|yıl|adet|%)[)\]])|[ _]({_UNITS}|%))")
_OUT_OF = re.compile(r"[(\[](?:[01] ?[-–] ?|out of |/ ?)(5|10|20|100)[)\]]$")
#: Things may be centuries old, and people are not.
_YEARS_OF_THINGS, _YEARS_OF_PEOPLE = (1500, 2100), (1900, 2100)
_SHORTEST_CODE = 10**8
_ABOUT_A_PERSON = re.compile(
    r"age|gpa|(year|date) of birth|birth ?(year|date)|born|dob|tel|((annual|monthly|net) )?(income|salary)"
    r"|already (received|had|given|paid)|received( already| so far)?"
    r"|lifetime gifts?|sort code|iban|duration in seconds|progress|last page"
    r"|(can|could) afford( to pay)?|(hours|time) (free|available)|(free|available) (hours|time)"
    r"|yaşi?|yaşiniz|doğum (yili|tarihi)|(aylik )?(geliri?|maaşi?)|(önceden|daha önce) (aldiği|alinan)"
)


def check_not_about_people(headings: Iterable[str], about: re.Pattern[str] = _ABOUT_A_PERSON) -> None:
    """Refuse a column such as “Age” among the answers."""
    for heading in headings:
        if about.fullmatch(heading_words(heading)):
            problem = msg(
                "The column {name:q} seems to describe the people. Leave it out with --ignore or, if it holds their "
                "answers, rename it.",
                name=heading,
            )
            raise InputError(problem, "ignore")


def check_measures(lines: Lines, *, of_goods: bool) -> None:
    """Refuse “Weight (kg)”. A food bank's goods may all be listed so."""
    measured = [at for at, name in enumerate(lines.names[:FEW_LINES]) if _MEASURED.fullmatch(name)]
    if measured and not (of_goods and 2 * len(measured) > min(len(lines.names), FEW_LINES)):
        problem = msg(
            "{name:q} ({place}) is headed as a measure, and not as a person or a good. Delete it or, if it is one, "
            "take the unit out of its name.",
            name=lines.names[measured[0]],
            place=lines.place(measured[0]),
        )
        raise InputError(problem, "values")


def check_goods_comparable(goods: Lines) -> None:
    """Refuse marks out of 10 for one good, and out of 100 for another."""
    scales = {found[1]: name for name in goods.names[:FEW_LINES] if (found := _OUT_OF.search(name))}
    if len(scales) > 1:
        problem = msg(
            "{names:q} are on different scales, and would be added up. Put them on one, "
            "and take it out of their names.",
            names=list(scales.values()),
        )
        raise InputError(problem, "values")


def check_figures(lines: Lines, *, of_goods: bool) -> None:
    """Refuse a line whose figures are plainly of another kind than the others'."""
    for at, kind in _suspects(lines.read(), of_goods=of_goods) if len(lines.names) <= FEW_LINES else ():
        problem = msg(
            "{name:q} ({place}) seems to hold {kind}, and not what somebody answered. Delete it, or leave it out with "
            "--ignore. If it is right as it is, add --insist.",
            name=lines.names[at],
            place=lines.place(at),
            kind=kind,
        )
        raise InputError(problem, "values")


def _suspects(figures: Floats, *, of_goods: bool) -> Iterator[tuple[int, Message]]:
    if min(figures.shape) < 2:
        return
    first, last = _YEARS_OF_PEOPLE if of_goods else _YEARS_OF_THINGS
    dated = (np.isnan(figures) | ((figures >= first) & (figures <= last) & (figures % 1 == 0))).all(axis=1)
    for at in np.flatnonzero(dated).tolist():
        if _are_years(_filled(figures[at]), _filled(figures[~dated]), of_goods=of_goods):
            yield at, msg("years")
    # Nobody values a thing to nine digits. Figures that all do so were computed.
    coded = (np.isnan(figures) | ((figures >= _SHORTEST_CODE) & (figures % 1 == 0))).all(axis=1)
    coded &= 2 * (figures % 100 > 0).sum(axis=1) > np.isfinite(figures).sum(axis=1)
    others = _filled(figures[~coded])
    for at in np.flatnonzero(coded).tolist() if of_goods and others.size else ():
        if (others % 100 == 0).all() or 100 * others.max() < np.nanmin(figures[at]):
            yield at, msg("telephone or identity numbers")
    counting = (np.diff(figures) == 1).all(axis=1) & (figures[:, 0] % 1 == 0)
    # Points that make the same total for everybody are all answers.
    counting &= not (of_goods and np.ptp(np.nansum(figures, axis=0)) == 0)
    for at in np.flatnonzero(counting)[:1].tolist() if 2 * counting.sum() < len(figures) else ():
        if _are_row_numbers(figures[at], _filled(figures[~counting])):
            yield at, msg("running numbers")


def _filled(figures: Floats) -> Floats:
    return np.asarray(figures[figures > 0])


def _are_years(line: Floats, others: Floats, *, of_goods: bool) -> bool:
    if len(set(line.tolist())) < 2 or not others.size:
        return False
    if of_goods:
        # A piano may be worth about 2,000 to everybody, but then as roundly as the other goods.
        return bool(((line % 5 != 0) & (line % 100 != 99)).any() and ((others % 5 == 0) | (others <= 100)).all())
    # Nobody finds everything worth about 2,000, unless the others do too.
    return bool((line % 50).any() and ((others > 1000) & (others < 3000)).mean() < 0.5)


def _are_row_numbers(line: Floats, others: Floats) -> bool:
    """Ranks and marks run 1, 2, 3 by chance, but not among sums of money."""
    if len(line) < 3 or not others.size:
        return False
    usual = np.median(others)
    if line[0] > 100:
        return bool(abs(others - line.mean()).mean() > line[0] / 2)
    return bool(usual >= 20 * line[-1] or (len(line) > 3 and usual > max(10, 2 * line[-1])))
