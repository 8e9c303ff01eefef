"""Gives each LED of a strip the colour of the place that it lies under."""

import math

from calibration.led_map import LedMap
from companion.lights import (
    CELLS,
    DARK,
    WIRING_CHECK_SECONDS,
    Colour,
    Display,
    FlashLimiter,
    colours,
    lit,
    wiring_check,
)
from companion.rules.board import PLACE

AFTERGLOW_SECONDS = 1.0  # the camera's pictures lag behind the LEDs
_PLACES = {cell: place for place, cell in CELLS.items()}
_EVERY_SQUARE = frozenset(PLACE)


class Canvas:
    """Turns a `Display` into a colour for each LED. The game's thread calls `show`, and the strip's `paint`."""

    def __init__(self, leds: LedMap) -> None:
        self._places = [_PLACES.get(cell, "") if cell else "" for cell in leds]
        self.has_rails = any(place and place not in PLACE for place in self._places)
        self._display = Display()
        self._limiter = FlashLimiter()
        self._lit: frozenset[str] = frozenset()
        self._fading: list[tuple[float, frozenset[str]]] = []
        self._check_began = -math.inf

    def show(self, display: Display, t: float) -> None:
        self._fading = [*(fading for fading in self._fading if t < fading[0]), (t + AFTERGLOW_SECONDS, self._lit)]
        self._display, self._lit = display, lit(display)

    def begin_wiring_check(self, t: float) -> None:
        self._check_began = t

    def lit(self, t: float) -> frozenset[str]:
        if t - self._check_began < WIRING_CHECK_SECONDS + AFTERGLOW_SECONDS:
            return _EVERY_SQUARE
        return self._lit.union(*(squares for until, squares in self._fading if t < until))

    def paint(self, t: float) -> list[Colour]:
        since = max(t - self._check_began, 0)
        wanted = wiring_check(since) if since < WIRING_CHECK_SECONDS else colours(self._display, t)
        shown = self._limiter.limit(wanted, t)
        return [shown.get(place, DARK) for place in self._places]
