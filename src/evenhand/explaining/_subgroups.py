"""Hidden subgroups: found on one half of the rows, and confirmed on the other."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from evenhand.auditing import AuditSettings, Estimate, Rate, Tally, rate_kinds, refuse_one_decision, shares, slot_of
from evenhand.errors import InputError
from evenhand.explaining._columns import as_numbers, feature_columns
from evenhand.explaining._conditions import Condition, Cut, word_cuts
from evenhand.explaining._identifiers import identifier_columns
from evenhand.explaining._options import MOST_CONDITIONS, SUBGROUPS
from evenhand.explaining._people import People, Source
from evenhand.explaining._subgroup_search import members, propose
from evenhand.explaining._words import is_free_text
from evenhand.i18n import msg
from evenhand.options import TABLE, ByColumn, Column, Columns, Names, YesNoColumn, several, takes
from evenhand.result import Result, as_json
from evenhand.stats import Indices, Mask, clopper_pearson, difference, mantel_haenszel, wilson
from evenhand.tables import Category, CountSpec, Direction, Numeric, Progress, Rows, renumber

SearchedRate = Literal["selection", "tpr", "fpr", "fnr", "ppv", "npv", "accuracy"]

_MOST_PROPOSED = 10
_FEW_VALUES = 20
#: Two subgroups are near-duplicates if they share more than this part of their joint members.
_OVERLAP = 0.5


@dataclass(frozen=True)
class Subgroup:
    """The people who meet every condition. Rates come from the confirming half alone, so are not inflated."""

    conditions: tuple[Condition, ...]
    #: Among all who were examined.
    people: int
    rate: Rate
    others: Rate
    #: How much worse the rate is than everyone else's. The interval holds for all that were proposed at once.
    gap: Estimate


@dataclass(frozen=True, repr=False)
class Subgroups(Result):
    """The confirmed subgroups, worst first."""

    view = "subgroups"

    subgroups: tuple[Subgroup, ...]
    rate: SearchedRate
    direction: Direction
    higher_is_worse: bool
    overall: Rate
    #: The columns that were searched, and how many subgroups the search put forward.
    columns: tuple[str, ...]
    proposed: int
    #: Columns that alone settle every decision, as the score behind it does. They would hide all else, so are left out.
    settling: tuple[str, ...]
    depth: int
    #: The people in the confirming half.
    held_out: int
    #: About the least gap that would have been confirmed four times in five, for a subgroup of one in twenty.
    detectable: float | None
    settings: AuditSettings
    source: Source

    def to_records(self) -> list[dict[str, Any]]:
        return [
            {
                "conditions": [condition.to_dict() for condition in found.conditions],
                "n": found.people,
                "rate": found.rate.value,
                "others": found.others.value,
                "gap": found.gap.value,
                "low": found.gap.low,
                "high": found.gap.high,
            }
            for found in self.subgroups
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.subgroups/1",
            "rate": self.rate,
            "direction": self.direction,
            "worse": "higher" if self.higher_is_worse else "lower",
            "columns": list(self.columns),
            "settling": list(self.settling),
            "depth": self.depth,
            "tolerance": self.settings.tolerance,
            "confidence": self.settings.confidence,
            "min_group": self.settings.min_group,
            **self.source.to_dict(),
            "held_out": self.held_out,
            "overall": self.overall.to_dict(),
            "proposed": self.proposed,
            "detectable": self.detectable,
            "subgroups": [
                as_json(found, people="n") | {"conditions": [condition.to_dict() for condition in found.conditions]}
                for found in self.subgroups
            ],
        }


@takes(SUBGROUPS)
def subgroups(
    data: Any = None,
    *,
    rate: SearchedRate = "selection",
    ignore: Names = (),
    id: str | None = None,
    depth: int = MOST_CONDITIONS,
    min_group: int = 30,
    tolerance: float = 0.0,
    confidence: float = 0.95,
    sample: int = 200_000,
    seed: int = 0,
    progress: Progress | None = None,
    groups: Columns | None = None,
    approved: YesNoColumn | None = None,
    flagged: YesNoColumn | None = None,
    score: Column | None = None,
    approve_at: float | None = None,
    flag_at: float | None = None,
    approve_below: float | None = None,
    flag_below: float | None = None,
    outcome: YesNoColumn | None = None,
    count: Column | None = None,
    weight: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    real_outcomes: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Subgroups:
    """Search conjunctions of up to ``depth`` conditions for the people who fare worst on a rate.

    The decision and outcome are named as for `evenhand.audit`. ``groups`` are the columns to search, by default
    all others. A random half of the rows proposes subgroups. One is reported only if, on the other half, its exact
    interval shows it worse than everyone else by more than ``tolerance``, with Bonferroni's correction over the
    proposals. So where nobody is worse off, the chance of any finding is at most half of 1 − ``confidence``,
    however many rules were tried. Rows must be separate people; ``id`` makes them so. In free text, a
    condition can be that a word is there, or is not.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of columns. Leave it out if every column is given as an array.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    Subgroups
        The subgroups that were confirmed, worst first.

    Examples
    --------
    >>> table = {"shift": ["night", "day", "day", "day"] * 100, "kept": [0, 1, 1, 1] * 100}
    >>> [found.people for found in subgroups(table, approved="kept", groups="shift").subgroups]
    [100]
    """
    options = TABLE.without("id").among(locals())
    settings = AuditSettings(tolerance=tolerance, confidence=confidence, min_group=min_group)
    spec = CountSpec.from_options(**options)
    spec.require_decision()
    if rate != "selection" and spec.outcome is None:
        raise InputError(msg("The rate {name:q} needs to know what happened. Add --outcome.", name=rate), "outcome")
    wanted: dict[str, Any] = {"features": spec.groups or "all", "texts": several(id)}
    with People.open(data, replace(spec, groups=()), sample=sample, seed=seed, progress=progress, **wanted) as people:
        # The reader takes the named columns for groups, and so misses a person whose rows differ in one of them.
        if id is None and spec.groups:
            people.refuse_repeats(but=spec.groups)
    if rate != "ppv":
        refuse_one_decision(people.rows)
    people.read_labels_as_numbers(ignore)
    if id is not None:
        people.keep_one_row_each(people.rows.texts[id])
    settling = [] if spec.groups else _settling(people.rows, ignore)
    counted, among = _rate_of_rows(people.rows, rate)
    people.keep(among, msg("not part of this rate"))
    counted = counted[among]
    if len(counted) < 4 * min_group:
        raise InputError(
            msg(
                "People who count toward this rate: {n}. A search needs {least}. Lower --min-group, or use more rows.",
                n=len(counted),
                least=4 * min_group,
            ),
            "min_group",
        )
    searched = _searchable(people, [*several(ignore), *settling], named=bool(spec.groups))

    # More of the positive decision is worse if it is a flag; more right answers are always better.
    higher_is_worse = {"selection": spec.flags, "tpr": spec.flags, "fpr": spec.flags, "fnr": not spec.flags}.get(
        rate, False
    )
    harmed = counted == higher_is_worse
    search, held_out = people.halves(harmed)
    cuts = [Cut(column, search) for column in searched if not _is_all_prose(column)]
    cuts += [cut for column in searched for cut in word_cuts(column, harmed, search)]
    cuts = cuts or [Cut(searched[0], search)]
    rules = propose(
        [cut.on(search) for cut in cuts], harmed[search], depth=depth, smallest=min_group, most=_MOST_PROPOSED
    )
    insides = [members(rule, [cut.binned for cut in cuts]) for rule in rules]
    gaps = _confirm([inside[held_out] for inside in insides], harmed[held_out], settings)

    def rate_of(rows: Indices) -> Rate:
        value, low, high = map(float, wilson(counted[rows].mean(), len(rows), settings.alpha))
        return Rate(value, low, high, count=int(counted[rows].sum()), total=len(rows))

    found = [
        Subgroup(
            conditions=tuple(cuts[span.column].condition(span) for span in rules[index]),
            people=int(insides[index].sum()),
            rate=rate_of(held_out[insides[index][held_out]]),
            others=rate_of(held_out[~insides[index][held_out]]),
            gap=gap,
        )
        for index, gap in gaps.items()
    ]
    found.sort(key=lambda subgroup: subgroup.rate.value or 0, reverse=higher_is_worse)
    return Subgroups(
        subgroups=tuple(found),
        rate=rate,
        direction=people.rows.direction,
        higher_is_worse=higher_is_worse,
        overall=rate_of(np.arange(len(counted))),
        columns=tuple(column.column for column in searched),
        settling=tuple(settling),
        proposed=len(rules),
        depth=depth,
        held_out=len(held_out),
        detectable=_detectable(float(harmed.mean()), len(held_out), settings),
        settings=settings,
        source=people.source(),
    )


def _rate_of_rows(rows: Rows, rate: SearchedRate) -> tuple[Mask, Mask]:
    """Which rows a rate counts, and which it is a share of, by the audit's own definitions."""
    assert rows.decision is not None
    slot = slot_of(rows.decision, rows.outcome)
    everybody = Tally.of_rows(((),), np.zeros_like(slot), slot, np.ones(len(slot)), rows.direction)
    if shares(everybody, rate).reasons == ["outcomes_follow_decision"]:
        raise InputError(
            msg("Outcomes are known for only one of the two decisions, so {name:q} cannot be known.", name=rate), "rate"
        )
    counted, among = rate_kinds(rate, rows.direction)
    return counted.slots[slot], among.slots[slot]


