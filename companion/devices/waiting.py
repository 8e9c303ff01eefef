"""What a table with no screen shows and says before there is a game: that it is alive, and what it waits for."""

import time
from collections.abc import Callable
from contextlib import suppress

from companion.devices.device_set import DeviceSet
from companion.devices.leds import Canvas, stated_wiring, wiring
from companion.devices.sound import Speech
from companion.devices.worker import Worker
from companion.errors import BadInput
from companion.lights import WAITING
from companion.message import Message
from companion.network.addresses import home_address, local_name
from companion.settings import Settings
from companion.words import say

HOTSPOT = "10.42.0.1"  # the table's address on its own Wi-Fi, as hardware/pi/hotspot.nmconnection sets it
_LIGHTS_SECONDS = 0.1  # between looks; the LEDs must be dark before the owner can tap for a photo
_ADDRESS_SECONDS = 2.0  # between looks; joining a network takes longer


class WaitingLights(Worker):
    """Holds the LEDs while they are `wanted`, and leaves them dark and free at other times."""

    def __init__(
        self,
        settings: Settings,
        wanted: Callable[[], bool],
        seeing: Callable[[], bool],
        address: Callable[[], str] = home_address,
    ) -> None:
        super().__init__("leds")
        self._settings = Settings(leds=settings.leds, pico=settings.pico)
        self._wanted, self._seeing, self._address = wanted, seeing, address

    def _serve(self) -> None:
        while not self._closing.is_set():
            if self._settings.leds.driver != "none" and self._wanted():
                self._light()
            self._rest(_LIGHTS_SECONDS)

    def _light(self) -> None:
        cells = stated_wiring(self._settings.leds)
        with suppress(BadInput):  # the wizard's last step reports a damaged map, and makes a new one
            cells = wiring(self._settings.leds)
        canvas = Canvas(cells)
        with DeviceSet(self._settings) as device_set:
            assert device_set.leds
            device_set.leds.paint(canvas.paint)
            while self._wanted() and not self._closing.is_set():
                lacking = "network" if not _is_online(self._address()) else "page" if self._seeing() else "camera"
                canvas.show(WAITING[lacking], time.monotonic())
                self._rest(_LIGHTS_SECONDS)


class AddressCaller(Worker):
    """Says where the page is, at the start and whenever that changes."""

    def __init__(self, settings: Settings, port: int, address: Callable[[], str] = home_address) -> None:
        super().__init__("speech")
        self._settings, self._port, self._address = settings, port, address

    def _serve(self) -> None:
        language, said = self._settings.game.language, None
        with Speech(self._settings.sound.volume, language) as speech:
            while not self._closing.is_set():
                if not speech.state.working:  # a USB speaker may wake after we do
                    said = None
                elif (address := self._address()) != said:
                    speech.play(spoken_address(said := address, self._port, language))
                self._rest(_ADDRESS_SECONDS)


def spoken_address(address: str, port: int, language: str) -> str:
    """The page's address as it is spoken, with the port digit by digit. It leaves out the secret token."""
    dot = f" {say(Message('address.dot'), language)} "
    values = {"name": local_name().replace(".", dot), "address": address.replace(".", dot), "port": " ".join(str(port))}
    kind = "hotspot" if address == HOTSPOT else "home" if _is_online(address) else "none"
    return say(Message(f"address.{kind}", values), language)


def _is_online(address: str) -> bool:
    return address != local_name()
