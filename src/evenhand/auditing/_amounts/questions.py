"""The criteria of amounts, each put as a question and judged."""

from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from evenhand.auditing._adjusting.linear import Contrasts
from evenhand.auditing._amounts.means import Means
from evenhand.auditing._comparison import Kind, Measure, Part
from evenhand.auditing._judging import SEVERITY, Criterion, Question, answer, unless_alone
from evenhand.auditing._rates import Reason
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Group
from evenhand.auditing._unknown_groups import could_be
from evenhand.stats import Bounds, Floats, Indices, Mask, PairedInterval, difference, widest_gap


@dataclass(frozen=True, eq=False, kw_only=True)
class _Mean(Measure):
    means: Means
    #: For a ratio, a mean on the other side of 0 counts as 0.
    least: float

    def value(self, groups: Indices) -> Floats:
        return self.hits[groups]

    def bounds(self, groups: Indices, alpha: float, growth: float) -> Bounds:
        return Bounds(*(column[groups].clip(self.least) for column in self.means.bounds(alpha, growth)))

    def limits(self, kind: Kind, groups: Indices, alpha: float, growth: float) -> PairedInterval:
        if kind == "ratio":
            return super().limits(kind, groups, alpha, growth)
        # `widest_gap` is for figures that differ by at most 1.
        bounds = self.bounds(groups, alpha, growth)
        width = 2 * float(bounds.high.max() - bounds.low.min()) or 1
        found = widest_gap(Bounds(*(column / width for column in bounds)))
        return found._replace(low=found.low * width, high=found.high * width)


def _mean(part: Part, means: Means, least: float) -> _Mean:
    hits = np.nan_to_num(means.value).clip(least)
    return _Mean(part, hits, (means.weight > 0).astype(float), means.size, means=means, least=least)


@dataclass(frozen=True, eq=False, kw_only=True)
class _Adjusted(Measure):
    """``hits`` are the groups' levels at the same controls. They share the slopes, so each pair has its own error."""

    contrasts: Contrasts
    in_logs: bool

    def value(self, groups: Indices) -> Floats:
        return self.hits[groups]

    def limits(self, kind: Kind, groups: Indices, alpha: float, growth: float) -> PairedInterval:
        _, low, high = self.contrasts.cautious().gaps(alpha, growth).take(np.ix_(groups, groups))
        # Each row's group over each column's.
        low, high = (as_ratio(gap, None if self.in_logs else self.hits[groups].clip(1e-300)) for gap in (low, high))
        pairs = ~np.eye(len(groups), dtype=bool)
        lower, higher = divmod(int(np.where(pairs, high, np.inf).argmin()), len(groups))
        return PairedInterval(float(low[pairs].min().clip(0)), float(high[lower, higher].clip(0, 1)), higher, lower)


def as_ratio(gap: Floats, level: Floats | float | None) -> Floats:
    """A gap in logs, or else one in units from some level."""
    if level is None:
        return np.asarray(np.exp(gap.clip(-700, 700)))
    reach = 1e6 * np.abs(level)
    return np.asarray(1 + gap.clip(-reach, reach) / level)


