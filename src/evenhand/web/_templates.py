"""From a page's context to its HTML."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from evenhand._version import __version__
from evenhand.i18n import Message, Translator
from evenhand.reports import html
from evenhand.reports.document import Block
from evenhand.spelling import FLAG, keyword
from evenhand.web._narrow import narrowed
from evenhand.web._visit import Context, Visit

# A report wraps some flags in a span.
_SETTING = re.compile(f"(?P<flag>{FLAG.pattern})(?P<end></span>)?(?P<word> [a-z_-]+)?")
_IN_PROSE = re.compile(rf"<(pre|svg|style|textarea|select)\b.*?</\1>|<[^>]*>|{_SETTING.pattern}", re.DOTALL)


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
    page = template.render(
        {"labels": {}, **drawing, **context}, page=name, visit=visit, t=visit.t, unshown=dict(visit.errors)
    )
    return _with_fields_for_flags(page, context.get("labels", {}), visit.t)


def _with_links(message: Message, labels: Mapping[str, Message], t: Translator) -> Markup:
    """An error in which each flag has become a link to the field that does the same, or else plain words."""

    def linked(found: re.Match[str]) -> str:
        if (name := keyword(found["flag"])) in labels:
            return _link(found, labels, t)
        return f"“{name.replace('_', ' ')}”{found['word'] or ''}"

    return Markup(_SETTING.sub(linked, str(escape(t(message)))))


def _with_fields_for_flags(page: str, labels: Mapping[str, Message], t: Translator) -> str:
    """A report's advice names flags too. Where the page has the field, the advice links to it."""
    drawn = {name for name in labels if f' id="{name}"' in page}

    def linked(found: re.Match[str]) -> str:
        return _link(found, labels, t, "“{}”") if found["flag"] and keyword(found["flag"]) in drawn else found[0]

    return _IN_PROSE.sub(linked, page)


def _link(found: re.Match[str], labels: Mapping[str, Message], t: Translator, quoted: str = "{}") -> str:
    """A flag and one of its choices, as in --repeats last, link to the field by the choice's name."""
    name, word = keyword(found["flag"]), found["word"] or ""
    label, rest = (labels[name + word], "") if name + word in labels else (labels[name], word)
    return f'<a href="#{name}">{escape(quoted.format(t(label)))}</a>{found["end"] or ""}{rest}'
