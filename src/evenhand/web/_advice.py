"""Errors and reports advise flags and commands. On a page each becomes a link to its field, or to its page."""

import re
from collections.abc import Collection, Mapping

from markupsafe import escape

from evenhand.cake import CUT_CAKE
from evenhand.explaining import PROXIES, SUBGROUPS
from evenhand.goods import ASSIGN, CHORES, DIVIDE, RENT
from evenhand.governance import AUDIT, AUDIT_AMOUNTS
from evenhand.i18n import Message, Translator, msg
from evenhand.mitigation import APPLY_POLICY, FIT_POLICY
from evenhand.monitoring import MONITOR
from evenhand.options import SIDE_BY_SIDE, THRESHOLDS, Options
from evenhand.spelling import FLAG, keyword

#: Anything else that starts with two dashes is somebody's own text.
_OPTIONS = Options(
    *(AUDIT, AUDIT_AMOUNTS, PROXIES, SUBGROUPS, FIT_POLICY, APPLY_POLICY, MONITOR),
    *(DIVIDE, ASSIGN, RENT, CHORES, CUT_CAKE),
)
#: The controls that have other names than their options: a label, then where to go. Not all are drawn at all times.
_STAND_INS: dict[str, tuple[Message, tuple[str, ...]]] = {
    **{option.name: (option.label, ("decision",)) for option in SIDE_BY_SIDE if option.label},
    **dict.fromkeys(("approved", "flagged"), (msg("Decision column"), ("decision",))),
    **dict.fromkeys(THRESHOLDS, (msg("Threshold"), ("threshold", "decision"))),
    **dict.fromkeys(
        ("approved_counts", "flagged_counts"), (msg("Columns that count the picked"), ("picked_counts", "decision"))
    ),
    "negative": (msg("What each value means"), ("decision_values", "outcome_values", "decision")),
    "outcome": (SIDE_BY_SIDE.labels["outcome_counts"], ("outcome_counts",)),
    "groups": (msg("The groups"), ()),
    "outcome_words": (msg("Words for the outcome"), ("outcome_yes",)),
    "min_group": (msg("Smallest subgroup"), ("smallest",)),
    "entitlements": (msg("Entitlement"), ("share-1",)),
    "order": (msg("Draw lots for who comes first"), ("by_lot",)),
    "person": (msg("The first column"), ("cell-1-0",)),
    "pages": (msg("Private pages"), ("get-pages.zip",)),
    "json": (msg("The JSON download"), ("get-result.json",)),
    "report": (msg("The report's download"), ("get-report.html",)),
    "out": (msg("The CSV download"), ("get-allocation.csv",)),
}
_PAGES = {
    "audit": (msg("Audit decisions"), "audit"),
    "amounts": (msg("Audit amounts"), "amounts"),
    "mitigate fit --out": (msg("Fit a policy"), "mend"),
    "divide": (msg("Divide goods"), "divide"),
    "assign": (msg("Assign places"), "assign"),
    "chores": (msg("Share chores"), "chores"),
}
_SLIDER = msg("Try another threshold")
#: Flags that are advised together with another page's command.
_ON_OTHER_PAGES = {"amount": msg("The column of amounts")}
_PARTS = re.compile(
    r"<(pre|svg|style|textarea|select)\b.*?</\1>|(?P<ending></(?:p|li|td|dd|div|figcaption)>)|<[^>]*>"
    rf"|(?P<quoted>“)?evenhand (?P<command>{'|'.join(_PAGES)})(?(quoted)”|\b(?! --))|“evenhand [^”<]*”"
    # A report wraps some flags in a span.
    rf"|(?P<flag>{FLAG.pattern})(?P<end></span>)?(?P<word> [a-z0-9_-]+)?"
    r"""(?: (?P<mark>&#34;|&#39;|&quot;|&#x27;)(?P<typed>[^<]*?)(?P=mark))?""",
    re.DOTALL,
)


def with_fields_for_flags(
    page: str, labels: Mapping[str, Message], offered: Mapping[str, str], planned: Collection[str], t: Translator
) -> str:
    """``offered`` has the words of each choice on the page, as under "repeats last".

    ``planned`` has the options that the page's downloaded plan can take.
    """
    drawn = set(re.findall(r' id="([^"]+)"', page))
    without_a_field: dict[str, str] = {}

    def reworded(found: re.Match[str]) -> str:
        if found["ending"] and without_a_field:
            note = _no_field(without_a_field, planned)
            without_a_field.clear()
            return f' <span class="elsewhere">{escape(t(note))}</span>{found[0]}'
        if found["command"]:
            title, path = _PAGES[found["command"]]
            return f'<a href="/{path}?lang={t.lang}">“{escape(t(title))}”</a>'
        if found[0] == "“evenhand thresholds”" and "at-threshold" in drawn:
            return f'<a href="#tab-1">“{escape(t(_SLIDER))}”</a>'
        if not found["flag"]:
            return found[0]
        name, word = keyword(found["flag"]), found["word"] or ""
        # A field takes its value without a shell's quotes.
        typed = f" “{found['typed']}”" if found["mark"] else ""
        if name + word in offered:
            return f'<a href="#{name}">“{escape(offered[name + word])}”</a>{found["end"] or ""}{typed}'
        label, places = _STAND_INS.get(name, (None, ()))
        if name in drawn:
            label, places = labels.get(name, label), (name,)
        place = next(filter(drawn.__contains__, places), None)
        if place is None and name in _ON_OTHER_PAGES:
            return f"“{escape(t(_ON_OTHER_PAGES[name]))}”{found['end'] or ''}{word}{typed}"
        if label is None or place is None:
            if name in _OPTIONS and place is None:
                without_a_field[name] = found["flag"]
            return found[0]
        return f'<a href="#{place}">“{escape(t(label))}”</a>{found["end"] or ""}{word}{typed}'

    return _PARTS.sub(reworded, page)


def _no_field(flags: Mapping[str, str], planned: Collection[str]) -> Message:
    if all(name in planned for name in flags):
        return msg("(For {flags}, use the command line or a plan.)", flags=list(flags.values()))
    return msg("(For {flags}, use the command line.)", flags=list(flags.values()))
