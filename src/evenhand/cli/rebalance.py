"""``evenhand mitigate reweigh`` and ``resample``: rebalance training data."""

from pathlib import Path
from typing import Any

from evenhand import mitigation
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import reading


@flags(mitigation.REWEIGH_TABLE)
def reweigh(files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Add a training weight under which every group has the same outcome rate.

    Parameters
    ----------
    files
        Tables of training data.
    """
    output.check(_inputs(files, given.get("population")), (given["out"], None))
    result = reading(mitigation.reweigh_table, files, **given)
    output.show(result, given["out"])


@flags(mitigation.RESAMPLE_TABLE)
def resample(files: list[str], /, *, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Repeat the rows of under-represented groups.

    With --outcome, every group also gets the same outcome rate.

    Parameters
    ----------
    files
        Tables of training data, with a row for each person.
    """
    output.check(_inputs(files, given.get("population")), (given["out"], None))
    result = reading(mitigation.resample_table, files, **given)
    output.show(result, given["out"])


def _inputs(files: list[str], population: str | None) -> list[Path]:
    from evenhand.auditing import population_files

    return [*input_paths(files), *map(Path, population_files(None if population == "equal" else population))]
