"""The audit page's actions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from evenhand import governance
from evenhand.auditing import CRITERIA, EXAMPLE_CREDIT, EXAMPLE_FILE, Audit, example_options
from evenhand.errors import InputError
from evenhand.governance import PROFILES, load_profile
from evenhand.i18n import LANGUAGES, Translator, msg
from evenhand.options import THRESHOLDS
from evenhand.reports.criteria import WORDING
from evenhand.reports.render import report_document
from evenhand.tables import Pasted
from evenhand.web._shelf import Kept, Writer
from evenhand.web._visit import Context, Visit
from evenhand.web.pages._fields import field_name, labelled
from evenhand.web.pages._judging import REFERENCE
from evenhand.web.pages.audit._answers import READING, said_of_the_table, set_aside, turn_to
from evenhand.web.pages.audit._columns import Columns, needs_bands, preview, read_columns, reading_options
from evenhand.web.pages.audit._options import (
    BY_COUNTS,
    BY_THRESHOLD,
    DEFAULTS,
    FURTHER,
    audit_options,
    example_fields,
)
from evenhand.web.pages.audit._slider import Slider, slider_for

#: The fields that are not named as their keywords.
PLACES = {
    **dict.fromkeys(("approved", "flagged", "negative"), "decision"),
    **dict.fromkeys(THRESHOLDS, "threshold"),
    **dict.fromkeys(("approved_counts", "flagged_counts"), "picked_counts"),
    "bands": "groups",
    "strata": "control",
}


@dataclass(frozen=True)
class _Audited(Kept[Audit]):
    slider: Slider | None = None


def page(visit: Visit) -> Context:
    if visit.action == "example":
        take_example(visit, example_fields(visit))
    if visit.action == "redraw" and visit.text("example"):
        _translate_example(visit)
    form = decisions_form(visit)
    audited = visit.recall(_Audited) if visit.action in ("slide", "redraw", "adopt") else None
    if visit.action == "adopt":
        _adopt_threshold(visit, audited.slider if audited else None)
    if visit.action in ("run", "adopt"):
        audited = _audit(visit, form["columns"]) if form["columns"] else None
    return form | {
        "labels": form["labels"] | labelled(visit, [REFERENCE, *FURTHER]),
        "planned": governance.PLANNED,
        "reference": REFERENCE,
        "further": FURTHER,
        "choices": said_of_the_table(visit),
        "profiles": [(name, load_profile(name).title[visit.t.lang], "") for name in PROFILES],
        "criteria": [(name, visit.t(WORDING[name].name), "") for name in CRITERIA],
        "audited": audited,
        "position": _position(visit, audited.slider) if audited and audited.slider else 0,
        "report": report_document(audited.result, visit.t) if audited and visit.action != "slide" else None,
    }


def take_example(visit: Visit, fields: Mapping[str, object]) -> None:
    set_aside(visit)
    visit.fill({"action": "run", "example": "yes", **dict.fromkeys(("columns", *READING), ""), **fields})


def opened_table(visit: Visit, example: Path | Pasted = EXAMPLE_FILE) -> Context:
    """The context of ``table_file.html`` and ``table_groups.html``."""
    columns, lost = None, list[str]()
    with visit.attempt("file"):
        columns, lost = _columns(visit, example)
    return {
        "columns": columns,
        "lost": lost,
        "choices": said_of_the_table(visit),
        "field_name": field_name,
        "needs_bands": needs_bands,
        "preview": preview,
        "credit": EXAMPLE_CREDIT if example is EXAMPLE_FILE else None,
    }


def decisions_form(visit: Visit) -> Context:
    """The context of ``audit_columns.html`` too."""
    table = opened_table(visit)
    visit.default(DEFAULTS)
    return table | {"labels": governance.AUDIT.labels, "by_threshold": BY_THRESHOLD, "by_counts": BY_COUNTS}


def _columns(visit: Visit, example: Path | Pasted) -> tuple[Columns | None, list[str]]:
    """The columns of the file in hand, and the chosen ones that it has lost.

    It is looked at again only if it, or the way to read it, has changed.
    """
    known = visit.shelf.get(visit.text("columns"), Columns)
    if visit.action in ("", "slide", "attach", "detach") or (visit.action == "redraw" and not visit.text("example")):
        return known, []
    if known and visit.action != "open" and (visit.action == "refresh" or known.reading == reading_options(visit)):
        return known, []
    replacing = visit.action == "open" and bool(visit.text("columns"))
    if visit.action == "open":
        # How the last file had to be read says nothing about this one.
        visit.fill(dict.fromkeys(("example", *(READING if replacing else ())), ""))
    visit.fill({"columns": ""})
    try:
        columns = read_columns(source(visit, example), visit)
    except InputError as error:
        # A question about how to read the new file can be answered only with that file in hand.
        if not replacing or error.field in READING:
            raise
        visit.refuse_file("file", error.message)
        return known, []
    visit.fill({"columns": visit.shelf.put(columns)})
    return columns, turn_to(columns.names, visit)


def _translate_example(visit: Visit) -> None:
    names, wanted = ("outcome_yes", "outcome_no"), example_options(visit.t)["outcome_words"]
    words = tuple(map(visit.text, names))
    if words != wanted and any(words == example_options(Translator(lang))["outcome_words"] for lang in LANGUAGES):
        visit.fill(dict(zip(names, wanted, strict=True)))
        visit.run_again()


def source(visit: Visit, example: Path | Pasted = EXAMPLE_FILE) -> Path | Pasted:
    table = example if visit.text("example") else visit.upload
    if table is None:
        raise InputError(msg("Choose a file, or take the example."), "file")
    return table


def _audit(visit: Visit, columns: Columns) -> _Audited | None:
    options = audit_options(visit, columns)
    if visit.errors:
        return None
    with visit.attempt(_field_of_words(options, columns), PLACES):
        # An upload's path is ours, so no command is suggested on it.
        result = replace(governance.audit(source(visit), progress=visit.check_time, **options), request=None)
        if visit.text("example"):
            result = replace(result, table=replace(result.table, notes=(*result.table.notes, EXAMPLE_CREDIT)))
        # The figures at two thresholds would give a withheld count back.
        slider = None if "suppress" in options else slider_for(result)
        if not visit.again:
            visit.fill({"position": slider.start if slider else 0})
        plans: dict[str, Writer] = {"plan.toml": partial(_plan, visit, columns, {})}
        if slider:
            for position in range(len(slider.steps)):
                plans[slider.plan_name(position)] = partial(_plan, visit, columns, _deciding_at(slider, position))
        return visit.keep(_Audited(result, "audit", plans, slider))
    return None


def _field_of_words(options: Mapping[str, Any], columns: Columns) -> str:
    """The reader names the cell that is no number, but not the field in which its column was chosen."""
    chosen = {name: columns.get(options.get(name, "")) for name in ("score", "count", "weight")}
    return next((name for name, column in chosen.items() if column and column.kind not in ("number", "yes_no")), "form")


def _plan(audited: Visit, columns: Columns, changes: Mapping[str, object], t: Translator) -> str:
    visit = replace(audited, fields=dict(audited.fields), errors={})
    visit.fill(changes)
    file = str(EXAMPLE_FILE) if visit.text("example") else visit.upload_name
    return governance.plan_text({"files": [file], **audit_options(visit, columns)}, lang=t.lang)


def _deciding_at(slider: Slider, position: int) -> dict[str, object]:
    """The fields that make the decision from the score, at one of the slider's thresholds."""
    below = "on" if slider.swept.table.below else ""
    return {"decision": BY_THRESHOLD, "score": slider.swept.score, "threshold": slider.typed(position), "below": below}


def _adopt_threshold(visit: Visit, slider: Slider | None) -> None:
    if slider is None:
        visit.errors["form"] = msg("This result is no longer in memory. Work it out again.")
    else:
        visit.fill(_deciding_at(slider, _position(visit, slider)))


def _position(visit: Visit, slider: Slider) -> int:
    with visit.attempt():
        return visit.whole("position", 0, len(slider.steps) - 1)
    return slider.start
