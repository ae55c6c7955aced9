"""From the form to the keyword arguments of `audit`. Nothing about a decision is filled in for the user."""

import re
from collections.abc import Mapping
from typing import Any

from evenhand.auditing import JUDGING, example_options
from evenhand.errors import InputError
from evenhand.governance import AUDIT
from evenhand.i18n import msg
from evenhand.tables import ColumnSummary, fold_value
from evenhand.web._visit import Visit, typed_number
from evenhand.web.pages._fields import Field, field_name, given
from evenhand.web.pages._judging import CONFIDENCE, CONTROL_KINDS, MIN_GROUP, RATIO_LIMIT, REFERENCE, TOLERANCE
from evenhand.web.pages.audit._columns import Columns, needs_bands

#: The choice, in the list of decision columns, that makes the decision from a score. No column has a blank name.
BY_THRESHOLD = " "
#: And the one for a table whose counts stand side by side.
BY_COUNTS = "  "
DEFAULTS = {
    **{each.name: each.default for each in (TOLERANCE, CONFIDENCE, RATIO_LIMIT, MIN_GROUP)},
    "fail_on": JUDGING["fail_on"].default,
}
FURTHER = (
    Field(AUDIT["sex_column"], msg("The column of sex"), msg("For a legal checklist."), "column"),
    Field(AUDIT["race_column"], msg("The column of race or ethnicity"), msg("For a legal checklist."), "column"),
    Field(AUDIT["exclude_rare"], msg("Leave categories under 2% out of the ratios"), msg("For Local Law 144.")),
    Field(
        AUDIT["suppress"],
        msg("Withhold counts below"),
        msg("For a report that will be published. 5 and 10 are usual."),
    ),
    Field(
        AUDIT["population"],
        msg("The groups' sizes in the population"),
        msg("Optional. Numbers of people or shares, for every group, as in “F = 51; M = 49”."),
        "sizes",
    ),
    *CONTROL_KINDS,
)

Options = dict[str, Any]


def example_fields(visit: Visit) -> dict[str, object]:
    options: Mapping[str, Any] = example_options(visit.t)
    column, _, values = options["where"].partition("=")
    return {
        **{name: options[name] for name in ("groups", "score", "outcome", "count")},
        "decision": BY_THRESHOLD,
        "direction": "flag",
        "threshold": options["flag_at"],
        field_name("outcome", options["outcome"], "1"): "yes",
        field_name("outcome", options["outcome"], "0"): "no",
        "outcome_yes": options["outcome_words"][0],
        "outcome_no": options["outcome_words"][1],
        "where": column,
        field_name("where", column): values.split(","),
        "tolerance": round(100 * options["tolerance"]),
    }


def audit_options(visit: Visit, columns: Columns) -> Options:
    """Each part is read even if another is wrong, so that the form shows all its errors at once."""
    options: Options = {"missing": _listed(visit.text("missing")), "negative": {}, **columns.reading}
    for part in (group_options, _direction, _decision, _outcome, _rows, _judging):
        with visit.attempt():
            options |= part(visit, columns, options)
    return {name: value for name, value in options.items() if value not in (None, "", [], {}) and value is not False}


def group_options(visit: Visit, columns: Columns, _: Options) -> Options:
    groups = [column for name in visit.texts("groups") if (column := columns.get(name))]
    if not groups:
        raise InputError(msg("Tick at least one column of groups to compare."), "groups")
    bands = {}
    for column in filter(needs_bands, groups):
        name = field_name("bands", column.name)
        if edges := _edges(visit.text(name), name):
            bands[column.name] = edges
    return {"groups": [column.name for column in groups], "bands": bands}


def _edges(text: str, name: str) -> list[float]:
    """The reader's errors suggest "age=25,40", so that form is taken too."""
    if re.fullmatch(r"\s*-?\d+,\d+\s*", text):
        raise InputError(msg("Is this one cut or two? Write 2.5 for one, or 2; 5 for two."), name)
    edges = [float(typed_number(edge, name)) for edge in _listed(text.rpartition("=")[2])]
    return sorted(set(edges))


def _direction(visit: Visit, _columns: Columns, _options: Options) -> Options:
    if visit.text("direction") not in ("approve", "flag"):
        raise InputError(msg("Say whether the decision helps or harms. Every ratio depends on it."), "direction")
    return {}


