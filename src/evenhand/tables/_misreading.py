"""Checks of what the columns were said to mean against what they hold.

Every command's table comes through here, as cells or as rows. What fails would make a verdict answer another
question than the user's, so it is refused, unless they insist.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats, add_up, divide
from evenhand.tables._as_read import SAMPLED, SEVERAL, Reading, is_constant
from evenhand.tables._counts import UNKNOWN, CountTable, YesNo
from evenhand.tables._doubts import settled
from evenhand.tables._engines.query import Entries
from evenhand.tables._headings import names_everybody
from evenhand.tables._meaning import Meaning, as_read
from evenhand.tables._mixed_scales import shares_among_points
from evenhand.tables._one_decision import one_decision_in
from evenhand.tables._reversals import contrary, misnamed
from evenhand.tables._scan import Scan
from evenhand.tables._stray_codes import stray_doubt, stray_score
from evenhand.tables._unseen_outcomes import Unseen, unseen_note, unseen_outcomes
from evenhand.tables._values import truth_as_read

#: Under this share of one decision's people have a weight, or so many have none at all.
_WEIGHED, _WEIGHTLESS = 1 / 3, 5


class OffScaleError(InputError):
    """A threshold that does not divide the scores."""


def checked(table: CountTable, *, insist: bool, real_outcomes: bool) -> CountTable:
    """The table, with the outcomes that nobody could have seen made unknown."""
    bins, insist, real_outcomes = table.bins, insist or table.insisted, real_outcomes or table.real_outcomes
    reading = Reading(
        groups=[(code, len(key.labels)) for key, code in zip(table.groups, table.codes.T, strict=False)],
        people=table.sums["people"],
        decision=table.decision if table.has_decision else None,
        outcome=table.outcome if table.outcome_column else None,
        score=np.maximum(bins.edges[table.bin], bins.lowest) if bins else None,
        score_range=(bins.lowest, bins.highest) if bins else None,
        directed=table.has_decision or bins is not None,
        flags=table.direction == "flag",
        below=table.below,
        threshold=table.threshold,
        decision_column=table.decision_column,
        outcome_column=table.outcome_column,
        score_column=bins.column if bins else None,
        blank_decisions=any(left.reason == "missing_decision" for left in table.rows.left_out),
        rows_per_person=int(table.people.sum()) / table.persons,
        mean_score=divide(table.sums["score_sum"], table.weight) if bins and not bins.exact else None,
        weights=(table.weight_column, table.weight, table.weight_squared) if table.weight_column else None,
    )
    unseen, notes = _check(reading, insist=insist, real_outcomes=real_outcomes)
    notes += settled(_picked_among_the_rest(table, reading), insist=insist)
    if unseen.among is not None:
        table = replace(table.without_outcomes(unseen.among).regrouped(), outcomes_set_aside=True)
    known = set(map(str, table.notes)) if notes else set()
    notes = [note for note in notes if str(note) not in known]
    table = replace(table, insisted=insist, real_outcomes=real_outcomes, outcomes_doubted=unseen.doubted)
    alike = None if insist else one_decision_in(reading.decision, filtered=bool(table.filters))
    return replace(table, notes=(*table.notes, *notes), one_decision=alike)


def checked_entries(scan: Scan, entries: Entries, meaning: Meaning, people: Floats) -> Meaning:
    """`checked`, for rows or cells that make no count table. Only those that have ``people`` are looked at."""
    spec, used = scan.spec, np.flatnonzero(meaning.used & (people > 0))
    if not len(used):
        return meaning
    score = score_range = None
    if scan.score:
        score = entries.low[scan.score]
        score_range = float(score[meaning.used].min()), float(score[meaning.used].max())
    reading = Reading(
        groups=[
            (code[used], len(key.labels))
            for key, code in zip(meaning.keys, meaning.codes[: len(spec.groups)], strict=False)
        ],
        people=people[used],
        decision=None if meaning.decision is None else meaning.decision[used],
        outcome=None if meaning.outcome is None else meaning.outcome[used],
        score=None if score is None else score[used],
        score_range=score_range,
        directed=meaning.decision is not None,
        flags=spec.flags,
        below=spec.below,
        threshold=spec.threshold,
        decision_column=as_read(scan, spec.decision),
        outcome_column=as_read(scan, spec.outcome),
        score_column=spec.score and scan.name(spec.score),
        blank_decisions=any(left.reason == "missing_decision" for left in meaning.account.left_out),
    )
    unseen, notes = _check(reading, insist=spec.insist, real_outcomes=spec.real_outcomes)
    if unseen.among is not None and meaning.outcome is not None:
        meaning.outcome[used[unseen.among]] = UNKNOWN
    alike = None if spec.insist else one_decision_in(reading.decision, filtered=bool(spec.where))
    return replace(meaning, notes=[*meaning.notes, *notes], outcomes_doubted=unseen.doubted, one_decision=alike)


def _check(reading: Reading, *, insist: bool, real_outcomes: bool) -> tuple[Unseen, list[Message]]:
    """The entries whose outcomes are to count as unknown, if any, and notes of what was done."""
    unseen = Unseen() if real_outcomes else unseen_outcomes(reading)
    notes = settled(_plain_doubts(reading), insist=insist)
    if unseen.among is not None and reading.outcome is not None and reading.outcome_column:
        notes.append(unseen_note(reading, unseen.among))
        reading = replace(reading, outcome=np.where(unseen.among, UNKNOWN, reading.outcome))
    return unseen, notes + settled(list(contrary(reading)) or misnamed(reading), insist=insist)


def _picked_among_the_rest(table: CountTable, reading: Reading) -> Iterator[InputError]:
    """A table of counts with a row “Applied” and a row “Hired” for each group has the hired in both."""
    column = table.decision_column
    if not (column and table.count_column) or column.side_by_side:
        return
    balance = table.sums["people"] * (1 - 2 * table.decision)
    for value in filter(names_everybody, column.no):
        if all((add_up(code + 1, balance) >= 0).all() for code, _ in reading.groups):
            message = msg(
                "{value:q} in {column:q} seems to count everybody, so those who were picked would count twice. Put "
                "its counts in a column beside theirs, and name the two with --approved-counts and --total-count.",
                value=value,
                column=column.column,
            )
            yield InputError(message, _deciding(reading))


def _deciding(reading: Reading) -> str:
    """The keyword that named the decision."""
    if reading.decision_column:
        return "flagged" if reading.flags else "approved"
    return ("flag" if reading.flags else "approve") + ("_below" if reading.below else "_at")


def _plain_doubts(reading: Reading) -> Iterator[InputError]:
    column = reading.decision_column
    if column and reading.blank_decisions and not (column.yes and column.no) and is_constant(reading.decision):
        yield ticked(column, _deciding(reading))
    for column, field in ((reading.decision_column, _deciding(reading)), (reading.outcome_column, "outcome")):
        if column and _is_marked_alike(column):
            message = msg(
                "Every value of {column:q} is given the same meaning, so everybody would seem alike. Say which of "
                "{values:or} means yes, as in {column}=VALUE, and name only the others with --negative.",
                column=column.column,
                values=[*column.yes, *column.no],
            )
            yield InputError(message, field)
    if reading.outcome is not None and reading.outcome_column:
        known = reading.outcome != UNKNOWN
        # A blank for everybody who was refused is no tick.
        blank = ~known if reading.decision is None else ~known & (reading.decision != reading.flags)
        if blank.any() and reading.people[known].sum() >= SEVERAL and is_constant(reading.outcome[known]):
            yield ticked(reading.outcome_column, "outcome")
    if reading.weights and _weighs_one_decision(reading):
        message = msg(
            "The weight {column:q} is 0 for all or most of the people with one decision, so they would not count. "
            "Leave out --weight, or name a weight that does not depend on the decision.",
            column=reading.weights[0],
        )
        yield InputError(message, "weight")
    if codes := _no_score(reading):
        yield stray_doubt(reading.score_column or "", codes, "score")
    yield from shares_among_points(reading)
    if _is_off_scale(reading):
        assert reading.score_range
        message = msg(
            "The scores in {column:q} run from {low} to {high}, so a threshold of {threshold} does not divide "
            "people. Give the threshold on the scores' scale.",
            column=reading.score_column,
            low=reading.score_range[0],
            high=reading.score_range[1],
            threshold=reading.threshold,
        )
        yield OffScaleError(message, _deciding(reading))
    elif _is_a_share_for_whole_scores(reading):
        assert reading.score_range
        message = msg(
            "The scores in {column:q} are whole numbers up to {high}, so a threshold of {threshold} sets only the "
            "zeros apart. Give the threshold on the scores' scale: 1, if that is what you mean.",
            column=reading.score_column,
            high=reading.score_range[1],
            threshold=reading.threshold,
        )
        yield OffScaleError(message, _deciding(reading))


def _weighs_one_decision(reading: Reading) -> bool:
    """As the amount lent does. Sampling one decision more thinly changes its weights, but leaves them even."""
    if reading.weights is None or reading.decision is None:
        return False
    for code, size in [(np.zeros(len(reading.people), np.int64), 1), *reading.groups]:
        side = 2 * (code + 1) + reading.decision
        people, weight, squared = (
            add_up(side, values, 2 * size + 2).reshape(-1, 2) for values in (reading.people, *reading.weights[1:])
        )
        # Zeros lower both the mean weight, and the effective size as a share of the people.
        mean, evenness = divide(weight, people), np.nan_to_num(divide(weight**2, squared * people))
        lighter = (mean < _WEIGHED * mean[:, ::-1]) & (evenness < _WEIGHED * evenness[:, ::-1])
        if (lighter & (people >= np.where(weight > 0, SEVERAL, _WEIGHTLESS))).any():
            return True
    return False


def _no_score(reading: Reading) -> list[str]:
    if reading.score is None or reading.score_range is None:
        return []
    own = reading.score if reading.mean_score is None else reading.mean_score
    # Many rows show the scale well enough by a sample.
    scores = np.union1d(reading.score[:: len(own) // SAMPLED + 1], reading.score_range)
    return stray_score(
        scores, lambda code: reading.people[np.isclose(own, code, rtol=1e-9)].sum(), reading.people.sum()
    )


def _is_marked_alike(column: YesNo) -> bool:
    """A column that plainly says no in every row is a fact, and so is one that lacks only the yes that was named."""
    values = column.yes or column.no
    if column.side_by_side or not values or (column.yes and column.no):
        return False
    plain = {truth_as_read(value, column) for value in values}
    return plain not in ({0}, {1}) and (len(values) > 1 or not column.values)


def ticked(column: YesNo, field: str) -> InputError:
    message = msg(
        "The column {column:q} holds only one answer and empty cells, so everybody would seem alike. If an empty "
        "cell means no, add --negative {column}= with nothing after the sign.",
        column=column.column,
    )
    if column.no and not column.yes:
        message = msg(
            "The column {column:q} holds only {values:or} and empty cells, so everybody would seem alike. Fill in "
            "the empty cells, or name that value as the yes and add --negative {column}= for them.",
            column=column.column,
            values=list(column.no),
        )
    return InputError(message, field)


def _is_a_share_for_whole_scores(reading: Reading) -> bool:
    if reading.threshold is None or reading.score is None or reading.score_range is None:
        return False
    if not (0 < reading.threshold < 1 < reading.score_range[1] and reading.score_range[0] >= 0):
        return False
    own = reading.score if reading.mean_score is None else reading.mean_score
    return not (np.abs(own - own.round()) > 1e-9).any()


def _is_off_scale(reading: Reading) -> bool:
    threshold, score = reading.threshold, reading.score
    if threshold is None or score is None or reading.score_range is None:
        return False
    (low, high), everybody = reading.score_range, reading.people.sum()
    if low <= threshold <= high:
        # A probability's threshold, for scores in percent or in points, parts off only the very lowest.
        if not (low >= 0 and threshold < 1 and high > 4):
            return False
        return bool(reading.people[score < threshold].sum() < everybody * max(0.02, 1.5 * threshold / high))
    if min(low, threshold) >= 0 and max(high, threshold) <= 1:
        # A batch of probabilities may all fall on one side, but 1, or 0.5 for scores up to 0.08, is meant in percent.
        return bool(everybody >= SEVERAL and high > 0 and threshold >= min(2 * high, 1))
    return bool(everybody >= SEVERAL) or not low / 2 <= threshold <= 2 * high
