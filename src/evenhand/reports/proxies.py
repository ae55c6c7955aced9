"""Proxies for a protected attribute in words, tables and a chart."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from evenhand.i18n import Message, Translator, msg
from evenhand.reports import charts, document as doc, examined, words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evenhand.explaining import Level, Proxies, Proxy, Strength

_SUMMARY_ROWS, _CHART_ROWS = 8, 20
_LEVELS: dict[Level, tuple[Message, doc.Tone]] = {
    "strong": (msg("strong proxy"), "bad"),
    "moderate": (msg("moderate proxy"), "unsure"),
    "weak": (msg("weak proxy"), "neutral"),
    "combined": (msg("only with other columns"), "unsure"),
    "none": (msg("no clear sign"), "neutral"),
    "identifier": (msg("an identifier"), "neutral"),
}


def summary(result: Proxies, t: Translator) -> doc.Document:
    scored = _scored(result)
    blocks = [*_findings(result, t), _table(result, scored[:_SUMMARY_ROWS], t), doc.Paragraph(_scale(t), "muted")]
    blocks += _words(result, t, _SUMMARY_ROWS)
    if len(scored) > _SUMMARY_ROWS:
        text = t("Columns not shown: {n}. The report and the JSON list them all.", n=len(scored) - _SUMMARY_ROWS)
        blocks.append(doc.Paragraph(text, "muted"))
    blocks += [*_set_aside(result, t), doc.Paragraph(_caveat(t), "muted"), examined.rows_note(result.source, t)]
    return doc.Document(_title(result, t), blocks, examined.subtitle(result.source, t))


def report(result: Proxies, t: Translator) -> doc.Document:
    scored = _scored(result)
    size = 9, 1 + 0.28 * (min(len(scored), _CHART_ROWS) + 1)
    singly = [
        doc.Chart(lambda figure: _draw(figure, result, t), _scale(t), size),
        doc.Details(t("The figures for every column"), [_table(result, scored, t)]),
        *_words(result, t, None),
        *_set_aside(result, t),
    ]
    steps = [((), result.together), *((step.columns, step.rest) for step in result.deletions)]
    rows = [
        [t.join([*result.by, *columns]), *_strength_cells(result, rest, t), _badge(rest.level, t)]
        for columns, rest in steps
    ]
    headers = [t("Deleted columns"), *_strength_headers(result, t), t("The other columns together")]
    deleting: list[doc.Block] = [
        doc.Paragraph(t("Deleting a column hides the group only if the columns that are left cannot reveal it.")),
        doc.Table(headers, rows, text_columns=range(2, len(headers))),
    ]
    method = t(
        "Models learnt from a random half of the people (seed {seed:d}) and were scored on the other {n}: a model of "
        "frequencies for each column alone, and boosted trees for all together. The {confidence:.0%} intervals hold "
        "for all columns and groups at once (Newcombe 2006). A better model, or more rows, could reveal more.",
        seed=result.source.seed,
        n=result.held_out,
        confidence=result.confidence,
    )
    blocks = [
        *_findings(result, t),
        doc.Callout(_caveat(t)),
        doc.Section(t("Each column alone"), singly),
        doc.Section(t("What deleting would hide"), deleting),
        doc.Section(t("How this was measured"), [doc.Paragraph(method), examined.rows_note(result.source, t)]),
    ]
    return doc.Document(_title(result, t), blocks, examined.subtitle(result.source, t))


def _title(result: Proxies, t: Translator) -> str:
    return t("Proxies for {name:q}", name=words.breakdown_name(result.by))


def _scale(t: Translator) -> str:
    return t(
        "AUC is how often, of a person in a group and a person outside it, the model picks the right one: "
        "0.5 is a coin toss, and 1 is always."
    )


def _caveat(t: Translator) -> str:
    return t("That a column can reveal the group does not show that any decision used it, or that using it is unfair.")


def _scored(result: Proxies) -> list[Proxy]:
    return [proxy for proxy in result.proxies if proxy.alone]


def _findings(result: Proxies, t: Translator) -> list[doc.Block]:
    name, top, together = words.breakdown_name(result.by), result.proxies[0], result.together
    combined = [proxy.column for proxy in result.proxies if proxy.level == "combined"]
    if top.alone and top.alone.level != "none":
        group = top.alone.most_revealed
        best = top.alone.by_group[group]
        lead = t(
            "{column:q} is the strongest proxy. Given one person who is {group:q} and one who is not, it picks the "
            "right one {auc:.0%} of the time (between {low:.0%} and {high:.0%}).",
            column=top.column,
            group=words.group_name(result.groups[group], t),
            auc=best.value,
            low=best.low,
            high=best.high,
        )
    elif together.level != "none":
        lead = t("No column is shown to reveal {name:q} alone, but together they do.", name=name)
    elif any(proxy.words for proxy in result.proxies):
        lead = t("No column as a whole is shown to reveal {name:q}, but some words do.", name=name)
        return [doc.Paragraph(lead, "lead")]
    else:
        highest = max(proxy.alone.auc.high or 0 for proxy in result.proxies if proxy.alone)
        lead = t("No column is shown to reveal {name:q}, alone or with the others.", name=name)
        limit = t("With this many people, an AUC of up to {high:.2f} cannot be ruled out.", high=highest)
        return [doc.Paragraph(lead, "lead"), doc.Paragraph(limit)]
    sentences = [
        t(
            "If {name:q} is deleted, the other columns together still reveal it with an AUC of {auc:.2f} ({range}).",
            name=name,
            auc=together.auc.value,
            range=words.number_range(together.auc.low, together.auc.high, t),
        )
    ]
    if top.words:
        sentences.insert(0, t("Its most telling words: {words:q}.", words=[one.word for one in top.words[:3]]))
    for step in dict.fromkeys(result.deletions[:1] + result.deletions[-1:]):
        if step.rest.level == "none":
            sentences.append(t("Without {columns:q} too, no clear sign of it is left.", columns=step.columns))
            break
        sentences.append(
            t("Without {columns:q} too, the AUC is {auc:.2f}.", columns=step.columns, auc=step.rest.auc.value)
        )
    if combined:
        sentences.append(
            t("These show nothing alone, but help to reveal it beside others: {columns:q}.", columns=combined)
        )
    return [doc.Paragraph(lead, "lead"), doc.Paragraph(" ".join(sentences))]


def _words(result: Proxies, t: Translator, most: int | None) -> list[doc.Block]:
    rows = [
        [
            one.word,
            proxy.column,
            words.group_name(result.groups[one.group], t),
            t.percent(one.share, 1),
            t.percent(one.others, 1),
        ]
        for proxy in result.proxies
        for one in proxy.words
    ]
    headers = [t("Word"), t("Column"), t("Group"), t("Who use it"), t("Everyone else")]
    caption = t("Words that go with a group. None that fewer than ten people use is named.")
    return [doc.Table(headers, rows[:most], caption, text_columns=[1, 2])] if rows else []


def _set_aside(result: Proxies, t: Translator) -> list[doc.Block]:
    names = [proxy.column for proxy in result.proxies if proxy.level == "identifier"]
    text = t("Set aside as identifiers: {names:q}. To try one anyway, name it with --feature.", names=names)
    return [doc.Paragraph(text, "muted")] if names else []


def _badge(level: Level, t: Translator) -> doc.Badge:
    return doc.Badge(t(_LEVELS[level][0]), _LEVELS[level][1])


def _strength_headers(result: Proxies, t: Translator) -> list[str]:
    return [t("AUC")] if len(result.groups) == 2 else [t("Average AUC"), t("Group most revealed")]


def _strength_cells(result: Proxies, found: Strength, t: Translator) -> list[doc.Cell]:
    cells = [words.number_cell(found.auc, t)]
    if len(result.groups) > 2:
        group = found.most_revealed
        named = doc.Noted(words.group_name(result.groups[group], t), t.number(found.by_group[group].value, 2))
        cells.append(t.number(None) if found.level == "none" else named)
    return cells


def _table(result: Proxies, proxies: Sequence[Proxy], t: Translator) -> doc.Table:
    rows = [[p.column, *_strength_cells(result, p.alone, t), _badge(p.level, t)] for p in proxies if p.alone]
    headers = [t("Column"), *_strength_headers(result, t), t("Finding")]
    return doc.Table(headers, rows, text_columns=range(2, len(headers)))


def _draw(figure: Figure, result: Proxies, t: Translator) -> None:
    def colour(level: Level) -> str:
        return "#9aa5b1" if level == "none" else charts.TONES[_LEVELS[level][1]]

    axes = figure.subplots()
    rows = [(charts.label(p.column), p.alone.auc, colour(p.level)) for p in result.proxies[:_CHART_ROWS] if p.alone]
    examined.draw_intervals(axes, [(t("All columns together"), result.together.auc, charts.INK), *rows])
    axes.get_yticklabels()[0].set_fontweight("bold")
    axes.axvline(0.5, color=charts.MUTED, linewidth=1, linestyle="--")
    axes.set(xlim=(min(0.45, axes.get_xlim()[0]), 1), xlabel=_strength_headers(result, t)[0])
