"""A strip on GP2, which appends each frame to `frames.txt` in hex, without its dark end."""

import binascii


class NeoPixel:
    def __init__(self, pin, n):
        assert pin.number == 2
        self._bytes = 3 * n
        self.buf = bytearray(self._bytes)

    def write(self):
        assert len(self.buf) == self._bytes
        with open("frames.txt", "ab") as file:  # noqa: PTH123 - MicroPython has no pathlib
            file.write(binascii.hexlify(bytes(self.buf).rstrip(b"\0")) + b"\n")
