"""A commented plan's text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from evenhand.errors import suggestion
from evenhand.governance._kinds import DECISIONS_KIND, KINDS
from evenhand.governance._plans._questions import PERSONAL_COLUMNS, QUESTIONS, RISK_TIERS, SECTIONS
from evenhand.governance._plans._reading import FORMAT, settings_of
from evenhand.governance._plans._toml import assignment, comment, plain
from evenhand.governance._profiles import LAW_144
from evenhand.i18n import Message, Translator
from evenhand.options import DECIDING, Options, several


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

    Parameters
    ----------
    options
        The keyword arguments. They may also name ``files``, relative to where the plan will be saved, and another
        ``kind`` of audit.
    lang
        The language of the comments.
    hints
        What `draft_plan` saw in the table.

    Returns
    -------
    str
        The plan's file, with no question answered.

    Examples
    --------
    >>> 'approved = "hired"' in plan_text({"files": ["hires.csv"], "groups": ["sex"], "approved": "hired"})
    True
    """
    t, hints = Translator(lang), hints or Hints()
    options = dict(options)
    kind = options.pop("kind", DECISIONS_KIND)
    settings = settings_of(kind)
    for name in options:
        if name not in settings:
            raise TypeError(f"A plan cannot hold {name!r}. {suggestion(name, (each.name for each in settings))}")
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
    lines += [
        "[audit]",
        *[assignment("kind", kind)] * (kind != DECISIONS_KIND),
        *_settings(settings, given, hints.examples, t),
    ]
    for section, title in SECTIONS.items():
        lines += ["", "", *comment(t(title)), f"[{section}]", *_questions(section, list(personal), kind, t)]
    return "\n".join(lines) + "\n"


def is_decided(given: Mapping[str, Any]) -> bool:
    """Whether the settings say what the decision is. Local Law 144 can audit a score without one."""
    return any(name in given for name in DECIDING) or ("score" in given and LAW_144 in several(given.get("profile")))


def _settings(settings: Options, given: Mapping[str, Any], examples: Mapping[str, Any], t: Translator) -> Iterator[str]:
    decided = is_decided(given)
    for setting in settings:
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


def _questions(section: str, personal: Sequence[str], kind: str, t: Translator) -> Iterator[str]:
    choices = {"fairness.criterion": KINDS[kind].criteria, "legal.risk_tier": RISK_TIERS}
    for name, question in QUESTIONS.items():
        home, _, key = name.partition(".")
        if home != section:
            continue
        yield ""
        yield from comment(t(question.prompt) if question.essential else t("Optional. {ask}", ask=question.prompt))
        if name in choices:
            yield from comment(t("One of: {choices}.", choices=", ".join(choices[name])))
        yield from (assignment(column, "") for column in (personal if name == PERSONAL_COLUMNS else [key]))
