"""Evidence checklists: what a rule asks to have on record, and whether this audit has it."""

import datetime
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from evenhand.errors import InputError, suggestion
from evenhand.i18n import msg

#: In the order that items are listed.
Principle = Literal["transparency", "accountability", "fairness", "privacy"]
PRINCIPLES: tuple[Principle, ...] = get_args(Principle)
Status = Literal["computed", "answered", "open"]
#: What an audit can supply by itself.
Evidence = Literal[
    "rates",
    "criteria",
    "accuracy",
    "trade_offs",
    "representation",
    "fingerprint",
    "date",
    "valid_until",
    "three_tables",
    "unknowns",
]
#: A text in each language, by its code.
Words = Mapping[str, str]

LAW_144 = "ll144"
PROFILES = (LAW_144, "eu-ai-act", "gdpr", "kvkk", "oecd")
_FORMAT = "evenhand.profile/1"


@dataclass(frozen=True, kw_only=True)
class Item:
    """One thing to have on record: a figure of the audit, or some of a plan's answers."""

    article: Words
    principle: Principle
    asks: Words
    computed: Evidence | None = None
    answers: Sequence[str] = ()
    #: It applies only if a rare category was excluded.
    if_excluded: bool = False


@dataclass(frozen=True, kw_only=True)
class Profile:
    name: str
    title: Words
    #: The day on which the profile was last checked against its sources.
    as_of: datetime.date
    note: Words
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Checked:
    item: Item
    status: Status
    #: The questions that keep it open.
    unanswered: tuple[str, ...]


@dataclass(frozen=True)
class Checklist:
    profile: Profile
    items: tuple[Checked, ...]

    def count(self, status: Status) -> int:
        return sum(checked.status == status for checked in self.items)

    def to_dict(self) -> dict[str, Any]:
        def item(checked: Checked) -> dict[str, Any]:
            item = checked.item
            return {
                "principle": item.principle,
                "article": item.article["en"],
                "asks": item.asks["en"],
                "status": checked.status,
                "computed": item.computed,
                "answers": list(item.answers),
                "unanswered": list(checked.unanswered),
            }

        return {
            "name": self.profile.name,
            "title": self.profile.title["en"],
            "as_of": self.profile.as_of.isoformat(),
            "note": self.profile.note["en"],
            "items": [item(checked) for checked in self.items],
        }


def profile_names(typed: Iterable[str]) -> list[str]:
    """The profiles that a user meant, in any case, perhaps several to a text with commas between."""
    names = ["-".join(name.lower().replace("_", " ").split()) for text in typed for name in text.split(",")]
    for name in names:
        if name not in PROFILES:
            message = msg("There is no profile {name:q}. {hint}", name=name, hint=suggestion(name, PROFILES))
            raise InputError(message, "profile")
    return list(dict.fromkeys(names))


@cache
def load_profile(name: str) -> Profile:
    document = tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))
    assert document.pop("format") == _FORMAT
    items = sorted((Item(**item) for item in document.pop("item")), key=lambda item: PRINCIPLES.index(item.principle))
    return Profile(name=name, items=tuple(items), **document)


def check(profile: Profile, computed: Collection[Evidence], answered: Collection[str], *, excludes: bool) -> Checklist:
    """Mark each item. "Answered" says that the plan has an answer, and nothing about whether it is a good one."""

    def checked(item: Item) -> Checked:
        if item.computed:
            return Checked(item, "computed" if item.computed in computed else "open", ())
        unanswered = tuple(name for name in item.answers if name not in answered)
        return Checked(item, "open" if unanswered else "answered", unanswered)

    return Checklist(profile, tuple(checked(item) for item in profile.items if excludes or not item.if_excluded))
