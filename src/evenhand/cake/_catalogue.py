"""The protocols by name, and what each promises."""

from dataclasses import dataclass
from typing import Literal

ProtocolName = Literal[
    "cut-and-choose",
    "last-diminisher",
    "moving-knife",
    "even-paz",
    "selfridge-conway",
    "envy-free",
    "best-total",
    "best-proportional",
    "best-envy-free",
]
Fairness = Literal["none", "proportional", "envy_free"]

#: The checks value every piece for every person.
MOST_PEOPLE = 512
MOST_VALUES = 2_000_000


@dataclass(frozen=True)
class Promise:
    fairness: Fairness
    fewest: int = 1
    most: int = MOST_PEOPLE


PROTOCOLS: dict[ProtocolName, Promise] = {
    "cut-and-choose": Promise("envy_free", 2, 2),
    "last-diminisher": Promise("proportional"),
    "moving-knife": Promise("proportional"),
    "even-paz": Promise("proportional"),
    "selfridge-conway": Promise("envy_free", 3, 3),
    # Each further person makes a round of the Core some four times longer.
    "envy-free": Promise("envy_free", most=8),
    "best-total": Promise("none"),
    "best-proportional": Promise("proportional"),
    "best-envy-free": Promise("envy_free"),
}
