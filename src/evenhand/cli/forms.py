"""``evenhand forms``."""

from pathlib import Path
from typing import Any, Literal

from evenhand import goods
from evenhand.cli.flags import flags
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.files import FOLDER


@flags(goods.FORMS)
def forms(
    *, out: Path = Path("forms"), format: Literal["xlsx", "csv"] = "xlsx", output: Output = DEFAULT_OUTPUT, **given: Any
) -> None:
    """Write a blank form for each person, to collect values in private.

    Once they are filled in, give their folder to divide, rent or chores.
    """
    output.check([given["people"], given["goods"]], (out, FOLDER))
    blank = goods.forms(**given)
    blank.save(out, output.lang, format)
    output.show(blank, out)
