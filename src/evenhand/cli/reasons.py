"""``evenhand reasons`` and ``notices``: why a scorecard refused one person, or each of many."""

from pathlib import Path
from typing import Any

from evenhand.cli.flags import flags, input_paths
from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.files import FOLDER
from evenhand.governance.reasons import NOTICES, REASONS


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


@flags(NOTICES)
def notices(
    scorecard: Path,
    applicants: str,
    /,
    *,
    out: Path | None = None,
    pages: Path | None = None,
    output: Output = DEFAULT_OUTPUT,
    **given: Any,
) -> None:
    """Write a notice for everybody in a table whom a scorecard refuses.

    Example: `evenhand notices scorecard.toml applicants.csv --id applicant --pages notices`

    Parameters
    ----------
    scorecard
        The model that decided: a TOML or JSON file of weights or points.
    applicants
        A table with a row for each applicant, and a column for each factor.
    """
    from evenhand.governance.reasons import notices
    from evenhand.reports.notices import LETTERS, letters

    inputs = [scorecard, *input_paths(applicants)]
    output.check(inputs, (out, LETTERS), (pages, FOLDER))
    result = notices(scorecard, applicants, **given)
    if out:
        LETTERS.write(out, letters(result, output.translator), inputs)
    if pages:
        output.save_pages(result, pages)
    output.show(result, out, pages)
