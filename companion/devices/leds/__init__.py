"""LED strips. `Leds` keeps one lit from its own thread, and `wiring` says which cell each LED lies under.

To add a back end, write a `Strip` in a file of its own, and name it in `open_strip` and in the leds.driver setting.
"""

from companion.devices.leds._output import Leds, Painter
from companion.devices.leds._wiring import wiring

__all__ = ["Leds", "Painter", "wiring"]
