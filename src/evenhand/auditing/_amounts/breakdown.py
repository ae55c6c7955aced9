"""Everything that an audit of amounts finds for one way of splitting people into groups."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from evenhand.auditing._adjusting.controls import Regressors
from evenhand.auditing._adjusting.design import AdjustedGap, Design, unadjusted
from evenhand.auditing._adjusting.linear import contrasts, explained_at_reference
from evenhand.auditing._amounts.distribution import Distribution
from evenhand.auditing._amounts.means import Means, means
from evenhand.auditing._amounts.questions import Judge, as_ratio
from evenhand.auditing._amounts.result import AmountBreakdown, GroupAmounts
from evenhand.auditing._examining import blanks_differ, kept_unevenly, withheld
from evenhand.auditing._judging import Criterion
from evenhand.auditing._rates import Estimate, Reason, estimates
from evenhand.auditing._ratios import steadiest
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Grouping
from evenhand.stats import Bounds, Floats, Indices, add_up, critical_z, difference, divide, ratio, wilson
from evenhand.tables import SummableRows, Term

#: A squared coefficient of variation that only a few outliers give.
_SWAYED = 25
#: One amount sways its group's mean if it is this many times the mean, and makes up this share of it.
_OUTLIER, _PULL = 10, 0.025
_NO_FIGURES: dict[str, Any] = {
    **dict.fromkeys(("ratio", "percent"), Estimate()),
    **dict.fromkeys(("log_gap", "explained_at_reference")),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Amounts:
    """A table of amounts that is still open, and what is known of it as a whole."""

    rows: SummableRows
    amount: Term
    actual: Term | None
    regressors: Regressors
    #: 1 if a higher amount is better, and otherwise −1.
    better: int
    #: An amount of the usual size, and whether every one is above 0.
    typical: float
    positive: bool
    distribution: Distribution
    histogram_edges: Floats
    settings: AuditSettings


def break_down(whole: Amounts, grouping: Grouping, into: Indices) -> AmountBreakdown:
    """``into`` says which of these groups each of the finest ones belongs to."""
    table, settings, alpha = whole.rows.table, whole.settings, whole.settings.alpha
    people = add_up(grouping.of_cell, table.people)
    persons = add_up(grouping.of_cell, table.sums["persons"]).round() if table.repeats else people
    judge = Judge(grouping.groups, persons, settings)
    (found,) = means(whole.rows, grouping, [whole.amount], Term.of(1))
    reasons: list[Reason | None] = [None if weight else "no_people" for weight in found.weight]
    wanted = {at: settings.reference[column] for at, column in enumerate(grouping.by) if column in settings.reference}
    reference = steadiest(grouping.groups, persons, whole.better * found.value, settings.min_group, wanted)

    margins = critical_z(alpha) / 2 / np.sqrt(found.size.clip(1e-9)) + 0.5 / found.size.clip(1e-9)
    medians = Bounds(*whole.distribution.medians(into, margins))
    quartiles = whole.distribution.quartiles(into)
    shares = wilson((quartiles / quartiles.sum(axis=0)).clip(0, 1), found.size.sum() / 4, alpha)
    histogram = np.nan_to_num(divide(whole.distribution.histogram(into, whole.histogram_edges), found.weight[:, None]))
    gaps, ratios = _against(found, reference, reasons, alpha)
    adjusted, adjusted_parity = _adjusted(whole, grouping, reference, found, judge)
    figures, error_parity = _errors(whole, grouping, judge)
    figures |= {"mean": estimates(found.bounds(alpha), reasons), "median": estimates(medians, reasons)}
    figures |= {"gap": gaps, "ratio": ratios}
    groups = [
        GroupAmounts(
            group=group,
            n=int(people[at]),
            persons=int(persons[at]),
            weight=float(found.weight[at]),
            compared=compared,
            median_gap=None
            if reference is None or reasons[at]
            else float(medians.value[at] - medians.value[reference]),
            quartiles=estimates(shares.take(at), [None] * 4),
            histogram=histogram[at].tolist(),
            adjusted=adjusted.get(group),
            **{name: each[at] for name, each in figures.items()},
        )
        for at, (group, compared) in enumerate(zip(grouping.groups, judge.compared.tolist(), strict=True))
    ]
    criteria = {
        "mean_parity": judge.mean_parity(found),
        "adjusted_parity": adjusted_parity,
        "error_parity": error_parity,
    }
    if blank := blanks_differ(table, grouping, settings, "uneven_amounts"):
        criteria = {name: withheld(each, blank) for name, each in criteria.items()}
    outliers = divide(whole.distribution.highest(into), found.value) > np.maximum(_OUTLIER, _PULL * people)
    swayed = found.one_sided and bool(found.pooled > _SWAYED or outliers.any())
    return AmountBreakdown(grouping.by, tuple(groups), criteria, reference, swayed)


def _against(
    found: Means, reference: int | None, reasons: list[Reason | None], alpha: float
) -> tuple[list[Estimate], list[Estimate]]:
    """Each mean less the reference's, and over it. A ratio has limits only where both are clearly on one side of 0."""
    if reference is None:
        return ([Estimate(reason="one_group")] * len(reasons),) * 2
    bounds, sized = found.bounds(alpha), found.scaled(-1 if found.value[reference] < 0 else 1).bounds(alpha)
    value, low, high = ratio(*(Bounds(*(each.clip(0) for each in some)) for some in (sized, sized.take(reference))))
    unclear = np.where((sized.low < 0) | (sized.low[reference] < 0), np.nan, 0)
    ratios = estimates(Bounds(np.where(sized.value < 0, np.nan, value), low + unclear, high + unclear), reasons)
    gaps = estimates(difference(bounds, bounds.take(reference)), reasons)
    gaps[reference], ratios[reference] = Estimate(0.0), Estimate(1.0)
    return gaps, ratios


