"""From a result to its summary or report."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from evenhand.files import FOLDER, REPORT, PathLike
from evenhand.i18n import Translator, msg
from evenhand.progress import steps
from evenhand.reports.document import Document

if TYPE_CHECKING:
    from evenhand.result import Result


def summary_document(result: Result, t: Translator) -> Document:
    document: Document = import_module(f"evenhand.reports.{result.view}").summary(result, t)
    return document


def report_document(result: Result, t: Translator) -> Document:
    document: Document = import_module(f"evenhand.reports.{result.view}").report(result, t)
    return document


def summary_text(result: Result, lang: str) -> str:
    from evenhand.reports import terminal

    return terminal.plain_text(summary_document(result, Translator(lang)))


def report_page(result: Result, lang: str) -> str:
    from evenhand.reports import html

    t = Translator(lang)
    return html.page(report_document(result, t), t)


def page_documents(result: Result, t: Translator) -> dict[str, Document]:
    pages: dict[str, Document] = import_module(f"evenhand.reports.{result.view}").pages(result, t)
    return pages


def write_pages(result: Result, folder: PathLike, lang: str) -> dict[str, Path]:
    from evenhand.reports import html

    t = Translator(lang)
    FOLDER.check(folder)
    pages = page_documents(result, t)
    paths = dict(zip(pages, FOLDER.paths(folder, pages, ".html"), strict=True))
    for path in filter(Path.exists, paths.values()):
        REPORT.check(path)
    for name in steps(msg("Writing each person's page"), pages):
        REPORT.write(paths[name], html.page(pages[name], t))
    return paths


def notebook_cell(result: Result, lang: str) -> str:
    from evenhand.reports import html

    t = Translator(lang)
    return f"<style>{html.stylesheet()}</style>{html.article(report_document(result, t), t)}"
