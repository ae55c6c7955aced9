"""Applying a policy: a table and a policy's file in, and the table with each person's decision out."""

import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.errors import InputError
from evenhand.i18n import msg
from evenhand.mitigation import APPLY_POLICY, Policy, apply_policy
from evenhand.web._shelf import Kept
from evenhand.web._visit import Context, Visit
from evenhand.web.pages import _judging, audit
from evenhand.web.pages._fields import Field, given, labelled
from evenhand.web.pages._results import worked_out

_POLICY = Field(
    APPLY_POLICY["out"].but(name="policy"),
    msg("The policy's file"),
    msg("The JSON file that “Fit a policy” gives you."),
    "file",
)
_MAIN = (
    Field(APPLY_POLICY["id"], msg("Person's id"), msg("The same id always gets the same draw.")),
    Field(
        APPLY_POLICY["otherwise"],
        msg("If somebody's group is empty or new"),
        msg("Unless you stop, a person without a score is left undecided."),
        choices={
            "stop": (msg("Stop and tell me"),),
            "today": (msg("Use today's threshold"),),
            "blank": (msg("Leave them undecided"),),
        },
    ),
)
_MORE = (
    Field(APPLY_POLICY["prefix"], msg("Text before the new columns' names")),
    _judging.MISSING,
    Field(APPLY_POLICY["insist"], msg("Decide even if the scores seem to be on another scale")),
)


def page(visit: Visit) -> Context:
    if visit.action == "attach":
        with visit.attempt():
            _policy(visit)
        if visit.errors and any(visit.sent.get("attached", ())):
            visit.refuse_file(_POLICY.name, visit.errors[_POLICY.name])
    context = audit.opened_table(visit)
    labels = APPLY_POLICY.labels | labelled(visit, [_POLICY, *_MAIN, *_MORE])

    def work() -> Kept[Any] | None:
        options = given(visit, [*_MAIN, *_MORE]) | context["columns"].reading
        policy = _policy(visit)
        if visit.errors:
            return None
        with tempfile.TemporaryDirectory(prefix="evenhand-decisions-") as folder:
            out = Path(folder, "decisions.csv")
            found = apply_policy(policy, audit.source(visit), out=out, progress=visit.check_time, **options)
        copies = {name: partial(_decided, policy, options, name) for name in ("decisions.xlsx", "decisions.csv")}
        return Kept(found, "policy", copies=copies)

    return context | {"labels": labels, "policy": _POLICY, "main": _MAIN, "more": _MORE} | worked_out(visit, work)


def _policy(visit: Visit) -> Policy:
    try:
        return Policy.load(_POLICY.read(visit))
    except InputError as error:
        # The working copy's path is ours, and means nothing to the user.
        named = replace(error.message, values={**error.message.values, "path": visit.text("attached")})
        raise InputError(named, _POLICY.name) from error


def _decided(policy: Policy, options: dict[str, Any], name: str, table: Path) -> bytes:
    """A decision depends on the group, the score and the id alone, so these are the ones that the report counted."""
    with tempfile.TemporaryDirectory(prefix="evenhand-decisions-") as folder:
        apply_policy(policy, table, out=Path(folder, name), **options)
        return Path(folder, name).read_bytes()
