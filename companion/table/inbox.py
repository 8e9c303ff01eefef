"""Work that other threads hand to the loop."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, TypeVar

from companion.errors import BadInput

Outcome = TypeVar("Outcome")


class Inbox:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[], Any], Future[Any]]] = deque()
        self._lock = threading.Lock()
        self._closed = False
        self._arrived = threading.Event()

    def add(self, work: Callable[[], Outcome]) -> Future[Outcome]:
        future: Future[Outcome] = Future()
        with self._lock:
            self._waiting.append((work, future))
            closed = self._closed
        self._arrived.set()
        if closed:
            self.close()
        return future

    def wake(self) -> None:
        """End the loop's wait, from any thread."""
        self._arrived.set()

    def wait(self, seconds: float) -> None:
        """Wait until there may be work, but no longer than this."""
        self._arrived.wait(seconds)
        self._arrived.clear()

    def serve(self) -> None:
        """Do the work that waits now and no more, so that a flood of requests cannot starve the camera."""
        for _ in range(len(self._waiting)):
            work, future = self._waiting.popleft()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(work())
                except Exception as error:
                    future.set_exception(error)
                    if not isinstance(error, BadInput):
                        raise

    def close(self) -> None:
        with self._lock:
            self._closed = True
            waiting, self._waiting = self._waiting, deque()
        for _, future in waiting:
            if future.set_running_or_notify_cancel():
                future.set_exception(BadInput("The table has stopped. Start Island again."))
