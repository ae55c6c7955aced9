"""A check's answer, and the witnesses of failure. Amounts are exact, in the user's units."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Envy:
    """The worst case of envy. Values are the envier's, and ``other`` is scaled to the envier's entitlement."""

    envier: str
    envied: str
    #: The part of the envied bundle that the envier values and could hold.
    goods: tuple[str, ...]
    #: The good that the check sets aside, which ``other`` already leaves out.
    without: str | None
    own: Fraction
    other: Fraction
    amount: Fraction


@dataclass(frozen=True)
class Shortfall:
    """Someone who has less than a share. A maximin share is at least ``share``, as ``partition`` shows."""

    person: str
    own: Fraction
    share: Fraction
    partition: tuple[tuple[str, ...], ...] | None = None


@dataclass(frozen=True)
class Improvement:
    """An allocation that is better for the ``gainers`` and worse for nobody."""

    allocation: Mapping[str, tuple[str, ...]]
    utilities: Mapping[str, Fraction]
    gainers: tuple[str, ...]


@dataclass(frozen=True)
class Check:
    """``holds`` is None where the check was not settled in its time. A failure always has a witness."""

    holds: bool | None
    witness: Envy | Shortfall | Improvement | None = None
