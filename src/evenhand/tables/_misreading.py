"""Checks of what the columns were said to mean against what they hold.

Every command's table comes through here, as cells or as rows. What fails would make a verdict answer another
question than the user's, so it is refused, unless they insist.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from evenhand.errors import InputError
from evenhand.i18n import Message, msg
from evenhand.stats import Floats, Integers, Mask, add_up, divide
from evenhand.tables._counts import UNKNOWN, CountTable, YesNo
from evenhand.tables._doubts import settled
from evenhand.tables._engines.columns import combine
from evenhand.tables._engines.query import Entries
from evenhand.tables._headings import favour_named, heading_words, names_a_setback, names_repayment
from evenhand.tables._meaning import Meaning, as_read
from evenhand.tables._scan import Scan
from evenhand.tables._values import stray_doubt, stray_score, truth_as_read

#: Fewer people than this may all be alike by chance.
_SEVERAL = 20
#: Where more people than this should have had the other outcome and none did, it was not theirs to have.
_FORESEEN = 12
#: A few of the refused get their loan after all. They are at most this share of the refused, and of everybody else
#: with their outcome, and chance would give so many times more of them.
_OVERRIDDEN, _TIMES_MORE = 0.01, 20
#: Only those who got a loan can repay it, so under that name more of the refused are taken for overrides.
_OVERRIDDEN_LOANS = 0.05
#: An accurate model errs both ways. One rate is at most so many times the other, or more under a true label's name.
_AS_OFTEN, _AS_OFTEN_IF_LABELLED = 2, 100
_TRUE_LABEL = re.compile(r"y ?(true|test)|(ground )?truth|(true|gold|actual) (y|label|class)|gerçek (etiket|sinif)")
#: Entries enough to see which way an outcome runs.
_SAMPLE = 200_000
#: An outcome runs clearly against its predictor where Goodman and Kruskal's gamma is below minus this, which is an
#: AUC of 0.42. Ties inflate gamma, so the limit rises with their share: to an odds ratio of 0.6 for an even decision.
_AGAINST, _AGAINST_TIED = 0.16, 0.18
#: Standard errors: that it runs against over all groups, and that it runs the right way in one.
_CLEARLY, _APPARENTLY = 3.1, 2.0
#: People enough for a predictor that works to show it.
_TELLING = 200


class OffScaleError(InputError):
    """A threshold that does not divide the scores."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Reading:
    """The people who are used, as they were read. Each array has an entry for each cell or row."""

    #: For each group column, its codes and how many labels it has.
    groups: list[tuple[Integers, int]]
    people: Floats
    decision: NDArray[np.int8] | None
    outcome: NDArray[np.int8] | None
    score: Floats | None
    score_range: tuple[float, float] | None

    #: Whether the user has said which way helps a person, by a decision or for a score alone.
    directed: bool
    flags: bool
    below: bool
    threshold: float | None
    decision_column: YesNo | None
    outcome_column: YesNo | None
    score_column: str | None
    blank_decisions: bool
    rows_per_person: float = 1
    #: Where ``score`` is only the lower edge of a bin, the mean of each cell's own.
    mean_score: Floats | None = None

    @property
    def sign(self) -> int:
        """1 where a higher score predicts the outcome."""
        return -1 if self.below else 1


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
    )
    unseen, notes = _check(reading, insist=insist, real_outcomes=real_outcomes)
    if unseen is not None:
        table = table.without_outcomes(unseen).regrouped()
    known = set(map(str, table.notes)) if notes else set()
    notes = [note for note in notes if str(note) not in known]
    return replace(table, notes=(*table.notes, *notes), insisted=insist, real_outcomes=real_outcomes)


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
    if unseen is not None and meaning.outcome is not None:
        meaning.outcome[used[unseen]] = UNKNOWN
    return replace(meaning, notes=[*meaning.notes, *notes])


def _check(reading: Reading, *, insist: bool, real_outcomes: bool) -> tuple[Mask | None, list[Message]]:
    """The entries whose outcomes are to count as unknown, if any, and notes of what was done."""
    unseen, notes = None if real_outcomes else _unseen(reading), settled(_plain_doubts(reading), insist=insist)
    if unseen is not None and reading.outcome is not None and reading.outcome_column:
        happened, people = _usual_outcome(reading, unseen), int(reading.people[unseen].sum())
        notes.append(_unseen_note(reading.outcome_column, happened, people))
        reading = replace(reading, outcome=np.where(unseen, UNKNOWN, reading.outcome))
    return unseen, notes + settled(list(_contrary(reading)) or _misnamed(reading), insist=insist)


