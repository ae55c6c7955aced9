"""Whether people of unknown group could be hiding a gap."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from evenhand.auditing._comparison import Comparison, Kind, Measure
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Group
from evenhand.stats import Floats, Indices, difference, divide


def hidden_figure(
    comparison: Comparison, groups: Sequence[Group], limit: float, settings: AuditSettings
) -> float | None:
    """The worst figure that placing the unknown could give, among those of them who fare clearly differently.

    None if there are no such people. Those who fare like everybody else give no sign of belonging to one group more
    than another, and placing them at will would leave open every table with a few empty cells.
    """
    unknown = np.flatnonzero([None in group for group in groups])
    figures = []
    for measure, known in comparison.parts:
        present = unknown[measure.base[unknown] > 0]
        if len(present) and len(apart := present[_apart(comparison.kind, measure, present, known, limit, settings)]):
            fits = np.array(
                [[_could_be(groups[one], groups[other]) for one in apart.tolist()] for other in known.tolist()]
            )
            figures.append(_worst(comparison.kind, *_extremes(measure, apart, known, fits)))
    return (min if comparison.kind == "ratio" else max)(figures, default=None)


def _apart(
    kind: Kind, measure: Measure, unknown: Indices, known: Indices, limit: float, settings: AuditSettings
) -> NDArray[np.bool_]:
    """Which unknown groups differ from some known one by more than is allowed, and by more than chance."""
    alpha = settings.alpha / len(unknown) / len(known)
    theirs, others = measure.excess(unknown, alpha).take(np.s_[:, None]), measure.excess(known, alpha)
    gap = difference(theirs, others)
    wide = np.abs(gap.value) > (settings.tolerance if kind == "ratio" else limit)
    if kind == "ratio":
        wide |= np.minimum(theirs.value, others.value) < limit * np.maximum(theirs.value, others.value)
    return np.asarray((wide & ((gap.low > 0) | (gap.high < 0) | settings.exact)).any(axis=1))


def _could_be(unknown: Group, known: Group) -> bool:
    return all(label in (None, other) for label, other in zip(unknown, known, strict=True))


def _extremes(measure: Measure, unknown: Indices, known: Indices, fits: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Each known group's figure if it took every miss that could be its own, and if it took every hit."""
    mass = measure.base if measure.variance is None else measure.size
    own, theirs = measure.value(known) * mass[known], measure.value(unknown) * mass[unknown]
    hits, misses, expected = fits @ theirs, fits @ (mass[unknown] - theirs), measure.expected(known)
    return own / (mass[known] + misses) - expected, (own + hits) / (mass[known] + hits) - expected


def _worst(kind: Kind, lowest: Floats, highest: Floats) -> float:
    if kind == "distance":
        return float(max(highest.max(), -lowest.min()))
    pairs = ~np.eye(len(lowest), dtype=bool)
    if kind == "ratio":
        return float(np.nanmin(divide(lowest[:, None], highest)[pairs], initial=1))
    return float((highest - lowest[:, None])[pairs].max())
