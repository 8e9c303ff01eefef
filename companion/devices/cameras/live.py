"""A live camera: a thread keeps the newest picture, and reconnects when the camera goes away."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing

from companion.devices.cameras.base import Camera, Feed, Frame, LockedOut
from companion.errors import BadInput
from companion.photos import Picture

RETRY_SECONDS = 1.0  # between tries; a camera that is plugged in again is soon found
LOCKED_OUT_SECONDS = 60.0  # between tries of a refused password; cameras bar a computer that keeps on guessing
TICK_SECONDS = 0.1  # between empty frames while there is no camera
SILENCE_SECONDS = 1.0  # a longer gap between pictures counts as no camera
_DECODING_SECONDS = 0.06  # allowed for a slow computer; it is less than the time between frames

_logger = logging.getLogger(__name__)


class LiveCamera(Camera):
    live = True

    def __init__(
        self, connect: Callable[[], Feed], wait: bool, patience: float = 0, retry_seconds: float = RETRY_SECONDS
    ) -> None:
        """Start the camera's thread. Without `wait`, raise BadInput if no picture comes within `patience` seconds.

        One try is always made. `retry_seconds` may be 0 for a feed that takes time to fail.
        """
        self._connect, self._retry_seconds = connect, retry_seconds
        self._changed = threading.Condition()
        self._closed = threading.Event()
        self._newest: Picture | None = None
        self._feed: Feed | None = None
        self._started, self._heard = time.monotonic(), 0.0
        self._thread = threading.Thread(target=self._capture, name="camera", daemon=True)
        self._thread.start()
        if not wait:
            self._expect_picture(patience)

    @property
    def locked(self) -> Sequence[str]:
        return self._feed.locked if self._feed else ()

    def frames(self) -> Iterator[Frame]:
        last = None
        while not self._closed.is_set():
            with self._changed:
                self._changed.wait_for(lambda: self._newest is not None, TICK_SECONDS)
                picture, self._newest = self._newest, None
                heard = self._heard
            t = self._clock()
            if picture is not None or self.problem or t - heard > SILENCE_SECONDS:
                yield Frame(t, last := picture)
            elif last is not None and self.is_spare(t):
                yield Frame(t, last)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(timeout=2)  # a stalled driver can block a read for much longer

    def _clock(self) -> float:
        return round(time.monotonic() - self._started, 3)

    def _is_wanted(self) -> bool:
        """Whether a picture that arrives now would be looked at, once it has been decoded."""
        now = self._clock()
        return not (self.is_spare(now) and self.is_spare(now + _DECODING_SECONDS))

    def _expect_picture(self, patience: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._newest is not None, patience)
            self._changed.wait_for(lambda: self._newest is not None or self.problem)
            problem = self.problem if self._newest is None else None
        if problem:
            self.close()
            raise BadInput(problem)

    def _capture(self) -> None:
        while not self._closed.is_set():
            try:
                with closing(self._connect()) as self._feed:
                    while not self._closed.is_set():
                        self._publish(self._feed.read(self._is_wanted))
            except Exception as error:  # whatever a driver raises, the game goes on and we try again
                if self._closed.is_set():
                    return
                known = isinstance(error, BadInput)
                problem = str(error) if known else f"The camera failed ({error}). Plug it in again."
                if problem != self.problem:
                    _logger.warning("%s", problem, exc_info=not known)
                with self._changed:
                    self.problem = problem
                    self._changed.notify_all()
                self._closed.wait(LOCKED_OUT_SECONDS if isinstance(error, LockedOut) else self._retry_seconds)

    def _publish(self, picture: Picture) -> None:
        if self.problem:
            _logger.info("The camera is back.")
        with self._changed:
            self._newest, self._heard, self.problem = picture, self._clock(), None
            self._changed.notify_all()
