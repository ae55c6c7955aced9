"""The strategic simulation in words, tables and charts."""

from evenhand.i18n import Translator
from evenhand.reports import document as doc
from evenhand.reports.strategic import _charts, _findings, _tables
from evenhand.simulation import StrategicResult


def summary(result: StrategicResult, t: Translator) -> doc.Document:
    answers = [
        _findings.separation(result, t),
        _findings.best_threshold(result, t),
        _findings.subsidy(result, t),
        _findings.weights(result, t),
        _findings.goodhart(result, t),
    ]
    blocks: list[doc.Block] = [
        doc.Paragraph(_findings.headline(result, t), "lead"),
        *_reading_notes(result, t),
        _tables.responses(result, result.gaming.today, t),
        doc.Bullets([answer for answer in answers if answer]),
        *_tables.by_hand(result, t),
    ]
    return doc.Document(t("Strategic classification"), blocks, _subtitle(result, t))


def report(result: StrategicResult, t: Translator) -> doc.Document:
    assumptions = t(
        "The model follows Hu, Immorlica and Vaughan (2019). Everyone knows the threshold, and moves exactly to it if "
        "they can afford to. Gaming changes the score and never the person. Budgets and costs are assumptions, not "
        "measurements: try several before you rely on a figure."
    )
    sections = [
        _who_games(result, t),
        _thresholds(result, t),
        _subsidy(result, t),
        _weights(result, t),
        _goodhart(result, t),
        doc.Section(t("What the model assumes"), [doc.Paragraph(assumptions), _tables.means(result, t)]),
    ]
    blocks: list[doc.Block] = [doc.Paragraph(_findings.headline(result, t), "lead"), _tiles(result, t)]
    blocks += [*_reading_notes(result, t), *filter(None, sections)]
    return doc.Document(t("Strategic classification"), blocks, _subtitle(result, t))


def _subtitle(result: StrategicResult, t: Translator) -> str:
    parts = [
        t("Made-up example") if result.example else t.join(result.sources),
        "" if result.seed is None else t("seed {seed:d}", seed=result.seed),
        t.plural("{n} person", "{n} people", result.gaming.today.overall.people.total),
        t("accepted at {threshold} or above", threshold=result.threshold),
    ]
    return " · ".join(filter(None, parts))


def _reading_notes(result: StrategicResult, t: Translator) -> list[doc.Block]:
    notes: list[doc.Block] = [doc.Paragraph(t(note), "muted") for note in result.notes]
    if not result.left_out:
        return notes
    words = t.plural(
        "{n} person is left out, because a cell that the simulation needs is empty.",
        "{n} people are left out, because a cell that the simulation needs is empty.",
        result.left_out,
    )
    return [doc.Callout(words, "unsure"), *notes]


def _tiles(result: StrategicResult, t: Translator) -> doc.Tiles:
    overall = result.gaming.today.overall
    false_ones = _tables.change(overall.before.unqualified, overall.after.unqualified, t)
    return doc.Tiles(
        [
            (t.number(overall.gaming.total), t("game the score"), "neutral"),
            (false_ones, t("unqualified accepted"), "bad" if overall.gaming.unqualified else "neutral"),
            (t.exact(result.gaming.lead.outcome.threshold), t("best threshold, given gaming"), "neutral"),
        ]
    )


def _who_games(result: StrategicResult, t: Translator) -> doc.Section:
    words = t(
        "People just below the threshold move up to it if their budget allows. Arrows lead from the figure without "
        "gaming to the figure with it."
    )
    return doc.Section(
        t("Who games the score"),
        [
            doc.Paragraph(words),
            _tables.responses(result, result.gaming.today, t),
            _charts.scores(result, t),
            *_tables.by_hand(result, t),
            doc.Details(t("People in each band of score"), [_tables.bands(result, t)]),
        ],
    )


def _thresholds(result: StrategicResult, t: Translator) -> doc.Section:
    tone: doc.Tone = "good" if result.gaming.separation.possible else "bad"
    return doc.Section(
        t("Can another threshold mend it?"),
        [
            doc.Callout(_findings.separation(result, t), tone),
            _tables.separations(result, t),
            doc.Paragraph(_findings.best_threshold(result, t)),
            _tables.responses(result, result.gaming.lead.outcome, t, t("At the best threshold")),
            _charts.errors(result, t),
            doc.Details(t("Errors at each threshold"), [_tables.curve(result, t)]),
        ],
    )


def _subsidy(result: StrategicResult, t: Translator) -> doc.Section | None:
    if result.subsidised is None:
        return None
    words = t(
        "A subsidy helps a group's unqualified members as much as its qualified ones. If the institution then raises "
        "the threshold, people can end up spending more than before."
    )
    return doc.Section(
        t("The effect of a subsidy"),
        [
            doc.Paragraph(_findings.subsidy(result, t)),
            doc.Paragraph(words),
            *_tables.subsidy(result, result.subsidised, t),
        ],
        kind="subsidy",
    )


def _weights(result: StrategicResult, t: Translator) -> doc.Section | None:
    if not result.shifts:
        return None
    words = t(
        "People put all their effort into the feature that buys the most score. Moving weight away from it shortens "
        "their reach, but the score may then measure quality less well. Each step has its own best threshold."
    )
    return doc.Section(
        t("Moving weight to features that are hard to game"),
        [
            doc.Paragraph(_findings.weights(result, t)),
            doc.Paragraph(words),
            _charts.shifts(result, t),
            doc.Details(t("The weights at each step"), [_tables.shifts(result, t)]),
        ],
    )


def _goodhart(result: StrategicResult, t: Translator) -> doc.Section:
    return doc.Section(
        t("Goodhart's law"),
        [
            doc.Paragraph(t("A measure that becomes a target tends to say less about what it measured.")),
            doc.Paragraph(_findings.goodhart(result, t)),
            _charts.goodhart(result, t),
            doc.Details(t("The link to quality at each budget"), [_tables.goodhart(result, t)]),
        ],
    )
