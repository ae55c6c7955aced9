"""Spelling TOML, which the standard library only reads. Whatever users' text holds, it stays a value or a comment."""

import json
import os
import re
import textwrap
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from evenhand.tables import clean

_WIDTH = 110
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def plain(value: Any) -> Any:
    """A keyword argument as the texts, numbers, lists and mappings that TOML and JSON hold."""
    if isinstance(value, str | bool):
        return value
    if isinstance(value, Real):
        # Through its text, so that a 32-bit 0.7 is 0.7.
        number = float(str(value)) if isinstance(value, np.floating) else float(value)
        return int(number) if number.is_integer() else number
    if hasattr(value, "items"):
        return {str(name): plain(item) for name, item in value.items()}
    if isinstance(value, Iterable):
        return [plain(item) for item in value]
    return os.fspath(value) if isinstance(value, os.PathLike) else "" if value is None else str(value)


def assignment(key: str, value: Any) -> str:
    return f"{key if re.fullmatch(r'[A-Za-z0-9_-]+', key) else _spelled(key)} = {_spelled(plain(value))}"


def comment(text: str) -> list[str]:
    return ["# " + line for line in textwrap.wrap(clean(_CONTROL.sub(" ", text)), _WIDTH, break_on_hyphens=False)]


def _spelled(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(assignment(key, item) for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_spelled, value)) + "]"
    return _CONTROL.sub(lambda code: f"\\u{ord(code[0]):04x}", json.dumps(value, ensure_ascii=False))