def _searchable(people: People, ignore: Names, named: bool) -> list[Category | Numeric]:
    identifiers = [] if named else identifier_columns(people.rows, ignore)
    texts = {column.column for column in people.rows.features.values() if is_free_text(column)}
    identifiers = [name for name in identifiers if name not in texts]
    if identifiers:
        people.notes.append(msg("Not searched, since they only tell rows apart: {names:q}.", names=identifiers))
    return feature_columns(people.rows, [*several(ignore), *identifiers])


def _settling(rows: Rows, ignore: Names) -> list[str]:
    """The columns that give every decision by one cut or by a few values, unless nothing else is left to search."""
    assert rows.decision is not None
    positive = rows.decision == 1

    def settles(column: Category | Numeric) -> bool:
        values = as_numbers(column)
        yes, no = np.unique(values[positive]), np.unique(values[~positive])
        if len(yes) + len(no) <= _FEW_VALUES:
            # An empty cell is a value here: a start date may be filled in only for those who were hired.
            return not len(np.intersect1d(np.nan_to_num(yes, nan=np.inf), np.nan_to_num(no, nan=np.inf)))
        if any(np.isnan(one).all() and not np.isnan(other).any() for one, other in ((yes, no), (no, yes))):
            return True
        return not isinstance(column, Category) and bool(yes.min() > no.max() or no.min() > yes.max())

    if positive.all() or not positive.any():
        return []
    columns = feature_columns(rows, ignore)
    found = [column.column for column in columns if settles(column)]
    identifiers = identifier_columns(rows, ignore) if found else []
    others = {column.column for column in columns} - {*found, *identifiers}
    return [name for name in found if name not in identifiers] if others else []


