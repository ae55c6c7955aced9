"""An audit under a plan, profiles or suppression, from its options to its result."""

import datetime
import hashlib
import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from evenhand import auditing
from evenhand._version import __version__
from evenhand.auditing import Audit, audit_counts, by_column, not_within, population_files
from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.governance._cells import Cells
from evenhand.governance._kinds import DECISIONS_KIND, KINDS
from evenhand.governance._options import AUDIT
from evenhand.governance._plans import Plan, in_plan, plain, read_plan
from evenhand.governance._profiles import (
    LAW_144,
    RARE_CATEGORY,
    Evidence,
    Law144,
    category_columns,
    check,
    law144_tables,
    load_profile,
    profile_names,
)
from evenhand.governance._provenance import Fingerprint, Provenance, of_counts, of_file
from evenhand.governance._requests import request_of
from evenhand.governance._result import Governed, GovernedAudit, answered
from evenhand.governance._scoring import audit_with_median, scoring_gaps
from evenhand.governance._suppression import publish
from evenhand.i18n import msg
from evenhand.options import DECIDING, Options, several
from evenhand.spelling import flag
from evenhand.tables import CountTable, Key, Pasted, expand_paths, is_paths, limits, rereadable

_ADDING = ("require", "profile")


@dataclass(frozen=True)
class _Asked:
    """The options, split into the audit's and ours."""

    audit: Mapping[str, Any]
    profiles: list[str]
    exclude_rare: bool
    least: int | None
    sex_column: str | None
    race_column: str | None


def govern(
    data: Any, path: PathLike | None, given: Mapping[str, Any], progress: Callable[[float], None] | None
) -> GovernedAudit:
    """``given`` are the options beside the plan. They replace its settings, but only add to its gate and profiles."""
    plan, options = _planned(DECISIONS_KIND, data, path, given)
    with ExitStack() as stack:
        stack.enter_context(_blaming(plan, given, own_files=data is None))
        asked = _asked(options)
        source = stack.enter_context(rereadable(plan.files if data is None and plan else data))
        if LAW_144 in asked.profiles:
            audit, cells, scores_only = audit_with_median(source, asked.audit, progress)
        else:
            audit, scores_only = auditing.audit_decisions(source, asked.audit, progress), False
            cells = Cells.of_table(audit.table)
        _check_table(audit.table, asked)
        columns = category_columns(audit.table, asked.sex_column, asked.race_column)
        inputs = _inputs(source, audit.table, options)

    pattern = suppression = law144 = None
    if asked.exclude_rare:
        audit = _without_rare(audit)
    gaps = () if scores_only else scoring_gaps(audit, cells)
    if asked.least:
        adjusted, controls = audit.adjusted, tuple(audit.controls)
        audit, suppression = publish(audit, cells, asked.least)
        if adjusted and not suppression.strata and len(controls) == len(audit.table.strata):
            audit = replace(audit, adjusted=adjusted)
        else:
            # A regression's counts of who is comparable, and of who lacks a number, may be small.
            suppression = replace(suppression, strata=controls)
        pattern = suppression.pattern
        inputs = [replace(each, sha256=None) for each in inputs]
    if LAW_144 in asked.profiles:
        law144 = law144_tables(
            audit.table, cells, columns, exclude_rare=asked.exclude_rare, scores_only=scores_only, pattern=pattern
        )

    provenance = _provenance(data, plan, given, options, inputs)
    personal = _personal_columns(plan, audit.table.groups)
    computed, done = _evidence(audit, law144, provenance), answered(plan.answers if plan else {}, personal)
    excludes = bool(law144 and law144.excludes)
    request = request_of(data, {"plan": path, **given}, options, plan.files if plan else ())
    return GovernedAudit(
        **vars(replace(audit, request=request)),
        plan=plan,
        personal_columns=personal,
        provenance=provenance,
        checklists=tuple(check(load_profile(name), computed, done, excludes=excludes) for name in asked.profiles),
        law144=law144,
        suppression=suppression,
        scoring_gaps=gaps,
    )


def run_kind(
    kind: str, data: Any, path: PathLike | None, given: Mapping[str, Any], progress: Callable[[float], None] | None
) -> Any:
    """Run another kind of audit than that of decisions, under its plan if it has one."""
    plan, options = _planned(kind, data, path, given)
    with ExitStack() as stack:
        stack.enter_context(_blaming(plan, given, own_files=data is None))
        source = stack.enter_context(rereadable(plan.files if data is None else data)) if plan else data
        audit, governed = KINDS[kind].run(source, options, progress), None
        if plan:
            provenance = _provenance(data, plan, given, options, _inputs(source, audit.table, options))
            personal = _personal_columns(plan, audit.table.groups)
            governed = Governed(plan=plan, personal_columns=personal, provenance=provenance)
    flags = Options(AUDIT["plan"], KINDS[kind].options)
    request = request_of(data, {"plan": path, **given}, options, plan.files if plan else (), flags)
    return replace(audit, request=request, governed=governed)


