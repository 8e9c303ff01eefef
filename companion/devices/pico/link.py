"""The thread that talks to the Pico."""

import struct
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import NamedTuple

from companion.devices.pico.port import Port, candidates
from companion.devices.worker import Worker
from companion.errors import BadInput
from firmware import protocol

_REPEAT_SECONDS = 0.25  # for a ping, or a frame that was not acknowledged
_LAST_FRAME_SECONDS = 0.6  # on closing, for the dark frame to reach the Pico


class Status(NamedTuple):
    t: float
    first: bool  # of this connection, so what it reports happened while nobody was listening
    buttons: dict[str, int]  # each one's count of presses plus releases
    levels: Sequence[int]  # the die socket's, when it was last still


class Pico(Worker):
    def __init__(self, port: str, listeners: Sequence[Callable[[Status], None]] = ()) -> None:
        super().__init__("pico")
        self._named_port = port
        self._listeners = listeners
        self._pixels = b""

    def show(self, pixels: bytes) -> None:
        self._pixels = pixels

    def _serve(self) -> None:
        try:
            with closing(self._connect()) as port:
                conversation = _Conversation(port)
                while not self._closing.is_set():
                    for status in conversation.step(self._pixels):
                        for listener in self._listeners:
                            listener(status)
                        self._works()
                conversation.go_dark()
        except OSError:
            raise BadInput("The Pico was unplugged or has stopped answering. Plug it in again.") from None

    def _connect(self) -> Port:
        *others, last = candidates(self._named_port)
        for device in others:
            try:
                return _greeted(device)
            except (BadInput, OSError):
                continue
        return _greeted(last)


def _greeted(device: str) -> Port:
    port = Port(device)
    try:
        port.greet()
    except BaseException:
        port.close()
        raise
    return port


class _Conversation:
    """The exchange over one connection. It sends one frame at a time, so a slow Pico skips and never lags."""

    def __init__(self, port: Port) -> None:
        self._port = port
        self._number = 0
        self._acknowledged: int | None = None
        self._sent: bytes | None = None
        self._spoke, self._heard = 0.0, time.monotonic()

    def step(self, pixels: bytes) -> list[Status]:
        self._speak(pixels)
        statuses = []
        for kind, payload in self._port.receive():
            if kind == protocol.STATUS and len(payload) == struct.calcsize(protocol.STATUS_FORM):
                number, *values = struct.unpack(protocol.STATUS_FORM, payload)
                buttons = dict(zip(protocol.BUTTONS, values, strict=False))
                statuses.append(Status(time.monotonic(), self._acknowledged is None, buttons, values[len(buttons) :]))
                if self._acknowledged is None:
                    self._number = number
                self._acknowledged, self._heard = number, time.monotonic()
        if time.monotonic() - self._heard > protocol.SILENCE_MS / 1000:
            raise TimeoutError
        return statuses

    def go_dark(self) -> None:
        deadline = time.monotonic() + _LAST_FRAME_SECONDS
        while (self._sent or self._acknowledged != self._number) and time.monotonic() < deadline:
            self.step(b"")

    def _speak(self, pixels: bytes) -> None:
        if self._acknowledged is None:
            return
        overdue = time.monotonic() - self._spoke >= _REPEAT_SECONDS
        arrived = self._acknowledged == self._number
        if pixels != self._sent if arrived else overdue:
            if pixels != self._sent:
                self._number, self._sent = (self._number + 1) % 256, pixels
            self._port.send(protocol.FRAME, bytes([self._number]) + pixels)
        elif overdue:
            self._port.send(protocol.PING)
        else:
            return
        self._spoke = time.monotonic()
