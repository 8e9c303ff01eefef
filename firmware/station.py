"""The firmware's loop. It knows no rules: it shows what it is sent and says what it senses."""

import select
import struct
import sys
from time import ticks_diff, ticks_ms  # type: ignore[attr-defined]

from firmware import protocol
from firmware.board import Board
from firmware.debounce import SAMPLE_MS, Button, Socket

_STATUS_MS = 250  # between repeats; a change of button or frame is sent at once
_BYTES_AT_A_TIME = 64  # so that a long frame cannot starve the buttons


class Station:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._decoder = protocol.Decoder()
        self._buttons = [Button(down) for down in board.buttons()]
        self._socket = Socket(board.reflections())
        self._input = select.poll()
        self._input.register(sys.stdin, select.POLLIN)
        self._running = True
        self._greeted = False
        self._frame_number = 0
        self._heard = self._sampled = self._reported = ticks_ms()

    def run(self) -> None:
        """Serve until the host says to quit. The strip is dark before and after."""
        self._board.show(b"")
        try:
            while self._running:
                self._listen()
                self._sense()
                self._keep_in_touch()
        finally:
            self._board.show(b"")

    def _listen(self) -> None:
        wait_ms = 2
        for _ in range(_BYTES_AT_A_TIME):
            if not self._input.poll(wait_ms):
                return
            wait_ms = 0
            byte = sys.stdin.buffer.read(1)
            message = self._decoder.take(byte[0]) if byte else None
            if message:
                self._obey(*message)
                return

    def _obey(self, kind: bytes, payload: bytes) -> None:
        self._heard = ticks_ms()
        if kind == protocol.HELLO:
            self._greeted = True
            _send(protocol.GREETING, protocol.NAME + bytes([protocol.VERSION]) + payload)
            self._report()
        elif kind == protocol.QUIT:
            self._running = False
        elif kind == protocol.FRAME and self._greeted and len(payload) % 3 == 1:
            self._frame_number = payload[0]
            self._board.show(payload[1 : 1 + 3 * protocol.MOST_LEDS])
            self._report()

    def _sense(self) -> None:
        if ticks_diff(ticks_ms(), self._sampled) < SAMPLE_MS:
            return
        self._sampled = ticks_ms()
        before = self._changes()
        for index, down in enumerate(self._board.buttons()):
            self._buttons[index].sample(down)
        self._socket.sample(self._board.reflections())
        if self._greeted and self._changes() != before:
            self._report()

    def _keep_in_touch(self) -> None:
        if not self._greeted:
            return
        if ticks_diff(ticks_ms(), self._heard) > protocol.SILENCE_MS:
            self._greeted = False
            self._board.show(b"")
        elif ticks_diff(ticks_ms(), self._reported) >= _STATUS_MS:
            self._report()

    def _changes(self) -> list[int]:
        return [button.changes for button in self._buttons]

    def _report(self) -> None:
        self._reported = ticks_ms()
        values = [self._frame_number] + self._changes() + self._socket.still  # noqa: RUF005 - no [*a] in MicroPython
        _send(protocol.STATUS, struct.pack(protocol.STATUS_FORM, *values))


def _send(kind: bytes, payload: bytes) -> None:
    sys.stdout.buffer.write(protocol.encode(kind, payload))
