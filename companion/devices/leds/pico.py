"""A strip on our Pico."""

from companion.devices.leds.strip import in_order
from companion.devices.pico import Pico
from companion.settings import LedSettings


class PicoStrip:
    """A strip on the Pico. It never fails: the link reconnects by itself, and then shows the newest frame."""

    def __init__(self, settings: LedSettings, pico: Pico) -> None:
        self._order = settings.colour_order
        self._pico = pico

    def show(self, frame: bytes) -> None:
        self._pico.show(in_order(frame, self._order))

    def close(self) -> None:
        """Do nothing, as the link stays open for the buttons and the die socket."""
