"""Whether a score means the same in every group, by a second measure of what was really meant."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from evenhand.auditing import MIN_SHOWN, Estimate, Group, by_column
from evenhand.errors import InputError
from evenhand.explaining._adjusted_gap import AdjustedGap, adjusted_gap, goes_both_ways, score_bands
from evenhand.explaining._columns import not_numbers
from evenhand.explaining._options import LABELS
from evenhand.explaining._other_target import OtherTarget, other_target
from evenhand.explaining._people import People, Source
from evenhand.i18n import msg
from evenhand.options import TABLE, ByColumn, Names, named_values, several, takes
from evenhand.result import Result, as_json
from evenhand.stats import Floats, Indices, paired_mean, wilson
from evenhand.tables import (
    TRUTH,
    UNKNOWN,
    CountSpec,
    Numeric,
    Progress,
    Rows,
    YesNo,
    find_column,
    find_label,
    fold_value,
    is_number,
    may_be_code,
    settled,
    stray_doubt,
    stray_score,
    ticked,
)

#: How a group compares with the reference at equal score.
Difference = Literal["higher", "lower", "both_ways", "unclear", "undefined"]

_MOST_GROUPS = 100
_SHOWN_BANDS, _FULL_BAND = 10, 20


@dataclass(frozen=True)
class BandMean:
    """A group's people in one band of scores."""

    band: int
    people: int
    score: float
    mean: Estimate


@dataclass(frozen=True)
class GroupMeasure:
    group: Group
    people: int
    #: None for the reference, and for a group with too few people at the reference's scores.
    gap: AdjustedGap | None
    bands: tuple[BandMean, ...]
    #: Whether clear gaps of opposite sign, at different scores, cancel in ``gap``.
    cancels: bool = False

    @property
    def difference(self) -> Difference:
        if self.gap is None:
            return "undefined"
        if self.cancels:
            return "both_ways"
        return "higher" if self.gap.low > 0 else "lower" if self.gap.high < 0 else "unclear"


@dataclass(frozen=True)
class Compared:
    """One column, compared between groups at equal score."""

    column: str
    #: Whether its values are all 0 or 1, so that its means are shares.
    is_share: bool
    groups: tuple[GroupMeasure, ...]


@dataclass(frozen=True, repr=False)
class LabelCheck(Result):
    """Each group against the reference on the measure, and on the label if one was named."""

    view = "labels"

    by: tuple[str, ...]
    score: str
    #: An index into each comparison's groups.
    reference: int
    measure: Compared
    label: Compared | None
    #: Who the score selects, and who the measure would, for each of the comparison's groups.
    selection: OtherTarget
    #: The lowest and highest score of each band.
    bands: tuple[tuple[float, float], ...]
    confidence: float
    source: Source

    def to_records(self) -> list[dict[str, Any]]:
        return [
            dict(zip(self.by, one.group, strict=True))
            | {"compared": found.column, "n": one.people, "difference": one.difference}
            | {
                key: one.gap and getattr(one.gap, name)
                for key, name in (("gap", "value"), ("low", "low"), ("high", "high"))
            }
            for found in (self.measure, self.label)
            if found
            for one in found.groups
        ]

    def to_dict(self) -> dict[str, Any]:
        def compared(found: Compared) -> dict[str, Any]:
            groups = [
                {
                    "group": list(group.group),
                    "n": group.people,
                    "difference": group.difference,
                    "gap": as_json(group.gap),
                    "bands": as_json(group.bands),
                }
                for group in found.groups
            ]
            return {"column": found.column, "groups": groups}

        return {
            "format": "evenhand.labels/1",
            "by": list(self.by),
            "score": self.score,
            "reference": list(self.measure.groups[self.reference].group),
            "confidence": self.confidence,
            **self.source.to_dict(),
            "bands": [{"low": low, "high": high} for low, high in self.bands],
            "measure": compared(self.measure),
            "label": self.label and compared(self.label),
            "selection": {
                "top_share": self.selection.top_share,
                "lowest_first": self.selection.lowest_first,
                "groups": [
                    {
                        "group": list(group.group),
                        "by_score": {"rate": one.rates[0], "share": one.shares[0]},
                        "by_measure": {"rate": one.rates[1], "share": one.shares[1]},
                        "change": one.change.to_dict(),
                    }
                    for group, one in zip(self.measure.groups, self.selection.groups, strict=True)
                ],
            },
        }


