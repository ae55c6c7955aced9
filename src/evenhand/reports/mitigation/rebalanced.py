"""Training data, before and after reweighing or resampling."""

from __future__ import annotations

from dataclasses import replace
from itertools import compress
from typing import TYPE_CHECKING

from evenhand.auditing import MIN_SHOWN
from evenhand.governance import beside_total
from evenhand.i18n import Translator
from evenhand.reports import words
from evenhand.reports.document import Block, Callout, Document, Paragraph, Table
from evenhand.reports.mitigation.policy import MOST_IN_SUMMARY, arrow, cut_short
from evenhand.reports.withheld import withheld_notes

if TYPE_CHECKING:
    from evenhand.mitigation import Rebalanced


def summary(result: Rebalanced, t: Translator) -> Document:
    return _document(result, t, MOST_IN_SUMMARY)


def report(result: Rebalanced, t: Translator) -> Document:
    return _document(result, t, None)


def _document(result: Rebalanced, t: Translator, most: int | None) -> Document:
    by = words.breakdown_name(result.by)
    # Every group's base rate becomes everybody's, which is a total.
    shown = list(compress(result.groups, beside_total([group.people for group in result.groups], MIN_SHOWN.default)))
    # Shrinking brings every size down to the rarest kind of row, which is likely a tiny group's.
    if len(shown) < len(result.groups) and _is_shrunk(result):
        shown = []
    if result.column:
        title = t("Training weights by {groups}", groups=by)
        lead = t(
            "The column {name:q} has each person's weight. Give it to the learner as sample_weight.", name=result.column
        )
    else:
        title = t("Training data resampled by {groups}", groups=by)
        before, after = (
            result.untouched + sum(getattr(group.rows, when) for group in result.groups) for when in ("before", "after")
        )
        lead = t("The table goes from {before} rows to {after}.", before=before, after=after)
    blocks: list[Block] = [Paragraph(lead, "lead")] if shown or not _is_shrunk(result) else []
    if lacking := [words.group_name(group.group, t) for group in shown if group.lacks_an_outcome]:
        text = t("Everybody in {groups:q} has the same outcome, so their base rate cannot be mended.", groups=lacking)
        blocks.append(Callout(text, "unsure"))
    if result.untouched:
        text = t.plural(
            "{n} row has no group, outcome or weight, and was copied as it was.",
            "{n} rows have no group, outcome or weight, and were copied as they were.",
            result.untouched,
        )
        blocks.append(Callout(text, "unsure"))
    advice = t("Use this for training only. A gap may remain, so audit the new model on untouched data.")
    notes = [advice, words.rows_sentence(result.rows, t), *map(t, result.notes)]
    notes += map(t, withheld_notes(MIN_SHOWN.default, lacks=len(shown) < len(result.groups)))
    blocks += [_table(replace(result, groups=tuple(shown)), t, most)] if shown else []
    blocks += [*cut_short(len(shown), most, t), Paragraph(" ".join(notes), "muted")]
    return Document(title, blocks)


def _is_shrunk(result: Rebalanced) -> bool:
    return any((group.rows.after or 0) < (group.rows.before or 0) for group in result.groups)


def _table(result: Rebalanced, t: Translator, most: int | None) -> Table:
    has_outcome = len(result.groups[0].factors) > 1
    headers = [words.breakdown_name(result.by), t("Number of rows"), t("Share of the data")]
    if has_outcome:
        headers += [t(words.RATE_NAMES["base_rate"]), t("Factor with the outcome"), t("Factor without it")]
    else:
        headers.append(t("Multiplied by"))
    rows = [
        [
            words.group_name(group.group, t),
            t.number(group.rows.before) + ("" if result.column else f" → {t.number(group.rows.after)}"),
            arrow(group.share, t),
            *([arrow(group.base_rate, t)] if has_outcome else []),
            *(t.number(factor, 3) for factor in reversed(group.factors)),
        ]
        for group in result.groups[:most]
    ]
    return Table(headers, rows)
