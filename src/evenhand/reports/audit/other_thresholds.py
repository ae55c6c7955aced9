"""The verdicts that other thresholds would give. No rates are shown, since two of them can differ by one person."""

from evenhand.auditing import Audit
from evenhand.explaining import sweep
from evenhand.i18n import Translator
from evenhand.reports.document import Block, Cell, Noted, Paragraph, Section, Table
from evenhand.reports.thresholds.pictures import shortened
from evenhand.reports.words import CRITERION_NAMES, verdict_badge

_THRESHOLDS = 10


def section(audit: Audit, t: Translator) -> list[Section]:
    table, tables = audit.table, list[Block]()
    # Where suppression withholds scores, it leaves a single bin.
    if table.bins is None or len(table.bins.edges) < 2:
        return []
    for at, key in enumerate(table.groups):
        (swept,) = sweep(table.split_by([at]), audit.settings, steps=_THRESHOLDS).breakdowns
        rows: list[list[Cell]] = [
            [
                Noted(t.number(shortened(swept, step)), t("today") if step is swept.today else ""),
                *(verdict_badge(step.criteria[name].verdict, t) for name in swept.judged),
            ]
            for step in swept.choices
        ]
        headers = [t("Threshold"), *(t(CRITERION_NAMES[name]) for name in swept.judged)]
        caption = t("By {by}", by=audit.settings.display_names.column(key.column))
        tables += [Table(headers, rows, caption, range(len(headers)))] if swept.judged else []
    note = t(
        "To see the rates at every threshold, use “evenhand thresholds”. One that is picked for its "
        "verdict should be confirmed on new data."
    )
    return [Section(t("Would another threshold help?"), [*tables, Paragraph(note, "muted")])] if tables else []