@dataclass(frozen=True, eq=False)
class Judge:
    groups: tuple[Group, ...]
    persons: Floats
    settings: AuditSettings

    @property
    def compared(self) -> Mask:
        return np.asarray([None not in group for group in self.groups] & (self.persons >= self.settings.min_group))

    @property
    def _lowest_ratio(self) -> Fraction:
        return 1 - self.settings.exact_tolerance

    def _answer(
        self, kind: Kind, measure: Measure, limit: Fraction, lacks: Reason, settings: AuditSettings | None = None
    ) -> Criterion:
        if self.compared.sum() < 2:
            return Criterion("undefined", reason="one_group", is_ratio=kind == "ratio")
        if kind == "ratio" and measure.base[self.compared].all() and not measure.hits[self.compared].any():
            return Criterion("undefined", reason="all_zero", is_ratio=True)
        question = Question(kind, [measure], [None if there else lacks for there in measure.base.tolist()])
        if kind == "ratio" and not measure.hits[self.compared].any():
            question = replace(question, measures=[replace(measure, base=measure.base * 0)])
        found = answer(question, self.compared, limit, settings or self.settings, self.persons)
        return unless_alone(found, self.groups, self.compared)

    def sign(self, means: Means) -> float:
        """−1 where every mean is below 0, as with debts, which are then compared by their size."""
        return -1.0 if not (means.value[self.compared] > 0).any() else 1.0

    def mean_parity(self, means: Means) -> Criterion:
        means = means.scaled(self.sign(means))
        found = self._answer("ratio", _mean("mean", means, 0), self._lowest_ratio, "no_people")
        hidden = self._with_the_unknown(means) if found.observed else None
        if hidden is not None and hidden < self._lowest_ratio:
            return replace(found.reaching(hidden), reason="unknown_group")
        return found

    def _with_the_unknown(self, means: Means) -> float | None:
        """The lowest ratio if people of unknown group who fare clearly differently were all of one group."""
        known, ratios = np.flatnonzero(self.compared & (means.weight > 0)), []
        unknown = [at for at, group in enumerate(self.groups) if None in group and means.weight[at]]
        bounds = means.bounds(self.settings.alpha / max(len(unknown) * len(known), 1))
        value, weight = means.value[known], means.weight[known]
        for at in unknown:
            gap = difference(bounds.take(known), bounds.take(at))
            wide = np.abs(gap.value) > self.settings.tolerance * np.maximum(value, means.value[at])
            fits = [could_be(self.groups[at], self.groups[each]) for each in known]
            if any(fits) and (wide & ((gap.low > 0) | (gap.high < 0) | self.settings.exact)).any():
                joined = ((value * weight + means.value[at] * means.weight[at]) / (weight + means.weight[at]))[fits]
                ratios += [joined.min() / value.max(), value.min() / max(joined.max(), value.min(), 1e-300)]
        return max(float(min(ratios)), 0) if ratios else None

    def adjusted_parity(self, contrasts: Contrasts, usable: Mask, level: float | None) -> Criterion:
        """``level`` is the reference's mean where the contrasts are in units, and None where they are in logs."""
        if level is not None and (level + contrasts.value[usable]).max() <= 0:
            level, contrasts = -level, replace(contrasts, value=-contrasts.value)
        levels = as_ratio(contrasts.value, None) if level is None else (level + contrasts.value).clip(0)
        rest = np.zeros(len(self.groups) - len(levels))
        hits, base = np.append(levels * usable, rest), np.append(usable, rest).astype(float)
        measure = _Adjusted("adjusted", hits, base, self.persons, contrasts=contrasts, in_logs=level is None)
        return self._answer("ratio", measure, self._lowest_ratio, "no_overlap")

    def error_parity(self, errors: Means, absolute: Means, typical: float) -> Criterion:
        """The worse of two: the gap in bias as a share of the mean actual amount, and the ratio of absolute errors."""
        # Either could accuse, so they share the risk of that.
        halved = replace(self.settings, confidence=min(1 - self.settings.alpha / 2, 0.999999))
        bias = _mean("mean_error", errors.scaled(1 / (typical or 1)), -np.inf)
        found = [self._answer("gap", bias, halved.exact_tolerance, "no_known_outcomes", halved)]
        # Errors that are all far within the tolerance harm nobody, whatever their ratio.
        if (absolute.value[self.compared] > 0.1 * self.settings.tolerance * typical).any():
            size = _mean("mean_absolute_error", absolute, 0)
            found.append(self._answer("ratio", size, halved.limit(is_ratio=True), "no_known_outcomes", halved))
        return min(found, key=lambda each: (SEVERITY.index(each.verdict), each.observed is not False))
