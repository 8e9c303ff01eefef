"""The page's port, and its server."""

import errno
import socket
import sys
from contextlib import AbstractContextManager

from starlette.types import ASGIApp

from companion.errors import BadInput
from companion.network.addresses import LOOPBACK
from companion.network.server import serve
from companion.web.limits import LIMITS, Limits


def address_for(lan: bool) -> str:
    return "" if lan else LOOPBACK  # "" is every address, even one that comes later


def listen(address: str, port: int, limits: Limits) -> socket.socket:
    try:
        listener = socket.create_server((address, port))
    except OSError as error:
        cause = "it is in use, perhaps by another Island" if error.errno == errno.EADDRINUSE else "that is not allowed"
        raise BadInput(
            f"Cannot serve the page on port {port}: {cause}. Choose another with --port; 0 takes any free one."
        ) from None
    # Left alone, the system would queue megabytes of old states for a slow browser.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, limits.unsent_bytes)
    if sys.platform == "linux":
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, round(limits.stall_seconds * 1000))
    return listener


def check_port(port: int, lan: bool) -> None:
    listen(address_for(lan), port, LIMITS).close()


def running(app: ASGIApp, listener: socket.socket, limits: Limits) -> AbstractContextManager[None]:
    return serve(
        app,
        listener,
        "page",
        limits.connections,
        ws="websockets-sansio",
        ws_max_size=limits.socket_message_bytes,
        ws_per_message_deflate=False,
        ws_ping_interval=limits.stall_seconds / 2,
        ws_ping_timeout=limits.stall_seconds / 2,
    )