def _unseen_note(column: YesNo, happened: int, people: int) -> Message:
    if column.side_by_side:
        return msg(
            "The columns of counts do not split the {n} least favoured people by outcome, so it counts as unknown "
            "for them. If they all really had the same one, add --real-outcomes.",
            n=people,
        )
    return msg(
        "The outcome {column:q} is {value:or} for all or nearly all of the {n} least favoured people, as if "
        "they had no chance to show another. So it counts as unknown for them. If it is real, add "
        "--real-outcomes.",
        column=column.column,
        value=list(column.yes if happened else column.no) or [str(happened)],
        n=people,
    )


def doubts_outcomes(table: CountTable) -> bool:
    """Whether outcomes that the data gave were made unknown, as ones that nobody could have seen."""
    column = table.outcome_column
    return column is not None and _unseen_note(column, 0, 0).template in {note.template for note in table.notes}


def _deciding(reading: Reading) -> str:
    """The keyword that named the decision."""
    if reading.decision_column:
        return "flagged" if reading.flags else "approved"
    return ("flag" if reading.flags else "approve") + ("_below" if reading.below else "_at")


def _plain_doubts(reading: Reading) -> Iterator[InputError]:
    column = reading.decision_column
    if column and reading.blank_decisions and not (column.yes and column.no) and _is_constant(reading.decision):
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
        if blank.any() and reading.people[known].sum() >= _SEVERAL and _is_constant(reading.outcome[known]):
            yield ticked(reading.outcome_column, "outcome")
    if (code := _no_score(reading)) is not None:
        yield stray_doubt(reading.score_column or "", code, "score")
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


