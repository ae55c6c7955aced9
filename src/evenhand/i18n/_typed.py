"""Advice that works when it is typed into a shell."""

import re
import shlex
from collections.abc import Mapping
from typing import Any

#: A value after a flag, or one of the form COLUMN=VALUE.
_ARGUMENT = re.compile(
    r"(?P<before>(?:--[a-z-]+|\{(?P<flag>\w+)\}) )?(?<![^\s(])(?P<word>\{\w+\}(?P<value>=(?:\{\w+\}|\w|,(?=\w))*)?)"
)
_FIELD = re.compile(r"\{(\w+)\}")


def with_arguments_quoted(template: str, values: Mapping[str, Any]) -> str:
    """
    >>> with_arguments_quoted("Add --id {column}, or {column}=0, for {column}.", {"column": "Case no"})
    'Add --id "Case no", or "Case no=0", for {column}.'
    """

    def quoted(found: re.Match[str]) -> str:
        before, parts = found["before"] or "", [values.get(name) for name in _FIELD.findall(found["word"])]
        follows_a_flag = str(values.get(found["flag"], before)).startswith("--")
        if not (follows_a_flag or found["value"]) or not all(isinstance(part, str) for part in parts):
            return found[0]
        word = found["word"].format_map(values)
        if re.fullmatch(r"[\w@%+=:,./-]*", word):
            return found[0]
        # Every shell takes double quotes, though some still read these signs inside them.
        word = shlex.quote(word) if re.search(r'["$`!\\]', word) else f'"{word}"'
        return before + word.replace("{", "{{").replace("}", "}}")

    return _ARGUMENT.sub(quoted, template) if "=" in template or "--" in template or "} {" in template else template
