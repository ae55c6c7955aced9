"""The threshold sweep, from any table to its result."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from evenhand.auditing import verdict_settings
from evenhand.errors import InputError
from evenhand.explaining._options import THRESHOLDS
from evenhand.explaining._sweep import sweep
from evenhand.explaining._sweep_result import Sweep
from evenhand.i18n import msg
from evenhand.options import DECIDING, TABLE, ByColumn, Column, Columns, YesNoColumn, takes
from evenhand.tables import CountSpec, Direction, Progress, count_table


@takes(THRESHOLDS)
def thresholds(
    data: Any = None,
    *,
    direction: Direction | None = None,
    tolerance: float = 0.05,
    ratio_limit: float = 0.8,
    confidence: float = 0.95,
    exact: bool = False,
    min_group: int = 1,
    require: str | Sequence[str] = (),
    steps: int | None = None,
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
    id: Column | None = None,
    bands: ByColumn | None = None,
    where: ByColumn | None = None,
    missing: Any = None,
    negative: ByColumn | None = None,
    real_outcomes: bool = False,
    insist: bool = False,
    strata: Columns | None = None,
    score_bins: int = 4096,
    score_edges: str | Iterable[float] | None = None,
    sheet: str | int | None = None,
    hidden: str | None = None,
    columns: str | Sequence[str] | None = None,
    no_header: bool = False,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
) -> Sweep:
    """Give every group's rates and every criterion's verdict at each threshold of a score.

    Parameters
    ----------
    data
        A path, several paths, a frame, a mapping of arrays or a count table, as for `evenhand.audit`.
    progress
        Is told the share of the data that has been read.

    Returns
    -------
    Sweep
        For each breakdown, its ``steps`` and the ``ranges`` of thresholds in which a criterion is met.

    Examples
    --------
    >>> table = {"sex": list("FFFMMM"), "points": [1, 2, 3, 2, 3, 3]}
    >>> by_sex = thresholds(table, groups="sex", score="points", direction="approve").breakdowns[0]
    >>> [(step.threshold, round(step.criteria["four_fifths"].value, 2)) for step in by_sex.choices]
    [(2.0, 0.67), (3.0, 0.5)]
    """
    given = TABLE.among(locals())
    settings = verdict_settings(locals())
    if "groups" in given and "score" not in given:
        raise InputError(msg("A threshold needs a score. Name its column with --score."), "score")
    undecided = "score" in given and not given.keys() & set(DECIDING)
    if undecided and direction is None:
        raise InputError(
            msg("Say what a high score leads to: --direction approve if it helps the person, or --direction flag."),
            "direction",
        )
    spec = CountSpec.from_options(**given)
    spec = replace(spec, flags=direction == "flag") if undecided else spec
    table = count_table(data, spec, needs=["groups"] if undecided else ["groups", "decision"], progress=progress)
    if direction not in (None, table.direction):
        raise InputError(msg("--direction contradicts the decision that was named. Leave it out."), "direction")
    return sweep(table, settings, steps)
