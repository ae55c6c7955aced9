"""From a page's context to its HTML."""

from dataclasses import replace
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from evenhand._version import __version__
from evenhand.reports import html
from evenhand.reports.document import Block
from evenhand.web._advice import with_fields_for_flags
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
    environment.globals.update(version=__version__)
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
    offered: dict[str, str] = {}
    shared = {"page": name, "visit": visit, "t": visit.t, "unshown": dict(visit.errors), "offered": offered}
    page = template.render({"labels": {}, **drawing, **context, **shared})
    return with_fields_for_flags(page, context.get("labels", {}), offered, context.get("planned", ()), visit.t)
