"""A commented plan's text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.auditing import CRITERIA
from evenhand.errors import suggestion
from evenhand.governance._plans._questions import PERSONAL_COLUMNS, QUESTIONS, RISK_TIERS, SECTIONS
from evenhand.governance._plans._reading import FORMAT, SETTINGS
from evenhand.governance._plans._toml import assignment, comment, plain
from evenhand.i18n import Message, Translator
from evenhand.options import DECIDING
from evenhand.tables import several

_CHOICES: dict[str, Sequence[str]] = {"fairness.criterion": tuple(CRITERIA), "legal.risk_tier": tuple(RISK_TIERS)}


@dataclass(frozen=True)
class Hints:
    """What a look at the table adds to a plan."""

    #: A line about each column.
    columns: Sequence[Message] = ()
    #: Values from the table, for the settings that are left commented out.
    examples: Mapping[str, Any] = field(default_factory=dict)
    #: Columns that seem personal, beside the groups.
    personal: Sequence[str] = ()


def plan_text(options: Mapping[str, Any], *, lang: str = "en", hints: Hints | None = None) -> str:
    """A plan that holds these keyword arguments of `audit`, and asks its questions in comments.

    ``options`` may also name ``files``, relative to where the plan will be saved. No question is answered.

    >>> 'approved = "hired"' in plan_text({"files": ["hires.csv"], "groups": ["sex"], "approved": "hired"})
    True
    """
    t, hints = Translator(lang), hints or Hints()
    for name in options:
        if name not in SETTINGS:
            raise TypeError(f"A plan cannot hold {name!r}. {suggestion(name, (each.name for each in SETTINGS))}")
    given = {name: plain(value) for name, value in options.items() if value is not None and value is not False}
    given = {name: value for name, value in given.items() if value not in ([], {})}
    personal = dict.fromkeys([*several(given.get("groups")), *hints.personal])
    lines = [
        *comment(t("An audit plan for Evenhand. Run it with: evenhand audit --plan FILE")),
        *comment(t("To switch a setting on, remove the # before it. An empty answer shows as an open item.")),
        assignment("format", FORMAT),
        "",
    ]
    if hints.columns:
        lines += comment(t("The table's columns:"))
        lines += ["#   " + line[2:] for column in hints.columns for line in comment(t(column))] + [""]
    lines += ["[audit]", *_settings(given, hints.examples, t)]
    for section, title in SECTIONS.items():
        lines += ["", "", *comment(t(title)), f"[{section}]", *_questions(section, list(personal), t)]
    return "\n".join(lines) + "\n"


def _settings(given: Mapping[str, Any], examples: Mapping[str, Any], t: Translator) -> Iterator[str]:
    decided = any(name in given for name in DECIDING)
    for setting in SETTINGS:
        name = setting.name
        if name not in given and (setting.comment is None or (decided and name in DECIDING)):
            continue
        yield ""
        if name == DECIDING[0] and not decided:
            yield from comment(t("Set exactly one of approved, flagged, approve_at and flag_at."))
        if setting.comment:
            yield from comment(t(setting.comment))
        if name in given:
            yield assignment(name, given[name])
        else:
            yield "# " + assignment(name, examples.get(name, setting.example))


def _questions(section: str, personal: Sequence[str], t: Translator) -> Iterator[str]:
    for name, question in QUESTIONS.items():
        home, _, key = name.partition(".")
        if home != section:
            continue
        yield ""
        yield from comment(t(question.prompt) if question.essential else t("Optional. {ask}", ask=question.prompt))
        if name in _CHOICES:
            yield from comment(t("One of: {choices}.", choices=", ".join(_CHOICES[name])))
        yield from (assignment(column, "") for column in (personal if name == PERSONAL_COLUMNS else [key]))
