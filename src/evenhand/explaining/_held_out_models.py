"""How well some columns predict the group: models learnt on half of the rows, and scored on the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from evenhand.auditing import Estimate
from evenhand.explaining._columns import Column, as_numbers
from evenhand.explaining._predictors import Predictor, fit_trees, guess_from_one, tree_inputs
from evenhand.explaining._words import TellingWord, telling_words, words_of
from evenhand.stats import Floats, Indices, Mask, auc_interval, critical_z
from evenhand.tables import Category, fold

#: "combined" is a column that shows nothing alone, and helps to predict the group beside others.
Level = Literal["strong", "moderate", "weak", "combined", "none", "identifier"]

STRONG, MODERATE = 0.8, 0.65
#: Groups count alike in the average from this many held-out people up. A smaller one is noisier, so counts less.
_FULL_WEIGHT = 200
MOST_DELETED = 3
_SHUFFLED_ROWS = 5000
_SMALLEST_LOSS = 0.01


@dataclass(frozen=True)
class Strength:
    """How well a guess tells each group from the rest on held-out rows, as an AUC: 0.5 is chance, and 1 is certain."""

    #: The average over the groups.
    auc: Estimate
    by_group: tuple[Estimate, ...]

    @property
    def most_revealed(self) -> int:
        """The group for which the evidence is firmest."""
        return max(range(len(self.by_group)), key=lambda group: self.by_group[group].low or 0)

    @property
    def level(self) -> Level:
        """Judged on the group most revealed: a column that picks out one minority is a strong proxy."""
        best = self.by_group[self.most_revealed]
        if best.value is None or best.low is None or best.low <= 0.5:
            return "none"
        return "strong" if best.value >= STRONG else "moderate" if best.value >= MODERATE else "weak"


def _auc(chances: Floats, in_group: Mask) -> float:
    """The chance that a member of the group gets a higher guess than someone else, with ties as half."""
    # Rounded, so that guesses which differ only by arithmetic are ties.
    _, level = np.unique(chances.round(12), return_inverse=True)
    members, others = np.bincount(level, in_group), np.bincount(level, ~in_group)
    return float(members @ (np.cumsum(others) - others / 2) / (members.sum() * others.sum()))


class HeldOutModels:
    """Models learnt on the rows ``fit``, and scored on the rows ``held_out``."""

    def __init__(
        self, columns: Sequence[Column], codes: Indices, fit: Indices, held_out: Indices, alpha: float, seed: int
    ):
        self.held_out, self._fit, self._codes, self._seed = held_out, fit, codes, seed
        self._sizes = np.bincount(codes[held_out]).astype(np.float64)
        self._weights = np.minimum(self._sizes, _FULL_WEIGHT)
        # With two groups, telling one from the rest is the same claim as telling the other.
        claims = (len(columns) + 1 + MOST_DELETED) * (1 if len(self._sizes) == 2 else len(self._sizes))
        self._alpha = alpha / claims
        self._names = [fold(column.column) for column in columns]
        predictors = [Predictor(as_numbers(one), isinstance(one, Category), words_of(one)) for one in columns]
        self._texts = [column.words for column in predictors]
        self.alone = [
            self._strength(self._areas(guess_from_one(column, codes, fit, held_out))) for column in predictors
        ]
        self._inputs = [
            tree_inputs(column, codes, fit, learnt=alone.level != "none")
            for column, alone in zip(predictors, self.alone, strict=True)
        ]

    def words(self, column: int) -> tuple[TellingWord, ...]:
        """The words of a column of free text that are shown to go with a group."""
        text = self._texts[column]
        return () if text is None else telling_words(text, self._codes, self._fit, self.held_out, self._alpha)

    def together(self, columns: Sequence[int], shuffle: bool = False) -> tuple[Strength, dict[int, float]]:
        """What some columns reveal together, and with ``shuffle``, the loss of those that matter only so."""
        best = self.best_of([self.alone[column] for column in columns])
        owners = [column for column in sorted(columns, key=self._names.__getitem__) for _ in self._inputs[column]]
        if len(set(owners)) < 2:
            return best, {}
        inputs = [found for column in dict.fromkeys(owners) for found in self._inputs[column]]
        predict = fit_trees(inputs, self._codes, self._fit, self._seed)
        rows = np.column_stack([found.values[self.held_out] for found in inputs])
        chances = predict(rows)
        joint = self._strength(self._areas(chances))
        losses = {}
        if shuffle and joint.level != "none":
            rows, chances = rows[:_SHUFFLED_ROWS], chances[:_SHUFFLED_ROWS]
            for column in (column for column in set(owners) if self.alone[column].level == "none"):
                # The rows are in random order, so each takes the value of a stranger.
                shuffled = np.where(np.array(owners) == column, np.roll(rows, 1, axis=0), rows)
                if loss := self._clear_loss(chances, predict(shuffled)):
                    losses[column] = loss
        return self.best_of([joint, best]), losses

    def best_of(self, models: Sequence[Strength]) -> Strength:
        """For each group, the model that reveals it most. The intervals allow for that choice."""
        return self._strength(np.max([[auc.value or 0.0 for auc in model.by_group] for model in models], axis=0))

    def _strength(self, areas: Floats) -> Strength:
        bounds = auc_interval(areas, self._sizes, len(self.held_out) - self._sizes, self._alpha)
        by_group = tuple(Estimate(*row) for row in np.transpose(bounds).tolist())
        return Strength(Estimate(*np.average(bounds, axis=1, weights=self._weights).tolist()), by_group)

    def _areas(self, chances: Floats) -> Floats:
        truth = self._codes[self.held_out[: len(chances)]]
        if len(self._sizes) == 2:
            return np.full(2, _auc(chances[:, 0], truth == 0) if truth.min() < truth.max() else 0.5)
        masks = (truth == group for group in range(len(self._sizes)))
        return np.array([_auc(chances[:, g], m) if 0 < m.sum() < len(m) else 0.5 for g, m in enumerate(masks)])

    def _clear_loss(self, before: Floats, after: Floats) -> float:
        """The AUC lost, or 0 if that is slight or the paired fall in log-likelihood could be chance."""
        own = np.arange(len(before)), self._codes[self.held_out[: len(before)]]
        fall = np.log(np.maximum(before[own], 1e-12) / np.maximum(after[own], 1e-12))
        if fall.mean() <= critical_z(self._alpha) * fall.std() / np.sqrt(len(fall)):
            return 0.0
        loss = float(np.average(self._areas(before) - self._areas(after), weights=self._weights))
        return loss if loss >= _SMALLEST_LOSS else 0.0
