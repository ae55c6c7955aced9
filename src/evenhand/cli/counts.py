"""``evenhand counts``."""

from pathlib import Path
from typing import Any

from cyclopts import App

from evenhand import auditing
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.progress import reading
from evenhand.files import COUNTS

app = App(name="counts", help="Save and merge count tables, to pool evidence or audit later.")


@app.command(sort_key=0)
@flags(auditing.SAVE_COUNTS)
def save(
    files: list[str], /, *, out: Path, control: tuple[str, ...] = (), output: Output = DEFAULT_OUTPUT, **given: Any
) -> None:
    """Count a table of decisions, and save the counts. Audit them later with: evenhand audit COUNTS.json

    The file holds no rows, but it is not anonymous: a cell of very few people can point to one of them.

    Parameters
    ----------
    files
        CSV, xlsx, Parquet or JSON Lines files, read as one table, or - for standard input.
    """
    from evenhand import tables

    inputs = input_paths(files)
    output.check(inputs, (out, COUNTS))
    table = reading(tables.count_table, files, tables.CountSpec.from_options(strata=control, **given))
    output.show(tables.save_counts(table, out, inputs), out)


@app.command(sort_key=1)
def merge(files: list[str], /, *, out: Path, output: Output = DEFAULT_OUTPUT) -> None:
    """Merge count tables that were saved with the same flags, as if their rows had been counted together.

    Parameters
    ----------
    files
        The saved count tables.
    out
        The JSON file to write.
    """
    from evenhand import tables

    inputs = input_paths(files)
    output.check(inputs, (out, COUNTS))
    output.show(tables.save_counts(tables.load_counts(files), out, inputs), out)
