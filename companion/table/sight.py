"""Decides when the players are told that the table cannot be seen. It outlives each match, and no pause stops it."""

from companion.game.events import Blind, Event, Notice, Sighted, why_blind
from companion.message import Message
from companion.reading import Blindness, Reading

# Longer than a blink or a stream's hiccup. Vision may take 1.5 s to notice, and the players must know within 3 s.
BLINK_SECONDS = 1.0


class SightMonitor:
    def __init__(self) -> None:
        self.blind: Blindness | None = None  # the latest cause, from when the players are told until sight returns
        self._since: float | None = None

    def check(self, t: float, reading: Reading | None, camera_problem: str | None) -> list[Event]:
        """Give any news of sight being lost or back. Call it as time passes, with the newest reading."""
        cause, told = reading.blind if reading else None, self.blind is not None
        if cause is None:
            self.blind = self._since = None
            return [Sighted(t, Message("blind.over"))] if told and reading else []
        if self._since is None:
            self._since = t
        if t - self._since < BLINK_SECONDS:
            return []
        self.blind = cause
        detail = [Notice(t, Message("blind.camera-problem", {"problem": camera_problem}))] if camera_problem else []
        return [] if told else [Blind(t, why_blind(cause), cause), *detail]
