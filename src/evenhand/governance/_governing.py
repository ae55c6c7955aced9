"""An audit under a plan, profiles or suppression, from its options to its result."""

import datetime
import hashlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from evenhand import auditing
from evenhand._version import __version__
from evenhand.auditing import Audit, by_column, population_files
from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.governance._cells import Cells
from evenhand.governance._plans import Plan, in_plan, plain, read_plan
from evenhand.governance._profiles import (
    LAW_144,
    Evidence,
    Law144,
    check,
    law144_tables,
    load_profile,
    profile_names,
)
from evenhand.governance._provenance import Fingerprint, Provenance, of_counts, of_file
from evenhand.governance._result import GovernedAudit, answered
from evenhand.governance._suppression import publish
from evenhand.i18n import msg
from evenhand.options import DECIDING, DECISIONS, READING, Options
from evenhand.tables import (
    CountSpec,
    CountTable,
    Key,
    Pasted,
    expand_paths,
    is_paths,
    limits,
    read_rows,
    several,
    spooled,
)

_ADDING = ("require", "profile")


@dataclass(frozen=True)
class _Asked:
    """The options, split into the audit's and ours."""

    audit: Mapping[str, Any]
    profiles: list[str]
    exclude_rare: bool
    least: int | None


def govern(
    data: Any, path: PathLike | None, given: Mapping[str, Any], progress: Callable[[float], None] | None
) -> GovernedAudit:
    """``given`` are the options beside the plan. They replace its settings, but only add to its gate and profiles."""
    plan = None if path is None else read_plan(path)
    options = _merged(plan, given)
    if data is None and not (plan and plan.files):
        raise InputError(msg("Name the table to audit, or give --plan with a plan that names its files."), "plan")
    with ExitStack() as stack:
        stack.enter_context(_blaming(plan, given, own_files=data is None))
        asked = _asked(options)
        source = _rereadable(plan.files if data is None and plan else data, stack)
        audit = auditing.audit(source, progress=progress, **asked.audit)
        _check_table(audit.table, asked)
        cells = _cells(audit.table, source, asked, progress)
        inputs = _inputs(source, audit.table, options)

    pattern = suppression = law144 = None
    if asked.least:
        audit, suppression = publish(audit, cells, asked.least)
        pattern = suppression.pattern
        inputs = [replace(each, sha256=None) for each in inputs]
    if LAW_144 in asked.profiles:
        law144 = law144_tables(audit.table, cells, exclude_rare=asked.exclude_rare, pattern=pattern)

    overridden = [name for name in given if plan and plain(given[name]) != plain(plan.options.get(name))]
    if plan and plan.files and data is not None and not _same_files(data, plan):
        overridden.append("files")
    provenance = Provenance(
        version=__version__,
        date=datetime.date.today(),
        inputs=tuple(inputs),
        plan=of_file(plan.path) if plan else None,
        settings=_recorded(options),
        overridden=tuple(sorted(overridden)),
    )
    personal = _personal_columns(plan, audit.table.groups)
    computed, done = _evidence(audit, law144, provenance), answered(plan.answers if plan else {}, personal)
    excludes = bool(law144 and law144.excludes)
    return GovernedAudit(
        **vars(audit),
        plan=plan,
        personal_columns=personal,
        provenance=provenance,
        checklists=tuple(check(load_profile(name), computed, done, excludes=excludes) for name in asked.profiles),
        law144=law144,
        suppression=suppression,
    )


def _merged(plan: Plan | None, given: Mapping[str, Any]) -> dict[str, Any]:
    if plan is None:
        return dict(given)
    planned = plan.options
    if any(name in given for name in DECIDING):
        planned = {name: value for name, value in planned.items() if name not in DECIDING}
    planned["require"] = several(plan.criterion) + several(planned.get("require"))
    added = {name: list(dict.fromkeys(several(planned.get(name)) + several(given.get(name)))) for name in _ADDING}
    return {name: value for name, value in {**planned, **given, **added}.items() if name not in added or value}


@contextmanager
def _blaming(plan: Plan | None, given: Mapping[str, Any], *, own_files: bool) -> Iterator[None]:
    """Say so when an error comes from the plan."""
    try:
        yield
    except InputError as error:
        if plan is None or error.field in given or not (error.field or own_files):
            raise
        problem = error.message
        if error.field == "approved" and not any(name in {**plan.settings, **given} for name in DECIDING):
            problem = msg("Nothing says what the decision is. Set one of approved, flagged, approve_at and flag_at.")
        raise in_plan(plan.path, problem) from None


