"""What every public function does with its options."""

import inspect
import re
import textwrap
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

from evenhand.errors import InputError
from evenhand.options._arrays import gathered
from evenhand.options._kinds import SWITCH
from evenhand.options._option import Option, Options
from evenhand.spelling import Spelling

Given = ParamSpec("Given")
Returned = TypeVar("Returned")


def takes(options: Options) -> Callable[[Callable[Given, Returned]], Callable[Given, Returned]]:
    """Check a function's options, and explain them at the end of its docstring's Parameters.

    Its errors then name keywords. If it takes ``data``, a column may be given as an array.
    """
    own = Options(*(option for option in options if option.only != "terminal"))
    spelling = own.spelling()

    def decorate(function: Callable[Given, Returned]) -> Callable[Given, Returned]:
        parameters = inspect.signature(function).parameters
        leading = [name for name, each in parameters.items() if each.kind <= each.POSITIONAL_OR_KEYWORD]

        @wraps(function)
        def call(*arguments: Any, **keywords: Any) -> Returned:
            try:
                values = [
                    own[name].checked(value) if name in own and value is not None else value
                    for name, value in zip(leading, arguments, strict=False)
                ] + list(arguments[len(leading) :])
                if "data" in leading[: len(values)]:
                    at = leading.index("data")
                    values[at], keywords = gathered(own, values[at], keywords)
                elif "data" in leading:
                    data, keywords = gathered(own, keywords.get("data"), keywords)
                    keywords["data"] = data
                return function(*values, **own.checked(keywords, parameters))
            except InputError as error:
                error.spelling = spelling
                raise

        call.__doc__ = _documented(inspect.getdoc(function) or "", own, spelling)
        call.options = own  # type: ignore[attr-defined]
        return call

    return decorate


def _documented(docstring: str, options: Options, spelling: Spelling) -> str:
    written = {name for line in re.findall(r"^\w+(?:, \w+)*$", docstring, re.MULTILINE) for name in line.split(", ")}
    entries = "".join(_entry(option, spelling) for option in options if option.name not in written)
    return docstring.replace("\nReturns\n-------", entries + "\nReturns\n-------", 1)


def _entry(option: Option, spelling: Spelling) -> str:
    words = re.sub(r"Repeatable\.|Repeat it for (several|each)\.", "One or several.", option.help)
    words = spelling(words.replace("Repeat it for", "Give several for"))
    if option.kind.choices:
        words += f" One of {', '.join(map(repr, option.kind.choices))}."
    if option.default is not None and option.kind is not SWITCH:
        words += f" Default {option.default!r}."
    return f"{option.name}\n{textwrap.fill(words, 100, initial_indent='    ', subsequent_indent='    ')}\n"
