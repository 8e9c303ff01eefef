"""All that the phone's server offers: the camera page, its words, and a place to post pictures.

Pictures come by POST, since Safari does not extend an accepted certificate to a WebSocket.
"""

import io
import secrets
import time
import warnings
from collections.abc import Awaitable, Callable
from pathlib import Path

from PIL import Image
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from companion.devices.cameras.phone.inbox import Inbox
from companion.network.limits import RateLimit, TooLarge, limited_body
from companion.words import LANGUAGES, catalogue

PICTURE_BYTES = 2_000_000  # several times a detailed JPEG of the largest size
LONGEST_SIDE = 1920  # pixels; more would only slow the reading
LATE_SECONDS = 2.0  # a picture that takes longer to arrive shows the past

_PAGE = Path(__file__).parent / "page"
_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/filming.js": ("filming.js", "text/javascript"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


def phone_app(inbox: Inbox, token: str, fps: int, clock: Callable[[], float] = time.monotonic) -> Starlette:
    rate = RateLimit(burst=2 * fps, per_second=2 * fps)  # twice what the page is asked for

    async def picture(request: Request) -> Response:
        if not secrets.compare_digest(request.headers.get("authorization", "").encode(), f"Bearer {token}".encode()):
            return _refusal(401, "token", "This needs the camera's token. Scan the camera's QR code again.")
        if not rate.allows(request.client and request.client.host, clock()):
            return _refusal(429, "rate", f"Too many pictures. Send {fps} a second.")
        try:
            jpeg = await limited_body(request, PICTURE_BYTES, LATE_SECONDS)
        except TooLarge:
            return _refusal(413, "size", f"A picture may hold {PICTURE_BYTES:,} bytes. Send a smaller one.")
        except (TimeoutError, ClientDisconnect):
            return _refusal(408, "slow", f"The picture took over {LATE_SECONDS:g} s to arrive. Send a newer one.")
        if not _is_fit(jpeg):
            return _refusal(400, "input", f"Send a JPEG with no side over {LONGEST_SIDE} pixels.")
        if not inbox.put(jpeg, request.query_params.get("sender", ""), clock()):
            return _refusal(409, "taken", "Another phone is the camera. Stop that one first.")
        return JSONResponse({"fps": fps}, headers=_HEADERS)

    async def setup(_: Request) -> Response:
        words = {language: _words(language) for language in LANGUAGES}
        return JSONResponse({"longest": LONGEST_SIDE, "words": words}, headers=_HEADERS)

    files = (Route(path, _file(*served)) for path, served in _FILES.items())
    return Starlette(routes=[*files, Route("/setup.json", setup), Route("/picture", picture, methods=["POST"])])


def _file(name: str, kind: str) -> Callable[[Request], Awaitable[Response]]:
    content = (_PAGE / name).read_bytes()

    async def send(_: Request) -> Response:
        return Response(content, media_type=kind, headers=_HEADERS)

    return send


def _words(language: str) -> dict[str, str]:
    return {
        code.removeprefix("phone."): text for code, text in catalogue(language).items() if code.startswith("phone.")
    }


def _is_fit(jpeg: bytes) -> bool:
    """Whether this is a JPEG of an allowed size. Only the header is read, as decoding could fill the memory."""
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as header:
            return max(header.size) <= LONGEST_SIDE
    except (OSError, ValueError, Image.DecompressionBombError):
        return False


def _refusal(status: int, code: str, detail: str) -> Response:
    return JSONResponse({"error": code, "detail": detail}, status, _HEADERS)
