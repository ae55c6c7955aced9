"""``evenhand mitigate reweigh`` and ``resample``: rebalance training data."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import progress_bar
from evenhand.cli.table_options import DEFAULT_READING, UNUSED, Decisions, Reading, Scored, input_paths


@Parameter(name="*", group="Columns")
@dataclass(frozen=True, kw_only=True)
class _Training(Scored):
    __doc__ = Decisions.__doc__

    score: Annotated[str | None, UNUSED] = None
    approve_at: Annotated[float | None, UNUSED] = None
    flag_at: Annotated[float | None, UNUSED] = None


_NO_COLUMNS = _Training()


def reweigh(
    files: list[str],
    /,
    *,
    out: Path,
    population: str | None = None,
    prefix: str = "",
    columns: _Training = _NO_COLUMNS,
    reading: Reading = DEFAULT_READING,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """Add a training weight under which every group has the same outcome rate.

    Parameters
    ----------
    files
        Tables of training data.
    out
        Write the table here as CSV, with the column weight added.
    population
        COL=GROUP:SIZE,..., COL=FILE or equal: also bring each group to this share of the total weight.
    prefix
        Text to put before the new column's name.
    """
    from evenhand.mitigation import reweigh_table

    output.check(_inputs(files, population), out)
    t = output.translator
    with progress_bar(t("Reading")) as progress:
        result = reweigh_table(
            files, out=out, population=population, prefix=prefix, progress=progress, **columns.options(reading)
        )
    output.show(result, out)


def resample(
    files: list[str],
    /,
    *,
    out: Path,
    population: str = "equal",
    shrink: bool = False,
    seed: int = 0,
    columns: _Training = _NO_COLUMNS,
    reading: Reading = DEFAULT_READING,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """Repeat the rows of under-represented groups.

    With --outcome, every group also gets the same outcome rate.

    Parameters
    ----------
    files
        Tables of training data, with a row for each person.
    out
        Write the resampled table here as CSV.
    population
        COL=GROUP:SIZE,..., COL=FILE or equal: the share that each group should have.
    shrink
        Leave out rows of the over-represented groups instead, and repeat nobody.
    seed
        Fixes which rows are repeated or left out.
    """
    from evenhand.mitigation import resample_table

    output.check(_inputs(files, population), out)
    t = output.translator
    with progress_bar(t("Reading")) as progress:
        result = resample_table(
            files,
            out=out,
            population=population,
            shrink=shrink,
            seed=seed,
            progress=progress,
            **columns.options(reading),
        )
    output.show(result, out)


def _inputs(files: list[str], population: str | None) -> list[Path]:
    from evenhand.auditing import population_files

    return [*input_paths(files), *map(Path, population_files(None if population == "equal" else population))]
