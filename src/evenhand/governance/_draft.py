"""A first plan, from a look at a table."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.auditing import by_column, population_files, verdict_settings
from evenhand.errors import InputError
from evenhand.files import PathLike
from evenhand.governance._options import DRAFT_PLAN, PLANNED
from evenhand.governance._plans._toml import plain
from evenhand.governance._plans._writing import Hints, is_decided, plan_text
from evenhand.governance._run import audit
from evenhand.i18n import Message, msg, msgn
from evenhand.models import names_a_protected_attribute
from evenhand.options import READING, ByColumn, Column, Columns, YesNoColumn, several, takes
from evenhand.result import Result
from evenhand.tables import ColumnSummary, Description, describe_columns, expand_paths, find_column, fold, heading_words

# Words in a column's name, in English and Turkish, as `fold` spells them.
_PERSONAL = {
    *("name", "surname", "email", "phone", "address", "zip", "postcode", "ssn", "health", "age"),
    *("ad", "adi", "soyad", "soyadi", "isim", "eposta", "telefon", "adres", "kimlik", "sağlik", "yaş", "yas"),
}
_DECISION = {"approved", "decision", "hired", "selected", "admit", "admitted", "flagged", "deny", "karar", "onay"}
_SCORE = {"score", "probability", "risk", "points", "rating", "puan", "skor", "olasilik"}
_COUNT = {"count", "freq", "frequency", "people", "n", "adet", "sayi"}
_MOST_VALUES = 8
# A rare value may be one person's own, so the plan does not quote it.
_FEWEST_QUOTED = 5


@dataclass(frozen=True, eq=False, repr=False)
class PlanDraft(Result):
    """A plan that is yet to be filled in. The decision's direction is never guessed."""

    view = "plan_draft"

    table: Description
    #: The settings that the plan switches on.
    settings: Mapping[str, Any]
    #: The groups were taken from the columns' names, for a person to confirm.
    groups_guessed: bool
    hints: Hints
    path: Path

    @property
    def lacking(self) -> list[str]:
        """What must be set before the plan runs: "groups", "decision", both or neither."""
        has = {"groups": "groups" in self.settings, "decision": is_decided(self.settings)}
        return [name for name, present in has.items() if not present]

    def text(self, lang: str = "en") -> str:
        """The plan's file, with its comments in this language."""
        return plan_text(self.settings, lang=lang, hints=self.hints)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each column of the table."""
        return [
            {name: getattr(column, name) for name in ("name", "kind", "distinct", "missing")}
            for column in self.table.columns
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.init/1",
            "plan": str(self.path),
            "rows": self.table.rows,
            "columns": self.to_records(),
            "settings": plain(self.settings),
            "groups_guessed": self.groups_guessed,
            "lacking": self.lacking,
            "notes": [str(note) for note in self.table.notes],
        }


@takes(DRAFT_PLAN)
def draft_plan(
    files: PathLike | Sequence[PathLike],
    *,
    out: PathLike = "audit-plan.toml",
    groups: Columns | None = None,
    approved: YesNoColumn | None = None,
    flagged: YesNoColumn | None = None,
    score: Column | None = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    outcome: YesNoColumn | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    real_outcomes: bool | None = None,
    insist: bool | None = None,
    approved_counts: str | Sequence[str] | None = None,
    flagged_counts: str | Sequence[str] | None = None,
    other_counts: str | Sequence[str] | None = None,
    total_count: str | None = None,
    outcome_counts: str | Sequence[str] | None = None,
    tolerance: float | None = None,
    ratio_limit: float | None = None,
    confidence: float | None = None,
    exact: bool | None = None,
    min_group: int | None = None,
    reference: ByColumn | None = None,
    require: str | Sequence[str] | None = None,
    fail_on: str | None = None,
    control: Columns | None = None,
    within: Columns | None = None,
    as_number: str | Sequence[str] | None = None,
    as_category: str | Sequence[str] | None = None,
    population: ByColumn | None = None,
    outcome_words: str | Sequence[str] | None = None,
    display_names: ByColumn | None = None,
    min_shown: int | None = None,
    profile: str | Sequence[str] | None = None,
    exclude_rare: bool | None = None,
    sex_column: str | None = None,
    race_column: str | None = None,
    suppress: int | None = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> PlanDraft:
    """Look at a table, and draft a plan that is to be saved as ``out``. Nothing is written.

    The options are those of `audit` that are already known. If they are enough to run the audit it is run
    once, so that a mistake shows now.

    Parameters
    ----------
    files
        The table's file, or several.

    Returns
    -------
    PlanDraft
        Its ``text()`` is the plan's file.

    Examples
    --------
    >>> from evenhand.auditing import EXAMPLE_FILE
    >>> draft_plan(EXAMPLE_FILE, groups="race").lacking
    ['decision']
    """
    given = PLANNED.among(locals())
    names = [os.fspath(name) for name in ([files] if isinstance(files, str | os.PathLike) else files)]
    if not all(path.is_file() for path in expand_paths(names)):
        raise InputError(msg("A plan names its table's file, so it cannot read a pipe. Save the table to a file."))
    verdict_settings(given)
    reading = READING.among(given)
    table = describe_columns(names, missing=given.get("missing", ()), **reading)

    guessed = [] if "groups" in given else [column.name for column in table.columns if _is_group(column)]
    if guessed:
        given["groups"] = guessed
    if "groups" in given and is_decided(given):
        audit(names, **given)
    elif not guessed:
        for group in several(given.get("groups")):
            find_column(group, [column.name for column in table.columns], field="groups")

    folder = Path(out).parent
    if paths := population_files(given.get("population")):
        pairs = by_column(given["population"], "population")
        given["population"] = {name: _seen_from(folder, value) if value in paths else value for name, value in pairs}
    personal = [column.name for column in table.columns if column.kind == "text" or _is_personal(column)]
    hints = Hints([_about(column) for column in table.columns], _examples(table.columns), personal)
    settings = {"files": [_seen_from(folder, name) for name in names], **given}
    return PlanDraft(table, settings, bool(guessed), hints, Path(out))


def _seen_from(folder: Path, path: PathLike) -> str:
    # Folders are resolved, since ".." from inside a link leads elsewhere. The file itself may stay a link.
    target = Path(os.path.expanduser(path))  # noqa: PTH111 - Path.expanduser raises on a name such as "~lock.csv".
    target, start = target.parent.resolve() / target.name, folder.resolve()
    return (Path(os.path.relpath(target, start)) if target.anchor == start.anchor else target).as_posix()


def _named(column: ColumnSummary, words: set[str]) -> bool:
    return not words.isdisjoint(heading_words(column.name).split())


def _is_personal(column: ColumnSummary) -> bool:
    return names_a_protected_attribute(column.name) or _named(column, _PERSONAL)


def _is_group(column: ColumnSummary) -> bool:
    few_numbers = column.kind == "number" and column.distinct <= _MOST_VALUES
    named = names_a_protected_attribute(column.name) or fold(column.name) in ("group", "grup")
    return named and (column.kind in ("category", "yes_no") or few_numbers)


def _about(column: ColumnSummary) -> Message:
    return msg("{column}: {contents}", column=column.name, contents=column_contents(column))


def column_contents(column: ColumnSummary) -> Message:
    """What a column holds, without quoting ids, free text or rare values."""
    if column.kind == "number" and column.lowest is not None:
        return msg("numbers from {low} to {high}", low=column.lowest, high=column.highest)
    if column.kind in ("date", "empty"):
        return msg("dates") if column.kind == "date" else msg("no values")
    values = [value for value, rows in column.commonest[:_MOST_VALUES] if rows >= _FEWEST_QUOTED]
    if column.kind == "text" or not values:
        return msgn("{n} distinct value", "{n} distinct values", column.distinct)
    if len(values) < column.distinct:
        return msg("{n} distinct values, such as {values:q}", n=column.distinct, values=values)
    return msg("the values {values:q}", values=values)


def _examples(columns: Sequence[ColumnSummary]) -> dict[str, Any]:
    """Likely values for the settings that are left commented out."""
    free = [column for column in columns if not _is_personal(column)]
    numbers = [column for column in free if column.kind == "number"]
    binary = [column for column in free if column.distinct - len(column.markers) == 2 and column.kind != "text"]
    decision = next((column for column in binary if _named(column, _DECISION)), None)
    outcome = next((column for column in binary if column is not decision and column.kind == "yes_no"), None)
    score = next((column for column in numbers if _named(column, _SCORE)), None)

    found: dict[str, Any] = {"outcome": outcome and outcome.name, "score": score and score.name}
    if decision:
        found["approved"] = found["flagged"] = decision.name + ("" if decision.kind == "yes_no" else "=VALUE")
    if score and score.lowest is not None and score.highest is not None:
        found["approve_at"] = found["flag_at"] = float(f"{(score.lowest + score.highest) / 2:.3g}")
    found["count"] = next((column.name for column in numbers if fold(column.name) in _COUNT), None)
    found["bands"] = [f"{c.name}=25,40" for c in columns if c.kind == "number" and _named(c, {"age", "yaş", "yas"})]
    found["missing"] = sorted({marker for column in columns for marker in column.markers})
    return {name: value for name, value in found.items() if value}
