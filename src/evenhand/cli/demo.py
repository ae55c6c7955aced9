"""``evenhand demo``."""

import shlex
from dataclasses import replace
from pathlib import Path

from evenhand.cli.output import DEFAULT_OUTPUT, Output
from evenhand.governance import AUDIT

_REPORT = Path("evenhand-demo.html")


def demo(*, output: Output = DEFAULT_OUTPUT) -> None:
    """Audit the COMPAS reoffending score, write the report to evenhand-demo.html, and print the equivalent command."""
    from evenhand.auditing import EXAMPLE_CREDIT, EXAMPLE_FILE, audit_decisions, example_options
    from evenhand.reports import terminal
    from evenhand.reports.document import Code, Document, Paragraph, Section

    output = replace(output, report=output.report or _REPORT)
    output.check([EXAMPLE_FILE])
    t = output.translator
    options = example_options(t)
    result = audit_decisions(EXAMPLE_FILE, options, None)
    output.show(replace(result, table=replace(result.table, notes=(*result.table.notes, EXAMPLE_CREDIT))))
    if output.json:
        return

    words = [
        "evenhand",
        "audit",
        str(EXAMPLE_FILE),
        *AUDIT.words(options),
        "--report",
        str(output.report),
        "--lang",
        output.lang,
    ]
    hint = Paragraph(t("To audit your own table, change the file and the column names."), "muted")
    terminal.show(Document("", [Section(t("The same audit as a command"), [Code(shlex.join(words)), hint])]))
