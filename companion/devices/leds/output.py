"""The thread that keeps a strip showing what it should."""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from pkgutil import resolve_name

from companion.devices.leds.strip import Dimmer, Strip
from companion.devices.pico import Pico
from companion.devices.worker import Worker
from companion.led_drivers import LED_DRIVERS
from companion.lights import DARK, Colour
from companion.settings import LedSettings

STEP_SECONDS = 0.04  # 25 frames a second, at which a pulse looks smooth
RESEND_SECONDS = 0.5  # WLED goes back to its own effect after 2.5 s, and a strip that lost power has forgotten

Painter = Callable[[float], Sequence[Colour]]  # from the time to the colours of the first LEDs


def open_strip(settings: LedSettings, pico: Pico | None) -> Strip:
    """Open the strip of the driver that the settings name."""
    (driver,) = (driver for driver in LED_DRIVERS if driver.name == settings.driver)
    strip_type: Callable[..., Strip] = resolve_name(f"{__package__}.{driver.strip}")
    return strip_type(settings, pico) if driver.name == "pico" else strip_type(settings)


class Leds(Worker):
    """Sends a painter's colours to the strip, from a thread that opens it again after any failure."""

    def __init__(self, settings: LedSettings, pico: Pico | None = None) -> None:
        super().__init__("leds")
        if settings.driver == "ws281x":
            self.retry_seconds = 30.0  # nothing can be plugged in, and the library leaks a little at each attempt
        self._settings = settings
        self._pico = pico
        self._dimmer = Dimmer(settings)
        self._painter: Painter = lambda _: ()

    def paint(self, painter: Painter) -> None:
        """From now on show what the painter says. It is called on this thread only."""
        self._painter = painter
        self._woken.set()

    def _serve(self) -> None:
        count = self._settings.count
        with closing(open_strip(self._settings, self._pico)) as strip:
            shown, due = None, 0.0
            try:
                while not self._closing.is_set():
                    now = time.monotonic()
                    colours = [*self._painter(now), *[DARK] * count][:count]
                    if colours != shown or now >= due:
                        strip.show(self._dimmer.frame(colours))
                        shown, due = colours, now + RESEND_SECONDS
                        self._works()
                    self._rest(STEP_SECONDS)
            finally:
                strip.show(bytes(3 * count))  # LEDs hold their last frame for as long as they have power
