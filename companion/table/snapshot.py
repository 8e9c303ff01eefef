"""What the table shows to other threads."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.devices.worker import DeviceState
from companion.game.caller import Line
from companion.game.narrator import Call
from companion.game.seats import BOTH, Seat
from companion.game.view import View
from companion.matches import MatchInfo, War
from companion.reading import Blindness, Reading
from companion.table.distance import FarSeat
from companion.table.lesson import LessonView
from companion.table.state import TableState


@dataclass(frozen=True)
class Snapshot:
    """The table at one moment. A new one is made for every change, so `is` tells whether anything changed."""

    revision: int  # it moves on whenever the game does, and is not used again after a restart
    t: float  # seconds, on the clock of the events
    state: TableState
    views: Mapping[Seat, View]  # the match as each seat may see it
    lesson: LessonView | None  # while one has the real board, and the match waits
    said: Mapping[Seat, tuple[Call, ...]]  # the latest calls to each seat, oldest first
    lines: Mapping[Seat, tuple[Line, ...]]  # what a voice at each seat should be saying now
    info: MatchInfo
    uid: str  # of the match, from its start
    match: int | None  # its id in the log, which it gets with its first action
    war: War | None
    warns: bool  # a move that throws away much gets a warning
    devices: tuple[DeviceState, ...]  # "camera", unless play needs none, and "log" first
    reading: Reading | None
    blind: Blindness | None  # why the table cannot be seen, once the players have been told
    foul_photo: bytes | None  # a JPEG, while a foul stands
    far: FarSeat | None
    code: str | None  # of an invitation that stands

    @property
    def absent(self) -> Seat:
        """The sides that nobody at this table plays."""
        return frozenset((self.far.side,) if self.far else self.info.computer)

    @property
    def view(self) -> View:
        """The match as the table's own screens show it."""
        return self.views[BOTH]

    @property
    def shown(self) -> View:
        """What the real board is being used for: a lesson, or else the match."""
        return (self.lesson or self).view

    def calls(self, after: int = 0) -> list[Call]:
        """The latest calls to the table's own outputs, after the one with this number."""
        return [call for call in self.said[BOTH] if call.number > after]
