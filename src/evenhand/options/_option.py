"""One option, and the list of them that a command takes."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from evenhand.errors import suggestion
from evenhand.i18n import Message
from evenhand.options._kinds import SWITCH, Kind, several
from evenhand.spelling import Spelling, flag


@dataclass(frozen=True)
class Option:
    #: Its keyword in Python and its key in a plan. The flag follows from it.
    name: str
    kind: Kind
    #: Other options are named by their flags, as in a message.
    help: str
    default: Any = None
    _: KW_ONLY
    required: bool = False
    #: Its heading in ``--help``.
    section: str = "Parameters"
    #: A value as a plan would hold it. Every option of the audit has one.
    example: Any = None
    #: The comment above its key in a new plan. Without one, the key is written only where it is set.
    comment: Message | None = None
    #: What a page calls its field.
    label: Message | None = None
    #: Set where only one interface has it: "terminal" or "python".
    only: str | None = None

    @property
    def flag(self) -> str:
        return flag(self.name)

    def checked(self, value: Any) -> Any:
        return self.kind.checked(value, self.name)

    def but(self, help: str | None = None, **changes: Any) -> "Option":
        """The same option, as one command explains it."""
        return replace(self, help=help or self.help, **changes)


class Options:
    """Options in the order of their help. A later one takes the place of an earlier one of its name."""

    def __init__(self, *parts: "Option | Options", section: str | None = None) -> None:
        flat = (option for part in parts for option in (part if isinstance(part, Options) else [part]))
        self._by_name = {option.name: option.but(section=section) if section else option for option in flat}

    def __iter__(self) -> Iterator[Option]:
        return iter(self._by_name.values())

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __getitem__(self, name: str) -> Option:
        return self._by_name[name]

    @property
    def labels(self) -> dict[str, Message]:
        return {option.name: option.label for option in self if option.label}

    def only(self, *names: str) -> "Options":
        return Options(*(self[name] for name in names))

    def without(self, *names: str) -> "Options":
        return Options(*(option for option in self if option.name not in names))

    def passed(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the values that name one of these options. An empty one counts, since it overrides a plan."""
        return {name: value for name, value in values.items() if name in self and value is not None}

    def among(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """Those of the values that set one of these options."""
        return {name: value for name, value in values.items() if name in self and not self._unset(name, value)}

    def checked(self, given: Mapping[str, Any], others: Iterable[str] = ()) -> dict[str, Any]:
        """The values as the library works with them. None is "not given", and ``others`` pass as they are."""
        known = [*self._by_name, *others]
        for name in given:
            if name not in known:
                raise TypeError(f"Unexpected keyword argument {name!r}. {suggestion(name, known)}")
        return {
            name: self[name].checked(value) if name in self and value is not None else value
            for name, value in given.items()
            if value is not None or name not in self or self[name].required
        }

    def words(self, given: Mapping[str, Any]) -> list[str]:
        """The flags that say the same as these keyword arguments, for `shlex.join`."""
        words = []
        for name, value in self.among(given).items():
            option = self[name]
            texts = several(value)
            if isinstance(value, Mapping):
                texts = tuple(f"{column}={_listed(values)}" for column, values in value.items())
            if option.kind is SWITCH:
                words.append(option.flag)
            elif option.kind.typed == tuple[str, str]:
                words += [option.flag, *texts]
            else:
                for text in texts if option.kind.typed == tuple[str, ...] else [",".join(texts)]:
                    words += [f"{option.flag}={text}"] if text.startswith("-") else [option.flag, text]
        return words

    def spelling(self, *, plan: bool = False) -> Spelling:
        words = {option.name: (*option.kind.choices, *_example_words(option)) for option in self}
        return Spelling(plan, [option.name for option in self if option.kind is SWITCH], words)

    def _unset(self, name: str, value: Any) -> bool:
        return value is None or (value is False and self[name].kind is SWITCH) or (type(value) is tuple and not value)


def _example_words(option: Option) -> list[str]:
    return [str(word) for word in (option.example if isinstance(option.example, list) else [option.example])]


def _listed(values: Any) -> str:
    return ",".join(
        [f"{name}:{size}" for name, size in values.items()] if isinstance(values, Mapping) else several(values)
    )
