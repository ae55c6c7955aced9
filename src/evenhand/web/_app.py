"""The routes. Each page is one form, which is posted to the page's own address and drawn again."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from anyio import fail_after, to_thread
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from evenhand.errors import InputError
from evenhand.i18n import LANGUAGES, Language, Message, Translator, msg
from evenhand.progress import watching
from evenhand.reports.html import stylesheet
from evenhand.web._guards import GUARDS
from evenhand.web._sheet import MOST_CELLS
from evenhand.web._shelf import Kept, Shelf
from evenhand.web._templates import render
from evenhand.web._uploads import own_name, saved
from evenhand.web._visit import Context, Visit
from evenhand.web.pages import PAGES

_MEGABYTE = 10**6
_MEDIA_TYPES = {
    ".html": "text/html",
    ".json": "application/json",
    ".csv": "text/csv",
    ".toml": "application/toml",
    ".zip": "application/zip",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@dataclass(frozen=True)
class Limits:
    upload_megabytes: int = 500
    #: For one request, with the drawing of its report. The solvers' own time limits are shorter.
    seconds: float = 180


_USUAL_LIMITS = Limits()


def create_app(lang: Language = "en", limits: Limits = _USUAL_LIMITS) -> Starlette:
    """The web app.

    Parameters
    ----------
    lang
        The language that its pages open in.
    limits
        The largest upload, and the longest that a request may take.

    Returns
    -------
    Starlette
        An ASGI application.

    Examples
    --------
    >>> "/audit" in [route.path for route in create_app().routes]
    True
    """
    site = _Site(lang, limits, Shelf())
    pages = [
        Route(f"/{name}", partial(site.page, name, build), methods=["GET", "POST"]) for name, build in PAGES.items()
    ]
    return Starlette(
        routes=[
            Route("/", site.home),
            *pages,
            Route("/download/{token}/{file}", site.download, methods=["GET", "POST"]),
            Route("/static/report.css", lambda _: Response(stylesheet(), media_type="text/css")),
            Mount("/static", StaticFiles(directory=Path(__file__).parent / "static")),
        ],
        middleware=GUARDS,
        exception_handlers={HTTPException: site.refusal, ClientDisconnect: site.dropped, Exception: site.fault},
        # The form's other fields travel with the file.
        max_body_size=(limits.upload_megabytes + 1) * _MEGABYTE,
    )


@dataclass(frozen=True)
class _Site:
    lang: Language
    limits: Limits
    shelf: Shelf

    def home(self, request: Request) -> Response:
        return HTMLResponse(render("home", self._visit(request), {}))

    async def page(self, name: str, build: Callable[[Visit], Context], request: Request) -> Response:
        visit = self._visit(request)
        if request.method == "GET":
            # A bookmark may set fields, but a link does nothing on the user's behalf.
            visit.fill({key: value for key, value in request.query_params.items() if key not in ("lang", "action")})

        def draw() -> str:
            with watching(lambda _, share: visit.check_time(share or 0)):
                return render(name, visit, {**build(visit), "megabytes": self.limits.upload_megabytes})

        async with (
            request.form(max_files=2, max_fields=2 * MOST_CELLS) as form,
            saved(form.get("file")) as visit.upload,
            saved(form.get("attachment")) as visit.attachment,
        ):
            for key, value in form.multi_items():
                if isinstance(value, str):
                    visit.fields.setdefault(key, []).append(value)
            visit.sent = dict(visit.fields)
            visit.upload_name = own_name(form.get("file"))
            if visit.action in ("attach", "detach"):
                visit.fill({"attached": own_name(form.get("attachment"))})
            visit.deadline = time.monotonic() + self.limits.seconds
            try:
                with fail_after(self.limits.seconds):
                    return HTMLResponse(await to_thread.run_sync(draw, abandon_on_cancel=True))
            except TimeoutError:
                problem = msg(
                    "This took longer than the limit of {seconds} seconds. Try less data, or use the command line.",
                    seconds=self.limits.seconds,
                )
                return self._problem(request, problem, 503)

    async def download(self, request: Request) -> Response:
        kept, file = self.shelf.get(request.path_params["token"], Kept), request.path_params["file"]
        if kept is None or file not in (*kept.files, *kept.copies):
            return self._problem(request, msg("This result is no longer in memory. Work it out again."), 404)
        async with request.form(max_files=1) as form, saved(form.get("file")) as table:
            try:
                content = await to_thread.run_sync(kept.made, file, self._visit(request).t, table)
            except InputError as error:
                return self._problem(request, error.message, 400)
        return Response(
            content,
            media_type=_MEDIA_TYPES[Path(file).suffix],
            headers={"Content-Disposition": f'attachment; filename="{kept.name}-{file}"'},
        )

    def refusal(self, request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        if error.status_code == 404:
            return self._problem(request, msg("There is no page at this address."), 404)
        problem = msg("The form could not be read. It may hold too much text: put a large table in a file.")
        return self._problem(request, problem, error.status_code)

    def dropped(self, request: Request, _: Exception) -> Response:
        """A reload during an upload is no fault of ours, and leaves no traceback."""
        return self._problem(request, msg("The file did not arrive whole. Choose it again."), 400)

    def fault(self, request: Request, _: Exception) -> Response:
        problem = msg("Something went wrong inside Evenhand. The window that it was started in has the details.")
        return self._problem(request, problem, 500)

    def _problem(self, request: Request, problem: Message, status: int) -> Response:
        """The script shows this page's notice over the form that was sent, which stays as it was typed."""
        return HTMLResponse(render("problem", self._visit(request), {"problem": problem}), status)

    def _visit(self, request: Request) -> Visit:
        asked = request.query_params.get("lang")
        return Visit(Translator(asked if asked in LANGUAGES else self.lang), self.shelf)
