"""From a file, a frame or several people's forms to one table of answers."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from evenhand.goods._reading.forms import form_files, read_forms
from evenhand.goods._reading.identities import check_identities, check_no_namesakes
from evenhand.goods._reading.orientation import (
    check_named_first,
    check_orientation,
    check_people_first,
    check_value_last,
)
from evenhand.options import READING
from evenhand.tables import Grid, check_summaries, is_table, not_one_table, read_people


def layout_of(source: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that say how a table lies. Plain data may be long, and takes none of the others."""
    layout = {key: given[key] for key in ("person", "ignore", "transpose", "long") if given.get(key)}
    if layout.keys() - {"long"} and not is_table(source):
        raise not_one_table(next(iter(layout)))
    return layout


def read_table(
    source: Any, given: Mapping[str, Any], convert: Callable[..., Grid] = lambda grid, **_: grid
) -> Grid | None:
    """The people's names first, and then their answers. None where the source is plain data.

    ``convert`` may put the answers into one unit before any totals are checked. It is told how the table lies.
    """
    reading = READING.among(given)
    files = form_files(source)
    layout = layout_of(source, given)
    if files:
        for option in layout:
            raise not_one_table(option)
        grid = read_forms(files, partial(convert, transpose=True), insist=given.get("insist", False), **reading)
        check_summaries(grid, long=False)
        return grid
    if not is_table(source):
        return None
    convert = partial(convert, long="long" in layout, transpose="transpose" in layout)
    grid = read_people(source, convert=convert, insist=given.get("insist", False), **layout, **reading)
    if not layout.keys() - {"ignore"}:
        check_orientation(grid)
    elif "long" in layout and "person" not in layout:
        check_people_first(grid)
    if "long" in layout:
        check_value_last(grid)
    if "transpose" in layout:
        check_named_first(grid)
    check_identities(grid)
    check_no_namesakes(grid, (), long="long" in layout)
    return grid
