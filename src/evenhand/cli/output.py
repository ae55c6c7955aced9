"""The flags and exit statuses that every command shares."""

import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

from cyclopts import Parameter

from evenhand.cli import progress
from evenhand.errors import InputError
from evenhand.files import REPORT, Kind, PathLike, check_place, json_text
from evenhand.i18n import Language, Translator, msg
from evenhand.progress import stage
from evenhand.result import Result


class Exit(IntEnum):
    DONE = 0
    VIOLATED = 1
    BAD_INPUT = 2
    UNSETTLED = 3
    CRASHED = 70
    INTERRUPTED = 130
    UNREAD = 141


@Parameter(name="*", group="Output")
@dataclass(frozen=True, kw_only=True)
class Output:
    """How a result is shown.

    Parameters
    ----------
    json
        Print one JSON document instead of the summary.
    report
        Write a self-contained HTML report to this file.
    lang
        The language of the summary, the report and errors.
    """

    json: bool = False
    report: Path | None = None
    lang: Language = "en"

    @property
    def translator(self) -> Translator:
        return Translator(self.lang)

    def check(self, inputs: Iterable[PathLike], *others: tuple[PathLike | None, Kind | None]) -> None:
        """Before any work, refuse a report or other output that is misnamed, named twice, or must not be written.

        Each other output comes with its kind, or with None where the function that writes it checks it first.
        From here until `show`, a terminal shows the progress of the work.
        """
        progress.start(self.translator)
        sources = list(inputs)
        targets = [(path, kind) for path, kind in ((self.report, REPORT), *others) if path is not None]
        for index, (path, _) in enumerate(targets):
            if any(os.path.realpath(path) == os.path.realpath(earlier) for earlier, _ in targets[:index]):
                raise _named_twice(path)
        for path, kind in targets:
            (kind.check if kind else check_place)(path, sources)

    def save_pages(self, result: Any, folder: PathLike) -> None:
        """The report has everybody's answers, so it must not take the place of one person's page."""
        for path in result.save_pages(folder, self.lang).values():
            if self.report and self.report.exists() and path.samefile(self.report):
                raise _named_twice(path)

    def show(self, result: Result, *written: PathLike | None) -> None:
        """Write the report, then print the JSON or the summary, which names the files that were written."""
        if self.report:
            with stage(msg("Writing the report")):
                REPORT.write(self.report, result.to_html(self.lang))
        if self.json:
            text = json_text(result.to_dict())
            progress.stop()
            sys.stdout.write(text)
            return
        from evenhand.reports import render, terminal

        t = self.translator
        summary = render.summary_document(result, t)
        progress.stop()
        screen = terminal.console()
        terminal.show(summary, screen)
        for path in filter(None, (*written, self.report)):
            screen.print(terminal.text(t("Written: {path}", path=str(path))), soft_wrap=True)


DEFAULT_OUTPUT = Output()


def _named_twice(path: PathLike) -> InputError:
    return InputError(msg("Two outputs are both named {path:q}. Give each its own name.", path=str(path)))
