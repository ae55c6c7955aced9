"""Outcomes that the refused never had a chance to show."""

import re
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from evenhand.i18n import Message, msg
from evenhand.stats import Floats, Mask, add_up
from evenhand.tables._as_read import SAMPLED, SEVERAL, Reading, is_constant
from evenhand.tables._counts import UNKNOWN, YesNo
from evenhand.tables._headings import favour_named, heading_words, names_a_setback, names_repayment
from evenhand.tables._outcome_jump import Jumps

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
_LABEL = re.compile(r"label|target|actual|class|is .+|etiket|hedef|gerçek|sinif")
_PREDICTION = re.compile(r"\b(y?pred(s|icted|ictions?)?|y ?hat|flag(ged)?|tahmini?)\b")
#: Even with many overrides, no more of the refused than this have the other outcome.
_MOST_OVERRIDDEN = 0.35
#: Odds that change so many times at one score have jumped. Standard errors: at the decision's cut, and at any other.
_JUMP, _AT_THE_CUT, _ELSEWHERE = 2.5, 3.5, 5.0
#: A decision follows the score if this share of the refused are those who score worst.
_FOLLOWS = 0.9
#: Hardly any model of people has the first AUC. Few have the second, and then so lopsided a pair of errors.
_INCREDIBLE, _SUSPECT, _TIMES_RARER, _ONE_SIDED = 0.95, 0.85, 4, 3


class Unseen(NamedTuple):
    #: The entries whose outcomes nobody can have seen.
    among: Mask | None = None
    #: Whether the outcomes of the refused may be real, but look filled in.
    doubted: bool = False


def unseen_outcomes(reading: Reading) -> Unseen:
    """A declined loan is often recorded as not repaid, or as not in default. Nobody saw either."""
    if reading.outcome is None or _counts_both_outcomes_of_the_refused(reading):
        return Unseen()
    known = reading.outcome != UNKNOWN
    favour = None if reading.score is None else reading.score * (-reading.sign if reading.flags else reading.sign)
    refused = None if reading.decision is None else known & (reading.decision == reading.flags)
    if refused is not None and _is_a_test_set(reading) and len(np.unique(reading.outcome[refused])) > 1:
        return Unseen()
    if (alike := _all_alike(reading, known, refused, favour)) is not None:
        return Unseen(alike)
    if favour is not None and (shown := _by_a_jump(reading, known, refused, favour)):
        return shown
    return Unseen(doubted=refused is not None and _too_accurate(reading, refused, known & ~refused))


def _all_alike(reading: Reading, known: Mask, refused: Mask | None, favour: Floats | None) -> Mask | None:
    """The least favoured people, if they all have one outcome where their neighbours have both."""
    if refused is not None and _ends_abruptly(reading, refused, known & ~refused, favour):
        return refused
    if favour is None or reading.decision_column:
        return None
    # The scores may have been cut elsewhere, when the outcomes arose.
    cut = max(float(favour.min(where=reading.outcome == value, initial=np.inf)) for value in (0, 1))
    lowest = known & (favour < cut)
    several = lowest.any() and not is_constant(favour[lowest])
    return lowest if several and _ends_abruptly(reading, lowest, known & ~lowest, favour) else None


