"""Everything that an audit finds for one way of splitting people into groups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from evenhand.auditing._criteria import CriterionName
from evenhand.auditing._follow_up import as_followed_up
from evenhand.auditing._judging import Criterion
from evenhand.auditing._questions import judge
from evenhand.auditing._rates import RATES, Estimate, Rate, RateName, shares
from evenhand.auditing._ratios import ImpactRatio, RatioRange, choose_reference, impact_ratios, ranges_over_unknowns
from evenhand.auditing._representation import Share, representation
from evenhand.auditing._scores import ScoreScale, ScoreTally, auc, score_tally
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._strata import Controlled, control
from evenhand.auditing._tally import Group, Grouping, Kind, group_by, tally
from evenhand.auditing._tradeoffs import TradeOffs, trade_offs
from evenhand.errors import looked_up
from evenhand.tables import CountTable


class Confusion(NamedTuple):
    """People whose outcome is known, by decision and outcome."""

    tp: int
    fp: int
    fn: int
    tn: int


@dataclass(frozen=True)
class CalibrationPoint:
    #: An index into the audit's bands.
    band: int
    mean_score: float
    outcome_rate: Rate


@dataclass(frozen=True)
class GroupScores:
    auc: Estimate
    #: The mean score of people with the outcome, and without it.
    positive_mean: Estimate
    negative_mean: Estimate
    calibration: tuple[CalibrationPoint, ...]


@dataclass(frozen=True)
class GroupResult:
    group: Group
    n: int
    #: Below ``n`` only where people have several rows, each of which ``n`` counts.
    persons: int
    #: Below ``n`` only with sampling weights or repeated rows.
    effective_n: float
    #: False for an unknown group, and for one below ``min_group``.
    compared: bool
    #: None without an outcome column. Both are None where suppression withholds them.
    counts: Confusion | None
    unknown_outcomes: int | None
    rates: Mapping[RateName, Rate]
    impact_ratio: ImpactRatio
    #: None unless some people's group is unknown.
    ratio_range: RatioRange | None
    #: None without both a score and an outcome.
    scores: GroupScores | None


@dataclass(frozen=True)
class Breakdown:
    """Other results name a group by its index in ``groups``."""

    by: tuple[str, ...]
    groups: tuple[GroupResult, ...]
    reference: int | None
    criteria: Mapping[CriterionName, Criterion]
    trade_offs: TradeOffs | None
    controlled: Controlled | None
    representation: tuple[Share, ...]

    def group(self, *labels: str | None) -> GroupResult:
        """The group with these labels, one for each column of ``by``."""
        return looked_up(labels, {found.group: found for found in self.groups})


def break_down(
    table: CountTable, positions: Sequence[int], scale: ScoreScale | None, settings: AuditSettings
) -> Breakdown:
    """Audit the groups made by the group columns at these positions. ``settings`` must use the table's own labels."""
    grouping = group_by(table, positions)
    recorded = tally(table, grouping)
    counted = as_followed_up(table, grouping, recorded)
    by_rate = {name: shares(counted, name) for name in RATES}
    rates = {name: found.rates(settings.alpha) for name, found in by_rate.items()}
    scores = score_tally(table, scale, grouping, counted) if scale else None

    favourable = by_rate["favourable"]
    wanted = {at: settings.reference[column] for at, column in enumerate(grouping.by) if column in settings.reference}
    reference = choose_reference(counted, favourable, settings.min_group, wanted)
    ratios = impact_ratios(favourable, reference, settings.alpha)
    ranges = ranges_over_unknowns(counted, reference, settings.alpha)
    group_scores = _group_scores(table, grouping, scores, settings.alpha) if scores else None
    compared = counted.compared(settings.min_group).tolist()

    persons = recorded.sizes.astype(int).tolist()
    kinds = (Kind.ANY, ~Kind.KNOWN, Kind.TP, Kind.FP, Kind.FN, Kind.TN)
    sizes = zip(*(recorded.among(kind).people.astype(int).tolist() for kind in kinds), strict=True)

    def result(index: int, n: int, unknown: int, *known: int) -> GroupResult:
        return GroupResult(
            group=grouping.groups[index],
            n=n,
            persons=persons[index],
            effective_n=float(favourable.size[index]),
            compared=compared[index],
            counts=Confusion(*known) if counted.has_outcome else None,
            unknown_outcomes=unknown,
            rates={name: rates[name][index] for name in RATES},
            impact_ratio=ratios[index],
            ratio_range=ranges.get(index),
            scores=group_scores[index] if group_scores else None,
        )

    controlled = None
    if table.strata:
        top = choose_reference(counted, favourable, settings.min_group, {})
        controlled = control(table, positions, counted, favourable, top, settings)
    population = settings.population.get(grouping.by[0]) if len(positions) == 1 else None
    return Breakdown(
        by=grouping.by,
        groups=tuple(result(index, *people) for index, people in enumerate(sizes)),
        reference=reference,
        criteria=judge(counted, settings, scores),
        trade_offs=trade_offs(counted, by_rate, scores, settings),
        controlled=controlled,
        representation=representation(counted, population, settings.alpha) if population else (),
    )


def _group_scores(table: CountTable, grouping: Grouping, scores: ScoreTally, alpha: float) -> list[GroupScores]:
    scale = scores.scale
    by_band = [
        (rate.rates(alpha), scale.unscaled(means).tolist())
        for rate, means in zip(scores.outcome_rates, scores.band_means, strict=True)
    ]
    columns = (
        auc(table, grouping, scores, alpha),
        scores.positives.estimates(scale, alpha),
        scores.negatives.estimates(scale, alpha),
    )

    def curve(index: int) -> tuple[CalibrationPoint, ...]:
        return tuple(
            CalibrationPoint(band, means[index], rates[index])
            for band, (rates, means) in enumerate(by_band)
            if rates[index].value is not None
        )

    return [
        GroupScores(area, positive, negative, curve(index))
        for index, (area, positive, negative) in enumerate(zip(*columns, strict=True))
    ]