def _planned(
    kind: str, data: Any, path: PathLike | None, given: Mapping[str, Any]
) -> tuple[Plan | None, dict[str, Any]]:
    plan = None if path is None else read_plan(path)
    if plan and plan.kind != kind:
        message = msg(
            "The plan {path:q} is for an audit of {kind}. Run it with evenhand audit --plan, or in Python with "
            "{function}.",
            path=str(path),
            kind=plan.kind,
            function="audit()" if plan.kind == DECISIONS_KIND else f"audit_{plan.kind}()",
        )
        raise InputError(message, "plan")
    if data is None and not (plan and plan.files):
        raise InputError(msg("Name the table to audit, or give --plan with a plan that names its files."), "plan")
    return plan, _merged(plan, given)


def _provenance(
    data: Any, plan: Plan | None, given: Mapping[str, Any], options: Mapping[str, Any], inputs: list[Fingerprint]
) -> Provenance:
    overridden = [name for name in given if plan and plain(given[name]) != plain(plan.options.get(name))]
    if plan and plan.files and data is not None and not _same_files(data, plan):
        overridden.append("files")
    return Provenance(
        version=__version__,
        date=datetime.date.today(),
        inputs=tuple(inputs),
        plan=of_file(plan.path) if plan else None,
        settings=_recorded(options),
        overridden=tuple(sorted(overridden)),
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
        raise in_plan(plan.path, problem, plan.kind) from None


def _asked(options: Mapping[str, Any]) -> _Asked:
    rest = dict(options)
    profiles = profile_names(several(rest.pop("profile", ())))
    exclude_rare, least = bool(rest.pop("exclude_rare", False)), rest.pop("suppress", None)
    sex, race = rest.pop("sex_column", None), rest.pop("race_column", None)
    for name, value in (("exclude_rare", exclude_rare), ("sex_column", sex), ("race_column", race)):
        if value and LAW_144 not in profiles:
            raise InputError(msg("{flag} is a part of Local Law 144. Add --profile ll144.", flag=flag(name)), name)
    if rest.get("within") and (least is not None or LAW_144 in profiles):
        raise not_within("--suppress" if least is not None else "--profile ll144")
    return _Asked(rest, profiles, exclude_rare, None if least is None else min(int(least), limits.PEOPLE), sex, race)


def _check_table(table: CountTable, asked: _Asked) -> None:
    if LAW_144 in asked.profiles and len(table.groups) > 2:
        raise InputError(
            msg("Local Law 144 compares sex and race or ethnicity. Name at most those two with --group."), "groups"
        )
    if asked.least and table.repeats:
        message = msg(
            "A count of rows can hide that they are a few people's. To publish, keep one row for each person."
        )
        raise InputError(message, "suppress")
    if asked.exclude_rare and table.repeats:
        message = msg("Local Law 144's 2% is a share of rows, and --id counts people. Keep one row for each person.")
        raise InputError(message, "exclude_rare")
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


def _without_rare(audit: Audit) -> Audit:
    """With the categories that the tables exclude left out of the criteria too."""
    fewest = math.ceil(RARE_CATEGORY * int(audit.table.people.sum()))
    if not any(group.compared and group.persons < fewest for each in audit.breakdowns for group in each.groups):
        return audit
    return replace(audit_counts(audit.table, replace(audit.settings, min_group=fewest)), adjusted=audit.adjusted)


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
    tables = law144.tables if law144 else ()
    named = bool(law144 and law144.sex and law144.race)
    found: dict[Evidence, bool] = {
        "date": True,
        "valid_until": True,
        "rates": bool(groups),
        "criteria": any(found.verdict != "undefined" for found in audit.judged),
        "accuracy": any(group.rates["accuracy"].value is not None for group in groups),
        "trade_offs": any(breakdown.trade_offs for breakdown in audit.breakdowns),
        "representation": any(breakdown.representation for breakdown in audit.breakdowns),
        "fingerprint": all(each.sha256 for each in provenance.inputs),
        "three_tables": named and all(table.complete for table in tables),
        "unknowns": named and all(table.unknown is not None for table in tables),
    }
    return {name for name, present in found.items() if present}
