"""The check that a row is a person, for methods to which any other column, an id too, is a feature."""

from collections.abc import Iterable

from evenhand.i18n import Message
from evenhand.tables._headings import names_a_count, names_a_persons_id, names_an_id, says_whose_id
from evenhand.tables._parts_played import check_parts
from evenhand.tables._scan import Scan


def check_one_row_each(scan: Scan, but: Iterable[str]) -> list[Message]:
    """Refuse a tally, or a person's id that repeats, ``but`` in these columns. A district's id may be a proxy."""
    ids = filter(names_an_id, scan.parts[0].header)
    of_things = [name for name in ids if not (names_a_persons_id(name) or says_whose_id(name))]
    spared = [name for name in but if names_an_id(name) or names_a_count(name)]
    return check_parts(scan.parts, scan.spec, [*of_things, *spared])
