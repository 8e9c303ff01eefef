"""The loop, and the table as the rest of the program sees it.

The loop's thread alone touches the match, the camera and the log. Other threads hand it work, and read its snapshots.
"""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace

from companion.devices.game_devices import GameDevices, Quit
from companion.devices.worker import DeviceState
from companion.errors import BadInput
from companion.game.caller import Caller
from companion.game.events import Blind, Calibrated, Event, Lights, Notice, Sighted
from companion.game.inputs import Input
from companion.game.seats import BOTH, EVERYONE, Seat
from companion.game.view import Cues
from companion.message import Message
from companion.players.seats import views_of
from companion.reading import Reading
from companion.rules import Game
from companion.settings import Settings
from companion.table.camera_source import CameraSource
from companion.table.current_match import CurrentMatch
from companion.table.inbox import Inbox
from companion.table.log_keeper import LogKeeper
from companion.table.recording import Recording
from companion.table.saved import Item
from companion.table.sight import SightMonitor
from companion.table.snapshot import Snapshot

# An output. It is called on the loop's thread after every change, so it must be quick.
Listener = Callable[[Snapshot, Sequence[Event]], None]

_POLL_SECONDS = 0.05  # with no frames to pace the loop: soon enough that a button feels prompt

_logger = logging.getLogger(__name__)


class Stale(BadInput):
    """An input was made on a screen that the game has moved on from."""

    def __init__(self) -> None:
        super().__init__("The game has moved on. Look at the board, then try again.")


