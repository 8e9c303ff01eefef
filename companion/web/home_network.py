"""Opening a running page to the home network, and closing it again.

The home network gets a server of its own, which asks for tokens. This computer's stays as it is, and nothing listens
on the network while it is closed.
"""

import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from starlette.types import ASGIApp

from companion.message import Message
from companion.network.addresses import home_address, local_name
from companion.web.access import Access
from companion.web.keys import load_keys
from companion.web.limits import Limits
from companion.web.links import Links, links_to
from companion.web.refusal import refused
from companion.web.server import listen, running


class HomeNetwork:
    """Closed at first. `app_for` makes the page's application. Safe from any thread."""

    def __init__(self, app_for: Callable[[Access], ASGIApp], data_dir: Path, port: int, limits: Limits) -> None:
        self._app_for, self._data_dir, self._port, self._limits = app_for, data_dir, port, limits
        self._lock, self._server = threading.RLock(), ExitStack()
        self._address: str | None = None
        self.links: Links | None = None  # while it is open

    def open(self) -> None:
        """Listen on this computer's present address. If it does already, no phone is disturbed."""
        with self._lock:
            if (address := home_address()) == self._address:
                return
            if address == local_name():
                raise refused(Message("page.no-network"))
            self.close()
            keys = load_keys(self._data_dir)
            listener = self._server.enter_context(listen(address, self._port, self._limits))
            app = self._app_for(Access(keys, lan=True, limits=self._limits))
            self._server.enter_context(running(app, listener, self._limits))
            self._address, self.links = address, links_to(address, self._port, keys)

    def close(self) -> None:
        with self._lock:
            self._address = self.links = None
            self._server.close()
