"""``evenhand init``."""

import os
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from evenhand.cli.audit import DEFAULT_GOVERNING, DEFAULT_VERDICTS, Governing, Verdicts
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.cli.table_options import DEFAULT_DECISIONS, DEFAULT_READING, Decisions, Reading, input_paths
from evenhand.errors import InputError
from evenhand.files import write_text
from evenhand.i18n import msg


def init(
    files: Annotated[list[str], Parameter(allow_leading_hyphen=False)],
    /,
    *,
    out: Annotated[Path, Parameter(group="Output")] = Path("audit-plan.toml"),
    decisions: Decisions = DEFAULT_DECISIONS,
    verdicts: Verdicts = DEFAULT_VERDICTS,
    governing: Governing = DEFAULT_GOVERNING,
    reading: Reading = DEFAULT_READING,
    output: Output = DEFAULT_OUTPUT,
) -> None:
    """Look at a table and write an audit plan to fill in.

    Any flag of evenhand audit that is given here goes into the plan. The rest is left as comments and open questions.

    Parameters
    ----------
    files
        CSV, xlsx, Parquet or JSON Lines files, read as one table.
    out
        The plan's file. One that exists is never replaced.
    """
    from evenhand.auditing import population_files
    from evenhand.governance import draft_plan

    output.check([*input_paths(files), *population_files(verdicts.population)], out)
    if os.path.lexists(out):
        raise InputError(
            msg("{path:q} exists, and may hold someone's answers. Name another file with --out.", path=str(out)), "out"
        )
    options: dict[str, Any] = {**decisions.options(reading), **verdicts.options(), **governing.options()}
    draft = draft_plan(files, out=out, **options)
    write_text(out, draft.text(output.lang))
    output.show(draft, out)
