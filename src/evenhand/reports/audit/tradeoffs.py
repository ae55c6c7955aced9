"""Why the criteria cannot all hold, on the user's own numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from evenhand.auditing import GroupTradeOff, TradeOffs, implied_ppv
from evenhand.reports.audit.voice import MOST_TABLE_ROWS, Voice
from evenhand.reports.charts import MUTED, colour, label, percent_axis
from evenhand.reports.document import Block, Bullets, Callout, Chart, Details, Paragraph, Section, Table
from evenhand.reports.words import CRITERION_NAMES, RATE_NAMES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MOST_CURVES = 4


def _contrast(voice: Voice, found: TradeOffs) -> tuple[GroupTradeOff, GroupTradeOff]:
    """The anchor, and the group whose base rate most firmly differs from it."""
    anchor = next(group for group in found.groups if group.index == found.anchor)
    others = [group for group in found.groups if group is not anchor]
    sizes = voice.breakdown.groups
    return anchor, max(others, key=lambda group: (group.base_rate - anchor.base_rate) ** 2 * sizes[group.index].n)


def conflict_sentence(voice: Voice) -> str | None:
    """The heart of it, where base rates clearly differ."""
    t, found, criteria = voice.t, voice.breakdown.trade_offs, voice.breakdown.criteria
    if found is None or not found.gap_is_clear or found.perfect_prediction:
        return None
    anchor, other = _contrast(voice, found)
    p, q = voice.percents(anchor.base_rate, other.base_rate)
    words = {"p": p, "q": q, "a": voice.name(anchor.index), "b": voice.name(other.index), "did": voice.outcome(True)}
    if criteria["equalized_odds"].verdict == "violated" and criteria["predictive_parity"].verdict == "met":
        return t(
            "How can predictive parity be met while equalized odds is violated? The base rates differ: {p} of {a:q} "
            "and {q} of {b:q} people {did}. A positive decision can then be equally reliable in both groups only if "
            "its errors fall on them unequally.",
            **words,
        )
    return t(
        "The base rates differ: {p} of {a:q} and {q} of {b:q} people {did}. So no imperfect rule can meet both "
        "equalized odds and predictive parity exactly; you must choose which comes first.",
        **words,
    )


def trade_off_section(voice: Voice) -> list[Section]:
    t, found = voice.t, voice.breakdown.trade_offs
    if found is None:
        return []
    blocks: list[Block] = [_opening(voice, found)]
    if found.conflicts:
        sets = [" + ".join(t(CRITERION_NAMES[name]) for name in names) for names in found.conflicts]
        words = t(
            "At these base rates, none of these sets can hold exactly, unless the rule is perfect or ignores the "
            "outcome:"
        )
        if found.perfect_prediction:
            words = t("At these base rates, even a perfect rule cannot meet these sets exactly:")
        blocks += [Paragraph(words), Bullets(sets)]
    if not found.perfect_prediction:
        blocks += [*_what_if(voice, found), *_picture(voice, found)]
    shown = set(voice.shown(MOST_TABLE_ROWS, (group.index for group in found.groups)))
    groups = [group for group in found.groups if group.index in shown]
    blocks += [_what_if_table(voice, found, groups), _identity(voice, groups), *_kleinberg(voice, groups)]
    return [Section(t("Which criteria can hold together"), blocks)]


def _opening(voice: Voice, found: TradeOffs) -> Block:
    t = voice.t
    if sentence := conflict_sentence(voice):
        return Callout(sentence)
    if found.perfect_prediction:
        return Paragraph(
            t("The decisions match the outcomes perfectly, so equalized odds and predictive parity agree.")
        )
    if not found.conflicts:
        return Paragraph(
            t("The base rates are equal, so nothing in the arithmetic keeps the criteria from holding together.")
        )
    return Paragraph(t("The base rates differ in this table, though by no more than chance could explain."))


def _what_if(voice: Voice, found: TradeOffs) -> list[Block]:
    t, (anchor, other) = voice.t, _contrast(voice, found)
    rates = voice.breakdown.groups[other.index].rates
    names = {"a": voice.name(anchor.index), "b": voice.name(other.index)}
    sentences = []
    if other.ppv_under_equalized_odds is not None and rates["ppv"].value is not None:
        now, then = voice.percents(rates["ppv"].value, other.ppv_under_equalized_odds)
        words = names | {"now": now, "then": then}
        sentences.append(
            t("Given the error rates of {a:q}, the predictive value for {b:q} would go from {now} to {then}.", **words)
        )
    if other.fpr_under_equal_ppv is not None and other.fpr_under_equal_ppv <= 1:
        now, then = voice.percents(rates["fpr"].value, other.fpr_under_equal_ppv)
        words = names | {"now": now, "then": then}
        sentences.append(
            t(
                "Given the predictive value and true positive rate of {a:q}, the false positive rate for {b:q} would "
                "go from {now} to {then}.",
                **words,
            )
        )
    return [Paragraph(" ".join(sentences))] if sentences else []


def _picture(voice: Voice, found: TradeOffs) -> list[Block]:
    t, rates = voice.t, voice.breakdown.groups[found.anchor].rates
    tpr, fpr, ppv = rates["tpr"].value, rates["fpr"].value, rates["ppv"].value
    if not tpr or fpr is None or ppv is None:
        return []
    shown = {group.index for group in _contrast(voice, found)}
    shown |= set(voice.shown(_MOST_CURVES - 2, (group.index for group in found.groups if group.index not in shown)))

    def draw(figure: Figure) -> None:
        axes = figure.subplots()
        x = np.linspace(0, 1, 201)
        axes.axvline(fpr, color=MUTED, linestyle="--", linewidth=1, label=t(CRITERION_NAMES["equalized_odds"]))
        axes.axhline(ppv, color=MUTED, linestyle=":", linewidth=1.4, label=t(CRITERION_NAMES["predictive_parity"]))
        for order, group in enumerate(group for group in found.groups if group.index in shown):
            name = t("{group}: base rate {rate:.0%}", group=label(voice.label(group.index)), rate=group.base_rate)
            axes.plot(x, implied_ppv(group.base_rate, tpr, x), color=colour(order), label=name)
            crossings = np.array([(fpr, group.ppv_under_equalized_odds), (group.fpr_under_equal_ppv, ppv)], dtype=float)
            axes.plot(*crossings.T, "o", color=colour(order))
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=t(RATE_NAMES["fpr"]), ylabel=t(RATE_NAMES["ppv"]))
        percent_axis(axes.xaxis, t)
        percent_axis(axes.yaxis, t)
        axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))

    caption = t(
        "With the true positive rate held at {tpr:.0%}, a group's base rate ties it to its own curve. Equalized odds "
        "puts all groups on the dashed line, and predictive parity on the dotted one. Only one curve passes where "
        "those cross.",
        tpr=tpr,
    )
    return [Chart(draw, caption, (9, 3.8))] if found.conflicts else []


def _what_if_table(voice: Voice, found: TradeOffs, groups: list[GroupTradeOff]) -> Table:
    t = voice.t

    def row(group: GroupTradeOff) -> list[str]:
        rates, fpr = voice.breakdown.groups[group.index].rates, group.fpr_under_equal_ppv
        figures = (group.base_rate, rates["ppv"].value, group.ppv_under_equalized_odds, rates["fpr"].value)
        last = t("out of reach") if fpr is not None and fpr > 1 + 1e-9 else t.percent(fpr, 1)
        return [voice.label(group.index), *(t.percent(figure, 1) for figure in figures), last]

    headers = [
        voice.by,
        t(RATE_NAMES["base_rate"]),
        t("Predictive value today"),
        t("Predictive value under equalized odds"),
        t("False positive rate today"),
        t("False positive rate under equal predictive value"),
    ]
    return Table(
        headers, [row(group) for group in groups], t("If every group were matched to {a:q}", a=voice.name(found.anchor))
    )


def _identity(voice: Voice, groups: list[GroupTradeOff]) -> Details:
    t = voice.t

    def row(group: GroupTradeOff) -> list[str]:
        rates = voice.breakdown.groups[group.index].rates
        figures = (group.base_rate, rates["ppv"].value, rates["tpr"].value, group.fpr_by_identity, rates["fpr"].value)
        return [voice.label(group.index), *(t.number(figure, 3) for figure in figures)]

    words = t("With base rate p, every rule obeys FPR = p/(1 − p) × (1 − PPV)/PPV × TPR (Chouldechova 2017).")
    headers = [voice.by, "p", "PPV", "TPR", t("FPR by the identity"), t("FPR as counted")]
    return Details(t("Chouldechova's identity"), [Paragraph(words), Table(headers, [row(group) for group in groups])])


def _kleinberg(voice: Voice, groups: list[GroupTradeOff]) -> list[Block]:
    t, scale = voice.t, voice.audit.scale
    if scale is None:
        return []
    rows = [
        [
            voice.label(group.index),
            *(t.number(figure, 3) for figure in (group.base_rate, terms.x, terms.y, terms.left_side)),
        ]
        for group in groups
        if (terms := group.kleinberg)
    ]
    words = t(
        "Let x and y be the mean scores of people with and without the outcome. Calibration needs p(1 − x + y) = y in "
        "every group, and the two balances need one x and one y for all. Together they need equal base rates, or a "
        "perfect score (Kleinberg, Mullainathan and Raghavan 2017)."
    )
    blocks: list[Block] = [Paragraph(words), Table([voice.by, "p", "x", "y", "p(1 − x + y)"], rows)]
    if not scale.probabilities:
        blocks.append(
            Paragraph(t("The score is not a probability, so each band stands for its overall outcome rate."), "muted")
        )
    return [Details(t("Kleinberg's condition"), blocks)]
