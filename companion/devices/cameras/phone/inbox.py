"""The newest picture from the phone. The server's thread puts, and the camera's thread reads."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

from companion.errors import BadInput
from companion.photos import Picture, decode_photo

QUIET_SECONDS = 1.5  # with no picture for so long, the phone has gone and another may take its place


class Inbox:
    """A `Feed` of the phone's newest picture. One that is not read before the next arrives is never decoded."""

    def __init__(self) -> None:
        self.locked: list[str] = []
        self._changed = threading.Condition()
        self._jpeg: bytes | None = None
        self.sender: str | None = None  # of the last picture
        self._heard = 0.0

    def put(self, jpeg: bytes, sender: str, now: float) -> bool:
        """Keep a picture; False if another phone is sending, since two phones' pictures in turn never look still."""
        with self._changed:
            if self.sender not in (None, sender) and now - self._heard < QUIET_SECONDS:
                return False
            self._jpeg, self.sender, self._heard = jpeg, sender, now
            self._changed.notify()
        return True

    def read(self, wanted: Callable[[], bool] = lambda: True) -> Picture:
        deadline = time.monotonic() + QUIET_SECONDS
        while jpeg := self._take(deadline):
            with suppress(BadInput):  # one damaged picture is no lost camera
                if wanted():
                    return decode_photo(jpeg)
        raise BadInput(
            "No picture comes from the phone. Unlock it and open Island's camera page, or scan the camera's QR code."
        )

    def close(self) -> None:
        """Do nothing, as the phone may come back at any time."""

    def interrupt(self) -> None:
        """Make a waiting `read` give up at once."""
        with self._changed:
            self._jpeg = b""
            self._changed.notify()

    def _take(self, deadline: float) -> bytes | None:
        with self._changed:
            self._changed.wait_for(lambda: self._jpeg is not None, deadline - time.monotonic())
            jpeg, self._jpeg = self._jpeg, None
        return jpeg if time.monotonic() < deadline else None
