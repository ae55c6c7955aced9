"""``evenhand twins``, ``pairs`` and ``compare``: questions put to the model itself."""

from pathlib import Path
from typing import Any

from evenhand import auditing, models
from evenhand.cli.flags import flags, input_paths
from evenhand.cli.gate import gate_status
from evenhand.cli.output import DEFAULT_OUTPUT, Exit, Output


@flags(models.TWINS)
def twins(files: list[str], /, *, out: Path, output: Output = DEFAULT_OUTPUT, **given: Any) -> None:
    """Write twin rows that differ in one thing, for a system that you cannot call from Python.

    Example: `evenhand twins cvs.csv --words cv=sex-en --out twins.csv`

    Parameters
    ----------
    files
        The table, with a row for each person.
    """
    output.check(input_paths(files), (out, None))
    output.show(models.twins(files, out, **given), out)


@flags(models.PAIRS)
def pairs(files: list[str], /, *, fail_on: Any = "unsettled", output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Audit the answers given to twins, by an exact paired test.

    Example: `evenhand pairs answers.csv --pair pair --group twin --approved shortlisted`

    Parameters
    ----------
    files
        The table, with a row for each twin.
    """
    output.check(input_paths(files))
    result = models.audit_pairs(files, **given)
    output.show(result)
    return gate_status(result.gate, auditing.AuditSettings(fail_on=fail_on))


@flags(models.COMPARE)
def compare(files: list[str], /, *, fail_on: Any = "unsettled", output: Output = DEFAULT_OUTPUT, **given: Any) -> Exit:
    """Compare a new version's decisions with the old one's, on the same people.

    Name the new version as for an audit, and the old version's column with --before.

    Example: `evenhand compare both.csv --group sex --approved new --before old --require four_fifths`

    Parameters
    ----------
    files
        The table, with a row for each person and a column for each version.
    """
    output.check(input_paths(files))
    result = models.compare(files, **given)
    output.show(result)
    return gate_status(result.gate, auditing.AuditSettings(fail_on=fail_on))