def _no_score(reading: Reading) -> int | None:
    if reading.score is None or reading.score_range is None:
        return None
    own = reading.score if reading.mean_score is None else reading.mean_score
    # Many rows show the scale well enough by a sample.
    scores = np.union1d(reading.score[:: len(own) // _SAMPLE + 1], reading.score_range)
    return stray_score(scores, lambda code: reading.people[np.isclose(own, code, rtol=1e-9)].sum())


def _is_constant(values: NDArray[Any] | None) -> bool:
    return values is not None and bool(values.min() == values.max())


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


def _is_off_scale(reading: Reading) -> bool:
    threshold, score = reading.threshold, reading.score
    if threshold is None or score is None or reading.score_range is None:
        return False
    (low, high), everybody = reading.score_range, reading.people.sum()
    if low <= threshold <= high:
        # A probability's threshold, for scores in percent or in points, parts off only a few zeros.
        return bool(
            low >= 0 and threshold < 1 and high > 10 and reading.people[score < threshold].sum() < everybody / 50
        )
    if min(low, threshold) >= 0 and max(high, threshold) <= 1:
        # A batch of probabilities may all fall on one side, but 1, or 0.5 for scores up to 0.08, is meant in percent.
        return bool(everybody >= _SEVERAL and high > 0 and threshold >= min(2 * high, 1))
    return bool(everybody >= _SEVERAL) or not low / 2 <= threshold <= 2 * high


def _unseen(reading: Reading) -> Mask | None:
    """The least favoured people, if they all have one outcome where their neighbours have both.

    A declined loan is often recorded as not repaid, or as not in default. Nobody saw either.
    """
    if reading.outcome is None or _counts_both_outcomes_of_the_refused(reading):
        return None
    outcome, known = reading.outcome, reading.outcome != UNKNOWN
    favour = None if reading.score is None else reading.score * (-reading.sign if reading.flags else reading.sign)
    if reading.decision is not None:
        refused: Mask = known & (reading.decision == reading.flags)
        if _ends_abruptly(reading, refused, known & ~refused, favour):
            return refused
    if favour is None or reading.decision_column:
        return None
    # The scores may have been cut elsewhere, when the outcomes arose.
    cut = max(float(favour.min(where=outcome == value, initial=np.inf)) for value in (0, 1))
    refused = known & (favour < cut)
    several = refused.any() and not _is_constant(favour[refused])
    return refused if several and _ends_abruptly(reading, refused, known & ~refused, favour) else None


def _counts_both_outcomes_of_the_refused(reading: Reading) -> bool:
    """A column for each, as in a confusion matrix, says that they were seen, even where it holds only zeros."""
    decision, outcome = reading.decision_column, reading.outcome_column
    if not (decision and outcome and outcome.side_by_side):
        return False
    refused = set(decision.yes if reading.flags else decision.no)
    return bool(refused & set(outcome.yes) and refused & set(outcome.no))


def _is_of_a_loan(outcome: YesNo | None) -> bool:
    names = (outcome.column, *outcome.yes, *outcome.no) if outcome else ()
    return any(names_repayment(name) or names_a_setback("default", name) for name in names)


def _errs_both_ways(outcome: YesNo | None, among_refused: float, among_others: float) -> bool:
    """Whether two rates of error are an accurate model's. A loan's fate, or a later decision, looks so by overrides."""
    if outcome is None or _is_of_a_loan(outcome) or any(map(favour_named, (outcome.column, *outcome.yes))):
        return False
    times = _AS_OFTEN_IF_LABELLED if _TRUE_LABEL.fullmatch(heading_words(outcome.column)) else _AS_OFTEN
    return 0 < max(among_refused, among_others) <= times * min(among_refused, among_others)


def _usual_outcome(reading: Reading, among: Mask) -> int:
    assert reading.outcome is not None
    return int(2 * reading.people[among] @ reading.outcome[among] > reading.people[among].sum())


def _ends_abruptly(reading: Reading, refused: Mask, others: Mask, favour: Floats | None) -> bool:
    """Whether the refused share one outcome, which the people just above them show to be no work of chance."""
    assert reading.outcome is not None
    size = reading.people[refused].sum() / reading.rows_per_person
    if size < _SEVERAL or not others.any():
        return False
    shared = _usual_outcome(reading, refused)
    people, differs = reading.people[others], reading.outcome[others] != shared
    exceptions: float = reading.people[refused & (reading.outcome != shared)].sum() / reading.rows_per_person
    overridden = _OVERRIDDEN_LOANS if _is_of_a_loan(reading.outcome_column) else _OVERRIDDEN
    few = overridden * min(size, people[differs].sum() / reading.rows_per_person)
    if exceptions and exceptions > min(few, size * np.average(differs, weights=people) / _TIMES_MORE):
        return False
    expected = shared == reading.flags
    if expected and _errs_both_ways(reading.outcome_column, exceptions / size, np.average(~differs, weights=people)):
        return False
    if differs.all() and not (expected and reading.decision_column):
        # A perfect score, or an outcome that is plainly reversed. A decision's copy, though, is no outcome.
        return False
    if favour is None or not expected:
        return bool((1 - np.average(differs, weights=people)) ** min(size, 2000) < 1e-6)
    assert reading.score is not None
    assert reading.score_range
    if 0 <= reading.score_range[0] <= reading.score_range[1] <= 1:
        chance = np.average(reading.score[refused], weights=reading.people[refused])
        if size * abs((1 - chance if reading.below else chance) - shared) < 3:
            return False
    # A good score has a long run of one outcome too, but it fades into the other gradually.
    nearest = np.argsort(favour[others], kind="stable")
    count = int(np.searchsorted(people[nearest].cumsum(), 30 * reading.rows_per_person))
    near = favour[others] <= favour[others][nearest[min(count, len(nearest) - 1)]]
    rate = np.average(differs[near], weights=people[near])
    if not ((1 - rate) ** min(size, 50) < 1e-3 if reading.decision_column else rate >= 0.4):
        return False
    return _foreseen(reading, refused, others, differs, favour) > _FORESEEN + _TIMES_MORE * exceptions


def _foreseen(reading: Reading, refused: Mask, others: Mask, differs: Mask, favour: Floats) -> float:
    """How many of the refused would have had the other outcome, by a logistic curve through everybody else."""
    from scipy.special import expit, ndtri

    people = reading.people / reading.rows_per_person
    _, level = np.unique(favour, return_inverse=True)
    sizes = np.bincount(level, people)
    # Normal scores, so that the score's own scale does not matter.
    terms = np.column_stack(
        [np.ones(len(sizes)), ndtri(((sizes.cumsum() - sizes / 2) / sizes.sum()).clip(1e-9, 1 - 1e-9))]
    )
    seen, hits = (add_up(level[others], people[others] * among, len(sizes)) for among in (1, differs))
    slopes, ridge = np.zeros(2), 0.01
    for _ in range(25):
        chance = expit(terms @ slopes)
        curvature = (terms.T * seen * chance * (1 - chance)) @ terms + ridge * np.eye(2)
        slopes += np.linalg.solve(curvature, terms.T @ (hits - seen * chance) - ridge * slopes).clip(-2, 2)
    return float(people[refused] @ expit(terms @ slopes)[level[refused]])


def _contrary(reading: Reading) -> Iterator[InputError]:
    column = reading.outcome_column
    if reading.outcome is None or column is None:
        return
    opposite, decision = _opposite(column), reading.decision_column
    if decision and reading.decision is not None and _runs_against(reading, reading.decision):
        message = msg(
            "The outcome {outcome:q} is clearly rarer after a yes in {decision:q}, but it must be the event that a "
            "yes predicts. Did you mean {flag} {opposite}?",
            outcome=column.column,
            decision=decision.column,
            flag="--outcome-counts" if column.side_by_side else "--outcome",
            opposite=",".join(column.no) if column.side_by_side else opposite,
        )
        yield InputError(message, "outcome_counts" if column.side_by_side else "outcome")
    if reading.score is None or not _runs_against(reading, reading.sign * reading.score):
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
            "outcome. The same facts the other way round are {turned} --outcome {opposite}. Or leave out --score.",
            turned=f"{'--approved' if reading.flags else '--flagged'} {_opposite(decision)}",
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


def _misnamed(reading: Reading) -> Iterator[InputError]:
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
            "{score:q} sounds like a risk of default or fraud, but its highest scores would be approved. Use "
            "--approve-below or --flag-at.",
            score=reading.score_column,
        )
        if reading.decision is None:
            message = msg(
                "{score:q} sounds like a risk of default or fraud, but its highest scores would be favoured. Use "
                "--flag-at or, for a sweep, --direction flag.",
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
    least = _APPARENTLY if reading.people.sum() >= _TELLING else 0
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


class _Trend(NamedTuple):
    #: How far the outcome rises with the predictor, in standard errors.
    errors: float = 0
    falls_steeply: bool = False
    works_somewhere: bool = False


def _runs_against(reading: Reading, predictor: NDArray[Any]) -> bool:
    """One group in which the predictor works shows that the reading is right."""
    trend = _trend(reading, predictor)
    return trend.errors < -_CLEARLY and trend.falls_steeply and not trend.works_somewhere


def _trend(reading: Reading, predictor: NDArray[Any]) -> _Trend:
    """By van Elteren's (1960) test. Comparing within groups keeps an unfair selection from looking like a reversal."""
    assert reading.outcome is not None
    used = np.flatnonzero((reading.outcome != UNKNOWN) & (reading.people > 0))
    if len(used) > _SAMPLE:
        used = np.random.default_rng(0).choice(used, _SAMPLE, replace=False)
    if not len(used):
        return _Trend()
    group, members = combine([(code[used] + 1, size + 1) for code, size in reading.groups], len(used))
    values, level = np.unique(predictor[used], return_inverse=True)
    tie, ties = combine([(group, len(members)), (level, len(values))], len(used))
    people = reading.people[used] / reading.rows_per_person
    without, having = (add_up(tie, people * (reading.outcome[used] == value), len(ties)) for value in (0, 1))

    def by_group(figures: Floats) -> Floats:
        return add_up(group[ties], figures, len(members))

    negatives, positives = by_group(without), by_group(having)
    size, pairs, tied = negatives + positives, negatives * positives, by_group(without * having)
    lower = np.cumsum(without) - without - (np.cumsum(negatives) - negatives)[group[ties]]
    # Concordant pairs less discordant ones, and its variance by chance.
    lead = 2 * by_group(having * lower) + tied - pairs
    variance = pairs * (size + 1) / 3 * np.maximum(1 - by_group((without + having) ** 3) / size**3, 0)
    works = (lead > _APPARENTLY * np.sqrt(variance)) & (lead > _AGAINST * (pairs - tied)) & (size >= _SEVERAL)
    total, every, untied = (float((figure / (size + 1)).sum()) for figure in (lead, pairs, pairs - tied))
    error = float(np.sqrt((variance / (size + 1) ** 2).sum()))
    if untied <= 0 or not error:
        return _Trend()
    return _Trend(total / error, total / untied < -_AGAINST - _AGAINST_TIED * (1 - untied / every), bool(works.any()))
