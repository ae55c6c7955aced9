"""The summary, and the order of the report."""

from collections import Counter

from evenhand.auditing import SEVERITY, Audit, RateName
from evenhand.i18n import Translator
from evenhand.reports.audit import coverage, groups, methods, strata, tradeoffs
from evenhand.reports.audit.findings import findings
from evenhand.reports.audit.voice import Voice
from evenhand.reports.document import Block, Callout, Cell, Document, Paragraph, Section, Table, Tiles
from evenhand.reports.words import (
    CRITERION_NAMES,
    RATE_NAMES,
    VERDICT_NAMES,
    VERDICT_TONES,
    decision_names,
    favourable_sentence,
    rows_sentence,
    verdict_badge,
)
from evenhand.tables import UNKNOWN

_MOST_SUMMARY_ROWS = 10
_THRESHOLDS = 20


def summary(audit: Audit, t: Translator) -> Document:
    voices = [Voice(audit, breakdown, t) for breakdown in audit.breakdowns]
    single = voices[: len(audit.table.groups)]
    return Document(
        "",
        [
            Paragraph(favourable_sentence(audit.table, t)),
            Section(_headline(audit, t), [*findings(audit, t), *_brief_table(single, t)]),
            *(block for voice in single for block in voice.cut_note(_rows_each(single))),
            *(block for voice in voices for block in groups.small_note(voice)),
            *_context(single),
            *_outcome_caveat(audit, t),
            _reading(audit, t),
            *_gate(audit, t),
        ],
    )


def report(audit: Audit, t: Translator) -> Document:
    voices = [Voice(audit, breakdown, t) for breakdown in audit.breakdowns]
    counts = Counter(audit.verdict(name) for name in audit.criteria)
    tiles = [
        (t.number(counts[verdict]), t(VERDICT_NAMES[verdict]), VERDICT_TONES[verdict])
        for verdict in SEVERITY
        if counts[verdict]
    ]
    how_to_read = t(
        "A criterion is violated when the data show a gap beyond the tolerance, met when they rule one out, and "
        "inconclusive when they are too few to tell. Brackets and small figures are intervals."
    )
    opening: list[Block] = [
        Paragraph(f"{favourable_sentence(audit.table, t)} {_headline(audit, t)}", "lead"),
        *_gate(audit, t),
        Tiles(tiles),
        *findings(audit, t),
        Paragraph(how_to_read, "muted"),
        *_outcome_caveat(audit, t),
        *_context(voices[: len(audit.table.groups)]),
        _reading(audit, t),
        *_verdict_grid(voices, t),
    ]
    people = t.plural("{n} person", "{n} people", int(audit.table.people.sum()))
    return Document(
        t("Fairness audit"),
        [
            Section(t("Findings"), opening, "opening"),
            *map(_breakdown_section, voices),
            *_other_thresholds(audit, t),
            methods.data_section(audit, t),
            methods.methods_section(audit, t),
        ],
        " · ".join(
            filter(None, [t.join(audit.table.sources), people, t.join(key.column for key in audit.table.groups)])
        ),
    )


def _other_thresholds(audit: Audit, t: Translator) -> list[Section]:
    # Where suppression withholds scores, it leaves a single bin.
    if audit.table.bins is None or len(audit.table.bins.edges) < 2:
        return []
    from evenhand.explaining import sweep
    from evenhand.reports import thresholds

    return [thresholds.section(sweep(audit.table, audit.settings, steps=_THRESHOLDS), t)]


def _reading(audit: Audit, t: Translator) -> Paragraph:
    return Paragraph(" ".join([rows_sentence(audit.rows, t), *map(t, audit.table.notes)]), "muted")


def _headline(audit: Audit, t: Translator) -> str:
    counts = Counter(audit.verdict(name) for name in audit.criteria)
    return t(
        "Of eight criteria: {verdicts} (tolerance {tolerance} points, {confidence} confidence).",
        verdicts=", ".join(f"{counts[verdict]} {t(VERDICT_NAMES[verdict])}" for verdict in SEVERITY if counts[verdict]),
        tolerance=100 * audit.settings.exact_tolerance,
        confidence=methods.confidence_text(audit, t),
    )


