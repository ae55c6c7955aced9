"""Going on from an audit, with its file and its form: explaining the gap, mending it and watching it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from evenhand import explaining, governance, mitigation, monitoring
from evenhand.auditing import CRITERIA
from evenhand.errors import InputError
from evenhand.explaining import PROXIES, SUBGROUPS
from evenhand.files import json_text
from evenhand.i18n import msg
from evenhand.mitigation import FIT_POLICY
from evenhand.monitoring import MONITOR
from evenhand.options import DECISIONS, READING, SIDE_BY_SIDE, Options
from evenhand.reports.criteria import WORDING
from evenhand.reports.words import RATE_NAMES
from evenhand.web._shelf import Kept
from evenhand.web._visit import Context, Visit
from evenhand.web.pages import _judging, audit
from evenhand.web.pages._fields import Field, given, labelled
from evenhand.web.pages._results import worked_out

Given = dict[str, Any]
#: From the file, what the audit's form says of its columns, and the page's own fields, to a result.
Work = Callable[[Any, Given, Given], Kept[Any]]

_VERDICTS = (_judging.TOLERANCE, _judging.RATIO_LIMIT, _judging.CONFIDENCE, _judging.MIN_GROUP)
_IGNORE = Field(
    PROXIES["ignore"],
    msg("Columns to leave out"),
    msg("The decision, its score and the outcome are left out in any case."),
    "columns",
)
_RATE = Field(
    SUBGROUPS["rate"],
    msg("Who fares worst on"),
    choices={
        rate: (msg("The decision") if rate == "selection" else RATE_NAMES[rate],)  # type: ignore[index]
        for rate in SUBGROUPS["rate"].kind.choices
    },
)
#: It has a name of its own, since the audit's smallest group is another thing.
_SMALLEST = Field(SUBGROUPS["min_group"].but(name="smallest", required=True), msg("Smallest subgroup"))
_FEATURES = Field(
    PROXIES["features"], msg("Try only these columns"), msg("If none is ticked, all are tried but for identifiers.")
)

_CRITERION = Field(
    FIT_POLICY["criterion"],
    msg("The criterion to meet"),
    shown_as="cards",
    choices={name: (WORDING[name].name, WORDING[name].question) for name in CRITERIA if CRITERIA[name].mendable},
)
_MENDING = (
    _CRITERION,
    _judging.TOLERANCE,
    Field(FIT_POLICY["no_levelling_down"], msg("No group may do worse than today")),
    Field(FIT_POLICY["no_randomness"], msg("Decide nobody by lot")),
)
_MENDING_MORE = (
    Field(FIT_POLICY["false_approval_cost"], msg("Cost of a wrong favourable decision")),
    Field(FIT_POLICY["false_refusal_cost"], msg("Cost of a wrong unfavourable decision")),
    _judging.RATIO_LIMIT,
    _judging.CONFIDENCE,
    replace(_judging.MIN_GROUP, hint=msg("Smaller groups keep today's rule.")),
    Field(FIT_POLICY["seed"], msg("Seed")),
    Field(FIT_POLICY["in_sample"], msg("Meet it on these rows only, with no promise for new data")),
)

_DAY = msg("A day, such as 2026-01-31.")
_WATCHING = (
    Field(MONITOR["time"], msg("The column of decision dates")),
    Field(
        MONITOR["every"],
        msg("Length of a period"),
        choices={"": (msg("Choose…"),), "day": (msg("A day"),), "week": (msg("A week"),), "month": (msg("A month"),)},
    ),
    Field(MONITOR["outcome_delay"], msg("Days until an outcome is final"), msg("Optional.")),
    Field(
        MONITOR["baseline"],
        msg("Earlier decisions to compare with"),
        msg("Optional. Such as the audited ones, with the same columns. They need no dates."),
        "file",
    ),
    Field(MONITOR["features"], msg("Other columns to follow"), msg("Optional.")),
)
_WATCHING_MORE = (
    Field(MONITOR["outcome_time"], msg("The column of outcome dates")),
    Field(MONITOR["appealed"], msg("The column of appeals")),
    Field(MONITOR["harmed"], msg("The column of reported harms")),
    Field(
        MONITOR["date_order"],
        msg("How dates are written"),
        choices={
            "": (msg("Work it out"),),
            "dmy": (msg("Day first (dmy)"),),
            "mdy": (msg("Month first (mdy)"),),
            "ymd": (msg("Year first (ymd)"),),
        },
    ),
    Field(MONITOR["timezone"], msg("Time zone"), msg("Such as Europe/Istanbul.")),
    Field(MONITOR["through"], msg("The data is complete up to"), _DAY, "text"),
    Field(MONITOR["acknowledged"], msg("Alarms are dealt with up to"), _DAY, "text"),
    Field(MONITOR["min_change"], msg("Smallest change for an alarm, in percentage points"), shown_as="percent"),
    *_VERDICTS,
    _judging.REFERENCE,
    _judging.CONTROL,
)


def explain_page(visit: Visit) -> Context:
    questions: dict[str, tuple[Work, Sequence[Field], Sequence[Field]]] = {
        "alike": (
            _among_the_alike,
            [replace(_judging.CONTROL, option=_judging.CONTROL.option.but(required=True))],
            [*_VERDICTS, _judging.EXACT, _judging.REFERENCE, *_judging.CONTROL_KINDS],
        ),
        "proxies": (_proxies, [_IGNORE], [_judging.CONFIDENCE, _FEATURES]),
        "subgroups": (_subgroups, [_IGNORE, _RATE, _SMALLEST], [_judging.CONFIDENCE]),
    }
    question = visit.text("question") if visit.text("question") in questions else "alike"
    context = _page(visit, *questions[question])
    visit.fill({"question": question})
    return context


def mend_page(visit: Visit) -> Context:
    return _page(visit, _policy, _MENDING, _MENDING_MORE)


def monitor_page(visit: Visit) -> Context:
    return _page(visit, _monitoring, _WATCHING, _WATCHING_MORE)


def _page(visit: Visit, work: Work, main: Sequence[Field], more: Sequence[Field]) -> Context:
    if visit.action == "example":
        # The page's own questions are still to be answered, so there is nothing to run.
        audit.take_example(visit, {**audit.example_fields(visit), "action": "read"})
    context: Context = {**audit.decisions_form(visit), "score_only": work is _policy}
    if context["score_only"]:
        # A policy moves a threshold, so a column of decisions from the audit has no part in it.
        visit.fill({"decision": context["by_threshold"]})
    labels = context["labels"] | labelled(visit, [*main, *more])

    def worked() -> Kept[Any] | None:
        columns = Options(DECISIONS, SIDE_BY_SIDE, READING).among(audit.audit_options(visit, context["columns"]))
        own = given(visit, [*main, *more])
        return None if visit.errors else work(audit.source(visit), columns, own | {"progress": visit.check_time})

    places = audit.PLACES | ({"min_group": _SMALLEST.name} if _SMALLEST in main else {})
    return context | {"labels": labels, "main": main, "more": more} | worked_out(visit, worked, places=places)


def _among_the_alike(source: Any, columns: Given, own: Given) -> Kept[Any]:
    return Kept(replace(governance.audit(source, **columns, **own), request=None), "audit")


def _proxies(source: Any, columns: Given, own: Given) -> Kept[Any]:
    _check_rows(columns)
    if "weight" in columns:
        raise InputError(msg("This method cannot use sampling weights. Leave out --weight."), "weight")
    own["ignore"] = _ignored(columns, own, "approved", "flagged", "score", "outcome")
    return Kept(explaining.proxies(source, **PROXIES.among(columns), **own), "proxies")


def _subgroups(source: Any, columns: Given, own: Given) -> Kept[Any]:
    """With no groups named, every column is searched. A score beside a column of decisions is only that decision."""
    _check_rows(columns)
    unused = {"groups", "bands"}
    if columns.keys() & {"approved", "flagged"}:
        own["ignore"] = _ignored(columns, own, "score")
        unused.add("score")
    own["min_group"] = own.pop(_SMALLEST.name)
    options = {name: value for name, value in columns.items() if name not in unused}
    return Kept(explaining.subgroups(source, **options, **own), "subgroups")


def _policy(source: Any, columns: Given, own: Given) -> Kept[Any]:
    if own.get("in_sample"):
        own.pop("confidence", None)
    found = mitigation.fit_policy(source, **columns, **own)
    return Kept(found, "mitigation", {"policy.json": lambda _: json_text(found.policy.to_dict())})


def _monitoring(source: Any, columns: Given, own: Given) -> Kept[Any]:
    _check_rows(columns)
    return Kept(monitoring.monitor(source, **columns, **own), "monitoring")


def _check_rows(columns: Given) -> None:
    if SIDE_BY_SIDE.among(columns):
        raise InputError(msg("This needs a row for each person, and not counts side by side."), "decision")


def _ignored(columns: Given, own: Given, *roles: str) -> list[str]:
    """The ticked columns, and those that play these roles. A yes/no column is given as a mapping to its values."""
    named = [columns[role] for role in roles if role in columns]
    return [*own.get("ignore", ()), *(name if isinstance(name, str) else next(iter(name)) for name in named)]
