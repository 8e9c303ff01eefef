"""The gate that every request and socket passes before any route sees it. A new route is for players only."""

import re
import time
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from starlette.datastructures import MutableHeaders
from starlette.requests import ClientDisconnect, HTTPConnection, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from companion.game.seats import Seat
from companion.network.limits import RateLimit, TooLarge, limited_body
from companion.web.access import PAGES, Access, Role, from_our_page
from companion.web.limits import Limits
from companion.web.play import gives_an_input
from companion.web.refusal import ApiError, not_for_a_seat

_SPECTATOR_PATHS = ("/api/state", "/api/live")
_HISTORY_PATHS = ("/api/matches", "/api/players", "/api/ratings", "/api/wars", "/api/statistics", "/api/export")
_SEAT_READS = (*_SPECTATOR_PATHS, *_HISTORY_PATHS, "/api/options")
_POLICY_VIOLATION = 1008  # a WebSocket close code
# The pages' one inline script is their import map, which the policy admits by its hash.
_INDEX = (files("companion.web") / "static/index.html").read_text(encoding="utf-8")
_IMPORT_MAP = _INDEX.partition('<script type="importmap">')[2].partition("</script>")[0]
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; "
    f"script-src 'self' 'sha256-{b64encode(sha256(_IMPORT_MAP.encode()).digest()).decode()}'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self._app = app
        self._access = access
        self._reads = RateLimit(*access.limits.reads)
        self._changes = RateLimit(*access.limits.changes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Cache-Control"] = "no-cache" if _is_public(scope["path"]) else "no-store"
            await send(message)

        try:
            scope["role"], scope["seat"] = self._admit(HTTPConnection(scope))
            if scope["type"] == "http":
                receive = _replay(await _limited_body(Request(scope, receive), self._access.limits), receive)
        except ClientDisconnect:
            return
        except ApiError as refusal:
            if scope["type"] == "http":
                await refusal.response()(scope, receive, send_with_headers)
            else:
                await send({"type": "websocket.close", "code": _POLICY_VIOLATION})
            return
        await self._app(scope, receive, send_with_headers)

    def _admit(self, request: HTTPConnection) -> tuple[Role, Seat]:
        if not self._access.knows_host(request):
            raise ApiError(
                403, "host", "The table is not served under that name. Use the address that `island` printed."
            )
        if not from_our_page(request):
            raise ApiError(403, "origin", "Another web site may not use the table. Open the table's own page.")
        (role, seat), path = self._access.role(request), request.scope["path"]
        reading = request.scope.get("method", "GET") in ("GET", "HEAD")
        # Counting by role too, a stranger behind the same address cannot use up a player's allowance.
        visitor = (request.client and request.client.host, role)
        if not (self._reads if reading else self._changes).allows(visitor, time.monotonic()):
            raise ApiError(429, "rate", "Too many requests. Wait a second.")
        if role is Role.STRANGER and not (reading and _is_public(path) and request.scope["type"] == "http"):
            raise ApiError(401, "token", "This needs the table's token. Scan the QR code that `island link` shows.")
        if role is Role.SPECTATOR and not (reading and (_is_public(path) or path in _SPECTATOR_PATHS)):
            raise ApiError(
                403, "spectator", "A spectator's link shows the drawn board only. Ask for the players' link."
            )
        if role is Role.SEATED and not _is_open_to_a_seat(path, reading):
            raise not_for_a_seat()
        return role, seat


def _is_open_to_a_seat(path: str, reading: bool) -> bool:
    if reading:
        return (
            _is_public(path)
            or path in _SEAT_READS
            or re.fullmatch("/api/matches/[^/]*(/text|/review)?", path) is not None
        )
    return gives_an_input(path)


def _is_public(path: str) -> bool:
    return path in PAGES or path.startswith(("/static/", "/art/"))


async def _limited_body(request: Request, limits: Limits) -> bytes:
    try:
        return await limited_body(request, limits.body_bytes, limits.body_seconds)
    except TooLarge:
        raise ApiError(413, "size", f"A request may hold {limits.body_bytes:,} bytes. Send less.") from None
    except TimeoutError:
        raise ApiError(408, "slow", "The request did not arrive in time. Send it again.") from None


def _replay(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def replayed() -> Message:
        return waiting.pop() if waiting else await receive()

    return replayed
