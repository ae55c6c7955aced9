"""``evenhand divide``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from evenhand import goods
from evenhand.cli.flags import flags
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.i18n import msg
from evenhand.progress import announce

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
    output.check(
        filter(None, (file, given.get("allocation"), *goods.CONSTRAINTS.among(given).values())),
        (out, goods.ALLOCATION_TABLE),
    )
    division = goods.divide(file, progress=_announce, **given)
    if out:
        division.save_allocation(out)
    output.show(division, out)
    held = [division.checks[name].holds for name in require]
    return Exit.VIOLATED if False in held else Exit.UNSETTLED if None in held else Exit.DONE


def _announce(progress: "Progress") -> None:
    """A search has no known length, so in place of a bar it shows how good its answer already is."""
    label = _STAGES[progress.stage]
    if progress.stage == "solving" and progress.bound_ratio:
        ratio = int(progress.bound_ratio * 10**5) / 10**5
        label = msg(
            "{stage}: at least {ratio:.3%} of the best. Ctrl-C keeps this allocation.", stage=label, ratio=ratio
        )
    announce(label)
