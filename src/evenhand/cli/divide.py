"""``evenhand divide``."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from evenhand import goods
from evenhand.cli.flags import flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.files import write_text
from evenhand.i18n import Translator, msg

if TYPE_CHECKING:
    from evenhand.goods import Progress

_STAGES = {
    "solving": msg("Searching"),
    "ties": msg("Looking for ties"),
    "checking": msg("Checking fairness"),
    "analysing": msg("Analysing"),
}


@flags(goods.DIVIDE)
def divide(
    file: Annotated[str, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    require: tuple[str, ...] = (),
    out: Path | None = None,
    output: Output = DEFAULT_OUTPUT,
    **given: Any,
) -> Exit:
    """Divide indivisible goods, with proof.

    Parameters
    ----------
    file
        A table with a row for each person, name first, and a column for each good; or a JSON instance.
    """
    output.check(filter(None, (file, given.get("allocation"), *goods.CONSTRAINTS.among(given).values())), out)
    with _status_line(output.translator) as progress:
        division = goods.divide(file, progress=progress, **given)
    if out:
        # The mark tells a spreadsheet that the file is UTF-8.
        write_text(out, "\N{BYTE ORDER MARK}" + division.to_csv())
    output.show(division, out)
    held = [division.checks[name].holds for name in require]
    return Exit.VIOLATED if False in held else Exit.UNSETTLED if None in held else Exit.DONE


@contextmanager
def _status_line(t: Translator) -> Iterator["Callable[[Progress], None] | None"]:
    """A search has no known length, so in place of a bar it shows how good its answer already is."""
    if not sys.stderr.isatty():
        yield None
        return
    from evenhand.reports import terminal

    status = terminal.console(stderr=True).status("")

    def show(progress: "Progress") -> None:
        facts = {"stage": _STAGES[progress.stage], "seconds": progress.seconds}
        if progress.stage == "solving" and progress.bound_ratio:
            ratio = int(progress.bound_ratio * 10**5) / 10**5
            words = t(
                "{stage}, {seconds:.0f} s: at least {ratio:.3%} of the best. Ctrl-C keeps this allocation.",
                ratio=ratio,
                **facts,
            )
        else:
            words = t("{stage}, {seconds:.0f} s", **facts)
        status.update(terminal.text(words))
        if progress.seconds > 0.5:
            status.start()

    try:
        yield show
    finally:
        status.stop()
