"""``evenhand similar``."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from evenhand import explaining
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import reading

_WRITTEN_PAIRS = 10_000


@flags(explaining.SIMILAR)
def similar(files: list[str], /, *, out: Path | None = None, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Check that similar people get similar scores.

    Two people's scores may differ by at most L times their distance. Finds the least L that holds, and the pairs
    that break yours.

    Parameters
    ----------
    files
        The table, with a row for each person.
    """
    inputs = input_paths(files)
    output.check(inputs, (out, explaining.PAIRS_TABLE))
    if out and not given.get("pairs"):
        given["pairs"] = _WRITTEN_PAIRS
    result = reading(explaining.similar, files, **given)
    if out:
        result.save_pairs(out, inputs)
        result = replace(result, pairs=(), pairs_saved=len(result.pairs))
    output.show(result, out)
