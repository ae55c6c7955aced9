"""What the search tried, and what other rows confirmed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from evenhand.auditing import Estimate
from evenhand.explaining import Source
from evenhand.i18n import Message
from evenhand.result import Result, as_json

#: How the search ended.
Outcome = Literal["confirmed", "already_even", "none_within_budget", "gain_unclear", "over_budget"]


@dataclass(frozen=True)
class Candidate:
    """One model that was trained, as it did on the rows that choose. A strength of 0 is the model as it was given."""

    strength: float
    auc: float
    loss: float
    ratio: float
    approved: float
    #: Whether it approves the share asked for, and is inside the budget with a standard error to spare.
    eligible: bool
    #: By group, the training weight of a person without the outcome, and of one with it.
    weights: Mapping[str, tuple[float, float]]


@dataclass(frozen=True)
class Standing:
    """One model on the rows that confirm."""

    auc: float
    ratio: Estimate
    approved: float
    #: Each group's share approved, and that share among its people with the outcome.
    rates: tuple[Estimate, ...]
    deserving_rates: tuple[float | None, ...]


@dataclass(frozen=True)
class Confirmation:
    """A finalist against the model as it was given, on rows that played no part in choosing it."""

    candidate: Candidate
    standing: Standing
    gain: Estimate
    loss: Estimate
    outcome: Outcome


@dataclass(frozen=True)
class Leaning:
    """A strong proxy, and the part of the gain that goes when it is shuffled."""

    column: str
    auc: float
    part: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Alternatives(Result):
    """``model`` is the confirmed alternative or, where there is none, the model as it was given.

    Its ``predict`` approves the share that was asked for, and neither that nor ``predict_proba`` takes a group.
    """

    view = "mitigation.alternatives"

    model: Any
    #: A probability at or above this is approved.
    threshold: float
    outcome: Outcome
    groups: tuple[str, ...]
    sizes: tuple[int, ...]
    baseline: Standing
    #: In the order tried. Only the last can be confirmed.
    finalists: tuple[Confirmation, ...]
    tried: tuple[Candidate, ...]
    leans_on: tuple[Leaning, ...]
    approve_share: float
    budget: float
    confidence: float
    #: The people who trained, chose and confirmed.
    parts: tuple[int, int, int]
    subject: tuple[Message, ...]
    source: Source

    @property
    def confirmed(self) -> Confirmation | None:
        return self.finalists[-1] if self.outcome == "confirmed" else None

    @property
    def weights(self) -> Mapping[str, tuple[float, float]]:
        """Those that trained ``model``: by group, for a person whose outcome does not earn approval, and whose does."""
        return (self.confirmed.candidate if self.confirmed else self.tried[0]).weights

    def predict_proba(self, X: Any) -> Any:
        """The model's probabilities. They rank people, but the weights bend them, so they are not calibrated."""
        return self.model.predict_proba(X)

    def to_records(self) -> list[dict[str, Any]]:
        chosen = self.confirmed.candidate if self.confirmed else self.tried[0]
        figures = ("strength", "auc", "loss", "ratio", "approved", "eligible")
        return [{name: getattr(one, name) for name in figures} | {"chosen": one is chosen} for one in self.tried]

    def to_dict(self) -> dict[str, Any]:
        def standing(found: Standing) -> dict[str, Any]:
            groups = zip(self.groups, self.sizes, found.rates, found.deserving_rates, strict=True)
            return {
                "auc": found.auc,
                "ratio": found.ratio.to_dict(),
                "approved": found.approved,
                "groups": [
                    {"group": [name], "n": n, "rate": rate.to_dict(), "tpr": tpr} for name, n, rate, tpr in groups
                ],
            }

        finalists = [
            {"strength": one.candidate.strength, "outcome": one.outcome, **standing(one.standing)}
            | {"gain": one.gain.to_dict(), "loss": one.loss.to_dict()}
            for one in self.finalists
        ]
        return {
            "format": "evenhand.alternatives/1",
            "confirmed": self.confirmed is not None,
            "outcome": self.outcome,
            "approve_share": self.approve_share,
            "budget": self.budget,
            "confidence": self.confidence,
            **self.source.to_dict(),
            "parts": dict(zip(("training", "choosing", "confirming"), self.parts, strict=True)),
            "threshold": self.threshold,
            "baseline": standing(self.baseline),
            "alternative": finalists[-1] if self.confirmed else None,
            "finalists": finalists,
            "tried": [
                record | {"weights": as_json(one.weights)}
                for record, one in zip(self.to_records(), self.tried, strict=True)
            ],
            "leans_on": as_json(self.leans_on),
        }
