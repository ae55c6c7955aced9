"""A decision, score or outcome that was named the wrong way round, as its figures or its name show."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import APPARENTLY, Trend, add_up, outcome_trend
from evenhand.tables._as_read import SAMPLED, Reading
from evenhand.tables._counts import UNKNOWN, YesNo
from evenhand.tables._engines.columns import combine
from evenhand.tables._headings import favour_named, heading_words, names_a_setback, names_repayment
from evenhand.tables._values import truth_as_read

#: People enough for a predictor that works to show it.
_TELLING = 200
_RANK = re.compile(r"(.* )?(rank(ing)?( order| no| position)?|sira(si|lama|lamasi)?)")
_PERCENTILE = re.compile(r"percent|pct|quantile|decile|yüzde")


def contrary(reading: Reading) -> Iterator[InputError]:
    column = reading.outcome_column
    if reading.outcome is None or column is None:
        return
    opposite, decision = _opposite(column), reading.decision_column
    if decision and reading.decision is not None and _trend(reading, reading.decision).runs_against:
        message = msg(
            "The outcome {outcome:q} is clearly rarer after a yes in {decision:q}, but it must be the event that a "
            "yes predicts. Did you mean {flag} {opposite}?",
            outcome=column.column,
            decision=decision.column,
            flag="--outcome-counts" if column.side_by_side else "--outcome",
            opposite=",".join(column.no) if column.side_by_side else opposite,
        )
        yield InputError(message, "outcome_counts" if column.side_by_side else "outcome")
    if reading.score is None or not _trend(reading, reading.sign * reading.score).runs_against:
        return
    facts = {"outcome": column.column, "score": reading.score_column, "opposite": opposite}
    if reading.below:
        message = msg(
            "The outcome {outcome:q} is clearly rarer where {score:q} is low, but it must be the event that the "
            "positive decision predicts. Did you mean --outcome {opposite}?",
            **facts,
        )
    elif decision:
        message = msg(
            "The outcome {outcome:q} is clearly rarer where {score:q} is high, but a score is read as predicting the "
            "outcome. The same facts the other way round are {flag} {turned} --outcome {opposite}. Or leave "
            "out --score.",
            flag="--approved" if reading.flags else "--flagged",
            turned=_opposite(decision),
            **facts,
        )
    else:
        message = msg(
            "The outcome {outcome:q} is clearly rarer where {score:q} is high, but it must be the event that a "
            "high score predicts. Did you mean --outcome {opposite}? Where a low score is approved or flagged, use "
            "--approve-below or --flag-below.",
            **facts,
        )
    yield InputError(message, "outcome")


def misnamed(reading: Reading) -> Iterator[InputError]:
    """Bad news read as good, or the reverse. Under a weak model, or with no outcomes, only names tell."""
    if not reading.directed:
        return
    decision, outcome = reading.decision_column, reading.outcome_column
    if decision and _favours(decision) == {1 if reading.flags else -1}:
        yield _opposite_decision(decision, flags=reading.flags)
    elif reading.flags:
        yield from _unsupported(reading, names_repayment)
    elif not (decision or reading.below) and names_a_setback("risk", reading.score_column or ""):
        message = msg(
            "{score:q} sounds like a risk, such as of default, but its highest scores would be approved. Use "
            "--approve-below or --flag-at.",
            score=reading.score_column,
        )
        if reading.decision is None:
            message = msg(
                "{score:q} sounds like a risk, such as of default, but its highest scores would be favoured. Use "
                "--flag-at or, for a sweep, --direction flag.",
                score=reading.score_column,
            )
        yield InputError(message, "score" if reading.decision is None else "approve_at")
    elif not (decision or reading.below) and _favours_the_last_places(reading):
        message = msg(
            "{score:q} sounds like a rank, where 1 is best, but its highest numbers would be approved. Use "
            "--approve-below.",
            score=reading.score_column,
        )
        if reading.decision is None:
            message = msg(
                "{score:q} sounds like a rank, where 1 is best, but its highest numbers would be favoured. Use "
                "--approve-below or, for a sweep, --direction flag.",
                score=reading.score_column,
            )
        yield InputError(message, "score" if reading.decision is None else "approve_at")
    elif outcome and (yes := _read_as_yes(partial(names_a_setback, "default"), outcome)):
        message = msg(
            "{yes:q} sounds like a default, but would be read as the outcome that makes an approval right. Did you "
            "mean --outcome {opposite}?",
            yes=yes,
            opposite=_opposite(outcome),
        )
        yield InputError(message, "outcome")
    else:
        yield from _unsupported(reading, partial(names_a_setback, "misfortune"))


def _favours_the_last_places(reading: Reading) -> bool:
    """A percentile rank rises with merit, and so does any rank that the outcomes bear out."""
    words = heading_words(reading.score_column or "")
    if reading.score is None or reading.score_range is None or not _RANK.fullmatch(words) or _PERCENTILE.search(words):
        return False
    low, high = reading.score_range
    if low < 0 or high <= 1:
        return False
    return reading.outcome is None or _trend(reading, reading.score).errors <= APPARENTLY


def _favours(decision: YesNo) -> set[int]:
    """`favour_named`, for each value read as yes. A plain yes stands for its heading, and a no for the reverse."""
    if decision.side_by_side:
        return set(map(favour_named, decision.yes))
    heading, truths = favour_named(decision.column), (truth_as_read(value, decision) for value in decision.yes)
    return {
        favour_named(value, decision.column) if truth is None else heading if truth else -heading
        for value, truth in zip(decision.yes, truths, strict=True)
    }


def _opposite_decision(decision: YesNo, *, flags: bool) -> InputError:
    given, meant = ("flagged", "approved") if flags else ("approved", "flagged")
    if decision.side_by_side:
        message = msg(
            "{yes:q} sounds like the opposite of what {given} takes. Name it with {meant}.",
            yes=decision.yes[0],
            given=f"--{given}-counts",
            meant=f"--{meant}-counts",
        )
        return InputError(message, f"{given}_counts")
    yes = f"{decision.column} = {decision.yes[0]}"
    if flags:
        message = msg(
            "{yes:q} sounds like an approval, but would be read as a harm. Name it with --approved in place of "
            "--flagged.",
            yes=yes,
        )
    else:
        message = msg(
            "{yes:q} sounds like a refusal, but would be read as an approval. Name it with --flagged in place of "
            "--approved.",
            yes=yes,
        )
    return InputError(message, given)


def _unsupported(reading: Reading, sounds_opposite: Callable[[str], bool]) -> Iterator[InputError]:
    """Help may rightly go to those who would fare badly, so such a name yields to data that bears the reading out."""
    column = reading.outcome_column
    if column is None or not (yes := _read_as_yes(sounds_opposite, column)):
        return
    predictors = [reading.decision, None if reading.score is None else reading.sign * reading.score]
    trends = [_trend(reading, predictor) for predictor in predictors if predictor is not None]
    least = APPARENTLY if reading.people.sum() >= _TELLING else 0
    if not any(trend.works_somewhere or trend.errors > least for trend in trends):
        message = msg(
            "{yes:q} sounds like the opposite of what the positive decision predicts, and the data does not show "
            "otherwise. Did you mean --outcome {opposite}?",
            yes=yes,
            opposite=_opposite(column),
        )
        yield InputError(message, "outcome")


def _read_as_yes(is_meant: Callable[[str], bool], column: YesNo) -> str | None:
    named = [column.column if truth_as_read(value, column) else value for value in column.yes]
    if not named or column.side_by_side or not all(map(is_meant, named)):
        return None
    return f"{column.column} = {column.yes[0]}"


def _opposite(column: YesNo) -> str:
    return f"{column.column}={','.join(column.no or ['0'])}"


def _trend(reading: Reading, predictor: NDArray[Any]) -> Trend:
    assert reading.outcome is not None
    used = np.flatnonzero((reading.outcome != UNKNOWN) & (reading.people > 0))
    if len(used) > SAMPLED:
        used = np.random.default_rng(0).choice(used, SAMPLED, replace=False)
    if not len(used):
        return Trend()
    group, members = combine([(code[used] + 1, size + 1) for code, size in reading.groups], len(used))
    values, level = np.unique(predictor[used], return_inverse=True)
    tie, ties = combine([(group, len(members)), (level, len(values))], len(used))
    people = reading.people[used] / reading.rows_per_person
    without, having = (add_up(tie, people * (reading.outcome[used] == value), len(ties)) for value in (0, 1))
    return outcome_trend(group[ties], without, having)
