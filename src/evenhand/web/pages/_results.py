"""Working a page's result out, and what the page shows of it."""

import shutil
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from evenhand.goods import Assignment, Division, Rota, Tenancy
from evenhand.i18n import Translator
from evenhand.reports import html
from evenhand.reports.document import Block, Section
from evenhand.reports.render import page_documents, report_document
from evenhand.result import PersonalResult
from evenhand.web._shelf import Kept, Writer
from evenhand.web._visit import Context, Visit

#: With more people, their pages come only as one download.
MOST_TABS = 20


def worked_out(
    visit: Visit, work: Callable[[], Kept[Any] | None], fallback: str = "form", places: dict[str, str] | None = None
) -> Context:
    """The context of ``result.html``. ``work`` gives None if it finds errors in the form."""
    kept = visit.recall(Kept) if visit.action == "redraw" else None
    if visit.action == "run" and not visit.errors:
        with visit.attempt(fallback, places):
            if kept := work():
                visit.keep(kept)
    if kept is None:
        return {"report": None}
    report = report_document(kept.result, visit.t)
    return {
        "report": replace(report, blocks=[block for block in report.blocks if not _holds_pages(block)]),
        "people": list(page_documents(kept.result, visit.t).values()) if "person-1.html" in kept.files else [],
        "files": [*kept.files, *kept.copies],
        "copies": kept.copies,
    }


def handed_out(result: Division | Assignment | Tenancy | Rota, name: str) -> Kept[Any]:
    """A division with its downloads: who gets what, and each person's own page."""
    files: dict[str, Writer] = {
        "allocation.xlsx": lambda _: result.table.to_bytes(result.to_records(), ".xlsx"),
        "allocation.csv": lambda _: result.table.to_bytes(result.to_records(), ".csv"),
        "pages.zip": partial(_zipped_pages, result),
    }
    if (people := len(result.allocation)) <= MOST_TABS:
        files |= {f"person-{person + 1}.html": partial(_own_page, result, person) for person in range(people)}
    return Kept(result, name, files)


def _own_page(result: PersonalResult, person: int, t: Translator) -> str:
    return html.page(list(page_documents(result, t).values())[person], t)


def _zipped_pages(result: PersonalResult, t: Translator) -> bytes:
    with tempfile.TemporaryDirectory(prefix="evenhand-pages-") as folder:
        result.save_pages(pages := Path(folder, "pages"), t.lang)
        return Path(shutil.make_archive(str(pages), "zip", pages)).read_bytes()


def _holds_pages(block: Block) -> bool:
    """Here each person's page has a tab, or a file, of its own."""
    return isinstance(block, Section) and any(
        isinstance(part, Section) and part.kind == "page" for part in block.blocks
    )