def _by_a_jump(reading: Reading, known: Mask, refused: Mask | None, favour: Floats) -> Unseen | None:
    """Those below a jump in the outcome, or nobody where there is clearly none. None if the scores cannot tell."""
    assert reading.outcome is not None
    used = np.flatnonzero(known & (reading.people > 0))
    used = used[:: len(used) // SAMPLED + 1]
    people = reading.people[used] / reading.rows_per_person
    if people.sum() < 4 * SEVERAL:
        return None
    theirs = people * (False if refused is None else refused[used])
    if not (jumps := Jumps.of(favour[used], people, reading.outcome[used] == 1, theirs.sum() / people.sum())):
        return None
    shared = theirs[favour[used] < jumps.cuts[0]].sum()
    follows = shared > _FOLLOWS * max(theirs.sum(), jumps.below[0] * people.sum())
    errors = np.where(jumps.mixed & (jumps.size > np.log(_JUMP)), jumps.size / jumps.error, 0)
    # Among a few scores, an uneven step is no surprise.
    may_be_elsewhere = not reading.decision_column and len(set(jumps.cuts.tolist())) >= SEVERAL
    if refused is not None and follows and errors[:, 0].max() > _AT_THE_CUT:
        lowest, rarer = refused, jumps.rarer[errors[:, 0].argmax(), 0]
    elif may_be_elsewhere and errors.max() > _ELSEWHERE:
        at = errors.max(axis=0).argmax()
        lowest, rarer = known & (favour < jumps.cuts[at]), jumps.rarer[errors[:, at].argmax(), at]
    else:
        return Unseen() if follows and (jumps.size + 2 * jumps.error)[:, 0].min() < np.log(_JUMP) else None
    below, above = (
        float(np.average(reading.outcome[side] == rarer, weights=reading.people[side]))
        for side in (lowest, known & ~lowest)
    )
    real = below > _MOST_OVERRIDDEN or _errs_both_ways(reading.outcome_column, below, 1 - above)
    return None if real else Unseen(lowest)


def _too_accurate(reading: Reading, refused: Mask, others: Mask) -> bool:
    """Whether the refused fare well more seldom than under a real model, by the AUC that the two errors imply."""
    good = reading.outcome != reading.flags
    missed, stopped, served, mistaken = (
        float(reading.people @ (side & kind)) / reading.rows_per_person
        for side in (refused, others)
        for kind in (good, ~good)
    )
    if min(missed + stopped, served + mistaken, missed + served, stopped + mistaken) < SEVERAL:
        return False
    below, above = missed / (missed + stopped), served / (served + mistaken)
    if below > _MOST_OVERRIDDEN or _errs_both_ways(reading.outcome_column, below, 1 - above):
        return False
    sizes = np.array([missed + served, stopped + mistaken]) + 1
    wrong = (np.array([missed, mistaken]) + 0.5) / sizes
    normal = np.array([NormalDist().inv_cdf(share) for share in wrong])
    error = np.sqrt((2 * np.pi * np.exp(normal**2) * wrong * (1 - wrong) / sizes).sum())
    at_least = NormalDist().cdf((-normal.sum() - 2 * error) / np.sqrt(2))
    lopsided = above > _TIMES_RARER * below and wrong[1] > _ONE_SIDED * wrong[0]
    return bool(at_least > (_SUSPECT if lopsided else _INCREDIBLE))


def _counts_both_outcomes_of_the_refused(reading: Reading) -> bool:
    """A column for each, as in a confusion matrix, says that they were seen, even where it holds only zeros."""
    decision, outcome = reading.decision_column, reading.outcome_column
    if not (decision and outcome and outcome.side_by_side):
        return False
    refused = set(decision.yes if reading.flags else decision.no)
    return bool(refused & set(outcome.yes) and refused & set(outcome.no))


def _is_a_test_set(reading: Reading) -> bool:
    """Predictions beside labels, which were all known beforehand. A loan's fate, or a later decision, is no label."""
    decision, outcome = reading.decision_column, reading.outcome_column
    if not (decision and outcome) or _follows_from_a_decision(outcome):
        return False
    label = heading_words(outcome.column)
    return bool(
        _PREDICTION.search(heading_words(decision.column)) and (_LABEL.fullmatch(label) or _TRUE_LABEL.fullmatch(label))
    )


def _follows_from_a_decision(outcome: YesNo) -> bool:
    return _is_of_a_loan(outcome) or any(map(favour_named, (outcome.column, *outcome.yes)))


def _is_of_a_loan(outcome: YesNo | None) -> bool:
    names = (outcome.column, *outcome.yes, *outcome.no) if outcome else ()
    return any(names_repayment(name) or names_a_setback("default", name) for name in names)


def _errs_both_ways(outcome: YesNo | None, among_refused: float, among_others: float) -> bool:
    """Whether two rates of error are an accurate model's. A loan's fate, or a later decision, looks so by overrides."""
    if outcome is None or _follows_from_a_decision(outcome):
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
    if size < SEVERAL or not others.any():
        return False
    shared = _usual_outcome(reading, refused)
    people, differs = reading.people[others], reading.outcome[others] != shared
    exceptions: float = reading.people[refused & (reading.outcome != shared)].sum() / reading.rows_per_person
    expected, overridden = shared == reading.flags, _OVERRIDDEN
    if _is_of_a_loan(reading.outcome_column):
        # No lender's borrowers mostly fail to repay, so such a table is a trial of a model on known outcomes.
        overridden = 0 if expected and np.average(differs, weights=people) < 0.5 else _OVERRIDDEN_LOANS
    few = overridden * min(size, people[differs].sum() / reading.rows_per_person)
    if exceptions and exceptions > min(few, size * np.average(differs, weights=people) / _TIMES_MORE):
        return False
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


def unseen_note(reading: Reading, unseen: Mask) -> Message:
    column, happened = reading.outcome_column, _usual_outcome(reading, unseen)
    assert column
    people = int(reading.people[unseen].sum())
    share = reading.people[unseen & (reading.outcome == happened)].sum() / people
    if column.side_by_side:
        return msg(
            "The columns of counts do not split the {n} least favoured people by outcome, so it counts as unknown "
            "for them. If they all really had the same one, add --real-outcomes.",
            n=people,
        )
    value = list(column.yes if happened else column.no) or [str(happened)]
    if share < 1 - _OVERRIDDEN_LOANS:
        return msg(
            "The outcome {column:q} is {value:or} for most of the {n} least favoured people, and changes abruptly at "
            "the next score, as if few of them had a chance to show another. So it counts as unknown for them. If "
            "it is real, add --real-outcomes.",
            column=column.column,
            value=value,
            n=people,
        )
    return msg(
        "The outcome {column:q} is {value:or} for all or nearly all of the {n} least favoured people, as if "
        "they had no chance to show another. So it counts as unknown for them. If it is real, add "
        "--real-outcomes.",
        column=column.column,
        value=value,
        n=people,
    )
