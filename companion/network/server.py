"""Runs a web server in a thread of its own, so that the table's loop keeps the main one."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from socket import socket
from typing import Any

import uvicorn
from starlette.types import ASGIApp


@contextmanager
def serve(app: ASGIApp, listener: socket, name: str, **options: Any) -> Iterator[None]:
    """Serve the application until the block ends. `options` are uvicorn's."""
    config = uvicorn.Config(
        app,
        http="h11",
        lifespan="off",
        log_config=None,
        log_level="error",
        access_log=False,  # addresses hold tokens
        proxy_headers=False,
        server_header=False,
        **options,
    )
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
