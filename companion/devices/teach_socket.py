"""Teaches the die socket with no key presses: it notices each time that the die is set down and lifted."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue

from companion.devices.die_socket import LEAST_GAP, Levels, SocketSample, TaughtDie
from companion.devices.pico import Pico, Status
from companion.errors import BadInput

TURNS = 4  # ways round that a face can lie in a square socket
PATIENCE_SECONDS = 60.0  # for the die to be set down; after that, nobody is there


def teach_at_pico(port: str, faces: Sequence[int], tell: Callable[[str], None]) -> TaughtDie:
    statuses: SimpleQueue[Status] = SimpleQueue()
    with Pico(port, [statuses.put]) as pico:
        return teach_die(faces, _changes(pico, statuses), tell)


def _changes(pico: Pico, statuses: SimpleQueue[Status]) -> Iterator[Levels]:
    """Each new set of levels, until none has come for too long."""
    last, since = None, time.monotonic()
    while time.monotonic() - since < PATIENCE_SECONDS:
        pico.require()
        with suppress(Empty):
            levels = statuses.get(timeout=0.5).levels
            if last is None or math.dist(levels, last) > LEAST_GAP / 2:
                last, since = levels, time.monotonic()
                yield levels


def teach_die(faces: Sequence[int], readings: Iterator[Levels], tell: Callable[[str], None]) -> TaughtDie:
    """Lead the user through each face. `readings` are the sensors' still levels, from the empty socket on."""
    empty = next(readings)
    looks = [SocketSample(face=None, levels=list(empty))]
    for face in faces:
        for turn in range(1, TURNS + 1):
            how = "Set the die in the socket" if turn == 1 else "Give it a quarter turn and set it in again"
            tell(f"{how}, with the {face} on top ({turn} of {TURNS}).")
            looks.append(SocketSample(face=face, levels=list(_wait(readings, empty, taken=True))))
            tell("Lift it out.")
            _wait(readings, empty, taken=False)
        TaughtDie(looks=looks).reach()  # a die that will not do is refused early
    return TaughtDie(looks=looks)


def _wait(readings: Iterator[Levels], empty: Levels, *, taken: bool) -> Levels:
    for levels in readings:
        if (math.dist(levels, empty) >= LEAST_GAP) == taken:
            return levels
    raise BadInput(
        "The socket noticed no change, so nothing was saved. Start with it empty, use a pale die with black pips, "
        "and check the sensors' wiring."
    )
