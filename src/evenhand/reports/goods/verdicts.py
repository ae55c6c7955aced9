"""How sure an allocation is to be its rule's best, and whether there was a tie."""

import math
from collections.abc import Iterator

from evenhand.goods import Division
from evenhand.i18n import Translator
from evenhand.reports.document import Block, Callout, Paragraph
from evenhand.reports.goods.checks import changes


def status(division: Division, t: Translator) -> Iterator[Block]:
    """How sure the allocation is to be the rule's best."""
    if division.top_ups and division.top_ups.reassigned:
        yield Callout(
            t("No payments could remove the envy in the first allocation, so its bundles were reassigned."), "unsure"
        )
    elif division.rule == "settlement" and (division.optimal or division.bound_ratio is None):
        if not division.optimal:
            yield Callout(t("The search for the best settlement within these limits did not finish."), "unsure")
    elif division.optimal:
        yield Callout(t("Proved optimal: no allocation does better by this rule."), "good")
    elif division.stopped == "precision":
        yield Callout(
            t(
                "Within a millionth of the best possible, but not proved to be exactly the best. "
                "--check-time allows a longer proof."
            ),
            "neutral",
        )
    elif division.bound_ratio is not None:
        # Rounded down, so that an unproved result never shows as 100%.
        ratio = min(math.floor(division.bound_ratio * 10**4), 10**4 - 1) / 10**4
        if division.stopped == "interrupted":
            words = t(
                "Stopped early, so not proved optimal. It reaches at least {ratio:.2%} of the best possible.",
                ratio=ratio,
            )
        elif division.stopped == "size":
            words = t(
                "Too large to be proved optimal. It reaches at least {ratio:.2%} of the best possible.", ratio=ratio
            )
        else:
            words = t(
                "Not proved optimal in the time allowed. "
                "It reaches at least {ratio:.2%} of the best possible; --time-limit allows longer.",
                ratio=ratio,
            )
        yield Callout(words, "unsure")
    if division.stopped and division.rule == "leximin":
        yield Paragraph(
            t("That figure is for the lowest value that is still open. Higher ones may be further off."), "muted"
        )


def tie(division: Division, t: Translator) -> Iterator[Block]:
    found = division.tie
    if not found or not found.found:
        return
    if division.rule == "settlement" and found.alternative is None:
        yield Paragraph(
            t("Some goods are worth the same to several people. They were placed so that little cash changes hands."),
            "muted",
        )
        return
    if found.alternative is None:
        yield Paragraph(
            t("Somebody chose between goods of equal value to them, and took the one listed first."), "muted"
        )
        return
    if found.settled:
        how = t(
            "In a tie, the earliest good goes to the earliest person in the order; --order random "
            "draws that order by lot."
        )
    else:
        how = t("Not every tie could be examined, so this is the first best allocation that the search found.")
    yield Callout(
        t(
            "There is a tie. Another allocation is exactly as good by this rule: {changes}. {how}",
            changes=changes(division.allocation, found.alternative, t),
            how=how,
        )
    )
