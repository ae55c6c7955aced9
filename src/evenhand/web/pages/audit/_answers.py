"""What becomes of the form's answers when another table is opened."""

from collections.abc import Sequence

from evenhand.web._visit import Visit
from evenhand.web.pages._fields import field_name, is_about_a_column
from evenhand.web.pages.audit._options import BY_COUNTS, BY_THRESHOLD

READING = ("sheet", "hidden", "encoding", "separator", "decimal", "no_header")
#: The fields that say nothing about a table's columns.
_OF_THE_PAGE = {
    *("action", "columns", "header", "column_names", "example", "attached", "kept", "tab", "position", "narrow"),
    *("stale", *READING),
}

Answers = dict[str, list[str]]


def said_of_the_table(visit: Visit) -> list[tuple[str, str]]:
    """All that was said about columns. The form keeps out of sight what it has no place for just now."""
    return [(name, text) for name, texts in visit.fields.items() if name not in _OF_THE_PAGE for text in texts]


def set_aside(visit: Visit) -> Answers:
    """Take the answers out of the form. They wait under their table's header, and come back with it."""
    header = visit.fields.pop("header", [""])[0]
    said = {name: visit.fields.pop(name) for name in list(visit.fields) if name not in _OF_THE_PAGE and ":" not in name}
    visit.fields |= {f"{header}:{name}": texts for name, texts in said.items() if header}
    return said


def turn_to(names: Sequence[str], visit: Visit) -> list[str]:
    """Fit the answers to a table with these columns, and give the chosen columns that it lacks."""
    header, lost = field_name("header", *names), []
    if visit.text("header") not in ("", header):
        old, new, said = set(visit.texts("column_names")), set(names), set_aside(visit)
        waiting = [name for name in visit.fields if name.startswith(f"{header}:")]
        own = {name.partition(":")[2]: visit.fields.pop(name) for name in waiting}
        if old & new and not _chosen(own) & new:
            own |= _carried(said, old, new)
            lost = sorted(_chosen(said) & (old - new))
        visit.fields |= own
    # Nothing that was said of an example is the user's own answer.
    visit.fill({"header": header, "column_names": [] if visit.text("example") else list(names)})
    return lost


def _chosen(said: Answers) -> set[str]:
    return {text for texts in said.values() for text in texts}


def _carried(said: Answers, old: set[str], new: set[str]) -> Answers:
    """Another version of a table keeps all that still has its column. Any other table keeps only what names one.

    Two tables may each have a "score" and mean opposite things by it, so the direction must not pass between them.
    """
    gone = old - new
    deciding = {BY_THRESHOLD: "score", BY_COUNTS: "picked_counts"}.get("".join(said.get("decision", ())), "decision")
    goes_with = {
        "direction": deciding,
        "better": "amount",
        **dict.fromkeys(("threshold", "below"), "score"),
        **dict.fromkeys(("outcome_yes", "outcome_no"), "outcome"),
    }
    if not gone or 2 * len(old & new) > len(old | new):
        kept = {name: texts for name, texts in said.items() if gone.isdisjoint(said.get(goes_with.get(name, ""), ()))}
    else:
        kept = {
            name: texts
            for name, texts in said.items()
            if is_about_a_column(name) or (name not in goes_with and old.issuperset(texts))
        }
    return {name: left for name, texts in kept.items() if (left := [text for text in texts if text not in gone])}
