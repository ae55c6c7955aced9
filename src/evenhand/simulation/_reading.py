"""From a table of people to a population."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from evenhand import tables
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import READING, Number, several, takes
from evenhand.simulation._options import POPULATION
from evenhand.simulation._population import Exact, Population
from evenhand.simulation._settings import number
from evenhand.stats import Floats

MOST_ROWS = 1_000_000
MOST_GROUPS = 200
MOST_FEATURES = 50


@takes(POPULATION)
def read_population(
    data: Any,
    *,
    groups: str | Sequence[str] | None = None,
    score: str | None = None,
    features: Mapping[str, Number] | None = None,
    outcome: str | Mapping[str, Any] | None = None,
    qualified_at: Number | None = None,
    quality: str | None = None,
    count: str | None = None,
    bands: Any = None,
    where: Any = None,
    missing: Any = None,
    negative: Any = None,
    real_outcomes: bool = False,
    insist: bool = False,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Population:
    """Read people's groups, scores before gaming, and whether they are truly qualified, from a path or a frame.

    A row with an empty cell in a column that is used is left out, and counted.

    Parameters
    ----------
    data
        A path or a frame.
    features
        The weight of each column in a linear score, in place of ``score``.

    Returns
    -------
    Population
        For `simulate_strategic`, so that a table is read once for many runs.

    Examples
    --------
    >>> read_population({"sex": ["F", "M"], "s": [0.4, 0.7]}, groups="sex", score="s", qualified_at=0.5).qualified
    [False, True]
    """
    reading = READING.among(locals())
    _check_roles(groups, score, features, outcome, qualified_at)
    weights = {name: number(weight, "feature", least=None) for name, weight in (features or {}).items()}
    bar = number(qualified_at or 0, "qualified_at", least=None)
    spec = tables.CountSpec.from_options(
        groups=groups or (),
        score=score,
        outcome=outcome,
        count=count,
        bands=bands,
        where=where,
        missing=missing,
        negative=negative,
        real_outcomes=real_outcomes,
        insist=insist,
        **reading,
    )
    # A simulation has no intervals for repeated rows to narrow.
    spec = replace(spec, independent=False)
    read = tables.read_rows(data, spec, numbers=[*weights, *([quality] if quality else [])])
    rows, left_out = _complete(read)
    present, codes = np.unique(rows.groups[0].codes, return_inverse=True)
    if len(rows) > MOST_ROWS or len(present) > MOST_GROUPS:
        raise InputError(
            msg(
                "The simulation takes at most {rows} rows and {groups} groups. Narrow the table with --where.",
                rows=MOST_ROWS,
                groups=MOST_GROUPS,
            )
        )
    terms = {name: _exact(rows.numbers[name].values) for name in weights}
    scores = Exact.weighted_sum(list(terms.values()), weights.values()) if rows.score is None else _exact(rows.score)
    if quality:
        truth = _exact(rows.numbers[quality].values)
    else:
        truth = scores if rows.outcome is None else Exact(rows.outcome.tolist(), 1)
    return Population(
        groups=tuple(rows.groups[0].labels[code] for code in present),
        group=codes.tolist(),
        people=rows.people.tolist(),
        score=scores,
        qualified=truth.at_least(bar) if rows.outcome is None else (rows.outcome == 1).tolist(),
        quality=truth.floats(),
        features=terms,
        weights=weights,
        sources=rows.sources,
        left_out=left_out,
        notes=rows.notes,
    )


def _check_roles(
    groups: object, score: object, feature: Mapping[str, Any] | None, outcome: object, bar: object
) -> None:
    if len(several(groups)) != 1:
        raise InputError(msg("Name one column of groups to compare, as in --group sex."), field="groups")
    if bool(score) == bool(feature):
        raise InputError(
            msg("Give either --score COL, or --feature COL=WEIGHT for each term of a linear score."), field="score"
        )
    if (outcome is None) == (bar is None):
        raise InputError(
            msg("Say who is truly qualified, with either --outcome COL or --qualified-at NUMBER."), field="outcome"
        )
    if feature and (len(feature) > MOST_FEATURES or not all(feature)):
        raise InputError(
            msg("--feature takes COL=WEIGHT, for at most {most} columns.", most=MOST_FEATURES), field="feature"
        )


def _complete(rows: tables.Rows) -> tuple[tables.Rows, int]:
    """The rows that have somebody in them and no gap, and how many people the gaps cost."""
    people = rows.people
    gap = rows.groups[0].codes == tables.UNKNOWN
    if rows.outcome is not None:
        gap |= rows.outcome == tables.UNKNOWN
    for column in rows.numbers.values():
        gap |= np.isnan(column.values)
    if not people[~gap].any():
        raise InputError(msg("Every row has an empty cell in a column that the simulation needs. Check the columns."))
    earlier = sum(entry.people for entry in rows.account.left_out if entry.reason != "filtered")
    return rows.take(~gap & (people > 0)), earlier + int(people[gap].sum())


def _exact(values: Floats) -> Exact:
    """Each float as the shortest decimal that gives it, which is what was written if that had up to 15 digits."""
    distinct, index = np.unique(values, return_inverse=True)
    exact = Exact.of([Fraction(Decimal(repr(value))) for value in distinct.tolist()])
    return Exact([exact.units[position] for position in index.tolist()], exact.scale)
