"""How a model's score becomes a decision."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.options import THRESHOLDS
from evenhand.spelling import flag


@dataclass(frozen=True)
class Cut:
    """``keyword`` is the threshold's or, without one, that which names the ``answer``."""

    keyword: str
    threshold: float | None
    #: The model's answer that was named. A classifier's score is its probability.
    answer: Any

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        cuts, named = (
            [key for key in keys if given[key] is not None] for keys in (THRESHOLDS, ("approved", "flagged"))
        )
        keyword = [*cuts, *named, "approved"][0]
        found = cls(keyword, given[keyword] if cuts else None, given[named[0]] if named else None)
        if len(cuts) > 1 or len(named) > 1 or (named and found.high_harms != (named == ["flagged"])):
            flags = [flag(key) for key in (*named, *cuts)]
            raise InputError(msg("{flags} each say what the decision is. Give only one.", flags=flags), keyword)
        return found

    @property
    def flags(self) -> bool:
        return self.keyword.startswith("flag")

    @property
    def below(self) -> bool:
        return self.keyword.endswith("below")

    @property
    def high_harms(self) -> bool:
        return self.flags != self.below

    @property
    def reading(self) -> Message:
        return {
            "approve_at": msg("A score of {threshold} or more is an approval.", threshold=self.threshold),
            "flag_at": msg("A score of {threshold} or more is a flag.", threshold=self.threshold),
            "approve_below": msg("A score below {threshold} is an approval.", threshold=self.threshold),
            "flag_below": msg("A score below {threshold} is a flag.", threshold=self.threshold),
        }[self.keyword]