def _gate(audit: Audit, t: Translator) -> list[Block]:
    if audit.gate is None:
        return []
    verdicts = [
        f"{t(CRITERION_NAMES[name])}: {t(VERDICT_NAMES[audit.verdict(name)])}" for name in audit.settings.require
    ]
    words = {"verdicts": "; ".join(verdicts)}
    if audit.gate == "passed":
        return [Callout(t("The required criteria pass. {verdicts}.", **words), "good")]
    if audit.gate == "failed":
        return [Callout(t("The required criteria fail. {verdicts}.", **words), "bad")]
    return [Callout(t("The required criteria are not settled. {verdicts}.", **words), "unsure")]


def _context(voices: list[Voice]) -> list[Block]:
    """What else the reader should know before acting on the verdicts."""
    conflict = next(filter(None, map(tradeoffs.conflict_sentence, voices)), None)
    blocks: list[Block] = [Paragraph(conflict)] if conflict else []
    for voice in voices:
        blocks += [
            *strata.strata_findings(voice, 1),
            *coverage.unknown_finding(voice),
            *coverage.representation_finding(voice),
        ]
    return blocks


def _outcome_caveat(audit: Audit, t: Translator) -> list[Block]:
    table = audit.table
    unknown = table.outcome == UNKNOWN
    if table.outcome_column is None or not unknown.any():
        return []
    sides = [table.decision == decision for decision in (1, 0)]
    shares = [
        f"{name}: {t.percent(table.people[side & unknown].sum() / table.people[side].sum(), 1)}"
        for name, side in zip(decision_names(table.direction, t), sides, strict=True)
        if side.any()
    ]
    words = t.plural(
        "The outcome is unknown for {n} person ({shares}). Error rates use only known outcomes, and can mislead if "
        "those are not typical.",
        "The outcome is unknown for {n} people ({shares}). Error rates use only known outcomes, and can mislead if "
        "those are not typical.",
        int(table.people[unknown].sum()),
        shares="; ".join(shares),
    )
    return [Callout(words, "unsure")]


def _rows_each(voices: list[Voice]) -> int:
    return max(_MOST_SUMMARY_ROWS // len(voices), 6)


def _brief_table(voices: list[Voice], t: Translator) -> list[Block]:
    table = voices[0].audit.table
    rates: tuple[RateName, ...] = ("tpr", "fpr", "ppv") if table.outcome_column else ()

    def row(voice: Voice, index: int) -> list[Cell]:
        group = voice.breakdown.groups[index]
        return [
            voice.name(index) if len(voices) > 1 else voice.label(index),
            t.number(group.n),
            t.percent(group.rates["selection"].value, 1),
            groups.ratio_cell(voice, group),
            t.p_value(group.impact_ratio.p),
            *(t.percent(group.rates[rate].value, 1) for rate in rates),
        ]

    rows = [row(voice, index) for voice in voices for index in voice.shown(_rows_each(voices))]
    headers = [
        ", ".join(voice.by for voice in voices),
        t("People"),
        decision_names(table.direction, t)[0],
        t("Impact ratio"),
        "p",
    ]
    key = Paragraph(" ".join(f"{rate.upper()}: {t(RATE_NAMES[rate])}." for rate in rates), "muted")
    return [Table([*headers, *(rate.upper() for rate in rates)], rows), *([key] if rates else [])]


def _verdict_grid(voices: list[Voice], t: Translator) -> list[Block]:
    if len(voices) == 1:
        return []
    rows: list[list[Cell]] = [
        [t(CRITERION_NAMES[name]), *(verdict_badge(voice.breakdown.criteria[name].verdict, t) for voice in voices)]
        for name in voices[0].audit.criteria
    ]
    headers = [t("Criterion"), *(voice.by for voice in voices)]
    return [Table(headers, rows, t("Verdicts in every breakdown"), text_columns=range(len(headers)))]


def _breakdown_section(voice: Voice) -> Section:
    t = voice.t
    if not voice.breakdown.groups:
        return Section(t("By {by}", by=voice.by), [Paragraph(t("Every group here is withheld."))])
    return Section(
        t("By {by}", by=voice.by),
        [
            *groups.verdict_blocks(voice),
            groups.ratio_section(voice),
            *([groups.error_section(voice)] if voice.audit.table.outcome_column else []),
            *groups.score_section(voice),
            *tradeoffs.trade_off_section(voice),
            *strata.strata_section(voice),
            *coverage.unknown_section(voice),
            *coverage.representation_section(voice),
        ],
    )
