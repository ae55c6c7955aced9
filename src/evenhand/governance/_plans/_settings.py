"""The keys of a plan's ``[audit]`` table, which are the keyword arguments of `audit`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from evenhand.i18n import Message, msg

#: Each says what the decision is, so one given beside a plan replaces the plan's.
DECIDING = ("approved", "flagged", "approve_at", "flag_at")


def _text(value: Any) -> bool:
    return isinstance(value, str)


def _texts(value: Any) -> bool:
    return _text(value) or (isinstance(value, list) and all(map(_text, value)))


def _number(value: Any) -> bool:
    return type(value) in (int, float)


def _whole(value: Any) -> bool:
    return type(value) is int


def _switch(value: Any) -> bool:
    return isinstance(value, bool)


def _values(value: Any) -> bool:
    return all(isinstance(item, str | int | float) for item in (value if isinstance(value, list) else [value]))


def _by_column(value: Any) -> bool:
    return _texts(value) or (isinstance(value, dict) and all(map(_values, value.values())))


def _populations(value: Any) -> bool:
    return _texts(value) or (isinstance(value, dict) and all(isinstance(v, str | dict) for v in value.values()))


@dataclass(frozen=True)
class Setting:
    accepts: Callable[[Any], bool]
    example: Any
    #: A setting without one is written only where it is set.
    comment: Message | None = None


SETTINGS: dict[str, Setting] = {
    "files": Setting(_texts, ["decisions.csv"], msg("The table to audit. Paths are relative to this file.")),
    "groups": Setting(_texts, ["sex"], msg("The columns of groups to compare. Their intersection is audited too.")),
    "bands": Setting(_by_column, ["age=25,40"], msg("Cut a numeric group column into bands.")),
    "approved": Setting(_by_column, "decision=yes", msg("The decision, if yes helps the person.")),
    "flagged": Setting(_by_column, "decision=yes", msg("The decision, if yes harms the person.")),
    "score": Setting(_text, "score", msg("The column of scores, if there is one.")),
    "approve_at": Setting(_number, 0.5, msg("The decision as a threshold: a score at or above this is approved.")),
    "flag_at": Setting(_number, 0.5, msg("The decision as a threshold: a score at or above this is flagged.")),
    "outcome": Setting(_by_column, "repaid", msg("The event that a positive decision predicts, if it is known.")),
    "outcome_words": Setting(_texts, ["repaid", "did not repay"]),
    "count": Setting(_text, "people", msg("The column that says how many people a row stands for.")),
    "weight": Setting(_text, "weight"),
    "where": Setting(_by_column, ["year=2026"], msg("Use only the rows that have these values.")),
    "missing": Setting(_values, ["NA"], msg("Texts that mean a cell is empty.")),
    "negative": Setting(_by_column, ["decision=refused"]),
    "tolerance": Setting(_number, 0.05, msg("The widest gap that counts as none: 0.05 is five percentage points.")),
    "confidence": Setting(_number, 0.95),
    "min_group": Setting(_whole, 30, msg("Smaller groups are shown, but stay out of the criteria.")),
    "reference": Setting(_by_column, ["sex=M"]),
    "require": Setting(_texts, ["four_fifths"], msg("Criteria to gate on, beside the one that is put first below.")),
    "control": Setting(_texts, ["department"]),
    "population": Setting(_populations, ["sex=F:51,M:49"]),
    "profile": Setting(_texts, ["eu-ai-act"], msg("Legal profiles to add: ll144, eu-ai-act, gdpr, kvkk, oecd.")),
    "exclude_rare": Setting(_switch, True),
    "suppress": Setting(_whole, 10, msg("For a report that will be published: withhold counts below this.")),
    "sheet": Setting(lambda value: _text(value) or _whole(value), "2026"),
    "columns": Setting(_texts, ["sex", "decision"]),
    "no_header": Setting(_switch, True),
    "separator": Setting(_text, "semicolon"),
    "decimal": Setting(_text, "comma"),
    "encoding": Setting(_text, "utf-8"),
}
