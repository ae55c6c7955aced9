"""Feedback loops: patrols follow the records, and the records follow the patrols."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.options import Number, takes
from evenhand.result import Result, as_json
from evenhand.simulation._options import FEEDBACK
from evenhand.simulation._patrols import Day, Incidents, Model, Policy, patrol, shares
from evenhand.simulation._settings import listed, number, plain
from evenhand.stats import Floats

MOST_REGIONS = 1_000
#: Days × runs × regions.
MOST_STEPS = 200_000_000
_LARGEST_AMOUNT = 10**9
_CHECKPOINTS = 60
#: What the comparison of remedies explores, when the policy itself does not.
_USUAL_EXPLORE = 0.1


@dataclass(frozen=True)
class Spread:
    """Each region's mean over the runs, and the range that holds the middle 90% of runs."""

    mean: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]


@dataclass(frozen=True)
class Moment:
    """The share that the policy goes by (of records, or of records per visit), at the end of a day.

    ``error`` is the largest distance between a region's share and its true one, averaged over the runs.
    """

    day: int
    share: Spread
    error: float


@dataclass(frozen=True)
class Course:
    """What one policy leads to. ``records`` and ``visits`` are means over the runs."""

    policy: Policy
    runs: int
    records: tuple[float, ...]
    visits: tuple[float, ...]
    recorded_share: Spread
    per_visit_share: Spread
    history: tuple[Moment, ...]

    @property
    def error(self) -> float:
        return self.history[-1].error


