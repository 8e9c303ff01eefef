"""A strip on a Pi 4 or older, through rpi_ws281x."""

import atexit
import re

from companion.errors import BadInput
from companion.settings import LedSettings

_SECOND_CHANNEL_PINS = (13, 19)  # GPIO numbers that the Pi wires to PWM channel 1
_NEEDS_ROOT = "This pin needs root. Wire the strip to GPIO10 and set leds.driver = spi, which does not."
_CURES = {
    -3: "It knows only the Pi 4 and older. Set leds.driver to spi on a Pi 5, or to pico or wled on another computer.",
    -5: _NEEDS_ROOT,
    -9: _NEEDS_ROOT,
    -11: "This Pi cannot drive LEDs from that pin. Set leds.pin = 10.",
    -13: "It cannot open SPI. Set leds.driver = spi, which uses the same pin and says what is missing.",
}


class Ws281xStrip:
    def __init__(self, settings: LedSettings) -> None:
        try:
            import rpi_ws281x
        except ImportError:
            raise BadInput("The ws281x driver needs rpi_ws281x. Install Island with its `pi` extra.") from None
        self._strip = rpi_ws281x.PixelStrip(
            settings.count,
            settings.pin,
            channel=int(settings.pin in _SECOND_CHANNEL_PINS),
            strip_type=getattr(rpi_ws281x.ws, f"WS2811_STRIP_{settings.colour_order.upper()}"),
        )
        # The library's exit hook crashes the interpreter unless begin() has succeeded, so we clean up ourselves.
        atexit.unregister(self._strip._cleanup)
        try:
            self._strip.begin()
        except RuntimeError as error:
            rpi_ws281x.ws.delete_ws2811_t(self._strip._leds)  # or SWIG reports a leak on standard output
            code = re.search(r"code (-\d+)", str(error))
            cure = _CURES.get(int(code[1]) if code else 0, "Check leds.pin, and that no other program uses it.")
            raise BadInput(f"rpi_ws281x cannot start: {error}. {cure}") from None

    def show(self, frame: bytes) -> None:
        for led in range(len(frame) // 3):
            self._strip.setPixelColor(led, int.from_bytes(frame[3 * led : 3 * led + 3]))
        self._strip.show()

    def close(self) -> None:
        self._strip._cleanup()
