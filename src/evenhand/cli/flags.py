"""From a command's options to its flags."""

import inspect
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

from cyclopts import Parameter

from evenhand.files import PathLike
from evenhand.options import Option, Options

Returned = TypeVar("Returned")
#: A file's name, and several. A misspelled flag is not taken for one.
File = Annotated[str, Parameter(allow_leading_hyphen=False)]
Files = Annotated[list[str], Parameter(allow_leading_hyphen=False)]


def flags(options: Options) -> Callable[[Callable[..., Returned]], Callable[..., Returned]]:
    """Give a command a flag for each option. Those that were typed reach it as keyword arguments, checked."""
    own = Options(*(option for option in options if option.only != "python"))

    def decorate(command: Callable[..., Returned]) -> Callable[..., Returned]:
        def run(*arguments: Any, **typed: Any) -> Returned:
            others = {name: value for name, value in typed.items() if name not in own}
            return command(*arguments, **own.checked(own.among(typed)), **others)

        written = [each for each in inspect.signature(command).parameters.values() if each.name not in own]
        parameters = [
            *(each for each in written if each.kind < each.KEYWORD_ONLY),
            *map(_parameter, own),
            *(each for each in written if each.kind == each.KEYWORD_ONLY),
        ]
        run.__name__, run.__doc__ = command.__name__, command.__doc__
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        run.options = own  # type: ignore[attr-defined]
        return run

    return decorate


def _parameter(option: Option) -> inspect.Parameter:
    typed, choices = option.kind.typed, option.kind.choices
    notes = [f"[choices: {', '.join(choices)}]"] if choices else []
    notes += [] if option.default in (None, "") else [f"[default: {option.default}]"]
    settings = Parameter(
        name=option.flag,
        help=" ".join([option.help, *notes]),
        group=option.section,
        show_default=False,
        show_choices=False,
        # Each use of a repeated flag takes one word, and so leaves any file names after it.
        consume_multiple=False,
        allow_leading_hyphen=option.kind.signed,
    )
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if option.required else None,
        annotation=Annotated[typed if option.required else typed | None, settings],
    )


def input_paths(files: PathLike | Iterable[PathLike]) -> list[Path]:
    """The files that a command will read, with globs expanded, for ``output.check``."""
    from evenhand.tables import expand_paths

    return expand_paths(files)
