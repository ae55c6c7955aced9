"""From a page's context to its HTML."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from evenhand._version import __version__
from evenhand.i18n import Message, Translator
from evenhand.reports import html
from evenhand.reports.document import Block
from evenhand.spelling import FLAG, keyword
from evenhand.web._narrow import narrowed
from evenhand.web._visit import Context, Visit


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(with_links=_with_links, version=__version__)
    environment.filters["zip"] = zip
    return environment


def render(name: str, visit: Visit, context: Context) -> str:
    """A field takes its error out of ``unshown``, and the form shows the rest, so that none is lost."""
    template = _environment().get_template(f"{name}.html")
    fitted = narrowed if visit.text("narrow") else list[Block]
    drawing = {
        "article": lambda document, *more: html.article(replace(document, blocks=fitted(document.blocks)), *more),
        "blocks": lambda blocks, *more, **named: html.blocks(fitted(blocks), *more, **named),
    }
    return template.render(
        {"labels": {}, **drawing, **context}, page=name, visit=visit, t=visit.t, unshown=dict(visit.errors)
    )


def _with_links(message: Message, labels: Mapping[str, Message], t: Translator) -> Markup:
    """An error in which each flag has become a link to the field that does the same, or else plain words."""

    def linked(part: str) -> str:
        if not FLAG.fullmatch(part):
            return part
        name = keyword(part)
        if name in labels:
            return Markup('<a href="#{}">{}</a>').format(name, t(labels[name]))
        return f"“{name.replace('_', ' ')}”"

    return Markup().join(map(linked, re.split(f"({FLAG.pattern})", t(message))))