def _decision(visit: Visit, columns: Columns, options: Options) -> Options:
    flags, score = visit.text("direction") == "flag", visit.text("score")
    if visit.text("decision") == BY_THRESHOLD:
        if not score:
            raise InputError(msg("Choose the column of scores that the threshold applies to."), "score")
        keyword = ("flag" if flags else "approve") + ("_below" if visit.text("below") else "_at")
        return {"score": score, keyword: float(visit.number("threshold"))}
    if visit.text("decision") == BY_COUNTS:
        if not (picked := visit.texts("picked_counts")):
            raise InputError(msg("Tick the columns that count the people who were picked."), "picked_counts")
        rest = {name: visit.texts(name) for name in ("other_counts", "outcome_counts")}
        return {
            "flagged_counts" if flags else "approved_counts": picked,
            "total_count": visit.text("total_count"),
        } | rest
    column = columns.get(visit.text("decision"))
    if column is None:
        raise InputError(msg("Choose the column that holds the decision."), "decision")
    if "direction" in visit.errors:
        return {}
    return {"score": score} | _yes_no(visit, options, column, "decision")


def _outcome(visit: Visit, columns: Columns, options: Options) -> Options:
    column = columns.get(visit.text("outcome"))
    if column is None or visit.text("decision") == BY_COUNTS:
        return {}
    words = [visit.text(name).strip() for name in ("outcome_yes", "outcome_no")]
    if any(words) and not all(words):
        raise InputError(msg("Fill in both phrases, or neither."), "outcome_no" if words[0] else "outcome_yes")
    return {"outcome_words": words if all(words) else None} | _yes_no(visit, options, column, "outcome")


def _keyword(visit: Visit, role: str) -> str:
    """It also names the fields of a column's values, so that "approved" is never carried over as "flagged"."""
    if role != "decision":
        return role
    return "flagged" if visit.text("direction") == "flag" else "approved"


def _yes_no(visit: Visit, options: Options, column: ColumnSummary, role: str) -> Options:
    keyword = _keyword(visit, role)
    if not column.commonest:
        problem = msg(
            "{column:q} does not hold yes and no: it has {n} different values. Choose another column.",
            column=column.name,
            n=column.distinct,
        )
        raise InputError(problem, role)
    missing = {fold_value(text) for text in _listed(visit.text("missing"))}
    meant: dict[str, list[str]] = {"yes": [], "no": [], "unknown": [], "": []}
    for value, _ in column.commonest:
        if fold_value(value) not in missing:
            meant.get(visit.text(field_name(keyword, column.name, value)), meant[""]).append(value)
    if meant[""]:
        raise InputError(msg("Choose a meaning for {values:q}.", values=meant[""]), f"{role}_values")
    blank = visit.text(field_name(keyword, column.name, "")) if column.missing else "unknown"
    if not blank and len(column.commonest) == 1:
        raise InputError(msg("Choose a meaning for the empty cells."), f"{role}_values")
    meant["no"] += [""] * (blank == "no")
    return {
        keyword: {column.name: meant["yes"]},
        "negative": options["negative"] | ({column.name: meant["no"]} if meant["no"] else {}),
        "missing": list(dict.fromkeys(options["missing"] + [f"{column.name}={value}" for value in meant["unknown"]])),
    }


def _rows(visit: Visit, columns: Columns, _: Options) -> Options:
    options: Options = {name: visit.text(name) for name in ("count", "weight", "control", "id")}
    options |= {name: bool(visit.text(name)) for name in ("insist", "real_outcomes")}
    if column := columns.get(visit.text("where")):
        if not (values := visit.texts(field_name("where", column.name))):
            raise InputError(msg("Tick the values whose rows are to be used."), "where")
        options["where"] = {column.name: values}
    return options


def _judging(visit: Visit, _columns: Columns, _options: Options) -> Options:
    return {
        **given(visit, [TOLERANCE, CONFIDENCE, RATIO_LIMIT, MIN_GROUP, REFERENCE, *FURTHER]),
        "exact": bool(visit.text("exact")),
        "require": visit.texts("require"),
        "fail_on": visit.text("fail_on"),
        "profile": visit.texts("profile"),
    }


def _listed(text: str) -> list[str]:
    """Items between commas or, for those who write decimal commas, between semicolons."""
    return [item.strip() for item in text.split(";" if ";" in text else ",") if item.strip()]