def _is_all_prose(column: Category | Numeric) -> bool:
    """Free text that seldom repeats is searched by its words alone."""
    return isinstance(column, Category) and 2 * len(column.labels) > len(column.codes) and is_free_text(column)


def _confirm(insides: Sequence[Mask], harmed: Mask, settings: AuditSettings) -> dict[int, Estimate]:
    """The gaps of the proposals that the held-out rows bear out, by index."""
    alpha = settings.alpha / max(len(insides), 1)
    confirmed: dict[int, Estimate] = {}
    cells = np.zeros(len(harmed), dtype=np.intp)
    for index, inside in enumerate(insides):
        if inside.all() or not inside.any():
            continue
        own, rest = (clopper_pearson(harmed[side].mean(), side.sum(), alpha) for side in (inside, ~inside))
        value, low, high = map(float, difference(own, rest))
        if low <= settings.tolerance:
            continue
        if any((inside & insides[other]).sum() > _OVERLAP * (inside | insides[other]).sum() for other in confirmed):
            continue
        if confirmed and not _adds_something(inside, harmed, cells, alpha):
            continue
        confirmed[index] = Estimate(value, low, high)
        cells, _ = renumber(2 * cells + inside)
    return confirmed


def _adds_something(inside: Mask, harmed: Mask, cells: Indices, alpha: float) -> bool:
    """Whether a subgroup is still worse off among people who are in just the same earlier subgroups."""
    sums = (np.bincount(cells, rows).astype(float) for rows in (inside & harmed, inside, ~inside & harmed, ~inside))
    hits, size, other_hits, other_size = sums
    within = mantel_haenszel(hits, size, other_hits, other_size, alpha)
    return within.p is not None and within.p < alpha and (within.gap or 0) > 0


def _detectable(harm: float, held_out: int, settings: AuditSettings) -> float | None:
    """The gap at which the limits of a subgroup of one in twenty and of everyone else come clear of each other."""
    rates = np.linspace(harm, 1, 1001)
    low = difference(
        clopper_pearson(rates, held_out / 20, settings.alpha / _MOST_PROPOSED),
        clopper_pearson(harm, held_out * 19 / 20, settings.alpha / _MOST_PROPOSED),
    ).low
    # 0.84 standard errors to spare give four chances in five.
    clear = low - 0.84 * np.sqrt(rates * (1 - rates) * 20 / held_out) > settings.tolerance
    return float(rates[clear.argmax()] - harm) if clear.any() else None
