"""A fitted policy: a few score thresholds for each group, and its life as a JSON file."""

import math
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Self, get_args

import numpy as np

from evenhand.auditing import CRITERIA, CriterionName
from evenhand.errors import InputError, suggestion
from evenhand.files import POLICY, PathLike, json_text
from evenhand.i18n import Message, msg
from evenhand.mitigation._draws import FIRST_RECIPE, RECIPE, RECIPES
from evenhand.mitigation._labels import group_name
from evenhand.mitigation._scale import FittedScores, ScaleCheck
from evenhand.result import Result
from evenhand.stats import Floats
from evenhand.tables import Direction, Stored, fold, fold_label, fold_value, read_json, stored_version

_KIND, _VERSION = "evenhand.policy", 2
_KEYS = (
    *("format", "groups", "bands", "score", "scores", "direction", "today", "criterion", "tolerance", "ratio_limit"),
    *("below", "confidence", "draw", "seed", "rules"),
)

#: A label for each group column.
Group = tuple[str, ...]


@dataclass(frozen=True)
class ScoreStep:
    """From this score up to the next step's, the chance of the positive decision. The first starts at -inf."""

    start: float
    probability: float


@dataclass(frozen=True)
class Rule:
    """``covered`` is False for a group that was too small to fit, and keeps today's threshold."""

    steps: tuple[ScoreStep, ...]
    covered: bool = True
    #: Whether it was fitted on a handful of people. Its thresholds are then their own scores, so no page shows it.
    few: bool = False

    @classmethod
    def at(cls, threshold: float, below: bool) -> Self:
        return cls((ScoreStep(-math.inf, float(below)), ScoreStep(threshold, float(not below))), covered=False)

    def probability(self, scores: Floats) -> Floats:
        starts, chances = np.array([(step.start, step.probability) for step in self.steps]).T
        return np.asarray(chances[np.searchsorted(starts, scores, side="right") - 1])


