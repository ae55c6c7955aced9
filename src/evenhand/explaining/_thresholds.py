"""The threshold sweep, from any table to its result."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack, cast

from evenhand.auditing import verdict_settings
from evenhand.errors import InputError
from evenhand.explaining._sweep import sweep
from evenhand.explaining._sweep_result import Sweep
from evenhand.i18n import msg
from evenhand.options import DECIDING
from evenhand.tables import CountOptions, CountSpec, Direction, Progress, count_table


def thresholds(
    data: Any,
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
    **options: Unpack[CountOptions],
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
    settings = verdict_settings(locals())
    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    if direction not in (None, "approve", "flag"):
        raise InputError(msg("--direction takes approve or flag."), "direction")
    if "groups" in given and "score" not in given:
        raise InputError(msg("A threshold needs a score. Name its column with --score."), "score")
    undecided = "score" in given and not given.keys() & set(DECIDING)
    if undecided and direction is None:
        raise InputError(
            msg("Say what a high score leads to: --direction approve if it helps the person, or --direction flag."),
            "direction",
        )
    spec = CountSpec.from_options(**cast(CountOptions, given))
    spec = replace(spec, flags=direction == "flag") if undecided else spec
    table = count_table(data, spec, needs=["groups"] if undecided else ["groups", "decision"], progress=progress)
    if direction not in (None, table.direction):
        raise InputError(msg("--direction contradicts the decision that was named. Leave it out."), "direction")
    return sweep(table, settings, steps)