@dataclass(frozen=True)
class FeedbackResult(Result):
    """The chosen policy's ``course``, and in ``remedies`` the courses with neither remedy, each alone, and both."""

    view = "feedback"

    regions: tuple[str, ...]
    start: tuple[Fraction, ...]
    true_rates: tuple[Fraction, ...]
    days: int
    incidents: Incidents
    seed: int
    course: Course
    remedies: tuple[Course, ...]

    @property
    def records(self) -> list[float]:
        """The final records, as a mean over the runs."""
        return [plain(record) for record in self.course.records]

    @property
    def true_share(self) -> list[float]:
        total = sum(self.true_rates)
        return [float(rate / total) for rate in self.true_rates]

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each region."""
        columns = zip(self.regions, self.start, self.true_rates, self.true_share, self.records, strict=True)
        return [
            {
                "region": region,
                "starting_record": plain(start),
                "true_rate": plain(rate),
                "true_share": share,
                "record": record,
            }
            for region, start, rate, share, record in columns
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": "evenhand.feedback/1",
            "regions": list(self.regions),
            "starting_records": [plain(record) for record in self.start],
            "true_rates": [plain(rate) for rate in self.true_rates],
            "true_share": self.true_share,
            "days": self.days,
            "incidents": self.incidents,
            "seed": self.seed,
            **_course_dict(self.course),
            "history": as_json(self.course.history),
            "remedies": [_course_dict(course) for course in self.remedies],
        }


@takes(FEEDBACK)
def simulate_feedback(
    records: str | Iterable[Number],
    true_rates: str | Iterable[Number],
    *,
    days: int = 365,
    model: Model = "greedy",
    explore: Number = 0,
    per_visit: bool = False,
    incidents: Incidents = "steady",
    runs: int = 200,
    regions: str | Iterable[str] | None = None,
    seed: int = 0,
) -> FeedbackResult:
    """Send one patrol a day by the records, and compare the recorded shares with the true ones.

    Parameters
    ----------
    records, true_rates
        Each region's starting record, and its true incidents a day: lists, text such as ``"6,5"``, or mappings or
        series by the regions' names.

    Returns
    -------
    FeedbackResult
        The records' course under the chosen policy, and under each remedy.

    Examples
    --------
    >>> simulate_feedback([6, 5], [3, 3], days=4).records
    [18, 5]
    """
    if labelled := [each for each in (records, true_rates) if hasattr(each, "keys")]:
        labels = list(labelled[0].keys())
        records, true_rates = _in_order(records, labels), _in_order(true_rates, labels)
        # A series that only counts its rows names nothing.
        regions = labels if regions is None and labels != list(range(len(labels))) else regions
    start = tuple(number(record, "records", most=_LARGEST_AMOUNT) for record in listed(records))
    rates = tuple(number(rate, "true_rates", most=_LARGEST_AMOUNT) for rate in listed(true_rates))
    names = _region_names(start, rates, regions)
    if days * runs * len(names) > MOST_STEPS:
        raise InputError(
            msg("Days × runs × regions may be at most {most}. Lower --runs or --days.", most=MOST_STEPS), field="runs"
        )
    chosen = Policy(model, float(number(explore, "explore", most=1)), bool(per_visit))
    policies = [
        Policy(model, share, divided) for divided in (False, True) for share in (0.0, chosen.explore or _USUAL_EXPLORE)
    ]
    courses = tuple(_follow(start, rates, policy, incidents, days, runs, seed) for policy in policies)
    return FeedbackResult(names, start, rates, days, incidents, seed, courses[policies.index(chosen)], courses)


def _in_order(values: Any, labels: Sequence[Any]) -> Any:
    if not hasattr(values, "keys"):
        return values
    if not len(values) == len(labels) == len(set(values.keys()) & set(labels)):
        raise InputError(msg("--records and --true-rates must name the same regions, once each."), "true_rates")
    return [values[label] for label in labels]


def _region_names(start: Sequence[Fraction], rates: Sequence[Fraction], given: Iterable[str] | None) -> tuple[str, ...]:
    if len(start) != len(rates):
        raise InputError(
            msg(
                "--records and --true-rates need one number for each region, but have {records} and {rates}. "
                "Put commas between regions, and write decimals with a point.",
                records=len(start),
                rates=len(rates),
            ),
            field="true_rates",
        )
    if not 2 <= len(start) <= MOST_REGIONS:
        raise InputError(
            msg("Give from 2 to {most} regions, as in --records 6,5 --true-rates 3,3.", most=MOST_REGIONS),
            field="records",
        )
    if not any(rates):
        raise InputError(msg("Every true rate is 0. Give at least one region some incidents."), field="true_rates")
    if given is None:
        return tuple(f"R{index}" for index in range(1, len(start) + 1))
    names = tuple(str(name).strip() for name in listed(given))
    if len(names) != len(start) or len(set(names) - {""}) != len(start):
        raise InputError(msg("--regions needs {n} different names, one for each record.", n=len(start)), "regions")
    return names


def _follow(
    start: Sequence[Fraction],
    rates: Sequence[Fraction],
    policy: Policy,
    incidents: Incidents,
    days: int,
    runs: int,
    seed: int,
) -> Course:
    if policy.model == "greedy" and not policy.explore and incidents == "steady":
        runs = 1
    total = sum(rates)
    truth = np.array([float(rate / total) for rate in rates])
    # Spaced as squares, because most of the change comes early.
    checkpoints = sorted({-(-days * step**2 // _CHECKPOINTS**2) for step in range(_CHECKPOINTS + 1)})
    history = []
    for day in patrol(start, rates, policy, incidents, checkpoints=checkpoints, runs=runs, seed=seed):
        history.append(_moment(day, policy, truth))
    return Course(
        policy,
        runs,
        records=tuple(day.records.mean(axis=0).tolist()),
        visits=tuple(day.visits.mean(axis=0).tolist()),
        recorded_share=_spread(shares(day.records)),
        per_visit_share=_spread(shares(day.per_visit)),
        history=tuple(history),
    )


def _moment(day: Day, policy: Policy, truth: Floats) -> Moment:
    believed = shares(day.per_visit if policy.per_visit else day.records)
    return Moment(day.number, _spread(believed), float(np.abs(believed - truth).max(axis=1).mean()))


def _spread(values: Floats) -> Spread:
    low, high = np.quantile(values, [0.05, 0.95], axis=0).tolist()
    return Spread(tuple(values.mean(axis=0).tolist()), tuple(low), tuple(high))


def _course_dict(course: Course) -> dict[str, Any]:
    return {
        **as_json(course.policy),
        "runs": course.runs,
        "records": [plain(record) for record in course.records],
        "visits": [plain(visits) for visits in course.visits],
        "recorded_share": as_json(course.recorded_share),
        "per_visit_share": as_json(course.per_visit_share),
        "error": course.error,
    }
