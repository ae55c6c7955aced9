"""Why the criteria cannot all hold, on the user's own numbers."""

import numpy as np

from evenhand.auditing import GroupTradeOff, TradeOffs, implied_ppv
from evenhand.reports.audit.breakdown_view import MOST_TABLE_ROWS, BreakdownView
from evenhand.reports.charts import label
from evenhand.reports.document import Block, Bullets, Callout, Curve, Curves, Details, Paragraph, Section, Table
from evenhand.reports.words import CRITERION_NAMES, RATE_NAMES

_MOST_CURVES = 4


def _contrast(view: BreakdownView, found: TradeOffs) -> tuple[GroupTradeOff, GroupTradeOff]:
    """The anchor, and the group whose base rate most firmly differs from it."""
    anchor = next(group for group in found.groups if group.index == found.anchor)
    others = [group for group in found.groups if group is not anchor]
    sizes = view.breakdown.groups
    return anchor, max(others, key=lambda group: (group.base_rate - anchor.base_rate) ** 2 * sizes[group.index].n)


def conflict_sentence(view: BreakdownView) -> str | None:
    """The heart of it, where base rates clearly differ."""
    t, found, criteria = view.t, view.breakdown.trade_offs, view.breakdown.criteria
    if found is None or not found.gap_is_clear or found.perfect_prediction:
        return None
    anchor, other = _contrast(view, found)
    p, q = view.percents(anchor.base_rate, other.base_rate)
    words = {"p": p, "q": q, "a": view.name(anchor.index), "b": view.name(other.index), "did": view.outcome(True)}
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


def trade_off_section(view: BreakdownView) -> list[Section]:
    t, found = view.t, view.breakdown.trade_offs
    if found is None:
        return []
    blocks: list[Block] = [_opening(view, found)]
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
        blocks += [*_what_if(view, found), *_picture(view, found)]
    shown = set(view.shown(MOST_TABLE_ROWS, (group.index for group in found.groups)))
    groups = [group for group in found.groups if group.index in shown]
    blocks += [_what_if_table(view, found, groups), _identity(view, groups), *_kleinberg(view, groups)]
    return [Section(t("Which criteria can hold together"), blocks)]


def _opening(view: BreakdownView, found: TradeOffs) -> Block:
    t = view.t
    if sentence := conflict_sentence(view):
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


def _what_if(view: BreakdownView, found: TradeOffs) -> list[Block]:
    t, (anchor, other) = view.t, _contrast(view, found)
    rates = view.breakdown.groups[other.index].rates
    names = {"a": view.name(anchor.index), "b": view.name(other.index)}
    sentences = []
    if other.ppv_under_equalized_odds is not None and rates["ppv"].value is not None:
        now, then = view.percents(rates["ppv"].value, other.ppv_under_equalized_odds)
        words = names | {"now": now, "then": then}
        sentences.append(
            t("Given the error rates of {a:q}, the predictive value for {b:q} would go from {now} to {then}.", **words)
        )
    if other.fpr_under_equal_ppv is not None and other.fpr_under_equal_ppv <= 1:
        now, then = view.percents(rates["fpr"].value, other.fpr_under_equal_ppv)
        words = names | {"now": now, "then": then}
        sentences.append(
            t(
                "Given the predictive value and true positive rate of {a:q}, the false positive rate for {b:q} would "
                "go from {now} to {then}.",
                **words,
            )
        )
    return [Paragraph(" ".join(sentences))] if sentences else []


def _picture(view: BreakdownView, found: TradeOffs) -> list[Block]:
    t, rates = view.t, view.breakdown.groups[found.anchor].rates
    tpr, fpr, ppv = rates["tpr"].value, rates["fpr"].value, rates["ppv"].value
    if not tpr or fpr is None or ppv is None:
        return []
    shown = {group.index for group in _contrast(view, found)}
    shown |= set(view.shown(_MOST_CURVES - 2, (group.index for group in found.groups if group.index not in shown)))

    x = np.linspace(0.001, 1, 100)
    curves = [
        Curve(t(CRITERION_NAMES["equalized_odds"]), [(fpr, 0), (fpr, 1)], dashed=True),
        Curve(t(CRITERION_NAMES["predictive_parity"]), [(0, ppv), (1, ppv)], dashed=True),
    ]
    for group in (group for group in found.groups if group.index in shown):
        name = t("{group}: base rate {rate:.0%}", group=label(view.label(group.index), 20), rate=group.base_rate)
        crossings = [(fpr, group.ppv_under_equalized_odds), (group.fpr_under_equal_ppv, ppv)]
        dots = [(across, up) for across, up in crossings if across is not None and up is not None and across <= 1]
        points = list(zip(x.tolist(), implied_ppv(group.base_rate, tpr, x).tolist(), strict=True))
        curves.append(Curve(name, points, dots=dots))
    caption = t(
        "With the true positive rate held at {tpr:.0%}, a group's base rate ties it to its own curve. Equalized odds "
        "puts all groups on the dashed line, and predictive parity on the dotted one. Only one curve passes where "
        "those cross.",
        tpr=tpr,
    )
    chart = Curves([("", curves)], t(RATE_NAMES["fpr"]), t(RATE_NAMES["ppv"]), caption, x_percent=True)
    return [chart] if found.conflicts else []


def _what_if_table(view: BreakdownView, found: TradeOffs, groups: list[GroupTradeOff]) -> Table:
    t = view.t

    def row(group: GroupTradeOff) -> list[str]:
        rates, fpr = view.breakdown.groups[group.index].rates, group.fpr_under_equal_ppv
        figures = (group.base_rate, rates["ppv"].value, group.ppv_under_equalized_odds, rates["fpr"].value)
        last = t("out of reach") if fpr is not None and fpr > 1 + 1e-9 else t.percent(fpr, 1)
        return [view.label(group.index), *(t.percent(figure, 1) for figure in figures), last]

    headers = [
        view.by,
        t(RATE_NAMES["base_rate"]),
        t("Predictive value today"),
        t("Predictive value under equalized odds"),
        t("False positive rate today"),
        t("False positive rate under equal predictive value"),
    ]
    return Table(
        headers, [row(group) for group in groups], t("If every group were matched to {a:q}", a=view.name(found.anchor))
    )


def _identity(view: BreakdownView, groups: list[GroupTradeOff]) -> Details:
    t = view.t

    def row(group: GroupTradeOff) -> list[str]:
        rates = view.breakdown.groups[group.index].rates
        figures = (group.base_rate, rates["ppv"].value, rates["tpr"].value, group.fpr_by_identity, rates["fpr"].value)
        return [view.label(group.index), *(t.number(figure, 3) for figure in figures)]

    words = t("With base rate p, every rule obeys FPR = p/(1 − p) × (1 − PPV)/PPV × TPR (Chouldechova 2017).")
    headers = [view.by, "p", "PPV", "TPR", t("FPR by the identity"), t("FPR as counted")]
    return Details(t("Chouldechova's identity"), [Paragraph(words), Table(headers, [row(group) for group in groups])])


def _kleinberg(view: BreakdownView, groups: list[GroupTradeOff]) -> list[Block]:
    t, scale = view.t, view.audit.scale
    if scale is None:
        return []
    rows = [
        [
            view.label(group.index),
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
    blocks: list[Block] = [Paragraph(words), Table([view.by, "p", "x", "y", "p(1 − x + y)"], rows)]
    if not scale.probabilities:
        blocks.append(
            Paragraph(t("The score is not a probability, so each band stands for its overall outcome rate."), "muted")
        )
    return [Details(t("Kleinberg's condition"), blocks)]
