"""A projector in the HDMI socket of a computer with no desktop, drawn on through Linux's frame buffer."""

from pathlib import Path

import cv2
import numpy as np

from companion.devices.permission import join_group
from companion.devices.projector.projector import Projector
from companion.devices.worker import Worker
from companion.errors import BadInput

_LOOK_SECONDS = 0.03  # between looks for a new slide; too short to notice
_ABSENT_SECONDS = 2.0  # between looks for a screen, since Linux makes the device only when one is plugged in
_FORMATS = {16: cv2.COLOR_BGR2BGR565, 32: cv2.COLOR_BGR2BGRA}  # by the bits to a pixel


class Hdmi(Worker):
    retry_seconds = 5.0

    def __init__(self, projector: Projector, root: Path = Path("/")) -> None:
        super().__init__("hdmi")
        self._projector, self._device, self._facts = projector, root / "dev/fb0", root / "sys/class/graphics/fb0"

    def _serve(self) -> None:
        if not self._device.exists():  # an empty socket is no fault
            self._works()
            return self._rest(_ABSENT_SECONDS)
        from companion.devices.projector.painting import painted  # its font is of no use to other tables

        width, height, stride, bits = (
            int(number)
            for fact in ("virtual_size", "stride", "bits_per_pixel")
            for number in (self._facts / fact).read_text().split(",")
        )
        if bits not in _FORMATS:
            raise BadInput(
                f"The screen has {bits} bits to a pixel, not 16 or 32. Open /projector in a browser instead."
            )
        frame, shown = np.zeros((height, stride), np.uint8), None
        try:
            device = self._device.open("r+b")
        except PermissionError:
            raise BadInput(f"Island may not draw on {self._device}. {join_group('video')}") from None
        with device, self._projector.attached((width, height)) as screen:
            try:
                while not self._closing.is_set():
                    if (slide := screen.slide()) is not shown:
                        pixels = cv2.cvtColor(painted(shown := slide, screen.size), _FORMATS[bits])
                        frame[:, : width * bits // 8] = pixels.reshape(height, -1)
                        device.seek(0)
                        device.write(frame.data)
                        device.flush()
                        self._works()
                    self._rest(_LOOK_SECONDS)
            finally:
                device.seek(0)
                device.write(bytes(frame.size))
