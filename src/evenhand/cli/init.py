"""``evenhand init``."""

import os
from typing import Any

from evenhand import governance
from evenhand.cli.flags import Files, flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.errors import InputError
from evenhand.files import PLAN
from evenhand.i18n import msg


@flags(governance.DRAFT_PLAN)
def init(
    files: Files,
    /,
    *,
    output: Output = DEFAULT_OUTPUT,
    **given: Any,
) -> None:
    """Look at a table and write an audit plan to fill in.

    Any flag of evenhand audit that is given here goes into the plan. The rest is left as comments and open questions.

    Parameters
    ----------
    files
        CSV, xlsx, Parquet or JSON Lines files, read as one table.
    """
    from evenhand.auditing import population_files

    out = given.get("out", governance.DRAFT_PLAN["out"].default)
    if os.path.lexists(out):
        raise InputError(
            msg("{path:q} exists, and may hold someone's answers. Name another file with --out.", path=str(out)), "out"
        )
    output.check([*input_paths(files), *population_files(given.get("population"))], (out, PLAN))
    draft = governance.draft_plan(files, **given)
    PLAN.write(out, draft.text(output.lang))
    output.show(draft, out)
