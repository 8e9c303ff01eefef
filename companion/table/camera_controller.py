"""The referee as a `Controller`, with the guide that comes before it when a game has to be laid out."""

from collections.abc import Mapping
from dataclasses import replace
from random import Random
from typing import Any

from companion.game.chance import rolled
from companion.game.events import Event, Refused, Reminder
from companion.game.inputs import Accept, Errand, Input, Misread, Roll, RollForMe, SetUpForMe
from companion.game.seats import BOTH, Seat
from companion.game.view import View
from companion.message import Message
from companion.reading import Reading
from companion.table.laying_out import LayingOut, needs_laying_out
from companion.table.recording import Recording
from companion.table.saved import Begin, Item


class CameraController:
    """All that the referee is given goes to the recording too, so that its calls can be made again."""

    def __init__(self, begin: Begin, t: float, chance: Random, recording: Recording | None, *, lay_out: bool) -> None:
        self._begin, self._chance, self._recording = begin, chance, recording
        self._referee = begin.referee()
        view = self._referee.view
        self._guide = LayingOut(view) if lay_out and needs_laying_out(view.position) else None
        self._keep(t, begin)

    @property
    def view(self) -> View:
        return (self._guide or self._referee).view

    @property
    def laying_out(self) -> bool:
        return self._guide is not None

    def see(self, reading: Reading) -> list[Event]:
        events: list[Event] = []
        if self._guide:
            events = self._guide.see(reading)
            if not self._guide.done:
                return events
            events = self._hand_over(reading.t)
        self._keep(reading.t, reading)
        return events + self._referee.see(reading)

    def tell(self, told: Input | Errand, t: float, seat: Seat = BOTH) -> list[Event]:
        if seat != BOTH or isinstance(told, SetUpForMe):
            return [Refused(t, Message("mode.use-the-tiles"))]
        events: list[Event] = []
        if self._guide:
            if not isinstance(told, Accept | Misread):  # with these the players say that it is laid out well enough
                return [Refused(t, Message("mode.lay-out-first"))]
            last_seen, events = self._guide.reading, self._hand_over(t)
            events += self.see(replace(last_seen, t=t)) if last_seen else []
        if isinstance(told, RollForMe):
            told = Roll(rolled(self._chance).face)
        self._keep(t, told)
        return events + self._referee.tell(told, t)

    def tick(self, t: float) -> list[Event]:
        self._keep(t, None)
        return [] if self._guide else self._referee.tick(t)

    def finish(self, t: float) -> list[Event]:
        return [] if self._guide else self._referee.finish(t)

    def memory(self) -> dict[str, Any]:
        return self._referee.memory() | {"laying_out": self.laying_out}

    def recall(self, memory: Mapping[str, Any], t: float) -> list[Event]:
        if not self._guide:
            return self._referee.recall(memory, t)
        awake = {**memory, "paused": False, "laying_out": False}  # laying out ends a pause
        self._begin = replace(self._begin, memory=awake)
        self._referee.recall(awake, t)
        return []

    def as_taught(self, tile: str) -> str:
        return self._referee.as_taught(tile)

    def _hand_over(self, t: float) -> list[Event]:
        self._guide = None
        self._keep(t, self._begin)
        return [Reminder(t, Message("mode.laid-out"))]

    def _keep(self, t: float, item: Item) -> None:
        if self._recording and not self._guide:
            self._recording.keep(t, item)