def _adjusted(
    whole: Amounts, grouping: Grouping, reference: int | None, raw: Means, judge: Judge
) -> tuple[dict[Any, AdjustedGap], Criterion]:
    if not whole.regressors.controls:
        return {}, Criterion("undefined", reason="no_control", is_ratio=True)
    if (settled := unadjusted(grouping, reference, _NO_FIGURES)) is not None:
        reason: Reason = "too_many_groups" if settled else "one_group"
        return {each.group: each for each in settled}, Criterion("undefined", reason=reason, is_ratio=True)
    assert reference is not None
    centre, alpha = float(raw.value[reference]), whole.settings.alpha
    outcomes = [whole.amount - centre, *([(whole.amount / whole.typical).log()] if whole.positive else [])]
    design = Design(whole.rows, whole.regressors, grouping, reference, outcomes)
    usable = np.array([at == reference or design.overlaps[at].is_enough for at in range(design.groups)])
    own = np.where(design.weight > 0, design.means[:, design.size] + centre, np.nan)
    bounds = Means(own, raw.variance[: design.groups], design.sizes, design.weight, raw.one_sided).bounds(alpha)
    before = estimates(difference(bounds, bounds.take(reference)), [None] * design.groups)
    results = {at: design.result(at, "no_overlap", before[at], figures=_NO_FIGURES) for at in design.others}
    criterion = Criterion("undefined", reason="no_overlap", is_ratio=True)
    if usable.sum() > 1:
        units, *logs = contrasts(design)
        level, explained = None if logs else float(own[reference]), explained_at_reference(design)
        gaps, relative = (each.gaps(alpha).take(np.s_[:, reference]) for each in (units, [units, *logs][-1]))
        for at in filter(usable.__getitem__, design.others):
            on_scale = np.array(relative.take(at))
            ratios = np.full(3, np.nan) if level == 0 else as_ratio(on_scale, level)
            ratios[1:].sort()
            figures = {
                "ratio": Estimate.of(ratios),
                "percent": Estimate.of(100 * (ratios - 1)),
                "log_gap": Estimate(*on_scale.tolist()) if logs else None,
                "explained_at_reference": explained[at],
            }
            gap = Estimate.of(gaps.take(at))
            results[at] = design.result(at, gap, before[at], parts=design.parts(at), figures=figures)
        criterion = judge.adjusted_parity([units, *logs][-1], usable, level)
        people = add_up(grouping.of_cell, whole.rows.table.people)[: design.groups]
        if not whole.rows.table.insisted and kept_unevenly(design.people, people, usable, whole.settings):
            criterion = withheld(criterion, "uneven_controls")
    return {each.group: each for each in results.values()}, criterion


def _errors(whole: Amounts, grouping: Grouping, judge: Judge) -> tuple[dict[str, list[Any]], Criterion]:
    if whole.actual is None:
        return {}, Criterion("undefined", reason="no_actual")
    rows, error, known = whole.rows, whole.amount - whole.actual, whole.actual.known()
    errors, absolute, actual = means(rows, grouping, [error, abs(error), abs(whole.actual)], known)
    # Errors that happen to be all of one sign are no more skewed for that.
    errors = replace(errors, one_sided=False)
    counted = rows.add_up([1], by=rows.of_cell(grouping.of_cell), where=known, weighted=False)
    reasons: list[Reason | None] = [None if weight else "no_known_outcomes" for weight in errors.weight]
    figures: dict[str, list[Any]] = {
        "mean_error": estimates(errors.bounds(whole.settings.alpha), reasons),
        "mean_absolute_error": estimates(absolute.bounds(whole.settings.alpha), reasons),
        "with_actual": counted.dense(len(reasons)).sums[:, 0].round().astype(int).tolist(),
    }
    typical = float(np.nan_to_num(actual.value) @ actual.weight / (actual.weight.sum() or 1))
    return figures, judge.error_parity(errors, absolute, typical)
