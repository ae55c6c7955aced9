"""The search for a less discriminatory model: what was confirmed, and all that was tried."""

from __future__ import annotations

from typing import TYPE_CHECKING

from evenhand.auditing import MIN_SHOWN
from evenhand.i18n import Translator, msg
from evenhand.reports import charts, document as doc, examined, form, words
from evenhand.reports.withheld import withheld_notes

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from evenhand.mitigation import Alternatives

_WHY_NONE = {
    "already_even": msg("The model as it stands approves the groups about equally often."),
    "none_within_budget": msg("No candidate raised the ratio while safely inside the budget."),
    "gain_unclear": msg("The best candidate's gain did not hold clearly on the confirming rows."),
    "over_budget": msg("The best candidate lost more than the budget on the confirming rows."),
}


def summary(result: Alternatives, t: Translator) -> doc.Document:
    return form.summary(_brief(result, t), [*_groups(result, t), examined.rows_note(result.source, t)], t)


def report(result: Alternatives, t: Translator) -> doc.Document:
    findings = [
        doc.Section(t("On the confirming rows"), _groups(result, t)),
        doc.Section(t("All that was tried"), [_tried(result, t)]),
    ]
    if result.confirmed:
        how = t("Train the same model with these weights on its rows. The group is needed only to set them.")
        rows = [[name, *(t.number(weight, 3) for weight in result.weights[name])] for name in _shown(result)]
        table = doc.Table(
            [t("Group"), t("Outcome that does not earn approval"), t("Outcome that earns approval")], rows
        )
        findings.append(doc.Section(t("How to build the alternative"), [doc.Paragraph(how), table]))
    method = t(
        "Each candidate is the same model, trained with weights that pull the groups' outcomes together by some "
        "strength. It is eligible if it approves the same share and its loss is a standard error inside the budget. "
        "At most two finalists are put to the confirming rows, and the intervals allow for that. The seed is {seed:d}.",
        seed=result.source.seed,
    )
    evidence = [doc.Section(t("How this was measured"), [doc.Paragraph(method), examined.rows_note(result.source, t)])]
    title = t("A less discriminatory alternative")
    return form.report(title, examined.subtitle(result.source, t), _brief(result, t), findings, evidence, t)


def _brief(result: Alternatives, t: Translator) -> form.Brief:
    before, found = result.baseline.ratio.value, result.confirmed
    if found:
        headline = t(
            "A model that never sees the group raises the impact ratio from {before:.2f} to {after:.2f}.",
            before=before,
            after=found.standing.ratio.value,
        )
        sentences = [
            t("The gain is {value:.2f} (between {low:.2f} and {high:.2f}).", **found.gain.to_dict()),
            t("It loses {value:.4f} of AUC (between {low:.4f} and {high:.4f}).", **found.loss.to_dict()),
        ]
        findings = [doc.KeyFinding(doc.Badge(t("confirmed"), "good"), headline, sentences)]
        step = t("Have counsel review the alternative: it uses the group in training. The report gives its weights.")
    else:
        headline = t("Nothing better was confirmed: the impact ratio stays at {before:.2f}.", before=before)
        findings = [doc.KeyFinding(doc.Badge(t("not confirmed"), "unsure"), headline, [t(_WHY_NONE[result.outcome])])]
        step = t("Keep this record of the search. More rows, a larger budget or other columns may find more.")
    findings += [
        doc.KeyFinding(
            doc.Badge(t("strong proxy"), "bad"),
            t("The gain leans on {column:q}, which reveals the group (AUC {auc:.2f}).", column=one.column, auc=one.auc),
            [t("With it shuffled, {part:.0%} of the gain goes. Search again without it.", part=one.part)],
        )
        for one in result.leans_on
    ]
    aim = t(
        "Every model approves {share:.0%} of the people, and may lose {budget} of AUC. The impact ratio is the lowest "
        "group's share approved over the highest's.",
        share=result.approve_share,
        budget=result.budget,
    )
    parts = t(
        "{training} people trained the models, {choosing} chose among them, and {confirming} others gave these "
        "figures.",
        **dict(zip(("training", "choosing", "confirming"), result.parts, strict=True)),
    )
    caption = t(
        "Each model that was tried, on the choosing rows. Higher is more even, and further left is more accurate."
    )
    return form.Brief(
        headline=t("A less discriminatory model was found, and confirmed on other people.") if found else headline,
        tone="good" if found and not result.leans_on else "unsure",
        subject=[*map(t, result.subject), aim],
        findings=findings,
        chart=doc.Chart(lambda figure: _draw(figure, result, t), caption, (9, 2.6)),
        sureness=[parts, t("Intervals are at {confidence:.0%} confidence.", confidence=result.confidence)],
        unjudged=[t("Only weights were searched. Other columns or other kinds of model could do better.")],
        next_step=form.NextStep(step),
    )


