"""Runs a web server in a thread of its own, so that the table's loop keeps the main one."""

import asyncio
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from socket import socket
from ssl import SSLContext
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol


@contextmanager
def serve(
    app: ASGIApp, listener: socket, name: str, connections: int, tls: SSLContext | None = None, **options: Any
) -> Iterator[None]:
    """Serve the application until the block ends, holding at most so many connections. `options` are uvicorn's."""
    config = uvicorn.Config(
        app,
        http=_capped_at(connections),
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,  # addresses hold tokens
        proxy_headers=False,
        server_header=False,
        **options,
    )
    config.load()
    config.ssl = tls  # after loading, since older uvicorns take only a file's name
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name=name, daemon=True)
    thread.start()
    while thread.is_alive() and not server.started:
        time.sleep(0.01)
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(timeout=1)
        server.force_exit = True  # a stalled browser must not keep the program alive
        thread.join(timeout=1)


def _capped_at(most: int) -> type[H11Protocol]:
    """HTTP in which a connection too many takes the place of the one that has been silent longest.

    uvicorn's `limit_concurrency` would keep silent connections for ever, and refuse the requests of everybody else.
    A WebSocket counts, but is never the one to go, since uvicorn hands it to another protocol.
    """

    class Capped(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self.heard = time.perf_counter()
            if len(self.connections) > most:
                quietest = min((it for it in self.connections if isinstance(it, Capped)), key=lambda it: it.heard)
                self.connections.discard(quietest)  # at once, as the next may come before it has closed
                quietest.transport.abort()

        def data_received(self, data: bytes) -> None:
            self.heard = time.perf_counter()
            super().data_received(data)

    return Capped
