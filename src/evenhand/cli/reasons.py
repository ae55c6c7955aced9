"""``evenhand reasons``: why a scorecard refused one person."""

from pathlib import Path
from typing import Any

from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.governance.reasons._options import REASONS


@flags(REASONS)
def reasons(
    scorecard: Path, applicants: str | None = None, /, *, output: Output = DEFAULT_OUTPUT, **given: Any
) -> None:
    """Give the principal reasons for one person's refusal, as a notice with the route of appeal.

    Example: `evenhand reasons scorecard.toml applicants.csv --id applicant --person P7 --report notice.html`

    Parameters
    ----------
    scorecard
        The model that decided: a TOML or JSON file of weights or points. A table of decisions cannot give reasons.
    applicants
        A table with a row for each applicant, and a column for each factor.
    """
    from evenhand.governance.reasons import reasons

    output.check([scorecard, *input_paths(applicants or ())])
    output.show(reasons(scorecard, applicants, **given))
