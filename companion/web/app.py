"""Every route in one application, behind the guard."""

import logging
import mimetypes
from dataclasses import asdict
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from companion.errors import BadInput
from companion.game.record import Refusal
from companion.matches import LogRefusal, LogUnavailable, NotInLog
from companion.message import Message
from companion.network.addresses import home_address, qr_svg
from companion.table import Stale
from companion.web import art, coach, demo, history, lights, phone, pictures, play, projector, setup, texts, tidying
from companion.web.access import Access
from companion.web.context import PageContext
from companion.web.guard import Guard
from companion.web.home_network import HomeNetwork
from companion.web.json import Body, Json, in_every_language
from companion.web.links import links_to
from companion.web.live import Live
from companion.web.refusal import ApiError, not_found, refused
from companion.web.revision import revision_seen
from companion.web.state import API_VERSION

_STATIC = Path(__file__).parent / "static"
# Windows takes these from its registry, which often has them wrong, and a browser then refuses the modules.
mimetypes.add_type("text/javascript", ".js")
mimetypes.add_type("text/javascript", ".mjs")
mimetypes.add_type("image/svg+xml", ".svg")


class LinksBody(Body):
    lan: bool


def page_app(context: PageContext, access: Access, home: HomeNetwork | None = None) -> ASGIApp:
    """With a `home` network, its visitors may open that and close it."""
    # FastAPI's own documentation pages load their scripts from the internet.
    app = FastAPI(
        title="Island", version=str(API_VERSION), openapi_url="/api/openapi.json", docs_url=None, redoc_url=None
    )
    app.state.context, app.state.live = context, (live := Live(context, access.limits))

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        return FileResponse(_STATIC / "index.html")

    @app.get("/projector", include_in_schema=False)
    async def projector_page() -> Response:
        return FileResponse(_STATIC / "projector.html")

    @app.get("/api/state")
    async def state(request: Request) -> Response:
        return Response(live.text(request.scope["role"], request.scope["seat"]), media_type="application/json")

    @app.get("/api/links")
    def links(request: Request) -> Json:
        served = (
            links_to(home_address(), request.scope["server"][1], access.keys) if access.lan else home and home.links
        )
        found = asdict(served) if served else {}
        if found and context.table and context.table.snapshot.state.crossed:
            found["south"], found["north"] = found["north"], found["south"]
        codes = {role: {"link": link, "qr": qr_svg(link)} for role, link in found.items()}
        return {"lan": bool(found), "can_change": home is not None} | codes

    @app.post("/api/links")
    def open_or_close(body: LinksBody) -> None:
        if home:
            (home.open if body.lan else home.close)()
        elif not body.lan:
            raise refused(Message("page.stays-open"))

    app.add_api_websocket_route("/api/live", live.serve)
    app.include_router(projector.routes)
    for part in (art, coach, demo, history, lights, phone, pictures, play, setup, texts, tidying):
        app.include_router(part.routes, dependencies=[Depends(revision_seen)])
    app.mount("/static", StaticFiles(directory=_STATIC))
    for kind in (ApiError, Refusal, BadInput, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    return Guard(app, access)


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case ApiError():
            refusal = error
        case Refusal():
            refusal = refused(error.message)
        case Stale():
            refusal = ApiError(412, "stale", str(error))
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, fault['loc']))[:80]}: {fault['msg']}" for fault in error.errors()[:3])
            refusal = ApiError(422, "input", f"{'; '.join(faults)}. /api/openapi.json describes each request.")
        case NotInLog() if request.path_params:  # the address names it; one named in a body is bad input
            refusal = ApiError(404, "missing", str(error))
        case LogRefusal():
            refusal = ApiError(400, "input", str(error), in_every_language(error.message))
        case HTTPException(status_code=404):
            refusal = not_found("page")
        case HTTPException():
            refusal = ApiError(error.status_code, "input", f"{error.detail}. /api/openapi.json lists the routes.")
        case _:
            refusal = ApiError(503 if isinstance(error, LogUnavailable) else 400, "input", str(error))
    logging.getLogger(__name__).debug("Refused %s with %s.", request.url.path, refusal.status)
    return refusal.response()