@dataclass(frozen=True, kw_only=True)
class Policy(Result):
    """For each group, the chance of the positive decision at every score."""

    view: ClassVar[str] = "mitigation.policy"

    group_columns: tuple[str, ...]
    #: The edges of the group columns that are numbers cut into bands.
    bands: Mapping[str, tuple[float, ...]] = field(default_factory=dict)
    score_column: str
    direction: Direction
    #: The one threshold that the policy replaces.
    today: float
    #: Whether the scores below it get the positive decision.
    below: bool = False
    criterion: CriterionName
    #: A gap has a tolerance, and a ratio a limit.
    tolerance: float | None
    ratio_limit: float | None
    #: None in a policy of the first format.
    scores: FittedScores | None
    #: None where the policy was fitted in sample, and so makes no promise for new data.
    confidence: float | None
    seed: int
    #: The recipe of the lottery.
    draw: str = RECIPE
    rules: Mapping[Group, Rule]

    def group_named(self, group: Group) -> Group | None:
        """The key in ``rules`` for a group, under any spelling that the reader would merge with its own."""
        if _folded(group, fold_value) in self._twins:
            problem = msg(
                "The policy has two rules for {group:q}, under two spellings of that number. Fit it again.",
                group=group_name(group),
            )
            raise InputError(problem)
        return self._by_folded.get(_folded(group, fold_value)) or self._by_folded.get(_folded(group))

    @cached_property
    def _twins(self) -> set[Group]:
        return {group for group, rules in Counter(_folded(one, fold_value) for one in self.rules).items() if rules > 1}

    @cached_property
    def _by_folded(self) -> dict[Group, Group]:
        # A stored policy may have one rule for “Other” and another for “Other.”, and each keeps its own people.
        return {_folded(group, form): group for form in (fold_label, fold_value) for group in self.rules}

    def scale_check(self) -> ScaleCheck:
        starts = (step.start for rule in self.rules.values() for step in rule.steps[1:])
        return ScaleCheck(self.score_column, self.scores, [self.today, *starts])

    def unseen(self, group: Group) -> Message:
        known = [group_name(label) for label in self.rules]
        name = group_name(group)
        return msg("The policy has no rule for the group {name:q}. {hint}", name=name, hint=suggestion(name, known))

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": f"{_KIND}/{_VERSION}",
            "groups": list(self.group_columns),
            "bands": {column: list(edges) for column, edges in self.bands.items()},
            "score": self.score_column,
            "scores": self.scores and asdict(self.scores),
            "direction": self.direction,
            "today": self.today,
            "below": self.below,
            "criterion": self.criterion,
            "tolerance": self.tolerance,
            "ratio_limit": self.ratio_limit,
            "confidence": self.confidence,
            "draw": self.draw,
            "seed": self.seed,
            "rules": [
                {
                    "group": list(group),
                    "covered": rule.covered,
                    **({"few": True} if rule.few else {}),
                    "steps": [
                        {"from": step.start if index else None, "probability": step.probability}
                        for index, step in enumerate(rule.steps)
                    ],
                }
                for group, rule in self.rules.items()
            ],
        }

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each step of each group's rule."""
        return [
            {"group": group_name(group), "from": step.start, "probability": step.probability}
            for group, rule in self.rules.items()
            for step in rule.steps
        ]

    def save(self, path: PathLike) -> None:
        POLICY.write(path, json_text(self.to_dict()))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.from_dict(read_json(path))

    @classmethod
    def from_dict(cls, document: Any) -> Self:
        """Check every part: people edit policies by hand, and a slip must not decide anybody's case."""
        if not (version := stored_version(document, "policy", _VERSION)):
            raise InputError(msg("This is not a policy. Give the file that “evenhand mitigate fit --out” wrote."))
        defaults = {"draw": FIRST_RECIPE if version == 1 else RECIPE}
        part = Stored(defaults | (_from_first_format(document) if version == 1 else document), _KEYS, msg("the policy"))
        columns = part.items("groups", str, least=1)
        rules: dict[Group, Rule] = {}
        seen: set[Group] = set()
        for entry in part.parts("rules", ("group", "covered", "few", "steps"), least=1):
            group = entry.items("group", str)
            entry.require("group", len(group) == len(columns) and _folded(group, _as_stored) not in seen)
            seen.add(_folded(group, _as_stored))
            rules[group] = Rule(_steps(entry), entry.get("covered", bool), "few" in entry and entry.get("few", bool))
        bands = part.part("bands", None)
        criterion = part.choice("criterion", [name for name, meaning in CRITERIA.items() if meaning.mendable])
        return cls(
            group_columns=columns,
            bands={column: bands.ascending(column, least=1) for column in bands.entries},
            score_column=part.get("score", str),
            direction=part.choice("direction", get_args(Direction)),
            today=part.number("today"),
            below=part.get("below", bool),
            criterion=criterion,
            tolerance=None if CRITERIA[criterion].is_ratio else part.number("tolerance", 0, 1),
            ratio_limit=part.number("ratio_limit", 0, 1) if CRITERIA[criterion].is_ratio else None,
            scores=_scores(part.part("scores", ("lowest", "median", "highest", "full"))) if "scores" in part else None,
            confidence=part.number("confidence", 0, 1) if "confidence" in part else None,
            seed=part.get("seed", int),
            draw=part.choice("draw", RECIPES),
            rules=rules,
        )


def _from_first_format(document: dict[str, Any]) -> dict[str, Any]:
    """Then, equal opportunity compared true positive rates under a flag too, and every ratio was four-fifths."""
    of_flags = document.get("direction") == "flag" and document.get("criterion") == "equal_opportunity"
    return document | {"ratio_limit": 0.8, "below": False} | ({"criterion": "tpr_parity"} if of_flags else {})


def _scores(part: Stored) -> FittedScores:
    lowest = part.number("lowest")
    median = part.number("median", lowest)
    return FittedScores(lowest, median, part.number("highest", median), "full" in part and part.get("full", bool))


def _as_stored(label: str) -> str:
    """A stored policy may have a rule for 1e+05 beside one for 100000, and must still open."""
    return fold(label) if "e+" in fold(label) else fold_value(label)


def _folded(group: Group, form: Callable[[str], str] = fold_label) -> Group:
    return tuple(map(form, group))


def _steps(rule: Stored) -> tuple[ScoreStep, ...]:
    steps: list[ScoreStep] = []
    for entry in rule.parts("steps", ("from", "probability"), least=1):
        start = entry.number("from") if steps else -math.inf
        entry.require("from", start > steps[-1].start if steps else "from" not in entry)
        steps.append(ScoreStep(start, entry.number("probability", 0, 1)))
    return tuple(steps)
