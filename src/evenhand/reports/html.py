"""Documents as HTML."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import count
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from evenhand._version import __version__
from evenhand.i18n import Translator
from evenhand.reports import svg as plain_svg
from evenhand.reports.charts import to_svg
from evenhand.reports.document import Block, Chart, Curves, Document, Intervals

_TEMPLATES = Path(__file__).parent / "templates"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["whole_flags"] = _whole_flags
    return environment


def _whole_flags(text: str) -> Markup:
    """A browser would break a line after the dashes of a flag, which is then typed in wrongly."""
    return Markup(re.sub(r"(?<!\S)\(?--\w\S*", r'<span class="flag">\g<0></span>', str(escape(text))))


@cache
def stylesheet() -> Markup:
    """The look of every report. Its rules apply inside an element of class ``evenhand`` alone."""
    return Markup((_TEMPLATES / "report.css").read_text(encoding="utf-8"))


def blocks(content: Sequence[Block], t: Translator, prefix: str = "r", level: int = 2) -> Markup:
    """Bare blocks for a page of one's own. ``prefix`` keeps their ids apart from others on that page."""
    serial = count(1)

    def svg(chart: Chart | Intervals | Curves) -> Markup:
        if isinstance(chart, Intervals):
            return plain_svg.intervals(chart, t)
        if isinstance(chart, Curves):
            return plain_svg.curves(chart, t)
        return Markup(to_svg(chart, t, f"{prefix}-chart{next(serial)}-"))

    template = _environment().get_template("blocks.html")
    text = template.render(content=content, level=level, prefix=prefix, svg=svg)
    return Markup(re.sub(r"\n\s+(?=<)", "\n", text))


def article(document: Document, t: Translator, prefix: str = "r") -> Markup:
    """A document with its title and contents, to be placed in a page that has the `stylesheet`."""
    template = _environment().get_template("article.html")
    return Markup(
        template.render(
            document=document,
            body=blocks(document.blocks, t, prefix),
            prefix=prefix,
            lang=t.lang,
            contents=t("Contents"),
            footer=t("Made with Evenhand {version}.", version=__version__),
        )
    )


def page(document: Document, t: Translator) -> str:
    """One self-contained page: no script, and nothing fetched."""
    template = _environment().get_template("page.html")
    return template.render(title=document.title, lang=t.lang, css=stylesheet(), article=article(document, t))
