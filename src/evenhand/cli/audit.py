"""``evenhand audit``."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from evenhand import governance
from evenhand.cli.flags import File, flags, input_paths
from evenhand.cli.gate import gate_status
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output
from evenhand.cli.progress import reading
from evenhand.errors import InputError
from evenhand.files import DATASET_CARD, MODEL_CARD, REPORT, PathLike
from evenhand.i18n import msg
from evenhand.spelling import flag


@flags(governance.AUDIT)
def audit(
    *files: File,
    plan: Path | None = None,
    model_card: Path | None = None,
    dataset_card: Path | None = None,
    public_summary: Path | None = None,
    output: Output = DEFAULT_OUTPUT,
    **given: Any,
) -> Exit:
    """Audit a table of yes/no decisions.

    Name the groups with --group, and the decision with --approved, --flagged, or --score and a threshold.
    Or give --plan, which names them all.

    Parameters
    ----------
    files
        CSV, xlsx, Parquet or JSON Lines files, read as one table; a saved count table; or - for standard input.
    """
    from evenhand.auditing import population_files

    inputs: list[PathLike] = [*input_paths(files), *population_files(given.get("population"))]
    if plan and (planned := governance.read_plan(plan)).kind != governance.DECISIONS_KIND:
        outputs = {"model_card": model_card, "dataset_card": dataset_card, "public_summary": public_summary}
        for name in governance.AUDIT.among({**given, **outputs}):
            if name not in governance.KINDS[planned.kind].options:
                message = msg("An audit of {kind} takes no {flag}. Leave it out.", kind=planned.kind, flag=flag(name))
                raise InputError(message, name)
        return run_audit(planned.kind, files, output, plan=plan, **given)
    if plan:
        inputs += planned.inputs
    output.check(inputs, (model_card, MODEL_CARD), (dataset_card, DATASET_CARD), (public_summary, REPORT))
    result = reading(governance.audit, list(files) or None, plan=plan, **given)
    if public_summary or model_card or dataset_card:
        from evenhand.reports import cards

        for path, kind, write in (
            (public_summary, REPORT, cards.public_summary),
            (model_card, MODEL_CARD, cards.model_card),
            (dataset_card, DATASET_CARD, cards.dataset_card),
        ):
            if path:
                kind.write(path, write(result, output.lang))
    output.show(result, model_card, dataset_card, public_summary)
    return gate_status(result.gate, result.settings)


def run_audit(kind: str, files: Sequence[str], output: Output, *, plan: Path | None = None, **given: Any) -> Exit:
    """The command of any other kind of audit."""
    output.check([*input_paths(files), *(governance.read_plan(plan).inputs if plan else ())])
    result = reading(governance.run_kind, kind, list(files) or None, plan, given)
    output.show(result)
    return gate_status(result.gate, result.settings)
