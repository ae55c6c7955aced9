"""The cheapest rule for each group, as one linear program."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation._curves import UNLABELLED, Curve, is_random
from evenhand.mitigation._goal import Goal, PairLimits
from evenhand.mitigation._single_cuts import cheapest_cuts
from evenhand.solver import Program, solve
from evenhand.stats import Floats

# The tie-break is a ten-millionth of the costs, and must stay above the solver's tolerance. Larger costs would do
# that too, but make the simplex method fail now and then.
_COST_SCALE = 1e3
_TIE_BREAK = 1e-4
_PRECISE: dict[str, str | float] = {"presolve": "off", "dual_feasibility_tolerance": 1e-10}
_ROUNDING = 1e-11


def cheapest_rules(curves: Sequence[Curve], goal: Goal, limits: PairLimits | None = None) -> list[Floats]:
    """The rules of least expected cost on these counts that meet the goal, or the tighter ``limits``.

    This is the program of Hardt, Price and Srebro (2016), with a tolerance as in Cruz and Hardt (2024): each group
    mixes its cuts, and costs and rates are linear in the mixture. It is exact among rules under which a higher
    score never has a lower chance. Of equally cheap rules, it takes the one that changes the fewest decisions.
    """
    if not goal.randomness:
        cuts = cheapest_cuts(
            curves, goal, limits, lambda: cheapest_rules(curves, replace(goal, randomness=True), limits)
        )
        return [curve.rule([cut]) for curve, cut in zip(curves, cuts, strict=True)]
    program = _program(curves, goal, limits)
    solution = solve(program, options=_PRECISE)
    if solution.status != "optimal":
        # The program always has an optimum, so this is numerical trouble: only the tie-break is given up.
        solution = solve(program)
    if solution.status != "optimal" or solution.x is None:
        raise InputError(msg("The solver could not settle on a rule. Try costs or weights that differ less."))
    *mixtures, _ = np.split(solution.x.clip(0), np.cumsum([len(curve.corners) for curve in curves]))
    rules = [curve.rule(curve.corners, mixture) for curve, mixture in zip(curves, mixtures, strict=True)]
    if set(goal.rates) == {"tpr", "fpr"}:
        return [_with_fewest_draws(curve, rule) for curve, rule in zip(curves, rules, strict=True)]
    return rules


def _program(curves: Sequence[Curve], goal: Goal, limits: PairLimits | None) -> Program:
    """The columns are each group's share of each corner, then each group's rates, then a floor for each rate."""
    groups, rates = len(curves), len(goal.rates)
    cuts = sum(len(curve.corners) for curve in curves)
    owner = np.repeat(np.arange(groups), [len(curve.corners) for curve in curves])
    rows = _Rows()

    def at_corners(by_cut: Sequence[Floats]) -> Floats:
        return np.concatenate([values[curve.corners] for curve, values in zip(curves, by_cut, strict=True)])

    rows.add(groups, (owner, np.arange(cuts), 1.0), lower=1.0, upper=1.0)
    each = np.arange(groups)
    for index, (rate, most_ratio, most_gap) in enumerate(goal.bounds):
        own, floor = cuts + index * groups + each, cuts + rates * groups + index
        by_corner = at_corners([curve.rate_by_cut(rate) for curve in curves])
        rows.add(groups, (owner, np.arange(cuts), by_corner), (each, own, -1.0), lower=0.0, upper=0.0)
        if limits is None:
            # One floor under all groups says the same as a row for every pair.
            rows.add(groups, (each, own, 1.0), (each, floor, -1.0), lower=0.0)
            rows.add(groups, (each, own, most_ratio), (each, floor, -1.0), upper=most_gap)
        else:
            high, low = np.nonzero(~np.eye(groups, dtype=bool))
            pair, ratio, gap = np.arange(len(high)), limits.ratio[index, high, low], limits.gap[index, high, low]
            rows.add(len(pair), (pair, own[high], ratio), (pair, own[low], -1.0), upper=gap)
    favourable = [curve.rate_by_cut("favourable") for curve in curves]
    gain = at_corners([rate - rate[curve.today] for curve, rate in zip(curves, favourable, strict=True)])
    if not goal.levelling_down:
        rows.add(groups, (owner, np.arange(cuts), gain), lower=0.0)

    cost = at_corners([curve.cost_by_cut(goal) for curve in curves])
    sizes = np.array([curve.weight.sum() for curve in curves])
    cost /= sizes.sum() * np.sqrt(goal.false_positive_cost) * np.sqrt(goal.false_negative_cost)
    objective = _COST_SCALE * cost + _TIE_BREAK * np.abs(gain) * sizes[owner] / sizes.sum()
    return rows.program(np.append(objective, np.zeros(rates * (groups + 1))))


class _Rows:
    """A sparse matrix and its row bounds, built a block of rows at a time."""

    def __init__(self) -> None:
        self._entries: list[tuple[np.ndarray, ...]] = []
        self._bounds: list[Floats] = []
        self._count = 0

    def add(
        self,
        count: int,
        *terms: tuple[np.ndarray, np.ndarray | int, Floats | float],
        lower: Floats | float = -np.inf,
        upper: Floats | float = np.inf,
    ) -> None:
        """Each term is (row within the block, column, coefficient)."""
        self._entries += [np.broadcast_arrays(row + self._count, column, value) for row, column, value in terms]
        self._bounds.append(np.array([np.broadcast_to(lower, count), np.broadcast_to(upper, count)]))
        self._count += count

    def program(self, objective: Floats) -> Program:
        row, column, value = (np.concatenate(part) for part in zip(*self._entries, strict=True))
        lower, upper = np.hstack(self._bounds)
        matrix = sparse.csc_array((value, (row, column)), shape=(self._count, len(objective)))
        return Program(objective=objective, matrix=matrix, row_lower=lower, row_upper=upper)


def _with_fewest_draws(curve: Curve, rule: Floats) -> Floats:
    """The same error rates, with fewer people left to chance.

    A point inside the ROC hull is a mixture in many ways, and the solver's may put everybody in the lottery. We try
    every triangle of one corner and two neighbouring corners, and keep the narrowest that holds the point.
    """
    if curve.weight[UNLABELLED].any() or not is_random(rule).any():
        return rule
    corners = curve.corners
    points = np.column_stack([curve.rate_by_cut("fpr"), curve.rate_by_cut("tpr")])[corners]
    points -= [curve.rate("fpr", rule), curve.rate("tpr", rule)]
    # Seen from the point, each corner's share is the area that the other two span. The line from the apex through
    # the point must cross the side.
    cross = np.outer(points[:, 0], points[:, 1]) - np.outer(points[:, 1], points[:, 0])
    apex, side = np.nonzero(cross[:, :-1] * cross[:, 1:] <= _ROUNDING**2)
    triangles = np.array([apex, side, side + 1])
    areas = np.array([cross[side, side + 1], cross[side + 1, apex], cross[apex, side]])
    solid = np.abs(areas.sum(axis=0)) > _ROUNDING
    triangles, shares = triangles[:, solid], areas[:, solid] / areas[:, solid].sum(axis=0)
    holds = (shares > -_ROUNDING).all(axis=0)
    if not holds.any():
        return rule
    triangles, shares = triangles[:, holds], shares[:, holds]
    narrowest = np.ptp(curve.rate_by_cut("selection")[corners][triangles], axis=0).argmin()
    tidied = curve.rule(corners[triangles[:, narrowest]], shares[:, narrowest].clip(0))
    everybody = curve.among("selection")
    return tidied if everybody @ is_random(tidied) < everybody @ is_random(rule) else rule
