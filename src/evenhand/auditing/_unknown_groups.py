"""Whether people of unknown group could be hiding a gap."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, islice

import numpy as np

from evenhand.auditing._comparison import Comparison, Kind, Measure
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Group
from evenhand.stats import Floats, Indices, Mask, difference, divide
from evenhand.tables import fold

# As `fold` spells them. A bare NA may be Native American, and None a religion.
_UNSTATED = (
    r".*\b(unknown|undisclosed|unspecified)\b.*|unk|missing|#?n/a|<na>|null|nan|[?-]+|(declined?|refused)\b.*"
    r"|.*\b(prefer(s|red)?|cho+se|wish|rather) not\b.*|.*\bnot (wish|want)\b.*|no (answer|response|data)|unanswered"
    r"|.*\bnot (known|given|stated|specified|disclosed?|provided|reported|recorded|available|answer(ed)?|say)\b.*"
    r"|do(n.?t| not) know|bilinmiyor|bilinmeyen|belirtilme(miş|di)|belirtmek istemiyorum|cevap(siz| yok)"
    r"|opt(ed)? out|#[a-z/0]+[!?]|\\n"
)


@lru_cache(maxsize=1 << 15)
def is_unstated(label: str | None) -> bool:
    """Whether a label is missing, or says only that the group is not known, as “Prefer not to say” does."""
    return label is None or bool(re.fullmatch(_UNSTATED, fold(label)))


def is_stated(group: Group) -> bool:
    return not any(map(is_unstated, group))


def lacks_a_second(groups: Sequence[Group], chosen: Mask) -> bool:
    """Whether the chosen are two groups only by counting the unstated, who may all belong to the other."""
    return len(list(islice(filter(is_stated, compress(groups, chosen)), 2))) < min(len(groups), 2)


def hidden_figure(
    comparison: Comparison, groups: Sequence[Group], limit: float, settings: AuditSettings
) -> float | None:
    """The worst figure that placing the unknown could give, among those of them who fare clearly differently.

    None if there are no such people. Those who fare like everybody else give no sign of belonging to one group more
    than another, and placing them at will would leave open every table with a few empty cells.
    """
    unknown = np.flatnonzero([not is_stated(group) for group in groups])
    figures = []
    for measure, compared in comparison.parts if len(unknown) else ():
        present, known = unknown[measure.base[unknown] > 0], np.setdiff1d(compared, unknown)
        if not len(present) or len(known) < (1 if comparison.kind == "distance" else 2):
            continue
        if len(apart := present[_apart(comparison.kind, measure, present, known, limit, settings)]):
            fits = np.array(
                [[could_be(groups[one], groups[other]) for one in apart.tolist()] for other in known.tolist()]
            )
            figures.append(_worst(comparison.kind, *_extremes(measure, apart, known, fits)))
    return (min if comparison.kind == "ratio" else max)(figures, default=None)


def _apart(
    kind: Kind, measure: Measure, unknown: Indices, known: Indices, limit: float, settings: AuditSettings
) -> Mask:
    """Which unknown groups differ from some known one by more than is allowed, and by more than chance."""
    alpha = settings.alpha / len(unknown) / len(known)
    theirs, others = measure.excess(unknown, alpha).take(np.s_[:, None]), measure.excess(known, alpha)
    gap = difference(theirs, others)
    wide = np.abs(gap.value) > (settings.tolerance if kind == "ratio" else limit)
    if kind == "ratio":
        wide |= np.minimum(theirs.value, others.value) < limit * np.maximum(theirs.value, others.value)
    return np.asarray((wide & ((gap.low > 0) | (gap.high < 0) | settings.exact)).any(axis=1))


def could_be(unknown: Group, known: Group) -> bool:
    return all(label == other or is_unstated(label) for label, other in zip(unknown, known, strict=True))


def _extremes(measure: Measure, unknown: Indices, known: Indices, fits: Mask) -> tuple[Floats, Floats]:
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
