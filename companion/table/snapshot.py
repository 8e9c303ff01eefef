"""What the table shows to other threads."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from companion.devices.worker import DeviceState
from companion.game.controller import Mode
from companion.game.view import View
from companion.matches import MatchInfo, War
from companion.message import Message
from companion.reading import Blindness, Reading
from companion.table.lesson import LessonView

CallKind = Literal[
    "action", "undo", "foul", "cure", "fixed", "ask", "reminder", "refused", "overruled", "result", "notice"
]


class Call(NamedTuple):
    """One thing said to the players."""

    number: int  # counts up for as long as the table runs
    kind: CallKind
    message: Message


@dataclass(frozen=True)
class Snapshot:
    """A new one is made for every change, so `is` tells whether anything changed."""

    view: View
    info: MatchInfo
    match: int | None  # its id in the log, which it gets with its first action
    war: War | None
    calls: tuple[Call, ...]  # the latest, oldest first
    devices: tuple[DeviceState, ...]  # "camera", unless play needs none, and "log" first
    reading: Reading | None
    blind: Blindness | None  # why the table cannot be seen, once the players have been told
    foul_photo: bytes | None  # a JPEG, while a foul stands
    calibrated: bool
    mode: Mode
    laying_out: bool  # the players are being guided to put the game back on the table
    t: float  # seconds, on the clock of the events
    lesson: LessonView | None = None  # while one has the real board, and the match waits

    @property
    def names(self) -> dict[str, str]:
        """The players', by side; empty for one who gave none."""
        return {"south": self.info.south, "north": self.info.north}