def _shown(result: Alternatives) -> list[str]:
    return [name for name, size in zip(result.groups, result.sizes, strict=True) if size >= MIN_SHOWN.default]


def _groups(result: Alternatives, t: Translator) -> list[doc.Block]:
    shown = _shown(result)
    # Everybody's rate is set, and the ratio would give back one more group, so all must go to hide a few people.
    if 0 < result.parts[2] - sum(size for size in result.sizes if size >= MIN_SHOWN.default) < MIN_SHOWN.default:
        shown = []
    standings = [result.baseline, *([result.confirmed.standing] if result.confirmed else [])]
    rows: list[list[doc.Cell]] = [
        [t("Approved: {group}", group=name), *(words.rate_cell(own.rates[at], t) for own in standings)]
        for at, name in enumerate(result.groups)
        if name in shown
    ]
    rows.append([t("Approved: {group}", group=t("Everyone")), *(t.percent(own.approved, 1) for own in standings)])
    rows.append([t("Impact ratio"), *(words.number_cell(own.ratio, t) for own in standings)])
    rows.append([t("AUC"), *(t.number(own.auc, 4) for own in standings)])
    table = doc.Table(["", t("As it stands"), t("The alternative")][: 1 + len(standings)], rows)
    notes = withheld_notes(MIN_SHOWN.default, lacks=len(shown) < len(result.groups))
    return [table, *(doc.Paragraph(t(note), "muted") for note in notes)]


def _tried(result: Alternatives, t: Translator) -> doc.Table:
    ends = {one.candidate.strength: one.outcome == "confirmed" for one in result.finalists}

    def fate(strength: float, eligible: bool) -> str:
        if strength in ends:
            return t("confirmed") if ends[strength] else t("not confirmed")
        return t("As it stands") if not strength else t("eligible") if eligible else t("not eligible")

    rows = [
        [
            t.number(one.strength),
            t.percent(one.approved, 1),
            t.number(one.auc, 4),
            t.number(one.loss, 4),
            t.number(one.ratio, 2),
            fate(one.strength, one.eligible),
        ]
        for one in result.tried
    ]
    headers = [t("Strength of the weights"), t("Approved"), t("AUC"), t("AUC lost"), t("Impact ratio"), t("Finding")]
    return doc.Table(headers, rows, t("On the choosing rows"), text_columns=[5])


def _draw(figure: Figure, result: Alternatives, t: Translator) -> None:
    axes, tried = figure.subplots(), result.tried
    frontier = [one for one in tried if not any(other.loss < one.loss and other.ratio > one.ratio for other in tried)]
    frontier.sort(key=lambda one: one.loss)
    axes.plot(
        [one.loss for one in frontier], [one.ratio for one in frontier], color=charts.colour(0), label=t("The frontier")
    )
    axes.plot([one.loss for one in tried], [one.ratio for one in tried], "o", color=charts.colour(0))
    axes.plot(0, tried[0].ratio, "s", color=charts.INK, ms=8, label=t("As it stands"))
    if found := result.confirmed:
        axes.plot(
            found.candidate.loss,
            found.candidate.ratio,
            "D",
            color=charts.TONES["good"],
            ms=9,
            label=t("The alternative"),
        )
    axes.axvline(result.budget, color=charts.TONES["unsure"], ls="--", lw=1.2, label=t("The budget"))
    axes.set(xlabel=t("AUC lost"), ylabel=t("Impact ratio"), ylim=(0, 1.04))
    figure.legend(loc="outside right upper")
