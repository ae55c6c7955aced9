"""The audit of a decision with more than two values, or of a classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from evenhand.auditing._asked import verdict_settings
from evenhand.auditing._class_labels import SEVERAL, Labels, doubts, read_labels
from evenhand.auditing._comparison import Measure
from evenhand.auditing._display import display_names
from evenhand.auditing._examining import Examined, Members, blanks_differ, members, spec_with, whole_and_shown, withheld
from evenhand.auditing._judging import Criterion, Question, answer, unless_one_decision
from evenhand.auditing._kind_options import CLASS_CRITERIA, CLASSES
from evenhand.auditing._kinds import AuditKind, GroupAudit
from evenhand.auditing._rates import Rate, Reason, Shares, shares
from evenhand.auditing._settings import AuditSettings
from evenhand.auditing._tally import Grouping, group_by, group_label, tally
from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.stats import Integers, Mask
from evenhand.tables import UNKNOWN, CountTable, Key, Progress, Role, count_table, one_decision_in, settled

_MOST_MISTAKES = 3


class ClassRates(NamedTuple):
    #: The share of the group that was given this class, and that really belongs to it.
    selection: Rate
    base_rate: Rate
    #: The share that is right: of those who belong to it, and of those who were given it.
    recall: Rate
    precision: Rate


class Mistake(NamedTuple):
    actual: str
    predicted: str
    n: int


@dataclass(frozen=True)
class GroupClasses(Members):
    accuracy: Rate
    classes: Mapping[str, ClassRates]
    #: The commonest, first.
    mistakes: tuple[Mistake, ...]

    def to_dict(self) -> dict[str, Any]:
        classes = [
            {"class": name, **{rate: found.to_dict() for rate, found in rates._asdict().items()}}
            for name, rates in self.classes.items()
        ]
        mistakes = [mistake._asdict() for mistake in self.mistakes]
        return super().to_dict() | {"accuracy": self.accuracy.to_dict(), "classes": classes, "mistakes": mistakes}


@dataclass(frozen=True, eq=False)
class ClassesBreakdown(Examined[GroupClasses]):
    """A pair's ``part`` is "accuracy", or the index of a class."""

    #: The lowest ratio between two groups' shares of a class. It shows what a gap hides where a class is rare.
    ratio: Criterion


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ClassesAudit(GroupAudit):
    """Each verdict holds for all classes and all pairs of groups at once."""

    view = "classes"

    breakdowns: Sequence[ClassesBreakdown]
    #: Without the people whose figures no report may give.
    shown: Sequence[ClassesBreakdown]
    classes: tuple[str, ...]
    predicted: str
    actual: str | None

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each class in each group of each breakdown."""
        return [
            {"by": " × ".join(found.by), "group": group_label(each.group), "n": each.n, "accuracy": each.accuracy.value}
            | {"class": name, **{rate: estimate.value for rate, estimate in rates._asdict().items()}}
            for found in self.breakdowns
            for each in found.groups
            for name, rates in each.classes.items()
        ]

    def to_dict(self) -> dict[str, Any]:
        breakdowns = [found.to_dict() for found in self.breakdowns]
        for criterion in (each for found in breakdowns for each in found["criteria"].values()):
            for pair in filter(None, (criterion["widest"], criterion["clearest"])):
                pair["part"] = self.classes[pair["part"]] if isinstance(pair["part"], int) else pair["part"]
        head = self.json_head("evenhand.classes/1", predicted=self.predicted, actual=self.actual)
        return head | {"classes": list(self.classes), "breakdowns": breakdowns}


def run_classes(data: Any, given: Mapping[str, Any], progress: Progress | None) -> ClassesAudit:
    settings = verdict_settings(given, CLASS_CRITERIA)
    if "predicted" not in given:
        raise InputError(msg("Name the column of the class that each person was given, with --predicted."), "predicted")
    roles = [Role(given["predicted"], "predicted", "missing_decision")]
    roles += [Role(given["actual"], "actual")] if "actual" in given else []
    table = count_table(data, spec_with(given, roles), needs=["groups"], progress=progress)
    labels = read_labels(table, len(table.groups), len(table.groups) + 1 if "actual" in given else None)
    table = replace(table, notes=(*table.notes, *settled(doubts(table, labels), insist=table.insisted)))
    if not table.insisted:
        table = replace(table, one_decision=one_decision_in(labels.predicted, filtered=bool(table.filters)))
    named = display_names(
        table.split_by(range(len(table.groups) + 1)),
        given.get("display_names"),
        [*filter(None, [labels.actual_column])],
    )
    settings = replace(settings, display_names=named)

    def of_cells(cells: Mask, positions: Sequence[int]) -> ClassesBreakdown:
        some = replace(labels, predicted=labels.predicted[cells], actual=labels.actual[cells])
        return _break_down(table.take(cells), some, positions, settings)

    breakdowns, shown = whole_and_shown(table, settings.min_shown, of_cells)
    return ClassesAudit(
        table=table,
        settings=settings,
        breakdowns=breakdowns,
        shown=shown,
        classes=labels.names,
        predicted=labels.predicted_column,
        actual=labels.actual_column,
    )


CLASSES_KIND = AuditKind(CLASSES, CLASS_CRITERIA, run_classes)


class _Side:
    """People by group, by their predicted or else their actual class, and by whether the two agree.

    Either has far fewer cells than both together, and every rate is of one or the other.
    """

    def __init__(self, table: CountTable, labels: Labels, classes: Integers, positions: Sequence[int]) -> None:
        self._table = replace(
            table,
            groups=tuple(table.groups[at] for at in positions),
            strata=(Key("", labels.names),),
            codes=np.column_stack([table.codes[:, list(positions)], classes]),
            outcome=np.where(labels.actual == UNKNOWN, UNKNOWN, labels.actual == labels.predicted).astype(np.int8),
        ).regrouped()
        self._grouping = group_by(self._table, range(len(positions)))
        self.right, self.known = self._table.outcome == 1, self._table.outcome != UNKNOWN
        self._classes, self._count = self._table.codes[:, -1], len(labels.names)

    @property
    def each(self) -> list[Mask]:
        """For each class, its cells."""
        return [self._classes == at for at in range(self._count)]

    def share(self, counted: Mask, among: Mask | None, otherwise: Reason) -> Shares:
        """As a true positive rate, which brings the design effects of weights and of repeated rows."""
        base = np.ones_like(counted) if among is None else among
        recoded = replace(self._table, decision=counted.astype(np.int8), outcome=base.astype(np.int8))
        found = shares(tally(recoded, self._grouping), "tpr")
        return replace(found, reasons=[reason and otherwise for reason in found.reasons])


def _break_down(
    table: CountTable, labels: Labels, positions: Sequence[int], settings: AuditSettings
) -> ClassesBreakdown:
    grouping = group_by(table, positions)
    everybody = tally(table, grouping)
    compared, unchecked = everybody.compared(settings.min_group), _why_unchecked(table, labels)
    if unchecked:
        labels = replace(labels, actual=np.full(len(table), UNKNOWN))
    given, real = (_Side(table, labels, classes, positions) for classes in (labels.predicted, labels.actual))
    accuracy = given.share(given.right, given.known, unchecked or "no_known_outcomes")
    selection = [given.share(cells, None, "no_people") for cells in given.each]
    base_rate = recall = precision = [accuracy] * len(selection)
    if not unchecked:
        base_rate = [real.share(cells, real.known, "no_known_outcomes") for cells in real.each]
        recall = [real.share(real.right, cells, "absent_class") for cells in real.each]
        precision = [given.share(given.right, cells & given.known, "absent_class") for cells in given.each]

    # Groups that are the classes rightly get different ones, and each has the recall of only its own.
    is_class = not labels.repeated_by.isdisjoint(positions)
    blank = blanks_differ(table, grouping, settings, "uneven_blanks")

    def judged(parts: Mapping[Any, Shares], *, is_ratio: bool = False, lacks: bool = True) -> Criterion:
        measures = [Measure(part, found.hits, found.base, found.size) for part, found in parts.items()]
        why = [[found.reasons[at] for found in parts.values() if lacks] for at in range(len(compared))]
        reasons = [next(filter(None, own), None) for own in why]
        question = Question("ratio" if is_ratio else "gap", measures, reasons, everybody.groups)
        found = answer(question, compared, settings.limit(is_ratio), settings, None if is_ratio else everybody.sizes)
        return withheld(found, blank) if blank else found

    used = {at: found for at, found in enumerate(selection) if found.hits[compared].any()}
    criteria = dict.fromkeys(CLASS_CRITERIA, Criterion("undefined", reason=unchecked or "class_is_group"))
    ratio = criteria["demographic_parity"]
    if not is_class or unchecked:
        criteria["demographic_parity"], ratio = judged(used), judged(used, is_ratio=True)
        if ratio.verdict == "violated":
            # 4% against 1% fails an audit if the class is the favourable one, and that is not known here.
            criteria["demographic_parity"] = withheld(criteria["demographic_parity"], "rare_class")
    if not unchecked:
        criteria["accuracy_parity"] = judged({"accuracy": accuracy})
        if not labels.repeated_by.issuperset(positions):
            met_with = {at: found for at, found in enumerate(recall) if found.base[compared].any()}
            criteria["equal_opportunity"] = judged(met_with, lacks=not is_class)
    criteria = {name: unless_one_decision(found, table.one_decision, settings) for name, found in criteria.items()}

    by_class = [
        [found.rates(settings.alpha) for found in each]
        for each in zip(selection, base_rate, recall, precision, strict=True)
    ]
    rows = zip(
        members(everybody, settings.min_group),
        accuracy.rates(settings.alpha),
        _mistakes(table, labels, grouping),
        strict=True,
    )
    groups = tuple(
        GroupClasses(
            *who,
            right,
            {
                name: ClassRates(*(rate[at] for rate in rates))
                for name, rates in zip(labels.names, by_class, strict=True)
            },
            mistakes,
        )
        for at, (who, right, mistakes) in enumerate(rows)
    )
    return ClassesBreakdown(grouping.by, groups, criteria, ratio)


def _why_unchecked(table: CountTable, labels: Labels) -> Reason | None:
    """Why nothing can be said of who was classed rightly."""
    if labels.actual_column is None:
        return "no_actual_class"
    given, known = (np.bincount(labels.predicted, table.people * among) for among in (1, labels.actual != UNKNOWN))
    if not known.any():
        return "no_known_outcomes"
    # So many would have been checked, had this class been followed up like the rest.
    expected = given * known.sum() / given[known > 0].sum()
    return "actual_follows_class" if ((known == 0) & (expected >= SEVERAL / 2)).any() else None


def _mistakes(table: CountTable, labels: Labels, grouping: Grouping) -> list[tuple[Mistake, ...]]:
    wrong, count = (labels.actual != UNKNOWN) & (labels.actual != labels.predicted), len(labels.names)
    shape = (len(grouping.groups), count, count)
    codes = np.ravel_multi_index((grouping.of_cell[wrong], labels.actual[wrong], labels.predicted[wrong]), shape)
    kinds, of_cell = np.unique(codes, return_inverse=True)
    people = np.bincount(of_cell, table.people[wrong], len(kinds))
    found: list[tuple[Mistake, ...]] = [()] * shape[0]
    order = np.argsort(-people, kind="stable")
    for group, actual, predicted, n in zip(*np.unravel_index(kinds[order], shape), people[order], strict=True):
        if len(found[group]) < _MOST_MISTAKES:
            found[group] += (Mistake(labels.names[actual], labels.names[predicted], int(n)),)
    return found