@takes(LABELS)
def labels(
    data: Any = None,
    *,
    groups: Names,
    score: str,
    measure: str,
    label: str | None = None,
    top_share: float = 0.1,
    reference: ByColumn | None = None,
    negative: Names | None = None,
    id: str | None = None,
    count: str | None = None,
    insist: bool = False,
    confidence: float = 0.95,
    sample: int = 1_000_000,
    seed: int = 0,
    progress: Progress | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> LabelCheck:
    """Compare groups on a second measure among people with equal scores, after Obermeyer et al. (2019).

    A score that was trained on a ``label`` (cost) can be even-handed on it, and still mean more of what was really
    meant (the ``measure``, illness) in one group. Each is a column of numbers or of yes and no, or ``COL=VALUE``.
    ``reference`` is ``COL=VALUE``, by default the largest group. The intervals hold for all groups at once.
    It also gives who is among the ``top_share`` by the score, and who would be by the measure.

    Parameters
    ----------
    data
        A path, several paths, a frame or a mapping of columns. Leave it out if every column is given as an array.
    progress
        Called with the share of the reading that is done.

    Returns
    -------
    LabelCheck
        Each group's gap on the measure, and on the label, at equal scores.

    Examples
    --------
    >>> table = {"race": ["B", "W"] * 50, "risk": [n // 10 for n in range(100)]}
    >>> table["illness"] = [n // 10 + n % 5 + 2 * (n % 2 == 0) for n in range(100)]
    >>> check = labels(table, groups="race", score="risk", measure="illness", reference="race=W")
    >>> round(check.measure.groups[0].gap.value, 6)
    2.0
    """
    spec = CountSpec.from_options(**TABLE.without("id").among(locals()))
    alpha = 1 - confidence
    asked = [measure] if label is None else [measure, label]
    wanted: dict[str, Any] = {
        "features": [text for text in asked if "=" not in text and not spec.negatives_of(text)],
        "yes_no": [text for text in asked if "=" in text or spec.negatives_of(text)],
        "texts": several(id),
    }
    people = People.read(data, spec, sample=sample, seed=seed, progress=progress, **wanted)
    if id is not None:
        people.keep_one_row_each(people.rows.texts[id])
    for text in asked:
        values, name = _values(people, text), _name(people.rows, text)
        people.notes += settled(_doubts(values, name), insist=insist)
        people.keep(~np.isnan(values), msg("no value for {column:q}", column=name))
    codes, found = people.known_groups()
    if not 2 <= len(found) <= _MOST_GROUPS:
        raise InputError(
            msg("This check compares 2 to {most} groups, and the rows hold {n}.", most=_MOST_GROUPS, n=len(found)),
            "groups",
        )
    rows, scores = people.rows, people.rows.score
    assert scores is not None
    by = tuple(column.column for column in rows.groups)
    base = _reference(reference, by, found, np.bincount(codes))
    band_of = score_bands(scores, int(np.clip(len(scores) // (_FULL_BAND * len(found)), 3, _SHOWN_BANDS)))
    members = [np.flatnonzero(codes == code) for code in range(len(found))]

    def compare(text: str) -> Compared:
        values = _values(people, text)
        is_share = bool(np.isin(values, (0, 1)).all())
        results = []
        for code, own in enumerate(members):
            pair = np.concatenate([own, members[base]])
            level = 1 - alpha / (len(found) - 1)
            both = scores[pair], values[pair], codes[pair] == code, level
            gap = None if code == base else adjusted_gap(*both)
            cancels = gap is not None and gap.low <= 0 <= gap.high and goes_both_ways(*both)
            means = _band_means(band_of[own], scores[own], values[own], is_share, alpha)
            results.append(GroupMeasure(found[code], len(own), gap, means, cancels))
        return Compared(_name(rows, text), is_share, tuple(results))

    return LabelCheck(
        by=by,
        score=_name(rows, score),
        reference=base,
        measure=compare(measure),
        label=None if label is None else compare(label),
        selection=other_target(scores, _values(people, measure), codes, top_share, alpha),
        bands=tuple(
            (float(scores[band_of == at].min()), float(scores[band_of == at].max())) for at in range(band_of.max() + 1)
        ),
        confidence=confidence,
        source=people.source(),
    )


def _values(people: People, text: str) -> Floats:
    """A column's numbers, with 1 and 0 for yes and no."""
    if text in people.rows.yes_no:
        return np.where(people.rows.yes_no[text] == UNKNOWN, np.nan, people.rows.yes_no[text])
    column = people.rows.features[text]
    if isinstance(column, Numeric):
        return column.values
    truths = [TRUTH.get(fold_value(label)) for label in column.labels]
    if None not in truths:
        return np.array([*truths, np.nan], dtype=float)[column.codes]
    if any(map(is_number, column.labels)):
        raise not_numbers(people.rows, column)
    raise InputError(
        msg(
            "The column {column:q} holds neither numbers nor a plain yes or no. Name the values that mean yes, "
            "as in {column}={value}.",
            column=column.column,
            value=column.labels[0][:60],
        ),
        "measure",
    )


def _doubts(values: Floats, name: str) -> Iterator[InputError]:
    """Ticks beside empty cells, and codes such as −999."""
    found, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    if found.tolist() == [1] and np.isnan(values).any():
        yield ticked(YesNo(name.partition("=")[0]), "measure")
    people = dict(zip(found.tolist(), sizes.tolist(), strict=True))
    # Unlike a score, a measure may heap at a real end, such as no days worked.
    if codes := list(filter(may_be_code, stray_score(found, people.__getitem__, len(values)))):
        yield stray_doubt(name, codes, "missing")


def _name(rows: Rows, text: str) -> str:
    [(column, values)] = named_values(text)
    return rows.header[find_column(column, rows.header)] + ("" if values is None else f"={values}")


def _reference(given: ByColumn | None, by: Sequence[str], groups: Sequence[Group], sizes: Indices) -> int:
    """The largest group that has every label that was named."""
    matching = list(range(len(groups)))
    for column, value in by_column(given, "reference"):
        at = find_column(column, by, field="reference")
        choices = list(dict.fromkeys(str(groups[index][at]) for index in matching))
        chosen = choices[find_label(str(value), choices, column=by[at], field="reference")]
        matching = [index for index in matching if groups[index][at] == chosen]
    return max(matching, key=sizes.__getitem__)


def _band_means(bands: Indices, scores: Floats, values: Floats, is_share: bool, alpha: float) -> tuple[BandMean, ...]:
    found = []
    # The mean of fewer people would say too much about each.
    for band in np.flatnonzero(np.bincount(bands) >= MIN_SHOWN.default).tolist():
        inside = values[bands == band]
        mean, size = float(inside.mean()), len(inside)
        _, low, high = map(float, wilson(mean, size, alpha)) if is_share else paired_mean(inside, alpha)
        found.append(BandMean(band, size, float(scores[bands == band].mean()), Estimate(mean, low, high)))
    return tuple(found)
