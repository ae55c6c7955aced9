"""An option's name in each interface.

A message names an option by its flag, as in "Add --group sex". Python then reads ``groups="sex"``, and a plan
``groups = "sex"``.
"""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from evenhand.i18n import Message

# A flag takes one value at a time, and its keyword takes them all.
_SINGULAR = {
    "groups": "group",
    "bands": "band",
    "features": "feature",
    "values": "value",
    "display_names": "display_name",
}
_PLURAL = {one: many for many, one in _SINGULAR.items()}

FLAG = re.compile(r"(?<![\w“-])--[a-z]+(?:-[a-z]+)*")
_FUNCTIONS = {"amounts": "audit_amounts", "classes": "audit_classes"} | {
    name: name for name in ("assign", "chores", "divide")
}
_SETTING = re.compile(
    rf"evenhand (?P<called>{'|'.join(_FUNCTIONS)})\b"
    r"|(?P<command>(?:evenhand|\{command\}) [^.;]*)"
    rf"|(?P<flag>{FLAG.pattern})(?: (?P<value>(?:\{{[^}}]*\}}|[\w=]|[.,:/-](?=[\w{{]))+))?"
)
_PLAINLY_A_VALUE = re.compile(r"[A-Z]{2,}|\d.*|.*=.*|\{\w+\}")


def flag(keyword: str) -> str:
    """The command's flag for a keyword argument."""
    return "--" + _SINGULAR.get(keyword, keyword).replace("_", "-")


def keyword(flag: str) -> str:
    """The keyword argument for a command's flag."""
    name = flag.removeprefix("--").replace("-", "_")
    return _PLURAL.get(name, name)


@dataclass(frozen=True)
class Spelling:
    """Rewrites the flags in a template, which holds no text of the user's. As Python's keywords, or a plan's keys."""

    plan: bool = False
    switches: Collection[str] = ()
    #: By keyword, the plain words that are its values where they follow its flag.
    words: Mapping[str, Collection[str]] = field(default_factory=dict, hash=False)

    def __call__(self, template: str) -> str:
        return _SETTING.sub(self._setting, template)

    def _setting(self, found: re.Match[str]) -> str:
        if found["called"] and not self.plan:
            return f"`evenhand.{_FUNCTIONS[found['called']]}`"
        if not found["flag"]:
            return found[0]
        name, value, rest = keyword(found["flag"]), found["value"] or "", found[0].removeprefix(found["flag"])
        equals, on = (" = ", "true") if self.plan else ("=", "True")
        if name in self.switches:
            return f"`{name}{equals}{on}`{rest}"
        if _PLAINLY_A_VALUE.fullmatch(value) or value in self.words.get(name, ()):
            literal = value if re.fullmatch(r"[\d.]+", value) else f'"{value}"'
            return f"`{name}{equals}{literal}`"
        return f"`{name}`{rest}"

    def of(self, message: Message) -> Message:
        """The message, and those inside it, in this spelling. One that has a spelling already keeps it."""
        if message.spelling:
            return message
        values = {name: self._value(value) for name, value in message.values.items()}
        return replace(message, spelling=self, values=values)

    def _value(self, value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [self._value(item) for item in value]
        if isinstance(value, str) and FLAG.fullmatch(value):
            return f"`{keyword(value)}`"
        return self.of(value) if isinstance(value, Message) else value
