"""What every strip offers, and the one place where colours become the levels that LEDs are driven at."""

from collections.abc import Sequence
from typing import Protocol

from companion.lights import Colour
from companion.settings import LedSettings

MILLIAMPS_DARK = 1  # for each LED
MILLIAMPS_FULL = 20  # for each of its colours


class Strip(Protocol):
    """What an LED driver offers. Opening and showing raise when the strip is not there."""

    def show(self, frame: bytes) -> None:
        """Show a whole frame: red, green and blue levels for every LED."""

    def close(self) -> None: ...


class Dimmer:
    """Applies gamma, then brightness, then the current cap."""

    def __init__(self, settings: LedSettings) -> None:
        levels = (255 * settings.brightness * (value / 255) ** settings.gamma for value in range(256))
        self._levels = bytes(round(level) for level in levels)
        self._max_milliamps = settings.max_milliamps

    def frame(self, colours: Sequence[Colour]) -> bytes:
        frame = bytes(value for colour in colours for value in colour).translate(self._levels)
        allowed = (self._max_milliamps - MILLIAMPS_DARK * len(colours)) * 255 // MILLIAMPS_FULL
        wanted = sum(frame)
        return frame if wanted <= allowed else bytes(level * allowed // wanted for level in frame)


def in_order(frame: bytes, order: str) -> bytes:
    """An RGB frame with each LED's bytes in another order, such as "grb"."""
    ordered = bytearray(frame)
    for place, colour in enumerate(order):
        ordered[place::3] = frame["rgb".index(colour) :: 3]
    return bytes(ordered)
