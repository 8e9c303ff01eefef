"""The list of LED drivers. The settings, `--leds`, the wizard and `devices.leds` all take their choices from it."""

from typing import TYPE_CHECKING, Literal, NamedTuple


class LedDriver(NamedTuple):
    name: str
    strip: str  # its `Strip` in `devices.leds`, as "module:Class"; text, so that listing the drivers loads none
    purpose: str  # ends the phrase "NAME for ..." in the settings file
    needs_host: bool = False  # it sends to the address in leds.wled-host


LED_DRIVERS = (
    LedDriver("spi", "spi:SpiStrip", "any Pi"),
    LedDriver("pico", "pico:PicoStrip", "our firmware"),
    LedDriver("wled", "wled:WledStrip", "a WLED controller", needs_host=True),
    LedDriver("ws281x", "ws281x:Ws281xStrip", "a Pi 4's other pins"),
)

LED_DRIVER_NAMES = ("none", *(driver.name for driver in LED_DRIVERS))

if TYPE_CHECKING:  # mypy cannot read a Literal that is computed
    LedDriverName = str
else:
    LedDriverName = Literal[LED_DRIVER_NAMES]


def needs_host(name: str) -> bool:
    return any(driver.needs_host for driver in LED_DRIVERS if driver.name == name)
