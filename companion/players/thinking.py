"""Asks the engine beside the loop, so that the camera and the buttons never wait for it."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

Subject = TypeVar("Subject")
Answer = TypeVar("Answer")
Stop = Callable[[], bool]


class Thought(Generic[Subject, Answer]):
    """One question at a time, each in a thread of its own."""

    def __init__(self) -> None:
        self.about: Subject | None = None
        self._stopped = threading.Event()
        self._future: Future[Answer] = Future()

    @property
    def done(self) -> bool:
        return self.about is not None and self._future.done()

    @property
    def answer(self) -> Answer | None:
        """The work's result, or None until it is done. This raises whatever the work raised."""
        return self._future.result() if self.done else None

    def start(self, about: Subject, work: Callable[[Stop], Answer]) -> None:
        """Think about this, unless it already is. `work` must end soon after the function that it gets returns true."""
        if about != self.about:
            self.stop()
            self.about, self._stopped, self._future = about, threading.Event(), Future()
            arguments = work, self._stopped.is_set, self._future
            threading.Thread(target=_run, args=arguments, name="thinking", daemon=True).start()

    def stop(self) -> None:
        self.about = None
        self._stopped.set()


def _run(work: Callable[[Stop], Answer], stop: Stop, future: Future[Answer]) -> None:
    try:
        future.set_result(work(stop))
    except Exception as error:  # the engine ends by raising, when it is stopped
        future.set_exception(error)
