"""Who fares worse than whom. A finding is about one pair of groups, so a gap is told once, whatever it violates."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Literal

import numpy as np

from evenhand.auditing._breakdown import Breakdown, CalibrationPoint, GroupResult
from evenhand.auditing._criteria import CRITERIA, CriterionName
from evenhand.auditing._rates import Estimate, Rate
from evenhand.auditing._scores import ScoreScale
from evenhand.auditing._settings import STEADY_GROUP, AuditSettings
from evenhand.auditing._tally import Group
from evenhand.auditing._unknown_groups import is_unstated
from evenhand.result import as_json
from evenhand.stats import Bounds, Floats, Mask, clopper_pearson, critical_z, difference, ratio
from evenhand.tables import Direction, fold

#: Labels, as `fold` spells them, for whoever fits no other group. Nobody can picture a comparison with them.
_RESIDUAL = re.compile(r"(all |any |some )?others?\b.*|misc\w*|rest|none of .*|di[ğg]er\w*|öteki|başka")
_MOST_COMPARATORS = 24
_DUST = 1e-12
_BY_BAND = "outcome_by_band"
_MEANS = ("positive_mean", "negative_mean")
#: Shares of people who got the positive decision.
_POSITIVE = ("selection", "tpr", "fpr")


@dataclass(frozen=True)
class Gap:
    """One figure of a finding's two groups."""

    #: A rate, ``positive_mean``, ``negative_mean``, or ``outcome_by_band`` in the score band with the index ``band``.
    measure: str
    band: int | None
    own: Estimate
    other: Estimate
    #: How much worse the group fares, in the figure's own units. The interval holds for all pairs of groups at once.
    difference: Estimate
    #: The group's favourable rate over the other's. Only for ``selection``.
    ratio: Estimate | None
    #: How many of the group's people would have fared otherwise at the other's rate. None for a figure of the score.
    people: int | None
    #: The criteria that this gap violates, or in an inconclusive finding keeps open.
    criteria: tuple[CriterionName, ...]


@dataclass(frozen=True)
class Finding:
    """``group`` fares worse than ``against``. Both are None for a violation that no pair of groups accounts for."""

    by: tuple[str, ...]
    verdict: Literal["violated", "inconclusive"]
    criteria: tuple[CriterionName, ...]
    group: Group | None = None
    against: Group | None = None
    gaps: tuple[Gap, ...] = ()
    #: Only a group such as "Other" fares clearly better.
    against_residual: bool = False

    @property
    def people(self) -> int:
        """The most people that any of its gaps touches."""
        return max((gap.people or 0 for gap in self.gaps), default=0)

    def to_dict(self) -> dict[str, Any]:
        keys = ("by", "group", "against", "verdict", "people", "criteria", "gaps")
        return {key: as_json(getattr(self, key)) for key in keys}


@dataclass(frozen=True, eq=False)
class _Compared:
    """One figure of every group (rows) against that of each comparator (columns)."""

    measure: str
    band: int | None
    figures: Sequence[Estimate]
    difference: Bounds
    ratio: Bounds | None
    #: For each criterion, the pairs that are surely past its limit if it is violated, or else seem to be.
    past: dict[CriterionName, Mask]


def find(
    breakdowns: Sequence[Breakdown], settings: AuditSettings, direction: Direction, scale: ScoreScale | None
) -> list[Finding]:
    """Violations first, and those that touch most people first.

    Every criterion that a column violates is in one of that column's findings. An intersection adds only what its
    columns do not say. A column without a violation gives its firmest gap beyond the limit, as inconclusive.
    """
    found: list[Finding] = []
    for breakdown in breakdowns:
        own = _Search(breakdown, settings, direction, scale).findings(found if len(breakdown.by) > 1 else [])
        found += own
    return sorted(
        found, key=lambda each: (each.verdict != "violated", not each.gaps, each.against_residual, -each.people)
    )


