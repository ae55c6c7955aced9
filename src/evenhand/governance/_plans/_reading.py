"""A plan's file, checked."""

import datetime
import glob
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from evenhand.auditing import CriterionName, by_column, criterion_named, population_files
from evenhand.errors import InputError, suggestion
from evenhand.files import PathLike
from evenhand.governance._kinds import DECISIONS_KIND, KINDS
from evenhand.governance._plans._questions import PERSONAL_COLUMNS, QUESTIONS, RISK_TIERS, SECTIONS
from evenhand.governance._plans._toml import assignment
from evenhand.i18n import Message, msg
from evenhand.options import TEXTS, Option, Options, several
from evenhand.tables import Stored, expand_paths, fold, read_toml, stored_version

_VERSION = 2
FORMAT = f"evenhand.plan/{_VERSION}"

_FILES = Option(
    "files",
    TEXTS,
    "The table.",
    example=["decisions.csv"],
    comment=msg("The table to audit. Paths are relative to this file."),
)
_QUESTIONS = {
    section: [name.partition(".")[2] for name in QUESTIONS if name.startswith(section + ".")] for section in SECTIONS
}
_NO_ANSWER = re.compile(r"\W*(todo|tbd|tbc)?\W*", re.IGNORECASE)


def settings_of(kind: str) -> Options:
    """The keys of the ``[audit]`` table, beside ``kind``."""
    return Options(_FILES, KINDS[kind].options)


@dataclass(frozen=True)
class Plan:
    path: Path
    #: The ``[audit]`` table, as written.
    settings: Mapping[str, Any]
    #: By ``section.key``. A question that was left open is absent.
    answers: Mapping[str, str]
    #: Why each column is needed, or None where the plan lists it without a reason.
    personal_columns: Mapping[str, str | None]
    #: The kind of audit that it runs.
    kind: str = DECISIONS_KIND

    @property
    def criterion(self) -> CriterionName | None:
        """The criterion that is put first."""
        return self.answers.get("fairness.criterion")

    @property
    def files(self) -> list[str]:
        """The table's files, as seen from the working folder."""
        named = self.settings.get("files", [])
        return [self._locate(name) for name in several(named)]

    @property
    def options(self) -> dict[str, Any]:
        """The settings as keyword arguments, with their paths as seen from the working folder."""
        options = {name: value for name, value in self.settings.items() if name != "files"}
        if files := population_files(options.get("population")):
            pairs = by_column(options["population"], "population")
            options["population"] = {name: self._locate(value) if value in files else value for name, value in pairs}
        return options

    @property
    def inputs(self) -> list[Path]:
        """The plan and every file that it names, which no output may replace."""
        found = [self.path]
        for name in [*self.files, *population_files(self.options.get("population"))]:
            # A file that is absent needs no protection, and may be replaced by another for this run.
            with suppress(InputError):
                found += expand_paths(name)
        return found

    def _locate(self, name: str) -> str:
        name = os.path.expanduser(name)  # noqa: PTH111 - Path.expanduser raises on a name such as "~lock.csv".
        literal = self.path.parent / name
        # The name may be a pattern, but the plan's own folder never is.
        return str(literal if os.path.lexists(literal) else Path(glob.escape(str(self.path.parent))) / name)


def read_plan(path: PathLike) -> Plan:
    """Read a plan. An unknown key, or a value of the wrong kind, is an `InputError` that says how to mend it."""
    document = read_toml(path)
    kind = DECISIONS_KIND
    try:
        kind = _kind(document)
        _check_keys(document, kind)
        answers = {
            name: answer
            for section in SECTIONS.keys() - {PERSONAL_COLUMNS}
            for key, value in document.get(section, {}).items()
            if (answer := _answer(name := f"{section}.{key}", value, kind))
        }
        personal = {name: _text(name, why) for name, why in document.get(PERSONAL_COLUMNS, {}).items()}
        return Plan(Path(path), _settings(document.get("audit", {}), kind), answers, personal, kind)
    except InputError as error:
        raise in_plan(path, error.message, kind) from None


def in_plan(path: PathLike, problem: Message, kind: str) -> InputError:
    problem = settings_of(kind).spelling(plan=True).of(problem)
    return InputError(msg("In the plan {path:q}: {problem}", path=str(path), problem=problem), "plan")


def _kind(document: Mapping[str, Any]) -> str:
    if not stored_version(document, "plan", _VERSION):
        line = assignment("format", FORMAT)
        raise InputError(msg("A plan starts with the line {line}. To get one, run evenhand init.", line=line))
    table = document.get("audit")
    kind = str(table.pop("kind", DECISIONS_KIND)) if isinstance(table, dict) else DECISIONS_KIND
    if kind not in KINDS:
        raise InputError(msg("There is no kind of audit {name:q}. {hint}", name=kind, hint=suggestion(kind, KINDS)))
    return kind


def _check_keys(document: Mapping[str, Any], kind: str) -> None:
    keys = {"audit": ["kind", *(setting.name for setting in settings_of(kind))], **_QUESTIONS}

    def home(key: str) -> Message | None:
        if homes := [f"[{section}]" for section, own in keys.items() if key in own]:
            return msg("It belongs under {sections:or}.", sections=homes)
        kinds = [assignment("kind", name) for name, other in KINDS.items() if key in other.options]
        return msg("It belongs to a plan with {lines:or}.", lines=kinds) if kinds else None

    for section, table in Stored(document, ["format", *keys], advise=home).entries.items():
        if section in keys and not isinstance(table, dict):
            raise InputError(msg("{name:q} must be a section, which starts with the line [{name}].", name=section))
        if section not in ("format", PERSONAL_COLUMNS):
            Stored(table, keys[section], path=f"{section}.", advise=home)


def _settings(table: Mapping[str, Any], kind: str) -> dict[str, Any]:
    given, settings = {name: value for name, value in table.items() if value not in ("", [], {})}, settings_of(kind)
    for name, value in given.items():
        if not settings[name].kind.stored(value):
            example = assignment(name, settings[name].example)
            raise InputError(msg("{key:q} has the wrong kind of value. Write it like: {line}", key=name, line=example))
        settings[name].checked(value)
    return given


def _answer(name: str, value: Any, kind: str) -> str | None:
    text = _text(name, value)
    if text and name == "fairness.criterion":
        return criterion_named(text, among=KINDS[kind].criteria)
    if text and name == "legal.risk_tier":
        tier = re.sub(r"[ -]+", "_", fold(text)).removesuffix("_risk")
        if tier not in RISK_TIERS:
            raise InputError(
                msg("There is no risk tier {name:q}. {hint}", name=text, hint=suggestion(tier, RISK_TIERS))
            )
        return tier
    return text


def _text(name: str, value: Any) -> str | None:
    """An answer as one text, or None for a blank or a mere placeholder such as TODO."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    parts = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise InputError(msg("The answer to {key:q} must be text. Put it in double quotes.", key=name))
    return "; ".join(" ".join(part.split()) for part in parts if not _NO_ANSWER.fullmatch(part)) or None
