"""LED strips. `Leds` keeps one lit from a thread, `wiring` says where each LED lies, and a `Canvas` gives it a colour.

To add a back end, write a `Strip` in a file of its own, and name it in `open_strip` and in the leds.driver setting.
"""

from companion.devices.leds._canvas import Canvas
from companion.devices.leds._output import Leds
from companion.devices.leds._wiring import stated_wiring, wiring

__all__ = ["Canvas", "Leds", "stated_wiring", "wiring"]