class _Search:
    """The findings of one breakdown."""

    def __init__(
        self, breakdown: Breakdown, settings: AuditSettings, direction: Direction, scale: ScoreScale | None
    ) -> None:
        self.breakdown, self.settings, self.direction, self.scale = breakdown, settings, direction, scale
        self.chosen = breakdown.reference if any(column in settings.reference for column in breakdown.by) else None
        self.comparators = self._comparators()

    def _is_residual(self, index: int) -> bool:
        labels = self.breakdown.groups[index].group
        return index != self.chosen and any(
            is_unstated(label) or _RESIDUAL.fullmatch(fold(label or "")) for label in labels
        )

    def _comparators(self) -> list[int]:
        """Whom to compare a group with, best first: the user's reference, then large groups, residual ones last."""
        groups = self.breakdown.groups
        ranked = sorted(
            (index for index, group in enumerate(groups) if group.compared),
            key=lambda at: (
                at != self.chosen,
                groups[at].persons < STEADY_GROUP,
                self._is_residual(at),
                -groups[at].persons,
            ),
        )
        pairs = [found.clearest for found in self.breakdown.criteria.values() if found.clearest]
        telling = {index for pair in pairs for index in (pair.higher, pair.lower)}
        return [index for rank, index in enumerate(ranked) if rank < _MOST_COMPARATORS or index in telling]

    def findings(self, earlier: Sequence[Finding]) -> list[Finding]:
        by, criteria = self.breakdown.by, self.breakdown.criteria
        violated = [name for name, found in criteria.items() if found.verdict == "violated"]
        if not violated:
            return self._unsettled() if len(by) == 1 else []
        compared = list(self._compared([name for name in violated if not criteria[name].equally_off], sure=True))
        told = {name for finding in earlier for name in finding.criteria}
        repeats = {
            (column, label, gap.measure)
            for finding in earlier
            for gap in finding.gaps
            for worse in [finding.group if (gap.difference.value or 0) > 0 else finding.against]
            for column, label in zip(finding.by, worse or (), strict=True)
        }
        found: dict[frozenset[int], Finding] = {}
        affected: set[int] = set()
        for index, place in self._pairs(compared):
            finding = self._finding(compared, index, place, "violated")
            pair = frozenset((index, self.comparators[place]))
            measures = [gap.measure for gap in finding.gaps]
            labels = zip(by, finding.group or (), strict=True)
            is_repeat = index in affected or any((*label, name) in repeats for label, name in product(labels, measures))
            if is_repeat and told.issuperset(finding.criteria):
                continue
            found[pair] = _joined(found[pair], finding) if pair in found else finding
            told.update(finding.criteria)
            affected.add(index)
        rest = tuple(name for name in violated if name not in told)
        return [*found.values(), *([Finding(by, "violated", rest)] if rest else [])]

    def _pairs(self, compared: Sequence[_Compared]) -> list[tuple[int, int]]:
        """For each criterion and group, the best comparator that shows the gap. Earlier measures come first."""
        pairs: dict[tuple[int, int], None] = {}
        for each in compared:
            for past in each.past.values():
                rows = np.flatnonzero(past.any(axis=1)).tolist()
                pairs |= dict.fromkeys(sorted(((row, int(past[row].argmax())) for row in rows), key=lambda at: at[1]))
        # A group's first finding is against the best comparator that shows any gap.
        return sorted(pairs, key=lambda pair: pair[1])

    def _unsettled(self) -> list[Finding]:
        criteria = self.breakdown.criteria
        names = [name for name in criteria if criteria[name].verdict == "inconclusive" and CRITERIA[name].rates]
        compared = list(self._compared(names, sure=False))

        def firmness(pair: tuple[int, int]) -> float:
            past = (each for each in compared if any(found[pair] for found in each.past.values()))
            return max(float(each.difference.low[pair]) for each in past)

        pairs = self._pairs(compared)
        return [self._finding(compared, *max(pairs, key=firmness), "inconclusive")] if pairs else []

    def _finding(
        self, compared: Sequence[_Compared], index: int, place: int, verdict: Literal["violated", "inconclusive"]
    ) -> Finding:
        other, gaps = self.comparators[place], dict[str, Gap]()
        for each in compared:
            names = tuple(name for name, past in each.past.items() if past[index, place])
            own, apart = each.figures[index], Estimate.of(each.difference.take((index, place)))
            # Of several score bands, the firmest speaks.
            if not names or (each.measure in gaps and (gaps[each.measure].difference.low or 0) >= (apart.low or 0)):
                continue
            counted = isinstance(own, Rate) and each.band is None
            people = round((apart.value or 0) * own.total) if isinstance(own, Rate) and counted else None
            relative = each.ratio and Estimate.of(each.ratio.take((index, place)))
            gaps[each.measure] = Gap(each.measure, each.band, own, each.figures[other], apart, relative, people, names)
        groups, named = self.breakdown.groups, {name for gap in gaps.values() for name in gap.criteria}
        return Finding(
            self.breakdown.by,
            verdict,
            tuple(name for name in self.breakdown.criteria if name in named),
            groups[index].group,
            groups[other].group,
            tuple(gaps.values()),
            self._is_residual(other),
        )

    def _compared(self, names: Sequence[CriterionName], *, sure: bool) -> Iterator[_Compared]:
        measures: dict[str, list[CriterionName]] = {}
        for name in names:
            for measure in CRITERIA[name].compared(self.direction) or [CRITERIA[name].figure or ""]:
                measures.setdefault("selection" if measure == "favourable" else measure, []).append(name)
        # Mistakes that harm people come before those that help them.
        order = ("selection", *(("tpr", "fpr") if self.direction == "approve" else ("fpr", "tpr")))
        groups = self.breakdown.groups
        for measure in sorted(measures, key=lambda name: order.index(name) if name in order else len(order)):
            points = (point for group in groups if group.scores for point in group.scores.calibration)
            bands: Sequence[int | None] = sorted({point.band for point in points}) if measure == _BY_BAND else [None]
            for band in bands if self.comparators else ():
                figures = [_figure(group, measure, band) if group.compared else Estimate() for group in groups]
                yield self._against_comparators(measure, band, figures, measures[measure], len(bands), sure=sure)

    def _against_comparators(
        self,
        measure: str,
        band: int | None,
        figures: Sequence[Estimate],
        names: Sequence[CriterionName],
        parts: int,
        *,
        sure: bool,
    ) -> _Compared:
        known = sum(figure.value is not None for figure in figures)
        bounds = self._for_all_pairs(figures, max(known * (known - 1) // 2, 1) * parts)
        if self._higher_is_worse(measure):
            # For a rate this is the share who fare well, whose ratio four-fifths needs.
            bounds = Bounds(1 - bounds.value, 1 - bounds.high, 1 - bounds.low)
        own, others = bounds.take((slice(None), None)), bounds.take(np.array([self.comparators]))
        apart, relative = difference(others, own), ratio(own, others) if measure == "selection" else None
        size = (apart.low if sure else apart.value) / (self.scale.width if self.scale and measure in _MEANS else 1)
        if band is not None:
            size = size - self._owed_to_scores(band)
        past = {}
        for name in names:
            criterion = self.breakdown.criteria[name]
            if relative and (criterion.is_ratio or criterion.follows_four_fifths):
                past[name] = (relative.high if sure else relative.value) < self.settings.ratio_limit - _DUST
            else:
                past[name] = size > self.settings.tolerance + _DUST
        return _Compared(measure, band, figures, apart, relative, past)

    def _owed_to_scores(self, band: int) -> Floats:
        """How much of each gap in a band could come from one group's higher scores within it."""
        assert self.scale
        points = [_point(group, band) for group in self.breakdown.groups]
        means = np.array([point.mean_score if point else np.nan for point in points]) / (self.scale.width or 1)
        return np.asarray(np.abs(means[:, None] - means[self.comparators]))

    def _higher_is_worse(self, measure: str) -> bool:
        flags = self.direction == "flag"
        if measure in _MEANS:
            return flags != bool(self.scale and self.scale.falling)
        # At the same score, more of a group earning the favourable decision means that the score underrates them.
        return flags if measure in _POSITIVE else not flags if measure in ("fnr", _BY_BAND) else False

    def _for_all_pairs(self, figures: Sequence[Estimate], claims: int) -> Bounds:
        """Each figure's interval, widened as a verdict's is. A missing figure is NaN, and so is never past a limit."""
        value, low, high = np.array([(each.value, each.low, each.high) for each in figures], dtype=float).T
        if self.settings.exact:
            return Bounds(value, value, value)
        alpha = self.settings.alpha
        if not any(isinstance(figure, Rate) for figure in figures):
            wider = critical_z(alpha / claims) / critical_z(alpha)
            return Bounds(value, value - wider * (value - low), value + wider * (high - value))
        missing = np.isnan(value)
        size = _wilson_size(value, np.asarray(np.where(value > 0.5, low, high), dtype=float), alpha)
        exact = clopper_pearson(np.nan_to_num(value), np.where(missing, 1, size), alpha / claims)
        return Bounds(*(np.where(missing, np.nan, column) for column in exact))


def _wilson_size(rate: Floats, end: Floats, alpha: float) -> Floats:
    """The effective size that gave a Wilson interval this end. It carries any weights and repeated rows with it."""
    return np.asarray(critical_z(alpha) ** 2 * end * (1 - end) / (rate - end) ** 2)


def _figure(group: GroupResult, measure: str, band: int | None) -> Estimate:
    if measure in _MEANS:
        found: Estimate = getattr(group.scores, measure, Estimate())
        return found
    if measure == _BY_BAND:
        return point.outcome_rate if (point := _point(group, band)) else Estimate()
    return next(rate for name, rate in group.rates.items() if name == measure)


def _point(group: GroupResult, band: int | None) -> CalibrationPoint | None:
    return next((point for point in (group.scores.calibration if group.scores else ()) if point.band == band), None)


def _joined(first: Finding, second: Finding) -> Finding:
    """One finding for two groups that each fare worse in some way. It is about the one with more at stake."""
    first, second = sorted((first, second), key=lambda each: (not _on_decisions(each), -each.people))
    measures = {gap.measure for gap in first.gaps}
    turned = [_turned(gap) for gap in second.gaps if gap.measure not in measures]
    return replace(first, gaps=(*first.gaps, *turned), criteria=tuple(dict.fromkeys(first.criteria + second.criteria)))


def _on_decisions(finding: Finding) -> bool:
    return finding.gaps[0].measure in _POSITIVE


def _turned(gap: Gap) -> Gap:
    """A gap from the other group's side, where it is an advantage."""
    value, low, high = (-(end or 0) for end in (gap.difference.value, gap.difference.high, gap.difference.low))
    return replace(gap, own=gap.other, other=gap.own, difference=Estimate(value, low, high), ratio=None, people=None)
