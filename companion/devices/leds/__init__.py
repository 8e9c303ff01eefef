"""LED strips. `Leds` keeps one lit from a thread, `wiring` says where each LED lies, and a `Canvas` gives it a colour.

To add a driver, write a `Strip` in a file of its own, and list it in `companion.led_drivers`.
"""

from companion.devices.leds.canvas import Canvas
from companion.devices.leds.layout import stated_wiring, wiring
from companion.devices.leds.output import Leds

__all__ = ["Canvas", "Leds", "stated_wiring", "wiring"]
