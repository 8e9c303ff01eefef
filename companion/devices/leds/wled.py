"""A strip on a WLED controller, over DDP."""

import socket
import struct
import time

from companion.errors import BadInput
from companion.settings import LedSettings

_HEADER = struct.Struct(">BBBBIH")  # flags, sequence, data type, destination, byte offset, length
_WHOLE_FRAME = 0x41
_RGB = 0x0B
_DISPLAY = 0x01
_REFUSAL_SECONDS = 0.02  # for a refusal to come back over the home network


class WledStrip:
    """Sends frames to WLED. DDP has no reply, so a missing controller shows only as a network error."""

    def __init__(self, settings: LedSettings) -> None:
        self._missing = (
            f"Cannot reach WLED at {settings.wled_host}, port {settings.wled_port}. "
            "Switch it on, and give leds.wled-host its bare name or address, such as wled.local."
        )
        self._sequence = 0
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        try:
            self._socket.connect((settings.wled_host, settings.wled_port))
            self.show(bytes(3 * settings.count))
            time.sleep(_REFUSAL_SECONDS)  # a refusal is reported by the next send
        except (OSError, ValueError, TypeError, BadInput):
            self.close()
            raise BadInput(self._missing) from None

    def show(self, frame: bytes) -> None:
        self._sequence = self._sequence % 15 + 1
        try:
            self._socket.send(_HEADER.pack(_WHOLE_FRAME, self._sequence, _RGB, _DISPLAY, 0, len(frame)) + frame)
        except OSError:
            raise BadInput(self._missing) from None

    def close(self) -> None:
        self._socket.close()
