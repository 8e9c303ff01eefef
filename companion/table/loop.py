"""The loop. Its thread alone touches the controller, the source of readings and the log."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from companion.devices.game_devices import NewGame, Quit
from companion.game.computer import seated
from companion.game.inputs import Hint, Input
from companion.game.seats import BOTH
from companion.matches import MatchInfo
from companion.message import Message
from companion.table.current_match import CurrentMatch
from companion.table.log_keeper import LogKeeper
from companion.table.match_changes import MatchChanges
from companion.table.next_match import CLEARED_SECONDS
from companion.table.parts import Devices, ReadingSource
from companion.table.recording import Recording
from companion.table.requests import Requests
from companion.table.saved import Begin, Item

_POLL_SECONDS = 0.05  # with no frames to pace the loop: soon enough that a button feels prompt


class Loop:
    def __init__(
        self,
        match: CurrentMatch,
        changes: MatchChanges,
        *,
        source: ReadingSource,
        devices: Devices,
        log_keeper: LogKeeper,
        saved: Iterator[tuple[float, Item]] | None,
        recording: Recording | None,
    ) -> None:
        self.requests = Requests()
        self._match, self._changes = match, changes
        self._source, self._devices, self._log_keeper = source, devices, log_keeper
        self._saved, self._recording = saved, recording
        self._stopped = False

    def stop(self) -> None:
        self._stopped = True

    def run(self) -> None:
        try:
            with _on_signals(self.stop):
                self._match.publish(())
                while not self._stopped:
                    self.step()
        except EOFError:
            self._match.settle(self._match.controller.finish(self._match.t))
            if self._source.problem:
                self._match.notify(Message("table.ended-badly", {"problem": self._source.problem}))
        finally:
            self.requests.close()

    def step(self) -> None:
        if self._log_keeper.start(self._match.now()):
            self._match.publish(())
        if self._saved is not None:
            self._replay_one(self._saved)
        elif self._match.mode == "direct":
            began = time.monotonic()
            self._match.give(None)
            self.requests.wait(_POLL_SECONDS)
            self._match.t += time.monotonic() - began
        else:
            self._look()
        for pressed in self._devices.poll():
            self._obey(pressed)
        self.requests.serve()
        if self._log_keeper.writer.problem:
            self._log_keeper.save()
        if self._match.device_states() != self._match.snapshot.devices:
            self._match.publish(())

    def _look(self) -> None:
        reading = self._source.look(self._devices.lit)
        self._match.t = self._source.t
        if self._recording and self._source.picture is not None:
            self._recording.film(self._match.t, self._source.picture)
        if reading:
            self._changes.see(reading)
        self._match.give(None)
        if self._match.bare_since is not None and self._match.t - self._match.bare_since >= CLEARED_SECONDS:
            self._changes.new_game(None)

    def _replay_one(self, saved: Iterator[tuple[float, Item]]) -> None:
        if (moment := next(saved, None)) is None:
            raise EOFError
        self._match.t, item = moment
        if isinstance(item, Begin):
            self._changes.replay(item)
        else:
            self._match.give(item)

    def _obey(self, pressed: Input | Hint | NewGame | Quit | Message) -> None:
        if isinstance(pressed, NewGame) and self._match.lesson:
            self._match.leave_lesson()
        elif isinstance(pressed, NewGame) and pressed.chooses_players:
            names = seated(self._match.snapshot.names, pressed.computer)
            self._changes.new_game(MatchInfo(self._match.snapshot.info.options, names["south"], names["north"]))
        elif isinstance(pressed, NewGame):
            self._changes.new_game(None)
        elif isinstance(pressed, Quit):
            self.stop()
        elif isinstance(pressed, Message):
            self._match.notify(pressed)
        else:
            self._match.tell(pressed, BOTH)


@contextmanager
def _on_signals(stop: Callable[[], None]) -> Iterator[None]:
    """End between two frames on Ctrl-C, or when a service manager asks."""
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, lambda *_: stop()) for number in signals}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
