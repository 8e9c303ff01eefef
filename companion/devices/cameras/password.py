"""Whether a stream that would not open wants a password. OpenCV does not pass the reason on, so we ask again."""

import socket
import urllib.request
from http import HTTPStatus
from http.client import HTTPException
from urllib.error import HTTPError
from urllib.parse import SplitResult, unquote, urlsplit

from companion.privacy import public_address

_ANSWER_SECONDS = 2.0  # a camera on the home network answers well within this
_RTSP_PORT = 554  # where an address names none
_REFUSALS = (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN)


def password_problem(url: str) -> str | None:
    """Say what is wrong with the stream's password and how to cure it; None if the password is not to blame."""
    try:
        parts = urlsplit(url)
        ask = {"http": _http_status, "https": _http_status, "rtsp": _rtsp_status}.get(parts.scheme)
        if ask is None or ask(parts, parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()) not in _REFUSALS:
            return None
    except (OSError, ValueError, HTTPException):
        return None
    camera = f"The camera at {public_address(url)}"
    if parts.username is None:
        return (
            f"{camera} wants a name and password. Put them in its address before the host, as NAME:PASSWORD and an @ "
            "sign, or correct those that the address holds."
        )
    # We do not log in over RTSP, so there a wrong path looks the same.
    or_path = ", or has no video at that path" if parts.scheme == "rtsp" else ""
    return f"{camera} refuses the name or password{or_path}. Correct them in its address; write an @ in either as %40."


def _http_status(parts: SplitResult, bare_url: str) -> int:
    logins = urllib.request.HTTPPasswordMgrWithDefaultRealm()
    if parts.username is not None:
        logins.add_password(None, bare_url, unquote(parts.username), unquote(parts.password or ""))
    handlers = urllib.request.HTTPDigestAuthHandler(logins), urllib.request.HTTPBasicAuthHandler(logins)
    try:
        with urllib.request.build_opener(*handlers).open(bare_url, timeout=_ANSWER_SECONDS) as response:
            return int(response.status)
    except HTTPError as error:
        return error.code


def _rtsp_status(parts: SplitResult, bare_url: str) -> int:
    with socket.create_connection((parts.hostname, parts.port or _RTSP_PORT), _ANSWER_SECONDS) as camera:
        camera.sendall(f"DESCRIBE {bare_url} RTSP/1.0\r\nCSeq: 1\r\n\r\n".encode())
        _, status, *_ = camera.recv(100).split()
        return int(status)
