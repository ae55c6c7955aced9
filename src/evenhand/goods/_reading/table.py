"""From a file, a frame or several people's forms to one table of answers."""

from collections.abc import Mapping
from typing import Any

from evenhand.errors import InputError
from evenhand.goods._reading.forms import form_files, read_forms
from evenhand.goods._reading.layout import check_orientation
from evenhand.i18n import msg
from evenhand.options import READING
from evenhand.spelling import flag
from evenhand.tables import Grid, is_table, read_people


def read_table(source: Any, given: Mapping[str, Any]) -> Grid | None:
    """The people's names first, and then their answers. None where the source is plain data."""
    reading = READING.among(given)
    layout = {key: given[key] for key in ("person", "ignore", "transpose", "long") if given.get(key)}
    files = form_files(source)
    if files or not is_table(source):
        for option in (option for option in layout if files or option != "long"):
            raise InputError(msg("{flag} is for one table, and these values are not one.", flag=flag(option)), option)
        return read_forms(files, insist=given.get("insist", False), **reading) if files else None
    grid = read_people(source, insist=given.get("insist", False), **layout, **reading)
    if not layout.keys() - {"ignore"}:
        check_orientation(grid)
    return grid