def _asked(options: Mapping[str, Any]) -> _Asked:
    rest = dict(options)
    profiles = profile_names(several(rest.pop("profile", ())))
    exclude_rare, least = bool(rest.pop("exclude_rare", False)), rest.pop("suppress", None)
    if exclude_rare and LAW_144 not in profiles:
        raise InputError(msg("--exclude-rare is a part of Local Law 144. Add --profile ll144."), "exclude_rare")
    return _Asked(rest, profiles, exclude_rare, None if least is None else min(int(least), limits.PEOPLE))


def _check_table(table: CountTable, asked: _Asked) -> None:
    if LAW_144 in asked.profiles and len(table.groups) > 2:
        raise InputError(
            msg("Local Law 144 compares sex and race or ethnicity. Name at most those two with --group."), "groups"
        )
    if asked.least and table.weight_column:
        raise InputError(
            msg("Sums of sampling weights can give a small count back. Leave out --weight or --suppress."), "suppress"
        )


def _paths(data: Any) -> list[Path] | None:
    return expand_paths(data) if is_paths(data) else None


def _same_files(data: Any, plan: Plan) -> bool:
    try:
        return [path.resolve() for path in _paths(data) or ()] == [path.resolve() for path in expand_paths(plan.files)]
    except InputError:
        return False


def _rereadable(data: Any, stack: ExitStack) -> Any:
    """The same data, with pipes copied to files: it is read once to be counted, and again for its fingerprint."""
    paths = _paths(data)
    if paths is None:
        return data
    for at, path in enumerate(paths):
        if (stdin := str(path) == "-") or not path.is_file():
            folder = stack.enter_context(TemporaryDirectory(prefix="evenhand-"))
            paths[at] = spooled(path, Path(folder, "stdin" if stdin else path.name))
    return paths


def _cells(table: CountTable, source: Any, asked: _Asked, progress: Callable[[float], None] | None) -> Cells:
    if LAW_144 not in asked.profiles or table.bins is None:
        return Cells.of_table(table)
    if table.bins.exact:
        return Cells.of_table(table, table.bins.edges[table.bin])
    # A bin may straddle the median, so the scores themselves are needed.
    if "score" not in asked.audit:
        raise InputError(
            msg("The scoring rate needs the exact median, which saved counts have lost. Audit the original table.")
        )
    reading = Options(DECISIONS, READING)
    spec = CountSpec.from_options(**reading.among(asked.audit))
    cells = Cells.of_rows(read_rows(source, spec, progress=progress))
    if cells.people.sum() != table.people.sum():
        raise InputError(msg("The table changed while it was being read. Save it to a file, and read that."))
    return cells


def _inputs(source: Any, table: CountTable, options: Mapping[str, Any]) -> list[Fingerprint]:
    populations = [of_file(path) for path in expand_paths(population_files(options.get("population")))]
    if isinstance(source, Pasted):
        return [Fingerprint(source.name, hashlib.sha256(source.text.encode()).hexdigest()), *populations]
    paths = _paths(source)
    return [*([of_counts(table)] if paths is None else map(of_file, paths)), *populations]


def _recorded(options: Mapping[str, Any]) -> dict[str, Any]:
    """The options without folders, which differ between machines."""
    recorded = dict(sorted(options.items()))
    if files := population_files(recorded.get("population")):
        pairs = by_column(recorded["population"], "population")
        recorded["population"] = {name: Path(value).name if value in files else value for name, value in pairs}
    return {name: plain(value) for name, value in recorded.items()}


def _personal_columns(plan: Plan | None, groups: tuple[Key, ...]) -> dict[str, str | None]:
    listed = plan.personal_columns if plan else {}
    return {key.column: None for key in groups if not any(map(key.is_named, listed))} | dict(listed)


def _evidence(audit: Audit, law144: Law144 | None, provenance: Provenance) -> set[Evidence]:
    """What this audit really shows. Nothing counts that is undefined or withheld."""
    groups = [group for breakdown in audit.breakdowns for group in breakdown.groups]
    tables = law144.selection if law144 else ()
    found: dict[Evidence, bool] = {
        "date": True,
        "rates": bool(groups),
        "criteria": any(c.verdict != "undefined" for each in audit.breakdowns for c in each.criteria.values()),
        "accuracy": any(group.rates["accuracy"].value is not None for group in groups),
        "trade_offs": any(breakdown.trade_offs for breakdown in audit.breakdowns),
        "representation": any(breakdown.representation for breakdown in audit.breakdowns),
        "fingerprint": all(each.sha256 for each in provenance.inputs),
        "three_tables": len(tables) == 3 and all(table.complete for table in tables),
        "unknowns": all(table.unknown is not None for table in tables),
    }
    return {name for name, present in found.items() if present}
