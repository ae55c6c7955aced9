"""The file of a page that works on a table of its own, and the made-up example that can stand in for it."""

import csv
from collections.abc import Callable, Iterable, Mapping
from io import StringIO
from pathlib import Path

from evenhand.i18n import LANGUAGES, Translator
from evenhand.tables import Pasted
from evenhand.web._visit import Context, Visit
from evenhand.web.pages import audit

#: In one language, the rows of a table and what the form says of them.
Example = Callable[[Translator], tuple[Iterable[Iterable[object]], Mapping[str, str | list[str]]]]


def own_table(visit: Visit, example: Example) -> tuple[Context, Callable[[], Path | Pasted]]:
    """The context of ``table_file.html``, and a function that gives the table."""
    # The field holds the language that the example was taken in.
    t, taken = visit.t, visit.text("example")
    if visit.action == "example":
        audit.take_example(visit, {**example(t)[1], "example": t.lang})
    elif visit.action == "redraw" and taken in LANGUAGES and taken != t.lang:
        said = example(Translator(taken))[1]
        if all(value in (visit.texts(name), visit.text(name).replace("\r", "")) for name, value in said.items()):
            visit.fill({**example(t)[1], "example": t.lang, "columns": "", "header": ""})
            visit.run_again()
    text, taken = StringIO(), visit.text("example")
    if taken:
        csv.writer(text).writerows(example(Translator(taken) if taken in LANGUAGES else t)[0])
    table = Pasted(text.getvalue(), t("A made-up example"))
    return audit.opened_table(visit, table), lambda: audit.source(visit, table)
