"""Auditing amounts, such as pay: a file and the meaning of its columns in, and the report out."""

from dataclasses import replace
from random import Random
from typing import Any

from evenhand.governance import AUDIT_AMOUNTS, audit_amounts, plan_text
from evenhand.i18n import Translator, msg
from evenhand.web._shelf import Kept
from evenhand.web._visit import Context, Visit
from evenhand.web.pages import _judging, audit
from evenhand.web.pages._fields import Field, given, labelled
from evenhand.web.pages._own_table import own_table
from evenhand.web.pages._results import worked_out

_MAIN = (
    Field(AUDIT_AMOUNTS["amount"].but(required=True), msg("The column of amounts")),
    Field(
        AUDIT_AMOUNTS["actual"],
        msg("The column of actual amounts"),
        msg("Optional. If the amounts are predictions, what they turned out to be."),
    ),
    Field(
        AUDIT_AMOUNTS["better"].but(required=True),
        msg("Which is better for the person?"),
        shown_as="cards",
        choices={
            "higher": (msg("A higher amount"), msg("As with pay or a credit limit.")),
            "lower": (msg("A lower amount"), msg("As with a price or a wait.")),
        },
    ),
    _judging.CONTROL,
)
_MORE = (
    replace(_judging.TOLERANCE, title=msg("Tolerance, in percent")),
    _judging.CONFIDENCE,
    _judging.MIN_GROUP,
    replace(_judging.RATIO_LIMIT, hint=msg("Between the groups' errors, for predictions.")),
    *(Field(option) for option in AUDIT_AMOUNTS.only("count", "weight", "id")),
    _judging.MISSING,
    Field(AUDIT_AMOUNTS["where"], hint=msg("Such as “year=2026”."), shown_as="list"),
    _judging.EXACT,
    Field(AUDIT_AMOUNTS["insist"], hint=msg("Even where the data suggests a mistake.")),
    _judging.REFERENCE,
    *_judging.CONTROL_KINDS,
)


def page(visit: Visit) -> Context:
    context, source = own_table(visit, _example)
    labels = AUDIT_AMOUNTS.labels | labelled(visit, [*_MAIN, *_MORE])

    def work() -> Kept[Any] | None:
        options = given(visit, [*_MAIN, *_MORE]) | context["columns"].reading
        with visit.attempt():
            options |= audit.group_options(visit, context["columns"], options)
        if visit.errors:
            return None
        # An upload's path is ours, so no command is suggested on it.
        found = replace(audit_amounts(source(), progress=visit.check_time, **options), request=None)
        plan = {"kind": "amounts", "files": [visit.upload_name], **options}
        return Kept(
            found, "amounts", {} if visit.text("example") else {"plan.toml": lambda t: plan_text(plan, lang=t.lang)}
        )

    context |= {"labels": labels, "planned": AUDIT_AMOUNTS, "main": _MAIN, "more": _MORE}
    return context | worked_out(visit, work, places=audit.PLACES)


def _example(t: Translator) -> tuple[list[list[object]], dict[str, str | list[str]]]:
    """Women are paid 4% less for the same job and years, and fewer of them have the better paid job."""
    header, lot = [t("Sex"), t("Job"), t("Years"), t("Pay")], Random(0)
    rows: list[list[object]] = [[*header]]
    for woman in [True, False] * 200:
        senior, years = lot.random() < (0.3 if woman else 0.5), lot.randrange(25)
        pay = (52_000 if senior else 36_000) * 1.015**years * (0.96 if woman else 1) * lot.uniform(0.9, 1.1)
        rows.append([t("Women") if woman else t("Men"), t("Manager") if senior else t("Clerk"), years, round(pay)])
    return rows, {"groups": header[:1], "amount": header[3], "better": "higher", "control": header[1:3]}