class Table:
    """A running table. With `saved` readings it replays those, in place of looking through the camera."""

    snapshot: Snapshot

    def __init__(
        self,
        settings: Settings,
        match: CurrentMatch,
        log: LogKeeper,
        source: CameraSource,
        devices: GameDevices,
        recording: Recording | None,
        saved: Iterator[tuple[float, Item]] | None,
        inbox: Inbox,
    ) -> None:
        self.settings, self.source, self.devices = settings, source, devices
        self._match, self._log, self._recording, self._saved = match, log, recording, saved
        self._inbox, self._sight, self._stopped = inbox, SightMonitor(), False
        self._changed = threading.Condition()
        self._listeners: tuple[Listener, ...] = ()
        self._published: object = None  # all that the latest snapshot was made from
        self._lit: Cues | None = None
        self._said = 0  # the number of the last call that has been logged
        self._callers = {seat: Caller() for seat in EVERYONE}
        self._take_snapshot()

    @property
    def game(self) -> Game:
        """This match, or the one before until this has an action."""
        return self._match.game

    def listen(self, listener: Listener) -> None:
        self._listeners += (listener,)

    def tell(self, told: Input, seat: Seat = BOTH, revision: int | None = None) -> Future[Message | None]:
        """Give an input, from any thread. The Future gives the reason for refusing, or None; or it raises BadInput.

        With the `revision` that its sender saw, the input is refused as Stale if the game has moved on.
        """

        def take() -> Message | None:
            if revision not in (None, self._match.revision):
                raise Stale
            refusal = self._match.tell(told, seat)
            self._publish(self._match.settle())
            return refusal

        return self._inbox.add(take)

    def wait_for(self, wanted: Callable[[Snapshot], object], seconds: float | None = None) -> Snapshot:
        """The first snapshot that is wanted, or the latest when the time is up. Not for the loop's own thread."""
        with self._changed:
            self._changed.wait_for(lambda: wanted(self.snapshot), seconds)
        return self.snapshot

    def follow_log(self) -> Future[None]:
        """Show the names and the war as the log has them, after an edit."""

        def follow() -> None:
            self._log.follow_log()
            self._publish(self._match.settle())

        return self._inbox.add(follow)

    def set_aside(self) -> Future[None]:
        """Keep the match while the table is set up again."""

        def set_aside() -> None:
            self._match.set_aside()
            self._publish(self._match.settle())

        return self._inbox.add(set_aside)

    def forget_learnt(self) -> Future[None]:
        return self._inbox.add(self.source.forget_learnt)

    def stop(self) -> None:
        self._stopped = True

    def run(self) -> None:
        """Step until the video ends, `stop` is called, or the program is asked to end."""
        try:
            with _on_signals(self.stop):
                while not self._stopped:
                    self.step()
        except EOFError:
            self._match.tick(final=True)
            if self.source.problem:
                self._log.notify("table.ended-badly", problem=self.source.problem)
            self._publish(self._match.settle())
        finally:
            self._inbox.close()

    def step(self) -> None:
        """One pass of the loop: a frame or a short wait, then the buttons and the work from other threads."""
        match = self._match
        if self._lit is None:  # the first, when the listeners are there to hear how the table opened
            self._log.leave_passed_over(match.now())
            self._publish(match.settle())
        if self._saved is not None:
            self._replay(self._saved)
        elif match.state.mode == "direct":
            began = time.monotonic()
            self._inbox.wait(_POLL_SECONDS)
            match.t += time.monotonic() - began
            self._watch_sight(None)
            self.devices.projector.rest()
            match.tick()
        else:
            self._look()
        self._publish(match.settle())
        for pressed in self.devices.poll():
            if isinstance(pressed, Quit):
                self.stop()
            elif isinstance(pressed, Message):
                match.note([Notice(match.t, pressed)])
            elif isinstance(pressed, Calibrated):
                match.note([replace(pressed, t=match.t)], logged=False)
            else:
                self.tell(pressed)
        self._inbox.serve()

    def close(self) -> None:
        self._match.close()
        self._log.close()
        self._publish(self._match.news())

    def _look(self) -> None:
        reading = self.source.look(self.devices.lit, self.devices.projector)
        self._match.t = self.source.t
        if self._recording and self.source.picture is not None:
            self._recording.film(self.source.t, self.source.picture)
        self._watch_sight(reading)
        if reading:
            self._match.see(reading)
        self._match.tick()

    def _replay(self, saved: Iterator[tuple[float, Item]]) -> None:
        if (moment := next(saved, None)) is None:
            raise EOFError
        self._match.t, item = moment
        self._watch_sight(item if isinstance(item, Reading) else None)
        self._match.replay(item)

    def _watch_sight(self, new: Reading | None) -> None:
        self._match.note(self._sight.check(self._match.t, new or self._match.reading, self.source.problem))

    def _publish(self, events: list[Event]) -> None:
        """Give the outputs a snapshot and the events that are for the whole table, if anything has changed."""
        if not (self._take_snapshot(bool(events)) or self._lit is None):
            return
        snapshot, events = self.snapshot, [event for event in events if BOTH in event.to]
        calls = snapshot.calls(after=self._said)
        self._said = calls[-1].number if calls else self._said
        for _, kind, message in calls:
            if kind == "notice":
                _logger.info("%s %s", message.code, dict(message.values))
            else:  # with no values, which may be players' names
                _logger.debug("%s: %s", kind, message.code)
        self.devices.seat(snapshot.info.names, absent=snapshot.absent)
        self.devices.show(snapshot.shown, blind=snapshot.blind is not None)
        self.devices.announce(events, snapshot.lines[BOTH])
        if snapshot.lesson:  # its fouls and questions are not the match's
            events = [event for event in events if isinstance(event, Blind | Sighted | Notice | Calibrated)]
        if snapshot.view.cues != self._lit:
            self._lit = snapshot.view.cues
            events.append(Lights(snapshot.t, snapshot.view.cues))
        for listener in self._listeners:
            listener(snapshot, events)

    def _take_snapshot(self, anyway: bool = False) -> bool:
        """Make a new snapshot if anything has changed, and say whether it had."""
        match, log, devices = self._match, self._log, self._device_states()
        lesson, writer, blind = match.lesson.shown if match.lesson else None, log.writer, self._sight.blind
        played = match.revision, match.shown, match.state, match.reading, match.distance.far_seat
        facts = played, lesson, writer.info, log.war, devices, blind
        if facts == self._published and not anyway:
            return False
        views, said = views_of(*match.shown), {seat: tuple(calls) for seat, calls in match.narrator.calls.items()}
        lines = {
            seat: caller.follow("lesson", lesson.view, said[seat])
            if lesson
            else caller.follow(writer.uid, views[seat], said[seat], tiles=match.state.mode == "camera")
            for seat, caller in self._callers.items()
        }
        self.snapshot = Snapshot(
            revision=match.revision,
            t=match.t,
            state=match.state,
            views=views,
            lesson=lesson,
            said=said,
            lines=lines,
            info=writer.info,
            uid=writer.uid,
            match=writer.id,
            war=log.war,
            warns=match.warns,
            devices=devices,
            reading=match.reading,
            blind=blind,
            foul_photo=log.foul_photo,
            far=match.distance.far_seat,
            code=match.distance.meeting.code if match.distance.meeting else None,
        )
        self._published = facts
        with self._changed:
            self._changed.notify_all()
        return True

    def _device_states(self) -> tuple[DeviceState, ...]:
        source, log, recording = self.source, self._log.writer.problem, self._recording
        seeing = source.picture is not None and not source.problem
        camera = (DeviceState("camera", seeing, source.problem),) if self._match.state.mode == "camera" else ()
        stopped = (DeviceState("recording", False, recording.problem),) if recording and recording.problem else ()
        return *camera, DeviceState("log", not log, log), *stopped, *self.devices.states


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
